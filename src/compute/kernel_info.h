/* How each kernel's arguments get to a device. */
#ifndef WK_COMPUTE_KERNEL_INFO_H
#define WK_COMPUTE_KERNEL_INFO_H

#include "base/text.h"
#include "compute/args.h"
#include "compute/opencl/stream.h"

#include <stdio.h>

typedef struct wk_kernel_info {
    const char *name, *args;
    const char *file; /* empty if only the CPU has the kernel */
    size_t args_size;
    wk_binder *bind;
} wk_kernel_info;

/* The rest is defined in effect/, which knows every subject. */
extern const wk_kernel_info wk_kernel_infos[];
extern const int wk_kernel_count;

/* Assertions, for the end of a program, that the records which arguments point to have the host's sizes. */
void wk_write_layout_checks(wk_text *out);

/* As wick_pass_stats counts bytes. */
double wk_least_traffic(wk_kernel id, const void *args, int count);

#endif
