cyclecast_test(plugin
  builds_test.cpp large_test.cpp plugin_test.cpp repair_test.cpp tight_loops_test.cpp)
