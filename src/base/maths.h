/* Small maths in double precision. The C library's exp, log and sine differ between systems in their last bits, so
 * all that feeds a result uses these. */
#ifndef WK_BASE_MATHS_H
#define WK_BASE_MATHS_H

#include <math.h>
#include <stdint.h>

#define WK_PI 3.14159265358979323846
#define WK_GRAVITY 9.81

double wk_exp(double x);
double wk_log(double x);
double wk_power(double base, double exponent); /* base >= 0 */
double wk_sine(double degrees);                /* exact at right angles */
double wk_cosine(double degrees);
double wk_linear_from_srgb(double encoded);

static inline int wk_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int wk_max(int a, int b)
{
    return a > b ? a : b;
}

static inline double wk_clamp(double x, double low, double high)
{
    return fmin(fmax(x, low), high);
}

typedef struct wk_vector {
    double v[3];
} wk_vector;

/* a + b * scale */
static inline wk_vector wk_along(wk_vector a, wk_vector b, double scale)
{
    return (wk_vector){{a.v[0] + b.v[0] * scale, a.v[1] + b.v[1] * scale, a.v[2] + b.v[2] * scale}};
}

static inline wk_vector wk_minus(wk_vector a, wk_vector b)
{
    return wk_along(a, b, -1);
}

static inline wk_vector wk_times(wk_vector a, double scale)
{
    return (wk_vector){{a.v[0] * scale, a.v[1] * scale, a.v[2] * scale}};
}

static inline double wk_dot(wk_vector a, wk_vector b)
{
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

static inline wk_vector wk_cross(wk_vector a, wk_vector b)
{
    return (wk_vector){
        {a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2], a.v[0] * b.v[1] - a.v[1] * b.v[0]}};
}

static inline double wk_length(wk_vector a)
{
    return sqrt(wk_dot(a, a));
}

static inline double wk_largest(wk_vector a)
{
    return fmax(a.v[0], fmax(a.v[1], a.v[2]));
}

/* `fallback` where the vector has no direction. */
static inline wk_vector wk_unit(wk_vector a, wk_vector fallback)
{
    double length = wk_length(a);
    return length > 1e-9 ? wk_times(a, 1 / length) : fallback;
}

static inline void wk_to_floats(wk_vector a, float out[3])
{
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = (float)a.v[axis];
    }
}

#endif
