/* One leg of each photon's way: through the smoke, to where it scatters, meets a solid or leaves the scene.
 *
 * Absorption lowers a photon's weight instead of ending it, so that the depths of the smoke get many faint photons and
 * not a few bright ones. Russian roulette decides where it scatters, and whether a faint one goes on. */
#include "kernels/photons.h"
#include "passes/medium_rays.h"
#include "passes/photon_jobs.h"
#include "passes/solid_rays.h"

#define OUTWARD_DRAWS 8
#define STRONGEST_TALLY 16.0f /* only photons that are too deep in the smoke to be seen have more power */
#define HEAVIEST_STORED 2.0f
#define STEP_GROWTH 0.04f /* per voxel gone, up to the side of a cell */

enum { FOR_SCATTER, FOR_ROULETTE, FOR_HAZE, FOR_DITHER, FOR_BOUNCE, FOR_WAY, FOR_NEXT = 8, FOR_OUTWARD };

typedef struct flight {
    ray path;
    real3 power;
    real weight;
    word draw;
    whole start, convex, turns;
    real far;       /* where the leg ends */
    real kept;      /* the share of its power that gets there; 0 if it is absorbed */
    real kept_near; /* the same, as far as the clusters want it; 0 too if it scatters before */
    whole scatters; /* in the smoke */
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

static void turn_outward(const wk_medium *medium, flight *all)
{
    const real3 point = into_medium(medium, &all->path).origin;
    const real kelvin = 1.00001f * kelvin_at(medium, point);
    whole inward = all->start == WK_BORN_IN_GAS;
    for (unsigned draw = 0; draw < OUTWARD_DRAWS && any_lane(inward); draw++) {
        inward &= kelvin_at(medium, plus3(point, all->path.direction)) > kelvin;
        all->path.direction = choose3(inward, any_direction(all->draw, FOR_OUTWARD + 2 * draw), all->path.direction);
    }
}

WK_INLINE whole cell_along(real at, const wk_fluence *fluence, int axis)
{
    return truncated(clamped((at - 0.5f) * (1.0f / (float)fluence->side), 0.0f, (float)fluence->counts[axis] - 0.5f));
}

/* `dither`, from 0 to 1, keeps the rounding of faint photons fair. */
WK_INLINE void tally(const wk_fluence *fluence, GLOBAL uint32_t *tallies, const flight *all, real3 point, real kept,
                     real length, real dither, whole active)
{
    const whole cell =
        cell_along(point.x, fluence, 0) +
        fluence->counts[0] * (cell_along(point.y, fluence, 1) + fluence->counts[1] * cell_along(point.z, fluence, 2));
    kept = minimum(kept, STRONGEST_TALLY / at_least(sum3(all->power), 1e-20f));
    const real3 light = times3(all->power, kept * length);
    const real3 flux = times3(all->path.direction, sum3(light));
    const real amounts[WK_TALLY_NUMBERS] = {light.x, light.y, light.z, sum3(light) * sum3(all->power) * kept,
                                            flux.x,  flux.y,  flux.z};
    whole rounded[WK_TALLY_NUMBERS];
    UNROLLED
    for (int index = 0; index < WK_TALLY_NUMBERS; index++) {
        rounded[index] = index < WK_TALLY_FLUX ? truncated(amounts[index] + dither) : truncated(amounts[index]);
    }
#if WK_ON_DEVICE
    UNROLLED
    for (int index = 0; index < WK_TALLY_NUMBERS - 1; index++) {
        if (active && rounded[index] != 0) {
            atomic_add(tallies + WK_TALLY_NUMBERS * (ptrdiff_t)cell + index, rounded[index]);
        }
    }
#else
    typedef uint32_t four __attribute__((vector_size(16), may_alias));
    real bits[WK_TALLY_NUMBERS];
    quad halves[2][WK_LANES];
    memcpy(bits, rounded, sizeof bits);
    interleave(bits, halves[0]);
    interleave(bits + 4, halves[1]);
    for (unsigned left = lane_bits(active); left != 0; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        four *sums = (four *)(tallies + WK_TALLY_NUMBERS * (ptrdiff_t)LANE(cell, lane));
        sums[0] += (four)halves[0][lane];
        sums[1] += (four)halves[1][lane];
    }
#endif
}

/* Roulette leaves a photon that is under the cutoff at the cutoff, for as long as its luck holds. */
WK_INLINE real after_roulette(real kept, real least, real luck)
{
    return only_if(kept > least * luck, maximum(kept, least));
}

static void cross_smoke(const wk_volley *volley, GLOBAL uint32_t *tallies, flight *all)
{
    const wk_medium *medium = &volley->shot->medium;
    const wk_fluence *fluence = &volley->shot->fluence;
    const float albedo = fmaxf(medium->albedo[0], fmaxf(medium->albedo[1], medium->albedo[2]));
    const real free_depth = -logarithm(chance(all->draw, FOR_SCATTER)) / fmaxf(albedo, 1e-20f);
    const real least = at_most(volley->cutoff / all->weight, 1.0f);
    const real luck = chance(all->draw, FOR_ROULETTE);
    ray path = into_medium(medium, &all->path);
    const real3 inverse = inverse3(path.direction);
    const stretch span =
        inside_box(&path, splat3(medium->low), splat3(medium->high), all->far * (1.0f / medium->voxel_size));
    const float longest = fmaxf(volley->step, (float)fluence->side);
    path.origin = along3(path.origin, path.direction, span.near);
    real dither = chance(all->draw, FOR_DITHER);
    real gone = splat(0.0f);
    real depth = splat(0.0f);
    for (whole going = (all->start != WK_ENDED) & (span.near < span.far); any_lane(going);) {
        real length = minimum(at_most(volley->step + STEP_GROWTH * gone, longest), span.far - span.near - gone);
        const real3 point = along3(path.origin, path.direction, gone + 0.5f * length);
        const place here = locate(medium, point, inverse, going);
        if (any_lane(here.filled)) {
            const real extinction = only_if(here.filled, sample(medium, WK_EXTINCTION, &here));
            const whole is_near = (span.near + gone + 0.5f * length) * medium->voxel_size < volley->near;
            const whole scatters = here.filled & (depth + extinction * length > free_depth);
            length = choose(scatters, (free_depth - depth) / at_least(extinction, 1e-20f), length);
            depth += only_if(here.filled, extinction * length);
            const real kept = after_roulette(exponential((albedo - 1.0f) * depth), least, luck);
            if (tallies != NULL) {
                const real shifted = dither + 0.618034f;
                dither = choose(here.filled, shifted - to_real(truncated(shifted)), dither);
                tally(fluence, tallies, all, point, 0.5f * (all->kept + kept), length * volley->tally_scale, dither,
                      here.filled & (all->start != WK_BORN_AT_LAMP));
            }
            all->kept = choose(here.filled, kept, all->kept);
            all->kept_near = choose(here.filled & is_near, only_if(inverted(scatters), kept), all->kept_near);
            all->far = choose(scatters, (span.near + gone + length) * medium->voxel_size, all->far);
            all->scatters |= scatters;
        }
        gone += only_if(going, length + only_if(inverted(here.filled), at_least(here.clear - length, 0.0f)));
        going &= inverted(all->scatters) & (all->kept > 0.0f) & (gone < (span.far - span.near) * 0.999999f - 1e-3f);
    }
}

static void store_legs(const wk_volley *volley, const flight *all, const meeting *met, const stance *end, int first,
                       int count)
{
    /* A photon that is still heavy has not left the depths of the smoke, where it would make a bright speck. */
    const real3 power = times3(all->power, minimum(all->kept_near, HEAVIEST_STORED / all->weight));
    /* A leg of no length began inside a solid. */
    const whole arrives = (all->kept_near > 0.0f) & (all->far > 0.0f) & (all->start != WK_BORN_AT_LAMP) &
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
    const real3 smoke = splat3(shot->medium.albedo);
    return choose3(all->scatters, times3(smoke, 1.0f / at_least(largest3(smoke), 1e-20f)), color);
}

static void turn(const wk_volley *volley, const flight *all, const meeting *met, const stance *end, int first,
                 int count)
{
    const wk_shot *shot = volley->shot;
    const whole bounces = met->solid >= 0;
    const real3 color = albedo_at(shot, all, met);
    real kept = all->kept;
    if (shot->shade.cells != NULL) {
        kept *= exponential(-particle_depth(&shot->shade, &all->path, all->far, all->far < NO_HIT));
    }
    /* A dark solid sends on fewer photons and fainter ones, in equal measure. */
    const real brightest = at_least(largest3(color), 1e-20f);
    const real weight = all->weight * kept * brightest;
    const real odds = minimum(square_root(brightest), weight * (1.0f / volley->cutoff));
    const whole goes_on = (chance(all->draw, FOR_BOUNCE) < odds) & (all->far > 0.0f) & (all->far < NO_HIT) &
                          (all->scatters | (all->turns < volley->bounces));
    const real3 power = times3(product3(all->power, color), kept / at_least(odds, 1e-20f));
    const real3 origin = choose3(bounces, end->point, along3(all->path.origin, all->path.direction, all->far));
    const real3 way =
        choose3(all->scatters, scattered_way(all->path.direction, shot->medium.anisotropy, all->draw, FOR_WAY),
                choose3(bounces, bounced_way(end->normal, all->draw, FOR_WAY), any_direction(all->draw, FOR_WAY)));
    const whole start = choose_whole(all->scatters, splat_whole(WK_SCATTERED),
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
            photon->turns = (uint8_t)(photon->turns + (LANE(all->scatters, lane) != 0 ? 0 : 1));
        }
    }
}

static void fly(const wk_volley *volley, GLOBAL uint32_t *tallies, int first, int count)
{
    const wk_shot *shot = volley->shot;
    flight all = board(volley->photons + first, count);
    if (volley->outward && any_lane(all.start == WK_BORN_IN_GAS)) {
        turn_outward(&shot->medium, &all);
    }
    all.far = volley->haze > 0 ? at_most(-logarithm(chance(all.draw, FOR_HAZE)) / volley->haze, NO_HIT) : splat(NO_HIT);
    meeting met = nearest_solid(shot, &all.path, all.far, all.start != WK_ENDED, all.convex, false);
    all.far = met.distance;
    all.kept = all.kept_near = splat(1.0f);
    if (shot->medium.brick_count > 0 && shot->medium.extinction_per_soot > 0) {
        cross_smoke(volley, tallies, &all);
    }
    met.solid = choose_whole(all.scatters | (all.kept == 0.0f), splat_whole(-1), met.solid);
    const stance end = stance_at(shot, &all.path, &met);
    store_legs(volley, &all, &met, &end, first, count);
    turn(volley, &all, &met, &end, first, count);
}

WK_PASS(fly_photons, wk_volley, volley)
{
    GLOBAL uint32_t *tallies = volley->tallies;
    if (tallies != NULL) {
        tallies += (size_t)(WK_ON_DEVICE ? 0 : item) * WK_TALLY_NUMBERS * wk_cell_count(&volley->shot->fluence);
    }
    for (int run = item * WK_BATCH; run < volley->count; run += volley->groups * WK_BATCH) {
        EACH_VECTOR_IN (first, run, wk_min(run + WK_BATCH, volley->count)) {
            fly(volley, tallies, first, wk_min(WK_LANES, volley->count - first));
        }
    }
}
