# Sets CYCLECAST_LLVM_VERSIONS to the supported versions of LLVM whose headers are installed.
# A plugin takes its symbols from the compiler that loads it, so headers are all that it needs.
set(CYCLECAST_LLVM_VERSIONS)
foreach(version IN LISTS supported_llvm_versions)
  # The command and the training tools cannot read what a newer compiler writes.
  if(LLVM_FOUND AND version GREATER LLVM_VERSION_MAJOR)
    continue()
  endif()
  cyclecast_llvm_folders(folders ${version})
  list(TRANSFORM folders APPEND /include)
  if(version EQUAL LLVM_VERSION_MAJOR)
    set(folders ${LLVM_INCLUDE_DIRS})
  endif()
  find_path(CYCLECAST_LLVM${version}_INCLUDE_DIR llvm/IR/Module.h PATHS ${folders} NO_DEFAULT_PATH)
  if(CYCLECAST_LLVM${version}_INCLUDE_DIR)
    list(APPEND CYCLECAST_LLVM_VERSIONS ${version})
  endif()
endforeach()
if(NOT CYCLECAST_LLVM_VERSIONS)
  list(JOIN supported_llvm_versions ", " versions)
  message(FATAL_ERROR "The plugin needs the headers of LLVM ${versions}. Install llvm-N-dev, or "
    "set CYCLECAST_LLVMN_INCLUDE_DIR, where N is the version.")
endif()

# Builds a library as a part of the plugin for that version of LLVM. It has no run-time type
# information, since an LLVM that was built without any, as rustc's is, could not load it.
function(cyclecast_build_for_plugin target version)
  target_include_directories(${target} SYSTEM PUBLIC ${CYCLECAST_LLVM${version}_INCLUDE_DIR})
  target_compile_definitions(${target} PUBLIC CYCLECAST_VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PRIVATE -fno-rtti)
  # GCC misreads the operator new of LLVM's values where it does not inline it.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)
  set_target_properties(${target} PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()
