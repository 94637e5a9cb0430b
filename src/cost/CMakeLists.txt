# libcyclecast: the models, the explanation of their answers, and the public API.
file(GLOB hot_path CONFIGURE_DEPENDS bounds/*.cpp editor/*.cpp simulator/*.cpp model/cpu_model.cpp)
cyclecast_library(cost ${hot_path}
  model/cost_row.cpp model/cpu_list.cpp model/fitted_layer.cpp model/model_file.cpp
  model/parameters.cpp model/port_sets.cpp model/registry.cpp
  linear/features.cpp linear/files.cpp linear/graph.cpp linear/models.cpp
  explain/advice.cpp explain/critical_chain.cpp explain/doubts.cpp
  explain/explanation.cpp explain/losses.cpp explain/timeline.cpp
  ../api/api.cpp ../api/c_api.cpp ../api/c_explanation.cpp ../api/editor.cpp ../api/messages.cpp
  ../api/instruction.cpp
  USES cyclecast_x86)
add_library(cyclecast::cyclecast ALIAS cyclecast_cost)
target_compile_features(cyclecast_cost INTERFACE cxx_std_20)

# What is installed. A project that holds cyclecast as a subfolder links the static one above.
if(PROJECT_IS_TOP_LEVEL)
  add_library(cyclecast_shared SHARED $<TARGET_OBJECTS:cyclecast_cost>)
  target_link_libraries(cyclecast_shared PRIVATE cyclecast_x86)
  target_compile_features(cyclecast_shared INTERFACE cxx_std_20)
  target_link_options(cyclecast_shared PRIVATE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/api/exports.map,--no-undefined)
  set_target_properties(cyclecast_shared PROPERTIES OUTPUT_NAME cyclecast EXPORT_NAME cyclecast
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()

set(models ${PROJECT_SOURCE_DIR}/models)
file(GLOB shipped RELATIVE ${models} CONFIGURE_DEPENDS
  ${models}/calibrated/*.model ${models}/cores/*.model ${models}/fitted/*.json ${models}/llvm/*.model)
cyclecast_embed(cyclecast_cost shipped_models ${models} ${shipped})
cyclecast_embed(cyclecast_cost cpu_table ${models} cpus.tsv)

# The hot path is short functions in several files. As one unit they are inlined into each other.
set_target_properties(cyclecast_cost PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
get_target_property(sources cyclecast_cost SOURCES)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP rest)
set_source_files_properties(${hot_path} PROPERTIES UNITY_GROUP hot_path)
target_compile_options(cyclecast_cost PRIVATE -ffp-contract=off) # The same answer on every host.
# Vectors of 32 bytes are passed only between inline functions, so their ABI does not matter.
target_compile_options(cyclecast_cost PUBLIC -Wno-psabi)
