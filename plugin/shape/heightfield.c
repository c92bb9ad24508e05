/* The triangles of a heightfield that lie near a hull. */
#include "shape/terrain.h"

/* The grid along x or z. In a field that wraps, a sample's number may be any integer. */
typedef struct {
    int cells;
    double spacing;
    double start; /* of sample 0 */
} GridAxis;

static GridAxis axis_of(int samples, double extent)
{
    return (GridAxis){samples - 1, extent / (samples - 1), -0.5 * extent};
}

static double place_of(GridAxis axis, int64_t sample) { return axis.start + (double)sample * axis.spacing; }

static int64_t cell_at(GridAxis axis, double place)
{
    double cells = clamp((place - axis.start) / axis.spacing, -0x1p52, 0x1p52);
    int64_t whole = (int64_t)cells;
    return whole - ((double)whole > cells);
}

/* A field that wraps never reads its last row and column. */
static int stored_sample(const Heightfield *field, GridAxis axis, int64_t sample)
{
    if (!field->wraps) return (int)sample;
    int rest = (int)(sample % axis.cells);
    return rest < 0 ? rest + axis.cells : rest;
}

ALWAYS_INLINE double height_at(const Terrain *terrain, int x, int z)
{
    const Heightfield *field = &terrain->field;
    ptrdiff_t index = (ptrdiff_t)z * field->columns + x;
    double sample;
    switch (field->kind) {
    case SAMPLES_BYTE: sample = ((const unsigned char *)field->samples)[index]; break;
    case SAMPLES_SHORT: sample = ((const short *)field->samples)[index]; break;
    case SAMPLES_FLOAT: sample = ((const float *)field->samples)[index]; break;
    case SAMPLES_DOUBLE: sample = ((const double *)field->samples)[index]; break;
    default: sample = field->sample(terrain->context, x, z);
    }
    return sample * field->scale + field->offset;
}

static bool has_cells(const Heightfield *field)
{
    return field->columns > 1 && field->rows > 1 && isgreater(field->width, 0) && isgreater(field->depth, 0) &&
           field->width + field->depth <= HULL_LARGEST;
}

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

/* What is the same for a whole column of samples, and for the cells that start there. */
typedef struct {
    double x;
    double squared_gap; /* from the cells to the region's centre */
    int sample;
    double heights[2]; /* in the latest two rows; minus infinity for one that is not finite */
} Column;

static void read_row(const Terrain *terrain, int z, Column *columns, int count, Triangles *near)
{
    for (Column *column = columns; column < columns + count; column++) {
        double height = height_at(terrain, column->sample, z);
        bool is_finite = islessequal(fabs(height), HULL_LARGEST);
        near->met_bad_data |= !is_finite;
        column->heights[0] = column->heights[1];
        column->heights[1] = is_finite ? height : -INFINITY;
    }
}

/* Writes the triangle in any case, and returns whether it is to be kept: a branch here could not be predicted. */
ALWAYS_INLINE int offer_triangle(const Region *region, double squared_room, Vec3 a, Vec3 b, Vec3 c, Triangle *slot)
{
    double top = max(a.y, max(b.y, c.y));
    double under = max(region->center.y - top, 0);
    *slot = (Triangle){{a, b, c}, -1};
    return (top >= region->low.y) & (under * under <= squared_room);
}

static void add_row_of_cells(const Column *columns, int count, const double z[2], const Region *region, Triangles *near)
{
    double gap = distance_outside(region->center.z, z[0], z[1]);
    double squared_room = region->radius * region->radius - gap * gap;
    Triangle *slot = near->at + near->count;
    for (const Column *left = columns, *right = left + 1; left < columns + count; left++, right++) {
        Vec3 a = {left->x, left->heights[0], z[0]};
        Vec3 b = {right->x, right->heights[0], z[0]};
        Vec3 c = {left->x, left->heights[1], z[1]};
        Vec3 d = {right->x, right->heights[1], z[1]};
        slot += offer_triangle(region, squared_room - left->squared_gap, a, c, b, slot);
        slot += offer_triangle(region, squared_room - left->squared_gap, b, c, d, slot);
    }
    near->count = (int)(slot - near->at);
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

Status ods_gather_heightfield(const Terrain *terrain, const Region *region, Triangles *near, Arena *arena)
{
    const Heightfield *field = &terrain->field;
    *near = (Triangles){0};
    if (!has_cells(field)) return STATUS_OK;
    GridAxis x = axis_of(field->columns, field->width);
    GridAxis z = axis_of(field->rows, field->depth);
    CellRange across = cells_between(field, x, region->low.x, region->high.x);
    CellRange along = cells_between(field, z, region->low.z, region->high.z);
    if (across.count <= 0 || along.count <= 0) return STATUS_OK;
    if (2 * (double)across.count * (double)along.count > MAX_NEAR_TRIANGLES) return STATUS_TOO_MANY_TRIANGLES;

    int count = (int)across.count;
    Column *columns = arena_take(arena, count + 1, sizeof *columns);
    near->at = arena_take(arena, 2 * count * (int)along.count, sizeof *near->at);
    if (arena->failed) return STATUS_NO_MEMORY;
    for (int i = 0; i <= count; i++) {
        double place = place_of(x, across.first + i);
        double gap = distance_outside(region->center.x, place, place + x.spacing);
        columns[i] = (Column){place, gap * gap, stored_sample(field, x, across.first + i), {0, 0}};
    }
    read_row(terrain, stored_sample(field, z, along.first), columns, count + 1, near);
    for (int64_t row = along.first; row < along.first + along.count; row++) {
        read_row(terrain, stored_sample(field, z, row + 1), columns, count + 1, near);
        add_row_of_cells(columns, count, (double[]){place_of(z, row), place_of(z, row + 1)}, region, near);
    }
    if (near->met_bad_data) drop_bad_triangles(near);
    return STATUS_OK;
}

bool ods_heightfield_covers(const Terrain *terrain, Vec3 point)
{
    const Heightfield *field = &terrain->field;
    GridAxis x = axis_of(field->columns, field->width);
    GridAxis z = axis_of(field->rows, field->depth);
    int64_t column = cell_at(x, point.x);
    int64_t row = cell_at(z, point.z);
    if (!field->wraps && (column < 0 || column >= x.cells || row < 0 || row >= z.cells)) return false;

    /* The triangle's right angle is at the cell's first corner, or else at its last. */
    bool is_second = (point.x - place_of(x, column)) / x.spacing + (point.z - place_of(z, row)) / z.spacing > 1;
    int own_x = stored_sample(field, x, column + is_second);
    int own_z = stored_sample(field, z, row + is_second);
    double corner = height_at(terrain, own_x, own_z);
    double slope_x = (height_at(terrain, stored_sample(field, x, column + !is_second), own_z) - corner) / x.spacing;
    double slope_z = (height_at(terrain, own_x, stored_sample(field, z, row + !is_second)) - corner) / z.spacing;
    double surface = corner + slope_x * fabs(point.x - place_of(x, column + is_second)) +
                     slope_z * fabs(point.z - place_of(z, row + is_second));
    return isless(point.y, surface) && islessequal(surface, HULL_LARGEST);
}
