/* Linear RGB spaces, each given by its chromaticities: CIE x and y of red, green, blue and white. */
#ifndef WK_BASE_COLOR_H
#define WK_BASE_COLOR_H

#include "base/maths.h"

#include <stddef.h>

typedef struct wk_color_matrix {
    wk_vector rows[3];
} wk_color_matrix;

typedef struct wk_named_space {
    const char *name;
    float chromaticities[8];
} wk_named_space;

enum { WK_REC709, WK_ACES_AP0, WK_NAMED_SPACES = 5 };

static const wk_named_space wk_named_spaces[WK_NAMED_SPACES] = {
    {"Rec.709", {0.64f, 0.33f, 0.3f, 0.6f, 0.15f, 0.06f, 0.3127f, 0.329f}},
    {"ACES2065-1", {0.7347f, 0.2653f, 0, 1, 0.0001f, -0.077f, 0.32168f, 0.33767f}},
    {"ACEScg", {0.713f, 0.293f, 0.165f, 0.83f, 0.128f, 0.044f, 0.32168f, 0.33767f}},
    {"Rec.2020", {0.708f, 0.292f, 0.17f, 0.797f, 0.131f, 0.046f, 0.3127f, 0.329f}},
    {"P3-D65", {0.68f, 0.32f, 0.265f, 0.69f, 0.15f, 0.06f, 0.3127f, 0.329f}}};

static inline wk_vector wk_convert_color(const wk_color_matrix *matrix, wk_vector color)
{
    return (wk_vector){
        {wk_dot(matrix->rows[0], color), wk_dot(matrix->rows[1], color), wk_dot(matrix->rows[2], color)}};
}

/* `second` after `first`. */
static inline wk_color_matrix wk_chain_matrices(wk_color_matrix first, wk_color_matrix second)
{
    wk_color_matrix both = {{{{0}}}};
    for (int row = 0; row < 3; row++) {
        for (int term = 0; term < 3; term++) {
            both.rows[row] = wk_along(both.rows[row], first.rows[term], second.rows[row].v[term]);
        }
    }
    return both;
}

static inline wk_color_matrix wk_invert_matrix(wk_color_matrix matrix)
{
    const double determinant = wk_dot(matrix.rows[0], wk_cross(matrix.rows[1], matrix.rows[2]));
    wk_color_matrix inverse;
    for (int column = 0; column < 3; column++) {
        const wk_vector cofactors = wk_cross(matrix.rows[(column + 1) % 3], matrix.rows[(column + 2) % 3]);
        for (int row = 0; row < 3; row++) {
            inverse.rows[row].v[column] = cofactors.v[row] / determinant;
        }
    }
    return inverse;
}

static inline wk_color_matrix wk_diagonal_matrix(wk_vector scales)
{
    return (wk_color_matrix){{{{scales.v[0], 0, 0}}, {{0, scales.v[1], 0}}, {{0, 0, scales.v[2]}}}};
}

/* SMPTE RP 177. */
static inline wk_color_matrix wk_rgb_to_xyz(const float chromaticities[8])
{
    wk_color_matrix primaries;
    for (size_t channel = 0; channel < 3; channel++) {
        primaries.rows[0].v[channel] = (double)chromaticities[2 * channel];
        primaries.rows[1].v[channel] = (double)chromaticities[2 * channel + 1];
        primaries.rows[2].v[channel] = 1 - primaries.rows[0].v[channel] - primaries.rows[1].v[channel];
    }
    const double x = (double)chromaticities[6];
    const double y = (double)chromaticities[7];
    const wk_color_matrix inverse = wk_invert_matrix(primaries);
    const wk_vector white = {{x / y, 1, (1 - x - y) / y}};
    return wk_chain_matrices(wk_diagonal_matrix(wk_convert_color(&inverse, white)), primaries);
}

/* To the cone responses of the Bradford transform (Lam 1985), with white at 1 in each. */
static inline wk_color_matrix wk_rgb_to_adapted(const float chromaticities[8])
{
    const wk_color_matrix bradford = {
        {{{0.8951, 0.2664, -0.1614}}, {{-0.7502, 1.7135, 0.0367}}, {{0.0389, -0.0685, 1.0296}}}};
    wk_color_matrix cones = wk_chain_matrices(wk_rgb_to_xyz(chromaticities), bradford);
    for (int row = 0; row < 3; row++) {
        cones.rows[row] = wk_times(cones.rows[row], 1 / wk_dot(cones.rows[row], (wk_vector){{1, 1, 1}}));
    }
    return cones;
}

static inline bool wk_same_space(const float one[8], const float other[8])
{
    bool same = true;
    for (int index = 0; index < 8; index++) {
        same = same && fabsf(one[index] - other[index]) < 1e-4f;
    }
    return same;
}

/* White stays white. Within one space it is exactly the identity. */
static inline wk_color_matrix wk_color_conversion(const float from[8], const float to[8])
{
    return wk_same_space(from, to)
               ? wk_diagonal_matrix((wk_vector){{1, 1, 1}})
               : wk_chain_matrices(wk_rgb_to_adapted(from), wk_invert_matrix(wk_rgb_to_adapted(to)));
}

/* Whether there is a conversion from it and one to it. */
static inline bool wk_is_color_space(const float chromaticities[8])
{
    const wk_color_matrix cones = wk_rgb_to_adapted(chromaticities);
    const double determinant = fabs(wk_dot(cones.rows[0], wk_cross(cones.rows[1], cones.rows[2])));
    return determinant > 1e-3 && determinant < 1e3;
}

#endif
