#include "level.h"

/* Those under a contact, and where the line from there to the body's centre comes up through the plane. */
static Region region_at_contact(const MeshPair *pair, const LocalContact *contact, double center_height)
{
    Vec3 foot = transform(&pair->frame, add_scaled(position_of(contact), normal_at(contact), contact->depth));
    Vec3 crossing =
        transform(&pair->frame, scaled(position_of(contact), center_height / (center_height + contact->depth)));
    const Vec3 pad = {pair->mesh.weld, pair->mesh.weld, pair->mesh.weld};
    return region_of(sub(lower_of(foot, crossing), pad), add(higher_of(foot, crossing), pad), foot,
                     length(sub(crossing, foot)) + pair->mesh.weld);
}

static bool gather_at_contacts(MeshQuery *query, const MeshPair *pair, const MeshContacts *found, double center_height)
{
    Triangles parts[MAX_CONTACTS];
    int count = 0;
    for (int i = 0; i < found->count; i++) {
        const Region region = region_at_contact(pair, &found->at[i], center_height);
        if (gather_triangles(&query->shapes[1], &region, pair->kernel->descend, &parts[i], query->arena) != STATUS_OK ||
            parts[i].count == 0)
            return false;
        count += parts[i].count;
    }
    Triangles *near = &query->near;
    near->at = arena_take(query->arena, count, sizeof *near->at);
    for (int i = 0; near->at && i < found->count; near->count += parts[i++].count)
        memcpy(near->at + near->count, parts[i].at, (size_t)parts[i].count * sizeof *near->at);
    return near->at != NULL;
}

/* A trimesh's tree tells neither which way the triangles face, nor whether there are holes. So those under the contacts
 * are looked at. */
static bool answer_by_level_trimesh(MeshQuery *query, const MeshPair *pair, MeshContacts *found)
{
    int axis = query->near.level_axis;
    Vec3 center = pair->frame.position;
    double height = (double[]){center.x, center.y, center.z}[axis] - query->near.top;
    const Vec3 up = scaled(pair->frame.rotation.row[axis], copysign(1, height));
    pair->kernel->collide_with_plane(pair, &up, -fabs(height), query->settings.limit, found);
    return found->count == 0 || (height != 0 && gather_at_contacts(query, pair, found, fabs(height)) &&
                                 pair->kernel->confirm_plane(pair, &query->near, found));
}

bool ods_answer_by_level(MeshQuery *query, const MeshPair *pair, MeshContacts *found)
{
    if (query->shapes[1].kind == SHAPE_TRIMESH) return answer_by_level_trimesh(query, pair, found);
    if (!query->near.is_floor) return false;
    pair->kernel->collide_with_plane(pair, &pair->frame.rotation.row[1], query->near.top - pair->frame.position.y,
                                     query->settings.limit, found);
    return !may_fall_through(query, pair, found);
}
