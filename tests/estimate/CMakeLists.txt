cyclecast_test(plugin diff_test.cpp estimate_test.cpp flow_test.cpp page_test.cpp
  USES cyclecast_estimate)
