cmake_minimum_required(VERSION 3.25)
project(fetching CXX)
include(FetchContent)
FetchContent_Declare(cyclecast GIT_REPOSITORY ${url} GIT_TAG ${revision})
FetchContent_MakeAvailable(cyclecast)

add_executable(in_cpp ../consumer/main.cpp)
target_link_libraries(in_cpp PRIVATE cyclecast::cyclecast)
