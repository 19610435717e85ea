/* Writes PNG. Pictures are read in reading.c. */
#include "base/error.h"
#include "io/atomic_file.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

wick_status wick_write_png(const char *path, const wick_picture *picture, wick_error *error)
{
    size_t pixels = (size_t)picture->width * (size_t)picture->height;
    uint8_t *rgb = picture->transparent ? NULL : malloc(3 * pixels);
    if (!picture->transparent && rgb == NULL) {
        return WK_NO_MEMORY(error);
    }
    for (size_t pixel = 0; pixel < pixels && rgb != NULL; pixel++) {
        memcpy(rgb + 3 * pixel, picture->display + 4 * pixel, 3);
    }
    wk_atomic_file output;
    wick_status status = wk_atomic_open(&output, path, error);
    if (status == WICK_OK) {
        png_image png = {.version = PNG_IMAGE_VERSION,
                         .width = (png_uint_32)picture->width,
                         .height = (png_uint_32)picture->height,
                         .format = rgb != NULL ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA,
                         .flags = PNG_IMAGE_FLAG_FAST};
        bool written =
            png_image_write_to_stdio(&png, output.file, 0, rgb != NULL ? rgb : picture->display, 0, NULL) != 0;
        status = wk_atomic_close(&output, written ? NULL : png.message, error);
    }
    free(rgb);
    return status;
}
