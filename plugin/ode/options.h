/* The options: one table serves the environment and the API. */
#pragma once
#include "../collider/collider.h"

typedef enum { COMPARE_OFF, COMPARE_FEED_ODESAT, COMPARE_FEED_STOCK } CompareMode;

typedef struct {
    Settings settings;
    bool disable, verbose, stats, convex_meshes, only_convex_pairs;
    bool kinds[SHAPE_KINDS]; /* whose pairs may be ours; a convex geom's always may */
    CompareMode compare;     /* only the preloaded library acts on it */
} Options;

/* The options in force. The first use reads the environment. */
const Options *ods_options(void);

/* Reads the environment again, for the options that the program has not set itself. */
void ods_options_refresh(void);

bool ods_options_set(const char *name, const char *value);
const char *ods_options_get(const char *name);
