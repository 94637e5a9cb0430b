# find_package(cyclecast) gives the libraries cyclecast::cyclecast and cyclecast::lab, and the
# function below.
include(${CMAKE_CURRENT_LIST_DIR}/cyclecast-targets.cmake)

# cyclecast_predict_branches(TARGET [MODEL FILE | COLLECT FOLDER] [LARGE] [ESTIMATE]) compiles the
# target's C and C++ with the branch plugin. Each keyword stands for an option of `cyclecast flags`.
function(cyclecast_predict_branches target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LARGE;ESTIMATE" "MODEL;COLLECT" "")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR (arg_MODEL AND arg_COLLECT))
    message(FATAL_ERROR
      "Usage: cyclecast_predict_branches(TARGET [MODEL FILE | COLLECT FOLDER] [LARGE] [ESTIMATE])")
  endif()
  set(settings "")
  set(model "")
  if(arg_MODEL)
    get_filename_component(model "${arg_MODEL}" ABSOLUTE)
    if(NOT EXISTS "${model}")
      message(FATAL_ERROR "cyclecast: the model ${model} does not exist")
    endif()
    set(settings "model=${model}")
  elseif(arg_COLLECT)
    get_filename_component(folder "${arg_COLLECT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    set(settings "collect=${folder}")
  endif()
  if(arg_LARGE)
    list(APPEND settings large)
  endif()

  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(C|CXX)$")
  foreach(language IN LISTS languages)
    string(REGEX MATCH "^[0-9]+" major "${CMAKE_${language}_COMPILER_VERSION}")
    get_filename_component(plugin
      "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../cyclecast-llvm${major}.so" ABSOLUTE)
    if(NOT CMAKE_${language}_COMPILER_ID STREQUAL Clang OR NOT EXISTS "${plugin}")
      message(WARNING "cyclecast has no plugin for ${CMAKE_${language}_COMPILER_ID} ${major}, so "
        "the ${language} of ${target} is compiled without it. Use a clang from 19 to 22.")
      continue()
    endif()
    # A change of either file changes the flags, so neither the build nor ccache keeps an old object.
    set(fingerprint "")
    foreach(path IN LISTS plugin model)
      file(MD5 "${path}" hash)
      string(MD5 fingerprint "${fingerprint}${hash}")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    endforeach()
    set(flags "-fpass-plugin=${plugin}" "-fplugin=${plugin}")
    set(options ${settings} "fingerprint=${fingerprint}")
    list(TRANSFORM options PREPEND -cyclecast-)
    if(arg_ESTIMATE)
      list(APPEND flags -g -fbasic-block-address-map -fdebug-info-for-profiling)
      list(APPEND options -pgo-analysis-map=func-entry-count -pgo-analysis-map=bb-freq
        -pgo-analysis-map=br-prob)
    endif()
    # Without SHELL, CMake would keep only the first -mllvm.
    list(TRANSFORM options REPLACE ".+" "SHELL:-Xclang=-mllvm \"-Xclang=\\0\"")
    foreach(flag IN LISTS flags options)
      target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:${flag}>")
    endforeach()
  endforeach()
endfunction()
