find_path(ODESAT_CHECK_INCLUDE_DIR check.h)
find_library(ODESAT_CHECK_LIBRARY NAMES check_pic check)
find_library(ODESAT_SUBUNIT_LIBRARY subunit)
if(NOT ODESAT_CHECK_INCLUDE_DIR OR NOT ODESAT_CHECK_LIBRARY)
  message(FATAL_ERROR "odesat's tests need Check (Debian and Ubuntu: check).")
endif()

set(ODESAT_WARNINGS -Wall)
odesat_objects(odesat_test_support support/answer.c support/bodies.c support/judge.c support/rig.c support/validate.c)
target_link_options(odesat_test_support INTERFACE LINKER:--wrap=ods_hull_from_points)

# A program of Check tests, with a CTest test for each file that defines a case.
function(odesat_suite name)
  odesat_objects(odesat_${name}_tests support/suite.c ${ARGN})
  target_include_directories(odesat_${name}_tests SYSTEM PRIVATE "${ODESAT_CHECK_INCLUDE_DIR}")
  target_include_directories(odesat_${name}_tests PRIVATE .)
  add_executable(${name}-tests $<TARGET_OBJECTS:odesat_${name}_tests>)
  target_link_libraries(${name}-tests odesat_test_support odesat_instrumented odesat_oracle "${ODESAT_CHECK_LIBRARY}"
                        $<$<BOOL:${ODESAT_SUBUNIT_LIBRARY}>:${ODESAT_SUBUNIT_LIBRARY}> pthread rt m)
  target_link_options(${name}-tests PRIVATE LINKER:--wrap=_tcase_add_test)
  foreach(source ${ARGN})
    file(STRINGS ${source} has_case REGEX "^TCase \\*[a-z_]+_tests\\(void\\)$")
    get_filename_component(topic ${source} NAME_WE)
    if(has_case)
      add_test(NAME ${name}.${topic} COMMAND ${name}-tests)
      set_tests_properties(${name}.${topic} PROPERTIES LABELS unit ENVIRONMENT CK_RUN_CASE=${topic})
    endif()
  endforeach()
endfunction()
target_include_directories(odesat_test_support PUBLIC .)

file(GLOB geometry_tests CONFIGURE_DEPENDS geometry/*.c)
odesat_suite(geometry ${geometry_tests})
target_sources(geometry-tests PRIVATE ${ODESAT_GEOMETRY_OBJECTS})

# With clang and -DODESAT_FUZZ=ON these are libFuzzer targets. Otherwise they only replay files.
option(ODESAT_FUZZ "Link the fuzz target with libFuzzer" OFF)
foreach(kind hulls queries terrain meshes distances mesh_queries)
  odesat_objects(odesat_fuzz_${kind} fuzz/${kind}.c $<$<NOT:$<BOOL:${ODESAT_FUZZ}>>:${CMAKE_CURRENT_SOURCE_DIR}/fuzz/replay.c>)
  target_include_directories(odesat_fuzz_${kind} PRIVATE .)
  add_executable(fuzz-${kind} $<TARGET_OBJECTS:odesat_fuzz_${kind}> ${ODESAT_GEOMETRY_OBJECTS})
  target_link_libraries(fuzz-${kind} odesat_test_support odesat_instrumented odesat_oracle $<$<BOOL:${ODESAT_FUZZ}>:-fsanitize=fuzzer>)
  file(GLOB corpus CONFIGURE_DEPENDS fuzz/corpus/${kind}/*)
  add_test(NAME corpus.${kind} COMMAND fuzz-${kind} ${corpus})
  set_tests_properties(corpus.${kind} PROPERTIES LABELS unit)
endforeach()

if(ODESAT_GEOMETRY_ONLY)
  return()
endif()

# Static, so that the linker can route the library's allocations through the tests.
file(GLOB ode_tests CONFIGURE_DEPENDS ode/*.c)
odesat_suite(ode ${ode_tests})
target_link_libraries(odesat_ode_tests PRIVATE odesat::ode_headers)
target_link_libraries(ode-tests odesat::static odesat_report)
target_link_options(ode-tests PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)

# Options must be read alike where the decimal point is a comma.
add_test(NAME german-locale COMMAND localedef -i de_DE -f UTF-8 "${CMAKE_CURRENT_BINARY_DIR}/de_DE.UTF-8")
set_tests_properties(german-locale PROPERTIES LABELS unit FIXTURES_SETUP locale)
set_tests_properties(ode.options PROPERTIES FIXTURES_REQUIRED locale)
set_property(TEST ode.options APPEND PROPERTY ENVIRONMENT "LOCPATH=${CMAKE_CURRENT_BINARY_DIR}" ODESAT_TEST_LOCALE=de_DE.UTF-8)

# Each stage is one test with a label of its own. They are listed from the shortest to the longest, which starts first.
option(ODESAT_TEST_STAGES "Add the tests that build whole programs. They need the tools" ${ODESAT_BUILD_TOOLS})
if(ODESAT_TEST_STAGES)
  set(cost 100)
  foreach(stage compare hosts package meshes gazebo threads tools display patches vendored routes windows lint arm sanitize)
    math(EXPR cost "${cost} + 1")
    add_test(NAME ${stage} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/stages/run" ${stage})
    set_tests_properties(${stage} PROPERTIES LABELS ${stage} COST ${cost} ENVIRONMENT "ODESAT_BUILD_DIR=${PROJECT_BINARY_DIR}")
  endforeach()
  # These call the build system on this folder.
  set_tests_properties(package tools display PROPERTIES RESOURCE_LOCK build)
endif()
