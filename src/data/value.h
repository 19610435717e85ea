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

/* The time and the owner for which a value is evaluated. */
typedef struct wk_moment {
    double time;      /* simulated seconds; the warm-up lies before 0 */
    double life_from; /* the owner's life, in the same seconds */
    double life_to;
    uint32_t seed; /* of its random numbers: the scene's, hashed with a lasting id if the owner is one of many */
} wk_moment;

/* Keys are timed in seconds, or in lives: a time is `zero + at * unit`. */
typedef struct wk_key_clock {
    double zero;
    wk_wide unit;
} wk_key_clock;

static inline wk_key_clock wk_key_clock_of(const wk_value *value, const wk_moment *moment)
{
    return value->over_life ? (wk_key_clock){moment->life_from,
                                             fmax(wk_difference(moment->life_to, moment->life_from), (wk_wide)1e-12)}
                            : (wk_key_clock){wk_widen(0), 1};
}

/* Defines the random variation of a value's `numbers`, for one wk_wide or a vector of floats. */
#define WK_DEFINE_VARY(name, number, scalar, clamp) \
    WK_INLINE number name##_ratio(const wk_value *value, word seed) \
    { \
        return 1 + (scalar)wk_narrow(value->vary_ratio) * \
                       (number)random_signed(mixed(seed ^ value->stream), WK_MOST_COMPONENTS); \
    } \
    WK_INLINE number name##_offset(const wk_value *value, int component, word seed) \
    { \
        return (scalar)wk_narrow(value->vary[component]) * \
               (number)random_signed(mixed(seed ^ value->stream), (unsigned)component); \
    } \
    WK_INLINE void name(const wk_value *value, int components, word seed, number *numbers) \
    { \
        const number ratio = wk_narrow(value->vary_ratio) > 0 ? name##_ratio(value, seed) : (number){0} + 1; \
        for (int component = 0; component < components; component++) { \
            if (wk_narrow(value->vary[component]) != 0) { \
                numbers[component] += name##_offset(value, component, seed); \
            } \
            numbers[component] = \
                clamp(numbers[component] * ratio, (scalar)wk_narrow(value->low), (scalar)wk_narrow(value->high)); \
        } \
    }

void wk_evaluate(const wk_value *value, const wk_moment *moment, int components, wk_wide *out);

/* Of the first three components: the value at `to` less that at `from`, without the rounding of either, and with no
 * regard to the parameter's range. */
wk_vector wk_change(const wk_value *value, const wk_moment *from, const wk_moment *to);

/* Of the first component, from `from` up to the moment's time. */
wk_wide wk_integral(const wk_value *value, const wk_moment *moment, double from);

/* The largest and the smallest that a component gets, leaving out a spline's overshoot. */
double wk_greatest(const wk_value *value, int component);
double wk_least(const wk_value *value, int component);

static inline bool wk_is_constant(const wk_value *value)
{
    return value->key_count == 0 && !value->varies;
}

static inline wk_wide wk_number(const wk_value *value, const wk_moment *moment)
{
    wk_wide number = wk_narrow(value->mean[0]);
    if (!wk_is_constant(value)) {
        wk_evaluate(value, moment, 1, &number);
    }
    return number;
}

static inline wk_vector wk_triple(const wk_value *value, const wk_moment *moment)
{
    wk_vector triple = wk_from_doubles(value->mean);
    if (!wk_is_constant(value)) {
        wk_evaluate(value, moment, 3, triple.v);
    }
    return triple;
}

/* Keeps the value's range. Components past `count` become 0, and a colour's alpha 1. */
void wk_make_constant(wk_value *value, const double *numbers, int count);

#endif
