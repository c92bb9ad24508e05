/* A fuzzer's bytes as numbers. They come from coarse grids and powers of ten, since faults live at and near
 * coincidences. */
#ifndef ODESAT_TESTS_INPUT_H
#define ODESAT_TESTS_INPUT_H

#include "oracle/clouds.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const uint8_t *next, *end;
} Input;

static inline int take(Input *input) { return input->next < input->end ? *input->next++ : 0; }
static inline double take_step(Input *input) { return (take(input) + 4) % 9 / 4.0 - 1; }
static inline double take_tiny(Input *input) { return pow(10, -(take(input) % 32) / 2.0); }

static inline Vec3 take_vector(Input *input)
{
    double x = take_step(input);
    double y = take_step(input);
    double z = take_step(input);
    return (Vec3){x, y, z};
}

static inline Pose take_turn(Input *input, double angle)
{
    Vec3 axis = take_vector(input);
    return pose_turned((Vec3){0, 0, 0}, length(axis) > 0 ? axis : (Vec3){0, 0, 1}, angle);
}

/* Rounding adds up over many turns, and the judge takes the transpose for the inverse. */
static inline Pose squared_up(Pose pose)
{
    Vec3 x = unit(pose.rotation.row[0]);
    Vec3 z = unit(cross(x, pose.rotation.row[1]));
    return (Pose){{{x, cross(z, x), z}}, pose.position};
}

static inline void insist(const char *fault)
{
    if (!fault) return;
    (void)fprintf(stderr, "fault: %s\n", fault);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
