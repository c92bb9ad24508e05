/* What a comparison can end in. odesat-run and odesat-ab use the same words. */
#ifndef ODESAT_COMPARE_DECISION_H
#define ODESAT_COMPARE_DECISION_H

/* A key for JSON, and words for people. */
typedef struct {
    const char *key, *words;
} Term;

typedef enum { UNDECIDED, STAY, LITTLE_GAIN, SWITCH_FOR_ACCURACY, SWITCH_WITH_MESHES, SWITCH } Decision;

static inline Term term_for(Decision decision)
{
    static const Term terms[] = {{"undecided", "Undecided"},
                                 {"stay", "Stay with stock"},
                                 {"little_gain", "Little to gain"},
                                 {"switch_for_accuracy", "Switch for accuracy"},
                                 {"switch_with_convex_meshes", "Switch, with --convex-meshes"},
                                 {"switch", "Switch"}};
    return terms[decision];
}

/* Ratios of stock's time to odesat's. Between them, a difference is not worth a change. */
#define WORTHWHILE 1.2
#define SLOWER 0.9

#endif
