/* Comparing two arrays. Every query does, and for a small one the call to memcmp costs more than the comparison. */
#pragma once
#include "../base/platform.h"

#include <string.h>

#if defined(WITH_AVX2)
#include <immintrin.h>

ALWAYS_INLINE __m256i differing_bits(const char *a, const char *b, size_t at)
{
    return _mm256_xor_si256(_mm256_loadu_si256((const void *)(a + at)), _mm256_loadu_si256((const void *)(b + at)));
}

/* Three registers are four points of doubles. The last three may overlap those before. */
ALWAYS_INLINE bool are_equal_bytes(const void *a, const void *b, size_t size)
{
    enum { STEP = 96, MAX_SIZE = 960 };
    if (size - STEP > MAX_SIZE - STEP) return memcmp(a, b, size) == 0;
    __m256i bits = _mm256_setzero_si256();
    size_t last = size - STEP;
    NOT_UNROLLED
    for (size_t at = 0; at < last; at += STEP)
        for (size_t i = 0; i < STEP; i += 32) bits = _mm256_or_si256(bits, differing_bits(a, b, at + i));
    for (size_t i = 0; i < STEP; i += 32) bits = _mm256_or_si256(bits, differing_bits(a, b, last + i));
    return _mm256_testz_si256(bits, bits);
}

#else

ALWAYS_INLINE bool are_equal_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }

#endif
