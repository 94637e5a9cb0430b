cyclecast_test(plugin plugin_test.cpp)
