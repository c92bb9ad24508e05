/* Repeats a pair's last answer on a mesh while nothing that it depends on has changed, as for a body that sleeps. A
 * mesh reports no edits, so its near triangles are gathered on every call, and compared by a fingerprint. */
#pragma once
#include "driver.h"

typedef struct {
    Vec3 center; /* in the convex shape's frame; the points lie around it */
    int count;
    LocalContact points[MAX_MESH_CONTACTS];
} MeshAnswer;

/* What a look-up leaves for storing the answer afterwards. */
typedef struct {
    CacheEntry *entry;    /* null if the pair has none yet */
    uint64_t fingerprint; /* of the query, if its pose is the same as last time; else 0 */
} Recall;

bool ods_recall_answer(const MeshQuery *query, Recall *recall, MeshAnswer *answer);
void ods_remember_answer(const MeshQuery *query, const Recall *recall, const MeshAnswer *answer);
