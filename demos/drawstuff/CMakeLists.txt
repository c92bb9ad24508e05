# ODE's demos from ODE_SOURCE_DIR, linked to the system's ODE. demos/ode-demo drives this project.
cmake_minimum_required(VERSION 3.16)
project(ode_demos LANGUAGES C CXX)
set(CMAKE_BUILD_TYPE Release)
include(../../plugin/cmake/FindOde.cmake)

# Only drawstuff's headers may come from the source tree: ODE's must match the library.
file(COPY "${ODE_SOURCE_DIR}/include/drawstuff" DESTINATION include)
include_directories("${PROJECT_BINARY_DIR}/include")
add_compile_definitions(HAVE_UNISTD_H HAVE_SYS_TIME_H HAVE_GETTIMEOFDAY=1
                        DRAWSTUFF_TEXTURE_PATH="${ODE_SOURCE_DIR}/drawstuff/textures")

if(HEADLESS)
  add_library(drawstuff STATIC headless.c)
else()
  file(GENERATE OUTPUT include/config.h CONTENT "#include <stddef.h>\n#include \"typedefs.h\"\n")
  add_library(drawstuff STATIC "${ODE_SOURCE_DIR}/drawstuff/src/drawstuff.cpp" "${ODE_SOURCE_DIR}/drawstuff/src/x11.cpp")
  target_include_directories(drawstuff PRIVATE "${ODE_SOURCE_DIR}/ode/src")
  target_link_libraries(drawstuff GL GLU X11)
endif()
target_link_libraries(drawstuff odesat::ode m)

file(GLOB demos "${ODE_SOURCE_DIR}/ode/demo/demo_*.c" "${ODE_SOURCE_DIR}/ode/demo/demo_*.cpp")
foreach(demo ${demos})
  get_filename_component(name "${demo}" NAME_WE)
  add_executable(${name} "${demo}")
  target_link_libraries(${name} drawstuff)
endforeach()
