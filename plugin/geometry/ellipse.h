/* Where a rim comes closest to a line. Seen along the line, that is a point and the rim an ellipse.
 * convex/cylinder_axis.inl explains the method, and has it for eight lines at a time. */
#pragma once
#include "../base/tolerances.h"
#include "../base/vec.h"

/* The rim's axis makes an angle with the line that has this cosine. The point lies `ahead` of the ellipse's centre
 * along its short axis, and `aside` along the long one, which is not negative. In those axes the normal is (1, slope).
 * It is found to within about the tolerance, as a length. If the half of the ellipse that is ahead has no nearest
 * point, it is just some normal of that half. */
static inline double slope_to_ellipse(double radius, double cosine, double ahead, double aside, double tolerance)
{
    double squared_cosine = max(cosine * cosine, MIN_RIM_COSINE * MIN_RIM_COSINE);
    double curve = radius * max(1 - squared_cosine, 0);
    double excess = max(aside - curve, 0);
    double slope = excess / max(max(ahead, MIN_CLIP_RATE), excess / MAX_RIM_SLOPE);
    for (int step = 0; step < MAX_NEWTON_STEPS; step++) {
        double squared = slope * slope + squared_cosine;
        double pull = curve / sqrt(squared);
        double rise = aside - slope * (ahead + pull);
        double fall = ahead * squared + pull * squared_cosine;
        if (rise <= tolerance || fall * (MAX_RIM_SLOPE - slope) <= rise * squared) break;
        slope += rise * squared / fall;
    }
    return slope;
}
