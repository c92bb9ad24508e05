# Included by a patched ODE under ODE_WITH_ODESAT: compiles odesat into the target ODE.
cmake_policy(VERSION 3.16)
include("${CMAKE_CURRENT_LIST_DIR}/Sources.cmake")

odesat_plugin_objects(odesat_linked ${ODESAT_LINKED_SOURCES})
target_include_directories(odesat_linked SYSTEM PRIVATE $<TARGET_PROPERTY:ODE,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(odesat_linked PRIVATE $<TARGET_PROPERTY:ODE,INTERFACE_COMPILE_DEFINITIONS>)

target_sources(ODE PRIVATE ${ODESAT_CORE_OBJECTS} $<TARGET_OBJECTS:odesat_linked>)
target_compile_definitions(ODE PRIVATE dODESAT_ENABLED)
target_include_directories(ODE INTERFACE "$<BUILD_INTERFACE:${ODESAT_PLUGIN_DIR}/include>")
install(FILES "${ODESAT_PLUGIN_DIR}/include/odesat.h" DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} COMPONENT development)

# Not target_link_libraries: ODE's versions use its two signatures, which cannot be mixed.
set_property(TARGET ODE APPEND PROPERTY LINK_LIBRARIES ${ODESAT_CORE_LIBRARIES})
if(NOT BUILD_SHARED_LIBS)
  set_property(TARGET ODE APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${ODESAT_CORE_LIBRARIES})
endif()
if(WIN32 AND BUILD_SHARED_LIBS)
  # The DLL is to replace a program's own, so it must not need MinGW's.
  target_compile_definitions(odesat_linked PRIVATE ODESAT_DLL)
  target_link_options(ODE PRIVATE -static)
endif()
