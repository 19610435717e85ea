/* What the fine tiles take from the flow. */
#define WK_MOST_LANES 8

#include "fluid/advection/backtrace.h"
#include "fluid/refinement/prolongation.h"

/* The eddies between the two sizes of voxel move gas by this many voxels, times the root of their diffusion in a step.
 */
#define EDDY_DISPLACEMENT 1.3f

WK_INLINE void prolong_channel(const wk_step *step, const parent_tile *parent, int channel, int spline,
                               prolongation_space *work, GLOBAL float *out)
{
    start_prolonging(step, parent, channel, spline, work);
    EACH_VECTOR (i) {
        store(out + i, prolonged(step, spline, work, i));
    }
}

/* The flow's solids are the fine voxels' too, so that all their gas has a coarse voxel to swell. */
WK_INLINE void take_cells(const wk_step *step, const wk_tile *tile, const parent_tile *parent,
                          wk_work_group *work_group)
{
    const wk_tile_info *coarse = wk_tile_info_of(parent->tile);
    const extent bounds = extent_in_bounds(step, tile);
    marks solid = {0};
    EACH_VECTOR (i) {
        integer inside = NO_LANE;
        for (int lane = 0; lane < WK_LANES && coarse->has_solid; lane++) {
            LANE(inside, lane) =
                wk_mask_has(&coarse->solid, parent_voxel(step, parent, i + lane)) ? LANE(EVERY_LANE, 0) : 0;
        }
        mark(&solid, i, inside);
        store(wk_channel(tile, WK_CELL) + i,
              choose(inside, splat(WK_CELL_SOLID), only_if(within(&bounds, i), splat(WK_CELL_GAS))));
    }
    note_solids(tile, mask_of(work_group, &solid));
}

/* A new tile repeats the flow's values, which keeps their sum. */
WK_KERNEL_WITH(start_from_flow, wk_step, step, prolongation_space)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const parent_tile parent = parent_of(step, tile);
    wk_tile_info *info = wk_tile_info_of(tile);
    const bool fills = !info->filled && wk_tile_info_of(parent.tile)->occupied;
    for (int channel = WK_SOOT; channel < (fills ? step->layout.carried_end : 0); channel++) {
        prolong_channel(step, &parent, channel, WK_NEAREST_VOXEL, work, wk_channel(tile, channel));
    }
    prolong_channel(step, &parent, WK_STRAIN, WK_LINEAR_SPLINE, work, wk_channel(tile, WK_STRAIN));
    take_cells(step, tile, &parent, work_group);
    if (IS_FIRST_IN_GROUP) {
        info->occupied |= fills;
        info->filled = true;
    }
}

/* Kraichnan's (1970) random modes stand for the eddies that the flow's voxels cannot hold, as in Kim, Thuerey, James
 * and Gross (2008). Those last about a step, so each step has new modes, and the root makes their stirring the same for
 * a step of any length. */
WK_INLINE real3 small_eddies(const wk_step *step, const wk_tile *tile, int i)
{
    const real molecular = load(wk_channel(tile, WK_VISCOSITY) + i) * (1 / WK_PRANDTL);
    const real of_eddies =
        (load(wk_channel(tile, WK_DIFFUSIVITY) + i) - molecular) * (step->finer_strain * step->finer_strain - 1);
    const real speed =
        square_root(at_least(of_eddies - molecular, 0.0f) / step->dt) * (EDDY_DISPLACEMENT * step->voxel_size);
    real3 sum = zero3();
    UNROLLED
    for (int index = 0; index < WK_EDDY_MODES; index++) {
        const wk_eddy_mode *mode = &step->tables->eddies[index];
        integer phase = splat_integer(mode->phase);
        EACH_AXIS (axis) {
            phase += (coordinates(i, axis) + (tile->at[axis] * WK_SIDE & (WK_PHASES - 1))) * mode->wave[axis];
        }
        /* A parabola for each half of a sine. */
        const real turn = to_real(phase & (WK_PHASES - 1)) * (2.0f / WK_PHASES) - 1.0f;
        sum = along3(sum, splat3(mode->amplitude), 4.0f * turn * (1.0f - absolute(turn)));
    }
    return times3(sum, speed);
}

/* Readies a tile for advection along the flow's own traces, which a cubic makes smooth. */
WK_KERNEL_WITH(follow_flow, wk_step, step, prolongation_space)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const parent_tile parent = parent_of(step, tile);
    const int traced = step->layout.traced;
    for (int channel = traced; channel < traced + 3; channel++) {
        prolong_channel(step, &parent, channel, WK_CUBIC_SPLINE, work, wk_channel(tile, channel));
    }
    EACH_VECTOR (i) {
        store3(tile, traced, i, plus3(load3(tile, traced, i), small_eddies(step, tile, i)));
        store(wk_channel(tile, WK_COVERAGE) + i, splat(1.0f));
        store(wk_channel(tile, WK_HEAT) + i, lightness_at(step, tile, i));
    }
}

WK_INLINE int flow_channel(int channel)
{
    return channel == WK_HEAT ? WK_LIGHTNESS : channel;
}

WK_INLINE float coarse_amount(const wk_step *step, const parent_tile *parent, int job)
{
    GLOBAL const float *values =
        wk_channel(parent->tile, flow_channel(WK_SOOT + job / 8)) + parent_voxel(step, parent, first_voxel_of(job));
    const int side = WK_BLOCK_SIDE >> step->refinement;
    float sum = 0;
    for (int z = 0; z < side; z++) {
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                sum += values[wk_voxel(x, y, z)];
            }
        }
    }
    return sum * (float)(1 << 3 * step->refinement);
}

/* After advection, what came from beyond the fine tiles is the flow's gas. The mass fixer is then told how much more
 * each block holds than the flow has there. */
WK_KERNEL_WITH(match_flow, wk_step, step, prolongation_space)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const parent_tile parent = parent_of(step, tile);
    integer uncovered = NO_LANE;
    EACH_VECTOR (i) {
        uncovered |= load(wk_channel(tile, WK_COVERAGE) + i) < 0.9999f;
    }
    const bool fills = group_any(work_group, any_lane(uncovered));
    for (int channel = WK_SOOT; channel < (fills ? step->layout.carried_end : 0); channel++) {
        start_prolonging(step, &parent, flow_channel(channel), WK_LINEAR_SPLINE, work);
        EACH_VECTOR (i) {
            add_to(wk_channel(tile, channel) + i,
                   (1.0f - load(wk_channel(tile, WK_COVERAGE) + i)) * prolonged(step, WK_LINEAR_SPLINE, work, i));
        }
    }
    clear_closed_voxels(step, tile);
    group_barrier();
    EACH_BLOCK_JOB (job, step) {
        struct wk_block_moments block = measure_block(step, tile, job, NULL, HOLDS_NOTHING);
        block.amount -= coarse_amount(step, &parent, job);
        wk_moments_at(step, item, job)[0] = (struct wk_block_moments){0};
        wk_moments_at(step, item, job)[1] = block;
    }
}

WK_KERNEL_WITH(prolong_gas, wk_prolong_args, args, prolongation_space)
{
    const wk_tile *tile = wk_tile_in_order(args->step->grid, item);
    const parent_tile parent = parent_of(args->step, tile);
    const int end = args->only_unfilled && wk_tile_info_of(tile)->filled ? 0 : args->end;
    for (int channel = args->first; channel < end; channel++) {
        prolong_channel(args->step, &parent, channel, WK_LINEAR_SPLINE, work, wk_channel(tile, channel));
    }
}
