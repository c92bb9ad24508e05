/* What lets a query skip most of a big hull: a cube map of support vertices, and cones around blocks of normals. */
#pragma once
#include "../base/tuning.h"
#include "hull.h"

static inline int cone_blocks(int count) { return blocks_for(count) > FEW_BLOCKS ? blocks_for(blocks_for(count)) : 0; }

/* The cell of a nonzero direction: the cube's face is named by the largest component and its sign. */
static inline int cube_map_cell(int size, Vec3 direction)
{
    const double parts[5] = {direction.x, direction.y, direction.z, direction.x, direction.y};
    int axis = fabs(parts[1]) > fabs(parts[0]);
    axis = fabs(parts[2]) > fabs(parts[axis]) ? 2 : axis;
    double half = 0.5 * size;
    double scale = 0.999 * half / (fabs(parts[axis]) + 1e-300);
    int row = (int)(half + scale * parts[axis + 1]);
    int column = (int)(half + scale * parts[axis + 2]);
    return ((2 * axis + (parts[axis] < 0)) * size + row) * size + column;
}

/* Sorts directions, each with its label, so that neighbours in the list are near each other and their cones are narrow.
 * Fails if memory is short. */
bool ods_sort_by_direction(Vec3 *directions, int32_t *labels, int count, Arena *arena);

_Static_assert(3 * MAX_VERTICES_WITHOUT_MAP <= LANES * FEW_BLOCKS, "a hull with cones must have a cube map");

/* For a hull with a cube map. Needs its vertices, faces and edges, and how many edges each vertex has. */
void ods_add_indexes(Hull *hull, const int32_t *degrees);
