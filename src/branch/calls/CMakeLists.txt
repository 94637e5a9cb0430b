foreach(version IN LISTS CYCLECAST_LLVM_VERSIONS)
  cyclecast_library(calls${version} features.cpp frequencies.cpp heat.cpp inlining.cpp
    USES cyclecast_branch${version} cyclecast_call_model)
  cyclecast_build_for_plugin(cyclecast_calls${version} ${version})
endforeach()

cyclecast_library(call_model)
cyclecast_embed(cyclecast_call_model call_models ${PROJECT_SOURCE_DIR}/models calls.model)
