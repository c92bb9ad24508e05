/* The benchmark's sections. Each fills one table. */
#pragma once
#include "bench/workload.h"
#include "common/table.h"

typedef struct {
    const char *shapes, *regimes; /* separated by commas */
    int rounds;
    uint64_t seed;
} Request;

typedef struct {
    const char *name, *summary;
    const char *shapes, *regimes; /* unless the user names others */
    const Column *columns;
    /* Adds the rows for one posed workload. */
    void (*run)(const Request *request, Workload *work, const char *const labels[2], Table *table);
    /* In place of that, for a section that takes no shapes and no regimes. */
    void (*run_alone)(const Request *request, Table *table);
} Section;

extern const Section QUERIES, FLOORS, ROUNDS, RAYS, TERRAIN, FINE_GROUND, CYLINDERS, TERRAIN_SIZES, DISTANCE, CASTS,
    TECHNIQUES, SCALING, PREPARATION, THREADS, MESH_PILES, MODELS;
