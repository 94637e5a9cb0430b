cyclecast_test(plugin plugin_test.cpp)
add_dependencies(test_plugin cyclecast plugins)
