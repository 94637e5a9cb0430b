cyclecast_test(process process_test.cpp USES cyclecast_process)
