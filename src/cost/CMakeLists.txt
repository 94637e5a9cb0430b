cyclecast_library(cost
  api.cpp bounds.cpp c_api.cpp chains.cpp cost_row.cpp cpu_list.cpp cpu_model.cpp critical_chain.cpp
  cycle_mean.cpp explanation.cpp front_end.cpp memory.cpp messages.cpp model_file.cpp parameters.cpp
  port_sets.cpp ports.cpp registry.cpp steps.cpp
  linear/features.cpp linear/files.cpp linear/graph.cpp linear/models.cpp
  USES cyclecast_x86)
add_library(cyclecast::cyclecast ALIAS cyclecast_cost)
target_compile_features(cyclecast_cost INTERFACE cxx_std_20)

# What is installed. A project that holds cyclecast as a subfolder links the static one above.
if(PROJECT_IS_TOP_LEVEL)
  add_library(cyclecast_shared SHARED $<TARGET_OBJECTS:cyclecast_cost>)
  target_link_libraries(cyclecast_shared PRIVATE cyclecast_x86)
  target_compile_features(cyclecast_shared INTERFACE cxx_std_20)
  target_link_options(cyclecast_shared PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--no-undefined)
  set_target_properties(cyclecast_shared PROPERTIES OUTPUT_NAME cyclecast EXPORT_NAME cyclecast
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()

set(models ${PROJECT_SOURCE_DIR}/models)
file(GLOB shipped RELATIVE ${models} CONFIGURE_DEPENDS ${models}/llvm/*.model ${models}/fitted/*.model)
cyclecast_embed(cyclecast_cost shipped_models ${models} ${shipped})
cyclecast_embed(cyclecast_cost cpu_table ${models} llvm/cpus.tsv)

# The hot path is short functions in several files. As one unit they are inlined into each other.
set_target_properties(cyclecast_cost PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
get_target_property(sources cyclecast_cost SOURCES)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP rest)
set_source_files_properties(
  bounds.cpp chains.cpp cpu_model.cpp cycle_mean.cpp front_end.cpp memory.cpp ports.cpp steps.cpp
  PROPERTIES UNITY_GROUP hot_path)
target_compile_options(cyclecast_cost PRIVATE -ffp-contract=off) # The same answer on every host.
