cyclecast_test(generate generate_test.cpp USES cyclecast_timing)
add_dependencies(test_generate cyclecast)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  cyclecast_test(timing measure_test.cpp plan_test.cpp USES cyclecast_timing)
  add_dependencies(test_timing cyclecast)
endif()
