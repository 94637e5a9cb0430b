cyclecast_library(linear_training fit.cpp split.cpp support_vector_fit.cpp table.cpp variance.cpp
  USES cyclecast_block_training cyclecast_regression)
