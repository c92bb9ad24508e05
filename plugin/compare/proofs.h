/* What the two geoms' own points and triangles prove about an answer. No collider is asked. */
#pragma once
#include "raw_shapes.h"

/* Outside the band. For a ray, `finder` is the answer whose hit is to be checked. */
Truth ods_truth_of(const Shape shapes[2], const Answer *finder, Tolerances within);

/* For a pair with a mesh: whether some contact has a normal that its surface has nowhere near. */
bool ods_has_ghost(const Shape shapes[2], const Answer *answer, Tolerances within);
