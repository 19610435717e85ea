/* The gas of a deep picture: each ray is marched from the end of one slab to that of the next. */
#include "render/volume/cel_shading.h"

/* An item is a bucket of the band. */
WK_KERNEL(trace_slabs, wk_film, film)
{
    const bucket area = bucket_of(film, item + film->deep.top / WK_BUCKET_HEIGHT * wk_buckets_across(film));
    EACH_PACKET (column, row, area.left, area.top, area.right, area.bottom) {
        const integer x = column + lane_numbers() % PACKET_WIDTH;
        const integer y = row + lane_numbers() / PACKET_WIDTH;
        const ray eye = camera_ray(film, to_real(x) + 0.5f, to_real(y) + 0.5f);
        marcher walk = start_march(film, &eye, distance_to_solid(film, x, y), pixel_jitter(x, y), AT_FRAME_TIME);
        for (int index = 0; index < film->deep.count; index++) {
            march_until(film, &walk, film->deep.ends[index], AT_FRAME_TIME);
            const march_result gas = film->bands > 0 ? cel_shaded(film, walk.sum) : walk.sum;
            for (unsigned left = lane_bits((x < film->width) & (y < film->height)); left != 0; left &= left - 1) {
                __attribute__((unused)) const int lane = first_lane(left);
                wk_slab *slab = wk_slabs_of(film, LANE(x, lane), LANE(y, lane)) + index;
                get_lane(slab->light, plus3(gas.emission, gas.smoke), lane);
                slab->transmittance = LANE(gas.transmittance, lane);
            }
        }
    }
}
