/* How a comparison ends in a decision. odesat-run and odesat-ab use the same rule and the same words. */
#pragma once
#include <math.h>
#include <stdbool.h>

/* A key for JSON, and words for people. */
typedef struct {
    const char *key, *words;
} Term;

typedef enum { UNDECIDED, STAY, LITTLE_GAIN, SWITCH_FOR_ACCURACY, SWITCH } Decision;

static inline Term term_for(Decision decision)
{
    static const Term terms[] = {{"undecided", "Undecided"},
                                 {"stay", "Stay with stock"},
                                 {"little_gain", "Little to gain"},
                                 {"switch_for_accuracy", "Switch for accuracy"},
                                 {"switch", "Switch"}};
    return terms[decision];
}

/* Ratios of stock's time to odesat's. Between them, a difference is not worth a change. */
#define WORTHWHILE 1.2
#define SLOWER 0.9

/* What a comparison has shown. */
typedef struct {
    double speed;         /* stock's time over odesat's, or NaN if too little was timed */
    bool odesat_is_worse; /* it failed, or gave the worse answers */
    bool stock_is_worse;
} Evidence;

static inline Decision decision_for(Evidence evidence)
{
    if (evidence.odesat_is_worse) return STAY;
    if (evidence.speed >= WORTHWHILE) return SWITCH;
    if (evidence.stock_is_worse) return SWITCH_FOR_ACCURACY;
    return isnan(evidence.speed) ? UNDECIDED : evidence.speed < SLOWER ? STAY : LITTLE_GAIN;
}
