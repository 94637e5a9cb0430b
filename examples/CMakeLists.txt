# It runs the code that it makes.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_executable(example-search search.c)
  target_link_libraries(example-search PRIVATE cyclecast::cyclecast cyclecast::lab m)
endif()
