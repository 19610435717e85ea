/* Nudging (Hoke and Anthes 1976): a flow that is drawn toward another, step by step, falls in with it, and then carries
 * the same smoke and flame. */
#include "fluid/stages.h"
#include "grid/parents.h"

/* Where there is no fine tile, the flow's voxels stand for it. */
static void read_channel(const wk_fire *fire, const int32_t at[3], int slot, int channel, float values[WK_VOXELS])
{
    const bool coarse = slot == 0 && fire->flow != NULL;
    const wk_parent_tile parent = coarse ? wk_parent_at(&fire->flow->grid, fire->step.refinement, at[0], at[1], at[2])
                                         : (wk_parent_tile){.tile = &fire->grid.tiles[slot]};
    for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
        values[voxel] = wk_channel(parent.tile, channel)[wk_parent_voxel(&parent, voxel)];
    }
}

static void join_notes(wk_tile_info *info, const wk_tile_info *other)
{
    const bool has_own = wk_needs_tiles(info);
    for (int axis = 0; axis < 3 && wk_needs_tiles(other); axis++) {
        info->low[axis] = (int8_t)wk_min(other->low[axis], has_own ? info->low[axis] : WK_SIDE);
        info->high[axis] = (int8_t)wk_max(other->high[axis], has_own ? info->high[axis] : 0);
        info->slowest[axis] = fminf(other->slowest[axis], has_own ? info->slowest[axis] : 0);
        info->fastest[axis] = fmaxf(other->fastest[axis], has_own ? info->fastest[axis] : 0);
    }
    info->low[0] = (int8_t)(has_own || wk_needs_tiles(other) ? info->low[0] : WK_SIDE);
    info->occupied |= other->occupied;
}

static void nudge_tile(const wk_fire *fire, const wk_fire *target, int slot, float of_flow, float of_scalars)
{
    const wk_tile *tile = &fire->grid.tiles[slot];
    wk_tile_info *info = wk_tile_info_of(tile);
    const int other = wk_grid_find(&target->grid, tile->at);
    const bool is_new = fire->flow != NULL && !info->filled;
    float own[WK_VOXELS];
    float wanted[WK_VOXELS];
    for (int channel = wk_first_kept(&fire->grid); channel < fire->step.layout.kept_end;
         channel = wk_next_kept(channel)) {
        const float share = channel < WK_FLAME ? of_flow : of_scalars;
        read_channel(fire, tile->at, is_new ? 0 : slot, channel, own);
        read_channel(target, tile->at, other, channel, wanted);
        for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
            wk_channel(tile, channel)[voxel] = own[voxel] * (1 - share) + wanted[voxel] * share;
        }
    }
    info->filled = true;
    if (of_scalars > 0) {
        join_notes(info, wk_tile_info_of(&target->grid.tiles[other]));
    }
}

static bool keep_all(const wk_tile *tile)
{
    (void)tile;
    return true;
}

static bool nudge_level(wk_fire *fire, const wk_fire *target, float of_flow, float of_scalars)
{
    if (of_scalars == 1) {
        wk_grid_clear(&fire->grid);
    }
    for (int index = 0; index < target->grid.count; index++) {
        if (wk_grid_touch(&fire->grid, wk_tile_in_order(&target->grid, index)->at) == 0) {
            return false;
        }
    }
    wk_grid_settle(&fire->grid, keep_all);
    for (int index = 0; index < fire->grid.count; index++) {
        nudge_tile(fire, target, fire->grid.order[index], of_flow, of_scalars);
    }
    return true;
}

wick_status wk_nudge_fire(wk_fire *fire, wk_fire *target, double of_flow, double of_scalars, wick_error *error)
{
    WK_TRY(wk_need_host_fire(fire, error));
    WK_TRY(wk_need_host_fire(target, error));
    fire->checkpoint.open = false;
    for (; fire != NULL; fire = fire->coarser, target = target->coarser) {
        const bool changes = fire->flow == NULL || of_scalars > 0;
        if (changes && !(nudge_level(fire, target, (float)of_flow, (float)of_scalars) && wk_send_fire(fire))) {
            return wk_fire_too_large(fire, error);
        }
    }
    return WICK_OK;
}
