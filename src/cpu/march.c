/* Rays from the camera: to the nearest solid, and through the fire and smoke in front of it. */
#include "cpu/medium_rays.h"
#include "cpu/solid_rays.h"

#define OPAQUE 5e-4f /* the transmittance at which a ray stops */
#define EDGE_RAYS 16
#define MOTTLE_OCTAVES 4
#define PACKET_WIDTH (WK_LANES == 4 ? 2 : 4)

typedef struct seen {
    real3 emission, smoke, surface;
    real transmittance, depth;
    whole face; /* 0 for none */
} seen;

static ray camera_ray(const wk_shot *shot, real x, real y)
{
    const wk_camera *camera = &shot->camera;
    real3 aside = along3(times3(splat3(camera->right), x - 0.5f * (float)shot->width), splat3(camera->down),
                         y - 0.5f * (float)shot->height);
    if (camera->orthographic) {
        return (ray){plus3(splat3(camera->position), aside), splat3(camera->forward)};
    }
    return (ray){splat3(camera->position), unit3(plus3(splat3(camera->forward), aside))};
}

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

static real3 out_of_shape(const wk_shape *shape, real3 local)
{
    return along3(along3(times3(splat3(shape->axes[0]), local.x), splat3(shape->axes[1]), local.y),
                  splat3(shape->axes[2]), local.z);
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
    real3 point = along3(along3(eye->origin, eye->direction, distance), out_of_shape(shape, normal),
                         lift + (convex ? 0 : surface->carving));
    real3 color = splat3(surface->color);
    if (surface->mottle > 0) {
        real pixel = length3(splat3(shot->camera.right)) * (shot->camera.orthographic ? splat(1.0f) : distance);
        real3 mottle =
            mottle_at(surface, local, pixel / square_root(at_least(-dot3(normal, local_eye.direction), 1e-4f)));
        color = times3(color, clamped(1.0f + mottle.x, 0.05f, 2.0f));
        normal = unit3(along3(normal, make3(mottle.y, mottle.z, mottle.x), splat(0.6f)));
    }
    normal = out_of_shape(shape, normal);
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

WK_INLINE real3 sample3(const wk_medium *medium, int channel, const place *here)
{
    return make3(sample(medium, channel, here), sample(medium, channel + 1, here), sample(medium, channel + 2, here));
}

/* The temperature is interpolated before it becomes a colour, which keeps a flame's edge sharper than a voxel. */
WK_INLINE real3 emission_at(const wk_medium *medium, const spline *at, whole filled, real extinction,
                            real last_extinction)
{
    real3 emission = zero3();
    if (medium->tint != 0) {
        emission = make3(smooth_sample(medium, WK_TINT, at), smooth_sample(medium, WK_TINT + 1, at),
                         smooth_sample(medium, WK_TINT + 2, at));
    }
    real sooty = glowing_soot(last_extinction, extinction, medium->edge, medium->rim);
    whole glowing = filled & (sooty + medium->gas_glow > 0.0f);
    if (!any_lane(glowing)) {
        return emission;
    }
    real kelvin = smooth_sample(medium, WK_KELVIN, at) / glow_weight(medium, extinction);
    glowing &= kelvin > medium->glow_from_k;
    if (!any_lane(glowing)) {
        return emission;
    }
    real position = clamped(square_root(kelvin) * WK_GLOW_SPACING, 0.0f, WK_GLOW_ENTRIES - 1);
    whole entry = truncated(position);
    real glow[3];
    _Pragma("GCC unroll 3") for (int channel = 0; channel < 3; channel++)
    {
        real_pair pair = gather_pair(medium->glow[channel], entry);
        real emissivity = (1.0f - medium->albedo[channel]) * sooty + medium->gas_glow;
        glow[channel] = emissivity * blend(pair.low, pair.high, position - to_real(entry));
    }
    return choose3(glowing, plus3(emission, make3(glow[0], glow[1], glow[2])), emission);
}

/* Samples lie at whole steps from the camera, shifted by the pixel's jitter, whatever empty space is skipped. */
static void march(const wk_shot *shot, const ray *eye, real far, real jitter, seen *view)
{
    const wk_medium *medium = &shot->medium;
    const float step = shot->step;
    ray path = into_medium(medium, eye);
    stretch span = inside_box(&path, splat3(medium->low), splat3(medium->high), far * (1.0f / medium->voxel_size));
    whole active = span.near < span.far;
    real first = (to_real(floored(at_most(span.near / step, 2e9f) - jitter)) + 1.0f + jitter) * step;
    path.origin = along3(path.origin, path.direction, first);
    const real3 inverse = inverse3(path.direction);
    const bool lit = medium->albedo[0] + medium->albedo[1] + medium->albedo[2] > 0;
    seen sum = *view;
    real last_extinction = splat(0.0f);
    for (real count = splat(0.0f);;) {
        real distance = count * step;
        /* The last step counts only as far as the ray goes, or a solid would cut flames into slices. */
        real length = at_most(span.far - first - distance + 0.5f * step, step);
        active &= (length > 0.0f) & (sum.transmittance > OPAQUE);
        if (!any_lane(active)) {
            break;
        }
        place here = locate(medium, along3(path.origin, path.direction, distance), inverse, active);
        count += 1.0f + only_if(active & ~here.filled, to_real(truncated(clamped(here.clear / step, 0.0f, 1e6f))));
        if (!any_lane(here.filled)) {
            last_extinction = splat(0.0f);
            continue;
        }
        const spline at = spline_at(&here);
        real extinction = only_if(here.filled, smooth_sample(medium, WK_EXTINCTION, &at));
        real passed = exponential(-extinction * length);
        real weight =
            only_if(here.filled, sum.transmittance * mean_transmittance(extinction * length, passed) * length);
        sum.emission = along3(sum.emission, emission_at(medium, &at, here.filled, extinction, last_extinction), weight);
        last_extinction = extinction;
        if (lit && any_lane(extinction > 0.0f)) {
            sum.smoke = along3(sum.smoke, sample3(medium, WK_INCOMING, &here), weight * extinction);
        }
        whole was_clear = sum.transmittance > 0.5f;
        sum.transmittance *= passed;
        sum.depth = choose(was_clear & (sum.transmittance <= 0.5f), (first + distance) * medium->voxel_size, sum.depth);
    }
    *view = sum;
}

static seen trace(const wk_shot *shot, real x, real y, real jitter)
{
    seen view = {.transmittance = splat(1.0f)};
    ray eye = camera_ray(shot, x, y);
    real far = see_solids(shot, &eye, &view);
    if (shot->medium.brick_count > 0) {
        march(shot, &eye, far, jitter, &view);
    }
    view.depth = choose((view.face != 0) & (view.transmittance > 0.5f), far, view.depth);
    view.surface = times3(view.surface, view.transmittance);
    view.transmittance = only_if(view.face == 0, view.transmittance);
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
    for (int layer = WK_EMISSION_LAYER; layer <= WK_SMOKE_LAYER; layer++) {
        if (shot->layers[layer] != NULL) {
            memset(shot->layers[layer] + 3 * pixel, 0, 3 * sizeof(float));
        }
    }
}

WK_INLINE void add_to_pixel(const wk_shot *shot, ptrdiff_t pixel, const seen *view, int lane, float weight)
{
    add_color(shot->linear + 4 * pixel, plus3(plus3(view->emission, view->smoke), view->surface), lane, weight);
    shot->linear[4 * pixel + 3] += (1.0f - view->transmittance[lane]) * weight;
    if (shot->layers[WK_EMISSION_LAYER] != NULL) {
        add_color(shot->layers[WK_EMISSION_LAYER] + 3 * pixel, view->emission, lane, weight);
    }
    if (shot->layers[WK_SMOKE_LAYER] != NULL) {
        add_color(shot->layers[WK_SMOKE_LAYER] + 3 * pixel, view->smoke, lane, weight);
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
            seen view = trace(shot, to_real(x) + 0.5f, to_real(y) + 0.5f, pixel_jitter(x, y));
            WK_EACH_LANE (lane) {
                if (x[lane] >= shot->width || y[lane] >= shot->height) {
                    continue;
                }
                ptrdiff_t pixel = x[lane] + (ptrdiff_t)shot->width * y[lane];
                clear_pixel(shot, pixel);
                add_to_pixel(shot, pixel, &view, lane, 1);
                shot->faces[pixel] = (uint16_t)view.face[lane];
                if (shot->layers[WK_DEPTH_LAYER] != NULL) {
                    shot->layers[WK_DEPTH_LAYER][pixel] = view.depth[lane];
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
            for (int first = 0; first < EDGE_RAYS; first += WK_LANES) {
                /* A lattice with one ray in every row and every column of the pixel. */
                whole number = lane_numbers() + first;
                seen view = trace(shot, (float)x + (to_real(number) + 0.5f) / EDGE_RAYS,
                                  (float)y + (to_real(number * 7 % EDGE_RAYS) + 0.5f) / EDGE_RAYS,
                                  (to_real(number * 3 % EDGE_RAYS) + 0.5f) / EDGE_RAYS);
                WK_EACH_LANE (lane) {
                    add_to_pixel(shot, pixel, &view, lane, 1.0f / EDGE_RAYS);
                }
            }
        }
    }
}
