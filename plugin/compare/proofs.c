#include "proofs.h"

#include "../geometry/gjk.h"
#include "../geometry/reduction.h"
#include "../mesh/adjacency.h"

/* A sine. A normal is a ghost only if it is wrong by about three degrees. */
#define GHOST_RISE 0.05
/* In r: how far from a contact, beyond some of its depths, the surface may have its normal. */
#define GHOST_REACH 0.2
/* With more than these, a proof would hold the program up, and is not tried. */
enum { MAX_TRIANGLE_PAIRS = 1 << 18, MAX_TRIANGLES_FOR_GHOST = 2000 };

/* ---- two convex pieces ---- */

static double gap_between(const ConvexView views[2], Pose pose, Vec3 shift, Tolerances within)
{
    double radii = views[0].radius + views[1].radius;
    GjkResult closest = {.normal = SKEW_VECTOR};
    pose.position = add(pose.position, shift);
    ods_gjk_distance(views, &pose, (GjkGoal){radii + 2 * within.band, radii, 0.01 * within.band}, &closest);
    return closest.gap - radii;
}

/* Pieces that still meet after a shift each way along three axes overlap by more than half of that shift. */
static Truth truth_of_pieces(const ConvexView views[2], Pose pose, Tolerances within)
{
    if (gap_between(views, pose, (Vec3){0, 0, 0}, within) > within.band) return TRUTH_APART;
    for (int i = 0; i < 6; i++)
        if (gap_between(views, pose, scaled(IDENTITY.row[i / 2], (i % 2 ? 3 : -3) * within.band), within) >
            0.1 * within.band)
            return TRUTH_UNKNOWN;
    return TRUTH_OVERLAPPING;
}

static bool view_solid(const Shape *shape, ConvexView *view)
{
    return ods_view_shape(shape, &ods_backend(0)->scans, view) == STATUS_OK;
}

/* Of a whole that is made of pieces. */
static Truth joined(Truth a, Truth b) { return a == TRUTH_OVERLAPPING || b == TRUTH_APART ? a : b; }

/* ---- meshes ---- */

/* A point of the first geom that is clearly in a heightfield shows an overlap. Beside its border, nothing is known. */
static Truth truth_in_field(const Shape shapes[2], Vec3 point, Tolerances within)
{
    const Pose pose = relative_pose(&shapes[1], &shapes[0]);
    point = transform(&pose, point);
    double surface = ods_height_of_surface(shapes[1].source, point);
    if (point.y > surface) return isfinite(surface) ? TRUTH_APART : TRUTH_UNKNOWN;
    return point.y < surface - within.slack && point.y > shapes[1].source->field.bottom ? TRUTH_OVERLAPPING
                                                                                        : TRUTH_UNKNOWN;
}

static Truth truth_of_solid_on_mesh(const Shape shapes[2], Tolerances within, Arena *arena)
{
    ConvexView views[2];
    const Pose pose = pose_of(&shapes[0]);
    Triangles near;
    if (!view_solid(&shapes[0], &views[1]) || !ods_gather_around(&shapes[1], transform(&pose, ods_mean_of(&shapes[0])),
                                                                 within.radius + within.slack, &near, arena))
        return TRUTH_UNKNOWN;
    const Pose in_mesh = relative_pose(&shapes[1], &shapes[0]);
    Truth truth = TRUTH_APART;
    for (int i = 0; i < near.count && truth != TRUTH_OVERLAPPING; i++) {
        views[0] = ods_view_triangle(near.at[i].corners);
        truth = joined(truth, truth_of_pieces(views, in_mesh, within));
    }
    bool may_be_buried = shapes[1].kind == SHAPE_HEIGHTFIELD && truth != TRUTH_OVERLAPPING;
    return may_be_buried ? joined(truth, truth_in_field(shapes, ods_mean_of(&shapes[0]), within)) : truth;
}

static bool are_boxes_near(const Vec3 a[3], const Vec3 b[3], double margin)
{
    Vec3 before = sub(lower_of(b[0], lower_of(b[1], b[2])), higher_of(a[0], higher_of(a[1], a[2])));
    Vec3 after = sub(lower_of(a[0], lower_of(a[1], a[2])), higher_of(b[0], higher_of(b[1], b[2])));
    return longest_of(higher_of(before, after)) <= margin;
}

static Truth truth_within_ball(const Shape shapes[2], Vec3 center, double radius, Tolerances within, Arena *arena)
{
    Triangles near[2];
    for (int i = 0; i < 2; i++)
        if (!ods_gather_around(&shapes[i], center, radius, &near[i], arena)) return TRUTH_UNKNOWN;
    if ((int64_t)near[0].count * near[1].count > MAX_TRIANGLE_PAIRS) return TRUTH_UNKNOWN;
    const Pose pose = relative_pose(&shapes[1], &shapes[0]);
    Truth truth = TRUTH_APART;
    for (int i = 0; i < near[0].count; i++) {
        Vec3 own[3];
        for (int k = 0; k < 3; k++) own[k] = transform(&pose, near[0].at[i].corners[k]);
        for (int j = 0; j < near[1].count && truth != TRUTH_OVERLAPPING; j++)
            if (are_boxes_near(own, near[1].at[j].corners, within.band))
                truth = joined(truth, truth_of_pieces((ConvexView[]){ods_view_triangle(own),
                                                                     ods_view_triangle(near[1].at[j].corners)},
                                                      (Pose){IDENTITY, {0, 0, 0}}, within));
    }
    return truth;
}

/* A crossing is mostly near the contact. To show that there is none takes all of the smaller mesh. */
static Truth truth_of_two_meshes(const Shape shapes[2], const Contact *contact, Tolerances within, Arena *arena)
{
    if (is_sound(contact) && truth_within_ball(shapes, contact->position, contact->depth + 0.2 * within.radius, within,
                                               arena) == TRUTH_OVERLAPPING)
        return TRUTH_OVERLAPPING;
    Vec3 centers[2];
    double radii[2] = {ods_ball_around_mesh(&shapes[0], &centers[0]), INFINITY};
    if (shapes[1].kind == SHAPE_TRIMESH) radii[1] = ods_ball_around_mesh(&shapes[1], &centers[1]);
    int smaller = radii[1] < radii[0];
    Truth truth = truth_within_ball(shapes, centers[smaller], radii[smaller] + within.slack, within, arena);
    bool may_be_buried = shapes[1].kind == SHAPE_HEIGHTFIELD && truth != TRUTH_OVERLAPPING;
    return may_be_buried ? joined(truth, truth_in_field(shapes, ods_point_of(&shapes[0], 0), within)) : truth;
}

/* ---- any pair ---- */

/* A hit that is on the surface proves a crossing, if the ray does not just graze it or end there. */
static Truth truth_of_hit(const Shape shapes[2], const Contact *hit, Tolerances within)
{
    int ray = shapes[1].kind == SHAPE_RAY;
    Vec3 start = vec_of(shapes[ray].position);
    Vec3 direction = {shapes[ray].rotation[2], shapes[ray].rotation[6],
                      shapes[ray].rotation[10]}; /* the rest is not set */
    double before = dot(direction, sub(hit->position, start));
    double after = shapes[ray].parameters[0] - before;
    bool is_on_ray =
        min(before, after) > within.slack && length(cross(direction, sub(hit->position, start))) <= within.slack;
    if (!is_on_ray || !(ods_overlap_along(shapes, hit) <= within.slack)) return TRUTH_UNKNOWN;
    if (!ray) return TRUTH_OVERLAPPING;

    const Vec3 segment[3] = {add_scaled(hit->position, direction, -min(before, within.radius)), hit->position,
                             add_scaled(hit->position, direction, min(after, within.radius))};
    ConvexView views[2] = {ods_view_triangle(segment)};
    bool is_pierced =
        view_solid(&shapes[0], &views[1]) && truth_of_pieces(views, pose_of(&shapes[0]), within) == TRUTH_OVERLAPPING;
    return is_pierced ? TRUTH_OVERLAPPING : TRUTH_UNKNOWN;
}

static Truth truth_of_convex_pair(const Shape shapes[2], Tolerances within)
{
    if (shapes[1].kind == SHAPE_PLANE) {
        double depth = ods_overlap_along(shapes, &(Contact){.normal = vec_of(shapes[1].parameters)});
        return depth > within.band ? TRUTH_OVERLAPPING : depth < -within.band ? TRUTH_APART : TRUTH_UNKNOWN;
    }
    ConvexView views[2];
    if (!view_solid(&shapes[0], &views[0]) || !view_solid(&shapes[1], &views[1])) return TRUTH_UNKNOWN;
    return truth_of_pieces(views, relative_pose(&shapes[0], &shapes[1]), within);
}

Truth ods_truth_of(const Shape shapes[2], const Answer *finder, Tolerances within)
{
    if (has_ray(shapes)) return truth_of_hit(shapes, finder->contacts, within);
    if (!is_mesh(shapes[1].kind)) return truth_of_convex_pair(shapes, within);
    Arena arena;
    arena_open(&arena);
    Truth truth = is_mesh(shapes[0].kind) ? truth_of_two_meshes(shapes, finder->contacts, within, &arena)
                                          : truth_of_solid_on_mesh(shapes, within, &arena);
    ods_arena_close(&arena);
    bool may_be_refused = shapes[1].kind == SHAPE_TRIMESH && shapes[1].source->mesh.filter; /* by a callback */
    return may_be_refused && truth == TRUTH_OVERLAPPING ? TRUTH_UNKNOWN : truth;
}

/* ---- ghosts ---- */

/* A face has its own normal on either side. An edge or a corner has those along which no neighbour rises. */
static bool triangle_has_normal(const LocalMesh *mesh, const PlacedTriangle *triangle, Vec3 normal,
                                Adjacency *adjacency)
{
    if (length(cross(triangle->normal, normal)) <= GHOST_RISE) return true;
    for (int k = 0; k < 3; k++) {
        bool is_square = fabs(dot(triangle->along[k], normal)) <= GHOST_RISE;
        Vec3 nearest = point_on_edge(triangle, k,
                                     clamp(-dot(triangle->along[k], triangle->corners[k]), 0.1 * triangle->lengths[k],
                                           0.9 * triangle->lengths[k]));
        for (int i = 0; i <= is_square; i++) {
            Vec3 point = i ? nearest : triangle->corners[k];
            if ((i || length(point) <= mesh->radius) &&
                (!ods_find_neighbours(mesh, point, adjacency) || ods_steepest_rise(adjacency, normal) <= GHOST_RISE))
                return true;
        }
    }
    return false;
}

/* The normal points out of this mesh. */
static bool mesh_has_normal(const Shape *shape, const Contact *contact, Vec3 normal, Tolerances within, Arena *arena)
{
    double reach = 3 * contact->depth + GHOST_REACH * within.radius;
    Triangles near;
    if (!ods_gather_around(shape, contact->position, reach, &near, arena) || near.count > MAX_TRIANGLES_FOR_GHOST)
        return true;
    const Pose pose = pose_of(shape);
    const Transform frame =
        into_frame(&(Pose){IDENTITY, unrotate(&pose.rotation, sub(contact->position, pose.position))});
    LocalMesh mesh = {arena_take(arena, near.count, sizeof(PlacedTriangle)), 0, within.band, reach, arena};
    if (!mesh.triangles) return true;
    for (int i = 0; i < near.count; i++) mesh.count += place_triangle(&near.at[i], &frame, &mesh.triangles[mesh.count]);
    Adjacency adjacency = {.tangents = NULL};
    for (int i = 0; i < mesh.count; i++)
        if (triangle_has_normal(&mesh, &mesh.triangles[i], unrotate(&pose.rotation, normal), &adjacency)) return true;
    return false;
}

static bool has_own_normal(const Shape shapes[2], const Contact *contact, Tolerances within)
{
    bool has_it = true;
    for (int i = 0; i < 2 && has_it && contact->depth > within.band; i++) {
        Arena arena;
        arena_open(&arena);
        has_it = !is_mesh(shapes[i].kind) ||
                 mesh_has_normal(&shapes[i], contact, scaled(contact->normal, i ? 1 : -1), within, &arena);
        ods_arena_close(&arena);
    }
    return has_it;
}

/* The points of a patch share the normal that one of them has. */
bool ods_has_ghost(const Shape shapes[2], const Answer *answer, Tolerances within)
{
    int count = kept_contacts_of(answer);
    bool is_borne_out[KEPT_CONTACTS] = {false};
    for (int i = 0; i < count; i++) {
        if (is_borne_out[i] || !has_own_normal(shapes, &answer->contacts[i], within)) continue;
        for (int k = 0; k < count; k++)
            is_borne_out[k] |= is_same_normal(answer->contacts[k].normal, answer->contacts[i].normal);
    }
    return memchr(is_borne_out, false, (size_t)count) != NULL;
}
