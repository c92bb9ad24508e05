/* The kernel's distances and casts. The build compiles this file once for each instruction set. */
#include "../collider/collider.h"
#include "../convex/cast.c"
#include "distance.inl"

static Status enter_measure(Collider *collider, const Shape shapes[2], double max_gap, int limit, Manifold *contacts)
{
    Status status = measure_shapes(collider, shapes, max_gap, limit, contacts);
    clear_wide_registers();
    return status;
}

static Status enter_cast(Collider *collider, const Shape shapes[2], Vec3 direction, double length, Manifold *contacts)
{
    Status status = cast_shapes(collider, shapes, direction, length, contacts);
    clear_wide_registers();
    return status;
}

#define DEFINE_QUERIES(name) const QueryKernel ods_queries_##name = {enter_measure, enter_cast}
#define EXPAND_QUERIES(name) DEFINE_QUERIES(name)
EXPAND_QUERIES(ODESAT_BACKEND);
