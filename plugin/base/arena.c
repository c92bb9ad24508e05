#include "arena.h"

enum { MIN_CHUNK_BYTES = 60 << 10 };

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

void ods_arena_close(Arena *arena)
{
    while (arena->chunks) {
        void **chunk = arena->chunks;
        arena->chunks = *chunk;
        free(chunk);
    }
}
