/* Finds the sources that char solids, and how far each has got. */
#include "base/random.h"
#include "fluid/stages.h"
#include "geometry/affine.h"
#include "geometry/noise_drift.h"
#include "render/renderer.h"

#define CHARRING_SECONDS 2.0
#define COOLING_SECONDS 20.0
#define REACH 0.3       /* of the source's size */
#define SPENT_HEAT 0.6f /* of solid fuel that has all gone */
#define DRAUGHT_PIECES 2.5
#define GRAIN_PIECES 0.3
#define DRAUGHT_PACE 1.3

enum { NODES = WK_BURNER_FLOATS / WK_BURNER_CHANNELS };

static bool chars(const wick_scene *scene, const wk_source *source, double time)
{
    bool wood = false;
    for (int index = 0; index < source->fuel.count; index++) {
        wood |=
            wk_is_wood((const wk_fuel *)scene->fire.fuels.items + ((const wk_amount *)source->fuel.items)[index].fuel);
    }
    return (wood || source->solid_fuel.count > 0) && source->start < time;
}

static wk_burner burner_of(const wk_renderer *renderer, const wk_fire *fire, const wk_source *source)
{
    const double time = renderer->light.time;
    const double lit =
        wk_given(&source->body.item, "start") ? fmin(time, source->stop) - source->start : 100 * CHARRING_SECONDS;
    const double charred = 1 - wk_exp(-lit / CHARRING_SECONDS);
    const double out = fmax(time - fmin(source->stop, fire->instance->stop), 0);
    wk_burner burner = {.shape = wk_source_pose(fire, source, time),
                        .reach = (float)(REACH * source->size),
                        .everywhere = {(float)charred, (float)(charred * wk_exp(-out / COOLING_SECONDS))},
                        .grid = -1};
    const wk_vector centre = wk_along(wk_from_floats(burner.shape.centre), fire->instance->origin, 1);
    wk_to_floats(wk_minus(centre, renderer->light.origin), burner.shape.centre);
    return burner;
}

/* From 0 to 1. `full` is what a voxel's worth started with. */
static float charred_at(const wk_fire *fire, const wk_vent *vent, double full)
{
    const double gone = fmax(full * (double)vent->worth - (double)vent->left, 0);
    const wk_fuel *fuel = (const wk_fuel *)fire->instance->scene->fire.fuels.items + vent->fuel;
    const double per_second = wk_pool_mass_flow(fuel, 1) / fire->voxel_size * fmin((double)vent->worth, 1);
    const double by_time = fire->step.layout.is_real ? gone / (per_second * CHARRING_SECONDS) : 0;
    return (float)fmin(fmax(by_time, 3 * gone / fmax(full * (double)vent->worth, 1e-30)), 1);
}

/* Each vent is spread over the nodes within two of it. */
static void splat_vent(const wk_burner *burner, const wk_vent *vent, const float amounts[WK_BURNER_CHANNELS],
                       float *nodes, float *weights)
{
    float along[3][4];
    int first[3];
    for (int axis = 0; axis < 3; axis++) {
        const float half_size = burner->shape.half_size[axis] + burner->reach;
        const float at =
            (0.5f + 0.5f * vent->place[axis] * burner->shape.scale[axis] / half_size) * (WK_BURNER_SIDE - 1);
        first[axis] = (int)clamped(at - 1, 0, WK_BURNER_SIDE - 4);
        for (int node = 0; node < 4; node++) {
            along[axis][node] = at_least(2 - fabsf((float)(first[axis] + node) - at), 0);
        }
    }
    for (int node = 0; node < 64; node++) {
        const int index =
            first[0] + node % 4 + WK_BURNER_SIDE * (first[1] + node / 4 % 4 + WK_BURNER_SIDE * (first[2] + node / 16));
        const float weight = along[0][node % 4] * along[1][node / 4 % 4] * along[2][node / 16];
        weights[index] += weight;
        for (int channel = 0; channel < WK_BURNER_CHANNELS; channel++) {
            nodes[index + channel * NODES] += weight * amounts[channel];
        }
    }
}

static void fill_grid(const wk_fire *fire, const wk_burner *burner, int index, float *nodes)
{
    const wk_source *source = (const wk_source *)fire->instance->scene->fire.sources.items + index;
    const wk_moment moment = wk_body_moment(&source->body, source->start);
    const wk_vent *vents = fire->vents.data;
    double worths[WK_MOST_FUELS] = {0};
    double full[WK_MOST_FUELS] = {0};
    for (const wk_vent *vent = vents; vent < vents + fire->vent_count; vent++) {
        worths[vent->fuel] += vent->source == index ? (double)vent->worth : 0;
    }
    for (int which = 0; which < source->solid_fuel.count; which++) {
        const wk_amount *amount = (const wk_amount *)source->solid_fuel.items + which;
        const double volume = fire->step.layout.is_real ? worths[amount->fuel] * wk_voxel_volume(fire) : 1;
        full[amount->fuel] = wk_number(&amount->share, &moment) / fmax(volume, 1e-30);
    }
    float weights[NODES] = {0};
    memset(nodes, 0, sizeof(float[WK_BURNER_FLOATS]));
    for (const wk_vent *vent = vents; vent < vents + fire->vent_count; vent++) {
        if (vent->source == index) {
            const float charred = charred_at(fire, vent, full[vent->fuel]);
            const float heat = !vent->glows ? 0 : vent->left > 0 ? 1 : SPENT_HEAT;
            splat_vent(burner, vent, (float[]){charred, charred * heat}, nodes, weights);
        }
    }
    for (int node = 0; node < WK_BURNER_FLOATS; node++) {
        nodes[node] /= at_least(weights[node % NODES], 1e-6f);
    }
}

static bool touches(const wk_burner *burner, const wk_shape *solid)
{
    const real3 centre = splat3(burner->shape.centre);
    const double reach = wk_reach(&burner->shape) + (double)burner->reach;
    return solid->type == WK_PLANE ? (double)shape_distance(solid, centre) < reach
                                   : (double)length3(minus3(centre, splat3(solid->centre))) < reach + wk_reach(solid);
}

static void mark_solids(const wk_renderer *renderer, float *glows)
{
    const wk_film *film = &renderer->film;
    for (int index = 0; index < film->world.surface_count; index++) {
        bool touched = false;
        for (int burner = 0; burner < film->charring.count && !touched; burner++) {
            touched = touches(&film->charring.burners[burner], &film->world.surfaces[index].shape);
        }
        glows[index] = touched ? (float)((const wk_solid *)renderer->scene->solids.items)[index].embers : 0;
    }
}

bool wk_find_charring(wk_renderer *renderer, wk_fire *fire)
{
    const wick_scene *scene = renderer->scene;
    const wk_source *sources = scene->fire.sources.items;
    wk_machine *machine = renderer->machine;
    wk_charring *charring = &renderer->film.charring;
    size_t count = 0;
    size_t floats = (size_t)scene->solids.count;
    *charring = (wk_charring){0};
    for (int index = 0; index < scene->fire.sources.count && scene->solids.count > 0; index++) {
        const bool counts = chars(scene, &sources[index], renderer->light.time);
        count += counts ? 1 : 0;
        floats += counts && sources[index].solid_fuel.count > 0 ? WK_BURNER_FLOATS : 0;
    }
    if (count == 0) {
        return true;
    }
    if (!wk_reserve(&machine->budget, &renderer->burners, count * sizeof(wk_burner)) ||
        !wk_reserve(&machine->budget, &renderer->char_nodes, floats * sizeof(float))) {
        return false;
    }
    wk_burner *burners = renderer->burners.data;
    charring->burners = burners;
    charring->nodes = charring->glows = renderer->char_nodes.data;
    wk_fetch(machine, fire->vents.data, (size_t)fire->vent_count * sizeof(wk_vent));
    for (int index = 0, next = scene->solids.count; index < scene->fire.sources.count; index++) {
        if (!chars(scene, &sources[index], renderer->light.time)) {
            continue;
        }
        wk_burner *burner = &burners[charring->count++];
        *burner = burner_of(renderer, fire, &sources[index]);
        if (sources[index].solid_fuel.count > 0) {
            burner->grid = next;
            fill_grid(fire, burner, index, charring->nodes + next);
            next += WK_BURNER_FLOATS;
        }
    }
    mark_solids(renderer, charring->glows);
    wk_send(machine, charring->nodes, floats * sizeof(float));
    const uint32_t seed = wk_hash_text(fire->instance->seed, "embers");
    renderer->char_noises[0] = wk_drifting_noise(seed, DRAUGHT_PIECES, DRAUGHT_PACE * renderer->light.time);
    renderer->char_noises[1] = wk_drifting_noise(seed + 1, GRAIN_PIECES, 0);
    charring->noises = renderer->char_noises;
    charring->noise_count = 2;
    return true;
}
