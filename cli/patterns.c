/* Names with a field for a frame's number. */
#include "cli.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

size_t field_start(const char *pattern)
{
    char path[PATH_MAX];
    size_t same = 0;
    wick_number_path(pattern, 0, path, sizeof path);
    while (pattern[same] != '\0' && pattern[same] == path[same]) {
        same++;
    }
    return same;
}

/* For qsort, whose form with a context differs between systems. */
static _Thread_local const char *sorted_pattern;

static int by_number(const void *left, const void *right)
{
    int numbers[2] = {0, 0};
    wick_match_number(sorted_pattern, *(char *const *)left, &numbers[0]);
    wick_match_number(sorted_pattern, *(char *const *)right, &numbers[1]);
    return (numbers[0] > numbers[1]) - (numbers[0] < numbers[1]);
}

void list_sequence(const char *pattern, strings *paths)
{
    const int folder_length = (int)(name_in(pattern) - pattern);
    const int before = paths->count;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s.", folder_length, pattern);
    DIR *folder = opendir(path);
    if (folder == NULL) {
        return;
    }
    for (const struct dirent *entry = NULL; (entry = readdir(folder)) != NULL;) {
        int number = 0;
        if (wick_match_number(pattern, entry->d_name, &number)) {
            add_string(paths, "%.*s%s", folder_length, pattern, entry->d_name);
        }
    }
    closedir(folder);
    if (paths->count > before) {
        sorted_pattern = pattern;
        qsort(paths->list + before, (size_t)(paths->count - before), sizeof *paths->list, by_number);
    }
}
