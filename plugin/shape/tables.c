#include "shape/tables.h"

#include <string.h>

/* ---- arcs ---- */

typedef struct {
    Vec3 mid;
    Vec3 tangent;
    double cos_half;
    double sin_half;
} Arc;

/* It comes from the normals, not the vertices, so that arcs meet exactly even where faces were merged. Only if the
 * normals are nearly equal or opposite does the edge's own direction help out. */
static inline Arc arc_of_edge(const Hull *hull, const Edge *edge)
{
    Vec3 from = hull->faces[edge->half[0].face].normal;
    Vec3 to = hull->faces[edge->half[1].face].normal;
    double sum = length(add(from, to));
    double difference = length(sub(to, from));
    Arc arc = {add(from, to), sub(to, from), 0.5 * sum, 0.5 * difference};
    if (LIKELY(min(sum, difference) > MIN_NORMAL_CHANGE)) {
        double scale = 1 / (sum * difference);
        arc.mid = scaled(arc.mid, scale * difference);
        arc.tangent = scaled(arc.tangent, scale * sum);
        return arc;
    }
    Vec3 way = sub(hull->vertices[edge->half[1].vertex], hull->vertices[edge->half[0].vertex]);
    if (sum > difference) arc.tangent = cross(way, arc.mid);
    else arc.mid = cross(arc.tangent, way);
    arc.mid = unit(arc.mid);
    arc.tangent = unit(arc.tangent);
    return arc;
}

static void set_plane(PlaneBlock *block, int lane, Vec3 normal, Vec3 point)
{
    block_set(&block->normal, lane, normal);
    block->offset[lane] = (float)dot(normal, point);
}

NEVER_INLINE ArcBlock *fill_arcs(const Hull *hull, ArcBlock *arcs)
{
    for (int i = 0; i < LANES * blocks_for(hull->edge_count); i++) {
        const Edge *edge = &hull->edges[clamped_index(i, hull->edge_count)];
        Arc arc = arc_of_edge(hull, edge);
        ArcBlock *block = &arcs[block_of(i)];
        int lane = lane_of(i);
        set_plane(&block->mid, lane, arc.mid, hull->vertices[edge->half[0].vertex]);
        set_plane(&block->tangent, lane, arc.tangent, hull->vertices[edge->half[0].vertex]);
        block->cos_half[lane] = (float)arc.cos_half;
        block->sin_half[lane] = (float)arc.sin_half;
        block_set(&block->direction, lane, cross(arc.mid, arc.tangent));
        block->min_extent[lane] =
            (float)(min(hull->faces[edge->half[0].face].offset, hull->faces[edge->half[1].face].offset) -
                    HULL_FUZZ * hull->radius);
    }
    return arcs;
}

/* ---- spokes ---- */

/* Returns the number of blocks. */
NEVER_INLINE int fill_spokes(const Hull *hull, int vertex, SpokeBlock *blocks)
{
    int count = 0;
    Vec3 direction = {0, 0, 0};
    int edge = 0;
    AROUND_VERTEX (half_edge, hull->edges, hull->vertex_starts[vertex]) {
        edge = edge_of(half_edge);
        Arc arc = arc_of_edge(hull, &hull->edges[edge]);
        direction = scaled(cross(arc.mid, arc.tangent), 1 - 2 * (half_edge & 1));
        block_set(&blocks[block_of(count)].direction, lane_of(count), direction);
        blocks[block_of(count)].edge[lane_of(count)] = edge;
        count++;
    }
    for (; lane_of(count) > 0; count++) {
        block_set(&blocks[block_of(count)].direction, lane_of(count), direction);
        blocks[block_of(count)].edge[lane_of(count)] = edge;
    }
    return block_of(count);
}

static int count_spoke_blocks(const Hull *hull)
{
    int blocks = 0;
    for (int vertex = 0; vertex < hull->vertex_count; vertex++) {
        int count = 0;
        AROUND_VERTEX (half_edge, hull->edges, hull->vertex_starts[vertex]) count++;
        blocks += blocks_for(count);
    }
    return blocks;
}

/* ---- polygons ---- */

typedef struct {
    float *column; /* in the first row */
    ptrdiff_t stride;
    Vec3 normal;
    Vec3 last_outward; /* of the side plane before */
    double sharpest;   /* squared */
} PolygonWriter;

static inline void note_corner(PolygonWriter *writer, Vec3 outward)
{
    writer->sharpest = min(squared_length(add(outward, writer->last_outward)), writer->sharpest);
    writer->last_outward = outward;
}

static inline void add_column(PolygonWriter *writer, Vec3 tail, Vec3 head, int edge)
{
    Vec3 outward = unit(cross(sub(head, tail), writer->normal));
    const double values[POLYGON_ROWS] = {tail.x, tail.y, tail.z, outward.x, outward.y, outward.z, dot(outward, tail),
                                         edge};
    for (ptrdiff_t row = 0; row < POLYGON_ROWS; row++) writer->column[row * writer->stride] = (float)values[row];
    writer->column++;
    note_corner(writer, outward);
}

/* Lanes read past the last row, so it is followed by a block of zeros. */
NEVER_INLINE Polygon fill_polygon(const Hull *hull, int index, float *rows)
{
    const Patch *patch = index < hull->face_count ? NULL : &hull->patches[index - hull->face_count];
    const Face *face = &hull->faces[patch ? hull->patch_lists[patch->first_face] : index];
    int count = patch ? patch->corner_count : 0;
    if (!patch)
        AROUND_FACE (half_edge, hull->edges, face->start) count++;
    ASSERT(count <= hull->vertex_count);

    const Vec3 *vertices = hull->vertices;
    ptrdiff_t stride = count + 1;
    PolygonWriter writer = {rows, stride, face->normal, {3, 0, 0} /* opposite to no unit vector */, 4};
    if (patch) {
        const int32_t *corners = hull->patch_lists + patch->first_corner;
        for (int i = 0; i < count; i++)
            add_column(&writer, vertices[corners[i]], vertices[corners[i + 1 < count ? i + 1 : 0]], 0);
    } else {
        AROUND_FACE (half_edge, hull->edges, face->start)
            add_column(&writer, vertices[tail_of(hull->edges, half_edge)], vertices[head_of(hull->edges, half_edge)],
                       edge_of(half_edge));
    }
    for (ptrdiff_t row = 0; row < POLYGON_ROWS; row++) writer.column[row * stride] = rows[row * stride];
    const float *first = rows + POLYGON_SIDE_NORMAL * stride;
    note_corner(&writer, (Vec3){first[0], first[stride], first[2 * stride]});
    memset(rows + POLYGON_ROWS * stride, 0, LANES * sizeof *rows);
    return (Polygon){rows, count, sqrtf((float)writer.sharpest)};
}

static int count_polygon_columns(const Hull *hull)
{
    int columns = 2 * hull->edge_count + hull->face_count;
    for (int i = 0; i < hull->patch_count; i++) columns += hull->patches[i].corner_count + 1;
    return columns;
}

/* ---- one at a time, in the workspace ---- */

ArcBlock *ods_make_arcs(const Hull *hull) { return fill_arcs(hull, (ArcBlock *)hull->workspace); }

Spokes ods_make_spokes(const Hull *hull, int vertex)
{
    SpokeBlock *blocks = (SpokeBlock *)(hull->workspace + arc_bytes_for(hull));
    return (Spokes){blocks, blocks + fill_spokes(hull, vertex, blocks)};
}

Polygon ods_make_polygon(const Hull *hull, int index)
{
    return fill_polygon(hull, index, (float *)(hull->workspace + arc_bytes_for(hull)));
}

/* ---- all at once, as tables ---- */

/* Returns the place of the polygons' rows. */
static float *lay_out(const Hull *lean, int spoke_blocks, Tables *tables, Layout *layout)
{
    tables->spokes = place_array(layout, spoke_blocks, sizeof *tables->spokes);
    tables->arcs = place_array(layout, blocks_for(lean->edge_count), sizeof *tables->arcs);
    tables->first_spoke_block = place_array(layout, lean->vertex_count + 1, sizeof *tables->first_spoke_block);
    tables->polygons = place_array(layout, lean->face_count + lean->patch_count, sizeof *tables->polygons);
    return place_array(layout, count_polygon_columns(lean) + 1, POLYGON_ROWS * sizeof(float));
}

Hull *ods_hull_with_tables(const Hull *lean)
{
    int spoke_blocks = count_spoke_blocks(lean);
    Layout sizes = {NULL, sizeof *lean + BLOCK_ALIGNMENT};
    lay_out(lean, spoke_blocks, &(Tables){0}, &sizes);
    Hull *hull = malloc(sizes.used);
    if (!hull) return NULL;
    *hull = *lean;
    hull->bytes = sizes.used;
    Tables *tables = &hull->tables;
    float *rows = lay_out(lean, spoke_blocks, tables, &(Layout){aligned_start(hull, sizeof *hull), 0});

    fill_arcs(lean, tables->arcs);
    int32_t *first = tables->first_spoke_block;
    first[0] = 0;
    for (int i = 0; i < lean->vertex_count; i++)
        first[i + 1] = first[i] + fill_spokes(lean, i, tables->spokes + first[i]);
    for (int i = 0; i < lean->face_count + lean->patch_count; i++) {
        tables->polygons[i] = fill_polygon(lean, i, rows);
        rows = polygon_row(tables->polygons[i], POLYGON_ROWS);
    }
    return hull;
}
