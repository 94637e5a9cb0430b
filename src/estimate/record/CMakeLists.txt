cyclecast_library(record valgrind.cpp valgrind_dwarf.cpp valgrind_log.cpp
  USES cyclecast_process cyclecast_recording)
target_include_directories(cyclecast_record SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
