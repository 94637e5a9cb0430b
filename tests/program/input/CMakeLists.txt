cyclecast_test(readers hand_written_test.cpp listings_test.cpp perf_test.cpp regions_test.cpp
  table_test.cpp text_test.cpp tools_test.cpp USES cyclecast_input cyclecast_profile)
cyclecast_test(command command_test.cpp containers_test.cpp USES cyclecast_input)
