/* A query about a convex geom and a trimesh or a heightfield, from end to end.
 *
 * The near triangles are gathered from the geom's own points, so a hull in the air is never built. Gathering may call
 * the program, and the program may call dCollide. So no hull and no record is held across it. */
#pragma once
#include "../convex/scratch.inl"
#include "../convex/transform.inl"
#include "../geometry/points.inl"
#include "recycle.inl"

/* The geom in the terrain's frame, and where its triangles are sought. */
typedef struct {
    Transform geom;
    NativeVec3 rows[3]; /* of its rotation */
    NativeVec3 mean;    /* in its own frame */
    Region region;
    double margin;        /* that the region leaves around the hull; zero unless a search has asked for it */
    double wanted_margin; /* by the search */
} Approach;

static Status measure_region(Points own_points, Approach *approach)
{
    Vec3 copy[4];
    Points points = with_four_points(own_points, copy);
    approach->mean = mean_of_points(own_points);
    if (!is_usable_corner(v_plain(approach->mean))) return STATUS_BAD_POINTS;
    Extents extents = extents_of_points(points, approach->mean, approach->rows);
    if (extents.radius > 2 * HULL_LARGEST) return STATUS_BAD_POINTS;
    Vec3 center = v_plain(v_add(v_combine(approach->geom.basis, approach->mean), approach->geom.position));
    double margin = approach->margin + (WELD_DISTANCE + ROTATION_ERROR) * extents.radius + 8 * HULL_SMALLEST;
    const Vec3 pad = {margin, margin, margin};
    approach->region = (Region){sub(add(center, extents.low), pad), add(add(center, extents.high), pad), center,
                                extents.radius + margin};
    return STATUS_OK;
}

static Status plan_approach(const Shape shapes[2], Approach *approach)
{
    if (is_empty(shapes[0].points)) return STATUS_EMPTY;
    relate_geoms(&shapes[1], &shapes[0], &approach->geom);
    v_transpose(approach->geom.basis, approach->rows);
    if (!is_usable_corner(v_plain(approach->geom.position)) || !is_rotation(approach->geom.basis, approach->rows))
        return STATUS_BAD_POSE;
    approach->margin = 0;
    return measure_region(shapes[0].points, approach);
}

static void deliver_terrain_contacts(const Shape *convex, const MeshQuery *query, const MeshAnswer *answer,
                                     Manifold *contacts)
{
    Transform world = world_transform(convex, &query->hull->bounds.center);
    for (int i = 0; i < answer->count; i++) {
        const MeshPoint *point = &answer->contacts[i];
        set_contact(&contacts->points[i], v_add(v_combine(world.basis, position_of(point)), world.position),
                    v_unit(v_combine(world.basis, normal_at(point))), point->depth);
        contacts->points[i].feature = query->near.at[point->triangle].index;
        contacts->points[i].is_on_mesh = point->vertex == ON_MESH;
    }
    contacts->count = answer->count;
}

static Status search_near_triangles(Collider *collider, double margin, StoredHull *stored, MeshQuery *query,
                                    MeshAnswer *answer)
{
    Hull copy;
    const Hull *hull = query->hull;
    if (!reserve_for_hulls(collider, &query->hull, &stored, 1, &copy)) return STATUS_NO_MEMORY;
    search_terrain(query, margin, &collider->counters, answer);
    query->hull = hull;
    if (query->arena->failed) return STATUS_NO_MEMORY;
    return margin > 0 ? STATUS_OK : count_answer(collider, COUNT_SEARCHES); /* a call counts once */
}

/* Fills in the answer from the pair's record, or from a search. Only a pose that has come twice is worth the
 * fingerprint. */
static Status answer_on_terrain(Collider *collider, const Shape shapes[2], const Approach *approach, StoredHull *stored,
                                MeshQuery *query, MeshAnswer *answer)
{
    ContactCache *pairs = &collider->terrain_pairs;
    bool recycles = collider->settings.cache == CACHE_RECYCLE && !query->settings.yes_or_no && approach->margin == 0;
    MeshCacheEntry *entry =
        recycles && pairs->count > 0 ? contact_cache_find(pairs, sizeof *entry, shapes[0].id, shapes[1].id) : NULL;
    uint64_t pose = entry ? fingerprint_of_pose(&approach->geom, 0) : 0;
    bool is_still = entry && entry->pose == pose;
    uint64_t fingerprint = is_still ? fingerprint_of_query(query, stored) : 0;
    if (is_still && recall_contacts(entry, fingerprint, answer)) return count_answer(collider, COUNT_RECYCLED);

    Status status = search_near_triangles(collider, approach->margin, stored, query, answer);
    if (status != STATUS_OK) return status;
    if (recycles && !entry && answer->count > 0 && ods_collider_open_terrain_pairs(collider))
        entry = ods_contact_cache_insert(pairs, shapes[0].id, shapes[1].id);
    if (is_still) {
        remember_contacts(answer, fingerprint, entry);
    } else if (entry) {
        entry->pose = pose ? pose : fingerprint_of_pose(&approach->geom, 0);
        entry->has_answer = false;
    }
    return STATUS_OK;
}

static Status collide_near_triangles(Collider *collider, const Shape shapes[2], Approach *approach, MeshQuery *query,
                                     Manifold *contacts)
{
    const TriangleSource *source = shapes[1].source;
    Vec3 mean = v_plain(v_add(v_combine(approach->geom.basis, approach->mean), approach->geom.position));
    bool is_covered = shapes[1].kind == SHAPE_HEIGHTFIELD && ods_heightfield_covers(source, mean);
    StoredHull *stored;
    begin_reading_hulls(&collider->hull_cache);
    Status status = find_hull(&collider->hull_cache, &shapes[0], &stored);
    if (status != STATUS_OK) return status;

    const Hull *hull = query->hull = hull_in(stored);
    for (int i = 0; i < 3; i++) query->into_hull.basis[i] = approach->rows[i];
    query->into_hull.position = v_add(rotated(approach->geom.basis, &hull->bounds.center), approach->geom.position);
    query->mean = v_sub(approach->mean, v_load(&hull->bounds.center.x));
    query->is_buried =
        is_covered &&
        !isless(v_plain(query->into_hull.position).y + scan_height(hull, approach->rows[1]), source->field.bottom);
    MeshAnswer answer;
    status = answer_on_terrain(collider, shapes, approach, stored, query, &answer);
    if (status != STATUS_OK) return status;
    approach->wanted_margin = answer.reach;
    deliver_terrain_contacts(&shapes[0], query, &answer, contacts);
    return STATUS_OK;
}

static Status collide_in_region(Collider *collider, const Shape shapes[2], QuerySettings settings, Approach *approach,
                                Manifold *contacts)
{
    approach->wanted_margin = 0;
    Arena arena;
    arena_open(&arena);
    MeshQuery query;
    query.settings = settings;
    query.arena = &arena;
    Status status = (shapes[1].kind == SHAPE_TRIMESH ? ods_gather_trimesh : ods_gather_heightfield)(
        shapes[1].source, &approach->region, &query.near, &arena);
    collider->met_bad_triangle |= query.near.met_bad_data;
    tally(&collider->counters, COUNT_TRIANGLES_NEAR, (uint64_t)query.near.count);
    if (status == STATUS_OK && query.near.count == 0) status = count_answer(collider, COUNT_WITHOUT_HULLS);
    else if (status == STATUS_OK) status = collide_near_triangles(collider, shapes, approach, &query, contacts);
    if (arena.chunks) ods_arena_close(&arena);
    return status;
}

/* A search that needs the triangles beside the hull is made once more, in a wider region. */
static Status collide_terrain(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *contacts)
{
    Approach approach;
    Status status = plan_approach(shapes, &approach);
    if (status == STATUS_OK) status = collide_in_region(collider, shapes, settings, &approach, contacts);
    if (status != STATUS_OK || LIKELY(approach.wanted_margin == 0)) return status;
    approach.margin = 1.01 * approach.wanted_margin;
    status = measure_region(shapes[0].points, &approach);
    return status == STATUS_OK ? collide_in_region(collider, shapes, settings, &approach, contacts) : status;
}

#define collide_trimesh collide_terrain
#define collide_heightfield collide_terrain
