/* One back end. The build compiles this file once for each instruction set. */
#include "../convex/kernel.inl"
#include "../mesh/best_first.inl"
#include "../mesh/cull.inl"
#include "../mesh/descent.inl"
#include "../mesh/hull_axes.inl"
#include "../mesh/hull_triangle.inl"
#include "../mesh/lane_gjk.inl"
#include "../mesh/overlay.inl"
#include "../mesh/pair.h"
#include "../mesh/plane.inl"
#include "../mesh_mesh/active_features.inl"
#include "../mesh_mesh/crossings.inl"
#include "../mesh_mesh/feature_pairs.inl"
#include "../mesh_mesh/mesh_plane.inl"

static const MeshKernel mesh_kernel = {
    descend_tree,
    measure_gaps,
    {walk_tree, bound_boxes, estimate_scores},
    find_plane_contacts,
    enter_overlay,
    confirm_plane,
    {lowest_point_of_hull, span_in_hull, depth_in_hull, clip_edges_to_hull, try_corner_on_hull, search_edge_on_hull}};

static const MeshMeshKernel mesh_mesh_kernel = {find_near_parts, find_crossings,    find_feature_pairs,
                                                judge_feature,   add_flat_contacts, find_submerged};

#define DEFINE_BACKEND(name) \
    const Backend ods_backend_##name = { \
        #name, CONVEX_KERNEL, {enter_support, enter_radius, enter_extents}, &mesh_kernel, &mesh_mesh_kernel}
#define EXPAND_BACKEND(name) DEFINE_BACKEND(name)
EXPAND_BACKEND(ODESAT_BACKEND);
