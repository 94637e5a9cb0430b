add_executable(cyclecast-train
  main.cpp
)
target_link_libraries(cyclecast-train PRIVATE
  cyclecast_front_end
)
cyclecast_build_quickly(cyclecast-train HEADERS <CLI/CLI.hpp>)
