/* The order of emission: all the power is summed, and then the photons are shared out along it. */
#include "base/random.h"
#include "light/photons/sampling.h"
#include "light/transport.h"

#define FEWEST_PHOTONS 2000 /* that thinning leaves */
#define PALE 0.6            /* an albedo that gets all the lamps' photons */

static bool start_emission(wk_transport *light, uint32_t kind, wk_emit_photons_args *args)
{
    const wk_photon_settings *settings = &light->scene->render.photons;
    wk_photon_store *store = &light->photons;
    const size_t bytes = (size_t)settings->count * sizeof(wk_photon);
    *args = (wk_emit_photons_args){.world = light->world,
                                   .key = wk_hash((uint32_t)settings->seed, kind),
                                   .count = settings->count,
                                   .min_temperature = settings->min_temperature};
    args->dither = random_unit(args->key, 3); /* after the lattice's three */
    args->count = wk_max(args->count / wk_max(store->thinning, 1), wk_min(args->count, FEWEST_PHOTONS));
    store->live_count = 0;
    store->widest_near = 0;
    const bool reserved = wk_reserve(&light->machine->budget, &store->live, bytes);
    args->photons = store->live.data;
    return reserved;
}

/* How many photons come before so much power. */
static int rank_at(const wk_emit_photons_args *args, double power)
{
    return (int)wk_clamp(power / args->unit + (double)args->dither, 0, args->count);
}

/* Spreads over some emitters the photons that follow the power `before` them. Returns how many those are. */
static int allot_photons(wk_emit_photons_args *args, const wk_distribution *emitters, double before)
{
    args->first = rank_at(args, before);
    args->end = rank_at(args, before + emitters->total);
    args->stride = emitters->quanta / wk_max(args->end - args->first, 1);
    args->offset = (int64_t)((double)args->dither * (double)args->stride);
    args->largest = emitters->largest;
    args->most_quanta = emitters->most_quanta;
    return args->end - args->first;
}

/* Adds the glowing particles' power to `total`; and once the unit is known, emits their photons. */
static bool visit_particles(wk_transport *light, const wk_particles *particles, wk_emit_photons_args args,
                            double *total)
{
    wk_machine *machine = light->machine;
    const wk_draw_list *draw_list = &light->draw_list;
    for (int system = 0; system < light->scene->particles.count; system++) {
        const wk_draw_settings *draw = &wk_system_at(light->scene, system)->draw;
        if (draw->glow == 0) {
            continue;
        }
        if (!wk_fill_draw_list(&light->draw_list, particles, system, light->origin) ||
            !wk_reserve(&machine->budget, &light->offsets, ((size_t)draw_list->count + 2) * sizeof(wk_cdf_entry))) {
            return false;
        }
        args.particles = draw_list->particles;
        args.particle_count = draw_list->count;
        args.strength = (float)(draw->glow * WK_PI * WK_PI) * wk_solidity(draw);
        args.cdf = light->offsets.data;
        wk_distribution power;
        WK_RUN(machine, find_particle_power, &args, wk_batches(draw_list->count));
        if (!wk_make_cdf(machine, args.cdf, draw_list->count, &power)) {
            return false;
        }
        if (args.unit > 0) {
            const int count = allot_photons(&args, &power, *total);
            WK_RUN(machine, emit_from_particles, &args, wk_batches(count));
        }
        *total += power.total;
    }
    return true;
}

/* Leaves the bricks' CDF in the arguments. */
static bool sum_brick_power(wk_transport *light, wk_emit_photons_args *args, wk_distribution *power)
{
    wk_machine *machine = light->machine;
    wk_photon_store *store = &light->photons;
    const int bricks = light->world->medium.brick_count;
    if (!wk_reserve(&machine->budget, &store->columns, ((size_t)bricks + 1) * sizeof(float[3][WK_COLUMNS])) ||
        !wk_reserve(&machine->budget, &store->cdf, ((size_t)bricks + 2) * sizeof(wk_cdf_entry))) {
        return false;
    }
    args->columns = store->columns.data;
    args->cdf = store->cdf.data;
    WK_RUN(machine, sum_brick_columns, args, bricks + 1);
    if (!wk_prefix_sum(machine, &args->cdf->quanta, bricks + 1)) {
        return false;
    }
    light->world->medium.thick = wk_fetched(machine, &args->cdf[bricks + 1].quanta) > 0;
    WK_RUN(machine, emit_from_brick, args, bricks);
    return wk_make_cdf(machine, args->cdf, bricks, power);
}

static double *power_of_medium(const wk_transport *light, int medium)
{
    return &((wk_medium_store *)light->stores.data)[wk_medium_at(light, medium)->gas].power;
}

bool wk_sum_media_power(wk_transport *light)
{
    for (int index = 0; index < light->medium_count; index++) {
        wk_emit_photons_args args;
        wk_distribution power;
        wk_select_medium(light, index);
        if (!start_emission(light, WK_FROM_FIRE, &args) || !sum_brick_power(light, &args, &power)) {
            return false;
        }
        wk_medium_at(light, index)->thick = light->world->medium.thick;
        *power_of_medium(light, index) = power.total;
    }
    return true;
}

/* 0 if it is not among the emitters. */
static double power_emitted(const wk_transport *light, int medium, int current)
{
    const wk_emitters emitters = light->photons.emitters;
    const bool emits = emitters == WK_ALL_MEDIA || (emitters == WK_CURRENT_MEDIUM) == (medium == current);
    return emits ? *power_of_medium(light, medium) : 0;
}

/* About as far out as the new photons are spread, one shadow ray can stand for all of a cluster's. */
float wk_near_distance(const wk_transport *light, wk_photon *photons, int count, float voxel_size)
{
    const wk_trace_photons_args args = {.photons = photons, .count = count, .spread = light->results.data};
    WK_RUN(light->machine, measure_spread, &args, 1);
    wk_fetch(light->machine, args.spread, sizeof *args.spread);
    return 0.8f * *args.spread + 2 * voxel_size;
}

/* Its photons follow those that have been emitted. */
static bool emit_from_medium(wk_transport *light, int index, wk_emit_photons_args args)
{
    wk_photon_store *store = &light->photons;
    wk_distribution power;
    args.photons += store->live_count;
    args.count -= store->live_count;
    wk_select_medium(light, index);
    if (!sum_brick_power(light, &args, &power)) {
        return false;
    }
    const int count = allot_photons(&args, &power, 0);
    WK_RUN(light->machine, emit_from_brick, &args, count > 0 ? light->world->medium.brick_count : 0);
    store->live_count += count;
    if (count > 0) {
        store->widest_near =
            fmaxf(store->widest_near, wk_near_distance(light, args.photons, count, light->world->medium.voxel_size));
    }
    return true;
}

static bool emit_from_media(wk_transport *light, const wk_particles *particles)
{
    wk_photon_store *store = &light->photons;
    const bool with_particles = store->emitters != WK_CURRENT_MEDIUM;
    const int current = light->world->current;
    wk_emit_photons_args args;
    double total = 0;
    if (!start_emission(light, WK_FROM_FIRE, &args) ||
        (with_particles && !visit_particles(light, particles, args, &total))) {
        return false;
    }
    for (int index = 0; index < light->medium_count; index++) {
        total += power_emitted(light, index, current);
    }
    if (!(total > 1e-20)) {
        return true;
    }
    store->unit = args.unit = total / args.count;
    double of_particles = 0;
    bool emitted = !with_particles || visit_particles(light, particles, args, &of_particles);
    store->live_count = rank_at(&args, of_particles);
    for (int index = 0; index < light->medium_count && emitted; index++) {
        emitted = power_emitted(light, index, current) == 0 || emit_from_medium(light, index, args);
    }
    wk_select_medium(light, wk_max(current, 0));
    light->world->current = current;
    return emitted;
}

bool wk_emit_from_fire(wk_transport *light, const wk_particles *particles)
{
    if (light->world->media_count > 0) {
        return emit_from_media(light, particles);
    }
    wk_photon_store *store = &light->photons;
    const int bricks = light->world->medium.brick_count;
    wk_emit_photons_args args;
    wk_distribution power = {0};
    if (!start_emission(light, WK_FROM_FIRE, &args) || (bricks > 0 && !sum_brick_power(light, &args, &power))) {
        return false;
    }
    double of_bricks = power.total;
    double total = of_bricks;
    if (!visit_particles(light, particles, args, &total)) {
        return false;
    }
    if (!(total > 1e-20)) {
        return true;
    }
    store->unit = args.unit = total / args.count;
    store->live_count = rank_at(&args, total);
    if (allot_photons(&args, &power, 0) > 0) {
        WK_RUN(light->machine, emit_from_brick, &args, bricks);
    }
    return visit_particles(light, particles, args, &of_bricks);
}

/* A sun's is about what falls near the things that it lights. */
static double power_of(const wk_lamp *lamp, const wk_emit_photons_args *args)
{
    const double radius = lamp->is_sun ? (double)args->radius : 1;
    const double spread = lamp->beam == WK_ISOTROPIC ? 4 : lamp->beam == WK_SPOT_CONE ? 2 * (1 - (double)lamp->rim) : 1;
    return (double)sum3(splat3(lamp->intensity)) * spread * WK_PI * radius * radius;
}

/* Half of the photons go by power, so that one bright lamp among thousands gets enough. The rest go evenly, since a
 * faint lamp may be alone in its room. One that is due less than a photon gets one by chance. */
static void allocate_photons(wk_lamp *lamps, int count, const wk_emit_photons_args *args, double total)
{
    double before = (double)args->dither;
    for (wk_lamp *lamp = lamps; lamp < lamps + count; lamp++) {
        const double due = 0.5 * args->count * (power_of(lamp, args) / total + 1.0 / count);
        lamp->first_photon = (int)before;
        before += due;
        lamp->photon_share = (float)(1 / (due < 1 ? due : (int)before - lamp->first_photon));
    }
}

/* The lamps' photons carry only indirect light, whose noise goes as this over the root of their number. */
static double palest_albedo(const wk_transport *light)
{
    const wk_world *world = light->world;
    double palest = 0;
    /* Not fmax: GCC 12 for Arm crashes as it vectorises that here. */
    for (int index = 0; index < light->medium_count; index++) {
        palest = wk_greater((double)wk_medium_at(light, index)->palest, palest);
    }
    for (const wk_surface *surface = world->surfaces; surface < world->surfaces + world->surface_count; surface++) {
        palest = wk_greater(wk_largest(wk_from_floats(surface->color)), palest);
    }
    return palest;
}

bool wk_emit_from_lamps(wk_transport *light)
{
    const wk_world *world = light->world;
    wk_emit_photons_args args;
    if (!start_emission(light, WK_FROM_LAMPS, &args)) {
        return false;
    }
    const double albedo = fmin(palest_albedo(light) / PALE, 1);
    args.count = wk_max((int)(args.count * albedo * albedo), wk_min(args.count, FEWEST_PHOTONS));
    wk_box box = wk_empty_box();
    for (int index = 0; index < light->medium_count; index++) {
        wk_include_box(&box, wk_box_of_medium(wk_medium_at(light, index)));
    }
    if (world->media_count > 0 && world->current >= 0) {
        args.beyond = (float)wk_length(wk_minus(box.high, box.low));
        box = wk_box_of_medium(&world->medium);
    }
    if (!wk_is_empty(&box)) {
        wk_to_floats(box.low, args.low);
        wk_to_floats(box.high, args.high);
    }
    for (const wk_surface *surface = world->surfaces; surface < world->surfaces + world->surface_count; surface++) {
        if (surface->shape.type != WK_PLANE) {
            wk_include_box(&box, wk_box_of(&surface->shape));
        }
    }
    if (wk_is_empty(&box)) {
        wk_include_ball(&box, world->camera.position, 10);
    }
    wk_to_floats(wk_middle(&box), args.centre);
    args.radius = (float)wk_length(wk_minus(box.high, box.low)) / 2;
    double total = 0;
    for (const wk_lamp *lamp = world->lamps; lamp < world->lamps + world->lamp_count; lamp++) {
        total += power_of(lamp, &args);
    }
    if (total > 1e-20) {
        allocate_photons(light->lamps.data, world->lamp_count, &args, total);
        light->photons.unit = args.unit = total / args.count;
        light->photons.live_count = args.count;
        WK_RUN(light->machine, emit_from_lamps, &args, wk_batches(args.count));
    }
    return true;
}
