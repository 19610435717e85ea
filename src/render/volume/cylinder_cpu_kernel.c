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

static void weigh_waiting(cylinder_sum *gather)
{
    const wk_cylinder_args *args = gather->args;
    const real weights =
        exponential(-args->k1 * gather->along * gather->along -
                    0.5f * args->k2 * logarithm(at_least(gather->square, args->nearest * args->nearest)));
    for (int lane = 0; lane < gather->waiting; lane++) {
        for (int channel = 0; channel < 3; channel++) {
            gather->sum[channel] += weights[lane] * gather->powers[lane][channel];
        }
    }
    gather->count += gather->waiting;
    gather->waiting = 0;
}

static void take_from_air(void *context, const wk_stored_photon *begin, const wk_stored_photon *end)
{
    cylinder_sum *gather = context;
    for (const wk_stored_photon *photon = begin; photon < end; photon++) {
        float along = 0;
        float square = 0;
        if (wk_in_cylinder(&gather->cylinder, photon->position, &along, &square)) {
            gather->along[gather->waiting] = along;
            gather->square[gather->waiting] = square;
            gather->powers[gather->waiting++] = photon->power;
        }
        if (gather->waiting == WK_LANES) {
            weigh_waiting(gather);
        }
    }
}

/* Only those that face the same way, and so none from the other side of a wall. */
static void take_from_solid(void *context, const wk_stored_photon *begin, const wk_stored_photon *end)
{
    cylinder_sum *gather = context;
    for (const wk_stored_photon *photon = begin; photon < end; photon++) {
        float square = 0;
        float facing = 0;
        for (int axis = 0; axis < 3; axis++) {
            square += (photon->position[axis] - gather->point[axis]) * (photon->position[axis] - gather->point[axis]);
            facing += photon->direction[axis] * gather->normal[axis];
        }
        for (int channel = 0; channel < 3 && square <= gather->args->radius * gather->args->radius && facing > 0.5f;
             channel++) {
            gather->sum[channel] += photon->power[channel];
        }
    }
}

static void gather_pixel(const wk_cylinder_args *args, const ray *eye, const ray_hit *hit, const surface_point *end,
                         int lane, ptrdiff_t pixel)
{
    cylinder_sum gather = {.args = args, .cylinder = {.length = hit->distance[lane], .radius = args->radius}};
    get_lane(gather.cylinder.origin, eye->origin, lane);
    get_lane(gather.cylinder.direction, eye->direction, lane);
    wk_slide_stencil(&args->in_air[wk_dominant_axis(gather.cylinder.direction)], &gather.cylinder, take_from_air,
                     &gather);
    weigh_waiting(&gather);
    const float mean = 1 / (float)wk_max(gather.count, 1);
    args->film->in_haze[pixel] =
        (wk_irradiance){{gather.sum[0] * mean, gather.sum[1] * mean, gather.sum[2] * mean}, {1, 0, 0}};
    if (args->film->on_solids == NULL) {
        return;
    }
    gather = (cylinder_sum){.args = args};
    get_lane(gather.point, end->point, lane);
    get_lane(gather.normal, end->normal, lane);
    if (hit->solid[lane] >= 0) {
        wk_visit_ball(args->on_solids, gather.point, args->radius, take_from_solid, &gather);
    }
    const float per_area = 1 / (WK_PI_F * args->radius * args->radius);
    args->film->on_solids[pixel] =
        (wk_irradiance){.light = {gather.sum[0] * per_area, gather.sum[1] * per_area, gather.sum[2] * per_area}};
}

WK_KERNEL(gather_cylinders, wk_cylinder_args, args)
{
    const wk_film *film = args->film;
    for (int left = 0; left < film->width; left += WK_LANES) {
        const ray eye = camera_ray(film, to_real(lane_numbers() + left) + 0.5f, splat((float)item + 0.5f));
        const ray_hit hit =
            nearest_solid(&film->world, &eye, splat(NO_HIT), splat_integer(-1), splat_integer(-1), true);
        const surface_point end = surface_point_at(&film->world, &eye, &hit);
        for (int lane = 0; lane < wk_min(WK_LANES, film->width - left); lane++) {
            gather_pixel(args, &eye, &hit, &end, lane, left + lane + (ptrdiff_t)film->width * item);
        }
    }
}
