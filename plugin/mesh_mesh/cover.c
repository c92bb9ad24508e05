/* Chooses, among the feature pairs of two meshes, those that account for all of the overlap.
 *
 * A pair's slab is the space between the two planes that have its normal and pass through its features. Where both
 * surfaces are convex, the whole overlap lies in that slab. So the pairs are taken from the shallowest on, and one is
 * accepted if its slab holds a crossing that no earlier slab does. That leaves out the other ways out of the same
 * overlap, and the far sides of thin walls, and keeps both faces of a groove.
 *
 * A slab is endless, so it can also hold the crossings of another, deeper overlap: those of a second leg on the same
 * floor. To find these, the mesh is pushed twice as far as a contact asks, and what still crosses is covered in turn.
 */
#include "near_parts.h"

enum { MAX_ACCEPTED = 2 * MAX_MESH_CONTACTS };

typedef struct {
    Vec3 normal, position;
    double bottom, top; /* of the slab: the heights of the coarse feature and of the fine one */
    double push;        /* surely frees its own overlap */
    bool is_checked;    /* by that push */
} Slab;

typedef struct {
    const MeshMeshKernel *kernel;
    NearParts *parts;
    double first_margin;
    uint64_t *heap; /* of the pairs that wait: a rank above an index, with the least first */
    int waiting;
    Slab accepted[MAX_ACCEPTED];
    int count;
    PointList *points;
} Cover;

/* ---- the order of the pairs ---- */

static uint64_t heap_key(float rank, int index)
{
    uint32_t bits; /* which keep the order of floats that are not negative */
    memcpy(&bits, &rank, sizeof bits);
    return (uint64_t)bits << 32 | (uint32_t)index;
}

static void sift_down(uint64_t *heap, int count, int place)
{
    uint64_t key = heap[place];
    for (int child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (key < heap[child]) break;
        heap[place] = heap[child];
    }
    heap[place] = key;
}

static void line_up_pairs(Cover *cover)
{
    cover->waiting = 0;
    for (int i = 0; i < cover->parts->pairs.count; i++) {
        const FeaturePair *pair = &cover->parts->pairs.at[i];
        cover->heap[cover->waiting] = heap_key(pair->distance, i);
        cover->waiting += pair->may_touch;
    }
    for (int i = cover->waiting / 2; i-- > 0;) sift_down(cover->heap, cover->waiting, i);
}

/* When a pair's turn comes. An open border is no wall for what rests on the face beside it, so it waits for that face.
 * The back of a concave feature is no surface at all, unless the mesh is inside out; a body may be, but ground that
 * pushed from behind would pull bodies through. A ghost's turn never comes. */
static double rank_of(const Cover *cover, const FeaturePair *pair)
{
    double rank = pair->distance;
    for (int side = 0; side < 2; side++) {
        if (pair->features[side] == WHOLE_FACE) continue;
        FeatureVerdict verdict = cover->kernel->judge_feature(cover->parts, pair, side);
        if (verdict == FEATURE_GHOST || (verdict == FEATURE_FROM_BEHIND && !cover->parts->sides[side].is_smaller))
            return INFINITY;
        if (verdict != FEATURE_ACTIVE)
            rank = max(rank, (verdict == FEATURE_OPEN ? 1 : FROM_BEHIND_HANDICAP) * (pair->distance + BORDER_STEP));
    }
    return rank;
}

/* ---- slabs ---- */

/* Even flat ground has normals at its edges that differ from its own by MAX_RISE. They are taken for the face's. */
static Vec3 normal_of_pair(const NearParts *parts, const FeaturePair *pair)
{
    int ground = parts->sides[COARSE].is_smaller;
    Vec3 normal = vec_of_floats(pair->normal);
    Vec3 face = normal_of_triangle(parts, pair->triangles, ground);
    face = scaled(face, copysign(1, dot(face, normal)));
    return squared_length(sub(face, normal)) < MIN_FEATURE_ANGLE * MIN_FEATURE_ANGLE ? face : normal;
}

static Slab slab_of(const NearParts *parts, const FeaturePair *pair)
{
    Vec3 normal = normal_of_pair(parts, pair);
    const Vec3 points[2] = {vec_of_floats(pair->points[COARSE]), vec_of_floats(pair->points[FINE])};
    return (Slab){normal,
                  scaled(add(points[0], points[1]), 0.5),
                  dot(normal, points[COARSE]),
                  dot(normal, points[FINE]),
                  min(2 * pair->depth + SLACK, parts->margin),
                  false};
}

/* A surface may rise a little from a feature that touches, so the slab widens from there. */
static inline bool holds_crossing(const Slab *slab, const Crossing *crossing)
{
    double outside = max(slab->bottom - dot(slab->normal, crossing->points[COARSE]),
                         dot(slab->normal, crossing->points[FINE]) - slab->top);
    return outside <= JOIN_DISTANCE + MAX_RISE * manhattan_length(sub(crossing->points[FINE], slab->position));
}

/* Drops the crossings from `first` on that a slab holds. One that it does not hold, but that its push works to undo, is
 * settled too: if that push is not enough, the check by that push will show it. */
static void apply_slab(NearParts *parts, const Slab *slab, int first)
{
    for (Crossing *crossing = parts->crossings.at + first; crossing < parts->crossings.at + parts->crossings.count;) {
        if (holds_crossing(slab, crossing)) {
            *crossing = parts->crossings.at[--parts->crossings.count];
            continue;
        }
        double pushed = dot(slab->normal, sub(crossing->points[FINE], crossing->points[COARSE]));
        if (pushed < (1 - SLACK) * slab->push && is_exit(parts, crossing->normals, slab->normal))
            crossing->allowance = max(crossing->allowance, slab->push);
        crossing++;
    }
}

/* A crossing that is settled can still bring in a second contact, but none that is far deeper. */
static const Crossing *crossing_in_need_of(const Cover *cover, const Slab *slab, double distance)
{
    const NearParts *parts = cover->parts;
    for (const Crossing *crossing = parts->crossings.at; crossing < parts->crossings.at + parts->crossings.count;
         crossing++)
        if (holds_crossing(slab, crossing) &&
            (crossing->allowance == 0 || (distance <= max(crossing->allowance, cover->first_margin) &&
                                          is_exit(parts, crossing->normals, slab->normal))))
            return crossing;
    return NULL;
}

static bool is_all_settled(const NearParts *parts)
{
    for (int i = 0; i < parts->crossings.count; i++)
        if (parts->crossings.at[i].allowance == 0) return false;
    return true;
}

/* ---- contacts ---- */

/* Whether the point between the features is within its depth of both. */
static bool is_head_on(const FeaturePair *pair) { return pair->distance <= 2 * pair->depth + BAND_OF_SMALLER; }

static void add_pair(Cover *cover, const FeaturePair *pair, Vec3 normal)
{
    Vec3 middle = scaled(add(vec_of_floats(pair->points[0]), vec_of_floats(pair->points[1])), 0.5);
    add_mesh_contact(cover->parts, pair->triangles, middle, normal, pair->depth, cover->points);
}

/* Returns the key with which the pair is to wait once more, or 0. */
static uint64_t consider_pair(Cover *cover, uint64_t key)
{
    int index = (int)(uint32_t)key;
    FeaturePair *pair = &cover->parts->pairs.at[index];
    const Slab slab = slab_of(cover->parts, pair);
    const Crossing *crossing = crossing_in_need_of(cover, &slab, pair->distance);
    if (!crossing) return 0;
    double rank = key == heap_key(pair->distance, index) ? rank_of(cover, pair) : 0;
    if (rank > pair->distance && rank < INFINITY) return heap_key((float)rank, index);
    pair->may_touch = false;
    if (rank == INFINITY) return 0;

    if (is_head_on(pair)) add_pair(cover, pair, slab.normal);
    else
        add_mesh_contact(cover->parts, crossing->triangles, scaled(add(crossing->points[0], crossing->points[1]), 0.5),
                         slab.normal, pair->depth, cover->points);
    cover->accepted[cover->count++] = slab;
    apply_slab(cover->parts, &slab, 0);
    return 0;
}

static void cover_crossings(Cover *cover)
{
    line_up_pairs(cover);
    while (cover->waiting > 0 && cover->parts->crossings.count > 0 && cover->count < MAX_ACCEPTED) {
        uint64_t key = consider_pair(cover, cover->heap[0]);
        cover->heap[0] = key ? key : cover->heap[--cover->waiting];
        sift_down(cover->heap, cover->waiting, 0);
    }
}

/* The longest push comes first, and stands for the shorter ones in much the same direction. */
static const Slab *next_to_check(Cover *cover)
{
    Slab *end = cover->accepted + cover->count;
    Slab *next = NULL;
    for (Slab *slab = cover->accepted; slab < end; slab++)
        if (!slab->is_checked && (!next || slab->push > next->push)) next = slab;
    for (Slab *slab = cover->accepted; next && slab < end; slab++)
        slab->is_checked |= dot(slab->normal, next->normal) > LIKE_PUSH;
    return next;
}

static void check_by_push(Cover *cover, const Slab *slab)
{
    NearParts *parts = cover->parts;
    parts->exit = slab->normal;
    cover->kernel->find_crossings(parts, slab->push, MAX_CROSSINGS);
    parts->exit = (Vec3){0, 0, 0};
    for (int i = 0; i < cover->count && parts->crossings.count > 0; i++) apply_slab(parts, &cover->accepted[i], 0);
}

/* Each pair that lies nearly as an accepted one does adds a point to its patch. */
static void add_patch_points(Cover *cover)
{
    const NearParts *parts = cover->parts;
    for (const FeaturePair *pair = parts->pairs.at; pair < parts->pairs.at + parts->pairs.count; pair++) {
        if (pair->distance > pair->depth + BAND_OF_SMALLER) continue;
        const Slab *best = NULL;
        double most = 1 - 0.5 * PATCH_SLOPE * PATCH_SLOPE;
        for (const Slab *slab = cover->accepted; slab < cover->accepted + cover->count; slab++) {
            double cosine = dot(slab->normal, vec_of_floats(pair->normal));
            if (cosine <= most || pair->depth > slab->push) continue;
            most = cosine;
            best = slab;
        }
        if (best) add_pair(cover, pair, best->normal);
    }
}

bool ods_add_feature_contacts(const MeshMeshKernel *kernel, NearParts *parts, double first_margin, PointList *points)
{
    Cover cover;
    cover.kernel = kernel;
    cover.parts = parts;
    cover.first_margin = first_margin;
    cover.count = 0;
    cover.points = points;
    kernel->find_crossings(parts, 0, MAX_CROSSINGS);
    if (parts->arena->failed) return false;
    kernel->find_feature_pairs(parts);
    cover.heap = arena_take(parts->arena, parts->pairs.count + 1, sizeof *cover.heap);
    if (!cover.heap) return false;

    cover_crossings(&cover);
    for (const Slab *slab; is_all_settled(parts) && (slab = next_to_check(&cover));) {
        check_by_push(&cover, slab);
        if (!is_all_settled(parts)) cover_crossings(&cover);
    }
    add_patch_points(&cover);
    return cover.count == MAX_ACCEPTED || is_all_settled(parts);
}
