/* odesat_collide and odesat_cast. */
#include "../dispatch/dispatch.h"
#include "../dispatch/pairs.h"
#include "../include/odesat.h"
#include "linked.h"
#include "repair.h"
#include "threads.h"

typedef struct {
    const char *function;
    Call call;
    QuerySettings settings;
    const Translation *move; /* null unless it is a cast */
} Request;

static int refuse_request(const Request *request, const char *reason)
{
    ods_say_once("%s: %s", request->function, reason);
    return -1;
}

static const char *name_of(dGeomID geom)
{
    ShapeKind kind = kind_of_class(dGeomGetClass(geom));
    if (kind != SHAPE_KINDS) return class_of(kind).name;
    return dGeomIsSpace(geom) ? "space" : dGeomGetClass(geom) == dGeomTransformClass ? "transform" : "user-defined";
}

static bool is_served(const ShapeKind kinds[2])
{
    const PairRow *row = kinds[0] != SHAPE_KINDS && kinds[1] != SHAPE_KINDS ? ods_pair_of(kinds[0], kinds[1]) : NULL;
    return row && row->cast && ods_can_read(&ods_bindings[IS_SINGLE], row->second);
}

static Status run_request(const Request *request, const Shape shapes[2], Manifold *found)
{
    Collider *collider = ods_uncached_collider();
    if (!collider) return STATUS_NO_MEMORY;
    Status status = request->move ? ods_cast_shapes(collider, shapes, *request->move, found)
                                  : ods_collide_shapes(collider, shapes, request->settings, found);
    warn_of_bad_triangles(collider);
    return status;
}

static int answer(const Request *request)
{
    dGeomID g1 = request->call.geoms[0];
    dGeomID g2 = request->call.geoms[1];
    if (!g1 || !g2) return refuse_request(request, "a geom is null");
    if (!LIKELY(ods_bindings[IS_SINGLE].has_layout) && !ods_learn_linked_layout()) return -1;
    const ShapeKind kinds[2] = {kind_of_class(dGeomGetClass(g1)), kind_of_class(dGeomGetClass(g2))};
    if (!is_served(kinds)) {
        ods_say_once("%s: a %s geom and a %s geom are not a pair that it serves", request->function, name_of(g1),
                     name_of(g2));
        return -1;
    }
    if (g1 == g2 || (dGeomGetBody(g1) && dGeomGetBody(g1) == dGeomGetBody(g2))) return 0;

    for (int i = 0; i < 2; i++) /* brings the pose of a geom with an offset up to date */
        if (*(const void *const *)field(request->call.geoms[i], ods_bindings[IS_SINGLE].layout.pose))
            dGeomGetPosition(request->call.geoms[i]);
    ShapePair pair;
    Manifold found;
    read_shapes(&request->call, IS_SINGLE, kinds[0], kinds[1], &pair);
    Status status = run_request(request, pair.shapes, &found);
    if (!LIKELY(status == STATUS_OK) && (status = ods_prepare_retry(status, &pair)) == STATUS_OK)
        status = run_request(request, pair.shapes, &found);
    if (status == STATUS_EMPTY) return 0;
    return status == STATUS_OK ? write_manifold(&found, &request->call, IS_SINGLE)
                               : refuse_request(request, ods_reason_for(status));
}

int odesat_collide(dGeomID g1, dGeomID g2, dReal max_separation, int flags, dContactGeom *contacts, int skip)
{
    int limit = flags & ODE_LIMIT_MASK;
    const Request request = {"odesat_collide",
                             {{g1, g2}, flags, contacts, skip},
                             {(unsigned)flags & ODE_CONTACTS_UNIMPORTANT ? 1 : limit, false, max_separation},
                             NULL};
    if (isnan(max_separation)) return refuse_request(&request, "the separation is NaN");
    if (max_separation < 0) return refuse_request(&request, "the separation is negative");
    if (!contacts || limit == 0) return refuse_request(&request, "there is no room for a contact");
    if (limit > 1 && skip < (int)sizeof *contacts) return refuse_request(&request, "skip is less than a dContactGeom");
    return answer(&request);
}

int odesat_cast(dGeomID g1, dGeomID g2, const dReal translation[3], dContactGeom *hit)
{
    Translation move = {{0, 0, 0}, 0};
    const Request request = {"odesat_cast", {{g1, g2}, 1, hit, 0}, .move = &move};
    if (!translation || !hit) return refuse_request(&request, "the translation or the hit is null");
    Vec3 shift = vec_at(translation, 0, IS_SINGLE);
    if (isnan(shift.x) || isnan(shift.y) || isnan(shift.z)) return refuse_request(&request, "the translation is NaN");
    double scale = max(fabs(shift.x), max(fabs(shift.y), fabs(shift.z)));
    if (isinf(scale)) return refuse_request(&request, "the translation is infinite");
    if (scale > HULL_SMALLEST * HULL_SMALLEST) { /* scaled first, so that no square can overflow */
        shift = scaled(shift, 1 / scale);
        move = (Translation){unit(shift), min(scale, 8 * HULL_LARGEST) * length(shift)};
    }
    return answer(&request);
}
