/* The mesh driver takes the solid for a body among triangles that are about as large, and compares each triangle with
 * all of it. Here it is the other way round, so the solid is the ground.
 *
 *   1. If the whole mesh lies over one flat face of the solid, that face is a plane.
 *   2. If not, the faces of a hull or a box are cut into triangles, and the two collide as meshes. */
#include "large_solid.h"

#include "mesh_mesh.h"
#include "near_parts.h"

/* The mesh's box, in the frame of the solid and around its centre. */
typedef struct {
    Pose pose;
    Vec3 extents;
} PlacedBox;

/* A face's plane, and how far inside its border the box's shadow lies. */
typedef struct {
    Face plane;
    double clearance;
} FaceUnder;

static double extent_of_box(const PlacedBox *box, Vec3 direction)
{
    return dot(abs_of(unrotate(&box->pose.rotation, direction)), box->extents);
}

static double height_of_box(const PlacedBox *box, Face face)
{
    return dot(face.normal, box->pose.position) - face.offset;
}

static FaceUnder face_of_hull_under(const Hull *hull, const PlacedBox *box)
{
    const Face *end = hull->faces + hull->face_count;
    const Face *top = hull->faces;
    for (const Face *face = top + 1; face < end; face++)
        top = height_of_box(box, *face) > height_of_box(box, *top) ? face : top;
    FaceUnder under = {*top, INFINITY};
    for (const Face *face = hull->faces; face < end && under.clearance > 0; face++) {
        double cosine = dot(face->normal, top->normal);
        Face side = {add_scaled(face->normal, top->normal, -cosine), face->offset - cosine * top->offset};
        if (face != top)
            under.clearance = min(under.clearance, -height_of_box(box, side) - extent_of_box(box, side.normal));
    }
    return under;
}

static FaceUnder cap_under(RoundSizes sizes, const PlacedBox *box)
{
    Vec3 center = box->pose.position;
    return (FaceUnder){{{0, 0, copysign(1, center.z)}, sizes.half_length},
                       sizes.disc_radius - length((Vec3){center.x, center.y, 0}) - length(box->extents)};
}

static bool collide_with_face(const MeshQuery *query, const PlacedBox *box, FaceUnder face, Manifold *manifold)
{
    const MeshTree tree = {query->shapes[1].source->mesh, NULL};
    double height = height_of_box(box, face.plane);
    double size = max(longest_of(box->extents), HULL_SMALLEST);
    if (face.clearance <= 0 || height <= 0) return false;
    const MeshSide side = {&tree, center_of_node(tree.arrays.tree), .scale = 1 / size};
    const Vec3 normal = unrotate(&box->pose.rotation, face.plane.normal);
    LocalContact found[MAX_CONTACTS];
    int count = query->collider->settings.backend->mesh_mesh->find_submerged(&side, &normal, -height / size, found,
                                                                             query->arena);
    if (query->arena->failed || (count > 0 && found[0].depth * size > face.clearance)) return false;

    const Pose world = pose_of(&query->shapes[1]);
    for (const LocalContact *point = found; point < found + count; point++)
        add_in_frame(manifold, &world, add_scaled(side.origin, position_of(point), size), neg(normal),
                     point->depth * size)
            ->features[1] = point->triangle;
    tally(&query->collider->counters, COUNT_SEARCHES, 1);
    return true;
}

/* Only the faces that an overlap could reach. They are null if memory is short. */
static Trimesh triangles_of_hull(const Hull *hull, const PlacedBox *box, Arena *arena)
{
    int32_t(*triangles)[3] = arena_take(arena, 2 * hull->vertex_count, sizeof *triangles);
    int count = 0;
    for (int face = 0; triangles && face < hull->face_count; face++) {
        if (height_of_box(box, hull->faces[face]) < -2 * length(box->extents)) continue;
        int start = hull->face_starts[face];
        AROUND_FACE (half_edge, hull->edges, start) {
            int next = next_of(hull->edges, half_edge);
            if (half_edge == start || next == start) continue;
            const int32_t corners[3] = {tail_of(hull->edges, start), tail_of(hull->edges, half_edge),
                                        tail_of(hull->edges, next)};
            memcpy(triangles[count++], corners, sizeof corners);
        }
    }
    return (Trimesh){(const char *)hull->vertices, (const char *)triangles, sizeof(Vec3), sizeof *triangles,
                     .triangle_count = count};
}

/* Fails if the surfaces do not cross, since the mesh may then be inside. */
static bool collide_with_triangles_of(const MeshQuery *query, const Hull *hull, const PlacedBox *box,
                                      Manifold *manifold)
{
    const Pose pose = pose_of(&query->shapes[0]);
    const Vec3 center = transform(&pose, hull->bounds.center);
    const TriangleSource source = {.mesh = triangles_of_hull(hull, box, query->arena)};
    const Shape meshes[2] = {{SHAPE_TRIMESH, .position = (double[4]){center.x, center.y, center.z},
                              query->shapes[0].rotation, .source = &source},
                             query->shapes[1]};
    if (ods_collide_two_meshes(query->collider, meshes, query->settings, manifold) != STATUS_OK) manifold->count = 0;
    for (int i = 0; i < manifold->count; i++) manifold->points[i].features[0] = NO_FEATURE;
    return manifold->count > 0;
}

static bool collide_as_ground(const MeshQuery *query, Manifold *manifold)
{
    const TreeNode *root = query->shapes[1].source->mesh.tree;
    PlacedBox box = {inverse(&query->pose), extents_of_node(root)};
    box.pose.position = transform(&box.pose, center_of_node(root));
    if (is_round(query->shapes[0].kind))
        return collide_with_face(query, &box, cap_under(query->view.round, &box), manifold);

    Hull copy;
    const Hull *hull;
    if (find_hull_of(query->collider, &query->shapes[0], &copy, &hull) != STATUS_OK) return false;
    box.pose.position = sub(box.pose.position, hull->bounds.center);
    FaceUnder face = face_of_hull_under(hull, &box);
    if (height_of_box(&box, face.plane) > 2 * extent_of_box(&box, face.plane.normal)) return false; /* clearly apart */
    return collide_with_face(query, &box, face, manifold) || collide_with_triangles_of(query, hull, &box, manifold);
}

bool ods_collide_with_large_solid(const MeshQuery *query, Manifold *manifold)
{
    arena_open(query->arena);
    bool has_answer = collide_as_ground(query, manifold);
    if (query->arena->chunks) ods_arena_close(query->arena);
    return has_answer;
}
