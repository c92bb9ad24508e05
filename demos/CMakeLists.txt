odesat_objects(odesat_demo_common common/stage.c common/table.c common/terrain.c)
target_include_directories(odesat_demo_common PUBLIC .)
target_link_libraries(odesat_demo_common PUBLIC odesat_instrumented odesat_oracle odesat::static odesat_report ${CMAKE_DL_LIBS})

# The tools look inside the library, so they take the static one.
function(odesat_tool name)
  odesat_objects(odesat_${name} ${ARGN})
  target_link_libraries(odesat_${name} PRIVATE odesat_demo_common)
  add_executable(odesat-${name} $<TARGET_OBJECTS:odesat_${name}>)
  target_link_libraries(odesat-${name} PRIVATE odesat_demo_common odesat_oracle)
  install(TARGETS odesat-${name})
endfunction()

set(texts "${CMAKE_CURRENT_BINARY_DIR}/texts")
odesat_text_array("${texts}/markup.c" AB_MARKUP ab/web/page.html)
odesat_text_array("${texts}/script.c" AB_SCRIPT ab/web/order.js ab/web/playback.js ab/web/plots.js ab/web/culling.js ab/web/page.js)

odesat_tool(ab ab/car.c ab/culling.c ab/figures.c ab/hills.c ab/json.c ab/level.c ab/main.c ab/page.c ab/parts.c ab/scene.c
            ab/simulate.c ab/summary.c ab/text.c ab/trial.c "${texts}/markup.c" "${texts}/script.c")
odesat_tool(bench bench/casts.c bench/gjk.c bench/internals.c bench/main.c bench/mesh_pile.c bench/models.c
            bench/rivals.c bench/workload.c)

option(ODESAT_WITH_JOLT "Time Jolt Physics too, if it is installed" ON)
if(ODESAT_WITH_JOLT)
  find_package(Jolt CONFIG QUIET)
endif()
if(ODESAT_WITH_JOLT AND Jolt_FOUND)
  enable_language(CXX)
  add_library(odesat_jolt STATIC bench/jolt.cpp)
  target_include_directories(odesat_jolt PRIVATE .)
  target_compile_features(odesat_jolt PRIVATE cxx_std_17)
  target_compile_options(odesat_jolt PRIVATE -fno-rtti)
  target_link_libraries(odesat_jolt PRIVATE Jolt::Jolt odesat::ode_headers)
  # Jolt's headers must be compiled as its library was, whatever our own kind of build.
  get_target_property(jolt_builds Jolt::Jolt IMPORTED_CONFIGURATIONS)
  if(jolt_builds STREQUAL "DISTRIBUTION")
    target_compile_options(odesat_jolt PRIVATE -DNDEBUG -UJPH_DEBUG_RENDERER -UJPH_PROFILE_ENABLED)
  endif()
  target_compile_definitions(odesat_bench PRIVATE ODESAT_WITH_JOLT)
  target_link_libraries(odesat-bench PRIVATE odesat_jolt)
  set_target_properties(odesat-bench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

foreach(example example bullet walker)
  add_executable(odesat-${example} ${example}.c)
  target_compile_options(odesat-${example} PRIVATE ${ODESAT_WARNINGS})
  target_link_libraries(odesat-${example} PRIVATE odesat::odesat m)
endforeach()
