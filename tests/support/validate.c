#include "support/validate.h"
#include "hull/packing.h"

/* Comparing every point with every plane takes quadratic time, so a big hull gets a sample of about this many pairs. */
enum { MAX_COMPARISONS = 1 << 22 };

static bool is_below(int index, int count) { return index >= 0 && index < count; }

static const char *link_fault(const Hull *hull)
{
    const Edge *edges = hull->edges;
    if (hull->vertex_count - hull->edge_count + hull->face_count != 2) return "Euler's formula does not hold";
    for (int i = 0; i < 2 * hull->edge_count; i++)
        if (!is_below(tail_of(edges, i), hull->vertex_count) || !is_below(face_of(edges, i), hull->face_count) ||
            !is_below(next_of(edges, i), 2 * hull->edge_count))
            return "a half-edge leads nowhere";
    for (int i = 0; i < 2 * hull->edge_count; i++) {
        int next = next_of(edges, i);
        if (tail_of(edges, next) != head_of(edges, i) || face_of(edges, next) != face_of(edges, i))
            return "a face is not a closed loop";
        if (tail_of(edges, i) == head_of(edges, i) || face_of(edges, i) == face_of(edges, twin_of(i)))
            return "an edge joins a vertex or a face to itself";
    }
    return NULL;
}

/* The loops round the faces, and those round the vertices, must each pass every half-edge once. */
static const char *loop_fault(const Hull *hull)
{
    for (int round_faces = 0; round_faces < 2; round_faces++) {
        int total = 0;
        for (int i = 0; i < (round_faces ? hull->face_count : hull->vertex_count); i++) {
            int before = total;
            EACH_IN_CYCLE (half_edge, round_faces ? hull->face_starts[i] : hull->vertex_starts[i],
                           next_of(hull->edges, round_faces ? half_edge : twin_of(half_edge))) {
                if ((round_faces ? face_of(hull->edges, half_edge) : tail_of(hull->edges, half_edge)) != i)
                    return "a loop starts at the wrong half-edge";
                if (++total > 2 * hull->edge_count) return "a loop does not close";
            }
            if (total - before < 3) return "a face or a vertex has fewer than three edges";
        }
        if (total != 2 * hull->edge_count) return "some half-edges are in no loop";
    }
    return NULL;
}

static const char *face_fault(const Hull *hull, int index, double fuzz)
{
    const Face *face = &hull->faces[index];
    if (!(fabs(squared_length(face->normal) - 1) < 1e-12)) return "a normal is not of unit length";
    if (!(face->offset > 0) || face->offset < hull->inner_radius) return "the inscribed sphere crosses a face";
    Vec3 first = hull->vertices[tail_of(hull->edges, hull->face_starts[index])];
    AROUND_FACE (half_edge, hull->edges, hull->face_starts[index]) {
        Vec3 tail = hull->vertices[tail_of(hull->edges, half_edge)];
        Vec3 direction = sub(hull->vertices[head_of(hull->edges, half_edge)], tail);
        Vec3 beyond = hull->vertices[head_of(hull->edges, next_of(hull->edges, half_edge))];
        Vec3 outward = unit(cross(direction, face->normal));
        if (fabs(dot(face->normal, tail) - face->offset) > fuzz) return "a vertex is off its face";
        if (length(direction) > fuzz && max(dot(outward, sub(beyond, tail)), dot(outward, sub(first, tail))) > fuzz)
            return "a face is not convex";
    }
    return NULL;
}

/* Along the middle of an edge's arc, no point may stand out beyond the edge. That fails if the edge is concave, or if a
 * point was lost beyond a sharp one. */
static const char *support_fault(const Hull *hull, Vec3 point, double fuzz)
{
    if (length(point) > hull->bounds.radius + fuzz) return "a point is outside the bounding sphere";
    for (const Face *face = hull->faces; face < hull->faces + hull->face_count; face++)
        if (dot(face->normal, point) > face->offset + fuzz) return "a point is in front of a face";
    for (const Edge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++) {
        Vec3 sum = add(hull->faces[edge->half[0].face].normal, hull->faces[edge->half[1].face].normal);
        double height = dot(sum, sub(point, hull->vertices[edge->half[0].vertex]));
        if (height > 0 && height > fuzz * length(sum) + 1e-11 * hull->bounds.radius) return "a point is beyond an edge";
    }
    return NULL;
}

static const char *spine_fault(const Hull *hull)
{
    for (const Face *face = hull->faces; hull->is_long && face < hull->faces + hull->face_count; face++)
        if (fabs(dot(face->normal, hull->spine)) + hull->inner_radius - hull->spine_taper > face->offset)
            return "a ball on the spine stands out";
    return NULL;
}

const char *hull_fault(const Hull *hull, const Vec3 *points, int count)
{
    double fuzz = HULL_FUZZ * hull->bounds.radius + 1e-15 * length(hull->bounds.center) + 4 * HULL_SMALLEST;
    const char *fault = link_fault(hull);
    if (!fault) fault = loop_fault(hull);
    if (!fault) fault = spine_fault(hull);
    for (int i = 0; !fault && i < hull->face_count; i++) fault = face_fault(hull, i, fuzz);
    int stride = 1 + (int)((int64_t)count * hull->edge_count / MAX_COMPARISONS);
    for (int i = 0; !fault && i < count; i += stride)
        fault = support_fault(hull, sub(points[i], hull->bounds.center), fuzz);
    return fault;
}

/* The linker leads the library's calls through here, so that a build with assertions validates every hull. */
/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
Status __real_ods_hull_from_points(const Vec3 *points, int count, size_t room, Hull **hull, Arena *arena);
Status __wrap_ods_hull_from_points(const Vec3 *points, int count, size_t room, Hull **hull, Arena *arena)
{
    Status status = __real_ods_hull_from_points(points, count, room, hull, arena);
#ifdef ODESAT_ASSERTIONS
    if (status != STATUS_OK) return status;
    Hull copy = **hull;
    void *memory; /* not from malloc, which some tests make fail */
    if (posix_memalign(&memory, BLOCK_ALIGNMENT, unpacked_bytes_for(&copy)) != 0) abort();
    ods_unpack(&copy, memory);
    if (hull_fault(&copy, points, count)) abort();
    free(memory);
#endif
    return status;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
