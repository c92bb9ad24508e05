/* All that differs between compilers and systems, but for the instruction sets in simd/. What it only declares is in
 * posix.c and windows.c. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef _WIN32
#define ON_WINDOWS
#include <malloc.h>
#else
#include <pthread.h>
#endif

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
#if !defined(__clang__) && __GNUC__ >= 11 /* these then give false alarms */
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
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

#ifdef ON_WINDOWS
#define INTERNAL
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
/* A variable that is declared so is reached without the dynamic linker's table. */
#define INTERNAL __attribute__((visibility("hidden")))
#define EXPORTED __attribute__((visibility("default")))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#endif
/* Runs at exit, and when the library or the module that holds it is unloaded. */
#define DESTRUCTOR __attribute__((destructor))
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

/* Calls `visit` for the writable data of the program or library that holds an address. On ELF, that is only the part
 * that starts as zeros. */
typedef void DataVisitor(uintptr_t start, uintptr_t end, void *context);
void ods_visit_data_beside(const void *address, DataVisitor *visit, void *context);

/* For a destructor: whether the process is ending, rather than our code being unloaded. Other threads may then still be
 * running. It knows only if ods_watch_exit was called earlier. */
void ods_watch_exit(void);
bool ods_process_is_exiting(void);

typedef void AnyFunction(void);

#ifdef ON_WINDOWS
/* In place of weak symbols: what the library that holds an address exports by a name, or null. */
AnyFunction *ods_function_beside(const void *address, const char *name);
#endif

/* strtod with a decimal point, in any locale. If it fails, `rest` is the text. */
double ods_read_plain_number(char *text, char **rest);

/* ---- bits. The argument of the first two must not be zero. ---- */

ALWAYS_INLINE int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
ALWAYS_INLINE int highest_bit(uint64_t bits) { return 63 - __builtin_clzll(bits); }
ALWAYS_INLINE int count_bits(uint64_t bits) { return __builtin_popcountll(bits); }

/* MinGW's own versions of these are slow, or warn about every double. Its square root rounds twice, and would give
 * other bits in a build that is not optimised. */
#ifdef ON_WINDOWS
#include <math.h>
#undef isfinite
#undef isinf
#undef isnan
#undef signbit
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define signbit __builtin_signbit
#define sqrt __builtin_sqrt
#endif

/* ---- memory ---- */

enum { CACHE_LINE = 64 };

/* The size is a multiple of the alignment. Only free_aligned may release the memory. */
#ifdef ON_WINDOWS
static inline void *allocate_aligned(size_t alignment, size_t size) { return _aligned_malloc(size, alignment); }
static inline void free_aligned(void *memory) { _aligned_free(memory); }
#else
static inline void *allocate_aligned(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }
static inline void free_aligned(void *memory) { free(memory); }
#endif

/* Tells the system that the whole pages within a block are not needed. Their contents are lost. */
void ods_release_pages(void *block, size_t bytes);

ALWAYS_INLINE void prefetch(const void *address) { __builtin_prefetch(address); }
ALWAYS_INLINE void prefetch_to_write(const void *address) { __builtin_prefetch(address, 1); }

/* Makes the compiler store an object and load it again, in place of keeping it in registers. */
#define keep_in_memory(object) __asm__("" : "+m"(object))

/* ---- threads ---- */

#ifdef ON_WINDOWS /* <windows.h> stays out of this header, since it takes names that we use */
typedef void *Mutex, *Once;
typedef unsigned long ThreadKey; /* there may be only one at a time */
#define UNLOCKED_MUTEX NULL
#define NOT_YET NULL

/* This thread's value for the key, or null if there is no key. GCC's own thread-local variables are slow on Windows,
 * and are gone before a thread's end is reported. */
void *ods_thread_value(void);
#else
typedef pthread_mutex_t Mutex;
typedef pthread_once_t Once;
typedef pthread_key_t ThreadKey;
#define UNLOCKED_MUTEX PTHREAD_MUTEX_INITIALIZER
#define NOT_YET PTHREAD_ONCE_INIT
#endif

void ods_mutex_lock(Mutex *mutex);
bool ods_mutex_try_lock(Mutex *mutex);
void ods_mutex_unlock(Mutex *mutex);
void ods_run_once(Once *once, void (*function)(void));
uintptr_t ods_this_thread(void); /* never zero */

/* Has a function called with a thread's value when that thread ends, until the key is deleted. */
bool ods_thread_key_create(ThreadKey *key, void (*at_end)(void *));
bool ods_thread_key_set(ThreadKey key, void *value);
void ods_thread_key_delete(ThreadKey key);

/* The C library drops these functions when the code that holds them is unloaded. */
void ods_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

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

/* A file that is compiled without flags for AVX2 can ask for it by a pragma, and then says so with this. */
#if defined(__AVX2__) && !defined(WITH_AVX2)
#define WITH_AVX2
#endif

/* GCC does not align the stack to 32 bytes on Windows, yet may move vectors there as if it did. These assembler macros
 * turn each aligned move into the unaligned one, which is as fast. */
#if defined(ON_WINDOWS) && defined(WITH_AVX2) && !defined(__clang__)
#define UNALIGNED_MOVE(from, to) ".macro " from " operands:vararg\n" to " \\operands\n.endm\n"
__asm__(UNALIGNED_MOVE("vmovaps", "vmovups") UNALIGNED_MOVE("vmovapd", "vmovupd") UNALIGNED_MOVE("vmovdqa", "vmovdqu"));
#endif

/* True only if the process has no other thread. Only this one could change that. */
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define IS_ONLY_THREAD() (__libc_single_threaded != 0)
#else
#define IS_ONLY_THREAD() false
#endif
