/* The scenes. Building one twice gives the same bodies in the same order. */
#pragma once
#include "common/stage.h"
#include "common/terrain.h"

typedef enum { GROUND_CONVEX, GROUND_BOX, GROUND_PLANE, GROUND_TRIMESH, GROUND_HEIGHTFIELD, GROUNDS } GroundKind;
extern const char *const GROUND_NAMES[GROUNDS];

typedef enum { ROLE_FREE, ROLE_DRIVEN, ROLE_WALL, ROLE_GROUND } Role;

/* A geom's data points to its part. */
typedef struct {
    dGeomID geom;
    int shape; /* -1 for a plane or terrain */
    Role role;
    const Ground *model; /* of a trimesh, whose shape only gives its mass; or null */
} Part;

enum { MAX_MODELS = 4 };

typedef struct Scene {
    dWorldID world;
    dSpaceID space;
    odesat_hull **shapes;
    Part *parts;
    int shape_count, part_count, bodies;
    dBodyID driver; /* kinematic, or null */
    Random random;
    Vec3 focus; /* for the camera */
    double extent;
    double ground_reach;                      /* from the origin along x and y; zero if there is no ground */
    dReal *own_points;                        /* arrays that are not a shape's; or null */
    void (*event)(const struct Scene *scene); /* is a part of step EVENT_STEP; or null */
    double (*height)(const struct Scene *scene, double x, double y); /* of a ground that is terrain; null for level */
    TerrainGeom terrain;
    TerrainGeom *models; /* MAX_MODELS of them, whose data the trimesh bodies share; or null */
    bool has_motor;
} Scene;

typedef struct {
    const char *name, *summary;
    void (*build)(Scene *scene);
    int bodies, steps, iterations;
    GroundKind ground;
} Recipe;

enum { RECIPE_COUNT = 10, EVENT_STEP = 5 };
extern const Recipe RECIPES[RECIPE_COUNT];

#define STEP_SECONDS (1.0 / 120)

Scene scene_open(const Recipe *recipe);
void scene_close(Scene *scene);

/* Whether a body there is well under the ground, or has dropped out of a scene that has none. */
bool has_fallen_through(const Scene *scene, Vec3 position);
