# Only the command needs this, so libcyclecast stays free of the readers and of LLVM.
cyclecast_library(regions batch.cpp regions.cpp
  USES cyclecast_cost cyclecast_input Threads::Threads)
