/* Finds which files of a numbered sequence there are. */
#include "base/error.h"
#include "io/readers.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    const char *slash = strrchr(pattern, '/');
    snprintf(path, sizeof path, "%.*s.", slash != NULL ? (int)(slash + 1 - pattern) : 0, pattern);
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
