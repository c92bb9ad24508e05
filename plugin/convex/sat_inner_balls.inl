/* A ball inside each hull, as near to the other as its spine allows. In two long hulls the centres may be far from
 * where they meet, and these balls then give a far better first guess, and a far tighter bound for the proof. */
#pragma once
#include "query.inl"

typedef struct {
    NativeVec3 of_b;    /* the centre of B's, in A's frame */
    NativeVec3 between; /* from the centre of A's to there */
    double radii;
} InnerBalls;

ALWAYS_INLINE InnerBalls inscribed_spheres(const Query *query)
{
    NativeVec3 between = query->into[0].position;
    return (InnerBalls){between, between, query->hull[0]->inner_radius + query->hull[1]->inner_radius};
}

/* At the closest points of the two spines, each found from the other in turn. Either spine may have no length. */
ALWAYS_INLINE InnerBalls balls_on_spines(const Query *query)
{
    const double tiny = HULL_SMALLEST * HULL_SMALLEST;
    const Hull *a = query->hull[0];
    const Hull *b = query->hull[1];
    NativeVec3 between = query->into[0].position;
    NativeVec3 spine_a = v_load(&a->spine.x);
    NativeVec3 spine_b = rotated(query->into[0].basis, &b->spine);
    double aa = v_dot(spine_a, spine_a) + tiny;
    double bb = v_dot(spine_b, spine_b) + tiny;
    double ab = v_dot(spine_a, spine_b);
    double along_a = v_dot(spine_a, between);
    double along_b = v_dot(spine_b, between);
    double s = clamp((along_a * bb - ab * along_b) / ((1 + ROTATION_ERROR) * aa * bb - ab * ab), -1, 1);
    double t = clamp((ab * s - along_b) * (1 / bb), -1, 1);
    s = clamp((ab * t + along_a) * (1 / aa), -1, 1);
    NativeVec3 of_b = v_add_scaled(between, spine_b, t);
    /* A convex hull that holds two balls holds every blend of them. */
    return (InnerBalls){of_b, v_add_scaled(of_b, spine_a, -s),
                        a->inner_radius + b->inner_radius - fabs(s) * a->spine_taper - fabs(t) * b->spine_taper};
}

ALWAYS_INLINE InnerBalls nearest_balls(const Query *query)
{
    bool has_spine = (query->hull[0]->is_long || query->hull[1]->is_long) && !IS_SWITCHED_OFF(spines);
    return has_spine ? balls_on_spines(query) : inscribed_spheres(query);
}
