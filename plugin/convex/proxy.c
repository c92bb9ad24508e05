#include "proxy.h"

#include "../geometry/round.h"

static uint32_t add_corners(Vec3 half, Vec3 *points)
{
    for (int i = 0; i < 8; i++)
        points[i] = (Vec3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
    return 8;
}

/* The step comes from halving a right angle, since C libraries differ in the last bit of a sine. */
static uint32_t add_rim_points(RoundSizes sizes, int sides, Vec3 *points)
{
    Vec3 step = {0, 1, 0};
    for (int count = 4; count < sides; count *= 2) step = unit((Vec3){step.x + 1, step.y, 0});
    Vec3 corner = {sizes.disc_radius, 0, sizes.half_length};
    for (int i = 0; i < sides; i++) {
        *points++ = corner;
        *points++ = (Vec3){corner.x, corner.y, -corner.z};
        corner = (Vec3){step.x * corner.x - step.y * corner.y, step.y * corner.x + step.x * corner.y, corner.z};
    }
    return 2 * (uint32_t)sides;
}

Points ods_proxy_points(const Shape *shape, Vec3 room[MAX_PROXY_POINTS])
{
    _Static_assert((PROXY_SIDES & (PROXY_SIDES - 1)) == 0, "the angle is found by halving");
    if (shape->kind == SHAPE_BOX) return (Points){room, add_corners(half_lengths_of(shape), room), false};
    RoundSizes sizes;
    read_round_sizes(shape, shape->kind, &sizes);
    return (Points){room, add_rim_points(sizes, sizes.disc_radius > 0 ? PROXY_SIDES : 1, room), false};
}
