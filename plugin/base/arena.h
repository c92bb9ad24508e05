/* Temporary memory that is freed all at once. A small job fits in the arena itself, and so on the stack. */
#pragma once
#include "platform.h"

#include <string.h>

enum { ARENA_ALIGNMENT = 16, ARENA_OWN_BYTES = 16 << 10 };

typedef struct {
    char *next;
    size_t left;
    void *chunks; /* from the heap; each starts with a pointer to the one before */
    bool failed;  /* some request could not be met, so that several can be checked at once */
    _Alignas(ARENA_ALIGNMENT) char own[ARENA_OWN_BYTES];
} Arena;

static inline void arena_open(Arena *arena)
{
    arena->next = arena->own;
    arena->left = sizeof arena->own;
    arena->chunks = NULL;
    arena->failed = false;
}

void ods_arena_close(Arena *arena);

/* The slow half of arena_take. */
void *ods_arena_grow(Arena *arena, uint64_t bytes);

/* Room for an array, not cleared; or null. */
static inline void *arena_take(Arena *arena, int count, size_t size)
{
    uint64_t bytes = ((uint64_t)count * size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    if (bytes > arena->left) return ods_arena_grow(arena, bytes);
    void *array = arena->next;
    arena->next += bytes;
    arena->left -= (size_t)bytes;
    return array;
}

/* A copy of an array's first `count` elements, with room for `capacity`; or null. */
static inline void *arena_enlarge(Arena *arena, const void *array, int count, int capacity, size_t size)
{
    void *larger = arena_take(arena, capacity, size);
    return larger && count > 0 ? memcpy(larger, array, (size_t)count * size) : larger;
}
