/* The answer to a query, as the tests hold it, and measures of it. */
#pragma once
#include "geometry/manifold.h"

typedef struct {
    Vec3 position;
    Vec3 normal; /* into the first body */
    double depth;
    int32_t triangle;       /* of a trimesh, or -1 */
    int32_t first_triangle; /* if the first is a trimesh too */
} AnswerPoint;

typedef struct {
    int count; /* -1 for a refusal */
    AnswerPoint at[MAX_MESH_CONTACTS];
} Answer;

/* Of the polygon that up to four contacts enclose. */
double spanned_area(const Answer *answer);

/* How many of the contacts have about this normal. */
int count_with_normal(const Answer *answer, Vec3 normal);

bool same_bits(const Answer *a, const Answer *b);
