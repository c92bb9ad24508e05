/* Reads a heightfield's grid of samples. */
#pragma once
#include "source.h"

/* The grid along x or z. In a field that wraps, a sample's number may be any integer. */
typedef struct {
    int cells;
    double spacing, cells_a_unit;
    double start; /* of sample 0 */
} GridAxis;

static inline GridAxis grid_axis_of(int samples, double extent)
{
    return (GridAxis){samples - 1, extent / (samples - 1), (samples - 1) / extent, -0.5 * extent};
}

static inline double place_of(GridAxis axis, int64_t sample) { return axis.start + (double)sample * axis.spacing; }

static inline int64_t cell_at(GridAxis axis, double place)
{
    double cells = clamp((place - axis.start) * axis.cells_a_unit, -0x1p52, 0x1p52);
    int64_t whole = (int64_t)cells;
    return whole - ((double)whole > cells);
}

/* A field that wraps never reads its last row and column. */
static inline int stored_sample(const Heightfield *field, GridAxis axis, int64_t sample)
{
    if (!field->wraps) return (int)sample;
    int rest = (int)(sample % axis.cells);
    return rest < 0 ? rest + axis.cells : rest;
}

ALWAYS_INLINE double height_as(const TriangleSource *source, SampleKind kind, int x, int z)
{
    const Heightfield *field = &source->field;
    ptrdiff_t index = (ptrdiff_t)z * field->columns + x;
    double sample;
    switch (kind) {
    case SAMPLES_BYTE: sample = ((const unsigned char *)field->samples)[index]; break;
    case SAMPLES_SHORT: sample = ((const short *)field->samples)[index]; break;
    case SAMPLES_FLOAT: sample = ((const float *)field->samples)[index]; break;
    case SAMPLES_DOUBLE: sample = ((const double *)field->samples)[index]; break;
    default: sample = field->sample(source->context, x, z);
    }
    return sample * field->scale + field->offset;
}

static inline double height_at(const TriangleSource *source, int x, int z)
{
    return height_as(source, source->field.kind, x, z);
}

static inline bool has_cells(const Heightfield *field)
{
    return field->columns > 1 && field->rows > 1 && isgreater(field->width, MIN_CLIP_RATE) &&
           isgreater(field->depth, MIN_CLIP_RATE) && field->width + field->depth <= HULL_LARGEST;
}

/* The lowest and the highest of a field that wraps. It pays once a search has read as many samples as one period
 * has. */
static inline void measure_heights(const TriangleSource *source, double heights[2])
{
    heights[0] = HULL_LARGEST;
    heights[1] = -HULL_LARGEST;
    for (int z = 0; z < source->field.rows - 1; z++)
        for (int x = 0; x < source->field.columns - 1; x++) {
            double height = height_at(source, x, z);
            if (!islessequal(fabs(height), HULL_LARGEST)) continue;
            heights[0] = min(height, heights[0]);
            heights[1] = max(height, heights[1]);
        }
}
