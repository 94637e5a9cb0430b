cyclecast_test(api instruction_test.cpp lab_test.cpp USES cyclecast_cost cyclecast_lab)
