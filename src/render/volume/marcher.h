/* Ray marching (Perlin and Hoffert 1989) through the fire and smoke, which can pause at any distance. */
#ifndef WK_RENDER_VOLUME_MARCHER_H
#define WK_RENDER_VOLUME_MARCHER_H

#include "light/media/billows.h"
#include "light/media/mixture.h"
#include "light/sheet/crossing.h"
#include "render/packets.h"

#define OPAQUE 5e-4f        /* the transmittance at which a ray stops */
#define FAINTEST_GLOW 0.01f /* on the film; a flame that is fainter leaves the depth to the solid behind it */

typedef struct march_result {
    real3 emission, smoke;
    real transmittance, depth;
    real glow_moment; /* the sum of the emission's channels, times their distance */
} march_result;

/* Among several media, `path` is the ray in the world, `first` its jitter, and `length` and `count` are the metres to
 * its end and to where it has got. */
typedef struct marcher {
    ray path;   /* from the first sample */
    float step; /* voxels */
    real first, length, count, last_extinction;
    sheet_trail trail;
    integer active;
    march_result sum;
    uint32_t ahead; /* a mask of the media */
} marcher;

/* The temperature is interpolated before it becomes a colour, which keeps a flame's edge sharper than a voxel. */
WK_INLINE real3 emission_at(const wk_medium *medium, const spline *at, integer filled, const billowed *smoke,
                            real last_extinction)
{
    real3 emission = zero3();
    if (medium->tint != 0 && !medium->has_sheet) {
        emission = make3(smooth_sample(medium, WK_TINT, at), smooth_sample(medium, WK_TINT + 1, at),
                         smooth_sample(medium, WK_TINT + 2, at));
    }
    real sooty = glowing_soot(last_extinction, smoke->extinction, medium->edge, medium->rim);
    integer glowing = filled & (sooty + medium->gas_glow > 0.0f);
    if (!any_lane(glowing)) {
        return emission;
    }
    real kelvin = smooth_sample(medium, WK_KELVIN, at) / glow_weight(medium, smoke->smooth) * smoke->kelvin;
    glowing &= kelvin > medium->glow_from_k;
    if (!any_lane(glowing)) {
        return emission;
    }
    real position = clamped(square_root(kelvin) * WK_GLOW_SPACING, 0.0f, WK_GLOW_ENTRIES - 1);
    const real emissivity = medium->emissivity * sooty + medium->gas_glow;
    real glow[3];
    UNROLLED
    for (int channel = 0; channel < 3; channel++) {
        glow[channel] = emissivity * linear_at(medium->glow[channel], truncated(position), fraction(position));
    }
    return choose3(glowing, plus3(emission, make3(glow[0], glow[1], glow[2])), emission);
}

/* As the twelfth power of the temperature. Folds take the billows' place, which would mottle them. */
WK_INLINE real gain_of_sheet(const wk_medium *medium, const billowed *smoke)
{
    const real cube = smoke->kelvin * smoke->kelvin * smoke->kelvin;
    return blend((cube * cube) * (cube * cube), splat(1.0f), splat(fminf(medium->folds.strength, 1)));
}

/* In voxels, so many metres from the camera: no thinner than a pixel. */
WK_INLINE real sheet_width_at(const wk_film *film, const wk_medium *medium, real metres)
{
    const wk_camera *camera = &film->world.camera;
    const real pixel = (camera->orthographic ? splat(1.0f) : metres) * (camera->pixel / medium->voxel_size);
    return clamped(1.3f * pixel, medium->sheet_width, INNER_WIDTH);
}

/* Samples lie at whole steps from the camera, shifted by the pixel's jitter, whatever empty space is skipped. */
WK_INLINE marcher start_march_by(const wk_film *film, const ray *eye, real far, float step, real jitter, instant when)
{
    const wk_medium *medium = &film->world.medium;
    marcher walk = {.path = *eye, .step = step, .first = jitter, .length = far, .sum.transmittance = splat(1.0f)};
    if (film->world.media_count > 0) {
        walk.active = far > 0.0f;
        walk.ahead = EVERY_MEDIUM;
        return walk;
    }
    walk.path = path_at(&film->world, medium, eye, when);
    interval span = span_at(medium, &walk.path, far * (1.0f / medium->voxel_size), when);
    walk.active = span.near < span.far;
    walk.first = (to_real(floored(at_most(span.near / step, 2e9f) - jitter)) + 1.0f + jitter) * step;
    walk.length = span.far - walk.first;
    walk.path.origin = along3(walk.path.origin, walk.path.direction, walk.first);
    return walk;
}

WK_INLINE marcher start_march(const wk_film *film, const ray *eye, real far, real jitter, instant when)
{
    return start_march_by(film, eye, far, film->step, jitter, when);
}

WK_INLINE void add_emission(march_result *sum, real3 emission, real weight, real metres)
{
    sum->emission = along3(sum->emission, emission, weight);
    sum->glow_moment += (emission.x + emission.y + emission.z) * weight * metres;
}

WK_INLINE void attenuate(march_result *sum, real passed, real metres)
{
    const integer was_clear = sum->transmittance > 0.5f;
    sum->transmittance *= passed;
    sum->depth = choose(was_clear & (sum->transmittance <= 0.5f), metres, sum->depth);
}

/* Through the only medium. Takes the samples that are nearer than `pause` voxels past the first. */
WK_INLINE void march_to(const wk_film *film, marcher *walk, real pause, instant when, bool with_sheet)
{
    const wk_medium *medium = &film->world.medium;
    const float step = walk->step;
    const real3 inverse = inverse3(walk->path.direction);
    const bool lit = wk_scatters(medium);
    marcher state = *walk;
    for (;;) {
        real distance = state.count * step;
        /* The last step counts only as far as the ray goes, or a solid would cut flames into slices. */
        real length = at_most(state.length - distance + 0.5f * step, step);
        state.active &= (length > 0.0f) & (state.sum.transmittance > OPAQUE);
        integer going = state.active & (distance < pause);
        if (!any_lane(going)) {
            break;
        }
        const real3 point = along3(state.path.origin, state.path.direction, distance);
        real density;
        brick_point here = locate_at(&film->world, medium, point, inverse, going, when, &density);
        state.count += only_if(
            going, 1.0f + only_if(inverted(here.filled), to_real(truncated(clamped(here.clear / step, 0.0f, 1e6f)))));
        const integer nearby =
            integer_if(here.filled, gather_bytes(medium->nearby, here.node)) & (with_sheet ? ~0 : ~BY_SHEET);
        const integer by_sheet = (nearby & BY_SHEET) != 0;
        lose_trail(&state.trail, going & inverted(by_sheet));
        here.filled = nearby != 0;
        if (!any_lane(here.filled)) {
            state.last_extinction = only_if(inverted(going), state.last_extinction);
            continue;
        }
        const spline at = spline_at(&here);
        const billowed smoke = smoke_at(medium, &here, &at);
        const real extinction = only_if(here.filled, smoke.extinction);
        length = when.blurred ? length * density : length;
        real passed = exponential(-extinction * length);
        real weight =
            only_if(here.filled, state.sum.transmittance * mean_transmittance(extinction * length, passed) * length);
        const integer may_glow = (nearby & WK_NEAR_GLOW) != 0;
        const real metres = (state.first + distance) * medium->voxel_size;
        if (any_lane(may_glow)) {
            add_emission(&state.sum, emission_at(medium, &at, may_glow, &smoke, state.last_extinction), weight,
                         only_if(here.filled, metres));
        }
        if (with_sheet && any_lane(by_sheet)) {
            add_emission(&state.sum,
                         sheet_emission(medium, &here, nearby, times3(state.path.direction, splat(step)),
                                        sheet_width_at(film, medium, metres), &state.trail),
                         weight * gain_of_sheet(medium, &smoke), only_if(here.filled, metres));
        }
        state.last_extinction = choose(going, extinction, state.last_extinction);
        if (lit && any_lane(extinction > 0.0f)) {
            state.sum.smoke =
                along3(state.sum.smoke, sample3(medium, WK_INCOMING, &here), weight * extinction * smoke.light);
        }
        attenuate(&state.sum, passed, metres);
    }
    *walk = state;
}

/* In the world, for the motion layer. `point` is in the medium's voxels. */
WK_INLINE real3 velocity_of_gas(const wk_film *film, const wk_medium *medium, const brick_point *here, real3 point)
{
    const real3 of_flow = along3(splat3(film->world.camera_velocity), sample3(medium, WK_SWEEP, here),
                                 splat(1 / medium->sweep_per_speed));
    return plus3(of_flow, along3(splat3(medium->motion.centre), transformed3(medium->motion.gradient, point),
                                 splat(medium->voxel_size)));
}

/* The sum of several media along a segment of a ray, per metre. */
typedef struct coefficients {
    real end, extinction;
    real3 emission, smoke;
    real3 momentum; /* the velocity times `mass`, if it is wanted */
    real mass;      /* the extinction and the glow */
} coefficients;

/* The step before this one's, which only a look with an edge needs. */
WK_INLINE real last_extinction_of(const wk_film *film, const wk_medium *medium, const medium_step *step, instant when)
{
    real density;
    const brick_point here = locate_at(&film->world, medium, along3(step->point, step->direction, splat(-film->step)),
                                       step->inverse, step->here.filled, when, &density);
    const spline at = spline_at(&here);
    return only_if(here.filled, smooth_sample(medium, WK_EXTINCTION, &at));
}

/* Among several media a ray keeps no trail, so it takes the step before this one again. */
WK_INLINE real3 sheet_of_step(const wk_film *film, const wk_medium *medium, const medium_step *step, integer active)
{
    const real3 along = times3(step->direction, splat(film->step));
    sheet_trail trail = {0};
    real3 emission = zero3();
    ROLLED
    for (int back = 1; back >= 0; back--) {
        const brick_point here = locate(medium, along3(step->here.point, along, splat((float)-back)), along, active);
        emission = sheet_emission(medium, &here, integer_if(here.filled, gather_bytes(medium->nearby, here.node)),
                                  along, sheet_width_at(film, medium, step->end), &trail);
    }
    return emission;
}

WK_INLINE void add_medium(const wk_film *film, const wk_medium *medium, const medium_step *step, instant when,
                          bool with_velocity, coefficients *sum)
{
    const integer nearby = integer_if(step->here.filled, gather_bytes(medium->nearby, step->here.node));
    if (!any_lane(nearby != 0)) {
        return;
    }
    const spline at = spline_at(&step->here);
    const real per_metre = only_if(nearby != 0, step->density / medium->voxel_size);
    const billowed smoke = smoke_at(medium, &step->here, &at);
    const real extinction = only_if(nearby != 0, smoke.extinction);
    const integer may_glow = (nearby & WK_NEAR_GLOW) != 0;
    real3 emission = zero3();
    if (any_lane(may_glow)) {
        const real last = medium->edge > 0 ? last_extinction_of(film, medium, step, when) : extinction;
        emission = times3(emission_at(medium, &at, may_glow, &smoke, last), per_metre);
    }
    if (any_lane((nearby & BY_SHEET) != 0)) {
        emission = along3(emission, sheet_of_step(film, medium, step, (nearby & BY_SHEET) != 0),
                          per_metre * gain_of_sheet(medium, &smoke));
    }
    sum->extinction += extinction * per_metre;
    sum->emission = plus3(sum->emission, emission);
    if (wk_scatters(medium) && any_lane(extinction > 0.0f)) {
        sum->smoke =
            along3(sum->smoke, sample3(medium, WK_INCOMING, &step->here), extinction * per_metre * smoke.light);
    }
    if (with_velocity) {
        const real mass = extinction * per_metre + film->gain * largest3(emission);
        sum->momentum = along3(sum->momentum, velocity_of_gas(film, medium, &step->here, step->point), mass);
        sum->mass += mass;
    }
}

/* Takes the next segment through several media, as far as it is nearer than `pause` metres, and returns it. */
WK_SELDOM coefficients march_one_segment(const wk_film *film, marcher *walk, float pause, instant when,
                                         bool with_velocity)
{
    const integer going = walk->active & (walk->count < pause);
    const uint32_t ahead = walk->ahead;
    coefficients sum = {.end = at_most(walk->length, pause)};
    walk->ahead = 0;
    for (int index = 0; index < film->world.media_count; index++) {
        if ((ahead & BIT_OF_MEDIUM(index)) != 0) {
            const wk_medium *medium = &film->world.media[index];
            const medium_step step =
                step_at(&film->world, medium, &walk->path, walk->count, film->step, walk->first, going, when);
            walk->ahead |= any_lane(walk->active & (step.end < NO_HIT)) ? BIT_OF_MEDIUM(index) : 0;
            sum.end = minimum(sum.end, step.end);
            if (any_lane(step.here.filled)) {
                add_medium(film, medium, &step, when, with_velocity, &sum);
            }
        }
    }
    sum.end = surely_past(walk->count, sum.end);
    const integer filled = going & (sum.extinction + largest3(sum.emission) > 0.0f);
    if (any_lane(filled)) {
        const real length = only_if(filled, sum.end - walk->count);
        const real middle = only_if(filled, walk->count + 0.5f * length);
        const real passed = exponential(-sum.extinction * length);
        const real weight = walk->sum.transmittance * mean_transmittance(sum.extinction * length, passed) * length;
        add_emission(&walk->sum, sum.emission, weight, middle);
        walk->sum.smoke = along3(walk->sum.smoke, sum.smoke, weight);
        attenuate(&walk->sum, passed, middle);
    }
    walk->count = choose(going, sum.end, walk->count);
    walk->active &= (walk->count < walk->length) & (walk->sum.transmittance > OPAQUE);
    return sum;
}

WK_SELDOM void march_through_several(const wk_film *film, marcher *walk, float until, instant when)
{
    while (any_lane(walk->active & (walk->count < until))) {
        march_one_segment(film, walk, until, when, false);
    }
}

/* Takes what is nearer than so many metres. `when` is the instant that the march was started at. */
WK_INLINE void march_until(const wk_film *film, marcher *walk, float until, instant when)
{
    if (film->world.media_count > 0) {
        march_through_several(film, walk, until, when);
    } else {
        march_to(film, walk, until / film->world.medium.voxel_size - walk->first, when, true);
    }
}

#endif
