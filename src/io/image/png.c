/* Writes PNG. Pictures are read in reading.c. */
#include "io/image/writing.h"

#include "base/error.h"
#include "io/atomic_file.h"

#include <png.h>

#define MESSAGE_SIZE 80
#define COMPRESSION 3

static void fail(png_structp png, png_const_charp message)
{
    snprintf(png_get_error_ptr(png), MESSAGE_SIZE, "%s", message);
    png_longjmp(png, 1);
}

static void encode(png_structp png, png_infop info, const wick_picture *picture, bool is_srgb)
{
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, 8,
                 picture->transparent ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (is_srgb) {
        png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    }
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_NO_FILTERS);
    png_set_compression_level(png, COMPRESSION);
    png_write_info(png, info);
    if (!picture->transparent) {
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    }
    for (ptrdiff_t row = 0; row < picture->height; row++) {
        png_write_row(png, picture->display + 4 * row * picture->width);
    }
    png_write_end(png, info);
}

static bool try_to_encode(png_structp png, png_infop info, const wick_picture *picture, bool is_srgb)
{
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    encode(png, info, picture, is_srgb);
    return true;
}

wick_status wk_write_png(const char *path, const wick_picture *picture, bool is_srgb, wick_error *error)
{
    char message[MESSAGE_SIZE] = "";
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, message, fail, NULL);
    png_infop info = png_create_info_struct(png);
    wk_atomic_file output;
    wick_status status = info != NULL ? wk_atomic_open(&output, path, error) : WK_NO_MEMORY(error);
    if (status == WICK_OK) {
        png_init_io(png, output.file);
        status = wk_atomic_close(&output, try_to_encode(png, info, picture, is_srgb) ? NULL : message, error);
    }
    png_destroy_write_struct(&png, &info);
    return status;
}

wick_status wick_write_png(const char *path, const wick_picture *picture, wick_error *error)
{
    return wk_write_png(path, picture, true, error);
}
