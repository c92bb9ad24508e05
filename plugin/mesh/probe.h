/* Which of a body's normals an edge or a corner of the surface can bear on: pruning by orientation.
 *
 * Two features can touch only if their images on the Gauss map meet: a corner's region must hold the opposite of one of
 * the body's normals, and an edge's arc must cross one. These are B. Donald's applicability constraints (1987). Eight
 * normals are tried at a time: first against the triangle alone, and only if one is left against its neighbours. A flat
 * or concave feature has no image, so it gives no axis and no ghost. */
#pragma once
#include "pair.h"

/* A mask of those of the body's outward normals whose opposite the surface has at the adjacency's point. */
ALWAYS_INLINE Lanes opposes_active_feature(const Adjacency *adjacency, Lanes3 normals)
{
    Lanes least = lanes_splat(0);
    for (int i = 0; i < adjacency->tangent_count; i++)
        least = lanes_min(lanes3_dot(normals, lanes3_spread((const float *)&adjacency->tangents[i], 1)), least);
    return lanes_above(least, lanes_of(-MAX_RISE));
}

/* The search at one edge or corner. */
typedef struct {
    Vec3 point; /* of the feature, inside the body */
    Lanes3 front, to_mean;
    const MeshPair *pair;
    Adjacency *adjacency;
    bool has_neighbours;
    float limit; /* the depth to beat */
} Probe;

/* No axis through a point is shallower than the point lies inside the inscribed sphere. Fails if that settles it. */
ALWAYS_INLINE bool start_probe(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 point, double limit,
                               Adjacency *adjacency, Probe *probe)
{
    double room = pair->inner_radius - limit;
    if (limit <= 0 || (room > 0 && dot(point, point) <= room * room)) return false;
    probe->point = point;
    probe->front = lanes3_of_vec(triangle->normal);
    probe->to_mean = lanes3_of_vec(sub(pair->mean, point));
    probe->pair = pair;
    probe->adjacency = adjacency;
    probe->has_neighbours = false;
    probe->limit = (float)limit;
    return true;
}

/* Among the body's outward normals in a mask, the least deep whose opposite the surface has at the probe; or -1. Seen
 * from behind, a concave feature is convex too. So the opposite must also lead to the triangle's front, or else to its
 * side and toward the body's mean. */
ALWAYS_INLINE int best_opposed(Probe *probe, Lanes mask, Lanes3 normals, Lanes depths)
{
    Lanes behind = lanes3_dot(normals, probe->front);
    Lanes backward =
        lanes_min(behind, lanes_max(lanes3_dot(normals, probe->to_mean), lanes_sub(behind, lanes_of(MAX_BACKWARD))));
    Lanes3 turn = lanes3_add(normals, probe->front);
    Lanes is_new = lanes_above(lanes3_dot(turn, turn), lanes_of(MIN_FEATURE_ANGLE * MIN_FEATURE_ANGLE));
    mask = lanes_and(mask, lanes_and(lanes_above(lanes_splat(0), backward), is_new));
    if (!lanes_bits(mask)) return -1;
    if (!probe->has_neighbours &&
        !(probe->has_neighbours = ods_find_neighbours(&probe->pair->mesh, probe->point, probe->adjacency)))
        return -1;
    mask = lanes_and(mask, opposes_active_feature(probe->adjacency, normals));
    if (!lanes_bits(mask)) return -1;
    Maximum winner = lanes_argmax(lanes_where(mask, lanes_sub(lanes_splat(0), depths)));
    probe->limit = -winner.score;
    return winner.lane;
}

ALWAYS_INLINE Lanes falls_along(Lanes3 normals, Lanes3 direction)
{
    return lanes_above(lanes3_dot(normals, direction), lanes_of(-MAX_RISE));
}

/* At an open border the normals go on round to the back, where the surface has none. Such a one is cut at the side.
 * Fails if the surface then rises along it. */
static inline bool keep_in_front(const Probe *probe, const PlacedTriangle *triangle, Vec3 *normal)
{
    double facing = dot(*normal, triangle->normal);
    if (facing > MAX_RISE || ods_any_neighbour_faces(&probe->pair->mesh, probe->adjacency, *normal)) return true;
    *normal = unit(add_scaled(*normal, triangle->normal, MAX_RISE - facing));
    return ods_steepest_rise(probe->adjacency, *normal) <= MIN_FEATURE_ANGLE;
}

/* The same start for an edge. It also fails if the edge is flat or concave. */
ALWAYS_INLINE bool start_edge_probe(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 point,
                                    const TriangleAxis *axis, Adjacency *adjacency, Probe *probe)
{
    return start_probe(pair, triangle, point, axis->depth, adjacency, probe) &&
           (probe->has_neighbours = ods_find_neighbours(&pair->mesh, point, adjacency)) &&
           ods_is_active_edge(adjacency, triangle, axis->feature);
}

/* Each gives the lane of a normal that beats all so far, or -1. */
ALWAYS_INLINE int offer_to_corner(Probe *probe, const PlacedTriangle *triangle, int corner, Lanes3 normals,
                                  Lanes depths)
{
    Lanes falls = lanes_and(falls_along(normals, lanes3_of_vec(triangle->along[corner])),
                            falls_along(normals, lanes3_of_vec(neg(triangle->along[previous_corner(corner)]))));
    Lanes mask = lanes_and(lanes_above(lanes_splat(probe->limit), depths), falls);
    return lanes_bits(mask) ? best_opposed(probe, mask, normals, depths) : -1;
}

ALWAYS_INLINE int offer_to_edge(Probe *probe, const PlacedTriangle *triangle, int edge, Lanes mask, Lanes3 normals,
                                Lanes depths)
{
    Lanes falls = falls_along(normals, lanes3_of_vec(triangle->inward[edge]));
    mask = lanes_and(mask, lanes_and(lanes_above(lanes_splat(probe->limit), depths), falls));
    return lanes_bits(mask) ? best_opposed(probe, mask, normals, depths) : -1;
}

/* Makes an axis of the best normal's opposite, with nothing set about the body's feature. Fails if it is of no use. */
static inline bool finish_probe(const Probe *probe, const PlacedTriangle *triangle, TriangleAxisKind kind, int feature,
                                Vec3 normal, TriangleAxis *axis)
{
    const LocalMesh *mesh = &probe->pair->mesh;
    bool is_open = ods_is_on_border(mesh, probe->adjacency, probe->point);
    if (kind == AXIS_OF_CORNER && !is_open && ods_leaves_back_of_pit(mesh, probe->adjacency, normal)) return false;
    if (!keep_in_front(probe, triangle, &normal)) return false;
    *axis = (TriangleAxis){normal, max(probe->limit, 0), kind, feature, .body_feature = -1, .is_open = is_open};
    return true;
}

/* For an edge's axis, whose feature of the body is the segment between two points. */
static inline void set_crossing(const PlacedTriangle *triangle, int body_feature, Vec3 tail, Vec3 head,
                                TriangleAxis *axis)
{
    Vec3 across = cross(axis->normal, sub(head, tail));
    double rate = dot(across, triangle->along[axis->feature]);
    axis->body_feature = body_feature;
    axis->crossing = dot(across, sub(tail, triangle->corners[axis->feature])) / (rate + copysign(1e-100, rate));
    Vec3 point = add_scaled(point_on_edge(triangle, axis->feature, axis->crossing), axis->normal, -axis->depth);
    axis->is_over = dot(sub(point, tail), sub(point, head)) <= 0;
    axis->miss = length(cross(unit(sub(head, tail)), sub(point, tail)));
}
