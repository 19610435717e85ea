/* Particles as sources. Like any source they hold the gas at no less than their amounts, so their order is no matter.
 */
#include "fire/stages.h"

bool wk_feed_in_step(const wk_fire *fire, const wk_feed *feed, double time, wk_capsule *capsule)
{
    const double slack = 1e-6 * (double)fire->step.dt;
    const double span[2] = {time, time + (double)fire->step.dt};
    if (feed->times[1] < span[0] - slack || feed->times[0] > span[1] + slack) {
        return false;
    }
    const wk_vector start = wk_from_floats(feed->ends[0]);
    const wk_vector run = wk_minus(wk_from_floats(feed->ends[1]), start);
    for (int end = 0; end < 2; end++) {
        double share = wk_clamp((span[end] - feed->times[0]) / (feed->times[1] - feed->times[0]), 0, 1);
        capsule->ends[end] = wk_times(wk_along(start, run, share), 1 / fire->voxel_size);
    }
    capsule->radius = fmax((double)feed->radius / fire->voxel_size, 1);
    return true;
}

static float hold(float *value, float least)
{
    *value = *value > least ? *value : least;
    return *value;
}

static void feed_voxel(const wk_feed *feed, int fuels, const wk_tile *tile, int voxel, float cover)
{
    float all_fuel = 0;
    for (int fuel = 0; fuel < fuels; fuel++) {
        all_fuel += hold(wk_channel(tile, WK_FUEL + fuel) + voxel, cover * feed->fuel[fuel]);
    }
    for (int fuel = 0; fuel < fuels && all_fuel > 1; fuel++) {
        wk_channel(tile, WK_FUEL + fuel)[voxel] /= all_fuel;
    }
    hold(wk_channel(tile, WK_GAS) + voxel, at_most(all_fuel, 1));
    hold(wk_channel(tile, WK_SOOT) + voxel, cover * feed->soot);
    hold(wk_channel(tile, WK_HEAT) + voxel, cover * feed->heat);
    wk_gas_notes_of(tile)->occupied = true;
}

static void feed_row(wk_fire *fire, const wk_feed *feed, const wk_capsule *capsule, const int first[3], int last_x)
{
    const wk_vector run = wk_minus(capsule->ends[1], capsule->ends[0]);
    const double per_run = 1 / fmax(wk_dot(run, run), 1e-12);
    int slot = 0;
    for (int x = first[0]; x <= last_x; x++) {
        if (x == first[0] || (x & 7) == 0) {
            slot = wk_grid_find(&fire->grid, (int32_t[3]){x >> 3, first[1] >> 3, first[2] >> 3});
        }
        wk_vector offset = wk_minus((wk_vector){{x + 0.5, first[1] + 0.5, first[2] + 0.5}}, capsule->ends[0]);
        double distance = wk_length(wk_along(offset, run, -wk_clamp(wk_dot(offset, run) * per_run, 0, 1)));
        float cover = source_cover((float)(distance - capsule->radius), 1);
        if (cover > 0 && slot != 0) {
            feed_voxel(feed, fire->step.layout.fuels, &fire->grid.tiles[slot],
                       wk_voxel(x & 7, first[1] & 7, first[2] & 7), cover);
        }
    }
}

void wk_feed_gas(wk_fire *fire, double time)
{
    const wk_step *step = &fire->step;
    for (int64_t index = 0; index < fire->feed_count; index++) {
        wk_capsule capsule;
        if (!wk_feed_in_step(fire, &fire->feeds[index], time, &capsule)) {
            continue;
        }
        int low[3];
        int high[3];
        for (int axis = 0; axis < 3; axis++) {
            double least = fmin(capsule.ends[0].v[axis], capsule.ends[1].v[axis]) - capsule.radius - 0.5;
            double most = fmax(capsule.ends[0].v[axis], capsule.ends[1].v[axis]) + capsule.radius + 0.5;
            low[axis] = (int)wk_clamp(floor(least), step->low[axis], step->high[axis]);
            high[axis] = (int)wk_clamp(floor(most), step->low[axis] - 1, step->high[axis] - 1);
        }
        for (int z = low[2]; z <= high[2]; z++) {
            for (int y = low[1]; y <= high[1]; y++) {
                feed_row(fire, &fire->feeds[index], &capsule, (int[3]){low[0], y, z}, high[0]);
            }
        }
    }
}
