#include "obstacles.h"

#include "../geometry/clip.h"
#include "request.h"

#include <stdlib.h>

typedef struct {
    dGeomID geom;
    Vec3 low, high; /* of its box at the start, with the skin */
    Translation move;
    dGeomID path; /* a box around all that it passes */
    Obstacles *found;
    Arena *arena;
} ObstacleSearch;

/* ODE's box of a plane is endless, and that of a heightfield with no bounds may be NaN. */
static void read_box(dGeomID geom, Vec3 *low, Vec3 *high)
{
    dReal box[6];
    double sides[6];
    dGeomGetAABB(geom, box);
    for (int i = 0; i < 6; i++) {
        double farthest = (i % 2 ? 16 : -16) * HULL_LARGEST;
        sides[i] = isless(fabs((double)box[i]), 16 * HULL_LARGEST) ? box[i] : farthest;
    }
    *low = (Vec3){sides[0], sides[2], sides[4]};
    *high = (Vec3){sides[1], sides[3], sides[5]};
}

/* ODE's box of a convex geom does not follow an edit of its points. */
static Status measure_convex(dGeomID geom, Vec3 *low, Vec3 *high)
{
    ShapePair pair;
    ConvexView view;
    Vec3 mean;
    Extents extents;
    dGeomGetPosition(geom);
    read_shape((void *[]){geom, NULL}, 0, IS_SINGLE, SHAPE_CONVEX, &pair);
    const Pose pose = pose_of(pair.shapes);
    Status status = ods_view_shape(pair.shapes, &ods_backend(0)->scans, &view);
    if (status == STATUS_OK) status = ods_measure_extents(&view, &pose.rotation, &mean, &extents);
    if (status != STATUS_OK) return status;
    *low = add(transform(&pose, mean), extents.low);
    *high = add(transform(&pose, mean), extents.high);
    return STATUS_OK;
}

static Status bound_start(ObstacleSearch *search, double skin)
{
    int ode_class = dGeomGetClass(search->geom);
    Status status = STATUS_OK;
    if (ode_class == dConvexClass) status = measure_convex(search->geom, &search->low, &search->high);
    else read_box(search->geom, &search->low, &search->high);
    if (status != STATUS_OK) return status;
    if (!isfinite(manhattan_length(search->low) + manhattan_length(search->high))) return STATUS_BAD_POSE;
    double reach = max(manhattan_length(search->low), manhattan_length(search->high));
    double margin = skin + ROTATION_ERROR * length(sub(search->high, search->low)) + 4 * FLOAT_ROUNDING * reach;
    search->low = sub(search->low, (Vec3){margin, margin, margin});
    search->high = add(search->high, (Vec3){margin, margin, margin});
    return STATUS_OK;
}

static dGeomID create_path(const ObstacleSearch *search)
{
    Vec3 way = scaled(search->move.direction, search->move.length);
    Vec3 size = add(sub(search->high, search->low), scaled(abs_of(way), 1 + 4 * FLOAT_ROUNDING));
    Vec3 center = scaled(add(add(search->low, search->high), way), 0.5);
    dGeomID path = dCreateBox(NULL, (dReal)size.x, (dReal)size.y, (dReal)size.z);
    dGeomSetPosition(path, (dReal)center.x, (dReal)center.y, (dReal)center.z);
    dGeomSetCategoryBits(path, dGeomGetCategoryBits(search->geom));
    dGeomSetCollideBits(path, dGeomGetCollideBits(search->geom));
    return path;
}

/* Keeps the part of the move in which the geom has gone between `least` and `most` along one axis. */
static void clip_to_slab(Span *span, double rate, double least, double most)
{
    clip_span(span, least, -rate);
    clip_span(span, -most, rate);
}

static Span span_of_meeting(const ObstacleSearch *search, dGeomID other)
{
    Vec3 low;
    Vec3 high;
    read_box(other, &low, &high);
    Vec3 least = sub(low, search->high);
    Vec3 most = sub(high, search->low);
    Span span = {0, search->move.length};
    clip_to_slab(&span, search->move.direction.x, least.x, most.x);
    clip_to_slab(&span, search->move.direction.y, least.y, most.y);
    clip_to_slab(&span, search->move.direction.z, least.z, most.z);
    return span;
}

static void consider_geom(void *data, dGeomID first, dGeomID second)
{
    ObstacleSearch *search = data;
    dGeomID other = first == search->path ? second : first;
    if (are_one_body(search->geom, other) || dGeomGetClass(other) == dRayClass) return;
    Span span = span_of_meeting(search, other);
    Obstacles *found = search->found;
    if (span.from > span.to) return;
    if (dGeomIsSpace(other)) dSpaceCollide2(search->path, other, search, consider_geom);
    else if (RESERVE(search->arena, found, 1))
        found->at[found->count] = (Obstacle){other, span.from, found->count, .start.is_near = false}, found->count++;
}

static int by_entry(const void *a, const void *b)
{
    const Obstacle *first = a;
    const Obstacle *second = b;
    return first->entry != second->entry ? (first->entry > second->entry ? 1 : -1) : first->order - second->order;
}

/* A space changes even as it is asked, so threads take turns at this. */
Status ods_find_obstacles(dGeomID geom, dSpaceID space, const SweepPlan *plan, Obstacles *found, Arena *arena)
{
    static Mutex spaces = UNLOCKED_MUTEX;
    ObstacleSearch search = {geom, .move = plan->move, .found = found, .arena = arena};
    ods_mutex_lock(&spaces);
    Status status = bound_start(&search, plan->skin);
    if (status == STATUS_OK) {
        search.path = create_path(&search);
        dSpaceCollide2(search.path, (dGeomID)space, &search, consider_geom);
        dGeomDestroy(search.path);
    }
    ods_mutex_unlock(&spaces);
    if (found->count > 1) qsort(found->at, (size_t)found->count, sizeof *found->at, by_entry);
    return arena->failed ? STATUS_NO_MEMORY : status;
}
