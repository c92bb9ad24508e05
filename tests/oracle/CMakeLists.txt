# The tools use the oracle too, as their independent measure. Qhull is linked statically, so that they are not a reason to
# install it.
find_path(ODESAT_QHULL_INCLUDE_DIR libqhull_r/qhull_ra.h)
find_library(ODESAT_QHULL_LIBRARY NAMES qhullstatic_r qhull_r)
if(NOT ODESAT_QHULL_INCLUDE_DIR OR NOT ODESAT_QHULL_LIBRARY)
  message(FATAL_ERROR "odesat's tools and tests need reentrant Qhull 8 or later (Debian and Ubuntu: libqhull-dev). "
                      "The library does not: configure with -DODESAT_BUILD_TOOLS=OFF.")
endif()
odesat_objects(odesat_oracle clouds.c distances.c grounds.c models.c oracle.c rounds.c surface.c triangles.c)
target_include_directories(odesat_oracle PUBLIC .. "${ODESAT_PLUGIN_DIR}")
target_include_directories(odesat_oracle SYSTEM PUBLIC "${ODESAT_QHULL_INCLUDE_DIR}")
target_link_libraries(odesat_oracle PUBLIC "${ODESAT_QHULL_LIBRARY}" m)
# Its brute force is most of the tests' time, and it is not what a debugger or a sanitizer is meant to watch.
target_compile_options(odesat_oracle PRIVATE -O3 -fno-sanitize=all)
