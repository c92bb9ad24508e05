/* What the search shares with the layers around it. Hull A has the index 0, and hull B the index 1. */
#ifndef ODESAT_QUERY_FEATURES_H
#define ODESAT_QUERY_FEATURES_H

#include "../base/vec.h"

typedef enum { VERTEX, EDGE, FACE } FeatureKind;

/* A face and a vertex, or two edges: a facet of the Minkowski difference. Two vertices name none. */
typedef struct {
    int32_t index[2];
    uint8_t kind[2];
} Features;

ALWAYS_INLINE void set_features(Features *features, int own, FeatureKind kind, int index, int other_index)
{
    features->index[own] = index;
    features->index[1 - own] = other_index;
    features->kind[own] = (uint8_t)kind;
    features->kind[1 - own] = (uint8_t)(FACE - kind);
}

#endif
