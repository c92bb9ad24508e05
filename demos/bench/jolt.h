/* Jolt Physics as a rival. Only built where Jolt is installed. Poses are twelve doubles: the rows of the
 * rotation, then the position. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef struct JoltPairs JoltPairs;

/* Null if Jolt cannot hold the hulls. `poses` has two for each query. */
JoltPairs *jolt_open(const double *const points[2], const int counts[2], const double *poses, int queries);
void jolt_close(JoltPairs *pairs);

/* GJK and EPA, then the manifold cut to four points. Returns the number of queries with contacts. */
int jolt_collide(const JoltPairs *pairs, int first, int count);

/* GJK alone. Returns the sum of the distances. */
double jolt_distance(const JoltPairs *pairs, int first, int count);

#ifdef __cplusplus
}
#endif
