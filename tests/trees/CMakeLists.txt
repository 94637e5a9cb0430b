cyclecast_test(trees ensemble_test.cpp USES cyclecast_trees)
