/* Rays from the camera: to the nearest solid, and through the fire and smoke in front of it. */
#include "render/surface/shading.h"
#include "render/volume/marcher.h"

#define EDGE_RAYS 16

typedef struct ray_result {
    march_result gas;
    real3 surface;
    real far;
    integer surface_id; /* 0 for none */
    integer hides;      /* whether the solid hides the background */
} ray_result;

WK_INLINE void shade_solids(const wk_film *film, const ray *eye, const pixel_lookup *where, ray_result *view)
{
    const ray_hit hit = nearest_solid(&film->world, eye, splat(NO_HIT), EVERY_LANE, splat_integer(-1), true);
    EACH_DISTINCT (index, hit.solid) {
        const integer shown = hit.solid == index;
        integer surface_id;
        view->surface = choose3(shown, shade_solid(film, index, eye, &hit, where, &surface_id), view->surface);
        view->surface_id = choose_integer(shown, surface_id, view->surface_id);
        view->hides |= film->world.surfaces[index].role == WK_MATTE ? shown : splat_integer(0);
    }
    view->far = hit.distance;
    if (film->fading > 0) {
        view->surface =
            times3(view->surface, exponential(-film->fading * only_if(hit.solid >= 0, hit.distance * hit.distance)));
    }
}

WK_INLINE void add_haze(const wk_film *film, const pixel_lookup *where, ray_result *view)
{
    real3 irradiance[2];
    read_irradiances(film, film->in_haze, where, view->surface_id, irradiance);
    real3 *layer = film->world.cylinder ? &view->gas.emission : &view->gas.smoke;
    *layer = along3(*layer, irradiance[0], blend(view->gas.transmittance, splat(1.0f), irradiance[1].x));
}

/* The mean over `time_samples` times in the subframe; `when` shifts them all, from 0 to 1. */
static __attribute__((noinline)) march_result march_blurred(const wk_film *film, const ray *eye, real far, real jitter,
                                                            real when, int time_samples)
{
    march_result sum = {0};
    const real weight = splat(1.0f / (float)time_samples);
    for (int index = 0; index < time_samples; index++) {
        const instant now = {true, (when + (float)index) * weight};
        marcher walk = start_march(film, eye, far, fraction(jitter + 0.618034f * (float)index), now);
        march_until(film, &walk, NO_HIT, now);
        sum.glow_moment += walk.sum.glow_moment * weight;
        sum.emission = along3(sum.emission, walk.sum.emission, weight);
        sum.smoke = along3(sum.smoke, walk.sum.smoke, weight);
        sum.transmittance += (walk.sum.transmittance - 1.0f) * weight;
        sum.depth = maximum(sum.depth, walk.sum.depth);
    }
    sum.transmittance = at_least(sum.transmittance + 1.0f, 0.0f);
    return sum;
}

static __attribute__((noinline)) march_result march(const wk_film *film, const ray *eye, real far, real jitter)
{
    marcher walk = start_march(film, eye, far, jitter, AT_FRAME_TIME);
    march_until(film, &walk, NO_HIT, AT_FRAME_TIME);
    return walk.sum;
}

/* Where the gas becomes half opaque. If it never does, the mean distance of its glow, unless a solid outshines that. */
WK_INLINE real depth_of(const wk_film *film, const ray_result *view)
{
    const march_result *gas = &view->gas;
    const real glow = gas->emission.x + gas->emission.y + gas->emission.z;
    const real solid = (view->surface.x + view->surface.y + view->surface.z) * gas->transmittance;
    const integer behind = (view->surface_id != 0) & (gas->transmittance > 0.5f);
    const integer outshone = behind & ((glow <= solid) | (glow * film->gain < FAINTEST_GLOW));
    const real of_glow = only_if(glow > 1e-20f, at_least(gas->glow_moment / at_least(glow, 1e-20f), WK_NEAREST_DEPTH));
    return choose(outshone, view->far, choose(gas->depth > 0.0f, gas->depth, of_glow));
}

WK_INLINE ray_result trace(const wk_film *film, const pixel_lookup *where, real x, real y, real jitter, real when,
                           int time_samples)
{
    ray_result view;
    view.gas = (march_result){zero3(), zero3(), splat(1.0f), splat(0.0f), splat(0.0f)};
    view.surface = zero3();
    view.surface_id = view.hides = splat_integer(0);
    ray eye = camera_ray(film, x, y);
    shade_solids(film, &eye, where, &view);
    if (film->world.medium.brick_count > 0) {
        view.gas = film->blurred ? march_blurred(film, &eye, view.far, jitter, when, time_samples)
                                 : march(film, &eye, view.far, jitter);
    }
    if (film->layers[WK_DEPTH_LAYER] != NULL) {
        view.gas.depth = depth_of(film, &view);
    }
    if (film->in_haze != NULL) {
        add_haze(film, where, &view);
    }
    view.surface = times3(view.surface, view.gas.transmittance);
    view.gas.transmittance = only_if(inverted(view.hides), view.gas.transmittance);
    return view;
}

WK_INLINE real3 all_light(const ray_result *view)
{
    return plus3(plus3(view->gas.emission, view->gas.smoke), view->surface);
}

/* `pixels` may be NULL. */
WK_INLINE void add_color(GLOBAL float *pixels, ptrdiff_t first, real3 color, int lane, float weight)
{
    if (pixels != NULL) {
        pixels[first] += LANE(color.x, lane) * weight;
        pixels[first + 1] += LANE(color.y, lane) * weight;
        pixels[first + 2] += LANE(color.z, lane) * weight;
    }
}

WK_INLINE void clear_layers(const wk_film *film, ptrdiff_t pixel)
{
    for (int layer = WK_EMISSION_LAYER; layer < WK_DEPTH_LAYER; layer++) {
        if (film->layers[layer] != NULL) {
            get_lane(film->layers[layer] + 3 * pixel, zero3(), 0);
        }
    }
}

WK_INLINE void add_to_layers(const wk_film *film, ptrdiff_t pixel, const ray_result *view, int lane, float weight)
{
    add_color(film->layers[WK_EMISSION_LAYER], 3 * pixel, view->gas.emission, lane, weight);
    add_color(film->layers[WK_SMOKE_LAYER], 3 * pixel, view->gas.smoke, lane, weight);
    add_color(film->layers[WK_SOLID_LAYER], 3 * pixel, view->surface, lane, weight);
}

#if WK_ON_DEVICE
WK_INLINE void put_packet(const wk_film *film, int x, int y, const ray_result *view)
{
    const ptrdiff_t pixel = x + (ptrdiff_t)film->width * y;
    const real3 light = all_light(view);
    ((GLOBAL quad *)film->linear)[pixel] = (quad){light.x, light.y, light.z, 1.0f - view->gas.transmittance};
    film->surface_ids[pixel] = view->surface_id;
    if (film->distances != NULL) {
        film->distances[pixel] = view->far;
    }
    if (film->layers[WK_DEPTH_LAYER] != NULL) {
        film->layers[WK_DEPTH_LAYER][pixel] = view->gas.depth;
    }
    clear_layers(film, pixel);
    add_to_layers(film, pixel, view, 0, 1);
}
#else
/* A row of a packet, or as much of it as the picture has. */
WK_INLINE void put_row(void *to, const void *from, size_t size, int count)
{
    if (count >= PACKET_WIDTH) {
        memcpy(to, from, size * PACKET_WIDTH);
    } else {
        memcpy(to, from, size * (size_t)count);
    }
}

WK_INLINE void put_packet(const wk_film *film, int left, int top, const ray_result *view)
{
    const real3 light = all_light(view);
    const int count = film->width - left;
    quad pixels[WK_LANES];
    interleave((const real[4]){light.x, light.y, light.z, 1.0f - view->gas.transmittance}, pixels);
    for (int row = 0; row < PACKET_HEIGHT && top + row < film->height; row++) {
        const ptrdiff_t pixel = left + (ptrdiff_t)film->width * (top + row);
        const int lane = row * PACKET_WIDTH;
        put_row(film->linear + 4 * pixel, pixels + lane, sizeof(quad), count);
        put_row(film->surface_ids + pixel, (const int32_t *)&view->surface_id + lane, sizeof(int32_t), count);
        if (film->distances != NULL) {
            put_row(film->distances + pixel, (const float *)&view->far + lane, sizeof(float), count);
        }
        if (film->layers[WK_DEPTH_LAYER] != NULL) {
            put_row(film->layers[WK_DEPTH_LAYER] + pixel, (const float *)&view->gas.depth + lane, sizeof(float), count);
        }
        for (int column = 0; film->layered && column < wk_min(count, PACKET_WIDTH); column++) {
            clear_layers(film, pixel + column);
            add_to_layers(film, pixel + column, view, lane + column, 1);
        }
    }
}

#endif

/* In pixels, without the right and the bottom. */
typedef struct bucket {
    int left, top, right, bottom;
} bucket;

static bucket bucket_of(const wk_film *film, int item)
{
    const int left = item % wk_buckets_across(film) * WK_BUCKET_WIDTH;
    const int top = item / wk_buckets_across(film) * WK_BUCKET_HEIGHT;
    return (bucket){left, top, wk_min(left + WK_BUCKET_WIDTH, film->width),
                    wk_min(top + WK_BUCKET_HEIGHT, film->height)};
}

WK_KERNEL(trace_bucket, wk_film, film)
{
    const bucket area = bucket_of(film, item);
    EACH_PACKET (column, row, area.left, area.top, area.right, area.bottom) {
        integer x = column + lane_numbers() % PACKET_WIDTH;
        integer y = row + lane_numbers() / PACKET_WIDTH;
        const pixel_lookup where = {x, y, false};
        ray_result view = trace(film, &where, to_real(x) + 0.5f, to_real(y) + 0.5f, pixel_jitter(x, y),
                                pixel_jitter(y, x), film->time_samples);
        put_packet(film, column, row, &view);
    }
}

/* Whether the pixels from `left` up to `right` of a row, or their neighbours, show more than one surface ID. */
static bool has_an_edge(const wk_film *film, int left, int right, int y)
{
    GLOBAL const int32_t *row = film->surface_ids + (ptrdiff_t)film->width * y;
    GLOBAL const int32_t *above = row - (y > 0 ? film->width : 0);
    GLOBAL const int32_t *below = row + (y + 1 < film->height ? film->width : 0);
    int differences = (row[wk_max(left - 1, 0)] ^ row[left]) | (row[wk_min(right, film->width - 1)] ^ row[left]);
    for (int x = left; x < right; x++) {
        differences |= (row[x] ^ row[left]) | (above[x] ^ row[left]) | (below[x] ^ row[left]);
    }
    return differences != 0;
}

static void note_edge(const wk_film *film, ptrdiff_t pixel, const float distances[EDGE_RAYS])
{
    float near = NO_HIT;
    float far = 0;
    for (int index = 0; index < EDGE_RAYS; index++) {
        near = fminf(near, distances[index]);
        far = fmaxf(far, distances[index]);
    }
    int covered = 0;
    for (int index = 0; index < EDGE_RAYS; index++) {
        covered += distances[index] <= fminf(0.5f * (near + far), 1.1f * near) ? 1 : 0;
    }
    film->distances[pixel] = -far;
    film->edges[2 * pixel] = near;
    film->edges[2 * pixel + 1] = (float)covered / EDGE_RAYS;
}

static void supersample(const wk_film *film, int x, int y)
{
    const ptrdiff_t pixel = x + (ptrdiff_t)film->width * y;
    GLOBAL float *linear = film->linear + 4 * pixel;
    float distances[EDGE_RAYS];
    *(GLOBAL quad *)linear = (quad){0, 0, 0, 0};
    clear_layers(film, pixel);
    for (int first = 0; first < EDGE_RAYS; first += WK_LANES) {
        /* A lattice with one ray in every row and every column of the pixel. */
        integer number = lane_numbers() + first;
        const pixel_lookup where = {splat_integer(x), splat_integer(y), true};
        ray_result view = trace(film, &where, (float)x + (to_real(number) + 0.5f) / EDGE_RAYS,
                                (float)y + (to_real(number * 7 % EDGE_RAYS) + 0.5f) / EDGE_RAYS,
                                (to_real(number * 3 % EDGE_RAYS) + 0.5f) / EDGE_RAYS,
                                (to_real(number * 5 % EDGE_RAYS) + 0.5f) / EDGE_RAYS,
                                (film->time_samples + EDGE_RAYS - 1) / EDGE_RAYS);
        store(distances + first, view.far);
        WK_EACH_LANE (lane) {
            add_color(linear, 0, all_light(&view), lane, 1.0f / EDGE_RAYS);
            linear[3] += (1.0f - LANE(view.gas.transmittance, lane)) / EDGE_RAYS;
            add_to_layers(film, pixel, &view, lane, 1.0f / EDGE_RAYS);
        }
    }
    if (film->distances != NULL) {
        note_edge(film, pixel, distances);
    }
}

WK_KERNEL(antialias_bucket, wk_film, film)
{
    const bucket area = bucket_of(film, item);
    /* A thread takes a run of a row at a time, and most have no edge. */
    enum { RUN = WK_ON_DEVICE ? 1 : WK_BUCKET_WIDTH, RUNS = WK_BUCKET_WIDTH / RUN };
    EACH_STRIDED (run, 0, RUNS * (area.bottom - area.top)) {
        const int y = area.top + run / RUNS;
        const int left = area.left + run % RUNS * RUN;
        const int right = wk_min(left + RUN, area.right);
        const bool any = left < right && has_an_edge(film, left, right, y);
        for (int x = left; x < right && any; x++) {
            if (has_an_edge(film, x, x + 1, y)) {
                supersample(film, x, y);
            }
        }
    }
}
