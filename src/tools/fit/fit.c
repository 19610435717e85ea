/* Closes in on the targets, first in coarse runs and then in full ones. Each stage steps by the closed forms for as
 * long as that helps, and leaves the rest to BOBYQA (Powell 2009, "The BOBYQA algorithm for bound constrained
 * optimization without derivatives"). */
#include "tools/fit/fit.h"

#include <math.h>
#include <nlopt.h>
#include <stdlib.h>
#include <string.h>

#define AIM_FOR_FIRE 0.6 /* of the tolerance */
#define AIM_FOR_PARTICLES 0.15
#define DEFAULT_RANGE 16   /* with no range, a key may grow or shrink this many times */
#define UNMEASURED_ERROR 6 /* of a run in which there was nothing to measure */
#define LEAST_RATIO 0.02
#define MOST_CLOSED_FORM_STEPS 3

typedef struct stage {
    wk_fit *fit;
    bool coarse;
    int last_run;
    wick_error *error;
    wick_status status;
    nlopt_opt optimizer;
    double best_cost; /* the least so far, with its parameters and quantities */
    double values[WICK_MOST_FIT_KEYS], measured[WICK_MOST_FIT_KEYS];
    bool converged;
} stage;

static double relative_error(const wk_target *own)
{
    return isnan(own->io->measured) ? UNMEASURED_ERROR : (own->io->measured - own->io->wanted) / own->scale;
}

/* A logarithm, so that a power law gives a parabola; and on in a straight line where that would end. */
static double residual(const wk_target *own)
{
    if (own->io->wanted == 0 || isnan(own->io->measured)) {
        return relative_error(own);
    }
    const double ratio = own->io->measured / own->io->wanted;
    return ratio > LEAST_RATIO ? log(ratio) : log(LEAST_RATIO) + ratio / LEAST_RATIO - 1;
}

static void set_measured(wk_target *own, double measured)
{
    own->scale = own->scale > 0 ? own->scale : fabs(measured) > 0 ? fabs(measured) : 1;
    own->io->measured = measured;
    own->io->met = fabs(relative_error(own)) <= own->io->tolerance;
}

static void copy_text(void *context, const char *text)
{
    *(char **)context = strdup(text);
}

/* Replaces the text by one with its settings written in, which is `*copy`, for the caller to free. */
static wick_status apply_settings(wick_scene_text *text, char **copy, wick_error *error)
{
    WK_TRY(wick_edit_text(text, copy_text, copy, error));
    if (*copy == NULL) {
        return WK_NO_MEMORY(error);
    }
    *text = (wick_scene_text){sizeof *text, text->name, *copy, strlen(*copy), NULL, 0, text->loader, text->allocator};
    return WICK_OK;
}

static wick_status measure_parameters(wk_fit *fit, bool coarse, wick_error *error)
{
    wk_playback play = fit->play;
    wk_settings settings = {0};
    wk_measurement trial = {0};
    char *text = NULL;
    wk_parameter_settings(fit, &settings);
    play.text.settings = settings.list;
    play.text.setting_count = settings.count;
    wick_status status = settings.failed ? WK_NO_MEMORY(error) : apply_settings(&play.text, &text, error);
    wk_free_settings(&settings);
    status = status == WICK_OK ? wk_plan_measurement(&trial, &play, &settings, error) : status;
    if (status == WICK_OK && coarse && trial.has_fire) {
        wk_add_setting(&settings, "fire.voxel_size=%.9g", 2 * wk_key_number(trial.scene, "fire.voxel_size"));
        wk_free_measurement(&trial);
        trial = (wk_measurement){0};
        status = wk_plan_measurement(&trial, &play, &settings, error);
    }
    status = status == WICK_OK ? wk_run_measurement(&trial, &play, !coarse, error) : status;
    for (wk_target *one = fit->targets; one < fit->targets + fit->options.target_count && status == WICK_OK; one++) {
        set_measured(one, one->quantity < trial.facts.quantity_count ? trial.quantities[one->quantity].facts.value
                                                                     : (double)NAN);
    }
    wk_free_measurement(&trial);
    free(text);
    return status;
}

static bool is_over(const stage *own)
{
    return own->converged || own->status != WICK_OK || own->fit->runs >= own->last_run;
}

static void restore_best(const stage *own)
{
    for (int index = 0; index < own->fit->options.key_count; index++) {
        own->fit->parameters[index].io->value = own->values[index];
    }
    for (int index = 0; index < own->fit->options.target_count; index++) {
        set_measured(&own->fit->targets[index], own->measured[index]);
    }
}

static bool is_at_best(const stage *own)
{
    bool same = own->best_cost < HUGE_VAL;
    for (int index = 0; index < own->fit->options.key_count; index++) {
        same &= own->fit->parameters[index].io->value == own->values[index];
    }
    return same;
}

/* The cost is the sum of the squared residuals. */
static double evaluate(stage *own)
{
    wk_fit *fit = own->fit;
    if (is_over(own) || is_at_best(own)) {
        return own->best_cost;
    }
    own->status = measure_parameters(fit, own->coarse, own->error);
    fit->runs++;
    if (own->status != WICK_OK) {
        return own->best_cost;
    }
    if (fit->options.after_run != NULL) {
        fit->options.after_run(fit->play.options.context, fit->runs, own->coarse);
    }
    const double aim = fit->plan.has_fire ? AIM_FOR_FIRE : AIM_FOR_PARTICLES;
    double cost = 0;
    own->converged = true;
    for (const wk_target *one = fit->targets; one < fit->targets + fit->options.target_count; one++) {
        cost += residual(one) * residual(one);
        own->converged &= fabs(relative_error(one)) <= one->io->tolerance * aim;
    }
    if (cost < own->best_cost || own->converged) {
        own->best_cost = cost;
        for (int index = 0; index < fit->options.key_count; index++) {
            own->values[index] = fit->parameters[index].io->value;
        }
        for (int index = 0; index < fit->options.target_count; index++) {
            own->measured[index] = fit->targets[index].io->measured;
        }
    }
    return cost;
}

/* Each target sets the first free parameter for which it has a form. */
static void step_by_closed_forms(wk_fit *fit)
{
    bool taken[WICK_MOST_FIT_KEYS] = {false};
    for (const wk_target *target = fit->targets; target < fit->targets + fit->options.target_count; target++) {
        for (int index = 0; index < fit->options.key_count; index++) {
            const wk_parameter *one = &fit->parameters[index];
            const double value =
                wk_solve_closed_form(one, fit->plan.scene, &fit->plan.quantities[target->quantity], target->io);
            if (!taken[index] && isfinite(value)) {
                wk_set_parameter(one, value);
                taken[index] = true;
                break;
            }
        }
    }
}

static void choose_bounds(wk_parameter *own)
{
    const double value = own->io->value;
    const bool positive = own->least >= 0 && value > 0;
    const double larger = fmax(fabs(value), fabs(own->io->initial));
    const double reach = DEFAULT_RANGE * (larger > 0 ? larger : 1);
    own->low = own->ranged ? own->least : fmax(own->least, positive ? value / DEFAULT_RANGE : -reach);
    own->high = own->ranged ? own->most : fmin(own->most, positive ? value * DEFAULT_RANGE : reach);
}

/* The optimizer sees each range as 0 to 1, by its logarithm if it is positive. */
static double normalize(const wk_parameter *own)
{
    const double value = own->io->value;
    const double x =
        own->low > 0 ? log(value / own->low) / log(own->high / own->low) : (value - own->low) / (own->high - own->low);
    return fmin(fmax(x, 0), 1);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): NLopt fixes the type */
static double objective(unsigned count, const double *x, double *gradient, void *context)
{
    (void)gradient;
    stage *own = context;
    for (unsigned index = 0; index < count; index++) {
        const wk_parameter *one = &own->fit->parameters[index];
        wk_set_parameter(one, one->low > 0 ? one->low * pow(one->high / one->low, x[index])
                                           : one->low + (one->high - one->low) * x[index]);
    }
    const double cost = evaluate(own);
    if (is_over(own)) {
        nlopt_force_stop(own->optimizer);
    }
    return cost;
}

static void minimize(stage *own, double first_step)
{
    double x[WICK_MOST_FIT_KEYS];
    for (int index = 0; index < own->fit->options.key_count; index++) {
        x[index] = normalize(&own->fit->parameters[index]);
    }
    own->optimizer = nlopt_create(NLOPT_LN_BOBYQA, (unsigned)own->fit->options.key_count);
    if (own->optimizer == NULL) {
        own->status = WK_NO_MEMORY(own->error);
        return;
    }
    nlopt_set_min_objective(own->optimizer, objective, own);
    nlopt_set_lower_bounds1(own->optimizer, 0);
    nlopt_set_upper_bounds1(own->optimizer, 1);
    nlopt_set_initial_step1(own->optimizer, first_step);
    nlopt_set_xtol_abs1(own->optimizer, own->fit->plan.has_fire ? 2e-3 : 1e-5);
    nlopt_set_maxeval(own->optimizer, 4 * own->last_run);
    if (nlopt_optimize(own->optimizer, x, &(double){0}) == NLOPT_OUT_OF_MEMORY) {
        own->status = WK_NO_MEMORY(own->error);
    }
    nlopt_destroy(own->optimizer);
}

static wick_status run_stage(wk_fit *fit, bool coarse, int last_run, wick_error *error)
{
    stage own = {fit, coarse, last_run, error, .best_cost = HUGE_VAL};
    evaluate(&own);
    for (int step = 0; step < MOST_CLOSED_FORM_STEPS && !is_over(&own) && is_at_best(&own); step++) {
        step_by_closed_forms(fit);
        evaluate(&own);
    }
    restore_best(&own);
    for (int index = 0; index < fit->options.key_count && coarse; index++) {
        choose_bounds(&fit->parameters[index]);
    }
    if (!is_over(&own)) {
        minimize(&own, coarse ? 0.2 : 0.08);
    }
    restore_best(&own);
    return own.status;
}

static wick_status search(wk_fit *fit, wk_settings *settings, wick_error *error)
{
    WK_TRY(wk_plan_measurement(&fit->plan, &fit->play, settings, error));
    WK_TRY(wk_resolve_fit(fit, error));
    const int most_runs = fit->plan.has_fire ? 15 + 10 * fit->options.key_count : 60 * fit->options.key_count;
    WK_TRY(run_stage(fit, true, most_runs / 2, error));
    WK_TRY(run_stage(fit, false, most_runs, error));
    for (const wk_parameter *one = fit->parameters; one < fit->parameters + fit->options.key_count; one++) {
        const double value = one->io->value;
        one->io->bound = value <= one->low + 1e-3 * fabs(one->low)     ? -1
                         : value >= one->high - 1e-3 * fabs(one->high) ? 1
                                                                       : 0;
        one->io->can_widen = one->io->bound != 0 && value > one->key.low && value < one->key.high;
    }
    wk_parameter_settings(fit, settings);
    return settings->failed ? WK_NO_MEMORY(error) : WICK_OK;
}

wick_status wick_fit(const wick_scene_text *text, const wick_playback *playback, const wick_fit_options *options,
                     wick_text_sink *sink, void *context, wick_error *error)
{
    wk_fit fit = {0};
    const wick_fit_options *known = &fit.options;
    WK_TRY(wk_start_playback(&fit.play, text, playback, error));
    WK_TRY(WK_COPY_OPTIONS(wick_fit_options, after_run, &fit.options, options, error));
    if (known->keys == NULL || known->key_count < 1 || known->key_stride < offsetof(wick_fit_key, can_widen) + 1 ||
        known->targets == NULL || known->target_count < 1 ||
        known->target_stride < offsetof(wick_fit_target, met) + 1) {
        return WK_FAIL(error, WICK_BAD_INPUT, "wick_fit_options needs keys and targets, with their counts and strides");
    }
    if (known->key_count > WICK_MOST_FIT_KEYS || known->target_count > WICK_MOST_FIT_KEYS) {
        return WK_FAIL(error, WICK_BAD_INPUT, "more than the limit of %d keys or measures", WICK_MOST_FIT_KEYS);
    }
    char *copy = NULL;
    wk_settings settings = {0};
    wick_status status = apply_settings(&fit.play.text, &copy, error);
    status = status == WICK_OK ? search(&fit, &settings, error) : status;
    for (int index = 0; index < settings.count && status == WICK_OK && sink != NULL; index++) {
        sink(context, settings.list[index]);
    }
    wk_free_settings(&settings);
    wk_free_measurement(&fit.plan);
    free(copy);
    return status;
}
