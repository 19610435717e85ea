/* Composites the particles' primitives over a packet of pixels, front to back.
 *
 * The picture already holds the gas and the solids. A primitive of colour c and alpha a, behind gas that gives the
 * light L and lets T through, is the same as one of colour T c + a L in front of it all. Primitives come in order of
 * distance, so each ray needs only to be marched on from the last one to learn L and T. */
#ifndef WK_RENDER_RASTER_COMPOSITE_H
#define WK_RENDER_RASTER_COMPOSITE_H

#include "render/raster/fragment.h"
#include "render/volume/cel_shading.h"

typedef struct packet {
    real3 light;      /* the particles' light */
    real glow;        /* the sum of its channels, from those that add */
    march_result gas; /* the gas's light in front of them, and their own transmittance and depth */
    real3 motion;     /* x and y, each times the weight, and the weight */
    real near, far;   /* solids */
    real near_share;
    real ribbon_time, ribbon_alpha; /* what blurred pieces have laid of the layer that they are making */
    marcher walk;
} packet;

static void open_packet(const wk_film *film, integer x, integer y, packet *state)
{
    *state = (packet){.gas.transmittance = splat(1.0f), .near = splat(NO_HIT), .far = splat(NO_HIT)};
    for (int lane = 0; lane < WK_LANES && film->distances != NULL; lane++) {
        const ptrdiff_t pixel = wk_pixel_index(LANE(x, lane), LANE(y, lane), film->width, film->height);
        const bool edge = film->distances[pixel] < 0;
        LANE(state->far, lane) = fabsf(film->distances[pixel]);
        LANE(state->near, lane) = edge ? film->edges[2 * pixel] : NO_HIT;
        LANE(state->near_share, lane) = edge ? film->edges[2 * pixel + 1] : 0;
    }
    if (film->world.medium.brick_count > 0) {
        const ray eye = camera_ray(film, to_real(x) + 0.5f, to_real(y) + 0.5f);
        state->walk = start_march(film, &eye, state->far, pixel_jitter(x, y), AT_FRAME_TIME);
    }
}

static void march_on(const wk_film *film, marcher *walk, float until)
{
    march_until(film, walk, until, AT_FRAME_TIME);
}

/* The weight, less what the solids hide. */
WK_INLINE real before_solids(const wk_film *film, const wk_primitive *primitive, fragment color, real weight,
                             const packet *state)
{
    if (film->distances != NULL && primitive->depth_bias > 0) {
        const float sharpness = 1 / (primitive->depth_bias + (primitive->kind == WK_BALL ? 0 : primitive->depth));
        const real front = color.distance - primitive->depth_bias;
        weight *= blend(eased(clamped((state->far - front) * sharpness, 0.0f, 1.0f)),
                        eased(clamped((state->near - front) * sharpness, 0.0f, 1.0f)), state->near_share);
    }
    return weight;
}

WK_SELDOM void add_to_slabs(const wk_film *film, const fragment_setup *setup, const fragment *color, real weight,
                            integer x, integer y)
{
    const float distance = wk_primitive_distance(setup->primitive);
    WK_FIND_LAST(index, film->deep.count, film->deep.ends[index - 1] < distance)
    const real alpha = setup->draw->blend == WK_ALPHA ? at_most(color->alpha, 1.0f) : splat(0.0f);
    const real presence = alpha + film->gain * largest3(color->light);
    for (unsigned left = lane_bits(weight > 0.0f); left != 0; left &= left - 1) {
        __attribute__((unused)) const int lane = first_lane(left);
        wk_slab *slab = wk_slabs_of(film, LANE(x, lane), LANE(y, lane)) + index;
        const float share = LANE(weight, lane) * (1 - slab->particles[3]);
        slab->particles[0] += share * LANE(color->light.x, lane);
        slab->particles[1] += share * LANE(color->light.y, lane);
        slab->particles[2] += share * LANE(color->light.z, lane);
        slab->particles[3] += share * LANE(alpha, lane);
        slab->moment += share * LANE(presence, lane) * LANE(color->distance, lane);
        slab->weight += share * LANE(presence, lane);
    }
}

WK_INLINE void blend_fragment(const wk_film *film, const fragment_setup *setup, fragment color, integer shown,
                              packet *state)
{
    const wk_primitive *primitive = setup->primitive;
    const real weight = before_solids(film, primitive, color, only_if(shown, state->gas.transmittance), state);
    const real hidden = setup->draw->blend == WK_ALPHA ? weight * at_most(color.alpha, 1.0f) : splat(0.0f);
    real beyond = splat(1.0f);
    if (film->world.medium.brick_count > 0) {
        if (any_lane(state->walk.active)) {
            march_on(film, &state->walk, wk_primitive_distance(primitive));
        }
        const march_result in_front = film->bands > 0 ? cel_shaded(film, state->walk.sum) : state->walk.sum;
        beyond = in_front.transmittance;
        state->gas.emission = along3(state->gas.emission, in_front.emission, hidden);
        state->gas.smoke = along3(state->gas.smoke, in_front.smoke, hidden);
    }
    state->light = choose3(shown, along3(state->light, color.light, weight * beyond), state->light);
    if (film->layers[WK_MOTION_LAYER] != NULL) {
        const real share = only_if(shown, beyond * maximum(hidden, weight * film->gain * largest3(color.light)));
        state->motion =
            along3(state->motion, make3(splat(primitive->motion[0]), splat(primitive->motion[1]), splat(1.0f)), share);
    }
    if (film->layers[WK_DEPTH_LAYER] != NULL && setup->draw->blend != WK_ALPHA) {
        const real glow = (color.light.x + color.light.y + color.light.z) * weight * beyond;
        state->glow += only_if(shown, glow);
        state->gas.glow_moment += only_if(shown, glow * color.distance);
    }
    state->gas.transmittance -= hidden;
    const integer closes = (hidden > 0.0f) & (state->gas.depth == 0.0f) & (state->gas.transmittance * beyond <= 0.5f);
    state->gas.depth = choose(closes, color.distance, state->gas.depth);
}

/* The pieces of a blurred ribbon pass over a pixel one after another, so their alphas add up, and none hides the next.
 * Once they have filled the shutter's time, they start another layer. Raises the alpha so that blending does that. */
static inline void join_ribbon(fragment *color, integer shown, packet *state)
{
    const real fits = clamped((1.0f - state->ribbon_time) / at_least(color->inside, 1e-9f), 0.0f, 1.0f);
    const real rest = (1.0f - fits) * color->alpha;
    const real joined = at_most(fits * color->alpha / at_least(1.0f - state->ribbon_alpha, 1e-6f), 1.0f);
    const real alpha = joined + rest - joined * rest;
    const integer starts = fits < 1.0f;
    state->ribbon_time =
        choose(shown, state->ribbon_time + color->inside - only_if(starts, splat(1.0f)), state->ribbon_time);
    state->ribbon_alpha = choose(shown, choose(starts, rest, state->ribbon_alpha + color->alpha), state->ribbon_alpha);
    color->light = times3(color->light, alpha / at_least(color->alpha, 1e-30f));
    color->alpha = alpha;
}

WK_INLINE void put_over(GLOBAL float *pixel, real3 front, real passed, int lane)
{
    pixel[0] = LANE(front.x, lane) + LANE(passed, lane) * pixel[0];
    pixel[1] = LANE(front.y, lane) + LANE(passed, lane) * pixel[1];
    pixel[2] = LANE(front.z, lane) + LANE(passed, lane) * pixel[2];
}

static void close_packet(const wk_film *film, integer x, integer y, const packet *state)
{
    const real3 layers[WK_DEPTH_LAYER] = {[WK_EMISSION_LAYER] = state->gas.emission,
                                          [WK_SMOKE_LAYER] = state->gas.smoke,
                                          [WK_PARTICLE_LAYER] = state->light};
    const real3 all = plus3(state->light, plus3(state->gas.emission, state->gas.smoke));
    const real passed = state->gas.transmittance;
    WK_EACH_LANE (lane) {
        if (LANE(x, lane) >= film->width || LANE(y, lane) >= film->height) {
            continue;
        }
        const ptrdiff_t pixel = LANE(x, lane) + (ptrdiff_t)film->width * LANE(y, lane);
        put_over(film->linear + 4 * pixel, all, passed, lane);
        film->linear[4 * pixel + 3] += (1 - LANE(passed, lane)) * (1 - film->linear[4 * pixel + 3]);
        for (int layer = 0; layer < WK_DEPTH_LAYER; layer++) {
            if (film->layers[layer] != NULL) {
                put_over(film->layers[layer] + 3 * pixel, layers[layer], passed, lane);
            }
        }
        if (film->layers[WK_MOTION_LAYER] != NULL && LANE(state->motion.z, lane) > 0) {
            GLOBAL float *motion = film->layers[WK_MOTION_LAYER] + 3 * pixel;
            const real3 behind = make3(splat(motion[0]), splat(motion[1]), splat(1.0f));
            get_lane(motion, mean_motion(along3(state->motion, behind, passed * motion[2])), lane);
        }
        GLOBAL float *depth = film->layers[WK_DEPTH_LAYER];
        if (depth != NULL && LANE(state->gas.depth, lane) > 0 &&
            (depth[pixel] == 0 || LANE(state->gas.depth, lane) < depth[pixel])) {
            depth[pixel] = LANE(state->gas.depth, lane);
        }
        /* As for the gas, a glow has a depth where nothing else has, or where it is most of what is seen. */
        GLOBAL const float *light = film->linear + 4 * pixel;
        const float glow = LANE(state->glow, lane);
        if (glow > 1e-20f &&
            (depth[pixel] == 0 || (2 * glow > light[0] + light[1] + light[2] && glow * film->gain >= FAINTEST_GLOW))) {
            depth[pixel] = LANE(state->gas.glow_moment, lane) / glow;
        }
    }
}

/* Whether the primitive's box holds the pixels, and they can still show more. */
WK_INLINE integer is_shown(const wk_primitive *primitive, integer x, integer y, bool opened, const packet *state)
{
    const integer inside =
        (x >= primitive->box[0]) & (x < primitive->box[2]) & (y >= primitive->box[1]) & (y < primitive->box[3]);
    return opened ? inside & (state->gas.transmittance > OPAQUE) : inside;
}

/* A packet is opened by the first primitive that shows in it. */
WK_INLINE void draw_packet(const wk_film *film, const fragment_setup *setup, integer x, integer y, integer shown,
                           bool *opened, packet *state)
{
    fragment color =
        setup->taps > 0 ? shade_blurred(setup, x, y) : shade_still(setup, to_real(x) + 0.5f, to_real(y) + 0.5f);
    shown &= color.alpha > 0.0f;
    if (!any_lane(shown)) {
        return;
    }
    if (!*opened) {
        open_packet(film, x, y, state);
        *opened = true;
    }
    if (setup->primitive->kind == WK_RIBBON_PIECE && setup->taps > 0 && setup->draw->blend == WK_ALPHA) {
        join_ribbon(&color, shown, state);
    }
    if (film->deep.slabs != NULL) {
        const fragment copy = color;
        add_to_slabs(film, setup, &copy,
                     before_solids(film, setup->primitive, color, only_if(shown, splat(1.0f)), state), x, y);
    } else {
        blend_fragment(film, setup, color, shown, state);
    }
}

#endif
