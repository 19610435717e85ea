/* PNG and JPEG. */
#include "base/error.h"
#include "io/readers.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <turbojpeg.h>

#define MOST_IMAGE_BYTES ((off_t)1 << 30)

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
    wk_part part;
    wick_status status = wk_part_open(&part, path, error);
    if (status == WICK_OK) {
        png_image png = {.version = PNG_IMAGE_VERSION,
                         .width = (png_uint_32)picture->width,
                         .height = (png_uint_32)picture->height,
                         .format = rgb != NULL ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA,
                         .flags = PNG_IMAGE_FLAG_FAST};
        bool written = png_image_write_to_stdio(&png, part.file, 0, rgb != NULL ? rgb : picture->display, 0, NULL) != 0;
        status = wk_part_close(&part, written ? NULL : png.message, error);
    }
    free(rgb);
    return status;
}

static wick_status cannot_read(const char *path, const char *why, wick_error *error)
{
    return WK_FAIL(error, WICK_BAD_INPUT, "cannot read %.600s: %s", path, why);
}

static wick_status make_room(const char *path, wick_image *image, wick_error *error)
{
    if (image->width > WICK_MOST_PICTURE_SIDE || image->height > WICK_MOST_PICTURE_SIDE) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%.600s is over the limit of %d pixels a side; scale it down", path,
                       WICK_MOST_PICTURE_SIDE);
    }
    image->rgba = calloc((size_t)image->width * (size_t)image->height, 4);
    return image->rgba != NULL ? WICK_OK : WK_NO_MEMORY(error);
}

static wick_status read_png(const char *path, FILE *file, wick_image *image, wick_error *error)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_stdio(&png, file) == 0) {
        return cannot_read(path, png.message, error);
    }
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    image->width = (int)png.width;
    image->height = (int)png.height;
    wick_status status = make_room(path, image, error);
    if (status == WICK_OK && png_image_finish_read(&png, NULL, (void *)image->rgba, 0, NULL) == 0) {
        status = cannot_read(path, png.message, error);
    }
    png_image_free(&png);
    return status;
}

static wick_status decode_jpeg(const char *path, tjhandle decoder, const uint8_t *bytes, size_t size, wick_image *image,
                               wick_error *error)
{
    int sampling = 0;
    int space = 0;
    if (tjDecompressHeader3(decoder, bytes, size, &image->width, &image->height, &sampling, &space) != 0) {
        return cannot_read(path, tjGetErrorStr2(decoder), error);
    }
    if (image->width < 1 || image->height < 1) {
        return cannot_read(path, "it holds no picture", error);
    }
    WK_TRY(make_room(path, image, error));
    if (tjDecompress2(decoder, bytes, size, (uint8_t *)image->rgba, image->width, 0, image->height, TJPF_RGBA, 0) !=
        0) {
        return cannot_read(path, tjGetErrorStr2(decoder), error);
    }
    return WICK_OK;
}

static wick_status read_jpeg(const char *path, FILE *file, wick_image *image, wick_error *error)
{
    struct stat facts;
    if (fstat(fileno(file), &facts) != 0 || facts.st_size > MOST_IMAGE_BYTES) {
        return cannot_read(path, "it is over the limit of 1 GiB", error);
    }
    uint8_t *bytes = malloc((size_t)facts.st_size + 1);
    tjhandle decoder = tjInitDecompress();
    wick_status status =
        bytes == NULL || decoder == NULL
            ? WK_NO_MEMORY(error)
            : decode_jpeg(path, decoder, bytes, fread(bytes, 1, (size_t)facts.st_size, file), image, error);
    tjDestroy(decoder);
    free(bytes);
    return status;
}

wick_status wk_read_image(const char *path, wick_image *image, wick_error *error)
{
    *image = (wick_image){0};
    const bool png = wk_has_extension(path, ".png");
    if (!png && !wk_has_extension(path, ".jpg") && !wk_has_extension(path, ".jpeg")) {
        return cannot_read(path, "expected a name that ends in .png, .jpg or .jpeg", error);
    }
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return cannot_read(path, strerror(errno), error);
    }
    wick_status status = (png ? read_png : read_jpeg)(path, file, image, error);
    fclose(file);
    if (status != WICK_OK) {
        free((void *)image->rgba);
        *image = (wick_image){0};
    }
    return status;
}
