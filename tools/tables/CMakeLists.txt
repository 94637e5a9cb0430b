file(GLOB cores CONFIGURE_DEPENDS cores/*.cpp)
add_executable(cyclecast-tables ${cores}
  core.cpp cpus.cpp encodings.cpp main.cpp renaming.cpp sample.cpp ship.cpp
  llvm/form_costs.cpp llvm/scheduling.cpp llvm/tables.cpp
  measured/core_costs.cpp measured/core_model.cpp measured/instlatx64.cpp measured/latencies.cpp
  measured/ports.cpp measured/relatives.cpp measured/rows.cpp measured/tables.cpp measured/units.cpp
  measured/uops_info.cpp)
target_include_directories(cyclecast-tables PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_include_directories(cyclecast-tables SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(cyclecast-tables PRIVATE cyclecast_cost cyclecast_input cyclecast_process LLVM)
cyclecast_build_quickly(cyclecast-tables)
