add_executable(bench-block-speed block_speed.cpp)
target_link_libraries(bench-block-speed PRIVATE cyclecast_block_training)
add_dependencies(bench-block-speed cyclecast)
