include(cmake/Sources.cmake)
set(ODESAT_GEOMETRY_OBJECTS ${ODESAT_GEOMETRY_OBJECTS} PARENT_SCOPE)
if(ODESAT_GEOMETRY_ONLY)
  set_target_properties(odesat_glue PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

include(cmake/FindOde.cmake)
odesat_plugin_objects(odesat_linked ${ODESAT_LINKED_SOURCES})
target_link_libraries(odesat_linked PRIVATE odesat::ode_headers)

add_library(odesat SHARED ${ODESAT_CORE_OBJECTS} $<TARGET_OBJECTS:odesat_linked>)
add_library(odesat_static STATIC ${ODESAT_CORE_OBJECTS} $<TARGET_OBJECTS:odesat_linked>)
add_library(odesat::odesat ALIAS odesat)
add_library(odesat::static ALIAS odesat_static)
set_target_properties(odesat PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
set_target_properties(odesat_static PROPERTIES OUTPUT_NAME odesat EXPORT_NAME static)
foreach(library odesat odesat_static)
  target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} INTERFACE odesat::ode PRIVATE ${ODESAT_CORE_LIBRARIES})
endforeach()
# A static ODE must stay out of the shared library, or we would install into a copy of our own.
if(NOT ODESAT_ODE_IS_STATIC)
  target_link_libraries(odesat PRIVATE odesat::ode)
endif()
# ODE's table may still point into the library when it is closed, so it is never unloaded.
target_link_options(odesat PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/cmake/exports.map" LINKER:-z,nodelete)

odesat_plugin_objects(odesat_preload preload/census.c preload/compare.c preload/preload.c preload/verdicts.c)
add_library(odesat-preload MODULE ${ODESAT_CORE_OBJECTS} $<TARGET_OBJECTS:odesat_preload>)
target_link_libraries(odesat-preload PRIVATE ${ODESAT_CORE_LIBRARIES} ${CMAKE_DL_LIBS})

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
odesat_plugin_objects(odesat_launcher preload/launcher.c preload/silence.c preload/stand_in.c)
target_compile_definitions(odesat_launcher PRIVATE ODESAT_VERSION="${PROJECT_VERSION}" ODESAT_BIN_TO_LIB="${bin_to_lib}")
add_executable(odesat-run $<TARGET_OBJECTS:odesat_launcher>)

include(cmake/Package.cmake)
