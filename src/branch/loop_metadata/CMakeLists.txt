foreach(version IN LISTS CYCLECAST_LLVM_VERSIONS)
  cyclecast_library(loop_metadata${version}
    section.cpp source_loops.cpp stand_in_lines.cpp sum.cpp trip_count.cpp value_names.cpp
    versions.cpp)
  cyclecast_build_for_plugin(cyclecast_loop_metadata${version} ${version})
endforeach()
