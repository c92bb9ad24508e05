/* The answer over all scenes: ratios against one stock collider, a sentence for each scene, and a verdict. */
#pragma once
#include "ab/figures.h"
#include "compare/decision.h"

/* Each is stock's figure over odesat's, so above 1 is in odesat's favour. */
typedef enum { COLLISION_RATIO, AWAKE_RATIO, RUN_RATIO, DEPTH_RATIO, RATIOS } Ratio;

typedef struct {
    const char *key; /* in JSON; these are public */
    const char *heading, *meaning;
    Figure figure;
} RatioKind;

extern const RatioKind RATIO_KINDS[RATIOS];
extern const char *const CONTENDER_DESCRIPTIONS[CONTENDERS];

enum { PROSE_BYTES = 1000 };

typedef struct {
    const char *scene;
    double ratios[RATIOS]; /* NaN where the runs cannot be compared */
    char sentence[PROSE_BYTES];
} SceneSummary;

typedef struct {
    Contender baseline;  /* libccd if it ran, or else native */
    bool has_ratios;     /* both that and odesat ran */
    unsigned contenders; /* a bit for each that was asked for */
    int scene_count;
    SceneSummary scenes[RECIPE_COUNT];
    Decision decision;
    char verdict[PROSE_BYTES];
} Summary;

Summary summary_of(const Trial *trials, int count);
