/* Solids and placed forces during one step. */
#include "base/random.h"
#include "fluid/stages.h"
#include "geometry/mesh_queries.h"

/* A half thickness: half a voxel's diagonal, so that no step to any of 26 neighbours crosses a wall. */
#define THINNEST_SOLID 0.875 /* voxels */

#define PAN_RIM 2.5      /* voxels */
#define WIDEST_WICK 0.02 /* metres; so small a source is no pool */
#define LEVEL 0.9f       /* the cosine of a pool's greatest tilt */
#define SOLID_VOXELS_PER_STEP 1.5
#define BLOCK_VOXELS 3 /* of a disturbance */

static wk_shape solid_pose(const wk_fire *fire, const wk_solid *solid, double time)
{
    wk_moment moment = wk_scene_moment(fire->instance->scene, time);
    wk_shape shape = wk_pose(&solid->body, &moment, fire->instance->origin);
    wk_thicken(&shape, THINNEST_SOLID * wk_flow_of(fire)->voxel_size);
    return shape;
}

/* A pool of real fuel lies in a pan. Without one, air would rise through a pool that is in mid-air, and burn its vapour
 * before a flame could form. Gives false where it needs none, or rests on the floor or on one of the `count` solids. */
static bool find_pan(const wk_fire *fire, const wk_source *source, double time, int count, wk_shape *pan)
{
    const int type = source->body.shape.type;
    if (!fire->step.layout.is_real || source->fuel.count == 0 || wk_blows(source) || fire->instance->sweeping ||
        source->size <= WIDEST_WICK || wk_body_changes(&source->body) ||
        (type != WK_DISC && type != WK_RECTANGLE && type != WK_POLYGON)) {
        return false;
    }
    const double voxel = wk_flow_of(fire)->voxel_size;
    const wk_moment moment = wk_body_moment(&source->body, time);
    const wk_frame place = wk_placed(fire->instance, time, wk_body_frame(&source->body, &moment));
    *pan = wk_shape_in(&place, &source->body, &moment);
    const real3 below = along3(splat3(pan->centre), make3(0, 0, -1), (float)voxel);
    wk_thicken(pan, PAN_RIM * voxel);
    pan->centre[2] -= (float)((PAN_RIM + 0.5) * voxel);
    bool needed = fabsf(pan->axes[2][2]) > LEVEL && !(fire->step.floor && below.z < 0);
    for (int index = 0; index < count && needed; index++) {
        const wk_shape *solid = &((const wk_obstacle *)fire->obstacles.data)[index].shape;
        needed = distance_within(solid, below, (float)voxel) > (float)(voxel / 2);
    }
    return needed;
}

static bool place_solids(wk_fire *fire, double time, double dt)
{
    const wk_list *solids = &fire->instance->scene->solids;
    const wk_list *sources = &fire->instance->scene->fire.sources;
    if (!wk_reserve(&fire->machine->budget, &fire->obstacles,
                    (size_t)(solids->count + sources->count) * sizeof(wk_obstacle))) {
        return false;
    }
    wk_obstacle *obstacles = fire->obstacles.data;
    for (int index = 0; index < solids->count; index++) {
        const wk_solid *solid = (const wk_solid *)solids->items + index;
        wk_shape from = solid_pose(fire, solid, time);
        wk_shape to = solid_pose(fire, solid, time + dt);
        obstacles[index].shape = solid_pose(fire, solid, time + dt / 2);
        obstacles[index].motion = wk_motion_between(&from, &obstacles[index].shape, &to, dt);
        for (int axis = 0; axis < 3; axis++) {
            obstacles[index].motion.centre[axis] -= fire->step.wind[axis];
        }
    }
    fire->step.obstacles = obstacles;
    fire->step.obstacle_count = solids->count;
    for (int index = 0; index < sources->count; index++) {
        const wk_source *source = (const wk_source *)sources->items + index;
        wk_obstacle pan = {.motion.centre = {-fire->step.wind[0], -fire->step.wind[1], -fire->step.wind[2]}};
        if (wk_source_acts(fire, source, time, dt) && find_pan(fire, source, time, solids->count, &pan.shape)) {
            obstacles[fire->step.obstacle_count++] = pan;
        }
    }
    return true;
}

static bool is_directed(const wk_force_settings *force)
{
    return force->mask.body.item.node != NULL || force->type == WK_DRAG || force->type == WK_DISTURBANCE ||
           force->type == WK_CURVE_FORCE;
}

static wk_gas_force gas_force_of(const wk_fire *fire, const wk_force_settings *force, const wk_moment *moment,
                                 double dt)
{
    const wick_scene *scene = fire->instance->scene;
    wk_gas_force made = {
        .placed = wk_place_force(fire->instance, force, moment, scene->fire.turbulence_size),
        .strength = (float)wk_number(wk_strength_of(force), moment),
        .share = (float)(1 - wk_exp(-wk_number(&force->coupling, moment) * dt)),
    };
    wk_to_floats(wk_triple(&force->velocity, moment), made.velocity);
    if (force->type == WK_DISTURBANCE) {
        const double pulses = floor(wk_noise_time(scene, moment->time) / force->interval);
        made.per_block = (float)(1 / (force->size > 0 ? force->size : BLOCK_VOXELS * fire->voxel_size));
        made.pulse = wk_hash(wk_hash(fire->instance->seed, (uint32_t)force->item.node->index),
                             (uint32_t)(int64_t)fmod(pulses, 0x1p32));
    }
    return made;
}

static bool place_forces(wk_fire *fire, double time, double dt)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    const wk_moment moment = wk_scene_moment(fire->instance->scene, time + dt / 2);
    if (!wk_reserve(&fire->machine->budget, &fire->forces, (size_t)settings->forces.count * sizeof(wk_gas_force))) {
        return false;
    }
    wk_gas_force *forces = fire->forces.data;
    const wk_force_settings *all = settings->forces.items;
    fire->directed_forces = 0;
    for (int index = 0; index < settings->forces.count; index++) {
        fire->directed_forces += is_directed(&all[index]) ? 1 : 0;
    }
    fire->step.forces = forces;
    fire->step.force_count = settings->forces.count - fire->directed_forces;
    wk_gas_force *directed = forces + fire->step.force_count;
    for (int index = 0; index < settings->forces.count; index++) {
        *(is_directed(&all[index]) ? directed++ : forces++) = gas_force_of(fire, &all[index], &moment, dt);
    }
    return true;
}

bool wk_place_bodies(wk_fire *fire, double time, double dt)
{
    return place_solids(fire, time, dt) && place_forces(fire, time, dt);
}

double wk_steps_for_solids(const wk_fire *fire, double time, double seconds)
{
    const wick_scene *scene = fire->instance->scene;
    double steps = 0;
    for (int index = 0; index < scene->solids.count; index++) {
        const wk_solid *solid = (const wk_solid *)scene->solids.items + index;
        wk_shape from = solid_pose(fire, solid, time);
        wk_shape to = solid_pose(fire, solid, time + seconds);
        steps = fmax(steps, wk_travel(&from, &to) / (SOLID_VOXELS_PER_STEP * wk_flow_of(fire)->voxel_size));
    }
    return steps;
}
