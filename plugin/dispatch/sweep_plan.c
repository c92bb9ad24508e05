#include "sweep_plan.h"

#include "../geometry/reduction.h"

static bool is_solid_kind(ShapeKind kind) { return kind != SHAPE_PLANE && !is_mesh(kind); }

/* Sets all but the lifts and the start. A mesh or a plane has no radius of its own, and takes the solid's. */
static Status size_sweep(const Collider *collider, const Shape shapes[2], double skin, Sweep *sweep)
{
    double radii[2] = {INFINITY, HULL_SMALLEST}; /* the smaller and the larger */
    for (int i = 0; i < 2; i++) {
        if (!is_solid_kind(shapes[i].kind)) continue;
        ConvexView view;
        Vec3 mean;
        Extents extents;
        Status status = ods_view_shape(&shapes[i], &collider->settings.backend->scans, &view);
        if (status == STATUS_OK) status = ods_measure_extents(&view, &IDENTITY, &mean, &extents);
        if (status != STATUS_OK) return status;
        radii[0] = min(max(extents.radius, HULL_SMALLEST), radii[0]);
        radii[1] = max(extents.radius, radii[1]);
    }
    *sweep = (Sweep){max(skin, MIN_SKIN * radii[0]), radii[0], SLIDING_PLAY * band_between(radii[1], radii[0]),
                     .lift_count = 0};
    return STATUS_OK;
}

/* A triangle pushes to its front even if the solid only touches its back. But it stops a sweep from either side. */
static void face_nearer_side(const Collider *collider, const Shape *solid, double size, ContactPoint *contact)
{
    ConvexView view;
    const Pose pose = pose_of(solid);
    Vec3 normal = vec_of(contact->normal);
    if (contact->depth <= 0 || ods_view_shape(solid, &collider->settings.backend->scans, &view) != STATUS_OK) return;
    double from_behind = width_along(&view, unrotate(&pose.rotation, normal)) - contact->depth;
    if (!is_touch_from_behind(contact->depth, from_behind, size)) return;
    contact->depth = from_behind;
    for (int k = 0; k < 3; k++) contact->normal[k] = -contact->normal[k];
}

/* A body that has sunk deep into one shape must not be lifted past others. */
static void add_slide(SweepPlan *plan, const Sweep *sweep, const ContactPoint *contact, const void *id)
{
    Vec3 normal = vec_of(contact->normal);
    double height = sweep->skin + play_at(sweep, contact->depth) + contact->depth;
    const void *only_for = contact->depth > BORDER_STEP * sweep->size ? id : NULL;
    int i = 0;
    while (i < plan->slide_count &&
           !(plan->slides[i].only_for == only_for && is_same_normal(unit(plan->slides[i].lift), normal)))
        i++;
    if (i == MAX_LIFTS || height <= (i < plan->slide_count ? length(plan->slides[i].lift) : 0)) return;
    plan->slides[i].lift = scaled(normal, height);
    plan->slides[i].only_for = only_for;
    plan->slide_count += i == plan->slide_count;
}

static double closing_rate(const SweepPlan *plan, const ContactPoint *contact)
{
    return -dot(plan->move.direction, vec_of(contact->normal));
}

Status ods_note_start(Collider *collider, const Shape shapes[2], SweepPlan *plan, SweepStart *start)
{
    Sweep sweep;
    Manifold near;
    Status status = size_sweep(collider, shapes, plan->skin, &sweep);
    if (status != STATUS_OK) return status;
    int mesh = shapes[0].kind == SHAPE_TRIMESH ? 0 : 1;
    int limit = is_mesh(shapes[0].kind) || is_mesh(shapes[1].kind) ? MAX_LIFTS : 1;
    status = ods_collide_shapes(collider, shapes, (QuerySettings){limit, false, sweep.skin + sweep.play}, &near);
    for (ContactPoint *contact = near.points; status == STATUS_OK && contact < near.points + near.count; contact++) {
        Vec3 point = add_scaled(vec_of(contact->position), vec_of(contact->normal), min(contact->depth, 0));
        memcpy(contact->position, &point, sizeof point);
        if (shapes[mesh].kind == SHAPE_TRIMESH) face_nearer_side(collider, &shapes[1 - mesh], sweep.size, contact);
        double rate = closing_rate(plan, contact);
        if (!goes_into(&sweep, -contact->depth, rate)) add_slide(plan, &sweep, contact, shapes[1].id);
        if (!start->is_near || rate > closing_rate(plan, &start->opposing) + MAX_RISE)
            *start = (SweepStart){true, *contact};
    }
    return status;
}

Status ods_sweep_shapes(Collider *collider, const Shape shapes[2], const SweepPlan *plan, const SweepStart *start,
                        Manifold *manifold)
{
    Sweep sweep;
    Status status = size_sweep(collider, shapes, plan->skin, &sweep);
    if (status != STATUS_OK) return status;
    for (int i = 0; i < plan->slide_count; i++)
        if (!plan->slides[i].only_for || plan->slides[i].only_for == shapes[1].id)
            sweep.lifts[sweep.lift_count++] = plan->slides[i].lift;
    sweep.is_near = start->is_near;
    sweep.start_normal = vec_of(start->opposing.normal);
    sweep.start_gap = -start->opposing.depth;

    /* No lift excuses a deep overlap. And in a heightfield, a cast need not meet any triangle. */
    bool is_blocked = start->is_near && goes_into(&sweep, sweep.start_gap, closing_rate(plan, &start->opposing));
    bool is_deep = is_blocked && start->opposing.depth > BORDER_STEP * sweep.size;
    if (!is_deep)
        status =
            ods_cast_shapes(collider, shapes, (Translation){plan->move.direction, plan->move.length, &sweep}, manifold);
    if (is_deep || (status == STATUS_OK && is_blocked && manifold->count > 0 && manifold->points[0].depth == 0)) {
        manifold->count = 1;
        manifold->points[0] = start->opposing;
        manifold->points[0].depth = 0;
    }
    return status;
}
