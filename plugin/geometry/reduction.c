#include "reduction.h"

#include "spanning.h"

/* A run of the points, with its leader first. */
typedef struct {
    LocalContact *points;
    int count;
    int others[MAX_CONTACTS - 1]; /* the contacts that go with the leader */
    int other_count;
} Group;

/* The points that are in no group yet, each with its squared distance from the nearest contact so far. */
typedef struct {
    LocalContact *points;
    float *spreads;
    int count;
} Pool;

static inline void swap_points(Pool *pool, int a, int b)
{
    LocalContact point = pool->points[a];
    float spread = pool->spreads[a];
    pool->points[a] = pool->points[b];
    pool->spreads[a] = pool->spreads[b];
    pool->points[b] = point;
    pool->spreads[b] = spread;
}

/* The deepest point at first. After that, one that is deep and also far from the contacts so far: if there are more
 * normals than the caller has room for, they must not all come from around one bump. */
static int next_seed(const ShapeBounds *bounds, const Pool *pool)
{
    int seed = 0;
    double best = -1;
    for (int i = 0; i < pool->count; i++) {
        double score = pool->spreads[i] * (pool->points[i].depth + CLIP_NOISE * bounds->radius);
        seed = score > best ? i : seed;
        best = max(score, best);
    }
    return seed;
}

/* The deepest point leads the group. But among many groups, each may get only that one. Those of nested cups would then
 * all lie on the rim, so there the seed leads if it is nearly as deep. */
static Group take_group(const ShapeBounds *bounds, Pool *pool, bool is_among_many)
{
    int seed = next_seed(bounds, pool);
    Vec3 normal = normal_at(&pool->points[seed]);
    int count = 0;
    int deepest = 0;
    for (int i = 0; i < pool->count; i++) {
        if (!is_same_normal(normal_at(&pool->points[i]), normal)) continue;
        if (i != count) swap_points(pool, i, count);
        seed = seed == i ? count : seed;
        deepest = pool->points[count].depth > pool->points[deepest].depth ? count : deepest;
        count++;
    }
    bool seed_leads = is_among_many && pool->points[seed].depth > NEARLY_AS_DEEP * pool->points[deepest].depth;
    swap_points(pool, 0, seed_leads ? seed : deepest);
    Group group = {.points = pool->points, .count = count};
    *pool = (Pool){pool->points + count, pool->spreads + count, pool->count - count};
    return group;
}

/* In radii. A turn of the normal counts like a shift of the point. */
static void spread_from(const ShapeBounds *bounds, const LocalContact *contact, Pool *pool)
{
    double scale = 1 / (bounds->radius * bounds->radius);
    for (int i = 0; i < pool->count; i++) {
        Vec3 shift = sub(position_of(&pool->points[i]), position_of(contact));
        Vec3 turn = sub(normal_at(&pool->points[i]), normal_at(contact));
        pool->spreads[i] = (float)min(dot(shift, shift) * scale + dot(turn, turn), pool->spreads[i]);
    }
}

static void span_group(const ShapeBounds *bounds, Group *group, Arena *arena)
{
    int block_count = blocks_for(group->count);
    VecBlock *positions = arena_take(arena, block_count, sizeof *positions);
    float *depths = arena_take(arena, block_count * LANES, sizeof *depths);
    if (arena->failed) return;
    lanes3_store(&positions[block_count - 1], lanes3_of_vec(position_of(group->points)));
    lanes_store(depths + (ptrdiff_t)(block_count - 1) * LANES, lanes_splat(LANES_LOWEST));
    for (int i = 0; i < group->count; i++) {
        block_set(&positions[block_of(i)], lane_of(i), position_of(&group->points[i]));
        depths[i] = group->points[i].depth;
    }
    Candidates candidates = {positions, depths, block_count, spacing_for(bounds)};
    Choice choice = {v_of(normal_at(group->points)), &candidates, 0, depths[0], false};
    group->other_count = pick_contacts(&choice, v_of(position_of(group->points)), group->others);
}

int ods_choose_contacts(const ShapeBounds *bounds, const PointList *points, int limit,
                        LocalContact chosen[MAX_MESH_CONTACTS])
{
    if (points->count == 1) chosen[0] = points->at[0];
    if (points->count <= 1) return points->count;

    const float farthest = 8; /* two diameters, of the hull and of the unit sphere, squared */
    Arena *arena = points->arena;
    Group groups[MAX_MESH_CONTACTS];
    Pool pool = {points->at, arena_take(arena, points->count, sizeof(float)), points->count};
    if (!pool.spreads) return 0;
    for (int i = 0; i < pool.count; i++) pool.spreads[i] = farthest;
    int count = 0;
    for (; count < limit && pool.count > 0; count++) {
        groups[count] = take_group(bounds, &pool, count >= 2);
        chosen[count] = groups[count].points[0];
        spread_from(bounds, &chosen[count], &pool);
    }
    int group_count = count;
    for (int rank = 0; rank < MAX_CONTACTS - 1; rank++)
        for (Group *group = groups; group < groups + group_count && count < limit; group++) {
            if (rank == 0 && group->count > 1) span_group(bounds, group, arena);
            if (rank >= group->other_count) continue;
            chosen[count] = group->points[group->others[rank]];
            memcpy(chosen[count++].normal, group->points[0].normal, sizeof chosen->normal);
        }
    return count;
}

/* ---- a patch. Its points lie around the first, and their depths run up from 0 to its range. ---- */

void ods_open_patch(ContactPatch *patch, const ContactPoint *first, double size, double max_separation, Arena *arena)
{
    *patch = (ContactPatch){vec_of(first->position),
                            vec_of(first->normal),
                            first->depth,
                            clamp(first->depth + max_separation, 0, size),
                            size,
                            {.arena = arena}};
    add_point(&patch->points, (Vec3){0, 0, 0}, patch->normal, patch->range, first->features[1], NO_FEATURE);
}

void ods_offer_to_patch(ContactPatch *patch, Vec3 position, double depth, int32_t feature)
{
    double rank = min(depth - patch->depth, 0) + patch->range;
    if (rank >= 0) add_point(&patch->points, sub(position, patch->position), patch->normal, rank, feature, NO_FEATURE);
}

/* Between parallel faces any point is the closest. So the first place goes to a corner, which spans more. */
static void put_corner_first(ContactPatch *patch)
{
    LocalContact *corner = patch->points.at;
    for (LocalContact *point = corner; point < patch->points.at + patch->points.count; point++)
        if (point->depth >= patch->range - DEEP_ENOUGH * patch->size &&
            squared_length(position_of(point)) > squared_length(position_of(corner)))
            corner = point;
    corner->depth = (float)(patch->range + DEEP_ENOUGH * patch->size);
}

void ods_finish_patch(ContactPatch *patch, const Pose *frame, Manifold *manifold)
{
    if (patch->points.count > 0) put_corner_first(patch);
    LocalContact chosen[MAX_MESH_CONTACTS];
    const ShapeBounds bounds = {{0, 0, 0}, patch->size, patch->size, patch->size};
    int count = ods_choose_contacts(&bounds, &patch->points, MAX_CONTACTS, chosen);
    manifold->count = 0;
    for (int i = 0; i < count; i++) {
        double depth =
            patch->depth - (i > 0 ? clamp(patch->range - chosen[i].depth, 0, patch->range * (1 - FLOAT_ROUNDING)) : 0);
        add_in_frame(manifold, frame, add(patch->position, position_of(&chosen[i])), patch->normal, depth)
            ->features[1] = chosen[i].triangle;
    }
}
