cyclecast_library(process process.cpp temporary_folder.cpp watchdog.cpp USES cyclecast_support)
