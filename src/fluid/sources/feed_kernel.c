/* Particles as sources. They hold the gas at no less than their amounts, so their order does not matter, and
 * `apply_sources` then shares each voxel among the fuels. Real fuels come at a rate instead. An item is a feed. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "fluid/tiling/reach.h"

enum { MATTER, IMPULSE, WATER };

static void dye_voxel(const wk_step *step, const wk_feed *feed, const wk_tile *tile, int voxel, float soot)
{
    for (int part = 0; part < WK_DYE_CHANNELS && feed->dyed != 0; part++) {
        atomic_add_to(wk_channel(tile, step->layout.dye + part) + voxel,
                      part > 0 ? soot * feed->color[part - 1] : soot);
    }
}

static void push_voxel(const wk_feed *feed, const wk_tile *tile, int voxel, float per_volume)
{
    const float seconds = at_least((float)wk_difference(feed->times[1], feed->times[0]), 1e-9f);
    float power = 0;
    EACH_AXIS (axis) {
        atomic_add_to(wk_channel(tile, WK_IMPULSE + axis) + voxel, per_volume * feed->force[axis]);
        power += feed->force[axis] * (feed->ends[1][axis] - feed->ends[0][axis]) / seconds;
    }
    atomic_add_to(wk_channel(tile, WK_IMPULSE + 3) + voxel, per_volume * power);
}

/* `per_cover` is the seconds of real fuel in a voxel that is wholly covered, over its volume. */
static void feed_voxel(const wk_step *step, const wk_feed *feed, const wk_tile *tile, int voxel, float cover,
                       float per_cover)
{
    bool holds_heat = true;
    float smoke = atomic_raise_to(wk_channel(tile, WK_SOOT) + voxel, cover * feed->soot);
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        GLOBAL float *amount = wk_channel(tile, WK_FUEL + fuel) + voxel;
        if (!step->layout.is_real) {
            smoke += step->fuels[fuel].soot * atomic_raise_to(amount, cover * feed->fuel[fuel]);
        } else if (feed->fuel[fuel] > 0) {
            atomic_add_to(amount, cover * per_cover * feed->fuel[fuel]);
            smoke += step->fuels[fuel].soot * cover * per_cover * feed->fuel[fuel];
            holds_heat = false;
            if (feed->heat >= step->fuels[fuel].ignition_excess) {
                wk_channel(tile, WK_FLAME)[voxel] = WK_PILOT;
            }
        }
    }
    dye_voxel(step, feed, tile, voxel, smoke);
    atomic_raise_to(wk_channel(tile, WK_HEAT) + voxel, holds_heat ? cover * feed->heat : 0);
    wk_tile_info_of(tile)->fed = true;
}

/* Returns the row's cover. With no feed, that is all. */
WK_INLINE float feed_row(const wk_step *step, const wk_feed *feed, int part, const capsule *piece, const int first[3],
                         int length, float per_cover)
{
    const int first_x = first[0];
    const int y = first[1];
    const int z = first[2];
    float sum = 0;
    const wk_vector run = wk_minus(piece->ends[1], piece->ends[0]);
    const wk_wide per_run = 1 / fmax(wk_dot(run, run), (wk_wide)1e-12);
    int slot = 0;
    for (int x = first_x; x < first_x + length; x++) {
        if (x == first_x || (x & 7) == 0) {
            slot = wk_slot_at(step->grid, x >> 3, y >> 3, z >> 3);
        }
        wk_vector offset = wk_minus((wk_vector){{x + 0.5, y + 0.5, z + 0.5}}, piece->ends[0]);
        wk_wide distance = wk_length(wk_along(offset, run, -wk_clamp(wk_dot(offset, run) * per_run, 0, 1)));
        float cover = source_cover((float)(distance - piece->radius), 1);
        if (cover > 0 && slot != 0 && feed != NULL) {
            const wk_tile *tile = wk_tile_at(step->grid, slot);
            const int voxel = wk_voxel(x & 7, y & 7, z & 7);
            if (part == MATTER) {
                feed_voxel(step, feed, tile, voxel, cover, per_cover);
            } else if (part == IMPULSE) {
                push_voxel(feed, tile, voxel, cover * per_cover);
            } else {
                atomic_add_to(wk_channel(tile, WK_WATER) + voxel, cover * per_cover * feed->water);
            }
        }
        sum += cover;
    }
    return sum;
}

WK_INLINE float feed_box(const wk_step *step, const wk_feed *feed, int part, const capsule *piece, const int low[3],
                         const int counts[3], float per_cover)
{
    float sum = 0;
    for (int z = 0; z < counts[2]; z++) {
        EACH_STRIDED (y, 0, counts[1]) {
            const int first[3] = {low[0], low[1] + y, low[2] + z};
            sum += feed_row(step, feed, part, piece, first, counts[0], per_cover);
        }
    }
    return sum;
}

static bool has_part(const wk_step *step, const wk_feed *feed, int part)
{
    if (part != MATTER) {
        return part == WATER ? feed->water > 0 : length3(splat3(feed->force)) > 0;
    }
    float all = feed->soot + feed->heat;
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        all += feed->fuel[fuel];
    }
    return all > 0;
}

WK_INLINE void deposit(const wk_step *step, const wk_feed *feed, int part, wk_work_group *work_group)
{
    capsule piece = {0};
    const bool acts = has_part(step, feed, part) && feed_in_step(step, feed, &piece);
    int low[3];
    int counts[3];
    for (int axis = 0; axis < 3; axis++) {
        wk_wide least = fmin(piece.ends[0].v[axis], piece.ends[1].v[axis]) - piece.radius - 0.5;
        wk_wide most = fmax(piece.ends[0].v[axis], piece.ends[1].v[axis]) + piece.radius + 0.5;
        low[axis] = (int)wk_clamp(floor(least), step->low[axis], step->high[axis]);
        counts[axis] = acts ? (int)wk_clamp(floor(most) + 1, low[axis], step->high[axis]) - low[axis] : 0;
    }
    const wk_wide voxels = group_sum(
        work_group, step->layout.is_real || part != MATTER ? feed_box(step, NULL, part, &piece, low, counts, 0) : 0);
    const wk_wide seconds = fmin(wk_difference(feed->times[1], step->time), (wk_wide)step->dt) -
                            fmax(wk_difference(feed->times[0], step->time), 0);
    const wk_wide per_volume = wk_narrow(step->per_voxel) * wk_narrow(step->per_voxel) * wk_narrow(step->per_voxel);
    feed_box(step, feed, part, &piece, low, counts,
             (float)(fmax(seconds, 0) * per_volume / fmax(voxels, (wk_wide)1e-3)));
}

WK_GROUP_KERNEL(feed_gas, wk_step, step)
{
    deposit(step, &step->feeds[item], MATTER, work_group);
}

WK_GROUP_KERNEL(deposit_impulses, wk_step, step)
{
    deposit(step, &step->feeds[item], IMPULSE, work_group);
}

WK_GROUP_KERNEL(deposit_water, wk_step, step)
{
    deposit(step, &step->feeds[item], WATER, work_group);
}
