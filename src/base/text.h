/* A text that grows as it is written. */
#ifndef WK_BASE_TEXT_H
#define WK_BASE_TEXT_H

#include "base/error.h"

/* Starts zeroed. */
typedef struct wk_text {
    char *bytes;
    size_t length, room;
    bool failed;
} wk_text;

WK_PRINTF(2) void wk_write(wk_text *text, const char *format, ...);

/* The text, for the caller to free; or NULL if memory ran out on the way. */
char *wk_finished_text(wk_text *text);

#endif
