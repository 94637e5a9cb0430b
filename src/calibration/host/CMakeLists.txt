file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
cyclecast_library(calibration ${sources} USES cyclecast_block_training cyclecast_timing)
cyclecast_optimize_lightly(cyclecast_calibration)
