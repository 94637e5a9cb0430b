cyclecast_library(block_training
  edits.cpp evaluation.cpp examples.cpp fit.cpp llvm_mca.cpp scores.cpp ties.cpp
  USES cyclecast_cost cyclecast_input cyclecast_process)
