cyclecast_library(x86 zydis.cpp USES cyclecast_support Zydis::Zydis)
