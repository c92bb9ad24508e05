/* Contacts for an overlap that has too many triangles in it to pair their features.
 *
 * They come from the crossings alone. The area vector of that curve is the direction in which the overlap's volume
 * shrinks fastest, and on level ground it is the ground's normal. The depth is found by trying pushes along it. */
#include "near_parts.h"

enum { HALVINGS_OF_DEPTH = 5 };

/* Where the loops cancel, as those of a rod through a wall do, the way between the two meshes decides. Without a
 * winding there is no area vector, and the other mesh's normals stand in for it. */
static Vec3 way_out(const NearParts *parts, Vec3 between)
{
    const Crossing *end = parts->crossings.at + parts->crossings.count;
    Vec3 mean = {0, 0, 0};
    for (const Crossing *crossing = parts->crossings.at; crossing < end; crossing++)
        mean = add_scaled(mean, crossing->points[FINE], 1.0 / parts->crossings.count);
    const double weights[2] = {!parts->sides[COARSE].is_two_sided, !parts->sides[FINE].is_two_sided};
    Vec3 sum = {0, 0, 0};
    double total = DOUBLE_ROUNDING;
    for (const Crossing *crossing = parts->crossings.at; crossing < end; crossing++) {
        Vec3 area = cross(sub(crossing->points[FINE], mean), crossing->along);
        Vec3 normals =
            add_scaled(scaled(crossing->normals[FINE], weights[FINE]), crossing->normals[COARSE], -weights[COARSE]);
        sum = add(sum, weights[COARSE] * weights[FINE] > 0 ? area : scaled(normals, length(area)));
        total += length(area);
    }
    return unit(length(sum) > MIN_NET_AREA * total ? sum : add_scaled(between, SKEW_VECTOR, MIN_OFFSET));
}

/* Leaves up to so many crossings in the parts. */
static bool crosses_after_push(const MeshMeshKernel *kernel, NearParts *parts, double push, int most_crossings)
{
    MeshSide *coarse = &parts->sides[COARSE];
    Vec3 origin = coarse->origin;
    coarse->origin = add_scaled(origin, parts->exit, -push / coarse->scale);
    forget_near_parts(parts);
    kernel->find_near_parts(parts);
    kernel->find_crossings(parts, 0, most_crossings);
    coarse->origin = origin;
    return parts->crossings.count > 0;
}

static void add_crossings_as_contacts(const NearParts *parts, Vec3 normal, double push, double depth, PointList *points)
{
    for (const Crossing *crossing = parts->crossings.at; crossing < parts->crossings.at + parts->crossings.count;
         crossing++)
        add_mesh_contact(parts, crossing->triangles, add_scaled(crossing->points[FINE], normal, -0.5 * push), normal,
                         depth, points);
}

void ods_add_deep_contacts(const MeshMeshKernel *kernel, NearParts *parts, Vec3 between, PointList *points)
{
    const int most = MAX_CROSSINGS;
    double crossing = 0;
    double clear = min(parts->margin, BORDER_STEP);
    parts->margin = 0;
    parts->most_pairs = MAX_FIRST_PAIRS;
    if (!crosses_after_push(kernel, parts, 0, most)) return;
    Vec3 normal = parts->exit = way_out(parts, between);
    add_crossings_as_contacts(parts, normal, 0, 0, points); /* so that the body cannot tip further in */

    for (; clear < MAX_MARGIN && crosses_after_push(kernel, parts, clear, 1); clear *= 2) crossing = clear;
    for (int i = 0; i < HALVINGS_OF_DEPTH; i++) {
        double middle = 0.5 * (crossing + clear);
        *(crosses_after_push(kernel, parts, middle, 1) ? &crossing : &clear) = middle;
    }
    if (!crosses_after_push(kernel, parts, crossing, most)) {
        parts->exit = (Vec3){0, 0, 0};
        crosses_after_push(kernel, parts, crossing, most);
    }
    add_crossings_as_contacts(parts, normal, crossing, clear, points);
}
