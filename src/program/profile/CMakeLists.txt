cyclecast_library(profile apply.cpp events.cpp load_address.cpp mappings.cpp perf_data.cpp
  perf_script.cpp profile.cpp recorded_samples.cpp
  USES cyclecast_recording)
target_include_directories(cyclecast_profile SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
cyclecast_optimize_lightly(cyclecast_profile)
