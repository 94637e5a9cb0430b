cyclecast_test(branch_training commands_test.cpp evaluation_test.cpp
  USES LLVM cyclecast_branch_training)
add_dependencies(test_branch_training cyclecast cyclecast-train plugins)
