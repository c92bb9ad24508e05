#include "cuboid.h"

#include <string.h>

static Vec3 axis_of(const Cuboid *cuboid, int k) { return vec_of(cuboid->axes[k]); }

static Vec3 in_frame(const Cuboid *cuboid, Vec3 v)
{
    return (Vec3){dot(axis_of(cuboid, 0), v), dot(axis_of(cuboid, 1), v), dot(axis_of(cuboid, 2), v)};
}

static bool is_along_an_axis(Vec3 n) { return (n.x == 0) + (n.y == 0) + (n.z == 0) == 2; }

/* From the first face and a neighbour. */
static void set_axes(const Hull *hull, Cuboid *cuboid)
{
    Vec3 first = hull->faces[0].normal;
    Vec3 second = hull->faces[face_of(hull->edges, twin_of(hull->face_starts[0]))].normal;
    Vec3 third = unit(cross(first, second));
    cuboid->is_upright = is_along_an_axis(first) && is_along_an_axis(second);
    const Mat3 frame = cuboid->is_upright ? IDENTITY : (Mat3){{first, cross(third, first), third}};
    for (int k = 0; k < 3; k++)
        memcpy(cuboid->axes[k], (double[4]){frame.row[k].x, frame.row[k].y, frame.row[k].z, 0}, sizeof cuboid->axes[k]);
}

/* Fails unless each corner has a vertex. */
static bool name_vertices(const Hull *hull, Cuboid *cuboid, int corners[8])
{
    Vec3 half = in_frame(cuboid, hull->vertices[0]);
    half = (Vec3){fabs(half.x), fabs(half.y), fabs(half.z)};
    memcpy(cuboid->half, (double[4]){half.x, half.y, half.z, 0}, sizeof cuboid->half);
    double allowed = CUBOID_FUZZ * hull->bounds.radius;
    unsigned found = 0;
    for (int i = 0; i < 8; i++) {
        Vec3 v = in_frame(cuboid, hull->vertices[i]);
        if (squared_length(sub((Vec3){fabs(v.x), fabs(v.y), fabs(v.z)}, half)) > allowed * allowed) return false;
        corners[i] = (v.x < 0) | (v.y < 0) << 1 | (v.z < 0) << 2;
        cuboid->features[CUBOID_VERTEX][corners[i]] = (uint8_t)i;
        found |= 1u << corners[i];
    }
    return found == 255 && min(half.x, min(half.y, half.z)) > MIN_CUBOID_THICKNESS * hull->bounds.radius;
}

/* Fails if an edge cuts across the box. */
static bool name_edges_and_faces(const Hull *hull, Cuboid *cuboid, const int corners[8])
{
    for (int half_edge = 0; half_edge < 24; half_edge++) {
        int tail = corners[tail_of(hull->edges, half_edge)];
        int direction = tail ^ corners[head_of(hull->edges, half_edge)];
        int next_direction = tail ^ direction ^ corners[head_of(hull->edges, next_of(hull->edges, half_edge))];
        if (direction & (direction - 1)) return false;
        cuboid->features[CUBOID_EDGE + direction / 2][tail] = (uint8_t)edge_of(half_edge);
        cuboid->features[CUBOID_FACE + (7 ^ direction ^ next_direction) / 2][tail] =
            (uint8_t)face_of(hull->edges, half_edge);
    }
    return true;
}

bool ods_fit_cuboid(const Hull *hull, Cuboid *cuboid)
{
    int corners[8];
    set_axes(hull, cuboid);
    return name_vertices(hull, cuboid, corners) && name_edges_and_faces(hull, cuboid, corners);
}
