#include "cli.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

int count_of(char *const *list)
{
    int count = 0;
    while (list != NULL && list[count] != NULL) {
        count++;
    }
    return count;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void free_list(char **list)
{
    for (char **item = list; item != NULL && *item != NULL; item++) {
        free(*item);
    }
    free(list);
}

const char *name_in(const char *path)
{
    return strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
}

bool ends_in(const char *path, const char *extension)
{
    return strrchr(path, '.') != NULL && strcasecmp(strrchr(path, '.'), extension) == 0;
}

bool fail(wick_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->status = WICK_BAD_INPUT;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

const char *add_string(strings *own, const char *format, ...)
{
    const size_t count = (size_t)own->count;
    char **longer = reallocarray(own->list, count + 2, sizeof *longer);
    if (longer == NULL) {
        own->failed = true;
        return NULL;
    }
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&longer[count], format, arguments) < 0) {
        longer[count] = NULL;
        own->failed = true;
    }
    va_end(arguments);
    longer[count + 1] = NULL;
    own->list = longer;
    own->count += longer[count] != NULL ? 1 : 0;
    return longer[count];
}

int take_number(const char **text)
{
    if (isdigit((unsigned char)**text) == 0) {
        return -1;
    }
    char *end = NULL;
    long number = strtol(*text, &end, 10);
    *text = end;
    return number > INT_MAX / 2 ? INT_MAX / 2 : (int)number;
}

bool take_mark(const char **text, char mark)
{
    bool found = **text == mark;
    *text += found ? 1 : 0;
    return found;
}

wick_status write_text(const char *path, void (*print)(const void *context, FILE *file), const void *context,
                       wick_error *error)
{
    char *text = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&text, &length);
    if (file != NULL) {
        print(context, file);
    }
    *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    const wick_status status =
        file != NULL && fclose(file) == 0 ? wick_write_bytes(path, text, length, error) : error->status;
    free(text);
    return status;
}
