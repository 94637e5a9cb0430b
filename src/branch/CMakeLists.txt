file(GLOB sources CONFIGURE_DEPENDS *.cpp features/*.cpp)
# LLVM's API and ABI change with each major version, so this library is built once for each.
foreach(version IN LISTS CYCLECAST_LLVM_VERSIONS)
  cyclecast_library(branch${version} ${sources} USES cyclecast_trees cyclecast_branch_model)
  cyclecast_build_for_plugin(cyclecast_branch${version} ${version})
endforeach()

cyclecast_library(branch_model)
cyclecast_embed(cyclecast_branch_model branch_models ${PROJECT_SOURCE_DIR}/models branches.model)
