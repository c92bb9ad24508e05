/* The layers below ODE. They also run cross-compiled. */
#include "support/suite.h"

TCase *hull_tests(void), *search_tests(void), *case_tests(void), *manifold_tests(void), *cache_tests(void),
    *store_tests(void), *contact_cache_tests(void), *unprepared_tests(void), *round_tests(void), *terrain_tests(void),
    *terrain_case_tests(void), *terrain_side_tests(void), *sphere_on_mesh_tests(void), *ray_on_field_tests(void),
    *two_mesh_tests(void), *distance_tests(void), *mesh_query_tests(void), *backend_tests(void);

int main(void)
{
    static TCase *(*const cases[])(void) = {
        hull_tests,         search_tests,        case_tests,           manifold_tests,     cache_tests,
        store_tests,        contact_cache_tests, unprepared_tests,     round_tests,        terrain_tests,
        terrain_case_tests, terrain_side_tests,  sphere_on_mesh_tests, ray_on_field_tests, two_mesh_tests,
        distance_tests,     mesh_query_tests,    backend_tests};
    return run_cases("geometry", cases, COUNT_OF(cases));
}
