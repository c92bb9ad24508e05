/* odesat: an exact and fast convex collider for the Open Dynamics Engine.
 *
 * Threads: any number may call dCollide at once. odesat_install, odesat_uninstall, odesat_set_option and
 * odesat_set_message_handler must not overlap those calls or each other. The rest is safe anywhere.
 *
 * SPDX-License-Identifier: BSD-3-Clause */
#ifndef ODESAT_H
#define ODESAT_H

#include <ode/ode.h>
#include <stddef.h>
#include <stdint.h>

#define ODESAT_VERSION "0.2.0"

/* ODE_DLL is defined while ODE's own DLL is built, which may have odesat in it. */
#if defined(_WIN32) && (defined(ODESAT_DLL) || defined(ODE_DLL)) && !defined(ODESAT_API)
#define ODESAT_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32) && !defined(ODESAT_API)
#define ODESAT_API __attribute__((visibility("default")))
#elif !defined(ODESAT_API)
#define ODESAT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The collider ---- */

/* Takes over the collision of convex geoms with each other and with boxes, planes, spheres, capsules, cylinders, rays,
 * trimeshes and heightfields; of boxes, spheres, capsules, cylinders and trimeshes with those last two; of cylinders
 * with boxes, capsules and cylinders; and of rays with heightfields. It reads the ODESAT_* environment. Call it after
 * dInitODE2, and again if ODE is closed and initialised anew. A second call is harmless. Returns 0, also under
 * ODESAT_DISABLE. Otherwise a message says why not, and ODE is left as it was. */
ODESAT_API int odesat_install(void);

/* The same, but also refuses a caller that was compiled for another precision. Use the macro. */
ODESAT_API int odesat_install_checked(size_t size_of_real);
#define odesat_install() odesat_install_checked(sizeof(dReal))

/* Restores the colliders that were there before, and frees the memory of every thread. Harmless if odesat is not
 * installed, or after dCloseODE. */
ODESAT_API void odesat_uninstall(void);

/* dCloseODE, after which odesat frees its memory too. ODE tells no one that it closes, so the macro stands in for
 * it. */
ODESAT_API void odesat_close_ode(void);
#define dCloseODE() odesat_close_ode()

/* The version of the library in use. */
ODESAT_API const char *odesat_version(void);

/* ---- Distances, casts and sweeps. These need no install, and never change what dCollide returns. ----
 *
 * They serve a convex geom, a box, a sphere, a capsule or a cylinder with any of those, a plane, a trimesh or a
 * heightfield, in either order. odesat_collide also serves two trimeshes. Other pairs and bad input get -1, and a
 * message the first time. As with dCollide, a geom does not meet itself or another on its body. */

/* dCollide that also reports contacts across a gap of up to `max_separation`, which may be dInfinity. Such a contact's
 * depth is minus the distance: `pos` is on g1, and pos + depth * normal is on g2. The first contact is the deepest or
 * the closest, and faces that hover over each other give a patch. Returns the number of contacts. */
ODESAT_API int odesat_collide(dGeomID g1, dGeomID g2, dReal max_separation, int flags, dContactGeom *contacts,
                              int skip);

/* Finds where g1 would first touch g2 if it moved by `translation` without turning. No geom is changed. Returns 1 with
 * the point of touch, the normal into g1, and the distance travelled as the depth, which is 0 if they already overlap.
 * Returns 0 if they never touch. */
ODESAT_API int odesat_cast(dGeomID g1, dGeomID g2, const dReal translation[3], dContactGeom *hit);

/* The cast for a character or a projectile. `geom` stops where its distance from `other` has fallen to `skin`. What is
 * that near already is a hit, at a depth of 0, only if the move goes into it. The hit's `pos` is on its `g2`.
 *
 * `other` may be a space, with spaces inside it. The nearest hit wins, and `g2` names its geom. Enabled flags, category
 * bits and shared bodies then count as in dSpaceCollide2, and rays are passed over. */
ODESAT_API int odesat_sweep(dGeomID geom, dGeomID other, const dReal translation[3], dReal skin, dContactGeom *hit);

/* ---- Options, counters and messages. The manual lists the names. ---- */

/* Sets an option, as ODESAT_<NAME> does but with priority over it. A null value undoes that. It takes effect at once,
 * and empties the caches. Returns 0, or gives a message and changes nothing. */
ODESAT_API int odesat_set_option(const char *name, const char *value);

/* The value in force, or null for an unknown name. The text lasts until the next install or change. */
ODESAT_API const char *odesat_get_option(const char *name);

/* A count over all threads since the install or the last reset; 0 for an unknown name. */
ODESAT_API uint64_t odesat_get_counter(const char *name);

/* The names of the counters, from index 0, and then null. */
ODESAT_API const char *odesat_counter_name(int index);

ODESAT_API void odesat_reset_counters(void);

/* Receives each message, one line with no newline, in place of stderr. It may be called from any thread that calls
 * dCollide. Null restores stderr. */
typedef void odesat_message_handler(const char *message, void *user);
ODESAT_API void odesat_set_message_handler(odesat_message_handler *handler, void *user);

/* ---- Hulls from points. These need no install. ---- */

/* Owns the arrays that dCreateConvex wants. It never changes. */
typedef struct odesat_hull odesat_hull;

enum {
    /* Moves the hull so that its centre of mass is the origin, as dBodySetMass requires. */
    ODESAT_HULL_CENTERED = 1,
    /* The input is of this type, whatever dReal is. */
    ODESAT_HULL_FLOATS = 2,
    ODESAT_HULL_DOUBLES = 4
};

/* The convex hull of `count` points, each x, y, z as dReal, and `stride` bytes apart (0: packed). The input is not
 * kept. With `max_points` of 4 or more, the hull uses at most that many of the points, and lies inside the true hull; 0
 * means 4,194,304. Returns null, with a message, if the points are not finite or enclose no volume. */
ODESAT_API odesat_hull *odesat_hull_create(const void *points, size_t count, size_t stride, unsigned max_points,
                                           unsigned flags);

/* ODE does not copy the arrays, so destroy the geoms that use them first. Null is ignored. */
ODESAT_API void odesat_hull_destroy(odesat_hull *hull);

/* dCreateConvex with the hull's arrays. The geom is yours, and many may share a hull. */
ODESAT_API dGeomID odesat_hull_create_geom(const odesat_hull *hull, dSpaceID space);

/* The arrays, in ODE's format. They last as long as the hull. `count` may be null. */
ODESAT_API const dReal *odesat_hull_points(const odesat_hull *hull, unsigned *count);
ODESAT_API const dReal *odesat_hull_planes(const odesat_hull *hull, unsigned *count);
ODESAT_API const unsigned *odesat_hull_polygons(const odesat_hull *hull);

ODESAT_API dReal odesat_hull_volume(const odesat_hull *hull);

/* The centre of mass in the input's coordinates. ODESAT_HULL_CENTERED has subtracted it from the points. */
ODESAT_API void odesat_hull_center(const odesat_hull *hull, dReal center[3]);

/* The mass, centre and inertia of a solid hull. As always in a dMass, they are about the origin. */
ODESAT_API void odesat_hull_mass(const odesat_hull *hull, dReal density, dMass *mass);

#ifdef __cplusplus
}
#endif

#endif
