/* What twins.c and queue.c share. */
#ifndef WK_GPU_REMOTE_PARTS_H
#define WK_GPU_REMOTE_PARTS_H

#include "gpu/device.h"
#include "gpu/remote.h"

#define WK_MOST_COMMANDS 64 /* that wait to be launched together */
#define WK_REMEMBERED 64

typedef struct wk_twin {
    const char *memory;
    size_t size;
    bool is_scene;
    wk_piece piece;
} wk_twin;

typedef struct wk_command {
    wk_pass pass;
    int count;
    uint64_t job;
    cl_event event;
} wk_command;

/* Where the records of some address were staged last. */
typedef struct wk_staged {
    size_t offset, size;
} wk_staged;

struct wk_remote {
    wick_device *device;
    wick_error failure;
    wk_budget own; /* of these lists */

    wk_buffer twins; /* by rising address */
    int twin_count;

    /* Jobs are gathered in `stage`, sent together, and last until the host next waits. Each is first put together in
     * `drafts`, to see whether it is there already. */
    wk_buffer stage, drafts;
    wk_piece far_stage;
    size_t staged, sent, drafted;
    bool overflowed;
    wk_staged remembered[WK_REMEMBERED];
    wk_command commands[WK_MOST_COMMANDS];
    int command_count;
    wk_buffer timings; /* the commands whose events are yet to be read */
    int timing_count;
};

static inline bool wk_works(const wk_remote *remote)
{
    return remote->failure.status == WICK_OK;
}

/* queue.c */
void wk_note_call(wk_remote *remote, cl_int result, const char *doing);
void wk_flush(wk_remote *remote);

#endif
