#include "scene/value.h"

#include "base/random.h"

#include <string.h>

/* The slope at a key is that between its neighbours. A loop's ends are neighbours; other ends ease in and out. */
static double slope_at(const wk_value *value, int index, int component)
{
    const wk_key *keys = value->keys;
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

static void interpolate(const wk_value *value, double at, double out[WK_MOST_COMPONENTS])
{
    const wk_key *keys = value->keys;
    int before = 0;
    int after = value->key_count - 1;
    if (after == 0) {
        memcpy(out, keys[0].value, sizeof keys[0].value);
        return;
    }
    if (value->loop) {
        double period = keys[after].at - keys[0].at;
        at -= period * floor((at - keys[0].at) / period);
    }
    while (after - before > 1) {
        int middle = (before + after) / 2;
        *(keys[middle].at <= at ? &before : &after) = middle;
    }
    double span = keys[after].at - keys[before].at;
    double share = wk_clamp((at - keys[before].at) / span, 0, 1);
    for (int component = 0; component < WK_MOST_COMPONENTS; component++) {
        double rise = keys[after].value[component] - keys[before].value[component];
        out[component] = keys[before].value[component] + rise * share;
        if (value->smooth) {
            double leaving = slope_at(value, before, component) * span - rise;
            double arriving = slope_at(value, after, component) * span - rise;
            out[component] += share * (1 - share) * (leaving * (1 - share) - arriving * share);
        }
    }
}

void wk_evaluate(const wk_value *value, const wk_moment *moment, double out[WK_MOST_COMPONENTS])
{
    if (value->key_count == 0) {
        memcpy(out, value->mean, sizeof value->mean);
    } else if (value->over_life) {
        interpolate(value, (moment->time - moment->life_from) / fmax(moment->life_to - moment->life_from, 1e-12), out);
    } else {
        interpolate(value, moment->time, out);
    }
    uint32_t draw = wk_hash(moment->draw, value->stream);
    double ratio = 1 + value->vary_ratio * wk_signed_unit(draw);
    for (int component = 0; component < WK_MOST_COMPONENTS; component++) {
        double varied = out[component] + value->vary[component] * wk_signed_unit(wk_hash(draw, (uint32_t)component));
        out[component] = wk_clamp(varied * ratio, value->low, value->high);
    }
}

double wk_number(const wk_value *value, const wk_moment *moment)
{
    double out[WK_MOST_COMPONENTS];
    wk_evaluate(value, moment, out);
    return out[0];
}

wk_vector wk_triple(const wk_value *value, const wk_moment *moment)
{
    double out[WK_MOST_COMPONENTS];
    wk_evaluate(value, moment, out);
    return (wk_vector){{out[0], out[1], out[2]}};
}

double wk_greatest(const wk_value *value, int component)
{
    double greatest = value->key_count > 0 ? -HUGE_VAL : value->mean[component] + value->vary[component];
    for (int index = 0; index < value->key_count; index++) {
        greatest = fmax(greatest, value->keys[index].value[component]);
    }
    return greatest + fabs(greatest) * value->vary_ratio;
}
