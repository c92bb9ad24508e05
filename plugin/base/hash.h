/* Hashes of words and addresses. They serve as fingerprints too, so equal ones are taken for equal data. */
#pragma once
#include "vec.h"

#include <string.h>

static inline uint64_t mix_bits(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0xD6E8FEB86659FD93);
    hash = (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

/* One step of a chain of hashes. */
static inline uint64_t stirred(uint64_t chain, uint64_t word)
{
    uint64_t product = (chain ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return product << 29 | product >> 35;
}

static inline uint64_t hash_of_address(const void *address)
{
    return (uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15);
}

/* A hash of many vectors. Each coordinate has a chain of its own, so that the processor can overlap them. */
typedef struct {
    uint64_t chains[3];
} Fingerprint;

/* By its bits, since even the sign of a zero can settle a tie. */
ALWAYS_INLINE void add_vector(Fingerprint *sum, Vec3 v)
{
    uint64_t words[3];
    memcpy(words, &v, sizeof words);
    for (int k = 0; k < 3; k++) sum->chains[k] = stirred(sum->chains[k], words[k]);
}

/* Never 0. */
ALWAYS_INLINE uint64_t finished(Fingerprint sum)
{
    return mix_bits(stirred(sum.chains[0], sum.chains[1]), sum.chains[2]) | 1;
}

ALWAYS_INLINE uint64_t fingerprint_of_pose(const Vec3 axes[3], Vec3 position, uint64_t salt)
{
    Fingerprint sum = {{salt, 1, 2}};
    for (int i = 0; i < 3; i++) add_vector(&sum, axes[i]);
    add_vector(&sum, position);
    return finished(sum);
}
