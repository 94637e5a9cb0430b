# cyclecast_library(NAME SOURCES… [USES LIBRARIES…]) makes the static library cyclecast_NAME.
function(cyclecast_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  add_library(cyclecast_${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  target_include_directories(cyclecast_${name} PUBLIC
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(cyclecast_${name} PUBLIC ${arg_USES})
endfunction()

# For code whose speed does not matter, such as option parsing and tests: it builds in a third of
# the time.
function(cyclecast_build_quickly target)
  target_compile_options(${target} PRIVATE -O0)
endfunction()

# For code that mostly waits for the models, a library or the clock. It builds in two thirds of the
# time, which counts towards a clone's first prediction.
function(cyclecast_optimize_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# cyclecast_test(PART SOURCES… [USES LIBRARIES…]) adds tests to the GoogleTest program test_PART.
# They see the paths SOURCE_DIR (the checkout) and BINARY_DIR (the build folder).
function(cyclecast_test part)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  target_sources(test_${part} PRIVATE ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(test_${part} PRIVATE ${arg_USES})
endfunction()

# cyclecast_embed(TARGET FUNCTION FOLDER FILES…) compiles the files into the target, and defines
# `std::span<const EmbeddedFile> cyclecast::FUNCTION()` (see support/embedded_file.h).
function(cyclecast_embed target function folder)
  set(definitions "")
  set(entries "")
  set(paths "")
  foreach(name IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "${function}_${name}" symbol)
    string(APPEND definitions
      "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${folder}/${name}\"\n"
      "${symbol}_end: .popsection)\");\n"
      "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "    {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    list(APPEND paths ${folder}/${name})
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT "#include \"support/embedded_file.h\"
${definitions}
namespace cyclecast {
std::span<const EmbeddedFile> ${function}() {
  static const EmbeddedFile files[] = {
${entries}  };
  return files;
}
}
")
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES
    OBJECT_DEPENDS "${paths}" SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Where Debian, Fedora, Gentoo, and Arch or Alpine install that major version of LLVM.
function(cyclecast_llvm_folders result version)
  set(${result} /usr/lib/llvm-${version} /usr/lib64/llvm${version} /usr/lib/llvm/${version}
    /usr/lib/llvm${version} PARENT_SCOPE)
endfunction()
