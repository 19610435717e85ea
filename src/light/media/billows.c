/* Sets out billows.h for a frame. */
#include "base/random.h"
#include "geometry/noise_drift.h"
#include "light/transport.h"

#define NODES_PER_VOXEL 1.6
#define CYCLE_VOXELS 11 /* of the flow; the gas goes about so far in a cycle */

/* Metres of a voxel. The molecules smooth out the eddies within a smaller one. */
#define LARGEST_SMOOTH 0.004
#define SMALLEST_ROUGH 0.012

static double strength_of(const wk_transport *light, const wk_gas *gas)
{
    const wk_moment moment = wk_scene_moment(light->scene, light->time);
    if (gas->body != NULL || !gas->voxels->step.layout.is_real) {
        return 0;
    }
    return wk_number(&gas->look.wrinkles, &moment) *
           wk_clamp(fabs(wk_number(&light->scene->fire.buoyancy, &moment)), 0, 1) *
           wk_clamp((gas->voxels->voxel_size - LARGEST_SMOOTH) / (SMALLEST_ROUGH - LARGEST_SMOOTH), 0, 1);
}

static void place_billows(wk_medium *medium, const wk_gas *gas, double time)
{
    const wick_scene *scene = gas->voxels->instance->scene;
    const double diameter = scene->flame_diameter > 0 ? scene->flame_diameter : scene->source_size;
    const double cycle = CYCLE_VOXELS * (double)medium->flow.voxel_size / sqrt(WK_GRAVITY * diameter);
    wk_billows *billows = &medium->billows;
    const wk_noise tilted = wk_drifting_noise(0, 1, 0);
    wk_vector corner;
    for (int axis = 0; axis < 3; axis++) {
        corner.v[axis] = medium->first_tile[axis] * WK_SIDE + gas->offset.v[axis] / gas->voxels->voxel_size;
    }
    for (int axis = 0; axis < 3; axis++) {
        const wk_vector row =
            wk_times(wk_unit(wk_from_floats(tilted.layers[1].to_lattice[axis]), corner), NODES_PER_VOXEL);
        wk_to_floats(row, billows->to_table[axis]);
        billows->offset[axis] =
            (float)fmod(wk_dot(wk_from_floats(billows->to_table[axis]), corner), WK_BILLOW_PERIOD * WK_PHASE_PERIODS);
    }
    billows->cycle = (float)cycle;
    billows->phase = (float)fmod(time / cycle + wk_hash_text(gas->voxels->instance->seed, "billows") % WK_BILLOW_CYCLES,
                                 WK_BILLOW_CYCLES);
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
