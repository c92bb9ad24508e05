/* The names of the features that touch. A pair's larger hull is A and has the index 0, and the other is B. */
#pragma once
#include "../base/platform.h"

typedef enum { VERTEX, EDGE, FACE } FeatureKind;

/* A face and a vertex, or two edges: a facet of the Minkowski difference. Two vertices name none. */
typedef struct {
    int32_t index[2];
    uint8_t kind[2];
    bool is_level; /* A's face has taken a tie: see sat_ties.inl. Only a finished search sets this. */
} Features;

/* What certificate.inl has proven about a search's features: a cold search ends on them too. */
typedef struct {
    float margin;             /* for as long as B has moved less than this */
    float single_point_depth; /* while the overlap is less than this, the witness is the only contact */
    /* For a level face: this point of B must lie under it, and no other deeper than that by more than the spread. */
    float anchor[3];
    union {
        float max_spread;
        float min_inset; /* for any other facet: how far inside it the witness must lie */
    };
} Certificate;

ALWAYS_INLINE void set_features(Features *features, int own, FeatureKind kind, int index, int other_index)
{
    features->index[own] = index;
    features->index[1 - own] = other_index;
    features->kind[own] = (uint8_t)kind;
    features->kind[1 - own] = (uint8_t)(FACE - kind);
}
