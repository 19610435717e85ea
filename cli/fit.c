/* `wick fit` */
#include "overwrites.h"
#include "player.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct fit_job {
    player play; /* first, since the callbacks' context is this */
    input in;
    strings paths, settings;
    wick_fit_key keys[WICK_MOST_FIT_KEYS];
    wick_fit_target targets[WICK_MOST_FIT_KEYS];
    int key_count, target_count, runs;
} fit_job;

static bool read_number(const char *text, size_t length, double *number)
{
    char alone[64];
    char *end = NULL;
    snprintf(alone, sizeof alone, "%.*s", (int)length, text);
    *number = strtod(alone, &end);
    return end != alone && *end == '\0' && isfinite(*number);
}

static int read_keys_and_targets(const options *given, fit_job *job)
{
    for (int index = 0; index < job->key_count; index++) {
        const char *text = given->tuned[index];
        const char *range = text + strcspn(text, "=");
        const char *dots = strstr(range, "..");
        wick_fit_key *key = &job->keys[index];
        if (*range == '=' && (dots == NULL || !read_number(range + 1, (size_t)(dots - range - 1), &key->low) ||
                              !read_number(dots + 2, strlen(dots + 2), &key->high) || key->low >= key->high)) {
            return complain(EXIT_BAD_INPUT, "--tune %s: expected KEY or KEY=LOW..HIGH, with LOW below HIGH", text);
        }
        key->path = add_string(&job->paths, "%.*s", (int)(range - text), text);
    }
    for (int index = 0; index < job->target_count; index++) {
        const char *text = given->wanted[index];
        const char *equals = strrchr(text, '=');
        if (equals == NULL || !read_number(equals + 1, strlen(equals + 1), &job->targets[index].wanted)) {
            return complain(EXIT_BAD_INPUT, "--want %s: expected MEASURE=NUMBER, as in fire.height=1.5", text);
        }
        job->targets[index].path = add_string(&job->paths, "%.*s", (int)(equals - text), text);
    }
    return job->paths.failed ? out_of_memory() : EXIT_DONE;
}

/* The scene's own file is the one input that may be the output: the tuned scene keeps all its text but those numbers.
 * The files that it names must be found from there too. */
static int check_output(const options *given, const input *in)
{
    const char *path = given->outputs[0];
    file_uses uses = {0};
    note_assets(&uses, in);
    note_file(&uses, path, OUTPUT);
    const int status = refuse_overwrites(&uses);
    wick_error error;
    if (status != EXIT_DONE || wick_check_writable(path, &error) != WICK_OK) {
        return status != EXIT_DONE ? status : report_error(&error);
    }
    const wick_loader loader = wick_file_loader(path);
    wick_scene_text moved = scene_text_of(given, in);
    wick_scene *scene = NULL;
    moved.name = path;
    moved.loader = &loader;
    if (wick_scene_read(&moved, &scene, &error) != WICK_OK) {
        return complain(report_error(&error), "write the tuned scene beside %s", given->scene_name);
    }
    wick_scene_destroy(scene);
    return EXIT_DONE;
}

static void print_run(void *context, int run, bool coarse)
{
    fit_job *job = context;
    job->runs = run;
    clear_progress(&job->play.bar);
    job->play.bar = start_progress(job->play.bar.frames, job->play.quiet);
    if (job->play.quiet) {
        return;
    }
    fprintf(stderr, "%3d %-6s", run, coarse ? "coarse" : "full");
    for (const wick_fit_key *key = job->keys; key < job->keys + job->key_count; key++) {
        fprintf(stderr, " %s=%-8g", key->path, key->value);
    }
    fputs(" gives", stderr);
    for (const wick_fit_target *one = job->targets; one < job->targets + job->target_count; one++) {
        fprintf(stderr, isnan(one->measured) ? " no %s" : " %s %.4g", strrchr(one->path, '.') + 1, one->measured);
    }
    fputc('\n', stderr);
}

static void print_result(const fit_job *job)
{
    for (const wick_fit_key *key = job->keys; key < job->keys + job->key_count; key++) {
        printf("%s: %.12g (was %.6g)\n", key->path, key->value, key->initial);
    }
    for (const wick_fit_target *one = job->targets; one < job->targets + job->target_count; one++) {
        printf("%s: ", one->path);
        isnan(one->measured) ? printf("none")
                             : printf("%.4g%s%s", one->measured, *one->unit != '\0' ? " " : "", one->unit);
        printf(" (wanted %g)\n", one->wanted);
    }
    printf("%d runs\n", job->runs);
}

static int report_unmet_targets(const fit_job *job, const char *path)
{
    int status = EXIT_DONE;
    for (const wick_fit_target *one = job->targets; one < job->targets + job->target_count; one++) {
        if (!one->met) {
            status = complain(EXIT_FAILED, "%s=%g was not reached within %g%%; the nearest result, %.4g, is in %s",
                              one->path, one->wanted, 100 * one->tolerance, one->measured, path);
        }
    }
    bool limited = false;
    for (const wick_fit_key *key = job->keys; key < job->keys + job->key_count && status != EXIT_DONE; key++) {
        if (key->bound != 0) {
            complain(status, "%s is at its %s limit, %g%s", key->path, key->bound < 0 ? "lower" : "upper", key->value,
                     key->can_widen ? "; a wider KEY=LOW..HIGH may help" : "");
            limited = true;
        }
    }
    return status == EXIT_DONE || limited ? status : complain(status, "no key is at its limit; try tuning another");
}

/* The values go into the scene as it is now, which keeps what was saved during the search. */
static int save(const options *given, const fit_job *job, uint64_t before)
{
    const char *path = given->outputs[0];
    struct stat now = {0};
    struct stat original = {0};
    const bool in_place = stat(path, &now) == 0 && stat(given->scene_name, &original) == 0 &&
                          now.st_dev == original.st_dev && now.st_ino == original.st_ino;
    if (!in_place && now.st_ino != 0 && file_stamp(path, WITH_INODE) != before) {
        return complain(EXIT_FAILED, "%s was changed during the search, and is left as it is", path);
    }
    char *text = NULL;
    char *tuned = NULL;
    wick_error error;
    bool good = read_scene_text(given->scene_name, &text, &error);
    if (good && strcmp(text, job->in.text) != 0) {
        complain(0, "%s was changed during the search; the change is kept, but was not measured", given->scene_name);
    }
    good =
        good && edit_text(given->scene_name, text, job->settings.list, &tuned, &error) &&
        (in_place ? save_scene(path, tuned, &error) : wick_write_bytes(path, tuned, strlen(tuned), &error) == WICK_OK);
    free(text);
    free(tuned);
    return good ? EXIT_DONE : report_error(&error);
}

static void add_setting(void *settings, const char *setting)
{
    add_string(settings, "%s", setting);
}

static int fit(const options *given, fit_job *job)
{
    const uint64_t before = file_stamp(given->outputs[0], WITH_INODE);
    catch_signals();
    if (!open_player(&job->play, given, &job->in, job->in.last)) {
        return report_run_error(&job->play.error);
    }
    add_strings(&job->settings, given->settings);
    const wick_scene_text text = scene_text_of(given, &job->in);
    const wick_fit_options problem = {sizeof problem, job->keys,         job->key_count,       sizeof *job->keys,
                                      job->targets,   job->target_count, sizeof *job->targets, print_run};
    wick_error error;
    if (wick_fit(&text, &job->play.playback, &problem, add_setting, &job->settings, &error) != WICK_OK) {
        clear_progress(&job->play.bar);
        return report_run_error(&error);
    }
    if (given->quiet == 0) {
        print_result(job);
    }
    const int status = job->settings.failed ? out_of_memory() : save(given, job, before);
    return status == EXIT_DONE ? report_unmet_targets(job, given->outputs[0]) : status;
}

int fit_command(const options *given)
{
    fit_job job = {.key_count = count_of(given->tuned), .target_count = count_of(given->wanted)};
    if (job.key_count == 0 || job.target_count == 0 || count_of(given->outputs) != 1) {
        return complain(EXIT_BAD_INPUT, "fit needs --tune, --want and one -o, as in `wick fit vega-burn --tune "
                                        "particles.burn.gravity.2 --want particles.burn.rise=0.1 -o tuned.yaml`");
    }
    if (job.key_count > WICK_MOST_FIT_KEYS || job.target_count > WICK_MOST_FIT_KEYS) {
        return complain(EXIT_BAD_INPUT, "more than the limit of %d keys or measures", WICK_MOST_FIT_KEYS);
    }
    int status = read_input(given, &job.in);
    status = status == EXIT_DONE ? read_keys_and_targets(given, &job) : status;
    status = status == EXIT_DONE ? check_output(given, &job.in) : status;
    status = status == EXIT_DONE ? fit(given, &job) : status;
    stop_player(&job.play);
    free_input(&job.in);
    free_list(job.paths.list);
    free_list(job.settings.list);
    return status;
}
