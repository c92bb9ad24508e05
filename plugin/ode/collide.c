/* The functions that dCollide calls. */
#include "ode/messages.h"
#include "ode/shapes.h"
#include "ode/threads.h"

ALWAYS_INLINE Status ask(Collider *collider, const Shapes *shapes, Partner partner, int limit, Contacts *found)
{
    const Backend *backend = collider->settings.backend;
    return partner == MEETS_PLANE ? backend->collide_plane(collider, shapes->geoms, shapes->plane, limit, found)
                                  : backend->collide(collider, shapes->geoms, limit, found);
}

ALWAYS_INLINE int deliver(const Contacts *found, void *convex, void *other, void *contacts, int skip, bool single)
{
    for (ptrdiff_t i = 0; i < found->count; i++) {
        Contact contact = {vec_at(found->positions[i], 0, false), vec_at(found->normal, 0, false), found->depths[i]};
        write_contact((char *)contacts + i * skip, single, contact, convex, other);
    }
    return found->count;
}

/* ---- when the kernel refuses ---- */

static bool is_within(Vec3 v, double limit) { return islessequal(fabs(v.x) + fabs(v.y) + fabs(v.z), limit); }

static bool repair_pose(Geom *geom, PoseCopy *copy)
{
    Pose pose = pose_of(geom);
    const Vec3 *rows = pose.rotation.row;
    if (!is_within(pose.position, 1e30) || !is_within(rows[0], 2) || !is_within(rows[1], 2) || !is_within(rows[2], 2))
        return false;
    Vec3 x = unit(rows[0]), z = unit(cross(x, rows[1])), y = cross(z, x);
    const double rotation[12] = {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0};
    geom->rotation = memcpy(copy->rotation, rotation, sizeof rotation);
    double change = max(length(sub(x, rows[0])), max(length(sub(y, rows[1])), length(sub(z, rows[2]))));
    return change < MAX_REPAIR && length(y) > 0.5;
}

/* ODE's own routines can hang on what is not finite. */
static Status check_geom(Geom *geom, PoseCopy *copy, bool single)
{
    if (geom->source.count == 0 || !geom->source.data) return STATUS_EMPTY;
    for (size_t i = 0; i < geom->source.count; i++)
        if (!is_within(vec_at(geom->source.data, 3 * i, single), 3 * HULL_LARGEST)) return STATUS_BAD_POINTS;
    return repair_pose(geom, copy) ? STATUS_OK : STATUS_BAD_POSE;
}

static Status check_shapes(Shapes *shapes, bool single, Partner partner)
{
    Status status = check_geom(&shapes->geoms[0], &shapes->poses[0], single);
    if (status != STATUS_OK) return status;
    if (partner != MEETS_PLANE) return check_geom(&shapes->geoms[1], &shapes->poses[1], single);
    return is_within(vec_at(shapes->plane, 0, false), 2) && isfinite(shapes->plane[3]) ? STATUS_OK : STATUS_BAD_POSE;
}

/* Drops the contacts that would abort the solver, such as libccd's zero normals. */
static int ask_previous(void *convex, void *other, int limit, void *contacts, int skip, bool single, Partner partner)
{
    DoubleContact found[MAX_CONTACTS];
    int count = ods_call_previous(single, partner, convex, other, limit, found, sizeof *found);
    ptrdiff_t kept = 0;
    for (int i = 0; i < count; i++) {
        Contact contact = read_contact(&found[i], single);
        if (is_sound(&contact)) write_contact((char *)contacts + kept++ * skip, single, contact, convex, other);
    }
    return (int)kept;
}

COLD static int recover(Status status, void *convex, void *other, int limit, void *contacts, int skip, bool single,
                        Partner partner)
{
    Shapes shapes;
    read_shapes(convex, other, single, partner, &shapes);
    Status fault =
        status == STATUS_EMPTY || status == STATUS_BAD_POINTS ? status : check_shapes(&shapes, single, partner);
    Collider *collider = thread_collider();
    if (fault == STATUS_OK && status == STATUS_BAD_POSE && collider) {
        Contacts found;
        fault = ask(collider, &shapes, partner, limit, &found);
        if (fault == STATUS_OK) return deliver(&found, convex, other, contacts, skip, single);
    }
    if (fault == STATUS_EMPTY) return 0;
    if (collider) tally(&collider->counters, COUNT_REFUSED, 1);
    ods_warn_once(fault == STATUS_OK ? status : fault);
    return fault == STATUS_OK ? ask_previous(convex, other, limit, contacts, skip, single, partner) : 0;
}

/* ---- the steady path ---- */

ALWAYS_INLINE int collide(void *convex, void *other, int flags, void *contacts, int skip, bool single, Partner partner)
{
    int limit = (flags & ODE_LIMIT_MASK) < MAX_CONTACTS ? flags & ODE_LIMIT_MASK : MAX_CONTACTS;
    Collider *collider = thread_collider();
    if (!collider) return recover(STATUS_NO_MEMORY, convex, other, limit, contacts, skip, single, partner);
    tally(&collider->counters, COUNT_CALLS, 1);
    if (partner != MEETS_CONVEX)
        tally(&collider->counters, partner == MEETS_BOX ? COUNT_BOX_CALLS : COUNT_PLANE_CALLS, 1);

    Shapes shapes;
    Contacts found;
    read_shapes(convex, other, single, partner, &shapes);
    Status status = ask(collider, &shapes, partner, limit, &found);
    if (status != STATUS_OK) return recover(status, convex, other, limit, contacts, skip, single, partner);
    tally(&collider->counters, COUNT_CONTACTS, (uint64_t)found.count);
    return deliver(&found, convex, other, contacts, skip, single);
}

#define DEFINE_COLLIDER(name, single, partner) \
    static int name(void *convex, void *other, int flags, void *contacts, int skip) \
    { \
        return collide(convex, other, flags, contacts, skip, single, partner); \
    }

EACH_COLLIDER(DEFINE_COLLIDER)
ColliderFunction *const ods_colliders[2][PARTNER_KINDS] = {EACH_COLLIDER(COLLIDER_SLOT)};
