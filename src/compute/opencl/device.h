/* What the effects on one device share: its queue, its programs and its memory. */
#ifndef WK_COMPUTE_OPENCL_DEVICE_H
#define WK_COMPUTE_OPENCL_DEVICE_H

#include "base/memory.h"
#include "compute/kernel_list.h"
#include "compute/opencl/loader.h"

/* The buffers that a kernel takes, as in work_group.cl. Metal allows 31, and OpenCL promises 128 arguments. */
#define WK_MOST_POOLS 16
#define WK_MOST_GUARDED_BUFFERS 96

/* One of OpenCL's buffers, which is handed out in pieces. */
typedef struct wk_pool {
    cl_mem memory; /* NULL if it is unused */
    size_t size;
} wk_pool;

typedef struct wk_allocation {
    cl_mem memory; /* NULL for none */
    size_t offset, size;
} wk_allocation;

struct wick_device {
    wk_opencl cl;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    char *cache_folder;
    int group_size;
    bool timed;
    bool guarded; /* each piece is a buffer of its own, so that Oclgrind sees a read that strays from it */

    cl_program programs[WK_MOST_KERNELS];
    cl_kernel kernels[WK_MOST_KERNELS];
    uint64_t workspaces[WK_MOST_KERNELS]; /* the local memory that each takes, without its arguments */
    int buffers_given[WK_MOST_KERNELS];   /* those of its arguments past these are NULL */

    wk_budget budget; /* of the host's memory for these lists */
    wk_pool pools[WK_MOST_POOLS];
    wk_buffer pieces; /* each pool's together, by rising offset */
    int piece_count;
    uint64_t held, largest_buffer, local_memory;

    wick_device_stats stats;
    wick_pass_stats kernel_stats[WK_MOST_KERNELS];
};

static inline int wk_buffer_slots(const wick_device *device)
{
    return device->guarded ? WK_MOST_GUARDED_BUFFERS : WK_MOST_POOLS;
}

static inline size_t wk_aligned_size(size_t size)
{
    return (size + 255) / 256 * 256;
}

/* device.c: what an OpenCL call's result means to the user. */
wick_status wk_check_call(const wick_device *device, cl_int result, const char *doing, wick_error *error);

/* programs.c: compiles the kernel's program if need be. */
wick_status wk_need_kernel(wick_device *device, wk_kernel id, wick_error *error);

/* pools.c */
wick_status wk_allocate_on_device(wick_device *device, size_t size, wk_allocation *piece, wick_error *error);
void wk_free_on_device(wick_device *device, wk_allocation *piece);

#endif
