add_executable(cyclecast-calls main.cpp program_calls.cpp)
target_link_libraries(cyclecast-calls PRIVATE
  cyclecast_branch_training cyclecast_calls${LLVM_VERSION_MAJOR} cyclecast_front_end)
cyclecast_build_quickly(cyclecast-calls)
