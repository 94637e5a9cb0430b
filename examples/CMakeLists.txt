add_executable(example-search search.c)
target_link_libraries(example-search PRIVATE cyclecast::cyclecast m)
