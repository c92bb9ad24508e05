#include "arena.h"

enum { MIN_CHUNK_BYTES = 60 << 10, FIRST_ARRAY_BYTES = 512 };

void *ods_arena_grow(Arena *arena, uint64_t bytes)
{
    uint64_t room = bytes < MIN_CHUNK_BYTES ? MIN_CHUNK_BYTES : bytes;
    void **chunk = room < SIZE_MAX / 2 ? malloc(ARENA_ALIGNMENT + (size_t)room) : NULL;
    if (!chunk) {
        arena->failed = true;
        return NULL;
    }
    *chunk = arena->chunks;
    arena->chunks = chunk;
    char *array = (char *)chunk + ARENA_ALIGNMENT;
    if (room - bytes > arena->left) {
        arena->next = array + bytes;
        arena->left = (size_t)(room - bytes);
    }
    return array;
}

bool ods_arena_reserve(Arena *arena, void *at, int count, int more, int *capacity, size_t size)
{
    void *array;
    memcpy(&array, at, sizeof array);
    int64_t wanted = 2 * ((int64_t)count + more) + FIRST_ARRAY_BYTES / (int64_t)size;
    arena->failed |= wanted > INT32_MAX / 4;
    array = arena->failed ? NULL : arena_enlarge(arena, array, count, (int)wanted, size);
    if (!array) return false;
    memcpy(at, &array, sizeof array);
    *capacity = (int)wanted;
    return true;
}

void ods_arena_close(Arena *arena)
{
    while (arena->chunks) {
        void **chunk = arena->chunks;
        arena->chunks = *chunk;
        free(chunk);
    }
}
