cyclecast_library(timing encoding.cpp refusals.cpp
  generate/patterns.cpp generate/probes.cpp generate/sequences.cpp
  USES cyclecast_x86)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
  target_link_libraries(cyclecast_timing PRIVATE PkgConfig::seccomp)
  target_sources(cyclecast_timing PRIVATE
    address_space.cpp clock.cpp entry.cpp loop_counter.cpp measure.cpp noise_gate.cpp plan.cpp
    presets.cpp program.cpp reading.cpp repairs.cpp roles.cpp sandbox.cpp trial.cpp worker.cpp
    x87_stack.cpp)
else()
  target_sources(cyclecast_timing PRIVATE other_hosts.cpp)
endif()
