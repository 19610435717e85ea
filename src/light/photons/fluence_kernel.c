/* From the photons' track-length tallies (Spanier 1966) to the light in the smoke. The tallies are blurred over ever
 * wider spans, weighted by the smoke so that its scattered power is kept, and never across a solid. Each cell then
 * starts from the widest, and moves toward each narrower one as far as their difference stands out from that one's
 * noise. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "light/photons/args.h"

#define NOISE_VARIANCES 8.0f /* a difference of so many variances is half believed */

enum { MASS = WK_TALLY_NUMBERS - 1 };

#if WK_ON_DEVICE
typedef float8 sums;
#else
typedef float sums __attribute__((vector_size(4 * WK_TALLY_NUMBERS)));
#endif

_Static_assert(sizeof(sums) == sizeof(wk_fluence_cell), "the narrowest level becomes the cells");

static GLOBAL sums *level_of(const wk_fluence_args *args, int level)
{
    return (GLOBAL sums *)args->levels[level];
}

static ptrdiff_t pitch_of(const wk_fluence *fluence, int axis)
{
    return (ptrdiff_t)(axis > 0 ? fluence->counts[0] : 1) * (axis > 1 ? fluence->counts[1] : 1);
}

static bool is_leapt(const wk_leap_grid *leaps, const int voxel[3])
{
    const int at[3] = {voxel[0] / WK_LEAP_SIDE, voxel[1] / WK_LEAP_SIDE, voxel[2] / WK_LEAP_SIDE};
    return (leaps->entries[at[0] + leaps->counts[0] * (at[1] + leaps->counts[1] * at[2])] & 1) != 0;
}

/* Adds the smoke in a cube of one brick to `mass`, and returns how many voxels of it the photons tallied. */
static int weigh_cube(const wk_medium *medium, const int corner[3], int side, float *mass)
{
    const int at[3] = {corner[0] >> 3, corner[1] >> 3, corner[2] >> 3};
    const bool inside =
        (float)corner[0] < medium->high[0] && (float)corner[1] < medium->high[1] && (float)corner[2] < medium->high[2];
    const int brick = inside ? medium->pages[wk_page_entry_at(medium, at)] : 0;
    if (brick != 0 && medium->leaps.entries != NULL && is_leapt(&medium->leaps, corner)) {
        return 0;
    }
    GLOBAL const float *soot = medium->channels[WK_EXTINCTION] + (ptrdiff_t)brick * WK_BRICK_PITCH;
    for (int z = 0; z < side && brick != 0; z++) {
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                *mass += at_least(
                    soot[wk_brick_node((corner[0] & 7) + x + 1, (corner[1] & 7) + y + 1, (corner[2] & 7) + z + 1)], 0);
            }
        }
    }
    return brick != 0 ? side * side * side : 0;
}

static float weigh_cell(const wk_world *world, int index, float *mass)
{
    const wk_fluence *fluence = &world->fluence;
    const int side = wk_min(fluence->side, WK_LEAP_SIDE);
    const int cell[3] = {index % fluence->counts[0], index / fluence->counts[0] % fluence->counts[1],
                         index / fluence->counts[0] / fluence->counts[1]};
    float voxels = 0;
    for (int z = cell[2] * fluence->side; z < (cell[2] + 1) * fluence->side; z += side) {
        for (int y = cell[1] * fluence->side; y < (cell[1] + 1) * fluence->side; y += side) {
            for (int x = cell[0] * fluence->side; x < (cell[0] + 1) * fluence->side; x += side) {
                const int corner[3] = {x, y, z};
                voxels += (float)weigh_cube(&world->medium, corner, side, mass);
            }
        }
    }
    return voxels;
}

WK_KERNEL(sum_tallies, wk_fluence_args, args)
{
    const wk_fluence *fluence = &args->world->fluence;
    EACH_OF_BATCH (index, (int)wk_cell_count(fluence)) {
        float mass = 0;
        const float voxels = weigh_cell(args->world, index, &mass);
        mass = fluence->walled[index] != 0 || mass < 1e-9f ? 0 : mass;
        /* To the mean length in a cell, in sides. */
        const float factor =
            mass > 0 ? mass * (float)fluence->side * (float)fluence->side / (voxels * args->tally_scale) : 0;
        uint32_t total[WK_TALLY_NUMBERS] = {0};
        for (size_t group = 0; group < (size_t)args->groups && mass > 0; group++) {
            for (size_t number = 0; number < WK_TALLY_NUMBERS; number++) {
                total[number] +=
                    args->tallies[(group * wk_cell_count(fluence) + (size_t)index) * WK_TALLY_NUMBERS + number];
            }
        }
        GLOBAL float *cell = (GLOBAL float *)(level_of(args, 0) + index);
        for (int number = 0; number < MASS; number++) {
            cell[number] = factor * (number < WK_TALLY_FLUX ? (float)total[number] : (float)(int32_t)total[number]);
        }
        cell[MASS] = mass;
    }
}

/* Three taps, as far apart as the level is wide, within each run of cells between walls. */
static void blur_line(GLOBAL const uint8_t *walled, GLOBAL const sums *from, GLOBAL sums *to, ptrdiff_t pitch,
                      int count, int gap)
{
    for (int begin = 0; begin < count;) {
        int end = begin + 1;
        while (end < count && (walled[begin * pitch] | walled[end * pitch]) == 0) {
            end++;
        }
        sums before[1 << (WK_BLUR_LEVELS - 2)] = {0};
        for (int index = begin; index < end; index++) {
            const sums middle = from[index * pitch];
            sums sum = middle * 2.0f + before[index & (gap - 1)];
            if (index + gap < end) {
                sum += from[(index + gap) * pitch];
            }
            before[index & (gap - 1)] = middle;
            to[index * pitch] = sum * 0.25f;
        }
        begin = end;
    }
}

/* An item is a batch of the lines along the axis. */
WK_KERNEL(blur_lines, wk_fluence_args, args)
{
    const wk_fluence *fluence = &args->world->fluence;
    const int across = args->axis == 0 ? 1 : 0;
    GLOBAL const sums *from = level_of(args, args->level - (args->axis == 0 ? 1 : 0));
    EACH_OF_BATCH (line, (int)wk_cell_count(fluence) / fluence->counts[args->axis]) {
        const ptrdiff_t first = line / fluence->counts[across] * pitch_of(fluence, args->axis == 2 ? 1 : 2) +
                                line % fluence->counts[across] * pitch_of(fluence, across);
        blur_line(fluence->walled + first, from + first, level_of(args, args->level) + first,
                  pitch_of(fluence, args->axis), fluence->counts[args->axis], 1 << (args->level - 1));
    }
}

WK_KERNEL(choose_blur_widths, wk_fluence_args, args)
{
    TABLE float spans[WK_BLUR_LEVELS] = {1, 2.67f, 5.8f, 11.9f}; /* of the box that would average as many cells */
    const wk_world *world = args->world;
    const wk_wide side = world->fluence.side * (wk_wide)world->medium.voxel_size;
    const float scale = (float)(wk_narrow(args->unit) / (side * side));
    EACH_OF_BATCH (index, (int)wk_cell_count(&world->fluence)) {
        sums best = level_of(args, WK_BLUR_LEVELS - 1)[index];
        const bool known = best[MASS] > 0;
        best *= known ? 1 / best[MASS] : 0;
        for (int level = WK_BLUR_LEVELS - 2; level >= 0 && level_of(args, level)[index][MASS] > 0; level--) {
            const sums change = level_of(args, level)[index] * (1 / level_of(args, level)[index][MASS]) - best;
            const float difference = change[0] + change[1] + change[2];
            const float variance =
                (best[WK_TALLY_SQUARES] + at_least(change[WK_TALLY_SQUARES], 0)) / (spans[level] * spans[level]);
            best +=
                change * (difference * difference / (difference * difference + NOISE_VARIANCES * variance + 1e-30f));
        }
        best *= scale;
        best[WK_TALLY_SQUARES] = known ? 1 : 0;
        level_of(args, 0)[index] = best;
    }
}
