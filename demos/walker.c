/* A character that moves by sweeps alone, with no body and no solver. It walks over a level of triangles, slides along
 * a wall, climbs a ramp and jumps. Here z is up. */
#include <odesat.h>
#include <stdio.h>

#define STEP ((dReal)1 / 60)
#define SKIN ((dReal)1 / 100)

/* Each four corners are a quad: a floor, a ramp, a terrace, and a wall along all three. */
static const float CORNERS[][3] = {{-2, -3, 0}, {6, -3, 0}, {6, 1, 0},   {-2, 1, 0},  {6, -3, 0}, {10, -3, 1},
                                   {10, 1, 1},  {6, 1, 0},  {10, -3, 1}, {20, -3, 1}, {20, 1, 1}, {10, 1, 1},
                                   {-2, 1, 0},  {20, 1, 0}, {20, 1, 5},  {-2, 1, 5}};
static const dTriIndex TRIANGLES[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7, 8, 9, 10, 8, 10, 11, 12, 13, 14, 12, 14, 15};

typedef struct {
    dGeomID capsule;
    dReal rising_speed;
    int stands;
} Walker;

/* Takes the part that leads along a normal out of a move. */
static void flatten(dVector3 move, const dVector3 normal)
{
    dAddScaledVectors3(move, move, normal, 1, -dCalcVectorDot3(move, normal));
}

/* Goes as far as it can, and then on along what has stopped it. Returns whether that was ground to stand on. */
static int move_and_slide(dGeomID capsule, dSpaceID space, dVector3 move, int stops_on_ground)
{
    dVector3 last_normal = {0};
    int has_met_ground = 0;
    for (int round = 0; round < 4 && !(has_met_ground && stops_on_ground); round++) {
        dContactGeom hit;
        dVector3 place;
        int hits = odesat_sweep(capsule, (dGeomID)space, move, SKIN, &hit);
        dReal part = hits == 1 ? hit.depth / dCalcVectorLength3(move) : hits == 0;
        dAddScaledVectors3(place, dGeomGetPosition(capsule), move, 1, part);
        dGeomSetPosition(capsule, place[0], place[1], place[2]);
        if (hits != 1) break;

        has_met_ground |= hit.normal[2] > 0.7f;
        dCopyScaledVector3(move, move, 1 - part);
        flatten(move, hit.normal);
        if (dCalcVectorDot3(move, last_normal) < 0) { /* between two surfaces, only their crease is free */
            flatten(last_normal, hit.normal);
            if (dSafeNormalize3(last_normal)) flatten(move, last_normal);
        }
        dCopyVector3(last_normal, hit.normal);
    }
    return has_met_ground;
}

static void walk(Walker *walker, dSpaceID space, const char *deed, int steps, dReal speed_x, dReal speed_y)
{
    for (int i = 0; i < steps; i++) {
        walker->rising_speed -= 9.81f * STEP;
        move_and_slide(walker->capsule, space, (dVector3){speed_x * STEP, speed_y * STEP, 0}, 0);
        walker->stands = move_and_slide(walker->capsule, space, (dVector3){0, 0, walker->rising_speed * STEP}, 1);
        if (walker->stands) walker->rising_speed = 0;
    }
    const dReal *place = dGeomGetPosition(walker->capsule);
    printf("%-22s x = %5.2f, y = %5.2f, z = %4.2f, %s\n", deed, place[0], place[1], place[2],
           walker->stands ? "standing" : "in the air");
}

int main(void)
{
    dInitODE2(0);
    dSpaceID space = dHashSpaceCreate(0);
    dTriMeshDataID level = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(level, CORNERS, sizeof *CORNERS, sizeof CORNERS / sizeof *CORNERS, TRIANGLES,
                                sizeof TRIANGLES / sizeof *TRIANGLES, 3 * sizeof *TRIANGLES);
    dCreateTriMesh(space, level, 0, 0, 0);
    Walker walker = {dCreateCapsule(space, 0.3f, 1.2f), 0, 0};
    dGeomSetPosition(walker.capsule, 0, -1, 2);

    walk(&walker, space, "drops to the floor:", 60, 0, 0);
    walk(&walker, space, "walks:", 60, 2, 0);
    walk(&walker, space, "slides along the wall:", 90, 2, 2);
    walk(&walker, space, "climbs the ramp:", 180, 2, 1);
    walker.rising_speed = 5;
    walk(&walker, space, "jumps:", 30, 2, 0);
    walk(&walker, space, "lands:", 60, 2, 0);

    dSpaceDestroy(space);
    dGeomTriMeshDataDestroy(level);
    dCloseODE();
    return 0;
}
