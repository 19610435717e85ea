#include "light/sheet/sheet.h"

#include "base/random.h"
#include "data/real_fuels.h"
#include "geometry/noise_drift.h"
#include "light/blackbody.h"
#include "light/kernel_list.h"
#include "light/sheet/args.h"

#define WRINKLE_CELL 6.0           /* voxels, or if that is more: */
#define SMALLEST_WRINKLE_CELL 0.03 /* metres; the molecules smooth out finer ones */
#define RESOLVING_VOXEL 0.003      /* metres; on such voxels the flow makes most of a flame's ribs */
#define WRINKLE_HEIGHT 0.12        /* of a cell */
#define SOOT_ABSORBS 0.88          /* of its extinction, whatever colour the smoke has later */
#define FULL_FLAME 0.015           /* of a voxel's oxygen, in the time of a fall through it */
#define USUAL_VOXELS 34            /* across a fire's characteristic diameter */
#define COARSEST 5

/* Of the green. A flame lies just outside Rec. 709, where a camera does not clip it to none. One with little soot is
 * paler. */
#define LEAST_BLUE 0.1
#define PALER_BLUE 0.23
#define PALER_SHIFT 30 /* kelvin */

/* Coarser voxels are leaner and cooler than the flames in them. These are fitted to keep a fire's light. */
#define UNMIXED_POWER 0.3
#define UNRESOLVED_K 100

/* A laminar flame's temperature has a cusp, which voxels cut off in proportion to their size. */
#define LAMINAR_VOXELS 24 /* across its characteristic diameter */
#define CUSP_SLOPE 6.0

#define BLACKBODY_KNOTS 5
#define COOLEST_KNOT 900.0 /* kelvin */
#define KNOT_SPACING 320.0

#define STREAK 3.0 /* times the wrinkles' height */
#define LONGEST_STREAK 2.3
#define PATCH_CELLS 1.6
#define THIN_SOOT_SHIFT 50 /* kelvin; thin soot emits more at short wavelengths, and so looks hotter */

double wk_coarseness_of(const wk_gas *gas)
{
    const double diameter = gas->voxels->instance->scene->flame_diameter;
    const double across = USUAL_VOXELS * (1 - 0.4 * wk_laminar_share(diameter));
    return wk_clamp(gas->voxels->voxel_size * across / diameter, 1, COARSEST);
}

static double peak_gain_of(const wk_gas *gas)
{
    const double diameter = gas->voxels->instance->scene->flame_diameter;
    return 1 + wk_laminar_share(diameter) * CUSP_SLOPE *
                   fmin(gas->voxels->voxel_size / diameter - 1.0 / LAMINAR_VOXELS, 0.05);
}

static void set_wrinkles(wk_sheet_args *args, const wk_gas *gas, const wk_moment *moment)
{
    const wk_instance *instance = gas->voxels->instance;
    const double diameter = instance->scene->flame_diameter;
    const double cell = fmax(WRINKLE_CELL, SMALLEST_WRINKLE_CELL / gas->voxels->voxel_size);
    const double turbulent = wk_turbulent_share(diameter);
    const double speed = sqrt(WK_GRAVITY * diameter);
    const double overlap = wk_overlap_share(instance->scene, moment->time);
    args->wrinkles = (float)(WRINKLE_HEIGHT * cell * turbulent * wk_number(&gas->look.wrinkles, moment));
    args->streak = (float)fmin(STREAK * (double)args->wrinkles, LONGEST_STREAK / wk_coarseness_of(gas));
    args->unresolved = (float)wk_clamp(wk_flow_of(gas->voxels)->voxel_size / (2 * RESOLVING_VOXEL) - 0.5, 0.35, 1);
    args->sootless = (float)wk_sootless_share(diameter);
    args->per_cell = (float)(1 / cell);
    for (int copy = 0; copy < 2; copy++) {
        const double time = copy == 0 ? moment->time : wk_noise_time(instance->scene, moment->time);
        args->risen[copy] = (float)fmod(0.4 * speed * time / (cell * gas->voxels->voxel_size), WK_NOISE_PERIOD);
    }
    args->mix[0] = (float)wk_cosine(90 * overlap);
    args->mix[1] = (float)wk_sine(90 * overlap);
    args->updraught = (float)(0.3 * speed);
    args->seed = wk_hash_text(instance->seed, "wrinkles");
}

/* From 0 to 1. A fuel that needs little oxygen, as wood's gas does, burns cooler. */
static double paleness_of(const wick_scene *scene)
{
    double hot = 1;
    for (int index = 0; index < scene->fire.fuels.count; index++) {
        hot = fmin(hot, wk_clamp(((const wk_fuel *)scene->fire.fuels.items)[index].oxygen_per_kg / 1.5 - 1, 0, 1));
    }
    return hot * wk_turbulent_share(scene->flame_diameter) * wk_power(wk_sootless_share(scene->flame_diameter), 3);
}

static void set_colors(wk_sheet_args *args, const wk_look *look, double pale)
{
    const wk_value *ramp = &look->colors.ramp;
    const double coolest = ramp->present ? ramp->keys->at : COOLEST_KNOT;
    const wk_vector radicals = wk_convert_color(&look->space->from_rec709, (wk_vector){{0.04, 0.22, 1}});
    for (int channel = 0; channel < 3; channel++) {
        args->radicals[channel] = (float)fmax(radicals.v[channel], 0) * WK_RADICALS_BLUE;
    }
    args->ramped = ramp->present;
    args->knots = ramp->present ? WK_MOST_SHEET_KNOTS : BLACKBODY_KNOTS;
    const double spacing =
        ramp->present ? fmax(ramp->keys[ramp->key_count - 1].at - coolest, 1) / (args->knots - 1) : KNOT_SPACING;
    args->coolest_knot = (float)coolest;
    args->per_knot = 1 / (float)spacing;
    for (int knot = 0; knot < args->knots; knot++) {
        wk_vector color =
            wk_color_of(look, coolest + knot * spacing + (ramp->present ? 0 : THIN_SOOT_SHIFT + PALER_SHIFT * pale));
        color.v[2] = fmax(color.v[2], look->colors.item.node == NULL && look->space->is_rec709
                                          ? (LEAST_BLUE + PALER_BLUE * pale) * color.v[1]
                                          : 0);
        wk_to_floats(color, args->colors[knot]);
    }
}

void wk_shape_sheet(wk_gas *gas, double time, wk_gas_use use)
{
    const bool on_host = use != WK_TO_RENDER;
    if (!gas->has_sheet) {
        return;
    }
    wk_fire *fire = gas->voxels;
    const wick_scene *scene = fire->instance->scene;
    const wk_moment moment = wk_scene_moment(scene, time);
    const double oxygen = fmax(wk_number(&scene->fire.oxygen, &moment), 0.01) *
                          (double)(WK_OXYGEN_WEIGHT * WK_AIR_KG_KELVIN) / gas->air_k;
    const double coarseness = wk_coarseness_of(gas);
    const wk_step refinement = wk_refinement_of(fire, on_host);
    wk_sheet_args args = {
        .refinement = &refinement,
        .grid = on_host ? &fire->grid : fire->step.grid,
        .layout = fire->step.layout,
        .floor = fire->step.floor,
        .air_k = (float)gas->air_k,
        .voxel_size = (float)fire->voxel_size,
        .brightness = (float)wk_number(&gas->look.brightness, &moment),
        .contrast = (float)wk_number(&gas->look.contrast, &moment),
        .depth_per_soot = (float)(SOOT_ABSORBS * coarseness * wk_number(&gas->look.smoke_density, &moment) *
                                  wk_sheet_reach(scene->flame_diameter)),
        .unresolved_k = (float)(UNRESOLVED_K * fmin(wk_log(coarseness) * wk_log(coarseness), 1)),
        .peak_gain = (float)peak_gain_of(gas),
        .thin = (float)(1 - 0.6 * wk_laminar_share(scene->flame_diameter)),
        .folded = (float)wk_folded_share(scene->flame_diameter),
        .per_flame = (float)(1 / (FULL_FLAME * sqrt(WK_GRAVITY / fire->voxel_size))),
        .absorption = (float)(gas->volume_share * wk_number(&gas->look.smoke_density, &moment) *
                              wk_emissivity(&gas->look, &moment)),
        .gas_glow = (float)(gas->volume_share * wk_number(&gas->look.gas_glow, &moment)),
        .exports = use == WK_TO_EXPORT,
    };
    wk_to_floats(wk_triple(&scene->fire.wind, &moment), args.wind);
    for (int index = 0; index < scene->fire.fuels.count; index++) {
        args.needs[index] = (float)(((const wk_fuel *)scene->fire.fuels.items)[index].oxygen_per_kg / oxygen *
                                    wk_power(coarseness, UNMIXED_POWER));
    }
    set_colors(&args, &gas->look, paleness_of(scene));
    set_wrinkles(&args, gas, &moment);
    args.smooths = use != WK_TO_BATCH || args.streak >= 1;
    const wk_noise patches = wk_drifting_noise(args.seed, PATCH_CELLS, 0);
    args.patches = patches.layers;
    args.layer_count = 1;
    const wk_machine *machine = fire->machine;
    gas->volume_share = use == WK_TO_EXPORT ? 0 : gas->volume_share;
    if (on_host) {
        wk_run(machine, machine->table->tasks[WK_KERNEL_shape_sheet], &args, args.grid->count);
        wk_run(machine, machine->table->tasks[WK_KERNEL_measure_sheet], &args, args.grid->count);
    } else {
        WK_RUN(fire->machine, shape_sheet, &args, args.grid->count);
        WK_RUN(fire->machine, measure_sheet, &args, args.grid->count);
    }
}
