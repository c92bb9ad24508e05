/* A program with no ODE of its own. It loads each argument with RTLD_LOCAL: either stack.c as a module, or ODE
 * itself, which it then drives through dlsym. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define CALL(result, name, parameters) \
    ((result(*) parameters)dlsym(ode, #name)) /* NOLINT(bugprone-macro-parentheses) */

/* Two cubes on one spot: odesat gives four contacts, and stock at most one. */
static int drive_ode(void *ode, int touch)
{
    static const double doubles[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1};
    float floats[24];
    double contacts[4][16];
    for (int i = 0; i < 24; i++) floats[i] = (float)doubles[i];
    CALL(int, dInitODE2, (unsigned))(0);
    const void *points =
        CALL(int, dCheckConfiguration, (const char *))("ODE_single_precision") ? (const void *)floats : doubles;
    void *cubes[2];
    for (int i = 0; i < 2; i++)
        cubes[i] = CALL(void *, dCreateConvex, (void *, const void *, unsigned, const void *, unsigned, const void *))(
            0, points, 0, points, 8, points);
    if (touch)
        puts(CALL(int, dCollide, (void *, void *, int, void *, int))(cubes[0], cubes[1], 4, contacts,
                                                                     sizeof *contacts) == 4
                 ? "odesat"
                 : "stock");
    CALL(void, dCloseODE, (void))();
    return 0;
}

int main(int argc, char **argv)
{
    int touch = argc < 2 || strcmp(argv[1], "--no-pairs") != 0;
    for (int i = 2 - touch; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        if (!library) return puts(dlerror());
        int (*run_stack)(void) = (int (*)(void))dlsym(library, "run_stack");
        if (run_stack ? run_stack() : drive_ode(library, touch)) return 1;
        dlclose(library);
    }
    return 0;
}
