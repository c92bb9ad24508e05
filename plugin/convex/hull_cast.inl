/* Where two hulls first touch as B moves along a line, by the climb.
 *
 * B is put where the plane of the present facet is reached. If the witness then lies inside the facet, that is the
 * touch. If it lies beyond a boundary, the facet across it still shows a gap, so B can advance to that one's plane.
 * This is the simplex method, and each step comes strictly later. */
#pragma once
#include "pair.inl"
#include "sat.inl"

typedef enum { CAST_HITS, CAST_MISSES, CAST_UNSURE } CastOutcome;

typedef struct {
    NativeVec3 direction[2]; /* of the other hull, in each one's frame */
    double length;
    double distance; /* that B has gone */
} Advance;

ALWAYS_INLINE void advance(Query *query, Advance *cast, double step)
{
    for (int i = 0; i < 2; i++)
        query->into[i].position = v_add_scaled(query->into[i].position, cast->direction[i], step);
    cast->distance += step;
}

/* To where two balls of the hulls' middling sizes would meet, or come closest. Fails if the hulls' bounding spheres
 * never do. */
ALWAYS_INLINE bool advance_to_guess(Query *query, Advance *cast)
{
    const Hull *a = query->hull[0];
    const Hull *b = query->hull[1];
    double nearest = -v_dot(query->into[0].position, cast->direction[0]);
    NativeVec3 passing = v_add_scaled(query->into[0].position, cast->direction[0], clamp(nearest, 0, cast->length));
    if (v_dot(passing, passing) > (a->bounds.radius + b->bounds.radius) * (a->bounds.radius + b->bounds.radius))
        return false;
    double middling = 0.5 * (a->bounds.radius + b->bounds.radius + a->inner_radius + b->inner_radius);
    NativeVec3 aside = v_add_scaled(query->into[0].position, cast->direction[0], nearest);
    advance(query, cast, nearest - sqrt(max(middling * middling - v_dot(aside, aside), 0.04 * middling * middling)));
    return true;
}

/* The gap along one normal closes, and that along the other does not. Between the two lies one that is square to the
 * move. If it shows a gap, the whole line misses. */
NEVER_INLINE bool line_misses(const Query *query, NativeVec3 direction, NativeVec3 closing, NativeVec3 opening)
{
    NativeVec3 square = v_add_scaled(v_scaled(closing, v_dot(opening, direction)), opening, -v_dot(closing, direction));
    if (v_length(square) < MIN_NORMAL_CHANGE) return false;
    Axis axis;
    measure_axis(query, v_unit(square), &axis);
    return axis.depth < 0;
}

/* After a hit, the query has the hulls touching, and the axis has the witness. */
ALWAYS_INLINE CastOutcome advance_to_touch(Query *query, Advance *cast, Axis *axis)
{
    if (!advance_to_guess(query, cast)) return CAST_MISSES;
    const InnerBalls balls = nearest_balls(query);
    set_face_facet(query, 0, guess_face(query, &balls), &axis->features);
    NativeVec3 last_normal = cast->direction[0];
    double along[2] = {0, 0};
    int most = query->hull[0]->vertex_count + query->hull[1]->vertex_count;
    for (int steps = 0;; steps++) {
        Exit exit;
        if (steps == most || !visit_facet(query, axis, &exit, along)) return CAST_UNSURE;
        double rate = -v_dot(axis->normal[0], cast->direction[0]);
        if (rate < MIN_CLOSING_RATE)
            return steps > 0 && line_misses(query, cast->direction[0], last_normal, axis->normal[0]) ? CAST_MISSES
                                                                                                     : CAST_UNSURE;
        advance(query, cast, -axis->depth / rate);
        visit_facet(query, axis, &exit, along);
        if ((axis->inset >= 0) | (cast->distance > cast->length)) break;
        last_normal = axis->normal[0];
        turn(query, &exit, axis);
    }
    bool is_true = confirm_facet(query, along, axis);
    if (!is_true || cast->distance <= 0) return CAST_UNSURE;
    return cast->distance > cast->length ? CAST_MISSES : axis->inset > 0 ? CAST_HITS : CAST_UNSURE;
}

/* For a convex geom or a box, and another. Fails if GJK must answer, or say why there is no answer. */
static inline bool cast_hulls(Collider *collider, const Shape shapes[2], const Translation *move, Manifold *contacts)
{
    Pair pair;
    Hull copies[2];
    Query *query = &pair.query;
    if (IS_SWITCHED_OFF(hull_cast) || open_uncached_pair(collider, shapes, &pair) != STATUS_OK ||
        !is_in_range(v_plain(query->into[0].position)) || !complete_poses(query) ||
        begin_search(collider, &pair, 0, 2, copies) != STATUS_OK)
        return false;

    NativeVec3 direction = v_scaled(into_geom(pair.shape[0], v_of(move->direction)), pair.sign); /* of B */
    Advance cast = {{direction, opposing(query, 0, direction)}, move->length, 0};
    Axis axis;
    CastOutcome outcome = advance_to_touch(query, &cast, &axis);
    if (outcome != CAST_HITS) return outcome == CAST_MISSES;

    NativeVec3 normal;
    int resting = pair.sign < 0;
    Transform world = world_transform(pair.shape[resting], &query->bounds[resting]->center);
    if (!normal_into_world(pair.shape[0], axis.normal[0], pair.sign, &normal)) return false;
    add_contact(contacts, v_add(v_combine(world.basis, axis.witness[resting]), world.position), normal, cast.distance);
    return true;
}
