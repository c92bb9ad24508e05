/* What is remembered of a hull on terrain. A pair gets a record when it first touches. */
#ifndef ODESAT_PAIR_TERRAIN_RECORD_H
#define ODESAT_PAIR_TERRAIN_RECORD_H

#include "../shape/terrain.h"
#include "table.h"

enum { MAX_RECYCLED_CONTACTS = 8, MAX_REMEMBERED_TRIANGLES = 64 };

/* Poses and regions are in the terrain's frame. Each vector has room for a fourth element. */
typedef struct {
    /* The hull as it stood at the last real answer. */
    double mean[4];     /* of its points, in its own frame */
    double position[4]; /* of that mean */
    float basis[3][4];
    double radius;

    /* While the hull moves no farther than the leeway, it stays in the region. If the triangles there still have this
     * fingerprint, only the close ones can touch it. With no leeway, nothing from here on is set. */
    double leeway;
    Region region;
    uint64_t fingerprint;
    uint64_t close; /* a bit for each of the first triangles; any more are all close */

    /* While it moves no farther than this, the answer can be recycled. */
    double tolerance;
    int32_t limit; /* that the contacts were chosen for */
    int32_t count;
    TerrainPoint contacts[MAX_RECYCLED_CONTACTS];
} TerrainMemory;

typedef struct {
    PairKey key;
    TerrainMemory memory;
} TerrainRecord;

#endif
