# The library's sources and flags. Shared by odesat's own build and by a patched ODE that embeds it.
# embed/ repeats both for other build systems.
get_filename_component(odesat_plugin_dir "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(ODESAT_PLUGIN_DIR "${odesat_plugin_dir}" CACHE INTERNAL "")

if(MSVC)
  message(FATAL_ERROR "odesat needs GCC or Clang. Build its DLL with MinGW-w64; programs built with MSVC can use that.")
endif()

# A project that asks for no kind of build, as ODE's own does not, would get a collider that is ten times slower.
if(NOT CMAKE_C_FLAGS MATCHES "(^| )-O")
  set(ODESAT_DEFAULT_OPTIMISATION $<$<STREQUAL:$<CONFIG>,>:-O3>)
endif()

# Contraction into fused multiply-adds would give other bits on other processors, and fast math, which a
# parent project may have set, would drop the checks for NaN.
function(odesat_objects name)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
                                           C_VISIBILITY_PRESET hidden)
  target_include_directories(${name} PRIVATE "${ODESAT_PLUGIN_DIR}" "${ODESAT_PLUGIN_DIR}/include")
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE $<$<BOOL:${ODESAT_ASSERTIONS}>:ODESAT_ASSERTIONS>)
  target_compile_options(${name} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno ${ODESAT_DEFAULT_OPTIMISATION}
                                         ${ODESAT_WARNINGS})
  # GCC would spend a third of the kernel's compile time on alias queries that change next to nothing.
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 9)
    target_compile_options(${name} PRIVATE --param=dse-max-alias-queries-per-store=32
                                           --param=sccvn-max-alias-queries-per-access=200)
  endif()
endfunction()

function(odesat_plugin_objects name)
  set(sources "")
  foreach(source ${ARGN})
    list(APPEND sources "${ODESAT_PLUGIN_DIR}/${source}")
  endforeach()
  odesat_objects(${name} ${sources})
endfunction()

function(odesat_use_avx2 name)
  target_compile_options(${name} PRIVATE -mavx2 -mbmi -mbmi2 -mpopcnt)
endfunction()

# The geometry needs no ODE.
odesat_plugin_objects(odesat_geometry base/arena.c base/posix.c base/windows.c geometry/gjk.c geometry/reduction.c
                      geometry/sweep.c geometry/view.c hull/box.c hull/cache.c hull/cuboid.c hull/from_points.c
                      hull/hull.c hull/indexes.c hull/packing.c hull/patches.c hull/polyhedron.c hull/quickhull.c
                      hull/regions.c hull/retention.c hull/spine.c hull/store.c hull/tables.c collider/collider.c
                      collider/contact_cache.c convex/cast.c convex/round_round.c convex/round_round_axis.c
                      convex/solid_plane.c convex/unprepared.c mesh/adjacency.c mesh/cast.c mesh/convex_mesh.c
                      mesh/convex_mesh_cache.c mesh/crossing.c mesh/driver.c mesh/heightfield.c mesh/internal_edges.c
                      mesh/level.c mesh/manifolds.c mesh/nearby_features.c mesh/nearest.c mesh/per_triangle.c
                      mesh/prism.c mesh/ray_field.c mesh/round_triangle.c mesh/sides.c mesh/solid_mesh.c
                      mesh/speculative.c mesh/sphere_mesh.c mesh/trimesh.c mesh/visitor.c mesh_mesh/cover.c
                      mesh_mesh/deep_overlap.c mesh_mesh/distance.c mesh_mesh/large_solid.c mesh_mesh/mesh_mesh.c
                      mesh_mesh/mesh_tree.c mesh_mesh/two_meshes.c mesh_mesh/winding.c dispatch/dispatch.c
                      dispatch/sweep_plan.c)
set(ODESAT_GEOMETRY_OBJECTS $<TARGET_OBJECTS:odesat_geometry>)

include(CheckSymbolExists)
check_symbol_exists(__x86_64__ stddef.h ODESAT_ON_X86_64)
check_symbol_exists(__aarch64__ stddef.h ODESAT_ON_AARCH64)
set(ODESAT_BACKENDS scalar)
if(ODESAT_ON_X86_64)
  list(APPEND ODESAT_BACKENDS sse2 avx2)
elseif(ODESAT_ON_AARCH64)
  list(APPEND ODESAT_BACKENDS neon)
endif()
foreach(backend ${ODESAT_BACKENDS})
  odesat_plugin_objects(odesat_${backend} dispatch/kernel.c)
  target_compile_definitions(odesat_${backend} PRIVATE ODESAT_BACKEND=${backend} ODESAT_SIMD_HEADER="${backend}.h")
  list(APPEND ODESAT_GEOMETRY_OBJECTS $<TARGET_OBJECTS:odesat_${backend}>)
endforeach()
target_compile_definitions(odesat_scalar PRIVATE ODESAT_SCALAR)
if(ODESAT_ON_X86_64)
  odesat_use_avx2(odesat_avx2)
endif()

# The glue serves any ODE, and needs none of its headers.
odesat_plugin_objects(odesat_glue ode/binding.c ode/collide.c ode/convex_meshes.c ode/messages.c ode/options.c ode/probe.c
                      ode/progress.c ode/repair.c ode/stats.c ode/mesh_data.c ode/threads.c)
# Packing the pointers of a shape into vectors only lengthens their way to the kernel.
target_compile_options(odesat_glue PRIVATE -fno-tree-slp-vectorize)
set(ODESAT_CORE_OBJECTS ${ODESAT_GEOMETRY_OBJECTS} $<TARGET_OBJECTS:odesat_glue>)
set(ODESAT_CORE_LIBRARIES "")
if(NOT WIN32)
  set(ODESAT_CORE_LIBRARIES pthread m)
endif()

# These do need ODE's headers.
set(ODESAT_LINKED_SOURCES ode/hull_arrays.c ode/linked.c ode/obstacles.c ode/queries.c ode/request.c ode/sweep.c)
