/* A flipbook's pictures. One effect simulates, and others, whose scenes differ only in light and camera, take each of
 * its frames and render it. */
#include "flipbook.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SCOUT_SIDE 160   /* pixels */
#define FAINTEST_ALPHA 5 /* of 255; what is fainter need not fit */
#define MARGIN 3         /* pixels */
#define KEPT_SHARE 0.25  /* of the memory */

typedef struct viewer {
    input in;
    wick_effect *effect;
    const wick_picture *picture;
} viewer;

static bool open_viewer(flipbook *book, viewer *own, int width, int height, const char *const *more, int *status)
{
    char size[64];
    snprintf(size, sizeof size, "render.size=[%d, %d]", width, height);
    const char *settings[16] = {size, "render.background=transparent"};
    int count = 2;
    if (book->framed) {
        settings[count++] = "camera={position: [0, -1, 0], look_at: [0, 0, 0], height: 1}";
        settings[count++] = "render.role=holdout";
        settings[count++] = "render.haze=0";
        settings[count++] = "render.bloom=0";
    }
    while (*more != NULL) {
        settings[count++] = *more++;
    }
    *status = read_variant(book->given, settings, &own->in);
    return *status == EXIT_DONE && make_effect(&book->play, &own->in, &own->effect);
}

static void close_viewer(viewer *own)
{
    wick_effect_destroy(own->effect);
    free_input(&own->in);
}

static bool look(flipbook *book, viewer *own, const wick_state *state)
{
    wick_error *error = &book->play.error;
    const bool aimed =
        !book->framed || (wick_effect_set(own->effect, "camera.position", book->position, 3, error) == WICK_OK &&
                          wick_effect_set(own->effect, "camera.look_at", book->look_at, 3, error) == WICK_OK &&
                          wick_effect_set(own->effect, "camera.height", &book->metres, 1, error) == WICK_OK);
    return aimed && (state == NULL || wick_effect_restore(own->effect, state, error) == WICK_OK) &&
           wick_effect_render(own->effect, &own->picture, error) == WICK_OK;
}

static bool state_of(flipbook *book, int cell, wick_state *state)
{
    player *play = &book->play;
    const int frame = book->in.first + cell * book->in.step;
    *state = book->kept[cell];
    play->bar.done = frame - 1;
    if (state->bytes != NULL) {
        return true;
    }
    const bool rewinds = cell > 0 && book->kept[cell - 1].bytes != NULL &&
                         wick_effect_stats(play->effect)->frame > book->kept[cell - 1].frame;
    return (!rewinds || wick_effect_restore(play->effect, &book->kept[cell - 1], &play->error) == WICK_OK) &&
           reach_frame(play, frame) && finish_writing(play) &&
           wick_effect_save(play->effect, state, &play->error) == WICK_OK;
}

/* From the front, with that much in view across and up. */
static void aim(flipbook *book, const double low[3], const double high[3], double aspect, double spare)
{
    book->metres = fmax(fmax(high[2] - low[2], (high[0] - low[0]) / aspect) * spare, 1e-5);
    for (int axis = 0; axis < 3; axis++) {
        book->position[axis] = book->look_at[axis] = (low[axis] + high[axis]) / 2;
    }
    book->position[1] = low[1] - 0.1 * book->metres;
}

/* Widens the box to hold what shows of one frame. */
static bool scout(flipbook *book, viewer *own, const wick_state *state, double low[3], double high[3])
{
    float bounds[2][3];
    if (!wick_effect_bounds(book->play.effect, bounds[0], bounds[1])) {
        return true;
    }
    double wide[2][3];
    for (int index = 0; index < 6; index++) {
        wide[index / 3][index % 3] = fmin(fmax((double)bounds[index / 3][index % 3], -1e5), 1e5);
    }
    aim(book, wide[0], wide[1], 1, 1.2);
    if (!look(book, own, state)) {
        return false;
    }
    const double pixel = book->metres / SCOUT_SIDE;
    for (ptrdiff_t index = 0; index < (ptrdiff_t)SCOUT_SIDE * SCOUT_SIDE; index++) {
        const ptrdiff_t row = index / SCOUT_SIDE;
        const double at[3] = {book->look_at[0] + ((double)(index % SCOUT_SIDE) + 0.5 - SCOUT_SIDE / 2.0) * pixel, 0,
                              book->look_at[2] - ((double)row + 0.5 - SCOUT_SIDE / 2.0) * pixel};
        for (int axis = 0; axis < 3 && own->picture->display[4 * index + 3] >= FAINTEST_ALPHA; axis++) {
            low[axis] = fmin(low[axis], axis == 1 ? wide[0][1] : at[axis] - pixel);
            high[axis] = fmax(high[axis], axis == 1 ? wide[1][1] : at[axis] + pixel);
        }
    }
    return true;
}

bool frame_flipbook(flipbook *book, int *status)
{
    viewer own = {0};
    double low[3] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
    double high[3] = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    double held = 0;
    bool going =
        open_viewer(book, &own, SCOUT_SIDE, SCOUT_SIDE,
                    (const char *[]){"render.lighting=none", "render.quality=draft", "render.layers=[]", NULL}, status);
    for (int cell = 0; cell < book->count + book->overlap && going; cell++) {
        wick_state state;
        going = state_of(book, cell, &state) && scout(book, &own, &state, low, high);
        held += going ? (double)state.length : 0;
        void *copy =
            going && (cell == 0 || held < KEPT_SHARE * (double)book->in.max_memory) ? malloc(state.length) : NULL;
        if (copy != NULL) {
            book->kept[cell] = (wick_state){memcpy(copy, state.bytes, state.length), state.length, state.frame};
        } else if (going && cell == 0) {
            book->play.error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
            going = false;
        } else {
            held = HUGE_VAL;
        }
        note_frame_done(&book->play.bar);
    }
    close_viewer(&own);
    const bool empty = !(low[0] <= high[0]);
    aim(book, empty ? (double[]){-1, -1, 0} : low, empty ? (double[]){1, 1, 2} : high,
        (double)book->width / book->height, 1 / (1 - 2 * MARGIN / fmin(book->width, book->height)));
    return going;
}

static void take_color(const flipbook *book, const wick_picture *picture, texel *cell)
{
    for (size_t pixel = 0; pixel < cell_pixels(book); pixel++) {
        const uint8_t *bytes = picture->display + 4 * pixel;
        for (size_t channel = 0; channel < 4; channel++) {
            const float shown = (float)bytes[channel] / 255 * (channel < 3 ? (float)bytes[3] / 255 : 1);
            cell[pixel][channel] = book->exr ? picture->linear[4 * pixel + channel] : shown;
        }
    }
}

static bool shoot_color(flipbook *book, viewer *own, const wick_state *state, int cell)
{
    if (!look(book, own, state)) {
        return false;
    }
    const wick_layer *layers = own->picture->layers;
    book->pixel_size = (double)own->picture->pixel_size;
    take_color(book, own->picture, cell_of(book, COLOR, cell));
    for (size_t pixel = 0; pixel < cell_pixels(book); pixel++) {
        const bool shows = own->picture->linear[4 * pixel + 3] > 0.25f || own->picture->display[4 * pixel + 3] > 16;
        if (book->wanted[DEPTH] && layers[0].values[pixel] > 0 && shows) {
            memcpy(cell_of(book, DEPTH, cell)[pixel], (texel){layers[0].values[pixel], 0, 0, 1}, sizeof(texel));
        }
        if (book->wanted[MOTION]) {
            const float *motion = layers[1].values + 3 * pixel;
            const float weight =
                fminf(motion[2], cell_of(book, COLOR, cell)[pixel][3] + cell_of(book, COLOR, cell)[pixel][0]);
            const float scale = weight * (float)book->in.step;
            memcpy(cell_of(book, MOTION, cell)[pixel], (texel){motion[0] * scale, -motion[1] * scale, 0, weight},
                   sizeof(texel));
        }
    }
    return true;
}

static bool shoot_emission(flipbook *book, viewer *own, const wick_state *state, int cell)
{
    if (!look(book, own, state)) {
        return false;
    }
    texel *texels = cell_of(book, book->wanted[EMISSION] ? EMISSION : NEGATIVE, cell);
    take_color(book, own->picture, texels);
    for (size_t pixel = 0; pixel < cell_pixels(book) && book->wanted[NEGATIVE]; pixel++) {
        cell_of(book, NEGATIVE, cell)[pixel][3] = (texels[pixel][0] + texels[pixel][1] + texels[pixel][2]) / 3;
    }
    return true;
}

/* Right, top and back; then left, bottom and front. */
static bool shoot_sides(flipbook *book, viewer *own, const wick_picture *seen, const wick_state *state, int cell)
{
    const float *axes[3] = {seen->right, seen->up, seen->forward};
    for (int side = 0; side < 6; side++) {
        double way[3];
        for (int axis = 0; axis < 3; axis++) {
            way[axis] = (double)axes[side % 3][axis] * (side < 3 ? -1 : 1);
        }
        if (wick_effect_set(own->effect, "lights.side.direction", way, 3, &book->play.error) != WICK_OK ||
            !look(book, own, side == 0 ? state : NULL)) {
            return false;
        }
        const wick_layer *layers = own->picture->layers;
        for (size_t pixel = 0; pixel < cell_pixels(book); pixel++) {
            /* Under one light a matte particle shows four times what smoke does. */
            cell_of(book, side < 3 ? POSITIVE : NEGATIVE, cell)[pixel][side % 3] =
                layers[0].values[3 * pixel + 1] + layers[1].values[3 * pixel + 1] / 4;
            cell_of(book, POSITIVE, cell)[pixel][3] = own->picture->linear[4 * pixel + 3];
        }
    }
    return true;
}

bool shoot_flipbook(flipbook *book, int *status)
{
    const char *const color[] = {book->wanted[MOTION] ? "render.layers=[depth, motion]" : "render.layers=[depth]",
                                 NULL};
    const char *const dark[] = {"lights={}", "render.ambient=0", "render.lighting=none", "render.layers=[]", NULL};
    const char *const sides[] = {"lights={side: {type: sun}}",
                                 "render.ambient=0",
                                 "render.lighting=none",
                                 "render.layers=[smoke, particles]",
                                 "fire.look.smoke_color=0.9",
                                 "render.shadows=false",
                                 NULL};
    const bool glows = book->wanted[EMISSION] || book->wanted[NEGATIVE];
    const bool lit = book->sheets[POSITIVE] != NULL;
    viewer viewers[3] = {0};
    bool going = open_viewer(book, &viewers[0], book->width, book->height, color, status) &&
                 (!glows || open_viewer(book, &viewers[1], book->width, book->height, dark, status)) &&
                 (!lit || open_viewer(book, &viewers[2], book->width, book->height, sides, status));
    for (int cell = 0; cell < book->count + book->overlap && going; cell++) {
        wick_state state;
        going = state_of(book, cell, &state) && shoot_color(book, &viewers[0], &state, cell) &&
                (!glows || shoot_emission(book, &viewers[1], &state, cell)) &&
                (!lit || shoot_sides(book, &viewers[2], viewers[0].picture, &state, cell));
        note_frame_done(&book->play.bar);
    }
    for (int index = 0; index < 3; index++) {
        close_viewer(&viewers[index]);
    }
    return going;
}
