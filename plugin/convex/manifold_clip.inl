/* The corners of the overlap of two patches, seen along the axis, each with its own depth.
 *
 * The corners are the ends of the incident patch's edges, cut to the reference patch, and the reference
 * patch's own corners inside the incident one. Unlike Sutherland and Hodgman's method, that puts an edge
 * in each lane and needs no branch. Candidates have the reference hull's axes but lie around B's centre,
 * so that floats lose nothing to a huge A. */
#pragma once
#include "../base/assertions.h"
#include "../geometry/clip.h"
#include "../geometry/spanning.h"
#include "query.inl"

/* The part of a hull's surface that faces the axis: a face, with the patch that it is in. */
typedef struct {
    int own;
    int index; /* of the face */
    const Face *face;
    int edge;      /* of that face: the hull's own feature, or the flattest edge from its vertex. Not set for a face. */
    double cosine; /* between its normal and the axis */
    /* These are set only if there is something to clip. */
    const Patch *patch; /* null unless it is warped */
    Polygon outline;
    bool pointed; /* the outline has a corner that is too sharp to clip against */
} SupportingFace;

/* A patch, ready to have the other hull's corners dropped onto it along the axis. */
typedef struct {
    FloatBasis turn;
    float shift[4];  /* after the turn, brings the other hull's corners around B's centre */
    float center[4]; /* of B, in this hull's frame */
    float axis[4];
    float plane[4]; /* a point's depth is plane[3] less its dot product with the rest */
    float lift;     /* the fraction of its depth that takes a corner to B's surface: 1 if this is B, else 0 */
    const float *side_planes;
    ptrdiff_t stride;
} Target;

typedef struct {
    Lanes3 point;
    Lanes depth;
    Lanes3 landing; /* on the target's plane, in its hull's frame */
} Dropped;

static inline NativeVec3 center_of_b(const Query *query, int own) { return v_scaled(query->into[0].position, 1 - own); }

ALWAYS_INLINE void aim_at(const Query *query, const Axis *axis, const SupportingFace *support, Target *target)
{
    NativeVec3 center = center_of_b(query, support->own);
    NativeVec3 normal = normal_of(support->face);
    double stretch = 1 / support->cosine;
    v_store_floats(target->shift, v_sub(query->into[support->own].position, center));
    v_store_floats(target->center, center);
    v_store_floats(target->axis, axis->normal[support->own]);
    v_store_floats(target->plane, v_scaled(normal, stretch));
    target->plane[3] = (float)((support->face->offset - v_dot(normal, center)) * stretch);
    target->lift = (float)support->own;
    target->side_planes = polygon_row(support->outline, POLYGON_SIDE_NORMAL);
    target->stride = support->outline.count + 1;
    float_basis(&target->turn, query->into[support->own].basis);
    keep_in_memory(*target);
}

ALWAYS_INLINE Dropped drop(const Target *target, Lanes3 corners)
{
    Lanes3 point = lanes3_add(lanes3_rotate(&target->turn, corners), lanes3_spread(target->shift, 1));
    Lanes depth = lanes_sub(lanes_splat(target->plane[3]), lanes3_dot(lanes3_spread(target->plane, 1), point));
    Lanes3 landing =
        lanes3_add_scaled(lanes3_add(point, lanes3_spread(target->center, 1)), lanes3_spread(target->axis, 1), depth);
    return (Dropped){point, depth, landing};
}

/* How far the points lie beyond a side plane that is moved out by `slack`. */
ALWAYS_INLINE Lanes beyond(const Target *target, ptrdiff_t side, float slack, Lanes3 points)
{
    const float *plane = target->side_planes + side;
    return lanes_sub(lanes3_dot(lanes3_spread(plane, target->stride), points),
                     lanes_add(lanes_splat(plane[3 * target->stride]), lanes_splat(slack)));
}

/* Writes two blocks for eight edges: where each enters the target, and where it leaves. */
ALWAYS_INLINE void cut_edges(const Target *target, const float *corners, ptrdiff_t stride, int count, float slack,
                             VecBlock *positions, float *depths)
{
    const Lanes zero = lanes_splat(0);
    const Lanes lift = lanes_splat(target->lift);
    Dropped start = drop(target, lanes3_rows(corners, stride));
    Dropped end = drop(target, lanes3_rows(corners + 1, stride));
    Lanes cuts[2] = {zero, zero};
    for (ptrdiff_t side = 0; side + 1 < target->stride; side++)
        clip_lanes(cuts, beyond(target, side, slack, start.landing), beyond(target, side, slack, end.landing));
    Lanes head = cuts[0];
    Lanes tail = cuts[1];
    Lanes kept = lanes_sub(lanes_splat(1), lanes_add(head, tail));
    Lanes valid = lanes_and(lanes_first(count), lanes_above(kept, lanes_splat(MIN_FRACTION)));
    Lanes3 axis = lanes3_spread(target->axis, 1);
    Lanes3 from = lanes3_add_scaled(start.point, axis, lanes_mul(start.depth, lift));
    Lanes3 to = lanes3_add_scaled(end.point, axis, lanes_mul(end.depth, lift));
    Lanes3 direction = lanes3_sub(to, from);
    Lanes change = lanes_sub(end.depth, start.depth);
    lanes3_store(&positions[0], lanes3_add_scaled(from, direction, head));
    lanes3_store(&positions[1], lanes3_add_scaled(to, direction, lanes_sub(zero, tail)));

    /* An end that was not cut is the next edge's start. An edge that is cut to a stub gives one point. */
    Lanes size = lanes_add(lanes_add(lanes_abs(direction.x), lanes_abs(direction.y)), lanes_abs(direction.z));
    Lanes is_long = lanes_above(lanes_mul(kept, size), lanes_splat(STUB_LENGTH * slack));
    Lanes end_cut = lanes_above(tail, zero);
    Lanes enters = lanes_and(valid, lanes_or(lanes_or(is_long, end_cut), lanes_at_least(zero, head)));
    lanes_store(depths, lanes_where(enters, lanes_add(start.depth, lanes_mul(change, head))));
    lanes_store(depths + LANES, lanes_where(lanes_and(valid, lanes_and(is_long, end_cut)),
                                            lanes_sub(end.depth, lanes_mul(change, tail))));
}

/* Writes one block for eight corners of the reference patch. */
ALWAYS_INLINE void covered_corners(const Target *reference, const Target *incident, Lanes3 corners, int count,
                                   float slack, VecBlock *position, float *depths)
{
    Dropped dropped = drop(incident, corners);
    Lanes farthest = lanes_splat(LANES_LOWEST);
    for (ptrdiff_t side = 0; side + 1 < incident->stride; side++)
        farthest = lanes_max(farthest, beyond(incident, side, slack, dropped.landing));
    lanes3_store(position, lanes3_add_scaled(lanes3_sub(corners, lanes3_spread(reference->center, 1)),
                                             lanes3_spread(reference->axis, 1),
                                             lanes_mul(dropped.depth, lanes_splat(reference->lift - 1))));
    lanes_store(depths,
                lanes_where(lanes_and(lanes_first(count), lanes_above(lanes_splat(0), farthest)), dropped.depth));
}

/* How far a point is under a patch, along the axis. A warped surface is the innermost of its planes. */
static double depth_under(const Hull *hull, const SupportingFace *support, NativeVec3 axis, NativeVec3 point)
{
    const int32_t *faces = support->patch ? hull->patch_lists + support->patch->first_face : &support->index;
    double least = INFINITY;
    for (int i = 0; i < (support->patch ? support->patch->face_count : 1); i++) {
        const Face *face = &hull->faces[faces[i]];
        least = min(least, (face->offset - v_dot(normal_of(face), point)) / v_dot(normal_of(face), axis));
    }
    return least;
}

/* A point that followed a warped surface can have left the hull: over another face, if the outline is ragged, or
 * sideways, if the axis is oblique. */
static bool has_left_hull(const Query *query, const SupportingFace *support, NativeVec3 axis, NativeVec3 point,
                          double rise)
{
    if (!support->patch || (!support->patch->ragged && support->cosine > SQUARE_ON)) return false;
    double height = scan_planes(query->hull[support->own], v_add_scaled(point, axis, rise));
    return height > MAX_STRAY * query->bounds[1]->size + query->tolerance;
}

NEVER_INLINE void follow_warps(const Query *query, const Axis *axis, const SupportingFace *reference,
                               const SupportingFace *incident, VecBlock *positions, const Candidates *candidates)
{
    for (int i = 0; i < candidates->block_count * LANES; i++) {
        if (candidates->depths[i] <= LANES_LOWEST) continue;
        NativeVec3 offset = candidate_at(candidates, i);
        NativeVec3 point = v_add(offset, center_of_b(query, reference->own));
        NativeVec3 opposite = point_into(query, incident->own, point);
        double up = depth_under(query->hull[reference->own], reference, axis->normal[reference->own], point);
        double down = incident->cosine > MIN_FACING
                          ? depth_under(query->hull[incident->own], incident, axis->normal[incident->own], opposite)
                          : (double)reference->own * candidates->depths[i];
        bool stray = has_left_hull(query, reference, axis->normal[reference->own], point, up) ||
                     has_left_hull(query, incident, axis->normal[incident->own], opposite, down);
        candidates->depths[i] = stray ? LANES_LOWEST : (float)(up + down);
        offset = v_add_scaled(offset, axis->normal[reference->own], reference->own ? up : -down);
        block_set(&positions[block_of(i)], lane_of(i), v_plain(offset));
    }
}

ALWAYS_INLINE void clip_patches(const Query *query, const Axis *axis, const SupportingFace *reference,
                                const SupportingFace *incident, Candidates *candidates)
{
    Polygon edges = incident->outline;
    Polygon corners = reference->outline;
    bool can_cover = incident->cosine > NEARLY_FLAT && !incident->pointed;
    VecBlock *positions = (VecBlock *)query->scratch;
    VecBlock *position = positions;
    candidates->positions = positions;
    candidates->block_count = 2 * blocks_for(edges.count) + (can_cover ? blocks_for(corners.count) : 0);
    float *depths = candidates->depths = (float *)(positions + candidates->block_count);

    ASSERT(is_in_scratch(query, depths + (ptrdiff_t)LANES * candidates->block_count));

    float slack = (float)(CLIP_NOISE * query->bounds[0]->radius);
    Target onto_reference;
    Target onto_incident;
    aim_at(query, axis, reference, &onto_reference);
    const float *row = polygon_row(edges, POLYGON_CORNER);
    for (int i = 0; i < edges.count; i += LANES, position += 2, depths += 2 * (ptrdiff_t)LANES)
        cut_edges(&onto_reference, row + i, edges.count + 1, edges.count - i, slack, position, depths);
    if (can_cover) {
        aim_at(query, axis, incident, &onto_incident);
        row = polygon_row(corners, POLYGON_CORNER);
        for (int i = 0; i < corners.count; i += LANES, position++, depths += LANES)
            covered_corners(&onto_reference, &onto_incident, lanes3_rows(row + i, corners.count + 1), corners.count - i,
                            -0.25f * slack, position, depths);
    }
    if (reference->patch || incident->patch) follow_warps(query, axis, reference, incident, positions, candidates);
}
