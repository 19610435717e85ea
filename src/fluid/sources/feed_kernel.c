/* Particles as sources. They hold the gas at no less than their amounts, so their order does not matter, and
 * `apply_sources` then shares each voxel among the fuels. Real fuels come at a rate instead. An item is a feed. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "fluid/tiling/reach.h"

/* `per_cover` is the seconds of real fuel in a voxel that is wholly covered, over its volume. */
static void feed_voxel(const wk_step *step, const wk_feed *feed, const wk_tile *tile, int voxel, float cover,
                       float per_cover)
{
    bool holds_heat = true;
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        GLOBAL float *amount = wk_channel(tile, WK_FUEL + fuel) + voxel;
        if (!step->layout.is_real) {
            atomic_raise_to(amount, cover * feed->fuel[fuel]);
        } else if (feed->fuel[fuel] > 0) {
            atomic_add_to(amount, cover * per_cover * feed->fuel[fuel]);
            holds_heat = false;
            if (feed->heat >= step->fuels[fuel].ignition_excess) {
                wk_channel(tile, WK_FLAME)[voxel] = WK_PILOT;
            }
        }
    }
    atomic_raise_to(wk_channel(tile, WK_SOOT) + voxel, cover * feed->soot);
    atomic_raise_to(wk_channel(tile, WK_HEAT) + voxel, holds_heat ? cover * feed->heat : 0);
    wk_tile_info_of(tile)->fed = true;
}

/* Returns the row's cover. With no feed, that is all. */
static float feed_row(const wk_step *step, const wk_feed *feed, const capsule *piece, const int first[3], int length,
                      float per_cover)
{
    const int first_x = first[0];
    const int y = first[1];
    const int z = first[2];
    float sum = 0;
    const wk_vector run = wk_minus(piece->ends[1], piece->ends[0]);
    const wk_wide per_run = 1 / fmax(wk_dot(run, run), 1e-12);
    int slot = 0;
    for (int x = first_x; x < first_x + length; x++) {
        if (x == first_x || (x & 7) == 0) {
            slot = wk_slot_at(step->grid, x >> 3, y >> 3, z >> 3);
        }
        wk_vector offset = wk_minus((wk_vector){{x + 0.5, y + 0.5, z + 0.5}}, piece->ends[0]);
        wk_wide distance = wk_length(wk_along(offset, run, -wk_clamp(wk_dot(offset, run) * per_run, 0, 1)));
        float cover = source_cover((float)(distance - piece->radius), 1);
        if (cover > 0 && slot != 0 && feed != NULL) {
            feed_voxel(step, feed, wk_tile_at(step->grid, slot), wk_voxel(x & 7, y & 7, z & 7), cover, per_cover);
        }
        sum += cover;
    }
    return sum;
}

static float feed_box(const wk_step *step, const wk_feed *feed, const capsule *piece, const int low[3],
                      const int counts[3], float per_cover)
{
    float sum = 0;
    for (int z = 0; z < counts[2]; z++) {
        EACH_STRIDED (y, 0, counts[1]) {
            const int first[3] = {low[0], low[1] + y, low[2] + z};
            sum += feed_row(step, feed, piece, first, counts[0], per_cover);
        }
    }
    return sum;
}

WK_GROUP_KERNEL(feed_gas, wk_step, step)
{
    const wk_feed *feed = &step->feeds[item];
    capsule piece = {0};
    const bool acts = feed_in_step(step, feed, &piece);
    int low[3];
    int counts[3];
    for (int axis = 0; axis < 3; axis++) {
        wk_wide least = fmin(piece.ends[0].v[axis], piece.ends[1].v[axis]) - piece.radius - 0.5;
        wk_wide most = fmax(piece.ends[0].v[axis], piece.ends[1].v[axis]) + piece.radius + 0.5;
        low[axis] = (int)wk_clamp(floor(least), step->low[axis], step->high[axis]);
        counts[axis] = acts ? (int)wk_clamp(floor(most) + 1, low[axis], step->high[axis]) - low[axis] : 0;
    }
    const wk_wide voxels =
        group_sum(work_group, step->layout.is_real ? feed_box(step, NULL, &piece, low, counts, 0) : 0);
    const wk_wide seconds = fmin(wk_difference(feed->times[1], step->time), (wk_wide)step->dt) -
                            fmax(wk_difference(feed->times[0], step->time), 0);
    const wk_wide per_volume = wk_narrow(step->per_voxel) * wk_narrow(step->per_voxel) * wk_narrow(step->per_voxel);
    feed_box(step, feed, &piece, low, counts, (float)(fmax(seconds, 0) * per_volume / fmax(voxels, 1e-3)));
}
