/* Smooth noise that drifts and changes: two layers of value noise that slide through each other. */
#ifndef WK_GEOMETRY_NOISE_H
#define WK_GEOMETRY_NOISE_H

#include "compute/maths.h"

#define WK_NOISE_LAYERS 2
#define WK_NOISE_PERIOD 1024 /* lattice cells; offsets wrap at this, so they keep their precision for ever */

typedef GLOBAL struct wk_noise_layer {
    float to_lattice[3][3]; /* from metres; tilted, so that nothing lines up with the voxels */
    float offset[3];
    unsigned seed;
} wk_noise_layer;

typedef GLOBAL struct wk_noise {
    struct wk_noise_layer layers[WK_NOISE_LAYERS];
} wk_noise;

/* Three numbers from 0 to 1023 for a corner of the lattice. */
WK_INLINE real3 corner_values(word corner)
{
    corner = (corner ^ (corner >> 15)) * 0x2c1b3c6dU;
    corner ^= corner >> 14;
    return make3(to_real((integer)(corner >> 22)), to_real((integer)((corner >> 12) & 1023U)),
                 to_real((integer)((corner >> 2) & 1023U)));
}

WK_INLINE word lattice_key(integer cell, unsigned factor)
{
    return (word)(cell & (WK_NOISE_PERIOD - 1)) * factor;
}

/* Three independent values from -1 to 1. */
WK_INLINE real3 layer_noise(const wk_noise_layer *layer, real3 point)
{
    real3 at = plus3(transformed3(layer->to_lattice, point), splat3(layer->offset));
    integer x = floored(at.x);
    integer y = floored(at.y);
    integer z = floored(at.z);
    real3 share = make3(eased(at.x - to_real(x)), eased(at.y - to_real(y)), eased(at.z - to_real(z)));
    word west = lattice_key(x, 0x8da6b343U) + layer->seed;
    word east = lattice_key(x + 1, 0x8da6b343U) + layer->seed;
    word south = lattice_key(y, 0xd8163841U);
    word north = lattice_key(y + 1, 0xd8163841U);
    real3 levels[2];
    for (int up = 0; up < 2; up++) {
        word level = lattice_key(z + up, 0xcb1ab31fU);
        levels[up] =
            blend3(blend3(corner_values(west + south + level), corner_values(east + south + level), share.x),
                   blend3(corner_values(west + north + level), corner_values(east + north + level), share.x), share.y);
    }
    real3 value = times3(blend3(levels[0], levels[1], share.z), splat(2.0f / 1023.0f));
    return make3(value.x - 1.0f, value.y - 1.0f, value.z - 1.0f);
}

/* A vector whose length has an RMS of about 1. */
WK_INLINE real3 noise_vector(const wk_noise *noise, real3 point)
{
    return plus3(layer_noise(&noise->layers[0], point), layer_noise(&noise->layers[1], point));
}

WK_INLINE real3 layer_curl(const wk_noise_layer *layer, real3 point)
{
    real3 at = plus3(transformed3(layer->to_lattice, point), splat3(layer->offset));
    integer x = floored(at.x);
    integer y = floored(at.y);
    integer z = floored(at.z);
    real3 rest = make3(at.x - to_real(x), at.y - to_real(y), at.z - to_real(z));
    real3 high = make3(eased(rest.x), eased(rest.y), eased(rest.z));
    real3 slope = make3(rest.x * (1.0f - rest.x), rest.y * (1.0f - rest.y), rest.z * (1.0f - rest.z));
    real3 curl = zero3();
    UNROLLED
    for (int corner = 0; corner < 8; corner++) {
        int east = corner & 1;
        int north = corner >> 1 & 1;
        int up = corner >> 2;
        real3 weight = make3(east != 0 ? high.x : 1.0f - high.x, north != 0 ? high.y : 1.0f - high.y,
                             up != 0 ? high.z : 1.0f - high.z);
        real3 gradient = make3((east != 0 ? slope.x : -slope.x) * weight.y * weight.z,
                               (north != 0 ? slope.y : -slope.y) * weight.x * weight.z,
                               (up != 0 ? slope.z : -slope.z) * weight.x * weight.y);
        word key = lattice_key(x + east, 0x8da6b343U) + layer->seed + lattice_key(y + north, 0xd8163841U) +
                   lattice_key(z + up, 0xcb1ab31fU);
        curl = plus3(curl, cross3(gradient, corner_values(key)));
    }
    return times3(combined3(layer->to_lattice, curl), 12.0f / 1023.0f / length3(splat3(layer->to_lattice[0])));
}

/* Curl noise (Bridson, Hourihan and Nordenstam 2007): a field with no divergence, whose length has an RMS of about 1.
 */
WK_INLINE real3 noise_curl(const wk_noise *noise, real3 point)
{
    return times3(plus3(layer_curl(&noise->layers[0], point), layer_curl(&noise->layers[1], point)), splat(0.434f));
}

/* Patches of 0 and of 1 with soft edges, and a mean of one half. */
WK_INLINE real noise_patches(const wk_noise *noise, real3 point)
{
    return eased(clamped(0.5f + 0.7f * noise_vector(noise, point).x, 0.0f, 1.0f));
}

#endif
