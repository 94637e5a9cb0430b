# The wheel: the module, its stubs, the command, and the shared libraries that those two load.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS
  bindings/editor.cpp bindings/instruction.cpp bindings/lab.cpp bindings/model.cpp
  bindings/module.cpp bindings/results.cpp)
set_target_properties(nanobind-static PROPERTIES
  UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF COMPILE_WARNING_AS_ERROR OFF)
target_link_libraries(_core PRIVATE cyclecast_lab cyclecast_summaries)
# The linker keeps the first copy of each template's code, so the optimized copies must come first.
target_link_options(_core PRIVATE
  "LINKER:--whole-archive,$<TARGET_FILE:cyclecast_x86>,$<TARGET_FILE:cyclecast_cost>,--no-whole-archive")
nanobind_add_stub(python-stubs MODULE _core OUTPUT _core.pyi
  PYTHON_PATH $<TARGET_FILE_DIR:_core> DEPENDS _core)
add_custom_target(python-package DEPENDS _core python-stubs cyclecast)

set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN/lib)
set_target_properties(cyclecast PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
# Only the older kind of search path also serves the libraries that those libraries load.
target_link_options(_core PRIVATE LINKER:--disable-new-dtags)
target_link_options(cyclecast PRIVATE LINKER:--disable-new-dtags)
install(TARGETS _core LIBRARY DESTINATION cyclecast ${in_wheel})
install(TARGETS cyclecast RUNTIME DESTINATION cyclecast/bin ${in_wheel})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi DESTINATION cyclecast ${in_wheel})
install(CODE "set(command $<TARGET_FILE:cyclecast>)" ${in_wheel})
install(SCRIPT bundle_libraries.cmake ${in_wheel})
