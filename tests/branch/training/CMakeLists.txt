cyclecast_test(training
  calls_test.cpp commands_test.cpp evaluation_test.cpp formats_test.cpp graph_test.cpp
  learners_test.cpp own_model_test.cpp
  USES cyclecast_branch_training cyclecast_calls${LLVM_VERSION_MAJOR})
if(CYCLECAST_GNN)
  target_compile_definitions(test_training PRIVATE WITH_GNN)
  cyclecast_test(training aggregate_test.cpp USES cyclecast_gnn_aggregate)
endif()
