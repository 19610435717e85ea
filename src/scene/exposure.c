/* The automatic exposure comes from what the scene says of its fuels and lights, as an incident-light meter's does, and
 * not from its pictures. So it holds for a whole shot, and is the same for every frame on every machine. */
#include "compute/maths.h"
#include "data/real_fuels.h"
#include "scene/resolve.h"

/* Fitted to simulated pools: the soot about a flame's sheet, and how fast it burns there. */
#define SOOT_PER_ROOT_METRE 32.0 /* g/m^3, for a `sooting` of 1 and a kg of oxygen to each kg */
#define SOOTIEST_DIAMETER 4.0    /* metres */
#define SMOKE_PER_YIELD 12.0     /* g/m^3 */
#define BURNING_PER_ROOT_METRE 0.1

/* What a black body shows at the usual temperatures of the sheet and of the soot around it. */
#define SHEET_GLOW 15.5
#define VOLUME_GLOW 0.8
#define HOTTEST_DIAMETER 0.16 /* metres; the voxels of a larger fire are cooler */
#define BARE_SHEET 0.35       /* of the light, which a small flame loses at its root and neck */
#define THICKEST_GLOW 0.74    /* of the two together; smoke hides the rest */

#define SOOTY_KEY 1.4   /* what one sheet is to show */
#define FOLDED_KEY 0.25 /* more, where folds spread its light from dim veils to a bright core */
#define CLEAN_KEY 0.33
#define DAYLIGHT 1.32      /* what white shows under the default sun and sky */
#define PARTICLES_GAIN 4.0 /* the most, where particles shine by themselves */

static double soot_of(const wk_fuel *fuel, double diameter)
{
    return SOOT_PER_ROOT_METRE * fuel->sooting / fuel->oxygen_per_kg * sqrt(fmin(diameter, SOOTIEST_DIAMETER));
}

static double voxel_depth_of(const wick_scene *scene)
{
    const wk_fire_settings *fire = &scene->fire;
    double soot = 0;
    for (int index = 0; index < fire->fuels.count; index++) {
        const wk_fuel *fuel = (const wk_fuel *)fire->fuels.items + index;
        soot = fmax(soot, fmax(soot_of(fuel, scene->flame_diameter), SMOKE_PER_YIELD * fuel->soot_yield));
    }
    for (int index = 0; index < fire->sources.count; index++) {
        soot = fmax(soot, wk_greatest(&((const wk_source *)fire->sources.items)[index].soot, 0));
    }
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_feed_settings *feed = &wk_system_at(scene, index)->feeds_fire;
        soot = fmax(soot, feed->item.node != NULL ? wk_greatest(&feed->soot, 0) : 0);
    }
    return soot * wk_greatest(&fire->look.smoke_density, 0) * fire->voxel_size;
}

/* Over what it is to show. */
static double radiance_of(const wk_fuel *fuel, double diameter)
{
    const double extinction = WK_SOOT_EXTINCTION * soot_of(fuel, diameter);
    const double depth = (double)WK_SHEET_DEPTH((float)fmax(extinction * wk_sheet_reach(diameter), 1e-12));
    /* A fuel that needs little oxygen is much of its own flame's mass, and so cools it. */
    const double cooler = wk_clamp(HOTTEST_DIAMETER / diameter, 0.3, 1) * sqrt(fuel->oxygen_per_kg / 3.5);
    const double laminar = wk_laminar_share(diameter);
    const double bare = BARE_SHEET * wk_turbulent_share(diameter) * wk_power(wk_sootless_share(diameter), 2);
    const double of_soot = SHEET_GLOW * cooler * (1 - 0.6 * laminar) * (1 - bare) * depth +
                           VOLUME_GLOW * wk_volume_share(diameter) * (1 - wk_exp(-extinction * diameter));
    const double tint =
        fmax(wk_greatest(&fuel->tint, 0), fmax(wk_greatest(&fuel->tint, 1), wk_greatest(&fuel->tint, 2)));
    const double of_reaction = ((double)WK_RADICALS_BLUE + tint) * BURNING_PER_ROOT_METRE * sqrt(fmax(diameter, 0.05));
    const double key = SOOTY_KEY * (1 + FOLDED_KEY * wk_turbulent_share(diameter) * (1 - wk_folded_share(diameter)));
    return fmax(fmin(of_soot, THICKEST_GLOW) / key, of_reaction / CLEAN_KEY);
}

static double brightest(const wk_value *color)
{
    return fmax(wk_greatest(color, 0), fmax(wk_greatest(color, 1), wk_greatest(color, 2)));
}

/* On level ground, for a unit of intensity. */
static double irradiance_of(const wk_light *light)
{
    double sum = light->type == WK_SUN ? 1 : 0;
    for (int index = 0; light->environment != NULL && index < light->environment->count; index++) {
        const wk_sky_part *part = &light->environment->parts[index];
        sum += wk_largest(part->irradiance) * (part->solid_angle > 0 ? fmax(part->toward.v[2], 0) : 1);
    }
    return sum;
}

/* From the lights that the scene itself gives. Lamps are too local to count. */
static double daylight_of(const wick_scene *scene)
{
    double white = wk_given(&scene->render.item, "ambient") ? brightest(&scene->render.ambient) : 0;
    for (int index = 0; index < scene->lights.count && wk_given(&scene->item, "lights"); index++) {
        const wk_light *light = (const wk_light *)scene->lights.items + index;
        white += irradiance_of(light) * wk_greatest(&light->intensity, 0) * brightest(&light->color) / WK_PI;
    }
    return white / DAYLIGHT;
}

void wk_apply_exposure(wick_scene *scene, double stops)
{
    const wk_node *given = wk_child(scene->render.item.node, "exposure");
    const double dimming = wk_power(2, -stops);
    scene->metered = stops;
    if (given != NULL && wk_find_word((wk_word[]){{"auto", 0}, {NULL, 0}}, given) == NULL) {
        return;
    }
    wk_make_constant(&scene->render.exposure, &stops, 1);

    /* The default lights are there to show the scene, whatever its flame. */
    for (int channel = 0; channel < 3 && !wk_given(&scene->render.item, "ambient"); channel++) {
        scene->render.ambient.mean[channel] *= dimming;
    }
    if (!wk_given(&scene->item, "lights")) {
        ((wk_light *)scene->lights.items)->intensity.mean[0] *= dimming;
    }
}

void wk_meter_exposure(wick_scene *scene)
{
    scene->voxel_depth = voxel_depth_of(scene);
    if (!wk_has_real_flames(scene)) {
        return;
    }
    double metered = daylight_of(scene);
    for (int index = 0; index < scene->fire.fuels.count; index++) {
        metered = fmax(metered, radiance_of((const wk_fuel *)scene->fire.fuels.items + index, scene->flame_diameter));
    }
    for (int index = 0; index < scene->particles.count; index++) {
        metered = wk_system_at(scene, index)->draw.lit ? metered : fmax(metered, 1 / PARTICLES_GAIN);
    }
    wk_apply_exposure(scene, wk_clamp(-wk_log(metered) / wk_log(2), -30, 30));
}
