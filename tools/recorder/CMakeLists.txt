# A valgrind tool is a static program that holds valgrind's core, and no C or C++ library.
pkg_check_modules(VALGRIND QUIET valgrind>=3.19)
if(VALGRIND_FOUND)
  pkg_get_variable(valgrind_platform valgrind platform)
  pkg_get_variable(valgrind_load_address valgrind valt_load_address)
endif()
if(NOT valgrind_platform STREQUAL "amd64-linux")
  message(STATUS "No valgrind 3.19 or later for x86-64 Linux, so `cyclecast record` is left out")
  return()
endif()

# The flags of the rest of the build, such as a sanitizer's or a distribution's, need a C library.
set(CMAKE_CXX_FLAGS "")
set(CMAKE_EXE_LINKER_FLAGS "")
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

add_executable(cyclecast-recorder
  call_stack.cpp
  contexts.cpp
  dataflow.cpp
  encodings.cpp
  execution.cpp
  instrument.cpp
  log_file.cpp
  main.cpp
  memory.cpp
  objects.cpp
  pages.cpp
  predictor.cpp
  standalone.cpp
  system_calls.cpp
)
# One translation unit lets the hot path be inlined.
set_target_properties(cyclecast-recorder PROPERTIES
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0
  SKIP_BUILD_RPATH ON
  INSTALL_RPATH ""
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/cyclecast)
target_include_directories(cyclecast-recorder PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(cyclecast-recorder SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIRS})
target_compile_definitions(cyclecast-recorder PRIVATE
  VGA_amd64=1 VGO_linux=1 VGP_amd64_linux=1 VGPV_amd64_linux_vanilla=1)
target_compile_options(cyclecast-recorder PRIVATE
  -O3 -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-stack-protector -fno-strict-aliasing
  -fno-pie -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS)
target_link_options(cyclecast-recorder PRIVATE
  -static -no-pie -nostdlib -u _start
  LINKER:-Ttext-segment=${valgrind_load_address}
  LINKER:--wrap=vgPlain_getenv,--wrap=vgPlain_di_notify_mmap)
find_library(VALGRIND_GCC_SUPPORT gcc-sup-amd64-linux HINTS ${VALGRIND_LIBRARY_DIRS} REQUIRED)
target_link_libraries(cyclecast-recorder PRIVATE ${VALGRIND_LDFLAGS} ${VALGRIND_GCC_SUPPORT})
add_dependencies(cyclecast cyclecast-recorder)
