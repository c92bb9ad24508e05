/* A program or module with no ODE that links Qhull's classic library, whose names are those of the reentrant one. */
#include <libqhull/qhull_a.h>

int run_stack(void)
{
    coordT points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    char command[] = "qhull";
    return qh_new_qhull(3, 4, points, 0, command, NULL, stderr) != 0 || qh num_facets != 4;
}

int main(void) { return run_stack(); }
