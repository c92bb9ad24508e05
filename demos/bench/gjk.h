/* A plain GJK distance query, as a yardstick for the search on hulls that are apart. */
#pragma once
#include "oracle/clouds.h"

/* 0 if the hulls overlap. */
double gjk_distance(const Cloud *a, const Cloud *b, const Pose *b_in_a);
