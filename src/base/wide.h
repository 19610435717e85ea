/* Numbers in code that both machines compile. A wk_wide is a double on the host, and a float on a device.
 *
 * A device knows a `double` only as eight bytes, so that it can read the host's records. Those stay doubles that need
 * the range: times, and places far from the origin. They meet only through the words below, which take their
 * differences before they round. */
#ifndef WK_BASE_WIDE_H
#define WK_BASE_WIDE_H

#include "base/dialect.h"

#if WK_ON_DEVICE
#include "base/binary64.h"

typedef float wk_wide;

#define wk_narrow(number) as_float(wk_binary64_narrow((number).bits))
#define wk_widen(number) ((double){wk_binary64_widen(as_uint((float)(number)))})
#define wk_sum(a, b) ((double){wk_binary64_sum((a).bits, (b).bits)})
#define wk_product(a, b) ((double){wk_binary64_product((a).bits, (b).bits)})
#define wk_negated(number) ((double){(number).bits ^ WK_BINARY64_SIGN})
#define wk_is_less(a, b) (wk_binary64_order((a).bits) < wk_binary64_order((b).bits))
#else
typedef double wk_wide;

#define wk_narrow(number) (number)
#define wk_widen(number) (number)
#define wk_sum(a, b) ((a) + (b))
#define wk_product(a, b) ((a) * (b))
#define wk_negated(number) (-(number))
#define wk_is_less(a, b) ((a) < (b))
#endif

/* a - b */
WK_INLINE wk_wide wk_difference(double a, double b)
{
    return wk_narrow(wk_sum(a, wk_negated(b)));
}

WK_INLINE double wk_advanced(double number, wk_wide by)
{
    return wk_sum(number, wk_widen(by));
}

WK_INLINE double wk_lesser(double a, double b)
{
    return wk_is_less(a, b) ? a : b;
}

/* Gives `b` if `a` is a NaN. */
WK_INLINE double wk_greater(double a, double b)
{
    return wk_is_less(b, a) ? a : b;
}

WK_INLINE double wk_between(double number, double low, double high)
{
    return wk_lesser(wk_greater(number, low), high);
}

/* Less the whole periods from `first` to `last` that bring it between the two. Both machines count the same, even at
 * the very end of one, since the last word is with a comparison that they round alike. */
WK_INLINE double wk_wrapped(double number, double first, double last)
{
    const double period = wk_sum(last, wk_negated(first));
    const double past = wk_sum(number, wk_negated(first));
    double turns = wk_widen(floor(wk_narrow(past) / wk_narrow(period)));
    turns =
        wk_advanced(turns, floor(wk_difference(past, wk_product(period, turns)) / wk_narrow(period) + (wk_wide)0.5));
    turns = wk_advanced(turns, wk_is_less(past, wk_product(period, turns)) ? -1 : 0);
    return wk_sum(number, wk_negated(wk_product(period, turns)));
}

/* How far past `first` that is, in fewer registers. At the end of a period it may be a whole one out. */
WK_INLINE wk_wide wk_phase(double number, double first, double last)
{
    const double period = wk_sum(last, wk_negated(first));
    for (int pass = 0; pass < (WK_ON_DEVICE ? 2 : 1); pass++) { /* a float miscounts many periods */
        const wk_wide turns = floor(wk_difference(number, first) / wk_narrow(period));
        number = wk_sum(number, wk_product(period, wk_widen(-turns)));
    }
    return wk_difference(number, first);
}

#endif
