/* The kernel: one query from end to end. The build compiles this file once for each instruction set.
 *
 * Cheapest first:
 *   1. The bounding spheres are apart.
 *   2. The pair has barely moved, so the last answer is recycled.
 *   3. The last separating axis still separates.
 *   4. The search runs, from the last features if the pose is near theirs. */
#include "manifold/manifold.inl"
#include "manifold/plane.inl"
#include "pair/collider.h"
#include "pair/recycle.inl"
#include "sat/search.inl"

/* In radii of the smaller hull. After more motion, a guess is a better start than the last features. */
#define WARM_DISTANCE 0.3
/* How far the squared length of a rotation's row may be from 1. */
#define ROTATION_ERROR 2e-3

/* The larger hull is A, and both poses are those of the hulls' centres. */
typedef struct {
    const Hull *hull[2];
    const Mat3 *rotation[2];
    Vec3 center[2];
    Pose b_in_a;
} Pair;

ALWAYS_INLINE bool is_rotation(const Mat3 *m)
{
    Vec3 error = sub(cross(m->row[0], m->row[1]), m->row[2]);
    double stretch = fabs(dot(m->row[0], m->row[0]) - 1) + fabs(dot(m->row[1], m->row[1]) - 1);
    return islessequal(stretch, 2 * ROTATION_ERROR) & islessequal(dot(error, error), ROTATION_ERROR * ROTATION_ERROR);
}

/* One Newton step takes out what a slightly stretched rotation has put in. */
ALWAYS_INLINE Vec3 world_normal(const Mat3 *rotation, Vec3 normal)
{
    normal = rotate(rotation, normal);
    return scaled(normal, 1.5 - 0.5 * dot(normal, normal));
}

ALWAYS_INLINE Pose relative_pose(const Mat3 *a, const Mat3 *b, Vec3 between)
{
    const Vec3 *rows = a->row;
    return (Pose){{{unrotate(b, (Vec3){rows[0].x, rows[1].x, rows[2].x}), unrotate(b, (Vec3){rows[0].y, rows[1].y, rows[2].y}),
                    unrotate(b, (Vec3){rows[0].z, rows[1].z, rows[2].z})}},
                  unrotate(a, between)};
}

NEVER_INLINE Status collide_anew(Collider *collider, const Pair *pair, PairMemory *memory, bool warm, Manifold *contacts)
{
    if (!is_rotation(pair->rotation[0]) || !is_rotation(pair->rotation[1])) return STATUS_BAD_POSE;
    const Settings *settings = &collider->settings;
    const Query query = {{pair->hull[0], pair->hull[1]},
                         {pair->b_in_a, inverse(&pair->b_in_a)},
                         pair_tolerance(pair->hull[0], pair->hull[1]),
                         settings->techniques,
                         &collider->counters,
                         collider->hulls.scratch};
    bool recycling = settings->cache == CACHE_RECYCLE;
    Axis axis;
    find_axis(&query, warm ? &memory->features : NULL, &axis);
    if (axis.depth >= 0) {
        /* Recycling ends before the motion reaches the depth, so points beyond that cannot come in. */
        double reach = lesser(settings->recycle_distance * pair->hull[1]->size, axis.depth + query.tolerance);
        build_manifold(&query, &axis, recycling ? reach : 0, contacts);
    }
    if (memory) remember_axis(memory, &pair->b_in_a, &axis);
    if (axis.depth < 0) {
        contacts->count = 0;
        return STATUS_OK;
    }
    if (memory && recycling) remember_points(memory, &pair->b_in_a, contacts);
    contacts->normal = world_normal(pair->rotation[0], contacts->normal);
    for (int i = 0; i < contacts->count; i++)
        contacts->points[i].position = add(rotate(pair->rotation[0], contacts->points[i].position), pair->center[0]);
    return STATUS_OK;
}

ALWAYS_INLINE bool recycle(const Settings *settings, const Pair *pair, const PairMemory *memory, Motion motion,
                           Manifold *contacts)
{
    double still_overlapping = memory->depth + pair_tolerance(pair->hull[0], pair->hull[1]);
    if (!isless(motion.total, lesser(settings->recycle_distance * pair->hull[1]->size, still_overlapping))) return false;
    contacts->normal = world_normal(pair->rotation[0], memory->normal);
    return refresh_points(memory, &(Pose){*pair->rotation[1], pair->center[1]}, motion.rise, contacts);
}

ALWAYS_INLINE Status collide_pair(Collider *collider, const Pair *pair, PairMemory *memory, Manifold *contacts)
{
    if (!memory || memory->state == PAIR_NEW) return collide_anew(collider, pair, memory, false, contacts);
    Motion motion = motion_since(memory, &pair->b_in_a, pair->hull[1]);
    bool warm = isless(motion.total, WARM_DISTANCE * pair->hull[1]->size);
    if (memory->state == PAIR_APART) {
        if (is_still_apart(memory, motion) ||
            (warm && axis_still_separates(memory, &pair->b_in_a, pair->hull[0], pair->hull[1]))) {
            tally(&collider->counters, COUNT_AXIS_HITS, 1);
            return STATUS_OK;
        }
    } else if (collider->settings.cache == CACHE_RECYCLE && recycle(&collider->settings, pair, memory, motion, contacts)) {
        tally(&collider->counters, COUNT_RECYCLED, 1);
        return STATUS_OK;
    }
    return collide_anew(collider, pair, memory, warm, contacts);
}

/* Returns the pair's memory, wiped if either shape has changed. Between equally large hulls, the record
 * says which is A, so that it serves either order of arguments. */
ALWAYS_INLINE PairMemory *recall(Collider *collider, const Geom *const geoms[2], StoredHull *const stored[2], int *larger)
{
    PairRecord *record = table_find(&collider->pairs, geoms[*larger]->id, geoms[1 - *larger]->id);
    if (stored[0]->hull->size == stored[1]->hull->size) *larger = record->geoms[0] == geoms[1]->id;
    uint64_t shapes = stored[*larger]->fingerprint * 3 + stored[1 - *larger]->fingerprint;
    if (record->shapes != shapes || record->geoms[0] != geoms[*larger]->id) {
        record->geoms[0] = geoms[*larger]->id;
        record->geoms[1] = geoms[1 - *larger]->id;
        record->shapes = shapes;
        record->memory.state = PAIR_NEW;
    }
    return &record->memory;
}

ALWAYS_INLINE Status find_hulls(HullStore *store, Source first, Source second, StoredHull *stored[2])
{
    Status status = store_find(store, first, &stored[0]);
    if (status != STATUS_OK) return status;
    stored[1] = stored[0];
    bool same_array = first.data == second.data && first.count == second.count && first.kind == second.kind;
    return same_array ? STATUS_OK : store_find(store, second, &stored[1]);
}

static Status collide(Collider *collider, const Geom *first, const Geom *second, int limit, Manifold *contacts)
{
    const Geom *const geoms[2] = {first, second};
    StoredHull *stored[2];
    contacts->count = 0;
    Status status = find_hulls(&collider->hulls, first->source, second->source, stored);
    if (status != STATUS_OK) return status;

    const Hull *const hulls[2] = {stored[0]->hull, stored[1]->hull};
    const Vec3 centers[2] = {transform(&first->pose, hulls[0]->center), transform(&second->pose, hulls[1]->center)};
    Vec3 between = sub(centers[1], centers[0]);
    double squared = dot(between, between), reach = hulls[0]->radius + hulls[1]->radius;
    if (!islessequal(squared, reach * reach)) {
        if (!isfinite(squared)) return STATUS_BAD_POSE;
        tally(&collider->counters, COUNT_SPHERES_APART, 1);
        return STATUS_OK;
    }

    int a = hulls[1]->size > hulls[0]->size;
    PairMemory *memory = collider->settings.cache == CACHE_OFF ? NULL : recall(collider, geoms, stored, &a);
    const Mat3 *rotation_a = &geoms[a]->pose.rotation, *rotation_b = &geoms[1 - a]->pose.rotation;
    const double sign = 1 - 2 * a;
    const Pair pair = {{hulls[a], hulls[1 - a]},
                       {rotation_a, rotation_b},
                       {centers[a], centers[1 - a]},
                       relative_pose(rotation_a, rotation_b, scaled(between, sign))};
    status = collide_pair(collider, &pair, memory, contacts);
    if (contacts->count == 0) return status;
    contacts->normal = scaled(contacts->normal, sign);
    contacts->count = contacts->count < limit ? contacts->count : limit;
    return status;
}

static Status collide_plane(Collider *collider, const Geom *geom, const Plane *plane, int limit, Manifold *contacts)
{
    StoredHull *stored;
    contacts->count = 0;
    Status status = store_find(&collider->hulls, geom->source, &stored);
    if (status != STATUS_OK) return status;
    const Hull *hull = stored->hull;
    Vec3 down = contacts->normal = neg(plane->normal), center = transform(&geom->pose, hull->center);
    HalfSpace space = {unrotate(&geom->pose.rotation, down), dot(plane->normal, center) - plane->offset};
    if (!isfinite(space.level) || !islessequal(fabs(dot(space.down, space.down) - 1), ROTATION_ERROR)) return STATUS_BAD_POSE;

    int vertices[MOST_CONTACTS + 1];
    contacts->count =
        half_space_vertices(hull, space, limit < MOST_CONTACTS ? limit : MOST_CONTACTS, collider->hulls.scratch, vertices);
    for (int i = 0; i < contacts->count; i++) {
        Vec3 vertex = hull->vertices[vertices[i]];
        double depth = greater(dot(space.down, vertex) - space.level, 0);
        contacts->points[i] = (ContactPoint){add(rotate(&geom->pose.rotation, vertex), center), depth};
    }
    put_deepest_first(contacts);
    return STATUS_OK;
}

static void search(const Query *query, Axis *axis) { find_axis(query, NULL, axis); }

#define TEXT_OF(name) #name
#define DEFINE_BACKEND(name) const Backend ods_backend_##name = {TEXT_OF(name), collide, collide_plane, search}
#define EXPAND_BACKEND(name) DEFINE_BACKEND(name)
EXPAND_BACKEND(ODESAT_BACKEND);
