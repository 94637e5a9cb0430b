cyclecast_test(library support_test.cpp USES cyclecast_support)
