/* The libraries that take long to link are in a module, which is opened when one of them is first wanted. Its functions
 * call nothing of Wick's, and their messages are only the cause. */
#ifndef WK_IO_MODULE_H
#define WK_IO_MODULE_H

#include "wick/core.h"

#include <limits.h>

/* That of the library or the program that holds this code. */
void wk_find_own_folder(char folder[PATH_MAX]);

/* Of a file in the module's folder. */
void wk_find_beside_module(const char *name, char *path, size_t size);

wick_status wk_find_in_module(const char *symbol, void **function, wick_error *error);

#endif
