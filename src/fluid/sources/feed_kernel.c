/* Particles as sources. Like any source they hold the gas at no less than their amounts, so their order does not
 * matter. `apply_sources` then shares each voxel among the fuels. An item is a feed. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "fluid/tiling/reach.h"

static void feed_voxel(const wk_feed *feed, int fuels, const wk_tile *tile, int voxel, float cover)
{
    for (int fuel = 0; fuel < fuels; fuel++) {
        atomic_raise_to(wk_channel(tile, WK_FUEL + fuel) + voxel, cover * feed->fuel[fuel]);
    }
    atomic_raise_to(wk_channel(tile, WK_SOOT) + voxel, cover * feed->soot);
    atomic_raise_to(wk_channel(tile, WK_HEAT) + voxel, cover * feed->heat);
    wk_tile_info_of(tile)->fed = true;
}

static void feed_row(const wk_step *step, const wk_feed *feed, const capsule *piece, int first_x, int last_x, int y,
                     int z)
{
    const wk_vector run = wk_minus(piece->ends[1], piece->ends[0]);
    const double per_run = 1 / fmax(wk_dot(run, run), 1e-12);
    int slot = 0;
    for (int x = first_x; x <= last_x; x++) {
        if (x == first_x || (x & 7) == 0) {
            slot = wk_slot_at(step->grid, x >> 3, y >> 3, z >> 3);
        }
        wk_vector offset = wk_minus((wk_vector){{x + 0.5, y + 0.5, z + 0.5}}, piece->ends[0]);
        double distance = wk_length(wk_along(offset, run, -wk_clamp(wk_dot(offset, run) * per_run, 0, 1)));
        float cover = source_cover((float)(distance - piece->radius), 1);
        if (cover > 0 && slot != 0) {
            feed_voxel(feed, step->layout.fuels, wk_tile_at(step->grid, slot), wk_voxel(x & 7, y & 7, z & 7), cover);
        }
    }
}

WK_KERNEL(feed_gas, wk_step, step)
{
    capsule piece;
    if (!feed_in_step(step, &step->feeds[item], &piece)) {
        return;
    }
    int low[3];
    int counts[3];
    for (int axis = 0; axis < 3; axis++) {
        double least = fmin(piece.ends[0].v[axis], piece.ends[1].v[axis]) - piece.radius - 0.5;
        double most = fmax(piece.ends[0].v[axis], piece.ends[1].v[axis]) + piece.radius + 0.5;
        low[axis] = (int)wk_clamp(floor(least), step->low[axis], step->high[axis]);
        counts[axis] = (int)wk_clamp(floor(most) + 1, low[axis], step->high[axis]) - low[axis];
    }
    for (int z = 0; z < counts[2] && counts[0] > 0; z++) {
        EACH_STRIDED (y, 0, counts[1]) {
            feed_row(step, &step->feeds[item], &piece, low[0], low[0] + counts[0] - 1, low[1] + y, low[2] + z);
        }
    }
}
