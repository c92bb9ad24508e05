/* The build compiles this file once for each instruction set. */
#include "../convex/kernel.inl"
#include "../collider/collider.h"
#include "../geometry/points.inl"
#include "../mesh/hull_axes.inl"
#include "../mesh/hull_cull.inl"
#include "../mesh/hull_search.h"
#include "../mesh/hull_triangle.inl"

static void enter_extents(Points points, const Vec3 *center, const Mat3 *axes, Extents *extents)
{
    Vec3 copy[4];
    const NativeVec3 rows[3] = {v_of(axes->row[0]), v_of(axes->row[1]), v_of(axes->row[2])};
    *extents = extents_of_points(with_four_points(points, copy), v_of(*center), rows);
    clear_wide_registers();
}

static const MeshKernel mesh_kernel = {measure_gaps, place_triangles, crosses_triangle, improve_axis,
                                       try_corner,   search_edge,     measure_prism};

#define DEFINE_BACKEND(name) \
    extern const QueryKernel ods_queries_##name; \
    const Backend ods_backend_##name = KERNEL_NAMED(#name, &ods_queries_##name, &mesh_kernel, enter_extents)
#define EXPAND_BACKEND(name) DEFINE_BACKEND(name)
EXPAND_BACKEND(ODESAT_BACKEND);
