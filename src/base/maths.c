#include "base/maths.h"

#define LOG_OF_TWO 0.69314718055994530942

double wk_exp(double x)
{
    x = wk_clamp(x, -700, 700);
    double twos = floor(x / LOG_OF_TWO + 0.5);
    double rest = x - twos * LOG_OF_TWO;
    double sum = 1;
    for (int term = 13; term > 0; term--) {
        sum = 1 + sum * rest / term;
    }
    return ldexp(sum, (int)twos);
}

double wk_log(double x)
{
    int twos = 0;
    double mantissa = frexp(x, &twos);
    if (mantissa < 0.75) {
        mantissa *= 2;
        twos--;
    }
    double ratio = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int odd = 23; odd > 0; odd -= 2) {
        sum = sum * ratio * ratio + 1.0 / odd;
    }
    return 2 * ratio * sum + twos * LOG_OF_TWO;
}

double wk_power(double base, double exponent)
{
    if (base <= 0) {
        return exponent == 0 ? 1 : 0;
    }
    return wk_exp(exponent * wk_log(base));
}

double wk_sine(double degrees)
{
    double half_turns = floor(degrees / 180 + 0.5);
    double rest = degrees - 180 * half_turns;
    double sign = fmod(half_turns, 2) == 0 ? 1 : -1;
    if (fabs(rest) == 90) {
        return sign * rest / 90;
    }
    double x = rest * WK_PI / 180;
    double sum = 1;
    for (int even = 20; even > 0; even -= 2) {
        sum = 1 - sum * x * x / (even * (even + 1));
    }
    return sign * x * sum;
}

double wk_cosine(double degrees)
{
    return wk_sine(degrees + 90);
}
