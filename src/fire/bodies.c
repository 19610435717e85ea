/* Sources, solids and placed forces during one step. */
#include "base/random.h"
#include "fire/stages.h"
#include "shape/noise.h"

#define SAME_TIME 1e-9 /* seconds */
#define PATH_SAMPLES 8
#define MOST_POSES 4096

/* Half thicknesses, in voxels. The first covers the nearest voxel in full. The second is half a voxel's diagonal, so
 * that no step to any of 26 neighbours crosses a wall. */
#define THINNEST_SOURCE 1.0
#define THINNEST_SOLID 0.875

#define SOLID_VOXELS_PER_STEP 1.5

wk_shape wk_source_pose(const wk_fire *fire, const wk_source *source, double time)
{
    wk_moment moment = wk_source_moment(fire->take->scene, source, time);
    wk_frame place = wk_placed(fire->take, time, wk_body_frame(fire->take->scene, &source->body, &moment));
    wk_shape shape = wk_shape_in(&place, &source->body, &moment);
    wk_fill(&shape, &source->body.shape);
    wk_thicken(&shape, fmax(THINNEST_SOURCE * fire->voxel_size, source->body_radius));
    return shape;
}

static wk_shape solid_pose(const wk_fire *fire, const wk_solid *solid, double time)
{
    wk_moment moment = wk_scene_moment(fire->take->scene, time);
    wk_shape shape = wk_pose(fire->take->scene, &solid->body, &moment);
    wk_thicken(&shape, THINNEST_SOLID * fire->voxel_size);
    return shape;
}

bool wk_source_acts(const wk_fire *fire, const wk_source *source, double time, double seconds)
{
    return time < fire->take->stop - SAME_TIME && time <= source->stop + SAME_TIME &&
           source->start < time + seconds - SAME_TIME;
}

/* Enough to lie less than a voxel apart where the source is fastest. */
static int count_poses(const wk_fire *fire, const wk_source *source, double from, double to)
{
    double farthest = 0;
    wk_shape last = wk_source_pose(fire, source, from);
    for (int sample = 1; sample <= PATH_SAMPLES; sample++) {
        wk_shape next = wk_source_pose(fire, source, from + (to - from) * sample / PATH_SAMPLES);
        farthest = fmax(farthest, wk_travel(&last, &next));
        last = next;
    }
    return 1 + (int)fmin(ceil(farthest * PATH_SAMPLES / fire->voxel_size), MOST_POSES - 1);
}

wk_emitter wk_emitter_of(const wk_fire *fire, const wk_source *source, double time)
{
    const wk_moment moment = wk_source_moment(fire->take->scene, source, time);
    wk_emitter emitter = {
        .soot = (float)wk_number(&source->soot, &moment),
        .heat = (float)fmax(wk_number(&source->temperature, &moment) - fire->take->scene->fire.air_temperature, 0),
        .blows = wk_given(&source->body.item, "velocity"),
        .noise_depth = (float)wk_number(&source->noise, &moment),
        .noise = wk_drifting_noise(wk_hash_text(fire->take->seed, source->body.item.name), source->noise_size, time),
    };
    const wk_frame place = wk_placement(fire->take, time);
    wk_to_floats(wk_turned_by(&place, wk_triple(&source->velocity, &moment)), emitter.velocity);
    for (int axis = 0; axis < 3; axis++) {
        emitter.velocity[axis] -= fire->step.wind[axis];
    }
    const wk_amount *amounts = source->fuel.items;
    for (int index = 0; index < source->fuel.count; index++) {
        emitter.fuel[amounts[index].fuel] = (float)wk_number(&amounts[index].share, &moment);
    }
    return emitter;
}

static bool place_sources(wk_fire *fire, double time, double dt)
{
    const wk_list *sources = &fire->take->scene->fire.sources;
    wk_budget *budget = &fire->machine->budget;
    if (!wk_reserve(budget, &fire->emitters, (size_t)sources->count * sizeof(wk_emitter))) {
        return false;
    }
    wk_emitter *emitters = fire->emitters.data;
    int count = 0;
    size_t poses = 0;
    for (int index = 0; index < sources->count; index++) {
        const wk_source *source = (const wk_source *)sources->items + index;
        if (source->only_solid || !wk_source_acts(fire, source, time, dt)) {
            continue;
        }
        double from = wk_clamp(time, source->start, source->stop);
        double to = wk_clamp(time + dt, source->start, source->stop);
        wk_emitter *emitter = &emitters[count++];
        *emitter = wk_emitter_of(fire, source, (from + to) / 2);
        emitter->pose_count = count_poses(fire, source, from, to);
        if (!wk_grow(budget, &fire->poses, (poses + (size_t)emitter->pose_count) * sizeof(wk_shape))) {
            return false;
        }
        for (int pose = 0; pose < emitter->pose_count; pose++) {
            double share = (double)pose / wk_max(emitter->pose_count - 1, 1);
            ((wk_shape *)fire->poses.data)[poses++] = wk_source_pose(fire, source, from + (to - from) * share);
        }
    }
    const wk_shape *next = fire->poses.data;
    for (int index = 0; index < count; index++) {
        emitters[index].poses = next;
        next += emitters[index].pose_count;
    }
    fire->step.emitters = emitters;
    fire->step.emitter_count = count;
    return true;
}

static bool place_solids(wk_fire *fire, double time, double dt)
{
    const wk_list *solids = &fire->take->scene->solids;
    if (!wk_reserve(&fire->machine->budget, &fire->obstacles, (size_t)solids->count * sizeof(wk_obstacle))) {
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
    return true;
}

static bool place_forces(wk_fire *fire, double time, double dt)
{
    const wk_fire_settings *settings = &fire->take->scene->fire;
    const wk_moment moment = wk_scene_moment(fire->take->scene, time + dt / 2);
    if (!wk_reserve(&fire->machine->budget, &fire->forces, (size_t)settings->forces.count * sizeof(wk_gas_force))) {
        return false;
    }
    wk_gas_force *forces = fire->forces.data;
    for (int index = 0; index < settings->forces.count; index++) {
        const wk_force_settings *force = (const wk_force_settings *)settings->forces.items + index;
        forces[index] = (wk_gas_force){
            .placed = wk_place_force(fire->take, force, &moment, settings->turbulence_size),
            .strength = (float)wk_number(wk_strength_of(force), &moment),
            .share = (float)(1 - wk_exp(-wk_number(&force->coupling, &moment) * dt)),
        };
        wk_to_floats(wk_triple(&force->velocity, &moment), forces[index].velocity);
    }
    fire->step.forces = forces;
    fire->step.force_count = settings->forces.count;
    return true;
}

bool wk_place_bodies(wk_fire *fire, double time, double dt)
{
    return place_sources(fire, time, dt) && place_solids(fire, time, dt) && place_forces(fire, time, dt);
}

double wk_steps_for_bodies(const wk_fire *fire, double time, double seconds)
{
    const wick_scene *scene = fire->take->scene;
    double steps = 0;
    for (int index = 0; index < scene->solids.count; index++) {
        const wk_solid *solid = (const wk_solid *)scene->solids.items + index;
        wk_shape from = solid_pose(fire, solid, time);
        wk_shape to = solid_pose(fire, solid, time + seconds);
        steps = fmax(steps, wk_travel(&from, &to) / (SOLID_VOXELS_PER_STEP * fire->voxel_size));
    }
    for (int index = 0; index < scene->fire.sources.count; index++) {
        const wk_source *source = (const wk_source *)scene->fire.sources.items + index;
        if (wk_source_acts(fire, source, time, seconds)) {
            wk_moment moment = wk_source_moment(scene, source, time);
            wk_shape shape = wk_source_pose(fire, source, time);
            double thickness = 2 * (double)(shape.half_thickness + shape.padding);
            steps = fmax(steps, wk_length(wk_triple(&source->velocity, &moment)) * seconds / thickness);
        }
    }
    return steps;
}
