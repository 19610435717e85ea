/* Vectors of WK_LANES floats, and the few operations on them that C's operators do not give. Each lane's result is
 * that of the plain scalar operation, so the width never shows in the bits. */
#ifndef WK_COMPUTE_LANES_H
#define WK_COMPUTE_LANES_H

#include "base/dialect.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The build sets WK_WIDEST for each instruction set. A file that has no use for wider vectors sets WK_MOST_LANES. */
#if defined(WK_MOST_LANES) && WK_MOST_LANES < WK_WIDEST
#define WK_LANES WK_MOST_LANES
#else
#define WK_LANES WK_WIDEST
#endif

#if WK_LANES == 16 && defined(__AVX512F__)
#define WK_X86(name) _mm512_##name
#elif WK_LANES == 8 && defined(__AVX2__)
#define WK_X86(name) _mm256_##name
#elif WK_LANES == 4 && defined(__SSE2__)
#define WK_X86(name) _mm_##name
#endif

#ifdef WK_X86
#include <immintrin.h>
#elif WK_LANES == 4 && defined(__aarch64__)
#define WK_NEON
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

#define LANE(vector, lane) (vector)[lane]
#define first_lane __builtin_ctz /* of some lane_bits */
#define WK_EACH_LANE(lane) for (int lane = 0; (lane) < WK_LANES; (lane)++)

typedef float real __attribute__((vector_size(4 * WK_LANES)));
typedef int32_t integer __attribute__((vector_size(4 * WK_LANES))); /* also what a comparison gives */
typedef uint32_t word __attribute__((vector_size(4 * WK_LANES)));

WK_INLINE real splat(float x)
{
    return x - (real){0};
}

WK_INLINE integer splat_integer(int x)
{
    return x + (integer){0};
}

WK_INLINE real to_real(integer x)
{
    return __builtin_convertvector(x, real);
}

WK_INLINE integer truncated(real x)
{
    return __builtin_convertvector(x, integer);
}

WK_INLINE integer bits_of(real x)
{
    return (integer)x;
}

WK_INLINE real from_bits(integer x)
{
    return (real)x;
}

WK_INLINE integer choose_integer(integer condition, integer yes, integer no)
{
    return (condition & yes) | (~condition & no);
}

/* The condition is that of a comparison: all of a lane's bits, or none. */
WK_INLINE real choose(integer condition, real yes, real no)
{
#if defined(WK_X86) && WK_LANES == 8
    return _mm256_blendv_ps(no, yes, (real)condition);
#elif defined(WK_NEON)
    return vbslq_f32((word)condition, yes, no);
#else
    return (real)choose_integer(condition, (integer)yes, (integer)no);
#endif
}

/* Both give `b` for a NaN or between zeros, as x86 does. NEON's own instructions do not. */
WK_INLINE real minimum(real a, real b)
{
#ifdef WK_X86
    return WK_X86(min_ps)(a, b);
#elif defined(__wasm_simd128__)
    return (real)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
#else
    return choose(a < b, a, b);
#endif
}

WK_INLINE real maximum(real a, real b)
{
#ifdef WK_X86
    return WK_X86(max_ps)(a, b);
#elif defined(__wasm_simd128__)
    return (real)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
#else
    return choose(a > b, a, b);
#endif
}

WK_INLINE real square_root(real x)
{
#ifdef WK_X86
    return WK_X86(sqrt_ps)(x);
#elif defined(WK_NEON)
    return vsqrtq_f32(x);
#elif defined(__wasm_simd128__)
    return (real)wasm_f32x4_sqrt((v128_t)x);
#else
    WK_EACH_LANE (lane) {
        x[lane] = __builtin_sqrtf(x[lane]);
    }
    return x;
#endif
}

/* Bit n says whether the condition holds in lane n. */
WK_INLINE unsigned lane_bits(integer condition)
{
#if defined(WK_X86) && WK_LANES == 16
    return _mm512_movepi32_mask((__m512i)condition);
#elif defined(WK_X86)
    return (unsigned)WK_X86(movemask_ps)((real)condition);
#elif defined(WK_NEON)
    return vaddvq_u32((word)condition & (word){1, 2, 4, 8});
#elif defined(__wasm_simd128__)
    return (unsigned)wasm_i32x4_bitmask((v128_t)condition);
#else
    unsigned bits = 0;
    WK_EACH_LANE (lane) {
        bits |= (condition[lane] != 0 ? 1U : 0U) << lane;
    }
    return bits;
#endif
}

WK_INLINE bool any_lane(integer condition)
{
    return lane_bits(condition) != 0;
}

WK_INLINE real load(const float *from)
{
    real x;
    memcpy(&x, from, sizeof x);
    return x;
}

WK_INLINE integer load_integer(const int32_t *from)
{
    integer x;
    memcpy(&x, from, sizeof x);
    return x;
}

WK_INLINE void store(float *to, real x)
{
    memcpy(to, &x, sizeof x);
}

WK_INLINE void store_integer(int32_t *to, integer x)
{
    memcpy(to, &x, sizeof x);
}

/* 0, 1, 2, ... */
WK_INLINE integer lane_numbers(void)
{
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_integer(numbers);
}

WK_INLINE float largest_lane(real x)
{
    float largest = x[0];
    WK_EACH_LANE (lane) {
        largest = x[lane] > largest ? x[lane] : largest;
    }
    return largest;
}

WK_INLINE float smallest_lane(real x)
{
    return -largest_lane(-x);
}

WK_INLINE integer gather_integer(const int32_t *table, integer index)
{
#if defined(WK_X86) && WK_LANES == 8
    return (integer)_mm256_i32gather_epi32(table, (__m256i)index, 4);
#elif defined(WK_X86) && WK_LANES == 16
    /* Neighbouring rays mostly ask for one entry. */
    if (!any_lane(index != index[0])) {
        return splat_integer(table[index[0]]);
    }
    return (integer)_mm512_i32gather_epi32((__m512i)index, table, 4);
#else
    integer x = {0};
    WK_EACH_LANE (lane) {
        x[lane] = table[index[lane]];
    }
    return x;
#endif
}

WK_INLINE integer gather_bytes(const uint8_t *table, integer index)
{
    return (integer)((word)gather_integer((const int32_t *)table, index >> 2) >> (word)((index & 3) << 3)) & 255;
}

/* Four floats that belong together, such as a pixel's. */

/* Within each four lanes: the lanes of `a` and `b` that the four numbers name, of which those from 4 on are `b`'s. */
#define WK_PICK(from, lane) ((lane) < 4 ? (from) + (lane) : WK_LANES + (from) + (lane)-4)
#define WK_FOUR(from, i, j, k, l) WK_PICK(from, i), WK_PICK(from, j), WK_PICK(from, k), WK_PICK(from, l)
#if WK_LANES == 4
#define shuffled_fours(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#elif WK_LANES == 8
#define shuffled_fours(a, b, ...) __builtin_shufflevector(a, b, WK_FOUR(0, __VA_ARGS__), WK_FOUR(4, __VA_ARGS__))
#else
#define shuffled_fours(a, b, ...) \
    __builtin_shufflevector(a, b, WK_FOUR(0, __VA_ARGS__), WK_FOUR(4, __VA_ARGS__), WK_FOUR(8, __VA_ARGS__), \
                            WK_FOUR(12, __VA_ARGS__))
#endif

/* Transposes each four lanes of four vectors. */
WK_INLINE void transpose_fours(const real in[4], real out[4])
{
    const real front = shuffled_fours(in[0], in[1], 0, 4, 1, 5);
    const real back = shuffled_fours(in[0], in[1], 2, 6, 3, 7);
    const real other_front = shuffled_fours(in[2], in[3], 0, 4, 1, 5);
    const real other_back = shuffled_fours(in[2], in[3], 2, 6, 3, 7);
    out[0] = shuffled_fours(front, other_front, 0, 1, 4, 5);
    out[1] = shuffled_fours(front, other_front, 2, 3, 6, 7);
    out[2] = shuffled_fours(back, other_back, 0, 1, 4, 5);
    out[3] = shuffled_fours(back, other_back, 2, 3, 6, 7);
}

/* A lane's quad, from four vectors that have been transposed. */
WK_INLINE quad quad_of(const real transposed[4], int lane)
{
    return ((const quad *)&transposed[lane & 3])[lane >> 2];
}

/* Each lane's quad from four vectors. */
WK_INLINE void interleave(const real parts[4], quad out[WK_LANES])
{
    real transposed[4];
    transpose_fours(parts, transposed);
    UNROLLED
    WK_EACH_LANE (lane) {
        out[lane] = quad_of(transposed, lane);
    }
}

typedef struct real_pair {
    real low, high;
} real_pair;

#ifdef WK_X86
/* Four floats from the table for the lane at `first` of each four. */
WK_INLINE real rows_of(const float *table, integer index, int first)
{
#if WK_LANES == 16
    real rows = _mm512_broadcast_f32x4(_mm_loadu_ps(table + (uint32_t)index[first]));
    rows = _mm512_mask_broadcast_f32x4(rows, 0x00f0, _mm_loadu_ps(table + (uint32_t)index[first + 4]));
    rows = _mm512_mask_broadcast_f32x4(rows, 0x0f00, _mm_loadu_ps(table + (uint32_t)index[first + 8]));
    return _mm512_mask_broadcast_f32x4(rows, 0xf000, _mm_loadu_ps(table + (uint32_t)index[first + 12]));
#elif WK_LANES == 8
    return _mm256_loadu2_m128(table + index[first + 4], table + index[first]);
#else
    return load(table + index[first]);
#endif
}

/* The pairs of lanes `first` and the next. */
WK_INLINE real pairs_of(const float *table, integer index, int first)
{
#if WK_LANES == 16
    __m512d pairs = {0};
    UNROLLED
    for (int place = 0; place < 8; place++) {
        double both;
        memcpy(&both, table + (uint32_t)index[first + place % 2 + place / 2 * 4], sizeof both);
        pairs =
            place == 0 ? _mm512_set1_pd(both) : _mm512_mask_mov_pd(pairs, (__mmask8)(1 << place), _mm512_set1_pd(both));
    }
    return (real)pairs;
#else
    __m128 halves[WK_LANES / 4];
    for (int half = 0; half < WK_LANES / 4; half++) {
        const __m128i low = _mm_loadl_epi64((const __m128i_u *)(table + index[first + 4 * half]));
        halves[half] = _mm_loadh_pi(_mm_castsi128_ps(low), (const __m64 *)(table + index[first + 4 * half + 1]));
    }
#if WK_LANES == 8
    return _mm256_set_m128(halves[1], halves[0]);
#else
    return halves[0];
#endif
#endif
}
#endif

/* table[index] and table[index + 1]. Loading them together is twice as fast as two gather instructions. */
WK_INLINE real_pair gather_pair(const float *table, integer index)
{
#ifdef WK_X86
    real a = pairs_of(table, index, 0);
    real b = pairs_of(table, index, 2);
    return (real_pair){WK_X86(shuffle_ps)(a, b, 0x88), WK_X86(shuffle_ps)(a, b, 0xdd)};
#elif defined(WK_NEON)
    real a = vcombine_f32(vld1_f32(table + index[0]), vld1_f32(table + index[1]));
    real b = vcombine_f32(vld1_f32(table + index[2]), vld1_f32(table + index[3]));
    return (real_pair){vuzp1q_f32(a, b), vuzp2q_f32(a, b)};
#else
    real low = {0};
    real high = {0};
    WK_EACH_LANE (lane) {
        low[lane] = table[index[lane]];
        high[lane] = table[index[lane] + 1];
    }
    return (real_pair){low, high};
#endif
}

/* table[index] and the two after it; a third after it must exist. */
WK_INLINE void gather_three(const float *table, integer index, real out[3])
{
#ifdef WK_X86
    const real rows[4] = {rows_of(table, index, 0), rows_of(table, index, 1), rows_of(table, index, 2),
                          rows_of(table, index, 3)};
    real columns[4];
    transpose_fours(rows, columns);
    memcpy(out, columns, 3 * sizeof(real));
#else
    real_pair pair = gather_pair(table, index);
    out[0] = pair.low;
    out[1] = pair.high;
    out[2] = gather_pair(table + 2, index).low;
#endif
}

#endif
