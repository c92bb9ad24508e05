/* The section on hulls that are given as trimeshes: a pile of them in a bin. */
#include "bench/sections.h"

#include <stdlib.h>

enum { BODIES = 256, MAX_PAIRS = 16 * BODIES, LIMIT = 8, STEPS_A_ROUND = 40 };

typedef struct {
    dWorldID world;
    dSpaceID space;
    dJointGroupID joints;
    dGeomID pairs[MAX_PAIRS][2];
    dContactGeom contacts[MAX_PAIRS * LIMIT];
    int pair_count;
    double calls, narrow_seconds, step_seconds;
} Pile;

/* The hull's polygons, cut into fans. */
static dTriIndex *triangles_of(const odesat_hull *hull, int *index_count)
{
    unsigned points;
    unsigned faces;
    odesat_hull_points(hull, &points);
    odesat_hull_planes(hull, &faces);
    dTriIndex *indices = must_allocate(2 * (size_t)points, sizeof(dTriIndex[3]));
    *index_count = 0;
    for (const unsigned *polygon = odesat_hull_polygons(hull); faces-- > 0; polygon += *polygon + 1)
        for (unsigned i = 2; i < *polygon; i++)
            for (unsigned k = 0; k < 3; k++) indices[(*index_count)++] = (dTriIndex)polygon[k ? i + k - 1 : 1];
    return indices;
}

static void fill_bin(Pile *pile, const Workload *work, dTriMeshDataID data)
{
    static const dReal walls[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    Random random = work->random;
    dMass mass;
    odesat_hull_mass(work->hulls[0], 1, &mass);
    dCreatePlane(pile->space, 0, 0, 1, 0);
    for (int i = 0; i < 4; i++) dCreatePlane(pile->space, walls[i][0], walls[i][1], 0, (dReal)(-5.5 * work->radius));
    for (int i = 0; i < BODIES; i++) {
        dBodyID body = dBodyCreate(pile->world);
        dGeomID geom = dCreateTriMesh(pile->space, data, NULL, NULL, NULL);
        dBodySetMass(body, &mass);
        dGeomSetBody(geom, body);
        Pose pose = random_pose(&random, 0);
        const int cell[3] = {i % 4, i / 4 % 4, i / 16};
        pose.position = scaled((Vec3){2.5 * cell[0] - 3.75, 2.5 * cell[1] - 3.75, 2.1 * cell[2] + 1.1}, work->radius);
        set_pose(geom, pose);
    }
}

static void note_pair(void *data, dGeomID first, dGeomID second)
{
    Pile *pile = data;
    if (pile->pair_count == MAX_PAIRS || (!dGeomGetBody(first) && !dGeomGetBody(second))) return;
    pile->pairs[pile->pair_count][0] = first;
    pile->pairs[pile->pair_count++][1] = second;
}

static void step(Pile *pile)
{
    double start = now_seconds();
    pile->pair_count = 0;
    dSpaceCollide(pile->space, pile, note_pair);
    int count = 0;
    pile->narrow_seconds -= now_seconds();
    for (int i = 0; i < pile->pair_count; i++)
        count += dCollide(pile->pairs[i][0], pile->pairs[i][1], LIMIT, pile->contacts + count, sizeof(dContactGeom));
    pile->narrow_seconds += now_seconds();
    pile->calls += pile->pair_count;
    for (int i = 0; i < count; i++) {
        dContact contact = {.surface = {.mode = dContactApprox1, .mu = (dReal)0.6}, .geom = pile->contacts[i]};
        dJointAttach(dJointCreateContact(pile->world, pile->joints, &contact), dGeomGetBody(contact.geom.g1),
                     dGeomGetBody(contact.geom.g2));
    }
    dWorldQuickStep(pile->world, (dReal)(1.0 / 120));
    dJointGroupEmpty(pile->joints);
    pile->step_seconds += now_seconds() - start;
}

/* Gives nanoseconds a dCollide, and milliseconds a step. */
static void run_pile(const Workload *work, dTriMeshDataID data, int steps, double *call_ns, double *step_ms)
{
    Pile *pile = must_allocate(1, sizeof *pile);
    pile->world = dWorldCreate();
    pile->space = dHashSpaceCreate(NULL);
    pile->joints = dJointGroupCreate(0);
    dWorldSetGravity(pile->world, 0, 0, (dReal)(-9.8 * work->radius));
    dWorldSetContactSurfaceLayer(pile->world, (dReal)(0.001 * work->radius));
    dWorldSetContactMaxCorrectingVel(pile->world, (dReal)work->radius);
    fill_bin(pile, work, data);
    for (int i = 0; i < steps; i++) step(pile);
    *call_ns = 1e9 * pile->narrow_seconds / pile->calls;
    *step_ms = 1e3 * pile->step_seconds / steps;
    dJointGroupDestroy(pile->joints);
    dSpaceDestroy(pile->space);
    dWorldDestroy(pile->world);
    free(pile);
}

static void run_mesh_pile(const Request *request, Workload *work, const char *const labels[2], Table *table)
{
    int index_count;
    dTriIndex *indices = triangles_of(work->hulls[0], &index_count);
    Cloud cloud = cloud_of_hull(work->hulls[0]);
    dTriMeshDataID data = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildDouble(data, cloud.points, sizeof(Vec3), cloud.count, indices, index_count,
                                sizeof(dTriIndex[3]));
    double values[6];
    for (int on = 0; on < 2; on++) {
        if (!use_contender(on ? ODESAT : STOCK_LIBCCD)) exit(1);
        run_pile(work, data, STEPS_A_ROUND * request->rounds, &values[on], &values[3 + on]);
    }
    values[2] = values[0] / values[1];
    values[5] = values[3] / values[4];
    table_row(table, labels, values);
    dGeomTriMeshDataDestroy(data);
    cloud_free(&cloud);
    free(indices);
}

const Section MESH_PILES = {"piles",
                            "256 convex trimeshes fall into a bin: nanoseconds a dCollide, milliseconds a step",
                            "cube,rock,complex",
                            NULL,
                            (const Column[]){{"shape", "shape", LABEL},
                                             {"stock_ns", "stock", 0},
                                             {"odesat_ns", "odesat", 0},
                                             {"speedup", "x stock", 1},
                                             {"stock_step_ms", "stock step", 2},
                                             {"odesat_step_ms", "odesat step", 2},
                                             {"step_speedup", "x stock", 1},
                                             {0}},
                            .run = run_mesh_pile};
