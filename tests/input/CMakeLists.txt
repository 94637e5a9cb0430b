cyclecast_test(input table_test.cpp USES cyclecast_input)
