cyclecast_test(support support_test.cpp USES cyclecast_support)
