add_executable(bench-block-speed block_speed.cpp)
target_link_libraries(bench-block-speed PRIVATE cyclecast_block_training)
add_dependencies(bench-block-speed cyclecast)

add_executable(bench-editor-speed editor_speed.cpp)
target_link_libraries(bench-editor-speed PRIVATE cyclecast_cost cyclecast_input)

add_executable(bench-fast-model fast_model.cpp)
target_link_libraries(bench-fast-model PRIVATE cyclecast_block_training)

add_executable(bench-linear-speed linear_speed.cpp)
target_link_libraries(bench-linear-speed PRIVATE cyclecast_cost cyclecast_timing)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_subdirectory(kernels)
  add_subdirectory(versions)

  add_executable(bench-edit-ranking edit_ranking.cpp)
  target_link_libraries(bench-edit-ranking PRIVATE cyclecast_block_training cyclecast_timing)
  cyclecast_build_quickly(bench-edit-ranking)
endif()

# These build and time the corpus's programs.
if(CYCLECAST_TRAINING)
  add_library(bench_programs STATIC programs/builds.cpp programs/race.cpp)
  target_include_directories(bench_programs PUBLIC .)
  target_compile_definitions(bench_programs PRIVATE BENCH_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(bench_programs PUBLIC cyclecast_corpus cyclecast_front_end)
  cyclecast_build_quickly(bench_programs)

  function(add_program_benchmark name)
    add_executable(bench-${name} ${ARGN})
    target_link_libraries(bench-${name} PRIVATE bench_programs)
    cyclecast_build_quickly(bench-${name})
    add_dependencies(bench-${name} cyclecast cyclecast-train plugins)
  endfunction()

  add_program_benchmark(speedup speedup/main.cpp speedup/variants.cpp)
  if(22 IN_LIST CYCLECAST_LLVM_VERSIONS)
    add_library(bench-true-calls MODULE speedup/true_calls.cpp)
    cyclecast_build_for_plugin(bench-true-calls 22)
    cyclecast_build_quickly(bench-true-calls)
    add_dependencies(bench-speedup bench-true-calls)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_program_benchmark(gate gate/clock.cpp gate/edits.cpp gate/main.cpp gate/programs.cpp
      gate/totals.cpp gate/trial.cpp gate/verdicts.cpp)
    add_program_benchmark(functions functions/libraries.cpp functions/main.cpp functions/timing.cpp)
    target_link_libraries(bench-functions PRIVATE
      cyclecast_block_training cyclecast_estimate cyclecast_timing ${CMAKE_DL_LIBS})
    set_source_files_properties(functions/timing.cpp PROPERTIES COMPILE_OPTIONS -O2)
  endif()
endif()
