/* From the photons' tallies to the light in the smoke. The tallies are blurred over ever wider spans, weighted by the
 * smoke so that its scattered power is kept, and never across a solid. Each cell then starts from the widest, and moves
 * toward each narrower one as far as their difference stands out from that one's noise. */
#include "render/renderer.h"

#define MOST_CELLS 400000
#define MOST_GROUPS 16
#define LEVELS 4
#define DOUBT 8.0f    /* a difference of so many variances is half believed */
#define HEADROOM 16.0 /* a cell's tally overflows if every photon goes so many sides within it */

enum { MASS = WK_TALLY_NUMBERS - 1 };

typedef float sums __attribute__((vector_size(4 * WK_TALLY_NUMBERS)));

typedef struct smoothing {
    const wk_renderer *renderer;
    sums *levels[LEVELS];
    int level, axis;
} smoothing;

static ptrdiff_t pitch_of(const wk_fluence *fluence, int axis)
{
    return (ptrdiff_t)(axis > 0 ? fluence->counts[0] : 1) * (axis > 1 ? fluence->counts[1] : 1);
}

bool wk_lay_out_fluence(wk_renderer *renderer)
{
    wk_photon_store *store = &renderer->photons;
    wk_fluence *fluence = &renderer->shot.fluence;
    const wk_medium *medium = &renderer->shot.medium;
    wk_budget *budget = &renderer->machine->budget;
    const double wanted = wk_photon_radius(renderer->scene) / (double)medium->voxel_size;
    for (fluence->side = 1;; fluence->side *= 2) {
        double cells = 1;
        for (int axis = 0; axis < 3; axis++) {
            fluence->counts[axis] = wk_max(((int)medium->high[axis] + fluence->side - 1) / fluence->side, 2);
            cells *= fluence->counts[axis];
        }
        if (cells <= MOST_CELLS && (1.42 * fluence->side > wanted || cells == 8)) {
            break;
        }
    }
    const size_t cells = wk_cell_count(fluence);
    store->groups = wk_min(wk_thread_count(renderer->machine->pool), MOST_GROUPS);
    store->tally_scale =
        (float)(INT32_MAX / HEADROOM / wk_max(renderer->scene->render.photons.count, 10000) / fluence->side);
    if (!wk_reserve(budget, &store->tallies, cells * (size_t)store->groups * sizeof(sums)) ||
        !wk_reserve(budget, &store->levels, cells * LEVELS * sizeof(sums)) ||
        !wk_reserve(budget, &store->walled, cells)) {
        return false;
    }
    memset(store->tallies.data, 0, cells * (size_t)store->groups * sizeof(sums));
    fluence->cells = store->levels.data;
    fluence->walled = store->walled.data;
    WK_RUN(renderer->machine, find_walls, &renderer->shot, fluence->counts[2]);
    return true;
}

/* Leaves the smoke of each cell of a layer in MASS, and in [0] how many of its voxels the photons tallied. */
static void weigh_layer(const wk_medium *medium, const wk_fluence *fluence, int layer, sums *cells)
{
    const int shift = __builtin_ctz((unsigned)fluence->side);
    memset(cells, 0, (size_t)pitch_of(fluence, 2) * sizeof *cells);
    for (int index = 1; index <= medium->brick_count; index++) {
        const int32_t *tile = medium->grid->tiles[medium->bricks[index].slot].at;
        const int corner[3] = {(tile[0] - medium->first_tile[0]) * WK_SIDE, (tile[1] - medium->first_tile[1]) * WK_SIDE,
                               (tile[2] - medium->first_tile[2]) * WK_SIDE};
        const int end = medium->pages[medium->bricks[index].entry] != 0 ? ((layer + 1) << shift) - corner[2] : 0;
        for (int z = wk_max((layer << shift) - corner[2], 0); z < wk_min(end, WK_SIDE); z++) {
            for (int y = 0; y < WK_SIDE; y++) {
                const float *soot = medium->channels[WK_EXTINCTION] + (ptrdiff_t)index * WK_BRICK_PITCH +
                                    wk_brick_node(1, y + 1, z + 1);
                sums *row = cells + (ptrdiff_t)fluence->counts[0] * ((corner[1] + y) >> shift);
                for (int x = 0; x < WK_SIDE; x++) {
                    row[(corner[0] + x) >> shift][0] += 1;
                    row[(corner[0] + x) >> shift][MASS] += at_least(soot[x], 0);
                }
            }
        }
    }
}

static void add_up_layer(const void *argument, int item, void *scratch)
{
    (void)scratch;
    const smoothing *job = argument;
    const wk_photon_store *store = &job->renderer->photons;
    const wk_fluence *fluence = &job->renderer->shot.fluence;
    const ptrdiff_t first = item * pitch_of(fluence, 2);
    weigh_layer(&job->renderer->shot.medium, fluence, item, job->levels[0] + first);
    for (ptrdiff_t index = first; index < first + pitch_of(fluence, 2); index++) {
        sums *cell = &job->levels[0][index];
        const float mass = fluence->walled[index] != 0 || (*cell)[MASS] < 1e-9f ? 0 : (*cell)[MASS];
        /* To the mean length in a cell, in sides. */
        const float factor =
            mass > 0 ? mass * (float)fluence->side * (float)fluence->side / ((*cell)[0] * store->tally_scale) : 0;
        uint32_t total[WK_TALLY_NUMBERS] = {0};
        for (size_t group = 0; group < (size_t)store->groups && mass > 0; group++) {
            const uint32_t *tally = (const uint32_t *)store->tallies.data +
                                    (group * wk_cell_count(fluence) + (size_t)index) * WK_TALLY_NUMBERS;
            for (int number = 0; number < WK_TALLY_NUMBERS; number++) {
                total[number] += tally[number];
            }
        }
        for (int number = 0; number < MASS; number++) {
            (*cell)[number] = factor * (number < WK_TALLY_FLUX ? (float)total[number] : (float)(int32_t)total[number]);
        }
        (*cell)[MASS] = mass;
    }
}

/* Three taps, as far apart as the level is wide, within each run of cells between walls. */
static void blur_line(const uint8_t *walled, const sums *from, sums *to, ptrdiff_t pitch, int count, int gap)
{
    for (int begin = 0; begin < count;) {
        int end = begin + 1;
        while (end < count && (walled[begin * pitch] | walled[end * pitch]) == 0) {
            end++;
        }
        sums before[1 << LEVELS] = {0};
        for (int index = begin; index < end; index++) {
            const sums own = from[index * pitch];
            sums sum = own * 2 + before[index & (gap - 1)];
            if (index + gap < end) {
                sum += from[(index + gap) * pitch];
            }
            before[index & (gap - 1)] = own;
            to[index * pitch] = sum * 0.25f;
        }
        begin = end;
    }
}

static void blur_plane(const void *argument, int item, void *scratch)
{
    (void)scratch;
    const smoothing *job = argument;
    const wk_fluence *fluence = &job->renderer->shot.fluence;
    const int across = job->axis == 0 ? 1 : 0;
    const sums *from = job->levels[job->level - (job->axis == 0 ? 1 : 0)];
    for (int line = 0; line < fluence->counts[across]; line++) {
        const ptrdiff_t first = item * pitch_of(fluence, job->axis == 2 ? 1 : 2) + line * pitch_of(fluence, across);
        blur_line(fluence->walled + first, from + first, job->levels[job->level] + first, pitch_of(fluence, job->axis),
                  fluence->counts[job->axis], 1 << (job->level - 1));
    }
}

static void settle_layer(const void *argument, int item, void *scratch)
{
    (void)scratch;
    static const float spans[LEVELS] = {1, 2.67f, 5.8f, 11.9f}; /* of the box that would average as many cells */
    const smoothing *job = argument;
    const wk_shot *shot = &job->renderer->shot;
    const double side = shot->fluence.side * (double)shot->medium.voxel_size;
    const float scale = (float)(job->renderer->photons.unit / (side * side));
    const ptrdiff_t plane = pitch_of(&shot->fluence, 2);
    for (ptrdiff_t index = item * plane; index < (item + 1) * plane; index++) {
        sums best = job->levels[LEVELS - 1][index];
        const bool known = best[MASS] > 0;
        best *= known ? 1 / best[MASS] : 0;
        for (int level = LEVELS - 2; level >= 0 && job->levels[level][index][MASS] > 0; level--) {
            const sums change = job->levels[level][index] * (1 / job->levels[level][index][MASS]) - best;
            const float difference = change[0] + change[1] + change[2];
            const float variance =
                (best[WK_TALLY_SQUARES] + at_least(change[WK_TALLY_SQUARES], 0)) / (spans[level] * spans[level]);
            best += change * (difference * difference / (difference * difference + DOUBT * variance + 1e-30f));
        }
        best *= scale;
        best[WK_TALLY_SQUARES] = known ? 1 : 0;
        job->levels[0][index] = best;
    }
}

void wk_light_the_smoke(wk_renderer *renderer)
{
    _Static_assert(sizeof(sums) == sizeof(wk_fluence_cell), "the narrowest level becomes the cells");
    const wk_fluence *fluence = &renderer->shot.fluence;
    smoothing job = {.renderer = renderer};
    for (size_t level = 0; level < LEVELS; level++) {
        job.levels[level] = (sums *)renderer->photons.levels.data + level * wk_cell_count(fluence);
    }
    wk_run(renderer->machine, add_up_layer, &job, fluence->counts[2]);
    for (job.level = 1; job.level < LEVELS; job.level++) {
        for (job.axis = 0; job.axis < 3; job.axis++) {
            wk_run(renderer->machine, blur_plane, &job, fluence->counts[job.axis == 2 ? 1 : 2]);
        }
    }
    wk_run(renderer->machine, settle_layer, &job, fluence->counts[2]);
    WK_RUN(renderer->machine, add_fluence, &renderer->shot, renderer->shot.medium.brick_count);
}
