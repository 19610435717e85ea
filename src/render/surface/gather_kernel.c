/* The light of the clusters and the wide lamps on the solids, and the first's in the haze, for a screen tile, by
 * irradiance caching (Ward, Rubinstein and Clear 1988). It is worked out at every eighth pixel, and then halfway
 * between, again and again, but only where the shape or the light of the neighbours differs. */
#include "light/lamps/wide_lamps.h"
#include "light/photons/clusters.h"
#include "render/packets.h"

#define SIDE (WK_CACHE_SIDE + 1)
#define WIDEST_GAP 8
#define BLOCK (WK_CACHE_SIDE / WK_CACHE_BLOCKS)
#define STRAIGHT 0.025f /* how far the light across a block may stray from a straight line */
#define FARTHEST 0.4f   /* that a record stands in for another, as a share of the distance to its light */
#define UNSEEN 0.004f   /* a difference of light on the film that may be spread over the gap */

typedef struct cache_tile {
    const wk_film *film;
    int left, top, last[2];
    bool haze; /* which of the two is being gathered */
    wk_irradiance_cache *work;
    wk_shafts *shafts; /* or NULL */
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

/* A record past the picture's edge has the nearest pixel's hit. */
WK_INLINE ptrdiff_t pixel_of(const cache_tile *tile, int record)
{
    return wk_pixel_index(tile->left + record % SIDE, tile->top + record / SIDE, tile->film->width, tile->film->height);
}

WK_INLINE int solid_at(const cache_tile *tile, int record)
{
    return tile->film->world.surface_count > 0 ? solid_of(tile->film->surface_ids[0][pixel_of(tile, record)]) : -1;
}

WK_INLINE real distances_of(const cache_tile *tile, integer records)
{
    real far = splat(NO_HIT);
    for (int lane = 0; lane < WK_LANES && tile->film->world.surface_count > 0; lane++) {
        LANE(far, lane) = tile->film->hits[0][pixel_of(tile, LANE(records, lane))].distance;
    }
    return far;
}

WK_INLINE ray rays_of(const cache_tile *tile, integer records)
{
    return camera_ray(tile->film, to_real(records % SIDE + tile->left) + 0.5f,
                      to_real(records / SIDE + tile->top) + 0.5f);
}

static void measure_haze(cache_tile *tile)
{
    EACH_VECTOR_IN (first, 0, WK_CACHE_RECORDS) {
        const ray eye = rays_of(tile, lane_numbers() + first);
        const haze_measure through = haze_measure_of(tile->film, &eye, distances_of(tile, lane_numbers() + first));
        for (int lane = 0; lane < wk_min(WK_LANES, WK_CACHE_RECORDS - first); lane++) {
            tile->work->extents[first + lane] = LANE(through.to, lane) - LANE(through.from, lane);
        }
    }
}

WK_SELDOM void gather_wide_lamps(const wk_world *world, const receivers *points, incoming_light *sum)
{
    EACH_WIDE_LAMP (lamp, world) {
        const light_sample light = toward_lamp(lamp, points->at.point);
        const real cosine = dot3(points->at.normal, light.toward.direction);
        const real fluence = light.strength * sum3(splat3(lamp->intensity));
        integer lit = points->active & (fluence * cosine > 0.0f);
        real strength = only_if(lit, light.strength);
        sum->unshadowed += only_if(lit, fluence);
        sum->nearness +=
            only_if(lit, lamp->is_sun ? splat(0.0f) : fluence / at_least(light.distance * light.distance, 1e-12f));
        if (any_lane(lit) && world->shadows) {
            const shadow_cone shaft = shaft_toward(lamp, &light);
            strength *= visibility(world, &shaft, lit, points->at.convex, -1);
            lit &= strength > 0.0f;
        }
        if (any_lane(lit)) {
            const real3 albedo = splat3(world->medium.shadow_albedo);
            const real3 arriving =
                times3(wide_lamp_through_smoke(world, lamp, &light, albedo, lit), only_if(lit, strength));
            sum->light = along3(sum->light, arriving, cosine);
            sum->toward = along3(sum->toward, light.toward.direction, sum3(arriving));
        }
    }
}

static incoming_light on_solids(const cache_tile *tile, integer records)
{
    const wk_film *film = tile->film;
    receivers points = {.active = EVERY_LANE, .facing = true, .fineness = {1, 1}, .shafts = tile->shafts};
    integer roles = {0};
    WK_EACH_LANE (lane) {
        const wk_hit *here = &film->hits[0][pixel_of(tile, LANE(records, lane))];
        const int solid = solid_at(tile, LANE(records, lane));
        set_lane(&points.at.point, lane, here->point);
        set_lane(&points.at.normal, lane, here->normal);
        LANE(points.at.convex, lane) = is_convex(&film->world.surfaces[solid].shape) ? solid : -1;
        LANE(roles, lane) = film->world.surfaces[solid].role;
    }
    incoming_light sum = {0};
    for (int kind = 0; kind < WK_EMITTER_KINDS; kind++) {
        gather_clusters(&film->world, &film->world.clusters[kind], &points, &sum);
        points.active = roles == WK_MATTE;
    }
    if (film->world.lamp_count > film->world.sharp_count) {
        gather_wide_lamps(&film->world, &points, &sum);
    }
    sum.toward = times3(sum.toward, 1.0f / at_least(maximum(sum3(sum.light), 0.2f * length3(sum.toward)), 1e-30f));
    return sum;
}

/* The smoke's shadow on the haze behind it is left to the pixels, which know it more sharply. */
static incoming_light in_haze(const cache_tile *tile, integer records)
{
    const wk_film *film = tile->film;
    const ray eye = rays_of(tile, records);
    const haze_measure through = haze_measure_of(film, &eye, distances_of(tile, records));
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
        const real nearness = found.nearness / at_least(found.unshadowed, 1e-30f);
        WK_EACH_LANE (lane) {
            get_lane(tile->work->irradiances[LANE(records, lane)].light, found.light, lane);
            get_lane(tile->work->irradiances[LANE(records, lane)].gradient, found.toward, lane);
            tile->work->nearness[LANE(records, lane)] = LANE(nearness, lane);
        }
    }
}

#define dot_of(a, b) ((a)[0] * (b)[0] + (a)[1] * (b)[1] + (a)[2] * (b)[2])

WK_INLINE bool are_alike(const cache_tile *tile, int first, int second)
{
    if (tile->haze) {
        return fabsf(tile->work->extents[first] - tile->work->extents[second]) < 0.03f;
    }
    const wk_hit *a = &tile->film->hits[0][pixel_of(tile, first)];
    const wk_hit *b = &tile->film->hits[0][pixel_of(tile, second)];
    const float apart[3] = {b->point[0] - a->point[0], b->point[1] - a->point[1], b->point[2] - a->point[2]};
    const float rise = dot_of(apart, a->normal);
    return solid_at(tile, first) == solid_at(tile, second) && dot_of(a->normal, b->normal) > 0.96f &&
           rise * rise <= 0.04f * dot_of(apart, apart);
}

/* Whether the light of a record that is known may change unseen before the other, as on ground that is seen edge on. */
WK_INLINE bool is_too_far(const cache_tile *tile, int index, int known)
{
    if (tile->haze) {
        return false;
    }
    GLOBAL const float *a = tile->film->hits[0][pixel_of(tile, index)].point;
    GLOBAL const float *b = tile->film->hits[0][pixel_of(tile, known)].point;
    const float apart[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    return dot_of(apart, apart) * tile->work->nearness[known] > FARTHEST * FARTHEST;
}

WK_INLINE float light_at(const cache_tile *tile, int index)
{
    const wk_irradiance *irradiance = &tile->work->irradiances[index];
    return irradiance->light[0] + irradiance->light[1] + irradiance->light[2];
}

/* As an irradiance, which hides small errors in that of the clusters. */
WK_INLINE float ambient_of(const cache_tile *tile)
{
    SHARED const float *ambient = tile->film->world.ambient;
    return tile->haze ? 0 : WK_PI_F * (ambient[0] + ambient[1] + ambient[2]);
}

/* What the film shows for a unit of that record's light. */
WK_INLINE float gain_at(const cache_tile *tile, int index)
{
    return tile->film->gain * (tile->haze ? 1 : tile->film->world.surfaces[solid_at(tile, index)].color[0] / WK_PI_F);
}

/* Gives the record the mean of its neighbours, which lie so many records before and after it, or false. So many of them
 * may be left out for being unlike it. */
WK_INLINE bool interpolate(cache_tile *tile, int index, int first, int second, int pairs, int spare, float tolerance)
{
    struct wk_irradiance sum = {0};
    float least = HUGE_VALF;
    float most = 0;
    float nearness = 0;
    int count = 0;
    for (int which = 0; which < 2 * pairs; which++) {
        const int other = index + (which % 2 == 0 ? -1 : 1) * (which < 2 ? first : second);
        if (are_alike(tile, index, other)) {
            if (is_too_far(tile, index, other)) {
                return false;
            }
            least = light_at(tile, other) < least ? light_at(tile, other) : least;
            most = light_at(tile, other) > most ? light_at(tile, other) : most;
            nearness += tile->work->nearness[other];
            count++;
            EACH_AXIS (channel) {
                sum.light[channel] += tile->work->irradiances[other].light[channel];
                sum.gradient[channel] += tile->work->irradiances[other].gradient[channel];
            }
        }
    }
    if (count < wk_max(2 * pairs - spare, 1)) {
        return false;
    }
    tile->work->nearness[index] = nearness / (float)count;
    EACH_AXIS (channel) {
        tile->work->irradiances[index].light[channel] = sum.light[channel] * (1 / (float)count);
        tile->work->irradiances[index].gradient[channel] = sum.gradient[channel] * (1 / (float)count);
    }
    return most - least <= tolerance * (most + ambient_of(tile)) ||
           (2 * least >= most && (most - least) * gain_at(tile, index) < UNSEEN);
}

WK_INLINE bool takes_light(const cache_tile *tile, int index)
{
    const int solid = solid_at(tile, index);
    return tile->haze || (solid >= 0 && tile->film->world.surfaces[solid].role != WK_HOLDOUT);
}

WK_INLINE void request(cache_tile *tile, int index)
{
    tile->work->requests[atomic_next(&tile->work->request_count)] = index;
}

static void request_coarsest(cache_tile *tile)
{
    EACH_STRIDED (row, 0, tile->last[1] / WIDEST_GAP + 1) {
        for (int x = 0; x <= tile->last[0]; x += WIDEST_GAP) {
            tile->work->irradiances[x + SIDE * row * WIDEST_GAP] = (struct wk_irradiance){0};
            if (takes_light(tile, x + SIDE * row * WIDEST_GAP)) {
                request(tile, x + SIDE * row * WIDEST_GAP);
            }
        }
    }
}

/* Of the block that starts at a record. */
WK_INLINE bool shows_one_face(const cache_tile *tile, int corner)
{
    const wk_film *film = tile->film;
    if (film->world.surface_count == 0) {
        return true;
    }
    GLOBAL const int32_t *first = film->surface_ids[0] + pixel_of(tile, corner);
    const int columns = wk_min(BLOCK + 1, film->width - tile->left - corner % SIDE);
    const int rows = wk_min(BLOCK + 1, film->height - tile->top - corner / SIDE);
    int differences = 0;
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < columns; x++) {
            differences |= first[x + (ptrdiff_t)film->width * y] ^ *first;
        }
    }
    return differences == 0 && (*first == 0 || is_convex(&film->world.surfaces[solid_of(*first)].shape));
}

/* Whether its nine coarsest records tell all that there is to know of it. */
WK_INLINE bool is_smooth(const cache_tile *tile, int corner)
{
    const int middle = corner + WIDEST_GAP * (SIDE + 1);
    bool smooth = shows_one_face(tile, corner);
    for (int line = 0; line < 6 && smooth && takes_light(tile, middle); line++) {
        const int along = WIDEST_GAP * (line < 3 ? 1 : SIDE);
        const int centre = middle + (line % 3 - 1) * WIDEST_GAP * (line < 3 ? SIDE : 1);
        const float ends[2] = {light_at(tile, centre - along), light_at(tile, centre + along)};
        const float error = fabsf(light_at(tile, centre) - 0.5f * (ends[0] + ends[1]));
        smooth = are_alike(tile, centre, centre - along) && are_alike(tile, centre, centre + along) &&
                 !is_too_far(tile, centre - along, centre) && !is_too_far(tile, centre + along, centre) &&
                 fabsf(ends[0] - ends[1]) <= 0.5f * fmaxf(ends[0], ends[1]) &&
                 (error <= STRAIGHT * (light_at(tile, centre) + ambient_of(tile)) ||
                  (error <= 4 * STRAIGHT * light_at(tile, centre) && error * gain_at(tile, centre) < 0.25f * UNSEEN));
    }
    return smooth;
}

static void find_rough_blocks(cache_tile *tile)
{
    EACH_STRIDED (block, 0, WK_CACHE_BLOCKS * WK_CACHE_BLOCKS) {
        const int x = block % WK_CACHE_BLOCKS * BLOCK;
        const int y = block / WK_CACHE_BLOCKS * BLOCK;
        tile->work->rough[block] = x < tile->last[0] && y < tile->last[1] && !is_smooth(tile, x + SIDE * y);
    }
}

/* A bit for each column of blocks in which a row of records touches a rough one. */
WK_INLINE int rough_columns(const cache_tile *tile, int y)
{
    const int above = WK_CACHE_BLOCKS * (wk_max(y - 1, 0) / BLOCK);
    const int below = WK_CACHE_BLOCKS * wk_min(y / BLOCK, WK_CACHE_BLOCKS - 1);
    int columns = 0;
    for (int column = 0; column < WK_CACHE_BLOCKS; column++) {
        columns |= (tile->work->rough[above + column] || tile->work->rough[below + column] ? 1 : 0) << column;
    }
    return columns;
}

WK_INLINE bool within_columns(int columns, int x)
{
    return ((columns >> x / BLOCK | (x > 0 ? columns >> (x - 1) / BLOCK : 0)) & 1) != 0;
}

WK_INLINE void refine(cache_tile *tile, int index, int first, int second, int pairs, int gap)
{
    const float width = (float)gap * tile->film->cache_pixel;
    if (!takes_light(tile, index)) {
        tile->work->irradiances[index] = (struct wk_irradiance){0};
    } else if (!interpolate(tile, index, first, second, pairs,
                            tile->haze || width > 2 ? 0
                            : width > 0.5f          ? 2 * pairs - 2
                                                    : 3,
                            (tile->haze ? 0.6f : 0.3f) / width)) {
        request(tile, index);
    }
}

/* Each thread takes a part of a row. */
#define PARTS (WK_ON_DEVICE ? 4 : 1)

/* Of the cells that are twice `gap` wide. */
static void fill_centres(cache_tile *tile, int gap)
{
    EACH_STRIDED (part, 0, PARTS * tile->last[1] / (2 * gap)) {
        const int y = gap + part / PARTS * 2 * gap;
        const int columns = rough_columns(tile, y);
        for (int x = gap + part % PARTS * 2 * gap; x < tile->last[0] && columns != 0; x += PARTS * 2 * gap) {
            if (within_columns(columns, x)) {
                refine(tile, x + SIDE * y, gap * (SIDE + 1), gap * (SIDE - 1), 2, gap);
            }
        }
    }
}

/* A record on a block's border heeds only its neighbours along that. */
static void fill_sides(cache_tile *tile, int gap)
{
    EACH_STRIDED (part, 0, PARTS * (tile->last[1] / gap + 1)) {
        const int y = part / PARTS * gap;
        const int columns = rough_columns(tile, y);
        for (int x = (y % (2 * gap) == 0 ? gap : 0) + part % PARTS * 2 * gap; x <= tile->last[0] && columns != 0;
             x += PARTS * 2 * gap) {
            const bool across = x % BLOCK != 0;
            if (within_columns(columns, x)) {
                refine(tile, x + SIDE * y, across ? gap : gap * SIDE, gap * SIDE, across && y % BLOCK != 0 ? 2 : 1,
                       gap);
            }
        }
    }
}

/* Of a row between two of the coarsest records. */
WK_INLINE void put_run(const cache_tile *tile, int x, int y, wk_irradiance *pixels)
{
    enum { FLOATS = sizeof(wk_irradiance) / sizeof(float) };
    const int count = wk_min(WIDEST_GAP, tile->film->width - tile->left - x);
    if (tile->work->rough[x / BLOCK + WK_CACHE_BLOCKS * (y / BLOCK)]) {
        COPY(pixels, tile->work->irradiances + x + (ptrdiff_t)SIDE * y, count);
        return;
    }
    GLOBAL const float *upper = (GLOBAL const float *)&tile->work->irradiances[x + SIDE * (y - y % WIDEST_GAP)];
    GLOBAL const float *lower = upper + (ptrdiff_t)FLOATS * SIDE * WIDEST_GAP;
    const float down = (float)(y % WIDEST_GAP) / WIDEST_GAP;
    float left[FLOATS];
    float slope[FLOATS];
    for (int number = 0; number < FLOATS; number++) {
        const int right = number + FLOATS * WIDEST_GAP;
        left[number] = upper[number] + (lower[number] - upper[number]) * down;
        slope[number] = (upper[right] + (lower[right] - upper[right]) * down - left[number]) * (1.0f / WIDEST_GAP);
    }
    for (int across = 0; across < count; across++) {
        for (int number = 0; number < FLOATS; number++) {
            ((GLOBAL float *)(pixels + across))[number] = left[number] + slope[number] * (float)across;
        }
    }
}

WK_INLINE void gather_into(cache_tile *tile, wk_irradiance *pixels)
{
    const wk_film *film = tile->film;
    for (int pass = 0; WIDEST_GAP >> (pass + 1) / 2 > 0; pass++) {
        const int gap = WIDEST_GAP >> (pass + 1) / 2;
        if (IS_FIRST_IN_GROUP) {
            tile->work->request_count = 0;
        }
        if (pass == 1) {
            find_rough_blocks(tile);
        }
        group_barrier();
        if (pass == 0) {
            request_coarsest(tile);
        } else if (pass % 2 != 0) {
            fill_centres(tile, gap);
        } else {
            fill_sides(tile, gap);
        }
        group_barrier();
        compute_records(tile);
        group_barrier();
    }
    EACH_STRIDED (y, 0, wk_min(WK_CACHE_SIDE, film->height - tile->top)) {
        for (int x = 0; x < wk_min(WK_CACHE_SIDE, film->width - tile->left); x += WIDEST_GAP) {
            put_run(tile, x, y, pixels + tile->left + x + (ptrdiff_t)film->width * (tile->top + y));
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
    tile.shafts = args->shafts != NULL ? &args->shafts[args->first + item] : NULL;
    tile.last[0] = wk_min(WK_CACHE_SIDE, (film->width - tile.left + BLOCK - 1) / BLOCK * BLOCK);
    tile.last[1] = wk_min(WK_CACHE_SIDE, (film->height - tile.top + BLOCK - 1) / BLOCK * BLOCK);
    if (film->in_haze != NULL) {
        measure_haze(&tile);
    }
    for (int which = film->on_solids != NULL ? 0 : 1; which < (film->in_haze != NULL ? 2 : 1); which++) {
        tile.haze = which == 1;
        gather_into(&tile, tile.haze ? film->in_haze : film->on_solids);
    }
}
