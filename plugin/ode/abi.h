/* As much of ODE 0.16's binary interface as we use, for both precisions at once. The preloaded library cannot know the
 * precision when it is compiled. linked.c checks all this against ODE's headers. */
#pragma once
#include "../base/kinds.h"
#include "../base/vec.h"

#include <string.h>

enum { ODE_FIRST_SPACE_CLASS = 10, ODE_CLASSES = 18, ODE_LIMIT_MASK = 0xffff };

#define ODE_CONTACTS_UNIMPORTANT 0x80000000u

#define ODE_CONTACT(real) \
    struct { \
        real position[4], normal[4], depth; \
        void *geoms[2]; \
        int sides[2]; \
    }
typedef ODE_CONTACT(float) SingleContact;
typedef ODE_CONTACT(double) DoubleContact;

typedef int ColliderFunction(void *first, void *second, int flags, void *contacts, int skip);

/* Its arguments. */
typedef struct {
    void *geoms[2];
    int flags;
    void *contacts;
    int skip;
} Call;

static inline int call_function(ColliderFunction *function, const Call *call)
{
    return function(call->geoms[0], call->geoms[1], call->flags, call->contacts, call->skip);
}

ALWAYS_INLINE void *slot_of(const Call *call, ptrdiff_t index) { return (char *)call->contacts + index * call->skip; }

/* An entry of ODE's table. If `reversed`, dCollide swaps the geoms and flips the contacts back. */
typedef struct {
    ColliderFunction *function;
    int reversed;
} ColliderEntry;

typedef void *Allocator(size_t size);
typedef int TriangleCallback(void *mesh, void *other, int index);
typedef void ArrayCallback(void *mesh, void *other, const int *indices, int count);

/* X(result, name, parameters). A function that takes dReal is listed without parameters, and cast where it is
 * called. */
#define EACH_ODE_FUNCTION(X) \
    X(const char *, dGetConfiguration, (void)) \
    X(void, dSetColliderOverride, (int, int, ColliderFunction *)) \
    X(Allocator *, dGetAllocHandler, (void)) \
    X(void, dSetAllocHandler, (Allocator *)) \
    X(void, dFree, (void *, size_t)) \
    X(void *, dCreateConvex, (void *, const void *, unsigned, const void *, unsigned, const unsigned *)) \
    X(void, dGeomSetConvex, (void *, const void *, unsigned, const void *, unsigned, const unsigned *)) \
    X(const void *, dGeomGetPosition, (void *)) \
    X(const void *, dGeomGetRotation, (void *)) \
    X(int, dGeomGetClass, (void *)) \
    X(void *, dSimpleSpaceCreate, (void *)) \
    X(void, dGeomDestroy, (void *)) \
    X(void, dGeomGetAABB, (void *, void *)) \
    X(void *, dGeomTriMeshDataCreate, (void)) \
    X(void, dGeomTriMeshDataBuildSingle, (void *, const void *, int, int, const void *, int, int)) \
    X(void, dGeomTriMeshDataBuildDouble, (void *, const void *, int, int, const void *, int, int)) \
    X(void, dGeomTriMeshDataDestroy, (void *)) \
    X(void *, dGeomTriMeshGetData, (void *)) \
    X(int, dGeomTriMeshGetTriangleCount, (void *)) \
    X(TriangleCallback *, dGeomTriMeshGetCallback, (void *)) \
    X(ArrayCallback *, dGeomTriMeshGetArrayCallback, (void *)) \
    X(void *, dGeomHeightfieldDataCreate, (void)) \
    X(void, dGeomHeightfieldDataBuildByte, (void)) \
    X(void, dGeomHeightfieldDataBuildCallback, (void)) \
    X(void, dGeomHeightfieldDataDestroy, (void *)) \
    X(void *, dGeomHeightfieldGetHeightfieldData, (void *))

/* An ODE without trimeshes lacks the first of these, an old one the second, and only our patches add the others. */
#define EACH_ODE_GETTER(X) \
    X(void, dGeomTriMeshGetTriangle, (void *, int, void *, void *, void *)) \
    X(void, dGeomGetConvex, (void *, const void **, unsigned *, const void **, unsigned *, const unsigned **)) \
    X(ColliderFunction *, dGetCollider, (int, int, int *))

/* One copy of ODE. The getters may be null. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define ODE_FUNCTION_FIELD(result, name, parameters) result(*name) parameters;
typedef struct {
    EACH_ODE_FUNCTION(ODE_FUNCTION_FIELD)
    EACH_ODE_GETTER(ODE_FUNCTION_FIELD)
    AnyFunction *creators[SHAPE_KINDS]; /* they take dReal, so they are cast where they are called */
} OdeApi;

ALWAYS_INLINE double real_at(const void *reals, size_t index, bool single)
{
    return single ? ((const float *)reals)[index] : ((const double *)reals)[index];
}

ALWAYS_INLINE Vec3 vec_at(const void *reals, size_t index, bool single)
{
    return (Vec3){real_at(reals, index, single), real_at(reals, index + 1, single), real_at(reals, index + 2, single)};
}

/* A contact in either precision. The normal points into the first geom. */
typedef struct {
    Vec3 position, normal;
    double depth;
    int sides[2]; /* of each geom: a trimesh's triangle, or -1 */
} Contact;

ALWAYS_INLINE Contact read_contact(const void *slot, bool single)
{
    const int *sides = single ? ((const SingleContact *)slot)->sides : ((const DoubleContact *)slot)->sides;
    return (Contact){vec_at(slot, 0, single), vec_at(slot, 4, single), real_at(slot, 8, single), {sides[0], sides[1]}};
}

/* The fourth element of each vector is not ours to write, and ODE never reads it. */
ALWAYS_INLINE void write_vector(void *to, const double *from, bool single)
{
    if (!single) memcpy(to, from, 3 * sizeof *from); /* in two stores, where three assignments take three */
    for (int i = 0; single && i < 3; i++) ((float *)to)[i] = (float)from[i];
}

ALWAYS_INLINE void write_contact_parts(const Call *call, ptrdiff_t index, bool single, const double *position,
                                       const double *normal, double depth, const int sides[2])
{
#define FILL(target, real) \
    (write_vector((target)->position, position, single), write_vector((target)->normal, normal, single), \
     (target)->depth = (real)depth, (target)->geoms[0] = call->geoms[0], (target)->geoms[1] = call->geoms[1], \
     memcpy((target)->sides, sides, sizeof((target)->sides)))
    void *slot = slot_of(call, index);
    if (single) FILL((SingleContact *)slot, float);
    else FILL((DoubleContact *)slot, double);
#undef FILL
}

static inline void write_contact(const Call *call, ptrdiff_t index, bool single, Contact contact)
{
    write_contact_parts(call, index, single, (double[]){contact.position.x, contact.position.y, contact.position.z},
                        (double[]){contact.normal.x, contact.normal.y, contact.normal.z}, contact.depth, contact.sides);
}

/* Whether a solver can take it. */
ALWAYS_INLINE bool is_sound(const Contact *contact)
{
    return isfinite(dot(contact->position, contact->position)) && isfinite(contact->depth) && contact->depth >= 0 &&
           isless(fabs(dot(contact->normal, contact->normal) - 1), 1e-3);
}
