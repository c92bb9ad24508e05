/* The kernel's distances and casts. The build compiles this file once for each instruction set. */
#include "cast.inl"
#include "distance.inl"

#define DEFINE_QUERIES(name) const QueryKernel ods_queries_##name = {measure_shapes, cast_shapes}
#define EXPAND_QUERIES(name) DEFINE_QUERIES(name)
EXPAND_QUERIES(ODESAT_BACKEND);
