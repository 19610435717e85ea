#include "fire/stages.h"
#include "passes/claims.h"

/* `nearby` is the slot of a tile whose table of neighbours may spare a search, or 0. */
static bool need_tiles(wk_grid *grid, wk_tile_box tiles, int nearby)
{
    int32_t at[3];
    EACH_TILE_IN (at, tiles) {
        const wk_tile *from = &grid->tiles[nearby];
        int slot = wk_slot_from(grid, from, at[0] - from->at[0], at[1] - from->at[1], at[2] - from->at[2]);
        slot = slot != 0 ? slot : wk_grid_touch(grid, at);
        if (slot == 0) {
            return false;
        }
        wk_gas_notes_of(&grid->tiles[slot])->idle = 0;
    }
    return true;
}

/* Halves the box until it is one tile or clear of the shape, so that a wide thin ring costs what it covers.
 * Given a tally, it only counts the tiles. */
static bool grow_near_shape(wk_fire *fire, const wk_claim *claim, wk_tile_box tiles, double *tally)
{
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        longest = tiles.high[axis] - tiles.low[axis] > tiles.high[longest] - tiles.low[longest] ? axis : longest;
    }
    if (wk_tiles_in(tiles) == 0 || !is_claimed(&fire->step, claim, tiles)) {
        return true;
    }
    if (tiles.low[longest] == tiles.high[longest]) {
        return tally != NULL ? wk_grid_could_hold(&fire->grid, ++*tally) : need_tiles(&fire->grid, tiles, 0);
    }
    wk_tile_box upper = tiles;
    tiles.high[longest] = (tiles.low[longest] + tiles.high[longest]) >> 1;
    upper.low[longest] = tiles.high[longest] + 1;
    return grow_near_shape(fire, claim, tiles, tally) && grow_near_shape(fire, claim, upper, tally);
}

static wk_claim claim_of(const wk_fire *fire, const wk_emitter *emitter, const wk_shape *pose)
{
    const wk_box box = wk_box_of(pose);
    wk_claim claim = {.shape = pose};
    region wanted = {0};
    for (int axis = 0; axis < 3; axis++) {
        float speed = emitter->blows ? emitter->velocity[axis] : 0;
        stretch(&fire->step, &wanted, axis, speed, speed);
        claim.reach = fmax(claim.reach, fmax(-wanted.low[axis], wanted.high[axis]));
        wanted.low[axis] += box.low.v[axis] / fire->voxel_size;
        wanted.high[axis] += box.high.v[axis] / fire->voxel_size;
    }
    claim.tiles = tiles_of(&fire->step, &wanted);
    return claim;
}

/* Returns how many there are, or -1. A source that is too large is refused before the memory is filled with it. */
static int list_claims(wk_fire *fire)
{
    const wk_step *step = &fire->step;
    if (!wk_reserve(&fire->machine->budget, &fire->claims,
                    (fire->poses.size / sizeof(wk_shape) + 1) * sizeof(wk_claim))) {
        return -1;
    }
    wk_claim *claims = fire->claims.data;
    if (!fire->take->scene->fire.sparse) {
        const region all = {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
        *claims = (wk_claim){.tiles = tiles_of(step, &all)};
        return wk_grid_could_hold(&fire->grid, wk_tiles_in(claims->tiles)) ? 1 : -1;
    }
    int count = 0;
    for (const wk_emitter *emitter = step->emitters; emitter < step->emitters + step->emitter_count; emitter++) {
        for (const wk_shape *pose = emitter->poses; pose < emitter->poses + emitter->pose_count; pose++, count++) {
            claims[count] = claim_of(fire, emitter, pose);
            if (!wk_grid_could_hold(&fire->grid, wk_tiles_in(claims[count].tiles)) &&
                !grow_near_shape(fire, &claims[count], claims[count].tiles, &(double){0})) {
                return -1;
            }
        }
    }
    return count;
}

static bool still_needed(const wk_tile *tile)
{
    return wk_gas_notes_of(tile)->idle++ < STEPS_BEFORE_RETIRING;
}

static bool retile_here(wk_fire *fire, int claim_count)
{
    wk_grid *grid = &fire->grid;
    const wk_claim *claims = fire->claims.data;
    bool grown = true;
    for (int index = 0, count = grid->count; index < count && grown; index++) {
        const wk_tile *tile = wk_tile_in_order(grid, index);
        if (wk_gas_notes_of(tile)->occupied) {
            grown = need_tiles(grid, tiles_around_gas(&fire->step, extent_of_gas(tile)), grid->order[index]);
        }
    }
    for (const wk_claim *claim = claims; claim < claims + claim_count && grown; claim++) {
        grown =
            claim->shape != NULL ? grow_near_shape(fire, claim, claim->tiles, NULL) : need_tiles(grid, claim->tiles, 0);
    }
    for (int index = 0; index < fire->step.feed_count && grown; index++) {
        const wk_tile_box tiles = tiles_around_feed(&fire->step, &fire->step.feeds[index]);
        grown = wk_grid_could_hold(grid, wk_tiles_in(tiles)) && need_tiles(grid, tiles, 0);
    }
    wk_grid_settle(grid, still_needed);
    return grown;
}

bool wk_retile(wk_fire *fire)
{
    const int claims = list_claims(fire);
    const bool grown =
        claims >= 0 && (fire->machine->remote != NULL ? wk_retile_on_device : retile_here)(fire, claims) &&
        wk_reserve(&fire->machine->budget, &fire->sums, 2 * (size_t)fire->step.grid->count * sizeof(double));
    fire->step.sums = fire->sums.data;
    return grown;
}
