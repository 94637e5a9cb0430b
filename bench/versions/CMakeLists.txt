add_executable(bench-versions
  arena.cpp build.cpp compile.cpp function.cpp main.cpp rewrite.cpp score.cpp substitute.cpp table.cpp)
target_compile_definitions(bench-versions PRIVATE KERNELS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
target_link_libraries(bench-versions PRIVATE
  call_clock cyclecast_block_training cyclecast_timing CLI11::CLI11 ${CMAKE_DL_LIBS})
cyclecast_build_quickly(bench-versions)
