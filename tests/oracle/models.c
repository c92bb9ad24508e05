#include "oracle/models.h"

#include <stdlib.h>
#include <string.h>

/* A place on a surface that closes on itself both ways. */
typedef Vec3 Sweep(const void *data, int along, int around);

/* Leaves out the triangles that have no area, as at a pole. */
static Ground swept(Sweep *sweep, const void *data, int length_of_profile, int sides)
{
    int count = length_of_profile * sides;
    Ground model = {must_allocate((size_t)count, sizeof(Vec3)), must_allocate(2 * (size_t)count, sizeof(uint32_t[3])),
                    .vertex_count = count};
    for (int i = 0; i < count; i++) model.vertices[i] = sweep(data, i / sides, i % sides);
    for (int i = 0; i < 2 * count; i++) {
        int here = i / 2;
        int beside = here - here % sides + (here + 1) % sides;
        const int corners[2][3] = {{here, (here + sides) % count, (beside + sides) % count},
                                   {here, (beside + sides) % count, beside}};
        Vec3 c[3];
        for (int k = 0; k < 3; k++) model.triangles[model.triangle_count][k] = (uint32_t)corners[i % 2][k];
        ground_corners(&model, model.triangle_count, c);
        model.triangle_count += length(cross(sub(c[1], c[0]), sub(c[2], c[0]))) > 1e-14;
        model.cell = max(model.cell, length(sub(c[1], c[0])));
    }
    return model;
}

static Vec3 around_y(double radius, double height, double turns)
{
    return (Vec3){radius * cos(2 * PI * turns), height, radius * sin(2 * PI * turns)};
}

/* Its profile runs from the bottom outward, and has a radius and a height for each corner. */
typedef struct {
    const char *name;
    int sides, corners;
    double profile[8][2];
} Lathe;

static const Lathe LATHES[] = {
    {"keg", 7, 5, {{0, -0.4}, {0.3, -0.4}, {0.42, 0}, {0.3, 0.4}, {0, 0.4}}},
    {"tray", 5, 4, {{0, -0.19}, {0.55, -0.2}, {0.55, 0.2}, {0, 0.15}}},
    {"mug", 16, 6, {{0, -0.35}, {0.3, -0.35}, {0.46, 0.35}, {0.425, 0.35}, {0.275, -0.31}, {0, -0.31}}},
    {"reel",
     10,
     8,
     {{0, -0.35}, {0.45, -0.35}, {0.45, -0.27}, {0.12, -0.22}, {0.12, 0.22}, {0.45, 0.27}, {0.45, 0.35}, {0, 0.35}}},
    {"peg", 9, 6, {{0, -0.6}, {0.3, -0.6}, {0.3, -0.5}, {0.1, -0.5}, {0.1, 0.6}, {0, 0.6}}}};

static Vec3 on_lathe(const void *data, int along, int around)
{
    const Lathe *lathe = data;
    return around_y(lathe->profile[along][0], lathe->profile[along][1], (double)around / lathe->sides);
}

static Vec3 on_hoop(const void *data, int along, int around)
{
    int corners = *(const int *)data;
    Vec3 section = around_y(0.12, 0, (double)along / corners);
    return around_y(0.45 + section.x, section.z, around / (3.0 * corners));
}

/* Each tooth has two corners at its root, and two at its tip. */
static Vec3 on_gear(const void *data, int along, int around)
{
    static const double outline[4][2] = {{0.38, -0.3}, {0.52, -0.1}, {0.52, 0.1}, {0.38, 0.3}};
    (void)data;
    int tooth = around / 4;
    return around_y(along % 3 ? outline[around % 4][0] : 0, along < 2 ? -0.1 : 0.1,
                    (tooth + outline[around % 4][1]) / GEAR_TEETH);
}

static Vec3 on_blade(const void *data, int along, int around)
{
    static const double outline[6][2] = {{0.5, 0.15}, {0, 0.15}, {-0.5, 0.15}, {-0.5, -0.15}, {0, -0.15}, {0.5, -0.15}};
    (void)data;
    const double *corner = outline[around];
    double reach = along % 3 > 0;
    return (Vec3){reach * corner[0], (along < 2 ? -0.015 : 0.015) + 0.06 * reach * fabs(corner[0]), reach * corner[1]};
}

Ground model_named(const char *name)
{
    size_t letters = strcspn(name, "0123456789");
    double triangles = name[letters] ? clamp(strtod(name + letters, NULL), 54, 4e6) : 0;
    for (int i = 0; i < COUNT_OF(LATHES); i++) {
        Lathe lathe = LATHES[i];
        lathe.sides = triangles > 0 ? (int)triangles / (2 * lathe.corners - 4) : lathe.sides;
        if (letters == strlen(lathe.name) && strncmp(name, lathe.name, letters) == 0)
            return swept(on_lathe, &lathe, lathe.corners, lathe.sides);
    }
    if (strcmp(name, "gear") == 0) return swept(on_gear, NULL, 4, 4 * GEAR_TEETH);
    if (strcmp(name, "blade") == 0) return swept(on_blade, NULL, 4, 6);
    if (strncmp(name, "hoop", 4) != 0) return (Ground){0};
    int corners = triangles > 0 ? (int)lround(sqrt(triangles / 6)) : 7;
    return swept(on_hoop, &corners, corners, 3 * corners);
}

/* Each corner moves by about the rounding of a float. */
static Ground unwelded(Ground model, Random *random)
{
    Vec3 *corners = must_allocate((size_t)model.triangle_count, sizeof(Vec3[3]));
    for (int i = 0; i < 3 * model.triangle_count; i++)
        corners[i] = add_scaled(model.vertices[model.triangles[i / 3][i % 3]], random_direction(random), 1e-7);
    Ground loose = ground_of(corners, model.triangle_count);
    free(corners);
    ground_free(&model);
    return loose;
}

Ground model_with_flaw(Ground model, ModelFlaw flaw, Random *random)
{
    if (flaw == FLAW_UNWELDED) return unwelded(model, random);
    for (int i = model.triangle_count - 1; i >= 0; i--) {
        uint32_t *triangle = model.triangles[i];
        if (flaw == FLAW_HOLES && random_below(random, 8) == 0)
            memmove(triangle, model.triangles[--model.triangle_count], sizeof *model.triangles);
        if (flaw == FLAW_INSIDE_OUT || (flaw == FLAW_MIXED_WINDING && random_below(random, 3) == 0))
            memcpy(triangle, (uint32_t[]){triangle[1], triangle[0], triangle[2]}, sizeof *model.triangles);
    }
    return model;
}

double radius_of_model(const Ground *model)
{
    double radius = 0;
    for (int i = 0; i < model->vertex_count; i++) radius = max(radius, length(model->vertices[i]));
    return radius;
}
