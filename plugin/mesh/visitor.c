/* What a distance and a cast against terrain have in common. Both run GJK on the geom's own points and one triangle at
 * a time, so no hull is held while the program is called back. */
#pragma once
#include "../collider/collider.h"
#include "../convex/transform.inl"
#include "../convex/unprepared.c"
#include "../geometry/gjk.c"
#include "../geometry/points.inl"
#include "../geometry/transform.h"
#include "source.h"

typedef struct {
    TreeVisitor visitor; /* its box is the hull's, in the terrain's frame */
    double radius;       /* of the hull, around its mean */
    double rounding;
    RawPair pair;    /* the hull, and the triangle in hand */
    NativeVec3 mean; /* in the terrain's frame */
} ConvexVisitor;

static Status open_visitor(const Shape shapes[2], ConvexVisitor *own)
{
    RawPair *pair = &own->pair;
    Status status = read_convex(&shapes[0], 0, pair);
    if (status != STATUS_OK) return status;
    relate_geoms(&shapes[0], &shapes[1], &pair->into[0]);
    invert_transform(&pair->into[0], &pair->into[1]);
    if (!is_in_range(v_plain(pair->into[0].position)) || !is_rotation(pair->into[0].basis, pair->into[1].basis))
        return STATUS_BAD_POSE;
    pair->shapes[1] = (ConvexView){.kind = SUPPORT_OF_POINTS, .points = {pair->copies[1], 4, false}};

    NativeVec3 mean = v_of(mean_of_points(shapes[0].points));
    Extents extents = extents_of_points(pair->shapes[0].points, mean, pair->into[0].basis);
    own->mean = v_add(v_combine(pair->into[1].basis, mean), pair->into[1].position);
    own->radius = extents.radius;
    own->rounding = MIN_OFFSET * pair->radii[0] + DOUBLE_ROUNDING * v_length(own->mean) + HULL_SMALLEST;
    double margin = own->rounding + ROTATION_ERROR * extents.radius;
    const Vec3 pad = {margin, margin, margin};
    own->visitor.low = sub(add(v_plain(own->mean), extents.low), pad);
    own->visitor.high = add(add(v_plain(own->mean), extents.high), pad);
    own->visitor.met_bad_data = false;
    return STATUS_OK;
}

/* Makes a triangle the pair's second shape, and gives its normal. Fails if it has no area. */
static bool take_triangle(ConvexVisitor *own, const Triangle *triangle, NativeVec3 *normal)
{
    const Vec3 *corners = triangle->corners;
    const Vec3 sides[3] = {sub(corners[1], corners[0]), sub(corners[2], corners[0]), sub(corners[2], corners[1])};
    Vec3 across = cross(sides[0], sides[1]);
    double longest = max(squared_length(sides[0]), max(squared_length(sides[1]), squared_length(sides[2])));
    if (length(across) <= MIN_TRIANGLE_WIDTH * longest) return false;
    *normal = v_unit(v_of(across));
    for (int i = 0; i < 4; i++) own->pair.copies[1][i] = corners[i % 3];
    return true;
}

/* From a normal out of the hull, and the opposite of the triangle's. */
static inline bool meets_back(NativeVec3 normal, NativeVec3 down) { return v_dot(normal, down) < -MAX_RISE; }

static Status visit_mesh(Collider *collider, const Shape *source, TreeVisitor *visitor)
{
    Status status =
        (source->kind == SHAPE_TRIMESH ? ods_visit_trimesh : ods_visit_heightfield)(source->source, visitor);
    collider->met_bad_triangle |= visitor->met_bad_data;
    return status;
}

/* From a point of the convex geom and a normal out of it, both in its frame. */
static void add_contact_on_geom(const Shape *convex, NativeVec3 point, NativeVec3 normal, double depth, int32_t feature,
                                Manifold *contacts)
{
    Transform world = world_transform(convex, &(Vec3){0, 0, 0});
    add_contact(contacts, v_add(v_combine(world.basis, point), world.position),
                renormalized(v_combine(world.basis, normal), -1), depth);
    contacts->points[contacts->count - 1].feature = feature;
}
