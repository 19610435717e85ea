/* A background that pales toward the horizon, where the eye looks through the most air. An item is a row. */
#include "render/packets.h"

#define HAZE_HEIGHT 0.22f /* the sine of the angle over which it fades to a third */

WK_KERNEL(paint_sky, wk_sky_args, args)
{
    const wk_film *film = args->film;
    EACH_VECTOR_IN (left, 0, film->width) {
        const ray eye = camera_ray(film, to_real(lane_numbers() + left) + 0.5f, splat((float)item + 0.5f));
        const real3 color = blend3(splat3(film->background), splat3(args->horizon),
                                   exponential(at_least(eye.direction.z, 0.0f) * (-1 / HAZE_HEIGHT)));
        for (int lane = 0; lane < wk_min(WK_LANES, film->width - left); lane++) {
            get_lane(args->plate + 3 * (left + lane + (ptrdiff_t)film->width * item), color, lane);
        }
    }
}
