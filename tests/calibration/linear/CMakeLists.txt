cyclecast_test(training commands_test.cpp fit_test.cpp USES cyclecast_linear_training)
