/* `wick farm`: starts the jobs that are needed, and says how they went. */
#include "farm.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_SLURM_JOBS 16
#define MOST_JOBS 1000

static int read_count(const char *option, const char *text, int least, int *count)
{
    const char *rest = text;
    *count = parse_number(&rest);
    if (*rest != '\0' || *count < least || *count > MOST_JOBS) {
        return complain(EXIT_BAD_INPUT, "%s %s: expected a whole number from %d to %d", option, text, least, MOST_JOBS);
    }
    return EXIT_DONE;
}

static int run_worker(farm *all)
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

/* The outputs that the user named come first. */
static int count_named(const variant *own)
{
    return own->to.count - (own->pictures != NULL ? 1 : 0);
}

static int check_files(const farm *all)
{
    file_uses uses = {0};
    for (const variant *own = all->variants; own < all->variants + all->count; own++) {
        note_inputs(&uses, &own->in);
    }
    for (const variant *own = all->variants; own < all->variants + all->count; own++) {
        outputs named = own->to;
        named.count = count_named(own);
        note_outputs(&uses, &named);
        for (int index = 0; index < own->videos.count; index++) {
            note_file(&uses, own->videos.list[index], OUTPUT);
        }
        note_cache(&uses, all->given->cache, &own->in);
        note_file(&uses, own->folder, CACHE);
    }
    note_file(&uses, all->count > 1 ? all->sheet : NULL, OUTPUT);
    return refuse_overwrites(&uses);
}

/* Says at once what cannot be written, and fails if that is everything. */
static int check_writable(const farm *all)
{
    int status = EXIT_FAILED;
    wick_error error;
    for (const variant *own = all->variants; own < all->variants + all->count; own++) {
        for (int index = 0; index < count_named(own) + own->videos.count; index++) {
            if (index < count_named(own)
                    ? is_writable(&own->to, &own->to.list[index], &error)
                    : wick_check_writable(own->videos.list[index - count_named(own)], &error) == WICK_OK) {
                status = EXIT_DONE;
            } else {
                report_error(&error);
            }
        }
    }
    return status;
}

static void reopen_folder_of(const char *path)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s.", (int)(name_in(path) - path), path);
    const int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        close(folder);
    }
}

/* NFS remembers for up to a minute that a file was missing, unless its folder is opened again. */
static void refresh_nfs_cache(const farm *all)
{
    for (const variant *own = all->variants; own < all->variants + all->count; own++) {
        char inside[PATH_MAX];
        snprintf(inside, sizeof inside, "%s/", own->folder);
        reopen_folder_of(own->folder);
        reopen_folder_of(inside);
        for (int index = 0; index < own->to.side_patterns.count; index++) {
            reopen_folder_of(own->to.side_patterns.list[index]);
        }
    }
    for (char *const *path = all->given->outputs; *path != NULL; path++) {
        reopen_folder_of(*path);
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
    for (int index = 0; index < own->videos.count; index++) {
        if (!output_is_done(own, 1, own->videos.list[index])) {
            complain(0, "%s was not written", own->videos.list[index]);
            any = true;
        }
    }
    return any;
}

static void list_files(const farm *all)
{
    for (const variant *own = all->variants; own < all->variants + all->count; own++) {
        for (int index = 0; index < count_named(own) + own->videos.count; index++) {
            fputs(index < count_named(own) ? own->to.list[index].pattern : own->videos.list[index - count_named(own)],
                  stdout);
            for (int key = 0; key < own->settings.count; key++) {
                printf("\t%s", own->settings.list[key]);
            }
            putchar('\n');
        }
        for (int index = 0; index < count_named(own); index++) {
            warn_of_stale_frames(&own->to, &own->to.list[index]);
        }
    }
    if (all->count > 1) {
        puts(all->sheet);
    }
}

/* STAGES if all is done. */
static stage first_stage_needed(const farm *all)
{
    bool finished = sheet_is_done(all);
    for (const variant *own = all->variants; own < all->variants + all->count; own++) {
        for (int index = 0; index < own->videos.count; index++) {
            finished &= output_is_done(own, 1, own->videos.list[index]);
        }
    }
    return count_missing(all) > 0 ? SIMULATE : finished ? STAGES : FINISH;
}

static int do_what_is_missing(farm *all, stage first)
{
    const options *given = all->given;
    if (readlink("/proc/self/exe", all->program, sizeof all->program - 1) < 0) {
        return complain(EXIT_FAILED, "cannot find the program's own file: %s", strerror(errno));
    }
    if (check_writable(all) != EXIT_DONE || make_log_folder(all) != EXIT_DONE) {
        return EXIT_FAILED;
    }
    all->on_slurm = given->local == 0 && has_slurm();
    all->jobs = given->jobs != NULL ? all->jobs : (all->on_slurm ? DEFAULT_SLURM_JOBS : (usable_cores() + 3) / 4);
    all->jobs = all->jobs < all->frames ? all->jobs : all->frames;
    catch_signals();
    int status = launch(all, first);
    refresh_nfs_cache(all);
    bool unchanged = true;
    for (const variant *own = all->variants; own < all->variants + all->count; own++) {
        status = report_missing(all, own) ? EXIT_FAILED : status;
        unchanged &= inputs_are_unchanged(own);
    }
    if (!sheet_is_done(all)) {
        status = complain(EXIT_FAILED, "%s was not written", all->sheet);
    }
    if (!unchanged) {
        status = complain(EXIT_FAILED, "a file that the scene reads has changed during the run");
    }
    close_logs(all, status != EXIT_DONE);
    return status == EXIT_DONE ? status : complain(status, "the same command again does only what is missing");
}

static int run_coordinator(farm *all)
{
    const options *given = all->given;
    int status = given->jobs != NULL ? read_count("--jobs", given->jobs, 1, &all->jobs) : EXIT_DONE;
    status = status == EXIT_DONE ? check_files(all) : status;
    const stage first = status == EXIT_DONE ? first_stage_needed(all) : STAGES;
    status = first < STAGES ? do_what_is_missing(all, first) : status;
    if (status == EXIT_DONE && given->quiet == 0) {
        list_files(all);
    }
    return status;
}

int farm_command(const options *given)
{
    farm all = {.given = given};
    int status = plan_farm(&all);
    if (status == EXIT_DONE) {
        status = given->job != NULL ? run_worker(&all) : run_coordinator(&all);
    }
    free_farm(&all);
    return status;
}
