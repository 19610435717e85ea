/* How a source gives off a real fuel: at a rate, and if its `mass` bursts out, as a spray that stirs the air. */
#include "base/random.h"
#include "data/real_fuels.h"
#include "fluid/stages.h"
#include "geometry/noise_drift.h"
#include "geometry/sampling.h"

#define SPRAY_STIR 90  /* m/s that its strongest jets add while its volume grows e-fold */
#define SPRAY_JETS 0.2 /* their width, over the spray's radius */

static double polygon_area(const wk_shape *pose, const float (*corners)[2])
{
    double twice = 0;
    for (int index = 0; index < pose->corner_count; index++) {
        const float *next = corners[(index + 1) % pose->corner_count];
        twice += (double)(corners[index][0] * next[1] - corners[index][1] * next[0]);
    }
    return fabs(twice) / 2 * (double)pose->scale[0] * (double)pose->scale[1];
}

/* For a flat shape, of one side. By Cauchy's formula, from its shadows along the axes of an icosahedron. */
static double surface_area(const wk_source *source, const wk_shape *pose)
{
    const int type = pose->type;
    if (type == WK_POINT || type == WK_LINE) {
        const double radius = fmax(source->body_radius, (double)pose->padding);
        return 4 * WK_PI * radius * (radius + (double)pose->half_size[2]);
    }
    if (type == WK_POLYGON) {
        return polygon_area(pose, source->body.shape.points.items);
    }
    if (type == WK_DISC || type == WK_RING || type == WK_RECTANGLE) {
        return wk_projected_area(pose, source->body.shape.mesh, wk_from_floats(pose->axes[2]));
    }
    double sum = 0;
    for (int view = 0; view < 6; view++) {
        wk_vector way = {{0}};
        way.v[view % 3] = view < 3 ? 0.5257311121 : -0.5257311121;
        way.v[(view + 1) % 3] = 0.8506508084;
        sum += wk_projected_area(pose, source->body.shape.mesh, way);
    }
    return 4 * sum / 6;
}

/* Of one of a source's real fuels, in kg/s. */
static double mass_flow(const wk_fire *fire, const wk_source *source, const wk_amount *amount, const wk_shape *pose,
                        double time)
{
    const wk_fuel *fuel = (const wk_fuel *)fire->instance->scene->fire.fuels.items + amount->fuel;
    const wk_moment moment = wk_body_moment(&source->body, time);
    const double share = wk_number(&amount->share, &moment) * wk_undoused_share(fire, source);
    if (source->power.present) {
        return share * wk_number(&source->power, &moment) / (1000 * fuel->heat_of_combustion);
    }
    if (wk_given(&source->body.item, "mass")) {
        return share * source->mass / (source->stop - source->start);
    }
    return share * wk_pool_mass_flow(fuel, surface_area(source, pose));
}

double wk_spray_radius(const wk_source *source, double time)
{
    const double share =
        source->spray_radius > 0 ? wk_clamp((time - source->start) / (source->stop - source->start), 0, 1) : 0;
    return share > 0 ? source->spray_radius * wk_power(share, 1.0 / 3) : 0;
}

double wk_exit_speed(const wk_fire *fire, const wk_source *source, const wk_shape *pose, double time)
{
    double flow = 0;
    for (int index = 0; index < source->fuel.count; index++) {
        flow += mass_flow(fire, source, (const wk_amount *)source->fuel.items + index, pose, time);
    }
    const double volume = flow * fire->instance->scene->fire.air_temperature / (double)WK_AIR_KG_KELVIN;
    return volume / fmax(surface_area(source, pose), fire->voxel_size * fire->voxel_size);
}

static bool sets_temperature(const wk_source *source)
{
    return wk_given(&source->body.item, "temperature") || source->temperature.amended;
}

static void throw_spray(const wk_fire *fire, const wk_source *source, const wk_shape *pose, double from, double to,
                        wk_emitter *emitter)
{
    const wk_moment moment = wk_body_moment(&source->body, to);
    wk_to_floats(wk_placed(fire->instance, to, wk_body_frame(&source->body, &moment)).origin, emitter->tank);
    emitter->tank_radius = pose->half_thickness + 2 * (float)wk_flow_of(fire)->voxel_size;
    emitter->spray_radius = pose->half_thickness + pose->padding;
    emitter->kick = (float)(source->burst * SPRAY_STIR * (to - from) / fmax(to - source->start, 1e-9));
    emitter->jets = wk_drifting_noise(wk_hash_text(fire->instance->seed + 1, source->body.item.name), SPRAY_JETS, 0);
}

void wk_set_real_fuels(const wk_fire *fire, const wk_source *source, const wk_shape *pose, double from, double to,
                       wk_emitter *emitter)
{
    const wk_amount *amounts = source->fuel.items;
    for (int index = 0; index < source->fuel.count; index++) {
        const int fuel = amounts[index].fuel;
        const double mass = mass_flow(fire, source, &amounts[index], pose, (from + to) / 2) * (to - from);
        emitter->fuel[fuel] = (float)(mass / wk_voxel_volume(fire));
        emitter->smoke += emitter->fuel[fuel] * fire->step.fuels[fuel].soot;
        emitter->lit |= !sets_temperature(source) || emitter->heat >= fire->step.fuels[fuel].ignition_excess;
    }
    emitter->fuel_excess = sets_temperature(source) ? emitter->heat : 0;
    emitter->heat = 0;
    if (source->burst > 0) {
        throw_spray(fire, source, pose, from, to, emitter);
    }
}

static bool lists_fuel(const wk_list *amounts, int fuel)
{
    bool found = false;
    for (int index = 0; index < amounts->count; index++) {
        found |= ((const wk_amount *)amounts->items)[index].fuel == fuel;
    }
    return found;
}

bool wk_always_lit(const wick_scene *scene, int fuel)
{
    const double ignition = wk_greatest(&((const wk_fuel *)scene->fire.fuels.items)[fuel].ignition, 0);
    bool lit = !scene->has_water;
    for (int index = 0; index < scene->fire.sources.count; index++) {
        const wk_source *source = (const wk_source *)scene->fire.sources.items + index;
        lit &= !lists_fuel(&source->fuel, fuel) || !sets_temperature(source) ||
               wk_least(&source->temperature, 0) >= ignition;
    }
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_feed_settings *feed = &wk_system_at(scene, index)->feeds_fire;
        lit &= !lists_fuel(&feed->fuel, fuel) || wk_least(&feed->heat, 0) + scene->fire.air_temperature >= ignition;
    }
    return lit;
}
