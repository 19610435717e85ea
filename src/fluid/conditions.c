#include "base/random.h"
#include "fluid/combustion/real_gas.h"
#include "fluid/flow.h"
#include "fluid/stages.h"
#include "geometry/noise_drift.h"

/* With real fuels, soot counts against the cutoff by its optical depth across so many voxels. */
#define DEPTH_VOXELS 8
#define FAINTEST_KEPT 0.05f /* of the cutoff */
#define PER_FUEL 10.0f      /* m^3/kg */

#define LEAST_FLAME_LIGHTNESS 0.8f
#define FLASH_SPEED 2.0 /* m/s, at which a flame crosses a layer of vapour */

/* Unresolved eddies stir the flow at random (Mason and Thomson 1992), unless the voxels are so small that the
 * molecules smooth them. The Reynolds numbers are of the gas that rises through one such eddy. */
#define BACKSCATTER_VOXELS 4
#define BACKSCATTER 0.6 /* of gravity */
#define LAMINAR_REYNOLDS 15.0
#define TURBULENT_REYNOLDS 75.0

#define STEADY_LIFT 2.5 /* the lightness that gives a candle's flame its width */

/* On voxels, even a match would puff. It is the contrast in inertia that makes a plume do so, so the pressure takes a
 * steady flame's gas to be as dense as air. */
static void set_lightness(wk_step *step, const wick_scene *scene, double lightness)
{
    const double steady = wk_steady_share(scene);
    step->lightness = (float)(lightness - steady * (lightness - 1));
    step->lifted_lightness = (float)(lightness - steady * fmax(lightness - STEADY_LIFT, 0));
}

static double turbulent_share(double size)
{
    const double reynolds = sqrt(WK_GRAVITY * size) * size / (double)(WK_PRANDTL * molecular_diffusivity(1500.0f));
    return wk_clamp((reynolds - LAMINAR_REYNOLDS) / (TURBULENT_REYNOLDS - LAMINAR_REYNOLDS), 0, 1);
}

static float extra_capacity(const wk_fuel *fuel)
{
    return (float)fuel->heat_capacity / WK_HEAT_CAPACITY - 1;
}

void wk_set_constants(wk_fire *fire, const wk_resolution *resolution)
{
    const int level = resolution->level;
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    wk_step *step = &fire->step;
    *step = (wk_step){
        .per_voxel = 1 / fire->voxel_size,
        .layout = wk_lay_out((wk_layout_needs){.fuels = settings->fuels.count,
                                               .level = level,
                                               .is_real = settings->combustion == WK_REAL_FUELS,
                                               .tinted = fire->instance->scene->tinted,
                                               .dyed = fire->instance->scene->colored,
                                               .diffuses = wk_greatest(&settings->diffusion, 0) > 0,
                                               .refined = resolution->scale > 1}),
        .level = level,
        .refinement = resolution->scale / 2,
        .is_passive = resolution->is_passive,
        .steam = (float)settings->steam,
        .voxel_size = (float)fire->voxel_size,
        .floor = wk_floor_is_near(fire),
        .cubic = settings->advection == WK_CUBIC,
        .air_k = (float)settings->air_temperature,
        .range_k = (float)(settings->max_temperature - settings->air_temperature),
        .tables = &fire->tables,
        .cutoff = (float)settings->cutoff,
        .least_kept = (float)settings->cutoff,
        .per_soot = 1,
        .per_gas = level == WK_FINE_LEVEL ? 0 : 1,
        .per_fuel = level == WK_FINE_LEVEL ? 1 : 0,
        .flame_reach = -1,
        .finer_strain = (float)wk_power(resolution->scale, 2.0 / 3), /* Kolmogorov 1941 */
    };
    if (step->layout.is_real) {
        step->least_kept = FAINTEST_KEPT * step->cutoff;
        step->per_soot = (float)(WK_SOOT_EXTINCTION * DEPTH_VOXELS * fire->instance->scene->fire.voxel_size);
        step->per_fuel = PER_FUEL;
        step->per_gas = 0;
        for (int index = 0; index < settings->fuels.count; index++) {
            step->fuels[index].extra_capacity = extra_capacity((const wk_fuel *)settings->fuels.items + index);
        }
        for (int index = 0; index < fire->instance->scene->particles.count; index++) {
            step->has_drops |= wk_system_at(fire->instance->scene, index)->feeds_fire.fuel.count > 0;
        }
        step->falling_rate = (float)sqrt(WK_GRAVITY / (2 * fire->voxel_size));
    }
    if (level == WK_FINE_LEVEL) {
        step->coolest_needed = WK_COOLEST_FLAME;
        wk_weigh_prolongation(&fire->tables, resolution->scale);
    }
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
    /* The flow's voxels must hold all the fine ones. */
    const double scale = step->level == WK_COARSE_LEVEL ? settings->velocity_voxel_scale : 1;
    const double size = fire->voxel_size / scale;
    for (int axis = 0; axis < 3; axis++) {
        double low =
            bounded ? floor(floor((settings->bounds.min[axis] + shift.v[axis]) / size + 0.5) / scale) : -HUGE_VAL;
        double high =
            bounded ? ceil(floor((settings->bounds.max[axis] + shift.v[axis]) / size + 0.5) / scale) : HUGE_VAL;
        step->low[axis] = (int32_t)wk_clamp(low, axis == 2 && step->floor ? 0 : -WK_FARTHEST_VOXEL, WK_FARTHEST_VOXEL);
        step->high[axis] = (int32_t)wk_clamp(high, step->low[axis] + 1, WK_FARTHEST_VOXEL + 1);
    }
}

static wk_fuel_law law_of(const wk_fuel *fuel, const wk_moment *moment, double air_k, bool is_real)
{
    wk_fuel_law law = {
        .heat = (float)wk_number(&fuel->heat, moment),
        .burn_rate = (float)wk_number(&fuel->burn_rate, moment),
        .oxygen = (float)wk_number(&fuel->oxygen, moment),
        .ignition_excess = (float)(wk_number(&fuel->ignition, moment) - air_k),
        .soot = (float)wk_number(&fuel->soot, moment),
    };
    if (is_real) {
        law.heat = (float)(1000 * fuel->heat_of_combustion);
        law.oxygen = (float)fuel->oxygen_per_kg;
        law.soot = (float)(1000 * fuel->soot_yield);
        law.sooting = (float)(1000 * fuel->sooting);
        law.extra_capacity = extra_capacity(fuel);
        law.radiant_share = (float)fuel->radiant_share;
    }
    wk_to_floats(wk_triple(&fuel->tint, moment), law.tint);
    return law;
}

/* A bound on what rounding and the mass fixer may make of real gas. */
static float most_lightness(const wick_scene *scene)
{
    double excess = WK_HOTTEST_GAS;
    for (int index = 0; index < scene->fire.sources.count; index++) {
        const wk_source *source = (const wk_source *)scene->fire.sources.items + index;
        excess = fmax(excess, wk_greatest(&source->temperature, 0) - scene->fire.air_temperature);
    }
    for (int index = 0; index < scene->particles.count; index++) {
        excess = fmax(excess, wk_greatest(&wk_system_at(scene, index)->feeds_fire.heat, 0));
    }
    return lightness_of((float)excess, 0, (float)scene->fire.air_temperature);
}

/* Of fresh air that has burnt all that it can. */
static float flame_lightness(const wk_step *step)
{
    const float oxygen = step->oxygen * WK_OXYGEN_WEIGHT * WK_AIR_KG_KELVIN / step->air_k;
    float most = step->layout.fuels > 0 ? LEAST_FLAME_LIGHTNESS : 1;
    for (const wk_fuel_law *law = step->fuels; law < step->fuels + step->layout.fuels; law++) {
        const float swelling = oxygen / law->oxygen * law->heat * (1 - law->radiant_share) / WK_HEAT_PER_SWELLING;
        most = fmaxf(most, swelling / (1 + swelling));
    }
    return most;
}

static void set_flame_spread(wk_fire *fire, double time, double dt)
{
    wk_step *step = &fire->step;
    const double voxels = FLASH_SPEED / fire->voxel_size;
    step->flame_reach = -1;
    for (int index = 0; index < step->layout.fuels; index++) {
        if (!step->fuels[index].always_lit && step->level != WK_COARSE_LEVEL) {
            step->flame_reach = (int)fmin(floor(voxels * (time + dt)) - floor(voxels * time), WK_SIDE);
        }
    }
}

static double unmasked(const wk_fire *fire, int kind, const wk_value *value, const wk_moment *moment)
{
    return wk_is_masked(fire, kind) ? 0 : wk_number(value, moment);
}

void wk_set_conditions(wk_fire *fire, double time, double dt)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    const wk_moment moment = wk_scene_moment(fire->instance->scene, time + dt / 2);
    wk_step *step = &fire->step;
    const double noise_time = wk_noise_time(fire->instance->scene, moment.time);
    set_bounds(fire, moment.time);
    step->time = time;
    step->dt = (float)dt;
    step->oxygen = (float)wk_number(&settings->oxygen, &moment);
    step->cooling = (float)unmasked(fire, WK_MASKED_COOLING, &settings->cooling, &moment);
    step->reaction_dt = (float)fire->reaction_seconds;
    step->gas_kept = (float)wk_exp(-unmasked(fire, WK_MASKED_DISSIPATION, &settings->dissipation, &moment) * dt);
    step->soot_kept = (float)wk_exp(-unmasked(fire, WK_MASKED_SOOT_DECAY, &settings->soot_decay, &moment) * dt);
    step->soot_formed = (float)(1 - wk_exp(-WK_SOOT_FORMING * dt));
    set_lightness(step, fire->instance->scene, wk_number(&settings->lightness, &moment));
    step->buoyancy = (float)wk_number(&settings->buoyancy, &moment);
    step->lift = (float)unmasked(fire, WK_MASKED_BUOYANCY, &settings->buoyancy, &moment);
    step->vorticity =
        (float)fmin(unmasked(fire, WK_MASKED_VORTICITY, &settings->vorticity, &moment), WK_MOST_CONFINEMENT / dt);
    step->turbulence = (float)unmasked(fire, WK_MASKED_TURBULENCE, &settings->turbulence, &moment);
    step->expansion = (float)wk_number(&settings->expansion, &moment);
    fire->tables.turbulence =
        wk_drifting_noise(wk_hash_text(fire->instance->seed, "turbulence"), settings->turbulence_size, noise_time);
    if (step->layout.is_real) {
        step->most_lightness = most_lightness(fire->instance->scene);
        step->backscatter = (float)(BACKSCATTER * WK_GRAVITY * turbulent_share(BACKSCATTER_VOXELS * fire->voxel_size)) *
                            fabsf(step->buoyancy);
        fire->tables.backscatter = wk_drifting_noise(wk_hash_text(fire->instance->seed, "backscatter"),
                                                     BACKSCATTER_VOXELS * fire->voxel_size, noise_time);
    }
    if (step->level == WK_FINE_LEVEL) {
        const uint32_t seed = wk_hash_text(fire->instance->seed, "eddies");
        wk_choose_eddies(&fire->tables, 1 << step->refinement,
                         wk_hash(seed, (uint32_t)(int64_t)fmod(1e7 * time, 0x1p32)));
    }
    step->pressure_kept = fire->last_dt > 0 ? (float)(dt / fire->last_dt) : 0;
    wk_to_floats(wk_triple(&settings->wind, &moment), step->wind);
    for (int index = 0; index < settings->fuels.count; index++) {
        const wk_fuel *fuel = (const wk_fuel *)settings->fuels.items + index;
        step->fuels[index] = law_of(fuel, &moment, settings->air_temperature, step->layout.is_real);
        /* A steady flame is under its smoke point. */
        step->fuels[index].soot *=
            wk_given(&fuel->item, "soot_yield") ? 1 : (float)(1 - wk_steady_share(fire->instance->scene));
        step->fuels[index].always_lit = step->layout.is_real && wk_always_lit(fire->instance->scene, index);
    }
    if (step->layout.is_real) {
        step->per_flame_lightness = 1 / flame_lightness(step);
        set_flame_spread(fire, time, dt);
    }
}
