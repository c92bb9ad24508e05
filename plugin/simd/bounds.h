/* Whether a box of floats, given by its centre and half extents, meets both another box and a ball.
 * The test errs only towards yes, and both forms round alike. */
#ifndef ODESAT_SIMD_BOUNDS_H
#define ODESAT_SIMD_BOUNDS_H

#include "base/tolerances.h"
#include "base/vec.h"

typedef struct {
    float box_center[4], box_extents[4];
    float ball_center[4];
    float squared_radius;
} Bounds;

static inline Bounds bounds_of(Vec3 low, Vec3 high, Vec3 center, double radius)
{
    double noise = TREE_NOISE * (fabs(center.x) + fabs(center.y) + fabs(center.z) + radius);
    Vec3 middle = scaled(add(low, high), 0.5);
    Vec3 half = add(sub(high, middle), (Vec3){noise, noise, noise});
    return (Bounds){{(float)middle.x, (float)middle.y, (float)middle.z, 0},
                    {(float)half.x, (float)half.y, (float)half.z, 0},
                    {(float)center.x, (float)center.y, (float)center.z, 0},
                    (float)((radius + noise) * (radius + noise))};
}

#if defined(ON_X86_64)
#include <emmintrin.h>

ALWAYS_INLINE bool bounds_meet_box(const Bounds *bounds, const float box[6])
{
    const __m128 sign = _mm_set1_ps(-0.0f);
    __m128 center = _mm_loadu_ps(box);
    __m128 extents = _mm_loadu_ps(box + 2);
    extents =
        _mm_mul_ps(_mm_shuffle_ps(extents, extents, _MM_SHUFFLE(3, 3, 2, 1)), _mm_set1_ps((float)(1 + TREE_NOISE)));
    __m128 from_box = _mm_sub_ps(_mm_andnot_ps(sign, _mm_sub_ps(center, _mm_loadu_ps(bounds->box_center))), extents);
    __m128 from_ball = _mm_sub_ps(_mm_andnot_ps(sign, _mm_sub_ps(center, _mm_loadu_ps(bounds->ball_center))), extents);
    from_ball = _mm_max_ps(from_ball, _mm_setzero_ps());
    __m128 squares = _mm_mul_ps(from_ball, from_ball);
    __m128 sum = _mm_add_ss(_mm_add_ss(squares, _mm_shuffle_ps(squares, squares, 1)), _mm_movehl_ps(squares, squares));
    int apart = _mm_movemask_ps(_mm_cmpgt_ps(from_box, _mm_loadu_ps(bounds->box_extents))) & 7;
    return !(apart | isgreater(_mm_cvtss_f32(sum), bounds->squared_radius));
}

#else

ALWAYS_INLINE bool bounds_meet_box(const Bounds *bounds, const float box[6])
{
    bool apart = false;
    float sum = 0;
    for (int i = 0; i < 3; i++) {
        float extent = box[3 + i] * (float)(1 + TREE_NOISE);
        float from_ball = fabsf(box[i] - bounds->ball_center[i]) - extent;
        apart |= fabsf(box[i] - bounds->box_center[i]) - extent > bounds->box_extents[i];
        sum += from_ball > 0 ? from_ball * from_ball : 0;
    }
    return !(apart | (sum > bounds->squared_radius));
}

#endif

#endif
