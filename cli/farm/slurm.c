/* A farm's stages as Slurm job arrays, by the manuals of sbatch, squeue, sinfo and scancel. */
#include "farm.h"

#include <ctype.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEFAULT_CPUS 8 /* for each task; Slurm's own default is one */
#define REPLY_BYTES 8192
#define TICK_MILLISECONDS 250
#define FIRST_POLL 5.0 /* seconds between calls of squeue, which its manual asks to keep few */
#define SHORT_POLL 1.0
#define LONGEST_POLL 60.0 /* Slurm remembers a job for five minutes after its end */
#define MOST_UNANSWERED 30

typedef struct submission {
    const farm *all;
    int cpus;               /* 0 leaves them to the user's options */
    char ids[STAGES][32];   /* empty unless submitted */
    char list[STAGES * 32]; /* the same, with commas */
    char cluster[128];      /* "--clusters=NAME", once sbatch has named one */
} submission;

/* Runs a program, and keeps the start of what it prints. True if it succeeds. */
static bool run_program(const char *const *words, char reply[REPLY_BYTES], bool with_errors)
{
    int ends[2];
    pid_t child = 0;
    int status = 0;
    posix_spawn_file_actions_t actions;
    *reply = '\0';
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (with_errors) {
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    }
    const bool started = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char chunk[512];
    for (ssize_t length = 0; (length = read(ends[0], chunk, sizeof chunk)) > 0;) {
        snprintf(reply + strlen(reply), REPLY_BYTES - strlen(reply), "%.*s", (int)length, chunk);
    }
    close(ends[0]);
    return started && waitpid(child, &status, 0) == child && status == 0;
}

/* The next line that starts with a digit, or NULL. Others are a site's notices, or the names of clusters. */
static const char *next_row(const char **text)
{
    while (**text != '\0') {
        const char *line = *text;
        *text += strcspn(*text, "\n");
        skip_char(text, '\n');
        if (isdigit((unsigned char)*line) != 0) {
            return line;
        }
    }
    return NULL;
}

bool has_slurm(void)
{
    char reply[REPLY_BYTES];
    return run_program((const char *[]){"timeout", "5", "scontrol", "ping", NULL}, reply, true);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* A user's defaults for these commands could hide the jobs, or make scancel wait for an answer. */
static void unset_slurm_defaults(void)
{
    for (char **setting = environ; *setting != NULL; setting++) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*setting, "="), *setting);
        if ((starts_with(name, "SQUEUE_") || starts_with(name, "SCANCEL_")) && getenv(name) != NULL) {
            unsetenv(name);
            unset_slurm_defaults();
            return;
        }
    }
}

/* No more than the smallest node has, or sbatch might refuse the job. */
static int choose_cpus(const farm *all)
{
    const char *words[10] = {"timeout", "10", "sinfo", "--noheader", "--exact", "--format=%c"};
    size_t count = 6;
    for (char *const *option = all->given->sbatch; option != NULL && *option != NULL; option++) {
        if (starts_with(*option, "--cpus-per-") || starts_with(*option, "-c") ||
            (strcmp(*option, "--exclusive") == 0 && all->given->threads == NULL)) {
            return 0;
        }
        const bool picks_nodes = starts_with(*option, "--clusters=") || starts_with(*option, "--partition=") ||
                                 ((starts_with(*option, "-M") || starts_with(*option, "-p")) && strlen(*option) > 2);
        if (picks_nodes && count + 1 < sizeof words / sizeof *words) {
            words[count++] = *option;
        }
    }
    if (all->given->threads != NULL) {
        return all->variants->in.threads;
    }
    char reply[REPLY_BYTES];
    int cpus = DEFAULT_CPUS;
    run_program(words, reply, true);
    for (const char *rest = reply, *row = NULL; (row = next_row(&rest)) != NULL;) {
        const int found = parse_number(&row);
        cpus = found > 0 && found < cpus ? found : cpus;
    }
    return cpus;
}

/* Slurm's own words, such as that time or memory ran out, go there. In its patterns % is special, even in the working
 * folder's name, unless there is a backslash; the tasks then share one file. */
static void add_log_option(const farm *all, stage kind, strings *words)
{
    char path[PATH_MAX];
    char escaped[2 * PATH_MAX];
    char folder[PATH_MAX] = "";
    char log[PATH_MAX];
    path_of_log(all, kind, "slurm", log);
    const bool relative = *log != '/' && getcwd(folder, sizeof folder) != NULL;
    snprintf(path, sizeof path, "%s%s%s", relative ? folder : "", relative ? "/" : "", log);
    const char special = strchr(path, '\\') != NULL ? '\\' : '%';
    size_t length = 0;
    for (const char *letter = path; *letter != '\0'; letter++) {
        escaped[length++] = *letter;
        if (*letter == special) {
            escaped[length++] = special;
        }
    }
    add_string(words, "--output=%.*s%s", (int)length, escaped, special == '%' ? ".%a" : "");
    add_string(words, "--open-mode=append");
}

static void add_dependency(const submission *own, stage kind, strings *words)
{
    const char *simulation = own->ids[SIMULATE];
    if (*simulation == '\0' || kind == SIMULATE) {
        return;
    }
    const bool critical = is_critical(own->all, SIMULATE);
    if (kind == RENDER) {
        add_string(words, "--dependency=%s:%s", critical ? "afterok" : "afterany", simulation);
    } else if (critical) {
        add_string(words, "--dependency=afterok:%s,afterany:%s", simulation, own->ids[RENDER]);
    } else {
        add_string(words, "--dependency=afterany:%s", own->ids[RENDER]);
    }
}

/* From "ID" or "ID;CLUSTER". */
static bool note_job(submission *own, stage kind, const char *reply)
{
    for (const char *row = NULL; (row = next_row(&reply)) != NULL;) {
        const int digits = (int)strspn(row, "0123456789");
        if (row[digits] == ';') {
            snprintf(own->cluster, sizeof own->cluster, "--clusters=%.*s", (int)strcspn(row + digits + 1, "\n"),
                     row + digits + 1);
        }
        if (strchr(";\n", row[digits]) != NULL) {
            snprintf(own->ids[kind], sizeof own->ids[kind], "%.*s", digits, row);
            const size_t used = strlen(own->list);
            snprintf(own->list + used, sizeof own->list - used, "%s%.*s", used > 0 ? "," : "", digits, row);
            return true;
        }
    }
    return false;
}

static bool submit(submission *own, stage kind)
{
    const farm *all = own->all;
    char path[PATH_MAX];
    char reply[REPLY_BYTES];
    strings words = {0};
    if (!write_script(all, kind, path)) {
        return false;
    }
    add_strings(&words, (char *[]){"sbatch", "--parsable", "--kill-on-invalid-dep=yes", NULL});
    add_string(&words, "--array=0-%d", tasks_of(all, kind) - 1);
    add_string(&words, "--job-name=wick-%s", stage_names[kind]);
    if (own->cpus > 0) {
        add_string(&words, "--cpus-per-task=%d", own->cpus);
    }
    add_log_option(all, kind, &words);
    add_strings(&words, all->given->sbatch);
    /* These overrule the user's: a job can wait only for one on its own cluster. */
    add_dependency(own, kind, &words);
    if (*own->cluster != '\0') {
        add_string(&words, "%s", own->cluster);
    }
    add_string(&words, "--");
    add_string(&words, "%s", path);
    const bool submitted =
        !words.failed && run_program((const char *const *)words.list, reply, false) && note_job(own, kind, reply);
    unlink(path);
    free_list(words.list);
    if (!submitted) {
        complain(0, "sbatch refused the %s job; --local runs it on this machine", stage_names[kind]);
    }
    return submitted;
}

/* As the last word of a command. */
static const char *cluster_option(const submission *own)
{
    return *own->cluster != '\0' ? own->cluster : NULL;
}

static void cancel(const submission *own)
{
    char reply[REPLY_BYTES];
    for (int kind = STAGES - 1; kind >= 0; kind--) {
        if (*own->ids[kind] != '\0' &&
            !run_program((const char *[]){"scancel", own->ids[kind], cluster_option(own), NULL}, reply, true)) {
            complain(0, "cannot cancel the Slurm job %s: %.*s", own->ids[kind], (int)strcspn(reply, "\n"), reply);
        }
    }
}

/* What the stage's first task has left as its exit status, or -1. */
static int status_of(const farm *all, stage kind)
{
    char path[PATH_MAX];
    path_of_log(all, kind, "0" STATUS_SUFFIX, path);
    FILE *file = fopen(path, "re");
    const int first = file != NULL ? fgetc(file) : EOF;
    if (file != NULL) {
        fclose(file);
    }
    return first == EOF ? -1 : first - '0';
}

typedef enum queue_state { QUEUED, GONE, UNANSWERED } queue_state;

static queue_state query_queue(const submission *own, char reply[REPLY_BYTES])
{
    char jobs[sizeof own->list + 8];
    const char *rest = reply;
    snprintf(jobs, sizeof jobs, "--jobs=%s", own->list);
    if (!run_program((const char *[]){"squeue", "--noheader", "--format=%i", jobs, cluster_option(own), NULL}, reply,
                     true)) {
        return strstr(reply, "Invalid job id") != NULL ? GONE : UNANSWERED;
    }
    return next_row(&rest) != NULL ? QUEUED : GONE;
}

/* A run that goes well ends with a file. The queue tells of jobs that were killed, or never started. */
static bool wait_for_jobs(const submission *own, progress *bar)
{
    const farm *all = own->all;
    char reply[REPLY_BYTES];
    double pause = FIRST_POLL;
    double asked = seconds_now();
    bool failure_seen = false;
    int unanswered = 0;
    while (status_of(all, FINISH) != 0 && !is_interrupted()) {
        sleep_and_report(all, bar, TICK_MILLISECONDS);
        if (!failure_seen &&
            (status_of(all, FINISH) > 0 || (is_critical(all, SIMULATE) && status_of(all, SIMULATE) > 0))) {
            failure_seen = true;
            pause = SHORT_POLL;
            asked = seconds_now();
        }
        if (seconds_now() - asked < pause) {
            continue;
        }
        const queue_state state = query_queue(own, reply);
        asked = seconds_now();
        pause = fmin(2 * pause, LONGEST_POLL);
        /* A controller that is busy or restarting fails to answer for a while. */
        unanswered = state == UNANSWERED ? unanswered + 1 : 0;
        if (state == GONE && !failure_seen && status_of(all, FINISH) < 0) {
            clear_progress(bar);
            complain(0, "the Slurm jobs ended early; `sacct --jobs=%s` may say why", own->list);
        }
        if (state == GONE || (state == UNANSWERED && status_of(all, FINISH) >= 0)) {
            return true;
        }
        if (unanswered == MOST_UNANSWERED) {
            complain(0, "squeue does not answer, and the jobs %s may still be running: %.*s", own->list,
                     (int)strcspn(reply, "\n"), reply);
            return false;
        }
    }
    return !is_interrupted();
}

bool run_on_slurm(const farm *all, stage first, progress *bar)
{
    submission own = {.all = all, .cpus = choose_cpus(all)};
    bool submitted = true;
    unset_slurm_defaults();
    for (stage kind = first; kind < STAGES && submitted; kind++) {
        submitted = !is_interrupted() && submit(&own, kind);
    }
    if (submitted && all->given->quiet == 0) {
        complain(0, "waiting for the Slurm jobs %s", own.list);
    }
    const bool ended = submitted && wait_for_jobs(&own, bar);
    if (!submitted || is_interrupted()) {
        cancel(&own);
    }
    return ended;
}
