/* Finds out whether a mesh's winding can be trusted, from its near triangles. */
#include "near_parts.h"

/* An edge that runs one way, in an open-addressed table. Corners go by the hashes of their positions. */
typedef struct {
    uint64_t key;     /* 0 in a free slot */
    uint64_t reverse; /* the key of the edge that runs back */
    uint64_t third;   /* corner of its triangle, which tells a second triangle from a copy */
    bool is_shared;
} DirectedEdge;

static DirectedEdge *slot_of_edge(DirectedEdge *table, uint64_t mask, uint64_t key)
{
    uint64_t slot = key >> 32 & mask;
    while (table[slot].key && table[slot].key != key) slot = (slot + 1) & mask;
    return &table[slot];
}

static void enter_triangle(DirectedEdge *table, uint64_t mask, const TrianglePack *pack, int lane)
{
    uint64_t corners[3];
    for (int k = 0; k < 3; k++) {
        Fingerprint hash = {{0, 1, 2}};
        add_vector(&hash, add(block_get(&pack->corners[k], lane), (Vec3){0, 0, 0})); /* which turns -0 into 0 */
        corners[k] = finished(hash);
    }
    for (int k = 0; k < 3; k++) {
        uint64_t head = corners[(k + 1) % 3];
        const DirectedEdge edge = {(corners[k] + 2 * head) | 1, (head + 2 * corners[k]) | 1, corners[(k + 2) % 3],
                                   false};
        DirectedEdge *slot = slot_of_edge(table, mask, edge.key);
        if (slot->key) slot->is_shared |= slot->third != edge.third;
        else *slot = edge;
    }
}

bool ods_is_wound_inconsistently(const NearParts *parts, int side)
{
    int count = 0;
    for (int i = 0; i < parts->packs[side].count; i++) count += count_bits(parts->packs[side].at[i]->near);
    uint64_t mask = (uint64_t)mask_for_indexes(4 * count + 1);
    DirectedEdge *table = arena_take(parts->arena, (int)mask + 1, sizeof *table);
    if (!table) return false;
    memset(table, 0, ((size_t)mask + 1) * sizeof *table);
    for (int i = 0; i < parts->packs[side].count; i++)
        for (unsigned bits = parts->packs[side].at[i]->near; bits; bits &= bits - 1)
            enter_triangle(table, mask, parts->packs[side].at[i], lowest_bit(bits));
    for (uint64_t i = 0; i <= mask; i++)
        if (table[i].is_shared && !slot_of_edge(table, mask, table[i].reverse)->key) return true;
    return false;
}
