/* Elementary functions from sums and products alone, so that every machine rounds them alike. */
#ifndef WK_COMPUTE_MATHS_H
#define WK_COMPUTE_MATHS_H

#include "compute/real.h"

#define WK_PI_F 3.14159265f

typedef struct real3 {
    real x, y, z;
} real3;

WK_INLINE real at_least(real x, float low)
{
    return maximum(x, splat(low));
}

WK_INLINE real at_most(real x, float high)
{
    return minimum(x, splat(high));
}

/* Gives `low` for a NaN. */
WK_INLINE real clamped(real x, float low, float high)
{
    return at_most(at_least(x, low), high);
}

WK_INLINE real only_if(integer condition, real x)
{
    return choose(condition, x, splat(0.0f));
}

WK_INLINE real absolute(real x)
{
    return from_bits(bits_of(x) & 0x7fffffff);
}

/* WebAssembly cannot flush subnormal numbers to zero as the other machines do, so what fades away ends well above them.
 */
WK_INLINE real flushed(real x)
{
    return only_if(absolute(x) > 1e-18f, x);
}

/* Lanes that have no work may hold any number, so none overflows. */
WK_INLINE integer floored(real x)
{
    x = at_least(x, -2e9f);
    integer toward_zero = truncated(x);
    return toward_zero - ((to_real(toward_zero) > x) & 1);
}

WK_INLINE real blend(real from, real to, real share)
{
    return from + (to - from) * share;
}

/* Rises from 0 to 1 with no slope at either end. */
WK_INLINE real eased(real x)
{
    return x * x * (3.0f - 2.0f * x);
}

/* Within 3e-7 of the true value, and exactly 1 at 0. */
WK_INLINE real exponential(real x)
{
    x = clamped(x, -80.0f, 80.0f);
    integer twos = truncated(x * 1.44269504f + 127.5f);
    real count = to_real(twos - 127);
    real rest = x - count * 0.693359375f + count * 2.12194440e-4f;
    real sum = 1.0f / 24.0f + rest * (1.0f / 120.0f + rest * (1.0f / 720.0f));
    sum = 1.0f + rest * (1.0f + rest * (0.5f + rest * (1.0f / 6.0f + rest * sum)));
    return sum * from_bits(twos << 23);
}

/* For x > 0. */
WK_INLINE real logarithm(real x)
{
    integer twos = (bits_of(x) - 0x3f3504f3) >> 23;
    real mantissa = from_bits(bits_of(x) - twos * 0x800000);
    real ratio = (mantissa - 1.0f) / (mantissa + 1.0f);
    real square = ratio * ratio;
    return ratio * (2.0f + square * (2.0f / 3.0f + square * (0.4f + square * (2.0f / 7.0f)))) +
           to_real(twos) * 0.693147181f;
}

/* For x > 0: a third of the exponent as the guess, then Newton's method. */
WK_INLINE real inverse_cube_root(real x)
{
    real root = from_bits(0x54a2fa8c - truncated(to_real(bits_of(x)) * (1.0f / 3.0f)));
    for (int id = 0; id < 3; id++) {
        root += root * (1.0f - x * root * root * root) * (1.0f / 3.0f);
    }
    return root;
}

/* For a base above 0. */
WK_INLINE real raised(real base, float exponent)
{
    if (exponent == 1.0f || exponent == 2.0f) {
        return exponent == 1.0f ? base : base * base;
    }
    return exponential(exponent * logarithm(base));
}

typedef struct rotation2 {
    real cosine, sine;
} rotation2;

/* Of so many whole turns; within 3e-7. */
WK_INLINE rotation2 turning_of(real turns)
{
    turns = clamped(turns, -1e8f, 1e8f);
    integer quarter = floored(4.0f * turns + 0.5f);
    real x = (4.0f * turns - to_real(quarter)) * (0.5f * WK_PI_F);
    real square = x * x;
    real sine = x + x * square * (-1.0f / 6.0f + square * (1.0f / 120.0f - square * 1.96e-4f));
    real cosine = 1.0f + square * (-0.5f + square * (1.0f / 24.0f + square * (-1.0f / 720.0f + square * 2.46e-5f)));
    /* By bits, since in scalar code a branch on a random quarter is guessed wrong half of the time. */
    integer swap = (bits_of(sine) ^ bits_of(cosine)) & -(quarter & 1);
    rotation2 made = {from_bits(bits_of(cosine) ^ swap ^ ((quarter + 1) & 2) * -0x40000000),
                      from_bits(bits_of(sine) ^ swap ^ (quarter & 2) * -0x40000000)};
    return made;
}

WK_INLINE real3 make3(real x, real y, real z)
{
    real3 made = {x, y, z};
    return made;
}

/* Those that read floats are macros, so that they serve every address space. */
#define splat3(v) make3(splat((v)[0]), splat((v)[1]), splat((v)[2]))

WK_INLINE real3 plus3(real3 a, real3 b)
{
    return make3(a.x + b.x, a.y + b.y, a.z + b.z);
}

WK_INLINE real3 minus3(real3 a, real3 b)
{
    return make3(a.x - b.x, a.y - b.y, a.z - b.z);
}

WK_INLINE real3 times3(real3 a, real scale)
{
    return make3(a.x * scale, a.y * scale, a.z * scale);
}

WK_INLINE real3 product3(real3 a, real3 b)
{
    return make3(a.x * b.x, a.y * b.y, a.z * b.z);
}

/* a + b * scale */
WK_INLINE real3 along3(real3 a, real3 b, real scale)
{
    return plus3(a, times3(b, scale));
}

WK_INLINE real3 blend3(real3 from, real3 to, real share)
{
    return along3(from, minus3(to, from), share);
}

WK_INLINE real3 choose3(integer condition, real3 yes, real3 no)
{
    return make3(choose(condition, yes.x, no.x), choose(condition, yes.y, no.y), choose(condition, yes.z, no.z));
}

WK_INLINE real3 zero3(void)
{
    return make3(splat(0.0f), splat(0.0f), splat(0.0f));
}

WK_INLINE real dot3(real3 a, real3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

WK_INLINE real3 cross3(real3 a, real3 b)
{
    return make3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

WK_INLINE real inverse_of(real x)
{
    return 1.0f / choose(absolute(x) > 1e-12f, x, splat(1e-12f));
}

WK_INLINE real3 inverse3(real3 a)
{
    return make3(inverse_of(a.x), inverse_of(a.y), inverse_of(a.z));
}

WK_INLINE real largest3(real3 a)
{
    return maximum(a.x, maximum(a.y, a.z));
}

WK_INLINE real length2(real x, real y)
{
    return square_root(x * x + y * y);
}

WK_INLINE real length3(real3 a)
{
    return square_root(dot3(a, a));
}

WK_INLINE real3 unit3(real3 a)
{
    return times3(a, 1.0f / at_least(length3(a), 1e-18f));
}

/* The part of `a` that is square to a unit vector. */
WK_INLINE real3 across3(real3 a, real3 unit)
{
    return along3(a, unit, -dot3(a, unit));
}

/* Some unit vector that is square to a unit vector. */
WK_INLINE real3 square_to3(real3 a)
{
    real zero = splat(0.0f);
    return unit3(choose3(absolute(a.z) < 0.9f, make3(-a.y, a.x, zero), make3(a.z, zero, -a.x)));
}

/* The four corners of a tetrahedron about the origin, at which to sample a gradient. */
WK_INLINE real3 tetrahedron(int corner)
{
    return make3(splat(corner < 2 ? 1.0f : -1.0f), splat(corner % 2 == 0 ? 1.0f : -1.0f),
                 splat(corner % 3 == 0 ? 1.0f : -1.0f));
}

/* The sum of three axes, each times its component of `a`. */
#define combined3(axes, a) combination3(splat3((axes)[0]), splat3((axes)[1]), splat3((axes)[2]), a)

WK_INLINE real3 combination3(real3 x, real3 y, real3 z, real3 a)
{
    return along3(along3(times3(x, a.x), y, a.y), z, a.z);
}

/* The product of a matrix, given by its rows, and a vector. */
#define transformed3(rows, a) transformation3(splat3((rows)[0]), splat3((rows)[1]), splat3((rows)[2]), a)

WK_INLINE real3 transformation3(real3 x, real3 y, real3 z, real3 a)
{
    return make3(dot3(x, a), dot3(y, a), dot3(z, a));
}

#endif
