/* odesat inside ODE, through the public interface. */
#include "support/suite.h"

TCase *install_tests(void), *option_tests(void), *geom_tests(void), *bad_input_tests(void), *thread_tests(void),
    *hull_array_tests(void), *simulation_tests(void), *mesh_simulation_tests(void), *terrain_tests(void),
    *query_tests(void), *terrain_query_tests(void), *convex_mesh_tests(void), *solid_on_mesh_tests(void),
    *ray_on_field_tests(void), *two_mesh_tests(void), *two_mesh_simulation_tests(void), *report_tests(void),
    *proof_tests(void), *sweep_tests(void);

int main(void)
{
    static TCase *(*const cases[])(void) = {
        install_tests,       option_tests,       geom_tests,          bad_input_tests,
        thread_tests,        hull_array_tests,   simulation_tests,    mesh_simulation_tests,
        terrain_tests,       query_tests,        terrain_query_tests, convex_mesh_tests,
        solid_on_mesh_tests, ray_on_field_tests, two_mesh_tests,      two_mesh_simulation_tests,
        report_tests,        proof_tests,        sweep_tests};
    return run_cases("ode", cases, COUNT_OF(cases));
}
