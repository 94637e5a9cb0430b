cyclecast_test(input regions_test.cpp table_test.cpp text_test.cpp tools_test.cpp USES cyclecast_input)
