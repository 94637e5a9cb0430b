# The wheel's module. cmake/Install.cmake says what else the wheel holds.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

add_library(_core MODULE bindings/convert.cpp bindings/editor.cpp bindings/lab.cpp
  bindings/model.cpp bindings/module.cpp bindings/results.cpp)
target_compile_definitions(_core PRIVATE Py_LIMITED_API=0x030A0000)
target_link_libraries(_core PRIVATE Python::Module cyclecast_lab cyclecast_summaries)
# The linker keeps the first copy of each template's code, so the optimized copies must come first.
target_link_options(_core PRIVATE LINKER:--disable-new-dtags
  "LINKER:--whole-archive,$<TARGET_FILE:cyclecast_x86>,$<TARGET_FILE:cyclecast_cost>,--no-whole-archive")
set_target_properties(_core PROPERTIES
  PREFIX "" SUFFIX .abi3.so CXX_VISIBILITY_PRESET hidden INSTALL_RPATH $ORIGIN/lib)
install(TARGETS _core LIBRARY DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)

add_custom_target(python-package DEPENDS _core cyclecast plugins)
