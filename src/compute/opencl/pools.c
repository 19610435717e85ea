/* The device's memory, as a few large buffers that every kernel is given. Arguments hold plain pointers into them,
 * which is what lets the kernels be the CPU's own text. OpenCL 1.2 does not promise that a buffer keeps its address,
 * although drivers for devices with virtual memory see to it; so the addresses are checked whenever a pool is added. */
#include "compute/opencl/device.h"

#include <string.h>

#define SMALLEST_POOL ((size_t)32 << 20)
#define ALIGNMENT 256

static cl_int give_pools(const wick_device *device, cl_kernel kernel, const wk_pool pools[WK_MOST_POOLS])
{
    cl_int result = CL_SUCCESS;
    for (cl_uint index = 0; index < WK_MOST_POOLS && result == CL_SUCCESS; index++) {
        result = device->cl.SetKernelArg(kernel, index, sizeof(cl_mem), &pools[index].memory);
    }
    return result;
}

cl_int wk_launch(wick_device *device, wk_kernel id, uint64_t args, int count, cl_event *event)
{
    cl_kernel kernel = device->kernels[id];
    const size_t work_group = WK_DEVICE_GROUP_SIZE;
    const size_t threads = work_group * (size_t)count;
    cl_int result = device->cl.SetKernelArg(kernel, WK_MOST_POOLS, sizeof args, &args);
    if (result == CL_SUCCESS && device->pools_given[id] != device->pool_changes) {
        result = give_pools(device, kernel, device->pools);
        device->pools_given[id] = device->pool_changes;
    }
    return result != CL_SUCCESS
               ? result
               : device->cl.EnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &threads, &work_group, 0, NULL, event);
}

/* Makes a buffer, and has a kernel write the address of every pool at its start. */
static cl_int make_buffer(wick_device *device, wk_pool *pool, uint64_t addresses[WK_MOST_POOLS])
{
    const wk_opencl *cl = &device->cl;
    cl_kernel locate = device->kernels[WK_KERNEL_locate_pools];
    const size_t one = 1;
    cl_int result = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (pool->size <= device->largest_buffer && device->held + pool->size <= device->stats.facts.memory) {
        pool->memory = cl->CreateBuffer(device->context, CL_MEM_READ_WRITE, pool->size, NULL, &result);
    }
    if (result != CL_SUCCESS) {
        return result;
    }
    result = give_pools(device, locate, device->guarded ? (wk_pool[WK_MOST_POOLS]){*pool} : device->pools);
    result = result != CL_SUCCESS ? result : cl->SetKernelArg(locate, WK_MOST_POOLS, sizeof(cl_mem), &pool->memory);
    result = result != CL_SUCCESS ? result
                                  : cl->EnqueueNDRangeKernel(device->queue, locate, 1, NULL, &one, &one, 0, NULL, NULL);
    result = result != CL_SUCCESS ? result
                                  : cl->EnqueueReadBuffer(device->queue, pool->memory, CL_TRUE, 0,
                                                          WK_MOST_POOLS * sizeof *addresses, addresses, 0, NULL, NULL);
    if (result != CL_SUCCESS) {
        cl->ReleaseMemObject(pool->memory);
        pool->memory = NULL;
    }
    return result;
}

/* Each doubles what is held, if the device has that much. */
static wick_status add_pool(wick_device *device, size_t size, wk_pool *pool, wick_error *error)
{
    uint64_t addresses[WK_MOST_POOLS] = {0};
    cl_int result = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (pool == NULL) {
        return wk_check_call(device, result, "taking memory", error);
    }
    WK_TRY(wk_need_kernel(device, WK_KERNEL_locate_pools, error));
    size_t wanted = device->guarded ? size : device->held > SMALLEST_POOL ? device->held : SMALLEST_POOL;
    for (bool least = false; result != CL_SUCCESS && !least; wanted /= 2) {
        least = wanted <= size;
        pool->size = least ? size : wanted;
        result = make_buffer(device, pool, addresses);
    }
    WK_TRY(wk_check_call(device, result, "taking memory", error));
    pool->address = addresses[device->guarded ? 0 : pool - device->pools];
    device->pool_changes++;
    device->held += pool->size;
    device->stats.peak_bytes = device->held > device->stats.peak_bytes ? device->held : device->stats.peak_bytes;
    for (int index = 0; index < WK_MOST_POOLS; index++) {
        if (device->pools[index].memory != NULL && device->pools[index].address != addresses[index]) {
            return WK_FAIL(error, WICK_FAILED, "the driver of %s moves its buffers, which Wick cannot follow",
                           device->stats.facts.name);
        }
    }
    return WICK_OK;
}

/* The first gap that is wide enough. */
static bool fit_in(wick_device *device, const wk_pool *pool, size_t size, wk_allocation *piece)
{
    wk_allocation *pieces = device->pieces.data;
    size_t offset = 0;
    int index = 0;
    while (index < device->piece_count && pieces[index].address < pool->address) {
        index++;
    }
    for (; index < device->piece_count && pieces[index].memory == pool->memory && pieces[index].offset < offset + size;
         index++) {
        offset = pieces[index].offset + pieces[index].size;
    }
    if (pool->memory == NULL || offset + size > pool->size) {
        return false;
    }
    memmove(pieces + index + 1, pieces + index, (size_t)(device->piece_count++ - index) * sizeof *pieces);
    *piece = pieces[index] = (wk_allocation){pool->memory, offset, size, pool->address + offset};
    return true;
}

wick_status wk_allocate_on_device(wick_device *device, size_t size, wk_allocation *piece, wick_error *error)
{
    wk_pool *unused = device->guarded ? &(wk_pool){0} : NULL;
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!wk_grow(&device->budget, &device->pieces, (size_t)(device->piece_count + 1) * sizeof *piece)) {
        return WK_NO_MEMORY(error);
    }
    for (wk_pool *pool = device->pools; pool < device->pools + WK_MOST_POOLS; pool++) {
        if (fit_in(device, pool, size, piece)) {
            return WICK_OK;
        }
        unused = unused == NULL && pool->memory == NULL ? pool : unused;
    }
    WK_TRY(add_pool(device, size, unused, error));
    fit_in(device, unused, size, piece);
    return WICK_OK;
}

void wk_free_on_device(wick_device *device, wk_allocation *piece)
{
    wk_allocation *pieces = device->pieces.data;
    int kept = 0;
    bool empty = piece->memory != NULL;
    for (int index = 0; index < device->piece_count; index++) {
        if (pieces[index].memory != piece->memory || pieces[index].offset != piece->offset) {
            empty &= pieces[index].memory != piece->memory;
            pieces[kept++] = pieces[index];
        }
    }
    device->piece_count = kept;
    if (empty) {
        device->cl.Finish(device->queue);
        device->cl.ReleaseMemObject(piece->memory);
        device->held -= device->guarded ? piece->size : 0;
        device->pool_changes++;
    }
    for (wk_pool *pool = device->pools; pool < device->pools + WK_MOST_POOLS && empty; pool++) {
        if (pool->memory == piece->memory) {
            device->held -= pool->size;
            *pool = (wk_pool){0};
        }
    }
    *piece = (wk_allocation){0};
}
