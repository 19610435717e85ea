/* The device's copy of each buffer, and the traffic between them. */
#include "compute/opencl/stream_parts.h"

#include <stdlib.h>
#include <string.h>

/* How many device buffers start at or before that place. */
static int device_buffers_up_to(const wk_stream *stream, const void *memory)
{
    const wk_device_buffer *device_buffers = stream->device_buffers.data;
    int low = 0;
    for (int high = stream->device_buffer_count; low < high;) {
        const int middle = (low + high) / 2;
        const bool before = (uintptr_t)device_buffers[middle].memory <= (uintptr_t)memory;
        *(before ? &low : &high) = before ? middle + 1 : middle;
    }
    return low;
}

static bool add_device_buffer(wk_stream *stream, wk_device_buffer device_buffer)
{
    if (!wk_grow(&stream->own, &stream->device_buffers,
                 (size_t)(stream->device_buffer_count + 1) * sizeof device_buffer)) {
        return false;
    }
    const int index = device_buffers_up_to(stream, device_buffer.memory);
    wk_device_buffer *place = (wk_device_buffer *)stream->device_buffers.data + index;
    memmove(place + 1, place, (size_t)(stream->device_buffer_count++ - index) * sizeof device_buffer);
    *place = device_buffer;
    return true;
}

static void watch(void *watcher, const wk_buffer *buffer, bool made)
{
    wk_stream *stream = watcher;
    if (made) {
        if (!add_device_buffer(stream, (wk_device_buffer){.memory = buffer->data, .size = buffer->size})) {
            (void)WK_NO_MEMORY(&stream->failure);
        }
        return;
    }
    const int index = device_buffers_up_to(stream, buffer->data) - 1;
    wk_device_buffer *device_buffers = stream->device_buffers.data;
    if (index >= 0 && device_buffers[index].memory == buffer->data) {
        if ((uintptr_t)stream->arriving.data - (uintptr_t)buffer->data < buffer->size) {
            wk_stream_end_fetch(stream);
        }
        if (device_buffers[index].piece.memory != NULL) {
            wk_flush(stream);
            wk_free_on_device(stream->device, &device_buffers[index].piece);
        }
        memmove(device_buffers + index, device_buffers + index + 1,
                (size_t)(--stream->device_buffer_count - index) * sizeof *device_buffers);
    }
}

wk_stream *wk_stream_create(wick_device *device, wk_budget *budget, const wk_arena *scene)
{
    wk_stream *stream = calloc(1, sizeof *stream);
    if (stream == NULL) {
        return NULL;
    }
    stream->device = device;
    for (const struct wk_arena_page *page = scene->last; page != NULL; page = page->previous) {
        const wk_device_buffer own = {(const char *)page->data, page->size, .is_scene = true,
                                      .scene_offset = stream->scene_bytes};
        stream->scene_bytes += wk_aligned_size(page->size);
        if (!add_device_buffer(stream, own)) {
            wk_stream_destroy(stream);
            return NULL;
        }
    }
    budget->watch = watch;
    budget->watcher = stream;
    return stream;
}

void wk_stream_destroy(wk_stream *stream)
{
    if (stream == NULL) {
        return;
    }
    wk_stream_wait(stream);
    for (int index = 0; index < stream->device_buffer_count; index++) {
        wk_free_on_device(stream->device, &((wk_device_buffer *)stream->device_buffers.data)[index].piece);
    }
    wk_free_on_device(stream->device, &stream->constants);
    WK_RELEASE_ALL(&stream->own, &stream->device_buffers, &stream->stage, &stream->timings, &stream->arguments.words,
                   &stream->arguments.kinds, &stream->records.words, &stream->records.kinds);
    free(stream);
}

const wick_error *wk_stream_failure(const wk_stream *stream)
{
    return &stream->failure;
}

static void write_piece(wk_stream *stream, const wk_allocation *piece, const void *memory, size_t size)
{
    wick_device *device = stream->device;
    wk_check_stream(stream,
                    device->cl.EnqueueWriteBuffer(device->queue, piece->memory, CL_TRUE, piece->offset, size, memory, 0,
                                                  NULL, NULL),
                    "taking data");
    device->stats.bytes_sent += (double)size;
}

wk_allocation wk_piece_at(wk_stream *stream, const void *memory)
{
    const int index = device_buffers_up_to(stream, memory) - 1;
    if (index < 0 || !wk_works(stream)) {
        return (wk_allocation){0};
    }
    wk_device_buffer *device_buffer = (wk_device_buffer *)stream->device_buffers.data + index;
    const size_t offset = (uintptr_t)memory - (uintptr_t)device_buffer->memory;
    if (offset >= device_buffer->size) {
        return (wk_allocation){0};
    }
    if (!device_buffer->is_scene && device_buffer->piece.memory == NULL) {
        wk_allocate_on_device(stream->device, device_buffer->size, &device_buffer->piece, &stream->failure);
    }
    wk_allocation piece = device_buffer->is_scene ? stream->constants : device_buffer->piece;
    piece.offset += device_buffer->scene_offset;
    if (device_buffer->is_scene && !device_buffer->sent) {
        write_piece(stream, &piece, device_buffer->memory, device_buffer->size);
        device_buffer->sent = true;
    }
    return (wk_allocation){piece.memory, piece.offset + offset, device_buffer->size - offset};
}

void wk_stream_zero(wk_stream *stream, void *memory, size_t size)
{
    static const char zeros[64];
    const wick_device *device = stream->device;
    const wk_allocation piece = wk_piece_at(stream, memory);
    /* Drivers fill by the pattern, so the widest that fits is the quickest. */
    const size_t pattern = (size_t)1 << __builtin_ctzll(size | piece.offset | sizeof zeros);
    wk_flush(stream);
    if (wk_works(stream) && size > 0) {
        wk_check_stream(stream,
                        device->cl.EnqueueFillBuffer(device->queue, piece.memory, zeros, pattern, piece.offset, size, 0,
                                                     NULL, NULL),
                        "clearing memory");
    }
}

void wk_stream_copy(wk_stream *stream, void *to, const void *from, size_t size)
{
    const wick_device *device = stream->device;
    const wk_allocation source = wk_piece_at(stream, from);
    const wk_allocation target = wk_piece_at(stream, to);
    wk_flush(stream);
    if (wk_works(stream) && size > 0) {
        wk_check_stream(stream,
                        device->cl.EnqueueCopyBuffer(device->queue, source.memory, target.memory, source.offset,
                                                     target.offset, size, 0, NULL, NULL),
                        "copying");
    }
}

void wk_stream_send(wk_stream *stream, const void *memory, size_t size)
{
    const wk_allocation piece = wk_piece_at(stream, memory);
    wk_flush(stream);
    if (wk_works(stream) && size > 0) {
        write_piece(stream, &piece, memory, size);
    }
    wk_stream_wait(stream);
}

void wk_stream_begin_fetch(wk_stream *stream, void *memory, size_t size)
{
    wick_device *device = stream->device;
    const wk_allocation piece = wk_piece_at(stream, memory);
    wk_flush(stream);
    wk_stream_end_fetch(stream);
    stream->arriving = (wk_buffer){memory, size};
    if (wk_works(stream) && size > 0) {
        wk_check_stream(stream,
                        device->cl.EnqueueReadBuffer(device->queue, piece.memory, CL_FALSE, piece.offset, size, memory,
                                                     0, NULL, &stream->arrival),
                        "computing");
        wk_check_stream(stream, device->cl.Flush(device->queue), "computing");
        device->stats.bytes_fetched += (double)size;
    }
}

void wk_stream_end_fetch(wk_stream *stream)
{
    const wk_opencl *cl = &stream->device->cl;
    wk_flush(stream);
    if (stream->arrival != NULL) {
        wk_check_stream(stream, cl->WaitForEvents(1, &stream->arrival), "computing");
        cl->ReleaseEvent(stream->arrival);
    }
    if (!wk_works(stream) && stream->arriving.size > 0) {
        memset(stream->arriving.data, 0, stream->arriving.size);
    }
    stream->arriving = (wk_buffer){0};
    stream->arrival = NULL;
}

void wk_stream_fetch(wk_stream *stream, void *memory, size_t size)
{
    wk_stream_begin_fetch(stream, memory, size);
    wk_stream_wait(stream);
}
