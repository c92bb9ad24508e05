/* A ray against a heightfield. It walks the cells that it passes over (Amanatides and Woo, 1987).
 *
 * Within a triangle, the ray's height over the surface changes at a steady rate. So that height is measured wherever
 * the ray passes an edge, and the first change of its sign is the hit. Two triangles share the measure at the edge
 * between them, so no ray slips through there. */
#include "../geometry/clip.h"
#include "driver.h"
#include "grid.h"

enum { MAX_WRAPPED_STEPS = 1 << 25 };

/* The ray's progress along x or z, in cells. */
typedef struct {
    GridAxis grid;
    double start, rate; /* the ray's, from sample 0 */
    int64_t cell;
} Track;

typedef struct {
    const TriangleSource *source;
    Track tracks[2];
    Vec3 origin, direction;
    double distance, end; /* how far along the ray the walk has come, and where it ends */
    double clearance;     /* of the ray over the surface there; NaN if there is no surface */
    bool met_bad_data;
} Walk;

/* Keeps the part of the walk on which a coordinate lies between two bounds. */
static void clip_walk(Walk *walk, double start, double rate, double low, double high)
{
    Span span = {walk->distance, walk->end};
    clip_span(&span, low - start, -rate);
    clip_span(&span, start - high, rate);
    walk->distance = span.from;
    walk->end = span.to;
}

static void start_walk(Walk *walk)
{
    const Heightfield *field = &walk->source->field;
    const GridAxis grids[2] = {grid_axis_of(field->columns, field->width), grid_axis_of(field->rows, field->depth)};
    const double starts[2] = {walk->origin.x, walk->origin.z};
    const double rates[2] = {walk->direction.x, walk->direction.z};
    for (int k = 0; k < 2 && !field->wraps; k++) clip_walk(walk, starts[k], rates[k], grids[k].start, -grids[k].start);
    for (int k = 0; k < 2 && walk->distance <= walk->end; k++) {
        int64_t cell = cell_at(grids[k], starts[k] + rates[k] * walk->distance);
        if (!field->wraps) cell = cell < 0 ? 0 : cell >= grids[k].cells ? grids[k].cells - 1 : cell;
        walk->tracks[k] = (Track){grids[k], (starts[k] - grids[k].start) * grids[k].cells_a_unit,
                                  rates[k] * grids[k].cells_a_unit, cell};
    }
    walk->clearance = NAN;
}

static double place_in_cell(const Track *track, double distance)
{
    return track->start - (double)track->cell + track->rate * distance;
}

/* Along the ray, to where it leaves the cell. */
static double exit_of(const Track *track)
{
    return fabs(track->rate) > MIN_CLIP_RATE ? ((track->rate > 0) - place_in_cell(track, 0)) / track->rate : INFINITY;
}

/* Goes on to a distance, over one triangle of the cell. Its right angle is at the cell's first corner, or else at its
 * last. Returns whether the ray has crossed it, and then stops there and gives its normal. */
static bool crosses_half_cell(Walk *walk, const double heights[4], bool is_second, double distance, Vec3 *normal)
{
    const Track *tracks = walk->tracks;
    double corner = heights[is_second ? 3 : 0];
    if (isnan(corner + heights[1] + heights[2])) {
        walk->clearance = NAN;
        walk->distance = distance;
        return false;
    }
    const double rises[2] = {is_second ? corner - heights[2] : heights[1] - corner,
                             is_second ? corner - heights[1] : heights[2] - corner};
    const double ends[2] = {walk->distance, distance};
    double clearances[2] = {walk->clearance};
    for (int i = !isnan(walk->clearance); i < 2; i++)
        clearances[i] = walk->origin.y + walk->direction.y * ends[i] - corner -
                        rises[0] * (place_in_cell(&tracks[0], ends[i]) - is_second) -
                        rises[1] * (place_in_cell(&tracks[1], ends[i]) - is_second);
    walk->clearance = clearances[1];
    walk->distance = distance;
    if (min(clearances[0], clearances[1]) > 0 || max(clearances[0], clearances[1]) < 0) return false;
    walk->distance =
        ends[0] + (ends[1] - ends[0]) * (fabs(clearances[0]) / (fabs(clearances[0] - clearances[1]) + MIN_CLIP_RATE));
    *normal = unit((Vec3){-rises[0] * tracks[0].grid.cells_a_unit, 1, -rises[1] * tracks[1].grid.cells_a_unit});
    return true;
}

static bool crosses_cell(Walk *walk, double exit, Vec3 *normal)
{
    const Track *tracks = walk->tracks;
    double heights[4];
    for (int i = 0; i < 4; i++) {
        heights[i] =
            height_at(walk->source, stored_sample(&walk->source->field, tracks[0].grid, tracks[0].cell + i % 2),
                      stored_sample(&walk->source->field, tracks[1].grid, tracks[1].cell + i / 2));
        if (!islessequal(fabs(heights[i]), HULL_LARGEST)) heights[i] = NAN, walk->met_bad_data = true;
    }
    double before = place_in_cell(&tracks[0], walk->distance) + place_in_cell(&tracks[1], walk->distance) - 1;
    double after = place_in_cell(&tracks[0], exit) + place_in_cell(&tracks[1], exit) - 1;
    if ((before > 0) != (after > 0) &&
        crosses_half_cell(walk, heights, before > 0,
                          walk->distance + (exit - walk->distance) * (before / (before - after)), normal))
        return true;
    return crosses_half_cell(walk, heights, after > 0, exit, normal);
}

/* Over a field that wraps, a long ray is soon cut to the range of the heights. One that stays within that range without
 * a hit is given up after about a second. */
static bool walk_cells(Walk *walk, Vec3 *normal)
{
    const Heightfield *field = &walk->source->field;
    for (int64_t step = 0; step < MAX_WRAPPED_STEPS || !field->wraps; step++) {
        const double exits[2] = {exit_of(&walk->tracks[0]), exit_of(&walk->tracks[1])};
        Track *track = &walk->tracks[exits[1] < exits[0]];
        if (crosses_cell(walk, clamp(min(exits[0], exits[1]), walk->distance, walk->end), normal)) return true;
        track->cell += track->rate > 0 ? 1 : -1;
        if (walk->distance >= walk->end || (!field->wraps && (track->cell < 0 || track->cell >= track->grid.cells)))
            break;
        if (!field->wraps || step != (int64_t)field->columns * field->rows / 4) continue;
        double heights[2];
        measure_heights(walk->source, heights);
        double margin = BAND_OF_LARGER * (fabs(heights[0]) + fabs(heights[1]) + field->width);
        clip_walk(walk, walk->origin.y, walk->direction.y, heights[0] - margin, heights[1] + margin);
        if (walk->distance > walk->end) break;
        start_walk(walk);
    }
    return false;
}

Status ods_collide_ray_field(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold)
{
    (void)settings; /* the one contact is as quickly found as any */
    if (!isgreaterequal(shapes[0].parameters[0], 0)) return STATUS_BAD_SIZE;
    const Pose field = pose_of(&shapes[1]);
    const Vec3 origin = vec_of(shapes[0].position);
    const Vec3 direction = {shapes[0].rotation[2], shapes[0].rotation[6], shapes[0].rotation[10]};
    Walk walk = {shapes[1].source, .origin = unrotate(&field.rotation, sub(origin, field.position)),
                 .direction = unrotate(&field.rotation, direction),
                 .end = min(shapes[0].parameters[0], 8 * HULL_LARGEST)};
    if (!is_in_range(walk.origin) || !is_orthonormal(&field.rotation) ||
        !islessequal(fabs(squared_length(direction) - 1), 2 * MAX_SKEW))
        return STATUS_BAD_POSE;
    if (!has_cells(&walk.source->field)) return STATUS_OK;

    Vec3 normal;
    start_walk(&walk);
    if (walk.distance <= walk.end && walk_cells(&walk, &normal))
        add_to_manifold(manifold, add_scaled(origin, direction, walk.distance),
                        unit(rotate(&field.rotation, scaled(normal, -copysign(1, dot(normal, walk.direction))))),
                        walk.distance);
    collider->met_bad_triangle |= walk.met_bad_data;
    return STATUS_OK;
}
