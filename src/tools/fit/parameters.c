/* A fit's keys and targets, found in the scene and written back as settings. */
#include "tools/fit/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A fire's quantities differ by about this much between two seeds. */
#define FIRE_TOLERANCE 0.05
#define PARTICLE_TOLERANCE 0.02

#define CANNOT_TUNE(format, ...) WK_FAIL(error, WICK_BAD_INPUT, "cannot tune %.300s: " format, __VA_ARGS__)

/* The path may end in the index of one of the key's numbers. */
static wick_status find_key(const wick_scene *scene, wk_parameter *own, wick_error *error)
{
    const char *path = own->io->path;
    const char *dot = strrchr(path, '.');
    own->key.size = sizeof own->key;
    own->whole_list = wick_scene_key(scene, path, &own->key, NULL) == WICK_OK;
    if (own->whole_list || dot == NULL || dot[1] == '\0' || dot[1 + strspn(dot + 1, "0123456789")] != '\0') {
        return wick_scene_key(scene, path, &own->key, error);
    }
    char list[WICK_LONGEST_PATH];
    snprintf(list, sizeof list, "%.*s", (int)(dot - path), path);
    WK_TRY(wick_scene_key(scene, list, &own->key, error));
    const long component = strtol(dot + 1, NULL, 10);
    if (component >= own->key.count) {
        return CANNOT_TUNE("%s has %d number%s, counted from 0", path, list, own->key.count,
                           own->key.count > 1 ? "s" : "");
    }
    own->component = (int)component;
    return WICK_OK;
}

static wick_status resolve_parameter(const wick_scene *scene, wk_parameter *own, wick_error *error)
{
    wick_fit_key *io = own->io;
    const wick_key *key = &own->key;
    WK_TRY(find_key(scene, own, error));
    if (key->kind != WICK_NUMBERS && key->kind != WICK_WHOLE_NUMBERS) {
        return CANNOT_TUNE("only numbers can be tuned", io->path);
    }
    if (key->outdates != WICK_SIMULATION) {
        return CANNOT_TUNE("it changes only the look, which no measure sees", io->path);
    }
    if (key->keyed) {
        return CANNOT_TUNE("it changes over time; only a constant can be tuned", io->path);
    }
    if (own->whole_list && key->count > 1 && (key->listed || !key->given)) {
        return CANNOT_TUNE("name one of its numbers, from %s.0 to %s.%d", io->path, io->path, io->path, key->count - 1);
    }
    own->ranged = io->low != 0 || io->high != 0;
    if (own->ranged && !(key->low <= io->low && io->low < io->high && io->high <= key->high)) {
        return CANNOT_TUNE("the key takes numbers from %g to %g, and a range must rise within them", io->path, key->low,
                           key->high);
    }
    own->least = own->ranged ? io->low : key->low;
    own->most = own->ranged ? io->high : key->high;
    io->initial = key->numbers[own->component];
    wk_set_parameter(own, io->initial);
    return WICK_OK;
}

static wick_status resolve_target(const wk_measurement *plan, wk_target *own, wick_error *error)
{
    const char *path = own->io->path;
    for (int index = 1; index < plan->facts.quantity_count; index++) {
        const char *const two[] = {plan->quantities[own->quantity].facts.path, plan->quantities[index].facts.path};
        own->quantity = strcmp(path, two[1]) == 0 || wick_nearest_name(path, two, 2) == 1 ? index : own->quantity;
    }
    const wick_quantity *nearest = &plan->quantities[own->quantity].facts;
    if (strcmp(path, nearest->path) != 0) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%.400s: the scene has no such measure; did you mean \"%.400s\"?", path,
                       nearest->path);
    }
    own->io->unit = nearest->unit;
    own->io->tolerance = nearest->system == NULL ? FIRE_TOLERANCE : PARTICLE_TOLERANCE;
    own->scale = fabs(own->io->wanted);
    return isfinite(own->scale) ? WICK_OK : WK_FAIL(error, WICK_BAD_INPUT, "%.400s: a target must be finite", path);
}

wick_status wk_resolve_fit(wk_fit *fit, wick_error *error)
{
    const wick_fit_options *options = &fit->options;
    for (int index = 0; index < options->key_count; index++) {
        wk_parameter *one = &fit->parameters[index];
        one->io = (wick_fit_key *)((char *)options->keys + (size_t)index * options->key_stride);
        WK_TRY(one->io->path != NULL ? resolve_parameter(fit->plan.scene, one, error)
                                     : WK_FAIL(error, WICK_BAD_INPUT, "a wick_fit_key needs a path"));
        for (const wk_parameter *other = fit->parameters; other < one; other++) {
            if (strcmp(other->key.path, one->key.path) == 0 &&
                (other->component == one->component || other->whole_list || one->whole_list)) {
                return CANNOT_TUNE("it is tuned twice", one->io->path);
            }
        }
    }
    for (int index = 0; index < options->target_count; index++) {
        wk_target *one = &fit->targets[index];
        one->io = (wick_fit_target *)((char *)options->targets + (size_t)index * options->target_stride);
        WK_TRY(one->io->path != NULL ? resolve_target(&fit->plan, one, error)
                                     : WK_FAIL(error, WICK_BAD_INPUT, "a wick_fit_target needs a path"));
    }
    return WICK_OK;
}

void wk_set_parameter(const wk_parameter *own, double value)
{
    const double rounded = own->key.kind == WICK_WHOLE_NUMBERS ? rint(value) : wk_round_to_digits(value, 4);
    own->io->value = fmin(fmax(rounded, own->least), own->most);
}

void wk_parameter_settings(const wk_fit *fit, wk_settings *settings)
{
    /* A list that the scene does not spell out is written first, and its numbers are then set one by one. */
    for (int index = fit->options.key_count - 1; index >= 0; index--) {
        const wick_key *key = &fit->parameters[index].key;
        if (!fit->parameters[index].whole_list && key->count > 1 && !key->listed) {
            wk_add_setting(settings, key->count == 2 ? "%s=[%.12g, %.12g]" : "%s=[%.12g, %.12g, %.12g]", key->target,
                           key->numbers[0], key->numbers[1], key->numbers[2]);
        }
    }
    for (const wk_parameter *one = fit->parameters; one < fit->parameters + fit->options.key_count; one++) {
        if (one->whole_list || one->key.count == 1) {
            wk_add_setting(settings, "%s=%.12g", one->key.target, one->io->value);
        } else {
            wk_add_setting(settings, "%s.%d=%.12g", one->key.target, one->component, one->io->value);
        }
    }
}
