#include "base/text.h"

#include <stdlib.h>

void wk_write(wk_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = text->length + (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length >= text->room && !text->failed) {
        char *larger = realloc(text->bytes, 2 * length + 1);
        text->failed = larger == NULL;
        text->bytes = larger != NULL ? larger : text->bytes;
        text->room = 2 * length + 1;
    }
    if (!text->failed) {
        va_start(arguments, format);
        vsnprintf(text->bytes + text->length, text->room - text->length, format, arguments);
        va_end(arguments);
        text->length = length;
    }
}

char *wk_finished_text(wk_text *text)
{
    wk_write(text, "%s", "");
    if (text->failed) {
        free(text->bytes);
        return NULL;
    }
    return text->bytes;
}
