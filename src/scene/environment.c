/* Turns an environment's picture into directional lights, as in structured importance sampling (Agarwal et al. 2003):
 * a sun for each small, bright spot, and for the rest one light for each cell about a spherical Fibonacci lattice. */
#include "scene/resolve.h"

#define COLUMNS 256 /* of the coarse picture that the lights are made from */
#define ROWS 128
#define GOLDEN_ANGLE 137.50776405003785
#define SUN_RADIUS 6.0    /* degrees */
#define SUN_CONTRAST 10   /* times the mean radiance */
#define FAINTEST_SUN 0.03 /* of all the light */

typedef struct texel {
    wk_vector toward, irradiance;
    double solid_angle;
} texel;

static double sum_of(wk_vector color)
{
    return color.v[0] + color.v[1] + color.v[2];
}

/* The mean over the pixels in it, or the nearest one. */
static wk_vector radiance_of_texel(const wick_asset *asset, int column, int row)
{
    const int width = asset->image.width;
    const int height = asset->image.height;
    const int left = column * width / COLUMNS;
    const int right = ((column + 1) * width + COLUMNS - 1) / COLUMNS;
    wk_vector sum = {{0}};
    for (int y = row * height / ROWS; y * ROWS < (row + 1) * height; y++) {
        const int tall = wk_min((y + 1) * ROWS, (row + 1) * height) - wk_max(y * ROWS, row * height);
        for (int x = left; x < right; x++) {
            const int wide = wk_min((x + 1) * COLUMNS, (column + 1) * width) - wk_max(x * COLUMNS, column * width);
            sum = wk_along(sum, wk_light_of_pixel(asset, x + (ptrdiff_t)width * y), (double)wide * tall);
        }
    }
    return wk_times(sum, 1 / ((double)width * height));
}

/* Returns all their light. */
static double fill_texels(const wick_asset *asset, const wk_color_matrix *conversion, texel *texels)
{
    double total = 0;
    for (int row = 0; row < ROWS; row++) {
        const double polar = 180 * (row + 0.5) / ROWS;
        const double area = 2 * WK_PI / COLUMNS * (wk_cosine(180.0 * row / ROWS) - wk_cosine(180.0 * (row + 1) / ROWS));
        for (int column = 0; column < COLUMNS; column++, texels++) {
            const double azimuth = 180 - 360 * (column + 0.5) / COLUMNS;
            const wk_vector radiance = wk_convert_color(conversion, radiance_of_texel(asset, column, row));
            *texels =
                (texel){{{wk_sine(polar) * wk_cosine(azimuth), wk_sine(polar) * wk_sine(azimuth), wk_cosine(polar)}},
                        .solid_angle = area};
            for (int channel = 0; channel < 3; channel++) {
                texels->irradiance.v[channel] = fmax(radiance.v[channel], 0) * area;
            }
            total += sum_of(texels->irradiance);
        }
    }
    return total;
}

static void add_to_part(wk_sky_part *part, const texel *from, double share)
{
    part->irradiance = wk_along(part->irradiance, from->irradiance, share);
    part->toward = wk_along(part->toward, from->toward, share * sum_of(from->irradiance));
}

/* Takes out what stands above the mean, about the brightest texel. False if that is too little. */
static bool extract_sun(texel *texels, double total, wk_sky_part *sun)
{
    const double threshold = SUN_CONTRAST * total / (4 * WK_PI);
    const double nearest = wk_cosine(SUN_RADIUS);
    texel *const end = texels + (ptrdiff_t)COLUMNS * ROWS;
    const texel *peak = texels;
    for (const texel *each = texels; each < end; each++) {
        peak =
            sum_of(each->irradiance) * peak->solid_angle > sum_of(peak->irradiance) * each->solid_angle ? each : peak;
    }
    for (int pass = 0; pass < 2; pass++) {
        *sun = (wk_sky_part){{{0}}, {{0}}, 0};
        for (texel *each = texels; each < end; each++) {
            const double light = sum_of(each->irradiance);
            if (light > threshold * each->solid_angle && wk_dot(each->toward, peak->toward) > nearest) {
                const double share = 1 - threshold * each->solid_angle / SUN_CONTRAST / light;
                add_to_part(sun, each, share);
                each->irradiance = wk_times(each->irradiance, 1 - pass * share);
            }
        }
        if (!(sum_of(sun->irradiance) > FAINTEST_SUN * total)) {
            return false;
        }
    }
    sun->toward = wk_unit(wk_times(sun->toward, 1 / total), peak->toward);
    return true;
}

/* Each part shines from the centroid of its light. */
static void share_out(const texel *texels, wk_sky_part parts[WK_SKY_PARTS])
{
    wk_vector centres[WK_SKY_PARTS];
    for (int index = 0; index < WK_SKY_PARTS; index++) {
        const double z = 1 - (2 * index + 1.0) / WK_SKY_PARTS;
        const double out = sqrt(1 - z * z);
        centres[index] = (wk_vector){{out * wk_cosine(GOLDEN_ANGLE * index), out * wk_sine(GOLDEN_ANGLE * index), z}};
        parts[index] = (wk_sky_part){{{0}}, {{0}}, 0};
    }
    for (const texel *each = texels; each < texels + (ptrdiff_t)COLUMNS * ROWS; each++) {
        int nearest = 0;
        double cosine = -1;
        for (int index = 0; index < WK_SKY_PARTS; index++) {
            nearest = wk_dot(centres[index], each->toward) > cosine ? index : nearest;
            cosine = fmax(cosine, wk_dot(centres[index], each->toward));
        }
        add_to_part(&parts[nearest], each, 1);
        parts[nearest].solid_angle += each->solid_angle;
    }
    for (int index = 0; index < WK_SKY_PARTS; index++) {
        const double light = fmax(sum_of(parts[index].irradiance), 1e-300);
        parts[index].toward = wk_unit(wk_times(parts[index].toward, 1 / light), centres[index]);
    }
}

static bool keep_pixels(wk_arena *arena, const wick_asset *asset, const wk_color_matrix *conversion,
                        wk_environment *out)
{
    const ptrdiff_t pixels = (ptrdiff_t)asset->image.width * asset->image.height;
    float *rgb = wk_arena_take(arena, (size_t)pixels * sizeof(float[3]));
    for (ptrdiff_t pixel = 0; pixel < pixels && rgb != NULL; pixel++) {
        wk_to_floats(wk_convert_color(conversion, wk_light_of_pixel(asset, pixel)), rgb + 3 * pixel);
    }
    out->width = asset->image.width;
    out->height = asset->image.height;
    out->rgb = rgb;
    return rgb != NULL;
}

typedef struct loading {
    wk_environment *environment;
    bool shown;
} loading;

static wick_status keep_environment(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    const loading *own = out;
    wk_environment *made = own->environment;
    if (asset->survey.numbered || !wk_is_image(&asset->image, WICK_MOST_PICTURE_SIDE)) {
        return WK_REJECT(in->error, node, "expected one picture, of up to the limit of %d pixels a side",
                         WICK_MOST_PICTURE_SIDE);
    }
    const wk_color_matrix conversion = wk_conversion_of_picture(in->space, asset);
    wk_arena scratch = {.allocator = in->arena->allocator};
    texel *texels = wk_arena_take(&scratch, sizeof(texel[COLUMNS * ROWS]));
    if (texels == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    const double total = fill_texels(asset, &conversion, texels);
    while (made->count < WK_MOST_SKY_SUNS && extract_sun(texels, total, &made->parts[made->count])) {
        made->count++;
    }
    share_out(texels, made->parts + made->count);
    made->count += WK_SKY_PARTS;
    wk_arena_free(&scratch);
    return !own->shown || keep_pixels(in->arena, asset, &conversion, made) ? WICK_OK : WK_NO_MEMORY(in->error);
}

static wick_status load_environment(wk_reader *in, const wick_loader *loader, wick_scene *scene, wk_light *light)
{
    static const wick_asset white = {.image = {1, 1, (const uint8_t *)"\xff\xff\xff\xff"}, .in_working_space = true};
    const wk_node *file = wk_child(light->item.node, "file");
    loading own = {wk_arena_take(in->arena, sizeof(wk_environment)), scene->render.background.environment};
    light->environment = own.environment;
    if (own.environment == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    scene->unloaded = file != NULL && loader == NULL ? file : scene->unloaded;
    return file == NULL || loader == NULL
               ? keep_environment(in, light->item.node, &white, &own)
               : wk_load(in, loader, file, (wick_asset){.kind = WICK_IMAGE, .wish.number = -1}, keep_environment, &own);
}

wick_status wk_load_environments(wk_reader *in, const wick_loader *loader, wick_scene *scene)
{
    int count = 0;
    for (int index = 0; index < scene->lights.count; index++) {
        wk_light *light = (wk_light *)scene->lights.items + index;
        if (light->type == WK_ENVIRONMENT) {
            WK_TRY(++count > WK_MOST_ENVIRONMENTS
                       ? WK_REJECT(in->error, light->item.node, "is over the limit of %d environments",
                                   WK_MOST_ENVIRONMENTS)
                       : load_environment(in, loader, scene, light));
        }
    }
    if (count == 0 && scene->render.background.environment) {
        return WK_REJECT(in->error, wk_child(scene->render.item.node, "background"),
                         "needs a light of that type, such as {sky: {type: environment, file: sky.hdr}}");
    }
    if (count > 0 && !wk_given(&scene->render.item, "ambient")) {
        wk_make_constant(&scene->render.ambient, (const double[]){0, 0, 0}, 3);
    }
    return WICK_OK;
}
