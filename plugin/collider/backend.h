/* The kernel: the code that is compiled once for each instruction set. That is the lane loops, and the pairs with a
 * hull, which take so few nanoseconds that a call for each loop would show. Its files end in .inl. */
#pragma once
#include "../geometry/manifold.h"
#include "../geometry/view.h"

typedef struct Collider Collider;

/* The manifold starts empty, and may be given more points than the limit. */
typedef Status CollideFunction(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold);

/* Moves the first shape. If it touches the second, the manifold gets one point, whose depth is the distance. */
typedef Status CastFunction(Collider *collider, const Shape shapes[2], Translation move, Manifold *manifold);

#define EACH_KERNEL_PAIR(X) \
    X(hull_hull) X(hull_box) X(hull_plane) X(hull_sphere) X(hull_capsule) X(hull_cylinder) X(hull_ray) X(box_solid)

#define KERNEL_PAIR_FIELD(name) CollideFunction *name;
typedef struct {
    const char *name;
    EACH_KERNEL_PAIR(KERNEL_PAIR_FIELD)
    bool (*cast_hulls)(Collider *collider, const Shape shapes[2], const Translation *move, Manifold *manifold);
    PointScans scans;
    const struct MeshKernel *mesh;
    const struct MeshMeshKernel *mesh_mesh;
} Backend;

/* The back ends that this processor can run, fastest first, and null after the last. */
const Backend *ods_backend(int index);
