# libcyclecast-lab: the assembler and the clock of the public API.
cyclecast_library(lab c_lab.cpp lab.cpp USES cyclecast_input cyclecast_timing)
add_library(cyclecast::lab ALIAS cyclecast_lab)
cyclecast_build_quickly(cyclecast_lab)

if(PROJECT_IS_TOP_LEVEL)
  add_library(cyclecast_lab_shared SHARED $<TARGET_OBJECTS:cyclecast_lab>)
  target_link_libraries(cyclecast_lab_shared PRIVATE cyclecast_input cyclecast_timing)
  target_compile_features(cyclecast_lab_shared INTERFACE cxx_std_20)
  target_link_options(cyclecast_lab_shared PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--no-undefined)
  set_target_properties(cyclecast_lab_shared PROPERTIES OUTPUT_NAME cyclecast-lab EXPORT_NAME lab
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()
