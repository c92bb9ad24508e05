/* Chooses contacts among points that have several normals. Points with one normal form a group, which gets up to four
 * contacts that span it. Every group gets one contact before any gets two. */
#pragma once
#include "../geometry/reduce.h"
#include "hull_internal_edges.c"

/* A run of the points, with the deepest first. */
typedef struct {
    MeshPoint *points;
    int count;
    int others[MAX_CONTACTS - 1]; /* the contacts that go with the deepest */
    int other_count;
} Group;

/* The points that are in no group yet, each with its squared distance from the nearest contact so far. */
typedef struct {
    MeshPoint *points;
    float *spreads;
    int count;
} Pool;

static inline void swap_points(Pool *pool, int a, int b)
{
    MeshPoint point = pool->points[a];
    float spread = pool->spreads[a];
    pool->points[a] = pool->points[b];
    pool->spreads[a] = pool->spreads[b];
    pool->points[b] = point;
    pool->spreads[b] = spread;
}

/* The deepest point at first. After that, one that is deep and also far from the contacts so far: if there are more
 * normals than the caller has room for, they must not all come from around one bump. */
static int next_seed(const HullAndTriangles *local, const Pool *pool)
{
    int seed = 0;
    double best = -1;
    for (int i = 0; i < pool->count; i++) {
        double score = pool->spreads[i] * (pool->points[i].depth + local->noise);
        seed = score > best ? i : seed;
        best = max(score, best);
    }
    return seed;
}

static Group take_group(const HullAndTriangles *local, Pool *pool)
{
    NativeVec3 normal = normal_at(&pool->points[next_seed(local, pool)]);
    int count = 0;
    int deepest = 0;
    for (int i = 0; i < pool->count; i++) {
        if (!is_same_normal(normal_at(&pool->points[i]), normal)) continue;
        if (i != count) swap_points(pool, i, count);
        deepest = pool->points[count].depth > pool->points[deepest].depth ? count : deepest;
        count++;
    }
    swap_points(pool, 0, deepest);
    Group group = {.points = pool->points, .count = count};
    *pool = (Pool){pool->points + count, pool->spreads + count, pool->count - count};
    return group;
}

/* In radii. A turn of the normal counts like a shift of the point. */
static void spread_from(const HullAndTriangles *local, const MeshPoint *contact, Pool *pool)
{
    double scale = 1 / (local->hull->bounds.radius * local->hull->bounds.radius);
    for (int i = 0; i < pool->count; i++) {
        NativeVec3 shift = v_sub(position_of(&pool->points[i]), position_of(contact));
        NativeVec3 turn = v_sub(normal_at(&pool->points[i]), normal_at(contact));
        pool->spreads[i] = (float)min(v_dot(shift, shift) * scale + v_dot(turn, turn), pool->spreads[i]);
    }
}

static void span_group(const HullAndTriangles *local, Group *group)
{
    int block_count = blocks_for(group->count);
    VecBlock *positions = arena_take(local->arena, block_count, sizeof *positions);
    float *depths = arena_take(local->arena, block_count * LANES, sizeof *depths);
    if (local->arena->failed) return;
    lanes3_store(&positions[block_count - 1], lanes3_of(position_of(group->points)));
    lanes_store(depths + (ptrdiff_t)(block_count - 1) * LANES, lanes_splat(LANES_LOWEST));
    for (int i = 0; i < group->count; i++) {
        block_set(&positions[block_of(i)], lane_of(i), v_plain(position_of(&group->points[i])));
        depths[i] = group->points[i].depth;
    }
    Candidates candidates = {positions, depths, block_count, spacing_for(local->hull)};
    Choice choice = {normal_at(group->points), &candidates, 0, depths[0], false};
    group->other_count = pick_contacts(&choice, position_of(group->points), group->others);
}

/* Returns how many it chose. The deepest is first. The points are put in another order. */
static int choose_contacts(const HullAndTriangles *local, const PointList *points, int limit,
                           MeshPoint chosen[MAX_MESH_CONTACTS])
{
    const float farthest = 8; /* two diameters, of the hull and of the unit sphere, squared */
    Group groups[MAX_MESH_CONTACTS];
    Pool pool = {points->at, arena_take(local->arena, points->count, sizeof(float)), points->count};
    if (!pool.spreads) return 0;
    for (int i = 0; i < pool.count; i++) pool.spreads[i] = farthest;
    int count = 0;
    for (; count < limit && pool.count > 0; count++) {
        groups[count] = take_group(local, &pool);
        chosen[count] = groups[count].points[0];
        spread_from(local, &chosen[count], &pool);
    }
    int group_count = count;
    for (int rank = 0; rank < MAX_CONTACTS - 1; rank++)
        for (Group *group = groups; group < groups + group_count && count < limit; group++) {
            if (rank == 0 && group->count > 1) span_group(local, group);
            if (rank >= group->other_count) continue;
            chosen[count] = group->points[group->others[rank]];
            memcpy(chosen[count++].normal, group->points[0].normal, sizeof chosen->normal);
        }
    return count;
}
