#include "oracle/grounds.h"

#include <stdlib.h>
#include <string.h>

static Ground ground_with_room(int vertices, int triangles, double cell, double half_width)
{
    return (Ground){.vertices = must_allocate((size_t)vertices + 1, sizeof(Vec3)),
                    .triangles = must_allocate((size_t)triangles + 1, sizeof(uint32_t[3])),
                    .cell = cell,
                    .half_width = half_width};
}

static void join(Ground *ground, int a, int b, int c)
{
    uint32_t *triangle = ground->triangles[ground->triangle_count++];
    triangle[0] = (uint32_t)a, triangle[1] = (uint32_t)b, triangle[2] = (uint32_t)c;
}

Ground ground_grid(int cells, double cell, HeightFunction *height, void *data)
{
    int side = cells + 1;
    Ground ground = ground_with_room(side * side, 2 * cells * cells, cell, 0.5 * cells * cell);
    ground.side = side;
    ground.vertex_count = side * side;
    ground.heights = must_allocate((size_t)ground.vertex_count, sizeof(float));
    for (int i = 0; i < ground.vertex_count; i++) {
        int column = i % side;
        int row = i / side;
        double x = column * cell - ground.half_width;
        double z = row * cell - ground.half_width;
        ground.heights[i] = height ? (float)height(x, z, data) : 0;
        ground.vertices[i] = (Vec3){x, ground.heights[i], z};
        if (column == 0 || row == 0) continue;
        join(&ground, i - side - 1, i - 1, i - side);
        join(&ground, i - side, i - 1, i);
    }
    return ground;
}

typedef struct {
    Random *random;
    double most;
} Scree;

static double scree_height(double x, double z, void *data)
{
    (void)x, (void)z;
    const Scree *scree = data;
    return random_real(scree->random, -scree->most, scree->most);
}

Ground ground_scree(Random *random, int cells, double cell, double roughness)
{
    return ground_grid(cells, cell, scree_height, &(Scree){random, roughness * cell});
}

static double dune_height(double x, double z, void *data)
{
    (void)data;
    return 0.5 * cos(0.9 * x + 0.3 * z) + 0.2 * sin(1.3 * z);
}

static double tooth_height(double x, double z, void *data)
{
    (void)x, (void)z;
    return random_below(data, 6) == 0 ? 0.8 : 0;
}

static void add_loose(Ground *ground, Vec3 a, Vec3 b, Vec3 c)
{
    int first = ground->vertex_count;
    memcpy(ground->vertices + first, (Vec3[]){a, b, c}, sizeof(Vec3[3]));
    ground->vertex_count += 3;
    join(ground, first, first + 1, first + 2);
}

Ground ground_of(const Vec3 *corners, int triangle_count)
{
    Ground ground = ground_with_room(3 * triangle_count, triangle_count, 0, 0);
    for (const Vec3 *t = corners; ground.triangle_count < triangle_count; t += 3) {
        add_loose(&ground, t[0], t[1], t[2]);
        ground.cell = max(ground.cell, max(length(sub(t[1], t[0])), length(sub(t[2], t[0]))));
    }
    return ground;
}

Ground ground_slab(Vec3 half_lengths)
{
    const Vec3 axes[3] = {{half_lengths.x, 0, 0}, {0, half_lengths.y, 0}, {0, 0, half_lengths.z}};
    Vec3 corners[6][6];
    for (int side = 0; side < 6; side++) {
        double sign = side < 3 ? 1 : -1;
        Vec3 middle = scaled(axes[side % 3], sign);
        Vec3 u = scaled(axes[(side + 1) % 3], sign);
        Vec3 v = axes[(side + 2) % 3];
        const Vec3 quad[4] = {sub(middle, add(u, v)), add(middle, sub(u, v)), add(middle, add(u, v)),
                              sub(middle, sub(u, v))};
        for (int k = 0; k < 6; k++) corners[side][k] = quad[(k < 3 ? k : k - 1) % 4];
    }
    return ground_of(corners[0], 12);
}

/* Cuts a parallelogram at random places, again and again, which leaves slivers and T-junctions. It faces along u x v.
 */
static void add_shattered(Ground *ground, Random *random, Vec3 corner, Vec3 u, Vec3 v, int levels)
{
    struct Piece {
        Vec3 corner, u, v;
        int levels;
    } stack[16] = {{corner, u, v, levels}};
    for (int count = 1; count > 0;) {
        struct Piece piece = stack[--count];
        if (piece.levels-- == 0) {
            Vec3 far = add(piece.corner, add(piece.u, piece.v));
            add_loose(ground, piece.corner, add(piece.corner, piece.u), far);
            add_loose(ground, piece.corner, far, add(piece.corner, piece.v));
            if (random_below(random, 4) == 0) add_loose(ground, piece.corner, far, piece.corner); /* no area */
            continue;
        }
        Vec3 *cut = random_below(random, 2) ? &piece.u : &piece.v;
        Vec3 whole = *cut;
        *cut = scaled(whole, random_below(random, 5) ? random_real(random, 0.3, 0.7) : 0.05);
        stack[count++] = piece;
        piece.corner = add(piece.corner, *cut);
        *cut = sub(whole, *cut);
        stack[count++] = piece;
    }
}

static Ground loose_ground(const char *name, Random *random)
{
    enum { ROOM = 1024 };
    const Vec3 corner = {-5, 0, -5};
    const Vec3 x = {10, 0, 0};
    const Vec3 z = {0, 0, 10};
    Ground ground = ground_with_room(3 * ROOM, ROOM, 4, 5);
    if (strcmp(name, "terraces") == 0) {
        for (int i = 0; i < 8; i++) {
            add_shattered(&ground, random, (Vec3){1.25 * i - 5, 0.4 * i, -5}, z, (Vec3){1.25, 0, 0}, 4);
            add_shattered(&ground, random, (Vec3){1.25 * i - 3.75, 0.4 * i, -5}, z, (Vec3){0, 0.4, 0}, 4);
        }
        return ground;
    }
    add_shattered(&ground, random, corner, z, x, 7);
    if (strcmp(name, "sheet") == 0) add_shattered(&ground, random, corner, x, z, 5); /* its underside */
    return ground;
}

Ground ground_named(const char *name, Random *random)
{
    if (strcmp(name, "level") == 0) return ground_grid(16, 0.625, NULL, NULL);
    if (strcmp(name, "dunes") == 0) return ground_grid(24, 0.375, dune_height, NULL);
    if (strcmp(name, "scree") == 0) return ground_scree(random, 20, 0.5, 0.3);
    if (strcmp(name, "gravel") == 0) return ground_scree(random, 36, 0.1875, 0.4);
    if (strcmp(name, "slabs") == 0) return ground_scree(random, 4, 12, 0.3);
    if (strcmp(name, "teeth") == 0) return ground_grid(20, 0.5, tooth_height, random);
    return loose_ground(name, random);
}

void ground_corners(const Ground *ground, int triangle, Vec3 corners[3])
{
    for (int k = 0; k < 3; k++) corners[k] = ground->vertices[ground->triangles[triangle][k]];
}

void ground_free(Ground *ground)
{
    free(ground->vertices);
    free(ground->triangles);
    free(ground->heights);
    *ground = (Ground){0};
}
