/* All that differs between compilers and systems, but for the instruction sets in simd/. */
#ifndef ODESAT_BASE_PLATFORM_H
#define ODESAT_BASE_PLATFORM_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* ---- inlining ---- */

/* With a sanitizer, without the optimiser, or without SIMD, forced inlining makes the kernel take minutes to compile.
 * So the scalar kernel has it only on a processor that has no other. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define ODESAT_SANITIZED
#endif
#endif
#if defined(ODESAT_SANITIZED) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(__OPTIMIZE__)
#define ALWAYS_INLINE static inline
#elif defined(ODESAT_SCALAR) && (defined(__x86_64__) || defined(__aarch64__))
#define ALWAYS_INLINE static inline
#if !defined(__clang__) && __GNUC__ >= 11 /* it takes an array at the start of a struct for its first element */
#pragma GCC diagnostic ignored "-Wstringop-overread"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#endif
#define NEVER_INLINE static __attribute__((noinline))
#define COLD __attribute__((cold))
#define NOT_UNROLLED _Pragma("GCC unroll 1")
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

/* ---- linking ---- */

/* A variable that is declared so is reached without the dynamic linker's table. */
#define INTERNAL __attribute__((visibility("hidden")))
#define EXPORTED __attribute__((visibility("default")))
/* Runs at exit, and when the library or the module that holds it is unloaded. */
#define DESTRUCTOR __attribute__((destructor))
#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))
#define CALLER() __builtin_return_address(0)
#define NOT_SANITIZED __attribute__((no_sanitize_address, no_sanitize_thread, noinline))
/* The linker's name for a declaration, and the same for a function that is null if nothing defines it. */
#define LINKED_AS(name) __asm__(name)
#define WEAKLY_LINKED_AS(name) __asm__(name) __attribute__((weak))

/* glibc keeps room for a few such bytes even in a library that is loaded late, and it saves a call. */
#ifdef __GLIBC__
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define THREAD_LOCAL _Thread_local
#endif

/* ---- bits. The argument of the first two must not be zero. ---- */

ALWAYS_INLINE int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
ALWAYS_INLINE int highest_bit(uint64_t bits) { return 63 - __builtin_clzll(bits); }
ALWAYS_INLINE int count_bits(uint64_t bits) { return __builtin_popcountll(bits); }

/* ---- memory ---- */

enum { CACHE_LINE = 64 };

ALWAYS_INLINE void prefetch(const void *address) { __builtin_prefetch(address); }
ALWAYS_INLINE void prefetch_to_write(const void *address) { __builtin_prefetch(address, 1); }

/* Makes the compiler store an object and load it again, in place of keeping it in registers. */
#define keep_in_memory(object) __asm__("" : "+m"(object))

/* ---- threads ---- */

typedef pthread_mutex_t Mutex;
#define UNLOCKED_MUTEX PTHREAD_MUTEX_INITIALIZER
static inline void mutex_lock(Mutex *mutex) { pthread_mutex_lock(mutex); }
static inline bool mutex_try_lock(Mutex *mutex) { return pthread_mutex_trylock(mutex) == 0; }
static inline void mutex_unlock(Mutex *mutex) { pthread_mutex_unlock(mutex); }

/* Has a function called with a thread's value when that thread ends, until the key is deleted. */
typedef pthread_key_t ThreadKey;
static inline bool thread_key_create(ThreadKey *key, void (*at_end)(void *))
{
    return pthread_key_create(key, at_end) == 0;
}
static inline bool thread_key_set(ThreadKey key, void *value) { return pthread_setspecific(key, value) == 0; }
static inline void thread_key_delete(ThreadKey key) { pthread_key_delete(key); }

/* The C library drops these functions when the code that holds them is unloaded. */
static inline void around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}

typedef pthread_once_t Once;
#define NOT_YET PTHREAD_ONCE_INIT
static inline void run_once(Once *once, void (*function)(void)) { pthread_once(once, function); }

/* ---- the processor ---- */

#if defined(__x86_64__)
#define ON_X86_64
static inline bool processor_has_avx2(void)
{
    __builtin_cpu_init(); /* we may be called before constructors have run */
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}
#elif defined(__aarch64__)
#define ON_AARCH64
#endif

/* True only if the process has no other thread. Only this one could change that. */
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define IS_ONLY_THREAD() (__libc_single_threaded != 0)
#else
#define IS_ONLY_THREAD() false
#endif

#endif
