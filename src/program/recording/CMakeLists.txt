cyclecast_library(recording
  code_map.cpp
  context_json.cpp
  context_tree.cpp
  counts.cpp
  executed_code.cpp
  hidden_code.cpp
  object_code.cpp
  recording.cpp
  USES cyclecast_input)
target_include_directories(cyclecast_recording SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
cyclecast_optimize_lightly(cyclecast_recording)
