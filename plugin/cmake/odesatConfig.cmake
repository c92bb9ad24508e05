# Gives odesat::odesat (shared) and odesat::static. Both bring ODE with them.
include("${CMAKE_CURRENT_LIST_DIR}/FindOde.cmake")
if(NOT TARGET odesat::qhull)
  find_library(ODESAT_QHULL_LIBRARY NAMES qhull_r qhullstatic_r)
  add_library(odesat::qhull INTERFACE IMPORTED)
  # Only the static library needs it, so a missing one is left for the linker to name.
  target_link_libraries(odesat::qhull INTERFACE $<IF:$<BOOL:${ODESAT_QHULL_LIBRARY}>,${ODESAT_QHULL_LIBRARY},qhull_r>)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/odesatTargets.cmake")
