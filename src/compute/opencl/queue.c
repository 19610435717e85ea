/* Launches wait until something else needs the queue, so that all their arguments go to the device in one write. */
#include "compute/kernel_info.h"
#include "compute/opencl/stream_parts.h"

#include <string.h>

#define FIRST_STAGE_BYTES ((size_t)1 << 20)

void wk_check_stream(wk_stream *stream, cl_int result, const char *doing)
{
    if (wk_works(stream)) {
        wk_check_call(stream->device, result, doing, &stream->failure);
    }
}

void wk_flush(wk_stream *stream)
{
    wick_device *device = stream->device;
    const size_t timings = (size_t)stream->timing_count + WK_MOST_COMMANDS;
    if (stream->staged > stream->sent && wk_works(stream)) {
        wk_check_stream(stream,
                        device->cl.EnqueueWriteBuffer(
                            device->queue, stream->far_stage.memory, CL_FALSE, stream->far_stage.offset + stream->sent,
                            stream->staged - stream->sent, (char *)stream->stage.data + stream->sent, 0, NULL, NULL),
                        "taking arguments");
        device->stats.bytes_sent += (double)(stream->staged - stream->sent);
    }
    const bool timed = device->timed && wk_grow(&stream->own, &stream->timings, timings * sizeof(wk_command));
    for (wk_command *next = stream->commands; next < stream->commands + stream->command_count && wk_works(stream);
         next++) {
        wk_check_stream(stream, wk_launch(device, next->id, next->args, next->count, timed ? &next->event : NULL),
                        "computing");
        if (next->event != NULL) {
            ((wk_command *)stream->timings.data)[stream->timing_count++] = *next;
        }
    }
    if (stream->command_count > 0) {
        wk_check_stream(stream, device->cl.Flush(device->queue), "computing");
    }
    stream->sent = stream->staged;
    stream->command_count = 0;
}

void wk_stream_wait(wk_stream *stream)
{
    wick_device *device = stream->device;
    wk_flush(stream);
    wk_check_stream(stream, device->cl.Finish(device->queue), "computing");
    for (int index = 0; index < stream->timing_count; index++) {
        const wk_command *done = (wk_command *)stream->timings.data + index;
        cl_ulong times[2] = {0};
        device->cl.GetEventProfilingInfo(done->event, CL_PROFILING_COMMAND_START, sizeof *times, &times[0], NULL);
        device->cl.GetEventProfilingInfo(done->event, CL_PROFILING_COMMAND_END, sizeof *times, &times[1], NULL);
        device->cl.ReleaseEvent(done->event);
        device->kernel_stats[done->id].seconds += 1e-9 * (double)(times[1] - times[0]);
    }
    device->stats.waits++;
    stream->timing_count = 0;
    stream->staged = stream->sent = 0;
    memset(stream->remembered, 0, sizeof stream->remembered);
}

void *wk_stage_records(wk_stream *stream, const void *records, size_t size, int count, wk_binder *bind)
{
    const size_t bytes = size * (size_t)count;
    const size_t room = (bytes + WK_CACHE_LINE - 1) / WK_CACHE_LINE * WK_CACHE_LINE;
    stream->overflowed |= records != NULL && stream->drafted + room > stream->drafts.size;
    if (records == NULL || count == 0 || stream->overflowed) {
        return NULL;
    }
    char *draft = memcpy((char *)stream->drafts.data + stream->drafted, records, bytes);
    stream->drafted += room;
    for (int index = 0; index < count && bind != NULL; index++) {
        bind(stream, draft + (size_t)index * size);
    }
    stream->drafted -= room;
    char *stage = stream->stage.data;
    wk_staged *last = &stream->remembered[((uintptr_t)records * 0x9e3779b97f4a7c15U >> 32) % WK_REMEMBERED];
    if (last->size != bytes || memcmp(stage + last->offset, draft, bytes) != 0) {
        stream->overflowed |= stream->staged + room > stream->stage.size;
        if (stream->overflowed) {
            return NULL;
        }
        *last = (wk_staged){stream->staged, bytes};
        memcpy(stage + stream->staged, draft, bytes);
        stream->staged += room;
    }
    const uint64_t address = stream->far_stage.address + last->offset;
    void *pointer = NULL;
    memcpy(&pointer, &address, sizeof pointer);
    return pointer;
}

static void widen_stage(wk_stream *stream)
{
    const size_t size = stream->stage.size > 0 ? 2 * stream->stage.size : FIRST_STAGE_BYTES;
    wk_free_on_device(stream->device, &stream->far_stage);
    if (!wk_reserve(&stream->own, &stream->stage, size) || !wk_reserve(&stream->own, &stream->drafts, size)) {
        (void)WK_NO_MEMORY(&stream->failure);
        return;
    }
    wk_allocate_on_device(stream->device, stream->stage.size, &stream->far_stage, &stream->failure);
}

void wk_stream_run(wk_stream *stream, wk_kernel id, const void *args, int count)
{
    const wk_kernel_info *plan = &wk_kernel_infos[id];
    while (count > 0 && wk_works(stream) && wk_need_kernel(stream->device, id, &stream->failure) == WICK_OK) {
        const bool was_empty = stream->staged == 0;
        stream->overflowed = false;
        const void *staged = wk_stage_records(stream, args, plan->args_size, 1, plan->bind);
        if (!stream->overflowed) {
            stream->commands[stream->command_count++] = (wk_command){id, count, (uintptr_t)staged, NULL};
            stream->device->kernel_stats[id].launches++;
            stream->device->kernel_stats[id].bytes += wk_least_traffic(id, args, count);
            break;
        }
        wk_stream_wait(stream);
        if (was_empty && wk_works(stream)) {
            widen_stage(stream);
        }
    }
    if (stream->command_count == WK_MOST_COMMANDS) {
        wk_flush(stream);
    }
}
