#include "asking.h"

dGeomID geom_of_body(const Body *body)
{
    const dReal a = (dReal)body->sizes[0];
    const dReal b = (dReal)body->sizes[1];
    switch (body->kind) {
    case SHAPE_BOX: return dCreateBox(NULL, a, b, (dReal)body->sizes[2]);
    case SHAPE_SPHERE: return dCreateSphere(NULL, a);
    case SHAPE_CAPSULE: return dCreateCapsule(NULL, a, b);
    case SHAPE_CYLINDER: return dCreateCylinder(NULL, a, b);
    default: return convex_of(cloud_of(body->solid->cloud.points, body->solid->cloud.count), (Vec3){0, 0, 0}).geom;
    }
}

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

Answer ask_sweep(dGeomID geom, void *other, Vec3 move, double skin, dGeomID *met)
{
    dContact hits[2] = {0};
    const dReal translation[3] = {(dReal)move.x, (dReal)move.y, (dReal)move.z};
    int count = odesat_sweep(geom, other, translation, (dReal)skin, &hits->geom);
    if (met) *met = hits->geom.g2;
    return copy_of(geom, count == 1 && dGeomIsSpace(other) ? hits->geom.g2 : other, hits, count);
}
