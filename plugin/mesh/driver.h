/* The mesh driver: any convex shape against a trimesh or a heightfield.
 *
 *   1. Bound the shape in the mesh's frame, and gather the triangles there.
 *   2. If the ground is level there, answer as a plane would (level.c).
 *   3. If not, let the shape's own search find its contacts with those triangles.
 *   4. With a maximum separation, add the speculative contacts. A trimesh is hollow, so for one this comes first, and
 *      is all unless some triangle touches.
 *
 * A detailed mesh that is smaller than the shape skips the first three: see mesh_mesh/large_solid.c.
 *
 * Only the third step depends on the kind of shape. Gathering may call the program, and the program may call dCollide.
 * So no hull is held across it. */
#pragma once
#include "../collider/collider.h"
#include "../geometry/reduction.h"
#include "source.h"

typedef struct {
    Collider *collider;
    const Shape *shapes; /* the convex one, and then the mesh */
    QuerySettings settings;
    ConvexView view;
    Pose pose;       /* of the convex shape, in the mesh's frame */
    Vec3 mean;       /* of the convex shape, in its own frame */
    Extents extents; /* around the mean, along the mesh's axes */
    double margin;   /* the near triangles are all that come within this of those extents */
    Triangles near;
    Arena *arena;
} MeshQuery;

/* What a search has found. It starts with no contacts, around the body's centre. */
typedef struct {
    Vec3 center; /* in the convex shape's frame; the contacts lie around it */
    int count;
    int tested;           /* how many of the near triangles it did not cull */
    double wanted_margin; /* if it needs triangles beside the shape. It is then run once more, with that margin */
    LocalContact at[MAX_MESH_CONTACTS];
} MeshContacts;

/* If memory is short, it may find nothing, and the arena has failed. */
struct MeshPair;
typedef void MeshSearch(const MeshQuery *query, struct MeshPair *pair, MeshContacts *found);

Status ods_collide_with_mesh(Collider *collider, const Shape shapes[2], QuerySettings settings, MeshSearch *search,
                             Manifold *manifold);

/* Sets the fields from the collider to the extents, but for the settings. */
Status ods_open_mesh_query(Collider *collider, const Shape shapes[2], MeshQuery *query);

/* Whether the shape is in a heightfield, with its mean under the surface. */
bool ods_is_buried(const MeshQuery *query);

/* These three need only the view, and so serve any convex shape. */
Status ods_answer_if_apart(const MeshQuery *query, Manifold *manifold, bool *is_apart);
Status ods_add_speculative_contacts(const MeshQuery *query, Manifold *manifold);
Status ods_cast_at_mesh(Collider *collider, const Shape shapes[2], Translation move, Manifold *manifold);

/* Each pair is the driver with a search of its own, in a file of its own. */
Status ods_collide_solid_mesh(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold);
Status ods_collide_sphere_mesh(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold);

/* A ray needs no driver. */
Status ods_collide_ray_field(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold);
