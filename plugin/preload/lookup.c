#include "lookup.h"

#include "../ode/messages.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

AnyFunction *ods_function_in(void *library, const char *name)
{
    AnyFunction *function = NULL;
    void *address = library ? dlsym(library, name) : NULL;
    memcpy(&function, &address, sizeof function);
    return function;
}

/* The library, other than this one, in which a scope finds a function; or null. The handle is never closed, so ODE
 * cannot be unloaded while we point into it. */
static void *ode_in(void *scope, const char *name)
{
    static const char here;
    Dl_info found;
    Dl_info ours;
    void *function = dlsym(scope, name);
    if (!function || !dladdr(function, &found) || !dladdr(&here, &ours) || found.dli_fbase == ours.dli_fbase)
        return NULL;
    return dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

static void *ode_used_by(const char *file, const char *name)
{
    void *user = file && *file ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!user) return NULL;
    void *ode = ode_in(user, name);
    dlclose(user);
    return ode;
}

typedef struct {
    int remaining;
    char name[4096];
} Listing;

static int name_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    Listing *listing = data;
    if (listing->remaining-- > 0) return 0;
    (void)snprintf(listing->name, sizeof listing->name, "%s", object->dlpi_name);
    return 1;
}

/* The newest wins. The list is walked anew for each name, as dlopen must not be called while it is locked. */
static void *any_loaded_ode(const char *name)
{
    void *ode = NULL;
    Listing listing = {0};
    for (int index = 1; dl_iterate_phdr(name_object, &listing); listing.remaining = index++) {
        void *found = ode_used_by(listing.name, name);
        ode = found ? found : ode;
    }
    return ode;
}

void *ods_find_ode(const void *caller, const char *name)
{
    Dl_info info;
    void *ode = ode_in(RTLD_NEXT, name);
    if (!ode && dladdr(caller, &info)) ode = ode_used_by(info.dli_fname, name);
    if (!ode) ode = any_loaded_ode(name);
    if (!ode) ods_say("the program calls ODE, but no ODE library is loaded");
    return ode;
}

AnyFunction *ods_function_for(const void *caller, const char *name)
{
    AnyFunction *function = ods_function_in(ods_find_ode(caller, name), name);
    dlerror(); /* our failed look-ups are not the program's */
    return function;
}
