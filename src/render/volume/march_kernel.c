/* Rays from the camera: to the nearest solid, and through the fire and smoke in front of it. */
#include "render/surface/shading.h"
#include "render/volume/marcher.h"

#define EDGE_RAYS 16

typedef struct ray_result {
    march_result gas;
    real3 surface;
    real far;
    integer face;  /* 0 for none */
    integer hides; /* whether the solid hides the background */
} ray_result;

WK_INLINE void see_solids(const wk_shot *shot, const ray *eye, const pixel_lookup *where, ray_result *view)
{
    const ray_hit met = nearest_solid(&shot->stage, eye, splat(NO_HIT), EVERY_LANE, splat_integer(-1), true);
    EACH_DISTINCT (index, met.solid) {
        const integer shown = met.solid == index;
        integer face;
        view->surface = choose3(shown, opacity(shot, index, eye, &met, where, &face), view->surface);
        view->face = choose_integer(shown, face, view->face);
        view->hides |= shot->stage.surfaces[index].role == WK_MATTE ? shown : splat_integer(0);
    }
    view->far = met.distance;
    if (shot->fading > 0) {
        view->surface =
            times3(view->surface, exponential(-shot->fading * only_if(met.solid >= 0, met.distance * met.distance)));
    }
}

WK_INLINE void add_haze(const wk_shot *shot, const pixel_lookup *where, ray_result *view)
{
    real3 irradiance[2];
    read_irradiances(shot, shot->in_haze, where, view->face, irradiance);
    real3 *layer = shot->stage.cylinder ? &view->gas.emission : &view->gas.smoke;
    *layer = along3(*layer, irradiance[0], blend(view->gas.transmittance, splat(1.0f), irradiance[1].x));
}

/* The mean over `moments` times in the subframe; `when` shifts them all, from 0 to 1. */
static __attribute__((noinline)) march_result march_blurred(const wk_shot *shot, const ray *eye, real far, real jitter,
                                                            real when, int moments)
{
    march_result sum = {0};
    const real weight = splat(1.0f / (float)moments);
    for (int moment = 0; moment < moments; moment++) {
        const instant now = {true, (when + (float)moment) * weight};
        marcher walk = start_march(shot, eye, far, fraction(jitter + 0.618034f * (float)moment), now);
        march_until(shot, &walk, NO_HIT, now);
        sum.glow_moment += walk.sum.glow_moment * weight;
        sum.emission = along3(sum.emission, walk.sum.emission, weight);
        sum.smoke = along3(sum.smoke, walk.sum.smoke, weight);
        sum.transmittance += (walk.sum.transmittance - 1.0f) * weight;
        sum.depth = maximum(sum.depth, walk.sum.depth);
    }
    sum.transmittance = at_least(sum.transmittance + 1.0f, 0.0f);
    return sum;
}

static __attribute__((noinline)) march_result march(const wk_shot *shot, const ray *eye, real far, real jitter)
{
    marcher walk = start_march(shot, eye, far, jitter, AT_FRAME_TIME);
    march_until(shot, &walk, NO_HIT, AT_FRAME_TIME);
    return walk.sum;
}

/* Where the gas becomes half opaque. If it never does, the mean distance of its glow, unless a solid outshines that. */
WK_INLINE real depth_of(const wk_shot *shot, const ray_result *view)
{
    const march_result *gas = &view->gas;
    const real glow = gas->emission.x + gas->emission.y + gas->emission.z;
    const real solid = (view->surface.x + view->surface.y + view->surface.z) * gas->transmittance;
    const integer behind = (view->face != 0) & (gas->transmittance > 0.5f);
    const integer outshone = behind & ((glow <= solid) | (glow * shot->gain < FAINTEST_GLOW));
    const real of_glow = only_if(glow > 1e-20f, at_least(gas->glow_moment / at_least(glow, 1e-20f), WK_NEAREST_DEPTH));
    return choose(outshone, view->far, choose(gas->depth > 0.0f, gas->depth, of_glow));
}

WK_INLINE ray_result trace(const wk_shot *shot, const pixel_lookup *where, real x, real y, real jitter, real when,
                           int moments)
{
    ray_result view;
    view.gas = (march_result){zero3(), zero3(), splat(1.0f), splat(0.0f), splat(0.0f)};
    view.surface = zero3();
    view.face = view.hides = splat_integer(0);
    ray eye = camera_ray(shot, x, y);
    see_solids(shot, &eye, where, &view);
    if (shot->stage.medium.brick_count > 0) {
        view.gas = shot->blurred ? march_blurred(shot, &eye, view.far, jitter, when, moments)
                                 : march(shot, &eye, view.far, jitter);
    }
    if (shot->layers[WK_DEPTH_LAYER] != NULL) {
        view.gas.depth = depth_of(shot, &view);
    }
    if (shot->in_haze != NULL) {
        add_haze(shot, where, &view);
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

WK_INLINE void clear_layers(const wk_shot *shot, ptrdiff_t pixel)
{
    for (int layer = WK_EMISSION_LAYER; layer < WK_DEPTH_LAYER; layer++) {
        if (shot->layers[layer] != NULL) {
            get_lane(shot->layers[layer] + 3 * pixel, zero3(), 0);
        }
    }
}

WK_INLINE void add_to_layers(const wk_shot *shot, ptrdiff_t pixel, const ray_result *view, int lane, float weight)
{
    add_color(shot->layers[WK_EMISSION_LAYER], 3 * pixel, view->gas.emission, lane, weight);
    add_color(shot->layers[WK_SMOKE_LAYER], 3 * pixel, view->gas.smoke, lane, weight);
    add_color(shot->layers[WK_SOLID_LAYER], 3 * pixel, view->surface, lane, weight);
}

#if WK_ON_DEVICE
WK_INLINE void put_packet(const wk_shot *shot, int x, int y, const ray_result *view)
{
    const ptrdiff_t pixel = x + (ptrdiff_t)shot->width * y;
    const real3 light = all_light(view);
    ((GLOBAL quad *)shot->linear)[pixel] = (quad){light.x, light.y, light.z, 1.0f - view->gas.transmittance};
    shot->faces[pixel] = view->face;
    if (shot->distances != NULL) {
        shot->distances[pixel] = view->far;
    }
    if (shot->layers[WK_DEPTH_LAYER] != NULL) {
        shot->layers[WK_DEPTH_LAYER][pixel] = view->gas.depth;
    }
    clear_layers(shot, pixel);
    add_to_layers(shot, pixel, view, 0, 1);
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

WK_INLINE void put_packet(const wk_shot *shot, int left, int top, const ray_result *view)
{
    const real3 light = all_light(view);
    const int count = shot->width - left;
    quad pixels[WK_LANES];
    interleave((const real[4]){light.x, light.y, light.z, 1.0f - view->gas.transmittance}, pixels);
    for (int row = 0; row < PACKET_HEIGHT && top + row < shot->height; row++) {
        const ptrdiff_t pixel = left + (ptrdiff_t)shot->width * (top + row);
        const int lane = row * PACKET_WIDTH;
        put_row(shot->linear + 4 * pixel, pixels + lane, sizeof(quad), count);
        put_row(shot->faces + pixel, (const int32_t *)&view->face + lane, sizeof(int32_t), count);
        if (shot->distances != NULL) {
            put_row(shot->distances + pixel, (const float *)&view->far + lane, sizeof(float), count);
        }
        if (shot->layers[WK_DEPTH_LAYER] != NULL) {
            put_row(shot->layers[WK_DEPTH_LAYER] + pixel, (const float *)&view->gas.depth + lane, sizeof(float), count);
        }
        for (int column = 0; shot->layered && column < wk_min(count, PACKET_WIDTH); column++) {
            clear_layers(shot, pixel + column);
            add_to_layers(shot, pixel + column, view, lane + column, 1);
        }
    }
}

#endif

/* In pixels, without the right and the bottom. */
typedef struct patch {
    int left, top, right, bottom;
} patch;

static patch patch_of(const wk_shot *shot, int item)
{
    const int left = item % wk_patches_across(shot) * WK_PATCH_WIDTH;
    const int top = item / wk_patches_across(shot) * WK_PATCH_HEIGHT;
    return (patch){left, top, wk_min(left + WK_PATCH_WIDTH, shot->width), wk_min(top + WK_PATCH_HEIGHT, shot->height)};
}

WK_KERNEL(trace_patch, wk_shot, shot)
{
    const patch own = patch_of(shot, item);
    EACH_PACKET (column, row, own.left, own.top, own.right, own.bottom) {
        integer x = column + lane_numbers() % PACKET_WIDTH;
        integer y = row + lane_numbers() / PACKET_WIDTH;
        const pixel_lookup where = {x, y, false};
        ray_result view = trace(shot, &where, to_real(x) + 0.5f, to_real(y) + 0.5f, pixel_jitter(x, y),
                                pixel_jitter(y, x), shot->moments);
        put_packet(shot, column, row, &view);
    }
}

/* Whether the pixels from `left` up to `right` of a row, or their neighbours, show more than one face. */
static bool has_an_edge(const wk_shot *shot, int left, int right, int y)
{
    GLOBAL const int32_t *row = shot->faces + (ptrdiff_t)shot->width * y;
    GLOBAL const int32_t *above = row - (y > 0 ? shot->width : 0);
    GLOBAL const int32_t *below = row + (y + 1 < shot->height ? shot->width : 0);
    int differences = (row[wk_max(left - 1, 0)] ^ row[left]) | (row[wk_min(right, shot->width - 1)] ^ row[left]);
    for (int x = left; x < right; x++) {
        differences |= (row[x] ^ row[left]) | (above[x] ^ row[left]) | (below[x] ^ row[left]);
    }
    return differences != 0;
}

static void note_edge(const wk_shot *shot, ptrdiff_t pixel, const float distances[EDGE_RAYS])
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
    shot->distances[pixel] = -far;
    shot->edges[2 * pixel] = near;
    shot->edges[2 * pixel + 1] = (float)covered / EDGE_RAYS;
}

static void smooth_pixel(const wk_shot *shot, int x, int y)
{
    const ptrdiff_t pixel = x + (ptrdiff_t)shot->width * y;
    GLOBAL float *linear = shot->linear + 4 * pixel;
    float distances[EDGE_RAYS];
    *(GLOBAL quad *)linear = (quad){0, 0, 0, 0};
    clear_layers(shot, pixel);
    for (int first = 0; first < EDGE_RAYS; first += WK_LANES) {
        /* A lattice with one ray in every row and every column of the pixel. */
        integer number = lane_numbers() + first;
        const pixel_lookup where = {splat_integer(x), splat_integer(y), true};
        ray_result view =
            trace(shot, &where, (float)x + (to_real(number) + 0.5f) / EDGE_RAYS,
                  (float)y + (to_real(number * 7 % EDGE_RAYS) + 0.5f) / EDGE_RAYS,
                  (to_real(number * 3 % EDGE_RAYS) + 0.5f) / EDGE_RAYS,
                  (to_real(number * 5 % EDGE_RAYS) + 0.5f) / EDGE_RAYS, (shot->moments + EDGE_RAYS - 1) / EDGE_RAYS);
        store(distances + first, view.far);
        WK_EACH_LANE (lane) {
            add_color(linear, 0, all_light(&view), lane, 1.0f / EDGE_RAYS);
            linear[3] += (1.0f - LANE(view.gas.transmittance, lane)) / EDGE_RAYS;
            add_to_layers(shot, pixel, &view, lane, 1.0f / EDGE_RAYS);
        }
    }
    if (shot->distances != NULL) {
        note_edge(shot, pixel, distances);
    }
}

WK_KERNEL(antialias_patch, wk_shot, shot)
{
    const patch own = patch_of(shot, item);
    /* A thread takes a run of a row at a time, and most have no edge. */
    enum { RUN = WK_ON_DEVICE ? 1 : WK_PATCH_WIDTH, RUNS = WK_PATCH_WIDTH / RUN };
    EACH_STRIDED (run, 0, RUNS * (own.bottom - own.top)) {
        const int y = own.top + run / RUNS;
        const int left = own.left + run % RUNS * RUN;
        const int right = wk_min(left + RUN, own.right);
        const bool any = left < right && has_an_edge(shot, left, right, y);
        for (int x = left; x < right && any; x++) {
            if (has_an_edge(shot, x, x + 1, y)) {
                smooth_pixel(shot, x, y);
            }
        }
    }
}
