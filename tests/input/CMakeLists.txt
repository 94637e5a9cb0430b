cyclecast_test(command
  command_test.cpp fuzz_target.cpp fuzz_test.cpp regions_test.cpp table_test.cpp text_test.cpp
  tools_test.cpp
  USES cyclecast_input)

# For the preset `fuzz`.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_input fuzz_target.cpp)
  target_link_libraries(fuzz_input PRIVATE cyclecast_input -fsanitize=fuzzer)
endif()
