/* Conjugate gradients, with one symmetric multigrid V-cycle as the preconditioner (McAdams, Sifakis and Teran 2010).
 * Each level is tiled anew, so the same kernels serve all of them. The sums stay with the kernels. The host reads them
 * only to see whether it can stop, and first gives a device the next V-cycle, so that it never stands idle.
 *
 * Half the sweeps on the finest level would cost 63% more iterations, and a tenth more time. */
#include "fluid/stages.h"

#define MOST_ITERATIONS 100
#define ROUNDING_ALLOWANCE 0.98

static wk_multigrid_args sweep_of(const wk_fire *fire, int level)
{
    return (wk_multigrid_args){.level = wk_level_at(fire, level), .progress = fire->progress.data};
}

static void coarsen_levels(wk_fire *fire)
{
    for (int level = 1; level < fire->level_count; level++) {
        const wk_multigrid_args sweep = {.level = wk_level_at(fire, level), .other = wk_level_at(fire, level - 1)};
        WK_RUN(fire->machine, coarsen, &sweep, sweep.level->count);
        WK_RUN(fire->machine, sum_diagonal, &sweep, sweep.level->count);
    }
}

static void relax(const wk_fire *fire, wk_multigrid_args sweep, int from, int to, float damping)
{
    sweep.from = from;
    sweep.to = to;
    sweep.damping = damping;
    sweep.other = NULL;
    WK_RUN(fire->machine, relax, &sweep, sweep.level->count);
}

/* Whoever writes a level's residual has made its first sweep too. */
static void v_cycle(const wk_fire *fire, int level, bool surplus)
{
    wk_multigrid_args sweep = sweep_of(fire, level);
    sweep.surplus = surplus;
    if (level > 0 && (sweep.level->count == 1 || level + 1 == fire->level_count)) {
        sweep.coarsest = sweep.level;
        sweep.depth = fire->level_count - level;
        WK_RUN(fire->machine, solve_coarsest, &sweep, 1);
        return;
    }
    sweep.other = wk_level_at(fire, level + 1);
    relax(fire, sweep, WK_HALFWAY, WK_CORRECTION, WK_INNER_DAMPING);
    WK_RUN(fire->machine, restrict_residual, &sweep, sweep.level->count);
    v_cycle(fire, level + 1, surplus);
    WK_RUN(fire->machine, prolong, &sweep, sweep.level->count);
    relax(fire, sweep, WK_CORRECTION, WK_HALFWAY, WK_INNER_DAMPING);
    sweep.sums = level == 0 ? fire->step.sums : NULL;
    relax(fire, sweep, WK_HALFWAY, WK_CORRECTION, WK_OUTER_DAMPING);
}

static wk_multigrid_args fine_sweep(const wk_fire *fire)
{
    const double tolerance = fire->instance->scene->fire.pressure_tolerance * ROUNDING_ALLOWANCE;
    wk_multigrid_args sweep = sweep_of(fire, 0);
    sweep.sums = fire->step.sums;
    sweep.enough = (float)(tolerance * tolerance);
    return sweep;
}

static void total(const wk_fire *fire, int what)
{
    wk_multigrid_args sweep = fine_sweep(fire);
    sweep.to = what;
    WK_RUN(fire->machine, sum_partials, &sweep, 1);
}

static void conjugate_gradients(wk_fire *fire)
{
    const wk_multigrid_args sweep = fine_sweep(fire);
    for (int iteration = 0;; iteration++) {
        WK_RUN(fire->machine, update_solution, &sweep, sweep.level->count);
        total(fire, WK_OF_RESIDUAL);
        const bool known = wk_begin_fetch(fire->machine, sweep.progress, sizeof *sweep.progress);
        if (!known || !sweep.progress->solved) {
            v_cycle(fire, 0, !known && iteration == 0);
        }
        wk_end_fetch(fire->machine);
        if (iteration > 0 && !wk_can_descend(sweep.progress)) {
            return;
        }
        fire->iterations += iteration > 0 ? 1 : 0;
        if (sweep.progress->solved || iteration == MOST_ITERATIONS) {
            return;
        }
        total(fire, WK_OF_ALIGNMENT);
        WK_RUN(fire->machine, update_direction, &sweep, sweep.level->count);
        total(fire, WK_OF_CURVATURE);
    }
}

/* Gas that solids seal in cannot expand, so each pocket's mean is taken out of the residual. A device first floods all
 * the tiles side by side, about as far as the open air is from the middle, so that little is left for one work-group.
 */
static bool balance_pockets(wk_fire *fire)
{
    const wk_tile_box *box = &fire->summary.tiles;
    const int count = fire->step.grid->count;
    if (!wk_reserve(&fire->machine->budget, &fire->flood, 3 * (size_t)count * sizeof(int32_t))) {
        return false;
    }
    wk_flood_fill_args args = {fire->step.grid, fire->flood.data, 0,
                               fire->step.layout.is_real ? fire->step.dt / fire->step.voxel_size : 0};
    for (int round = 0; wk_tiling_of(fire)->floods_in_rounds &&
                        round < 3 + wk_min(box->high[0] - box->low[0], box->high[1] - box->low[1]) / 2;
         round++) {
        args.parity = round % 2;
        WK_RUN(fire->machine, flood_tiles, &args, wk_batches(count));
    }
    WK_RUN(fire->machine, balance_pockets, &args, 1);
    return true;
}

bool wk_solve_pressure(wk_fire *fire)
{
    if (!wk_reserve(&fire->machine->budget, &fire->progress, sizeof(wk_cg_sums))) {
        return false;
    }
    const wk_cg_sums *progress = fire->progress.data;
    WK_RUN(fire->machine, find_faces, &fire->step, fire->step.grid->count);
    WK_RUN(fire->machine, assemble, &fire->step, fire->step.grid->count);
    total(fire, WK_OF_ASSEMBLY);
    if (fire->step.grid->count > 0 && !wk_tiling_of(fire)->tile_levels(fire)) {
        return false;
    }
    wk_begin_fetch(fire->machine, fire->progress.data, sizeof *progress);
    if (fire->step.grid->count > 0) {
        coarsen_levels(fire);
    }
    wk_end_fetch(fire->machine);
    const double before = (double)progress->before;
    if (progress->left > progress->before) {
        WK_RUN(fire->machine, clear_pressure, &fire->step, fire->step.grid->count);
    }
    fire->error_before = sqrt(before);
    fire->divergence = 0;
    if (before == 0) {
        return true;
    }
    if (progress->has_solids && !balance_pockets(fire)) {
        return false;
    }
    conjugate_gradients(fire);
    fire->divergence = sqrt((double)progress->left / before);
    return true;
}
