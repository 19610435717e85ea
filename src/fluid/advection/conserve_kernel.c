/* The end of a tile's step: the mass fixer of moments.h, and then the cutoff. */
#include "fluid/advection/blocks.h"

#define ROUNDING 3e-6f /* of a node's sums; still gas must stay as it is */
#define THICK_SMOKE 4  /* times the cutoff */

/* The share by which the gas that came from around a node must grow. */
WK_INLINE float correction_of(const wk_node_balance *node)
{
    const float share = node->weight > 0 ? (float)node->missing / (float)node->weight : 0;
    return fabsf(share) <= ROUNDING ? 0 : share < -0.5f ? -0.5f : share < 1 ? share : 1;
}

/* The spline's value, and after that its slopes. */
WK_INLINE quad correction_at(const wk_step *step, const wk_tile *tile, int scalar, GLOBAL const float *place)
{
    const wk_spline_nodes nodes = wk_nodes_around(step->grid, tile, place);
    const wk_node_balance *balances = wk_balances_of(step, scalar);
    quad sum = {0, 0, 0, 0};
    quad present = sum;
    UNROLLED
    for (int way = 0; way < 27; way++) {
        const int x = way % 3;
        const int y = way / 3 % 3;
        const int z = way / 9;
        const quad along_x = {nodes.weights[0][x], nodes.slopes[0][x], nodes.weights[0][x], nodes.weights[0][x]};
        const quad along_y = {nodes.weights[1][y], nodes.weights[1][y], nodes.slopes[1][y], nodes.weights[1][y]};
        const quad along_z = {nodes.weights[2][z], nodes.weights[2][z], nodes.weights[2][z], nodes.slopes[2][z]};
        if (nodes.middle->near[way] != 0) {
            const quad weights = along_x * (along_y * along_z);
            sum += weights * correction_of(&balances[nodes.middle->near[way]]);
            present += weights;
        }
    }
    const float per_present = nodes.present > 0 ? 1 / nodes.present : 0;
    const float value = sum[0] * per_present;
    sum = (sum - present * value) * per_present;
    sum[0] = value;
    return sum;
}

/* The slopes keep blocks from showing. They are about the centroid of the weights, and so add nothing. */
WK_INLINE void correct_block(const wk_step *step, const wk_tile *tile, int job, const wk_block_moments *block,
                             bool leaving)
{
    const quad correction = correction_at(step, tile, job / 8, block->centroid);
    if (leaving && correction[0] > 0) {
        return;
    }
    const float per_full = wk_per_full(step, WK_SOOT + job / 8);
    GLOBAL float *values = wk_channel(tile, WK_SOOT + job / 8) + first_voxel_of(job);
    quad rises[WK_BLOCK_SIDE * WK_BLOCK_SIDE];
    quad sum = {0, 0, 0, 0};
    EACH_ROW_OF_BLOCK (row) {
        const quad own = *(GLOBAL const quad *)(values + row_offset(row));
        rises[row] = correction[1] * row_coordinates(row, 0) + correction[2] * row_coordinates(row, 1) +
                     correction[3] * row_coordinates(row, 2);
        sum += correction_weights(own, per_full) * rises[row];
    }
    const float level = correction[0] - sum_of(sum) / block->weight;
    EACH_ROW_OF_BLOCK (row) {
        GLOBAL quad *own = (GLOBAL quad *)(values + row_offset(row));
        *own += correction_weights(*own, per_full) * (level + rises[row]);
    }
}

/* `speeds` are the greatest along the axes, backward and then forward. */
static inline void note_gas(wk_tile_info *info, const wk_mask *strong, const float speeds[6])
{
    unsigned used[3] = {0};
    for (int row = 0; row < WK_SIDE * WK_SIDE; row++) {
        unsigned bits = (unsigned)(strong->planes[row / WK_SIDE] >> (row % WK_SIDE * WK_SIDE) & 255);
        used[0] |= bits;
        used[1] |= (unsigned)(bits != 0) << (row % WK_SIDE);
        used[2] |= (unsigned)(bits != 0) << (row / WK_SIDE);
    }
    info->low[0] = WK_SIDE;
    for (int axis = 0; axis < 3 && used[0] != 0; axis++) {
        info->low[axis] = (int8_t)__builtin_ctz(used[axis]);
        info->high[axis] = (int8_t)(31 - __builtin_clz(used[axis]));
        info->slowest[axis] = -speeds[axis];
        info->fastest[axis] = speeds[3 + axis];
    }
}

WK_INLINE bool is_beyond_plume(const wk_step *step, const wk_tile *tile)
{
    bool beyond = false;
    EACH_AXIS (axis) {
        beyond |= tile->at[axis] < step->plume_low[axis] || tile->at[axis] > step->plume_high[axis];
    }
    return beyond;
}

WK_INLINE void fade_thin_smoke(const wk_step *step, GLOBAL float *soot)
{
    const real thin = at_least(1.0f - load(soot) * (step->per_soot / fmaxf(THICK_SMOKE * step->cutoff, 1e-9f)), 0.0f);
    store(soot, load(soot) * (1.0f - step->thin_soot_lost * thin));
}

/* Returns faint voxels to still air, and notes where the rest are and how they move. */
WK_INLINE void prune_voxels(const wk_step *step, const wk_tile *tile, wk_work_group *work_group)
{
    const wk_layout *layout = &step->layout;
    const int moving = step->level == WK_FINE_LEVEL ? layout->traced : WK_VELOCITY;
    const bool beyond = is_beyond_plume(step, tile);
    const float coolest_needed = beyond ? WK_COOLEST_FLAME : step->coolest_needed;
    marks strong_voxels = {0};
    integer any_kept = NO_LANE;
    real slowest[3] = {0};
    real fastest[3] = {0};
    EACH_VECTOR (i) {
        if (beyond) {
            fade_thin_smoke(step, wk_channel(tile, WK_SOOT) + i);
        }
        const real all_fuel = all_fuel_at(step, tile, i);
        const real carried_heat = load(wk_channel(tile, WK_HEAT) + i);
        const real heat = layout->is_real ? excess_of(minimum(carried_heat, splat(step->most_lightness)),
                                                      fuel_capacity_at(step, tile, i), step->air_k)
                                          : carried_heat;
        const real gas =
            at_most(maximum(load(wk_channel(tile, WK_GAS) + i), layout->is_real ? carried_heat : all_fuel), 1.0f);
        const real matter = maximum(maximum(gas * step->per_gas, load(wk_channel(tile, WK_SOOT) + i) * step->per_soot),
                                    all_fuel * step->per_fuel);
        const real most = maximum(matter, heat * (1.0f / step->range_k));
        const integer kept = (most >= step->least_kept) & (most > 0.0f);
        const integer strong = kept & (choose(heat >= coolest_needed, most, matter) >= step->cutoff);
        if (step->level == WK_COARSE_LEVEL) {
            store(wk_channel(tile, WK_LIGHTNESS) + i, only_if(kept, carried_heat));
        }
        store(wk_channel(tile, WK_GAS) + i, gas);
        store(wk_channel(tile, WK_HEAT) + i, heat);
        for (int channel = WK_SOOT; channel < layout->carried_end; channel++) {
            store(wk_channel(tile, channel) + i, only_if(kept, at_least(load(wk_channel(tile, channel) + i), 0.0f)));
        }
        any_kept |= kept;
        mark(&strong_voxels, i, strong);
        EACH_AXIS (axis) {
            const real velocity = only_if(strong, load(wk_channel(tile, moving + axis) + i));
            slowest[axis] = minimum(velocity, slowest[axis]);
            fastest[axis] = maximum(velocity, fastest[axis]);
        }
    }
    const wk_mask strong = mask_of(work_group, &strong_voxels);
    float speeds[7] = {[6] = any_lane(any_kept) ? 1 : 0};
    EACH_AXIS (axis) {
        speeds[axis] = -smallest_lane(slowest[axis]);
        speeds[3 + axis] = largest_lane(fastest[axis]);
    }
    group_max(work_group, speeds, 7);
    if (IS_FIRST_IN_GROUP) {
        wk_tile_info_of(tile)->occupied = speeds[6] > 0;
        note_gas(wk_tile_info_of(tile), &strong, speeds);
    }
}

/* What seems to be missing there has left, and would pile up against the bounds if it were given back. */
WK_INLINE bool is_leaving_bounds(const wk_step *step, const wk_tile *tile)
{
    const wk_tile_info *info = wk_tile_info_of(tile);
    const extent bounds = extent_in_bounds(step, tile);
    bool leaving = false;
    for (int face = 0; face < 6 && !info->has_solid; face++) {
        const int axis = face / 2;
        const bool high = face % 2 != 0;
        const int gap = high ? bounds.high[axis] - WK_SIDE : -bounds.low[axis];
        const float speed = high ? info->fastest[axis] + step->wind[axis] : -info->slowest[axis] - step->wind[axis];
        leaving |= gap < WK_SIDE && speed > 0 && !(face == 4 && step->floor && step->low[2] == 0) &&
                   !wk_tile_info_of(wk_tile_beside(step->grid, tile, axis, high ? 1 : -1))->has_solid;
    }
    return leaving;
}

WK_GROUP_KERNEL(conserve, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const bool leaving = is_leaving_bounds(step, tile);
    EACH_BLOCK_JOB (job, step) {
        const wk_block_moments *block = wk_moments_at(step, item, job) + 1;
        if (block->weight > 1e-30f) {
            correct_block(step, tile, job, block, leaving);
        }
    }
    group_barrier();
    prune_voxels(step, tile, work_group);
}
