add_executable(cyclecast-train
  blocks_evaluate.cpp
  blocks_train.cpp
  linear_table.cpp
  linear_train.cpp
  main.cpp
)
target_link_libraries(cyclecast-train PRIVATE
  cyclecast_front_end
  cyclecast_linear_report
  cyclecast_report
  cyclecast_sequence_sets
)
cyclecast_build_quickly(cyclecast-train HEADERS <CLI/CLI.hpp>)
