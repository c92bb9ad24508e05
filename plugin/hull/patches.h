/* Groups a polyhedron's nearly coplanar faces for the manifold, and finds each group's outline. */
#pragma once
#include "hull.h"

/* As in a hull. A face that is in none is its own patch and outline. */
typedef struct {
    Patch *patches;
    int count;
    int32_t *lists;
    int list_length;
} Patches;

Status ods_find_patches(const Polyhedron *shape, Patches *patches, Arena *arena);
