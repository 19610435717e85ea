/* Doubles by their bits (IEEE 754's binary64), for devices, which have no arithmetic for them. Results are within a
 * unit in the last place. What is too small to be normal becomes 0, and a NaN counts as infinite. */
#ifndef WK_BASE_BINARY64_H
#define WK_BASE_BINARY64_H

#include "base/dialect.h"

#define WK_BINARY64_SIGN ((uint64_t)1 << 63)
#define WK_BINARY64_MOST 0x7ff /* exponent */
#define WK_BINARY64_REBIAS 896 /* a double's bias, less a float's */

WK_INLINE int wk_binary64_exponent(uint64_t bits)
{
    return (int)(bits >> 52) & WK_BINARY64_MOST;
}

/* With its leading one in the top bit. */
WK_INLINE uint64_t wk_binary64_significand(uint64_t bits)
{
    return bits << 11 | WK_BINARY64_SIGN;
}

/* These two go to and from a float's bits. */
WK_INLINE uint32_t wk_binary64_narrow(uint64_t bits)
{
    const int exponent = wk_binary64_exponent(bits) - WK_BINARY64_REBIAS;
    const uint32_t rounded = (uint32_t)exponent * 0x800000U + ((((uint32_t)(bits >> 28) & 0xffffffU) + 1) >> 1);
    return ((uint32_t)(bits >> 32) & 0x80000000U) | (exponent <= 0 ? 0 : exponent < 0xff ? rounded : 0x7f800000U);
}

WK_INLINE uint64_t wk_binary64_widen(uint32_t bits)
{
    const uint64_t size = bits & 0x7fffffffU;
    const uint64_t wide =
        size < 0x7f800000U ? (size << 29) + ((uint64_t)WK_BINARY64_REBIAS << 52) : (uint64_t)WK_BINARY64_MOST << 52;
    return (uint64_t)(bits >> 31) << 63 | (size < 0x800000U ? 0 : wide);
}

/* `exponent` is that of the significand's top bit, which need not be set. */
WK_INLINE uint64_t wk_binary64_pack(uint64_t sign, int exponent, uint64_t significand)
{
    const int zeros = (int)__builtin_clzll(significand | 1);
    if (significand == 0 || exponent <= zeros) {
        return 0;
    }
    if (exponent - zeros >= WK_BINARY64_MOST) {
        return sign | (uint64_t)WK_BINARY64_MOST << 52;
    }
    return sign | (((uint64_t)(exponent - zeros - 1) << 52) + (((significand << zeros >> 10) + 1) >> 1));
}

WK_INLINE uint64_t wk_binary64_sum(uint64_t a, uint64_t b)
{
    const uint64_t larger = a << 1 < b << 1 ? b : a;
    const uint64_t smaller = a ^ b ^ larger;
    const int exponent = wk_binary64_exponent(larger);
    const int apart = exponent - wk_binary64_exponent(smaller);
    if (exponent == WK_BINARY64_MOST || apart == exponent || apart > 62) {
        return larger;
    }
    const uint64_t own = wk_binary64_significand(larger) >> 1;
    const uint64_t other = wk_binary64_significand(smaller) >> 1 >> apart;
    return wk_binary64_pack(larger & WK_BINARY64_SIGN, exponent + 1, (a ^ b) >> 63 != 0 ? own - other : own + other);
}

WK_INLINE uint64_t wk_binary64_product(uint64_t a, uint64_t b)
{
    const int first = wk_binary64_exponent(a);
    const int second = wk_binary64_exponent(b);
    const uint64_t x = wk_binary64_significand(a);
    const uint64_t y = wk_binary64_significand(b);
    const uint64_t high =
        (x >> 32) * (y >> 32) + ((x >> 32) * (y & 0xffffffffU) >> 32) + ((x & 0xffffffffU) * (y >> 32) >> 32);
    const bool infinite = first == WK_BINARY64_MOST || second == WK_BINARY64_MOST;
    return wk_binary64_pack((a ^ b) & WK_BINARY64_SIGN, infinite ? 2 * WK_BINARY64_MOST : first + second - 1022,
                            first == 0 || second == 0 ? 0 : high);
}

/* An integer that compares as the double does. */
WK_INLINE int64_t wk_binary64_order(uint64_t bits)
{
    const int64_t size = (int64_t)(bits & ~WK_BINARY64_SIGN);
    return bits >> 63 != 0 ? -size : size;
}

#endif
