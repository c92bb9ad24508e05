# Gives odesat::odesat (shared, if that was built) and odesat::static. Both bring ODE with them.
include("${CMAKE_CURRENT_LIST_DIR}/FindOde.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/odesatTargets.cmake")
if(NOT TARGET odesat::odesat)
  add_library(odesat::odesat INTERFACE IMPORTED)
  target_link_libraries(odesat::odesat INTERFACE odesat::static)
endif()
