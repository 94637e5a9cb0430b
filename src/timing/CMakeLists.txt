cyclecast_library(timing encoding.cpp refusals.cpp settings.cpp
  generate/loops.cpp generate/patterns.cpp generate/probes.cpp generate/sequences.cpp
  generate/versions.cpp
  USES cyclecast_x86)
cyclecast_optimize_lightly(cyclecast_timing)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
  target_link_libraries(cyclecast_timing PRIVATE PkgConfig::seccomp)
  target_sources(cyclecast_timing PRIVATE
    combine.cpp machine.cpp measure.cpp
    prepare/apply_settings.cpp prepare/calls.cpp
    prepare/loop_counter.cpp prepare/plan.cpp prepare/presets.cpp
    prepare/repairs.cpp prepare/roles.cpp prepare/x87_stack.cpp
    run/address_space.cpp run/calling_loop.cpp
    run/clock.cpp run/entry.cpp run/migration.cpp run/noise_gate.cpp
    run/program.cpp run/reading.cpp run/rounds.cpp run/sandbox.cpp run/trial.cpp run/worker.cpp)
else()
  target_sources(cyclecast_timing PRIVATE other_hosts.cpp)
endif()
