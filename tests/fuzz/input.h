/* A fuzzer's bytes as numbers. They come from coarse grids and powers of ten, since faults live at and near
 * coincidences. */
#pragma once
#include "oracle/grounds.h"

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

enum { MAX_POINTS_IN_SET = 160 };

static inline Cloud take_plain_cloud(Input *input)
{
    int kind = take(input) % 6;
    int count = take(input);
    Random random = {(uint64_t)take(input)};
    if (kind == 0) return cloud_box((Vec3){0.5, 0.5, 0.5});
    if (kind == 1) return cloud_prism(3 + count % 70, 0.5, 0.5);
    if (kind == 2) return cloud_ball(&random, 1 + count % MAX_POINTS_IN_SET, (Vec3){1, 1, 1});
    Cloud cloud = cloud_ball(&random, 1 + count % 14, (Vec3){1, 1, 1});
    for (int i = 0; i < cloud.count; i++) cloud.points[i] = take_vector(input);
    return cloud;
}

/* Stretched, turned, moved and shaken. */
static inline Cloud take_cloud(Input *input)
{
    static const double stretches[] = {1, 1, 1, 1, 0, 1e-7, 1e-5, 1e-3, 0.05, 30, 1e3};
    Cloud cloud = take_plain_cloud(input);
    double x = stretches[take(input) % COUNT_OF(stretches)];
    double z = stretches[take(input) % COUNT_OF(stretches)];
    int style = take(input);
    double noise = style & 1 ? take_tiny(input) : 0;
    Pose frame = take_turn(input, style & 2 ? 1 : 0);
    if (style & 4) frame.position = scaled(take_vector(input), 10);
    Random random = {(uint64_t)style};
    for (int i = 0; i < cloud.count; i++) {
        Vec3 p = {cloud.points[i].x * x, cloud.points[i].y * (style & 8 ? x : 1), cloud.points[i].z * z};
        cloud.points[i] = transform(&frame, add_scaled(p, random_direction(&random), noise));
    }
    return cloud;
}

static inline double take_height(double x, double z, void *input)
{
    (void)x, (void)z;
    return take_step(input);
}

static inline Ground take_soup(Input *input)
{
    enum { MOST = 6 };
    static const double scales[] = {1, 1, 4, 0.1, 100};
    Vec3 corners[3 * MOST];
    int count = take(input) % (MOST + 1);
    double scale = scales[take(input) % COUNT_OF(scales)];
    for (int i = 0; i < 3 * count; i++) corners[i] = scaled(take_vector(input), scale);
    return ground_of(corners, count);
}

static inline void take_edit(Input *input, Ground *ground)
{
    if (ground->vertex_count == 0) return;
    int index = take(input) % ground->vertex_count;
    Vec3 way = take_vector(input);
    way = scaled(way, take_tiny(input));
    if (ground->heights) ground->vertices[index].y = ground->heights[index] += (float)way.y;
    else ground->vertices[index] = add(ground->vertices[index], way);
}

/* A small change of a pose, or a new one. */
static inline Pose take_move(Input *input, Pose pose, bool is_small)
{
    double size = is_small ? take_tiny(input) : 1;
    Pose change = take_turn(input, is_small ? size : take(input) % 16 * PI / 8);
    change.position = scaled(take_vector(input), size);
    return is_small ? squared_up(compose(pose, change)) : change;
}

static inline void insist(const char *fault)
{
    if (!fault) return;
    (void)fprintf(stderr, "fault: %s\n", fault);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
