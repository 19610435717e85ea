/* A number, vector or colour in any of its forms: constant, drawn at random, or keyed over time or over a life. */
#ifndef WK_DATA_VALUE_H
#define WK_DATA_VALUE_H

#include "base/maths.h"
#include "compute/record.h"

#define WK_MOST_COMPONENTS 4
#define WK_SHORTEST_LOOP 1e-3 /* seconds, or lives */

typedef GLOBAL struct wk_key {
    double at;
    double value[WK_MOST_COMPONENTS];
} wk_key;

WK_RECORD(wk_value,
    BUFFER(const wk_key *, keys),  /* in rising order; they take the place of the mean */
    BUFFER(const wk_key *, lines), /* keys to be joined by straight lines: the same ones, or many along their spline */
    PLAIN(int key_count, line_count;
          double mean[WK_MOST_COMPONENTS];
          double vary[WK_MOST_COMPONENTS];
          double vary_ratio;
          double low, high; /* the parameter's range, which a spline may not overshoot */
          uint32_t stream;  /* a hash of the key's path */
          bool present;     /* given, or with a default */
          bool varies;      /* has a `vary` or a `vary_ratio` */
          bool over_life, loop, smooth;
          bool amended;     /* by a host, so it counts as given */));

/* When a value is asked for, and for whom. */
typedef struct wk_moment {
    double time;      /* simulated seconds; the warm-up lies before 0 */
    double life_from; /* the owner's life, in the same seconds */
    double life_to;
    uint32_t draw; /* picks the random draws: the seed, hashed with a lasting id if the owner is one of many */
} wk_moment;

void wk_evaluate(const wk_value *value, const wk_moment *moment, double out[WK_MOST_COMPONENTS]);
double wk_varying_number(const wk_value *value, const wk_moment *moment);
wk_vector wk_varying_triple(const wk_value *value, const wk_moment *moment);

/* Of the first component, from `from` up to the moment's time. */
double wk_integral(const wk_value *value, const wk_moment *moment, double from);

/* The largest and the smallest that a component gets, leaving out a spline's overshoot. */
double wk_greatest(const wk_value *value, int component);
double wk_least(const wk_value *value, int component);

static inline bool wk_is_constant(const wk_value *value)
{
    return value->key_count == 0 && !value->varies;
}

static inline double wk_number(const wk_value *value, const wk_moment *moment)
{
    return wk_is_constant(value) ? value->mean[0] : wk_varying_number(value, moment);
}

static inline wk_vector wk_triple(const wk_value *value, const wk_moment *moment)
{
    return wk_is_constant(value) ? (wk_vector){{value->mean[0], value->mean[1], value->mean[2]}}
                                 : wk_varying_triple(value, moment);
}

/* Keeps the value's range. Components past `count` become 0, and a colour's alpha 1. */
void wk_make_constant(wk_value *value, const double *numbers, int count);

#endif
