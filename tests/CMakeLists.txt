find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(cyclecast_testing STATIC testing.cpp)
target_include_directories(cyclecast_testing PUBLIC .)
target_link_libraries(cyclecast_testing PUBLIC cyclecast_support GTest::gmock_main rapidcheck)
target_compile_definitions(cyclecast_testing PUBLIC
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}")
target_compile_options(cyclecast_testing PUBLIC -O0 -fPIC)
target_precompile_headers(cyclecast_testing PRIVATE <gmock/gmock.h> <gtest/gtest.h> <filesystem>)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF) # -fPIE would not match the precompiled header.

add_subdirectory(support)
add_subdirectory(process)
add_subdirectory(cost/linear)
if(CYCLECAST_COMMAND)
  add_subdirectory(input)
  add_subdirectory(timing)
endif()
if(CYCLECAST_TRAINING)
  add_subdirectory(training/linear)
endif()
