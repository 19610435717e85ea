/* Finds the sources that char solids, and how far each has got. */
#include "base/random.h"
#include "fluid/stages.h"
#include "geometry/affine.h"
#include "geometry/noise_drift.h"
#include "render/renderer.h"

#define CHARRING_SECONDS 2.0
#define COOLING_SECONDS 20.0
#define DOUSED_GLOW 0.3 /* the share that water leaves */
#define REACH 0.3       /* of the source's size */
#define DRAUGHT_PIECES 2.5
#define GRAIN_PIECES 0.3
#define DRAUGHT_PACE 1.3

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
    wk_burner burner = {
        .shape = wk_source_pose(fire, source, time),
        .reach = (float)(REACH * source->size),
        .everywhere = {(float)charred, (float)(charred * wk_exp(-out / COOLING_SECONDS) *
                                               (DOUSED_GLOW + (1 - DOUSED_GLOW) * wk_undoused_share(fire, source)))},
        .grid = -1};
    const wk_vector centre = wk_along(wk_from_floats(burner.shape.centre), fire->instance->origin, 1);
    wk_to_floats(wk_minus(centre, renderer->light.origin), burner.shape.centre);
    return burner;
}

static void fill_grid(const wk_fire *fire, const wk_burner *burner, int index, wk_char_args args)
{
    const wk_source *source = (const wk_source *)fire->instance->scene->fire.sources.items + index;
    const wk_moment moment = wk_body_moment(&source->body, source->start);
    const wk_vent *vents = fire->vents.data;
    double worths[WK_MOST_FUELS] = {0};
    for (const wk_vent *vent = vents; vent < vents + fire->vent_count; vent++) {
        worths[vent->fuel] += vent->source == index ? (double)vent->worth : 0;
    }
    for (int which = 0; which < source->solid_fuel.count; which++) {
        const wk_amount *amount = (const wk_amount *)source->solid_fuel.items + which;
        const double volume = fire->step.layout.is_real ? worths[amount->fuel] * wk_voxel_volume(fire) : 1;
        const wk_fuel *fuel = (const wk_fuel *)fire->instance->scene->fire.fuels.items + amount->fuel;
        args.full[amount->fuel] = (float)(wk_number(&amount->share, &moment) / fmax(volume, 1e-30));
        args.until_charred[amount->fuel] =
            fire->step.layout.is_real ? (float)(wk_pool_mass_flow(fuel, 1) / fire->voxel_size * CHARRING_SECONDS) : 0;
    }
    for (int axis = 0; axis < 3; axis++) {
        args.to_box[axis] = burner->shape.scale[axis] / (burner->shape.half_size[axis] + burner->reach);
    }
    args.vents = vents;
    args.count = fire->vent_count;
    args.source = index;
    wk_zero(fire->machine, args.nodes, sizeof(float[WK_BURNER_FLOATS]));
    wk_zero(fire->machine, args.weights, sizeof(float[WK_BURNER_NODES]));
    WK_RUN_IN_TURN(fire->machine, splat_vents, &args, wk_batches(args.count));
    WK_RUN(fire->machine, normalise_char, &args, wk_batches(WK_BURNER_FLOATS));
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
        for (int burner = 0; burner < film->charring.count && !touched && index < renderer->scene->solids.count;
             burner++) {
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
    const int surfaces = renderer->film.world.surface_count;
    size_t floats = (size_t)surfaces;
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
        !wk_reserve(&machine->budget, &renderer->char_nodes, (floats + WK_BURNER_NODES) * sizeof(float))) {
        return false;
    }
    wk_burner *burners = renderer->burners.data;
    charring->burners = burners;
    charring->nodes = charring->glows = renderer->char_nodes.data;
    for (int index = 0, next = surfaces; index < scene->fire.sources.count; index++) {
        if (!chars(scene, &sources[index], renderer->light.time)) {
            continue;
        }
        wk_burner *burner = &burners[charring->count++];
        *burner = burner_of(renderer, fire, &sources[index]);
        if (sources[index].solid_fuel.count > 0) {
            burner->grid = next;
            fill_grid(fire, burner, index,
                      (wk_char_args){.nodes = charring->nodes + next, .weights = charring->nodes + floats});
            next += WK_BURNER_FLOATS;
        }
    }
    mark_solids(renderer, charring->glows);
    wk_send(machine, charring->glows, (size_t)surfaces * sizeof(float));
    const uint32_t seed = wk_hash_text(fire->instance->seed, "embers");
    renderer->char_noises[0] = wk_drifting_noise(seed, DRAUGHT_PIECES, DRAUGHT_PACE * renderer->light.time);
    renderer->char_noises[1] = wk_drifting_noise(seed + 1, GRAIN_PIECES, 0);
    renderer->char_noises[2] =
        wk_drifting_noise(seed, DRAUGHT_PIECES, DRAUGHT_PACE * wk_noise_time(scene, renderer->light.time));
    charring->mix[0] = (float)wk_cosine(90 * wk_overlap_share(scene, renderer->light.time));
    charring->mix[1] = (float)wk_sine(90 * wk_overlap_share(scene, renderer->light.time));
    charring->noises = renderer->char_noises;
    charring->noise_count = WK_COUNT(renderer->char_noises);
    return true;
}
