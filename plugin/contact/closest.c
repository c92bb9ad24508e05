/* The distance algorithm of Gilbert, Johnson and Keerthi. It runs only when clipping finds no deepest
 * point, as between two needles, so it is written to be sure and not to be fast. */
#include "contact/closest.h"

enum { MAX_ROUNDS = 200 };

typedef struct {
    Vec3 on_a[4], on_b[4];
    double weight[4];
    int count;
} Simplex;

static Vec3 farthest(const Hull *hull, Vec3 direction)
{
    int best = 0;
    for (int i = 1; i < hull->vertex_count; i++)
        if (dot(hull->vertices[i], direction) > dot(hull->vertices[best], direction)) best = i;
    return hull->vertices[best];
}

static Vec3 weighted(const Simplex *simplex, const Vec3 *points)
{
    Vec3 sum = {0, 0, 0};
    for (int i = 0; i < simplex->count; i++) sum = add_scaled(sum, points[i], simplex->weight[i]);
    return sum;
}

static Vec3 offset_of(const Simplex *simplex)
{
    return sub(weighted(simplex, simplex->on_b), weighted(simplex, simplex->on_a));
}

/* Weighs the point nearest the origin on the simplex's line, plane or space. Fails if it lies outside. */
static bool weigh(Simplex *simplex)
{
    Vec3 p[4];
    double *w = simplex->weight, total = 0;
    for (int i = 0; i < simplex->count; i++) p[i] = sub(simplex->on_b[i], simplex->on_a[i]);
    for (int i = 0; i < simplex->count; i++) {
        Vec3 q = p[(i + 1) % simplex->count], r = p[(i + 2) % simplex->count], s = p[(i + 3) % simplex->count];
        if (simplex->count == 1) w[i] = 1;
        else if (simplex->count == 2) w[i] = dot(q, sub(q, p[i]));
        else if (simplex->count == 3) w[i] = dot(cross(q, sub(r, q)), cross(sub(p[1], p[0]), sub(p[2], p[0])));
        else w[i] = (i % 2 ? -1 : 1) * dot(q, cross(sub(r, q), sub(s, q)));
        total += w[i];
    }
    if (fabs(total) < 1e-280) return false;
    for (int i = 0; i < simplex->count; i++)
        if ((w[i] /= total) < 0) return false;
    return true;
}

/* Tries every part of the simplex together with the new point. Fails if none comes closer. */
static bool advance(Simplex *simplex, Vec3 on_a, Vec3 on_b)
{
    const Simplex old = *simplex;
    double nearest = length(offset_of(&old));
    bool closer = false;
    for (int members = 0; members < 1 << old.count; members++) {
        Simplex part = {{on_a}, {on_b}, {1}, 1};
        for (int i = 0; i < old.count; i++) {
            if (!(members >> i & 1)) continue;
            part.on_a[part.count] = old.on_a[i];
            part.on_b[part.count++] = old.on_b[i];
        }
        if (!weigh(&part) || length(offset_of(&part)) >= nearest) continue;
        nearest = length(offset_of(&part));
        *simplex = part;
        closer = true;
    }
    return closer;
}

Closest ods_closest_points(const Hull *a, const Hull *b, const Pose *b_in_a, Vec3 guess)
{
    Closest closest = {.normal = guess, .gap = 0};
    Simplex simplex = {.weight = {1}, .count = 1, .on_b = {b_in_a->position}};
    Vec3 direction = guess;
    for (int round = 0; round < MAX_ROUNDS && simplex.count < 4; round++) {
        Vec3 on_a = farthest(a, direction);
        Vec3 on_b = transform(b_in_a, farthest(b, neg(unrotate(&b_in_a->rotation, direction))));
        double gap = dot(direction, sub(on_b, on_a));
        if (gap > closest.gap) closest.gap = gap, closest.normal = direction;
        if (!advance(&simplex, on_a, on_b) && round > 0) break;
        direction = unit(offset_of(&simplex));
    }
    closest.on_a = weighted(&simplex, simplex.on_a);
    closest.on_b = weighted(&simplex, simplex.on_b);
    return closest;
}
