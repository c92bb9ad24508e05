/* The kinds of shape, one for each class of ODE's geoms. A row is X(KIND, name, ODE's class, its number, creator,
 * parameters). Which of them collide is in dispatch/pairs.h.
 *
 *   name        Also that of the kind's option.
 *   creator     ODE's function that makes such a geom, for the probe. It takes a space and then the parameters.
 *   parameters  How many numbers describe the shape. They lie side by side in the geom, and become a Shape's.
 *               A mesh has none, but data that ode/mesh_data.c reads. */
#pragma once
#include <stdbool.h>

#define EACH_OPTIONAL_KIND(X) \
    X(BOX, box, dBoxClass, 1, dCreateBox, 3) \
    X(PLANE, plane, dPlaneClass, 4, dCreatePlane, 4) \
    X(SPHERE, sphere, dSphereClass, 0, dCreateSphere, 1) \
    X(CAPSULE, capsule, dCapsuleClass, 2, dCreateCapsule, 2) \
    X(CYLINDER, cylinder, dCylinderClass, 3, dCreateCylinder, 2) \
    X(RAY, ray, dRayClass, 5, dCreateRay, 1) \
    X(TRIMESH, trimesh, dTriMeshClass, 8, dCreateTriMesh, 0) \
    X(HEIGHTFIELD, heightfield, dHeightfieldClass, 9, dCreateHeightfield, 0)

/* A convex geom has no option, and points in place of parameters. */
#define EACH_KIND(X) X(CONVEX, convex, dConvexClass, 6, dCreateConvex, 0) EACH_OPTIONAL_KIND(X)

#define KIND_ENUMERATOR(KIND, ...) SHAPE_##KIND,
typedef enum { EACH_KIND(KIND_ENUMERATOR) SHAPE_KINDS } ShapeKind;

enum { MAX_PARAMETERS = 4 };

static inline bool is_mesh(ShapeKind kind) { return kind == SHAPE_TRIMESH || kind == SHAPE_HEIGHTFIELD; }
