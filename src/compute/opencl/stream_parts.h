/* What buffers.c, binding.c and queue.c share. */
#ifndef WK_COMPUTE_OPENCL_STREAM_PARTS_H
#define WK_COMPUTE_OPENCL_STREAM_PARTS_H

#include "compute/opencl/device.h"
#include "compute/opencl/stream.h"
#include "compute/record.h"

#define WK_MOST_COMMANDS 64 /* that wait to be launched together */
#define WK_REMEMBERED 64

typedef struct wk_device_buffer {
    const char *memory;
    size_t size;
    wk_allocation piece;
    bool is_scene, sent; /* a page of the scene lies in the stream's `constants`, */
    size_t scene_offset; /* at this offset */
} wk_device_buffer;

typedef struct wk_command {
    wk_kernel id;
    cl_int first, count; /* of its items */
    cl_ulong offset;     /* of its arguments in the first buffer */
    cl_uint words;
    int buffer_count;
    cl_mem buffers[WK_MOST_GUARDED_BUFFERS];
} wk_command;

typedef struct wk_timing {
    wk_kernel id;
    cl_event event;
} wk_timing;

/* Records that are being put together, and for each of their words how a work-group is to make it. */
typedef struct wk_draft {
    wk_buffer words, kinds;
    size_t count;
} wk_draft;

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

    /* Arguments are gathered in `stage`, sent together, and last until the host next waits. On the device they follow
     * the scene, in `constants`. */
    wk_buffer stage;
    wk_draft arguments, records;
    wk_allocation constants;
    size_t scene_bytes, staged, sent;
    bool overflowed;
    wk_staged remembered[WK_REMEMBERED];
    wk_command commands[WK_MOST_COMMANDS];
    int command_count;
    wk_buffer timings; /* those whose events are yet to be read */
    int timing_count;

    wk_buffer arriving; /* what a fetch has been begun into, */
    cl_event arrival;   /* or NULL if that has failed */
};

static inline bool wk_works(const wk_stream *stream)
{
    return stream->failure.status == WICK_OK;
}

/* buffers.c: the device's memory from that place on; none if it lies in no buffer, or after a failure. */
wk_allocation wk_piece_at(wk_stream *stream, const void *memory);

/* binding.c: completes the next command, unless the stage overflows. */
void wk_bind_arguments(wk_stream *stream, const wk_record_type *type, const void *args);

/* queue.c */
void wk_check_stream(wk_stream *stream, cl_int result, const char *doing);
void wk_flush(wk_stream *stream);

#endif
