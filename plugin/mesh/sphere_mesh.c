/* A sphere against a mesh. All is in the sphere's frame, so its centre is the origin.
 *
 *   1. Find the closest point of each triangle that reaches into the sphere.
 *   2. From the nearest on, keep those at which the surface comes closer than anywhere around. The others lie on
 *      internal edges, and would be ghosts.
 *   3. Give each a contact that pushes toward the front of the surface. */
#include "pair.h"

typedef struct {
    const PlacedTriangle *triangle;
    Vec3 closest;
    double distance;
    double height; /* of the centre over the triangle's plane */
    double aside;  /* how far from the triangle the centre's foot on that plane lies */
    double order;  /* the distance, but a front wins a tie with a back */
} SphereHit;

typedef struct {
    LocalMesh mesh;
    Adjacency adjacency;
    PointList *points;
    bool is_floor; /* a heightfield with no border near, and the centre above it */
    bool touches_front;
} SphereSearch;

/* ---- 1. closest points ---- */

static SphereHit closest_on_triangle(const PlacedTriangle *triangle, double weld)
{
    double height = -dot(triangle->normal, triangle->corners[0]);
    Vec3 foot = scaled(triangle->normal, -height);
    Vec3 closest = foot;
    double least = INFINITY;
    for (int k = 0; k < 3; k++) {
        if (inset_from_edge(triangle, k, foot) >= 0) continue;
        Vec3 point =
            point_on_edge(triangle, k, clamp(-dot(triangle->along[k], triangle->corners[k]), 0, triangle->lengths[k]));
        if (squared_length(point) < least) least = squared_length(closest = point);
    }
    double distance = length(closest);
    return (SphereHit){
        triangle, closest, distance, height, length(sub(closest, foot)), distance + (height < 0 ? weld : 0)};
}

static int by_order(const void *left, const void *right)
{
    const SphereHit *a = left;
    const SphereHit *b = right;
    return a->order != b->order ? (a->order < b->order ? -1 : 1) : a->triangle->slot - b->triangle->slot;
}

/* ---- 2 and 3. contacts ---- */

/* How far the sphere must move along a direction to let go of a point that is so far ahead of its centre, and so far to
 * the side of that line. */
static double depth_to_clear(double radius, double ahead, double beside)
{
    return sqrt(max(radius * radius - beside * beside, 0)) + ahead;
}

/* Whether a contact that is already known moves the whole sphere past a hit. That holds for the internal edges around a
 * contact, and for the far side of a thin wall. */
static bool is_passed(const SphereSearch *search, const SphereHit *hit, double tolerance)
{
    for (int i = 0; i < search->points->count; i++) {
        const LocalContact *known = &search->points->at[i];
        if (dot(normal_at(known), hit->closest) <= known->depth - search->mesh.radius + tolerance) return true;
    }
    return false;
}

/* A sphere needs only one contact along each normal. */
static void add_sphere_contact(SphereSearch *search, const SphereHit *hit, Vec3 normal, double depth)
{
    PointList *points = search->points;
    for (int i = 0; i < points->count; i++)
        if (is_same_normal(normal_at(&points->at[i]), normal)) return;
    add_point(points, add_scaled(hit->closest, normal, -depth), normal, max(depth, 0), hit->triangle->slot, NO_FEATURE);
}

/* For a hit whose neighbours have just been found: whether it comes before them all. A back that it only beats in a tie
 * may still be a little nearer, and then has the truer normal. */
static bool leads_neighbours(const SphereSearch *search, const SphereHit *hit, SphereHit *nearest)
{
    *nearest = *hit;
    for (int i = 0; i < search->adjacency.triangle_count; i++) {
        SphereHit other =
            closest_on_triangle(&search->mesh.triangles[search->adjacency.triangles[i]], search->mesh.weld);
        if (by_order(&other, hit) < 0) return false;
        if (other.distance < nearest->distance && other.aside > search->mesh.weld) *nearest = other;
    }
    return true;
}

static void add_radial_contact(SphereSearch *search, const SphereHit *hit)
{
    add_sphere_contact(search, hit, scaled(hit->closest, -1 / hit->distance), search->mesh.radius - hit->distance);
}

/* For a closest point on an edge or a corner. From the front, the normal leads to the centre. From behind, the sphere
 * leaves through the face, or at an open edge sideways if that is shorter. */
static void add_feature_contact(SphereSearch *search, const SphereHit *hit, double face_depth)
{
    const LocalMesh *mesh = &search->mesh;
    Vec3 front = hit->triangle->normal;
    Vec3 radial = scaled(hit->closest, -1 / hit->distance);
    if (search->is_floor && search->points->count == 0) { /* the nearest point of all needs no look at its neighbours */
        add_radial_contact(search, hit);
        search->touches_front = true;
        return;
    }
    SphereHit nearest;
    if (is_passed(search, hit, mesh->weld) || !ods_find_neighbours(mesh, hit->closest, &search->adjacency) ||
        !leads_neighbours(search, hit, &nearest))
        return;
    bool is_open = ods_is_on_border(mesh, &search->adjacency, hit->closest);
    bool is_behind = is_open ? hit->height < MAX_RISE * hit->distance
                             : hit->height < 0 || ods_leaves_back_of_pit(mesh, &search->adjacency, radial);
    if (is_behind && !is_open && search->touches_front) return;
    search->touches_front |= !is_behind;

    Vec3 sideways = unit(add_scaled(unit(add_scaled(radial, front, -dot(radial, front))), front, MAX_RISE));
    double side_depth = depth_to_clear(mesh->radius, -hit->aside, hit->height);
    bool is_low_step = is_open && face_depth < BORDER_STEP * mesh->radius;
    if (!is_low_step && !is_behind) add_radial_contact(search, &nearest);
    else if (!is_low_step && is_open && side_depth < face_depth &&
             ods_steepest_rise(&search->adjacency, sideways) <= MIN_FEATURE_ANGLE)
        add_sphere_contact(search, hit, sideways, side_depth);
    else add_sphere_contact(search, hit, front, face_depth);
}

static void add_contact_of_hit(SphereSearch *search, const SphereHit *hit)
{
    double face_depth = depth_to_clear(search->mesh.radius, -hit->height, hit->aside);
    if (hit->aside > search->mesh.weld) {
        add_feature_contact(search, hit, face_depth);
    } else if (hit->height >= 0 ? !is_passed(search, hit, 0)
                                : !search->touches_front && !is_passed(search, hit, search->mesh.weld)) {
        add_sphere_contact(search, hit, hit->triangle->normal, face_depth);
        search->touches_front |= hit->height >= 0;
    }
}

/* The nearest hit mostly makes all others redundant, so only what it leaves is sorted. */
static void add_contacts_of_hits(SphereSearch *search, SphereHit *hits, int count)
{
    const SphereHit *nearest = hits;
    for (const SphereHit *hit = hits + 1; hit < hits + count; hit++)
        nearest = hit->order < nearest->order ? hit : nearest;
    add_contact_of_hit(search, nearest);
    int left = 0;
    for (const SphereHit *hit = hits; hit < hits + count; hit++)
        if (!is_passed(search, hit, hit->aside > search->mesh.weld ? search->mesh.weld : 0)) hits[left++] = *hit;
    if (left > 1) qsort(hits, (size_t)left, sizeof *hits, by_order);
    for (int i = 0; i < left; i++) add_contact_of_hit(search, &hits[i]);
}

/* A centre under a heightfield's surface is pushed out through the triangle straight over it. */
static void lift_buried_sphere(SphereSearch *search, Vec3 up)
{
    const PlacedTriangle *over = NULL;
    double most = -INFINITY;
    for (const PlacedTriangle *triangle = search->mesh.triangles;
         triangle < search->mesh.triangles + search->mesh.count; triangle++) {
        double inset = INFINITY;
        for (int k = 0; k < 3; k++) inset = min(-dot(cross(up, triangle->along[k]), triangle->corners[k]), inset);
        if (inset > most) most = inset, over = triangle;
    }
    double radius = search->mesh.radius;
    if (over)
        add_point(search->points, scaled(over->normal, -radius), over->normal,
                  max(radius + dot(over->normal, over->corners[0]), 0), over->slot, NO_FEATURE);
}

static void add_contacts_of_triangles(SphereSearch *search)
{
    const LocalMesh *mesh = &search->mesh;
    SphereHit *hits = arena_take(mesh->arena, mesh->count, sizeof *hits);
    int count = 0;
    for (int i = 0; hits && i < mesh->count; i++) {
        hits[count] = closest_on_triangle(&mesh->triangles[i], mesh->weld);
        count += hits[count].distance <= mesh->radius;
    }
    if (count > 0) add_contacts_of_hits(search, hits, count);
}

/* Mostly the sphere rests on the face of the nearest triangle, and no other rises over that one's plane. */
static bool rests_on_one_face(const MeshQuery *query, const MeshPair *pair, const float *gaps, const int32_t *slots,
                              int count, MeshContacts *found)
{
    int nearest = slots[0];
    for (int i = 1; i < count; i++) nearest = gaps[slots[i]] < gaps[nearest] ? slots[i] : nearest;
    const Vec3 *corners = query->near.at[nearest].corners;
    const Vec3 edges[3] = {sub(corners[1], corners[0]), sub(corners[2], corners[1]), sub(corners[0], corners[2])};
    Vec3 area = cross(edges[0], edges[1]);
    double size = length(area);
    if (size <= MIN_OVERLAY_WIDTH * (squared_length(edges[0]) + squared_length(edges[1]))) return false;
    Vec3 normal = scaled(area, 1 / size);
    double height = dot(normal, sub(pair->frame.position, corners[0]));
    bool rests = (height > 0) & (height <= pair->bounds.radius);
    for (int k = 0; k < 3; k++) rests &= dot(cross(normal, edges[k]), sub(pair->frame.position, corners[k])) >= 0;
    for (int i = 0; i < count && rests; i++)
        for (int k = 0; k < 3; k++)
            rests &=
                dot(normal, sub(query->near.at[slots[i]].corners[k], corners[0])) <= FLAT_SURFACE * pair->bounds.radius;
    normal = unrotate(&pair->frame.rotation, normal);
    found->at[0] =
        local_contact(scaled(normal, -pair->bounds.radius), normal, pair->bounds.radius - height, nearest, NO_FEATURE);
    found->count = rests;
    return rests;
}

/* The triangle over a buried centre may be far from it. */
static void find_sphere_contacts(const MeshQuery *query, MeshPair *pair, MeshContacts *found)
{
    int32_t *slots = arena_take(query->arena, query->near.count, sizeof *slots);
    float *gaps = arena_take(query->arena, blocks_for(query->near.count) * LANES, sizeof *gaps);
    if (query->arena->failed) return;
    pair->kernel->measure_gaps(pair, &query->near, false, gaps);
    bool is_buried = ods_is_buried(query);
    int count = found->tested =
        list_slots_within(gaps, query->near.count, is_buried ? INFINITY : pair->mesh.weld, slots);
    if (count == 0 || (!is_buried && rests_on_one_face(query, pair, gaps, slots, count, found))) return;

    place_slots(&query->pose, query->near, slots, count, &pair->mesh);
    PointList points = {.arena = query->arena};
    SphereSearch search = {pair->mesh, .points = &points, .is_floor = query->near.is_floor};
    if (is_buried) lift_buried_sphere(&search, query->pose.rotation.row[1]);
    else add_contacts_of_triangles(&search);
    found->count = ods_choose_contacts(&pair->bounds, &points, query->settings.limit, found->at);
}

Status ods_collide_sphere_mesh(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold)
{
    return ods_collide_with_mesh(collider, shapes, settings, find_sphere_contacts, manifold);
}
