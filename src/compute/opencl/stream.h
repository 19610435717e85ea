/* One effect's work on a device.
 *
 * Each of the effect's buffers gets a device buffer there when a kernel's argument first points into it, and the host
 * names a place in the device buffer by the same place in its own buffer, whose pages cost nothing until something is
 * fetched into them. The scene's memory is copied as it is needed. After a failure nothing more is done, and all that
 * is fetched is 0. */
#ifndef WK_COMPUTE_OPENCL_STREAM_H
#define WK_COMPUTE_OPENCL_STREAM_H

#include "base/memory.h"
#include "compute/kernel_list.h"
#include "wick/device.h"

typedef struct wk_stream wk_stream;

/* Watches the budget, which has no buffers yet. NULL for want of memory. */
wk_stream *wk_stream_create(wick_device *device, wk_budget *budget, const wk_arena *scene);
void wk_stream_destroy(wk_stream *stream);

/* WICK_OK, or the first failure. */
const wick_error *wk_stream_failure(const wk_stream *stream);

void wk_stream_run(wk_stream *stream, wk_kernel id, const void *args, int count);
void wk_stream_zero(wk_stream *stream, void *memory, size_t size);
void wk_stream_copy(wk_stream *stream, void *to, const void *from, size_t size);

void wk_stream_begin_fetch(wk_stream *stream, void *memory, size_t size);
void wk_stream_end_fetch(wk_stream *stream);

/* These wait for all before them. */
void wk_stream_send(wk_stream *stream, const void *memory, size_t size);
void wk_stream_fetch(wk_stream *stream, void *memory, size_t size);
void wk_stream_wait(wk_stream *stream);

#endif
