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

static bool is_deep(const Sweep *sweep, const ContactPoint *contact)
{
    return contact->depth > BORDER_STEP * sweep->size;
}

/* Of two that are alike, the longer is kept. */
static void add_lift(SweepPlan *plan, Lift lift)
{
    Lift *own = plan->lifts;
    while (own < plan->lifts + plan->lift_count && !(own->scope == lift.scope && own->shape == lift.shape &&
                                                     is_same_normal(unit(own->shift), unit(lift.shift))))
        own++;
    bool is_new = own == plan->lifts + plan->lift_count;
    if (is_new ? plan->lift_count == MAX_LIFTS : squared_length(lift.shift) <= squared_length(own->shift)) return;
    *own = lift;
    plan->lift_count += is_new;
}

static void note_contact(SweepPlan *plan, const Sweep *sweep, const ContactPoint *contact, double rate, const void *id)
{
    double height = sweep->skin + play_at(sweep, contact->depth) + contact->depth;
    bool blocks = goes_into(sweep, -contact->depth, rate);
    if (height <= 0 || (blocks && is_deep(sweep, contact))) return;
    LiftScope scope = blocks ? LIFT_FOR_OTHERS : is_deep(sweep, contact) ? LIFT_FOR_ITSELF : LIFT_FOR_ALL;
    add_lift(plan, (Lift){scaled(vec_of(contact->normal), height), scope, scope == LIFT_FOR_ALL ? NULL : id});
}

static double closing_rate(const SweepPlan *plan, const ContactPoint *contact)
{
    return -dot(plan->move.direction, vec_of(contact->normal));
}

/* Leaves the deepest contact of each normal. */
static void drop_patches(Manifold *manifold)
{
    int kept = 0;
    for (const ContactPoint *point = manifold->points; point < manifold->points + manifold->count; point++) {
        ContactPoint *twin = manifold->points;
        while (twin < manifold->points + kept && !is_same_normal(vec_of(twin->normal), vec_of(point->normal))) twin++;
        if (twin == manifold->points + kept) manifold->points[kept++] = *point;
    }
    manifold->count = kept;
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
    if (status != STATUS_OK) return status;
    drop_patches(&near);
    for (ContactPoint *contact = near.points; contact < near.points + near.count; contact++) {
        Vec3 point = add_scaled(vec_of(contact->position), vec_of(contact->normal), min(contact->depth, 0));
        memcpy(contact->position, &point, sizeof point);
        if (shapes[mesh].kind == SHAPE_TRIMESH) face_nearer_side(collider, &shapes[1 - mesh], sweep.size, contact);
        double rate = closing_rate(plan, contact);
        note_contact(plan, &sweep, contact, rate, shapes[1].id);
        if (!start->is_near || rate > closing_rate(plan, &start->opposing) + MAX_RISE)
            *start = (SweepStart){true, *contact};
    }
    return STATUS_OK;
}

Status ods_sweep_shapes(Collider *collider, const Shape shapes[2], const SweepPlan *plan, const SweepStart *start,
                        Manifold *manifold)
{
    Sweep sweep;
    Status status = size_sweep(collider, shapes, plan->skin, &sweep);
    if (status != STATUS_OK) return status;
    for (const Lift *lift = plan->lifts; lift < plan->lifts + plan->lift_count; lift++)
        if ((lift->scope == LIFT_FOR_ITSELF) == (lift->shape == shapes[1].id))
            sweep.lifts[sweep.lift_count++] = lift->shift;
    sweep.is_near = start->is_near;
    sweep.start_normal = vec_of(start->opposing.normal);
    sweep.start_gap = -start->opposing.depth;

    /* No lift excuses a deep overlap. And in a heightfield, a cast need not meet any triangle. */
    bool is_blocked = start->is_near && goes_into(&sweep, sweep.start_gap, closing_rate(plan, &start->opposing));
    bool is_stuck = is_blocked && is_deep(&sweep, &start->opposing);
    if (!is_stuck)
        status =
            ods_cast_shapes(collider, shapes, (Translation){plan->move.direction, plan->move.length, &sweep}, manifold);
    bool are_solids = is_solid_kind(shapes[0].kind) && is_solid_kind(shapes[1].kind);
    if (is_stuck ||
        (status == STATUS_OK && is_blocked && !are_solids && manifold->count > 0 && manifold->points[0].depth == 0)) {
        manifold->count = 1; /* the first triangle that a cast meets may have a ghost's normal */
        manifold->points[0] = start->opposing;
        manifold->points[0].depth = 0;
    }
    return status;
}
