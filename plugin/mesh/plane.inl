/* A body's contacts with a surface that is one plane: its deepest point, and the submerged ones that span the most. */
#pragma once
#include "../convex/plane_manifold.inl"
#include "pair.h"

/* If a small hull has no more submerged vertices than the limit, there is nothing to choose. Lists them with the
 * deepest first, and returns their number; or else -1. */
ALWAYS_INLINE int list_few_submerged(const MeshPair *pair, Vec3 normal, double offset, int limit,
                                     int picked[MAX_CONTACTS])
{
    const Hull *hull = pair->hull;
    if (hull->vertex_count > LANES || pair->is_thin) return -1;
    Lanes depths = lanes_sub(lanes_of(offset), lanes3_dot(lanes3_of_vec(normal), lanes3_load(hull->vertex_blocks)));
    unsigned bits = lanes_bits(lanes_and(lanes_at_least(depths, lanes_splat(0)), lanes_first(hull->vertex_count)));
    if (count_bits(bits) > limit || hull->shortest_edge < MIN_SPACING * hull->bounds.size) return -1;
    int count = 1;
    picked[0] = lanes_argmax(depths).lane;
    for (bits &= ~(1u << picked[0]); bits; bits &= bits - 1) picked[count++] = lowest_bit(bits);
    return count;
}

/* The plane holds the points for which normal . p = offset. No contact names a triangle yet. */
NEVER_INLINE void find_plane_contacts(const MeshPair *pair, const Vec3 *normal, double offset, int limit,
                                      MeshContacts *found)
{
    Vec3 points[MAX_CONTACTS + 1];
    int count = 0;
    limit = limit < MAX_CONTACTS ? limit : MAX_CONTACTS;
    if (pair->hull) {
        int picked[MAX_CONTACTS];
        char *scratch = arena_take(pair->mesh.arena, blocks_for(pair->hull->vertex_count) * LANES, sizeof(float));
        double level = min(-offset, 2 * pair->bounds.radius);
        count = list_few_submerged(pair, *normal, offset, limit, picked);
        if (count < 0)
            count = scratch ? pick_submerged_vertices(pair->hull, v_of(neg(*normal)), level, scratch, picked) : 0;
        for (int i = 0; i < count; i++) points[i] = pair->hull->vertices[picked[i]];
    } else {
        count = points_of_round(pair->round, *normal, points);
    }
    double deepest = count > 0 ? offset - dot(*normal, points[0]) : 0;
    found->count = 0;
    for (int i = 0; i < count && found->count < limit; i++) {
        double depth = min(offset - dot(*normal, points[i]), deepest);
        found->at[found->count] = local_contact(points[i], *normal, depth, 0, NO_FEATURE);
        found->count += depth >= 0;
    }
}
