/* Values for a vector of particles, in floats. value.c serves one thing at a time, as widely as the machine can. Lanes
 * lie between different keys, so these sweep a value's `lines` where that searches its spline.
 */
#ifndef WK_DATA_VALUE_LANES_H
#define WK_DATA_VALUE_LANES_H

#include "compute/random.h"
#include "compute/work_group.h"
#include "data/value.h"

#define MOST_LOOPS 64 /* in one span; past them, a looped value counts as its last key */

/* A stretch of some particles' lives. */
typedef struct life_interval {
    word seed;
    real age, life; /* as it starts */
    real time;      /* when it starts, in seconds from `base` */
    real span;
    double base;
} life_interval;

typedef struct real4 {
    real v[WK_MOST_COMPONENTS];
} real4;

WK_INLINE real3 first3(real4 four)
{
    return make3(four.v[0], four.v[1], four.v[2]);
}

#define splat_double(number) splat((float)wk_narrow(number))

WK_INLINE real4 splat4(GLOBAL const double *numbers)
{
    return (real4){
        {splat_double(numbers[0]), splat_double(numbers[1]), splat_double(numbers[2]), splat_double(numbers[3])}};
}

/* Where lives start among a value's keys, from `zero`, and how many units of the keys a second is. */
typedef struct key_time {
    real at, pace;
    double zero;
} key_time;

WK_INLINE key_time key_time_of(const wk_value *value, const life_interval *lives)
{
    const wk_key *lines = FOLLOW(value->lines);
    key_time when = {lives->time, splat(1.0f), lives->base};
    if (value->over_life) {
        when.pace = 1.0f / at_least(lives->life, 1e-9f);
        when.at = clamped(lives->age * when.pace, 0.0f, 1.0f);
        when.zero = wk_widen(0);
    }
    const double end = lines[value->line_count - 1].at;
    if (value->loop && wk_is_less(lines->at, end)) {
        const float period = (float)wk_difference(end, lines->at);
        when.at += (float)wk_phase(when.zero, lines->at, end);
        when.at -= period * to_real(floored(clamped(when.at / period, -1e9f, 1e9f)));
        when.zero = lines->at;
    }
    return when;
}

WK_DEFINE_VARY(vary_lanes, real, float, clamped)

/* By value, so that the callers' numbers can stay in registers. */
WK_INLINE real4 varied(const wk_value *value, int components, word seed, real4 plain)
{
    vary_lanes(value, components, seed, plain.v);
    return plain;
}

static CALLED real4 keyed_value(const wk_value *value, int components, const life_interval *lives)
{
    const wk_key *lines = FOLLOW(value->lines);
    const key_time when = key_time_of(value, lives);
    real4 found = splat4(lines->value);
    for (const wk_key *key = lines; key < lines + value->line_count - 1; key++) {
        real past = when.at - (float)wk_difference(key->at, when.zero);
        if (!any_lane(past > 0.0f)) {
            break;
        }
        real share = at_most(past * (float)(1 / wk_difference(key[1].at, key->at)), 1.0f);
        for (int component = 0; component < components; component++) {
            real between = blend(splat_double(key->value[component]), splat_double(key[1].value[component]), share);
            found.v[component] = choose(past > 0.0f, between, found.v[component]);
        }
    }
    return found;
}

/* At the start of the stretch. */
WK_INLINE real4 value_at(const wk_value *value, int components, const life_interval *lives)
{
    real4 found = value->key_count == 0 ? splat4(value->mean) : keyed_value(value, components, lives);
    return value->varies ? varied(value, components, lives->seed, found) : found;
}

WK_INLINE real number_at(const wk_value *value, const life_interval *lives)
{
    return value_at(value, 1, lives).v[0];
}

/* The mean over the stretch; and the mean that weighs each moment by the time left after it, which is what an
 * acceleration adds to a position. */
typedef struct means {
    real4 mean, weighted;
} means;

/* Adds the part of the stretch from `from` to `to`, as shares of it, over which a line between two keys goes from
 * `first` to `last` of its way. */
WK_INLINE void add_piece(means *sum, int components, GLOBAL const double *low, GLOBAL const double *high, real from,
                         real to, real first, real last)
{
    for (int component = 0; component < components; component++) {
        real start = blend(splat_double(low[component]), splat_double(high[component]), first);
        real end = blend(splat_double(low[component]), splat_double(high[component]), last);
        sum->mean.v[component] += 0.5f * (to - from) * (start + end);
        sum->weighted.v[component] +=
            (to - from) * ((1.0f - from) * (2.0f * start + end) + (1.0f - to) * (start + 2.0f * end)) * (1.0f / 3.0f);
    }
}

static CALLED means keyed_means(const wk_value *value, int components, const life_interval *lives)
{
    const wk_key *lines = FOLLOW(value->lines);
    const key_time when = key_time_of(value, lives);
    const wk_key *last = lines + value->line_count - 1;
    const wk_wide period = value->loop ? wk_difference(last->at, lines->at) : 0;
    const real width = at_least(lives->span * when.pace, 1e-12f);
    const real per_width = 1.0f / width;
    const real none = splat(0.0f);
    means sum = {0};
    real from = clamped(((float)wk_difference(lines->at, when.zero) - when.at) * per_width, 0.0f, 1.0f);
    add_piece(&sum, components, lines->value, lines->value, none, from, none, none);
    for (int turn = 0; turn < (period > 0 ? MOST_LOOPS : 1) && any_lane(from < 1.0f); turn++) {
        for (const wk_key *key = lines; key < last && any_lane(from < 1.0f); key++) {
            real to = clamped(((float)(wk_difference(key[1].at, when.zero) + turn * period) - when.at) * per_width,
                              0.0f, 1.0f);
            if (any_lane(to > from)) {
                real past = when.at - (float)(wk_difference(key->at, when.zero) + turn * period);
                float per_gap = (float)(1 / wk_difference(key[1].at, key->at));
                add_piece(&sum, components, key->value, key[1].value, from, maximum(to, from),
                          clamped((past + from * width) * per_gap, 0.0f, 1.0f),
                          clamped((past + to * width) * per_gap, 0.0f, 1.0f));
                from = maximum(to, from);
            }
        }
    }
    add_piece(&sum, components, last->value, last->value, from, splat(1.0f), none, none);
    return sum;
}

WK_INLINE means means_of(const wk_value *value, int components, const life_interval *lives)
{
    if (value->key_count == 0) {
        real4 constant = value_at(value, components, lives);
        return (means){constant, constant};
    }
    means sum = keyed_means(value, components, lives);
    if (value->varies) {
        sum = (means){varied(value, components, lives->seed, sum.mean),
                      varied(value, components, lives->seed, sum.weighted)};
    }
    return sum;
}

WK_INLINE real mean_number(const wk_value *value, const life_interval *lives)
{
    return means_of(value, 1, lives).mean.v[0];
}

WK_INLINE real3 mean_triple(const wk_value *value, const life_interval *lives)
{
    return first3(means_of(value, 3, lives).mean);
}

#endif
