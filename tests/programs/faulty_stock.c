/* Preloaded, this takes the place of one of ODE's convex-convex routines. With -DCRASHING it is libccd's, and aborts.
 * Otherwise it is the native one, and fails an assertion after some calls. */
#include <ode/ode.h>
#include <stdlib.h>

#ifdef CRASHING

int libccd(void) __asm__("_Z23dCollideConvexConvexCCDP6dxGeomS0_iP12dContactGeomi");
int libccd(void) { abort(); }

#else

int native(void) __asm__("_Z20dCollideConvexConvexP6dxGeomS0_iP12dContactGeomi");
int native(void)
{
    static int calls;
    if (++calls > 100) dDebug(1, "parallel edges <b>&</script>");
    return 0;
}

#endif
