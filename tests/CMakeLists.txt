find_path(ODESAT_CHECK_INCLUDE_DIR check.h)
find_library(ODESAT_CHECK_LIBRARY NAMES check_pic check)
find_library(ODESAT_SUBUNIT_LIBRARY subunit)
if(NOT ODESAT_CHECK_INCLUDE_DIR OR NOT ODESAT_CHECK_LIBRARY)
  message(FATAL_ERROR "odesat's tests need Check (Debian and Ubuntu: check).")
endif()

set(ODESAT_WARNINGS -Wall)
odesat_objects(odesat_test_support support/bodies.c support/judge.c support/rig.c support/validate.c)
target_link_options(odesat_test_support INTERFACE LINKER:--wrap=ods_hull_from_points)

function(odesat_suite name)
  odesat_objects(odesat_${name}_tests support/suite.c ${ARGN})
  target_include_directories(odesat_${name}_tests SYSTEM PRIVATE "${ODESAT_CHECK_INCLUDE_DIR}")
  target_include_directories(odesat_${name}_tests PRIVATE .)
  add_executable(${name}-tests $<TARGET_OBJECTS:odesat_${name}_tests>)
  target_link_libraries(${name}-tests odesat_test_support odesat_instrumented odesat_oracle "${ODESAT_CHECK_LIBRARY}"
                        $<$<BOOL:${ODESAT_SUBUNIT_LIBRARY}>:${ODESAT_SUBUNIT_LIBRARY}> pthread rt m)
  add_test(NAME ${name} COMMAND ${name}-tests)
endfunction()
target_include_directories(odesat_test_support PUBLIC .)

file(GLOB geometry_tests CONFIGURE_DEPENDS geometry/*.c)
odesat_suite(geometry ${geometry_tests})
target_sources(geometry-tests PRIVATE ${ODESAT_GEOMETRY_OBJECTS})

# With clang and -DODESAT_FUZZ=ON these are libFuzzer targets. Otherwise they only replay files.
option(ODESAT_FUZZ "Link the fuzz target with libFuzzer" OFF)
foreach(kind hulls queries terrain distances)
  odesat_objects(odesat_fuzz_${kind} fuzz/${kind}.c $<$<NOT:$<BOOL:${ODESAT_FUZZ}>>:${CMAKE_CURRENT_SOURCE_DIR}/fuzz/replay.c>)
  target_include_directories(odesat_fuzz_${kind} PRIVATE .)
  add_executable(fuzz-${kind} $<TARGET_OBJECTS:odesat_fuzz_${kind}> ${ODESAT_GEOMETRY_OBJECTS})
  target_link_libraries(fuzz-${kind} odesat_test_support odesat_instrumented odesat_oracle $<$<BOOL:${ODESAT_FUZZ}>:-fsanitize=fuzzer>)
  file(GLOB corpus CONFIGURE_DEPENDS fuzz/corpus/${kind}/*)
  add_test(NAME corpus-${kind} COMMAND fuzz-${kind} ${corpus})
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
