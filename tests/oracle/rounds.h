/* The slow, obvious answer for a solid and a round shape or a ray. */
#pragma once
#include "oracle/oracle.h"

/* A cylinder along z, grown by a ball. Any of the three sizes may be zero. The pose is in the solid's frame. */
typedef struct {
    double half_length;
    double disc_radius;
    double ball_radius;
    Pose pose;
} RoundBody;

double radius_of_round(const RoundBody *round);

/* How far the round body must move along a unit direction to clear the solid. */
double round_overlap_along(const Solid *solid, const RoundBody *round, Vec3 direction);

/* Negative inside. */
double distance_outside_round(const RoundBody *round, Vec3 point);

/* The least overlap, or minus the distance, and its direction. */
double round_depth(const Solid *solid, const RoundBody *round, Vec3 *direction);

/* Where a line enters and leaves the solid, with all its planes moved out by `growth`. It misses if `exit` is less. */
typedef struct {
    double entry;
    double exit;
} LineSpan;

LineSpan span_of_line(const Solid *solid, Vec3 origin, Vec3 way, double growth);
