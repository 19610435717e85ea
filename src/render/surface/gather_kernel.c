/* The clusters' light on the solids and in the haze, for a screen tile, by irradiance caching (Ward, Rubinstein
 * and Clear 1988). It is worked out at every eighth pixel, and then halfway between, again and again, but only where
 * the shape or the light of the neighbours differs. */
#include "light/photons/clusters.h"
#include "render/volume/marcher.h"

#define SIDE (WK_CACHE_SIDE + 1)
#define WIDEST_GAP 8
#define UNSEEN 0.004f /* a difference of light on the film that may be spread over the gap */

typedef struct cache_tile {
    const wk_film *film;
    int left, top, last[2];
    bool haze; /* which of the two is being gathered */
    wk_irradiance_cache *work;
} cache_tile;

/* Haze is sampled evenly in a measure that runs from -1 to 1 along a line, and crowds where it passes the fire. */
typedef struct haze_measure {
    real nearest, width, from, to;
} haze_measure;

static haze_measure haze_measure_of(const wk_film *film, const ray *eye, real far)
{
    const wk_cluster *fire = film->world.clusters[WK_FROM_FIRE].nodes;
    const real3 offset = minus3(splat3(fire->centre), eye->origin);
    const real3 aside = across3(offset, eye->direction);
    haze_measure measure = {.nearest = dot3(offset, eye->direction),
                            .width = square_root(dot3(aside, aside) + fire->spread)};
    measure.from = -measure.nearest / (absolute(measure.nearest) + measure.width);
    measure.to = (far - measure.nearest) / (absolute(far - measure.nearest) + measure.width);
    return measure;
}

static void find_hits(cache_tile *tile)
{
    const wk_film *film = tile->film;
    EACH_PACKET (column, row, 0, 0, tile->last[0] + 1, tile->last[1] + 1) {
        const integer x = column + lane_numbers() % PACKET_WIDTH;
        const integer y = row + lane_numbers() / PACKET_WIDTH;
        const integer inside = (x <= tile->last[0]) & (y <= tile->last[1]);
        const ray eye = camera_ray(film, to_real(x + tile->left) + 0.5f, to_real(y + tile->top) + 0.5f);
        const ray_hit hit = nearest_solid(&film->world, &eye, splat(NO_HIT), inside, splat_integer(-1), true);
        const surface_point at = surface_point_at(&film->world, &eye, &hit);
        const haze_measure through =
            film->in_haze != NULL ? haze_measure_of(film, &eye, hit.distance) : (haze_measure){0};
        WK_EACH_LANE (lane) {
            if (LANE(inside, lane) == 0) {
                continue;
            }
            wk_cache_record *here = &tile->work->records[LANE(x, lane) + SIDE * LANE(y, lane)];
            get_lane(here->point, at.point, lane);
            get_lane(here->normal, at.normal, lane);
            here->distance = LANE(hit.distance, lane);
            here->extent = LANE(through.to, lane) - LANE(through.from, lane);
            here->solid = (int16_t)LANE(hit.solid, lane);
            here->convex = (int16_t)LANE(at.convex, lane);
        }
    }
}

static incoming_light on_solids(const cache_tile *tile, integer records)
{
    const wk_film *film = tile->film;
    receivers points = {.active = EVERY_LANE, .facing = true, .fineness = {1, 1}};
    integer roles = {0};
    WK_EACH_LANE (lane) {
        const wk_cache_record *here = &tile->work->records[LANE(records, lane)];
        set_lane(&points.at.point, lane, here->point);
        set_lane(&points.at.normal, lane, here->normal);
        LANE(points.at.convex, lane) = here->convex;
        LANE(roles, lane) = film->world.surfaces[here->solid].role;
    }
    incoming_light sum = {0};
    for (int kind = 0; kind < WK_EMITTER_KINDS; kind++) {
        gather_clusters(&film->world, &film->world.clusters[kind], &points, &sum);
        points.active = roles == WK_MATTE;
    }
    sum.toward = times3(sum.toward, 1.0f / at_least(maximum(sum3(sum.light), 0.2f * length3(sum.toward)), 1e-30f));
    return sum;
}

/* The smoke's shadow on the haze behind it is left to the pixels, which know it more sharply. */
static incoming_light in_haze(const cache_tile *tile, integer records)
{
    const wk_film *film = tile->film;
    const ray eye =
        camera_ray(film, to_real(records % SIDE + tile->left) + 0.5f, to_real(records / SIDE + tile->top) + 0.5f);
    real far = {0};
    WK_EACH_LANE (lane) {
        LANE(far, lane) = tile->work->records[LANE(records, lane)].distance;
    }
    const haze_measure through = haze_measure_of(film, &eye, far);
    const real stride = (through.to - through.from) / (float)film->haze_samples;
    receivers points = {
        .at = {.point = eye.origin, .convex = splat_integer(-1)}, .active = EVERY_LANE, .fineness = {0.3f, 0.1f}};
    incoming_light sum = {0};
    real distance = splat(0.0f);
    real depth = splat(0.0f);
    real dimmed = splat(0.0f);
    for (int index = 0; index < film->haze_samples; index++) {
        const real measure = clamped(through.from + ((float)index + 0.5f) * stride, -0.9999f, 0.9999f);
        const real rest = 1.0f - absolute(measure);
        const real next = through.nearest + through.width * measure / rest;
        if (film->world.medium.brick_count > 0) {
            const ray onward = {points.at.point, eye.direction};
            depth += smoke_depth(&film->world, &onward, next - distance, 2 * film->world.shadow_step, points.active);
        }
        distance = next;
        points.at.point = along3(eye.origin, eye.direction, distance);
        incoming_light here = {0};
        gather_clusters(&film->world, &film->world.clusters[WK_FROM_FIRE], &points, &here);
        const real share = film->world.haze * (0.25f / WK_PI_F) * exponential(-film->world.haze * distance) *
                           through.width * stride / (rest * rest);
        sum.light = along3(sum.light, here.light, share);
        dimmed += sum3(here.light) * share * exponential(-depth);
    }
    const real passed = exponential(-depth);
    sum.toward.x =
        clamped((dimmed / at_least(sum3(sum.light), 1e-30f) - passed + 0.005f) / (1.01f - passed), 0.0f, 1.0f);
    return sum;
}

static void compute_records(cache_tile *tile)
{
    const int count = tile->work->request_count;
    EACH_VECTOR_IN (first, 0, count) {
        integer records = {0};
        WK_EACH_LANE (lane) {
            LANE(records, lane) = tile->work->requests[wk_min(first + lane, count - 1)];
        }
        const incoming_light found = tile->haze ? in_haze(tile, records) : on_solids(tile, records);
        WK_EACH_LANE (lane) {
            get_lane(tile->work->irradiances[LANE(records, lane)].light, found.light, lane);
            get_lane(tile->work->irradiances[LANE(records, lane)].gradient, found.toward, lane);
        }
    }
}

#define dot_of(a, b) ((a)[0] * (b)[0] + (a)[1] * (b)[1] + (a)[2] * (b)[2])

WK_INLINE bool are_alike(const cache_tile *tile, const wk_cache_record *a, const wk_cache_record *b)
{
    if (tile->haze) {
        return fabsf(a->extent - b->extent) < 0.03f;
    }
    const float apart[3] = {b->point[0] - a->point[0], b->point[1] - a->point[1], b->point[2] - a->point[2]};
    const float rise = dot_of(apart, a->normal);
    return a->solid == b->solid && dot_of(a->normal, b->normal) > 0.96f && rise * rise <= 0.04f * dot_of(apart, apart);
}

/* Gives the record the mean of its neighbours, which lie so many records before and after it, or false. */
WK_INLINE bool interpolate(cache_tile *tile, int index, int first, int second, int pairs, float tolerance)
{
    struct wk_irradiance mean = {0};
    float least = HUGE_VALF;
    float most = 0;
    for (int which = 0; which < 2 * pairs; which++) {
        const int other = index + (which % 2 == 0 ? -1 : 1) * (which < 2 ? first : second);
        const wk_irradiance *irradiance = &tile->work->irradiances[other];
        const float light = irradiance->light[0] + irradiance->light[1] + irradiance->light[2];
        if (!are_alike(tile, &tile->work->records[index], &tile->work->records[other])) {
            return false;
        }
        least = light < least ? light : least;
        most = light > most ? light : most;
        for (int channel = 0; channel < 3; channel++) {
            mean.light[channel] += irradiance->light[channel] * (0.5f / (float)pairs);
            mean.gradient[channel] += irradiance->gradient[channel] * (0.5f / (float)pairs);
        }
    }
    tile->work->irradiances[index] = mean;
    const int solid = tile->work->records[index].solid;
    const float shown = tile->film->gain * (tile->haze ? 1 : tile->film->world.surfaces[solid].color[0] / WK_PI_F);
    return most - least <= tolerance * most || (2 * least >= most && (most - least) * shown < UNSEEN);
}

WK_INLINE bool takes_light(const cache_tile *tile, int index)
{
    const int solid = tile->work->records[index].solid;
    return tile->haze || (solid >= 0 && tile->film->world.surfaces[solid].role != WK_HOLDOUT);
}

WK_INLINE void request(cache_tile *tile, int index)
{
    tile->work->requests[atomic_next(&tile->work->request_count)] = index;
}

/* Each thread takes a part of a row. */
#define PARTS (WK_ON_DEVICE ? 4 : 1)

static void request_coarsest(cache_tile *tile)
{
    EACH_STRIDED (row, 0, tile->last[1] / WIDEST_GAP + 1) {
        for (int x = 0; x <= tile->last[0]; x += WIDEST_GAP) {
            if (takes_light(tile, x + SIDE * row * WIDEST_GAP)) {
                request(tile, x + SIDE * row * WIDEST_GAP);
            }
        }
    }
}

/* Of the cells that are twice `gap` wide. */
static void fill_centres(cache_tile *tile, int gap, float tolerance)
{
    EACH_STRIDED (part, 0, PARTS * tile->last[1] / (2 * gap)) {
        for (int x = gap + part % PARTS * 2 * gap; x < tile->last[0]; x += PARTS * 2 * gap) {
            const int index = x + SIDE * (gap + part / PARTS * 2 * gap);
            if (takes_light(tile, index) &&
                !interpolate(tile, index, gap * (SIDE + 1), gap * (SIDE - 1), 2, tolerance)) {
                request(tile, index);
            }
        }
    }
}

static void fill_sides(cache_tile *tile, int gap, float tolerance)
{
    EACH_STRIDED (part, 0, PARTS * (tile->last[1] / gap + 1)) {
        const int y = part / PARTS * gap;
        for (int x = (y % (2 * gap) == 0 ? gap : 0) + part % PARTS * 2 * gap; x <= tile->last[0];
             x += PARTS * 2 * gap) {
            const int index = x + SIDE * y;
            const bool across = x > 0 && x < tile->last[0];
            const bool down = y > 0 && y < tile->last[1];
            if (takes_light(tile, index) &&
                !interpolate(tile, index, across ? gap : gap * SIDE, gap * SIDE, across && down ? 2 : 1, tolerance)) {
                request(tile, index);
            }
        }
    }
}

WK_INLINE void gather_into(cache_tile *tile, wk_irradiance *pixels)
{
    const wk_film *film = tile->film;
    EACH_STRIDED (index, 0, WK_CACHE_RECORDS) {
        tile->work->irradiances[index] = (struct wk_irradiance){0};
    }
    for (int pass = 0; WIDEST_GAP >> (pass + 1) / 2 > 0; pass++) {
        const int gap = WIDEST_GAP >> (pass + 1) / 2;
        const float tolerance = (tile->haze ? 0.6f : 0.3f) / (float)gap;
        if (IS_FIRST_IN_GROUP) {
            tile->work->request_count = 0;
        }
        group_barrier();
        if (pass == 0) {
            request_coarsest(tile);
        } else if (pass % 2 != 0) {
            fill_centres(tile, gap, tolerance);
        } else {
            fill_sides(tile, gap, tolerance);
        }
        group_barrier();
        compute_records(tile);
        group_barrier();
    }
    for (int y = 0; y < wk_min(WK_CACHE_SIDE, film->height - tile->top); y++) {
        EACH_STRIDED (x, 0, wk_min(WK_CACHE_SIDE, film->width - tile->left)) {
            pixels[tile->left + x + (ptrdiff_t)film->width * (tile->top + y)] = tile->work->irradiances[x + SIDE * y];
        }
    }
    group_barrier();
}

#if WK_ON_DEVICE
WK_GROUP_KERNEL(gather_irradiance, wk_gather_args, args)
#else
WK_KERNEL_WITH(gather_irradiance, wk_gather_args, args, wk_irradiance_cache)
#endif
{
    const wk_film *film = args->film;
    cache_tile tile = {.film = film,
                       .left = (args->first + item) % wk_cache_tiles(film->width) * WK_CACHE_SIDE,
                       .top = (args->first + item) / wk_cache_tiles(film->width) * WK_CACHE_SIDE};
#if WK_ON_DEVICE
    tile.work = &args->work[item];
#else
    tile.work = work;
#endif
    tile.last[0] = wk_min(WK_CACHE_SIDE, (film->width - tile.left + WIDEST_GAP - 1) / WIDEST_GAP * WIDEST_GAP);
    tile.last[1] = wk_min(WK_CACHE_SIDE, (film->height - tile.top + WIDEST_GAP - 1) / WIDEST_GAP * WIDEST_GAP);
    find_hits(&tile);
    for (int which = film->on_solids != NULL ? 0 : 1; which < (film->in_haze != NULL ? 2 : 1); which++) {
        tile.haze = which == 1;
        gather_into(&tile, tile.haze ? film->in_haze : film->on_solids);
    }
}
