# cyclecast_library(NAME SOURCES… [USES LIBRARIES…]) makes the static library cyclecast_NAME.
function(cyclecast_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  add_library(cyclecast_${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  target_include_directories(cyclecast_${name} PUBLIC
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(cyclecast_${name} PUBLIC ${arg_USES})
endfunction()

# For code whose speed does not matter, such as option parsing and tests: it builds in a third of
# the time. HEADERS are precompiled.
function(cyclecast_build_quickly target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" HEADERS)
  target_compile_options(${target} PRIVATE -O0)
  if(arg_HEADERS)
    target_precompile_headers(${target} PRIVATE ${arg_HEADERS})
  endif()
endfunction()

# cyclecast_test(NAME SOURCES… [USES LIBRARIES…]) makes the GoogleTest program test_NAME. Its tests
# see the paths SOURCE_DIR (the checkout) and BINARY_DIR (the build folder).
function(cyclecast_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  add_executable(test_${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(test_${name} PRIVATE cyclecast_testing ${arg_USES})
  target_precompile_headers(test_${name} REUSE_FROM cyclecast_testing)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${name} TIMEOUT 300 ENVIRONMENT RC_PARAMS=seed=1)
endfunction()
