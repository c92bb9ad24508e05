#include "mesh_data.h"

#include "messages.h"

#include <stdatomic.h>

/* ---- trimeshes ---- */

/* How a trimesh's data starts, with OPCODE and with GIMPACT. */
typedef struct {
    const char *vertices;
    int vertex_stride;
    unsigned vertex_count;
    const char *indices;
    unsigned triangle_count;
    int triangle_stride;
    unsigned char single;
} MeshData;

/* The same before ODE 0.15, and so in Gazebo and Webots: OPCODE's model, and then its view of the mesh. Only the
 * function that fetches a triangle tells floats from doubles. */
typedef struct {
    const void *model[5];
    unsigned triangle_count, vertex_count;
    int triangle_stride, vertex_stride;
    ptrdiff_t fetchers[4];
    const char *indices, *vertices;
} OldMeshData;

ALWAYS_INLINE MeshData read_mesh_data(const MeshLayout *layout, const void *data)
{
    if (LIKELY(!layout->fetcher_of_floats)) return *(const MeshData *)data;
    const OldMeshData *old = data;
    return (MeshData){old->vertices,
                      old->vertex_stride,
                      old->vertex_count,
                      old->indices,
                      old->triangle_count,
                      old->triangle_stride,
                      old->fetchers[0] == layout->fetcher_of_floats};
}

/* OPCODE's tree has no nodes for leaves, so one node less than the mesh has triangles. */
typedef struct {
    const void *methods;
    unsigned node_count;
    const TreeNode *nodes;
} OpcodeTree;

static const OpcodeTree *tree_in(const void *data, ptrdiff_t offset)
{
    return *(const OpcodeTree *const *)((const char *)data + offset);
}

/* OPCODE's model starts with a pointer to another part of the same data, and has the tree three words later. */
static ptrdiff_t find_tree(const void *data, size_t size)
{
    const uintptr_t *words = data;
    for (size_t i = 0; (i + 4) * sizeof *words <= size; i++)
        if (words[i] - (uintptr_t)data < size) return words[i + 3] ? (ptrdiff_t)((i + 3) * sizeof *words) : -1;
    return -1;
}

/* Whether a tree is the one for the probe's two triangles. */
static bool is_probes_tree(const OpcodeTree *tree)
{
    static const float box[6] = {2, 4, 8, 1, 2, 4};
    if (tree->node_count != 1 || !tree->nodes) return false;
    for (int i = 0; i < 3; i++)
        if (tree->nodes->center[i] != box[i] || tree->nodes->extents[i] != box[3 + i]) return false;
    return tree->nodes->children[0] * tree->nodes->children[1] == 3;
}

static bool is_same_data(MeshData a, MeshData b)
{
    return a.vertices == b.vertices && a.vertex_stride == b.vertex_stride && a.vertex_count == b.vertex_count &&
           a.indices == b.indices && a.triangle_count == b.triangle_count && a.triangle_stride == b.triangle_stride &&
           a.single == b.single;
}

static bool tells_doubles(const OdeApi *ode, const MeshLayout *layout, const MeshData *of_floats)
{
    static const double vertices[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 1}};
    void *data = ode->dGeomTriMeshDataCreate();
    ode->dGeomTriMeshDataBuildDouble(data, vertices, sizeof *vertices, 4, of_floats->indices, 6,
                                     of_floats->triangle_stride);
    bool is_single = read_mesh_data(layout, data).single;
    ode->dGeomTriMeshDataDestroy(data);
    return !is_single;
}

void ods_probe_trimesh(const OdeApi *ode, void *data, size_t size, MeshLayout *layout)
{
    static const float vertices[4][3] = {{1, 2, 4}, {3, 2, 4}, {1, 6, 4}, {3, 6, 12}};
    static const uint32_t wide[2][3] = {{0, 1, 2}, {2, 1, 3}};
    static const uint16_t narrow[2][3] = {{0, 1, 2}, {2, 1, 3}};
    layout->short_indices = strstr(ode->dGetConfiguration(), "ODE_OPC_16bit_indices") != NULL;
    const char *indices = layout->short_indices ? (const char *)narrow : (const char *)wide;
    int stride = layout->short_indices ? sizeof *narrow : sizeof *wide;
    ode->dGeomTriMeshDataBuildSingle(data, vertices, sizeof *vertices, 4, indices, 6, stride);

    const MeshData expected = {(const char *)vertices, sizeof *vertices, 4, indices, 2, stride, 1};
    layout->knows_arrays = size >= sizeof(MeshData) && is_same_data(read_mesh_data(layout, data), expected);
    if (!layout->knows_arrays && size >= sizeof(OldMeshData)) {
        layout->fetcher_of_floats = ((const OldMeshData *)data)->fetchers[0];
        layout->knows_arrays =
            is_same_data(read_mesh_data(layout, data), expected) && tells_doubles(ode, layout, &expected);
    }
    layout->has_trimeshes = layout->knows_arrays || ode->dGeomTriMeshGetTriangle;
    bool has_opcode = layout->knows_arrays && strstr(ode->dGetConfiguration(), "ODE_EXT_opcode");
    layout->tree = has_opcode ? find_tree(data, size) : -1;
    if (layout->tree >= 0 && !is_probes_tree(tree_in(data, layout->tree))) layout->tree = -1;
}

/* One vertex that is NaN makes OPCODE's boxes lose good triangles, and no descent can notice what it never reaches. So
 * all triangles are checked when a tree is first met, and again when its root's box changes. The verdicts are shared by
 * all threads, each in one word with a hash of the tree, in sets that the tree's address picks. */
static MeshHealth health_of_tree(const TriangleSource *source, const TreeNode *root)
{
    enum { SETS = 2048, WAYS = 4, HEALTH_BITS = 3 };
    static _Atomic uint64_t verdicts[SETS][WAYS];
    uint64_t box[3];
    memcpy(box, root, sizeof box);
    uint64_t place = mix_bits((uintptr_t)root, 0);
    uint64_t key = mix_bits(place + (uint32_t)source->mesh.triangle_count, box[0] + 3 * box[1] + 5 * box[2]);
    key = (place << 48 | key >> 16) | HEALTH_BITS;
    _Atomic uint64_t *set = verdicts[(place >> 32) % SETS];
    size_t way = (key >> 2) % WAYS;
    for (size_t i = WAYS; i-- > 0;) {
        uint64_t verdict = atomic_load_explicit(&set[i], memory_order_relaxed);
        if ((verdict | HEALTH_BITS) == key) return (MeshHealth)(verdict & HEALTH_BITS);
        if (verdict == 0 || verdict >> 48 == key >> 48) way = i; /* free, or out of date */
    }
    MeshHealth health = ods_check_trimesh(source);
    atomic_store_explicit(&set[way], key - HEALTH_BITS + health, memory_order_relaxed);
    return health;
}

static void fetch_triangle(const void *context, int32_t index, Vec3 corners[3])
{
    const MeshView *view = context;
    union {
        float single[4];
        double twice[4];
    } found[3];
    view->ode->dGeomTriMeshGetTriangle(view->geom, index, &found[0], &found[1], &found[2]);
    for (int i = 0; i < 3; i++) corners[i] = vec_at(&found[i], 0, view->single);
}

static int call_back(const void *context, int32_t *indices, int count)
{
    const MeshView *view = context;
    ArrayCallback *tell = view->ode->dGeomTriMeshGetArrayCallback(view->geom);
    TriangleCallback *ask = view->ode->dGeomTriMeshGetCallback(view->geom);
    if (tell) tell(view->geom, view->other, indices, count);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (!ask || ask(view->geom, view->other, indices[i])) indices[kept++] = indices[i];
    return kept;
}

/* Leaves the mesh as it is if they are not set. */
static void read_arrays(const MeshLayout *layout, MeshData data, Trimesh *mesh)
{
    if (!data.vertices || !data.indices || data.triangle_count > INT32_MAX) return;
    *mesh = (Trimesh){
        data.vertices, data.indices,          data.vertex_stride,    data.triangle_stride, (int32_t)data.triangle_count,
        data.single,   layout->short_indices, .filter = mesh->filter};
}

COLD static void warn_of_scan(const MeshLayout *layout, const OdeApi *ode)
{
    static atomic_bool has_warned;
    if (has_warned || atomic_exchange(&has_warned, true)) return;
    const char *reason = strstr(ode->dGetConfiguration(), "ODE_EXT_gimpact")
                             ? "this ODE was built with GIMPACT and not OPCODE"
                         : layout->knows_arrays ? "this ODE lays out the trees of its trimeshes in an unknown way"
                                                : "this ODE lays out its trimeshes in an unknown way";
    ods_say("warning: %s, so each query looks at every triangle of a trimesh", reason);
}

void ods_view_trimesh(const MeshLayout *layout, MeshView *view)
{
    const OdeApi *ode = view->ode;
    const void *data = ode->dGeomTriMeshGetData(view->geom);
    Trimesh *mesh = &view->source.mesh;
    view->source.context = view;
    *mesh = (Trimesh){0};
    if (!data) return;
    if (ode->dGeomTriMeshGetCallback(view->geom) || ode->dGeomTriMeshGetArrayCallback(view->geom))
        mesh->filter = call_back;
    if (layout->knows_arrays) {
        read_arrays(layout, read_mesh_data(layout, data), mesh);
    } else {
        ode->dGeomGetAABB(view->geom, (double[6]){0}); /* only this tells GIMPACT's getter of a new pose */
        mesh->triangle_count = ode->dGeomTriMeshGetTriangleCount(view->geom);
        mesh->fetch = fetch_triangle;
    }
    const OpcodeTree *tree = layout->tree >= 0 && mesh->triangle_count > 1 ? tree_in(data, layout->tree) : NULL;
    if (!tree || tree->node_count != (unsigned)mesh->triangle_count - 1 || !tree->nodes) {
        if (mesh->triangle_count > 1) warn_of_scan(layout, ode);
        return;
    }
    MeshHealth health = health_of_tree(&view->source, tree->nodes);
    mesh->tree = health == MESH_NOT_FINITE ? NULL : tree->nodes;
    mesh->is_inside_out = health == MESH_INSIDE_OUT;
}

/* ---- heightfields ---- */

#define FIELD_DATA(real, contact) \
    struct { \
        real width, depth, derived[7], lowest, highest, thickness, scale, offset; \
        int columns, rows, owns_samples, wraps, kind; \
        const void *samples; \
        void *user; \
        contact workspace[10]; \
        real (*callback)(void *user, int x, int z); \
    }
typedef FIELD_DATA(float, SingleContact) SingleField;
typedef FIELD_DATA(double, DoubleContact) DoubleField;

#define FIELD(data, single, name) ((single) ? ((const SingleField *)(data))->name : ((const DoubleField *)(data))->name)

static double call_for_sample(const void *context, int x, int z)
{
    const MeshView *view = context;
    const void *data = view->ode->dGeomHeightfieldGetHeightfieldData(view->geom);
    return FIELD(data, view->single, callback(FIELD(data, view->single, user), x, z));
}

static Heightfield read_field(const void *data, bool single)
{
    return (Heightfield){(SampleKind)FIELD(data, single, kind),
                         FIELD(data, single, samples),
                         call_for_sample,
                         FIELD(data, single, columns),
                         FIELD(data, single, rows),
                         FIELD(data, single, width),
                         FIELD(data, single, depth),
                         FIELD(data, single, scale),
                         FIELD(data, single, offset),
                         FIELD(data, single, lowest),
                         FIELD(data, single, wraps) != 0};
}

void ods_view_heightfield(MeshView *view)
{
    const void *data = view->ode->dGeomHeightfieldGetHeightfieldData(view->geom);
    view->source.context = view;
    view->source.field = data ? read_field(data, view->single) : (Heightfield){0};
}

/* Both of ODE's builders take two pointer-sized arguments, and then the same numbers. */
static void build_field(AnyFunction *builder, bool single, void *data, const void *first, AnyFunction *second)
{
    typedef void SingleBuilder(void *, const void *, AnyFunction *, float, float, int, int, float, float, float, int);
    typedef void DoubleBuilder(void *, const void *, AnyFunction *, double, double, int, int, double, double, double,
                               int);
    if (single) ((SingleBuilder *)builder)(data, first, second, 5, 7, 2, 3, 1.5f, 11, 0.25f, 1);
    else ((DoubleBuilder *)builder)(data, first, second, 5, 7, 2, 3, 1.5, 11, 0.25, 1);
}

static void never_called(void) {}

void ods_probe_heightfield(const OdeApi *ode, bool single, MeshLayout *layout)
{
    static const unsigned char samples[6] = {4, 2, 6, 8, 4, 4};
    void *data = ode->dGeomHeightfieldDataCreate();
    build_field(ode->dGeomHeightfieldDataBuildByte, single, data, samples, NULL); /* zero: do not copy them */
    Heightfield field = read_field(data, single);
    bool is_known = field.kind == SAMPLES_BYTE && field.samples == samples && field.columns == 2 && field.rows == 3 &&
                    field.width == 5 && field.depth == 7 && field.scale == 1.5 && field.offset == 11 &&
                    field.bottom == 13.75 && field.wraps;
    build_field(ode->dGeomHeightfieldDataBuildCallback, single, data, &field, never_called);
    layout->knows_heightfields = is_known && FIELD(data, single, kind) == SAMPLES_BY_CALL &&
                                 FIELD(data, single, user) == &field &&
                                 (single ? (AnyFunction *)((const SingleField *)data)->callback
                                         : (AnyFunction *)((const DoubleField *)data)->callback) == never_called;
    ode->dGeomHeightfieldDataDestroy(data);
}
