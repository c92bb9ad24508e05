/* The overlay's triangles: brought into the body's frame, and given a direction that is up. */
#pragma once
#include "cull.inl"
#include "overlay_map.inl"

/* ---- the triangles ---- */

typedef enum { TRIANGLE_SOUND, TRIANGLE_WITHOUT_AREA, TRIANGLE_TOO_NARROW } TriangleShape;

/* The plane is worked out in doubles, so that it is as good under a pebble as a vast or long triangle's corners are. */
ALWAYS_INLINE TriangleShape place_in_floats(const Triangle *triangle, const Transform *frame,
                                            NativeFloat3 rows[4][LANES], float *offset, int lane)
{
    NativeVec3 corners[3];
    for (int k = 0; k < 3; k++) {
        corners[k] = v_combine(frame->basis, v_sub(v_load_foreign(&triangle->corners[k].x), frame->position));
        rows[k][lane] = v_floats(corners[k]);
    }
    const NativeVec3 edges[2] = {v_sub(corners[1], corners[0]), v_sub(corners[2], corners[0])};
    NativeVec3 area = v_cross(edges[0], edges[1]);
    NativeVec3 squares = v_add(v_mul(edges[0], edges[0]), v_mul(edges[1], edges[1]));
    double size = v_length(area);
    double extent = v_sum(v_add_scaled(squares, v_mul(corners[0], corners[0]), MIN_OVERLAY_WIDTH));
    if (!LIKELY(size > MIN_OVERLAY_WIDTH * extent + HULL_SMALLEST * HULL_SMALLEST))
        return size <= 0.5 * MIN_TRIANGLE_WIDTH * v_sum(squares) ? TRIANGLE_WITHOUT_AREA : TRIANGLE_TOO_NARROW;
    NativeVec3 normal = v_scaled(area, 1 / size);
    rows[3][lane] = v_floats(normal);
    *offset = (float)v_dot(normal, corners[0]);
    return TRIANGLE_SOUND;
}

/* Triangles without area are struck off the list. Fails if one is too narrow for floats. */
NEVER_INLINE bool fill_blocks(Overlay *overlay, const Triangle *near)
{
    const Transform frame = into_frame(&overlay->pair->frame);
    int listed = overlay->count;
    int count = 0;
    for (int next = 0; next < listed;) {
        OverlayBlock *block = &overlay->blocks[block_of(count)];
        NativeFloat3 rows[4][LANES];
        int lane = 0;
        for (; lane < LANES && next < listed; next++) {
            TriangleShape shape =
                place_in_floats(&near[overlay->slots[next]], &frame, rows, &block->face.offset[lane], lane);
            if (shape == TRIANGLE_TOO_NARROW) return false;
            overlay->slots[count + lane] = overlay->slots[next];
            lane += shape == TRIANGLE_SOUND;
        }
        if (lane == 0) break;
        count += lane;
        for (int i = 0; i < 4; i++) {
            NativeFloat3 padded[LANES];
            for (int k = 0; k < LANES; k++) padded[k] = rows[i][clamped_index(k, lane)];
            lanes3_store(i < 3 ? &block->corners[i] : &block->face.normal, lanes3_transpose(padded));
        }
        for (int k = lane; k < LANES; k++) block->face.offset[k] = block->face.offset[lane - 1];
    }
    overlay->count = count;
    return true;
}

/* ---- up ---- */

typedef struct {
    Vec3 middle;   /* of the box around the triangles' normals */
    double offset; /* of the first */
    bool is_flat;  /* all lie in one plane */
} NormalRange;

ALWAYS_INLINE NormalRange measure_normals(const Overlay *overlay)
{
    Lanes high[4];
    Lanes low[4]; /* negated */
    for (int k = 0; k < 4; k++) high[k] = low[k] = lanes_splat(LANES_LOWEST);
    for (const OverlayBlock *block = overlay->blocks; block < overlay->blocks + blocks_for(overlay->count); block++)
        for (int k = 0; k < 4; k++) {
            Lanes part = lanes_load((const float *[]){block->face.normal.x, block->face.normal.y, block->face.normal.z,
                                                      block->face.offset}[k]);
            high[k] = lanes_max(part, high[k]);
            low[k] = lanes_max(lanes_neg(part), low[k]);
        }
    double highs[4];
    double lows[4];
    for (int k = 0; k < 4; k++) highs[k] = lanes_reduce_max(high[k]), lows[k] = -lanes_reduce_max(low[k]);
    Vec3 spread = sub(vec_of(highs), vec_of(lows));
    double size = overlay->pair->bounds.size;
    return (NormalRange){add(vec_of(highs), vec_of(lows)), highs[3],
                         manhattan_length(spread) * overlay->pair->bounds.radius + highs[3] - lows[3] <=
                             FLAT_SURFACE * size};
}

/* Fails if some triangle faces too far from up. */
NEVER_INLINE bool raise_walls(Overlay *overlay, const Vec3 *up)
{
    Lanes3 ups = overlay->ups = lanes3_of_vec(overlay->up = *up);
    for (OverlayBlock *block = overlay->blocks; block < overlay->blocks + blocks_for(overlay->count); block++) {
        Lanes facing = lanes3_dot(lanes3_load(&block->face.normal), ups);
        if (lanes_bits(lanes_above(lanes_of(MIN_UPWARD), facing))) return false;
        lanes_store(block->lift_rates, lanes_div(lanes_splat(1), facing));
        for (int k = 0; k < 3; k++) { /* two triangles get exact opposites for the edge between them */
            Lanes3 tail = lanes3_load(&block->corners[k]);
            Lanes3 head = lanes3_load(&block->corners[next_corner(k)]);
            Lanes3 inward = lanes3_unit(lanes3_cross(ups, lanes3_sub(head, tail)));
            lanes3_store(&block->walls[k].normal, inward);
            lanes_store(block->walls[k].offset,
                        lanes_mul(lanes3_dot(inward, lanes3_add(head, tail)), lanes_splat(0.5f)));
        }
    }
    PlaneBlock *last = &overlay->blocks[block_of(overlay->count - 1)].face;
    lanes_store(last->offset, lanes_select(lanes_first(lane_of(overlay->count - 1) + 1), lanes_load(last->offset),
                                           lanes_of(-8 * HULL_LARGEST)));
    return true;
}

/* The plane of the triangle that the body is least deep behind. */
typedef struct {
    Vec3 normal;
    double offset, depth;
} Top;

ALWAYS_INLINE Top shallowest_plane(const Overlay *overlay)
{
    const MeshPair *pair = overlay->pair;
    Argmax gaps = argmax_start();
    for (const OverlayBlock *block = overlay->blocks; block < overlay->blocks + blocks_for(overlay->count); block++) {
        const Lanes3 down = lanes3_scaled(lanes3_load(&block->face.normal), lanes_splat(-1));
        Lanes extents[2];
        if (pair->hull) extents_of_hull(pair->hull, (Lanes3[]){down, down}, extents);
        else extents[0] = round_extents_along(pair->round, down);
        argmax_offer(&gaps, lanes_neg(lanes_add(extents[0], lanes_load(block->face.offset))));
    }
    Maximum best = argmax_result(&gaps);
    int triangle = clamped_index(index_of_max(best), overlay->count);
    return (Top){unit(face_normal_of(overlay, triangle)),
                 overlay->blocks[block_of(triangle)].face.offset[lane_of(triangle)], -best.score};
}

/* Strikes off all triangles but those that lie in the top and face its way. Fails if one rises over it. */
ALWAYS_INLINE bool keep_only_top(Overlay *overlay, const Top *top)
{
    Lanes3 up = lanes3_of_vec(top->normal);
    double tolerance = FLAT_SURFACE * overlay->pair->bounds.size;
    int kept = 0;
    for (const OverlayBlock *block = overlay->blocks; block < overlay->blocks + blocks_for(overlay->count); block++) {
        unsigned bits = positive_bits(lanes3_dot(up, lanes3_load(&block->face.normal))) & lanes_in_use(overlay, block);
        for (int k = 0; k < 3; k++) {
            Lanes heights = lanes3_dot(up, lanes3_load(&block->corners[k]));
            if (lanes_bits(lanes_above(heights, lanes_of(top->offset + tolerance)))) return false;
            bits &= lanes_bits(lanes_above(heights, lanes_of(top->offset - tolerance)));
        }
        for (; bits; bits &= bits - 1)
            overlay->slots[kept++] = overlay->slots[(block - overlay->blocks) * LANES + lowest_bit(bits)];
    }
    overlay->count = kept;
    return kept > 0;
}
