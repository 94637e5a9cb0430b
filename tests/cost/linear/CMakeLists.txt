cyclecast_test(library linear_models_test.cpp USES cyclecast_cost)
