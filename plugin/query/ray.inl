/* Where a line crosses a hull's surface. The line is clipped against all the planes, eight at a time: it is inside
 * after the last that it enters, and until the first that it leaves. */
#pragma once
#include "query/query.inl"

/* As distances along the line. If it misses, it leaves before it enters. Each maximum names the face that is crossed.
 */
typedef struct {
    Argmax entering;
    Argmax leaving; /* negated */
} Clipping;

/* `point` is a point of the line near the hull, so that floats lose nothing, and `way` is a unit vector. */
ALWAYS_INLINE Clipping clip_line(const Hull *hull, NativeVec3 point, NativeVec3 way)
{
    Lanes3 from = lanes3_of(point);
    Lanes3 along = lanes3_of(way);
    Clipping clipping = {argmax_start(), argmax_start()};
    const PlaneBlock *block = hull->planes;
    const PlaneBlock *end = block + blocks_for(hull->face_count);
    do {
        Lanes rate = lanes3_dot(lanes3_load(&block->normal), along);
        /* A plane that is parallel to the line is entered far ahead or far behind, which is as good as never or always.
         */
        Lanes distance = lanes_div(height_over(block, from), lanes_max(lanes_abs(rate), lanes_of(MIN_RAY_RATE)));
        Lanes leaves = lanes_above(rate, lanes_splat(0));
        argmax_offer(&clipping.entering, lanes_select(leaves, lanes_splat(LANES_LOWEST), distance));
        argmax_offer(&clipping.leaving, lanes_where(leaves, distance));
    } while (++block < end);
    return clipping;
}
