# Every source file here is built, so that a new format needs no line in this file.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
cyclecast_library(input ${sources} USES cyclecast_flow cyclecast_process)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
target_link_libraries(cyclecast_input PRIVATE cyclecast_llvm PkgConfig::re2)
