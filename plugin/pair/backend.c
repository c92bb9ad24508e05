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
/* How much a matrix may stretch a unit vector and still serve as a rotation. */
#define ROTATION_ERROR 1e-3

/* ---- poses ---- */

ALWAYS_INLINE void load_rows(const Geom *geom, Vector rows[3])
{
    for (ptrdiff_t i = 0; i < 3; i++) rows[i] = v_load_foreign(geom->rotation + 4 * i);
}

ALWAYS_INLINE Placement world_placement(const Geom *geom, const Hull *hull)
{
    Placement placement;
    Vector rows[3];
    load_rows(geom, rows);
    v_transpose(rows, placement.basis);
    placement.position = v_add(turned(placement.basis, &hull->center), v_load_foreign(geom->position));
    return placement;
}

/* From B's centre and axes to A's. */
ALWAYS_INLINE void relate(const Geom *a, const Geom *b, Query *query)
{
    Vector rows[3], *basis = query->into[0].basis;
    load_rows(a, rows);
    for (int i = 0; i < 3; i++)
        basis[i] = v_combine_parts(rows, b->rotation[i], b->rotation[4 + i], b->rotation[8 + i]);
    Vector between = v_combine(rows, v_sub(v_load_foreign(b->position), v_load_foreign(a->position)));
    query->into[0].position =
        v_add(between, v_sub(turned(basis, &query->hull[1]->center), v_load(&query->hull[0]->center.x)));
}

ALWAYS_INLINE bool is_unit(Vector v) { return islessequal(fabs(v_dot(v, v) - 1), 2 * ROTATION_ERROR); }

/* A skew vector comes back from the other frame as it was. */
ALWAYS_INLINE bool is_rigid(const Query *query)
{
    const Vec3 skew = {0.48, 0.6, 0.64};
    Vector error = v_sub(v_combine(query->into[0].basis, turned(query->into[1].basis, &skew)), v_of(skew));
    return islessequal(v_dot(error, error), 4 * ROTATION_ERROR * ROTATION_ERROR);
}

/* ---- contacts ---- */

ALWAYS_INLINE void put_deepest_first(Contacts *contacts)
{
    int deepest = 0;
    double most = contacts->depths[0];
    for (int i = 1; i < contacts->count; i++) {
        deepest = contacts->depths[i] > most ? i : deepest;
        most = greater(contacts->depths[i], most);
    }
    Vector position = v_load(contacts->positions[deepest]);
    v_store(contacts->positions[deepest], v_load(contacts->positions[0]));
    v_store(contacts->positions[0], position);
    contacts->depths[deepest] = contacts->depths[0];
    contacts->depths[0] = most;
}

/* Since a manifold was made, a point's depth has fallen by `rise` plus its dot product with `tilt`. */
typedef struct {
    Vector tilt;
    double rise;
} Drift;

/* Carries the points into the world with B, and keeps those in contact. The drift may be null. */
ALWAYS_INLINE void place_points(const Manifold *manifold, const Placement *b, const Drift *drift, Contacts *contacts)
{
    int count = 0, i = 0;
    do {
        Vector position = v_load_floats((const float *)&manifold->points[i]);
        double depth = contacts->depths[count] =
            manifold->points[i].depth - (drift ? drift->rise + v_dot(position, drift->tilt) : 0);
        v_store(contacts->positions[count], v_add(v_combine(b->basis, position), b->position));
        count += depth >= 0;
    } while (++i < manifold->count);
    contacts->count = count;
}

/* `normal` is in A's frame. One Newton step takes out what a slightly stretched rotation has put in. */
ALWAYS_INLINE Status place_normal(const Geom *a, const double *normal, double sign, Contacts *contacts)
{
    Vector rows[3], basis[3];
    load_rows(a, rows);
    v_transpose(rows, basis);
    Vector world = v_combine_parts(basis, normal[0], normal[1], normal[2]);
    v_store(contacts->normal, v_scaled(world, sign * (1.5 - 0.5 * v_dot(world, world))));
    return is_unit(world) ? STATUS_OK : STATUS_BAD_POSE;
}

/* ---- two hulls ---- */

NEVER_INLINE Status collide_anew(Collider *collider, Query *query, const Geom *b, PairMemory *memory, bool warm,
                                 int limit, Contacts *contacts)
{
    const Settings *settings = &collider->settings;
    complete_query(query, settings->techniques, &collider->counters, collider->hulls.scratch);
    if (!is_rigid(query)) return STATUS_BAD_POSE;
    Axis axis;
    find_axis(query, warm ? &memory->features : NULL, &axis);
    if (axis.depth >= 0) {
        /* Recycling ends before the motion reaches the depth, so points beyond that cannot come in. A pair that
         * moves fast needs no spare points at all. */
        double reach = lesser(settings->recycle_distance * query->hull[1]->size, axis.depth + query->tolerance);
        bool may_recycle = settings->cache == CACHE_RECYCLE && (warm || memory->state == PAIR_NEW);
        build_manifold(query, &axis, may_recycle ? reach : 0, limit, &memory->manifold);
    }
    remember_pose(memory, &query->into[0], axis.depth);
    v_store(memory->normal, axis.normal[0]);
    memory->features = axis.features;
    contacts->count = 0;
    if (axis.depth < 0) return STATUS_OK;

    Placement world = world_placement(b, query->hull[1]);
    place_points(&memory->manifold, &world, NULL, contacts);
    contacts->depths[0] = greater(axis.depth, 0);
    return STATUS_OK;
}

/* Fails if no point is in contact, or if more are than we return. */
ALWAYS_INLINE bool recycle(const Settings *settings, const Query *query, const Geom *b, const PairMemory *memory,
                           const Motion *motion, Contacts *contacts)
{
    double still_overlapping = memory->depth + pair_tolerance(query->hull[0], query->hull[1]);
    if (!isless(motion->total, lesser(settings->recycle_distance * query->hull[1]->size, still_overlapping)))
        return false;
    Vector rows[3];
    v_transpose(motion->change, rows);
    Placement world = world_placement(b, query->hull[1]);
    place_points(&memory->manifold, &world,
                 &(Drift){v_combine_parts(rows, memory->normal[0], memory->normal[1], memory->normal[2]), motion->rise},
                 contacts);
    if (contacts->count > 1) put_deepest_first(contacts);
    return contacts->count > 0 && contacts->count <= MOST_CONTACTS;
}

ALWAYS_INLINE Status collide_pair(Collider *collider, Query *query, const Geom *b, PairMemory *memory, int limit,
                                  Contacts *contacts)
{
    bool warm = false;
    if (memory->state != PAIR_NEW) {
        Motion motion = motion_since(memory, &query->into[0], query->hull[1]);
        warm = isless(motion.total, WARM_DISTANCE * query->hull[1]->size);
        if (memory->state == PAIR_APART) {
            if (warm && (is_still_apart(memory, &motion) ||
                         axis_still_separates(memory, &query->into[0], query->hull[0], query->hull[1]))) {
                tally(&collider->counters, COUNT_AXIS_HITS, 1);
                return STATUS_OK;
            }
        } else if (collider->settings.cache == CACHE_RECYCLE &&
                   recycle(&collider->settings, query, b, memory, &motion, contacts)) {
            tally(&collider->counters, COUNT_RECYCLED, 1);
            return STATUS_OK;
        }
    }
    return collide_anew(collider, query, b, memory, warm, limit, contacts);
}

ALWAYS_INLINE Status find_hulls(HullStore *store, const Source *first, const Source *second, StoredHull *stored[2])
{
    Status status = store_find(store, *first, &stored[0]);
    if (status != STATUS_OK) return status;
    stored[1] = stored[0];
    bool same_array = first->data == second->data && first->count == second->count && first->kind == second->kind;
    return same_array ? STATUS_OK : store_find(store, *second, &stored[1]);
}

/* Wipes the record if a shape has changed. */
ALWAYS_INLINE PairMemory *memory_in(PairRecord *record, const Geom *a, const Geom *b, uint64_t shapes)
{
    if (record->shapes != shapes || record->geoms[0] != a->id) {
        record->geoms[0] = a->id;
        record->geoms[1] = b->id;
        record->shapes = shapes;
        record->memory.state = PAIR_NEW;
    }
    return &record->memory;
}

static Status collide(Collider *collider, const Geom geoms[2], int limit, Contacts *contacts)
{
    StoredHull *stored[2];
    contacts->count = 0;
    for (int i = 0; i < 2; i++) { /* so that these misses overlap those of the look-ups */
        __builtin_prefetch(geoms[i].position);
        __builtin_prefetch(geoms[i].rotation + 4);
        __builtin_prefetch(geoms[i].rotation + 10);
    }
    bool caching = collider->settings.cache != CACHE_OFF;
    PairRecord *record = caching ? table_find(&collider->pairs, geoms[0].id, geoms[1].id) : NULL;
    Status status = find_hulls(&collider->hulls, &geoms[0].source, &geoms[1].source, stored);
    if (status != STATUS_OK) return status;

    /* A is the larger hull. Between equals the record decides, so that it serves either order of arguments. */
    double excess = stored[1]->hull->size - stored[0]->hull->size;
    int first = (excess > 0) | ((excess == 0) & (record && record->geoms[0] == geoms[1].id));
    const Geom *a = &geoms[first], *b = &geoms[1 - first];
    Query query;
    query.hull[0] = stored[first]->hull;
    query.hull[1] = stored[1 - first]->hull;
    relate(a, b, &query);

    double squared = v_dot(query.into[0].position, query.into[0].position),
           reach = query.hull[0]->radius + query.hull[1]->radius;
    if (!islessequal(squared, reach * reach)) {
        if (record) record->memory.state = PAIR_NEW; /* a pair that jumps back must not get a recycled answer */
        tally(&collider->counters, COUNT_SPHERES_APART, isfinite(squared) != 0);
        return isfinite(squared) ? STATUS_OK : STATUS_BAD_POSE;
    }

    PairMemory unkept, *memory = &unkept;
    unkept.state = PAIR_NEW;
    if (caching)
        memory = memory_in(record ? record : ods_table_insert(&collider->pairs, a->id, b->id), a, b,
                           stored[first]->fingerprint * 3 + stored[1 - first]->fingerprint);
    status = collide_pair(collider, &query, b, memory, limit, contacts);
    if (status != STATUS_OK || contacts->count == 0) return status;
    contacts->count = contacts->count < limit ? contacts->count : limit;
    return place_normal(a, memory->normal, 2 * first - 1, contacts);
}

/* ---- a hull and a plane ---- */

ALWAYS_INLINE void place_vertex(const Placement *world, const double *point, double depth, int index,
                                Contacts *contacts)
{
    contacts->depths[index] = depth;
    v_store(contacts->positions[index],
            v_add(v_combine_parts(world->basis, point[0], point[1], point[2]), world->position));
}

/* Returns every submerged point of a small geom. Fails if they are too many, or not finite. */
ALWAYS_INLINE bool sink_points(const Geom *geom, const Vector rows[3], Vector down, double level, int limit,
                               Contacts *contacts)
{
    double copy[3 * FEW_POINTS], heights[FEW_POINTS];
    const double *points = geom->source.data;
    if (geom->source.kind == SOURCE_FLOATS) {
        for (uint32_t i = 0; i < 3 * geom->source.count; i++) copy[i] = ((const float *)geom->source.data)[i];
        points = copy;
    }
    unsigned bits = submerged_points(points, geom->source.count, down, level, heights);
    contacts->count = __builtin_popcount(bits);
    if (bits == 0 || contacts->count > limit) return bits == 0;

    ptrdiff_t index = __builtin_ctz(bits);
    double most = heights[index], sum = most;
    for (unsigned rest = bits & (bits - 1); rest; rest &= rest - 1) {
        double height = heights[__builtin_ctz(rest)];
        index = isgreater(height, most) ? __builtin_ctz(rest) : index;
        most = greater(height, most);
        sum += height;
    }
    Placement world = {.position = v_load_foreign(geom->position)};
    v_transpose(rows, world.basis);
    for (int i = 0; bits; i++, index = __builtin_ctz(bits | 1u << FEW_POINTS)) {
        place_vertex(&world, points + 3 * index, heights[index] - level, i, contacts);
        bits ^= 1u << index;
    }
    return islessequal(fabs(sum), HULL_LARGEST);
}

NEVER_INLINE Status sink_hull(Collider *collider, const Geom *geom, const double *down, double level, int limit,
                              Contacts *contacts)
{
    StoredHull *stored;
    Status status = store_find(&collider->hulls, geom->source, &stored);
    if (status != STATUS_OK) return status;
    const Hull *hull = stored->hull;
    int vertices[MOST_CONTACTS];
    level -= v_dot(v_load(down), v_load(&hull->center.x));
    int count = contacts->count =
        submerged_vertices(hull, v_load(down), level, limit, collider->hulls.scratch, vertices);
    if (count == 0) return STATUS_OK;
    Placement world = world_placement(geom, hull);
    for (int i = 0; i < count; i++)
        place_vertex(&world, &hull->vertices[vertices[i]].x,
                     greater(v_dot(v_load(down), vertex_of(hull, vertices[i])) - level, 0), i, contacts);
    return STATUS_OK;
}

static Status collide_plane(Collider *collider, const Geom *geom, const double plane[4], int limit, Contacts *contacts)
{
    Vector rows[3], up = v_load_foreign(plane);
    load_rows(geom, rows);
    Vector down = v_neg(v_combine_parts(rows, plane[0], plane[1], plane[2]));
    double level = v_dot(up, v_load_foreign(geom->position)) - plane[3], direction[4];
    if (!isfinite(level) || !is_unit(down)) return STATUS_BAD_POSE;
    v_store(contacts->normal, up);
    bool few = geom->source.count >= 4 && geom->source.count <= FEW_POINTS && geom->source.data;
    if (few && sink_points(geom, rows, down, level, limit, contacts)) return STATUS_OK;
    v_store(direction, down);
    return sink_hull(collider, geom, direction, level, limit, contacts);
}

static double search(const Hull *a, const Hull *b, const Pose *b_in_a, Counters *counters, char *scratch,
                     Survivors *survivors)
{
    const Vec3 *rows = b_in_a->rotation.row;
    Query query;
    query.hull[0] = a;
    query.hull[1] = b;
    v_transpose((Vector[]){v_of(rows[0]), v_of(rows[1]), v_of(rows[2])}, query.into[0].basis);
    query.into[0].position = v_of(b_in_a->position);
    complete_query(&query, (Techniques){0}, counters, scratch);
    Axis axis;
    find_axis(&query, NULL, &axis);
    for (int side = 0; survivors && side < 2; side++) {
        double other_reach = query.hull[1 - side]->inner_radius;
        survivors[side].face_count = list_survivors(&query, side, FACE, other_reach, &axis, survivors[side].faces);
        survivors[side].edge_count = list_survivors(&query, side, EDGE, other_reach, &axis, survivors[side].edges);
    }
    return axis.depth;
}

#define TEXT_OF(name) #name
#define DEFINE_BACKEND(name) const Backend ods_backend_##name = {TEXT_OF(name), collide, collide_plane, search}
#define EXPAND_BACKEND(name) DEFINE_BACKEND(name)
EXPAND_BACKEND(ODESAT_BACKEND);
