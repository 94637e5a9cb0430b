file(GLOB sources CONFIGURE_DEPENDS *.cpp)
cyclecast_library(flow ${sources} USES cyclecast_x86)
target_link_libraries(cyclecast_flow PRIVATE cyclecast_llvm)
