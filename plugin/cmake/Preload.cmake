# The library for LD_PRELOAD, and the launcher that sets it.

# odesat_text_array(SOURCE NAME FILE...): writes a C file that has those files, joined, as a string of that name.
function(odesat_text_array source name)
  set(bytes "")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," hex "${hex}")
    string(APPEND bytes "${hex}")
  endforeach()
  file(GENERATE OUTPUT ${source} CONTENT "const unsigned char ${name}[] = {${bytes}0};\n")
endfunction()

set(texts "${CMAKE_CURRENT_BINARY_DIR}/texts")
odesat_text_array("${texts}/style.c" ODS_PAGE_STYLE compare/web/style.css)
odesat_text_array("${texts}/common.c" ODS_PAGE_SCRIPT compare/web/elements.js compare/web/view.js)
odesat_text_array("${texts}/markup.c" ODS_REPORT_MARKUP compare/web/report.html)
odesat_text_array("${texts}/script.c" ODS_REPORT_SCRIPT compare/web/report.js)

# The tools take from this archive too.
odesat_objects(odesat_report_objects compare/document.c compare/drawing.c compare/json.c compare/judge.c compare/page.c
               compare/proofs.c compare/raw_shapes.c compare/report.c compare/stopwatch.c compare/text.c compare/verdict.c
               compare/whole_file.c compare/wrap.c "${texts}/style.c" "${texts}/common.c" "${texts}/markup.c"
               "${texts}/script.c")
target_compile_definitions(odesat_report_objects PRIVATE ODESAT_VERSION="${PROJECT_VERSION}")
add_library(odesat_report STATIC $<TARGET_OBJECTS:odesat_report_objects> $<TARGET_OBJECTS:odesat_geometry>)
target_link_libraries(odesat_report INTERFACE ${ODESAT_CORE_LIBRARIES})

odesat_plugin_objects(odesat_preload preload/census.c preload/interpose.c preload/lookup.c preload/preload.c
                      compare/compare.c compare/measure.c compare/profile.c compare/solver.c compare/tally.c)
add_library(odesat-preload MODULE ${ODESAT_CORE_OBJECTS} $<TARGET_OBJECTS:odesat_preload>)
target_link_libraries(odesat-preload PRIVATE odesat_report ${CMAKE_DL_LIBS})

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
odesat_plugin_objects(odesat_launcher compare/session.c preload/launcher.c preload/silence.c preload/job_control.c)
target_compile_definitions(odesat_launcher PRIVATE ODESAT_VERSION="${PROJECT_VERSION}" ODESAT_BIN_TO_LIB="${bin_to_lib}")
add_executable(odesat-run $<TARGET_OBJECTS:odesat_launcher>)
target_link_libraries(odesat-run PRIVATE odesat_report)

set(ODESAT_PRELOAD_TARGETS odesat_report_objects odesat_report odesat_preload odesat-preload odesat_launcher odesat-run)
