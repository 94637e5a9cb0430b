cyclecast_library(process process.cpp USES cyclecast_support)
