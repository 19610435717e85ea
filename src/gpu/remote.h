/* One effect's work on a device.
 *
 * Each of the effect's buffers gets a twin there when a job first points into it, and the host names a place in the
 * twin by the same place in its own buffer, whose pages cost nothing until something is fetched into them. The scene's
 * memory is copied as it is needed. After a failure nothing more is done, and all that is fetched is 0. */
#ifndef WK_GPU_REMOTE_H
#define WK_GPU_REMOTE_H

#include "base/memory.h"
#include "passes/passes.h"
#include "wick/device.h"

typedef struct wk_remote wk_remote;

/* Watches the budget, which has no buffers yet. NULL for want of memory. */
wk_remote *wk_remote_create(wick_device *device, wk_budget *budget, const wk_arena *scene);
void wk_remote_destroy(wk_remote *remote);

/* WICK_OK, or the first failure. */
const wick_error *wk_remote_failure(const wk_remote *remote);

void wk_remote_run(wk_remote *remote, wk_pass pass, const void *job, int count);
void wk_remote_zero(wk_remote *remote, void *memory, size_t size);
void wk_remote_copy(wk_remote *remote, void *to, const void *from, size_t size);

/* These wait for all before them. */
void wk_remote_send(wk_remote *remote, const void *memory, size_t size);
void wk_remote_fetch(wk_remote *remote, void *memory, size_t size);
void wk_remote_wait(wk_remote *remote);

/* For jobs.c: changes the pointers in a copy of a record to the device's. */
typedef void wk_carrier(wk_remote *remote, void *copy);

/* The device's pointer for one of the host's, or NULL if that lies in no buffer. */
void *wk_twin_of(wk_remote *remote, const void *memory);

/* The device's pointer to copies of some records, which last for the job in hand. `carry` may be NULL. */
void *wk_send_along(wk_remote *remote, const void *records, size_t size, int count, wk_carrier *carry);

#endif
