/* One segment of each photon's path: through the smoke, to where it scatters, meets a solid or leaves the scene.
 *
 * Absorption lowers a photon's weight instead of ending it, so that the depths of the smoke get many faint photons and
 * not a few bright ones. Russian roulette (Arvo and Kirk 1990) decides where it scatters, and if a faint one lives. */
#include "light/photons/mixed_tracking.h"
#include "light/photons/sampling.h"
#include "light/solids/rays.h"

#define OUTWARD_ATTEMPTS 8
#define HEAVIEST_STORED 2.0f

enum {
    FOR_SCATTER,
    FOR_ROULETTE,
    FOR_HAZE,
    FOR_DITHER,
    FOR_BOUNCE,
    FOR_WAY,
    FOR_MEDIUM = 7,
    FOR_NEXT = 8,
    FOR_OUTWARD
};

typedef struct photon_lanes {
    ray path;
    real3 power;
    real weight;
    word seed;
    integer start, convex, bounces;
    segment_end end;
    integer medium; /* of several, the one in which it scatters */
} photon_lanes;

static photon_lanes load_photons(const wk_photon *photons, int count)
{
    photon_lanes lanes = {0};
    WK_EACH_LANE (lane) {
        const wk_photon *photon = &photons[wk_min(lane, count - 1)];
        set_lane(&lanes.path.origin, lane, photon->origin);
        set_lane(&lanes.path.direction, lane, photon->direction);
        set_lane(&lanes.power, lane, photon->power);
        LANE(lanes.weight, lane) = photon->weight;
        LANE(lanes.seed, lane) = photon->seed;
        LANE(lanes.start, lane) = lane < count ? photon->start : WK_ENDED;
        LANE(lanes.convex, lane) = photon->convex;
        LANE(lanes.bounces, lane) = photon->bounces;
    }
    return lanes;
}

static real kelvin_at(const wk_medium *medium, real3 point)
{
    const brick_point here = locate(medium, point, point, EVERY_LANE);
    return choose(here.filled,
                  sample(medium, WK_KELVIN, &here) / glow_weight(medium, sample(medium, WK_EXTINCTION, &here)),
                  splat(medium->air_k));
}

static void turn_outward(const wk_medium *medium, bool several, photon_lanes *lanes)
{
    const real3 point = into_medium(medium, &lanes->path).origin;
    const real kelvin = 1.00001f * kelvin_at(medium, point);
    integer inward = (lanes->start == WK_BORN_IN_GAS) & (several ? is_in_box(medium, point) : EVERY_LANE);
    for (unsigned attempt = 0; attempt < OUTWARD_ATTEMPTS && any_lane(inward); attempt++) {
        inward &= kelvin_at(medium, plus3(point, lanes->path.direction)) > kelvin;
        lanes->path.direction =
            choose3(inward, any_direction(lanes->seed, FOR_OUTWARD + 2 * attempt), lanes->path.direction);
    }
}

static tracking_state start_tracking(const wk_trace_photons_args *trace, const photon_lanes *lanes)
{
    const wk_medium *medium = &trace->world->medium;
    tracking_state state = {.end = lanes->end, .path = into_medium(medium, &lanes->path), .power = lanes->power};
    const interval span = inside_box(&state.path, splat3(medium->low), splat3(medium->high),
                                     lanes->end.far * (1.0f / medium->voxel_size));
    state.path.origin = along3(state.path.origin, state.path.direction, span.near);
    state.inverse = inverse3(state.path.direction);
    state.entry = span.near;
    state.length = span.far - span.near;
    state.free_depth = -logarithm(random_unit(lanes->seed, FOR_SCATTER)) / fmaxf(medium->palest, 1e-20f);
    state.cutoff = at_most(trace->cutoff / lanes->weight, 1.0f);
    state.roulette = random_unit(lanes->seed, FOR_ROULETTE);
    state.dither = random_unit(lanes->seed, FOR_DITHER);
    state.going = (lanes->start != WK_ENDED) & (span.near < span.far);
    state.tallied = lanes->start != WK_BORN_AT_LAMP;
    return state;
}

static void track_several(const wk_trace_photons_args *trace, GLOBAL uint32_t *tallies, photon_lanes *lanes)
{
    tracking_state state = start_tracking(trace, lanes);
    state.path = lanes->path;
    state.length = lanes->end.far;
    state.free_depth = -logarithm(random_unit(lanes->seed, FOR_SCATTER));
    state.going = lanes->start != WK_ENDED;
    lanes->medium = track_media(trace, tallies, &state, random_unit(lanes->seed, FOR_MEDIUM));
    lanes->end = state.end;
}

static void store_segments(const wk_trace_photons_args *trace, const photon_lanes *lanes, const ray_hit *hit,
                           const surface_point *end, int first, int count)
{
    /* A photon that is still heavy has not left the depths of the smoke, where it would make a bright speck. */
    const real3 power = times3(lanes->power, minimum(lanes->end.near_throughput, HEAVIEST_STORED / lanes->weight));
    /* A segment of no length began inside a solid. */
    const integer arrives = (lanes->end.near_throughput > 0.0f) & (lanes->end.far > 0.0f) &
                            (lanes->start != WK_BORN_AT_LAMP) & (trace->stores_ends ? hit->solid >= 0 : EVERY_LANE);
    for (int lane = 0; lane < count; lane++) {
        const wk_photon *photon = &trace->photons[first + lane];
        wk_stored_photon *stored = &trace->stored[first + lane];
        stored->start = LANE(arrives, lane) != 0 ? photon->start : WK_ENDED;
        stored->convex = photon->convex;
        get_lane(stored->power, power, lane);
        get_lane(stored->position, trace->stores_ends ? end->point : lanes->path.origin, lane);
        get_lane(stored->direction, trace->stores_ends ? end->normal : lanes->path.direction, lane);
        if (photon->start == WK_BOUNCED && !trace->stores_ends) {
            COPY(stored->direction, photon->normal, 3);
        }
    }
}

/* The colour of what each photon meets. Smoke has stopped it as if it were its palest. */
static real3 albedo_at(const wk_world *world, const photon_lanes *lanes, const ray_hit *hit)
{
    real3 color = make3(splat(1.0f), splat(1.0f), splat(1.0f));
    EACH_DISTINCT (index, hit->solid) {
        color = choose3(hit->solid == index, splat3(world->surfaces[index].color), color);
    }
    real3 smoke = zero3();
    EACH_DISTINCT (index, lanes->medium) {
        const wk_medium *medium = medium_at(world, index);
        const integer scatters = lanes->end.scatters & (lanes->medium == index);
        real3 albedo = splat3(medium->albedo);
        if (medium->dye != 0 && any_lane(scatters)) {
            const ray path = into_medium(medium, &lanes->path);
            const real3 point =
                along3(path.origin, path.direction, only_if(scatters, lanes->end.far) / medium->voxel_size);
            const brick_point here = locate(medium, point, inverse3(path.direction), scatters);
            albedo = sample3(medium, WK_ALBEDO, &here);
        }
        smoke = choose3(scatters, times3(albedo, splat(1 / fmaxf(medium->palest, 1e-20f))), smoke);
    }
    return choose3(lanes->end.scatters, smoke, color);
}

static integer may_continue(const wk_trace_photons_args *trace, const photon_lanes *lanes)
{
    const integer bounces = integer_if(lanes->bounces != WK_DISTANT, lanes->bounces);
    return (lanes->bounces != WK_DISTANT_BOUNCED) & (lanes->end.scatters | (bounces < trace->bounces));
}

static void scatter(const wk_trace_photons_args *trace, const photon_lanes *lanes, const ray_hit *hit,
                    const surface_point *end, int first, int count)
{
    const wk_world *world = trace->world;
    const integer on_solid = hit->solid >= 0;
    const real3 color = albedo_at(world, lanes, hit);
    real throughput = lanes->end.throughput;
    if (world->opacity.cells != NULL) {
        throughput *= exponential(-dense_depth(&world->opacity, &lanes->path, lanes->end.far, lanes->end.far < NO_HIT));
    }
    /* A dark solid sends on fewer photons and fainter ones, in equal measure. */
    const real brightest = at_least(largest3(color), 1e-20f);
    const real weight = lanes->weight * throughput * brightest;
    const real survival = minimum(square_root(brightest), weight * (1.0f / trace->cutoff));
    const integer survives = (random_unit(lanes->seed, FOR_BOUNCE) < survival) & (lanes->end.far > 0.0f) &
                             (lanes->end.far < NO_HIT) & may_continue(trace, lanes);
    const real3 power = times3(product3(lanes->power, color), throughput / at_least(survival, 1e-20f));
    const real3 origin =
        choose3(on_solid, end->point, along3(lanes->path.origin, lanes->path.direction, lanes->end.far));
    real3 direction = choose3(on_solid, sample_cosine_hemisphere(end->normal, lanes->seed, FOR_WAY),
                              any_direction(lanes->seed, FOR_WAY));
    EACH_DISTINCT (index, lanes->medium) {
        direction = choose3(
            lanes->end.scatters & (lanes->medium == index),
            sample_henyey_greenstein(lanes->path.direction, medium_at(world, index)->anisotropy, lanes->seed, FOR_WAY),
            direction);
    }
    const integer start =
        choose_integer(lanes->end.scatters, splat_integer(WK_SCATTERED),
                       choose_integer(on_solid, splat_integer(WK_BOUNCED), splat_integer(WK_SCATTERED_BY_HAZE)));
    const word seed = rehashed(lanes->seed, FOR_NEXT);
    for (int lane = 0; lane < count; lane++) {
        wk_photon *photon = &trace->photons[first + lane];
        photon->start = LANE(survives, lane) != 0 ? (uint8_t)LANE(start, lane) : WK_ENDED;
        if (LANE(survives, lane) != 0) {
            get_lane(photon->origin, origin, lane);
            get_lane(photon->direction, direction, lane);
            get_lane(photon->power, power, lane);
            get_lane(photon->normal, end->normal, lane);
            photon->weight = LANE(weight, lane) / LANE(survival, lane);
            photon->seed = LANE(seed, lane);
            photon->convex = (int16_t)LANE(end->convex, lane);
            photon->bounces = (uint8_t)(photon->bounces + (LANE(lanes->end.scatters, lane) != 0 ? 0 : 1));
        }
    }
}

static void start_segment(const wk_trace_photons_args *trace, int first, photon_lanes *lanes, ray_hit *hit)
{
    *lanes = load_photons(trace->photons + first, wk_min(WK_LANES, trace->count - first));
    if (trace->outward && any_lane(lanes->start == WK_BORN_IN_GAS)) {
        EACH_MEDIUM (index, trace->world) {
            turn_outward(medium_at(trace->world, index), trace->world->media_count > 0, lanes);
        }
    }
    const real far =
        trace->haze > 0 ? at_most(-logarithm(random_unit(lanes->seed, FOR_HAZE)) / trace->haze, NO_HIT) : splat(NO_HIT);
    *hit = nearest_solid(trace->world, &lanes->path, far, lanes->start != WK_ENDED, lanes->convex, false);
    lanes->end = (segment_end){hit->distance, splat(1.0f), splat(1.0f), NO_LANE};
}

static void end_segment(const wk_trace_photons_args *trace, int first, const photon_lanes *lanes, ray_hit *hit)
{
    const int count = wk_min(WK_LANES, trace->count - first);
    for (int lane = 0; lane < WK_LANES && first + 2 * WK_LANES < trace->count; lane++) {
        WK_PREFETCH(&trace->stored[first + WK_LANES + lane].start);
    }
    hit->solid = choose_integer(lanes->end.scatters | (lanes->end.throughput == 0.0f), splat_integer(-1), hit->solid);
    const surface_point end = surface_point_at(trace->world, &lanes->path, hit);
    store_segments(trace, lanes, hit, &end, first, count);
    scatter(trace, lanes, hit, &end, first, count);
}

/* A thread traces so many vectors of photons together. */
enum { WAVEFRONT = WK_ON_DEVICE ? 1 : WK_PHOTON_RUN / WK_LANES };

typedef struct wavefront {
    photon_lanes lanes[WAVEFRONT];
    ray_hit hits[WAVEFRONT];
    tracking_state states[WAVEFRONT];
} wavefront;

static void trace_wavefront(const wk_trace_photons_args *trace, GLOBAL uint32_t *tallies, int first, int count,
                            wavefront *work)
{
    const bool several = trace->world->media_count > 0;
    const bool smoky = !several && trace->world->medium.brick_count > 0 && trace->world->medium.extinction_per_soot > 0;
    photon_lanes *lanes = work->lanes;
    ray_hit *hits = work->hits;
    tracking_state *states = work->states;
    for (int index = 0; index * WK_LANES < count; index++) {
        start_segment(trace, first + index * WK_LANES, &lanes[index], &hits[index]);
        if (smoky) {
            states[index] = start_tracking(trace, &lanes[index]);
        } else if (several) {
            track_several(trace, tallies, &lanes[index]);
        }
    }
    if (smoky) {
        track_smoke(trace, tallies, states, count);
    }
    for (int index = 0; index * WK_LANES < count; index++) {
        if (smoky) {
            lanes[index].end = states[index].end;
        }
        end_segment(trace, first + index * WK_LANES, &lanes[index], &hits[index]);
    }
}

#if WK_ON_DEVICE
WK_KERNEL(trace_photons, wk_trace_photons_args, trace)
{
    wavefront work[1];
#else
WK_KERNEL_WITH(trace_photons, wk_trace_photons_args, trace, wavefront)
{
#endif
    GLOBAL uint32_t *tallies = trace->tallies;
    if (tallies != NULL) {
        tallies += (size_t)(WK_ON_DEVICE ? 0 : item) * WK_TALLY_NUMBERS * wk_cell_count(&trace->world->fluence);
    }
    for (int run = item * WK_PHOTON_RUN; run < trace->count; run += trace->groups * WK_PHOTON_RUN) {
        for (int first = run + LOCAL_ID; first < wk_min(run + WK_PHOTON_RUN, trace->count);
             first += WK_GROUP_SIZE * WAVEFRONT * WK_LANES) {
            trace_wavefront(trace, tallies, first, wk_min(WAVEFRONT * WK_LANES, trace->count - first), work);
        }
    }
}
