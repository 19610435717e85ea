/* Rays from the camera: to the nearest solid, and through the fire and smoke in front of it. */
#include "render/surface/shading.h"
#include "render/volume/cel_shading.h"
#include "render/volume/sparse_rays.h"

typedef struct ray_result {
    march_result gas;
    real3 surface;
    real far;
    integer surface_id; /* 0 for none */
    integer hides;      /* whether the solid hides the background */
} ray_result;

WK_INLINE void shade_solids(const wk_film *film, int set, integer entries, const pixel_lookup *where, ray_result *view)
{
    view->surface_id = gather_integer(film->surface_ids[set], entries);
    if (!any_lane(view->surface_id != 0)) {
        return;
    }
    const hit_lanes hit = load_hits(film->hits[set], entries);
    const integer solids = solid_of(view->surface_id);
    EACH_DISTINCT (index, solids) {
        const integer shown = solids == index;
        view->surface = choose3(shown, shade_solid(film, index, &hit, where, view->surface_id), view->surface);
        view->hides |= film->world.surfaces[index].role == WK_MATTE ? shown : splat_integer(0);
    }
    view->far = hit.distance;
    if (film->fading > 0) {
        view->surface =
            times3(view->surface, exponential(-film->fading * only_if(solids >= 0, hit.distance * hit.distance)));
    }
}

WK_INLINE void add_haze(const wk_film *film, const pixel_lookup *where, ray_result *view)
{
    real3 irradiance[2];
    read_irradiances(film, film->in_haze, where, view->surface_id, irradiance);
    real3 *layer = film->world.cylinder ? &view->gas.emission : &view->gas.smoke;
    *layer = along3(*layer, irradiance[0], blend(view->gas.transmittance, splat(1.0f), irradiance[1].x));
}

static __attribute__((noinline)) march_result march_at(const wk_film *film, const ray *eye, real far, real jitter,
                                                       real share)
{
    const instant now = {true, share};
    marcher walk = start_march(film, eye, far, jitter, now);
    march_until(film, &walk, NO_HIT, now);
    return walk.sum;
}

/* The mean over `time_samples` times in the subframe; `when` shifts them all, from 0 to 1. */
WK_INLINE march_result march_blurred(const wk_film *film, const ray *eye, real far, real jitter, real when,
                                     int time_samples)
{
    march_result sum = {0};
    const real weight = splat(1.0f / (float)time_samples);
    for (int index = 0; index < time_samples; index++) {
        const march_result found =
            march_at(film, eye, far, fraction(jitter + 0.618034f * (float)index), (when + (float)index) * weight);
        sum.glow_moment += found.glow_moment * weight;
        sum.emission = along3(sum.emission, found.emission, weight);
        sum.smoke = along3(sum.smoke, found.smoke, weight);
        sum.transmittance += (found.transmittance - 1.0f) * weight;
        sum.depth = maximum(sum.depth, found.depth);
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

WK_INLINE march_result march_adaptively(const wk_film *film, const ray *eye, const pixel_lookup *where, real far,
                                        real jitter)
{
    march_result known;
    const real need = interpolate_rays(film, eye, where->x, where->y, far, &known);
    const integer marched = need >= (float)WK_NEEDS_DEPTH;
    const integer unknown = need >= (float)WK_NEEDS_RAYS;
    if (!any_lane(marched)) {
        return known;
    }
    const march_result found = march(film, eye, only_if(marched, far), jitter);
    return (march_result){choose3(unknown, found.emission, known.emission), choose3(unknown, found.smoke, known.smoke),
                          choose(unknown, found.transmittance, known.transmittance),
                          choose(marched, found.depth, known.depth),
                          choose(unknown, found.glow_moment, known.glow_moment)};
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

/* `entries` are those of the G-buffer's edge rays if the pixels are `among`, and else of its pixels. */
WK_INLINE ray_result trace(const wk_film *film, const pixel_lookup *where, integer entries, ray eye, real jitter,
                           real when, int time_samples)
{
    ray_result view;
    view.gas = (march_result){zero3(), zero3(), splat(1.0f), splat(0.0f), splat(0.0f)};
    view.surface = zero3();
    view.surface_id = view.hides = splat_integer(0);
    view.far = splat(NO_HIT);
    if (film->world.surface_count > 0) {
        shade_solids(film, where->among ? 1 : 0, entries, where, &view);
    }
    if (film->smoke_rays != NULL) {
        view.gas = film->world.medium.coarse.cells != NULL
                       ? march_thin(film, &eye, where->x, where->y, view.far, jitter)
                       : march_adaptively(film, &eye, where, view.far, jitter);
    } else if (film->world.medium.brick_count > 0) {
        view.gas = film->blurred ? march_blurred(film, &eye, view.far, jitter, when, time_samples)
                                 : march(film, &eye, view.far, jitter);
    }
    if (film->layers[WK_DEPTH_LAYER] != NULL) {
        view.gas.depth = depth_of(film, &view);
    }
    if (film->bands > 0) {
        view.gas = cel_shaded(film, view.gas);
    }
    if (film->in_haze != NULL) {
        add_haze(film, where, &view);
    }
    const real clear = film->fog > 0 ? flushed(exponential(-film->fog * at_most(view.far, 1e20f))) : splat(1.0f);
    view.surface = times3(view.surface, view.gas.transmittance * clear);
    view.gas.transmittance *= choose(view.hides, 1.0f - clear, splat(1.0f));
    return view;
}

/* What goes in `linear`. */
WK_INLINE real3 all_light(const wk_film *film, const ray_result *view)
{
    return plus3(plus3(film->glow == NULL ? view->gas.emission : zero3(), view->gas.smoke), view->surface);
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
#define prefetch_solids(film, left, top)

WK_INLINE void put_packet(const wk_film *film, int x, int y, const ray_result *view)
{
    const ptrdiff_t pixel = x + (ptrdiff_t)film->width * y;
    const real3 light = all_light(film, view);
    ((GLOBAL quad *)film->linear)[pixel] = (quad){light.x, light.y, light.z, 1.0f - view->gas.transmittance};
    if (film->glow != NULL) {
        ((GLOBAL quad *)film->glow)[pixel] =
            (quad){view->gas.emission.x, view->gas.emission.y, view->gas.emission.z, 0};
    }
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
/* A bucket's rows are too short for the processor to foresee. */
WK_INLINE void prefetch_solids(const wk_film *film, int left, int top)
{
    for (int y = top; y < wk_min(top + PACKET_HEIGHT, film->height) && film->world.surface_count > 0; y++) {
        const ptrdiff_t pixel = left + (ptrdiff_t)film->width * y;
        __builtin_prefetch(film->surface_ids[0] + pixel);
        for (ptrdiff_t index = pixel; index < pixel + wk_min(PACKET_WIDTH, film->width - left); index++) {
            __builtin_prefetch(film->hits[0] + index);
            if (film->on_solids != NULL && index % 2 == 0) {
                __builtin_prefetch(film->on_solids + index);
            }
        }
    }
}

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
    const real3 light = all_light(film, view);
    const int count = film->width - left;
    quad pixels[WK_LANES];
    interleave((const real[4]){light.x, light.y, light.z, 1.0f - view->gas.transmittance}, pixels);
    quad glows[WK_LANES];
    interleave((const real[4]){view->gas.emission.x, view->gas.emission.y, view->gas.emission.z, splat(0.0f)}, glows);
    for (int row = 0; row < PACKET_HEIGHT && top + row < film->height; row++) {
        const ptrdiff_t pixel = left + (ptrdiff_t)film->width * (top + row);
        const int lane = row * PACKET_WIDTH;
        put_row(film->linear + 4 * pixel, pixels + lane, sizeof(quad), count);
        if (film->glow != NULL) {
            put_row(film->glow + 4 * pixel, glows + lane, sizeof(quad), count);
        }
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

WK_KERNEL(trace_bucket, wk_film, film)
{
    const bucket area = bucket_of(film, item);
    EACH_PACKET (column, row, area.left, area.top, area.right, area.bottom) {
        integer x = column + lane_numbers() % PACKET_WIDTH;
        integer y = row + lane_numbers() / PACKET_WIDTH;
        const pixel_lookup where = {x, y, false};
        prefetch_solids(film, column, row + PACKET_HEIGHT);
        ray_result view =
            trace(film, &where, pixel_numbers(film, x, y), camera_ray(film, to_real(x) + 0.5f, to_real(y) + 0.5f),
                  pixel_jitter(x, y), pixel_jitter(y, x), film->time_samples);
        put_packet(film, column, row, &view);
    }
}

static void note_edge(const wk_film *film, ptrdiff_t pixel, const float distances[WK_EDGE_RAYS])
{
    float near = NO_HIT;
    float far = 0;
    for (int index = 0; index < WK_EDGE_RAYS; index++) {
        near = fminf(near, distances[index]);
        far = fmaxf(far, distances[index]);
    }
    int covered = 0;
    for (int index = 0; index < WK_EDGE_RAYS; index++) {
        covered += distances[index] <= fminf(0.5f * (near + far), 1.1f * near) ? 1 : 0;
    }
    film->distances[pixel] = -far;
    film->edges[2 * pixel] = near;
    film->edges[2 * pixel + 1] = (float)covered / WK_EDGE_RAYS;
}

static void supersample(const wk_film *film, int edge)
{
    const int number = film->edge_pixels[edge];
    const ptrdiff_t pixel = number;
    const pixel_lookup where = {splat_integer(number % film->width), splat_integer(number / film->width), true};
    GLOBAL float *linear = film->linear + 4 * pixel;
    float distances[WK_EDGE_RAYS];
    *(GLOBAL quad *)linear = (quad){0, 0, 0, 0};
    if (film->glow != NULL) {
        ((GLOBAL quad *)film->glow)[pixel] = (quad){0, 0, 0, 0};
    }
    clear_layers(film, pixel);
    for (int first = 0; first < WK_EDGE_RAYS; first += WK_LANES) {
        const integer rays = lane_numbers() + first;
        ray_result view = trace(film, &where, rays + edge * WK_EDGE_RAYS, edge_ray(film, number, rays),
                                (to_real(rays * 3 % WK_EDGE_RAYS) + 0.5f) / WK_EDGE_RAYS,
                                (to_real(rays * 5 % WK_EDGE_RAYS) + 0.5f) / WK_EDGE_RAYS,
                                (film->time_samples + WK_EDGE_RAYS - 1) / WK_EDGE_RAYS);
        store(distances + first, view.far);
        WK_EACH_LANE (lane) {
            add_color(linear, 0, all_light(film, &view), lane, 1.0f / WK_EDGE_RAYS);
            add_color(film->glow, 4 * pixel, view.gas.emission, lane, 1.0f / WK_EDGE_RAYS);
            linear[3] += (1.0f - LANE(view.gas.transmittance, lane)) / WK_EDGE_RAYS;
            add_to_layers(film, pixel, &view, lane, 1.0f / WK_EDGE_RAYS);
        }
    }
    if (film->distances != NULL) {
        note_edge(film, pixel, distances);
    }
}

/* An item is WK_EDGES_AT_ONCE of the pixels on edges. */
WK_KERNEL(antialias_edges, wk_film, film)
{
    EACH_STRIDED (edge, item * WK_EDGES_AT_ONCE, wk_min((item + 1) * WK_EDGES_AT_ONCE, film->edge_count)) {
        supersample(film, edge);
    }
}
