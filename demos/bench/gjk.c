/* Gilbert, Johnson and Keerthi, 1988. The newest point is always part of the next simplex, so only the
 * edges and triangles at that point are tried. */
#include "bench/gjk.h"

#define RELATIVE_ACCURACY 1e-4

typedef struct {
    Vec3 points[4]; /* the newest first */
    int count;
    Vec3 nearest;
} Simplex;

static Vec3 support(const Cloud *cloud, Vec3 direction)
{
    int best = 0;
    double most = -INFINITY;
    for (int i = 0; i < cloud->count; i++) {
        double height = dot(cloud->points[i], direction);
        best = height > most ? i : best;
        most = max(height, most);
    }
    return cloud->points[best];
}

static Simplex nearest_on_edge(Vec3 a, Vec3 b)
{
    Vec3 way = sub(b, a);
    if (dot(a, way) >= 0) return (Simplex){{a}, 1, a};
    return (Simplex){{a, b}, 2, add_scaled(a, way, -dot(a, way) / dot(way, way))};
}

static Simplex nearest_on_triangle(Vec3 a, Vec3 b, Vec3 c)
{
    Vec3 ab = sub(b, a);
    Vec3 ac = sub(c, a);
    Vec3 normal = cross(ab, ac);
    if (dot(cross(normal, ac), a) <= 0 && dot(ac, a) < 0) return nearest_on_edge(a, c);
    if (dot(cross(normal, ac), a) <= 0 || dot(cross(ab, normal), a) <= 0) return nearest_on_edge(a, b);
    return (Simplex){{a, b, c}, 3, scaled(normal, dot(normal, a) / dot(normal, normal))};
}

static Simplex nearest_on_tetrahedron(Vec3 a, const Vec3 base[3])
{
    Simplex best = {.count = 4};
    for (int i = 0; i < 3; i++) {
        Vec3 b = base[i];
        Vec3 c = base[(i + 1) % 3];
        Vec3 normal = cross(sub(b, a), sub(c, a));
        if (dot(normal, a) * dot(normal, sub(base[(i + 2) % 3], a)) < 0) continue; /* the origin is behind it */
        Simplex side = nearest_on_triangle(a, b, c);
        if (best.count == 4 || dot(side.nearest, side.nearest) < dot(best.nearest, best.nearest)) best = side;
    }
    return best;
}

double gjk_distance(const Cloud *a, const Cloud *b, const Pose *b_in_a)
{
    Simplex simplex = {.nearest = b_in_a->position};
    for (int round = 0; round < 64 && simplex.count < 4; round++) {
        Vec3 v = simplex.nearest;
        Vec3 w = sub(transform(b_in_a, support(b, neg(unrotate(&b_in_a->rotation, v)))), support(a, v));
        if (simplex.count > 0 && dot(v, sub(v, w)) <= RELATIVE_ACCURACY * dot(v, v)) break;
        if (simplex.count == 0) simplex = (Simplex){{w}, 1, w};
        else if (simplex.count == 1) simplex = nearest_on_edge(w, simplex.points[0]);
        else if (simplex.count == 2) simplex = nearest_on_triangle(w, simplex.points[0], simplex.points[1]);
        else simplex = nearest_on_tetrahedron(w, simplex.points);
    }
    return length(simplex.nearest);
}
