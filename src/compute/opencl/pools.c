/* The device's memory, as a few large buffers that are handed out in pieces. A picture reads more arrays than a kernel
 * may have arguments. */
#include "compute/opencl/device.h"

#include <string.h>

#define SMALLEST_POOL ((size_t)32 << 20)

/* Each doubles what is held, if the device has that much. One array may be asked for beyond the largest buffer that a
 * driver promises, which is often a quarter of the memory, since some give more. */
static wick_status add_pool(wick_device *device, size_t size, wk_pool *pool, wick_error *error)
{
    cl_int result = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    size_t wanted = device->guarded ? size : device->held > SMALLEST_POOL ? (size_t)device->held : SMALLEST_POOL;
    for (bool least = false; result != CL_SUCCESS && !least; wanted /= 2) {
        least = wanted <= size;
        pool->size = least ? size : wanted;
        if ((least || pool->size <= device->largest_buffer) &&
            device->held + pool->size <= device->stats.facts.memory) {
            pool->memory = device->cl.CreateBuffer(device->context, CL_MEM_READ_WRITE, pool->size, NULL, &result);
        }
        /* Drivers find the memory only when it is first used. */
        if (result == CL_SUCCESS) {
            result = device->cl.EnqueueWriteBuffer(device->queue, pool->memory, CL_TRUE, 0, 1, "", 0, NULL, NULL);
        }
        if (result != CL_SUCCESS && pool->memory != NULL) {
            device->cl.ReleaseMemObject(pool->memory);
            pool->memory = NULL;
        }
    }
    WK_TRY(wk_check_call(device, result, "taking memory", error));
    device->held += pool->size;
    device->stats.peak_bytes = device->held > device->stats.peak_bytes ? device->held : device->stats.peak_bytes;
    return WICK_OK;
}

/* The first gap that is wide enough. */
static bool fit_in(wick_device *device, const wk_pool *pool, size_t size, wk_allocation *piece)
{
    wk_allocation *pieces = device->pieces.data;
    size_t offset = 0;
    int index = 0;
    while (index < device->piece_count && pieces[index].memory != pool->memory) {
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
    *piece = pieces[index] = (wk_allocation){pool->memory, offset, size};
    return true;
}

wick_status wk_allocate_on_device(wick_device *device, size_t size, wk_allocation *piece, wick_error *error)
{
    wk_pool *unused = device->guarded ? &(wk_pool){0} : NULL;
    size = wk_aligned_size(size);
    if (!wk_grow(&device->budget, &device->pieces, (size_t)(device->piece_count + 1) * sizeof *piece)) {
        return WK_NO_MEMORY(error);
    }
    for (wk_pool *pool = device->pools; pool < device->pools + WK_MOST_POOLS; pool++) {
        if (fit_in(device, pool, size, piece)) {
            return WICK_OK;
        }
        unused = unused == NULL && pool->memory == NULL ? pool : unused;
    }
    if (unused == NULL) {
        return wk_check_call(device, CL_MEM_OBJECT_ALLOCATION_FAILURE, "taking memory", error);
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
    }
    for (wk_pool *pool = device->pools; pool < device->pools + WK_MOST_POOLS && empty; pool++) {
        if (pool->memory == piece->memory) {
            device->held -= pool->size;
            *pool = (wk_pool){0};
        }
    }
    *piece = (wk_allocation){0};
}
