cyclecast_test(plugin builds_test.cpp diff_test.cpp estimate_test.cpp events_test.cpp
  flow_test.cpp page_test.cpp recorded_test.cpp scope_test.cpp
  USES cyclecast_estimate)
