/* Files whose names have a field for their number: ####, printf's %04d or Houdini's $F4. Only the
 * file's own name is numbered; a folder may be called C#. */
#include "base/error.h"
#include "io/readers.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct field {
    int length; /* in the pattern; 0 if there is no field */
    int width;
} field;

static int width_at(const char *text)
{
    return *text >= '1' && *text <= '9' ? *text - '0' : 0;
}

/* "take #2.####" has one field. */
static field hash_field(const char *text)
{
    const int marks = (int)strspn(text, "#");
    const bool ordinal = marks == 1 && isdigit((unsigned char)text[1]) != 0 && strchr(text + 1, '#') != NULL;
    return (field){ordinal ? 0 : marks, marks};
}

/* A bare %d may be chance, as in "50%dense" or "100%d %s", and a width of two digits is a URL's "my%20dog". */
static field printf_field(const char *name, const char *text)
{
    const char *rest = text + (text[1] == '0' ? 2 : 1);
    const int width = width_at(rest);
    rest += width > 0 ? 1 : 0;
    if (*rest != 'd') {
        return (field){0};
    }
    const bool chance = width == 0 && (isalpha((unsigned char)rest[1]) != 0 || strchr(name, '%') != strrchr(name, '%'));
    return (field){chance ? 0 : (int)(rest + 1 - text), width};
}

/* $FPS and $Fire are other words. */
static field houdini_field(const char *text)
{
    const bool braced = text[1] == '{';
    const char *rest = text + (braced ? 2 : 1);
    if (*rest++ != 'F') {
        return (field){0};
    }
    const int width = width_at(rest);
    rest += width > 0 ? 1 : 0;
    const bool ends =
        braced ? *rest++ == '}' : (width > 0 ? isdigit((unsigned char)*rest) : isalnum((unsigned char)*rest)) == 0;
    return (field){ends ? (int)(rest - text) : 0, width};
}

static field field_at(const char *name, const char *text)
{
    switch (*text) {
    case '#':
        return hash_field(text);
    case '%':
        return printf_field(name, text);
    case '$':
        return houdini_field(text);
    default:
        return (field){0};
    }
}

/* The mark that starts the name's last field, or 0. Fields in other notations are then plain text. */
static char notation_of(const char *name)
{
    char mark = '\0';
    for (const char *rest = name; *rest != '\0'; rest++) {
        if (field_at(name, rest).length > 0) {
            mark = *rest;
        }
    }
    return mark;
}

bool wick_is_numbered(const char *pattern)
{
    return notation_of(wk_file_name(pattern)) != '\0';
}

bool wk_is_sequence(const char *path)
{
    struct stat facts;
    return wick_is_numbered(path) && (stat(path, &facts) != 0 || S_ISDIR(facts.st_mode));
}

void wick_number_path(const char *pattern, int number, char *path, size_t size)
{
    const char *name = wk_file_name(pattern);
    const char mark = notation_of(name);
    size_t used = (size_t)snprintf(path, size, "%.*s", (int)(name - pattern), pattern);
    for (const char *rest = name; *rest != '\0' && used < size;) {
        const field found = *rest == mark ? field_at(name, rest) : (field){0};
        used += (size_t)(found.length > 0 ? snprintf(path + used, size - used, "%0*d", found.width, number)
                                          : snprintf(path + used, size - used, "%c", *rest));
        rest += found.length > 0 ? found.length : 1;
    }
}

bool wick_match_number(const char *pattern, const char *path, int *number)
{
    const char *own = wk_file_name(pattern);
    const char *name = wk_file_name(path);
    size_t start = 0;
    while (own[start] != '\0' && own[start] == name[start]) {
        start++;
    }
    const int sign = name[start] == '-' ? -1 : 1;
    int size = 0;
    /* The text after the field may start with digits too, so each length is tried. */
    for (const char *digit = name + start + (sign < 0 ? 1 : 0);
         own[start] != '\0' && isdigit((unsigned char)*digit) != 0 && size < INT_MAX / 10; digit++) {
        char expected[PATH_MAX];
        size = 10 * size + (*digit - '0');
        wick_number_path(own, sign * size, expected, sizeof expected);
        if (strcmp(expected, name) == 0) {
            *number = sign * size;
            return true;
        }
    }
    return false;
}

static int greatest_common_divisor(int a, int b)
{
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

/* Returns how many files fit. */
static int list_folder(DIR *folder, const char *pattern, wk_sequence *found)
{
    int count = 0;
    *found = (wk_sequence){.first = INT_MAX, .last = -1};
    for (const struct dirent *entry = NULL; (entry = readdir(folder)) != NULL;) {
        int number = -1;
        if (wick_match_number(pattern, entry->d_name, &number) && number >= 0) {
            found->step = count++ > 0 ? greatest_common_divisor(found->step, abs(number - found->last)) : 0;
            found->first = number < found->first ? number : found->first;
            found->last = number > found->last ? number : found->last;
        }
    }
    return count;
}

wick_status wk_find_sequence(const char *pattern, wk_sequence *found, wick_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s.", (int)(wk_file_name(pattern) - pattern), pattern);
    DIR *folder = opendir(path);
    if (folder == NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "cannot read %.400s: %s", pattern, strerror(errno));
    }
    const int count = list_folder(folder, pattern, found);
    closedir(folder);
    if (count == 0) {
        return WK_FAIL(error, WICK_BAD_INPUT, "cannot read %.400s: no file has such a name", pattern);
    }
    /* One gap alone shows no regular step, and is more likely a loss. */
    found->step = count > 2 ? found->step : 1;
    for (int number = found->first; number < found->last; number += found->step) {
        wick_number_path(pattern, number, path, sizeof path);
        if (access(path, F_OK) != 0) {
            return WK_FAIL(error, WICK_BAD_INPUT, "%.400s is missing from the sequence, which runs from %d to %d", path,
                           found->first, found->last);
        }
    }
    return WICK_OK;
}
