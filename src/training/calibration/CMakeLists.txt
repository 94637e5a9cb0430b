cyclecast_library(calibration calibrate.cpp timings.cpp workload.cpp
  USES cyclecast_block_training cyclecast_timing)
