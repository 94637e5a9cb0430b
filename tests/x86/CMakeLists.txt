cyclecast_test(library decoder_test.cpp host_test.cpp USES cyclecast_cost)
