cyclecast_library(record log_folder.cpp record.cpp USES cyclecast_process cyclecast_recording)
target_include_directories(cyclecast_record SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
cyclecast_build_quickly(cyclecast_record)
