#include "machine/machine.h"

#include "base/clock.h"
#include "gpu/jobs.h"

#include <string.h>

void wk_run_pass(const wk_machine *machine, wk_pass pass, const void *job, int count)
{
    if (machine->remote != NULL) {
        wk_remote_run(machine->remote, pass, job, count);
        return;
    }
    const double began = machine->timings != NULL ? wk_seconds() : 0;
    wk_run(machine, machine->passes->tasks[pass], job, count);
    if (machine->timings != NULL) {
        machine->timings[pass].seconds += wk_seconds() - began;
        machine->timings[pass].bytes += wk_least_traffic(pass, job, count);
        machine->timings[pass].launches++;
    }
}

typedef struct in_turn {
    wk_task *task;
    const void *job;
    int count;
} in_turn;

static void take_turns(const void *argument, int item, void *scratch)
{
    const in_turn *all = argument;
    for (; item < all->count; item++) {
        all->task(all->job, item, scratch);
    }
}

void wk_run_in_turn(const wk_machine *machine, wk_pass pass, const void *job, int count)
{
    if (machine->remote != NULL) {
        wk_remote_run(machine->remote, pass, job, count);
    } else {
        wk_run(machine, take_turns, &(in_turn){machine->passes->tasks[pass], job, count}, 1);
    }
}

void wk_send(const wk_machine *machine, const void *memory, size_t size)
{
    if (machine->remote != NULL && size > 0) {
        wk_remote_send(machine->remote, memory, size);
    }
}

void wk_fetch(const wk_machine *machine, void *memory, size_t size)
{
    if (machine->remote != NULL && size > 0) {
        wk_remote_fetch(machine->remote, memory, size);
    }
}

static void zero_page(const void *job, int item, __attribute__((unused)) void *scratch)
{
    const wk_buffer *all = job;
    const size_t first = (size_t)item * WK_HUGE_PAGE;
    memset((char *)all->data + first, 0, all->size - first < WK_HUGE_PAGE ? all->size - first : WK_HUGE_PAGE);
}

void *wk_zero(const wk_machine *machine, void *memory, size_t size)
{
    if (machine->remote == NULL) {
        wk_run(machine, zero_page, &(wk_buffer){memory, size}, (int)((size + WK_HUGE_PAGE - 1) / WK_HUGE_PAGE));
    } else {
        wk_remote_zero(machine->remote, memory, size);
    }
    return memory;
}

bool wk_enlarge(wk_machine *machine, wk_buffer *buffer, size_t size, size_t kept)
{
    wk_buffer larger = {0};
    if (machine->remote == NULL || buffer->data == NULL || size <= buffer->size) {
        return wk_grow(&machine->budget, buffer, size);
    }
    if (!wk_reserve(&machine->budget, &larger, size + size / 4)) {
        return false;
    }
    wk_remote_copy(machine->remote, larger.data, buffer->data, kept);
    wk_release(&machine->budget, buffer);
    *buffer = larger;
    return true;
}

wick_status wk_outcome(const wk_machine *machine, wick_status status, bool wait, wick_error *error)
{
    if (machine->remote == NULL) {
        return status;
    }
    if (wait) {
        wk_remote_wait(machine->remote);
    }
    const wick_error *failure = wk_remote_failure(machine->remote);
    return failure->status != WICK_OK ? WK_FAIL(error, failure->status, "%s", failure->message) : status;
}

wick_status wk_poll(const wk_machine *machine, wick_error *error)
{
    if (machine->keep_going != NULL && !machine->keep_going(machine->context)) {
        return WK_FAIL(error, WICK_INTERRUPTED, "interrupted");
    }
    return wk_outcome(machine, WICK_OK, false, error);
}
