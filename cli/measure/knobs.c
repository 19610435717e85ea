/* The arguments of --tune and --want. */
#include "fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A fire's measures differ by about this much between two seeds. */
#define FIRE_TOLERANCE 0.05
#define PARTICLE_TOLERANCE 0.02

static bool read_number(const char *text, size_t length, double *number)
{
    char alone[64];
    char *end = NULL;
    snprintf(alone, sizeof alone, "%.*s", (int)length, text);
    *number = strtod(alone, &end);
    return end != alone && *end == '\0' && isfinite(*number);
}

static int read_range(const char *text, const char *range, knob *own)
{
    const char *dots = strstr(range, "..");
    double ends[2];
    if (dots == NULL || !read_number(range, (size_t)(dots - range), &ends[0]) ||
        !read_number(dots + 2, strlen(dots + 2), &ends[1]) || ends[0] >= ends[1]) {
        return complain(EXIT_BAD_INPUT, "--tune %s: expected KEY or KEY=LOW..HIGH, with LOW below HIGH", text);
    }
    if (ends[0] < own->least || ends[1] > own->most) {
        return complain(EXIT_BAD_INPUT, "--tune %s: the key takes numbers from %g to %g", text, own->least, own->most);
    }
    own->ranged = true;
    own->least = ends[0];
    own->most = ends[1];
    return EXIT_DONE;
}

/* The name may end in the index of one of the key's numbers. */
static int find_key(const wick_scene *scene, knob *own)
{
    wick_error error;
    own->key.size = sizeof own->key;
    if (wick_scene_key(scene, own->name, &own->key, &error) == WICK_OK) {
        own->whole_list = true;
        return EXIT_DONE;
    }
    char path[WICK_LONGEST_PATH];
    snprintf(path, sizeof path, "%s", own->name);
    char *dot = strrchr(path, '.');
    const char *rest = dot != NULL ? dot + 1 : "";
    own->component = take_number(&rest);
    if (dot == NULL || own->component < 0 || *rest != '\0') {
        return complain_of(&error);
    }
    *dot = '\0';
    if (wick_scene_key(scene, path, &own->key, &error) != WICK_OK) {
        return complain_of(&error);
    }
    return own->component < own->key.count ? EXIT_DONE
                                           : complain(EXIT_BAD_INPUT, "--tune %s: %s has %d number%s, counted from 0",
                                                      own->name, path, own->key.count, own->key.count > 1 ? "s" : "");
}

int read_knob(const char *text, const wick_scene *scene, knob *own)
{
    const size_t length = strcspn(text, "=");
    const wick_key *key = &own->key;
    snprintf(own->name, sizeof own->name, "%.*s", (int)length, text);
    const int status = find_key(scene, own);
    if (status != EXIT_DONE) {
        return status;
    }
    if (key->kind != WICK_NUMBERS && key->kind != WICK_WHOLE_NUMBERS) {
        return complain(EXIT_BAD_INPUT, "--tune %s: only numbers can be tuned", text);
    }
    if (key->outdates != WICK_SIMULATION) {
        return complain(EXIT_BAD_INPUT, "--tune %s: it changes only the look, which no measure sees", text);
    }
    if (key->keyed) {
        return complain(EXIT_BAD_INPUT, "--tune %s: it changes over time; only a constant can be tuned", text);
    }
    if (own->whole_list && key->count > 1 && (key->listed || !key->given)) {
        return complain(EXIT_BAD_INPUT, "--tune %s: name one of its numbers, from %s.0 to %s.%d", text, own->name,
                        own->name, key->count - 1);
    }
    own->least = key->low;
    own->most = key->high;
    own->first = own->value = key->numbers[own->component];
    return text[length] == '=' ? read_range(text, text + length + 1, own) : EXIT_DONE;
}

int read_goal(const char *text, const survey *plan, goal *own)
{
    const char *equals = strrchr(text, '=');
    if (equals == NULL || !read_number(equals + 1, strlen(equals + 1), &own->wanted)) {
        return complain(EXIT_BAD_INPUT, "--want %s: expected MEASURE=NUMBER, as in fire.height=1.5", text);
    }
    char name[WICK_LONGEST_PATH];
    snprintf(name, sizeof name, "%.*s", (int)(equals - text), text);
    own->measure = 0;
    for (int index = 1; index < plan->count; index++) {
        const char *const two[] = {plan->measures[own->measure].path, plan->measures[index].path};
        own->measure = strcmp(name, two[1]) == 0 || wick_nearest_name(name, two, 2) == 1 ? index : own->measure;
    }
    const measure *nearest = &plan->measures[own->measure];
    own->tolerance = nearest->system == NULL ? FIRE_TOLERANCE : PARTICLE_TOLERANCE;
    own->scale = fabs(own->wanted);
    return strcmp(name, nearest->path) == 0
               ? EXIT_DONE
               : complain(EXIT_BAD_INPUT, "--want %s: the scene has no such measure; did you mean \"%s\"?", text,
                          nearest->path);
}

void turn_knob(knob *own, double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, own->key.kind == WICK_WHOLE_NUMBERS ? "%.0f" : "%.4g", value);
    own->value = fmin(fmax(strtod(digits, NULL), own->least), own->most);
}

void add_setting(strings *settings, const knob *own)
{
    const wick_key *key = &own->key;
    if (own->whole_list || key->count == 1) {
        add_string(settings, "%s=%.12g", key->target, own->value);
        return;
    }
    if (!key->listed) {
        /* Put first, so that no other knob's number in the same list is undone. */
        const double *numbers = key->numbers;
        key->count == 2
            ? add_string(settings, "%s=[%.12g, %.12g]", key->target, numbers[0], numbers[1])
            : add_string(settings, "%s=[%.12g, %.12g, %.12g]", key->target, numbers[0], numbers[1], numbers[2]);
        for (int index = count_of(settings->list) - 1; index > 0; index--) {
            char *later = settings->list[index];
            settings->list[index] = settings->list[index - 1];
            settings->list[index - 1] = later;
        }
    }
    add_string(settings, "%s.%d=%.12g", key->target, own->component, own->value);
}
