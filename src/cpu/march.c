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
    return surface->shape.type == WK_PLANE ? splat3((const float[3]){0, 0, 1}) : unit3(sum);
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
    real3 normal = normal_at(surface, local, 0.25f * lift);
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
        real3 arriving = product3(splat3(lamp->intensity), lamp_transmittance(depth, splat3(shot->medium.albedo)));
        sum = along3(sum, arriving, irradiance * (1.0f / KERNEL_PI));
    }
    return product3(color, sum);
}

/* Returns the distance to the nearest solid. */
static real see_solids(const wk_shot *shot, const ray *eye, seen *view)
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
static gathered march_blurred(const wk_shot *shot, const ray *eye, real far, real jitter, real when, int moments)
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

static gathered march(const wk_shot *shot, const ray *eye, real far, real jitter)
{
    marcher walk = start_march(shot, eye, far, jitter);
    march_until(shot, &walk, NO_HIT, false, splat(0.0f));
    return walk.sum;
}

static seen trace(const wk_shot *shot, real x, real y, real jitter, real when, int moments)
{
    seen view = {.gas.transmittance = splat(1.0f)};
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

WK_INLINE void clear_pixel(const wk_shot *shot, ptrdiff_t pixel)
{
    memset(shot->linear + 4 * pixel, 0, 4 * sizeof(float));
    for (int layer = WK_EMISSION_LAYER; layer < WK_DEPTH_LAYER; layer++) {
        if (shot->layers[layer] != NULL) {
            memset(shot->layers[layer] + 3 * pixel, 0, 3 * sizeof(float));
        }
    }
}

WK_INLINE void add_to_pixel(const wk_shot *shot, ptrdiff_t pixel, const seen *view, int lane, float weight)
{
    add_color(shot->linear + 4 * pixel, plus3(plus3(view->gas.emission, view->gas.smoke), view->surface), lane, weight);
    shot->linear[4 * pixel + 3] += (1.0f - view->gas.transmittance[lane]) * weight;
    if (shot->layers[WK_EMISSION_LAYER] != NULL) {
        add_color(shot->layers[WK_EMISSION_LAYER] + 3 * pixel, view->gas.emission, lane, weight);
    }
    if (shot->layers[WK_SMOKE_LAYER] != NULL) {
        add_color(shot->layers[WK_SMOKE_LAYER] + 3 * pixel, view->gas.smoke, lane, weight);
    }
}

void WK_PASS(trace_patch)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_shot *shot = job;
    const int left = item % wk_patches(shot->width) * WK_PATCH;
    const int top = item / wk_patches(shot->width) * WK_PATCH;
    for (int row = top; row < wk_min(top + WK_PATCH, shot->height); row += WK_LANES / PACKET_WIDTH) {
        for (int column = left; column < wk_min(left + WK_PATCH, shot->width); column += PACKET_WIDTH) {
            whole x = column + lane_numbers() % PACKET_WIDTH;
            whole y = row + lane_numbers() / PACKET_WIDTH;
            seen view = trace(shot, to_real(x) + 0.5f, to_real(y) + 0.5f, pixel_jitter(x, y), pixel_jitter(y, x),
                              shot->moments);
            WK_EACH_LANE (lane) {
                if (x[lane] >= shot->width || y[lane] >= shot->height) {
                    continue;
                }
                ptrdiff_t pixel = x[lane] + (ptrdiff_t)shot->width * y[lane];
                clear_pixel(shot, pixel);
                add_to_pixel(shot, pixel, &view, lane, 1);
                shot->faces[pixel] = (uint16_t)view.face[lane];
                if (shot->distances != NULL) {
                    shot->distances[pixel] = view.far[lane];
                }
                if (shot->layers[WK_DEPTH_LAYER] != NULL) {
                    shot->layers[WK_DEPTH_LAYER][pixel] = view.gas.depth[lane];
                }
            }
        }
    }
}

static bool on_an_edge(const wk_shot *shot, int x, int y)
{
    const uint16_t *face = shot->faces + x + (ptrdiff_t)shot->width * y;
    return (x > 0 && face[-1] != *face) || (x + 1 < shot->width && face[1] != *face) ||
           (y > 0 && face[-shot->width] != *face) || (y + 1 < shot->height && face[shot->width] != *face);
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

void WK_PASS(smooth_patch)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_shot *shot = job;
    const int left = item % wk_patches(shot->width) * WK_PATCH;
    const int top = item / wk_patches(shot->width) * WK_PATCH;
    for (int y = top; y < wk_min(top + WK_PATCH, shot->height); y++) {
        for (int x = left; x < wk_min(left + WK_PATCH, shot->width); x++) {
            if (!on_an_edge(shot, x, y)) {
                continue;
            }
            ptrdiff_t pixel = x + (ptrdiff_t)shot->width * y;
            clear_pixel(shot, pixel);
            float distances[EDGE_RAYS];
            for (int first = 0; first < EDGE_RAYS; first += WK_LANES) {
                /* A lattice with one ray in every row and every column of the pixel. */
                whole number = lane_numbers() + first;
                seen view = trace(shot, (float)x + (to_real(number) + 0.5f) / EDGE_RAYS,
                                  (float)y + (to_real(number * 7 % EDGE_RAYS) + 0.5f) / EDGE_RAYS,
                                  (to_real(number * 3 % EDGE_RAYS) + 0.5f) / EDGE_RAYS,
                                  (to_real(number * 5 % EDGE_RAYS) + 0.5f) / EDGE_RAYS, 1);
                store(distances + first, view.far);
                WK_EACH_LANE (lane) {
                    add_to_pixel(shot, pixel, &view, lane, 1.0f / EDGE_RAYS);
                }
            }
            if (shot->distances != NULL) {
                note_edge(shot, pixel, distances);
            }
        }
    }
}
