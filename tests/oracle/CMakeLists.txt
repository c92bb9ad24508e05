# The tools use the oracle too, as their independent measure.
odesat_objects(odesat_oracle clouds.c oracle.c)
target_include_directories(odesat_oracle PUBLIC .. "${ODESAT_PLUGIN_DIR}")
target_link_libraries(odesat_oracle PUBLIC "${ODESAT_QHULL_LIBRARY}" m)
