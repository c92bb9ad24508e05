/* The kernel. The build compiles this file once for each instruction set. */
#include "pair/plane.inl"
#include "pair/two_hulls.inl"

static double search(const Hull *a, const Hull *b, const Pose *b_in_a, Counters *counters, char *scratch,
                     Survivors *survivors)
{
    const Vec3 *rows = b_in_a->rotation.row;
    Query query;
    query.hull[0] = a;
    query.hull[1] = b;
    v_transpose((NativeVec3[]){v_of(rows[0]), v_of(rows[1]), v_of(rows[2])}, query.into[0].basis);
    query.into[0].position = v_of(b_in_a->position);
    complete_query(&query, (Techniques){0}, counters, scratch);
    Axis axis;
    find_axis(&query, NULL, &axis);
    for (int own = 0; survivors && own < 2; own++) {
        double other_extent = query.hull[1 - own]->inner_radius;
        survivors[own].face_count = list_survivors(&query, own, FACE, other_extent, &axis, survivors[own].faces);
        survivors[own].edge_count = list_survivors(&query, own, EDGE, other_extent, &axis, survivors[own].edges);
    }
    return axis.depth;
}

#define TEXT_OF(name) #name
#define DEFINE_BACKEND(name) \
    const Backend ods_backend_##name = {TEXT_OF(name), {collide_convex, collide_box, collide_plane}, search}
#define EXPAND_BACKEND(name) DEFINE_BACKEND(name)
EXPAND_BACKEND(ODESAT_BACKEND);
