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

/* An array that grows in an arena. It starts as all zeros. */
#define ARRAY_OF(type) \
    struct { \
        type *at; \
        int count, capacity; \
    }

/* Goes through such an array, or any struct with the same first two fields. An empty one may be null. */
#define EACH_IN_ARRAY(element, array) \
    for (__typeof__(*(array).at) *(element) = (array).at; (array).count > 0 && (element) < (array).at + (array).count; \
         (element)++)

/* Makes room for so many more elements. If memory is short it fails, and so has the arena. */
#define RESERVE(arena, array, more) \
    (LIKELY((array)->count + (more) <= (array)->capacity) || \
     ods_arena_reserve(arena, &(array)->at, (array)->count, more, &(array)->capacity, \
                       sizeof(__typeof__((array)->at[0]))))

/* The slow half of RESERVE. `at` is the address of the array's pointer. */
bool ods_arena_reserve(Arena *arena, void *at, int count, int more, int *capacity, size_t size);
