add_library(call_clock STATIC call_clock.cpp)
target_include_directories(call_clock PUBLIC ..)
target_link_libraries(call_clock PRIVATE cyclecast_support)

add_executable(bench-kernels arrays.cpp cycles_per_byte.cpp hot_loop.cpp main.cpp)
target_link_libraries(bench-kernels PRIVATE
  call_clock cyclecast_block_training cyclecast_timing CLI11::CLI11)
set_source_files_properties(call_clock.cpp cycles_per_byte.cpp PROPERTIES COMPILE_OPTIONS -O2)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

# Each loop starts a cache line, as it does in `measure`.
function(add_kernels list source)
  add_library(${list}_kernels OBJECT ${source})
  target_include_directories(${list}_kernels PRIVATE ..)
  target_compile_options(${list}_kernels PRIVATE -falign-loops=64 -fno-math-errno ${ARGN})
  target_compile_definitions(${list}_kernels PRIVATE KERNEL_LIST=${list}_kernels)
  target_link_libraries(bench-kernels PRIVATE ${list}_kernels)
endfunction()

add_kernels(scalar scalar.c -O2 -march=x86-64-v2 -fno-tree-vectorize)
add_kernels(sse vector.c -O3 -ffast-math -march=x86-64-v2 -DVECTOR_BYTES=16)
add_kernels(avx2 vector.c -O3 -ffast-math -march=x86-64-v3 -DVECTOR_BYTES=32)
add_kernels(avx512 vector.c -O3 -ffast-math -march=x86-64-v4 -mprefer-vector-width=512 -DVECTOR_BYTES=64)
