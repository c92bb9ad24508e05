#include "probe.h"

#include "classes.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* ---- geoms: put known values in, and look for them ---- */

static Allocator *host_allocator;
static _Atomic uintptr_t probing_thread; /* others may be allocating too */
/* For a new geom, these are itself and then its pose, unless ODE had one in store. */
static struct {
    void *memory;
    size_t size;
} first_allocation, second_allocation;

static bool has_other_classes;

static void forget_allocations(void) { first_allocation.memory = second_allocation.memory = NULL; }

static void *watch_allocation(size_t size)
{
    void *memory = host_allocator ? host_allocator(size) : malloc(size);
    if (!memory || ods_this_thread() != probing_thread) return memory;
    if (!first_allocation.memory) {
        first_allocation.memory = memset(memory, 0, size); /* so that no stale value can match */
        first_allocation.size = size;
    } else if (!second_allocation.memory) {
        second_allocation.memory = memory;
        second_allocation.size = size;
    }
    return memory;
}

/* The offset of a value inside the geom that was made last, or -1. */
static ptrdiff_t offset_of(const void *geom, const void *value, size_t size)
{
    if (!geom || geom != first_allocation.memory) return -1;
    for (size_t at = 0; at + size <= first_allocation.size; at += sizeof(unsigned))
        if (memcmp((const char *)geom + at, value, size) == 0) return (ptrdiff_t)at;
    return -1;
}

/* ODE keeps the pose of a destroyed geom for the next one. A block that we caused must not stay there, or it would
 * reach a free handler that the program sets later. So the geom loses its pose first, and we free it. */
static void destroy_probe(const OdeApi *ode, const GeomLayout *layout, void *geom, int expected_class)
{
    has_other_classes |= ode->dGeomGetClass(geom) != expected_class;
    void *pose = second_allocation.memory;
    void **link = layout->pose >= 0 ? (void **)((char *)geom + layout->pose) : NULL;
    bool is_ours = pose && link && *link == pose;
    if (is_ours) *link = NULL;
    ode->dGeomDestroy(geom);
    if (is_ours) ode->dFree(pose, second_allocation.size);
}

static void probe_convex(const OdeApi *ode, GeomLayout *layout)
{
    static const double planes[4];
    static const double points[3];
    static const unsigned polygons[1];
    static const unsigned count = 0x5A17C3;
    const void *address = points;
    forget_allocations();
    void *geom = ode->dCreateConvex(NULL, planes, 0, points, 1, polygons);
    const char *position = ode->dGeomGetPosition(geom);
    layout->pose = offset_of(geom, &position, sizeof position);
    layout->rotation = (const char *)ode->dGeomGetRotation(geom) - position;
    if (!ode->dGeomGetConvex) {
        ode->dGeomSetConvex(geom, planes, 0, points, count, polygons);
        layout->points = offset_of(geom, &address, sizeof address);
        layout->point_count = offset_of(geom, &count, sizeof count);
    }
    destroy_probe(ode, layout, geom, class_of(SHAPE_CONVEX).ode_class);
}

/* Every creator gets all the values. In C's calling conventions, one that takes fewer does not notice the rest. */
static ptrdiff_t probe_parameters(const OdeApi *ode, const GeomLayout *layout, bool single, ShapeKind kind)
{
    typedef void *SingleCreator(void *space, float a, float b, float c, float d);
    typedef void *DoubleCreator(void *space, double a, double b, double c, double d);
    static const double sizes[MAX_PARAMETERS] = {1.25, 2.75, 3.5, 4.25};
    static const double plane[MAX_PARAMETERS] = {0, 1, 0, 7.25}; /* ODE would normalise any other */
    const double *d = kind == SHAPE_PLANE ? plane : sizes;
    const float f[MAX_PARAMETERS] = {(float)d[0], (float)d[1], (float)d[2], (float)d[3]};
    forget_allocations();
    void *geom = single ? ((SingleCreator *)ode->creators[kind])(NULL, f[0], f[1], f[2], f[3])
                        : ((DoubleCreator *)ode->creators[kind])(NULL, d[0], d[1], d[2], d[3]);
    size_t count = (size_t)class_of(kind).parameter_count;
    ptrdiff_t offset = single ? offset_of(geom, f, count * sizeof *f) : offset_of(geom, d, count * sizeof *d);
    destroy_probe(ode, layout, geom, class_of(kind).ode_class);
    return offset;
}

static void probe_trimesh(const OdeApi *ode, GeomLayout *layout)
{
    typedef void *Creator(void *space, void *data, AnyFunction *, AnyFunction *, AnyFunction *);
    if (!strstr(ode->dGetConfiguration(), "ODE_EXT_trimesh")) return;
    forget_allocations();
    void *data = ode->dGeomTriMeshDataCreate();
    if (!data) return;
    ods_probe_trimesh(ode, data, data == first_allocation.memory ? first_allocation.size : 0, &layout->mesh);
    forget_allocations();
    void *geom = ((Creator *)ode->creators[SHAPE_TRIMESH])(NULL, data, NULL, NULL, NULL);
    destroy_probe(ode, layout, geom, class_of(SHAPE_TRIMESH).ode_class);
    ode->dGeomTriMeshDataDestroy(data);
}

/* A fork that adds a class moves the spaces' numbers, even if it leaves ours. Neither of these has a pose. */
static void probe_last_classes(const OdeApi *ode, const GeomLayout *layout)
{
    typedef void *Creator(void *space, void *data, int is_placeable);
    void *data = ode->dGeomHeightfieldDataCreate();
    forget_allocations();
    void *field = ((Creator *)ode->creators[SHAPE_HEIGHTFIELD])(NULL, data, 0);
    destroy_probe(ode, layout, field, class_of(SHAPE_HEIGHTFIELD).ode_class);
    ode->dGeomHeightfieldDataDestroy(data);
    forget_allocations();
    destroy_probe(ode, layout, ode->dSimpleSpaceCreate(NULL), ODE_FIRST_SPACE_CLASS);
}

const char *ods_probe_layout(const OdeApi *ode, bool single, GeomLayout *layout)
{
    *layout = (GeomLayout){0};
    has_other_classes = false;
    host_allocator = ode->dGetAllocHandler();
    probing_thread = ods_this_thread();
    ode->dSetAllocHandler(watch_allocation);
    probe_convex(ode, layout);
    bool found = layout->points >= 0 && layout->point_count >= 0 && layout->pose >= 0;
    for (ShapeKind kind = SHAPE_CONVEX + 1; kind < SHAPE_KINDS; kind++) {
        if (is_mesh(kind)) continue;
        layout->parameters[kind] = probe_parameters(ode, layout, single, kind);
        found &= layout->parameters[kind] >= 0;
    }
    probe_trimesh(ode, layout);
    probe_last_classes(ode, layout);
    ode->dSetAllocHandler(host_allocator);
    if (has_other_classes)
        return "this ODE numbers its geom classes differently from 0.16, so it is a fork that odesat does not know";
    ods_probe_heightfield(ode, single, &layout->mesh);
    return found ? NULL : "this ODE lays out its geoms in an unknown way (0.16.2 to 0.16.6 are tested)";
}

/* ---- the collider table: nothing else in ODE's data has its symmetry ---- */

/* With a static ODE the scan passes over the program's own variables, which is harmless but looks like a fault to a
 * sanitizer. */

NOT_SANITIZED static bool is_table(const ColliderEntry *table)
{
    ColliderFunction *for_spaces = table[ODE_FIRST_SPACE_CLASS].function;
    if (!for_spaces || table[ODE_FIRST_SPACE_CLASS].reversed != 1) return false;
    for (int i = 0; i < ODE_CLASSES; i++) {
        if (table[(ODE_FIRST_SPACE_CLASS + 1) * ODE_CLASSES + i].function == NULL) return false;
        for (int j = 0; j < i; j++) {
            const ColliderEntry *there = &table[i * ODE_CLASSES + j];
            const ColliderEntry *back = &table[j * ODE_CLASSES + i];
            if (there->function != back->function) return false;
            if (there->function && (there->reversed ^ back->reversed) != 1) return false;
        }
    }
    return true;
}

static void search_data(uintptr_t start, uintptr_t end, void *result)
{
    ColliderEntry **table = result;
    uintptr_t at = start / sizeof(void *) * sizeof(void *);
    for (; !*table && at + sizeof(ColliderEntry[ODE_CLASSES][ODE_CLASSES]) <= end; at += sizeof(void *))
        if (is_table((const ColliderEntry *)at)) *table = (ColliderEntry *)at;
}

ColliderEntry *ods_probe_table(const OdeApi *ode)
{
    ColliderEntry *table = NULL;
    ods_visit_data_beside(ode->dGetConfiguration(), search_data, &table);
    return table;
}
