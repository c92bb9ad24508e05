/* Repeats the last answer about a hull on terrain, while nothing that it depends on has changed. That is the case for a
 * body that sleeps. Terrain reports no edits, so its near triangles are gathered on every call, and compared. */
#pragma once
#include "../convex/motion.inl"
#include "cache_entry.h"
#include "hull_mesh.c"

/* Of the triangles' numbers and corners, in order. Each coordinate has a chain of its own, so that they overlap. */
static uint64_t fingerprint_of_triangles(Triangles near)
{
    uint64_t chains[4] = {1, 2, 3, (uint64_t)near.count};
    for (const Triangle *triangle = near.at; triangle < near.at + near.count; triangle++) {
        for (size_t i = 0; i < 9; i++) {
            uint64_t word;
            memcpy(&word, (const char *)triangle->corners + i * sizeof word, sizeof word);
            chains[i % 3] = stirred(chains[i % 3], word);
        }
        chains[3] = (chains[3] + (uint32_t)triangle->index) * UINT64_C(0xD6E8FEB86659FD93);
    }
    return mix_bits(mix_bits(mix_bits(chains[3], chains[0]), chains[1]), chains[2]);
}

/* Of all that an answer depends on, but for the pose. */
static uint64_t fingerprint_of_query(const MeshQuery *query, const StoredHull *stored)
{
    uint64_t shapes = mix_bits(fingerprint_of_triangles(query->near), stored->fingerprint);
    return mix_bits(shapes, 2 * (uint64_t)query->settings.limit + query->is_buried);
}

static bool recall_contacts(const MeshCacheEntry *entry, uint64_t fingerprint, MeshAnswer *answer)
{
    if (!entry->has_answer || entry->fingerprint != fingerprint) return false;
    answer->reach = 0;
    answer->count = entry->count;
    memcpy(answer->contacts, entry->contacts, (size_t)entry->count * sizeof *entry->contacts);
    return true;
}

static void remember_contacts(const MeshAnswer *answer, uint64_t fingerprint, MeshCacheEntry *entry)
{
    entry->has_answer = answer->count <= MAX_RECYCLED_CONTACTS && answer->reach == 0;
    if (!entry->has_answer) return;
    entry->fingerprint = fingerprint;
    entry->count = answer->count;
    memcpy(entry->contacts, answer->contacts, (size_t)answer->count * sizeof *answer->contacts);
}
