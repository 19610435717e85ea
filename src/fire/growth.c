#include "fire/stages.h"
#include "kernels/mesh.h"

#define STEPS_BEFORE_RETIRING 4
#define SPEED_ALLOWANCE 1.25f /* the speeds are the last step's, and gas may gain on them */
#define FARTHEST_GROWTH 64.0  /* voxels in a step; gas that would go farther is lost */

/* In voxels from the origin. */
typedef struct region {
    double low[3], high[3];
} region;

/* Ends included. */
typedef struct tile_box {
    int32_t low[3], high[3];
} tile_box;

/* The tile that holds the bounds' high faces counts as inside them. */
static tile_box tiles_of(const wk_step *step, const region *wanted)
{
    tile_box tiles;
    for (int axis = 0; axis < 3; axis++) {
        bool outside = wanted->low[axis] > step->high[axis] || wanted->high[axis] < step->low[axis];
        tiles.low[axis] = (int32_t)floor(wk_clamp(wanted->low[axis], step->low[axis], step->high[axis])) >> 3;
        tiles.high[axis] = (int32_t)floor(wk_clamp(wanted->high[axis], step->low[axis], step->high[axis])) >> 3;
        tiles.high[axis] = outside ? tiles.low[axis] - 1 : tiles.high[axis];
    }
    return tiles;
}

static double count_of(const tile_box *tiles)
{
    double count = 1;
    for (int axis = 0; axis < 3; axis++) {
        count *= tiles->high[axis] + 1 - tiles->low[axis];
    }
    return count;
}

/* `nearby` is the slot of a tile whose table of neighbours may spare a search, or 0. */
static bool need_tiles(wk_grid *grid, const tile_box *tiles, int nearby)
{
    int32_t at[3];
    for (at[2] = tiles->low[2]; at[2] <= tiles->high[2]; at[2]++) {
        for (at[1] = tiles->low[1]; at[1] <= tiles->high[1]; at[1]++) {
            for (at[0] = tiles->low[0]; at[0] <= tiles->high[0]; at[0]++) {
                const wk_tile *from = &grid->tiles[nearby];
                int slot = wk_slot_from(grid, from, at[0] - from->at[0], at[1] - from->at[1], at[2] - from->at[2]);
                slot = slot != 0 ? slot : wk_grid_touch(grid, at);
                if (slot == 0) {
                    return false;
                }
                wk_gas_notes_of(&grid->tiles[slot])->idle = 0;
            }
        }
    }
    return true;
}

/* Stretches a region along an axis by the margin, and by a step at any speed from `slowest` to `fastest`. The high
 * side gets one more, since the outermost layer there is open air. */
static void stretch(const wk_step *step, region *wanted, int axis, double margin, float slowest, float fastest)
{
    float voxels_per_speed = SPEED_ALLOWANCE * step->dt / step->voxel_size;
    wanted->low[axis] +=
        wk_clamp((double)((slowest + step->wind[axis]) * voxels_per_speed), -FARTHEST_GROWTH, 0) - margin;
    wanted->high[axis] +=
        wk_clamp((double)((fastest + step->wind[axis]) * voxels_per_speed), 0, FARTHEST_GROWTH) + margin + 1;
}

static bool grow_around_gas(wk_fire *fire, double margin)
{
    for (int index = 0, count = fire->grid.count; index < count; index++) {
        const wk_tile *tile = wk_tile_in_order(&fire->grid, index);
        const wk_gas_notes *notes = wk_gas_notes_of(tile);
        if (!notes->occupied) {
            continue;
        }
        region wanted;
        for (int axis = 0; axis < 3; axis++) {
            wanted.low[axis] = tile->at[axis] * WK_SIDE + notes->low[axis] + 0.5;
            wanted.high[axis] = tile->at[axis] * WK_SIDE + notes->high[axis] + 0.5;
            stretch(&fire->step, &wanted, axis, margin, notes->slowest[axis], notes->fastest[axis]);
        }
        tile_box tiles = tiles_of(&fire->step, &wanted);
        if (!need_tiles(&fire->grid, &tiles, fire->grid.order[index])) {
            return false;
        }
    }
    return true;
}

/* Halves the box until it is one tile or clear of the shape, so that a wide thin ring costs what it covers.
 * Given a tally, it only counts the tiles. */
static bool grow_near_shape(wk_fire *fire, const wk_shape *shape, double reach, tile_box tiles, double *tally)
{
    float centre[3];
    wk_vector half;
    int longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        half.v[axis] = (tiles.high[axis] + 1 - tiles.low[axis]) * (WK_SIDE / 2.0);
        centre[axis] = (float)((tiles.low[axis] * WK_SIDE + half.v[axis]) * fire->voxel_size);
        longest = half.v[axis] > half.v[longest] ? axis : longest;
        if (half.v[axis] <= 0) {
            return true;
        }
    }
    const double near = (wk_length(half) + reach) * fire->voxel_size;
    if ((double)distance_within(shape, splat3(centre), 1.1f * (float)near) > near) {
        return true;
    }
    if (tiles.low[longest] == tiles.high[longest]) {
        return tally != NULL ? wk_grid_could_hold(&fire->grid, ++*tally) : need_tiles(&fire->grid, &tiles, 0);
    }
    tile_box upper = tiles;
    tiles.high[longest] = (tiles.low[longest] + tiles.high[longest]) >> 1;
    upper.low[longest] = tiles.high[longest] + 1;
    return grow_near_shape(fire, shape, reach, tiles, tally) && grow_near_shape(fire, shape, reach, upper, tally);
}

static bool grow_around_emitter(wk_fire *fire, const wk_emitter *emitter, double margin)
{
    for (const wk_shape *pose = emitter->poses; pose < emitter->poses + emitter->pose_count; pose++) {
        const wk_box box = wk_box_of(pose);
        region wanted = {0};
        double reach = 0;
        for (int axis = 0; axis < 3; axis++) {
            float speed = emitter->blows ? emitter->velocity[axis] : 0;
            stretch(&fire->step, &wanted, axis, margin, speed, speed);
            reach = fmax(reach, fmax(-wanted.low[axis], wanted.high[axis]));
            wanted.low[axis] += box.low.v[axis] / fire->voxel_size;
            wanted.high[axis] += box.high.v[axis] / fire->voxel_size;
        }
        /* A source that is too large is refused before the memory is filled with it. */
        tile_box tiles = tiles_of(&fire->step, &wanted);
        bool fits = wk_grid_could_hold(&fire->grid, count_of(&tiles)) ||
                    grow_near_shape(fire, pose, reach, tiles, &(double){0});
        if (!fits || !grow_near_shape(fire, pose, reach, tiles, NULL)) {
            return false;
        }
    }
    return true;
}

static bool grow_around_feed(wk_fire *fire, const wk_feed *feed, double time, double margin)
{
    wk_capsule capsule;
    if (!wk_feed_in_step(fire, feed, time, &capsule)) {
        return true;
    }
    region wanted;
    for (int axis = 0; axis < 3; axis++) {
        wanted.low[axis] = fmin(capsule.ends[0].v[axis], capsule.ends[1].v[axis]) - capsule.radius;
        wanted.high[axis] = fmax(capsule.ends[0].v[axis], capsule.ends[1].v[axis]) + capsule.radius;
        stretch(&fire->step, &wanted, axis, margin, 0, 0);
    }
    tile_box tiles = tiles_of(&fire->step, &wanted);
    return wk_grid_could_hold(&fire->grid, count_of(&tiles)) && need_tiles(&fire->grid, &tiles, 0);
}

static bool still_needed(const wk_tile *tile)
{
    return wk_gas_notes_of(tile)->idle++ < STEPS_BEFORE_RETIRING;
}

bool wk_retile(wk_fire *fire, double time, double diffusion_reach)
{
    const wk_fire_settings *settings = &fire->take->scene->fire;
    double margin = settings->margin + diffusion_reach;
    bool grown = true;
    if (settings->sparse) {
        grown = grow_around_gas(fire, margin);
        for (int index = 0; index < fire->step.emitter_count && grown; index++) {
            grown = grow_around_emitter(fire, &fire->step.emitters[index], margin);
        }
        for (int64_t index = 0; index < fire->feed_count && grown; index++) {
            grown = grow_around_feed(fire, &fire->feeds[index], time, margin);
        }
    } else {
        tile_box all =
            tiles_of(&fire->step, &(region){{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}});
        grown = wk_grid_could_hold(&fire->grid, count_of(&all)) && need_tiles(&fire->grid, &all, 0);
    }
    wk_grid_settle(&fire->grid, still_needed);
    grown = grown && wk_reserve(&fire->machine->budget, &fire->sums, 2 * (size_t)fire->grid.count * sizeof(double));
    fire->step.sums = fire->sums.data;
    return grown;
}
