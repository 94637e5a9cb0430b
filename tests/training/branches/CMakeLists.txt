cyclecast_test(training commands_test.cpp evaluation_test.cpp
  USES cyclecast_branch_training)
