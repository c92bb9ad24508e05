/* The kernel. The build compiles this file once for each instruction set. */
#include "pair/hull_and_plane.inl"
#include "pair/two_hulls.inl"

static double search(const Hull *a, const Hull *b, const Pose *b_in_a, Counters *counters, char *scratch,
                     Survivors *survivors)
{
    const Vec3 *rows = b_in_a->rotation.row;
    Query query;
    query.hull[0] = a;
    query.hull[1] = b;
    v_transpose((Vector[]){v_of(rows[0]), v_of(rows[1]), v_of(rows[2])}, query.into[0].basis);
    query.into[0].position = v_of(b_in_a->position);
    complete_query(&query, (Techniques){0}, counters, scratch);
    Axis axis;
    find_axis(&query, NULL, &axis);
    for (int side = 0; survivors && side < 2; side++) {
        double other_reach = query.hull[1 - side]->inner_radius;
        survivors[side].face_count = list_survivors(&query, side, FACE, other_reach, &axis, survivors[side].faces);
        survivors[side].edge_count = list_survivors(&query, side, EDGE, other_reach, &axis, survivors[side].edges);
    }
    return axis.depth;
}

#define TEXT_OF(name) #name
#define DEFINE_BACKEND(name) const Backend ods_backend_##name = {TEXT_OF(name), collide, collide_plane, search}
#define EXPAND_BACKEND(name) DEFINE_BACKEND(name)
EXPAND_BACKEND(ODESAT_BACKEND);
