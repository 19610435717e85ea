#include "model/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_VALUE 128
#define SAME_TIME 2e-4 /* seconds; times are written with four decimals */

double to_srgb(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

double from_srgb(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

const char *last_part(const char *path)
{
    return strrchr(path, '.') != NULL ? strrchr(path, '.') + 1 : path;
}

bool has_alpha(const wick_key *key)
{
    return key->kind == WICK_COLOR && strncmp(key->path, "particles.", strlen("particles.")) == 0 &&
           strcmp(last_part(key->path), "color") == 0;
}

static const char *print_numbers(const wick_key *key, const double *numbers, char text[LONGEST_VALUE])
{
    const int count = key->kind != WICK_COLOR ? key->count : has_alpha(key) && numbers[3] != 1 ? 4 : 3;
    const int digits = key->kind == WICK_COLOR ? 4 : key->kind == WICK_WHOLE_NUMBERS ? 10 : 7;
    int used = 0;
    for (int index = 0; index < count; index++) {
        used += snprintf(text + used, (size_t)(LONGEST_VALUE - used), "%s%.*g%s",
                         count == 1   ? ""
                         : index == 0 ? "["
                                      : ", ",
                         digits, numbers[index] + 0.0, count > 1 && index == count - 1 ? "]" : "");
    }
    return text;
}

int keyframe_at(const wick_key *key, double time)
{
    for (int index = 0; index < key->keyframe_count; index++) {
        if (fabs(key->keyframes[index].at - time) < SAME_TIME) {
            return index;
        }
    }
    return -1;
}

static double slope_at(const wick_key *key, int keyframe, int index)
{
    const wick_keyframe *before = &key->keyframes[keyframe > 0 ? keyframe - 1 : 0];
    const wick_keyframe *after = &key->keyframes[keyframe < key->keyframe_count - 1 ? keyframe + 1 : keyframe];
    return (after->numbers[index] - before->numbers[index]) / fmax(after->at - before->at, 1e-12);
}

void interpolate(const wick_key *key, double at, double numbers[4])
{
    const double first = key->keyframes[0].at;
    const double period = key->keyframes[key->keyframe_count - 1].at - first;
    at -= key->loop && period > 0 && at > first + period ? period * floor((at - first) / period) : 0;
    int next = 0;
    while (next < key->keyframe_count - 1 && key->keyframes[next].at < at) {
        next++;
    }
    const int last = next > 0 ? next - 1 : 0;
    const double span = key->keyframes[next].at - key->keyframes[last].at;
    const double t = fmin(fmax((at - key->keyframes[last].at) / fmax(span, 1e-12), 0), 1);
    for (int index = 0; index < 4; index++) {
        const double rise = key->keyframes[next].numbers[index] - key->keyframes[last].numbers[index];
        const double bend =
            (1 - t) * (span * slope_at(key, last, index) - rise) - t * (span * slope_at(key, next, index) - rise);
        numbers[index] = key->keyframes[last].numbers[index] + t * rise + (key->smooth ? t * (1 - t) * bend : 0);
    }
}

static int compare_times(const void *first, const void *second)
{
    const double gap = ((const wick_keyframe *)first)->at - ((const wick_keyframe *)second)->at;
    return gap < 0 ? -1 : gap > 0 ? 1 : 0;
}

/* As a map; NULL if memory ran out. Of two at one time, one stays. */
static char *print_keyframes(const wick_key *key, const wick_keyframe *keyframes, int count)
{
    const size_t room = (size_t)count * 2 * LONGEST_VALUE;
    wick_keyframe *sorted = malloc((size_t)count * sizeof *sorted);
    char *text = sorted != NULL ? malloc(room) : NULL;
    if (text != NULL) {
        qsort(memcpy(sorted, keyframes, (size_t)count * sizeof *sorted), (size_t)count, sizeof *sorted, compare_times);
        size_t used = 0;
        for (int index = 0; index < count; index++) {
            char value[LONGEST_VALUE];
            if (index == 0 || sorted[index].at > sorted[index - 1].at + 1e-9) {
                used += (size_t)snprintf(text + used, room - used, "%s%.10g: %s", index == 0 ? "{" : ", ",
                                         sorted[index].at, print_numbers(key, sorted[index].numbers, value));
            }
        }
        snprintf(text + used, room - used, "}");
    }
    free(sorted);
    return text;
}

static void set_constant(strings *steps, const wick_key *key, const double *numbers, const double *vary)
{
    char texts[2][LONGEST_VALUE] = {"", ""};
    char ratio[LONGEST_VALUE] = "";
    bool varies = false;
    for (int index = 0; index < key->count; index++) {
        varies |= vary[index] != 0;
    }
    if (key->vary_ratio > 0) {
        snprintf(ratio, sizeof ratio, ", vary_ratio: %.7g", key->vary_ratio);
    }
    print_numbers(key, numbers, texts[0]);
    if (varies || key->vary_ratio > 0) {
        add_string(steps, "%s={mean: %s%s%s%s}", key->path, texts[0], varies ? ", vary: " : "",
                   varies ? print_numbers(key, vary, texts[1]) : "", ratio);
    } else {
        add_string(steps, "%s=%s", key->path, texts[0]);
    }
}

void set_variation(strings *steps, const wick_key *key, const double *vary)
{
    set_constant(steps, key, key->numbers, vary);
}

void set_keyframes(strings *steps, const wick_key *key, wick_keying keying, const wick_keyframe *keyframes, int count)
{
    if (count == 0) {
        set_constant(steps, key, key->numbers, (const double[4]){0});
        return;
    }
    const char *form = keying == WICK_OVER_TIME ? "over_time" : "over_life";
    char *map = print_keyframes(key, keyframes, count);
    if (map == NULL) {
        steps->failed = true;
    } else if (keying == WICK_OVER_TEMPERATURE) {
        add_string(steps, "%s=%s", key->path, map);
    } else if (keying == key->keying) {
        add_string(steps, "%s.%s=%s", key->path, form, map);
    } else if (key->vary_ratio > 0) {
        add_string(steps, "%s={%s: %s, vary_ratio: %.7g}", key->path, form, map, key->vary_ratio);
    } else {
        add_string(steps, "%s={%s: %s}", key->path, form, map);
    }
    free(map);
}

void add_keyframe(strings *steps, const wick_key *key, const double *numbers, double time)
{
    const int count = key->keying == WICK_OVER_TIME ? key->keyframe_count : 0;
    const int existing = count > 0 ? keyframe_at(key, time) : -1;
    wick_keyframe *keyframes = malloc((size_t)(count + 1) * sizeof *keyframes);
    if (keyframes == NULL) {
        steps->failed = true;
        return;
    }
    for (int index = 0; index < count; index++) {
        keyframes[index] = key->keyframes[index];
    }
    keyframes[count].at = round(time * 1e4) / 1e4;
    memcpy(keyframes[existing >= 0 ? existing : count].numbers, numbers, sizeof keyframes->numbers);
    set_keyframes(steps, key, WICK_OVER_TIME, keyframes, existing >= 0 ? count : count + 1);
    free(keyframes);
}

void set_numbers(strings *steps, const wick_key *key, const double *numbers, double time)
{
    char text[LONGEST_VALUE];
    if (key->keying == WICK_OVER_TIME) {
        add_keyframe(steps, key, numbers, time);
    } else {
        add_string(steps, "%s=%s", key->target, print_numbers(key, numbers, text));
    }
}

static const char *look_up(const char *const (*table)[2], const char *name)
{
    while ((*table)[0] != NULL && strcmp((*table)[0], name) != 0) {
        table++;
    }
    return (*table)[1];
}

void set_word(strings *steps, const wick_key *key, const char *word)
{
    static const char *const needs[][2] = {
        {"polygon", ", points: [[-0.2, -0.2], [0.2, -0.2], [0, 0.2]]"},
        {"curve", ", points: [[0, 0, 0], [0.2, 0, 0.5], [0, 0, 1]]"},
        {"mesh", ", vertices: [[0, 0, 0], [0.3, 0, 0], [0, 0, 0.3]], triangles: [[0, 1, 2]]"},
        {"disc", ", radius: 0.1"},
        {"sphere", ", radius: 0.1"},
        {"cylinder", ", radius: 0.1, height: 0.3"},
        {"cone", ", radius: 0.1, height: 0.3"},
        {"box", ", size: 0.2"},
        {"rectangle", ", size: 0.2"},
        {NULL, ""}};
    if (strcmp(last_part(key->path), "type") == 0) {
        add_string(steps, "%.*s={type: %s%s}", (int)(last_part(key->path) - key->path - 1), key->path, word,
                   look_up(needs, word));
    } else {
        add_string(steps, "%s=%s", key->path, word);
    }
}

void set_name(strings *steps, const char *path, const char *name)
{
    char *quoted = in_quotes(name);
    steps->failed |= quoted == NULL;
    if (quoted != NULL) {
        add_string(steps, "%s=%s", path, *name != '\0' ? quoted : "");
    }
    free(quoted);
}

void add_section(strings *steps, const char *path)
{
    static const char *const starts[][2] = {
        {"bounds", "{min: [-1, -1, 0], max: [1, 1, 2]}"},
        {"shape", "{type: sphere, radius: 0.3}"},
        {"parent", "{fire: flame}"},
        {"colors", "{ramp: {800: \"#ff2000\", 1300: \"#ff9028\", 1800: \"#ffe8a0\"}}"},
        {"feeds_fire", "{soot: 1}"},
        {"paint", "{vertex_color: true}"},
        {"mask", "{height: [0, 1]}"},
        {NULL, "{}"}};
    const bool is_mask =
        strncmp(path, "fire.masks.", strlen("fire.masks.")) == 0 && strchr(path + strlen("fire.masks."), '.') == NULL;
    add_string(steps, "%s=%s", path, look_up(starts, is_mask ? "mask" : last_part(path)));
}
