# find_package(cyclecast) gives the library cyclecast::cyclecast and the function below.
include(${CMAKE_CURRENT_LIST_DIR}/cyclecast-targets.cmake)

# cyclecast_predict_branches(TARGET) compiles the target's C and C++ with the branch plugin.
function(cyclecast_predict_branches target)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(C|CXX)$")
  foreach(language IN LISTS languages)
    string(REGEX MATCH "^[0-9]+" major "${CMAKE_${language}_COMPILER_VERSION}")
    get_filename_component(plugin
      "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../cyclecast-llvm${major}.so" ABSOLUTE)
    if(CMAKE_${language}_COMPILER_ID STREQUAL Clang AND EXISTS "${plugin}")
      target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:${language}>:-fpass-plugin=${plugin}>")
    else()
      message(WARNING "cyclecast has no plugin for ${CMAKE_${language}_COMPILER_ID} ${major}, so "
        "the ${language} of ${target} is compiled without it. Use clang 22 or 19.")
    endif()
  endforeach()
endfunction()
