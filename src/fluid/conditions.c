#include "base/random.h"
#include "fluid/flow.h"
#include "fluid/stages.h"
#include "geometry/noise_drift.h"

/* Confinement is explicit: a step that adds much more than this share of a swirl outruns advection's damping. */
#define MOST_CONFINEMENT 0.6

void wk_set_constants(wk_fire *fire)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    wk_step *step = &fire->step;
    *step = (wk_step){
        .per_voxel = 1 / fire->voxel_size,
        .layout = wk_lay_out(settings->fuels.count, fire->instance->scene->tinted),
        .voxel_size = (float)fire->voxel_size,
        .floor = wk_floor_is_near(fire),
        .cubic = settings->advection == WK_CUBIC,
        .air_k = (float)settings->air_temperature,
        .range_k = (float)(settings->max_temperature - settings->air_temperature),
        .tables = &fire->tables,
        .cutoff = (float)settings->cutoff,
    };
    for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
        fire->tables.floor_cells[voxel] = WK_CELL_FLOOR;
    }
}

static void set_bounds(wk_fire *fire, double time)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    const wk_vector shift = wk_placement(fire->instance, time).origin;
    wk_step *step = &fire->step;
    bool bounded = settings->bounds.item.node != NULL;
    for (int axis = 0; axis < 3; axis++) {
        double low = bounded ? floor((settings->bounds.min[axis] + shift.v[axis]) / fire->voxel_size + 0.5) : -HUGE_VAL;
        double high = bounded ? floor((settings->bounds.max[axis] + shift.v[axis]) / fire->voxel_size + 0.5) : HUGE_VAL;
        step->low[axis] = (int32_t)wk_clamp(low, axis == 2 && step->floor ? 0 : -WK_FARTHEST_VOXEL, WK_FARTHEST_VOXEL);
        step->high[axis] = (int32_t)wk_clamp(high, step->low[axis] + 1, WK_FARTHEST_VOXEL + 1);
    }
}

static wk_fuel_law law_of(const wk_fuel *fuel, const wk_moment *moment, double air_k)
{
    wk_fuel_law law = {
        .heat = (float)wk_number(&fuel->heat, moment),
        .burn_rate = (float)wk_number(&fuel->burn_rate, moment),
        .oxygen = (float)wk_number(&fuel->oxygen, moment),
        .ignition_excess = (float)(wk_number(&fuel->ignition, moment) - air_k),
        .soot = (float)wk_number(&fuel->soot, moment),
    };
    wk_to_floats(wk_triple(&fuel->tint, moment), law.tint);
    return law;
}

void wk_set_conditions(wk_fire *fire, double time, double dt)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    const wk_moment moment = wk_scene_moment(fire->instance->scene, time + dt / 2);
    wk_step *step = &fire->step;
    set_bounds(fire, moment.time);
    step->time = time;
    step->dt = (float)dt;
    step->oxygen = (float)wk_number(&settings->oxygen, &moment);
    step->cooling = (float)wk_number(&settings->cooling, &moment);
    step->gas_kept = (float)wk_exp(-wk_number(&settings->dissipation, &moment) * dt);
    step->soot_kept = (float)wk_exp(-wk_number(&settings->soot_decay, &moment) * dt);
    step->lightness = (float)wk_number(&settings->lightness, &moment);
    step->buoyancy = (float)wk_number(&settings->buoyancy, &moment);
    step->vorticity = (float)fmin(wk_number(&settings->vorticity, &moment), MOST_CONFINEMENT / dt);
    step->turbulence = (float)wk_number(&settings->turbulence, &moment);
    step->expansion = (float)wk_number(&settings->expansion, &moment);
    fire->tables.turbulence =
        wk_drifting_noise(wk_hash_text(fire->instance->seed, "turbulence"), settings->turbulence_size, moment.time);
    step->pressure_kept = fire->last_dt > 0 ? (float)(dt / fire->last_dt) : 0;
    wk_to_floats(wk_triple(&settings->wind, &moment), step->wind);
    for (int index = 0; index < settings->fuels.count; index++) {
        step->fuels[index] = law_of((const wk_fuel *)settings->fuels.items + index, &moment, settings->air_temperature);
    }
}
