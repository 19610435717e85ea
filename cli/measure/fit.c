/* `wick fit`: reads what is wanted, has it searched for, and writes the tuned scene. */
#include "fit.h"
#include "overwrites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int read_wishes(const options *given, search *own)
{
    own->knob_count = count_of(given->tuned);
    own->goal_count = count_of(given->wanted);
    int status = EXIT_DONE;
    for (int index = 0; index < own->knob_count && status == EXIT_DONE; index++) {
        const knob *one = &own->knobs[index];
        status = read_knob(given->tuned[index], own->plan->in.scene, &own->knobs[index]);
        for (const knob *other = own->knobs; other < one && status == EXIT_DONE; other++) {
            if (strcmp(other->key.path, one->key.path) == 0 &&
                (other->component == one->component || other->whole_list || one->whole_list)) {
                status = complain(EXIT_BAD_INPUT, "--tune %s: it is tuned twice", one->name);
            }
        }
    }
    for (int index = 0; index < own->goal_count && status == EXIT_DONE; index++) {
        status = read_goal(given->wanted[index], own->plan, &own->goals[index]);
    }
    return status;
}

/* The scene's own file is the one input that may be the output: the tuned scene keeps all its text but those numbers.
 */
static int keep_assets(const search *own)
{
    file_uses uses = {0};
    note_assets(&uses, &own->plan->in);
    note_output(&uses, own->given.outputs[0]);
    return refuse_overwrites(&uses);
}

/* Before any time is spent: the files that the scene names must be found from the tuned one too. */
static int check_output(const search *own)
{
    options moved = own->given;
    input in = {0};
    wick_error error;
    moved.subject = own->given.outputs[0];
    if (wick_check_writable(moved.subject, &error) != WICK_OK) {
        return complain_of(&error);
    }
    const int status = read_input(&moved, &in);
    free_input(&in);
    return status == EXIT_DONE ? status : complain(status, "write the tuned scene beside %s", own->given.subject);
}

static void print_result(const search *own)
{
    for (const knob *one = own->knobs; one < own->knobs + own->knob_count; one++) {
        printf("%s: %.12g (was %.6g)\n", one->name, one->value, one->first);
    }
    for (const goal *one = own->goals; one < own->goals + own->goal_count; one++) {
        const measure *of = &own->plan->measures[one->measure];
        printf("%s: ", of->path);
        isnan(one->found) ? printf("none")
                          : printf("%.4g%s%s", one->found, *of->of->unit != '\0' ? " " : "", of->of->unit);
        printf(" (wanted %g)\n", one->wanted);
    }
    printf("%d runs\n", own->runs);
}

static int tell_of_misses(const search *own)
{
    int status = EXIT_DONE;
    for (const goal *one = own->goals; one < own->goals + own->goal_count; one++) {
        if (fabs(miss_of(one)) > one->tolerance) {
            status = complain(EXIT_FAILED, "%s=%g was not reached within %g%%; the nearest result, %.4g, is in %s",
                              own->plan->measures[one->measure].path, one->wanted, 100 * one->tolerance, one->found,
                              own->given.outputs[0]);
        }
    }
    bool limited = false;
    for (const knob *one = own->knobs; one < own->knobs + own->knob_count && status != EXIT_DONE; one++) {
        const bool low = one->value <= one->low + 1e-3 * fabs(one->low);
        if (low || one->value >= one->high - 1e-3 * fabs(one->high)) {
            const bool keys_own = one->value <= one->key.low || one->value >= one->key.high;
            complain(status, "%s is at its %s limit, %g%s", one->name, low ? "lower" : "upper", one->value,
                     keys_own ? "" : "; a wider KEY=LOW..HIGH may help");
            limited = true;
        }
    }
    return status == EXIT_DONE || limited ? status : complain(status, "no key is at its limit; try tuning another");
}

static int read_with_settings(const options *given, char **text)
{
    char *plain = NULL;
    wick_error error;
    const bool read =
        read_subject(given->subject, &plain, &error) && edit_text(given->subject, plain, given->settings, text, &error);
    free(plain);
    return read ? EXIT_DONE : complain_of(&error);
}

/* The values go into the scene as it is now, which keeps what was saved during the search. */
static int save(const options *given, const search *own, const struct stat *before)
{
    const char *path = given->outputs[0];
    struct stat now = {0};
    struct stat subject = {0};
    const bool in_place = stat(path, &now) == 0 && stat(given->subject, &subject) == 0 &&
                          now.st_dev == subject.st_dev && now.st_ino == subject.st_ino;
    if (!in_place && now.st_ino != 0 && !is_unchanged(before, &now)) {
        return complain(EXIT_FAILED, "%s was changed during the search, and is left as it is", path);
    }
    char *text = NULL;
    char *tuned = NULL;
    wick_error error;
    int status = read_with_settings(given, &text);
    if (text != NULL && own->given.text != NULL && strcmp(text, own->given.text) != 0) {
        complain(0, "%s was changed during the search; the change is kept, but was not measured", given->subject);
    }
    status = status == EXIT_DONE ? tuned_text(own, text, &tuned) : status;
    if (status == EXIT_DONE && !(in_place ? save_scene(path, tuned, &error)
                                          : wick_write_bytes(path, tuned, strlen(tuned), &error) == WICK_OK)) {
        status = complain_of(&error);
    }
    free(text);
    free(tuned);
    return status;
}

static int fit(const options *given, search *own)
{
    struct stat before = {0};
    stat(given->outputs[0], &before);
    catch_signals();
    int status = start_player(own->play, given, &own->plan->in, 1) ? run_search(own) : complain_of_player(own->play);
    if (status == EXIT_DONE && given->quiet == 0) {
        print_result(own);
    }
    status = status == EXIT_DONE ? save(given, own, &before) : status;
    return status == EXIT_DONE ? tell_of_misses(own) : status;
}

int fit_command(const options *given)
{
    if (given->tuned == NULL || given->wanted == NULL || count_of(given->outputs) != 1) {
        return complain(EXIT_BAD_INPUT, "fit needs --tune, --want and one -o, as in `wick fit vega-burn --tune "
                                        "particles.burn.gravity.2 --want particles.burn.rise=0.1 -o tuned.yaml`");
    }
    if (count_of(given->tuned) > MOST_KNOBS || count_of(given->wanted) > MOST_KNOBS) {
        return complain(EXIT_BAD_INPUT, "more than the limit of %d keys or measures", MOST_KNOBS);
    }
    char *text = NULL;
    survey plan = {0};
    player play = {.events = true};
    search own = {.given = *given, .play = &play, .plan = &plan};
    int status = check_command(&(options){.subject = given->subject, .settings = given->settings, .quiet = 1});
    status = status == EXIT_DONE ? read_with_settings(given, &text) : status;
    own.given.text = text;
    own.given.settings = NULL;
    status = status == EXIT_DONE ? plan_survey(&own.given, NULL, &plan) : status;
    status = status == EXIT_DONE ? read_wishes(given, &own) : status;
    status = status == EXIT_DONE ? keep_assets(&own) : status;
    status = status == EXIT_DONE ? check_output(&own) : status;
    status = status == EXIT_DONE ? fit(given, &own) : status;
    stop_player(&play);
    free_survey(&plan);
    free(text);
    return status;
}
