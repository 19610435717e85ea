/* Conjugate gradients, with one symmetric multigrid V-cycle as the preconditioner (McAdams, Sifakis and Teran 2010).
 * Each level is tiled anew, so the same passes serve all of them. The sums stay with the passes, and the host reads
 * them only to see whether it can stop. */
#include "fire/stages.h"

#include <string.h>

#define MOST_ITERATIONS 100
#define ROUNDING_ALLOWANCE 0.98

static bool has_children(const wk_tile *tile)
{
    static const int32_t none[8] = {0};
    return memcmp(wk_gas_notes_of(tile)->children, none, sizeof none) != 0;
}

/* Coarse tiles are counted from the fine level's low corner, since tiles on either side of 0 would never merge.
 * Returns whether every fine tile has a parent. */
static bool adopt_tiles(const wk_grid *fine, wk_grid *coarse, bool may_add)
{
    int32_t corner[3] = {INT32_MAX, INT32_MAX, INT32_MAX};
    for (int index = 0; index < fine->count; index++) {
        for (int axis = 0; axis < 3; axis++) {
            corner[axis] = wk_min(corner[axis], wk_tile_in_order(fine, index)->at[axis]);
        }
    }
    bool all = true;
    for (int index = 0; index < fine->count; index++) {
        const wk_tile *tile = wk_tile_in_order(fine, index);
        const int x = tile->at[0] - corner[0];
        const int y = tile->at[1] - corner[1];
        const int z = tile->at[2] - corner[2];
        const int32_t at[3] = {x / 2, y / 2, z / 2};
        const int parent = may_add ? wk_grid_touch(coarse, at) : wk_grid_find(coarse, at);
        const int child = x % 2 + y % 2 * 2 + z % 2 * 4;
        all &= parent != 0;
        if (parent != 0) {
            wk_adopt(wk_gas_notes_of(tile), parent, child);
            wk_gas_notes_of(&coarse->tiles[parent])->children[child] = fine->order[index];
        }
    }
    wk_grid_settle(coarse, has_children);
    return all;
}

/* Childless tiles go before new ones come, which then take their memory. */
static bool tile_coarser_level(const wk_grid *fine, wk_grid *coarse)
{
    if (coarse->budget == NULL && !wk_grid_start(coarse, fine->budget, WK_LEVEL_CHANNELS)) {
        return false;
    }
    for (int index = 0; index < coarse->count; index++) {
        wk_gas_notes *notes = wk_gas_notes_of(wk_tile_in_order(coarse, index));
        memset(notes->children, 0, sizeof notes->children);
    }
    return adopt_tiles(fine, coarse, false) || adopt_tiles(fine, coarse, true);
}

static bool tile_levels(wk_fire *fire)
{
    fire->level_count = 1;
    for (int single = 0; single < WK_LEVELS_WITHIN_A_TILE && fire->level_count <= WK_MOST_LEVELS; fire->level_count++) {
        const wk_grid *fine = wk_level_at(fire, fire->level_count - 1);
        if (!tile_coarser_level(fine, &fire->levels[fire->level_count - 1])) {
            return false;
        }
        single += fine->count == 1 ? 1 : 0;
    }
    return true;
}

static bool build_levels(wk_fire *fire)
{
    if (!(fire->machine->remote != NULL ? wk_tile_levels_on_device : tile_levels)(fire)) {
        return false;
    }
    for (int level = 1; level < fire->level_count; level++) {
        const wk_sweep sweep = {.level = wk_level_at(fire, level), .other = wk_level_at(fire, level - 1)};
        WK_RUN(fire->machine, coarsen, &sweep, sweep.level->count);
        WK_RUN(fire->machine, sum_diagonal, &sweep, sweep.level->count);
    }
    return true;
}

static void relax(const wk_fire *fire, int level, int from, int to, float damping, bool sums)
{
    wk_sweep sweep = {.level = wk_level_at(fire, level),
                      .from = from,
                      .to = to,
                      .damping = damping,
                      .sums = sums ? fire->step.sums : NULL};
    WK_RUN(fire->machine, relax, &sweep, sweep.level->count);
}

/* Whoever writes a level's residual has made its first sweep too. */
static void v_cycle(const wk_fire *fire, int level)
{
    wk_sweep sweep = {.level = wk_level_at(fire, level)};
    if (level > 0 && (sweep.level->count == 1 || level + 1 == fire->level_count)) {
        sweep.depth = fire->level_count - level;
        WK_RUN(fire->machine, solve_coarsest, &sweep, 1);
        return;
    }
    sweep.other = wk_level_at(fire, level + 1);
    relax(fire, level, WK_HALFWAY, WK_CORRECTION, WK_INNER_DAMPING, false);
    WK_RUN(fire->machine, restrict_residual, &sweep, sweep.level->count);
    v_cycle(fire, level + 1);
    WK_RUN(fire->machine, prolong, &sweep, sweep.level->count);
    relax(fire, level, WK_CORRECTION, WK_HALFWAY, WK_INNER_DAMPING, false);
    relax(fire, level, WK_HALFWAY, WK_CORRECTION, WK_OUTER_DAMPING, level == 0);
}

static wk_sweep fine_sweep(const wk_fire *fire)
{
    return (wk_sweep){.level = fire->step.grid, .sums = fire->step.sums, .progress = fire->progress.data};
}

static void total(const wk_fire *fire, int what)
{
    wk_sweep sweep = fine_sweep(fire);
    sweep.to = what;
    WK_RUN(fire->machine, total, &sweep, 1);
    if (what == WK_OF_ASSEMBLY || what == WK_OF_RESIDUAL) {
        wk_fetch(fire->machine, sweep.progress, sizeof *sweep.progress);
    }
}

static void conjugate_gradients(wk_fire *fire, double enough)
{
    const wk_sweep sweep = fine_sweep(fire);
    const wk_progress *progress = sweep.progress;
    WK_RUN(fire->machine, descend, &sweep, sweep.level->count);
    total(fire, WK_OF_RESIDUAL);
    for (int iteration = 0; iteration < MOST_ITERATIONS && progress->left > enough; iteration++) {
        v_cycle(fire, 0);
        total(fire, WK_OF_ALIGNMENT);
        WK_RUN(fire->machine, turn_search, &sweep, sweep.level->count);
        total(fire, WK_OF_CURVATURE);
        WK_RUN(fire->machine, descend, &sweep, sweep.level->count);
        total(fire, WK_OF_RESIDUAL);
        if (!wk_can_descend(progress)) {
            break;
        }
        fire->iterations++;
    }
}

/* Gas that solids seal in cannot expand, so each pocket's mean is taken out of the residual. A device first floods all
 * the tiles side by side, about as far as the open air is from the middle, so that little is left for one crew. */
static bool balance_pockets(wk_fire *fire)
{
    const wk_tile_box *box = &fire->census.tiles;
    const int count = fire->step.grid->count;
    if (!wk_reserve(&fire->machine->budget, &fire->flood, 3 * (size_t)count * sizeof(int32_t))) {
        return false;
    }
    wk_flooding job = {fire->step.grid, fire->flood.data, 0};
    for (int round = 0; fire->machine->remote != NULL &&
                        round < 3 + wk_min(box->high[0] - box->low[0], box->high[1] - box->low[1]) / 2;
         round++) {
        job.parity = round % 2;
        WK_RUN(fire->machine, flood_tiles, &job, wk_batches(count));
    }
    WK_RUN(fire->machine, balance_pockets, &job, 1);
    return true;
}

bool wk_solve_pressure(wk_fire *fire)
{
    if (!wk_reserve(&fire->machine->budget, &fire->progress, sizeof(wk_progress))) {
        return false;
    }
    const wk_progress *progress = fire->progress.data;
    WK_RUN(fire->machine, find_faces, &fire->step, fire->step.grid->count);
    WK_RUN(fire->machine, assemble, &fire->step, fire->step.grid->count);
    total(fire, WK_OF_ASSEMBLY);
    const double before = progress->before;
    if (progress->left > before) {
        WK_RUN(fire->machine, forget_pressure, &fire->step, fire->step.grid->count);
    }
    fire->error_before = sqrt(before);
    fire->divergence = 0;
    if (before == 0) {
        return true;
    }
    if ((progress->has_solids && !balance_pockets(fire)) || !build_levels(fire)) {
        return false;
    }
    double tolerance = fire->take->scene->fire.pressure_tolerance * ROUNDING_ALLOWANCE;
    conjugate_gradients(fire, tolerance * tolerance * before);
    fire->divergence = sqrt(progress->left / before);
    return true;
}
