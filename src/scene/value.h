/* A number, vector or colour in any of its forms: constant, drawn at random, or keyed over time or over a life. */
#ifndef WK_SCENE_VALUE_H
#define WK_SCENE_VALUE_H

#include "base/maths.h"

#include <stdbool.h>

#define WK_MOST_COMPONENTS 4

typedef struct wk_key {
    double at;
    double value[WK_MOST_COMPONENTS];
} wk_key;

typedef struct wk_value {
    double mean[WK_MOST_COMPONENTS];
    double vary[WK_MOST_COMPONENTS];
    double vary_ratio;
    const wk_key *keys; /* in rising order; they take the place of the mean */
    int key_count;
    bool over_life, loop, smooth;
    double low, high; /* the parameter's range, which a spline may not overshoot */
    uint32_t stream;  /* a hash of the key's path */
} wk_value;

/* When a value is asked for, and for whom. */
typedef struct wk_moment {
    double time;      /* simulated seconds; the warm-up lies before 0 */
    double life_from; /* the owner's life, in the same seconds */
    double life_to;
    uint32_t draw; /* picks the random draws: the seed, hashed with a lasting id if the owner is one of many */
} wk_moment;

void wk_evaluate(const wk_value *value, const wk_moment *moment, double out[WK_MOST_COMPONENTS]);
double wk_number(const wk_value *value, const wk_moment *moment);
wk_vector wk_triple(const wk_value *value, const wk_moment *moment);

/* The largest that a component gets, leaving out a spline's overshoot. */
double wk_greatest(const wk_value *value, int component);

#endif
