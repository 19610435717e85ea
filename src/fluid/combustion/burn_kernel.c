/* All that a step does to a voxel without looking at its neighbours. */
#include "fluid/sources/cover.h"

static void mark_cells(const wk_step *step, const wk_tile *tile)
{
    const extent solved = solved_extent(step, tile);
    EACH_VECTOR (i) {
        store(wk_channel(tile, WK_CELL) + i, only_if(within(&solved, i), splat(WK_CELL_GAS)));
    }
}

static void place_obstacle(const wk_step *step, const wk_tile *tile, const wk_obstacle *obstacle, marks *solid)
{
    GLOBAL float *cell = wk_channel(tile, WK_CELL);
    EACH_VECTOR (i) {
        real3 point = voxel_centres(tile, i, step->voxel_size);
        integer inside = distance_to(&obstacle->shape, point, 0.01f * step->voxel_size) < 0.0f;
        if (!any_lane(inside)) {
            continue;
        }
        mark(solid, i, inside);
        store(cell + i, choose(inside, splat(WK_CELL_SOLID), load(cell + i)));
        real3 about_centre = transformed3(obstacle->motion.gradient, minus3(point, splat3(obstacle->shape.centre)));
        real3 velocity = plus3(splat3(obstacle->motion.centre), about_centre);
        if (obstacle->shape.mesh.speed > 0) {
            const integer nearest =
                nearest_triangles(&obstacle->shape, point, obstacle->shape.padding + step->voxel_size);
            velocity = plus3(velocity, warp_velocity(&obstacle->shape, nearest));
        }
        store3(tile, WK_VELOCITY, i, choose3(inside, velocity, load3(tile, WK_VELOCITY, i)));
    }
}

WK_INLINE void hold(GLOBAL float *values, real least)
{
    store(values, maximum(least, load(values)));
}

/* Where sources of the paper's fuels overlap, they share the voxel. Real gas that is heated has less oxygen in it. */
WK_INLINE void share_voxels(const wk_step *step, const wk_tile *tile, int i, integer covered)
{
    if (step->layout.is_real) {
        hold(wk_channel(tile, WK_GAS) + i, only_if(covered, lightness_at(step, tile, i)));
        return;
    }
    const real all_fuel = all_fuel_at(step, tile, i);
    real room = choose(covered, 1.0f / at_least(all_fuel, 1.0f), splat(1.0f));
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        store(wk_channel(tile, WK_FUEL + fuel) + i, load(wk_channel(tile, WK_FUEL + fuel) + i) * room);
    }
    hold(wk_channel(tile, WK_GAS) + i, only_if(covered, at_most(all_fuel, 1.0f)));
}

static CALLED void emit(const wk_step *step, const wk_tile *tile, const wk_emitter *emitter, real share, int i)
{
    integer covered = share > 0.0f;
    if (!any_lane(covered)) {
        return;
    }
    if (emitter->blows && step->level != WK_FINE_LEVEL) {
        real3 velocity = load3(tile, WK_VELOCITY, i);
        store3(tile, WK_VELOCITY, i, choose3(covered, blend3(velocity, splat3(emitter->velocity), share), velocity));
    }
    if (emitter->kick > 0 && step->level != WK_FINE_LEVEL) {
        const real3 jets =
            noise_vector(&emitter->jets, times3(from_source(step, tile, emitter, i), splat(1 / emitter->spray_radius)));
        store3(tile, WK_VELOCITY, i, along3(load3(tile, WK_VELOCITY, i), jets, share * emitter->kick));
    }
    if (step->level == WK_COARSE_LEVEL) {
        return;
    }
    share *= noise_share(step, tile, emitter, i);
    if (emitter->dyed) {
        real added = at_least(share * emitter->soot - load(wk_channel(tile, WK_SOOT) + i), 0.0f);
        for (int fuel = 0; fuel < step->layout.fuels && !step->layout.is_real; fuel++) {
            added += step->fuels[fuel].soot *
                     at_least(share * emitter->fuel[fuel] - load(wk_channel(tile, WK_FUEL + fuel) + i), 0.0f);
        }
        add_dye(step, tile, i, splat3(emitter->color), added);
    }
    hold(wk_channel(tile, WK_SOOT) + i, share * emitter->soot);
    hold(wk_channel(tile, WK_HEAT) + i, share * emitter->heat);
    for (int fuel = 0; fuel < step->layout.fuels && !step->layout.is_real; fuel++) {
        hold(wk_channel(tile, WK_FUEL + fuel) + i, share * emitter->fuel[fuel]);
    }
    share_voxels(step, tile, i, covered);
}

static void count_fuel_parts(const wk_step *step, const wk_tile *tile, int index, SHARED const float *cover)
{
    integer parts = splat_integer(0);
    EACH_VECTOR (i) {
        parts += fuel_parts(step, tile, &step->emitters[index], cover, i);
    }
    uint32_t sum = 0;
    WK_EACH_LANE (lane) {
        sum += (uint32_t)LANE(parts, lane);
    }
    if (sum > 0) {
        atomic_count(&step->fuel_parts[index], sum);
    }
}

WK_INLINE void react(GLOBAL float *values, real after, float share, float kept)
{
    store(values, (share < 1 ? blend(load(values), after, splat(share)) : after) * kept);
}

static void burn(const wk_step *step, const wk_tile *tile, GLOBAL const float *next)
{
    const int fuels = step->layout.fuels;
    const float dt = step->reaction_dt;
    const float share = step->dt / dt;
    EACH_VECTOR (i) {
        prefetch_scalars(step, next, i);
        real heat_before = load(wk_channel(tile, WK_HEAT) + i);
        real gas = load(wk_channel(tile, WK_GAS) + i);
        const real all_fuel = all_fuel_at(step, tile, i);
        real heat = heat_before;
        real soot = load(wk_channel(tile, WK_SOOT) + i);
        real flame = splat(0.0f);
        real3 tint = zero3();
        for (int fuel = 0; fuel < fuels; fuel++) {
            const wk_fuel_law *law = &step->fuels[fuel];
            real amount = load(wk_channel(tile, WK_FUEL + fuel) + i);
            real burnt = burnt_fuel(law, amount, all_fuel, step->oxygen * (1.0f - gas), heat_before, dt);
            react(wk_channel(tile, WK_FUEL + fuel) + i, amount - burnt, share, step->gas_kept);
            heat += law->heat * burnt;
            soot += law->soot * burnt;
            flame += burnt;
            tint = along3(tint, splat3(law->tint), burnt);
        }
        react(wk_channel(tile, WK_HEAT) + i, cooled_excess(heat, step->range_k, step->cooling, dt), share,
              step->gas_kept);
        react(wk_channel(tile, WK_SOOT) + i, soot, share, step->soot_kept);
        scale_dye(step, tile, i, splat(step->soot_kept));
        store(wk_channel(tile, WK_GAS) + i, gas * step->gas_kept);
        store(wk_channel(tile, WK_FLAME) + i, flame * (1.0f / dt));
        store(wk_channel(tile, WK_SWELLING) + i, flame * (step->expansion * share));
        if (step->layout.tint != 0) {
            store3(tile, step->layout.tint, i, times3(tint, splat(1.0f / dt)));
        }
    }
}

WK_INLINE void place_solids(const wk_step *step, const wk_tile *tile, wk_work_group *work_group)
{
    marks solid = {0};
    mark_cells(step, tile);
    wk_candidates near = wk_candidates_at(&step->obstacles_by_place, tile->at[0], tile->at[1], tile->at[2]);
    for (int32_t index = wk_next_candidate(&near); index != WK_NO_SHAPE;
         index = wk_next_candidate(&near), READ_AGAIN()) {
        if (may_touch(step, tile, &step->obstacles[index].shape)) {
            place_obstacle(step, tile, &step->obstacles[index], &solid);
        }
    }
    note_solids(tile, mask_of(work_group, &solid));
    GLOBAL float *pressure = wk_channel(tile, WK_PRESSURE);
    EACH_VECTOR (i) {
        integer solved = load(wk_channel(tile, WK_CELL) + i) == WK_CELL_GAS;
        store(pressure + i, only_if(solved, load(pressure + i) * step->pressure_kept));
    }
}

/* Returns whether the tile is occupied. */
WK_INLINE bool hold_tile(const wk_step *step, const wk_tile *tile, spare_tile *cover)
{
    wk_tile_info *info = wk_tile_info_of(tile);
    bool occupied = info->occupied || info->fed;
    if (info->fed) {
        EACH_VECTOR (i) {
            share_voxels(step, tile, i, EVERY_LANE);
        }
    }
    wk_candidates near = wk_candidates_at(&step->poses_by_place, tile->at[0], tile->at[1], tile->at[2]);
    for (int32_t next = wk_next_candidate(&near); next != WK_NO_SHAPE;) {
        const int index = next / WK_MOST_POSES;
        READ_AGAIN();
        if (step->level == WK_COARSE_LEVEL && !step->emitters[index].blows && step->emitters[index].kick == 0) {
            next = wk_next_candidate(&near);
        } else if (find_cover(step, tile, &near, &next, cover->values)) {
            EACH_VECTOR (i) {
                emit(step, tile, &step->emitters[index], cover_of_gas(tile, cover->values, i), i);
            }
            if (step->layout.is_real && step->level != WK_COARSE_LEVEL) {
                count_fuel_parts(step, tile, index, cover->values);
            }
            occupied = true;
        }
    }
    group_barrier();
    if (IS_FIRST_IN_GROUP) {
        info->occupied = occupied;
        info->fed = false;
    }
    return occupied;
}

static void burn_tile(const wk_step *step, int item, bool occupied)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    if (occupied) {
        burn(step, tile, wk_tile_data(tile_ahead(step->grid, item, 1)));
        return;
    }
    EACH_VECTOR (i) {
        put_out(step, tile, i);
    }
}

/* Burns the paper's fuels too, unless solid fuel is to be released first. */
WK_KERNEL_WITH(apply_sources, wk_step, step, spare_tile)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    if (step->level != WK_FINE_LEVEL) {
        place_solids(step, tile, work_group);
    }
    READ_AGAIN();
    const bool occupied = hold_tile(step, tile, work);
    if (!step->has_vents && !step->layout.is_real) {
        burn_tile(step, item, occupied);
    }
}

WK_KERNEL(burn_gas, wk_step, step)
{
    burn_tile(step, item, wk_tile_info_of(wk_tile_in_order(step->grid, item))->occupied);
}
