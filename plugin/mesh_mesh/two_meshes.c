#include "two_meshes.h"

/* Fails if the mesh has no triangles that are finite. */
static bool measure_box(TwoMeshes *query, int index)
{
    const TriangleSource *source = query->shapes[index].source;
    if (source->mesh.tree) {
        query->boxes[index] = (MeshBox){center_of_node(source->mesh.tree), extents_of_node(source->mesh.tree)};
        return true;
    }
    Vec3 low;
    Vec3 high;
    if (!ods_measure_trimesh(source, &low, &high, &query->collider->met_bad_triangle)) return false;
    query->boxes[index] = (MeshBox){scaled(add(high, low), 0.5), scaled(sub(high, low), 0.5)};
    return true;
}

Region ods_region_around(const TwoMeshes *query, int index, double margin)
{
    const Mat3 *turn = &query->poses[index].rotation;
    MeshBox box = query->boxes[index];
    Vec3 center = transform(&query->poses[index], box.center);
    double pad = margin * query->size +
                 2 * TREE_NOISE * (manhattan_length(box.center) + manhattan_length(box.extents)) +
                 BAND_OF_SMALLER * query->size;
    Vec3 half = {dot(abs_of(turn->row[0]), box.extents) + pad, dot(abs_of(turn->row[1]), box.extents) + pad,
                 dot(abs_of(turn->row[2]), box.extents) + pad};
    return region_of(sub(center, half), add(center, half), center, length(box.extents) + pad);
}

Status ods_find_tree_of(TwoMeshes *query, int index, double margin)
{
    const Shape *shape = &query->shapes[index];
    Triangles near = shape->kind == SHAPE_HEIGHTFIELD ? query->field : (Triangles){0};
    query->trees[index] = (MeshTree){0};
    if (shape->kind == SHAPE_TRIMESH && shape->source->mesh.tree) {
        query->trees[index].arrays = shape->source->mesh;
        return STATUS_OK;
    }
    if (shape->kind == SHAPE_TRIMESH) {
        MeshBox own = query->boxes[index];
        Vec3 half = add(scaled(own.extents, 2), abs_of(scaled(own.center, FLOAT_ROUNDING)));
        Region region = index == query->smaller ? region_of(sub(own.center, half), add(own.center, half), own.center, 0)
                                                : ods_region_around(query, 1 - index, margin);
        Status status = ods_gather_trimesh(shape->source, &region, NULL, false, &near, query->arena);
        if (status != STATUS_OK) return status;
    }
    return near.count == 0 || ods_build_mesh_tree(near.at, near.count, &query->trees[index], query->arena)
               ? STATUS_OK
               : STATUS_NO_MEMORY;
}

Status ods_gather_field(TwoMeshes *query, double margin)
{
    const Region region = ods_region_around(query, 0, margin);
    Status status = ods_gather_heightfield(query->shapes[1].source, &region, &query->field, query->arena);
    query->collider->met_bad_triangle |= query->field.met_bad_data;
    return status;
}

/* Whether the smaller mesh's box misses the other's. Most pairs end here. */
static bool are_boxes_apart(const TwoMeshes *query)
{
    const Region region = ods_region_around(query, query->smaller, 0);
    MeshBox box = query->boxes[1 - query->smaller];
    Vec3 gaps = sub(higher_of(sub(region.low, box.center), sub(box.center, region.high)), box.extents);
    return longest_of(gaps) > TREE_NOISE * (manhattan_length(box.center) + manhattan_length(box.extents));
}

Status ods_open_two_meshes(Collider *collider, const Shape shapes[2], TwoMeshes *query, bool *may_meet)
{
    query->collider = collider;
    query->kernel = collider->settings.backend->mesh_mesh;
    query->shapes = shapes;
    query->size = 0;
    query->poses[0] = relative_pose(&shapes[1], &shapes[0]);
    if (!is_in_range(query->poses[0].position) || !is_orthonormal(&query->poses[0].rotation)) return STATUS_BAD_POSE;
    query->poses[1] = inverse(&query->poses[0]);
    bool has_field = shapes[1].kind == SHAPE_HEIGHTFIELD;
    *may_meet = measure_box(query, 0) && (has_field || measure_box(query, 1));
    if (!*may_meet) return STATUS_OK;
    query->smaller = !has_field && longest_of(query->boxes[1].extents) < longest_of(query->boxes[0].extents);
    query->size = max(longest_of(query->boxes[query->smaller].extents), HULL_SMALLEST);
    *may_meet = has_field || !are_boxes_apart(query);
    return STATUS_OK;
}

/* A mesh that is inside out is taken for a mirrored part, and turned, unless it is large enough to be a room. */
MeshSide ods_side_of(const TwoMeshes *query, int index, int coarse)
{
    Vec3 middle = query->boxes[query->smaller].center;
    return (MeshSide){&query->trees[index],
                      index == query->smaller ? middle : transform(&query->poses[query->smaller], middle),
                      index == coarse ? IDENTITY : query->poses[index].rotation,
                      1 / query->size,
                      index == query->smaller,
                      query->trees[index].arrays.is_inside_out &&
                          longest_of(query->boxes[index].extents) < MIN_ROOM_SIZE * query->size,
                      false};
}

void ods_place_mesh_contacts(const TwoMeshes *query, int index, const LocalContact *found, int count,
                             Manifold *manifold)
{
    const Pose smaller = pose_of(&query->shapes[query->smaller]);
    const Pose world = {pose_of(&query->shapes[index]).rotation,
                        transform(&smaller, query->boxes[query->smaller].center)};
    manifold->count = 0;
    for (const LocalContact *point = found; point < found + count; point++) {
        ContactPoint *contact = add_in_frame(manifold, &world, scaled(position_of(point), query->size),
                                             scaled(normal_at(point), index ? -1 : 1), point->depth * query->size);
        contact->features[index] = point->triangle;
        contact->features[1 - index] = point->other_triangle;
    }
}
