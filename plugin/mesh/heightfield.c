/* The triangle source of a heightfield. It reads the cells under the region. */
#include "best_first.h"
#include "grid.h"

/* A run of cells along one axis. */
typedef struct {
    int64_t first;
    int64_t count;
} CellRange;

static CellRange cells_between(const Heightfield *field, GridAxis axis, double low, double high)
{
    int64_t first = cell_at(axis, low);
    int64_t last = cell_at(axis, high);
    if (!field->wraps) {
        first = first < 0 ? 0 : first;
        last = last >= axis.cells ? axis.cells - 1 : last;
    }
    return (CellRange){first, last - first + 1};
}

static double distance_outside(double value, double low, double high) { return max(max(low - value, value - high), 0); }

/* The samples under a region, read once each. */
typedef struct {
    int columns, rows; /* of cells; there is one more sample each way */
    double *x, *z;     /* of the samples */
    int *stored_x;
    double *heights;    /* row by row; minus infinity for one that is not finite */
    double bottom, top; /* the least and the greatest of those that are finite */
} Window;

/* Returns whether all are finite. */
ALWAYS_INLINE bool read_rows(const TriangleSource *source, SampleKind kind, GridAxis axis, int64_t first_row,
                             Window *window)
{
    bool all_are_finite = true;
    const TriangleSource own = *source; /* which no store can change */
    double bottom = HULL_LARGEST;
    double top = -HULL_LARGEST;
    double *next = window->heights;
    for (int row = 0; row <= window->rows; row++) {
        int z = stored_sample(&own.field, axis, first_row + row);
        window->z[row] = place_of(axis, first_row + row);
        for (const int *x = window->stored_x; x <= window->stored_x + window->columns; x++) {
            double height = *next++ = height_as(&own, kind, *x, z);
            if (LIKELY(islessequal(fabs(height), HULL_LARGEST))) {
                bottom = min(bottom, height);
                top = max(top, height);
            } else {
                next[-1] = -INFINITY;
                all_are_finite = false;
            }
        }
    }
    window->bottom = bottom;
    window->top = top;
    return all_are_finite;
}

/* A bit for each triangle of up to 32 cells of a row, if its top reaches the region. No branch depends on a height. */
ALWAYS_INLINE uint64_t reaching_triangles(const Window *window, const Region *region, int row, int first,
                                          const double *squared_gaps)
{
    double gap = distance_outside(region->center.z, window->z[row], window->z[row + 1]);
    double squared_room = region->radius * region->radius - gap * gap;
    const double *front = window->heights + (ptrdiff_t)row * (window->columns + 1);
    const double *back = front + window->columns + 1;
    uint64_t bits = 0;
    for (int i = clamped_index(first + 31, window->columns); i >= first; i--) {
        double room = squared_room - squared_gaps[i];
        double least = max(region->center.y - sqrt(fabs(room)), region->low.y);
        double diagonal = max(front[i + 1], back[i]);
        bits = 2 * bits + (max(back[i + 1], diagonal) >= least);
        bits = 2 * bits + (max(front[i], diagonal) >= least);
    }
    return bits;
}

ALWAYS_INLINE Vec3 sample_of(const Window *window, ptrdiff_t column, ptrdiff_t row)
{
    return (Vec3){window->x[column], window->heights[row * (window->columns + 1) + column], window->z[row]};
}

ALWAYS_INLINE Triangle triangle_in_cell(const Window *window, ptrdiff_t column, ptrdiff_t row, ptrdiff_t is_second)
{
    return (Triangle){{sample_of(window, column + is_second, row), sample_of(window, column, row + 1),
                       sample_of(window, column + 1, row + is_second)},
                      -1};
}

/* Fills a window that has its arrays. Returns whether all heights are finite. */
ALWAYS_INLINE bool read_window(const TriangleSource *source, const GridAxis axes[2], const CellRange cells[2],
                               Window *window)
{
    const Heightfield *field = &source->field;
    for (int i = 0; i <= window->columns; i++) {
        window->x[i] = place_of(axes[0], cells[0].first + i);
        window->stored_x[i] = stored_sample(field, axes[0], cells[0].first + i);
    }
    switch (field->kind) { /* so that each kind gets a loop of its own */
    case SAMPLES_BYTE: return read_rows(source, SAMPLES_BYTE, axes[1], cells[1].first, window);
    case SAMPLES_SHORT: return read_rows(source, SAMPLES_SHORT, axes[1], cells[1].first, window);
    case SAMPLES_FLOAT: return read_rows(source, SAMPLES_FLOAT, axes[1], cells[1].first, window);
    case SAMPLES_DOUBLE: return read_rows(source, SAMPLES_DOUBLE, axes[1], cells[1].first, window);
    default: return read_rows(source, SAMPLES_BY_CALL, axes[1], cells[1].first, window);
    }
}

/* There must be room for all. Returns how many it added. */
static int add_triangles(const Window *window, const Region *region, double *squared_gaps, Triangle *restrict triangles)
{
    Triangle *next = triangles;
    for (int i = 0; i < window->columns; i++) {
        double gap = distance_outside(region->center.x, window->x[i], window->x[i + 1]);
        squared_gaps[i] = gap * gap;
    }
    for (int row = 0; row < window->rows; row++)
        for (int first = 0; first < window->columns; first += 32)
            for (uint64_t bits = reaching_triangles(window, region, row, first, squared_gaps); bits; bits &= bits - 1)
                *next++ = triangle_in_cell(window, first + (lowest_bit(bits) >> 1), row, lowest_bit(bits) & 1);
    return (int)(next - triangles);
}

static void drop_bad_triangles(Triangles *near)
{
    int kept = 0;
    for (int i = 0; i < near->count; i++) {
        const Vec3 *corners = near->at[i].corners;
        if (isfinite(corners[0].y + corners[1].y + corners[2].y)) near->at[kept++] = near->at[i];
    }
    near->count = kept;
}

static bool holds_region(const Window *window, const Region *region)
{
    return (window->x[0] <= region->low.x) & (window->x[window->columns] >= region->high.x) &
           (window->z[0] <= region->low.z) & (window->z[window->rows] >= region->high.z);
}

/* A level window is given as a single cell. */
static Status merge_cells(const Window *window, Triangles *near, Arena *arena)
{
    double heights[4] = {window->top, window->top, window->top, window->top};
    const Window cell = {1, 1, (double[]){window->x[0], window->x[window->columns]},
                         (double[]){window->z[0], window->z[window->rows]}, .heights = heights};
    near->at = arena_take(arena, 2, sizeof *near->at);
    if (!near->at) return STATUS_NO_MEMORY;
    for (near->count = 0; near->count < 2; near->count++)
        near->at[near->count] = triangle_in_cell(&cell, 0, 0, near->count);
    return STATUS_OK;
}

Status ods_gather_heightfield(const TriangleSource *source, const Region *region, Triangles *near, Arena *arena)
{
    const Heightfield *field = &source->field;
    *near = (Triangles){.top = -INFINITY, .level_axis = 1};
    if (!has_cells(field)) return STATUS_OK;
    GridAxis x = grid_axis_of(field->columns, field->width);
    GridAxis z = grid_axis_of(field->rows, field->depth);
    CellRange across = cells_between(field, x, region->low.x, region->high.x);
    CellRange along = cells_between(field, z, region->low.z, region->high.z);
    if (across.count <= 0 || along.count <= 0) return STATUS_OK;
    if (2 * (double)across.count * (double)along.count > MAX_FIELD_TRIANGLES) return STATUS_TOO_MANY_TRIANGLES;

    Window window = {.columns = (int)across.count, .rows = (int)along.count};
    window.x = arena_take(arena, window.columns + 1, sizeof(double));
    window.z = arena_take(arena, window.rows + 1, sizeof(double));
    window.stored_x = arena_take(arena, window.columns + 1, sizeof(int));
    window.heights = arena_take(arena, (window.columns + 1) * (window.rows + 1), sizeof(double));
    if (arena->failed) return STATUS_NO_MEMORY;
    near->met_bad_data = !read_window(source, (GridAxis[]){x, z}, (CellRange[]){across, along}, &window);
    near->top = window.top;
    if (window.top < region->low.y) return STATUS_OK;
    near->is_floor = !near->met_bad_data && holds_region(&window, region) && !isless(region->high.y, field->bottom);
    near->is_level = !near->met_bad_data && window.top - window.bottom <= LEVEL_GROUND * region->radius;
    if (near->is_level) return merge_cells(&window, near, arena);

    double *squared_gaps = arena_take(arena, window.columns, sizeof(double));
    near->at = arena_take(arena, 2 * window.columns * window.rows, sizeof *near->at);
    if (arena->failed) return STATUS_NO_MEMORY;
    near->count = add_triangles(&window, region, squared_gaps, near->at);
    if (near->met_bad_data) drop_bad_triangles(near);
    return STATUS_OK;
}

double ods_height_of_surface(const TriangleSource *source, Vec3 point)
{
    const Heightfield *field = &source->field;
    GridAxis x = grid_axis_of(field->columns, field->width);
    GridAxis z = grid_axis_of(field->rows, field->depth);
    int64_t column = cell_at(x, point.x);
    int64_t row = cell_at(z, point.z);
    if (!field->wraps && (column < 0 || column >= x.cells || row < 0 || row >= z.cells)) return -INFINITY;

    /* The triangle's right angle is at the cell's first corner, or else at its last. */
    bool is_second = (point.x - place_of(x, column)) / x.spacing + (point.z - place_of(z, row)) / z.spacing > 1;
    int own_x = stored_sample(field, x, column + is_second);
    int own_z = stored_sample(field, z, row + is_second);
    double corner = height_at(source, own_x, own_z);
    double slope_x = (height_at(source, stored_sample(field, x, column + !is_second), own_z) - corner) / x.spacing;
    double slope_z = (height_at(source, own_x, stored_sample(field, z, row + !is_second)) - corner) / z.spacing;
    double surface = corner + slope_x * fabs(point.x - place_of(x, column + is_second)) +
                     slope_z * fabs(point.z - place_of(z, row + is_second));
    return islessequal(surface, HULL_LARGEST) ? surface : -INFINITY;
}

/* ---- branch and bound. The field has no tree, so blocks of cells are halved, and heights are read only at the end.
 * ---- */

/* A block has at most 2^54 cells along each side. The last limit keeps a long way over a field that wraps from taking
 * more than about a second. */
enum { LEAF_CELLS = 4, MAX_HALVINGS_OF_BLOCK = 2 * 54, MAX_WRAPPED_LEAVES = 1 << 22 };

typedef struct {
    CellRange cells[2]; /* along x and z */
    float bound;
} CellBlock;

static TreeNode box_of_cell(const Window *window, int column, int row, const TreeVisitor *visitor)
{
    const double *front = window->heights + (ptrdiff_t)row * (window->columns + 1) + column;
    const double *back = front + window->columns + 1;
    double bottom = max(min(min(front[0], front[1]), min(back[0], back[1])), window->bottom);
    double top = max(max(max(front[0], front[1]), max(back[0], back[1])), bottom);
    return box_for_visitor(visitor, (Vec3){window->x[column], bottom, window->z[row]},
                           (Vec3){window->x[column + 1], top, window->z[row + 1]});
}

static void offer_cell(const Window *window, int column, int row, TreeVisitor *visitor)
{
    for (int is_second = 0; is_second < 2; is_second++) {
        Triangle *triangle = &visitor->waiting[visitor->waiting_count];
        *triangle = triangle_in_cell(window, column, row, is_second);
        if (isfinite(triangle->corners[0].y + triangle->corners[1].y + triangle->corners[2].y)) keep_waiting(visitor);
    }
}

static void offer_cells(const TriangleSource *source, const GridAxis axes[2], const CellRange cells[2],
                        TreeVisitor *visitor)
{
    enum { SIDE = LEAF_CELLS + 1, MOST = LEAF_CELLS * LEAF_CELLS };
    double places[2][SIDE];
    double heights[SIDE * SIDE] = {0};
    int stored_x[SIDE];
    Window window = {(int)cells[0].count, (int)cells[1].count, places[0], places[1], stored_x, .heights = heights};
    visitor->met_bad_data |= !read_window(source, axes, cells, &window);
    TreeNode boxes[MOST];
    float bounds[MOST];
    int count = 0;
    for (int row = 0; row < window.rows; row++)
        for (int column = 0; column < window.columns; column++)
            boxes[count++] = box_of_cell(&window, column, row, visitor);
    for (int i = 0; i < count; i += LANES)
        visitor->kernel->bound_boxes(&visitor->shape, boxes + i, count - i, bounds + i);
    for (int i = 0; i < count; i++)
        if (is_within_limit(visitor, bounds[i])) offer_cell(&window, i % window.columns, i / window.columns, visitor);
}

/* The more promising half comes second. */
static void halve_block(const GridAxis axes[2], CellBlock block, const double heights[2], const TreeVisitor *visitor,
                        CellBlock halves[2])
{
    int longer = block.cells[1].count > block.cells[0].count;
    CellRange whole = block.cells[longer];
    CellBlock parts[2] = {block, block};
    parts[0].cells[longer].count = whole.count / 2;
    parts[1].cells[longer] = (CellRange){whole.first + whole.count / 2, whole.count - whole.count / 2};
    TreeNode boxes[2];
    for (int i = 0; i < 2; i++) {
        const CellRange *cells = parts[i].cells;
        boxes[i] = box_for_visitor(
            visitor, (Vec3){place_of(axes[0], cells[0].first), heights[0], place_of(axes[1], cells[1].first)},
            (Vec3){place_of(axes[0], cells[0].first + cells[0].count), heights[1],
                   place_of(axes[1], cells[1].first + cells[1].count)});
    }
    float bounds[LANES];
    visitor->kernel->bound_boxes(&visitor->shape, boxes, 2, bounds);
    int better = bounds[1] < bounds[0];
    halves[0] = (CellBlock){{parts[1 - better].cells[0], parts[1 - better].cells[1]}, bounds[1 - better]};
    halves[1] = (CellBlock){{parts[better].cells[0], parts[better].cells[1]}, bounds[better]};
}

/* Of a field that wraps, the best triangles lie within one period of all that the shape passes. */
static CellBlock block_to_search(const Heightfield *field, const GridAxis axes[2], const TreeVisitor *visitor)
{
    if (!field->wraps) return (CellBlock){{{0, axes[0].cells}, {0, axes[1].cells}}, 0};
    const LaneShape *shape = &visitor->shape;
    Vec3 end = add_scaled(shape->center, vec_of_floats(shape->frame[2]), shape->moves ? visitor->limit : 0);
    Vec3 low = add(lower_of(shape->center, end), vec_of_floats(shape->low));
    Vec3 high = add(higher_of(shape->center, end), vec_of_floats(shape->high));
    return (CellBlock){{cells_between(field, axes[0], low.x - field->width, high.x + field->width),
                        cells_between(field, axes[1], low.z - field->depth, high.z + field->depth)},
                       0};
}

Status ods_visit_heightfield(const TriangleSource *source, TreeVisitor *visitor)
{
    const Heightfield *field = &source->field;
    if (!has_cells(field)) return STATUS_OK;
    const GridAxis axes[2] = {grid_axis_of(field->columns, field->width), grid_axis_of(field->rows, field->depth)};
    CellBlock stack[MAX_HALVINGS_OF_BLOCK + 2];
    stack[0] = block_to_search(field, axes, visitor);
    int64_t leaves = 0;
    double heights[2] = {-HULL_LARGEST, HULL_LARGEST};
    for (int count = 1; count > 0;) {
        CellBlock block = stack[--count];
        if (!is_within_limit(visitor, block.bound)) continue;
        if (block.cells[0].count > LEAF_CELLS || block.cells[1].count > LEAF_CELLS) {
            halve_block(axes, block, heights, visitor, stack + count);
            count += 2;
            continue;
        }
        offer_cells(source, axes, block.cells, visitor);
        if (!field->wraps) continue;
        if (leaves++ == (int64_t)axes[0].cells * axes[1].cells / ((int64_t)LEAF_CELLS * LEAF_CELLS))
            measure_heights(source, heights);
        if (leaves == MAX_WRAPPED_LEAVES) return STATUS_TOO_MANY_TRIANGLES;
    }
    return STATUS_OK;
}
