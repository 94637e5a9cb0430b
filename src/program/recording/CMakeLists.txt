cyclecast_library(recording callgrind.cpp executed_code.cpp object_code.cpp recording.cpp
  USES cyclecast_input)
target_include_directories(cyclecast_recording SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
