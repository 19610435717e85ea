/* A farm's jobs as shell scripts, given to Slurm or run here. */
#include "farm.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MOST_EXTRA_OPTIONS 32

typedef struct script {
    const farm *all;
    stage kind;
    bool local;
} script;

void path_of_log(const farm *all, stage kind, const char *task, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s.%s", all->folder, stage_names[kind], task);
}

static int tasks_of(const farm *all, stage kind)
{
    const int tasks[STAGES] = {all->count, all->jobs, 1};
    return tasks[kind];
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

static void print_script(const void *context, FILE *file)
{
    const script *own = context;
    const farm *all = own->all;
    char path[PATH_MAX];
    path_of_log(all, own->kind, "", path);
    fputs("#!/bin/sh\ntask=${1:-$SLURM_ARRAY_TASK_ID}\nexec", file);
    print_quoted(file, all->program);
    fprintf(file, " farm --job %s --task \"$task\" --tasks %d", stage_names[own->kind], all->jobs);
    if (own->local && own->kind == RENDER && all->given->threads == NULL) {
        fprintf(file, " --threads %d", (usable_cores() + all->jobs - 1) / all->jobs);
    }
    for (const char *const *word = all->given->words + 2; *word != NULL; word++) {
        print_quoted(file, *word);
    }
    fputs(" 2>", file);
    print_quoted(file, path);
    fputs("\"$task\"\n", file);
}

static bool write_script(const farm *all, stage kind, bool local, char path[PATH_MAX])
{
    wick_error error;
    char name[32];
    snprintf(name, sizeof name, "%d.sh", (int)getpid());
    path_of_log(all, kind, name, path);
    const bool written = write_text(path, print_script, &(script){all, kind, local}, &error) == WICK_OK;
    if (!written) {
        complain_of(&error);
    }
    return written;
}

/* Runs a program, and keeps the first line that it prints. Returns its exit status, or -1 if it cannot start. */
static int ask(const char *const *words, char *answer, size_t size, bool silent)
{
    int ends[2];
    pid_t child = 0;
    int status = 0;
    posix_spawn_file_actions_t actions;
    *answer = '\0';
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return -1;
    }
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (silent) {
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    }
    const bool started = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char rest[256];
    const ssize_t length = read(ends[0], answer, size - 1);
    answer[length > 0 ? length : 0] = '\0';
    answer[strcspn(answer, ";\n")] = '\0';
    while (read(ends[0], rest, sizeof rest) > 0) {
    }
    close(ends[0]);
    if (!started || waitpid(child, &status, 0) != child) {
        return -1;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

/* Counting what is done touches every file, so it takes at most a small share of the wait. */
static void wait_a_little(const farm *all, progress *bar, long milliseconds)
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

static bool submit(const farm *all, stage kind, const char *after, char *id, size_t size)
{
    char path[PATH_MAX];
    char texts[4][64];
    if (!write_script(all, kind, false, path)) {
        return false;
    }
    snprintf(texts[0], sizeof texts[0], "--array=0-%d", tasks_of(all, kind) - 1);
    snprintf(texts[1], sizeof texts[1], "--job-name=wick-%s", stage_names[kind]);
    snprintf(texts[2], sizeof texts[2], "--cpus-per-task=%d", all->variants->in.threads);
    snprintf(texts[3], sizeof texts[3], "--dependency=afterok:%.30s", after);
    const char *words[MOST_EXTRA_OPTIONS + 12] = {
        "sbatch", "--parsable", "--output=/dev/null", "--kill-on-invalid-dep=yes", texts[0], texts[1]};
    int count = 6;
    words[count] = texts[2];
    count += all->given->threads != NULL ? 1 : 0;
    words[count] = texts[3];
    count += *after != '\0' ? 1 : 0;
    for (int index = 0; index < count_of(all->given->sbatch) && index < MOST_EXTRA_OPTIONS; index++) {
        words[count++] = all->given->sbatch[index];
    }
    words[count++] = "--";
    words[count] = path;
    const bool submitted = ask(words, id, size, false) == 0 && *id != '\0';
    unlink(path);
    return submitted ||
           complain(0, "sbatch refused the %s job; --local runs it on this machine", stage_names[kind]) != 0;
}

static int launch_on_slurm(const farm *all, stage first, progress *bar)
{
    char ids[STAGES + 1][32] = {""};
    char list[4 * 32] = "";
    bool going = true;
    for (stage kind = first; kind < STAGES && going; kind++) {
        going = submit(all, kind, ids[kind], ids[kind + 1], sizeof ids[0]);
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", kind > first && going ? "," : "",
                 going ? ids[kind + 1] : "");
    }
    if (going && all->given->quiet == 0) {
        complain(0, "waiting for the Slurm jobs %s", list);
    }
    char line[64] = "";
    /* A controller that is busy or restarting fails to answer for a while. */
    for (int round = 0, failures = 0; going && !is_interrupted(); round++) {
        failures = ask((const char *[]){"squeue", "--noheader", "--format=%i", "--jobs", list, NULL}, line, sizeof line,
                       true) != 0
                       ? failures + 1
                       : 0;
        if ((failures == 0 && *line == '\0') || failures > 10) {
            return EXIT_DONE;
        }
        wait_a_little(all, bar, round < 60 ? 500 : 3000);
    }
    for (stage kind = STAGES; kind > first; kind--) {
        if (ids[kind][0] != '\0') {
            ask((const char *[]){"scancel", ids[kind], NULL}, line, sizeof line, true);
        }
    }
    return EXIT_FAILED;
}

/* At most `at_once` of its tasks run together. */
static bool run_stage(const farm *all, stage kind, int at_once, progress *bar)
{
    char path[PATH_MAX];
    pid_t *children = calloc((size_t)tasks_of(all, kind), sizeof *children);
    bool well = children != NULL && write_script(all, kind, true, path);
    const bool written = well;
    for (int started = 0, running = 0;
         written && (running > 0 || (started < tasks_of(all, kind) && !is_interrupted()));) {
        int status = 0;
        if (running < at_once && started < tasks_of(all, kind) && !is_interrupted()) {
            char task[16];
            snprintf(task, sizeof task, "%d", started);
            const bool spawned = posix_spawn(&children[started++], "/bin/sh", NULL, NULL,
                                             (char *const[]){"sh", "--", path, task, NULL}, environ) == 0;
            running += spawned ? 1 : 0;
            well &= spawned;
            continue;
        }
        for (int task = 0; task < started; task++) {
            if (children[task] > 0 && waitpid(children[task], &status, WNOHANG) != 0) {
                children[task] = 0;
                running--;
                well &= WIFEXITED(status) && WEXITSTATUS(status) == 0;
            } else if (children[task] > 0 && is_interrupted()) {
                kill(children[task], SIGTERM);
            }
        }
        wait_a_little(all, bar, 20);
    }
    if (written) {
        unlink(path);
    }
    free(children);
    return well && !is_interrupted();
}

bool has_slurm(void)
{
    char line[64];
    return ask((const char *[]){"timeout", "5", "scontrol", "ping", NULL}, line, sizeof line, true) == 0;
}

int launch(const farm *all, stage first)
{
    progress bar = start_progress(all->frames, all->given->quiet != 0);
    bool well = true;
    if (all->on_slurm) {
        well = launch_on_slurm(all, first, &bar) == EXIT_DONE;
    }
    for (stage kind = first; kind < STAGES && well && !all->on_slurm; kind++) {
        well = run_stage(all, kind, kind == RENDER ? all->jobs : 1, &bar);
    }
    clear_progress(&bar);
    return well ? EXIT_DONE : EXIT_FAILED;
}
