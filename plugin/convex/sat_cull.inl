/* Lists the faces and edges of one hull that could still beat the best axis.
 *
 * Along a normal of this hull, the other hull overlaps at least as deeply as anything inside it does. Two
 * such things serve: its inscribed sphere (P. Terdiman; for edges, E. Catto) and the best axis's witness
 * (D. Gregorius). Both bounds are exact, so culling changes no result beyond rounding. */
#pragma once
#include "../base/assertions.h"
#include "query.inl"

/* A ball inside the other hull. A direction stays only if the ball's centre is higher than `level`. */
typedef struct {
    Lanes3 center;
    Lanes level;
} InnerBall;

/* A mask of the faces that a ball cannot cull. */
ALWAYS_INLINE Lanes face_stays(const PlaneBlock *planes, const InnerBall *ball)
{
    return lanes_above(height_over(planes, ball->center), ball->level);
}

/* Over an arc, the height is x cos(t) + y sin(t), and each term is bounded alone. The exact maximum culls a little
 * more, but not enough to pay for itself. */
ALWAYS_INLINE Lanes arc_stays(const ArcBlock *arcs, const InnerBall *ball)
{
    Lanes x = height_over(&arcs->mid, ball->center);
    Lanes y = lanes_abs(height_over(&arcs->tangent, ball->center));
    Lanes most =
        lanes_add(lanes_max(x, lanes_mul(x, lanes_load(arcs->cos_half))), lanes_mul(y, lanes_load(arcs->sin_half)));
    return lanes_above(most, ball->level);
}

/* Up to eight blocks that go together, and a bit for each of their entries. A loop over the bits of each block would
 * mispredict once for each. */
typedef struct {
    const int32_t *blocks;
    int count;
} Batch;

/* A bit for each face or edge of a batch that a ball cannot cull. */
ALWAYS_INLINE uint64_t staying(const Hull *hull, FeatureKind kind, Batch batch, const InnerBall *ball)
{
    uint64_t bits = 0;
    for (ptrdiff_t i = batch.count - 1; i >= 0; i--) {
        int block = batch.blocks[i];
        bits = bits << LANES | lanes_bits(kind == FACE ? face_stays(&hull->planes[block], ball)
                                                       : arc_stays(&hull->tables.arcs[block], ball));
    }
    return bits;
}

/* The cones in which some direction has the ball high enough. */
ALWAYS_INLINE Lanes cone_stays(const ConeBlock *cones, const InnerBall *ball, Lanes squared, Lanes distance)
{
    Lanes cosine = lanes_load(cones->cosine);
    Lanes along = lanes3_dot(lanes3_load(&cones->axis), ball->center);
    Lanes across = lanes_sqrt(lanes_max(lanes_sub(squared, lanes_mul(along, along)), lanes_splat(0)));
    Lanes most = lanes_select(lanes_at_least(along, lanes_mul(distance, cosine)), distance,
                              lanes_dot2(along, cosine, across, lanes_load(cones->sine)));
    return lanes_above(lanes_sub(most, lanes_load(cones->min_offset)), ball->level);
}

/* Lists the blocks whose cones of normals a ball cannot cull. */
ALWAYS_INLINE int list_blocks(const ConeBlock *cones, int total, const InnerBall *ball, int32_t *list)
{
    Lanes squared = lanes3_dot(ball->center, ball->center);
    Lanes distance = lanes_sqrt(squared);
    int32_t *next = list;
    for (int first = 0; first < total; first += 64) {
        int here = total - first < 64 ? total - first : 64;
        uint64_t bits = 0;
        for (ptrdiff_t i = block_of(first) + blocks_for(here) - 1; i >= block_of(first); i--)
            bits = bits << LANES | lanes_bits(cone_stays(&cones[i], ball, squared, distance));
        for (bits &= UINT64_MAX >> (64 - here); bits; bits &= bits - 1) *next++ = first + lowest_bit(bits);
    }
    return (int)(next - list);
}

/* The largest ball around a point of the other hull: beneath its witness, as deep as its inscribed radius. On a long or
 * flat hull, that one is near the contact when the centre is not. */
ALWAYS_INLINE bool local_ball(const Query *query, int own, const Axis *best, InnerBall *ball)
{
    const Hull *other = query->hull[1 - own];
    NativeVec3 center = v_add_scaled(best->witness[own], best->normal[own], other->inner_radius);
    double radius = -scan_planes(other, point_into(query, 1 - own, center)) - HULL_FUZZ * other->bounds.radius;
    *ball = (InnerBall){lanes3_of(center), lanes_of(radius - best->depth)};
    return radius > 0;
}

/* The same as cube_map_cell, in floats. Either may take the next cell at a boundary. */
ALWAYS_INLINE Lanes cube_map_cells(int size, Lanes3 d)
{
    const Lanes whole = lanes_splat(0x1.8p23f); /* a sum with this has no fraction */
    Lanes x_beats_y = lanes_at_least(lanes_abs(d.x), lanes_abs(d.y));
    Lanes z_wins = lanes_above(lanes_abs(d.z), lanes_max(lanes_abs(d.x), lanes_abs(d.y)));
#define BY_AXIS(x, y, z) lanes_select(z_wins, z, lanes_select(x_beats_y, x, y))
    Lanes largest = BY_AXIS(d.x, d.y, d.z);
    const Lanes across[2] = {BY_AXIS(d.y, d.z, d.x), BY_AXIS(d.z, d.x, d.y)};
    Lanes cell = BY_AXIS(lanes_splat(0), lanes_splat(2), lanes_splat(4));
#undef BY_AXIS
    cell = lanes_add(cell, lanes_and(lanes_above(lanes_splat(0), largest), lanes_splat(1)));
    Lanes scale = lanes_div(lanes_of(0.499 * size), lanes_add(lanes_abs(largest), lanes_splat(LANES_TINY)));
    for (int i = 0; i < 2; i++) {
        Lanes place = lanes_add(lanes_mul(scale, across[i]), lanes_of(0.5 * size - 0.5));
        cell = lanes_add(lanes_mul(cell, lanes_of(size)), lanes_sub(lanes_add(place, whole), whole));
    }
    return cell;
}

/* Culls each entry by a point of its own: the vertex that the other hull's cube map has for its normal. Where the
 * centres all but coincide, no one ball culls much, and this still leaves only a few. */
NEVER_INLINE uint64_t cull_by_cube_map(const Query *query, int own, FeatureKind kind, const Axis *best, Batch batch,
                                       uint64_t bits)
{
    const Hull *hull = query->hull[own];
    const Hull *other = query->hull[1 - own];
    FloatBasis there;
    FloatBasis back;
    float_basis(&there, query->into[1 - own].basis);
    float_basis(&back, query->into[own].basis);
    float cells[LANES][LANES];
    for (int i = 0; i < batch.count; i++) {
        const PlaneBlock *planes =
            kind == FACE ? &hull->planes[batch.blocks[i]] : &hull->tables.arcs[batch.blocks[i]].mid;
        Lanes3 inward = lanes3_scaled(lanes3_rotate(&there, lanes3_load(&planes->normal)), lanes_splat(-1));
        lanes_store(cells[i], cube_map_cells(other->cube_map_size, inward));
    }
    uint64_t kept = 0;
    for (int i = 0; i < batch.count; i++) {
        NativeFloat3 each[LANES];
        for (int lane = 0; lane < LANES; lane++)
            each[lane] = v_floats(vertex_of(other, other->cube_map[(int)cells[i][lane]]));
        InnerBall point = {
            lanes3_add(lanes3_rotate(&back, lanes3_transpose(each)), lanes3_of(query->into[own].position)),
            lanes_of(-best->depth)};
        kept |= staying(hull, kind, (Batch){batch.blocks + i, 1}, &point) << (LANES * i);
    }
    return bits & kept;
}

/* The balls that are only worth making when the inscribed sphere leaves many. */
typedef struct {
    InnerBall witness, local;
    bool made, lanky;
} MoreBalls;

NEVER_INLINE uint64_t cull_further(const Query *query, int own, FeatureKind kind, const Axis *best, Batch batch,
                                   uint64_t bits, MoreBalls *balls)
{
    if (!balls->made) {
        const Hull *other = query->hull[1 - own];
        balls->witness = (InnerBall){lanes3_of(best->witness[own]), lanes_of(-best->depth)};
        balls->lanky =
            other->bounds.radius > LANKY * other->inner_radius && local_ball(query, own, best, &balls->local);
        balls->made = true;
    }
    bits &= staying(query->hull[own], kind, batch, &balls->witness);
    if (balls->lanky && count_bits(bits) > FEW_SURVIVORS) bits &= staying(query->hull[own], kind, batch, &balls->local);
    if (query->hull[1 - own]->cube_map_size && count_bits(bits) > MANY_SURVIVORS * batch.count)
        bits = cull_by_cube_map(query, own, kind, best, batch, bits);
    return bits;
}

NEVER_INLINE int list_all(int count, int32_t *list)
{
    for (int i = 0; i < count; i++) list[i] = i;
    return count;
}

/* Lists the own hull's faces or edges that are left after all culls, and returns their number. The list lies in the
 * query's scratch, and needs room for all entries and a block more. The scratch after that is overwritten. */
ALWAYS_INLINE int list_survivors(const Query *query, int own, FeatureKind kind, const Axis *best, int32_t *list)
{
    const Hull *hull = query->hull[own];
    int total = kind == FACE ? hull->face_count : hull->edge_count;
    if (kind == FACE && IS_SWITCHED_OFF(face_cull)) return list_all(total, list);
    if (kind == EDGE && IS_SWITCHED_OFF(edge_cull)) return list_all(total, list);
    static const int32_t all_blocks[FEW_BLOCKS] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                                   12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23};
    const InnerBall sphere = {lanes3_of(query->into[own].position),
                              lanes_of(query->hull[1 - own]->inner_radius - best->depth)};
    const int32_t *blocks = all_blocks;
    int block_count = blocks_for(total);
    int last = block_count - 1;
    if (block_count > FEW_BLOCKS) {
        int32_t *spare = list + total + LANES;
        ASSERT(is_in_scratch(query, spare + block_count));
        blocks = spare;
        block_count = list_blocks(kind == FACE ? hull->face_cones : hull->edge_cones, block_count, &sphere, spare);
    }
    MoreBalls more;
    more.made = false;
    int32_t *next = list;
    for (int first = 0; first < block_count; first += LANES) {
        Batch batch = {blocks + first, block_count - first < LANES ? block_count - first : LANES};
        int padding = batch.blocks[batch.count - 1] == last ? -total & (LANES - 1) : 0;
        uint64_t bits = staying(hull, kind, batch, &sphere) & UINT64_MAX >> (64 - LANES * batch.count + padding);
        if (count_bits(bits) > FEW_SURVIVORS) bits = cull_further(query, own, kind, best, batch, bits, &more);
        for (; bits; bits &= bits - 1) {
            int bit = lowest_bit(bits);
            *next++ = LANES * batch.blocks[block_of(bit)] + lane_of(bit);
        }
    }
    ASSERT(next - list <= total && is_in_scratch(query, next + LANES));
    return (int)(next - list);
}
