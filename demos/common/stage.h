/* What the benchmark and the A/B tool share: switching colliders, and shapes as ODE geoms. */
#pragma once
#include "hull/tables.h"
#include "oracle/clouds.h"

#include <odesat.h>

typedef enum { STOCK_LIBCCD, STOCK_NATIVE, ODESAT, CONTENDERS } Contender;
extern const char *const CONTENDER_NAMES[CONTENDERS];

/* Fails if this ODE lacks the routine, or if odesat cannot be installed. */
bool use_contender(Contender contender);

/* Ends the program if the cloud has no volume. Takes over the cloud. */
odesat_hull *hull_of_cloud(Cloud cloud, unsigned flags);
Cloud cloud_of_hull(const odesat_hull *hull);

void set_pose(dGeomID geom, Pose pose);
Pose get_pose(dGeomID geom);

double now_seconds(void);

/* Reads a whole number from `least` to `most` for an option, or ends the program with a message. */
int whole_number(const char *option, const char *text, int least, int most);

/* A prepared hull with its tables, as the bare search wants it. */
typedef struct {
    Hull *lean;
    Hull *hull;
} Prepared;

Hull *lean_hull_of(Cloud cloud);
Prepared prepared_of(Cloud cloud);
void prepared_free(Prepared *prepared);
