#include "tables.h"

#include "../base/assertions.h"
#include "../simd/lanes.h"

#include <string.h>

/* Arcs and spokes come from the face normals, not the vertices, so that they meet exactly even where faces were merged.
 * What cancels is done in double precision, one edge at a time, and the rest in lanes. */

typedef struct {
    Vec3 sum; /* of the normals of an edge's two faces */
    Vec3 difference;
} NormalPair;

/* Where the normals are all but equal or opposite, one of the two has no direction, and takes it from the edge
 * itself. */
COLD static NormalPair given_direction(const Hull *hull, const Edge *edge, NormalPair pair)
{
    Vec3 direction = sub(hull->vertices[edge->half[1].vertex], hull->vertices[edge->half[0].vertex]);
    if (length(pair.difference) < MIN_NORMAL_CHANGE)
        pair.difference = scaled(unit(cross(direction, pair.sum)), MIN_NORMAL_CHANGE);
    if (length(pair.sum) < MIN_NORMAL_CHANGE)
        pair.sum = scaled(unit(cross(pair.difference, direction)), MIN_NORMAL_CHANGE);
    return pair;
}

ALWAYS_INLINE NormalPair normals_at(const Hull *hull, const Edge *edge)
{
    Vec3 from = hull->faces[edge->half[0].face].normal;
    Vec3 to = hull->faces[edge->half[1].face].normal;
    NormalPair pair = {add(from, to), sub(to, from)};
    return LIKELY(fabs(dot(from, to)) < 1 - MIN_NORMAL_CHANGE) ? pair : given_direction(hull, edge, pair);
}

/* Makes eight vectors unit vectors, and gives their lengths. */
ALWAYS_INLINE Lanes3 normalize(VecBlock *block, Lanes *lengths)
{
    Lanes3 v = lanes3_load(block);
    *lengths = lanes_sqrt(lanes_add(lanes3_dot(v, v), lanes_splat(LANES_TINY)));
    v = (Lanes3){lanes_div(v.x, *lengths), lanes_div(v.y, *lengths), lanes_div(v.z, *lengths)};
    lanes3_store(block, v);
    return v;
}

/* ---- arcs ---- */

/* The block starts with sums in `mid`, differences in `tangent`, and a point of each edge in `direction`. */
static inline void finish_arcs(ArcBlock *block)
{
    Lanes sum;
    Lanes difference;
    Lanes3 mid = normalize(&block->mid.normal, &sum);
    Lanes3 tangent = normalize(&block->tangent.normal, &difference);
    Lanes3 point = lanes3_load(&block->direction);
    lanes_store(block->mid.offset, lanes3_dot(mid, point));
    lanes_store(block->tangent.offset, lanes3_dot(tangent, point));
    lanes_store(block->cos_half, lanes_mul(sum, lanes_splat(0.5f)));
    lanes_store(block->sin_half, lanes_mul(difference, lanes_splat(0.5f)));
    lanes3_store(&block->direction, lanes3_cross(mid, tangent));
}

NEVER_INLINE ArcBlock *fill_arcs(const Hull *hull, ArcBlock *arcs)
{
    const Edge *edge = hull->edges;
    const Edge *last = edge + hull->edge_count - 1;
    ArcBlock *end = arcs + blocks_for(hull->edge_count);
    for (ArcBlock *block = arcs; block < end; block++)
        for (int lane = 0; lane < LANES; lane++, edge += edge < last) {
            NormalPair pair = normals_at(hull, edge);
            block_set(&block->mid.normal, lane, pair.sum);
            block_set(&block->tangent.normal, lane, pair.difference);
            block_set(&block->direction, lane, hull->vertices[edge->half[0].vertex]);
        }
    for (ArcBlock *block = arcs; block < end; block++) finish_arcs(block);
    return arcs;
}

/* ---- spokes ---- */

/* Returns the number of blocks. */
NEVER_INLINE int fill_spokes(const Hull *hull, int vertex, SpokeBlock *blocks)
{
    SpokeBlock *end = blocks;
    int lane = LANES;
    AROUND_VERTEX (half_edge, hull->edges, hull->vertex_starts[vertex]) {
        NormalPair pair = normals_at(hull, &hull->edges[edge_of(half_edge)]);
        Vec3 direction = scaled(cross(pair.sum, pair.difference), 1 - 2 * (half_edge & 1));
        if (lane == LANES) { /* a new block's first entry is also its padding */
            lanes3_store(&end->direction, lanes3_of(v_of(direction)));
            for (int i = 0; i < LANES; i++) end->edge[i] = edge_of(half_edge);
            end++;
            lane = 0;
        }
        block_set(&end[-1].direction, lane, direction);
        end[-1].edge[lane++] = edge_of(half_edge);
    }
    for (SpokeBlock *each = blocks; each < end; each++) normalize(&each->direction, &(Lanes){0});
    return (int)(end - blocks);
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
        AROUND_FACE (half_edge, hull->edges, hull->face_starts[index]) count++;
    ASSERT(count <= hull->vertex_count);

    const Vec3 *vertices = hull->vertices;
    ptrdiff_t stride = count + 1;
    PolygonWriter writer = {rows, stride, face->normal, {3, 0, 0} /* opposite to no unit vector */, 4};
    if (patch) {
        const int32_t *corners = hull->patch_lists + patch->first_corner;
        for (int i = 0; i < count; i++)
            add_column(&writer, vertices[corners[i]], vertices[corners[i + 1 < count ? i + 1 : 0]], 0);
    } else {
        AROUND_FACE (half_edge, hull->edges, hull->face_starts[index])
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
static float *lay_out_tables(const Hull *lean, Tables *tables, Layout *layout)
{
    tables->spokes = place_array(layout, lean->spoke_block_count, sizeof *tables->spokes);
    tables->arcs = place_array(layout, blocks_for(lean->edge_count), sizeof *tables->arcs);
    tables->inverse_lengths = place_array(layout, lean->edge_count, sizeof *tables->inverse_lengths);
    tables->first_spoke_block = place_array(layout, lean->vertex_count + 1, sizeof *tables->first_spoke_block);
    tables->polygons = place_array(layout, lean->face_count + lean->patch_count, sizeof *tables->polygons);
    return place_array(layout, count_polygon_columns(lean) + 1, POLYGON_ROWS * sizeof(float));
}

static void fill_tables(const Hull *hull, const Tables *tables, float *rows)
{
    fill_arcs(hull, tables->arcs);
    for (int i = 0; i < hull->edge_count; i++) tables->inverse_lengths[i] = measure_inverse_length(hull, i);
    int32_t *first = tables->first_spoke_block;
    first[0] = 0;
    for (int i = 0; i < hull->vertex_count; i++)
        first[i + 1] = first[i] + fill_spokes(hull, i, tables->spokes + first[i]);
    for (int i = 0; i < hull->face_count + hull->patch_count; i++) {
        tables->polygons[i] = fill_polygon(hull, i, rows);
        rows = polygon_row(tables->polygons[i], POLYGON_ROWS);
    }
}

Hull *ods_hull_with_tables(const Hull *lean)
{
    size_t unpacked_bytes = unpacked_bytes_for(lean);
    Layout sizes = {NULL, sizeof *lean + BLOCK_ALIGNMENT + unpacked_bytes};
    lay_out_tables(lean, &(Tables){0}, &sizes);
    Hull *hull = malloc(sizes.used);
    if (!hull) return NULL;
    *hull = *lean;
    hull->bytes = sizes.used;
    hull->scratch_needed = scratch_bytes_for(lean);
    ods_unpack(hull, room_in(hull));
    float *rows = lay_out_tables(lean, &hull->tables, &(Layout){room_in(hull), unpacked_bytes});
    fill_tables(hull, &hull->tables, rows);
    return hull;
}
