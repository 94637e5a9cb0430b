file(GLOB sources CONFIGURE_DEPENDS *.cpp events/*.cpp gate/*.cpp read/*.cpp)
cyclecast_library(estimate ${sources}
  USES cyclecast_cost cyclecast_input cyclecast_process cyclecast_recording Threads::Threads)
target_include_directories(cyclecast_estimate SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
cyclecast_optimize_lightly(cyclecast_estimate)
