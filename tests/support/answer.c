#include "support/answer.h"

#include <string.h>

double spanned_area(const Answer *answer)
{
    Vec3 normal = answer->at[0].normal;
    Vec3 p[4];
    for (int i = 0; i < 4; i++) p[i] = answer->at[i < answer->count ? i : 0].position;
    double twice = 0;
    for (int i = 1; i < 4; i++) /* whichever two lines are the diagonals */
        twice = max(twice, fabs(dot(cross(sub(p[i], p[0]), sub(p[i % 3 + 1], p[(i + 1) % 3 + 1])), normal)));
    return twice / 2;
}

int count_with_normal(const Answer *answer, Vec3 normal)
{
    int count = 0;
    for (int i = 0; i < answer->count; i++) count += length(sub(answer->at[i].normal, normal)) < 5e-3;
    return count;
}

bool same_bits(const Answer *a, const Answer *b)
{
    return a->count == b->count &&
           (a->count <= 0 || memcmp((const char *)a->at, (const char *)b->at, (size_t)a->count * sizeof *a->at) == 0);
}
