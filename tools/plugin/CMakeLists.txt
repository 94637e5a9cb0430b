add_library(cyclecast-plugin MODULE loader.cpp)
target_include_directories(cyclecast-plugin PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cyclecast-plugin PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(cyclecast-plugin PROPERTIES PREFIX "")

add_custom_target(plugins DEPENDS cyclecast-plugin)
foreach(version IN LISTS CYCLECAST_LLVM_VERSIONS)
  set(plugin cyclecast-llvm${version})
  add_library(${plugin} MODULE compile.cpp pass.cpp plugin.cpp profile_paths.cpp)
  target_include_directories(${plugin} PRIVATE ${PROJECT_SOURCE_DIR}/tools)
  target_link_libraries(${plugin} PRIVATE
    cyclecast_branch${version} cyclecast_calls${version} cyclecast_loop_metadata${version}
    cyclecast_repair${version})
  cyclecast_build_for_plugin(${plugin} ${version})
  set_target_properties(${plugin} PROPERTIES PREFIX "")
  add_dependencies(plugins ${plugin})
endforeach()
