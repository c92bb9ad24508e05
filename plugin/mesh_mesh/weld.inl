/* Welds the paired triangles of one mesh, so that each of their vertices and edges is listed once and knows its
 * neighbours. Corners are one if their bits are, whatever their indices. A neighbour that this misses only leaves more
 * for active_features.inl to rule out. */
#pragma once
#include "packs.inl"

/* Eight edges. An open one has the same wing twice. */
typedef struct {
    VecBlock tails, heads;
    VecBlock wings[2]; /* the third corner of each triangle; in the end, the unit vector into it, square to the edge */
    VecBlock along;
    float lengths[LANES];
} EdgeBlock;

/* Where a vertex or an edge was first met. */
typedef struct {
    int32_t slot;
    int32_t feature; /* of that triangle */
} FeatureOrigin;

typedef struct {
    FeatureOrigin origin;
    int32_t first_spoke; /* an edge's number times two, plus one if the vertex is its head; or -1 */
} WeldedVertex;

typedef struct {
    FeatureOrigin origin;
    int32_t ends[2];
    int32_t next_spokes[2]; /* of its tail and of its head */
} WeldedEdge;

typedef struct {
    VecBlock *positions;
    WeldedVertex *vertices;
    EdgeBlock *edge_blocks;
    WeldedEdge *edges;
    int vertex_count, edge_count;
    int32_t *table; /* of the vertices, by a hash of their positions */
    uint32_t mask;
} Weld;

ALWAYS_INLINE int weld_corner(Weld *weld, const VecBlock *corners, FeatureOrigin origin)
{
    int lane = lane_of(origin.slot);
    const float parts[3] = {corners->x[lane] + 0.0f, corners->y[lane] + 0.0f, corners->z[lane] + 0.0f}; /* without -0 */
    uint32_t bits[3];
    memcpy(bits, parts, sizeof bits);
    uint32_t place =
        (uint32_t)(stirred(bits[0] + ((uint64_t)bits[1] << 16), (uint64_t)bits[2] << 32) >> 8) & weld->mask;
    for (int vertex; (vertex = weld->table[place]) >= 0; place = (place + 1) & weld->mask) {
        const VecBlock *block = &weld->positions[block_of(vertex)];
        if (block->x[lane_of(vertex)] == parts[0] && block->y[lane_of(vertex)] == parts[1] &&
            block->z[lane_of(vertex)] == parts[2])
            return vertex;
    }
    int vertex = weld->table[place] = weld->vertex_count++;
    block_copy(&weld->positions[block_of(vertex)], lane_of(vertex), corners, lane);
    weld->vertices[vertex] = (WeldedVertex){origin, -1};
    return vertex;
}

/* A twin is among the newest few spokes, unless the vertex is the hub of a very large fan. */
ALWAYS_INLINE int edge_between(const Weld *weld, int tail, int head)
{
    int spoke = weld->vertices[tail].first_spoke;
    for (int i = 0; spoke >= 0 && i < MAX_SPOKES_TO_TRY; i++, spoke = weld->edges[spoke / 2].next_spokes[spoke & 1])
        if (weld->edges[spoke >> 1].ends[~spoke & 1] == head) return spoke >> 1;
    return -1;
}

ALWAYS_INLINE void weld_edge(Weld *weld, const TrianglePack *pack, int slot, int k, const int vertices[3])
{
    int tail = vertices[k];
    int head = vertices[(k + 1) % 3];
    int edge = edge_between(weld, tail, head);
    if (edge < 0) {
        edge = weld->edge_count++;
        weld->edges[edge] = (WeldedEdge){
            {slot, FIRST_EDGE + k}, {tail, head}, {weld->vertices[tail].first_spoke, weld->vertices[head].first_spoke}};
        weld->vertices[tail].first_spoke = 2 * edge;
        weld->vertices[head].first_spoke = 2 * edge + 1;
        EdgeBlock *block = &weld->edge_blocks[block_of(edge)];
        block_copy(&block->tails, lane_of(edge), &pack->corners[k], lane_of(slot));
        block_copy(&block->heads, lane_of(edge), &pack->corners[(k + 1) % 3], lane_of(slot));
        block_copy(&block->wings[0], lane_of(edge), &pack->corners[(k + 2) % 3], lane_of(slot));
    }
    block_copy(&weld->edge_blocks[block_of(edge)].wings[1], lane_of(edge), &pack->corners[(k + 2) % 3], lane_of(slot));
}

/* Spare lanes become 0. */
ALWAYS_INLINE Lanes3 load_first(const VecBlock *block, int count)
{
    return lanes3_select(lanes_first(count), lanes3_load(block), lanes3_of_vec((Vec3){0, 0, 0}));
}

ALWAYS_INLINE void finish_edges(EdgeBlock *block, int count)
{
    Lanes3 tails = load_first(&block->tails, count);
    Lanes3 heads = load_first(&block->heads, count);
    Lanes3 along = lanes3_unit(lanes3_sub(heads, tails));
    lanes3_store(&block->tails, tails);
    lanes3_store(&block->heads, heads);
    lanes3_store(&block->along, along);
    lanes_store(block->lengths, lanes3_dot(lanes3_sub(heads, tails), along));
    for (int i = 0; i < 2; i++) {
        Lanes3 wing = lanes3_sub(load_first(&block->wings[i], count), tails);
        lanes3_store(&block->wings[i], lanes3_unit(lanes3_cross(lanes3_cross(along, wing), along)));
    }
}

/* Fails if memory is short. */
NEVER_INLINE bool weld_side(const NearParts *parts, int side, Weld *weld)
{
    int corners = 0;
    for (int i = 0; i < parts->packs[side].count; i++) corners += 3 * count_bits(parts->packs[side].at[i]->paired);
    Arena *arena = parts->arena;
    uint32_t mask = (uint32_t)mask_for_indexes(corners | 1);
    *weld = (Weld){arena_take(arena, blocks_for(corners), sizeof *weld->positions),
                   arena_take(arena, corners, sizeof *weld->vertices),
                   arena_take(arena, blocks_for(corners), sizeof *weld->edge_blocks),
                   arena_take(arena, corners, sizeof *weld->edges),
                   0,
                   0,
                   arena_take(arena, (int)mask + 1, sizeof *weld->table),
                   mask};
    if (arena->failed || corners == 0) return false;
    memset(weld->table, -1, ((size_t)mask + 1) * sizeof *weld->table);
    for (int i = 0; i < parts->packs[side].count; i++)
        for (unsigned bits = parts->packs[side].at[i]->paired; bits; bits &= bits - 1) {
            const TrianglePack *pack = parts->packs[side].at[i];
            int slot = LANES * i + lowest_bit(bits);
            int vertices[3];
            for (int k = 0; k < 3; k++) vertices[k] = weld_corner(weld, &pack->corners[k], (FeatureOrigin){slot, k});
            for (int k = 0; k < 3; k++) weld_edge(weld, pack, slot, k, vertices);
        }
    for (int i = 0; i < weld->edge_count; i += LANES)
        finish_edges(&weld->edge_blocks[block_of(i)], weld->edge_count - i);
    VecBlock *last = &weld->positions[block_of(weld->vertex_count - 1)];
    lanes3_store(last, load_first(last, lane_of(weld->vertex_count - 1) + 1));
    return true;
}
