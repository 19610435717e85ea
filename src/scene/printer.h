#ifndef WK_SCENE_PRINTER_H
#define WK_SCENE_PRINTER_H

#include "base/error.h"
#include "wick/scene.h"

typedef struct wk_printer {
    wick_text_sink *sink;
    void *context;
} wk_printer;

WK_PRINTF(2) static inline void wk_print(const wk_printer *out, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    out->sink(out->context, text);
}

#endif
