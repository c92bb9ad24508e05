/* A query about a convex geom and a trimesh or a heightfield, from end to end.
 *
 * The near triangles are gathered from the geom's own points, so a hull in the air is never built. Gathering may call
 * the program, and the program may call dCollide. So no hull and no record is held across it. */
#pragma once
#include "../query/points.inl"
#include "equip.inl"
#include "poses.inl"
#include "terrain_recycle.inl"

/* The geom in the terrain's frame, and where its triangles are sought. */
typedef struct {
    Placement geom;
    NativeVec3 rows[3]; /* of its rotation */
    NativeVec3 mean;    /* in its own frame */
    Travel travel;      /* since the last real answer */
    double radius;      /* around the mean */
    Region region;
    double leeway;     /* that the region leaves; zero unless the hull is slow, or a search has asked for it */
    bool keeps_region; /* of the pair's memory */
    bool is_widened;
    double wanted_leeway; /* by the search */
} Approach;

static inline TerrainRecord *find_terrain_record(Collider *collider, const Shape shapes[2], Demand demand)
{
    if (collider->terrain_pairs.count == 0 || demand.yes_or_no) return NULL;
    return table_find(&collider->terrain_pairs, sizeof(TerrainRecord), shapes[0].id, shapes[1].id);
}

static Status measure_region(Points own_points, Approach *approach)
{
    Vec3 copy[4];
    Points points = with_four_points(own_points, copy);
    approach->mean = mean_of_points(own_points);
    if (!is_usable_corner(v_plain(approach->mean))) return STATUS_BAD_POINTS;
    Extents extents = extents_of_points(points, approach->mean, approach->rows);
    if (extents.radius > 2 * HULL_LARGEST) return STATUS_BAD_POINTS;
    approach->radius = extents.radius;
    Vec3 center = v_plain(v_add(v_combine(approach->geom.basis, approach->mean), approach->geom.position));
    double margin = approach->leeway + (WELD_DISTANCE + ROTATION_ERROR) * extents.radius + 8 * HULL_SMALLEST;
    const Vec3 pad = {margin, margin, margin};
    approach->region = (Region){sub(add(center, extents.low), pad), add(add(center, extents.high), pad), center,
                                extents.radius + margin};
    return STATUS_OK;
}

static Status plan_approach(Collider *collider, const Shape shapes[2], Demand demand, Approach *approach)
{
    if (is_empty(shapes[0].points)) return STATUS_EMPTY;
    relate_geoms(&shapes[1], &shapes[0], &approach->geom);
    v_transpose(approach->geom.basis, approach->rows);
    if (!is_usable_corner(v_plain(approach->geom.position)) || !is_rotation(approach->geom.basis, approach->rows))
        return STATUS_BAD_POSE;
    approach->leeway = 0;
    approach->keeps_region = false;
    const TerrainRecord *record = find_terrain_record(collider, shapes, demand);
    if (!record) return measure_region(shapes[0].points, approach);

    const TerrainMemory *memory = &record->memory;
    approach->travel = travel_since(memory, &approach->geom);
    if (approach->travel.total < memory->leeway) {
        StoredHull *stored;
        begin_finding(&collider->finder);
        Status status = find_hull(&collider->finder, &shapes[0], &stored);
        if (status != STATUS_OK) return status;
        approach->keeps_region = stored->fingerprint == record->key.shapes;
    }
    if (!approach->keeps_region) {
        bool is_slow = approach->travel.total < 0.5 * TERRAIN_LEEWAY * memory->radius;
        approach->leeway = is_slow ? TERRAIN_LEEWAY * memory->radius : 0;
        return measure_region(shapes[0].points, approach);
    }
    approach->mean = v_load(memory->mean);
    approach->radius = memory->radius;
    approach->region = memory->region;
    approach->leeway = memory->leeway - approach->travel.total;
    return STATUS_OK;
}

static void remember_approach(const Approach *approach, TerrainMemory *memory)
{
    v_store(memory->mean, approach->mean);
    v_store(memory->position, v_add(v_combine(approach->geom.basis, approach->mean), approach->geom.position));
    for (int i = 0; i < 3; i++) v_store_floats(memory->basis[i], approach->geom.basis[i]);
    memory->radius = approach->radius;
    memory->leeway = approach->leeway;
    memory->region = approach->region;
}

static TerrainRecord *new_terrain_record(Collider *collider, const Shape shapes[2], Demand demand)
{
    if (collider->settings.cache == CACHE_OFF || demand.yes_or_no || !ods_collider_open_terrain_pairs(collider))
        return NULL;
    return ods_table_insert(&collider->terrain_pairs, shapes[0].id, shapes[1].id);
}

static void deliver_terrain_contacts(const Shape *convex, const TerrainQuery *query, const TerrainAnswer *answer,
                                     Contacts *contacts)
{
    Placement world = world_placement(convex, &query->hull->center);
    for (int i = 0; i < answer->count; i++) {
        const TerrainPoint *point = &answer->contacts[i];
        set_contact(&contacts->points[i], v_add(v_combine(world.basis, position_of(point)), world.position),
                    v_unit(v_combine(world.basis, normal_at(point))), point->depth);
        contacts->points[i].feature = query->near.at[point->triangle].index;
        contacts->points[i].is_on_terrain = point->vertex == ON_TERRAIN;
    }
    contacts->count = answer->count;
}

/* Fills in the answer from the pair's memory, or from a search. */
static Status answer_on_terrain(Collider *collider, const Shape shapes[2], Approach *approach, StoredHull *stored,
                                TerrainQuery *query, TerrainAnswer *answer)
{
    TerrainRecord *record = find_terrain_record(collider, shapes, query->demand);
    if (query->is_buried) approach->leeway = 0;
    uint64_t fingerprint = approach->leeway > 0 ? fingerprint_of_triangles(query->near) : 0;
    bool is_fresh =
        record && approach->keeps_region && approach->leeway > 0 && record->memory.fingerprint == fingerprint;
    if (is_fresh && approach->travel.total < record->memory.tolerance) {
        answer->count = 0;
        if (record->memory.count == 0) return count_answer(collider, COUNT_AXIS_HITS);
        if (recycle_contacts(query, &record->memory, &approach->travel, answer))
            return count_answer(collider, COUNT_RECYCLED);
    }

    Hull copy;
    const Hull *hull = query->hull;
    if (!equip_hulls(collider, &query->hull, &stored, 1, &copy)) return STATUS_NO_MEMORY;
    answer->close = is_fresh ? record->memory.close : UINT64_MAX;
    search_terrain(query, approach->leeway, &collider->counters, answer);
    query->hull = hull;
    approach->wanted_leeway = answer->reach;
    if (query->arena->failed) return STATUS_NO_MEMORY;

    if (answer->reach > approach->leeway && !approach->is_widened) return STATUS_OK; /* it is not the last word */

    if (!record && answer->count > 0) record = new_terrain_record(collider, shapes, query->demand);
    if (record) {
        bool recycles = collider->settings.cache == CACHE_RECYCLE;
        record->key.shapes = stored->fingerprint;
        remember_approach(approach, &record->memory);
        record->memory.fingerprint = fingerprint;
        record->memory.close = answer->close;
        if (approach->leeway > 0)
            remember_answer(answer, query->demand.limit, recycles ? collider->settings.recycle_distance : 0,
                            &record->memory);
    }
    return count_answer(collider, is_fresh ? COUNT_FEATURE_HITS : COUNT_SEARCHES);
}

static Status collide_near_triangles(Collider *collider, const Shape shapes[2], Approach *approach, TerrainQuery *query,
                                     Contacts *contacts)
{
    const Terrain *terrain = shapes[1].terrain;
    Vec3 mean = v_plain(v_add(v_combine(approach->geom.basis, approach->mean), approach->geom.position));
    bool is_covered = shapes[1].kind == SHAPE_HEIGHTFIELD && ods_heightfield_covers(terrain, mean);
    StoredHull *stored;
    begin_finding(&collider->finder);
    Status status = find_hull(&collider->finder, &shapes[0], &stored);
    if (status != STATUS_OK) return status;

    const Hull *hull = query->hull = hull_in(stored);
    for (int i = 0; i < 3; i++) query->into_hull.basis[i] = approach->rows[i];
    query->into_hull.position = v_add(turned(approach->geom.basis, &hull->center), approach->geom.position);
    query->mean = v_sub(approach->mean, v_load(&hull->center.x));
    query->is_buried =
        is_covered &&
        !isless(v_plain(query->into_hull.position).y + scan_height(hull, approach->rows[1]), terrain->field.bottom);
    TerrainAnswer answer;
    status = answer_on_terrain(collider, shapes, approach, stored, query, &answer);
    if (status == STATUS_OK) deliver_terrain_contacts(&shapes[0], query, &answer, contacts);
    return status;
}

static Status collide_in_region(Collider *collider, const Shape shapes[2], Demand demand, Approach *approach,
                                Contacts *contacts)
{
    approach->wanted_leeway = 0;
    Arena arena;
    arena_open(&arena);
    TerrainQuery query;
    query.demand = demand;
    query.arena = &arena;
    Status status = (shapes[1].kind == SHAPE_TRIMESH ? ods_gather_trimesh : ods_gather_heightfield)(
        shapes[1].terrain, &approach->region, &query.near, &arena);
    collider->met_bad_terrain |= query.near.met_bad_data;
    tally(&collider->counters, COUNT_TRIANGLES_NEAR, (uint64_t)query.near.count);
    if (status == STATUS_OK && query.near.count == 0) status = count_answer(collider, COUNT_WITHOUT_HULLS);
    else if (status == STATUS_OK) status = collide_near_triangles(collider, shapes, approach, &query, contacts);
    if (arena.chunks) ods_arena_close(&arena);
    return status;
}

/* A search that needs the triangles beside the hull is made once more, in a wider region. */
static Status collide_terrain(Collider *collider, const Shape shapes[2], Demand demand, Contacts *contacts)
{
    Approach approach;
    Status status = plan_approach(collider, shapes, demand, &approach);
    for (approach.is_widened = false; status == STATUS_OK; approach.is_widened = true) {
        status = collide_in_region(collider, shapes, demand, &approach, contacts);
        if (status != STATUS_OK || approach.is_widened || LIKELY(approach.wanted_leeway <= approach.leeway)) break;
        approach.leeway = 1.01 * approach.wanted_leeway;
        approach.keeps_region = false;
        status = measure_region(shapes[0].points, &approach);
    }
    return status;
}

#define collide_trimesh collide_terrain
#define collide_heightfield collide_terrain
