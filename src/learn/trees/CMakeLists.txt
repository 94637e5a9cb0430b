cyclecast_library(trees ensemble.cpp)
