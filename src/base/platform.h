/* All that libwick does one way on Windows and another on POSIX. */
#ifndef WK_BASE_PLATFORM_H
#define WK_BASE_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* `size` is a multiple of `alignment`. */
void *wk_aligned_alloc(size_t alignment, size_t size);
void wk_aligned_free(void *memory);

/* Runs `work` with numbers written as in C, since a host's locale may write 2.5 as 2,5. False for want of memory. */
bool wk_in_plain_locale(void (*work)(void *context), void *context);

/* From no fixed start. */
double wk_seconds(void);

/* In any letter case of ASCII. */
bool wk_same_word(const char *a, const char *b);

/* Whether the processor and the system run these. Only for x86-64. */
bool wk_has_avx2(void);
bool wk_has_avx512(void);

/* NULL if OpenCL's loader is not installed. It is never closed, since drivers leave threads running. */
void *wk_open_opencl(void);
void *wk_find_symbol(void *library, const char *name);

/* Binary files that no child process inherits. The second fills in the XXXXXX at the end of a new file's name. */
FILE *wk_open_to_read(const char *path);
FILE *wk_open_new(char *path);

#endif
