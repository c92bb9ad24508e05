/* The quick search, for a surface whose triangles all face within 60 degrees of one direction, `up`.
 *
 * Seen along up, the surface and the body's underside are two maps. The lift at a point is how far the body must rise
 * there to be clear. It can peak only at a vertex of the maps' overlay: where a vertex of the body lies under a face,
 * an edge under an edge, or a face under a corner. Those are found for eight triangles at a time. Each has the normal
 * of its two features, which counts only if the surface rises along it in no direction. So a flat or concave edge
 * gives nothing, and costs next to nothing. A depth is at least half its lift, which meets the contract's bounds.
 *
 *   1. Cull the near triangles, and bring the rest into the body's frame.
 *   2. Choose up. If the triangles lie in one plane, that plane may answer. If they are too steep, but all lie in or
 *      under one plane, as at the edge of a table, go on with only that top.
 *   3. Lay the body over the triangles (overlay_hull.inl, overlay_round.inl).
 *   4. Give contacts to the features that the surface has a normal for.
 *   5. Make sure that the body is really under the surface there, and not beside a border or under another layer.
 *
 * Wherever it cannot vouch for its answer, it fails, and per_triangle.c takes over. */
#pragma once
#include "cull.inl"
#include "overlay_hull.inl"
#include "overlay_round.inl"
#include "plane.inl"

/* ---- 1. the triangles ---- */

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
        for (int k = lane; k < LANES; k++) block->face.offset[k] = block->face.offset[0];
    }
    overlay->count = count;
    return true;
}

/* ---- 2. up ---- */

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

/* ---- 4. contacts at edges and corners ---- */

static inline Vec3 floats_to_vec(const float parts[3]) { return (Vec3){parts[0], parts[1], parts[2]}; }

/* With the normal of one of the feature's two triangles: the nearer to its own, or the farther. */
ALWAYS_INLINE void add_with_face_normal(Overlay *overlay, const Feature *feature, int which)
{
    int triangle = feature->triangles[which];
    add_lifted_point(overlay, floats_to_vec(feature->point), feature->lift, face_normal_of(overlay, triangle),
                     triangle);
}

static inline bool is_open_at(const Feature *feature)
{
    return squared_length(floats_to_vec(feature->opening)) > MIN_OVERLAY_OPENING * MIN_OVERLAY_OPENING;
}

/* A feature that lies all but flat on one face is on the outline of a patch: where a box overhangs a table, or where it
 * passes from the floor into a wall. */
static inline bool outlines_patch(const Feature *feature)
{
    return feature->cosines[0] > 1 - 0.5 * PATCH_SLOPE * PATCH_SLOPE &&
           feature->cosines[1] < (feature->bend < 0 ? 1 - 2 * PATCH_SLOPE * PATCH_SLOPE : STEEP_WALL);
}

/* At an open edge the normal is the face's, unless the lift grows inward from there. */
ALWAYS_INLINE void add_feature_point(Overlay *overlay, const Feature *feature)
{
    Vec3 normal = floats_to_vec(feature->normal);
    bool is_open = is_open_at(feature);
    if (!is_open && feature->rise <= 0 && feature->bend < -MIN_BEND &&
        dot(normal, overlay->up) >= MIN_UPWARD - MAX_RISE)
        add_lifted_point(overlay, floats_to_vec(feature->point), feature->lift, normal, feature->triangles[0]);
    else if (is_open ? feature->rise <= PATCH_SLOPE : outlines_patch(feature))
        add_with_face_normal(overlay, feature, 0);
}

static inline bool has_normal(const PointList *points, Vec3 normal)
{
    for (int i = 0; i < points->count; i++)
        if (is_same_normal(normal_at(&points->at[i]), normal)) return true;
    return false;
}

/* A vertex that has sunk into a groove lies under one side only. The other must bear too, or the vertex would rattle
 * between the two. A body with many contacts has no such play. */
ALWAYS_INLINE void add_sides_of_groove(Overlay *overlay, const Feature *feature)
{
    const Vec3 normals[2] = {face_normal_of(overlay, feature->triangles[0]),
                             face_normal_of(overlay, feature->triangles[1])};
    if (overlay->points.count > 2 * LANES || dot(normals[0], normals[1]) > SHALLOW_GROOVE) return;
    for (int which = 0; which < 2; which++)
        if (!has_normal(&overlay->points, normals[which])) add_with_face_normal(overlay, feature, which);
}

/* Returns whether some feature is open. Rounding, or a bend too slight to count, can leave the greatest lift without a
 * contact. It then gets its face's. */
NEVER_INLINE bool add_feature_points(Overlay *overlay)
{
    const Feature *end = overlay->features + overlay->feature_count;
    const Feature *highest = overlay->features;
    double size = overlay->pair->bounds.size;
    bool is_open = false;
    for (const Feature *feature = overlay->features; feature < end; feature++) {
        add_feature_point(overlay, feature);
        is_open |= is_open_at(feature) & (feature->lift > DEEP_ENOUGH * size);
        highest = feature->lift > highest->lift ? feature : highest;
    }
    if (overlay->points.count == 0 || highest->lift > overlay->greatest_lift + DEEP_ENOUGH * size)
        add_with_face_normal(overlay, highest, 0);
    for (const Feature *feature = overlay->features; feature < end; feature++)
        if (feature->bend > 0) add_sides_of_groove(overlay, feature);
    return is_open;
}

/* A box that has sunk a little into a step's tread may have a vertex just behind the riser, which would stop it there.
 * Such a contact differs from the deepest, and has much of the body behind its plane. Returns whether there is a wall:
 * some contact differs, or up does. */
NEVER_INLINE bool drop_glancing_points(Overlay *overlay)
{
    PointList *points = &overlay->points;
    const LocalContact *deepest = points->at;
    for (const LocalContact *point = points->at + 1; point < points->at + points->count; point++)
        deepest = point->depth > deepest->depth ? point : deepest;
    const Vec3 main_normal = normal_at(deepest);
    double most = 2 * (deepest->depth + PATCH_SLOPE * overlay->pair->bounds.radius);
    int kept = 0;
    bool has_wall = dot(main_normal, overlay->up) < STEEP_WALL;
    for (const LocalContact *point = points->at; point < points->at + points->count; point++) {
        Vec3 normal = normal_at(point);
        bool differs = dot(normal, main_normal) < STEEP_WALL;
        has_wall |= differs;
        if (!differs || extent_under(overlay->pair, normal) + dot(normal, position_of(point)) <= most)
            points->at[kept++] = *point;
    }
    points->count = kept;
    return has_wall;
}

/* Only a body that is little deep may step over an open edge, so this fails for any other. It also fails if there is a
 * wall, whose edge may only look open because of a T-junction. A floor has no open edges but for rounding. */
ALWAYS_INLINE bool settle_points(Overlay *overlay, bool is_floor)
{
    bool is_open = overlay->feature_count > 0 && add_feature_points(overlay);
    bool has_wall = overlay->points.count > 1 && drop_glancing_points(overlay);
    return is_floor || !is_open || (!has_wall && overlay->greatest_lift < BORDER_STEP * overlay->pair->bounds.size);
}

/* ---- 5. a hollow surface ---- */

/* What lies over a point of the body. */
typedef struct {
    int triangle;  /* that the point is farthest within */
    float inset;   /* by so much */
    bool is_sound; /* there is one layer, and the line to the body's centre comes up through the surface */
} Cover;

NEVER_INLINE Cover cover_of(const Overlay *overlay, const Vec3 *point, double lift)
{
    Lanes3 points = lanes3_of_vec(*point);
    const Lanes zero = lanes_splat(0);
    Lanes tolerance = lanes_of(16 * overlay->pair->noise);
    Argmax within = argmax_start();
    unsigned crossed = 0;
    unsigned layers = 0;
    for (const OverlayBlock *block = overlay->blocks; block < overlay->blocks + blocks_for(overlay->count); block++) {
        Lanes depth = lanes_neg(height_over(&block->face, points));
        Lanes center_height = lanes_neg(lanes_load(block->face.offset));
        Lanes inset = lanes_splat(-LANES_LOWEST);
        Lanes fraction =
            lanes_div(lanes_max(depth, zero),
                      lanes_add(lanes_add(lanes_abs(depth), lanes_abs(center_height)), lanes_splat(LANES_TINY)));
        Lanes clearance = lanes_min(depth, center_height);
        for (int k = 0; k < 3; k++) {
            Lanes own = height_over(&block->walls[k], points);
            inset = lanes_min(own, inset);
            clearance = lanes_min(
                lanes_sub(own, lanes_mul(fraction, lanes_add(own, lanes_load(block->walls[k].offset)))), clearance);
        }
        Lanes step = lanes_abs(lanes_sub(lanes_mul(depth, lanes_load(block->lift_rates)), lanes_of(lift)));
        crossed |= positive_bits(lanes_add(clearance, tolerance));
        layers |=
            positive_bits(lanes_min(lanes_add(inset, tolerance), lanes_sub(step, lanes_of(overlay->pair->mesh.weld)))) &
            lanes_in_use(overlay, block);
        argmax_offer(&within, inset);
    }
    Maximum best = argmax_result(&within);
    return (Cover){clamped_index(index_of_max(best), overlay->count), best.score, crossed && !layers};
}

/* A slender part that has pierced a face near its edge may have a far shorter way out, past triangles that it does not
 * touch. */
ALWAYS_INLINE bool is_covered(const Overlay *overlay, bool names_triangles, MeshContacts *found)
{
    const MeshPair *pair = overlay->pair;
    for (LocalContact *contact = found->at; contact < found->at + found->count; contact++) {
        double lift = contact->depth / dot(normal_at(contact), overlay->up);
        const Vec3 point = add_scaled(position_of(contact), overlay->up, contact->depth - lift);
        Cover cover = cover_of(overlay, &point, lift);
        if (!cover.is_sound || (names_triangles && cover.inset < -16 * pair->noise)) return false;
        if (names_triangles) contact->triangle = overlay->slots[cover.triangle];
        if (contact->depth > max(2 * cover.inset, pair->mesh.weld) &&
            is_slender_along(pair, normal_at(contact), contact->depth))
            return false;
    }
    return !has_pierced(pair, found);
}

/* Negative outside. */
ALWAYS_INLINE double depth_in_body(const MeshPair *pair, Vec3 point)
{
    return pair->hull ? -scan_planes(pair->hull, v_of(point)) : depth_in_round_shape(pair->round, point);
}

/* For shallow contacts with one plane: whether the body truly touches it, and no move of half their depth frees it.
 * That is shown by a contact that lies so far within a triangle, or else by their middle if that lies so far in the
 * body. */
NEVER_INLINE bool is_pinned(const Overlay *overlay, const MeshContacts *found)
{
    const MeshPair *pair = overlay->pair;
    if (found->count == 0 || found->at[0].depth >= BORDER_STEP * pair->bounds.size || has_pierced(pair, found))
        return false;
    double least = max(0.5 * found->at[0].depth - 0.25 * pair->mesh.weld, 0);
    Vec3 middle = {0, 0, 0};
    for (const LocalContact *contact = found->at; contact < found->at + found->count; contact++) {
        const Vec3 point = position_of(contact);
        Cover cover = cover_of(overlay, &point, contact->depth);
        if (cover.is_sound && min(cover.inset, contact->depth) >= least) return true;
        middle = add_scaled(middle, add_scaled(point, overlay->up, contact->depth), 1.0 / found->count);
    }
    return depth_in_body(pair, middle) >= least && cover_of(overlay, &middle, 0).inset >= -16 * pair->noise;
}

/* ---- all of it ---- */

/* The plane answers if it lies over all of its contacts. */
ALWAYS_INLINE bool answer_by_plane(Overlay *overlay, double offset, int limit, MeshContacts *found)
{
    find_plane_contacts(overlay->pair, &overlay->up, offset, limit, found);
    return is_covered(overlay, true, found);
}

NEVER_INLINE bool answer_by_overlay(Overlay *overlay, bool is_floor, int limit, MeshContacts *found)
{
    Arena *arena = overlay->pair->mesh.arena;
    overlay->chain_mask = (uint32_t)mask_for_indexes(overlay->count | 31);
    overlay->chains = arena_take(arena, (int)overlay->chain_mask + 1, sizeof *overlay->chains);
    if (!overlay->chains) return false;
    memset(overlay->chains, 0, (overlay->chain_mask + (size_t)1) * sizeof *overlay->chains);
    overlay->features = NULL;
    overlay->feature_count = overlay->feature_capacity = 0;
    overlay->points = (PointList){.arena = arena};
    overlay->greatest_lift = 0;
    (overlay->pair->hull ? lay_hull_over : lay_round_body_over)(overlay);
    if (!settle_points(overlay, is_floor)) return false;
    clear_wide_registers();
    found->count = ods_choose_contacts(&overlay->pair->bounds, &overlay->points, limit, found->at);
    return true;
}

/* A push by the body's depth in the whole plane frees all the rest too. So those may be left out if the contacts are at
 * least half that deep. */
NEVER_INLINE bool answer_by_top(Overlay *overlay, const MeshQuery *query, MeshContacts *found)
{
    const MeshPair *pair = overlay->pair;
    const Top top = shallowest_plane(overlay);
    int limit = query->settings.limit;
    return top.depth < BORDER_STEP * pair->bounds.size && keep_only_top(overlay, &top) &&
           fill_blocks(overlay, query->near.at) && raise_walls(overlay, &top.normal) &&
           (answer_by_plane(overlay, top.offset, limit, found) || answer_by_overlay(overlay, false, limit, found)) &&
           is_pinned(overlay, found) && top.depth <= 2 * found->at[0].depth + pair->mesh.weld;
}

/* A floor that is gentle enough is taken as solid. Any other surface is taken as hollow, which does not do for a body
 * that is buried in it. */
ALWAYS_INLINE bool search_overlay(const MeshQuery *query, const MeshPair *pair, MeshContacts *found)
{
    const Triangles *near = &query->near;
    bool is_floor = near->is_floor;
    if (!is_floor && ods_is_buried(query)) return false;
    Overlay overlay;
    overlay.pair = pair;
    overlay.slots = arena_take(query->arena, near->count, sizeof *overlay.slots);
    float *gaps = arena_take(query->arena, blocks_for(near->count) * LANES, sizeof *gaps);
    if (query->arena->failed) return false;
    measure_gaps(pair, near, is_floor, gaps);
    found->tested = overlay.count = list_slots_within(gaps, near->count, pair->noise, overlay.slots);
    if (overlay.count == 0) return true;
    overlay.blocks = arena_take(query->arena, blocks_for(overlay.count), sizeof *overlay.blocks);
    if (!overlay.blocks || !fill_blocks(&overlay, near->at)) return false;
    if (overlay.count == 0) return true;

    if (is_floor && raise_walls(&overlay, &pair->frame.rotation.row[1]))
        return answer_by_overlay(&overlay, true, query->settings.limit, found) && !may_fall_through(query, pair, found);
    clear_wide_registers();
    if (is_floor && ods_is_buried(query)) return false;
    NormalRange normals = measure_normals(&overlay);
    const Vec3 up = unit(normals.middle);
    if (!raise_walls(&overlay, &up)) return answer_by_top(&overlay, query, found);
    if (normals.is_flat && answer_by_plane(&overlay, normals.offset, query->settings.limit, found)) return true;
    return answer_by_overlay(&overlay, false, query->settings.limit, found) &&
           (is_covered(&overlay, false, found) || (normals.is_flat && is_pinned(&overlay, found)));
}

static bool enter_overlay(const MeshQuery *query, const MeshPair *pair, MeshContacts *found)
{
    bool is_answered = search_overlay(query, pair, found);
    clear_wide_registers();
    return is_answered;
}

/* For the contacts with a plane: whether some triangles of that plane cover them all. If so, the contacts name them. */
static bool confirm_plane(const MeshPair *pair, const Triangles *near, MeshContacts *found)
{
    Overlay overlay = {.pair = pair, .count = near->count};
    overlay.slots = arena_take(pair->mesh.arena, near->count, sizeof *overlay.slots);
    overlay.blocks = arena_take(pair->mesh.arena, blocks_for(near->count), sizeof *overlay.blocks);
    if (pair->mesh.arena->failed) return false;
    for (int i = 0; i < near->count; i++) overlay.slots[i] = i;
    const Vec3 up = normal_at(found->at);
    bool is_confirmed = fill_blocks(&overlay, near->at) && overlay.count > 0 && raise_walls(&overlay, &up) &&
                        is_covered(&overlay, true, found);
    clear_wide_registers();
    return is_confirmed;
}
