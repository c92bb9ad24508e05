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
    Vec3 mean = {0, 0, 0};
    EACH_IN_ARRAY (crossing, parts->crossings)
        mean = add_scaled(mean, crossing->points[FINE], 1.0 / parts->crossings.count);
    const double weights[2] = {!parts->sides[COARSE].is_two_sided, !parts->sides[FINE].is_two_sided};
    Vec3 sum = {0, 0, 0};
    double total = DOUBLE_ROUNDING;
    EACH_IN_ARRAY (crossing, parts->crossings) {
        Vec3 area = cross(sub(crossing->points[FINE], mean), crossing->along);
        Vec3 normals =
            add_scaled(scaled(crossing->normals[FINE], weights[FINE]), crossing->normals[COARSE], -weights[COARSE]);
        sum = add(sum, weights[COARSE] * weights[FINE] > 0 ? area : scaled(normals, length(area)));
        total += length(area);
    }
    return unit(length(sum) > MIN_NET_AREA * total ? sum : add_scaled(between, SKEW_VECTOR, MIN_OFFSET));
}

/* A search for crossings alone. Each starts in an empty arena, so that many take no more memory than one. */
typedef struct {
    const MeshMeshKernel *kernel;
    const NearParts *start;
    Vec3 direction; /* of the push; zero until it is known */
    NearParts found;
    Arena arena;
} Trial;

static bool crosses_after_push(Trial *trial, double push, int most_crossings)
{
    const MeshSide *sides = trial->start->sides;
    ods_arena_close(&trial->arena);
    arena_open(&trial->arena);
    trial->found = (NearParts){{sides[COARSE], sides[FINE]},
                               .is_first_round = true,
                               MAX_FIRST_PAIRS,
                               .exit = trial->direction,
                               .arena = &trial->arena};
    trial->found.sides[COARSE].origin = add_scaled(sides[COARSE].origin, trial->direction, -push / sides[COARSE].scale);
    trial->kernel->find_near_parts(&trial->found);
    if (!trial->arena.failed) trial->kernel->find_crossings(&trial->found, 0, most_crossings);
    trial->start->arena->failed |= trial->arena.failed;
    return trial->found.crossings.count > 0;
}

static void add_crossings_as_contacts(const NearParts *parts, Vec3 normal, double push, double depth, PointList *points)
{
    EACH_IN_ARRAY (crossing, parts->crossings)
        add_mesh_contact(parts, crossing->triangles, add_scaled(crossing->points[FINE], normal, -0.5 * push), normal,
                         depth, points);
}

static void add_contacts_along(Trial *trial, Vec3 normal, PointList *points)
{
    double crossing = 0;
    double clear = min(trial->start->margin, BORDER_STEP);
    trial->direction = normal;
    for (; clear < MAX_MARGIN && crosses_after_push(trial, clear, 1); clear *= 2) crossing = clear;
    for (int i = 0; i < HALVINGS_OF_DEPTH; i++) {
        double middle = 0.5 * (crossing + clear);
        *(crosses_after_push(trial, middle, 1) ? &crossing : &clear) = middle;
    }
    if (crosses_after_push(trial, crossing, MAX_CROSSINGS))
        add_crossings_as_contacts(&trial->found, normal, crossing, clear, points);
}

/* From the middle of the fine mesh's box to that of the coarse one's. */
static Vec3 between_meshes(const MeshSide sides[2])
{
    Vec3 centers[2];
    for (int side = 0; side < 2; side++)
        centers[side] =
            rotate(&sides[side].rotation, sub(center_of_node(sides[side].tree->arrays.tree), sides[side].origin));
    return scaled(sub(centers[COARSE], centers[FINE]), sides[COARSE].scale);
}

void ods_add_deep_contacts(const MeshMeshKernel *kernel, const NearParts *parts, PointList *points)
{
    Trial trial;
    trial.kernel = kernel;
    trial.start = parts;
    trial.direction = (Vec3){0, 0, 0};
    arena_open(&trial.arena);
    if (crosses_after_push(&trial, 0, MAX_CROSSINGS)) {
        Vec3 normal = way_out(&trial.found, between_meshes(parts->sides));
        add_crossings_as_contacts(&trial.found, normal, 0, 0, points); /* so that the body cannot tip further in */
        add_contacts_along(&trial, normal, points);
    }
    ods_arena_close(&trial.arena);
}
