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

/* The crossings that there were after some push. */
typedef struct {
    const Crossing *at;
    int count;
    double push;
} CrossingList;

typedef struct {
    Vec3 normal, position;
    double bottom, top; /* of the slab: the heights of the coarse feature and of the fine one */
    double depth;
    double push;       /* surely frees its own overlap */
    CrossingList left; /* outside all slabs, by that push or a like one. Its push is 0 until that has been tried */
} Slab;

typedef struct {
    const MeshMeshKernel *kernel;
    NearParts *parts;
    CrossingList unpushed;
    uint64_t *heap; /* of the pairs that wait: a rank above an index, with the least first */
    int waiting;
    Slab accepted[MAX_ACCEPTED];
    int count;
    int64_t work; /* crossings that have been held against a slab */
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
 * The back of a surface is a last resort for a body, such as a lid with no underside. Ground that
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
                  pair->depth,
                  min(2 * pair->depth + SLACK, parts->margin),
                  {0}};
}

/* A surface may rise a little from a feature that touches, so the slab widens from there by a slope. */
static inline bool holds_crossing(const Slab *slab, const Crossing *crossing, double slope)
{
    double outside = max(slab->bottom - dot(slab->normal, crossing->points[COARSE]),
                         dot(slab->normal, crossing->points[FINE]) - slab->top);
    return outside <= JOIN_DISTANCE + slope * manhattan_length(sub(crossing->points[FINE], slab->position));
}

/* It stays in the array, beyond the count. */
static inline void drop_crossing(NearParts *parts, Crossing *crossing)
{
    Crossing *last = &parts->crossings.at[--parts->crossings.count];
    const Crossing dropped = *crossing;
    *crossing = *last;
    *last = dropped;
}

static void drop_held_crossings(NearParts *parts, const Slab *slab, double slope)
{
    for (int i = parts->crossings.count; i-- > 0;)
        if (holds_crossing(slab, &parts->crossings.at[i], slope)) drop_crossing(parts, &parts->crossings.at[i]);
}

/* Whether a crossing is part of the same overlap as one in a list. Under a push, a crossing moves at one over the sine
 * between its two faces. */
static bool is_near_any(const Crossing *crossing, CrossingList list)
{
    double push = list.push + length(sub(crossing->points[FINE], crossing->points[COARSE]));
    double sine = length(cross(crossing->normals[COARSE], crossing->normals[FINE]));
    double reach = CROSSING_DRIFT * push / (sine + MAX_RISE) + 0.5 * length(crossing->along);
    EACH_IN_ARRAY (other, list)
        if (length(sub(other->points[FINE], crossing->points[FINE])) <= reach + 0.5 * length(other->along)) return true;
    return false;
}

/* Where a surface is not convex, a few crossings lie outside the slab. They are settled if its push works to undo them,
 * until that push has been tried and has not. */
static void settle_crossings(NearParts *parts, const Slab *slab)
{
    EACH_IN_ARRAY (crossing, parts->crossings)
        if (crossing->allowance < slab->push && is_exit(parts, crossing->normals, slab->normal) &&
            !is_near_any(crossing, slab->left))
            crossing->allowance = slab->push;
}

/* A crossing that is settled can still bring in a second contact, but none that is far deeper. */
static const Crossing *crossing_in_need_of(const Cover *cover, const Slab *slab, double distance)
{
    const NearParts *parts = cover->parts;
    EACH_IN_ARRAY (crossing, parts->crossings)
        if (holds_crossing(slab, crossing, MAX_RISE) &&
            (crossing->allowance == 0 ||
             (distance <= crossing->allowance && is_exit(parts, crossing->normals, slab->normal))))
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

static void add_pair(Cover *cover, const FeaturePair *pair, Vec3 normal, double depth)
{
    Vec3 middle = scaled(add(vec_of_floats(pair->points[0]), vec_of_floats(pair->points[1])), 0.5);
    add_mesh_contact(cover->parts, pair->triangles, middle, normal, depth, cover->points);
}

/* If the features lie far aside of each other, no point between them is within its depth of both meshes. The nearest
 * crossing in their slab is. */
static void add_accepted_pair(Cover *cover, const FeaturePair *pair, const Slab *slab)
{
    if (pair->distance <= 2 * pair->depth + BAND_OF_SMALLER) {
        add_pair(cover, pair, slab->normal, pair->depth);
        return;
    }
    const Crossing *nearest = NULL;
    double least = INFINITY;
    EACH_IN_ARRAY (crossing, cover->unpushed) {
        double squared = squared_length(sub(crossing->points[FINE], slab->position));
        if (squared >= least || !holds_crossing(slab, crossing, MAX_RISE)) continue;
        least = squared;
        nearest = crossing;
    }
    if (nearest)
        add_mesh_contact(cover->parts, nearest->triangles, nearest->points[FINE], slab->normal, pair->depth,
                         cover->points);
}

/* Returns the key with which the pair is to wait once more, or 0. */
static uint64_t consider_pair(Cover *cover, uint64_t key)
{
    int index = (int)(uint32_t)key;
    FeaturePair *pair = &cover->parts->pairs.at[index];
    const Slab slab = slab_of(cover->parts, pair);
    const Crossing *crossing = crossing_in_need_of(cover, &slab, pair->distance);
    cover->work += crossing ? crossing - cover->parts->crossings.at : cover->parts->crossings.count;
    if (!crossing) return 0;
    double rank = key == heap_key(pair->distance, index) ? rank_of(cover, pair) : 0;
    if (rank > pair->distance && rank < INFINITY) return heap_key((float)rank, index);
    pair->may_touch = false;
    if (rank == INFINITY) return 0;

    add_accepted_pair(cover, pair, &slab);
    cover->accepted[cover->count++] = slab;
    drop_held_crossings(cover->parts, &slab, MAX_RISE);
    settle_crossings(cover->parts, &slab);
    return 0;
}

static void cover_crossings(Cover *cover)
{
    line_up_pairs(cover);
    while (cover->waiting > 0 && cover->parts->crossings.count > 0 && cover->count < MAX_ACCEPTED &&
           cover->work < MAX_COVER_WORK) {
        uint64_t key = consider_pair(cover, cover->heap[0]);
        cover->heap[0] = key ? key : cover->heap[--cover->waiting];
        sift_down(cover->heap, cover->waiting, 0);
    }
}

/* The longest push is tried first. */
static const Slab *next_to_try(const Cover *cover)
{
    const Slab *next = NULL;
    for (const Slab *slab = cover->accepted; slab < cover->accepted + cover->count; slab++)
        if (slab->left.push == 0 && (!next || slab->push > next->push)) next = slab;
    return next;
}

/* A push stands for the shorter ones in much the same direction. It can also drive one mesh into the other somewhere
 * else, as a ring into the far side of a peg, so only crossings near the first ones count. */
static void try_push(Cover *cover, Vec3 direction, double push)
{
    NearParts *parts = cover->parts;
    Slab *end = cover->accepted + cover->count;
    memset(&parts->crossings, 0, sizeof parts->crossings); /* the old ones are still wanted */
    parts->exit = direction;
    cover->kernel->find_crossings(parts, push, MAX_CROSSINGS);
    parts->exit = (Vec3){0, 0, 0};
    for (const Slab *slab = cover->accepted; slab < end; slab++) drop_held_crossings(parts, slab, 0);
    for (int i = parts->crossings.count; i-- > 0;)
        if (!is_near_any(&parts->crossings.at[i], cover->unpushed)) drop_crossing(parts, &parts->crossings.at[i]);
    for (Slab *slab = cover->accepted; slab < end; slab++) {
        if (slab->left.push == 0 && dot(slab->normal, direction) > LIKE_PUSH)
            slab->left = (CrossingList){parts->crossings.at, parts->crossings.count, push};
        settle_crossings(parts, slab);
    }
}

/* Far from the accepted features, two edges that happen to cross as those do are no patch, and nor is a saddle that
 * dips into a face. A face must lie flat, and the other feature level. */
static bool is_in_patch_of(const NearParts *parts, const FeaturePair *pair, const Slab *slab)
{
    bool is_in = squared_length(sub(vec_of_floats(pair->points[FINE]), slab->position)) < PATCH_REACH * PATCH_REACH;
    bool is_level = max(pair->rise, 0) + length(sub(vec_of_floats(pair->normal), slab->normal)) <= PATCH_SLOPE;
    for (int side = 0; side < 2 && !is_in && is_level; side++)
        is_in = squared_length(cross(normal_of_triangle(parts, pair->triangles, side), slab->normal)) <
                PATCH_SLOPE * PATCH_SLOPE;
    return is_in;
}

/* Each pair that lies nearly as an accepted one does adds a point to its patch. */
static void add_patch_points(Cover *cover)
{
    const NearParts *parts = cover->parts;
    EACH_IN_ARRAY (pair, parts->pairs) {
        if (pair->distance > pair->depth + BAND_OF_SMALLER) continue;
        const Slab *best = NULL;
        double most = 1 - 0.5 * PATCH_SLOPE * PATCH_SLOPE;
        for (const Slab *slab = cover->accepted; slab < cover->accepted + cover->count; slab++) {
            double cosine = dot(slab->normal, vec_of_floats(pair->normal));
            if (cosine <= most || pair->depth > slab->push || !is_in_patch_of(parts, pair, slab)) continue;
            most = cosine;
            best = slab;
        }
        if (best) add_pair(cover, pair, best->normal, pair->may_touch ? pair->depth : min(pair->depth, best->depth));
    }
}

bool ods_add_feature_contacts(const MeshMeshKernel *kernel, NearParts *parts, PointList *points)
{
    Cover cover;
    cover.kernel = kernel;
    cover.parts = parts;
    cover.count = 0;
    cover.work = 0;
    cover.points = points;
    kernel->find_crossings(parts, 0, MAX_CROSSINGS);
    if (parts->arena->failed) return false;
    cover.unpushed = (CrossingList){parts->crossings.at, parts->crossings.count, 0};
    kernel->find_feature_pairs(parts);
    cover.heap = arena_take(parts->arena, parts->pairs.count + 1, sizeof *cover.heap);
    if (!cover.heap) return false;

    cover_crossings(&cover);
    for (const Slab *slab; is_all_settled(parts) && (slab = next_to_try(&cover));) {
        try_push(&cover, slab->normal, slab->push);
        if (!is_all_settled(parts)) cover_crossings(&cover);
    }
    add_patch_points(&cover);
    parts->is_cut_short = cover.work >= MAX_COVER_WORK;
    return cover.count == MAX_ACCEPTED || is_all_settled(parts);
}
