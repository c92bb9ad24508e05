/* odesat_collide and odesat_cast. */
#include "../geometry/round.h"
#include "../include/odesat.h"
#include "linked.h"
#include "messages.h"
#include "repair.h"
#include "threads.h"

/* One call. The geoms are in the kernel's order. */
typedef struct {
    const char *function;
    dGeomID geoms[2];
    ShapeKind kinds[2];
    bool is_swapped;
    bool is_cast;
    double max_gap;
    int limit;
    Vec3 direction; /* of the kernel's first geom */
    double length;
} Request;

static int refuse_request(const Request *request, const char *reason)
{
    ods_say_once("%s: %s", request->function, reason);
    return -1;
}

/* ---- which pairs are served ---- */

/* SHAPE_KINDS for a class that has none. */
static ShapeKind kind_of(dGeomID geom)
{
#define KIND_OF_CLASS(KIND, name, class_name, ...) \
    case class_name: return SHAPE_##KIND;
    switch (dGeomGetClass(geom)) {
        EACH_PARTNER(KIND_OF_CLASS)
    default: return SHAPE_KINDS;
    }
}

static bool is_solid(ShapeKind kind) { return kind == SHAPE_CONVEX || kind == SHAPE_BOX || is_round(kind); }

static const char *name_of(dGeomID geom)
{
    if (kind_of(geom) != SHAPE_KINDS) return partner_of(kind_of(geom)).name;
    return dGeomIsSpace(geom) ? "space" : dGeomGetClass(geom) == dGeomTransformClass ? "transform" : "user-defined";
}

static bool is_served(const Request *request)
{
    ShapeKind partner = request->kinds[1];
    if (is_solid(request->kinds[0]) && is_solid(partner)) return true;
    return request->kinds[0] == SHAPE_CONVEX && partner != SHAPE_RAY && partner != SHAPE_KINDS &&
           ods_can_read(&ods_bindings[IS_SINGLE], partner);
}

/* Fails with a message. */
static bool take_geoms(dGeomID g1, dGeomID g2, Request *request)
{
    if (!g1 || !g2) {
        refuse_request(request, "a geom is null");
        return false;
    }
    if (!LIKELY(ods_bindings[IS_SINGLE].has_layout) && !ods_learn_linked_layout()) return false;
    const ShapeKind kinds[2] = {kind_of(g1), kind_of(g2)};
    int first = request->is_swapped = kinds[1] < kinds[0]; /* a convex geom comes first, and then a box */
    request->geoms[first] = g1;
    request->geoms[1 - first] = g2;
    request->kinds[first] = kinds[0];
    request->kinds[1 - first] = kinds[1];
    if (is_served(request)) return true;
    ods_say_once("%s: a %s geom and a %s geom are not a pair that it serves", request->function, name_of(g1),
                 name_of(g2));
    return false;
}

/* ---- asking the kernel ---- */

static void read_geoms(const Request *request, ShapePair *pair)
{
    const GeomLayout *layout = &ods_bindings[IS_SINGLE].layout;
    for (int i = 0; i < 2; i++) /* brings the pose of a geom with an offset up to date */
        if (*(const void *const *)field(request->geoms[i], layout->pose)) dGeomGetPosition(request->geoms[i]);
    read_shape(request->geoms[0], IS_SINGLE, request->kinds[0], 0, pair);
    if (is_mesh(request->kinds[1])) read_mesh(request->geoms[0], request->geoms[1], IS_SINGLE, request->kinds[1], pair);
    else read_shape(request->geoms[1], IS_SINGLE, request->kinds[1], 1, pair);
}

static Status ask_kernel(const Request *request, const Shape shapes[2], Manifold *found)
{
    Collider *collider = ods_uncached_collider();
    if (!collider) return STATUS_NO_MEMORY;
    const QueryKernel *kernel = collider->settings.backend->queries;
    Status status = request->is_cast ? kernel->cast(collider, shapes, request->direction, request->length, found)
                                     : kernel->measure(collider, shapes, request->max_gap, request->limit, found);
    if (collider->met_bad_triangle) ods_warn_once(STATUS_BAD_TRIANGLE, false);
    collider->met_bad_triangle = false;
    return status;
}

/* As in dCollide, a rough rotation is repaired and memory is freed, for a second try. */
COLD static Status ask_again(Status status, const Request *request, ShapePair *pair, Manifold *found)
{
    if (status != STATUS_BAD_POSE && status != STATUS_NO_MEMORY) return status;
    if (status == STATUS_NO_MEMORY) ods_store_purge(ods_shared_store());
    for (int i = 0; i < 2; i++) {
        status = ods_repair_shape(&pair->shapes[i], &pair->poses[i]);
        if (status != STATUS_OK) return status;
    }
    return ask_kernel(request, pair->shapes, found);
}

/* If the geoms were swapped, a contact across a gap moves over to the other one. In a cast it is the other one that has
 * moved, so the touch is where that has arrived. */
static void deliver_point(const Request *request, const ContactPoint *point, dContactGeom *slot)
{
    Contact contact = {vec_at(point->position, 0, false), vec_at(point->normal, 0, false), point->depth,
                       is_mesh(request->kinds[1]) ? point->feature : -1};
    if (request->is_swapped) {
        contact.position = request->is_cast ? add_scaled(contact.position, request->direction, -contact.depth)
                                            : add_scaled(contact.position, contact.normal, min(contact.depth, 0));
        contact.normal = neg(contact.normal);
    }
    write_contact(slot, IS_SINGLE, contact, request->geoms[request->is_swapped], request->geoms[!request->is_swapped]);
    if (!request->is_swapped) return;
    slot->side1 = slot->side2;
    slot->side2 = -1;
}

static int answer(const Request *request, dContactGeom *contacts, int skip)
{
    dBodyID body = dGeomGetBody(request->geoms[0]);
    if (request->geoms[0] == request->geoms[1] || (body && body == dGeomGetBody(request->geoms[1]))) return 0;
    ShapePair pair;
    Manifold found;
    read_geoms(request, &pair);
    Status status = ask_kernel(request, pair.shapes, &found);
    if (!LIKELY(status == STATUS_OK)) status = ask_again(status, request, &pair, &found);
    if (status == STATUS_EMPTY) return 0;
    if (status != STATUS_OK) return refuse_request(request, ods_reason_for(status));
    for (ptrdiff_t i = 0; i < found.count; i++)
        deliver_point(request, &found.points[i], (dContactGeom *)((char *)contacts + i * skip));
    return found.count;
}

/* ---- the public functions ---- */

int odesat_collide(dGeomID g1, dGeomID g2, dReal max_separation, int flags, dContactGeom *contacts, int skip)
{
    Request request = {.function = "odesat_collide", .max_gap = max_separation, .limit = flags & ODE_LIMIT_MASK};
    if (isnan(max_separation)) return refuse_request(&request, "the separation is NaN");
    if (max_separation < 0) return refuse_request(&request, "the separation is negative");
    if (!contacts || request.limit == 0) return refuse_request(&request, "there is no room for a contact");
    if (request.limit > 1 && skip < (int)sizeof *contacts)
        return refuse_request(&request, "skip is less than a dContactGeom");
    if (request.limit > MAX_MESH_CONTACTS) request.limit = MAX_MESH_CONTACTS;
    if ((unsigned)flags & ODE_CONTACTS_UNIMPORTANT) request.limit = 1;
    return take_geoms(g1, g2, &request) ? answer(&request, contacts, skip) : -1;
}

int odesat_cast(dGeomID g1, dGeomID g2, const dReal translation[3], dContactGeom *hit)
{
    Request request = {.function = "odesat_cast", .is_cast = true};
    if (!translation || !hit) return refuse_request(&request, "the translation or the hit is null");
    Vec3 move = vec_at(translation, 0, IS_SINGLE);
    if (isnan(move.x) || isnan(move.y) || isnan(move.z)) return refuse_request(&request, "the translation is NaN");
    double scale = max(fabs(move.x), max(fabs(move.y), fabs(move.z)));
    if (isinf(scale)) return refuse_request(&request, "the translation is infinite");
    if (!take_geoms(g1, g2, &request)) return -1;

    if (scale > HULL_SMALLEST * HULL_SMALLEST) { /* scaled first, so that no square can overflow */
        move = scaled(move, (request.is_swapped ? -1 : 1) / scale);
        request.direction = unit(move);
        request.length = min(scale, 8 * HULL_LARGEST) * length(move);
    }
    return answer(&request, hit, 0);
}
