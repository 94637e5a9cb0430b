foreach(version IN LISTS CYCLECAST_LLVM_VERSIONS)
  cyclecast_library(repair${version}
    callers.cpp fit.cpp matching.cpp old_profile.cpp repair.cpp saved_counts.cpp signatures.cpp
    stale.cpp
    USES cyclecast_branch${version})
  cyclecast_build_for_plugin(cyclecast_repair${version} ${version})
endforeach()
