/* What a convex geom can meet: the one table from which the kinds of shape, the options, the counters, the probes and
 * the entries in ODE's collider table all follow. A row is X(KIND, name, ODE's class, its number, creator, parameters).
 *
 *   name        The kernel's function is collide_name, in pair/. The option is `name`, and the counter `name_calls`.
 *   creator     ODE's function that makes such a geom, for the probe. It takes a space and then the parameters.
 *   parameters  How many numbers describe the shape. They lie side by side in the geom, and become a Shape's.
 *               Terrain has none, but data that ode/mesh_data.c reads. */
#ifndef ODESAT_BASE_KINDS_H
#define ODESAT_BASE_KINDS_H

#include <stdbool.h>

#define EACH_OPTIONAL_PARTNER(X) \
    X(BOX, box, dBoxClass, 1, dCreateBox, 3) \
    X(PLANE, plane, dPlaneClass, 4, dCreatePlane, 4) \
    X(SPHERE, sphere, dSphereClass, 0, dCreateSphere, 1) \
    X(CAPSULE, capsule, dCapsuleClass, 2, dCreateCapsule, 2) \
    X(CYLINDER, cylinder, dCylinderClass, 3, dCreateCylinder, 2) \
    X(RAY, ray, dRayClass, 5, dCreateRay, 1) \
    X(TRIMESH, trimesh, dTriMeshClass, 8, dCreateTriMesh, 0) \
    X(HEIGHTFIELD, heightfield, dHeightfieldClass, 9, dCreateHeightfield, 0)

/* Another convex geom has no option or counter of its own, and points in place of parameters. */
#define EACH_PARTNER(X) X(CONVEX, convex, dConvexClass, 6, dCreateConvex, 0) EACH_OPTIONAL_PARTNER(X)

#define PARTNER_KIND(KIND, ...) SHAPE_##KIND,
typedef enum { EACH_PARTNER(PARTNER_KIND) SHAPE_KINDS } ShapeKind;

enum { MAX_PARAMETERS = 4 };

static inline bool is_mesh(ShapeKind kind) { return kind == SHAPE_TRIMESH || kind == SHAPE_HEIGHTFIELD; }

#endif
