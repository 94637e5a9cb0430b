# Every source file here is built, so that a new format needs no line in this file.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
cyclecast_library(input ${sources} USES cyclecast_flow cyclecast_process)
# pkgconf takes 20 seconds to follow a recent RE2 through the parts of Abseil.
find_path(RE2_INCLUDE_DIR re2/re2.h REQUIRED)
find_library(RE2_LIBRARY re2 REQUIRED)
target_include_directories(cyclecast_input SYSTEM PRIVATE ${RE2_INCLUDE_DIR})
target_link_libraries(cyclecast_input PRIVATE cyclecast_llvm ${RE2_LIBRARY})
cyclecast_optimize_lightly(cyclecast_input)
