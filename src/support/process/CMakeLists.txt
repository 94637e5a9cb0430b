cyclecast_library(process llvm_programs.cpp process.cpp temporary_folder.cpp watchdog.cpp
  USES cyclecast_support)
