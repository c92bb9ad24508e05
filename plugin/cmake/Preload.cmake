# The library for LD_PRELOAD, and the launcher that sets it.
odesat_plugin_objects(odesat_preload preload/census.c preload/compare.c preload/preload.c preload/verdicts.c)
add_library(odesat-preload MODULE ${ODESAT_CORE_OBJECTS} $<TARGET_OBJECTS:odesat_preload>)
target_link_libraries(odesat-preload PRIVATE ${ODESAT_CORE_LIBRARIES} ${CMAKE_DL_LIBS})

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
odesat_plugin_objects(odesat_launcher preload/launcher.c preload/silence.c preload/stand_in.c)
target_compile_definitions(odesat_launcher PRIVATE ODESAT_VERSION="${PROJECT_VERSION}" ODESAT_BIN_TO_LIB="${bin_to_lib}")
add_executable(odesat-run $<TARGET_OBJECTS:odesat_launcher>)
