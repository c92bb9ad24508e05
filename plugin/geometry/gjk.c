#include "gjk.h"

#include "simplex.h"

/* The point of B - A that lies farthest against a direction, and the point of A in it. */
ALWAYS_INLINE Vec3 next_tip(const ConvexView views[2], const Pose *b_in_a, Vec3 direction, Vec3 *on_a)
{
    const Vec3 opposite = neg(unrotate(&b_in_a->rotation, direction));
    *on_a = views[0].support(&views[0], &direction);
    return add(rotate(&b_in_a->rotation, views[1].support(&views[1], &opposite)), sub(b_in_a->position, *on_a));
}

void ods_gjk_distance(const ConvexView views[2], const Pose *b_in_a, GjkGoal goal, GjkResult *result)
{
    Simplex *simplex = &result->simplex;
    Vec3 direction = result->normal;
    double distance = INFINITY;
    double scale = 1; /* makes the direction a unit vector; the search for supports need not wait for it */
    simplex->point[0] = simplex->on_a[0] = direction;
    simplex->count = 0;
    result->gap = -INFINITY;

    for (result->steps = 1;; result->steps++) {
        Vec3 on_a;
        Vec3 tip = next_tip(views, b_in_a, direction, &on_a);
        double gap = dot(tip, direction) * scale;
        if (gap > result->gap) {
            result->gap = gap;
            result->normal = scaled(direction, scale);
        }
        if (gap > goal.wide_gap || distance - result->gap <= goal.precision || result->steps == MAX_GJK_STEPS) return;

        Nearest nearest = nearest_with_tip(simplex, tip);
        double shorter = length(nearest.point);
        if (shorter >= distance) return; /* only rounding is left */
        keep_needed(simplex, &nearest, tip, on_a);
        direction = result->nearest = nearest.point;
        distance = shorter;
        if (distance <= goal.short_distance) return;
        scale = 1 / distance;
    }
}

Vec3 ods_gjk_point_on_a(const GjkResult *result) { return nearest_on_a(&result->simplex, result->nearest); }

/* GJK's ray cast (G. van den Bergen, 2004). Whenever a step shows a gap, A can safely advance until that gap has
 * closed; and if it is not closing, they never touch. The simplex moves along, so GJK goes on where it was. */
bool ods_gjk_cast(const ConvexView views[2], const Pose *b_in_a, Translation move, double precision, CastHit *hit)
{
    Pose pose = *b_in_a;
    Simplex simplex;
    Vec3 direction = simplex.point[0] = simplex.on_a[0] = hit->normal;
    double radii = views[0].radius + views[1].radius;
    double distance = INFINITY;
    double scale = 1;
    simplex.count = 0;
    hit->distance = 0;

    for (int steps = 0; steps < MAX_GJK_STEPS; steps++) {
        Vec3 on_a;
        Vec3 tip = next_tip(views, &pose, direction, &on_a);
        double gap = dot(tip, direction) * scale - radii;
        if (gap > 0.5 * precision) {
            double rate = dot(move.direction, direction) * scale;
            if (gap > rate * (move.length - hit->distance)) return false;
            Vec3 advance = scaled(move.direction, gap / rate);
            hit->distance = min(hit->distance + gap / rate, move.length);
            hit->normal = scaled(direction, scale);
            pose.position = sub(pose.position, advance);
            tip = sub(tip, advance);
            for (int i = 0; i < simplex.count; i++) simplex.point[i] = sub(simplex.point[i], advance);
            distance = INFINITY;
        }

        Nearest nearest = nearest_with_tip(&simplex, tip);
        double shorter = length(nearest.point);
        if (shorter >= distance) break; /* only rounding is left */
        keep_needed(&simplex, &nearest, tip, on_a);
        direction = nearest.point;
        distance = shorter;
        if (distance <= radii + precision) break;
        scale = 1 / distance;
    }
    /* Not along the normal, which is a step older and may lead past a small B. */
    hit->position = add_scaled(nearest_on_a(&simplex, direction), direction, radii > 0 ? views[0].radius / radii : 0);
    return true;
}
