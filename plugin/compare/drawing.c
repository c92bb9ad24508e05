/* The shapes of a case as polygons, so that the page need know nothing about them. */
#include "../geometry/clip.h"
#include "../geometry/round.h"
#include "../hull/polyhedron.h"
#include "json.h"
#include "report.h"

/* A hull with more vertices is drawn by so many of them. */
enum { DRAWN_VERTICES = 600, MERIDIANS = 24, PARALLELS = 12, DIGITS = 6 };

/* In reaches: how much of a large shape is drawn around the focus. Its cut edges then show where it lies. */
#define SHOWN_HALF_WIDTH 1.6

enum { MAX_DRAWN_CORNERS = DRAWN_VERTICES + 8 };

typedef struct {
    FILE *out;
    Vec3 focus; /* every point is written relative to it, along the rows of the axes, and in units of the reach */
    Mat3 axes;
    double reach;
    int polygons; /* written so far, in this shape */
    Vec3 corners[MAX_DRAWN_CORNERS];
    int corner_count;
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
    if (pen->corner_count < DRAWN_VERTICES)
        pen->corners[pen->corner_count++] = scaled(rotate(&pen->axes, sub(point, pen->focus)), 1 / pen->reach);
}

static void write_corners(Pen *pen)
{
    for (int i = 0; i < pen->corner_count; i++) {
        fputs(i ? "," : pen->polygons++ ? ",\n[" : "[", pen->out);
        write_point(pen->out, pen->corners[i], DIGITS);
    }
    if (pen->corner_count > 0) fputc(']', pen->out);
    pen->corner_count = 0;
}

static void close_polygon(Pen *pen)
{
    Vec3 kept[MAX_DRAWN_CORNERS];
    for (int i = 0; i < 6; i++) {
        pen->corner_count = clip_polygon(pen->corners, pen->corner_count, scaled(IDENTITY.row[i / 2], i % 2 ? 1 : -1),
                                         SHOWN_HALF_WIDTH, kept, MAX_DRAWN_CORNERS);
        memcpy(pen->corners, kept, (size_t)pen->corner_count * sizeof *kept);
    }
    write_corners(pen);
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
        draw_corner(pen, add_scaled(middle, frame.row[i % 2], (i < 2 ? 4 : -4) * SHOWN_HALF_WIDTH * pen->reach));
    close_polygon(pen);
}

/* The part that is in view, from its start onward. */
static void draw_ray(Pen *pen, const Pose *pose, double whole_length)
{
    double nearest = unrotate(&pose->rotation, sub(pen->focus, pose->position)).z;
    for (int end = -1; end <= 1; end += 2)
        draw_corner(
            pen, transform(pose, (Vec3){0, 0, clamp(nearest + end * SHOWN_HALF_WIDTH * pen->reach, 0, whole_length)}));
    write_corners(pen);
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

/* On the smaller of two solids or meshes, or else on the first. */
static void aim_at_geoms(const Case *found, Pen *pen)
{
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
        if (i > 0 && !(radius > 0 && radius < pen->reach)) continue;
        pen->focus = transform(&geom->pose, mean);
        pen->reach = radius > 0 ? radius : 1;
    }
}

/* On its hit, and as wide as a triangle there. */
static void aim_at_hit(const Case *found, Pen *pen)
{
    const Snapshot *field = &found->geoms[1];
    double reach = field->point_count >= 3 ? length(sub(field->points[1], field->points[2])) : 0;
    pen->focus = first_contact_in(found);
    pen->reach = reach > 0 ? reach : 1;
}

/* Widens the ball that is in view. */
static void take_in(Pen *pen, Vec3 point)
{
    double beyond = length(sub(point, pen->focus)) - pen->reach;
    if (!(beyond > 0 && beyond < HULL_LARGEST)) return;
    pen->focus = add_scaled(pen->focus, unit(sub(point, pen->focus)), 0.5 * beyond);
    pen->reach += 0.5 * beyond;
}

/* The way that the ground faces, if there is one. The page draws that as up. */
static Vec3 upward_in(const Case *found)
{
    const Snapshot *ground = &found->geoms[1];
    Vec3 up = ground->kind == SHAPE_HEIGHTFIELD ? (Vec3){0, 1, 0} : (Vec3){0, 0, 0};
    for (uint32_t i = 0; ground->kind == SHAPE_TRIMESH && i + 2 < ground->point_count; i += 3)
        up = add(up, unit(cross(sub(ground->points[i + 1], ground->points[i]),
                                sub(ground->points[i + 2], ground->points[i]))));
    up = ground->kind == SHAPE_PLANE ? vec_of(ground->parameters) : rotate(&ground->pose.rotation, up);
    if (ground->kind == SHAPE_BOX && found->answers[SIDE_ODESAT].count > 0)
        up = found->answers[SIDE_ODESAT].contacts[0].normal;
    return length(up) > 0.5 && length(up) < HULL_LARGEST ? unit(up) : (Vec3){0, 0, 1};
}

void ods_write_drawing(FILE *out, const Case *found)
{
    Pen pen = {.out = out, .axes = frame_around(upward_in(found))};
    (found->geoms[0].kind == SHAPE_RAY ? aim_at_hit : aim_at_geoms)(found, &pen);
    for (Side side = SIDE_ODESAT; side < SIDES; side++)
        if (is_ray_case(found) && found->answers[side].count > 0)
            take_in(&pen, found->answers[side].contacts[0].position);
    fputs("{\"focus\": ", out);
    write_point(out, pen.focus, 17);
    for (int i = 0; i < 3; i++) {
        fputs(i ? ", " : ", \"axes\": [", out);
        write_point(out, pen.axes.row[i], DIGITS);
    }
    fputs("], \"reach\": ", out);
    ods_write_json_number(out, pen.reach, 17);
    fputs(", \"shapes\": [[", out);
    draw_geom(&pen, &found->geoms[0]);
    fputs("], [", out);
    pen.polygons = 0;
    draw_geom(&pen, &found->geoms[1]);
    fputs("]]}", out);
}
