/* One fine triangle against eight coarse ones: which are near, and where they cross (T. Möller, 1997).
 *
 * Two triangles cross only if each has corners on both sides of the other's plane. Each then cuts that plane in a
 * segment. Both segments lie on one line, and what they have in common is the crossing. */
#pragma once
#include "packs.inl"

/* The two points at which the edges pass through a plane, from the corners' heights over it. */
ALWAYS_INLINE void cut_by_plane(const Lanes3 corners[3], const Lanes heights[3], Lanes3 ends[2])
{
    Lanes3 cuts[3];
    Lanes passes[3];
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        Lanes rise = lanes_add(lanes_add(lanes_abs(heights[k]), lanes_abs(heights[next])), lanes_splat(LANES_TINY));
        cuts[k] = lanes3_add_scaled(corners[k], lanes3_sub(corners[next], corners[k]),
                                    lanes_div(lanes_abs(heights[k]), rise));
        passes[k] = lanes_xor(lanes_above(heights[k], lanes_splat(0)), lanes_above(heights[next], lanes_splat(0)));
    }
    ends[0] = lanes3_select(passes[0], cuts[0], cuts[1]);
    ends[1] = lanes3_select(passes[2], cuts[2], cuts[1]);
}

typedef struct {
    const TrianglePack *packs[2];
    int lane; /* of the fine pack */
    Vec3 push;
} TriangleMeeting;

static inline void add_crossing(NearParts *parts, const TriangleMeeting *meeting, int lane, Vec3 middle, Vec3 along)
{
    const TrianglePack *coarse = meeting->packs[COARSE];
    const TrianglePack *fine = meeting->packs[FINE];
    const Vec3 normals[2] = {block_get(&coarse->plane.normal, lane), block_get(&fine->plane.normal, meeting->lane)};
    if (squared_length(parts->exit) > 0 && !is_exit(parts, normals, parts->exit)) return;
    if (parts->crossings.count == parts->most_crossings || !RESERVE(parts->arena, &parts->crossings, 1)) return;
    parts->crossings.at[parts->crossings.count++] = (Crossing){{sub(middle, meeting->push), middle},
                                                               {normals[COARSE], normals[FINE]},
                                                               along,
                                                               {coarse->leaves[lane], fine->leaves[meeting->lane]},
                                                               0};
}

/* The heights are those of each side's corners over the other's plane. */
ALWAYS_INLINE void add_crossings(NearParts *parts, const TriangleMeeting *meeting, const Faces faces[2],
                                 Lanes heights[2][3], unsigned straddling)
{
    Lanes3 line = lanes3_cross(faces[FINE].normal, faces[COARSE].normal);
    Lanes3 ends[2][2];
    Lanes places[2][2];
    for (int side = 0; side < 2; side++) {
        cut_by_plane(faces[side].corners, heights[side], ends[side]);
        for (int i = 0; i < 2; i++) places[side][i] = lanes3_dot(line, ends[side][i]);
    }
    Lanes from = lanes_max(lanes_min(places[0][0], places[0][1]), lanes_min(places[1][0], places[1][1]));
    Lanes to = lanes_min(lanes_max(places[0][0], places[0][1]), lanes_max(places[1][0], places[1][1]));
    Lanes overlaps = lanes_above(to, lanes_add(from, lanes_splat(MIN_CROSSING_SPAN)));
    unsigned bits = straddling & lanes_bits(overlaps);
    if (!bits) return;

    Lanes whole = lanes_select(overlaps, lanes_sub(places[FINE][1], places[FINE][0]), lanes_splat(1));
    Lanes3 step = lanes3_scaled(lanes3_sub(ends[FINE][1], ends[FINE][0]), lanes_div(lanes_splat(1), whole));
    Lanes halfway = lanes_sub(lanes_mul(lanes_add(from, to), lanes_splat(0.5f)), places[FINE][0]);
    VecBlock middles;
    VecBlock alongs;
    lanes3_store(&middles, lanes3_add_scaled(ends[FINE][0], step, lanes_and(overlaps, halfway)));
    lanes3_store(&alongs, lanes3_scaled(step, lanes_and(overlaps, lanes_sub(to, from))));
    for (; bits; bits &= bits - 1)
        add_crossing(parts, meeting, lowest_bit(bits), block_get(&middles, lowest_bit(bits)),
                     block_get(&alongs, lowest_bit(bits)));
}

/* Adds the crossings, and returns a bit for each coarse triangle that may be within the margin. The coarse faces have
 * been pushed already. */
ALWAYS_INLINE unsigned meet_triangles(NearParts *parts, const TriangleMeeting *meeting, const Faces *coarse,
                                      Lanes margin)
{
    const TrianglePack *fine = meeting->packs[FINE];
    Lanes box_gaps = gaps_to_box(meeting->packs[COARSE], lanes3_splat(&fine->low, meeting->lane),
                                 lanes3_splat(&fine->high, meeting->lane));
    const Faces faces[2] = {*coarse, one_face_of(fine, meeting->lane)};
    Lanes heights[2][3];
    Lanes gaps = lanes_splat(LANES_LOWEST);
    for (int side = 0; side < 2; side++) {
        measure_heights_over(&faces[1 - side], &faces[side], heights[side]);
        gaps = lanes_max(gaps, lanes_max(least_of_three(heights[side]), lanes_neg(most_of_three(heights[side]))));
    }
    unsigned near = lanes_bits(lanes_at_least(margin, lanes_max(gaps, box_gaps)));
    unsigned straddling = near & lanes_bits(lanes_above(lanes_splat(0), gaps));
    if (straddling) add_crossings(parts, meeting, faces, heights, straddling);
    return near;
}

/* Takes the fine triangles that have a bit set, and returns the bits of those that are near. */
NEVER_INLINE unsigned meet_packs(NearParts *parts, TrianglePack *coarse, const TrianglePack *fine, unsigned bits,
                                 double push)
{
    TriangleMeeting meeting = {{coarse, fine}, 0, scaled(parts->exit, push)};
    Faces faces = faces_of(coarse);
    Lanes3 shift = lanes3_of_vec(meeting.push);
    for (int k = 0; k < 3; k++) faces.corners[k] = lanes3_add(faces.corners[k], shift);
    faces.offset = lanes_add(faces.offset, lanes3_dot(faces.normal, shift));
    Lanes margin = lanes_add(lanes_of(parts->margin), lanes_load(coarse->noise));
    unsigned near_fine = 0;
    unsigned near_coarse = 0;
    for (; bits; bits &= bits - 1) {
        meeting.lane = lowest_bit(bits);
        unsigned near = meet_triangles(parts, &meeting, &faces, margin);
        near_coarse |= near;
        near_fine |= (unsigned)(near != 0) << meeting.lane;
    }
    coarse->near |= near_coarse;
    return near_fine;
}

static void cross_after_push(NearParts *parts, double push)
{
    Lanes3 exit = lanes3_of_vec(parts->exit);
    for (int i = 0; i < parts->packs[FINE].count; i++) {
        const TrianglePack *fine = parts->packs[FINE].at[i];
        unsigned facing =
            lanes_bits(lanes_above(lanes3_dot(lanes3_load(&fine->plane.normal), exit), lanes_of(-MIN_EXIT_RATE)));
        unsigned bits = fine->near & (parts->sides[FINE].is_two_sided ? ~0u : facing);
        if (bits) meet_packs(parts, parts->packs[COARSE].at[fine->partner], fine, bits, push);
    }
    clear_wide_registers();
}
