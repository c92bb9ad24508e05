/* The corners of the overlap of two patches, seen along the axis, each with its own depth.
 *
 * The corners are the ends of the incident patch's sides, cut to the reference patch, and the reference
 * patch's own corners inside the incident one. Unlike Sutherland and Hodgman's method, that puts a side
 * in each lane and needs no branch. */
#pragma once
#include "manifold/reduce.inl"
#include "sat/query.h"

/* A patch whose normal is farther than this from the axis is seen edge-on, and has no usable plane. */
#define LEAST_FACING 0.1
/* In radii. Sides are moved by this much, so that rounding neither loses nor doubles a shared corner. */
#define CLIP_NOISE 3e-7

/* Bounds the cost of two big patches. The smaller loses a thousandth of its radius at the rim. */
enum { MOST_CORNERS = 64 };

/* A patch in the contact frame, where z runs along the axis, out of the reference hull. */
typedef struct {
    const Hull *hull;
    const Face *face;
    Pose into_frame;
    double facing; /* the cosine between its normal and the axis */
    float *x, *y, *z;
    int count;
} Patch;

/* A plane in the contact frame, as the height z = x dx + y dy + base. */
typedef struct {
    double dx, dy, base;
} Slope;

ALWAYS_INLINE Slope slope_of(const Patch *patch, const Face *face)
{
    Vec3 normal = rotate(&patch->into_frame.rotation, face->normal);
    double scale = 1 / normal.z;
    return (Slope){-normal.x * scale, -normal.y * scale, (face->offset + dot(normal, patch->into_frame.position)) * scale};
}

ALWAYS_INLINE Lanes height_on(Slope slope, Lanes x, Lanes y)
{
    return lanes_add(lanes_dot2(x, lanes_of(slope.dx), y, lanes_of(slope.dy)), lanes_of(slope.base));
}

ALWAYS_INLINE void project_outline(Patch *patch, char **scratch)
{
    const Hull *hull = patch->hull;
    int count = patch->count = patch->face->corner_count, room = LANES * blocks_for(count) + LANES;
    patch->x = carve(scratch, 3 * room, sizeof(float));
    patch->y = patch->x + room;
    patch->z = patch->y + room;
    Lanes3 shift = lanes3_of(patch->into_frame.position);
    for (int i = 0; i < room; i += LANES) {
        int from = patch->face->first_corner + (i <= count ? i : 0);
        Lanes3 corner = {lanes_load(hull->corners.x + from), lanes_load(hull->corners.y + from),
                         lanes_load(hull->corners.z + from)};
        corner = lanes3_rotate(&patch->into_frame.rotation, corner);
        lanes_store(patch->x + i, lanes_add(corner.x, shift.x));
        lanes_store(patch->y + i, lanes_add(corner.y, shift.y));
        lanes_store(patch->z + i, lanes_add(corner.z, shift.z));
    }
}

static float width_of(const Patch *patch)
{
    float widest = 0;
    for (int i = 1; i < patch->count; i++)
        widest = fmaxf(widest, fabsf(patch->x[i] - patch->x[0]) + fabsf(patch->y[i] - patch->y[0]));
    return widest;
}

/* Keeps a corner for each equal turn of the outline, so sharp corners stay. */
static void thin_out(Patch *patch)
{
    const double least_cosine = cos(2 * 3.14159265358979 / MOST_CORNERS);
    int kept = 1;
    Vec3 heading = unit((Vec3){patch->x[1] - patch->x[0], patch->y[1] - patch->y[0], 0});
    for (int i = 1; i <= patch->count; i++) {
        if (i < patch->count) {
            Vec3 next = unit((Vec3){patch->x[i + 1] - patch->x[i], patch->y[i + 1] - patch->y[i], 0});
            if (dot(next, heading) > least_cosine) continue;
            heading = next;
        }
        patch->x[kept] = patch->x[i];
        patch->y[kept] = patch->y[i];
        patch->z[kept++] = patch->z[i];
    }
    patch->count = kept - 1;
}

/* Positive to the left of a patch's side, in proportion to the side's length, plus `shift` of distance. */
ALWAYS_INLINE Lanes left_of_side(const Patch *patch, int side, Lanes x, Lanes y, Lanes shift)
{
    Lanes x0 = lanes_splat(patch->x[side]), y0 = lanes_splat(patch->y[side]);
    Lanes dx = lanes_sub(lanes_splat(patch->x[side + 1]), x0), dy = lanes_sub(lanes_splat(patch->y[side + 1]), y0);
    return lanes_add(lanes_cross2(dx, lanes_sub(y, y0), dy, lanes_sub(x, x0)),
                     lanes_mul(shift, lanes_add(lanes_abs(dx), lanes_abs(dy))));
}

ALWAYS_INLINE void put_candidates(CandidateBlock *block, Lanes3 incident, Slope reference, Lanes valid)
{
    Lanes top = height_on(reference, incident.x, incident.y);
    lanes_store(block->depth, lanes_where(valid, lanes_sub(top, incident.z)));
    incident.z = lanes_mul(lanes_add(top, incident.z), lanes_splat(0.5f));
    lanes3_store(&block->position, incident);
}

ALWAYS_INLINE Lanes3 corners_at(const Patch *patch, int first)
{
    return (Lanes3){lanes_load(patch->x + first), lanes_load(patch->y + first), lanes_load(patch->z + first)};
}

/* Writes two blocks for eight sides: where each enters the reference patch, and where it leaves. */
ALWAYS_INLINE void cut_sides(const Patch *incident, int first, const Patch *reference, Slope slope, Lanes noise,
                             CandidateBlock *blocks)
{
    const Lanes zero = lanes_splat(0), one = lanes_splat(1);
    Lanes3 start = corners_at(incident, first), end = corners_at(incident, first + 1);
    Lanes skipped_start = zero, skipped_end = zero; /* the shares of the side that are cut off */
    for (int side = 0; side < reference->count; side++) {
        Lanes at_start = left_of_side(reference, side, start.x, start.y, noise);
        Lanes at_end = left_of_side(reference, side, end.x, end.y, noise);
        Lanes scale = lanes_div(lanes_splat(-1),
                                lanes_add(lanes_add(lanes_abs(at_start), lanes_abs(at_end)), lanes_splat(LANES_TINY)));
        Lanes outside = lanes_and(lanes_above(zero, lanes_max(at_start, at_end)), one);
        skipped_start = lanes_max(skipped_start, lanes_add(lanes_mul(at_start, scale), outside));
        skipped_end = lanes_max(skipped_end, lanes_mul(at_end, scale));
    }
    Lanes valid = lanes_and(lanes_first(incident->count - first), lanes_above(one, lanes_add(skipped_start, skipped_end)));
    put_candidates(&blocks[0], lanes3_blend(lanes_sub(one, skipped_start), start, skipped_start, end), slope, valid);
    put_candidates(&blocks[1], lanes3_blend(skipped_end, start, lanes_sub(one, skipped_end), end), slope,
                   lanes_and(valid, lanes_above(skipped_end, zero)));
}

ALWAYS_INLINE void covered_corners(const Patch *reference, int first, Slope slope, const Patch *incident, Lanes noise,
                                   CandidateBlock *block)
{
    Lanes3 corner = corners_at(reference, first);
    Lanes leftmost = lanes_splat(LANES_LOWEST); /* from this side, the incident patch runs clockwise */
    for (int side = 0; side < incident->count; side++)
        leftmost = lanes_max(leftmost, left_of_side(incident, side, corner.x, corner.y, noise));
    corner.z = height_on(slope_of(incident, incident->face), corner.x, corner.y);
    put_candidates(block, corner, slope, lanes_and(lanes_first(reference->count - first), lanes_above(lanes_splat(0), leftmost)));
}

/* The surface of a warped patch is the innermost of its faces' planes. `sign` is 1 on top, -1 below. */
static Lanes surface_height(const Patch *patch, Lanes x, Lanes y, Lanes sign)
{
    Lanes least = lanes_splat(-LANES_LOWEST);
    const Face *face = patch->face;
    do {
        least = lanes_min(least, lanes_mul(sign, height_on(slope_of(patch, face), x, y)));
        face = &patch->hull->faces[face->next_in_patch];
    } while (face != patch->face && patch->face->warped);
    return lanes_mul(sign, least);
}

static void follow_warps(const Patch *reference, const Patch *incident, Candidates *candidates)
{
    for (int i = 0; i < candidates->block_count; i++) {
        CandidateBlock *block = &candidates->blocks[i];
        Lanes3 p = lanes3_load(&block->position);
        Lanes valid = lanes_above(lanes_load(block->depth), lanes_splat(LANES_LOWEST)), half = lanes_splat(0.5f);
        Lanes top = surface_height(reference, p.x, p.y, lanes_splat(1));
        Lanes bottom = incident->facing > LEAST_FACING
                           ? surface_height(incident, p.x, p.y, lanes_splat(-1))
                           : lanes_sub(p.z, lanes_mul(half, lanes_load(block->depth)));
        lanes_store(block->depth, lanes_where(valid, lanes_sub(top, bottom)));
        lanes_store(block->position.z, lanes_mul(half, lanes_add(top, bottom)));
    }
}

ALWAYS_INLINE void clip_patches(const Query *query, Patch *reference, Patch *incident, Candidates *candidates)
{
    char *scratch = query->scratch;
    project_outline(reference, &scratch);
    project_outline(incident, &scratch);
    if (reference->count > MOST_CORNERS && incident->count > MOST_CORNERS)
        thin_out(width_of(reference) < width_of(incident) ? reference : incident);

    Slope slope = slope_of(reference, reference->face);
    Lanes noise = lanes_of(CLIP_NOISE * query->hull[0]->radius);
    CandidateBlock *block = candidates->blocks = (CandidateBlock *)scratch;
    for (int i = 0; i < incident->count; i += LANES, block += 2) cut_sides(incident, i, reference, slope, noise, block);
    if (incident->facing > LEAST_FACING && !incident->face->sliver)
        for (int i = 0; i < reference->count; i += LANES)
            covered_corners(reference, i, slope, incident, lanes_mul(noise, lanes_splat(0.25f)), block++);
    candidates->block_count = (int)(block - candidates->blocks);
    if (reference->face->warped || incident->face->warped) follow_warps(reference, incident, candidates);
}
