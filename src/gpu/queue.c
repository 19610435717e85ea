/* Launches wait until something else needs the queue, so that all their jobs go to the device in one write. */
#include "gpu/jobs.h"
#include "gpu/remote_parts.h"

#include <string.h>

#define FIRST_STAGE_BYTES ((size_t)1 << 20)

void wk_note_call(wk_remote *remote, cl_int result, const char *doing)
{
    if (wk_works(remote)) {
        wk_check_call(remote->device, result, doing, &remote->failure);
    }
}

void wk_flush(wk_remote *remote)
{
    wick_device *device = remote->device;
    const size_t timings = (size_t)remote->timing_count + WK_MOST_COMMANDS;
    if (remote->staged > remote->sent && wk_works(remote)) {
        wk_note_call(remote,
                     device->cl.EnqueueWriteBuffer(
                         device->queue, remote->far_stage.memory, CL_FALSE, remote->far_stage.offset + remote->sent,
                         remote->staged - remote->sent, (char *)remote->stage.data + remote->sent, 0, NULL, NULL),
                     "taking jobs");
        device->stats.bytes_sent += (double)(remote->staged - remote->sent);
    }
    const bool timed = device->timed && wk_grow(&remote->own, &remote->timings, timings * sizeof(wk_command));
    for (wk_command *next = remote->commands; next < remote->commands + remote->command_count && wk_works(remote);
         next++) {
        wk_note_call(remote, wk_launch(device, next->pass, next->job, next->count, timed ? &next->event : NULL),
                     "computing");
        if (next->event != NULL) {
            ((wk_command *)remote->timings.data)[remote->timing_count++] = *next;
        }
    }
    if (remote->command_count > 0) {
        wk_note_call(remote, device->cl.Flush(device->queue), "computing");
    }
    remote->sent = remote->staged;
    remote->command_count = 0;
}

void wk_remote_wait(wk_remote *remote)
{
    wick_device *device = remote->device;
    wk_flush(remote);
    wk_note_call(remote, device->cl.Finish(device->queue), "computing");
    for (int index = 0; index < remote->timing_count; index++) {
        const wk_command *done = (wk_command *)remote->timings.data + index;
        cl_ulong times[2] = {0};
        device->cl.GetEventProfilingInfo(done->event, CL_PROFILING_COMMAND_START, sizeof *times, &times[0], NULL);
        device->cl.GetEventProfilingInfo(done->event, CL_PROFILING_COMMAND_END, sizeof *times, &times[1], NULL);
        device->cl.ReleaseEvent(done->event);
        device->passes[done->pass].seconds += 1e-9 * (double)(times[1] - times[0]);
    }
    device->stats.waits++;
    remote->timing_count = 0;
    remote->staged = remote->sent = 0;
    memset(remote->remembered, 0, sizeof remote->remembered);
}

void *wk_send_along(wk_remote *remote, const void *records, size_t size, int count, wk_carrier *carry)
{
    const size_t bytes = size * (size_t)count;
    const size_t room = (bytes + WK_CACHE_LINE - 1) / WK_CACHE_LINE * WK_CACHE_LINE;
    remote->overflowed |= records != NULL && remote->drafted + room > remote->drafts.size;
    if (records == NULL || count == 0 || remote->overflowed) {
        return NULL;
    }
    char *draft = memcpy((char *)remote->drafts.data + remote->drafted, records, bytes);
    remote->drafted += room;
    for (int index = 0; index < count && carry != NULL; index++) {
        carry(remote, draft + (size_t)index * size);
    }
    remote->drafted -= room;
    char *stage = remote->stage.data;
    wk_staged *last = &remote->remembered[((uintptr_t)records * 0x9e3779b97f4a7c15U >> 32) % WK_REMEMBERED];
    if (last->size != bytes || memcmp(stage + last->offset, draft, bytes) != 0) {
        remote->overflowed |= remote->staged + room > remote->stage.size;
        if (remote->overflowed) {
            return NULL;
        }
        *last = (wk_staged){remote->staged, bytes};
        memcpy(stage + remote->staged, draft, bytes);
        remote->staged += room;
    }
    const uint64_t address = remote->far_stage.address + last->offset;
    void *pointer = NULL;
    memcpy(&pointer, &address, sizeof pointer);
    return pointer;
}

static void widen_stage(wk_remote *remote)
{
    const size_t size = remote->stage.size > 0 ? 2 * remote->stage.size : FIRST_STAGE_BYTES;
    wk_return_piece(remote->device, &remote->far_stage);
    if (!wk_reserve(&remote->own, &remote->stage, size) || !wk_reserve(&remote->own, &remote->drafts, size)) {
        (void)WK_NO_MEMORY(&remote->failure);
        return;
    }
    wk_take_piece(remote->device, remote->stage.size, &remote->far_stage, &remote->failure);
}

void wk_remote_run(wk_remote *remote, wk_pass pass, const void *job, int count)
{
    const wk_pass_plan *plan = &wk_pass_plans[pass];
    while (count > 0 && wk_works(remote) && wk_need_kernel(remote->device, pass, &remote->failure) == WICK_OK) {
        const bool was_empty = remote->staged == 0;
        remote->overflowed = false;
        const void *staged = wk_send_along(remote, job, plan->job_size, 1, plan->carry);
        if (!remote->overflowed) {
            remote->commands[remote->command_count++] = (wk_command){pass, count, (uintptr_t)staged, NULL};
            remote->device->passes[pass].launches++;
            remote->device->passes[pass].bytes += wk_least_traffic(pass, job, count);
            break;
        }
        wk_remote_wait(remote);
        if (was_empty && wk_works(remote)) {
            widen_stage(remote);
        }
    }
    if (remote->command_count == WK_MOST_COMMANDS) {
        wk_flush(remote);
    }
}
