cyclecast_test(library process_test.cpp USES cyclecast_process)
