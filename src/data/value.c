#include "data/value.h"

#include "compute/random.h"

WK_DEFINE_VARY(vary_doubles, double, double, wk_clamp)

/* The slope at a key is that between its neighbours. A loop's ends are neighbours; other ends ease in and out. */
static double slope_at(const wk_value *value, int index, int component)
{
    const wk_key *keys = FOLLOW(value->keys);
    int last = value->key_count - 1;
    if (index > 0 && index < last) {
        return (keys[index + 1].value[component] - keys[index - 1].value[component]) /
               (keys[index + 1].at - keys[index - 1].at);
    }
    if (!value->loop) {
        return 0;
    }
    double rise = keys[1].value[component] - keys[0].value[component] + keys[last].value[component] -
                  keys[last - 1].value[component];
    return rise / (keys[1].at - keys[0].at + keys[last].at - keys[last - 1].at);
}

static void interpolate(const wk_value *value, double at, int components, double *out)
{
    const wk_key *keys = FOLLOW(value->keys);
    const int last = value->key_count - 1;
    if (value->loop) {
        double period = keys[last].at - keys[0].at;
        at -= period * floor((at - keys[0].at) / period);
    }
    WK_FIND_LAST(before, last, keys[before].at <= at)
    const int after = before + 1;
    double span = keys[after].at - keys[before].at;
    double share = wk_clamp((at - keys[before].at) / span, 0, 1);
    for (int component = 0; component < components; component++) {
        double rise = keys[after].value[component] - keys[before].value[component];
        out[component] = keys[before].value[component] + rise * share;
        if (value->smooth) {
            double leaving = slope_at(value, before, component) * span - rise;
            double arriving = slope_at(value, after, component) * span - rise;
            out[component] += share * (1 - share) * (leaving * (1 - share) - arriving * share);
        }
    }
}

void wk_evaluate(const wk_value *value, const wk_moment *moment, int components, double *out)
{
    if (value->key_count > 1) {
        const wk_key_clock timing = wk_key_clock_of(value, moment);
        interpolate(value, value->over_life ? (moment->time - timing.zero) / timing.unit : moment->time, components,
                    out);
    } else {
        GLOBAL const double *numbers = value->key_count == 0 ? value->mean : FOLLOW(value->keys)->value;
        for (int component = 0; component < components; component++) {
            out[component] = numbers[component];
        }
    }
    vary_doubles(value, components, moment->seed, out);
}

/* From the first key to `at`, with no loop. */
static double area_up_to(const wk_value *value, double at)
{
    const wk_key *key = FOLLOW(value->lines);
    const wk_key *last = key + value->line_count - 1;
    double area = 0;
    for (; key < last && key[1].at <= at; key++) {
        area += (key[1].at - key->at) * (key->value[0] + key[1].value[0]) / 2;
    }
    double past = at - key->at;
    double slope = key < last && past > 0 ? (key[1].value[0] - key->value[0]) / (key[1].at - key->at) : 0;
    return area + past * (key->value[0] + slope * past / 2);
}

static double looped_area_up_to(const wk_value *value, double at)
{
    const wk_key *lines = FOLLOW(value->lines);
    double end = lines[value->line_count - 1].at;
    double period = end - lines->at;
    if (!value->loop || period == 0) {
        return area_up_to(value, at);
    }
    double turns = floor((at - lines->at) / period);
    return turns * area_up_to(value, end) + area_up_to(value, at - turns * period);
}

double wk_integral(const wk_value *value, const wk_moment *moment, double from)
{
    if (value->key_count == 0) {
        return wk_number(value, moment) * (moment->time - from);
    }
    const wk_key_clock timing = wk_key_clock_of(value, moment);
    double area = looped_area_up_to(value, (moment->time - timing.zero) / timing.unit) -
                  looped_area_up_to(value, (from - timing.zero) / timing.unit);
    return area * timing.unit * vary_doubles_ratio(value, moment->seed);
}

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

#if !WK_ON_DEVICE
void wk_make_constant(wk_value *value, const double *numbers, int count)
{
    *value = (wk_value){.mean = {0, 0, 0, 1}, .present = true, .low = value->low, .high = value->high};
    memcpy(value->mean, numbers, (size_t)count * sizeof *numbers);
}
#endif
