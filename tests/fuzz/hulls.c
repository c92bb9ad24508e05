/* Reads bytes as a point set, and has the validator check its hull. The sets are full of coplanar, collinear and
 * repeated points, under noise of every size, since that is where a builder's faults live. */
#include "fuzz/input.h"
#include "support/rig.h"

enum { MAX_CLOUD = 600 };

static void add_point(Cloud *cloud, Vec3 point)
{
    if (cloud->count < MAX_CLOUD) cloud->points[cloud->count++] = point;
}

static Vec3 some_point(const Cloud *cloud, Input *input) { return cloud->points[take(input) % cloud->count]; }

/* A circle, a lattice, a dome, or points on the way between two that are there. */
static void add_part(Cloud *cloud, Input *input)
{
    int kind = take(input) % 6;
    int count = kind < 4 ? 1 + take(input) : 1;
    Vec3 place = take_vector(input);
    double small = take_tiny(input);
    Vec3 from = some_point(cloud, input);
    Vec3 to = some_point(cloud, input);
    for (int i = 0; i < count; i++) {
        int row = i / 8 % 8;
        int layer = i / 64;
        Vec3 cell = {i % 8 / 4.0 - 1, row / 4.0 - 1, layer / 4.0};
        double angle = 2 * PI * i / count;
        if (kind == 0) add_point(cloud, add(place, (Vec3){cos(angle), sin(angle), 0}));
        if (kind == 1) add_point(cloud, add(place, cell));
        if (kind == 2) add_point(cloud, add(place, (Vec3){cell.x, cell.y, -small * squared_length(cell)}));
        if (kind == 3)
            add_point(cloud, add_scaled(add_scaled(from, sub(to, from), 1.0 * i / count), place, small * sin(angle)));
        if (kind == 4) add_point(cloud, add_scaled(from, place, small));
        if (kind == 5) add_point(cloud, place);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {data, data + size};
    int style = take(&input);
    double noise = style & 1 ? take_tiny(&input) : 0;
    Vec3 stretch = {style & 2 ? take_tiny(&input) : 1, 1, style & 4 ? take_tiny(&input) : 1};
    Pose frame = take_turn(&input, style & 8 ? 1 : 0);
    if (style & 16) frame.position = scaled(take_vector(&input), 100);
    double scale = style & 64 ? pow(10, take(&input) % 27 - 14) : 1;

    Cloud cloud = {must_allocate(MAX_CLOUD, sizeof(Vec3)), 1};
    while (input.next < input.end) add_part(&cloud, &input);
    Random random = {(uint64_t)style};
    for (Vec3 *p = cloud.points; p < cloud.points + cloud.count; p++) {
        *p = add_scaled(*p, random_direction(&random), noise);
        *p = scaled(transform(&frame, (Vec3){p->x * stretch.x, p->y * stretch.y, p->z * stretch.z}), scale);
        volatile float rounded[3] = {(float)p->x, (float)p->y, (float)p->z};
        if (style & 32) *p = (Vec3){rounded[0], rounded[1], rounded[2]};
    }
    Hull *hull = rig_hull_of(cloud);
    insist(rig_hull_fault(hull, cloud));
    free(hull);
    cloud_free(&cloud);
    return 0;
}
