/* The backdrop: a picture, or one of a sequence, scaled and cropped to fill the frame. */
#include "base/srgb.h"
#include "render/renderer.h"

typedef struct resample_args {
    wick_image image;
    const float *linear_rgba; /* or NULL */
    const wk_color_matrix *conversion;
    double linear[256]; /* of each byte */
    int width, height;
    double scale; /* the image's pixels in one of the picture's */
    float *plate;
} resample_args;

static wk_vector add_pixel(const resample_args *args, wk_vector sum, ptrdiff_t pixel, double weight)
{
    if (args->linear_rgba != NULL) {
        const float *rgb = args->linear_rgba + 4 * pixel;
        return wk_along(sum, (wk_vector){{wk_finite_light(rgb[0]), wk_finite_light(rgb[1]), wk_finite_light(rgb[2])}},
                        weight);
    }
    const uint8_t *rgb = args->image.rgba + 4 * pixel;
    return wk_along(sum, (wk_vector){{args->linear[rgb[0]], args->linear[rgb[1]], args->linear[rgb[2]]}},
                    weight * rgb[3] / 255);
}

/* A tent as wide as a pixel of the picture or of the image, whichever is larger. What is transparent is black. */
static void resample(const resample_args *args, double x, double y, float *out)
{
    const wick_image *image = &args->image;
    const double radius = fmax(args->scale, 1);
    wk_vector sum = {{0}};
    double total = 0;
    for (int row = (int)ceil(y - radius); row < y + radius; row++) {
        for (int column = (int)ceil(x - radius); column < x + radius; column++) {
            const double weight = (radius - fabs(column - x)) * (radius - fabs(row - y));
            sum = add_pixel(args, sum, wk_pixel_index(column, row, image->width, image->height), weight);
            total += weight;
        }
    }
    wk_to_floats(wk_convert_color(args->conversion, wk_times(sum, 1 / total)), out);
}

static void fit_row(const void *context, int y, void *scratch)
{
    (void)scratch;
    const resample_args *args = context;
    for (int x = 0; x < args->width; x++) {
        resample(args, (x - (args->width - 1) / 2.0) * args->scale + (args->image.width - 1) / 2.0,
                 (y - (args->height - 1) / 2.0) * args->scale + (args->image.height - 1) / 2.0,
                 args->plate + 3 * (x + (ptrdiff_t)args->width * y));
    }
}

static void fit_plate(const wk_renderer *renderer, const wick_image *image, const float *linear_rgba,
                      wk_color_matrix conversion)
{
    const wk_film *film = &renderer->film;
    resample_args args = {*image,
                          linear_rgba,
                          &conversion,
                          .width = film->width,
                          .height = film->height,
                          .scale = fmin((double)image->width / film->width, (double)image->height / film->height),
                          .plate = renderer->plate.data};
    for (int level = 0; level < 256; level++) {
        args.linear[level] = wk_srgb_to_linear(level / 255.0, wk_power);
    }
    wk_run(renderer->machine, fit_row, &args, film->height);
    wk_send(renderer->machine, args.plate, (size_t)film->width * (size_t)film->height * 3 * sizeof(float));
}

/* Plates and the frames written over them share their numbers where the scene has asked for that. Otherwise frame 1
 * shows the lowest, as it does of `volumes`. Past the last, that one is held. */
static int plate_number(const wick_scene *scene, double frame)
{
    const wk_background *background = &scene->render.background;
    const int written = scene->export.first_frame;
    const bool shared = wk_given(&scene->export.item, "first_frame") && written >= background->lowest_frame &&
                        written <= background->last_frame;
    const double later = fmax(floor(frame + 0.5) - 1, 0);
    return (int)fmin((shared ? written : background->lowest_frame) + later, background->last_frame);
}

static wick_status load_plate(const wk_renderer *renderer, const wick_loader *loader, int number, wick_error *error)
{
    wick_asset asset = {.size = sizeof asset,
                        .kind = WICK_IMAGE,
                        .file = renderer->scene->render.background.file,
                        .wish.number = number};
    wick_error cause = {WICK_BAD_INPUT, "a sequence needs a loader in its effect's options"};
    if (loader == NULL || loader->load == NULL || loader->load(loader->context, &asset, &cause) != WICK_OK) {
        return WK_FAIL(error, cause.status, "render.background: %.900s", cause.message);
    }
    const bool sound = wk_is_image(&asset.image, WICK_MOST_PICTURE_SIDE);
    if (sound) {
        fit_plate(renderer, &asset.image, asset.linear_rgba, wk_conversion_of_picture(&renderer->scene->space, &asset));
    }
    if (loader->unload != NULL) {
        loader->unload(loader->context, &asset);
    }
    return sound ? WICK_OK
                 : WK_FAIL(error, WICK_BAD_INPUT, "render.background: number %d has no pixels, or over %d a side",
                           number, WICK_MOST_PICTURE_SIDE);
}

wick_status wk_update_plate(wk_renderer *renderer, const wick_loader *loader, double frame, wick_error *error)
{
    const wk_background *background = &renderer->scene->render.background;
    const int number = background->numbered ? plate_number(renderer->scene, frame) : 0;
    if (background->file == NULL || (renderer->has_plate && renderer->plate_number == number)) {
        return WICK_OK;
    }
    if (background->numbered) {
        WK_TRY(load_plate(renderer, loader, number, error));
    } else {
        fit_plate(renderer, &background->image, background->linear_rgba, background->conversion);
    }
    renderer->has_plate = true;
    renderer->plate_number = number;
    return WICK_OK;
}
