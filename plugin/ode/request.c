#include "request.h"

#include "../dispatch/pairs.h"
#include "repair.h"
#include "threads.h"

int ods_refuse_request(const Request *request, const char *reason)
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

int ods_refuse_pair(const Request *request)
{
    ods_say_once("%s: a %s geom and a %s geom are not a pair that it serves", request->function,
                 name_of(request->call.geoms[0]), name_of(request->call.geoms[1]));
    return -1;
}

bool ods_can_take_request(const Request *request)
{
    if (request->call.geoms[0] && request->call.geoms[1])
        return LIKELY(ods_bindings[IS_SINGLE].has_layout) || ods_learn_linked_layout();
    ods_refuse_request(request, "a geom is null");
    return false;
}

bool ods_read_translation(const Request *request, const dReal translation[3], Translation *move)
{
    Vec3 shift = translation ? vec_at(translation, 0, IS_SINGLE) : (Vec3){0, 0, 0};
    const char *fault = !translation || !request->call.contacts              ? "the translation or the hit is null"
                        : isnan(shift.x) || isnan(shift.y) || isnan(shift.z) ? "the translation is NaN"
                        : isinf(longest_of(abs_of(shift)))                   ? "the translation is infinite"
                                                                             : NULL;
    if (fault) {
        ods_refuse_request(request, fault);
        return false;
    }
    double scale = longest_of(abs_of(shift));
    *move = (Translation){{0, 0, 0}, 0, NULL};
    if (scale <= HULL_SMALLEST * HULL_SMALLEST) return true;
    shift = scaled(shift, 1 / scale); /* so that no square can overflow */
    *move = (Translation){unit(shift), min(scale, 8 * HULL_LARGEST) * length(shift), NULL};
    return true;
}

static bool is_served(const Request *request, const ShapeKind kinds[2])
{
    const PairRow *row = kinds[0] != SHAPE_KINDS && kinds[1] != SHAPE_KINDS ? ods_pair_of(kinds[0], kinds[1]) : NULL;
    return row && (request->needs_cast ? row->cast != NULL : has_distance(row));
}

static Status try_request(const Request *request, const Shape shapes[2], Manifold *found)
{
    Collider *collider = ods_uncached_collider();
    if (!collider) return STATUS_NO_MEMORY;
    found->count = 0;
    Status status = request->run(collider, shapes, request->question, found);
    warn_of_bad_triangles(collider);
    return status;
}

int ods_run_request(const Request *request, Manifold *found)
{
    void *const *geoms = request->call.geoms;
    const ShapeKind kinds[2] = {kind_of_class(dGeomGetClass(geoms[0])), kind_of_class(dGeomGetClass(geoms[1]))};
    if (!is_served(request, kinds)) return ods_refuse_pair(request);
    if (!ods_can_read(&ods_bindings[IS_SINGLE], kinds[0]) || !ods_can_read(&ods_bindings[IS_SINGLE], kinds[1]))
        return ods_refuse_request(request, "this ODE lays out that kind of mesh in an unknown way");
    if (are_one_body(geoms[0], geoms[1])) return found->count = 0;

    for (int i = 0; i < 2; i++) /* brings the pose of a geom with an offset up to date */
        if (*(const void *const *)field(geoms[i], ods_bindings[IS_SINGLE].layout.pose)) dGeomGetPosition(geoms[i]);
    ShapePair pair;
    read_shapes(&request->call, IS_SINGLE, kinds[0], kinds[1], &pair);
    Status status = try_request(request, pair.shapes, found);
    if (!LIKELY(status == STATUS_OK) && (status = ods_prepare_retry(status, &pair)) == STATUS_OK)
        status = try_request(request, pair.shapes, found);
    if (status == STATUS_EMPTY) return found->count = 0;
    return status == STATUS_OK ? found->count : ods_refuse_request(request, ods_reason_for(status));
}
