# What the front ends share.
add_library(cyclecast_front_end STATIC front_end.cpp model_options.cpp output_check.cpp)
target_include_directories(cyclecast_front_end PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(cyclecast_front_end PUBLIC cyclecast_cost CLI11::CLI11)
cyclecast_build_quickly(cyclecast_front_end)

add_executable(cyclecast
  benchmark_folders.cpp
  calibrate.cpp
  cpus.cpp
  diff.cpp
  estimate.cpp
  estimate_options.cpp
  flags.cpp
  generate.cpp
  graph.cpp
  hand_over.cpp
  main.cpp
  measure.cpp
  predict.cpp
  record.cpp
  source_options.cpp
)
target_link_libraries(cyclecast PRIVATE
  cyclecast_calibration
  cyclecast_front_end
  cyclecast_profile
  cyclecast_record
  cyclecast_sequence_sets
  cyclecast_summaries
)
cyclecast_build_quickly(cyclecast)
# The linker keeps the first copy of each template's code, so the optimized copies must come first.
set(optimized support x86 cost flow input profile regions recording estimate report)
list(TRANSFORM optimized REPLACE ".+" "$<TARGET_FILE:cyclecast_\\0>")
list(JOIN optimized "," optimized)
target_link_options(cyclecast PRIVATE "LINKER:--whole-archive,${optimized},--no-whole-archive")
