/* What buffers.c and queue.c share. */
#ifndef WK_COMPUTE_OPENCL_STREAM_PARTS_H
#define WK_COMPUTE_OPENCL_STREAM_PARTS_H

#include "compute/opencl/device.h"
#include "compute/opencl/stream.h"

#define WK_MOST_COMMANDS 64 /* that wait to be launched together */
#define WK_REMEMBERED 64

typedef struct wk_device_buffer {
    const char *memory;
    size_t size;
    bool is_scene;
    wk_allocation piece;
} wk_device_buffer;

typedef struct wk_command {
    wk_kernel id;
    int count;
    uint64_t args;
    cl_event event;
} wk_command;

/* Where the records of some address were staged last. */
typedef struct wk_staged {
    size_t offset, size;
} wk_staged;

struct wk_stream {
    wick_device *device;
    wick_error failure;
    wk_budget own; /* of these lists */

    wk_buffer device_buffers; /* by rising address */
    int device_buffer_count;

    /* Arguments are gathered in `stage`, sent together, and last until the host next waits. Each is first put together
     * in `drafts`, to see whether it is there already. */
    wk_buffer stage, drafts;
    wk_allocation far_stage;
    size_t staged, sent, drafted;
    bool overflowed;
    wk_staged remembered[WK_REMEMBERED];
    wk_command commands[WK_MOST_COMMANDS];
    int command_count;
    wk_buffer timings; /* the commands whose events are yet to be read */
    int timing_count;
};

static inline bool wk_works(const wk_stream *stream)
{
    return stream->failure.status == WICK_OK;
}

/* queue.c */
void wk_check_stream(wk_stream *stream, cl_int result, const char *doing);
void wk_flush(wk_stream *stream);

#endif
