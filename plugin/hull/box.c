#include "box.h"

#include "tables.h"

#include <string.h>

enum { CORNERS = 8, FACES = 6, EDGES = 12, COLUMNS = 5 };

Status ods_box_open(BoxView *view)
{
    Vec3 corners[CORNERS];
    for (int i = 0; i < CORNERS; i++) corners[i] = (Vec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
    Arena arena;
    arena_open(&arena);
    Status status = view->lean ? STATUS_OK : ods_hull_from_points(corners, CORNERS, 0, &view->lean, &arena);
    ods_arena_close(&arena);
    if (status != STATUS_OK) return status;
    view->hull = ods_hull_with_tables(view->lean);
    if (!view->hull) return STATUS_NO_MEMORY;
    view->hull->bounds.center = (Vec3){0, 0, 0};
    view->stretched_to = (Vec3){-1, -1, -1};
    return STATUS_OK;
}

void ods_box_close(BoxView *view)
{
    free(view->hull);
    free(view->lean);
}

/* No direction changes with the size. A corner keeps its signs, and each offset follows from a corner. */

static void stretch_row(float *row, int count, double half)
{
    for (int i = 0; i < count; i++) row[i] = copysignf((float)half, row[i]);
}

static void stretch_faces(Hull *hull, Vec3 half)
{
    for (int i = 0; i < FACES; i++) {
        Face *face = &hull->faces[i];
        face->offset = fabs(dot(face->normal, half));
        float(*rows)[COLUMNS] = (float(*)[COLUMNS])hull->tables.polygons[i].rows;
        stretch_row(rows[POLYGON_CORNER], COLUMNS, half.x);
        stretch_row(rows[POLYGON_CORNER + 1], COLUMNS, half.y);
        stretch_row(rows[POLYGON_CORNER + 2], COLUMNS, half.z);
        for (int k = 0; k < COLUMNS; k++)
            rows[POLYGON_SIDE_OFFSET][k] = rows[POLYGON_SIDE_NORMAL][k] * rows[POLYGON_CORNER][k] +
                                           rows[POLYGON_SIDE_NORMAL + 1][k] * rows[POLYGON_CORNER + 1][k] +
                                           rows[POLYGON_SIDE_NORMAL + 2][k] * rows[POLYGON_CORNER + 2][k];
    }
    for (int i = 0; i < LANES; i++) hull->planes->offset[i] = (float)hull->faces[clamped_index(i, FACES)].offset;
}

/* With `from` and `to` as the normals of an edge's faces, mid is (from + to) / sqrt(2), and the tangent their
 * difference. */
static void stretch_edges(Hull *hull, Vec3 half)
{
    for (int i = 0; i < LANES * blocks_for(EDGES); i++) {
        int edge = clamped_index(i, EDGES);
        double from = hull->faces[hull->edges[edge].half[0].face].offset;
        double to = hull->faces[hull->edges[edge].half[1].face].offset;
        ArcBlock *block = &hull->tables.arcs[block_of(i)];
        block->mid.offset[lane_of(i)] = (float)((to + from) * sqrt(0.5));
        block->tangent.offset[lane_of(i)] = (float)((to - from) * sqrt(0.5));
        hull->tables.inverse_lengths[edge] = 0.5f / (float)fabs(dot(block_get(&block->direction, lane_of(i)), half));
    }
}

void ods_box_stretch(BoxView *view)
{
    Hull *hull = view->hull;
    double least = max(MIN_BOX_THICKNESS * hull->bounds.radius, HULL_SMALLEST);
    Vec3 half = {max(view->wanted.x, least), max(view->wanted.y, least), max(view->wanted.z, least)};
    for (Vec3 *v = hull->vertices; v < hull->vertices + CORNERS; v++)
        *v = (Vec3){copysign(half.x, v->x), copysign(half.y, v->y), copysign(half.z, v->z)};
    stretch_row(hull->vertex_blocks->x, CORNERS, half.x);
    stretch_row(hull->vertex_blocks->y, CORNERS, half.y);
    stretch_row(hull->vertex_blocks->z, CORNERS, half.z);
    stretch_faces(hull, half);
    stretch_edges(hull, half);
    memcpy(hull->cuboid->half, &half, sizeof half);
    hull->shortest_edge = 2 * min(half.x, min(half.y, half.z));
    hull->inner_radius = 0.5 * hull->shortest_edge - HULL_FUZZ * hull->bounds.radius;
    view->stretched_to = view->wanted;
}
