/* Small maths in the widest floats that there are. The C library's exp, log and sine differ between systems in their
 * last bits, so all that feeds a result uses these. */
#ifndef WK_BASE_MATHS_H
#define WK_BASE_MATHS_H

#include "base/wide.h"

#define WK_PI 3.14159265358979323846
#define WK_GRAVITY 9.81

#if WK_ON_DEVICE
#define wk_power pow
#else
double wk_exp(double x);
double wk_log(double x);
double wk_power(double base, double exponent); /* base >= 0 */
double wk_sine(double degrees);                /* exact at right angles */
double wk_cosine(double degrees);
#endif

static inline int wk_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int wk_max(int a, int b)
{
    return a > b ? a : b;
}

/* Gives `low` for a NaN. */
static inline wk_wide wk_clamp(wk_wide x, wk_wide low, wk_wide high)
{
    x = x > low ? x : low;
    return x < high ? x : high;
}

/* Binary search, as pbrt's FindInterval. Declares `index` as the last below `count` for which `holds` is true, or as 0.
 * `holds` speaks of `index`, is true up to some point and false after it, and is never asked about 0. */
#define WK_FIND_LAST(index, count, holds) \
    int index = 0; \
    for (int index##_low = 0, index##_high = (count); index##_high - index##_low > 1; (index) = index##_low) { \
        (index) = index##_low + (index##_high - index##_low) / 2; \
        *((holds) ? &index##_low : &index##_high) = (index); \
    }

typedef struct wk_vector {
    wk_wide v[3];
} wk_vector;

/* The same as the host's, in a record that a device reads. */
#if WK_ON_DEVICE
typedef struct wk_stored_vector {
    double v[3];
} wk_stored_vector;
#else
typedef wk_vector wk_stored_vector;
#endif

#define wk_from_doubles(doubles) \
    ((wk_vector){{wk_narrow((doubles)[0]), wk_narrow((doubles)[1]), wk_narrow((doubles)[2])}})

/* a + b * scale */
static inline wk_vector wk_along(wk_vector a, wk_vector b, wk_wide scale)
{
    return (wk_vector){{a.v[0] + b.v[0] * scale, a.v[1] + b.v[1] * scale, a.v[2] + b.v[2] * scale}};
}

static inline wk_vector wk_minus(wk_vector a, wk_vector b)
{
    return wk_along(a, b, -1);
}

static inline wk_vector wk_times(wk_vector a, wk_wide scale)
{
    return (wk_vector){{a.v[0] * scale, a.v[1] * scale, a.v[2] * scale}};
}

static inline wk_wide wk_dot(wk_vector a, wk_vector b)
{
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

static inline wk_vector wk_cross(wk_vector a, wk_vector b)
{
    return (wk_vector){
        {a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2], a.v[0] * b.v[1] - a.v[1] * b.v[0]}};
}

static inline wk_wide wk_length(wk_vector a)
{
    return sqrt(wk_dot(a, a));
}

static inline wk_wide wk_largest(wk_vector a)
{
    return fmax(a.v[0], fmax(a.v[1], a.v[2]));
}

/* `fallback` where the vector has no direction. */
static inline wk_vector wk_unit(wk_vector a, wk_vector fallback)
{
    wk_wide length = wk_length(a);
    return length > 1e-9 ? wk_times(a, 1 / length) : fallback;
}

/* A macro, so that it serves every address space. */
#define wk_from_floats(floats) ((wk_vector){{(wk_wide)(floats)[0], (wk_wide)(floats)[1], (wk_wide)(floats)[2]}})

/* A box in metres; empty while `low` lies above `high`. */
typedef struct wk_box {
    wk_vector low, high;
} wk_box;

#if WK_ON_DEVICE
typedef struct wk_stored_box {
    wk_stored_vector low, high;
} wk_stored_box;
#else
typedef wk_box wk_stored_box;
#endif

static inline wk_box wk_empty_box(void)
{
    return (wk_box){{{HUGE_VAL, HUGE_VAL, HUGE_VAL}}, {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}}};
}

static inline void wk_include(wk_box *box, wk_vector centre, wk_vector half)
{
    for (int axis = 0; axis < 3; axis++) {
        wk_wide low = centre.v[axis] - half.v[axis];
        wk_wide high = centre.v[axis] + half.v[axis];
        box->low.v[axis] = low < box->low.v[axis] ? low : box->low.v[axis];
        box->high.v[axis] = high > box->high.v[axis] ? high : box->high.v[axis];
    }
}

static inline wk_vector wk_middle(const wk_box *box)
{
    return wk_times(wk_along(box->low, box->high, 1), 0.5);
}

static inline bool wk_is_empty(const wk_box *box)
{
    return !(box->low.v[0] <= box->high.v[0] && box->low.v[1] <= box->high.v[1] && box->low.v[2] <= box->high.v[2]);
}

static inline void wk_include_box(wk_box *box, wk_box other)
{
    for (int axis = 0; axis < 3; axis++) {
        box->low.v[axis] = fmin(box->low.v[axis], other.low.v[axis]);
        box->high.v[axis] = fmax(box->high.v[axis], other.high.v[axis]);
    }
}

static inline void wk_include_ball(wk_box *box, const float centre[3], float radius)
{
    wk_include(box, wk_from_floats(centre), wk_times((wk_vector){{1, 1, 1}}, (wk_wide)radius));
}

static inline void wk_to_floats(wk_vector a, float out[3])
{
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = (float)a.v[axis];
    }
}

#endif
