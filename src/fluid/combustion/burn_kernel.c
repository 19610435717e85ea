/* All that a step does to a voxel without looking at its neighbours. */
#include "fluid/flow.h"
#include "fluid/stencil.h"
#include "geometry/mesh_calls.h"

static bool may_touch(const wk_step *step, const wk_tile *tile, const wk_shape *shape)
{
    float centre[3];
    const float reach = WK_TILE_REACH * step->voxel_size;
    const float span = wk_touching_span(shape, step->voxel_size);
    EACH_AXIS (axis) {
        centre[axis] = ((float)tile->at[axis] + 0.5f) * WK_SIDE * step->voxel_size;
        if (shape->type != WK_PLANE && fabsf(centre[axis] - shape->centre[axis]) > span) {
            return false;
        }
    }
    return LANE(distance_to(shape, splat3(centre), 1.1f * reach), 0) < reach;
}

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
        for (int channel = WK_SOOT; channel < WK_FUEL + step->layout.fuels; channel++) {
            store(wk_channel(tile, channel) + i, only_if(inverted(inside), load(wk_channel(tile, channel) + i)));
        }
    }
}

/* Takes the poses of one source, from `*next` on. False if they cover none of the tile. */
static bool find_cover(const wk_step *step, const wk_tile *tile, wk_candidates *poses, int32_t *next,
                       SHARED float *cover)
{
    const int emitter = *next / WK_MOST_POSES;
    bool touched = false;
    for (; *next / WK_MOST_POSES == emitter; *next = wk_next_candidate(poses)) {
        const wk_shape *pose = FOLLOW(step->emitters[emitter].poses) + *next % WK_MOST_POSES;
        if (!may_touch(step, tile, pose)) {
            continue;
        }
        EACH_VECTOR (i) {
            real distance = distance_to(pose, voxel_centres(tile, i, step->voxel_size), step->voxel_size);
            real share = source_cover(distance, step->voxel_size);
            store(cover + i, touched ? maximum(share, load(cover + i)) : share);
        }
        touched = true;
    }
    return touched;
}

WK_INLINE void hold(GLOBAL float *values, real least)
{
    store(values, maximum(least, load(values)));
}

/* Where sources of different fuels overlap, they share the voxel. */
WK_INLINE void share_voxels(const wk_step *step, const wk_tile *tile, int i, integer covered)
{
    real all_fuel = splat(0.0f);
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        all_fuel += load(wk_channel(tile, WK_FUEL + fuel) + i);
    }
    real room = choose(covered, 1.0f / at_least(all_fuel, 1.0f), splat(1.0f));
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        store(wk_channel(tile, WK_FUEL + fuel) + i, load(wk_channel(tile, WK_FUEL + fuel) + i) * room);
    }
    hold(wk_channel(tile, WK_GAS) + i, only_if(covered, at_most(all_fuel, 1.0f)));
}

static void emit(const wk_step *step, const wk_tile *tile, const wk_emitter *emitter, SHARED const float *cover)
{
    GLOBAL const float *centre = FOLLOW(emitter->poses)[emitter->pose_count - 1].centre;
    EACH_VECTOR (i) {
        real share = only_if(load(wk_channel(tile, WK_CELL) + i) == WK_CELL_GAS, load(cover + i));
        integer covered = share > 0.0f;
        if (!any_lane(covered)) {
            continue;
        }
        if (emitter->blows) {
            real3 velocity = load3(tile, WK_VELOCITY, i);
            store3(tile, WK_VELOCITY, i,
                   choose3(covered, blend3(velocity, splat3(emitter->velocity), share), velocity));
        }
        if (emitter->noise_depth > 0) {
            real3 point = minus3(voxel_centres(tile, i, step->voxel_size), splat3(centre));
            share *= 1.0f - emitter->noise_depth * noise_patches(&emitter->noise, point);
        }
        hold(wk_channel(tile, WK_SOOT) + i, share * emitter->soot);
        hold(wk_channel(tile, WK_HEAT) + i, share * emitter->heat);
        for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
            hold(wk_channel(tile, WK_FUEL + fuel) + i, share * emitter->fuel[fuel]);
        }
        share_voxels(step, tile, i, covered);
    }
}

static void burn(const wk_step *step, const wk_tile *tile)
{
    const int fuels = step->layout.fuels;
    EACH_VECTOR (i) {
        real heat_before = load(wk_channel(tile, WK_HEAT) + i);
        real gas = load(wk_channel(tile, WK_GAS) + i);
        real all_fuel = splat(0.0f);
        for (int fuel = 0; fuel < fuels; fuel++) {
            all_fuel += load(wk_channel(tile, WK_FUEL + fuel) + i);
        }
        real heat = heat_before;
        real soot = load(wk_channel(tile, WK_SOOT) + i);
        real flame = splat(0.0f);
        real3 tint = zero3();
        for (int fuel = 0; fuel < fuels; fuel++) {
            const wk_fuel_law *law = &step->fuels[fuel];
            real amount = load(wk_channel(tile, WK_FUEL + fuel) + i);
            real burnt = burnt_fuel(law, amount, all_fuel, step->oxygen * (1.0f - gas), heat_before, step->dt);
            store(wk_channel(tile, WK_FUEL + fuel) + i, (amount - burnt) * step->gas_kept);
            heat += law->heat * burnt;
            soot += law->soot * burnt;
            flame += burnt;
            tint = along3(tint, splat3(law->tint), burnt);
        }
        store(wk_channel(tile, WK_HEAT) + i,
              cooled_excess(heat, step->range_k, step->cooling, step->dt) * step->gas_kept);
        store(wk_channel(tile, WK_SOOT) + i, soot * step->soot_kept);
        store(wk_channel(tile, WK_GAS) + i, gas * step->gas_kept);
        store(wk_channel(tile, WK_FLAME) + i, flame * (1.0f / step->dt));
        if (step->layout.tint != 0) {
            store3(tile, step->layout.tint, i, times3(tint, splat(1.0f / step->dt)));
        }
    }
}

static void put_out(const wk_step *step, const wk_tile *tile)
{
    EACH_VECTOR (i) {
        store(wk_channel(tile, WK_FLAME) + i, splat(0.0f));
        if (step->layout.tint != 0) {
            store3(tile, step->layout.tint, i, zero3());
        }
    }
}

/* Returns whether the tile is occupied. */
WK_INLINE bool hold_tile(const wk_step *step, const wk_tile *tile, wk_work_group *work_group, spare_tile *cover)
{
    wk_tile_info *info = wk_tile_info_of(tile);
    bool occupied = info->occupied || info->fed;
    marks solid = {0};
    if (info->fed) {
        EACH_VECTOR (i) {
            share_voxels(step, tile, i, EVERY_LANE);
        }
    }
    mark_cells(step, tile);
    wk_candidates near = wk_candidates_at(&step->obstacles_by_place, tile->at[0], tile->at[1], tile->at[2]);
    for (int32_t index = wk_next_candidate(&near); index != WK_NO_SHAPE; index = wk_next_candidate(&near)) {
        if (may_touch(step, tile, &step->obstacles[index].shape)) {
            place_obstacle(step, tile, &step->obstacles[index], &solid);
        }
    }
    near = wk_candidates_at(&step->poses_by_place, tile->at[0], tile->at[1], tile->at[2]);
    for (int32_t next = wk_next_candidate(&near); next != WK_NO_SHAPE;) {
        const wk_emitter *emitter = &step->emitters[next / WK_MOST_POSES];
        if (find_cover(step, tile, &near, &next, cover->values)) {
            emit(step, tile, emitter, cover->values);
            occupied = true;
        }
    }
    const wk_mask mask = mask_of(work_group, &solid);
    uint64_t any_solid = 0;
    for (int z = 0; z < WK_SIDE; z++) {
        any_solid |= mask.planes[z];
    }
    if (IS_FIRST_IN_GROUP) {
        info->solid = mask;
        info->has_solid = any_solid != 0;
        info->occupied = occupied;
        info->fed = false;
    }
    return occupied;
}

static void burn_tile(const wk_step *step, const wk_tile *tile, bool occupied)
{
    if (occupied) {
        burn(step, tile);
    } else {
        put_out(step, tile);
    }
    GLOBAL float *pressure = wk_channel(tile, WK_PRESSURE);
    EACH_VECTOR (i) {
        integer solved = load(wk_channel(tile, WK_CELL) + i) == WK_CELL_GAS;
        store(pressure + i, only_if(solved, load(pressure + i) * step->pressure_kept));
    }
}

/* Burns too, unless solid fuel is to be released first. */
WK_KERNEL_WITH(apply_sources, wk_step, step, spare_tile)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const bool occupied = hold_tile(step, tile, work_group, work);
    if (!step->has_vents) {
        burn_tile(step, tile, occupied);
    }
}

WK_KERNEL(burn_gas, wk_step, step)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    burn_tile(step, tile, wk_tile_info_of(tile)->occupied);
}
