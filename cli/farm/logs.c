/* What a farm's tasks, and Slurm on their behalf, print. */
#include "farm.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LINES_SHOWN 6 /* of each log */

int make_log_folder(farm *all)
{
    wick_error error;
    snprintf(all->logs, sizeof all->logs, "%s/logs-XXXXXX", all->folder);
    if (wick_check_writable(all->logs, &error) != WICK_OK) {
        return report_error(&error);
    }
    return mkdtemp(all->logs) != NULL ? EXIT_DONE
                                      : complain(EXIT_FAILED, "cannot make %s: %s", all->logs, strerror(errno));
}

void path_of_log(const farm *all, stage kind, const char *task, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s.%s", all->logs, stage_names[kind], task);
}

static void print_start(const char *path)
{
    char line[1200];
    FILE *log = fopen(path, "re");
    for (int count = 0; log != NULL && count < LINES_SHOWN && fgets(line, sizeof line, log) != NULL; count++) {
        fprintf(stderr, "%s: %.*s\n", path, (int)strcspn(line, "\n"), line);
    }
    if (log != NULL) {
        fclose(log);
    }
}

void close_logs(const farm *all, bool print)
{
    struct dirent **entries = NULL;
    const int count = scandir(all->logs, &entries, NULL, versionsort);
    for (int index = 0; index < count; index++) {
        char path[PATH_MAX];
        struct stat facts;
        snprintf(path, sizeof path, "%s/%s", all->logs, entries[index]->d_name);
        const bool is_file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
        if (is_file && (facts.st_size == 0 || strstr(name_in(path), STATUS_SUFFIX) != NULL)) {
            unlink(path);
        } else if (is_file && print) {
            print_start(path);
        }
        free(entries[index]);
    }
    free(entries);
    rmdir(all->logs);
}
