/* A fine tile's bundles hold its scalars while they are advected, as 16-bit shares of each one's greatest value in the
 * tile. Interpolation errs a thousand times more than that rounding, and the mass fixer keeps the sums. */
#ifndef WK_FLUID_REFINEMENT_PACKING_H
#define WK_FLUID_REFINEMENT_PACKING_H

#include "fluid/stencil.h"

#define FULL_SHARE 65535.0f

/* The numbers of a voxel lie side by side, two to a word. */
WK_INLINE GLOBAL float *packed_bundle(const wk_layout *layout, const wk_tile *tile, int bundle)
{
    return wk_channel(tile, (bundle - layout->bundles) * layout->packed_width / 2);
}

WK_INLINE void store_words(const integer words[4], int count, GLOBAL float *to)
{
#if WK_ON_DEVICE
    for (int index = 0; index < count; index++) {
        ((GLOBAL int *)to)[index] = words[index];
    }
#else
    const real parts[4] = {(real)words[0], (real)words[1], (real)words[2], (real)words[3]};
    if (count == 4) {
        interleave(parts, (quad *)to);
        return;
    }
    const real pairs[2] = {shuffled_fours(parts[0], parts[1], 0, 4, 1, 5),
                           shuffled_fours(parts[0], parts[1], 2, 6, 3, 7)};
    UNROLLED
    for (int index = 0; index < WK_LANES / 2; index++) {
        ((quad *)to)[index] = ((const quad *)&pairs[index % 2])[index / 2];
    }
#endif
}

WK_INLINE void pack_scalars(const wk_step *step, int item, int bundle, int width, wk_work_group *work_group)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    GLOBAL const float *next = wk_tile_data(tile_ahead(step->grid, item, 1));
    const int first = WK_SOOT + bundle * WK_BUNDLE;
    const int count = wk_min(step->layout.carried_end - first, width);
    float greatest[WK_BUNDLE] = {0};
    for (int part = 0; part < count; part++) {
        real most = splat(0.0f);
        EACH_VECTOR (i) {
            most = maximum(load(wk_channel(tile, first + part) + i), most);
        }
        greatest[part] = largest_lane(most);
    }
    group_max(work_group, greatest, WK_BUNDLE);
    float per_unit[WK_BUNDLE];
    for (int part = 0; part < WK_BUNDLE; part++) {
        per_unit[part] = greatest[part] > 1e-30f ? FULL_SHARE / greatest[part] : 0;
        if (IS_FIRST_IN_GROUP) {
            wk_tile_info_of(tile)->units[bundle * WK_BUNDLE + part] = greatest[part] / FULL_SHARE;
        }
    }
    EACH_VECTOR (i) {
        prefetch_channels(next, WK_SWELLING, 2, i);
        prefetch_scalars(step, next, i);
        integer words[4] = {0};
        UNROLLED
        for (int part = 0; part < width; part++) {
            if (part < count) {
                const real share = at_least(load(wk_channel(tile, first + part) + i) * per_unit[part], 0.0f);
                words[part / 2] |= (integer)((word)truncated(share + 0.5f) << (part % 2 * 16));
            }
        }
        store_words(words, width / 2, packed_bundle(&step->layout, tile, bundle) + (ptrdiff_t)i * (width / 2));
    }
}

#endif
