/* An answer about a convex geom and another, or a box. It takes the first of these ways to the axis:
 *
 *   1. Recycle. The pair is within the margin of its certificate, so the features are known.
 *   2. Climb from the last features, and certify where that ends.
 *   3. Search from scratch.
 *
 * All three measure the features and build the contacts with the same code, and so give the same bits. */
#pragma once
#include "cached_pair.inl"
#include "certificate.inl"

/* ---- 1. recycling ---- */

/* Copies a facet's two features into the cache entry, so that recycling need not read the hulls. */
static void copy_facet(const Query *query, const Features *features, FacetCopy *copy)
{
    if (features->kind[0] == EDGE) {
        const EdgePair edges = edges_of(query, features);
        for (int own = 0; own < 2; own++) {
            for (int end = 0; end < 2; end++) copy->ends[own][end] = *edges.ends[own][end];
            copy->inverse_lengths[own] = edges.inverse_lengths[own];
        }
    } else {
        int own = features->kind[1] == FACE;
        copy->face = query->hull[own]->faces[features->index[own]];
        copy->vertex = query->hull[1 - own]->vertices[features->index[1 - own]];
    }
}

/* Sets the normals, the depth and the witness in B's frame. Fails if that has come too near the facet's boundary. */
ALWAYS_INLINE bool measure_copy(const Query *query, const CachedPair *cached, Axis *axis)
{
    const FacetCopy *copy = &cached->facet;
    if (cached->features.kind[0] == FACE) {
        measure_face(query, 0, &copy->face, &copy->vertex, axis);
        axis->witness[1] = witness_on_face(1, &copy->vertex, axis);
        return true;
    }
    if (cached->features.kind[0] == VERTEX) {
        measure_face(query, 1, &copy->face, &copy->vertex, axis);
        return true;
    }
    const EdgePair edges = {{{&copy->ends[0][0], &copy->ends[0][1]}, {&copy->ends[1][0], &copy->ends[1][1]}},
                            {copy->inverse_lengths[0], copy->inverse_lengths[1]}};
    Passing passing;
    if (!measure_edges(query, &edges, axis, &passing)) return false;
    axis->witness[1] = witness_on_edge(query, 0, &edges, passing.along[0]);
    return axis->inset >= cached->certificate.min_inset;
}

static inline bool is_within_margin(const Pair *pair, double motion)
{
    return motion < pair->cached->certificate.margin && !is_small_and_deep(&pair->query);
}

/* A single contact needs nothing of the hulls, and no clipping. */
ALWAYS_INLINE bool recycle_point(const Pair *pair, double motion, Manifold *contacts)
{
    const CachedPair *cached = pair->cached;
    Axis axis;
    if (cached->certificate.single_point_depth == 0 || !is_within_margin(pair, motion) ||
        !measure_copy(&pair->query, cached, &axis) || axis.depth < 0 ||
        axis.depth >= cached->certificate.single_point_depth)
        return false;
    LocalManifold manifold;
    set_single_point(&axis, &manifold);
    return place_manifold(pair, &manifold, axis.normal[0], axis.depth, contacts) == STATUS_OK;
}

/* Measures the cached features at the new pose. Their patch is clipped again, since the least motion can change which
 * of its corners are the contacts. */
ALWAYS_INLINE bool recycle_axis(const Query *query, const CachedPair *cached, Axis *axis)
{
    if (cached->features.is_level) {
        measure_level_face(query, cached->features.index[0], axis);
        return is_anchored(query, axis, &cached->certificate);
    }
    axis->features = cached->features;
    return measure_facet(query, axis) && axis->depth >= 0 && axis->inset >= cached->certificate.min_inset;
}

/* ---- 2. the feature cache ---- */

/* Whether an edge's arc crosses the great circle of directions that are square to the other hull's edge. */
ALWAYS_INLINE bool straddles(const Query *query, const Features *edges, int own)
{
    const Hull *hull = query->hull[own];
    const Hull *other = query->hull[1 - own];
    const Edge *edge = &hull->edges[edges->index[own]];
    const Edge *crossing = &other->edges[edges->index[1 - own]];
    NativeVec3 direction = v_combine(query->into[own].basis, v_sub(vertex_of(other, crossing->half[1].vertex),
                                                                   vertex_of(other, crossing->half[0].vertex)));
    return v_dot(direction, normal_of(&hull->faces[edge->half[0].face])) *
               v_dot(direction, normal_of(&hull->faces[edge->half[1].face])) <
           0;
}

/* Turns the cached features into a facet that is valid at the new pose, for a climb to start from. */
ALWAYS_INLINE void follow_features(const Query *query, const Features *last, Features *features)
{
    int own = last->kind[1] == FACE;
    *features = *last;
    features->is_level = false;
    if (last->kind[0] != EDGE) set_face_facet(query, own, last->index[own], features);
    else if (!straddles(query, last, 0) || !straddles(query, last, 1))
        set_face_facet(query, 0, query->hull[0]->edges[last->index[0]].half[0].face, features);
}

/* The point of B around which a level face's certificate is made: B's deepest vertex, if that lies well inside the
 * face, and else the middle of the last contacts. */
static NativeVec3 choose_anchor(const Query *query, const Axis *axis, const CachedPair *cached)
{
    const Hull *b = query->hull[1];
    NativeVec3 vertex = vertex_of(b, axis->features.index[1]);
    if (axis->inset > 0.5 * b->bounds.size || cached->state != PAIR_TOUCHING) return vertex;
    NativeVec3 sum = v_splat(0);
    for (int i = 0; i < cached->manifold.count; i++)
        sum = v_add(sum, v_load_floats((const float *)&cached->manifold.points[i]));
    NativeVec3 middle = v_scaled(sum, 1.0 / cached->manifold.count);
    return scan_planes(b, middle) <= SIDE_PLANE_NOISE * b->bounds.radius ? middle : vertex;
}

/* Climbs from the cached features. Succeeds only with a clear gap, or with a certificate that the cold search would
 * find the same axis. */
NEVER_INLINE bool search_warm(const Query *query, const CachedPair *cached, MarginRange wanted, Axis *axis,
                              Certificate *certificate)
{
    const Features *last = &cached->features;
    if (last->is_level) {
        measure_level_face(query, last->index[0], axis);
        if (is_clear_gap(query, axis->depth) ||
            certify_level_face(query, axis, choose_anchor(query, axis, cached), wanted, certificate))
            return true;
    }
    follow_features(query, last, &axis->features);
    if (!climb_with_restart(query, axis)) return false;
    if (axis->depth < 0) return is_clear_gap(query, axis->depth);
    double turn;
    if (!certify_facet(query, axis, wanted, certificate, &turn)) return false;
    double single_point_depth =
        certificate->margin > 0 ? single_point_depth_of(query, axis, turn, certificate->min_inset) : 0;
    certificate->single_point_depth = single_point_depth > axis->depth ? (float)single_point_depth : 0;
    return true;
}

/* Runs the warm search, unless it is unlikely to pay. Only a pair that moves slowly asks for a margin to recycle in,
 * and without one, the 15 axes of two boxes are quicker than a certificate. */
ALWAYS_INLINE bool try_last_features(const Settings *settings, const Pair *pair, double motion, Axis *axis,
                                     Certificate *certificate)
{
    const Query *query = &pair->query;
    CachedPair *cached = pair->cached;
    double most = settings->cache == CACHE_RECYCLE ? settings->recycle_distance * query->bounds[1]->size : 0;
    if (motion > 2 * most) most = 0;
    bool names_facet = cached->features.kind[0] != VERTEX || cached->features.kind[1] != VERTEX;
    if (!names_facet || is_small_and_deep(query) || (most == 0 && are_cuboids(query))) return false;
    if (cached->back_off > 0) {
        cached->back_off--;
        return false;
    }
    if (search_warm(query, cached, (MarginRange){most, min(2 * motion, 0.5 * most)}, axis, certificate)) return true;
    cached->back_off = CALLS_TO_BACK_OFF;
    return false;
}

static inline void remember_certificate(const Query *query, const Certificate *certificate, CachedPair *cached)
{
    cached->certificate = *certificate;
    if (certificate->single_point_depth > 0) copy_facet(query, &cached->features, &cached->facet);
}

/* ---- all of it ---- */

NEVER_INLINE Status search_hulls(Collider *collider, Pair *pair, double motion, int limit, Manifold *contacts)
{
    const Query *query = &pair->query;
    CachedPair *cached = pair->cached;
    Hull copies[2];
    Status status = begin_search(collider, pair, 0, 2, copies);
    if (status != STATUS_OK) return status;

    Axis axis;
    Certificate certificate;
    bool is_near = motion < INFINITY;
    bool is_recycled = is_near && cached->certificate.single_point_depth == 0 && is_within_margin(pair, motion) &&
                       recycle_axis(query, cached, &axis);
    bool is_certified =
        is_near && !is_recycled && try_last_features(&collider->settings, pair, motion, &axis, &certificate);
    if (is_recycled || is_certified) tally(query->counters, is_recycled ? COUNT_RECYCLED : COUNT_FEATURE_HITS, 1);
    else find_axis(query, &axis);

    if (is_certified) cached->features = axis.features; /* as they are before any tie is settled */
    if (axis.depth >= 0) build_manifold(query, &axis, limit, &cached->manifold);
    if (is_recycled && axis.depth >= 0) { /* the cache entry keeps the pose of its certificate */
        remember_answer(cached, axis.normal[0], axis.depth, pair->call);
        return place_manifold(pair, &cached->manifold, axis.normal[0], axis.depth, contacts);
    }
    if (!is_certified) cached->features = axis.features;
    status = end_search(pair, axis.normal[0], axis.depth, contacts);
    if (is_certified && axis.depth >= 0) remember_certificate(query, &certificate, cached);
    return status;
}

ALWAYS_INLINE Status collide_hull_hull(Collider *collider, const Shape shapes[2], QuerySettings settings,
                                       Manifold *contacts)
{
    return collide_solids(collider, shapes, SHAPE_CONVEX, search_hulls, recycle_point, settings, contacts);
}

ALWAYS_INLINE Status collide_hull_box(Collider *collider, const Shape shapes[2], QuerySettings settings,
                                      Manifold *contacts)
{
    return collide_solids(collider, shapes, SHAPE_BOX, search_hulls, recycle_point, settings, contacts);
}
