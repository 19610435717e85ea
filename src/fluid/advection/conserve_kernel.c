/* The end of a tile's step: the mass fixer of moments.h, and then the cutoff. */
#include "fluid/advection/blocks.h"
#include "grid/parents.h"

#define ROUNDING 3e-6f /* of a node's sums; still gas must stay as it is */
#define STEPS_TO_LEAVE 2
#define THICK_SMOKE 4 /* times the cutoff */

/* The shares by which the gas that came from around three nodes must grow. */
WK_INLINE quad corrections_of(const wk_node_balance *a, const wk_node_balance *b, const wk_node_balance *c)
{
    const quad missing = {(float)a->missing, (float)b->missing, (float)c->missing, 0};
    const quad weight = {(float)a->weight, (float)b->weight, (float)c->weight, 0};
    quad shares = missing / (weight + 0.5f);
    UNROLLED
    for (int lane = 0; lane < 4; lane++) {
        const float share = shares[lane];
        shares[lane] = weight[lane] > 0 && fabsf(share) > ROUNDING ? (share < -0.5f ? -0.5f
                                                                      : share < 1   ? share
                                                                                    : 1)
                                                                   : 0;
    }
    return shares;
}

/* The nodes around one tile, for one scalar. */
typedef struct node_corrections {
    wk_node_rows present, shares;
    int middle, scalar;
} node_corrections;

WK_INLINE quad row_of_corrections(const wk_step *step, int scalar, int middle, ptrdiff_t row)
{
    const wk_node_balance *balances = wk_balances_of(step, scalar);
    GLOBAL const int32_t *near = wk_tile_at(step->grid, middle)->near + 3 * row;
    return corrections_of(&balances[near[0]], &balances[near[1]], &balances[near[2]]);
}

/* The CPU keeps the nodes for its next block. A device's thread has only one, and takes a row of nodes at a time. */
WK_INLINE quad spline_of_corrections(const wk_step *step, int scalar, const wk_spline_nodes *nodes,
                                     node_corrections *known)
{
#if WK_ON_DEVICE
    quad sum = 0;
    ROLLED
    for (int row = 0; row < 9; row++) {
        const quad shares = row_of_corrections(step, scalar, nodes->middle, row);
        const float level = wk_sum_of(shares * nodes->weights[0]);
        const float y = nodes->weights[1][row % 3];
        const float z = nodes->weights[2][row / 3];
        sum += (quad)(level * y * z, wk_sum_of(shares * nodes->slopes[0]) * y * z,
                      level * nodes->slopes[1][row % 3] * z, level * y * nodes->slopes[2][row / 3]);
    }
    known->present = wk_present_nodes(step->grid, nodes->middle);
    return sum;
#else
    if (nodes->middle != known->middle || scalar != known->scalar) {
        known->present = wk_present_nodes(step->grid, nodes->middle);
        known->middle = nodes->middle;
        known->scalar = scalar;
        UNROLLED
        for (int row = 0; row < 9; row++) {
            known->shares.rows[row] = row_of_corrections(step, scalar, nodes->middle, row);
        }
    }
    return wk_spline_of(&known->shares, nodes);
#endif
}

/* The spline's value, and after that its slopes. */
WK_INLINE quad correction_at(const wk_step *step, const wk_tile *tile, int scalar, GLOBAL const float *place,
                             node_corrections *known)
{
    const wk_spline_nodes nodes = wk_nodes_around(step->grid, tile, place);
    quad sum = spline_of_corrections(step, scalar, &nodes, known);
    const quad present = wk_spline_of(&known->present, &nodes);
    const float per_present = present[0] > 0 ? 1 / present[0] : 0;
    const float value = sum[0] * per_present;
    sum = (sum - present * value) * per_present;
    sum[0] = value;
    return sum;
}

WK_INLINE quad rise_of(quad correction, int row)
{
    return (correction[1] * row_coordinates(row, 0) + correction[2] * row_coordinates(row, 1)) +
           correction[3] * row_coordinates(row, 2);
}

/* The slopes keep blocks from showing. They are about the centroid of the weights, and so add nothing. A device has
 * too few registers to keep the rows of the first pass. */
WK_INLINE void correct_block(const wk_step *step, const wk_tile *tile, int job, float weight, quad correction)
{
    enum { ROWS = WK_BLOCK_SIDE * WK_BLOCK_SIDE, KEPT = WK_ON_DEVICE ? 1 : ROWS };
    const float per_full = wk_per_full(step, WK_SOOT + job / 8);
    GLOBAL float *values = wk_channel(tile, WK_SOOT + job / 8) + first_voxel_of(job);
    quad weights[KEPT];
    quad rises[KEPT];
    quad sum = {0, 0, 0, 0};
    UNROLLED_ON_CPU
    for (int row = 0; row < ROWS; row++) {
        weights[row % KEPT] = correction_weights(*(GLOBAL const quad *)(values + row_offset(row)), per_full);
        rises[row % KEPT] = rise_of(correction, row);
        sum += weights[row % KEPT] * rises[row % KEPT];
    }
    const float level = correction[0] - wk_sum_of(sum) / weight;
    UNROLLED_ON_CPU
    for (int row = 0; row < ROWS; row++) {
        GLOBAL quad *amounts = (GLOBAL quad *)(values + row_offset(row));
        *amounts += KEPT == ROWS ? weights[row % KEPT] * (level + rises[row % KEPT])
                                 : correction_weights(*amounts, per_full) * (level + rise_of(correction, row));
    }
}

/* `speeds` are the greatest along the axes, backward and then forward. */
static inline void note_gas(wk_tile_info *info, const wk_mask *strong, const float speeds[6])
{
    unsigned used[3] = {0};
    ROLLED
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

/* A fine tile's are the flow's, and its eddies'. */
WK_INLINE void take_speeds(const wk_step *step, const wk_tile *tile, const wk_mask *strong, float speeds[6])
{
    const wk_parent_tile parent = wk_parent_of(step->other, step->refinement, tile);
    EACH_STRIDED (cell, 0, WK_VOXELS / 8) {
        const int voxel = 2 * wk_voxel(cell & 3, cell >> 2 & 3, cell >> 4);
        if (((strong->planes[voxel >> 6] | strong->planes[(voxel >> 6) + 1]) >> (voxel & 63) & 0x303) != 0) {
            const int coarse = wk_parent_voxel(&parent, voxel);
            const float stirring = wk_channel(parent.tile, stirring_channel(step))[coarse];
            EACH_AXIS (axis) {
                const float velocity = wk_channel(parent.tile, WK_VELOCITY + axis)[coarse];
                speeds[axis] = stirring - velocity > speeds[axis] ? stirring - velocity : speeds[axis];
                speeds[3 + axis] = stirring + velocity > speeds[3 + axis] ? stirring + velocity : speeds[3 + axis];
            }
        }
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

WK_INLINE void fade_thin_smoke(const wk_step *step, const wk_tile *tile, int i)
{
    GLOBAL float *soot = wk_channel(tile, WK_SOOT) + i;
    const real thin = at_least(1.0f - load(soot) * (step->per_soot / fmaxf(THICK_SMOKE * step->cutoff, 1e-9f)), 0.0f);
    store(soot, load(soot) * (1.0f - step->thin_soot_lost * thin));
    scale_dye(step, tile, i, 1.0f - step->thin_soot_lost * thin);
}

/* Beside thick smoke, the limiter may clip the soot to 0 and leave a thinner colour, which must not go with it. */
WK_INLINE real most_smoke_at(const wk_step *step, const wk_tile *tile, int i)
{
    real most = load(wk_channel(tile, WK_SOOT) + i);
    for (int channel = 1; channel < WK_DYE_CHANNELS && step->layout.dye != 0; channel++) {
        most = maximum(most, load(wk_channel(tile, step->layout.dye + channel) + i));
    }
    return most;
}

/* Returns faint voxels to still air, and notes where the rest are and how they move. */
WK_INLINE void prune_voxels(const wk_step *step, const wk_tile *tile, GLOBAL const float *next,
                            wk_work_group *work_group)
{
    const wk_layout *layout = &step->layout;
    const bool beyond = is_beyond_plume(step, tile);
    const float coolest_needed = beyond ? WK_COOLEST_FLAME : step->coolest_needed;
    marks strong_voxels = {0};
    integer any_kept = NO_LANE;
    real slowest[3] = {0};
    real fastest[3] = {0};
    EACH_VECTOR (i) {
        prefetch_scalars(step, next, i);
        if (beyond) {
            fade_thin_smoke(step, tile, i);
        }
        const real all_fuel = all_fuel_at(step, tile, i);
        const real carried_heat = load(wk_channel(tile, WK_HEAT) + i);
        const real heat = layout->is_real ? excess_of(minimum(carried_heat, splat(step->most_lightness)),
                                                      fuel_capacity_at(step, tile, i), step->air_k)
                                          : carried_heat;
        const real gas =
            at_most(maximum(load(wk_channel(tile, WK_GAS) + i), layout->is_real ? carried_heat : all_fuel), 1.0f);
        const real matter = maximum(maximum(gas * step->per_gas, most_smoke_at(step, tile, i) * step->per_soot),
                                    all_fuel * step->per_fuel);
        const real most = maximum(matter, heat * (1.0f / step->range_k));
        const integer kept = (most >= step->least_kept) & (most > 0.0f);
        const integer strong = kept & (choose(heat >= coolest_needed, most, matter) >= step->cutoff);
        if (is_refined(step) && layout->is_real) {
            store(wk_channel(tile, WK_LIGHTNESS) + i, only_if(kept, carried_heat));
        }
        store(wk_channel(tile, WK_GAS) + i, gas);
        store(wk_channel(tile, WK_HEAT) + i, heat);
        for (int channel = WK_SOOT; channel < layout->carried_end; channel++) {
            store(wk_channel(tile, channel) + i,
                  only_if(kept, flushed(at_least(load(wk_channel(tile, channel) + i), 0.0f))));
        }
        any_kept |= kept;
        mark(&strong_voxels, i, strong);
        EACH_AXIS (axis) {
            const real velocity = step->level != WK_FINE_LEVEL
                                      ? only_if(strong, load(wk_channel(tile, WK_VELOCITY + axis) + i))
                                      : splat(0.0f);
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
    if (step->level == WK_FINE_LEVEL) {
        take_speeds(step, tile, &strong, speeds);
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
        const int gap_from_gas = gap + (high ? WK_SIDE - 1 - info->high[axis] : info->low[axis]);
        const bool reaches = (float)gap_from_gas < 1 + STEPS_TO_LEAVE * speed * step->dt / step->voxel_size;
        leaving |= gap < WK_SIDE && speed > 0 && reaches && !(face == 4 && step->floor && step->low[2] == 0) &&
                   !wk_tile_info_of(wk_tile_beside(step->grid, tile, axis, high ? 1 : -1))->has_solid;
    }
    return leaving;
}

WK_GROUP_KERNEL(conserve, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const bool leaving = is_leaving_bounds(step, tile);
    node_corrections known = {.scalar = -1};
    EACH_BLOCK_JOB (job, step) {
        const wk_block_moments *block = wk_moments_after(step, item, job);
        if (block->weight > 1e-30f) {
            const quad correction = correction_at(step, tile, job / 8, block->centroid, &known);
            if (!leaving || correction[0] <= 0) {
                correct_block(step, tile, job, block->weight, correction);
            }
        }
    }
    group_barrier();
    prune_voxels(step, tile, wk_tile_data(tile_ahead(step->grid, item, 1)), work_group);
}
