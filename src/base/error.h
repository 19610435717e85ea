#ifndef WK_BASE_ERROR_H
#define WK_BASE_ERROR_H

#include "base/dialect.h"
#include "wick/core.h"

#include <stdarg.h>
#include <stdio.h>

#ifdef __MINGW_PRINTF_FORMAT
#define WK_PRINTF(format_index) __attribute__((format(__MINGW_PRINTF_FORMAT, format_index, (format_index) + 1)))
#else
#define WK_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

/* Inline, so that libwick-io shares it although libwick hides its symbols. */
WK_PRINTF(3) static inline void wk_set_error(wick_error *error, wick_status status, const char *format, ...)
{
    if (error == NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

/* Leaves a message, and is the status. */
#define WK_FAIL(error, status, ...) (wk_set_error(error, status, __VA_ARGS__), (wick_status)(status))

/* Passes a failure on to the caller. */
#define WK_TRY(call) \
    do { \
        wick_status status_of_call = (call); \
        if (status_of_call != WICK_OK) { \
            return status_of_call; \
        } \
    } while (0)

#define WK_NO_MEMORY(error) WK_FAIL(error, WICK_OUT_OF_MEMORY, "out of memory")

#endif
