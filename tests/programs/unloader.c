/* Runs host.c as a module on a thread, and unloads it before that thread ends. With a second argument the module leaves
 * ODE open, and the program then collides two hulls by itself. */
#include <dlfcn.h>
#include <ode/ode.h>
#include <pthread.h>
#include <stdio.h>

static int leaves_ode_open;

static void *load_run_unload(void *file)
{
    for (int round = 0; round < 3; round++) {
        void *module = dlopen(file, RTLD_NOW | RTLD_LOCAL);
        int (*collide)(int) = module ? (int (*)(int))dlsym(module, "collide_on_this_thread") : NULL;
        if (!collide || !collide(!leaves_ode_open)) return "odesat did not answer";
        dlclose(module);
        if (dlopen(file, RTLD_NOW | RTLD_NOLOAD)) return "the module was not unloaded";
    }
    return NULL;
}

int main(int argc, char **argv)
{
    static const dReal points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    static const unsigned no_polygons[] = {0};
    pthread_t thread;
    void *failure = "there is no thread";
    leaves_ode_open = argc > 2;
    if (pthread_create(&thread, NULL, load_run_unload, argv[1]) == 0) pthread_join(thread, &failure);
    if (failure) return puts(failure) > 0;
    if (!leaves_ode_open) return 0;
    dContactGeom contact;
    dCollide(dCreateConvex(NULL, points, 0, points, 4, no_polygons),
             dCreateConvex(NULL, points, 0, points, 4, no_polygons), 1, &contact, sizeof contact);
    return 0;
}
