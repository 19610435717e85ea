/* Launches wait until something else needs the queue, so that all their arguments go to the device in one write. */
#include "base/maths.h"
#include "compute/kernel_info.h"
#include "compute/opencl/stream_parts.h"

#include <string.h>

#define FIRST_STAGE_BYTES ((size_t)1 << 20)

/* A launch has at most so many work-groups for each compute unit, since a display's watchdog resets a device that is
 * busy with one for some seconds. */
#define MOST_GROUPS_PER_UNIT 256

/* Of OpenCL's least local memory, 32 KiB, the lint keeps every workspace out of so many bytes. */
#define ROOM_FOR_ARGUMENTS 5120

void wk_check_stream(wk_stream *stream, cl_int result, const char *doing)
{
    if (wk_works(stream)) {
        wk_check_call(stream->device, result, doing, &stream->failure);
    }
}

static cl_int launch(wick_device *device, const wk_command *command, cl_event *event)
{
    const wk_opencl *cl = &device->cl;
    cl_kernel kernel = device->kernels[command->id];
    const cl_uint slots = (cl_uint)wk_buffer_slots(device);
    const size_t work_group = (size_t)device->group_size;
    const size_t threads = work_group * (size_t)command->count;
    /* A call that fails leaves an argument unset, which the launch reports. */
    for (int slot = 0; slot < wk_max(command->buffer_count, device->buffers_given[command->id]); slot++) {
        cl->SetKernelArg(kernel, (cl_uint)slot, sizeof(cl_mem), &command->buffers[slot]);
    }
    device->buffers_given[command->id] = command->buffer_count;
    cl->SetKernelArg(kernel, slots, sizeof command->offset, &command->offset);
    cl->SetKernelArg(kernel, slots + 1, sizeof command->words, &command->words);
    cl->SetKernelArg(kernel, slots + 2, sizeof command->first, &command->first);
    cl->SetKernelArg(kernel, slots + 3, command->words * sizeof(cl_ulong), NULL);
    return cl->EnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &threads, &work_group, 0, NULL, event);
}

void wk_flush(wk_stream *stream)
{
    wick_device *device = stream->device;
    const size_t timings = (size_t)stream->timing_count + WK_MOST_COMMANDS;
    if (stream->staged > stream->sent && wk_works(stream)) {
        wk_check_stream(stream,
                        device->cl.EnqueueWriteBuffer(device->queue, stream->constants.memory, CL_FALSE,
                                                      stream->constants.offset + stream->scene_bytes + stream->sent,
                                                      stream->staged - stream->sent,
                                                      (char *)stream->stage.data + stream->sent, 0, NULL, NULL),
                        "taking arguments");
        device->stats.bytes_sent += (double)(stream->staged - stream->sent);
    }
    const bool timed = device->timed && wk_grow(&stream->own, &stream->timings, timings * sizeof(wk_timing));
    for (wk_command *next = stream->commands; next < stream->commands + stream->command_count && wk_works(stream);
         next++) {
        cl_event event = NULL;
        wk_check_stream(stream, launch(device, next, timed ? &event : NULL), "computing");
        if (event != NULL) {
            ((wk_timing *)stream->timings.data)[stream->timing_count++] = (wk_timing){next->id, event};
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
    wk_stream_end_fetch(stream);
    for (int index = 0; index < stream->timing_count; index++) {
        const wk_timing *done = (wk_timing *)stream->timings.data + index;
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

static void widen_stage(wk_stream *stream)
{
    const size_t size = stream->stage.size > 0 ? 2 * stream->stage.size : FIRST_STAGE_BYTES;
    wk_free_on_device(stream->device, &stream->constants);
    for (int index = 0; index < stream->device_buffer_count; index++) {
        ((wk_device_buffer *)stream->device_buffers.data)[index].sent = false;
    }
    if (!wk_reserve(&stream->own, &stream->stage, size)) {
        (void)WK_NO_MEMORY(&stream->failure);
        return;
    }
    wk_allocate_on_device(stream->device, stream->scene_bytes + stream->stage.size, &stream->constants,
                          &stream->failure);
}

/* Only a picture's volumes make the arguments grow. The driver's count of a workspace is not needed until then, and
 * Rusticl's is twice too large. */
static void check_local_memory(wk_stream *stream, const wk_command *command)
{
    const wick_device *device = stream->device;
    const size_t bytes = command->words * sizeof(cl_ulong);
    if (wk_works(stream) && bytes > ROOM_FOR_ARGUMENTS &&
        device->workspaces[command->id] + bytes > device->local_memory) {
        wk_set_error(&stream->failure, WICK_FAILED,
                     "%s has too little local memory for so many volumes at once; use fewer, or draw on the CPU",
                     device->stats.facts.name);
    }
}

/* Adds the command that has been bound, in as many launches as its items need. */
static void add_launches(wk_stream *stream, int count)
{
    const int most = MOST_GROUPS_PER_UNIT * wk_max(stream->device->stats.facts.compute_units, 1);
    wk_command command = stream->commands[stream->command_count];
    for (; command.first < count; command.first += command.count) {
        command.count = wk_min(count - command.first, most);
        stream->commands[stream->command_count++] = command;
        stream->device->kernel_stats[command.id].launches++;
        if (stream->command_count == WK_MOST_COMMANDS) {
            wk_flush(stream);
        }
    }
}

void wk_stream_run(wk_stream *stream, wk_kernel id, const void *args, int count)
{
    if (count > 0 && wk_works(stream) && stream->stage.size == 0) {
        widen_stage(stream);
    }
    while (count > 0 && wk_works(stream) && wk_need_kernel(stream->device, id, &stream->failure) == WICK_OK) {
        const bool was_empty = stream->staged == 0;
        stream->commands[stream->command_count] = (wk_command){.id = id};
        wk_bind_arguments(stream, wk_kernel_infos[id].args(), args);
        if (!stream->overflowed) {
            check_local_memory(stream, &stream->commands[stream->command_count]);
            add_launches(stream, count);
            stream->device->kernel_stats[id].bytes += wk_least_traffic(id, args, count);
            break;
        }
        wk_stream_wait(stream);
        if (was_empty && wk_works(stream)) {
            widen_stage(stream);
        }
    }
}
