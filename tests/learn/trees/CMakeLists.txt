cyclecast_test(plugin ensemble_test.cpp USES cyclecast_trees)
