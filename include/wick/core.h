/* Errors, threads and instruction sets. The library has no global state and never prints, exits or aborts.
 *
 * A struct that starts with `size` may gain fields at its end. The library takes any size from that of the struct's
 * first release up, reads missing fields as 0, and writes nothing past it. */
#ifndef WICK_CORE_H
#define WICK_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define WICK_VISIBLE __attribute__((visibility("default")))
#elif defined(WICK_BUILDING)
#define WICK_VISIBLE __declspec(dllexport)
#else
#define WICK_VISIBLE
#endif

#ifdef __cplusplus
#define WICK_API extern "C" WICK_VISIBLE
#else
#define WICK_API WICK_VISIBLE
#endif

/* An element of an array of structs that comes with its stride in bytes. */
#define WICK_ELEMENT(type, array, stride, index) ((type *)((const char *)(array) + (size_t)(index) * (stride)))

typedef enum wick_status {
    WICK_OK,
    WICK_BAD_INPUT,     /* a scene, an argument or a file's contents */
    WICK_OUT_OF_MEMORY, /* the system's, or wick_effect_options.max_memory */
    WICK_FAILED,        /* a file, a thread or another program */
    WICK_INTERRUPTED
} wick_status;

/* Filled in by a call that fails, and otherwise left alone. Every call takes NULL in its place. */
typedef struct wick_error {
    wick_status status;
    char message[1024];
} wick_error;

/* "MAJOR.MINOR.PATCH" */
WICK_API const char *wick_version(void);

/* Results are the same, bit for bit, on all of these. */
typedef enum wick_isa { WICK_ISA_BASELINE, WICK_ISA_AVX2, WICK_ISA_AVX512 } wick_isa;

WICK_API const char *wick_isa_name(wick_isa isa);

/* The best set that this processor runs, capped by the environment variable WICK_ISA. */
WICK_API wick_status wick_isa_in_use(wick_isa *isa, wick_error *error);

/* The host's memory. Where one is asked for, NULL is the C library's. Any of a pool's threads may call it. */
typedef struct wick_allocator {
    void *(*allocate)(void *context, size_t size, size_t alignment); /* NULL if there is none */
    void (*release)(void *context, void *memory, size_t size);
    void *context;
} wick_allocator;

/* Threads that effects share. One thread at a time may use a pool and the effects that run on it. */
typedef struct wick_pool wick_pool;

#define WICK_MOST_THREADS 1024

/* `threads` counts the caller's own, so 1 starts none. */
WICK_API wick_status wick_pool_create(int threads, wick_pool **pool, wick_error *error);

/* The host's job system. */
typedef struct wick_jobs {
    size_t size; /* sizeof(wick_jobs) */
    int threads; /* how many jobs are worth running at once */
    /* Calls `job` once for each index below `count`, on any threads and in any order, and returns when all are done.
     * No job waits for another. */
    void (*run)(void *context, void (*job)(void *argument, int index), void *argument, int count);
    void *context;
    const wick_allocator *allocator; /* for the pool's own working space */
} wick_jobs;

/* A pool that starts no thread, and hands its work to the host. */
WICK_API wick_status wick_pool_borrow(const wick_jobs *jobs, wick_pool **pool, wick_error *error);
WICK_API void wick_pool_destroy(wick_pool *pool);

/* Lends one of the pool's threads to `chore`, such as writing the last frame while the others compute the next.
 * Waits for an earlier chore first. A borrowed pool, or one of one thread, runs the chore at once. */
WICK_API void wick_pool_start_chore(wick_pool *pool, void (*chore)(void *context), void *context);
WICK_API void wick_pool_finish_chore(wick_pool *pool);

#endif
