cyclecast_test(x86 decoder_test.cpp USES cyclecast_cost)
