#include "render/renderer.h"

/* A tent as wide as a pixel of the picture or of the image, whichever is larger. What is transparent is black. */
static void resample(const wick_image *image, const double linear[256], double x, double y, double radius, float *out)
{
    wk_vector sum = {{0}};
    double total = 0;
    for (int row = (int)ceil(y - radius); row < y + radius; row++) {
        for (int column = (int)ceil(x - radius); column < x + radius; column++) {
            double weight = (radius - fabs(column - x)) * (radius - fabs(row - y));
            const uint8_t *rgb =
                image->rgba + 4 * (wk_min(wk_max(column, 0), image->width - 1) +
                                   (ptrdiff_t)image->width * wk_min(wk_max(row, 0), image->height - 1));
            sum = wk_along(sum, (wk_vector){{linear[rgb[0]], linear[rgb[1]], linear[rgb[2]]}}, weight * rgb[3] / 255);
            total += weight;
        }
    }
    wk_to_floats(wk_times(sum, 1 / total), out);
}

void wk_fit_plate(const wick_image *image, int width, int height, float *plate)
{
    double linear[256];
    for (int level = 0; level < 256; level++) {
        linear[level] = wk_linear_from_srgb(level / 255.0);
    }
    double scale = fmin((double)image->width / width, (double)image->height / height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            resample(image, linear, (x - (width - 1) / 2.0) * scale + (image->width - 1) / 2.0,
                     (y - (height - 1) / 2.0) * scale + (image->height - 1) / 2.0, fmax(scale, 1),
                     plate + 3 * (x + (ptrdiff_t)width * y));
        }
    }
}
