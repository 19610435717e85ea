/* A camera ray's walk through the fire and smoke, which can pause at any distance. */
#ifndef WK_PASSES_MARCHER_H
#define WK_PASSES_MARCHER_H

#include "passes/medium_rays.h"

#define OPAQUE 5e-4f /* the transmittance at which a ray stops */

/* A vector's pixels lie in a block, and so do a crew's, in blocks of 32 threads. */
#define PACKET_WIDTH (WK_LANES == 1 ? 1 : WK_LANES == 4 ? 2 : 4)
#define PACKET_HEIGHT (WK_LANES / PACKET_WIDTH)
#define CREW_WIDTH (WK_ON_DEVICE ? 16 : PACKET_WIDTH)
#define CREW_HEIGHT (WK_CREW * WK_LANES / CREW_WIDTH)
#define MEMBER_X ((MEMBER & 7) | (MEMBER >> 2 & 8))
#define MEMBER_Y ((MEMBER >> 3 & 3) | (MEMBER >> 4 & 4))
#define EACH_PACKET(column, row, left, top, right, bottom) \
    for (int row = (top) + MEMBER_Y; (row) < (bottom); (row) += CREW_HEIGHT) \
        for (int column = (left) + MEMBER_X; (column) < (right); (column) += CREW_WIDTH)

typedef struct gathered {
    real3 emission, smoke;
    real transmittance, depth;
} gathered;

typedef struct marcher {
    ray path; /* from the first sample */
    real first, length, count, last_extinction;
    whole active;
    gathered sum;
} marcher;

WK_INLINE ray camera_ray(const wk_shot *shot, real x, real y)
{
    const wk_camera *camera = &shot->camera;
    real3 aside = along3(times3(splat3(camera->right), x - 0.5f * (float)shot->width), splat3(camera->down),
                         y - 0.5f * (float)shot->height);
    if (camera->orthographic) {
        return (ray){plus3(splat3(camera->position), aside), splat3(camera->forward)};
    }
    return (ray){splat3(camera->position), unit3(plus3(splat3(camera->forward), aside))};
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
    UNROLLED
    for (int channel = 0; channel < 3; channel++) {
        real_pair pair = gather_pair(medium->glow[channel], entry);
        real emissivity = (1.0f - medium->albedo[channel]) * sooty + medium->gas_glow;
        glow[channel] = emissivity * blend(pair.low, pair.high, position - to_real(entry));
    }
    return choose3(glowing, plus3(emission, make3(glow[0], glow[1], glow[2])), emission);
}

/* Samples lie at whole steps from the camera, shifted by the pixel's jitter, whatever empty space is skipped. */
WK_INLINE marcher start_march(const wk_shot *shot, const ray *eye, real far, real jitter)
{
    const wk_medium *medium = &shot->medium;
    marcher walk = {.path = into_medium(medium, eye), .sum.transmittance = splat(1.0f)};
    stretch span = inside_box(&walk.path, splat3(medium->low), splat3(medium->high), far * (1.0f / medium->voxel_size));
    walk.active = span.near < span.far;
    walk.first = (to_real(floored(at_most(span.near / shot->step, 2e9f) - jitter)) + 1.0f + jitter) * shot->step;
    walk.length = span.far - walk.first;
    walk.path.origin = along3(walk.path.origin, walk.path.direction, walk.first);
    return walk;
}

/* Takes the samples that are nearer than `pause` voxels past the first. If `blurred`, it sees the gas where it is at
 * `when`, from -0.5 as the shutter opens to 0.5. */
WK_INLINE void march_to(const wk_shot *shot, marcher *walk, real pause, bool blurred, real when)
{
    const wk_medium *medium = &shot->medium;
    const float step = shot->step;
    const real3 inverse = inverse3(walk->path.direction);
    const bool lit = medium->albedo[0] + medium->albedo[1] + medium->albedo[2] > 0;
    marcher own = *walk;
    for (;;) {
        real distance = own.count * step;
        /* The last step counts only as far as the ray goes, or a solid would cut flames into slices. */
        real length = at_most(own.length - distance + 0.5f * step, step);
        own.active &= (length > 0.0f) & (own.sum.transmittance > OPAQUE);
        whole going = own.active & (distance < pause);
        if (!any_lane(going)) {
            break;
        }
        const real3 point = along3(own.path.origin, own.path.direction, distance);
        place here = locate(medium, point, inverse, going);
        own.count += only_if(
            going, 1.0f + only_if(inverted(here.filled), to_real(truncated(clamped(here.clear / step, 0.0f, 1e6f)))));
        if (blurred && any_lane(here.filled)) {
            here = locate(medium, along3(point, sample3(medium, WK_SWEEP, &here), -when), inverse, here.filled);
        }
        const whole nearby = whole_if(here.filled, gather_bytes(medium->nearby, here.node));
        here.filled = nearby != 0;
        if (!any_lane(here.filled)) {
            own.last_extinction = only_if(inverted(going), own.last_extinction);
            continue;
        }
        const spline at = spline_at(&here);
        real extinction = only_if(here.filled, smooth_sample(medium, WK_EXTINCTION, &at));
        real passed = exponential(-extinction * length);
        real weight =
            only_if(here.filled, own.sum.transmittance * mean_transmittance(extinction * length, passed) * length);
        const whole may_glow = (nearby & WK_NEAR_GLOW) != 0;
        if (any_lane(may_glow)) {
            own.sum.emission =
                along3(own.sum.emission, emission_at(medium, &at, may_glow, extinction, own.last_extinction), weight);
        }
        own.last_extinction = choose(going, extinction, own.last_extinction);
        if (lit && any_lane(extinction > 0.0f)) {
            own.sum.smoke = along3(own.sum.smoke, sample3(medium, WK_INCOMING, &here), weight * extinction);
        }
        whole was_clear = own.sum.transmittance > 0.5f;
        own.sum.transmittance *= passed;
        own.sum.depth = choose(was_clear & (own.sum.transmittance <= 0.5f), (own.first + distance) * medium->voxel_size,
                               own.sum.depth);
    }
    *walk = own;
}

/* The same, for those that are nearer than so many metres. */
WK_INLINE void march_until(const wk_shot *shot, marcher *walk, float until, bool blurred, real when)
{
    march_to(shot, walk, until / shot->medium.voxel_size - walk->first, blurred, when);
}

WK_INLINE void march_one_step(const wk_shot *shot, marcher *walk)
{
    march_to(shot, walk, (walk->count + 0.5f) * shot->step, false, splat(0.0f));
}

#endif
