#include "data/value.h"

#include "compute/random.h"

WK_DEFINE_VARY(vary_wide, wk_wide, wk_wide, wk_clamp)

static wk_wide rise_between(const wk_key *from, const wk_key *to, int component)
{
    return wk_difference(to->value[component], from->value[component]);
}

/* The slope at a key is that between its neighbours. A loop's ends are neighbours; other ends ease in and out. */
static wk_wide slope_at(const wk_value *value, const wk_key *key, int component)
{
    const wk_key *first = FOLLOW(value->keys);
    const wk_key *last = first + value->key_count - 1;
    if (key > first && key < last) {
        return rise_between(key - 1, key + 1, component) / wk_difference(key[1].at, key[-1].at);
    }
    if (!value->loop) {
        return 0;
    }
    return (rise_between(first, first + 1, component) + rise_between(last - 1, last, component)) /
           (wk_difference(first[1].at, first->at) + wk_difference(last->at, last[-1].at));
}

/* From a key to the next: a straight line, and how much steeper than that the spline is at its ends. */
typedef struct cubic {
    wk_wide rise, leaving, arriving;
} cubic;

static cubic cubic_after(const wk_value *value, const wk_key *key, wk_wide span, int component)
{
    const wk_wide rise = rise_between(key, key + 1, component);
    return value->smooth ? (cubic){rise, slope_at(value, key, component) * span - rise,
                                   slope_at(value, key + 1, component) * span - rise}
                         : (cubic){rise, 0, 0};
}

/* Brings `at` between two of the keys, and returns the first of those. */
static const wk_key *key_before(const wk_value *value, double *at)
{
    const wk_key *keys = FOLLOW(value->keys);
    const int last = value->key_count - 1;
    if (value->loop) {
        *at = wk_wrapped(*at, keys[0].at, keys[last].at);
    }
    WK_FIND_LAST(before, last, !wk_is_less(*at, keys[before].at))
    *at = wk_between(*at, keys[before].at, keys[before + 1].at);
    return keys + before;
}

/* In the keys' own unit. */
static double key_time(const wk_value *value, const wk_moment *moment, double time)
{
    const wk_key_clock timing = wk_key_clock_of(value, moment);
    return value->over_life ? wk_widen(wk_difference(time, timing.zero) / timing.unit) : time;
}

static void evaluate_mean(const wk_value *value, const wk_moment *moment, int components, wk_wide *out)
{
    if (value->key_count <= 1) {
        GLOBAL const double *numbers = value->key_count == 0 ? value->mean : FOLLOW(value->keys)->value;
        for (int component = 0; component < components; component++) {
            out[component] = wk_narrow(numbers[component]);
        }
        return;
    }
    double at = key_time(value, moment, moment->time);
    const wk_key *key = key_before(value, &at);
    const wk_wide span = wk_difference(key[1].at, key->at);
    const wk_wide share = wk_clamp(wk_difference(at, key->at) / span, 0, 1);
    ROLLED
    for (int component = 0; component < components; component++) {
        const cubic curve = cubic_after(value, key, span, component);
        out[component] = wk_narrow(key->value[component]) + curve.rise * share +
                         share * (1 - share) * (curve.leaving * (1 - share) - curve.arriving * share);
    }
}

void wk_evaluate(const wk_value *value, const wk_moment *moment, int components, wk_wide *out)
{
    evaluate_mean(value, moment, components, out);
    vary_wide(value, components, moment->seed, out);
}

/* Both times lie between a key and the next. */
static wk_vector change_after(const wk_value *value, const wk_key *key, double from, double to)
{
    const wk_wide span = wk_difference(key[1].at, key->at);
    const wk_wide width = wk_clamp(wk_difference(to, from) / span, -1, 1);
    const wk_wide a = wk_clamp(wk_difference(from, key->at) / span, 0, 1);
    const wk_wide b = a + width;
    wk_vector change;
    ROLLED
    for (int axis = 0; axis < 3; axis++) {
        const cubic curve = cubic_after(value, key, span, axis);
        change.v[axis] = width * (curve.rise + curve.leaving - (2 * curve.leaving + curve.arriving) * (a + b) +
                                  (curve.leaving + curve.arriving) * (a * a + a * b + b * b));
    }
    return change;
}

static wk_vector change_of_mean(const wk_value *value, const wk_moment *from, double to)
{
    if (value->key_count <= 1) {
        return (wk_vector){{0}};
    }
    double start = key_time(value, from, from->time);
    double end =
        value->over_life ? wk_advanced(start, wk_difference(to, from->time) / wk_key_clock_of(value, from).unit) : to;
    const wk_key *first = key_before(value, &start);
    const wk_key *last = key_before(value, &end);
    wk_vector change = change_after(value, first, start, first == last ? end : first[1].at);
    if (first != last) {
        change = wk_along(change, change_after(value, last, last->at, end), 1);
        for (int axis = 0; axis < 3; axis++) {
            change.v[axis] += rise_between(first + 1, last, axis);
        }
    }
    return change;
}

wk_vector wk_change(const wk_value *value, const wk_moment *from, const wk_moment *to)
{
    const wk_wide after = vary_wide_ratio(value, to->seed);
    wk_vector change = wk_times(change_of_mean(value, from, to->time), after);
    if (value->varies && from->seed != to->seed) {
        const wk_wide before = vary_wide_ratio(value, from->seed);
        wk_vector mean;
        evaluate_mean(value, from, 3, mean.v);
        for (int axis = 0; axis < 3; axis++) {
            change.v[axis] += mean.v[axis] * (after - before) + vary_wide_offset(value, axis, to->seed) * after -
                              vary_wide_offset(value, axis, from->seed) * before;
        }
    }
    return change;
}

/* From the first key to `at`, with no loop. */
static wk_wide area_up_to(const wk_value *value, double at)
{
    const wk_key *key = FOLLOW(value->lines);
    const wk_key *last = key + value->line_count - 1;
    wk_wide area = 0;
    for (; key < last && !wk_is_less(at, key[1].at); key++) {
        area += wk_difference(key[1].at, key->at) * (wk_narrow(key->value[0]) + wk_narrow(key[1].value[0])) / 2;
    }
    const wk_wide past = wk_difference(at, key->at);
    const wk_wide slope =
        key < last && past > 0 ? rise_between(key, key + 1, 0) / wk_difference(key[1].at, key->at) : 0;
    return area + past * (wk_narrow(key->value[0]) + slope * past / 2);
}

static wk_wide looped_area_up_to(const wk_value *value, double at)
{
    const wk_key *lines = FOLLOW(value->lines);
    const double end = lines[value->line_count - 1].at;
    const wk_wide period = wk_difference(end, lines->at);
    if (!value->loop || period == 0) {
        return area_up_to(value, at);
    }
    const wk_wide turns = floor(wk_difference(at, lines->at) / period);
    return turns * area_up_to(value, end) + area_up_to(value, wk_advanced(at, -turns * period));
}

wk_wide wk_integral(const wk_value *value, const wk_moment *moment, double from)
{
    if (value->key_count == 0) {
        return wk_number(value, moment) * wk_difference(moment->time, from);
    }
    const wk_wide area = looped_area_up_to(value, key_time(value, moment, moment->time)) -
                         looped_area_up_to(value, key_time(value, moment, from));
    return area * wk_key_clock_of(value, moment).unit * vary_wide_ratio(value, moment->seed);
}

#if !WK_ON_DEVICE
/* The greatest of the component times `sign`. */
static double extreme(const wk_value *value, int component, double sign)
{
    double greatest = value->key_count > 0 ? -HUGE_VAL : sign * value->mean[component] + value->vary[component];
    for (int index = 0; index < value->key_count; index++) {
        greatest = fmax(greatest, sign * FOLLOW(value->keys)[index].value[component]);
    }
    return greatest + fabs(greatest) * value->vary_ratio;
}

double wk_greatest(const wk_value *value, int component)
{
    return extreme(value, component, 1);
}

double wk_least(const wk_value *value, int component)
{
    return fmax(-extreme(value, component, -1), value->low);
}

void wk_make_constant(wk_value *value, const double *numbers, int count)
{
    *value = (wk_value){.mean = {0, 0, 0, 1}, .present = true, .low = value->low, .high = value->high};
    memcpy(value->mean, numbers, (size_t)count * sizeof *numbers);
}
#endif
