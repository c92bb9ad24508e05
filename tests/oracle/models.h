/* Closed meshes of about half a unit in radius, with y as their axis, for tests and demos. */
#pragma once
#include "oracle/grounds.h"

/* keg is convex, and tray nearly. The others are not: mug, reel, peg, gear, blade, which is thin and bent, and hoop.
 * A number after the name of a round one, as in hoop5000, is about how many triangles it has. An unknown name gives
 * none. */
Ground model_named(const char *name);

typedef enum { FLAW_NONE, FLAW_UNWELDED, FLAW_HOLES, FLAW_MIXED_WINDING, FLAW_INSIDE_OUT, MODEL_FLAWS } ModelFlaw;

/* Takes over the model. */
Ground model_with_flaw(Ground model, ModelFlaw flaw, Random *random);

/* Around its origin. */
double radius_of_model(const Ground *model);

enum { GEAR_TEETH = 12 };
/* How far apart the axes of two gears stand. */
#define GEAR_SPACING 0.92
