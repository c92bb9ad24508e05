include(cmake/Sources.cmake)
set(ODESAT_GEOMETRY_OBJECTS ${ODESAT_GEOMETRY_OBJECTS} PARENT_SCOPE)
if(ODESAT_GEOMETRY_ONLY)
  set_target_properties(odesat_glue PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

include(cmake/FindOde.cmake)

# odesat_library(TARGET SHARED|STATIC)
function(odesat_library name type)
  odesat_plugin_objects(${name}_linked ${ODESAT_LINKED_SOURCES})
  target_link_libraries(${name}_linked PRIVATE odesat::ode_headers)
  add_library(${name} ${type} ${ODESAT_CORE_OBJECTS} $<TARGET_OBJECTS:${name}_linked>)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${name} INTERFACE odesat::ode PRIVATE ${ODESAT_CORE_LIBRARIES})
endfunction()

odesat_library(odesat_static STATIC)
set_target_properties(odesat_static PROPERTIES OUTPUT_NAME odesat EXPORT_NAME static)
add_library(odesat::static ALIAS odesat_static)

odesat_library(odesat SHARED)
set_target_properties(odesat PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
# A static ODE must stay out of the shared library, or we would install into a copy of our own.
if(NOT ODESAT_ODE_IS_STATIC)
  target_link_libraries(odesat PRIVATE odesat::ode)
endif()
set(ODESAT_DYNAMIC_TARGETS odesat odesat_linked)

if(WIN32)
  # The DLL needs none of MinGW's own. MSVC makes its import library from the .def file.
  set_target_properties(odesat PROPERTIES PREFIX "")
  target_compile_definitions(odesat_linked PRIVATE ODESAT_DLL)
  target_link_options(odesat PRIVATE -static "LINKER:--output-def,${CMAKE_CURRENT_BINARY_DIR}/odesat.def")
else()
  # ODE's table may still point into the library when it is closed, so it is never unloaded.
  target_link_options(odesat PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/cmake/exports.map" LINKER:-z,nodelete)
  include(cmake/Preload.cmake)
  list(APPEND ODESAT_DYNAMIC_TARGETS ${ODESAT_PRELOAD_TARGETS})
endif()

# A DLL cannot leave its symbols for the program to define, so it needs ODE as a DLL too.
if((WIN32 AND ODESAT_ODE_IS_STATIC) OR (DEFINED BUILD_SHARED_LIBS AND NOT BUILD_SHARED_LIBS AND NOT ODESAT_BUILD_TOOLS))
  set(ODESAT_STATIC_ONLY TRUE)
  set_target_properties(${ODESAT_DYNAMIC_TARGETS} PROPERTIES EXCLUDE_FROM_ALL ON)
  add_library(odesat::odesat ALIAS odesat_static)
else()
  add_library(odesat::odesat ALIAS odesat)
endif()

include(cmake/Package.cmake)
