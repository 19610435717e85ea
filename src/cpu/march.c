/* Rays from the camera: to the nearest solid, and through the fire and smoke in front of it. */
#include "cpu/marcher.h"
#include "cpu/solid_rays.h"

#define EDGE_RAYS 16
#define MOTTLE_OCTAVES 4

typedef struct seen {
    gathered gas;
    real3 surface;
    real far;
    whole face; /* 0 for none */
} seen;

/* From four points at the corners of a tetrahedron. */
static real3 normal_at(const wk_surface *surface, real3 point, real reach)
{
    static const float corners[4][3] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    real3 sum = zero3();
    for (int corner = 0; corner < 4; corner++) {
        sum = along3(sum, splat3(corners[corner]),
                     carved_distance(surface, along3(point, splat3(corners[corner]), reach)));
    }
    return unit3(sum);
}

/* Features fade out as they shrink to the `footprint` of a pixel, in metres, where they would glitter. */
static real3 mottle_at(const wk_surface *surface, real3 local, real footprint)
{
    real3 point = unstretched(&surface->shape, local);
    real blur = footprint * length3(splat3(surface->noise.layers[0].to_lattice[0]));
    real3 sum = zero3();
    float weight = 0.7f * surface->mottle;
    for (int octave = 0; octave < MOTTLE_OCTAVES; octave++) {
        real3 noise = layer_noise(&surface->noise.layers[octave % WK_NOISE_LAYERS], point);
        sum = along3(sum, noise, weight / (1.0f + 4.0f * blur * blur));
        point = times3(point, splat(2.3f));
        blur *= 2.3f;
        weight *= 0.8f;
    }
    return sum;
}

/* A matte surface of colour c under irradiance E and ambient light A shows c (E / pi + A). */
static real3 shade(const wk_shot *shot, const wk_surface *surface, const ray *eye, real distance, whole active,
                   whole *side)
{
    const wk_shape *shape = &surface->shape;
    ray local_eye = into_shape(shape, eye);
    const bool convex = shape->type != WK_TORUS; /* or flat: either way it cannot shadow its own lit side */
    real lift = 4.0f * touching_distance(shape, length3(local_eye.origin) + distance);
    real3 local = along3(local_eye.origin, local_eye.direction, distance - lift);
    real3 normal =
        shape->type == WK_PLANE ? splat3((const float[3]){0, 0, 1}) : normal_at(surface, local, 0.25f * lift);
    if (surface->mottle == 0) {
        *side = choose_whole(absolute(normal.z) > 0.7f, splat_whole(2), (absolute(normal.y) > 0.999f) & 1);
    }
    real3 point = along3(along3(eye->origin, eye->direction, distance), combined3(shape->axes, normal),
                         lift + (convex ? 0 : surface->carving));
    real3 color = splat3(surface->color);
    if (surface->mottle > 0) {
        real pixel = length3(splat3(shot->camera.right)) * (shot->camera.orthographic ? splat(1.0f) : distance);
        real3 mottle =
            mottle_at(surface, local, pixel / square_root(at_least(-dot3(normal, local_eye.direction), 1e-4f)));
        color = times3(color, clamped(1.0f + mottle.x, 0.05f, 2.0f));
        normal = unit3(along3(normal, make3(mottle.y, mottle.z, mottle.x), splat(0.6f)));
    }
    normal = combined3(shape->axes, normal);
    real3 sum = splat3(shot->ambient);
    for (const wk_lamp *lamp = shot->lamps; lamp < shot->lamps + shot->lamp_count; lamp++) {
        lamplight light = light_from(shot, lamp, point, active, convex ? surface : NULL);
        real irradiance = light.strength * at_least(dot3(normal, light.toward.direction), 0.0f);
        /* A shadow cast from afar needs less detail than smoke's on itself. */
        real depth =
            optical_depth(shot, &light.toward, light.distance, 2 * shot->shadow_step, active & (irradiance > 0.0f));
        real3 arriving = splat3(lamp->intensity);
        if (any_lane(depth > 0.0f)) {
            arriving = product3(arriving, lamp_transmittance(depth, splat3(shot->medium.albedo)));
        }
        sum = along3(sum, arriving, irradiance * (1.0f / KERNEL_PI));
    }
    return product3(color, sum);
}

/* Returns the distance to the nearest solid. */
WK_INLINE real see_solids(const wk_shot *shot, const ray *eye, seen *view)
{
    real nearest = splat(NO_HIT);
    whole which = splat_whole(-1);
    for (int index = 0; index < shot->surface_count; index++) {
        whole near = may_meet(&shot->surfaces[index], eye, nearest, splat(0.0f));
        if (!any_lane(near)) {
            continue;
        }
        real distance = choose(near, hit_surface(&shot->surfaces[index], eye, nearest), splat(NO_HIT));
        which = choose_whole(distance < nearest, splat_whole(index), which);
        nearest = minimum(distance, nearest);
    }
    for (whole left = which >= 0; any_lane(left);) {
        int index = which[__builtin_ctz(lane_bits(left))];
        whole shown = which == index;
        whole side = splat_whole(0);
        real3 light = shade(shot, &shot->surfaces[index], eye, only_if(shown, nearest), shown, &side);
        view->surface = choose3(shown, light, view->surface);
        view->face = choose_whole(shown, 1 + 3 * index + side, view->face);
        left &= ~shown;
    }
    return nearest;
}

/* The mean over `moments` times while the shutter is open; `when` shifts them all, from 0 to 1. */
static __attribute__((noinline)) gathered march_blurred(const wk_shot *shot, const ray *eye, real far, real jitter,
                                                        real when, int moments)
{
    gathered sum = {0};
    const real weight = splat(1.0f / (float)moments);
    for (int moment = 0; moment < moments; moment++) {
        real shifted = jitter + 0.618034f * (float)moment;
        marcher walk = start_march(shot, eye, far, shifted - to_real(truncated(shifted)));
        march_until(shot, &walk, NO_HIT, true, (when + (float)moment) * weight - 0.5f);
        sum.emission = along3(sum.emission, walk.sum.emission, weight);
        sum.smoke = along3(sum.smoke, walk.sum.smoke, weight);
        sum.transmittance += (walk.sum.transmittance - 1.0f) * weight;
        sum.depth = maximum(sum.depth, walk.sum.depth);
    }
    sum.transmittance = at_least(sum.transmittance + 1.0f, 0.0f);
    return sum;
}

static __attribute__((noinline)) gathered march(const wk_shot *shot, const ray *eye, real far, real jitter)
{
    marcher walk = start_march(shot, eye, far, jitter);
    march_until(shot, &walk, NO_HIT, false, splat(0.0f));
    return walk.sum;
}

WK_INLINE seen trace(const wk_shot *shot, real x, real y, real jitter, real when, int moments)
{
    seen view;
    view.gas = (gathered){zero3(), zero3(), splat(1.0f), splat(0.0f)};
    view.surface = zero3();
    view.face = splat_whole(0);
    ray eye = camera_ray(shot, x, y);
    view.far = see_solids(shot, &eye, &view);
    if (shot->medium.brick_count > 0) {
        view.gas = shot->medium.sweep_per_speed > 0 ? march_blurred(shot, &eye, view.far, jitter, when, moments)
                                                    : march(shot, &eye, view.far, jitter);
    }
    view.gas.depth = choose((view.face != 0) & (view.gas.transmittance > 0.5f), view.far, view.gas.depth);
    view.surface = times3(view.surface, view.gas.transmittance);
    view.gas.transmittance = only_if(view.face == 0, view.gas.transmittance);
    return view;
}

WK_INLINE void add_color(float *to, real3 color, int lane, float weight)
{
    to[0] += color.x[lane] * weight;
    to[1] += color.y[lane] * weight;
    to[2] += color.z[lane] * weight;
}

WK_INLINE void clear_layers(const wk_shot *shot, ptrdiff_t pixel)
{
    for (int layer = WK_EMISSION_LAYER; layer < WK_DEPTH_LAYER; layer++) {
        if (shot->layers[layer] != NULL) {
            memset(shot->layers[layer] + 3 * pixel, 0, 3 * sizeof(float));
        }
    }
}

WK_INLINE void add_to_layers(const wk_shot *shot, ptrdiff_t pixel, const seen *view, int lane, float weight)
{
    if (shot->layers[WK_EMISSION_LAYER] != NULL) {
        add_color(shot->layers[WK_EMISSION_LAYER] + 3 * pixel, view->gas.emission, lane, weight);
    }
    if (shot->layers[WK_SMOKE_LAYER] != NULL) {
        add_color(shot->layers[WK_SMOKE_LAYER] + 3 * pixel, view->gas.smoke, lane, weight);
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

WK_INLINE void put_packet(const wk_shot *shot, int left, int top, const seen *view)
{
    typedef uint16_t faces __attribute__((vector_size(2 * WK_LANES)));
    const faces face = __builtin_convertvector(view->face, faces);
    const real3 light = plus3(plus3(view->gas.emission, view->gas.smoke), view->surface);
    const int count = shot->width - left;
    quad pixels[WK_LANES];
    interleave((const real[4]){light.x, light.y, light.z, 1.0f - view->gas.transmittance}, pixels);
    for (int row = 0; row < PACKET_HEIGHT && top + row < shot->height; row++) {
        const ptrdiff_t pixel = left + (ptrdiff_t)shot->width * (top + row);
        const int lane = row * PACKET_WIDTH;
        put_row(shot->linear + 4 * pixel, pixels + lane, sizeof(quad), count);
        put_row(shot->faces + pixel, (const uint16_t *)&face + lane, sizeof(uint16_t), count);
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

void WK_PASS(trace_patch)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_shot *shot = job;
    const patch own = patch_of(shot, item);
    for (int row = own.top; row < own.bottom; row += PACKET_HEIGHT) {
        for (int column = own.left; column < own.right; column += PACKET_WIDTH) {
            whole x = column + lane_numbers() % PACKET_WIDTH;
            whole y = row + lane_numbers() / PACKET_WIDTH;
            seen view = trace(shot, to_real(x) + 0.5f, to_real(y) + 0.5f, pixel_jitter(x, y), pixel_jitter(y, x),
                              shot->moments);
            put_packet(shot, column, row, &view);
        }
    }
}

/* Whether the pixels from `left` up to `right` of a row, or their neighbours, show more than one face. */
static bool has_an_edge(const wk_shot *shot, int left, int right, int y)
{
    const uint16_t *row = shot->faces + (ptrdiff_t)shot->width * y;
    const uint16_t *above = row - (y > 0 ? shot->width : 0);
    const uint16_t *below = row + (y + 1 < shot->height ? shot->width : 0);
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
    float *linear = memset(shot->linear + 4 * pixel, 0, 4 * sizeof(float));
    float distances[EDGE_RAYS];
    clear_layers(shot, pixel);
    for (int first = 0; first < EDGE_RAYS; first += WK_LANES) {
        /* A lattice with one ray in every row and every column of the pixel. */
        whole number = lane_numbers() + first;
        seen view = trace(shot, (float)x + (to_real(number) + 0.5f) / EDGE_RAYS,
                          (float)y + (to_real(number * 7 % EDGE_RAYS) + 0.5f) / EDGE_RAYS,
                          (to_real(number * 3 % EDGE_RAYS) + 0.5f) / EDGE_RAYS,
                          (to_real(number * 5 % EDGE_RAYS) + 0.5f) / EDGE_RAYS, 1);
        store(distances + first, view.far);
        WK_EACH_LANE (lane) {
            add_color(linear, plus3(plus3(view.gas.emission, view.gas.smoke), view.surface), lane, 1.0f / EDGE_RAYS);
            linear[3] += (1.0f - view.gas.transmittance[lane]) / EDGE_RAYS;
            add_to_layers(shot, pixel, &view, lane, 1.0f / EDGE_RAYS);
        }
    }
    if (shot->distances != NULL) {
        note_edge(shot, pixel, distances);
    }
}

void WK_PASS(smooth_patch)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_shot *shot = job;
    const patch own = patch_of(shot, item);
    for (int y = own.top; y < own.bottom; y++) {
        const bool any = has_an_edge(shot, own.left, own.right, y);
        for (int x = own.left; x < own.right && any; x++) {
            if (has_an_edge(shot, x, x + 1, y)) {
                smooth_pixel(shot, x, y);
            }
        }
    }
}
