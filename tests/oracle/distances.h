/* The slow, obvious distance between two solids: the widest gap along any line that two of their features suggest. */
#pragma once
#include "oracle/oracle.h"

/* The least overlap, or minus the true distance. The direction leads from A to B, in A's frame. */
double signed_depth(const Solid *a, const Solid *b, const Pose *b_in_a, Vec3 *direction);
