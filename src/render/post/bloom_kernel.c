/* The steps of a lens's halo. An item is a row of what is written. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "render/args.h"

static GLOBAL float *pixel_of(const wk_halo_level *in, int x, int y)
{
    return in->rgb + 3 * wk_pixel_index(x, y, in->width, in->height);
}

WK_KERNEL(shrink_picture, wk_bloom_args, args)
{
    const int shrink = args->shrink;
    EACH_STRIDED (column, 0, args->to.width) {
        real3 sum = zero3();
        for (int y = item * shrink; y < wk_min((item + 1) * shrink, args->from.height); y++) {
            for (int x = column * shrink; x < (column + 1) * shrink; x++) {
                const ptrdiff_t pixel = wk_min(x, args->from.width - 1) + (ptrdiff_t)args->from.width * y;
                sum = along3(sum, splat3(args->from.rgb + 4 * pixel), args->weight);
            }
        }
        get_lane(pixel_of(&args->to, column, item), sum, 0);
    }
}

WK_KERNEL(downsample_bloom, wk_bloom_args, args)
{
    TABLE float weights[4] = {0.125f, 0.375f, 0.375f, 0.125f};
    EACH_STRIDED (x, 0, args->to.width) {
        real3 sum = zero3();
        for (int tap = 0; tap < 16; tap++) {
            sum = along3(sum, splat3(pixel_of(&args->from, 2 * x - 1 + tap % 4, 2 * item - 1 + tap / 4)),
                         weights[tap % 4] * weights[tap / 4]);
        }
        get_lane(pixel_of(&args->to, x, item), sum, 0);
    }
}

/* Interpolates by a quadratic spline, since straight lines would show as a star in the widest blur. */
WK_KERNEL(upsample_bloom, wk_bloom_args, args)
{
    TABLE float weights[2][3] = {{0.28125f, 0.6875f, 0.03125f}, {0.03125f, 0.6875f, 0.28125f}};
    EACH_STRIDED (x, 0, args->to.width) {
        real3 sum = splat3(pixel_of(&args->to, x, item));
        for (int tap = 0; tap < 9; tap++) {
            sum = along3(sum, splat3(pixel_of(&args->from, x / 2 - 1 + tap % 3, item / 2 - 1 + tap / 3)),
                         weights[x % 2][tap % 3] * weights[item % 2][tap / 3]);
        }
        get_lane(pixel_of(&args->to, x, item), sum, 0);
    }
}
