/* The speculative contacts of any convex shape and a mesh: those that are apart, up to a maximum separation.
 *
 *   1. Find the nearest triangles, each with its closest points.
 *   2. Each gives a contact, unless the surface does not have that normal there, so that it would be a ghost.
 *      The back of a triangle counts only if nothing is nearer.
 *   3. With each normal goes a patch: the shape's supporting face, clipped against the triangles under it. */
#include "../hull/supporting_face.h"
#include "nearest.h"
#include "pair.h"

/* ---- 2. their contacts ---- */

/* The triangles that reach into a box, in the query's arena, which must be open. */
static Status place_triangles_in(const NearestTriangles *own, Vec3 low, Vec3 high, LocalMesh *mesh)
{
    const MeshQuery *query = own->convex.query;
    Vec3 center = own->convex.tree.shape.center;
    double weld = WELD_DISTANCE * own->radius + own->convex.rounding;
    const Vec3 pad = {weld, weld, weld};
    const Region region = region_of(add(center, sub(low, pad)), add(center, add(high, pad)),
                                    add_scaled(center, add(low, high), 0.5), 0.5 * length(sub(high, low)) + weld);
    Triangles near;
    Status status = gather_triangles(&query->shapes[1], &region, descent_in(query->collider->settings.backend), &near,
                                     query->arena);
    *mesh =
        (LocalMesh){arena_take(query->arena, near.count, sizeof(PlacedTriangle)), 0, weld, region.radius, query->arena};
    const Transform frame = into_frame(&(Pose){IDENTITY, center});
    for (int i = 0; mesh->triangles && i < near.count; i++) {
        mesh->triangles[mesh->count].slot = near.at[i].index;
        mesh->count += place_triangle(&near.at[i], &frame, &mesh->triangles[mesh->count]);
    }
    return query->arena->failed ? STATUS_NO_MEMORY : status;
}

static bool is_ghost(const NearestTriangles *own, const Gap *gap)
{
    Vec3 point = add_scaled(gap->position, gap->normal, -gap->distance);
    LocalMesh mesh;
    Adjacency adjacency = {.tangents = NULL};
    arena_open(own->convex.query->arena);
    bool is_real = place_triangles_in(own, point, point, &mesh) == STATUS_OK && mesh.count > 0 &&
                   ods_find_neighbours(&mesh, point, &adjacency) &&
                   ods_steepest_rise(&adjacency, gap->normal) <= MAX_RISE;
    ods_arena_close(own->convex.query->arena);
    return !is_real;
}

static int count_with_normal(const Manifold *manifold, Vec3 normal)
{
    int count = 0;
    for (int i = 0; i < manifold->count; i++) count += is_same_normal(vec_of(manifold->points[i].normal), normal);
    return count;
}

static void add_gap(const NearestTriangles *own, const Gap *gap, Manifold *manifold)
{
    add_in_frame(manifold, &own->convex.world, gap->position, gap->normal, -gap->distance)->features[1] = gap->triangle;
}

static bool is_new_normal(const NearestTriangles *own, const Manifold *manifold, Vec3 normal)
{
    return count_with_normal(manifold, rotate(&own->convex.world.rotation, normal)) == 0;
}

static void add_nearest_contacts(NearestTriangles *own, Manifold *manifold)
{
    double least = manifold->count > 0 ? band_between(own->radius, own->radius) : -INFINITY;
    double most = min(own->closest.distance + own->convex.tree.range, own->convex.query->settings.max_separation);
    if (manifold->count == 0) add_gap(own, &own->closest, manifold);
    if (own->count > 0) ods_keep_local_minima(own);
    for (int i = 0; i < own->count && manifold->count < own->convex.query->settings.limit; i++) {
        const RoughGap *rough = &own->others[i];
        Gap gap;
        if (rough->upper > least && is_new_normal(own, manifold, vec_of_floats(rough->normal)) &&
            ods_measure_gap(own, rough, most, &gap) && gap.distance > least && !gap.is_from_behind &&
            is_new_normal(own, manifold, gap.normal) && (gap.has_face_normal || !is_ghost(own, &gap)))
            add_gap(own, &gap, manifold);
    }
}

/* ---- 3. their patches ---- */

/* In the shape's own frame. It is a copy, since the hull may not be held while the program is called back. */
static Status find_supporting_face(const MeshQuery *query, Vec3 direction, SupportingPolygon *face)
{
    Collider *collider = query->collider;
    if (is_round(query->shapes[0].kind)) {
        ods_supporting_face_of_round(query->view.round, direction, direction, face);
        return STATUS_OK;
    }
    Hull copy;
    const Hull *hull;
    Status status = find_hull_of(collider, &query->shapes[0], &copy, &hull);
    if (status != STATUS_OK) return status;
    supporting_face_of_hull(hull, direction, face);
    return STATUS_OK;
}

typedef struct {
    SupportingPolygon face;
    double level; /* of the surface at the first contact, along its normal */
    LocalMesh mesh;
    Adjacency adjacency;
    ContactPatch patch;
} PatchSearch;

/* Whether a point of the surface, where the face was cut, is worth a contact. It is not if it would be a ghost, or if
 * the cut is only a seam between two triangles of one plane. */
static bool is_real_cut(PatchSearch *search, Vec3 point)
{
    const Adjacency *adjacency = &search->adjacency;
    if (!ods_find_neighbours(&search->mesh, point, &search->adjacency)) return false;
    for (int i = 0; i < adjacency->triangle_count; i++)
        if (!is_same_normal(search->mesh.triangles[adjacency->triangles[i]].normal, search->patch.normal))
            return ods_steepest_rise(adjacency, search->patch.normal) <= MAX_RISE;
    return ods_is_on_border(&search->mesh, adjacency, point);
}

/* Offers the points of the face that lie over a triangle, where the surface has the patch's normal. That is all over a
 * triangle that lies in the patch's plane, and else only along an edge of it that does. */
static void clip_face_to_triangle(PatchSearch *search, const PlacedTriangle *triangle)
{
    enum { ROOM = MAX_OUTLINE_CORNERS + 8 };
    Vec3 normal = search->patch.normal;
    double weld = search->mesh.weld;
    double facing = dot(triangle->normal, normal);
    bool is_parallel = is_same_normal(triangle->normal, normal);
    double tolerance = is_parallel ? weld : HULL_FUZZ * search->patch.size;
    if (facing < MIN_FACING) return;
    Vec3 buffers[2][ROOM];
    const Vec3 *corners = search->face.corners;
    int count = search->face.count;
    for (int k = 0; k < 3; k++) {
        Vec3 outward = cross(triangle->along[k], normal);
        if (!is_parallel && dot(normal, triangle->corners[k]) > search->level + tolerance) return;
        count = clip_polygon(corners, count, outward, dot(outward, triangle->corners[k]), buffers[k % 2], ROOM);
        corners = buffers[k % 2];
    }
    for (const Vec3 *point = corners; point < corners + count; point++) {
        double gap = height_over_triangle(triangle, *point) / facing;
        if (gap <= 0 || fabs(dot(normal, *point) - gap - search->level) > tolerance) continue;
        bool is_corner = false;
        for (int i = 0; i < search->face.count; i++)
            is_corner |= squared_length(sub(search->face.corners[i], *point)) == 0;
        if ((is_corner && is_parallel) || is_real_cut(search, add_scaled(*point, normal, -gap)))
            ods_offer_to_patch(&search->patch, *point, -gap, triangle->slot);
    }
}

/* Finds the patch that goes with a contact. */
static Status find_patch(const NearestTriangles *own, const ContactPoint *contact, Manifold *found)
{
    const MeshQuery *query = own->convex.query;
    const Pose *convex = &own->convex.convex;
    const Pose back = inverse(&own->convex.world);
    found->count = 0;
    ContactPoint first =
        *add_in_frame(found, &back, vec_of(contact->position), vec_of(contact->normal), min(contact->depth, 0));
    first.features[1] = contact->features[1];
    Vec3 normal = vec_of(first.normal);
    Vec3 down = unrotate(&convex->rotation, neg(normal));
    PatchSearch search = {.level = dot(normal, convex->position) - extent_along(&query->view, down) + contact->depth};
    SupportingPolygon *face = &search.face;
    found->count = 0;
    Status status = find_supporting_face(query, down, face);
    if (status != STATUS_OK || face->count == 0) return status;

    Vec3 low = {INFINITY, INFINITY, INFINITY};
    Vec3 high = neg(low);
    for (Vec3 *corner = face->corners; corner < face->corners + face->count; corner++) {
        *corner = transform(convex, *corner);
        Vec3 landing = add_scaled(*corner, normal, search.level - dot(normal, *corner));
        low = lower_of(landing, low);
        high = higher_of(landing, high);
    }

    arena_open(query->arena);
    ods_open_patch(&search.patch, &first, max(own->radius, HULL_SMALLEST), query->settings.max_separation,
                   query->arena);
    status = place_triangles_in(own, low, high, &search.mesh);
    for (int i = 0; i < search.mesh.count; i++) clip_face_to_triangle(&search, &search.mesh.triangles[i]);
    ods_finish_patch(&search.patch, &own->convex.world, found);
    ods_arena_close(query->arena);
    return query->arena->failed ? STATUS_NO_MEMORY : status;
}

static bool has_point_over(const Manifold *manifold, const ContactPoint *point, double spacing)
{
    Vec3 normal = vec_of(point->normal);
    for (const ContactPoint *other = manifold->points; other < manifold->points + manifold->count; other++)
        if (is_same_normal(vec_of(other->normal), normal) &&
            length(cross(sub(vec_of(other->position), vec_of(point->position)), normal)) <= spacing)
            return true;
    return false;
}

/* A contact that is apart may move to a corner of its patch. */
static Status add_patch_of(const NearestTriangles *own, ContactPoint *contact, Manifold *manifold)
{
    Manifold found;
    Status status = find_patch(own, contact, &found);
    if (found.count > 0 && contact->depth < 0) *contact = found.points[0];
    for (const ContactPoint *point = found.points + 1; point < found.points + found.count; point++)
        if (manifold->count < own->convex.query->settings.limit &&
            count_with_normal(manifold, vec_of(point->normal)) < MAX_CONTACTS &&
            !has_point_over(manifold, point, SLACK * own->radius))
            manifold->points[manifold->count++] = *point;
    return status;
}

static Status add_contacts_with_patches(NearestTriangles *own, Manifold *manifold)
{
    Status status = STATUS_OK;
    int overlapping = manifold->count; /* of these, only the deepest gets a patch */
    if (own->closest.distance < INFINITY) add_nearest_contacts(own, manifold);
    int limit = own->convex.query->settings.limit;
    for (int i = 0, end = manifold->count; i < end && manifold->count < limit && status == STATUS_OK; i++)
        if (i == 0 || i >= overlapping) status = add_patch_of(own, &manifold->points[i], manifold);
    return status;
}

Status ods_add_speculative_contacts(const MeshQuery *query, Manifold *manifold)
{
    NearestTriangles own;
    own.touching = -1;
    double most = manifold->count > 0 ? MAX_SPECULATIVE_RANGE * query->extents.radius : INFINITY;
    Status status = ods_find_nearest(query, min(query->settings.max_separation, most), &own);
    return status == STATUS_OK ? add_contacts_with_patches(&own, manifold) : status;
}

Status ods_answer_if_apart(const MeshQuery *query, Manifold *manifold, bool *is_apart)
{
    NearestTriangles own;
    own.touching = band_between(query->extents.radius, query->extents.radius);
    Status status = ods_find_nearest(query, query->settings.max_separation, &own);
    *is_apart = own.closest.distance > own.touching;
    return status == STATUS_OK && *is_apart ? add_contacts_with_patches(&own, manifold) : status;
}
