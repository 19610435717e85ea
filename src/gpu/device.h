/* What the effects on one device share: its queue, its programs and its memory. */
#ifndef WK_GPU_DEVICE_H
#define WK_GPU_DEVICE_H

#include "base/memory.h"
#include "gpu/opencl.h"
#include "passes/passes.h"

#define WK_MOST_POOLS 16 /* as in prelude.cl */

/* One of OpenCL's buffers, which is handed out in pieces. */
typedef struct wk_pool {
    cl_mem memory; /* NULL if it is unused */
    uint64_t address;
    size_t size;
} wk_pool;

typedef struct wk_piece {
    cl_mem memory; /* NULL for none */
    size_t offset, size;
    uint64_t address; /* as kernels see it */
} wk_piece;

struct wick_device {
    wk_opencl cl;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    char *cache_folder;
    bool timed;
    bool guarded; /* each piece is a buffer of its own, so that Oclgrind sees a read that strays from it */

    cl_program programs[WK_PASS_COUNT];
    cl_kernel kernels[WK_PASS_COUNT];
    unsigned pools_given[WK_PASS_COUNT]; /* the `pool_changes` that each kernel knows of */

    wk_budget budget; /* of the host's memory for these lists */
    wk_pool pools[WK_MOST_POOLS];
    unsigned pool_changes;
    wk_buffer pieces; /* by rising address */
    int piece_count;
    uint64_t held, largest_buffer;

    wick_device_stats stats;
    wick_pass_stats passes[WK_PASS_COUNT];
};

/* device.c: what an OpenCL call's result means to the user. */
wick_status wk_check_call(const wick_device *device, cl_int result, const char *doing, wick_error *error);

/* programs.c: compiles the pass's program if need be. */
wick_status wk_need_kernel(wick_device *device, wk_pass pass, wick_error *error);

/* pools.c */
wick_status wk_take_piece(wick_device *device, size_t size, wk_piece *piece, wick_error *error);
void wk_return_piece(wick_device *device, wk_piece *piece);
cl_int wk_launch(wick_device *device, wk_pass pass, uint64_t job, int count, cl_event *event);

#endif
