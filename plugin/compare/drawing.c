/* The shapes of a case as polygons, so that the page need know nothing about them. */
#include "../geometry/round.h"
#include "../hull/polyhedron.h"
#include "json.h"
#include "report.h"

/* A hull with more vertices is drawn by so many of them. */
enum { DRAWN_VERTICES = 600, MERIDIANS = 24, PARALLELS = 12, DIGITS = 6 };

typedef struct {
    FILE *out;
    Vec3 focus; /* every point is written relative to it, and in units of the reach */
    double reach;
    int polygons, corners; /* written so far, in this shape and in this polygon */
} Pen;

static void write_point(FILE *out, Vec3 point, int digits)
{
    const double parts[3] = {point.x, point.y, point.z};
    for (int i = 0; i < 3; i++) {
        fputc(i ? ',' : '[', out);
        ods_write_json_number(out, parts[i], digits);
    }
    fputc(']', out);
}

static void draw_corner(Pen *pen, Vec3 point)
{
    fputs(pen->corners++ ? "," : pen->polygons++ ? ",\n[" : "[", pen->out);
    write_point(pen->out, scaled(sub(point, pen->focus), 1 / pen->reach), DIGITS);
}

static void close_polygon(Pen *pen)
{
    fputc(']', pen->out);
    pen->corners = 0;
}

static void draw_hull(Pen *pen, const Pose *pose, const Vec3 *points, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!islessequal(length(points[i]), HULL_LARGEST)) return;
    Arena arena;
    Polyhedron shape;
    arena_open(&arena);
    if (count > 0 && ods_polyhedron_from_points(points, (int)count, DRAWN_VERTICES, &shape, &arena) == STATUS_OK)
        for (int face = 0; face < shape.face_count; face++) {
            AROUND_FACE (half_edge, shape.edges, shape.face_starts[face])
                draw_corner(pen, transform(pose, add(shape.origin, tail_position_of(&shape, half_edge))));
            close_polygon(pen);
        }
    ods_arena_close(&arena);
}

static RoundSizes round_sizes_in(const Snapshot *geom)
{
    RoundSizes sizes = {0, 0, 0};
    if (is_round(geom->kind)) read_round_sizes(&(Shape){.parameters = geom->parameters}, geom->kind, &sizes);
    return sizes;
}

static void draw_round(Pen *pen, const Snapshot *geom)
{
    const double half_turn = acos(-1);
    RoundSizes sizes = round_sizes_in(geom);
    Vec3 points[MERIDIANS * PARALLELS];
    for (int i = 0; i < MERIDIANS * PARALLELS; i++) {
        int parallel = i / MERIDIANS;
        double longitude = 2 * half_turn * (i % MERIDIANS) / MERIDIANS;
        double latitude = half_turn * ((parallel + 0.5) / PARALLELS - 0.5);
        Vec3 outward = {cos(longitude) * cos(latitude), sin(longitude) * cos(latitude), sin(latitude)};
        points[i] = add_scaled(support_of_core(sizes, outward), outward, sizes.ball_radius);
    }
    draw_hull(pen, &geom->pose, points, MERIDIANS * PARALLELS);
}

/* A square of it, under the focus. */
static void draw_plane(Pen *pen, const double *plane)
{
    Vec3 normal = vec_of(plane);
    Mat3 frame = frame_around(normal);
    Vec3 middle = add_scaled(pen->focus, normal, plane[3] - dot(normal, pen->focus));
    for (int i = 0; i < 4; i++)
        draw_corner(pen, add_scaled(middle, frame.row[i % 2], (i < 2 ? 1.6 : -1.6) * pen->reach));
    close_polygon(pen);
}

/* No farther than it can be seen, since it may be endless. */
static void draw_ray(Pen *pen, const Pose *pose, double whole_length)
{
    double seen = length(sub(pen->focus, pose->position)) + 10 * pen->reach;
    draw_corner(pen, pose->position);
    draw_corner(pen, transform(pose, (Vec3){0, 0, min(whole_length, seen)}));
    close_polygon(pen);
}

static void draw_triangles(Pen *pen, const Snapshot *source)
{
    for (uint32_t i = 0; i < source->point_count / 3 * 3; i++) {
        draw_corner(pen, transform(&source->pose, source->points[i]));
        if (i % 3 == 2) close_polygon(pen);
    }
}

static void draw_geom(Pen *pen, const Snapshot *geom)
{
    if (geom->kind == SHAPE_PLANE) draw_plane(pen, geom->parameters);
    else if (geom->kind == SHAPE_RAY) draw_ray(pen, &geom->pose, geom->parameters[0]);
    else if (is_round(geom->kind)) draw_round(pen, geom);
    else if (is_mesh(geom->kind)) draw_triangles(pen, geom);
    else draw_hull(pen, &geom->pose, geom->points, geom->point_count);
}

/* On its hit, and as wide as a triangle there. */
static Pen aim_pen_at_ray(FILE *out, const Case *found)
{
    const Snapshot *field = &found->geoms[1];
    double reach = field->point_count >= 3 ? length(sub(field->points[1], field->points[2])) : 0;
    return (Pen){.out = out, .focus = first_contact_in(found), .reach = reach > 0 ? reach : 1};
}

/* On the smaller of two solids or meshes, or else on the first. */
static Pen aim_pen(FILE *out, const Case *found)
{
    if (found->geoms[0].kind == SHAPE_RAY) return aim_pen_at_ray(out, found);
    Pen pen = {.out = out, .reach = INFINITY};
    ShapeKind second = found->geoms[1].kind;
    bool has_two_solids =
        second != SHAPE_PLANE && second != SHAPE_RAY && (!is_mesh(second) || second == found->geoms[0].kind);
    for (int i = 0; i <= has_two_solids; i++) {
        const Snapshot *geom = &found->geoms[i];
        Vec3 mean = {0, 0, 0};
        double radius = bounding_radius_of(round_sizes_in(geom));
        for (uint32_t k = 0; k < geom->point_count; k++)
            mean = add_scaled(mean, geom->points[k], 1.0 / geom->point_count);
        for (uint32_t k = 0; k < geom->point_count; k++) radius = max(radius, length(sub(geom->points[k], mean)));
        if (i > 0 && !(radius > 0 && radius < pen.reach)) continue;
        pen.focus = transform(&geom->pose, mean);
        pen.reach = radius > 0 ? radius : 1;
    }
    return pen;
}

void ods_write_drawing(FILE *out, const Case *found)
{
    Pen pen = aim_pen(out, found);
    fputs("{\"focus\": ", out);
    write_point(out, pen.focus, 17);
    fputs(", \"reach\": ", out);
    ods_write_json_number(out, pen.reach, 17);
    fputs(", \"shapes\": [[", out);
    draw_geom(&pen, &found->geoms[0]);
    fputs("], [", out);
    pen.polygons = 0;
    draw_geom(&pen, &found->geoms[1]);
    fputs("]]}", out);
}
