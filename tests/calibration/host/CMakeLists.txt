if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  cyclecast_test(command calibration_test.cpp probes_test.cpp USES cyclecast_calibration)
endif()
