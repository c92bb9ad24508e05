/* Where a line crosses a hull's surface. The line is clipped against all the planes, eight at a time: it is inside
 * after the last that it enters, and until the first that it leaves. */
#pragma once
#include "../simd/lanes.h"
#include "hull.h"

/* As distances along the line. If it misses, it leaves before it enters. */
typedef struct {
    Maximum entry; /* with the face that is crossed */
    float exit;
} Clipping;

/* `point` is a point of the line near the hull, so that floats lose nothing, and `direction` is a unit vector. */
ALWAYS_INLINE Clipping clip_line(const Hull *hull, NativeVec3 point, NativeVec3 direction)
{
    Lanes3 from = lanes3_of(point);
    Lanes3 along = lanes3_of(direction);
    Argmax entering = argmax_start();
    Lanes leaving = lanes_splat(LANES_LOWEST); /* negated */
    const PlaneBlock *block = hull->planes;
    const PlaneBlock *end = block + blocks_for(hull->face_count);
    do {
        /* A plane that is parallel to the line is entered far ahead or far behind, as good as never or always. */
        Lanes rate = lanes3_dot(lanes3_load(&block->normal), along);
        Lanes slowness = lanes_div(lanes_splat(1), lanes_max(lanes_abs(rate), lanes_of(MIN_RAY_RATE)));
        Lanes distance = lanes_mul(height_over(block, from), slowness);
        Lanes leaves = lanes_above(rate, lanes_splat(0));
        Lanes enters_at = lanes_select(leaves, lanes_splat(LANES_LOWEST), distance);
        leaving = lanes_max(lanes_where(leaves, distance), leaving);
        if (hull->face_count <= LANES) return (Clipping){lanes_argmax(enters_at), -lanes_reduce_max(leaving)};
        argmax_offer(&entering, enters_at);
    } while (++block < end);
    return (Clipping){argmax_result(&entering), -lanes_reduce_max(leaving)};
}
