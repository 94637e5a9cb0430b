# Installs the licences of others' code that is compiled into the command. The component `bundle`
# adds the shared libraries that the command loads, and their licences.
set(compiled_in ${LLVM_LIBRARY_DIR}/libLLVMSupport.a ${ZLIB_ARCHIVE} ${ZSTD_ARCHIVE} ${RE2_LIBRARY}
  ${CLI11_CONFIG} ${fmt_CONFIG} ${nlohmann_json_CONFIG} ${Zycore_CONFIG})
if(CYCLECAST_LIBSTDCXX_LICENCES)
  install(FILES ${CYCLECAST_LIBSTDCXX_LICENCES} DESTINATION ${licences}/libstdc++ COMPONENT command)
endif()
if(TARGET cyclecast-recorder)
  pkg_get_variable(valgrind_headers valgrind includedir)
  list(APPEND compiled_in ${valgrind_headers}/pub_tool_basics.h)
endif()

set(collect "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
  \"${PROJECT_SOURCE_DIR}/packaging/collect-licences\"
  \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${licences}\" \${files})")
install(CODE "set(files \"${compiled_in}\")\n${collect}" COMPONENT command)

# A wheel cannot hold links, so each copy takes the name by which it is loaded.
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "$<TARGET_FILE:cyclecast>" RESOLVED_DEPENDENCIES_VAR files
    PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|dl|gcc_s|m|pthread|rt|stdc[+][+]))[.]so")
  foreach(library IN LISTS files)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH "${library}" contents)
    file(INSTALL "${contents}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib" RENAME ${name})
  endforeach()
  ]] CODE "${collect}" COMPONENT bundle EXCLUDE_FROM_ALL)

if(CYCLECAST_PYTHON)
  # Only the older kind of search path also serves the libraries that those libraries load.
  foreach(target cyclecast cyclecast_shared cyclecast_lab_shared)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  endforeach()
  # A wheel's licences belong with its metadata.
  install(CODE "
    file(COPY \"\${CMAKE_INSTALL_PREFIX}/${licences}/\" DESTINATION \"${SKBUILD_METADATA_DIR}/licenses\")
    file(REMOVE_RECURSE \"\${CMAKE_INSTALL_PREFIX}/share\")"
    COMPONENT python EXCLUDE_FROM_ALL)
endif()
