/* Min's gather, for a row of pixels: a weighted mean of the volume photons near each ray, and the surface photons near
 * its end. Both go into the pixel's irradiance, and the picture is then traced with no gas in it. */
#include "light/photons/stencil.h"
#include "light/solids/rays.h"
#include "render/volume/marcher.h"

typedef struct cylinder_sum {
    const wk_cylinder_args *args;
    wk_cylinder cylinder;
    float point[3], normal[3];
    float sum[3];
    int count;
    int waiting; /* photons whose weights are yet to be found, a vector at a time */
    real along, square;
    const float *powers[WK_LANES];
} cylinder_sum;

static void weigh_waiting(cylinder_sum *own)
{
    const wk_cylinder_args *args = own->args;
    const real weights = exponential(-args->k1 * own->along * own->along -
                                     0.5f * args->k2 * logarithm(at_least(own->square, args->nearest * args->nearest)));
    for (int lane = 0; lane < own->waiting; lane++) {
        for (int channel = 0; channel < 3; channel++) {
            own->sum[channel] += weights[lane] * own->powers[lane][channel];
        }
    }
    own->count += own->waiting;
    own->waiting = 0;
}

static void take_from_air(void *context, const wk_stored_photon *begin, const wk_stored_photon *end)
{
    cylinder_sum *own = context;
    for (const wk_stored_photon *photon = begin; photon < end; photon++) {
        float along = 0;
        float square = 0;
        if (wk_in_cylinder(&own->cylinder, photon->position, &along, &square)) {
            own->along[own->waiting] = along;
            own->square[own->waiting] = square;
            own->powers[own->waiting++] = photon->power;
        }
        if (own->waiting == WK_LANES) {
            weigh_waiting(own);
        }
    }
}

/* Only those that face the same way, and so none from the other side of a wall. */
static void take_from_solid(void *context, const wk_stored_photon *begin, const wk_stored_photon *end)
{
    cylinder_sum *own = context;
    for (const wk_stored_photon *photon = begin; photon < end; photon++) {
        float square = 0;
        float facing = 0;
        for (int axis = 0; axis < 3; axis++) {
            square += (photon->position[axis] - own->point[axis]) * (photon->position[axis] - own->point[axis]);
            facing += photon->way[axis] * own->normal[axis];
        }
        for (int channel = 0; channel < 3 && square <= own->args->radius * own->args->radius && facing > 0.5f;
             channel++) {
            own->sum[channel] += photon->power[channel];
        }
    }
}

static void gather_pixel(const wk_cylinder_args *args, const ray *eye, const ray_hit *met, const surface_point *end,
                         int lane, ptrdiff_t pixel)
{
    cylinder_sum own = {.args = args, .cylinder = {.length = met->distance[lane], .radius = args->radius}};
    get_lane(own.cylinder.origin, eye->origin, lane);
    get_lane(own.cylinder.direction, eye->direction, lane);
    wk_slide_stencil(&args->in_air[wk_dominant_axis(own.cylinder.direction)], &own.cylinder, take_from_air, &own);
    weigh_waiting(&own);
    const float mean = 1 / (float)wk_max(own.count, 1);
    args->shot->in_haze[pixel] = (wk_irradiance){{own.sum[0] * mean, own.sum[1] * mean, own.sum[2] * mean}, {1, 0, 0}};
    if (args->shot->on_solids == NULL) {
        return;
    }
    own = (cylinder_sum){.args = args};
    get_lane(own.point, end->point, lane);
    get_lane(own.normal, end->normal, lane);
    if (met->solid[lane] >= 0) {
        wk_visit_ball(args->on_solids, own.point, args->radius, take_from_solid, &own);
    }
    const float per_area = 1 / (WK_PI_F * args->radius * args->radius);
    args->shot->on_solids[pixel] =
        (wk_irradiance){.light = {own.sum[0] * per_area, own.sum[1] * per_area, own.sum[2] * per_area}};
}

WK_KERNEL(gather_cylinders, wk_cylinder_args, args)
{
    const wk_shot *shot = args->shot;
    for (int left = 0; left < shot->width; left += WK_LANES) {
        const ray eye = camera_ray(shot, to_real(lane_numbers() + left) + 0.5f, splat((float)item + 0.5f));
        const ray_hit met =
            nearest_solid(&shot->stage, &eye, splat(NO_HIT), splat_integer(-1), splat_integer(-1), true);
        const surface_point end = stance_at(&shot->stage, &eye, &met);
        for (int lane = 0; lane < wk_min(WK_LANES, shot->width - left); lane++) {
            gather_pixel(args, &eye, &met, &end, lane, left + lane + (ptrdiff_t)shot->width * item);
        }
    }
}
