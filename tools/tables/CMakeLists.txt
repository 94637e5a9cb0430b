add_executable(cyclecast-tables cores.cpp cpus.cpp form_costs.cpp main.cpp renaming.cpp samples.cpp
  scheduling.cpp)
target_include_directories(cyclecast-tables PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_include_directories(cyclecast-tables SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(cyclecast-tables PRIVATE cyclecast_cost LLVM)
cyclecast_build_quickly(cyclecast-tables)
