/* Renders a flipbook's cells. One effect simulates, and each render pass is another, whose scene differs only in light
 * and camera, and which takes the first one's frames. */
#include "base/color.h"
#include "base/srgb.h"
#include "tools/flipbook/framing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CHECKPOINT_SHARE 0.25 /* of the memory's limit, or of 4 GB if there is none */
#define FRONT_LIGHTS 4
#define FRONT_SPREAD 1.5 /* the tangent of their angle from the camera's axis */

typedef struct render_pass {
    wick_scene *scene;
    wick_effect *effect;
    const wick_picture *picture;
} render_pass;

enum { PREVIEW_PASS, COLOR_PASS, EMISSION_PASS, SIX_WAY_PASS, PASSES };

typedef struct capture {
    wk_flipbook *book;
    const wk_playback *play;
    const wick_flipbook_options *options;
    wick_error *error;
    int cells; /* with a loop's overlap */
    wick_effect *simulation;
    wick_state *checkpoints; /* the first few frames, so that they need not be simulated twice */
    render_pass passes[PASSES];
    wk_front_view view; /* of the automatic camera */
    wk_color_matrix to_rec709;
} capture;

static wick_status open_pass(capture *own, int index, const char *const *more)
{
    render_pass *pass = &own->passes[index];
    wk_settings settings = {0};
    wk_add_setting(&settings, "render.size=[%d, %d]", index == PREVIEW_PASS ? WK_PREVIEW_SIDE : own->book->width,
                   index == PREVIEW_PASS ? WK_PREVIEW_SIDE : own->book->height);
    wk_add_setting(&settings, "render.background=transparent");
    if (own->book->facts.auto_framed) {
        wk_add_setting(&settings, "camera={position: [0, -1, 0], look_at: [0, 0, 0], height: 1}");
        wk_add_setting(&settings, "render.role=holdout");
        wk_add_setting(&settings, "render.haze=0");
        wk_add_setting(&settings, "render.bloom=0");
    }
    for (; *more != NULL; more++) {
        wk_add_setting(&settings, "%s", *more);
    }
    WK_TRY(wk_read_variant(own->play, &settings, &pass->scene, own->error));
    return wk_create_effect(own->play, pass->scene, false, &pass->effect, own->error);
}

static void close_pass(render_pass *pass)
{
    wick_effect_destroy(pass->effect);
    wick_scene_destroy(pass->scene);
    *pass = (render_pass){0};
}

/* With no state, the same frame again. */
static wick_status render(const capture *own, render_pass *pass, const wick_state *state)
{
    if (own->book->facts.auto_framed) {
        WK_TRY(wick_effect_set(pass->effect, "camera.position", own->view.position, 3, own->error));
        WK_TRY(wick_effect_set(pass->effect, "camera.look_at", own->view.look_at, 3, own->error));
        WK_TRY(wick_effect_set(pass->effect, "camera.height", &own->view.height, 1, own->error));
    }
    WK_TRY(state != NULL ? wick_effect_restore(pass->effect, state, own->error) : WICK_OK);
    return wick_effect_render(pass->effect, &pass->picture, own->error);
}

static int frame_of(const capture *own, int cell)
{
    return own->book->first + cell * own->book->step;
}

static wick_status state_of(const capture *own, int cell, wick_state *state)
{
    const wick_stats *stats = wick_effect_stats(own->simulation);
    *state = own->checkpoints[cell];
    if (state->bytes != NULL) {
        return WICK_OK;
    }
    if (cell > 0 && own->checkpoints[cell - 1].bytes != NULL && stats->frame > own->checkpoints[cell - 1].frame) {
        WK_TRY(wick_effect_restore(own->simulation, &own->checkpoints[cell - 1], own->error));
    }
    if (own->options->seek != NULL) {
        WK_TRY(own->options->seek(own->play->options.context, own->simulation, frame_of(own, cell), own->error));
    }
    while (stats->frame < frame_of(own, cell)) {
        WK_TRY(wick_effect_advance(own->simulation, own->error));
    }
    return wick_effect_save(own->simulation, state, own->error);
}

static wick_status preview_frame(capture *own, const wick_state *state, wk_extents *extents)
{
    render_pass *pass = &own->passes[PREVIEW_PASS];
    float bounds[2][3];
    if (!wick_effect_bounds(own->simulation, bounds[0], bounds[1])) {
        return WICK_OK;
    }
    double wide[2][3];
    for (int index = 0; index < 6; index++) {
        wide[index / 3][index % 3] = fmin(fmax((double)bounds[index / 3][index % 3], -1e5), 1e5);
    }
    own->view = wk_view_of_box(wide[0], wide[1], 1, 1.2);
    WK_TRY(render(own, pass, state));
    wk_grow_extents(extents, pass->picture, &own->view, wide[0][1], wide[1][1]);
    return WICK_OK;
}

static wick_status frame_camera(capture *own, const wick_scene *scene)
{
    wk_extents extents = wk_no_extents(wick_scene_describe(scene));
    double room = CHECKPOINT_SHARE * (own->play->options.max_memory > 0 ? (double)own->play->options.max_memory : 4e9);
    WK_TRY(open_pass(own, PREVIEW_PASS,
                     (const char *[]){"render.lighting=none", "render.quality=draft", "render.layers=[]", NULL}));
    for (int cell = 0; cell < own->cells; cell++) {
        wick_state state;
        WK_TRY(state_of(own, cell, &state));
        WK_TRY(preview_frame(own, &state, &extents));
        room -= (double)state.length;
        void *copy = cell == 0 || room > 0 ? malloc(state.length) : NULL;
        if (copy != NULL) {
            own->checkpoints[cell] = (wick_state){memcpy(copy, state.bytes, state.length), state.length, state.frame};
        } else if (cell == 0) {
            return WK_NO_MEMORY(own->error);
        } else {
            room = 0;
        }
        WK_TRY(wk_report_frame(own->play, frame_of(own, cell), frame_of(own, own->cells - 1), own->error));
    }
    close_pass(&own->passes[PREVIEW_PASS]);
    own->view = wk_frame_extents(own->book, scene, &extents);
    return WICK_OK;
}

/* The display's bytes have an alpha that is raised to hold their colour. */
static float shown_over_black(const uint8_t *bytes, int channel)
{
    return (float)bytes[channel] * (float)bytes[3] / (255.0f * 255);
}

static void store_color(const capture *own, const wick_picture *picture, texel *cell)
{
    const wick_encoding encoding = own->book->facts.encoding;
    for (size_t pixel = 0; pixel < cell_pixels(own->book); pixel++) {
        const float *linear = picture->linear + 4 * pixel;
        memcpy(cell[pixel], linear, sizeof(texel));
        if (encoding == WICK_ENCODING_DISPLAY && !own->book->facts.premultiplied) {
            cell[pixel][3] = (float)picture->display[4 * pixel + 3] / 255;
        }
        for (int channel = 0; channel < 3 && !own->book->facts.linear; channel++) {
            const float shown = shown_over_black(picture->display + 4 * pixel, channel);
            if (encoding == WICK_ENCODING_SCALED) {
                const double light = wk_dot(own->to_rec709.rows[channel], wk_from_floats(linear));
                cell[pixel][channel] = (float)(picture->gain * fmax(light, 0));
            } else {
                cell[pixel][channel] =
                    encoding == WICK_ENCODING_TONED ? (float)wk_srgb_to_linear((double)shown, pow) : shown;
            }
        }
    }
}

static void store_depth_and_motion(const wk_flipbook *book, const wick_picture *picture, int cell)
{
    const wick_layer *layers = picture->layers;
    for (size_t pixel = 0; pixel < cell_pixels(book); pixel++) {
        const bool shows = picture->linear[4 * pixel + 3] > 0.25f || picture->display[4 * pixel + 3] > 16;
        if (book->sheets[DEPTH] != NULL && layers[0].values[pixel] > 0 && shows) {
            memcpy(cell_of(book, DEPTH, cell)[pixel], (texel){layers[0].values[pixel], 0, 0, 1}, sizeof(texel));
        }
        if (book->sheets[MOTION] != NULL) {
            const float *motion = layers[1].values + 3 * pixel;
            const float weight = fminf(motion[2], 2.0f / 255 * (float)picture->display[4 * pixel + 3]);
            const float scale = weight * (float)book->step;
            memcpy(cell_of(book, MOTION, cell)[pixel], (texel){motion[0] * scale, -motion[1] * scale, 0, weight},
                   sizeof(texel));
        }
    }
}

/* With no lights, the automatic exposure would be another. */
static wick_status capture_emission(capture *own, const wick_picture *seen, const wick_state *state, int cell)
{
    const wk_flipbook *book = own->book;
    render_pass *pass = &own->passes[EMISSION_PASS];
    const double stops = log2(seen->gain);
    WK_TRY(wick_effect_set(pass->effect, "render.exposure", &stops, 1, own->error));
    WK_TRY(render(own, pass, state));
    texel *texels = cell_of(book, book->sheets[EMISSION] != NULL ? EMISSION : NEGATIVE, cell);
    store_color(own, pass->picture, texels);
    for (size_t pixel = 0; pixel < cell_pixels(book) && has_sheet(book->maps, NEGATIVE); pixel++) {
        cell_of(book, NEGATIVE, cell)[pixel][3] = (texels[pixel][0] + texels[pixel][1] + texels[pixel][2]) / 3;
    }
    return WICK_OK;
}

/* Six-way lightmaps, packed as Unity's are: right, top and back; then left, bottom and front. A light at the camera
 * would cast no shadow that shows, so the front is the mean of several around it. */
static wick_status capture_six_way(capture *own, const wick_picture *seen, const wick_state *state, int cell)
{
    render_pass *pass = &own->passes[SIX_WAY_PASS];
    const float *axes[3] = {seen->right, seen->up, seen->forward};
    for (int light = 0; light < 5 + FRONT_LIGHTS; light++) {
        const int side = wk_min(light, 5);
        const double turn = 2 * WK_PI * (light - 4.5) / FRONT_LIGHTS;
        double direction[3];
        for (int axis = 0; axis < 3; axis++) {
            const double aside = cos(turn) * (double)seen->right[axis] + sin(turn) * (double)seen->up[axis];
            direction[axis] =
                (double)axes[side % 3][axis] * (side < 3 ? -1 : 1) + (side == 5 ? FRONT_SPREAD * aside : 0);
        }
        WK_TRY(wick_effect_set(pass->effect, "lights.side.direction", direction, 3, own->error));
        WK_TRY(render(own, pass, light == 0 ? state : NULL));
        const wick_layer *layers = pass->picture->layers;
        for (size_t pixel = 0; pixel < cell_pixels(own->book); pixel++) {
            /* Under one light a matte particle shows four times what smoke does. */
            cell_of(own->book, side < 3 ? POSITIVE : NEGATIVE, cell)[pixel][side % 3] +=
                (layers[0].values[3 * pixel + 1] + layers[1].values[3 * pixel + 1] / 4) /
                (float)(side == 5 ? FRONT_LIGHTS : 1);
            cell_of(own->book, POSITIVE, cell)[pixel][3] = pass->picture->linear[4 * pixel + 3];
        }
    }
    return WICK_OK;
}

static wick_status capture_cell(capture *own, int cell)
{
    render_pass *color = &own->passes[COLOR_PASS];
    wick_state state;
    WK_TRY(state_of(own, cell, &state));
    WK_TRY(render(own, color, &state));
    own->book->facts.cell_size[0] = (double)color->picture->pixel_size * own->book->width;
    own->book->facts.cell_size[1] = (double)color->picture->pixel_size * own->book->height;
    own->book->facts.scale = own->book->facts.linear ? color->picture->gain : 1;
    store_color(own, color->picture, cell_of(own->book, COLOR, cell));
    store_depth_and_motion(own->book, color->picture, cell);
    WK_TRY(own->passes[EMISSION_PASS].effect != NULL ? capture_emission(own, color->picture, &state, cell) : WICK_OK);
    WK_TRY(own->passes[SIX_WAY_PASS].effect != NULL ? capture_six_way(own, color->picture, &state, cell) : WICK_OK);
    return wk_report_frame(own->play, frame_of(own, cell), frame_of(own, own->cells - 1), own->error);
}

static wick_status allocate_sheets(wk_flipbook *book, int cells, wick_error *error)
{
    const size_t pixels = (size_t)book->facts.columns * (size_t)book->facts.rows * cell_pixels(book);
    const unsigned needed = book->maps | (has_sheet(book->maps, NORMAL) ? 1u << POSITIVE : 0);
    bool made = (book->atlas = calloc(pixels, book->facts.linear ? sizeof(texel) : 4)) != NULL;
    for (int kind = COLOR; kind < SHEET_KINDS && made; kind++) {
        made = !has_sheet(needed, kind) ||
               (book->sheets[kind] = calloc((size_t)cells * cell_pixels(book), sizeof(texel))) != NULL;
    }
    return made ? WICK_OK
                : WK_FAIL(error, WICK_OUT_OF_MEMORY,
                          "no memory is left for the sheets; make the cell or the grid smaller");
}

static wick_status capture_all(capture *own, const wick_scene *scene)
{
    wk_flipbook *book = own->book;
    const char *const color[] = {
        has_sheet(book->maps, MOTION) ? "render.layers=[depth, motion]" : "render.layers=[depth]", NULL};
    const char *const unlit[] = {"lights={}", "render.ambient=0", "render.lighting=none", "render.layers=[]", NULL};
    const char *const six_way[] = {"lights={side: {type: sun}}",       "render.ambient=0",     "render.lighting=none",
                                   "render.layers=[smoke, particles]", "render.shadows=false", NULL};
    const bool emits = has_sheet(book->maps, EMISSION) || has_sheet(book->maps, NEGATIVE);
    own->to_rec709 =
        wk_color_conversion(wick_scene_describe(scene)->chromaticities, wk_named_spaces[WK_REC709].chromaticities);
    WK_TRY(own->options->begin != NULL ? own->options->begin(own->play->options.context, scene, own->error) : WICK_OK);
    WK_TRY(wk_create_effect(own->play, scene, false, &own->simulation, own->error));
    WK_TRY(book->facts.auto_framed ? frame_camera(own, scene) : WICK_OK);
    WK_TRY(allocate_sheets(book, own->cells, own->error));
    WK_TRY(open_pass(own, COLOR_PASS, color));
    WK_TRY(emits ? open_pass(own, EMISSION_PASS, unlit) : WICK_OK);
    WK_TRY(book->sheets[POSITIVE] != NULL ? open_pass(own, SIX_WAY_PASS, six_way) : WICK_OK);
    if (book->sheets[POSITIVE] != NULL && wick_scene_describe(scene)->has_fire) {
        /* Not a setting: that could add a `fire` section, and with it make this another simulation. */
        WK_TRY(wick_effect_set(own->passes[SIX_WAY_PASS].effect, "fire.look.smoke_color", (double[]){0.9, 0.9, 0.9}, 3,
                               own->error));
    }
    for (int cell = 0; cell < own->cells; cell++) {
        WK_TRY(capture_cell(own, cell));
    }
    if (book->facts.auto_framed) {
        book->facts.origin[0] = 0.5 - own->view.look_at[0] / book->facts.cell_size[0];
        book->facts.origin[1] = 0.5 - own->view.look_at[2] / own->view.height;
        book->facts.depth_range[0] = book->facts.depth_range[1] = own->view.position[1];
    }
    return WICK_OK;
}

wick_status wk_capture_cells(wk_flipbook *book, const wk_playback *play, const wick_flipbook_options *options,
                             const wick_scene *scene, wick_error *error)
{
    capture own = {book, play, options, error, .cells = book->count + book->overlap};
    own.checkpoints = calloc((size_t)own.cells, sizeof *own.checkpoints);
    const wick_status status = own.checkpoints != NULL ? capture_all(&own, scene) : WK_NO_MEMORY(error);
    for (int index = 0; index < PASSES; index++) {
        close_pass(&own.passes[index]);
    }
    for (int cell = 0; cell < own.cells && own.checkpoints != NULL; cell++) {
        free((void *)own.checkpoints[cell].bytes);
    }
    free(own.checkpoints);
    wick_effect_destroy(own.simulation);
    return status;
}
