/* Sets out billows.h for a frame. */
#include "base/random.h"
#include "geometry/noise_drift.h"
#include "light/transport.h"

#define NODES_PER_VOXEL 1.6
#define CYCLE_VOXELS 11 /* of the flow; the gas goes about so far in a cycle */
#define MOST_CYCLES 256
#define LEAST_LIGHTNESS 0.01
#define JET_SHARE 0.3 /* of its speed, that is left a few diameters on */

/* Metres of a voxel. The molecules smooth out the eddies within a smaller one. */
#define LARGEST_SMOOTH 0.004
#define SMALLEST_ROUGH 0.012

static double strength_of(const wk_transport *light, const wk_gas *gas)
{
    const wk_moment moment = wk_scene_moment(light->scene, light->time);
    if (gas->body != NULL || !gas->voxels->step.layout.is_real) {
        return 0;
    }
    const double thick = gas->has_sheet ? wk_clamp(light->scene->voxel_depth / WK_THIN_DEPTH - 1, 0, 1) : 1;
    return thick * wk_number(&gas->look.wrinkles, &moment) *
           wk_clamp(fabs(wk_number(&light->scene->fire.buoyancy, &moment)), 0, 1) *
           wk_clamp((gas->voxels->voxel_size - LARGEST_SMOOTH) / (SMALLEST_ROUGH - LARGEST_SMOOTH), 0, 1);
}

/* Of the gas through the air. Smoke that drifts slowly must not seethe. */
static double usual_speed(const wick_scene *scene)
{
    const double diameter = scene->flame_diameter > 0 ? scene->flame_diameter : scene->source_size;
    double lightness = wk_has_real_flames(scene) || scene->fire.sources.count == 0 ? 1 : LEAST_LIGHTNESS;
    double speed = 0;
    for (int index = 0; index < scene->fire.sources.count; index++) {
        const wk_source *source = (const wk_source *)scene->fire.sources.items + index;
        lightness = fmax(lightness, 1 - scene->fire.air_temperature / wk_greatest(&source->temperature, 0));
        speed = fmax(speed, JET_SHARE * wk_greatest(&source->speed, 0));
        for (int axis = 0; axis < 3; axis++) {
            const double fastest = fmax(wk_greatest(&source->velocity, axis), -wk_least(&source->velocity, axis));
            speed = fmax(speed, JET_SHARE * fastest);
        }
    }
    return fmax(speed, sqrt(WK_GRAVITY * diameter * lightness));
}

static void place_billows(wk_medium *medium, const wk_gas *gas, double time)
{
    const wick_scene *scene = gas->voxels->instance->scene;
    wk_billows *billows = &medium->billows;
    double cycle = CYCLE_VOXELS * (double)medium->flow.voxel_size / usual_speed(scene);
    billows->cycles = MOST_CYCLES;
    if (scene->loop) {
        const double period = wk_frame_time(scene, scene->facts.frames);
        while (billows->cycles > 1 && billows->cycles * cycle > sqrt(2) * period) {
            billows->cycles /= 2;
        }
        cycle = period / (billows->cycles * fmax(round(period / (billows->cycles * cycle)), 1));
    }
    const wk_noise tilted = wk_drifting_noise(0, 1, 0);
    wk_vector corner;
    for (int axis = 0; axis < 3; axis++) {
        corner.v[axis] = medium->first_tile[axis] * WK_SIDE;
    }
    for (int axis = 0; axis < 3; axis++) {
        const wk_vector row =
            wk_times(wk_unit(wk_from_floats(tilted.layers[1].to_lattice[axis]), corner), NODES_PER_VOXEL);
        wk_to_floats(row, billows->to_table[axis]);
        billows->offset[axis] =
            (float)fmod(wk_dot(wk_from_floats(billows->to_table[axis]), corner), WK_BILLOW_PERIOD * WK_PHASE_PERIODS);
    }
    billows->cycle = (float)cycle;
    billows->phase =
        (float)fmod(time / cycle + wk_hash_text(gas->voxels->instance->seed, "billows") % MOST_CYCLES, billows->cycles);
}

bool wk_add_billows(wk_transport *light, const wk_gas *gas, wk_medium_store *store)
{
    wk_machine *machine = light->machine;
    wk_medium *medium = &light->world->medium;
    wk_billows *billows = &medium->billows;
    billows->strength = (float)strength_of(light, gas);
    if (billows->strength == 0) {
        return true;
    }
    const bool tabulated = store->billows.data != NULL;
    if (!wk_reserve(&machine->budget, &store->billows,
                    sizeof(float[WK_BILLOW_SIDE + 1][WK_BILLOW_SIDE][WK_BILLOW_SIDE]))) {
        return false;
    }
    billows->table = store->billows.data;
    WK_RUN(machine, tabulate_billows, billows, tabulated ? 0 : WK_BILLOW_SIDE * WK_BILLOW_SIDE);
    const size_t bytes = ((size_t)medium->brick_count + 1) * sizeof(float[3][WK_DRIFT_NODES]);
    if (!wk_reserve(&machine->budget, &store->drifts, bytes)) {
        return false;
    }
    billows->drifts = wk_zero(machine, store->drifts.data, bytes);
    place_billows(medium, gas, light->time);
    WK_RUN(machine, find_drifts, light->world, medium->brick_count);
    return true;
}
