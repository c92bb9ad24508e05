/* GJK's simplex: up to four points of the Minkowski difference B - A, and the point among them that is nearest the
 * origin.
 *
 * The newest point is always needed for the nearest one, or GJK would have ended. So only the parts of the simplex that
 * hold it are tried. Weights are signed lengths, areas or volumes, which keep their meaning when the simplex is thin.
 */
#pragma once
#include "simd/vector.h"

typedef struct {
    NativeVec3 point[4];
    NativeVec3 on_a[4]; /* the point of A that each came from */
    int count;
} Simplex;

/* A part of the simplex, with the newest point as its last member. */
typedef struct {
    NativeVec3 nearest;
    double squared;   /* its distance */
    double weight[4]; /* of the members; they need not add up to one */
    int member[4];
    int count;
} Subsimplex;

static inline void nearest_on_segment(const Simplex *simplex, int old, int newest, Subsimplex *part)
{
    NativeVec3 tip = simplex->point[newest];
    NativeVec3 way = v_sub(simplex->point[old], tip);
    double along = -v_dot(tip, way);
    double whole = v_dot(way, way);
    if (along <= 0) {
        *part = (Subsimplex){tip, v_dot(tip, tip), {1}, {newest}, 1};
        return;
    }
    along = min(along, whole);
    NativeVec3 nearest = v_add_scaled(tip, way, along / whole);
    *part = (Subsimplex){nearest, v_dot(nearest, nearest), {along, whole - along}, {old, newest}, 2};
}

static inline void nearest_on_triangle(const Simplex *simplex, int first, int second, int newest, Subsimplex *part)
{
    NativeVec3 tip = simplex->point[newest];
    NativeVec3 to_first = v_sub(simplex->point[first], tip);
    NativeVec3 to_second = v_sub(simplex->point[second], tip);
    NativeVec3 normal = v_cross(to_first, to_second);
    NativeVec3 lever = v_cross(normal, tip);
    double whole = v_dot(normal, normal);
    double first_weight = -v_dot(lever, to_second);
    double second_weight = v_dot(lever, to_first);
    if ((first_weight > 0) & (second_weight > 0) & (first_weight + second_weight <= whole)) {
        NativeVec3 nearest = v_scaled(normal, v_dot(normal, tip) / whole);
        *part = (Subsimplex){nearest,
                             v_dot(nearest, nearest),
                             {first_weight, second_weight, whole - first_weight - second_weight},
                             {first, second, newest},
                             3};
        return;
    }
    Subsimplex other;
    nearest_on_segment(simplex, first, newest, part);
    nearest_on_segment(simplex, second, newest, &other);
    if (other.squared < part->squared) *part = other;
}

static void nearest_in_tetrahedron(const Simplex *simplex, Subsimplex *part)
{
    NativeVec3 tip = simplex->point[3];
    NativeVec3 ways[3];
    for (int i = 0; i < 3; i++) ways[i] = v_sub(simplex->point[i], tip);
    const NativeVec3 normals[3] = {v_cross(ways[1], ways[2]), v_cross(ways[2], ways[0]), v_cross(ways[0], ways[1])};
    double volume = v_dot(ways[0], normals[0]);
    double weights[3];
    for (int i = 0; i < 3; i++) weights[i] = -copysign(1, volume) * v_dot(tip, normals[i]);
    double rest = fabs(volume) - weights[0] - weights[1] - weights[2];
    bool is_behind_faces = (weights[0] >= 0) & (weights[1] >= 0) & (weights[2] >= 0);
    if (is_behind_faces & (rest > 0)) {
        *part = (Subsimplex){v_scaled(tip, 0), 0, {weights[0], weights[1], weights[2], rest}, {0, 1, 2, 3}, 4};
        return;
    }
    part->squared = INFINITY;
    for (int i = 0; i < 3; i++) {
        if (weights[i] >= 0 && !is_behind_faces) continue; /* the origin is behind the face opposite point i */
        Subsimplex face;
        nearest_on_triangle(simplex, (i + 1) % 3, (i + 2) % 3, 3, &face);
        if (face.squared < part->squared) *part = face;
    }
}

static inline void nearest_in_simplex(const Simplex *simplex, Subsimplex *part)
{
    if (simplex->count == 1)
        *part = (Subsimplex){simplex->point[0], v_dot(simplex->point[0], simplex->point[0]), {1}, {0}, 1};
    else if (simplex->count == 2) nearest_on_segment(simplex, 0, 1, part);
    else if (simplex->count == 3) nearest_on_triangle(simplex, 0, 1, 2, part);
    else nearest_in_tetrahedron(simplex, part);
}

static inline void keep_part(const Simplex *simplex, const Subsimplex *part, Simplex *kept)
{
    for (int i = 0; i < part->count; i++) {
        kept->point[i] = simplex->point[part->member[i]];
        kept->on_a[i] = simplex->on_a[part->member[i]];
    }
    kept->count = part->count;
}
