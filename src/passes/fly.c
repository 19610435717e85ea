/* One leg of each photon's way: through the smoke, to where it scatters, meets a solid or leaves the scene.
 *
 * Absorption lowers a photon's weight instead of ending it, so that the depths of the smoke get many faint photons and
 * not a few bright ones. Russian roulette decides where it scatters, and whether a faint one goes on. */
#include "kernels/photons.h"
#include "passes/mixed_crossing.h"
#include "passes/solid_rays.h"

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

typedef struct flight {
    ray path;
    real3 power;
    real weight;
    word draw;
    whole start, convex, turns;
    fate end;
    whole medium; /* of several, the one in which it scatters */
} flight;

static flight board(const wk_photon *photons, int count)
{
    flight all = {0};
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

static void turn_outward(const wk_medium *medium, bool several, flight *all)
{
    const real3 point = into_medium(medium, &all->path).origin;
    const real kelvin = 1.00001f * kelvin_at(medium, point);
    whole inward = (all->start == WK_BORN_IN_GAS) & (several ? is_in_box(medium, point) : EVERY_LANE);
    for (unsigned draw = 0; draw < OUTWARD_DRAWS && any_lane(inward); draw++) {
        inward &= kelvin_at(medium, plus3(point, all->path.direction)) > kelvin;
        all->path.direction = choose3(inward, any_direction(all->draw, FOR_OUTWARD + 2 * draw), all->path.direction);
    }
}

static crossing start_crossing(const wk_volley *volley, const flight *all)
{
    const wk_medium *medium = &volley->shot->medium;
    crossing own = {.end = all->end, .path = into_medium(medium, &all->path), .power = all->power};
    const stretch span =
        inside_box(&own.path, splat3(medium->low), splat3(medium->high), all->end.far * (1.0f / medium->voxel_size));
    own.path.origin = along3(own.path.origin, own.path.direction, span.near);
    own.inverse = inverse3(own.path.direction);
    own.entry = span.near;
    own.length = span.far - span.near;
    own.free_depth = -logarithm(chance(all->draw, FOR_SCATTER)) / fmaxf(greatest_albedo(medium), 1e-20f);
    own.least = at_most(volley->cutoff / all->weight, 1.0f);
    own.luck = chance(all->draw, FOR_ROULETTE);
    own.dither = chance(all->draw, FOR_DITHER);
    own.going = (all->start != WK_ENDED) & (span.near < span.far);
    own.tallied = all->start != WK_BORN_AT_LAMP;
    return own;
}

static void cross_several(const wk_volley *volley, GLOBAL uint32_t *tallies, flight *all)
{
    crossing own = start_crossing(volley, all);
    own.path = all->path;
    own.length = all->end.far;
    own.free_depth = -logarithm(chance(all->draw, FOR_SCATTER));
    own.going = all->start != WK_ENDED;
    all->medium = cross_media(volley, tallies, &own, chance(all->draw, FOR_MEDIUM));
    all->end = own.end;
}

static void store_legs(const wk_volley *volley, const flight *all, const meeting *met, const stance *end, int first,
                       int count)
{
    /* A photon that is still heavy has not left the depths of the smoke, where it would make a bright speck. */
    const real3 power = times3(all->power, minimum(all->end.kept_near, HEAVIEST_STORED / all->weight));
    /* A leg of no length began inside a solid. */
    const whole arrives = (all->end.kept_near > 0.0f) & (all->end.far > 0.0f) & (all->start != WK_BORN_AT_LAMP) &
                          (volley->stores_ends ? met->solid >= 0 : EVERY_LANE);
    for (int lane = 0; lane < count; lane++) {
        const wk_photon *photon = &volley->photons[first + lane];
        wk_stored_photon *stored = &volley->stored[first + lane];
        stored->start = LANE(arrives, lane) != 0 ? photon->start : WK_ENDED;
        stored->convex = photon->convex;
        get_lane(stored->power, power, lane);
        get_lane(stored->position, volley->stores_ends ? end->point : all->path.origin, lane);
        get_lane(stored->way, volley->stores_ends ? end->normal : all->path.direction, lane);
        if (photon->start == WK_BOUNCED && !volley->stores_ends) {
            COPY(stored->way, photon->normal, 3);
        }
    }
}

/* The colour of what each photon meets. */
static real3 albedo_at(const wk_shot *shot, const flight *all, const meeting *met)
{
    real3 color = make3(splat(1.0f), splat(1.0f), splat(1.0f));
    EACH_DISTINCT (index, met->solid) {
        color = choose3(met->solid == index, splat3(shot->surfaces[index].color), color);
    }
    real3 smoke = zero3();
    EACH_DISTINCT (index, all->medium) {
        smoke = choose3(all->medium == index, splat3(medium_at(shot, index)->albedo), smoke);
    }
    return choose3(all->end.scatters, times3(smoke, 1.0f / at_least(largest3(smoke), 1e-20f)), color);
}

static whole may_turn(const wk_volley *volley, const flight *all)
{
    const whole turns = whole_if(all->turns != WK_DISTANT, all->turns);
    return (all->turns != WK_DISTANT_BOUNCED) & (all->end.scatters | (turns < volley->bounces));
}

static void turn(const wk_volley *volley, const flight *all, const meeting *met, const stance *end, int first,
                 int count)
{
    const wk_shot *shot = volley->shot;
    const whole bounces = met->solid >= 0;
    const real3 color = albedo_at(shot, all, met);
    real kept = all->end.kept;
    if (shot->shade.cells != NULL) {
        kept *= exponential(-particle_depth(&shot->shade, &all->path, all->end.far, all->end.far < NO_HIT));
    }
    /* A dark solid sends on fewer photons and fainter ones, in equal measure. */
    const real brightest = at_least(largest3(color), 1e-20f);
    const real weight = all->weight * kept * brightest;
    const real odds = minimum(square_root(brightest), weight * (1.0f / volley->cutoff));
    const whole goes_on = (chance(all->draw, FOR_BOUNCE) < odds) & (all->end.far > 0.0f) & (all->end.far < NO_HIT) &
                          may_turn(volley, all);
    const real3 power = times3(product3(all->power, color), kept / at_least(odds, 1e-20f));
    const real3 origin = choose3(bounces, end->point, along3(all->path.origin, all->path.direction, all->end.far));
    real3 way = choose3(bounces, bounced_way(end->normal, all->draw, FOR_WAY), any_direction(all->draw, FOR_WAY));
    EACH_DISTINCT (index, all->medium) {
        way = choose3(all->end.scatters & (all->medium == index),
                      scattered_way(all->path.direction, medium_at(shot, index)->anisotropy, all->draw, FOR_WAY), way);
    }
    const whole start = choose_whole(all->end.scatters, splat_whole(WK_SCATTERED),
                                     choose_whole(bounces, splat_whole(WK_BOUNCED), splat_whole(WK_HAZED)));
    const word draw = redrawn(all->draw, FOR_NEXT);
    for (int lane = 0; lane < count; lane++) {
        wk_photon *photon = &volley->photons[first + lane];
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

static void take_off(const wk_volley *volley, int first, flight *all, meeting *met)
{
    *all = board(volley->photons + first, wk_min(WK_LANES, volley->count - first));
    if (volley->outward && any_lane(all->start == WK_BORN_IN_GAS)) {
        EACH_MEDIUM (index, volley->shot) {
            turn_outward(medium_at(volley->shot, index), volley->shot->media_count > 0, all);
        }
    }
    const real far =
        volley->haze > 0 ? at_most(-logarithm(chance(all->draw, FOR_HAZE)) / volley->haze, NO_HIT) : splat(NO_HIT);
    *met = nearest_solid(volley->shot, &all->path, far, all->start != WK_ENDED, all->convex, false);
    all->end = (fate){met->distance, splat(1.0f), splat(1.0f), NO_LANE};
}

static void land(const wk_volley *volley, int first, const flight *all, meeting *met)
{
    const int count = wk_min(WK_LANES, volley->count - first);
    met->solid = choose_whole(all->end.scatters | (all->end.kept == 0.0f), splat_whole(-1), met->solid);
    const stance end = stance_at(volley->shot, &all->path, met);
    store_legs(volley, all, met, &end, first, count);
    turn(volley, all, met, &end, first, count);
}

/* A member flies so many vectors of photons together. */
enum { CONVOY = WK_ON_DEVICE ? 1 : WK_BATCH / WK_LANES };

static void fly(const wk_volley *volley, GLOBAL uint32_t *tallies, int first, int count)
{
    const bool several = volley->shot->media_count > 0;
    const bool smoky = !several && volley->shot->medium.brick_count > 0 && volley->shot->medium.extinction_per_soot > 0;
    flight flights[CONVOY];
    meeting meetings[CONVOY];
    crossing crossings[CONVOY];
    for (int index = 0; index * WK_LANES < count; index++) {
        take_off(volley, first + index * WK_LANES, &flights[index], &meetings[index]);
        if (smoky) {
            crossings[index] = start_crossing(volley, &flights[index]);
        } else if (several) {
            cross_several(volley, tallies, &flights[index]);
        }
    }
    if (smoky) {
        cross_smoke(volley, tallies, crossings, count);
    }
    for (int index = 0; index * WK_LANES < count; index++) {
        if (smoky) {
            flights[index].end = crossings[index].end;
        }
        land(volley, first + index * WK_LANES, &flights[index], &meetings[index]);
    }
}

WK_PASS(fly_photons, wk_volley, volley)
{
    GLOBAL uint32_t *tallies = volley->tallies;
    if (tallies != NULL) {
        tallies += (size_t)(WK_ON_DEVICE ? 0 : item) * WK_TALLY_NUMBERS * wk_cell_count(&volley->shot->fluence);
    }
    for (int run = item * WK_BATCH; run < volley->count; run += volley->groups * WK_BATCH) {
        for (int first = run + MEMBER; first < wk_min(run + WK_BATCH, volley->count);
             first += WK_CREW * CONVOY * WK_LANES) {
            fly(volley, tallies, first, wk_min(CONVOY * WK_LANES, volley->count - first));
        }
    }
}
