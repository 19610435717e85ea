#include "cli.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <xxhash.h>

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
    for (const char *slash = NULL; (slash = strpbrk(path, SLASHES)) != NULL;) {
        path = slash + 1;
    }
    return path;
}

bool ends_in(const char *path, const char *extension)
{
    return strlen(path) >= strlen(extension) && strcasecmp(path + strlen(path) - strlen(extension), extension) == 0;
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
    char **longer = realloc(own->list, (count + 2) * sizeof *longer);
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

void add_strings(strings *own, char *const *list)
{
    for (; list != NULL && *list != NULL; list++) {
        add_string(own, "%s", *list);
    }
}

int parse_number(const char **text)
{
    if (isdigit((unsigned char)**text) == 0) {
        return -1;
    }
    char *end = NULL;
    long number = strtol(*text, &end, 10);
    *text = end;
    return number > INT_MAX / 2 ? INT_MAX / 2 : (int)number;
}

bool skip_char(const char **text, char mark)
{
    bool found = **text == mark;
    *text += found ? 1 : 0;
    return found;
}

uint64_t file_stamp(const char *path, stamp_kind kind)
{
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return 0;
    }
    const struct timespec changed = kind == WITH_CHANGE_TIME ? facts.st_ctim : (struct timespec){0};
    const int64_t numbers[] = {facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec, changed.tv_sec,
                               changed.tv_nsec};
    return XXH3_64bits_withSeed(numbers, sizeof numbers, kind == WITH_INODE ? facts.st_ino : 0) | 1;
}
