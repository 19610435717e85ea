/* What the effects on one device share: its queue, its programs and its memory. */
#ifndef WK_COMPUTE_OPENCL_DEVICE_H
#define WK_COMPUTE_OPENCL_DEVICE_H

#include "base/memory.h"
#include "compute/kernel_list.h"
#include "compute/opencl/loader.h"

#define WK_MOST_POOLS 16 /* as in prelude.cl */

/* One of OpenCL's buffers, which is handed out in pieces. */
typedef struct wk_pool {
    cl_mem memory; /* NULL if it is unused */
    uint64_t address;
    size_t size;
} wk_pool;

typedef struct wk_allocation {
    cl_mem memory; /* NULL for none */
    size_t offset, size;
    uint64_t address; /* as kernels see it */
} wk_allocation;

struct wick_device {
    wk_opencl cl;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    char *cache_folder;
    bool timed;
    bool guarded; /* each piece is a buffer of its own, so that Oclgrind sees a read that strays from it */

    cl_program programs[WK_MOST_KERNELS];
    cl_kernel kernels[WK_MOST_KERNELS];
    unsigned pools_given[WK_MOST_KERNELS]; /* the `pool_changes` that each kernel knows of */

    wk_budget budget; /* of the host's memory for these lists */
    wk_pool pools[WK_MOST_POOLS];
    unsigned pool_changes;
    wk_buffer pieces; /* by rising address */
    int piece_count;
    uint64_t held, largest_buffer;

    wick_device_stats stats;
    wick_pass_stats kernel_stats[WK_MOST_KERNELS];
};

/* device.c: what an OpenCL call's result means to the user. */
wick_status wk_check_call(const wick_device *device, cl_int result, const char *doing, wick_error *error);

/* programs.c: compiles the kernel's program if need be. */
wick_status wk_need_kernel(wick_device *device, wk_kernel id, wick_error *error);

/* pools.c */
wick_status wk_allocate_on_device(wick_device *device, size_t size, wk_allocation *piece, wick_error *error);
void wk_free_on_device(wick_device *device, wk_allocation *piece);
cl_int wk_launch(wick_device *device, wk_kernel id, uint64_t args, int count, cl_event *event);

#endif
