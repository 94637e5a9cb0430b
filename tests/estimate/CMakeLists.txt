cyclecast_test(estimate diff_test.cpp estimate_test.cpp flow_test.cpp page_test.cpp
  USES cyclecast_estimate)
add_dependencies(test_estimate cyclecast plugins)
