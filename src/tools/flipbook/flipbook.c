/* A flipbook's options, the order of its stages, and its cells laid out as an atlas. */
#include "tools/flipbook/flipbook.h"

#include "base/srgb.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_SIDE 8 /* cells */
#define DEFAULT_CELL 256
#define SMALLEST_CELL 8
#define MOST_STRETCH 1.5 /* of a frame, so that a scene's whole duration makes one loop */
#define MOST_PIXELS (8192.0 * 8192)

const char *wick_sheet_name(wick_sheet sheet)
{
    static const char *const names[SHEET_KINDS] = {
        "color", "motion", "six-way_positive", "six-way_negative", "emission", "normal", "depth"};
    return (unsigned)sheet < SHEET_KINDS ? names[sheet] : NULL;
}

static bool is_auto_framed(const wick_scene_text *text, const wick_scene *scene)
{
    const wick_preset *preset = text->name != NULL ? wick_preset_named(text->name) : NULL;
    bool as_preset =
        preset != NULL && strlen(preset->text) == text->length && memcmp(preset->text, text->text, text->length) == 0;
    for (int index = 0; index < text->setting_count; index++) {
        as_preset &= strncmp(text->settings[index], "camera", 6) != 0;
    }
    return as_preset || !wick_scene_describe(scene)->has_camera;
}

/* Near a square, and with no empty cell if that can be. */
static void fit_grid(wick_flipbook *facts, int count)
{
    const int least = (int)ceil(sqrt(count));
    int columns = least;
    while (count % columns != 0 && columns < 2 * least) {
        columns++;
    }
    facts->columns = count % columns == 0 ? columns : least;
    facts->rows = (count + facts->columns - 1) / facts->columns;
}

static wick_status lay_out(wk_flipbook *book, const wick_flipbook_options *options, wk_frame_range range, bool picked,
                           wick_error *error)
{
    wick_flipbook *facts = &book->facts;
    const bool has_grid = options->columns != 0 || options->rows != 0;
    const bool has_cell = options->cell_width != 0 || options->cell_height != 0;
    facts->columns = has_grid ? options->columns : DEFAULT_SIDE;
    facts->rows = has_grid ? options->rows : DEFAULT_SIDE;
    facts->cell_width = book->width = has_cell ? options->cell_width : DEFAULT_CELL;
    facts->cell_height = book->height = has_cell ? options->cell_height : DEFAULT_CELL;
    book->fits = options->fit || !has_cell;
    if (picked && !has_grid) {
        fit_grid(facts, range.count);
    }
    if (facts->columns < 1 || facts->rows < 1 || book->width < SMALLEST_CELL || book->height < SMALLEST_CELL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "a flipbook needs columns, rows, and cells of %d pixels or more a side",
                       SMALLEST_CELL);
    }
    const double sides[2] = {(double)facts->columns * book->width, (double)facts->rows * book->height};
    if (fmax(sides[0], sides[1]) > WICK_MOST_PICTURE_SIDE || sides[0] * sides[1] > MOST_PIXELS) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "a sheet of %.0f by %.0f is over the limit of %d pixels a side and 8192^2 in all; "
                       "make the cell or the grid smaller",
                       sides[0], sides[1], WICK_MOST_PICTURE_SIDE);
    }
    const int cells = facts->columns * facts->rows;
    if (picked && range.count > cells) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%d frames are picked, but the grid has %d cells; take a larger step",
                       range.count, cells);
    }
    book->first = range.first;
    book->step = picked || options->loop ? range.step : (int)fmax(round((double)range.count / cells), 1);
    facts->frames = book->count = picked ? range.count : cells;
    return WICK_OK;
}

/* A scene that loops is shown whole, at the least step that divides it and fits the grid. */
static wick_status pick_whole_loop(const wick_flipbook_options *options, wk_frame_range *range, wick_error *error)
{
    const int frames = range->count;
    const double given = (double)options->columns * options->rows;
    const double cells = given >= 1 ? given : DEFAULT_SIDE * DEFAULT_SIDE;
    while (frames % range->step != 0 || frames > cells * range->step) {
        range->step++;
    }
    range->count = frames / range->step;
    if (range->step > 1 && range->count < cells / 4) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "no even step fits the loop's %d frames to %.0f cells; change the grid, or the duration", frames,
                       cells);
    }
    return WICK_OK;
}

static void free_sheets(wk_flipbook *book)
{
    for (int kind = COLOR; kind < SHEET_KINDS; kind++) {
        free(book->sheets[kind]);
        book->sheets[kind] = NULL;
    }
    free(book->atlas);
    book->atlas = NULL;
}

/* Plays the scene with `loop: true`, for as long as the cells last. Its own duration is kept if a somewhat lower frame
 * rate allows that, since any keys are likely to repeat over it. The sheets are left NULL if the scene cannot loop. */
static wick_status capture_as_loop(wk_flipbook *book, const wk_playback *play, const wick_flipbook_options *options,
                                   const wick_scene_facts *scene, wick_error *error)
{
    const double stretch = (double)scene->frames / book->count;
    const double fps = scene->fps / (play->options.first == 0 && stretch > 1 && stretch <= MOST_STRETCH ? stretch : 1);
    wk_settings settings = {0};
    for (int index = 0; index < play->text.setting_count; index++) {
        wk_add_setting(&settings, "%s", play->text.settings[index]);
    }
    wk_add_setting(&settings, "loop=true");
    wk_add_setting(&settings, "fps=%.17g", fps);
    wk_add_setting(&settings, "duration=%.17g", (double)book->count * book->step / fps);
    wk_playback looping = *play;
    looping.text.settings = settings.list;
    looping.text.setting_count = settings.count;
    wick_scene *loop = NULL;
    wk_flipbook trial = *book;
    trial.facts.fps = fps / book->step;
    wick_status status = settings.failed ? WK_NO_MEMORY(error) : wick_scene_read(&looping.text, &loop, error);
    status = status == WICK_OK ? wk_capture_cells(&trial, &looping, options, loop, error) : status;
    if (status == WICK_OK && !wk_has_seam(&trial)) {
        *book = trial;
    } else {
        free_sheets(&trial);
        status = loop == NULL && status == WICK_BAD_INPUT ? WICK_OK : status;
    }
    wick_scene_destroy(loop);
    wk_free_settings(&settings);
    return status;
}

static wick_status choose_conventions(wick_flipbook *facts, const wick_flipbook_options *options, wick_error *error)
{
    const wick_engine engine = options->engine;
    const bool for_engine = engine != WICK_NO_ENGINE;
    *facts =
        (wick_flipbook){.size = sizeof *facts,
                        .linear = options->linear,
                        .loop = options->loop,
                        .engine = engine,
                        .v_down = for_engine ? engine != WICK_UNITY : options->v_down,
                        .green_down = for_engine ? engine == WICK_UNREAL : options->green_down,
                        .premultiplied = options->alpha == WICK_ALPHA_DEFAULT ? options->linear || for_engine
                                                                              : options->alpha != WICK_ALPHA_STRAIGHT,
                        .encoding = options->encoding != WICK_ENCODING_DEFAULT || options->linear ? options->encoding
                                    : for_engine                                                  ? WICK_ENCODING_SCALED
                                                 : WICK_ENCODING_TONED};
    if (options->linear && options->encoding != WICK_ENCODING_DEFAULT) {
        return WK_FAIL(error, WICK_BAD_INPUT, "an encoding is for PNG; an EXR sheet holds linear light");
    }
    const char *clash = for_engine && !facts->premultiplied                      ? "straight alpha"
                        : for_engine && facts->encoding == WICK_ENCODING_DISPLAY ? "the display encoding"
                        : options->v_down && !facts->v_down                      ? "V down"
                        : options->green_down && !facts->green_down              ? "green down"
                                                                                 : NULL;
    return clash == NULL
               ? WICK_OK
               : WK_FAIL(error, WICK_BAD_INPUT, "that engine's files do not take %s; leave one of the two out", clash);
}

static wick_status make_cells(wk_flipbook *book, const wk_playback *play, const wick_flipbook_options *options,
                              const wick_scene *scene, wick_error *error)
{
    const wick_scene_facts *facts = wick_scene_describe(scene);
    const bool picked = play->options.first != 0;
    const bool whole_loop = facts->is_loop && !picked;
    wk_frame_range range;
    WK_TRY(choose_conventions(&book->facts, options, error));
    WK_TRY(wk_pick_frames(play, scene, &range, error));
    WK_TRY(whole_loop ? pick_whole_loop(options, &range, error) : WICK_OK);
    WK_TRY(lay_out(book, options, range, whole_loop || picked, error));
    book->maps = options->maps;
    book->facts.auto_framed = options->framing == WICK_FRAMING_DEFAULT ? is_auto_framed(&play->text, scene)
                                                                       : options->framing == WICK_FRAMING_AUTO;
    book->facts.loop |= whole_loop;
    book->facts.fps = facts->fps / book->step;
    book->fades_out = facts->ends && !picked && !book->facts.loop && book->count > 1;
    if (options->loop && !whole_loop && book->first == 1 && !facts->ends && facts->volume_count == 0) {
        WK_TRY(capture_as_loop(book, play, options, facts, error));
    }
    if (book->atlas == NULL) {
        book->facts.cross_faded = book->overlap = options->loop && !whole_loop ? (book->count + 1) / 3 : 0;
        WK_TRY(wk_capture_cells(book, play, options, scene, error));
    }
    wk_fade_cells(book);
    return wk_postprocess_cells(book) ? WICK_OK : WK_NO_MEMORY(error);
}

wick_status wick_make_flipbook(const wick_scene_text *text, const wick_playback *playback,
                               const wick_flipbook_options *options, wick_flipbook **flipbook, wick_error *error)
{
    wk_playback play;
    wick_flipbook_options known;
    wick_scene *scene = NULL;
    *flipbook = NULL;
    WK_TRY(wk_start_playback(&play, text, playback, error));
    WK_TRY(WK_COPY_OPTIONS(wick_flipbook_options, seek, &known, options, error));
    if (known.maps >> SHEET_KINDS != 0 || known.alpha > WICK_ALPHA_PREMULTIPLIED || known.framing > WICK_FRAMING_AUTO ||
        known.encoding > WICK_ENCODING_DISPLAY || known.engine > WICK_GODOT_3) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "wick_flipbook_options has an unknown map, alpha, framing, encoding or engine");
    }
    WK_TRY(wick_scene_read(&play.text, &scene, error));
    wk_flipbook *book = calloc(1, sizeof *book);
    const wick_status status = book != NULL ? make_cells(book, &play, &known, scene, error) : WK_NO_MEMORY(error);
    wick_scene_destroy(scene);
    if (status == WICK_OK) {
        *flipbook = &book->facts;
    } else {
        wick_flipbook_destroy((wick_flipbook *)book);
    }
    return status;
}

void wick_flipbook_destroy(wick_flipbook *flipbook)
{
    wk_flipbook *book = (wk_flipbook *)flipbook;
    if (book != NULL) {
        free_sheets(book);
        free(book);
    }
}

const wick_picture *wick_flipbook_sheet(wick_flipbook *flipbook, wick_sheet sheet)
{
    wk_flipbook *book = (wk_flipbook *)flipbook;
    const int kind = (int)sheet;
    if (wick_sheet_name(sheet) == NULL || !has_sheet(book->maps, kind)) {
        return NULL;
    }
    const bool encodes = is_light(kind) && flipbook->encoding != WICK_ENCODING_DISPLAY;
    wick_picture *picture = &book->picture;
    *picture = (wick_picture){.size = sizeof *picture,
                              .width = flipbook->columns * book->width,
                              .height = flipbook->rows * book->height,
                              .transparent = kind == COLOR || kind == POSITIVE || kind == NEGATIVE,
                              .linear = flipbook->linear ? book->atlas : NULL,
                              .display = flipbook->linear ? NULL : book->atlas};
    for (size_t at = 0; at < (size_t)picture->width * (size_t)picture->height; at++) {
        const int x = (int)(at % (size_t)picture->width);
        const int y = (int)(at / (size_t)picture->width);
        const int cell = x / book->width + flipbook->columns * (y / book->height);
        texel value = {kind == MOTION ? 0.5f : 0, kind == MOTION ? 0.5f : 0};
        if (cell < book->count) {
            memcpy(value, cell_of(book, kind, cell)[x % book->width + book->width * (y % book->height)], sizeof value);
        }
        value[3] = picture->transparent ? value[3] : 1;
        for (size_t channel = 0; channel < 4; channel++) {
            if (flipbook->linear) {
                ((float *)book->atlas)[4 * at + channel] = value[channel];
            } else {
                ((uint8_t *)book->atlas)[4 * at + channel] =
                    encodes && channel < 3 ? wk_srgb_byte((double)value[channel])
                                           : (uint8_t)lroundf(255 * fminf(fmaxf(value[channel], 0), 1));
            }
        }
    }
    return picture;
}
