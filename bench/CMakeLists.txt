add_executable(bench-block-speed block_speed.cpp)
target_link_libraries(bench-block-speed PRIVATE cyclecast_block_training)
add_dependencies(bench-block-speed cyclecast)

add_executable(bench-linear-speed linear_speed.cpp)
target_link_libraries(bench-linear-speed PRIVATE cyclecast_cost cyclecast_timing)
add_executable(bench-edit-ranking edit_ranking.cpp)
target_link_libraries(bench-edit-ranking PRIVATE cyclecast_block_training cyclecast_timing)
