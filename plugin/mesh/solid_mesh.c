/* A convex geom, a box, a capsule or a cylinder against a mesh. A surface that faces one way is laid over the body
 * (overlay.inl). Any other is taken one triangle at a time (per_triangle.c). */
#include "searches.h"

/* A box's edges are square however thin it is. A second pass is one that the last search has asked for. */
static bool suits_overlay(const MeshQuery *query, const MeshPair *pair)
{
    return (!pair->is_thin || pair->hull->cuboid) && query->margin == 0;
}

static void find_solid_contacts(const MeshQuery *query, MeshPair *pair, MeshContacts *found)
{
    if (suits_overlay(query, pair) && pair->kernel->overlay(query, pair, found)) return;
    found->count = 0;
    ods_search_each_triangle(query, pair, found);
}

Status ods_collide_solid_mesh(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold)
{
    return ods_collide_with_mesh(collider, shapes, settings, find_solid_contacts, manifold);
}
