# What `cmake --install`, CPack and the wheel ship. Every file finds the others by a relative path,
# so the tree can be moved. These are the components:
#
#   command  The command, the plugins and the recorder. The wheel takes this.
#   rest     The libraries, the training tools and the manual.
#   gnn      A Debian package of its own, because libtorch is large.
#   bundle   Copies of the system's libraries, for the wheel and the archive alone.
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME rest)
set(licences share/doc/cyclecast/licences)

install(TARGETS cyclecast_shared EXPORT cyclecast-targets DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY include/cyclecast DESTINATION include)
install(EXPORT cyclecast-targets NAMESPACE cyclecast:: DESTINATION lib/cmake/cyclecast)
write_basic_package_version_file(cyclecast-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES packaging/cyclecast-config.cmake ${PROJECT_BINARY_DIR}/cyclecast-config-version.cmake
  DESTINATION lib/cmake/cyclecast)
configure_file(packaging/cyclecast.pc.in cyclecast.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/cyclecast.pc DESTINATION lib/pkgconfig)
install(DIRECTORY models DESTINATION share/cyclecast)
install(FILES README.md LICENSE DESTINATION share/doc/cyclecast)
install(DIRECTORY docs examples DESTINATION share/doc/cyclecast PATTERN CMakeLists.txt EXCLUDE)

if(CYCLECAST_COMMAND)
  add_custom_command(OUTPUT cyclecast.1
    COMMAND ${PROJECT_SOURCE_DIR}/packaging/make-man-page $<TARGET_FILE:cyclecast> cyclecast.1
    DEPENDS packaging/make-man-page packaging/cyclecast.1.in cyclecast
            $<TARGET_NAME_IF_EXISTS:cyclecast-train>)
  add_custom_target(man-page ALL DEPENDS cyclecast.1)
  install(TARGETS cyclecast DESTINATION bin COMPONENT command)
  install(TARGETS cyclecast_lab_shared EXPORT cyclecast-targets DESTINATION lib
    INCLUDES DESTINATION include)
  configure_file(packaging/cyclecast-lab.pc.in cyclecast-lab.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/cyclecast-lab.pc DESTINATION lib/pkgconfig)
  install(FILES ${PROJECT_BINARY_DIR}/cyclecast.1 DESTINATION share/man/man1)
  install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions
    RENAME cyclecast)
endif()
foreach(version IN LISTS CYCLECAST_LLVM_VERSIONS)
  install(TARGETS cyclecast-llvm${version} DESTINATION lib COMPONENT command)
endforeach()
if(TARGET cyclecast-plugin)
  install(TARGETS cyclecast-plugin DESTINATION lib COMPONENT command)
endif()
if(TARGET cyclecast-recorder)
  install(TARGETS cyclecast-recorder DESTINATION libexec/cyclecast COMPONENT command)
  # The GPL asks for the source to go with the program.
  install(DIRECTORY tools/recorder/ DESTINATION ${licences}/cyclecast-recorder COMPONENT command)
  install(FILES src/program/recording/log_format.h DESTINATION ${licences}/cyclecast-recorder
    COMPONENT command)
endif()
if(CYCLECAST_COMMAND)
  include(${CMAKE_CURRENT_LIST_DIR}/ThirdParty.cmake)
endif()
if(CYCLECAST_TRAINING)
  install(TARGETS cyclecast-train DESTINATION bin)
  install(DIRECTORY corpus DESTINATION share/cyclecast USE_SOURCE_PERMISSIONS)
endif()
if(TARGET cyclecast-gnn)
  install(TARGETS cyclecast-gnn DESTINATION bin COMPONENT gnn)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The cyclecast project")
set(CPACK_PACKAGE_DESCRIPTION
  "Predicts the cycles of x86-64 code, the direction of branches, and where a\nfunction's time goes.")
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)
list(REMOVE_ITEM CPACK_COMPONENTS_ALL python bundle)
set(CPACK_COMPONENT_COMMAND_GROUP main)
set(CPACK_COMPONENT_REST_GROUP main)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME cyclecast)
if(CYCLECAST_COMMAND AND CYCLECAST_LLVM_VERSIONS)
  # `estimate` and `branches predict` run it.
  set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS clang-${LLVM_VERSION_MAJOR})
endif()
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "llvm-${LLVM_VERSION_MAJOR}, dpkg-dev, cyclecast-gnn")
set(CPACK_DEBIAN_GNN_PACKAGE_DEPENDS "cyclecast (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_GNN_PACKAGE_RECOMMENDS libopenblas0-openmp)
include(CPack)
