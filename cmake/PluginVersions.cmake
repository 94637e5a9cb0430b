# Sets CYCLECAST_LLVM_VERSIONS to the supported versions of LLVM whose headers are installed.
# A plugin takes its symbols from the compiler that loads it, so headers are all that it needs.
set(CYCLECAST_LLVM_VERSIONS)
foreach(version 22 19)
  find_path(CYCLECAST_LLVM${version}_INCLUDE_DIR llvm/IR/Module.h
    PATHS /usr/lib/llvm-${version}/include NO_DEFAULT_PATH)
  if(CYCLECAST_LLVM${version}_INCLUDE_DIR)
    list(APPEND CYCLECAST_LLVM_VERSIONS ${version})
  endif()
endforeach()
if(NOT CYCLECAST_LLVM_VERSIONS)
  message(FATAL_ERROR "The plugin needs LLVM's headers: install llvm-22-dev or llvm-19-dev, "
    "or set CYCLECAST_LLVM22_INCLUDE_DIR or CYCLECAST_LLVM19_INCLUDE_DIR.")
endif()
