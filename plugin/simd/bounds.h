/* Which of four boxes, each given by the floats of its centre and half extents, meet both another box and a ball. The
 * test errs only towards yes, and both forms round alike. */
#pragma once
#include "../base/tolerances.h"
#include "../base/vec.h"

enum { BOXES_AT_ONCE = 4 };

/* Each number is repeated for each box. */
typedef struct {
    _Alignas(16) float box_center[3][BOXES_AT_ONCE];
    float box_extents[3][BOXES_AT_ONCE];
    float ball_center[3][BOXES_AT_ONCE];
    float squared_radius[BOXES_AT_ONCE];
} Bounds;

static inline void repeat_vector(float rows[3][BOXES_AT_ONCE], Vec3 v)
{
    for (int i = 0; i < BOXES_AT_ONCE; i++) rows[0][i] = (float)v.x, rows[1][i] = (float)v.y, rows[2][i] = (float)v.z;
}

static inline void set_bounds(Bounds *bounds, Vec3 low, Vec3 high, Vec3 center, double radius)
{
    double noise = TREE_NOISE * (fabs(center.x) + fabs(center.y) + fabs(center.z) + radius);
    Vec3 middle = scaled(add(low, high), 0.5);
    repeat_vector(bounds->box_center, middle);
    repeat_vector(bounds->box_extents, add(sub(high, middle), (Vec3){noise, noise, noise}));
    repeat_vector(bounds->ball_center, center);
    for (int i = 0; i < BOXES_AT_ONCE; i++) bounds->squared_radius[i] = (float)((radius + noise) * (radius + noise));
}

#if defined(ON_X86_64)
#include <emmintrin.h>

/* A bit for each box that meets the bounds. */
ALWAYS_INLINE unsigned bounds_meet_boxes(const Bounds *bounds, const float *const boxes[BOXES_AT_ONCE])
{
    __m128 pairs[3][2]; /* two numbers of two boxes, interleaved */
    for (ptrdiff_t i = 0; i < 2; i++) {
        __m128 first = _mm_loadu_ps(boxes[2 * i]);
        __m128 second = _mm_loadu_ps(boxes[2 * i + 1]);
        pairs[0][i] = _mm_unpacklo_ps(first, second);
        pairs[1][i] = _mm_unpackhi_ps(first, second);
        pairs[2][i] = _mm_unpackhi_ps(_mm_loadu_ps(boxes[2 * i] + 2), _mm_loadu_ps(boxes[2 * i + 1] + 2));
    }
    __m128 rows[6];
    for (ptrdiff_t i = 0; i < 3; i++) {
        rows[2 * i] = _mm_movelh_ps(pairs[i][0], pairs[i][1]);
        rows[2 * i + 1] = _mm_movehl_ps(pairs[i][1], pairs[i][0]);
    }
    const __m128 size = _mm_castsi128_ps(_mm_set1_epi32(INT32_MAX));
    __m128 apart = _mm_setzero_ps();
    __m128 sum = _mm_setzero_ps();
    for (int k = 0; k < 3; k++) {
        __m128 extent = _mm_mul_ps(rows[3 + k], _mm_set1_ps((float)(1 + TREE_NOISE)));
        __m128 from_box = _mm_sub_ps(_mm_and_ps(_mm_sub_ps(rows[k], _mm_load_ps(bounds->box_center[k])), size), extent);
        __m128 from_ball =
            _mm_sub_ps(_mm_and_ps(_mm_sub_ps(rows[k], _mm_load_ps(bounds->ball_center[k])), size), extent);
        from_ball = _mm_max_ps(from_ball, _mm_setzero_ps());
        apart = _mm_or_ps(apart, _mm_cmpgt_ps(from_box, _mm_load_ps(bounds->box_extents[k])));
        sum = _mm_add_ps(sum, _mm_mul_ps(from_ball, from_ball));
    }
    return 15 ^ (unsigned)_mm_movemask_ps(_mm_or_ps(apart, _mm_cmpgt_ps(sum, _mm_load_ps(bounds->squared_radius))));
}

#else

ALWAYS_INLINE unsigned bounds_meet_boxes(const Bounds *bounds, const float *const boxes[BOXES_AT_ONCE])
{
    unsigned bits = 0;
    for (int i = 0; i < BOXES_AT_ONCE; i++) {
        bool apart = false;
        float sum = 0;
        for (int k = 0; k < 3; k++) {
            float extent = boxes[i][3 + k] * (float)(1 + TREE_NOISE);
            float from_ball = fabsf(boxes[i][k] - bounds->ball_center[k][i]) - extent;
            apart |= fabsf(boxes[i][k] - bounds->box_center[k][i]) - extent > bounds->box_extents[k][i];
            sum += from_ball > 0 ? from_ball * from_ball : 0;
        }
        bits |= (unsigned)!(apart || sum > bounds->squared_radius[i]) << i;
    }
    return bits;
}

#endif
