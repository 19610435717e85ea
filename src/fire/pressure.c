/* Conjugate gradients, with one symmetric multigrid V-cycle as the preconditioner (McAdams, Sifakis and Teran 2010).
 * Each level is tiled anew, so the same passes serve all of them. */
#include "fire/stages.h"

#include <string.h>

#define MOST_ITERATIONS 100
#define LEVELS_WITHIN_A_TILE 2 /* 8^3 to 2^3 */
#define ROUNDING_ALLOWANCE 0.98

static const wk_grid *level_at(const wk_fire *fire, int level)
{
    return level == 0 ? &fire->grid : &fire->levels[level - 1];
}

/* In the tiles' order, so that the sum does not depend on who computed what. */
static double total(const wk_fire *fire, int which)
{
    double sum = 0;
    for (int index = 0; index < fire->grid.count; index++) {
        sum += fire->step.sums[2 * (ptrdiff_t)index + which];
    }
    return sum;
}

static bool has_children(const wk_tile *tile)
{
    static const int32_t none[8] = {0};
    return memcmp(wk_gas_notes_of(tile)->children, none, sizeof none) != 0;
}

/* Coarse tiles are counted from the fine level's low corner, since tiles on either side of 0 would never merge. */
static bool tile_coarser_level(const wk_grid *fine, wk_grid *coarse)
{
    if (coarse->budget == NULL && !wk_grid_start(coarse, fine->budget, WK_LEVEL_CHANNELS)) {
        return false;
    }
    for (int index = 0; index < coarse->count; index++) {
        wk_gas_notes *notes = wk_gas_notes_of(wk_tile_in_order(coarse, index));
        memset(notes->children, 0, sizeof notes->children);
    }
    int32_t corner[3] = {INT32_MAX, INT32_MAX, INT32_MAX};
    for (int index = 0; index < fine->count; index++) {
        for (int axis = 0; axis < 3; axis++) {
            corner[axis] = wk_min(corner[axis], wk_tile_in_order(fine, index)->at[axis]);
        }
    }
    for (int index = 0; index < fine->count; index++) {
        const wk_tile *tile = wk_tile_in_order(fine, index);
        int x = tile->at[0] - corner[0];
        int y = tile->at[1] - corner[1];
        int z = tile->at[2] - corner[2];
        wk_gas_notes *notes = wk_gas_notes_of(tile);
        notes->parent = wk_grid_touch(coarse, (int32_t[3]){x / 2, y / 2, z / 2});
        if (notes->parent == 0) {
            return false;
        }
        notes->octant = wk_voxel(x % 2, y % 2, z % 2) * (WK_SIDE / 2);
        wk_gas_notes_of(&coarse->tiles[notes->parent])->children[x % 2 + y % 2 * 2 + z % 2 * 4] = fine->order[index];
    }
    wk_grid_settle(coarse, has_children);
    return true;
}

static bool build_levels(wk_fire *fire)
{
    fire->level_count = 1;
    for (int single = 0; single < LEVELS_WITHIN_A_TILE && fire->level_count <= WK_MOST_LEVELS; fire->level_count++) {
        const wk_grid *fine = level_at(fire, fire->level_count - 1);
        wk_grid *coarse = &fire->levels[fire->level_count - 1];
        if (!tile_coarser_level(fine, coarse)) {
            return false;
        }
        wk_sweep sweep = {.level = coarse, .other = fine};
        WK_RUN(fire->machine, coarsen, &sweep, coarse->count);
        WK_RUN(fire->machine, sum_diagonal, &sweep, coarse->count);
        single += fine->count == 1 ? 1 : 0;
    }
    return true;
}

static void relax(const wk_fire *fire, int level, int from, int to, float damping, bool sums)
{
    wk_sweep sweep = {.level = level_at(fire, level),
                      .from = from,
                      .to = to,
                      .factor = damping,
                      .sums = sums ? fire->step.sums : NULL};
    WK_RUN(fire->machine, relax, &sweep, sweep.level->count);
}

/* Whoever writes a level's residual has made its first sweep too. */
static void v_cycle(const wk_fire *fire, int level)
{
    relax(fire, level, WK_HALFWAY, WK_CORRECTION, WK_INNER_DAMPING, false);
    if (level + 1 < fire->level_count) {
        wk_sweep sweep = {.level = level_at(fire, level), .other = level_at(fire, level + 1)};
        WK_RUN(fire->machine, restrict_residual, &sweep, sweep.level->count);
        v_cycle(fire, level + 1);
        WK_RUN(fire->machine, prolong, &sweep, sweep.level->count);
    }
    relax(fire, level, WK_CORRECTION, WK_HALFWAY, WK_INNER_DAMPING, false);
    relax(fire, level, WK_HALFWAY, WK_CORRECTION, WK_OUTER_DAMPING, level == 0);
}

static double run_and_sum(const wk_fire *fire, wk_task *pass, double factor)
{
    wk_sweep sweep = {.level = &fire->grid, .factor = (float)factor, .sums = fire->step.sums};
    wk_parallel(fire->machine->pool, pass, &sweep, fire->grid.count);
    return total(fire, 0);
}

/* Returns the square of the residual that is left. */
static double conjugate_gradients(wk_fire *fire, double enough)
{
    const wk_passes *passes = fire->machine->passes;
    double left = run_and_sum(fire, passes->descend, 0);
    double last_alignment = 0;
    for (int iteration = 0; iteration < MOST_ITERATIONS && left > enough; iteration++) {
        v_cycle(fire, 0);
        double alignment = total(fire, 0);
        double curvature = run_and_sum(fire, passes->turn_search, iteration > 0 ? alignment / last_alignment : 0);
        if (!(alignment > 0 && curvature > 0)) {
            break; /* only rounding is left */
        }
        left = run_and_sum(fire, passes->descend, alignment / curvature);
        last_alignment = alignment;
        fire->iterations++;
    }
    return left;
}

bool wk_solve_pressure(wk_fire *fire)
{
    fire->step.cold_start = false;
    WK_RUN(fire->machine, assemble, &fire->step, fire->grid.count);
    double before = total(fire, 0);
    if (total(fire, 1) > before) {
        fire->step.cold_start = true; /* the last pressure is a worse guess than none */
        WK_RUN(fire->machine, assemble, &fire->step, fire->grid.count);
    }
    fire->error_before = sqrt(before);
    fire->divergence = 0;
    if (before == 0) {
        return true;
    }
    if (!wk_balance_pockets(fire) || !build_levels(fire)) {
        return false;
    }
    double tolerance = fire->take->scene->fire.pressure_tolerance * ROUNDING_ALLOWANCE;
    fire->divergence = sqrt(conjugate_gradients(fire, tolerance * tolerance * before) / before);
    return true;
}
