/* The source files that are built into the library, for a device to compile. */
#ifndef WK_COMPUTE_OPENCL_SOURCES_H
#define WK_COMPUTE_OPENCL_SOURCES_H

#include "compute/kernel_list.h"

#include <stdbool.h>

typedef struct wk_source_file {
    const char *name, *text;
} wk_source_file;

extern const wk_source_file wk_source_files[];
extern const int wk_source_file_count;

/* The main text of the program that holds the kernel, which includes those; to be freed. NULL for want of memory. */
char *wk_program_text(wk_kernel id, int group_size, bool guarded);

#endif
