/* Closes in on the goals, first in coarse runs and then in full ones. Each stage steps by the closed forms for as long
 * as that helps, and leaves the rest to BOBYQA. */
#include "fit.h"

#include <math.h>
#include <nlopt.h>
#include <stdlib.h>

#define AIM_FOR_FIRE 0.6 /* of the tolerance */
#define AIM_FOR_PARTICLES 0.15
#define REACH 16        /* with no range, a key may grow or shrink this many times */
#define NOTHING_FOUND 6 /* the miss of a run in which there was nothing to measure */
#define LEAST_RATIO 0.02
#define MOST_STEPS_BY_FORMS 3

typedef struct stage {
    search *all;
    bool coarse;
    int last_run;
    int status;
    nlopt_opt optimiser;
    double nearest; /* the least sum of squared misses so far, with its knobs and measures */
    double values[MOST_KNOBS], found[MOST_KNOBS];
    bool met;
} stage;

double miss_of(const goal *own)
{
    return isnan(own->found) ? NOTHING_FOUND : (own->found - own->wanted) / own->scale;
}

/* By its logarithm, so that a power law gives a parabola; and on in a straight line where that would end. */
static double graded(const goal *own)
{
    if (own->wanted == 0 || isnan(own->found)) {
        return miss_of(own);
    }
    const double ratio = own->found / own->wanted;
    return ratio > LEAST_RATIO ? log(ratio) : log(LEAST_RATIO) + ratio / LEAST_RATIO - 1;
}

int tuned_text(const search *own, const char *text, char **tuned)
{
    strings settings = {0};
    for (int index = 0; index < own->knob_count; index++) {
        add_setting(&settings, &own->knobs[index]);
    }
    wick_error error = {WICK_OUT_OF_MEMORY, "out of memory"};
    const bool edited = !settings.failed && edit_text(own->given.subject, text, settings.list, tuned, &error);
    free_list(settings.list);
    return edited ? EXIT_DONE : complain_of(&error);
}

static int survey_knobs(search *all, bool coarse)
{
    options given = all->given;
    char *text = NULL;
    survey fine = {0};
    survey rough = {0};
    int status = tuned_text(all, all->given.text, &text);
    given.text = text;
    status = status == EXIT_DONE ? plan_survey(&given, NULL, &fine) : status;
    survey *taken = &fine;
    if (status == EXIT_DONE && coarse && fine.has_fire) {
        char setting[64];
        snprintf(setting, sizeof setting, "fire.voxel_size=%.9g", 2 * number_in(fine.in.scene, "fire.voxel_size"));
        status = plan_survey(&given, (const char *const[]){setting, NULL}, &rough);
        taken = &rough;
    }
    status = status == EXIT_DONE ? take_survey(&given, NULL, !coarse, all->play, taken) : status;
    for (goal *one = all->goals; one < all->goals + all->goal_count && status == EXIT_DONE; one++) {
        one->found = one->measure < taken->count ? taken->measures[one->measure].value : (double)NAN;
        one->scale = one->scale > 0 ? one->scale : fabs(one->found) > 0 ? fabs(one->found) : 1;
    }
    free_survey(&rough);
    free_survey(&fine);
    free(text);
    return status;
}

static void show_run(const search *all, bool coarse)
{
    fprintf(stderr, "%3d %-6s", all->runs, coarse ? "coarse" : "full");
    for (int index = 0; index < all->knob_count; index++) {
        fprintf(stderr, " %s=%-8g", all->knobs[index].name, all->knobs[index].value);
    }
    fputs(" gives", stderr);
    for (const goal *one = all->goals; one < all->goals + all->goal_count; one++) {
        fprintf(stderr, isnan(one->found) ? " no %s" : " %s %.4g", all->plan->measures[one->measure].of->name,
                one->found);
    }
    fputc('\n', stderr);
}

static bool is_over(const stage *own)
{
    return own->met || own->status != EXIT_DONE || own->all->runs >= own->last_run;
}

static void go_to_nearest(const stage *own)
{
    for (int index = 0; index < MOST_KNOBS; index++) {
        own->all->knobs[index].value = own->values[index];
        own->all->goals[index].found = own->found[index];
    }
}

static bool is_at_nearest(const stage *own)
{
    bool same = own->nearest < HUGE_VAL;
    for (int index = 0; index < own->all->knob_count; index++) {
        same &= own->all->knobs[index].value == own->values[index];
    }
    return same;
}

/* Gives the sum of squared misses. */
static double try_knobs(stage *own)
{
    search *all = own->all;
    if (is_over(own) || is_at_nearest(own)) {
        return own->nearest;
    }
    own->status = survey_knobs(all, own->coarse);
    all->runs++;
    if (own->status != EXIT_DONE) {
        return own->nearest;
    }
    if (all->given.quiet == 0) {
        show_run(all, own->coarse);
    }
    double sum = 0;
    own->met = true;
    for (const goal *one = all->goals; one < all->goals + all->goal_count; one++) {
        sum += graded(one) * graded(one);
        own->met &= fabs(miss_of(one)) <= one->tolerance * (all->plan->has_fire ? AIM_FOR_FIRE : AIM_FOR_PARTICLES);
    }
    if (sum < own->nearest || own->met) {
        own->nearest = sum;
        for (int index = 0; index < MOST_KNOBS; index++) {
            own->values[index] = all->knobs[index].value;
            own->found[index] = all->goals[index].found;
        }
    }
    return sum;
}

/* Each goal turns the first free knob for which it has a form. */
static void step_by_forms(search *all)
{
    bool turned[MOST_KNOBS] = {false};
    for (const goal *one = all->goals; one < all->goals + all->goal_count; one++) {
        for (int index = 0; index < all->knob_count; index++) {
            const double value = value_by_closed_form(&all->knobs[index], all->plan->in.scene,
                                                      &all->plan->measures[one->measure], one->found, one->wanted);
            if (!turned[index] && isfinite(value)) {
                turn_knob(&all->knobs[index], value);
                turned[index] = true;
                break;
            }
        }
    }
}

static void find_range(knob *own)
{
    const bool positive = own->least >= 0 && own->value > 0;
    const double larger = fmax(fabs(own->value), fabs(own->first));
    const double reach = REACH * (larger > 0 ? larger : 1);
    own->low = own->ranged ? own->least : fmax(own->least, positive ? own->value / REACH : -reach);
    own->high = own->ranged ? own->most : fmin(own->most, positive ? own->value * REACH : reach);
}

/* The optimiser sees each range as 0 to 1, by its logarithm if it is positive. */
static double place_of(const knob *own, double value)
{
    const double place =
        own->low > 0 ? log(value / own->low) / log(own->high / own->low) : (value - own->low) / (own->high - own->low);
    return fmin(fmax(place, 0), 1);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): NLopt fixes the type */
static double try_places(unsigned count, const double *places, double *gradient, void *context)
{
    (void)gradient;
    stage *own = context;
    for (unsigned index = 0; index < count; index++) {
        knob *one = &own->all->knobs[index];
        turn_knob(one, one->low > 0 ? one->low * pow(one->high / one->low, places[index])
                                    : one->low + (one->high - one->low) * places[index]);
    }
    const double sum = try_knobs(own);
    if (is_over(own)) {
        nlopt_force_stop(own->optimiser);
    }
    return sum;
}

static void optimise(stage *own, double first_step)
{
    const search *all = own->all;
    double places[MOST_KNOBS];
    for (int index = 0; index < all->knob_count; index++) {
        places[index] = place_of(&all->knobs[index], all->knobs[index].value);
    }
    own->optimiser = nlopt_create(NLOPT_LN_BOBYQA, (unsigned)all->knob_count);
    if (own->optimiser == NULL) {
        own->status = out_of_memory();
        return;
    }
    nlopt_set_min_objective(own->optimiser, try_places, own);
    nlopt_set_lower_bounds1(own->optimiser, 0);
    nlopt_set_upper_bounds1(own->optimiser, 1);
    nlopt_set_initial_step1(own->optimiser, first_step);
    nlopt_set_xtol_abs1(own->optimiser, all->plan->has_fire ? 2e-3 : 1e-5);
    nlopt_set_maxeval(own->optimiser, 4 * own->last_run);
    double least = 0;
    if (nlopt_optimize(own->optimiser, places, &least) == NLOPT_OUT_OF_MEMORY) {
        own->status = out_of_memory();
    }
    nlopt_destroy(own->optimiser);
}

static int run_stage(search *all, bool coarse, int last_run)
{
    stage own = {all, coarse, last_run, EXIT_DONE, .nearest = HUGE_VAL};
    try_knobs(&own);
    for (int step = 0; step < MOST_STEPS_BY_FORMS && !is_over(&own) && is_at_nearest(&own); step++) {
        step_by_forms(all);
        try_knobs(&own);
    }
    go_to_nearest(&own);
    for (int index = 0; index < all->knob_count && coarse; index++) {
        find_range(&all->knobs[index]);
    }
    if (!is_over(&own)) {
        optimise(&own, coarse ? 0.2 : 0.08);
    }
    go_to_nearest(&own);
    return own.status;
}

int run_search(search *own)
{
    const int most_runs = own->plan->has_fire ? 15 + 10 * own->knob_count : 60 * own->knob_count;
    for (int index = 0; index < own->knob_count; index++) {
        turn_knob(&own->knobs[index], own->knobs[index].value);
    }
    const int status = run_stage(own, true, most_runs / 2);
    return status == EXIT_DONE ? run_stage(own, false, most_runs) : status;
}
