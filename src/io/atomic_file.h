/* A file that is written under a temporary name beside its own, and renamed once it is whole. */
#ifndef WK_IO_ATOMIC_FILE_H
#define WK_IO_ATOMIC_FILE_H

#include "wick/io.h"

#include <limits.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wk_atomic_file {
    char path[PATH_MAX];
    char temporary[PATH_MAX];
    FILE *file;
} wk_atomic_file;

wick_status wk_atomic_open(wk_atomic_file *output, const char *path, wick_error *error);

/* Gives the file its name; or removes it, if a write failed or `cause` is not NULL. Call it straight after the
 * last write, while errno still says why that failed. */
wick_status wk_atomic_close(wk_atomic_file *output, const char *cause, wick_error *error);

/* All of that around `print`, which runs in the C locale: a host's may write 2.5 as 2,5. */
typedef void wk_printer(FILE *file, const void *content);
wick_status wk_print_file(const char *path, wk_printer *print, const void *content, wick_error *error);

/* Those that a file of this path would lie in. */
bool wk_make_folders(char *path);

bool wk_has_extension(const char *path, const char *extension);
/* What follows the last slash. */
const char *wk_file_name(const char *path);
bool wk_is_absolute(const char *path);

#ifdef __cplusplus
}
#endif

#endif
