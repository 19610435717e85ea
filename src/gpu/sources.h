/* The text of a program, from the source files that are built into the library. */
#ifndef WK_GPU_SOURCES_H
#define WK_GPU_SOURCES_H

#include "passes/passes.h"

/* The program that holds the pass, to be freed; or NULL for want of memory. */
char *wk_program_text(wk_pass pass);

#endif
