/* Measurements of two geoms from their raw points and sizes, with no help from either collider. */
#pragma once
#include "../geometry/shape.h"
#include "results.h"

/* Whether both shapes have points, and all their numbers are finite. Stock crashes on a mesh that is too small to have
 * a tree. */
bool ods_can_compare(const Shape shapes[2]);

/* The contract's r and R, and the size of the coordinates that were rounded. */
typedef struct {
    double smaller, larger, distance;
} PairSize;

PairSize ods_size_of_pair(const Shape shapes[2]);

/* An Answer's overlap. */
double ods_overlap_along(const Shape shapes[2], const Contact *contact);

/* For a case that has its answers. */
void ods_take_snapshots(const Shape shapes[2], Case *found);
