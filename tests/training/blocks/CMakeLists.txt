cyclecast_test(command fit_test.cpp USES cyclecast_block_training)
