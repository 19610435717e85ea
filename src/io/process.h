/* Another program, started without a shell. */
#ifndef WK_IO_PROCESS_H
#define WK_IO_PROCESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* All 0 while none runs. */
typedef struct wk_process {
    intptr_t id, input;
    bool is_fed;
} wk_process;

/* Returns 0 or an errno. One that `is_fed` reads what is sent, and is in a process group of its own, so that the host
 * alone decides what Ctrl-C does. Without a `log`, its errors go nowhere. */
int wk_start_process(wk_process *process, char *const *arguments, bool is_fed, FILE *output, FILE *log);
bool wk_feed(const wk_process *process, const void *bytes, size_t count);
void wk_kill(const wk_process *process);
/* Ends its input, and gives its exit status, or minus the signal that ended it. */
int wk_wait_for(wk_process *process);

#endif
