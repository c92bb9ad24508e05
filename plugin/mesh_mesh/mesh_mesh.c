/* A trimesh against a trimesh or a heightfield. Neither need be convex, closed or welded, and nothing is kept between
 * calls.
 *
 *   1. Descend both trees to the triangles that are within a small margin of each other, and find where they cross
 *      (dual_descent.inl). If nowhere, there is no contact.
 *   2. Pair the features of those triangles whose images meet on the Gauss map (feature_pairs.inl).
 *   3. Accept the shallowest pairs that account for all crossings (cover.c).
 *   4. If some overlap is deeper than the margin, start again with a wider one. If that takes in too many triangles,
 *      push along the area vector of the crossings instead (deep_overlap.c).
 *
 * A level heightfield is a plane, and needs none of this. */
#include "mesh_mesh.h"

#include "../mesh/mesh_arrays.h"
#include "two_meshes.h"

/* About the square of a triangle's length, if they are spread evenly over the sides of their box. */
static double grain_of(const MeshTree *tree)
{
    Vec3 half = extents_of_node(tree->arrays.tree);
    return 8 * (half.x * half.y + half.y * half.z + half.z * half.x) / tree->arrays.triangle_count;
}

/* The first mesh against all of the heightfield's frame that is under some height. */
static void collide_with_level(const TwoMeshes *query, double height, Manifold *manifold)
{
    const MeshSide side = ods_side_of(query, 0, 0);
    LocalContact found[MAX_CONTACTS];
    double offset = (height - transform(&query->poses[0], side.origin).y) * side.scale;
    int count = query->kernel->find_submerged(&side, &query->poses[0].rotation.row[1], offset, found, query->arena);
    ods_place_mesh_contacts(query, 0, found, count, manifold);
}

/* A heightfield is solid. If the surfaces do not cross, any one vertex tells whether the mesh is in it. */
static void lift_if_buried(const TwoMeshes *query, Manifold *manifold)
{
    Vec3 corner = transform(&query->poses[0], corner_of(&query->trees[0].arrays, 0, 0));
    const TriangleSource *source = query->shapes[1].source;
    if (!islessequal(corner.y, query->field.top) || isless(ods_region_around(query, 0, 0).high.y, source->field.bottom))
        return;
    double surface = ods_height_of_surface(source, corner);
    if (corner.y < surface - 2 * NUDGE * query->size) collide_with_level(query, surface, manifold);
}

/* What the rounds of one query share. */
typedef struct {
    double margin, first_margin;
    bool is_two_sided[2];
    bool is_done;
    int coarse;
    LocalContact chosen[MAX_MESH_CONTACTS];
    int count;
} Rounds;

/* A fine mesh has many features within a given margin, so it starts with less. */
static void plan_rounds(const TwoMeshes *query, Rounds *rounds)
{
    const double grains[2] = {grain_of(&query->trees[0]), grain_of(&query->trees[1])};
    rounds->coarse = grains[1] >= grains[0];
    rounds->margin = rounds->first_margin =
        clamp(MARGIN_IN_TRIANGLES * sqrt(grains[1 - rounds->coarse]) / query->size, 2 * SLACK, FIRST_MARGIN);
}

/* Faces that lie exactly in one plane, as in a neat stack, would cross or not as rounding has it. So one mesh is
 * nudged, by a part of the band and in no special direction. */
static NearParts open_near_parts(const TwoMeshes *query, const Rounds *rounds)
{
    bool is_first = rounds->margin == rounds->first_margin;
    NearParts parts = {
        {ods_side_of(query, rounds->coarse, rounds->coarse), ods_side_of(query, 1 - rounds->coarse, rounds->coarse)},
        query->settings.yes_or_no ? 0 : rounds->margin,
        is_first,
        is_first ? MAX_FIRST_PAIRS : MAX_WIDER_PAIRS,
        .arena = query->arena};
    for (int side = 0; side < 2; side++) parts.sides[side].is_two_sided = rounds->is_two_sided[side];
    parts.sides[COARSE].origin = add_scaled(parts.sides[COARSE].origin, SKEW_VECTOR, NUDGE * query->size);
    return parts;
}

static void find_contacts_of_round(const TwoMeshes *query, Rounds *rounds, NearParts *parts, PointList *points)
{
    for (int side = 0; side < 2 && !parts->is_first_round && !parts->is_cut_short; side++)
        rounds->is_two_sided[side] = rounds->is_two_sided[side] || ods_is_wound_inconsistently(parts, side);
    if (rounds->is_two_sided[COARSE] != parts->sides[COARSE].is_two_sided ||
        rounds->is_two_sided[FINE] != parts->sides[FINE].is_two_sided) {
        *parts = open_near_parts(query, rounds); /* which pairs more triangles */
        query->kernel->find_near_parts(parts);
    }
    rounds->is_done = !parts->is_cut_short && ods_add_feature_contacts(query->kernel, parts, points);
    if (rounds->is_done || (!parts->is_cut_short && rounds->margin < MAX_MARGIN)) return;

    if (points->count == 0) /* those of the round before are still right */
        for (const LocalContact *point = rounds->chosen; point < rounds->chosen + rounds->count; point++)
            add_point(points, position_of(point), normal_at(point), point->depth, point->triangle,
                      point->other_triangle);
    if (parts->is_cut_short || points->count == 0) ods_add_deep_contacts(query->kernel, parts, points);
    rounds->is_done = true;
}

static bool find_a_crossing(const MeshMeshKernel *kernel, NearParts *parts)
{
    kernel->find_near_parts(parts);
    if (!parts->arena->failed) kernel->find_crossings(parts, 0, 1);
    return parts->crossings.count > 0;
}

/* For a yes or a no, the first few pairs are tried by themselves. */
static bool do_surfaces_cross(const TwoMeshes *query, const Rounds *rounds, NearParts *parts)
{
    if (!query->settings.yes_or_no) return find_a_crossing(query->kernel, parts);
    parts->most_pairs = FEW_PAIRS;
    if (find_a_crossing(query->kernel, parts) || !parts->is_cut_short) return parts->crossings.count > 0;
    *parts = open_near_parts(query, rounds);
    return find_a_crossing(query->kernel, parts);
}

static void search_trees(const TwoMeshes *query, Rounds *rounds)
{
    NearParts parts = open_near_parts(query, rounds);
    PointList points = {.arena = query->arena};
    bool crosses = do_surfaces_cross(query, rounds, &parts);
    if (crosses && query->settings.yes_or_no) {
        const Crossing *crossing = parts.crossings.at;
        add_mesh_contact(&parts, crossing->triangles, crossing->points[FINE], crossing->normals[FINE], 0, &points);
    } else if (!query->arena->failed &&
               (parts.is_cut_short || (crosses && !query->kernel->add_flat_contacts(&parts, &points)))) {
        find_contacts_of_round(query, rounds, &parts, &points);
    }
    const ShapeBounds unit_ball = {{0, 0, 0}, 1, 1, 1};
    rounds->count = ods_choose_contacts(&unit_ball, &points, query->settings.limit, rounds->chosen);

    int tested = 0;
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < parts.packs[side].count; i++) tested += count_bits(parts.packs[side].at[i]->near);
    Counters *counters = &query->collider->counters;
    tally(counters, COUNT_TRIANGLES_NEAR, (uint64_t)parts.triangles_read);
    tally(counters, COUNT_TRIANGLES_PRUNED, (uint64_t)(parts.triangles_read - tested));
    tally(counters, COUNT_TRIANGLES_TESTED, (uint64_t)tested);
}

static Status run_round(TwoMeshes *query, Rounds *rounds, Manifold *manifold)
{
    bool has_field = query->shapes[1].kind == SHAPE_HEIGHTFIELD;
    bool is_first = rounds->first_margin == 0;
    double margin = is_first ? FIRST_MARGIN : rounds->margin;
    rounds->is_done = true;
    Status status = has_field ? ods_gather_field(query, margin) : STATUS_OK;
    if (status != STATUS_OK || (has_field && query->field.count == 0)) return status;
    if ((status = ods_find_tree_of(query, query->smaller, margin)) != STATUS_OK) return status;
    if (has_field && query->field.is_level && query->field.is_floor) {
        collide_with_level(query, query->field.top, manifold);
        return STATUS_OK;
    }
    status = ods_find_tree_of(query, 1 - query->smaller, margin);
    if (status != STATUS_OK || !query->trees[0].arrays.tree || !query->trees[1].arrays.tree) return status;

    if (is_first) plan_rounds(query, rounds);
    search_trees(query, rounds);
    if (rounds->is_done) ods_place_mesh_contacts(query, rounds->coarse, rounds->chosen, rounds->count, manifold);
    if (is_first && rounds->is_done && rounds->count == 0 && has_field) lift_if_buried(query, manifold);
    return STATUS_OK;
}

static Status add_overlap_contacts(TwoMeshes *query, Manifold *manifold)
{
    Status status = STATUS_OK;
    Rounds rounds;
    rounds.first_margin = 0;
    rounds.is_two_sided[0] = rounds.is_two_sided[1] = rounds.is_done = false;
    rounds.count = rounds.coarse = 0;
    for (rounds.margin = 0; status == STATUS_OK && !rounds.is_done; rounds.margin *= MARGIN_GROWTH) {
        arena_open(query->arena);
        status = run_round(query, &rounds, manifold);
        status = query->arena->failed ? STATUS_NO_MEMORY : status;
        if (query->arena->chunks) ods_arena_close(query->arena);
    }
    return status;
}

Status ods_collide_two_meshes(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold)
{
    Arena arena;
    TwoMeshes query;
    bool may_meet;
    query.settings = settings;
    query.arena = &arena;
    Status status = ods_open_two_meshes(collider, shapes, &query, &may_meet);
    if (status != STATUS_OK) return status;
    count_answer(collider, may_meet ? COUNT_SEARCHES : COUNT_WITHOUT_HULLS);
    if (may_meet) status = add_overlap_contacts(&query, manifold);
    bool wants_distance = settings.max_separation > 0 && manifold->count == 0 && query.size > 0;
    return status == STATUS_OK && wants_distance ? ods_add_closest_points(&query, manifold) : status;
}
