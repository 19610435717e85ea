#include "model/sheet_player.h"

#include "model/values.h"

#include <SDL.h>
#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_SIDE 384 /* of the picture */
#define PAUSE 0.5        /* seconds */
#define ENCODINGS 4096

struct sheet_player {
    char path[PATH_MAX];
    wick_loader loader;
    wick_asset color, motion;
    int grid[2], cell[2], frames;
    double fps, scale, motion_scale[2];
    bool loop, premultiplied, toned;
    float decoded[256];
    uint8_t encoded[ENCODINGS + 1];
    image picture;
};

static double number_at(const cJSON *json, const char *name, int index)
{
    const cJSON *item = cJSON_GetObjectItem(json, name);
    return cJSON_GetNumberValue(cJSON_IsArray(item) != 0 ? cJSON_GetArrayItem(item, index) : item);
}

static bool says(const cJSON *json, const char *name, const char *word)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(json, name));
    return text != NULL && strcmp(text, word) == 0;
}

static bool load_sheet(sheet_player *own, const cJSON *json, wick_sheet sheet, wick_asset *asset, wick_error *error)
{
    const char *file =
        cJSON_GetStringValue(cJSON_GetObjectItem(cJSON_GetObjectItem(json, "files"), wick_sheet_name(sheet)));
    wick_asset loaded = {.size = sizeof loaded, .kind = WICK_IMAGE, .file = file};
    if (file == NULL || own->loader.load(own->loader.context, &loaded, error) != WICK_OK) {
        return file == NULL && sheet != WICK_SHEET_COLOR;
    }
    *asset = loaded;
    return loaded.image.width == own->grid[0] * own->cell[0] && loaded.image.height == own->grid[1] * own->cell[1];
}

static bool read_description(sheet_player *own, const cJSON *json, wick_error *error)
{
    for (int axis = 0; axis < 2; axis++) {
        own->grid[axis] = (int)fmin(fmax(number_at(json, "grid", axis), 1), WICK_MOST_PICTURE_SIDE);
        own->cell[axis] = (int)fmin(fmax(number_at(json, "cell", axis), 1), WICK_MOST_PICTURE_SIDE);
        own->motion_scale[axis] =
            number_at(json, "motion_scale", 0) * (axis == 1 && says(json, "motion_v", "up") ? -1 : 1);
    }
    own->frames = (int)fmin(fmax(number_at(json, "frames", 0), 1), own->grid[0] * own->grid[1]);
    own->fps = number_at(json, "fps", 0);
    own->scale = number_at(json, "scale", 0);
    own->loop = cJSON_IsTrue(cJSON_GetObjectItem(json, "loop")) != 0;
    own->premultiplied = says(json, "alpha", "premultiplied");
    own->toned = says(json, "encoding", "toned") || says(json, "encoding", "display");
    return own->fps > 0 && load_sheet(own, json, WICK_SHEET_COLOR, &own->color, error) &&
           load_sheet(own, json, WICK_SHEET_MOTION, &own->motion, error);
}

sheet_player *open_sheet_player(const char *path, wick_error *error)
{
    fail(error, "%.700s: cannot be played", path);
    sheet_player *own = calloc(1, sizeof *own);
    if (own == NULL) {
        return NULL;
    }
    snprintf(own->path, sizeof own->path, "%.*s.json", (int)(strrchr(path, '.') - path), path);
    own->loader = wick_file_loader(own->path);
    char *text = SDL_LoadFile(own->path, NULL);
    cJSON *json = cJSON_Parse(text);
    if (json != NULL && read_description(own, json, error)) {
        const double shrink = fmin(LONGEST_SIDE / fmax(own->cell[0], own->cell[1]), 1);
        own->picture = (image){(int)ceil(own->cell[0] * shrink), (int)ceil(own->cell[1] * shrink), NULL};
        own->picture.pixels = malloc(4 * (size_t)own->picture.width * (size_t)own->picture.height);
    }
    cJSON_Delete(json);
    SDL_free(text);
    for (int index = 0; index <= ENCODINGS; index++) {
        own->encoded[index] = (uint8_t)lround(255 * to_srgb((double)index / ENCODINGS));
        own->decoded[index % 256] = (float)from_srgb(index % 256 / 255.0);
    }
    if (own->picture.pixels == NULL) {
        close_sheet_player(own);
        return NULL;
    }
    return own;
}

void close_sheet_player(sheet_player *own)
{
    if (own != NULL) {
        wick_asset *const sheets[] = {&own->color, &own->motion};
        for (int index = 0; index < 2; index++) {
            if (sheets[index]->size > 0) {
                own->loader.unload(own->loader.context, sheets[index]);
            }
        }
        free(own->picture.pixels);
        free(own);
    }
}

/* Adds a bilinear sample inside one cell, whose place runs from 0 to 1. Colours come premultiplied. */
static void add_sample(const sheet_player *own, const wick_asset *sheet, int cell, const double place[2], double weight,
                       double sum[4])
{
    const double at[2] = {SDL_clamp(place[0] * own->cell[0] - 0.5, 0, own->cell[0] - 1.0),
                          SDL_clamp(place[1] * own->cell[1] - 0.5, 0, own->cell[1] - 1.0)};
    for (int corner = 0; corner < 4; corner++) {
        const int x = SDL_min((int)at[0] + corner % 2, own->cell[0] - 1);
        const int y = SDL_min((int)at[1] + corner / 2, own->cell[1] - 1);
        const double share =
            weight * fabs(1 - corner % 2 - (at[0] - (int)at[0])) * fabs((corner < 2 ? 1 : 0) - (at[1] - (int)at[1]));
        const ptrdiff_t texel = 4 * ((ptrdiff_t)(cell / own->grid[0] * own->cell[1] + y) * sheet->image.width +
                                     (ptrdiff_t)(cell % own->grid[0]) * own->cell[0] + x);
        const uint8_t *bytes = sheet->image.rgba + texel;
        const bool floats = sheet->linear_rgba != NULL;
        for (int channel = 0; channel < 4; channel++) {
            sum[channel] +=
                share * (floats ? (double)sheet->linear_rgba[texel + channel]
                         : channel == 3 || sheet == &own->motion
                             ? bytes[channel] / 255.0
                             : (double)own->decoded[bytes[channel]] * (own->premultiplied ? 1 : bytes[3] / 255.0));
        }
    }
}

/* Narkowicz's fit to the ACES curve, as engines have it. */
static double tone_map(double light)
{
    return light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
}

image play_sheet(sheet_player *own, double seconds, double background)
{
    const double place = own->loop ? fmod(seconds * own->fps, own->frames)
                                   : fmin(fmod(seconds * own->fps, own->frames + PAUSE * own->fps), own->frames - 1);
    const int cell = (int)place;
    const double share = place - cell;
    const int width = own->picture.width;
    for (int pixel = 0; pixel < width * own->picture.height; pixel++) {
        const int row = pixel / width;
        const double at[2] = {(pixel % width + 0.5) / width, (row + 0.5) / own->picture.height};
        double flow[4] = {0};
        double color[4] = {0};
        if (own->motion.size > 0) {
            add_sample(own, &own->motion, cell, at, 1, flow);
            flow[0] = (2 * flow[0] - 1) * own->motion_scale[0];
            flow[1] = (2 * flow[1] - 1) * own->motion_scale[1];
        }
        add_sample(own, &own->color, cell, (double[]){at[0] - share * flow[0], at[1] - share * flow[1]}, 1 - share,
                   color);
        add_sample(own, &own->color, (cell + 1) % own->frames,
                   (double[]){at[0] + (1 - share) * flow[0], at[1] + (1 - share) * flow[1]}, share, color);
        uint8_t *out = own->picture.pixels + 4 * (ptrdiff_t)pixel;
        for (int channel = 0; channel < 3; channel++) {
            const double light = own->scale * color[channel] + (1 - color[3]) * background;
            out[channel] =
                own->encoded[(int)(fmin(fmax(own->toned ? light : tone_map(0.6 * light), 0), 1) * ENCODINGS + 0.5)];
        }
        out[3] = 255;
    }
    return own->picture;
}
