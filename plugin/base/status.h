/* Why a query has no answer. */
#pragma once

typedef enum {
    STATUS_OK,
    STATUS_EMPTY, /* no points yet, which is not a fault */
    STATUS_BAD_POINTS,
    STATUS_BAD_SIZE,
    STATUS_BAD_POSE,
    STATUS_BAD_TRIANGLE, /* only a warning: the rest of the mesh still collides */
    STATUS_TOO_MANY_POINTS,
    STATUS_TOO_MANY_TRIANGLES,
    STATUS_NO_MEMORY,
    STATUS_OVER_LIMIT,
    STATUS_KINDS
} Status;
