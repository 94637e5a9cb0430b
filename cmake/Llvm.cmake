# Finds the newest supported LLVM, unless LLVM_DIR names one, and defines cyclecast_llvm: the parts
# of it that the command needs, linked statically.
if(LLVM_DIR)
  find_package(LLVM REQUIRED CONFIG)
endif()
foreach(version IN LISTS supported_llvm_versions)
  if(NOT LLVM_FOUND)
    cyclecast_llvm_folders(folders ${version})
    find_package(LLVM ${version}.1 QUIET CONFIG HINTS ${folders})
  endif()
endforeach()
if(NOT LLVM_FOUND OR NOT LLVM_VERSION_MAJOR IN_LIST supported_llvm_versions)
  list(JOIN supported_llvm_versions ", " versions)
  message(FATAL_ERROR "The command needs the headers and static libraries of LLVM ${versions}. "
    "Install one of them, or set LLVM_DIR to the folder that holds its LLVMConfig.cmake.")
endif()

# LLVM's own targets would bring in shared Z3, zlib and zstd, which take longer to load than a
# prediction takes. The archives are named in the order of their dependences instead.
set(llvm_archives X86AsmParser X86Desc X86Info DebugInfoDWARF Object MCDisassembler MCParser MC
  DebugInfoDWARFLowLevel CodeGenTypes BinaryFormat TargetParser Support Demangle)
if(LLVM_VERSION_MAJOR LESS 21)
  list(REMOVE_ITEM llvm_archives DebugInfoDWARFLowLevel)
endif()
list(TRANSFORM llvm_archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/libLLVM\\0.a")
find_library(ZLIB_ARCHIVE NAMES libz.a z REQUIRED)
find_library(ZSTD_ARCHIVE NAMES libzstd.a zstd REQUIRED)

add_library(cyclecast_llvm INTERFACE)
target_include_directories(cyclecast_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(cyclecast_llvm INTERFACE ${llvm_archives} ${ZLIB_ARCHIVE} ${ZSTD_ARCHIVE})
target_link_options(cyclecast_llvm INTERFACE LINKER:--gc-sections)
# Sanitizers need symbols that archives export: clang's malloc, and the options that the tests set.
if(NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_DEBUG}" MATCHES "-fsanitize")
  target_link_options(cyclecast_llvm INTERFACE LINKER:--exclude-libs,ALL)
endif()
