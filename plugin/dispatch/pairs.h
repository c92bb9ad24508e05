/* The table of pairs. All else that depends on which pairs odesat serves follows from it: the entries in ODE's table,
 * the options, the counters, the distances and casts, and --compare.
 *
 * A row is X(FIRST, SECOND, collide, cast, role). Each pair has one row, and its functions get the shapes in that
 * order. */
#pragma once
#include "../convex/pairs.h"
#include "../mesh/driver.h"
#include "../mesh_mesh/mesh_mesh.h"

/* A pair FOR_SOLID_MESHES is taken only if convex meshes are solid, and has no function: any other mesh is left to ODE.
 */
typedef enum { REPLACES_ODE, FOR_SOLID_MESHES, ONLY_FOR_QUERIES } PairRole;

/* clang-format off */
#define EACH_PAIR(X) \
    X(CONVEX,   CONVEX,      kernel_hull_hull,        ods_cast_solids,   REPLACES_ODE) \
    X(CONVEX,   BOX,         kernel_hull_box,         ods_cast_solids,   REPLACES_ODE) \
    X(CONVEX,   PLANE,       kernel_hull_plane,       ods_cast_at_plane, REPLACES_ODE) \
    X(CONVEX,   SPHERE,      kernel_hull_sphere,      ods_cast_solids,   REPLACES_ODE) \
    X(CONVEX,   CAPSULE,     kernel_hull_capsule,     ods_cast_solids,   REPLACES_ODE) \
    X(CONVEX,   CYLINDER,    kernel_hull_cylinder,    ods_cast_solids,   REPLACES_ODE) \
    X(CONVEX,   RAY,         kernel_hull_ray,         NULL,              REPLACES_ODE) \
    X(CONVEX,   TRIMESH,     ods_collide_solid_mesh,  ods_cast_at_mesh,  REPLACES_ODE) \
    X(CONVEX,   HEIGHTFIELD, ods_collide_solid_mesh,  ods_cast_at_mesh,  REPLACES_ODE) \
    X(SPHERE,   TRIMESH,     ods_collide_sphere_mesh, ods_cast_at_mesh,  REPLACES_ODE) \
    X(SPHERE,   HEIGHTFIELD, ods_collide_sphere_mesh, ods_cast_at_mesh,  REPLACES_ODE) \
    X(BOX,      TRIMESH,     ods_collide_solid_mesh,  ods_cast_at_mesh,  REPLACES_ODE) \
    X(BOX,      HEIGHTFIELD, ods_collide_solid_mesh,  ods_cast_at_mesh,  REPLACES_ODE) \
    X(CAPSULE,  TRIMESH,     ods_collide_solid_mesh,  ods_cast_at_mesh,  REPLACES_ODE) \
    X(CAPSULE,  HEIGHTFIELD, ods_collide_solid_mesh,  ods_cast_at_mesh,  REPLACES_ODE) \
    X(CYLINDER, TRIMESH,     ods_collide_solid_mesh,  ods_cast_at_mesh,  REPLACES_ODE) \
    X(CYLINDER, HEIGHTFIELD, ods_collide_solid_mesh,  ods_cast_at_mesh,  REPLACES_ODE) \
    X(TRIMESH,  TRIMESH,     ods_collide_two_meshes,  NULL,              REPLACES_ODE) \
    X(TRIMESH,  HEIGHTFIELD, ods_collide_two_meshes,  NULL,              REPLACES_ODE) \
    X(TRIMESH,  PLANE,       NULL,                    NULL,              FOR_SOLID_MESHES) \
    X(BOX,      CYLINDER,    kernel_box_solid,        ods_cast_solids,   REPLACES_ODE) \
    X(CAPSULE,  CYLINDER,    ods_collide_two_rounds,  ods_cast_solids,   REPLACES_ODE) \
    X(CYLINDER, CYLINDER,    ods_collide_two_rounds,  ods_cast_solids,   REPLACES_ODE) \
    X(RAY,      HEIGHTFIELD, ods_collide_ray_field,   NULL,              REPLACES_ODE) \
    X(BOX,      BOX,         kernel_box_solid,        ods_cast_solids,   ONLY_FOR_QUERIES) \
    X(BOX,      SPHERE,      kernel_box_solid,        ods_cast_solids,   ONLY_FOR_QUERIES) \
    X(BOX,      CAPSULE,     kernel_box_solid,        ods_cast_solids,   ONLY_FOR_QUERIES) \
    X(SPHERE,   SPHERE,      ods_collide_two_rounds,  ods_cast_solids,   ONLY_FOR_QUERIES) \
    X(SPHERE,   CAPSULE,     ods_collide_two_rounds,  ods_cast_solids,   ONLY_FOR_QUERIES) \
    X(SPHERE,   CYLINDER,    ods_collide_two_rounds,  ods_cast_solids,   ONLY_FOR_QUERIES) \
    X(CAPSULE,  CAPSULE,     ods_collide_two_rounds,  ods_cast_solids,   ONLY_FOR_QUERIES) \
    X(BOX,      PLANE,       ods_collide_solid_plane, ods_cast_at_plane, ONLY_FOR_QUERIES) \
    X(SPHERE,   PLANE,       ods_collide_solid_plane, ods_cast_at_plane, ONLY_FOR_QUERIES) \
    X(CAPSULE,  PLANE,       ods_collide_solid_plane, ods_cast_at_plane, ONLY_FOR_QUERIES) \
    X(CYLINDER, PLANE,       ods_collide_solid_plane, ods_cast_at_plane, ONLY_FOR_QUERIES)
/* clang-format on */

/* kernel_NAME calls the chosen back end's function for a pair. */
#define KERNEL_CALL(name) \
    ALWAYS_INLINE Status kernel_##name(Collider *collider, const Shape shapes[2], QuerySettings settings, \
                                       Manifold *manifold) \
    { \
        return collider->settings.backend->name(collider, shapes, settings, manifold); \
    }
EACH_KERNEL_PAIR(KERNEL_CALL)

/* The table, as data. */
typedef struct {
    ShapeKind first, second;
    CollideFunction *collide;
    CastFunction *cast;
    PairRole role;
} PairRow;

/* Whether its function heeds a maximum separation. */
static inline bool has_distance(const PairRow *row)
{
    return row->cast || (row->first == SHAPE_TRIMESH && row->second == SHAPE_TRIMESH);
}

/* In the table's order, and null after the last. */
const PairRow *ods_pair_at(int index);

/* The row of two kinds in either order, or null. */
const PairRow *ods_pair_of(ShapeKind a, ShapeKind b);
