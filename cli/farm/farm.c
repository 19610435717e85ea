/* `wick farm`: starts the jobs that are needed, and says how they went. */
#include "farm.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define USUAL_SLURM_JOBS 16
#define MOST_JOBS 1000
#define LOG_LINES 3

static int read_count(const char *option, const char *text, int least, int *count)
{
    const char *rest = text;
    *count = take_number(&rest);
    if (*rest != '\0' || *count < least || *count > MOST_JOBS) {
        return complain(EXIT_BAD_INPUT, "%s %s: expected a whole number from %d to %d", option, text, least, MOST_JOBS);
    }
    return EXIT_DONE;
}

static int be_a_job(farm *all)
{
    const options *given = all->given;
    stage kind = SIMULATE;
    int task = 0;
    while (kind < STAGES && strcmp(given->job, stage_names[kind]) != 0) {
        kind++;
    }
    if (kind == STAGES || given->task == NULL || given->tasks == NULL ||
        read_count("--task", given->task, 0, &task) != EXIT_DONE ||
        read_count("--tasks", given->tasks, 1, &all->jobs) != EXIT_DONE || (kind == SIMULATE && task >= all->count)) {
        return complain(EXIT_BAD_INPUT, "--job, --task and --tasks are for the farm's own scripts");
    }
    return do_job(all, kind, task);
}

/* Prints the start of each log, or removes them all. */
static void visit_logs(const farm *all, bool print)
{
    for (int index = 0; index < STAGES * MOST_JOBS; index++) {
        char task[16];
        char path[PATH_MAX];
        char line[1200];
        snprintf(task, sizeof task, "%d", index % MOST_JOBS);
        path_of_log(all, (stage)(index / MOST_JOBS), task, path);
        FILE *log = print ? fopen(path, "re") : NULL;
        for (int count = 0; log != NULL && count < LOG_LINES && fgets(line, sizeof line, log) != NULL; count++) {
            fprintf(stderr, "%s: %s", path, line);
        }
        if (log != NULL) {
            fclose(log);
        } else if (!print) {
            unlink(path);
        }
    }
}

static bool report_missing(const farm *all, const variant *own)
{
    bool any = false;
    for (int frame = own->in.first; frame <= own->in.last; frame += own->in.step) {
        const int first = frame;
        while (frame <= own->in.last && !frame_is_done(own, frame)) {
            frame += own->in.step;
        }
        if (frame > first) {
            fprintf(stderr, any ? ", %d" : "wick: these frames failed or were not made: %d", first);
            if (frame - own->in.step > first) {
                fprintf(stderr, "-%d", frame - own->in.step);
            }
            any = true;
        }
    }
    if (any) {
        fprintf(stderr, all->count > 1 ? " of variant %d\n" : "\n", (int)(own - all->variants) + 1);
    }
    if (!films_are_done(own)) {
        complain(0, "%s was not written", own->films[0]);
    }
    return any || !films_are_done(own);
}

static void list_files(const farm *all)
{
    for (const variant *own = all->variants; own < all->variants + all->count; own++) {
        for (int index = 0; index < count_of(own->files) + count_of(own->films); index++) {
            const char *file =
                index < count_of(own->files) ? own->files[index] : own->films[index - count_of(own->files)];
            if (file == own->pictures) {
                continue;
            }
            fputs(file, stdout);
            for (char *const *setting = own->settings; *setting != NULL; setting++) {
                printf("\t%s", *setting);
            }
            putchar('\n');
        }
    }
    if (all->count > 1) {
        puts(all->sheet);
    }
}

static int lead(farm *all)
{
    const options *given = all->given;
    const int missing = count_missing(all);
    bool finished = all->count == 1;
    for (const variant *own = all->variants; own < all->variants + all->count; own++) {
        finished &= films_are_done(own);
    }
    if (given->jobs != NULL && read_count("--jobs", given->jobs, 1, &all->jobs) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    if (readlink("/proc/self/exe", all->program, sizeof all->program - 1) < 0) {
        return complain(EXIT_FAILED, "cannot find the program's own file: %s", strerror(errno));
    }
    int status = EXIT_DONE;
    if (missing > 0 || !finished) {
        all->on_slurm = given->local == 0 && has_slurm();
        all->jobs = given->jobs != NULL ? all->jobs : (all->on_slurm ? USUAL_SLURM_JOBS : (usable_cores() + 3) / 4);
        all->jobs = all->jobs < all->frames ? all->jobs : all->frames;
        catch_signals();
        visit_logs(all, false);
        status = launch(all, missing > 0 ? SIMULATE : FINISH);
    }
    for (const variant *own = all->variants; own < all->variants + all->count; own++) {
        status = report_missing(all, own) || (all->count > 1 && access(all->sheet, F_OK) != 0) ? EXIT_FAILED : status;
    }
    if (status != EXIT_DONE) {
        visit_logs(all, true);
        return complain(status, "the same command again does only what is missing");
    }
    if (given->quiet == 0) {
        list_files(all);
    }
    return status;
}

int farm_command(const options *given)
{
    farm all = {.given = given};
    int status = plan_farm(&all);
    if (status == EXIT_DONE) {
        status = given->job != NULL ? be_a_job(&all) : lead(&all);
    }
    free_farm(&all);
    return status;
}
