/* One leg of each photon's way: through the smoke, to where it scatters, meets a solid or leaves the scene.
 *
 * Absorption lowers a photon's weight instead of ending it, so that the depths of the smoke get many faint photons and
 * not a few bright ones. Russian roulette decides where it scatters, and whether a faint one goes on. */
#include "light/photons/mixed_tracking.h"
#include "light/photons/sampling.h"
#include "light/solids/rays.h"

#define OUTWARD_DRAWS 8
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
    word draw;
    integer start, convex, turns;
    leg_outcome end;
    integer medium; /* of several, the one in which it scatters */
} photon_lanes;

static photon_lanes load_photons(const wk_photon *photons, int count)
{
    photon_lanes all = {0};
    WK_EACH_LANE (lane) {
        const wk_photon *photon = &photons[wk_min(lane, count - 1)];
        set_lane(&all.path.origin, lane, photon->origin);
        set_lane(&all.path.direction, lane, photon->direction);
        set_lane(&all.power, lane, photon->power);
        LANE(all.weight, lane) = photon->weight;
        LANE(all.draw, lane) = photon->draw;
        LANE(all.start, lane) = lane < count ? photon->start : WK_ENDED;
        LANE(all.convex, lane) = photon->convex;
        LANE(all.turns, lane) = photon->turns;
    }
    return all;
}

static real kelvin_at(const wk_medium *medium, real3 point)
{
    const place here = locate(medium, point, point, EVERY_LANE);
    return choose(here.filled,
                  sample(medium, WK_KELVIN, &here) / glow_weight(medium, sample(medium, WK_EXTINCTION, &here)),
                  splat(medium->air_k));
}

static void turn_outward(const wk_medium *medium, bool several, photon_lanes *all)
{
    const real3 point = into_medium(medium, &all->path).origin;
    const real kelvin = 1.00001f * kelvin_at(medium, point);
    integer inward = (all->start == WK_BORN_IN_GAS) & (several ? is_in_box(medium, point) : EVERY_LANE);
    for (unsigned draw = 0; draw < OUTWARD_DRAWS && any_lane(inward); draw++) {
        inward &= kelvin_at(medium, plus3(point, all->path.direction)) > kelvin;
        all->path.direction = choose3(inward, any_direction(all->draw, FOR_OUTWARD + 2 * draw), all->path.direction);
    }
}

static tracking_state start_crossing(const wk_trace_photons_args *trace, const photon_lanes *all)
{
    const wk_medium *medium = &trace->stage->medium;
    tracking_state own = {.end = all->end, .path = into_medium(medium, &all->path), .power = all->power};
    const interval span =
        inside_box(&own.path, splat3(medium->low), splat3(medium->high), all->end.far * (1.0f / medium->voxel_size));
    own.path.origin = along3(own.path.origin, own.path.direction, span.near);
    own.inverse = inverse3(own.path.direction);
    own.entry = span.near;
    own.length = span.far - span.near;
    own.free_depth = -logarithm(random_unit(all->draw, FOR_SCATTER)) / fmaxf(greatest_albedo(medium), 1e-20f);
    own.least = at_most(trace->cutoff / all->weight, 1.0f);
    own.luck = random_unit(all->draw, FOR_ROULETTE);
    own.dither = random_unit(all->draw, FOR_DITHER);
    own.going = (all->start != WK_ENDED) & (span.near < span.far);
    own.tallied = all->start != WK_BORN_AT_LAMP;
    return own;
}

static void cross_several(const wk_trace_photons_args *trace, GLOBAL uint32_t *tallies, photon_lanes *all)
{
    tracking_state own = start_crossing(trace, all);
    own.path = all->path;
    own.length = all->end.far;
    own.free_depth = -logarithm(random_unit(all->draw, FOR_SCATTER));
    own.going = all->start != WK_ENDED;
    all->medium = cross_media(trace, tallies, &own, random_unit(all->draw, FOR_MEDIUM));
    all->end = own.end;
}

static void store_legs(const wk_trace_photons_args *trace, const photon_lanes *all, const ray_hit *met,
                       const surface_point *end, int first, int count)
{
    /* A photon that is still heavy has not left the depths of the smoke, where it would make a bright speck. */
    const real3 power = times3(all->power, minimum(all->end.kept_near, HEAVIEST_STORED / all->weight));
    /* A leg of no length began inside a solid. */
    const integer arrives = (all->end.kept_near > 0.0f) & (all->end.far > 0.0f) & (all->start != WK_BORN_AT_LAMP) &
                            (trace->stores_ends ? met->solid >= 0 : EVERY_LANE);
    for (int lane = 0; lane < count; lane++) {
        const wk_photon *photon = &trace->photons[first + lane];
        wk_stored_photon *stored = &trace->stored[first + lane];
        stored->start = LANE(arrives, lane) != 0 ? photon->start : WK_ENDED;
        stored->convex = photon->convex;
        get_lane(stored->power, power, lane);
        get_lane(stored->position, trace->stores_ends ? end->point : all->path.origin, lane);
        get_lane(stored->way, trace->stores_ends ? end->normal : all->path.direction, lane);
        if (photon->start == WK_BOUNCED && !trace->stores_ends) {
            COPY(stored->way, photon->normal, 3);
        }
    }
}

/* The colour of what each photon meets. */
static real3 albedo_at(const wk_stage *stage, const photon_lanes *all, const ray_hit *met)
{
    real3 color = make3(splat(1.0f), splat(1.0f), splat(1.0f));
    EACH_DISTINCT (index, met->solid) {
        color = choose3(met->solid == index, splat3(stage->surfaces[index].color), color);
    }
    real3 smoke = zero3();
    EACH_DISTINCT (index, all->medium) {
        smoke = choose3(all->medium == index, splat3(medium_at(stage, index)->albedo), smoke);
    }
    return choose3(all->end.scatters, times3(smoke, 1.0f / at_least(largest3(smoke), 1e-20f)), color);
}

static integer may_turn(const wk_trace_photons_args *trace, const photon_lanes *all)
{
    const integer turns = integer_if(all->turns != WK_DISTANT, all->turns);
    return (all->turns != WK_DISTANT_BOUNCED) & (all->end.scatters | (turns < trace->bounces));
}

static void scatter(const wk_trace_photons_args *trace, const photon_lanes *all, const ray_hit *met,
                    const surface_point *end, int first, int count)
{
    const wk_stage *stage = trace->stage;
    const integer bounces = met->solid >= 0;
    const real3 color = albedo_at(stage, all, met);
    real kept = all->end.kept;
    if (stage->opacity.cells != NULL) {
        kept *= exponential(-particle_depth(&stage->opacity, &all->path, all->end.far, all->end.far < NO_HIT));
    }
    /* A dark solid sends on fewer photons and fainter ones, in equal measure. */
    const real brightest = at_least(largest3(color), 1e-20f);
    const real weight = all->weight * kept * brightest;
    const real odds = minimum(square_root(brightest), weight * (1.0f / trace->cutoff));
    const integer goes_on = (random_unit(all->draw, FOR_BOUNCE) < odds) & (all->end.far > 0.0f) &
                            (all->end.far < NO_HIT) & may_turn(trace, all);
    const real3 power = times3(product3(all->power, color), kept / at_least(odds, 1e-20f));
    const real3 origin = choose3(bounces, end->point, along3(all->path.origin, all->path.direction, all->end.far));
    real3 way =
        choose3(bounces, sample_cosine_hemisphere(end->normal, all->draw, FOR_WAY), any_direction(all->draw, FOR_WAY));
    EACH_DISTINCT (index, all->medium) {
        way = choose3(
            all->end.scatters & (all->medium == index),
            sample_henyey_greenstein(all->path.direction, medium_at(stage, index)->anisotropy, all->draw, FOR_WAY),
            way);
    }
    const integer start = choose_integer(all->end.scatters, splat_integer(WK_SCATTERED),
                                         choose_integer(bounces, splat_integer(WK_BOUNCED), splat_integer(WK_HAZED)));
    const word draw = rehashed(all->draw, FOR_NEXT);
    for (int lane = 0; lane < count; lane++) {
        wk_photon *photon = &trace->photons[first + lane];
        photon->start = LANE(goes_on, lane) != 0 ? (uint8_t)LANE(start, lane) : WK_ENDED;
        if (LANE(goes_on, lane) != 0) {
            get_lane(photon->origin, origin, lane);
            get_lane(photon->direction, way, lane);
            get_lane(photon->power, power, lane);
            get_lane(photon->normal, end->normal, lane);
            photon->weight = LANE(weight, lane) / LANE(odds, lane);
            photon->draw = LANE(draw, lane);
            photon->convex = (int16_t)LANE(end->convex, lane);
            photon->turns = (uint8_t)(photon->turns + (LANE(all->end.scatters, lane) != 0 ? 0 : 1));
        }
    }
}

static void take_off(const wk_trace_photons_args *trace, int first, photon_lanes *all, ray_hit *met)
{
    *all = load_photons(trace->photons + first, wk_min(WK_LANES, trace->count - first));
    if (trace->outward && any_lane(all->start == WK_BORN_IN_GAS)) {
        EACH_MEDIUM (index, trace->stage) {
            turn_outward(medium_at(trace->stage, index), trace->stage->media_count > 0, all);
        }
    }
    const real far =
        trace->haze > 0 ? at_most(-logarithm(random_unit(all->draw, FOR_HAZE)) / trace->haze, NO_HIT) : splat(NO_HIT);
    *met = nearest_solid(trace->stage, &all->path, far, all->start != WK_ENDED, all->convex, false);
    all->end = (leg_outcome){met->distance, splat(1.0f), splat(1.0f), NO_LANE};
}

static void land(const wk_trace_photons_args *trace, int first, const photon_lanes *all, ray_hit *met)
{
    const int count = wk_min(WK_LANES, trace->count - first);
    met->solid = choose_integer(all->end.scatters | (all->end.kept == 0.0f), splat_integer(-1), met->solid);
    const surface_point end = stance_at(trace->stage, &all->path, met);
    store_legs(trace, all, met, &end, first, count);
    scatter(trace, all, met, &end, first, count);
}

/* A thread flies so many vectors of photons together. */
enum { CONVOY = WK_ON_DEVICE ? 1 : WK_BATCH / WK_LANES };

static void fly(const wk_trace_photons_args *trace, GLOBAL uint32_t *tallies, int first, int count)
{
    const bool several = trace->stage->media_count > 0;
    const bool smoky = !several && trace->stage->medium.brick_count > 0 && trace->stage->medium.extinction_per_soot > 0;
    photon_lanes flights[CONVOY];
    ray_hit meetings[CONVOY];
    tracking_state crossings[CONVOY];
    for (int index = 0; index * WK_LANES < count; index++) {
        take_off(trace, first + index * WK_LANES, &flights[index], &meetings[index]);
        if (smoky) {
            crossings[index] = start_crossing(trace, &flights[index]);
        } else if (several) {
            cross_several(trace, tallies, &flights[index]);
        }
    }
    if (smoky) {
        cross_smoke(trace, tallies, crossings, count);
    }
    for (int index = 0; index * WK_LANES < count; index++) {
        if (smoky) {
            flights[index].end = crossings[index].end;
        }
        land(trace, first + index * WK_LANES, &flights[index], &meetings[index]);
    }
}

WK_KERNEL(trace_photons, wk_trace_photons_args, trace)
{
    GLOBAL uint32_t *tallies = trace->tallies;
    if (tallies != NULL) {
        tallies += (size_t)(WK_ON_DEVICE ? 0 : item) * WK_TALLY_NUMBERS * wk_cell_count(&trace->stage->fluence);
    }
    for (int run = item * WK_BATCH; run < trace->count; run += trace->groups * WK_BATCH) {
        for (int first = run + LOCAL_ID; first < wk_min(run + WK_BATCH, trace->count);
             first += WK_GROUP_SIZE * CONVOY * WK_LANES) {
            fly(trace, tallies, first, wk_min(CONVOY * WK_LANES, trace->count - first));
        }
    }
}
