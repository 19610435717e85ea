/* Files whose names have a run of # for their number. */
#include "base/error.h"
#include "io/readers.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_DIGITS 9

/* Only the file's own name is numbered; a folder may be called C#. */
static const char *name_in(const char *path)
{
    return strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
}

bool wick_is_numbered(const char *pattern)
{
    return strchr(name_in(pattern), '#') != NULL;
}

void wick_number_path(const char *pattern, int number, char *path, size_t size)
{
    const char *rest = name_in(pattern);
    size_t used = (size_t)snprintf(path, size, "%.*s", (int)(rest - pattern), pattern);
    while (*rest != '\0' && used < size) {
        const int marks = (int)strspn(rest, "#");
        used += (size_t)(marks > 0 ? snprintf(path + used, size - used, "%0*d", marks, number)
                                   : snprintf(path + used, size - used, "%c", *rest));
        rest += marks > 0 ? marks : 1;
    }
}

/* Or -1. */
static int number_of(const char *pattern, const char *name)
{
    const size_t start = strcspn(pattern, "#");
    const size_t digits = strlen(name) > start ? strspn(name + start, "0123456789") : 0;
    if (digits == 0 || digits > MOST_DIGITS) {
        return -1;
    }
    char expected[PATH_MAX];
    const int number = (int)strtol(name + start, NULL, 10);
    wick_number_path(pattern, number, expected, sizeof expected);
    return strcmp(expected, name) == 0 ? number : -1;
}

wick_status wk_find_sequence(const char *pattern, int *first, int *last, wick_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s.", (int)(name_in(pattern) - pattern), pattern);
    DIR *folder = opendir(path);
    if (folder == NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "cannot read %.400s: %s", pattern, strerror(errno));
    }
    *first = INT_MAX;
    *last = -1;
    for (const struct dirent *entry = NULL; (entry = readdir(folder)) != NULL;) {
        const int number = number_of(name_in(pattern), entry->d_name);
        *first = number >= 0 && number < *first ? number : *first;
        *last = number > *last ? number : *last;
    }
    closedir(folder);
    if (*last < 0) {
        return WK_FAIL(error, WICK_BAD_INPUT, "cannot read %.400s: no file has such a name", pattern);
    }
    for (int number = *first; number < *last; number++) {
        wick_number_path(pattern, number, path, sizeof path);
        if (access(path, F_OK) != 0) {
            return WK_FAIL(error, WICK_BAD_INPUT, "%.400s is missing from the sequence, which runs from %d to %d", path,
                           *first, *last);
        }
    }
    return WICK_OK;
}
