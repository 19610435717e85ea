/* Semi-Lagrangian advection (Stam 1999) of the velocity and the scalars.
 *
 * Bundles of 16-bit floats would save a tenth of a step, but leave three digits, and SSE2 cannot convert them. Linear
 * interpolation in the tiles that hold only air would save nothing. */
#define WK_MOST_LANES 8 /* a bundle's width */

#include "fluid/advection/window.h"

WK_INLINE void copy_part(const float *bundles, int length, const box *part, float *window)
{
    const int rows = part->high[1] - part->low[1] + 1;
    for (int z = part->low[2]; z <= part->high[2]; z++, window += (ptrdiff_t)WINDOW_PLANE) {
        const float *from = bundles + (ptrdiff_t)WK_BUNDLE * wk_voxel(part->low[0] & 7, part->low[1] & 7, z & 7);
        float *to = window;
        for (int y = 0; y < rows; y++, from += (ptrdiff_t)WK_SIDE * WK_BUNDLE, to += (ptrdiff_t)WINDOW_ROW) {
            UNROLLED
            for (int at = 0; at < length * WK_BUNDLE; at += WK_LANES) {
                store(to + at, load(from + at));
            }
        }
    }
}

static void fill_part(const fetch *args, const int away[3], const box *part, float *window)
{
    const wk_grid *grid = args->step->grid;
    const float *bundles = wk_channel(wk_tile_at(grid, wk_slot_from(grid, args->tile, away[0], away[1], away[2])),
                                      bundle_channel(&args->step->layout, args->bundle));
    WITH_LENGTH_OF(part, copy_part(bundles, length, part, window));
}

/* A trace follows the velocity at its own midpoint, so eddies turn rather than spiral outward. */
static void find_halfway_velocity(const fetch *read, float *const velocity[WK_BUNDLE])
{
    unpack(wk_channel(read->tile, WK_FIRST_BUNDLE), 3, velocity);
    trace_back(read->step, read->tile, (const float *const *)velocity, 0.5f * read->step->dt, read->work);
    fetch_range(read, 0, WK_VOXELS);
    unpack(read->work->fetched, 3, velocity);
}

WK_KERNEL_WITH(trace_flow, wk_step, step, workspace)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    float *const velocity[WK_BUNDLE] = {wk_channel(tile, WK_VELOCITY), wk_channel(tile, WK_VELOCITY + 1),
                                        wk_channel(tile, WK_VELOCITY + 2)};
    find_halfway_velocity(&(fetch){.step = step, .tile = tile, .work = work}, velocity);
}

WK_KERNEL_WITH(advect, wk_step, step, workspace)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const wk_tile *later = tile_ahead(step->grid, item, 2);
    fetch read = {.step = step,
                  .tile = tile,
                  .work = work,
                  .soon = {wk_channel(later, WK_FIRST_BUNDLE),
                           wk_channel(wk_tile_beside(step->grid, later, 2, -1), WK_FIRST_BUNDLE),
                           wk_channel(tile, WK_SOOT)},
                  .soon_channels = {WK_BUNDLE, WK_BUNDLE, WK_FUEL + 1 - WK_SOOT}};
    float *channels[WK_BUNDLE] = {0};
    EACH_AXIS (axis) {
        channels[axis] = wk_channel(tile, WK_VELOCITY + axis);
    }
    if (!is_refined(step)) {
        find_halfway_velocity(&read, channels);
    }
    trace_whole_step(&read, (const float *const *)channels);
    for (; read.bundle < step->layout.bundles; read.bundle++) {
        const int width = bundle_width(&step->layout, read.bundle);
        for (int part = 0; part < width; part++) {
            channels[part] = wk_channel(tile, wk_carried_channel(read.bundle * WK_BUNDLE + part));
        }
        fetch_range(&read, 0, WK_VOXELS);
        unpack(work->fetched, width, channels);
    }
    measure_after(step, tile, item, (const float *)work->ends);
}
