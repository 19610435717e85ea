/* A farm's jobs as shell scripts, given to Slurm or run here. */
#include "farm.h"

#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int tasks_of(const farm *all, stage kind)
{
    const int tasks[STAGES] = {all->count, all->jobs, 1};
    return tasks[kind];
}

bool is_critical(const farm *all, stage kind)
{
    return kind == SIMULATE && all->count == 1;
}

/* Inside single quotes, the shell takes every other character as it is. */
static void print_quoted(FILE *file, const char *text)
{
    fputs(" '", file);
    for (; *text != '\0'; text++) {
        fprintf(file, *text == '\'' ? "'\\%c'" : "%c", *text);
    }
    fputc('\'', file);
}

static void print_script(const farm *all, stage kind, FILE *file)
{
    char path[PATH_MAX];
    path_of_log(all, kind, "", path);
    fputs("#!/bin/sh\ntask=${1:-$SLURM_ARRAY_TASK_ID}\nset --", file);
    print_quoted(file, path);
    fputs(all->on_slurm ? "\"$task\"\n" : "\"$task\"\nexec", file);
    print_quoted(file, all->program);
    fprintf(file, " farm --job %s --task \"$task\" --tasks %d --hashes ", stage_names[kind], all->jobs);
    print_hashes(all, file);
    if (!all->on_slurm && kind == RENDER && all->given->threads == NULL) {
        fprintf(file, " --threads %d", (usable_cores() + all->jobs - 1) / all->jobs);
    }
    for (const char *const *word = all->given->words + 2; *word != NULL; word++) {
        print_quoted(file, *word);
    }
    fputs(" 2>>\"$1\"\n", file);
    if (all->on_slurm) {
        fputs("status=$?\necho $status >\"$1" STATUS_SUFFIX "\"\nexit $status\n", file);
    }
}

bool write_script(const farm *all, stage kind, char path[PATH_MAX])
{
    wick_error error = {WICK_OUT_OF_MEMORY, "out of memory"};
    char *text = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&text, &length);
    if (file != NULL) {
        print_script(all, kind, file);
    }
    path_of_log(all, kind, "sh", path);
    const bool written = file != NULL && fclose(file) == 0 && wick_write_bytes(path, text, length, &error) == WICK_OK;
    free(text);
    if (!written) {
        report_error(&error);
    }
    return written;
}

/* Counting what is done touches every file, so it takes at most a small share of the wait. */
void sleep_and_report(const farm *all, progress *bar, long milliseconds)
{
    static double next_count;
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
    const double start = seconds_now();
    if (all->given->quiet != 0 || start < next_count) {
        return;
    }
    const int done = all->frames - count_missing(all);
    next_count = seconds_now() + 20 * (seconds_now() - start) + (bar->shown ? 0 : 5);
    if (!bar->shown && done > bar->done) {
        complain(0, "%d of %d frames are done", done, all->frames);
    }
    note_frames_done(bar, done);
}

/* At most `at_once` of its tasks run together. */
static bool run_stage(const farm *all, stage kind, int at_once, progress *bar)
{
    char path[PATH_MAX];
    pid_t *children = calloc((size_t)tasks_of(all, kind), sizeof *children);
    bool succeeded = children != NULL && write_script(all, kind, path);
    const bool written = succeeded;
    for (int started = 0, running = 0;
         written && (running > 0 || (started < tasks_of(all, kind) && !is_interrupted()));) {
        int status = 0;
        if (running < at_once && started < tasks_of(all, kind) && !is_interrupted()) {
            char task[16];
            snprintf(task, sizeof task, "%d", started);
            const bool spawned = posix_spawn(&children[started++], "/bin/sh", NULL, NULL,
                                             (char *const[]){"sh", "--", path, task, NULL}, environ) == 0;
            running += spawned ? 1 : 0;
            succeeded &= spawned;
            continue;
        }
        for (int task = 0; task < started; task++) {
            if (children[task] > 0 && waitpid(children[task], &status, WNOHANG) != 0) {
                children[task] = 0;
                running--;
                succeeded &= WIFEXITED(status) && WEXITSTATUS(status) == 0;
            } else if (children[task] > 0 && is_interrupted()) {
                kill(children[task], SIGTERM);
            }
        }
        sleep_and_report(all, bar, 20);
    }
    if (written) {
        unlink(path);
    }
    free(children);
    return succeeded && !is_interrupted();
}

static bool run_locally(const farm *all, stage first, progress *bar)
{
    bool succeeded = true;
    for (stage kind = first; kind < STAGES && !is_interrupted(); kind++) {
        succeeded &= run_stage(all, kind, kind == RENDER ? all->jobs : 1, bar);
        if (!succeeded && is_critical(all, kind)) {
            break;
        }
    }
    return succeeded && !is_interrupted();
}

int launch(const farm *all, stage first)
{
    progress bar = start_progress(all->frames, all->given->quiet != 0);
    const bool succeeded = (all->on_slurm ? run_on_slurm : run_locally)(all, first, &bar);
    clear_progress(&bar);
    return succeeded ? EXIT_DONE : EXIT_FAILED;
}
