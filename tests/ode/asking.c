#include "asking.h"

static Answer copy_of(dGeomID first, dGeomID second, const dContact *contacts, int count)
{
    Answer found = {.count = count};
    bool is_first = dGeomGetClass(first) == dTriMeshClass;
    for (int i = 0; i < count; i++) {
        const dContactGeom *c = &contacts[i].geom;
        ck_assert(c->g1 == first && c->g2 == second && (is_first ? c->side2 : c->side1) == -1);
        found.at[i].position = (Vec3){c->pos[0], c->pos[1], c->pos[2]};
        found.at[i].normal = (Vec3){c->normal[0], c->normal[1], c->normal[2]};
        found.at[i].depth = c->depth;
        found.at[i].triangle = is_first ? c->side1 : c->side2;
    }
    ck_assert_ptr_null(contacts[count > 0 ? count : 0].geom.g1);
    return found;
}

Answer ask_distance(dGeomID first, dGeomID second, double max_gap, int limit)
{
    dContact contacts[MAX_MESH_CONTACTS + 1] = {0};
    int count = odesat_collide(first, second, (dReal)max_gap, limit, &contacts->geom, sizeof *contacts);
    ck_assert_int_le(count, limit);
    return copy_of(first, second, contacts, count);
}

Answer ask_cast(dGeomID first, dGeomID second, Vec3 move)
{
    dContact hits[2] = {0};
    const dReal translation[3] = {(dReal)move.x, (dReal)move.y, (dReal)move.z};
    return copy_of(first, second, hits, odesat_cast(first, second, translation, &hits->geom));
}
