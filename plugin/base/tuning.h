/* Thresholds that only trade time and memory. Any value gives answers inside the contract. */
#ifndef ODESAT_BASE_TUNING_H
#define ODESAT_BASE_TUNING_H

enum {
    /* Above this many vertices, climbing from a looked-up vertex beats scanning them all. */
    HULL_BIG = 128,
    /* Up to this many blocks of faces or edges, cones cull too few to pay, and there are none. */
    FEW_BLOCKS = 24,
    /* With no more than this left of a batch, a further cull costs more than it saves. */
    FEW_SURVIVORS = 12,
    /* Parallel faces make many facets in one plane, and the climb's steps between those can go in circles. */
    MAX_LEVEL_STEPS = 4,
    /* With more edges than this left on one hull, walking an arc is cheaper than testing it against each. */
    MAX_EDGES_TO_PAIR = 96,
    /* Vertices in both hulls together, in a deep overlap: up to the first, all faces are tested with no cull; up to
     * the second, the search starts with no climb. */
    MAX_VERTICES_TO_SWEEP = 24,
    MAX_VERTICES_NOT_TO_CLIMB = 80
};

/* In inscribed radii of the smaller hull: from this overlap of the inscribed spheres on, a pair is deep. */
#define DEEP_OVERLAP 0.1
/* The ratio of bounding to inscribed radius from which a ball near the contact culls more than the central one. */
#define LANKY 3
/* In radii of the smaller hull. After more motion, a guess is a better start than the last features. */
#define WARM_DISTANCE 0.3

#endif
