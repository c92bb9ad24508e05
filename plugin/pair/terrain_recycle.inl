/* Answers about a hull on terrain from the last real one, while the triangles near it are as they were. */
#pragma once
#include "recycle.inl"
#include "terrain_search.inl"

static inline uint64_t rotated_bits(uint64_t bits, int places) { return bits << places | bits >> (64 - places); }

/* Of the triangles' numbers and corners, in order. Each coordinate has a chain of its own, so that they overlap. */
static uint64_t fingerprint_of_triangles(Triangles near)
{
    uint64_t chains[4] = {1, 2, 3, (uint64_t)near.count};
    for (const Triangle *triangle = near.at; triangle < near.at + near.count; triangle++) {
        for (size_t i = 0; i < 9; i++) {
            uint64_t word;
            memcpy(&word, (const char *)triangle->corners + i * sizeof word, sizeof word);
            chains[i % 3] = rotated_bits((chains[i % 3] ^ word) * UINT64_C(0x9E3779B97F4A7C15), 29);
        }
        chains[3] = (chains[3] + (uint32_t)triangle->index) * UINT64_C(0xD6E8FEB86659FD93);
    }
    return mix_bits(mix_bits(mix_bits(chains[3], chains[0]), chains[1]), chains[2]);
}

/* How a hull has moved over the terrain, about its mean. */
typedef struct {
    NativeVec3 shift;
    NativeVec3 change[3]; /* of its basis */
    double total;         /* no point of it has moved farther */
} Travel;

ALWAYS_INLINE Travel travel_since(const TerrainMemory *memory, const Placement *geom)
{
    Travel travel;
    NativeVec3 mean = v_add(v_combine(geom->basis, v_load(memory->mean)), geom->position);
    travel.shift = v_sub(mean, v_load(memory->position));
    for (int i = 0; i < 3; i++) travel.change[i] = v_sub(geom->basis[i], v_load_floats(memory->basis[i]));
    /* The remembered basis has been rounded to floats. */
    travel.total = v_length(travel.shift) + (turn_of(travel.change) + 2 * FLOAT_ROUNDING) * memory->radius;
    return travel;
}

static void remember_answer(const TerrainAnswer *answer, int limit, double recycle_distance, TerrainMemory *memory)
{
    memory->limit = limit;
    memory->count = answer->count;
    if (answer->count == 0) {
        memory->tolerance = min(answer->gap, memory->leeway);
    } else if (answer->count <= MAX_RECYCLED_CONTACTS) {
        memory->tolerance = min(recycle_distance * memory->radius, RECYCLED_SHARE * answer->contacts[0].depth);
        memory->tolerance = min(answer->behind, memory->tolerance);
        memcpy(memory->contacts, answer->contacts, (size_t)answer->count * sizeof *answer->contacts);
    } else {
        memory->tolerance = 0;
    }
}

/* A depth along a normal is no proof that the two still meet: the hull may have slipped off the triangle's side. */
static bool still_crosses(const TerrainQuery *query, int slot)
{
    Site site = empty_site(query);
    PlacedTriangle triangle;
    Overlap overlap;
    return site.heights && slot < query->near.count &&
           place_triangle(&query->near.at[slot], &query->into_hull, &triangle) && faces_hull(&site, &triangle) &&
           crosses_triangle(&site, &triangle, v_of((Vec3){0, 0, 0}), &overlap);
}

/* The points move with the hull, and the normals stay with the terrain. */
static bool recycle_contacts(const TerrainQuery *query, const TerrainMemory *memory, const Travel *travel,
                             TerrainAnswer *answer)
{
    if (memory->limit != query->demand.limit || !still_crosses(query, memory->contacts[0].triangle)) return false;
    const NativeVec3 old_basis[3] = {v_load_floats(memory->basis[0]), v_load_floats(memory->basis[1]),
                                     v_load_floats(memory->basis[2])};
    TerrainPoint *contacts = answer->contacts;
    int count = 0;
    int deepest = 0;
    for (const TerrainPoint *old = memory->contacts; old < memory->contacts + memory->count; old++) {
        NativeVec3 normal = v_combine(old_basis, normal_at(old));
        NativeVec3 moved = v_add(travel->shift, v_combine(travel->change, v_sub(position_of(old), query->mean)));
        double depth = old->depth - v_dot(normal, moved);
        if (depth < 0 || old->triangle >= query->near.count) continue;
        set_terrain_point(&contacts[count], position_of(old), v_combine(query->into_hull.basis, normal), depth,
                          old->triangle, -1);
        deepest = contacts[count].depth > contacts[deepest].depth ? count : deepest;
        count++;
    }
    if (count == 0) return false;
    TerrainPoint first = contacts[deepest];
    contacts[deepest] = contacts[0];
    contacts[0] = first;
    answer->count = count;
    return true;
}
