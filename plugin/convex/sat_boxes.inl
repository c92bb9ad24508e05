/* The best axis of two boxes, with no search and almost no branch.
 *
 * A box's faces and edges have only three directions, so there are 15 axes: three faces of each, and nine pairs of
 * edges (S. Gottschalk's test for oriented boxes). They are measured three at a time, in the frame of A's box. */
#pragma once
#include "query.inl"

ALWAYS_INLINE NativeVec3 axis_of_cuboid(const Cuboid *cuboid, const NativeVec3 basis[3], int j)
{
    const double *axis = cuboid->axes[j];
    return cuboid->is_upright ? basis[j] : v_combine_parts(basis, axis[0], axis[1], axis[2]);
}

/* B's axes and centre, in the frame of A's box. A loop here would leave them in memory, copied in halves of registers,
 * and the loads would then have to wait. */
ALWAYS_INLINE Transform relate_cuboids(const Query *query)
{
    const Cuboid *a = query->hull[0]->cuboid;
    const Cuboid *b = query->hull[1]->cuboid;
    const NativeVec3 *basis = query->into[0].basis;
    NativeVec3 x = axis_of_cuboid(b, basis, 0);
    NativeVec3 y = axis_of_cuboid(b, basis, 1);
    NativeVec3 z = axis_of_cuboid(b, basis, 2);
    NativeVec3 center = query->into[0].position;
    if (a->is_upright) return (Transform){{x, y, z}, center};
    NativeVec3 rows[3];
    v_transpose((NativeVec3[]){v_load(a->axes[0]), v_load(a->axes[1]), v_load(a->axes[2])}, rows);
    return (Transform){{v_combine(rows, x), v_combine(rows, y), v_combine(rows, z)}, v_combine(rows, center)};
}

/* The depths along one box's own axes. The other's axes and centre are in its frame. */
ALWAYS_INLINE NativeVec3 depths_of_faces(const Cuboid *own, const Cuboid *other, const NativeVec3 axes[3],
                                         NativeVec3 center)
{
    const NativeVec3 sizes[3] = {v_abs(axes[0]), v_abs(axes[1]), v_abs(axes[2])};
    NativeVec3 extents = v_combine_parts(sizes, other->half[0], other->half[1], other->half[2]);
    return v_sub(v_add(extents, v_load(own->half)), v_abs(center));
}

/* The overlaps along B's axis j crossed with each of A's, which are no unit vectors. Element i of a cross product with
 * B's axis is a dot product with the i-th of those directions. B's axes are really crossed, in `crosses`: the usual
 * shortcut of taking the third axis would divide a matrix's flaws by the small angle between two edges. Parallel edges
 * would give 0, and get a little more, so that they cannot win. */
ALWAYS_INLINE NativeVec3 overlaps_of_edges(const Query *query, const Transform *b, const NativeVec3 crosses[3], int j)
{
    const double *half_b = query->hull[1]->cuboid->half;
    NativeVec3 half_a = v_load(query->hull[0]->cuboid->half);
    NativeVec3 next = v_abs(v_yzx(b->basis[j]));
    NativeVec3 last = v_abs(v_zxy(b->basis[j]));
    NativeVec3 extent_a = v_add(v_mul(v_yzx(half_a), last), v_mul(v_zxy(half_a), next));
    NativeVec3 extent_b =
        v_add_scaled(v_scaled(crosses[(j + 2) % 3], half_b[(j + 1) % 3]), crosses[(j + 1) % 3], half_b[(j + 2) % 3]);
    return v_sub(v_add(v_add(extent_a, v_splat(DOUBLE_ROUNDING * query->bounds[0]->radius)), extent_b),
                 v_abs(v_cross(b->basis[j], b->position)));
}

/* Makes depths of those overlaps, squared with their signs kept. */
ALWAYS_INLINE NativeVec3 squared_depths(NativeVec3 overlaps, NativeVec3 axis_of_b)
{
    NativeVec3 next = v_abs(v_yzx(axis_of_b));
    NativeVec3 last = v_abs(v_zxy(axis_of_b));
    NativeVec3 squared =
        v_add(v_add(v_mul(next, next), v_splat(PARALLEL_SQUARED * PARALLEL_SQUARED)), v_mul(last, last));
    return v_div(v_mul(overlaps, v_abs(overlaps)), squared);
}

ALWAYS_INLINE void measure_15_axes(const Query *query, const Transform *b, NativeVec3 faces[2], NativeVec3 edges[3])
{
    const Cuboid *cuboids[2] = {query->hull[0]->cuboid, query->hull[1]->cuboid};
    Transform a;
    invert_transform(b, &a);
    NativeVec3 crosses[3];
    for (int j = 0; j < 3; j++) crosses[j] = v_abs(v_cross(b->basis[(j + 1) % 3], b->basis[(j + 2) % 3]));
    for (int j = 0; j < 3; j++) edges[j] = overlaps_of_edges(query, b, crosses, j);
    faces[0] = depths_of_faces(cuboids[0], cuboids[1], b->basis, b->position);
    faces[1] = depths_of_faces(cuboids[1], cuboids[0], a.basis, a.position);
}

/* Whether some axis shows a wider gap than this. None is longer than a unit vector, so this needs no root. */
ALWAYS_INLINE bool are_cuboids_apart(const Query *query, double gap)
{
    Transform b = relate_cuboids(query);
    NativeVec3 faces[2];
    NativeVec3 edges[3];
    measure_15_axes(query, &b, faces, edges);
    return v_at_most(v_min(v_min(v_min(faces[0], faces[1]), v_min(edges[0], edges[1])), edges[2]), v_splat(-gap));
}

/* Returns the least depth, and which axis has it: A's faces, then B's, and then the pairs of edges. */
ALWAYS_INLINE double least_of_15_axes(const Query *query, const Transform *b, int *winner)
{
    NativeVec3 faces[2];
    NativeVec3 edges[3];
    measure_15_axes(query, b, faces, edges);
    for (int j = 0; j < 3; j++) edges[j] = squared_depths(edges[j], b->basis[j]);

    double squared = v_least(v_min(v_min(edges[0], edges[1]), edges[2]));
    double of_edges = copysign(sqrt(fabs(squared)), squared);
    double of_faces = v_least(v_min(faces[0], faces[1]));
    NativeVec3 enough = v_splat(min(of_faces, of_edges + MIN_GAIN * query->bounds[0]->radius)); /* a face keeps a tie */
    unsigned bits = v_at_most(faces[0], enough) | v_at_most(faces[1], enough) << 3;
    for (int j = 0; j < 3; j++) bits |= v_at_most(edges[j], v_splat(squared)) << (6 + 3 * j);
    *winner = lowest_bit(bits | 1u << 14);
    return min(of_faces, of_edges);
}

/* Sets the axis's depth, normals and features. */
ALWAYS_INLINE void best_axis_of_cuboids(const Query *query, Axis *best)
{
    /* For each axis: the two directions that it is square to, of A's three and B's three; and each box's feature. */
    enum { E = CUBOID_EDGE, F = CUBOID_FACE, V = CUBOID_VERTEX };
    static const struct {
        uint8_t square_to[2], features[2];
    } axes[15] = {{{1, 2}, {F, V}},     {{2, 0}, {F + 1, V}},     {{0, 1}, {F + 2, V}},     {{4, 5}, {V, F}},
                  {{5, 3}, {V, F + 1}}, {{3, 4}, {V, F + 2}},     {{0, 3}, {E, E}},         {{1, 3}, {E + 1, E}},
                  {{2, 3}, {E + 2, E}}, {{0, 4}, {E, E + 1}},     {{1, 4}, {E + 1, E + 1}}, {{2, 4}, {E + 2, E + 1}},
                  {{0, 5}, {E, E + 2}}, {{1, 5}, {E + 1, E + 2}}, {{2, 5}, {E + 2, E + 2}}};
    static const uint8_t kinds[7] = {EDGE, EDGE, EDGE, FACE, FACE, FACE, VERTEX};
    const Cuboid *a = query->hull[0]->cuboid;
    Transform b = relate_cuboids(query);
    int winner;
    best->depth = least_of_15_axes(query, &b, &winner);

    const NativeVec3 directions[6] = {
        v_of((Vec3){1, 0, 0}), v_of((Vec3){0, 1, 0}), v_of((Vec3){0, 0, 1}), b.basis[0], b.basis[1], b.basis[2]};
    NativeVec3 across = v_cross(directions[axes[winner].square_to[0]], directions[axes[winner].square_to[1]]);
    NativeVec3 normal = v_scaled(across, copysign(1, v_dot(across, b.position)));
    const unsigned corners[2] = {v_at_most(normal, v_splat(0)), v_at_most(v_splat(0), unrotated(b.basis, normal))};
    for (int own = 0; own < 2; own++) {
        best->features.kind[own] = kinds[axes[winner].features[own]];
        best->features.index[own] = query->hull[own]->cuboid->features[axes[winner].features[own]][corners[own]];
    }
    if (!a->is_upright)
        normal = v_combine((NativeVec3[]){v_load(a->axes[0]), v_load(a->axes[1]), v_load(a->axes[2])}, normal);
    set_normal(query, best, 0, v_scaled(normal, 1 / v_length(across)));
}
