add_executable(cyclecast-train
  blocks_evaluate.cpp
  blocks_train.cpp
  main.cpp
)
target_link_libraries(cyclecast-train PRIVATE
  cyclecast_front_end
  cyclecast_report
)
cyclecast_build_quickly(cyclecast-train HEADERS <CLI/CLI.hpp>)
