cyclecast_library(block_training
  evaluation.cpp examples.cpp fit.cpp llvm_mca.cpp scores.cpp
  USES cyclecast_cost cyclecast_input cyclecast_process)
cyclecast_optimize_lightly(cyclecast_block_training)
