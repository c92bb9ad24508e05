# Gives odesat::odesat (shared) and odesat::static. Both bring ODE with them.
include("${CMAKE_CURRENT_LIST_DIR}/FindOde.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/odesatTargets.cmake")
