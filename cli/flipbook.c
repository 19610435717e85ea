/* `wick flipbook` */
#include "overwrites.h"
#include "player.h"

#include <string.h>

/* "N" or "NxM". */
static bool read_pair(const char *text, int *first, int *second)
{
    *first = parse_number(&text);
    *second = skip_char(&text, 'x') || skip_char(&text, 'X') ? parse_number(&text) : *first;
    return *text == '\0' && *first > 0 && *second > 0;
}

static int read_maps(const char *rest, unsigned *maps)
{
    while (rest != NULL && *(rest += strspn(rest, ", ")) != '\0') {
        const size_t length = strcspn(rest, ", ");
        wick_sheet sheet = WICK_SHEET_MOTION;
        const char *name = NULL;
        while ((name = wick_sheet_name(sheet)) != NULL &&
               (strcspn(name, "_") != length || strncmp(name, rest, length) != 0)) {
            sheet++;
        }
        if (name == NULL) {
            return complain(EXIT_BAD_INPUT, "--maps %.*s: expected motion, six-way, emission, normal or depth",
                            (int)length, rest);
        }
        *maps |= 1u << sheet;
        rest += length;
    }
    return EXIT_DONE;
}

/* 0 for no text, a word's place from 1, and -1 after a complaint. The words are listed as in a sentence. */
static int read_choice(const char *option, const char *text, const char *words)
{
    int place = 0;
    for (const char *word = words; text != NULL && *word != '\0'; word += strspn(word, ", ")) {
        const size_t length = strcspn(word, ", ");
        const bool is_choice = strncmp(word, "or ", 3) != 0;
        place += is_choice ? 1 : 0;
        if (is_choice && strlen(text) == length && strncmp(text, word, length) == 0) {
            return place;
        }
        word += length;
    }
    return text == NULL ? 0 : complain(-1, "%s %s: expected %s", option, text, words);
}

static int read_options(const options *given, wick_flipbook_options *to)
{
    if (count_of(given->outputs) != 1 || !(ends_in(given->outputs[0], ".png") || ends_in(given->outputs[0], ".exr"))) {
        return complain(EXIT_BAD_INPUT, "flipbook needs one -o, with a name that ends in .png or .exr");
    }
    if (given->grid != NULL && !read_pair(given->grid, &to->columns, &to->rows)) {
        return complain(EXIT_BAD_INPUT, "--grid %s: expected columns and rows, as in 8x8", given->grid);
    }
    if (given->cell != NULL && !read_pair(given->cell, &to->cell_width, &to->cell_height)) {
        return complain(EXIT_BAD_INPUT, "--cell %s: expected pixels, as in 256 or 128x256", given->cell);
    }
    const int alpha = read_choice("--alpha", given->alpha, "straight or premultiplied");
    const int framing = read_choice("--camera", given->camera, "scene or auto");
    const int encoding = read_choice("--encoding", given->encoding, "toned, scaled or display");
    const int engine = read_choice("--for", given->engine, "unity, unreal, godot or godot3");
    to->encoding = (wick_encoding)encoding;
    to->engine = (wick_engine)engine;
    to->alpha = (wick_alpha)alpha;
    to->framing = (wick_framing)framing;
    to->linear = ends_in(given->outputs[0], ".exr");
    to->loop = given->loop != 0;
    to->v_down = given->v_down != 0;
    to->green_down = given->green_down != 0;
    to->fit = given->fit != 0;
    return alpha < 0 || framing < 0 || encoding < 0 || engine < 0 ? EXIT_BAD_INPUT : read_maps(given->maps, &to->maps);
}

static void add_path(void *paths, const char *path, const wick_error *failure)
{
    (void)failure;
    add_string(paths, "%s", path);
}

static int check_files(const options *given, const input *in, const wick_flipbook_options *layout)
{
    strings paths = {0};
    wick_list_flipbook_files(given->outputs[0], layout->maps, layout->engine, add_path, &paths);
    int sheets = 0;
    while (sheets < paths.count && !ends_in(paths.list[sheets], ".json")) {
        sheets++;
    }
    const int status = paths.failed ? out_of_memory() : check_outputs(in, paths.list, sheets, given->cache);
    free_list(paths.list);
    return status;
}

static wick_status begin(void *context, const wick_scene *scene, wick_error *error)
{
    player *play = context;
    const bool opened = open_cache(play, scene);
    *error = play->error;
    return opened ? WICK_OK : error->status;
}

/* Lends the flipbook's effect to the player, which has the cache. */
static wick_status seek(void *context, wick_effect *effect, int frame, wick_error *error)
{
    player *play = context;
    play->effect = effect;
    const bool reached = seek_frame(play, frame);
    const bool written = finish_writing(play);
    play->effect = NULL;
    *error = play->error;
    return reached && written ? WICK_OK : error->status;
}

static void report_file(void *context, const char *path, const wick_error *failure)
{
    if (failure != NULL) {
        report_error(failure);
    } else if (!((const player *)context)->quiet) {
        puts(path);
    }
}

static int make_flipbook(const options *given, const input *in, const wick_flipbook_options *layout, player *play)
{
    if (!open_player(play, given, in, in->last)) {
        return report_run_error(&play->error);
    }
    const wick_scene_text text = scene_text_of(given, in);
    wick_flipbook *book = NULL;
    wick_error error;
    wick_status status = wick_make_flipbook(&text, &play->playback, layout, &book, &error);
    clear_progress(&play->bar);
    if (status != WICK_OK) {
        return report_run_error(&error);
    }
    status = wick_write_flipbook(given->outputs[0], book, report_file, play, NULL);
    wick_flipbook_destroy(book);
    return report_cache_failure(play) == EXIT_DONE && status == WICK_OK ? EXIT_DONE : EXIT_FAILED;
}

int flipbook_command(const options *given)
{
    input in = {0};
    player play = {.opens_cache_later = true, .ignores_cache_failure = true};
    wick_flipbook_options layout = {.size = sizeof layout, .seek = seek, .begin = begin};
    int status = read_input(given, &in);
    catch_signals();
    status = status == EXIT_DONE ? read_options(given, &layout) : status;
    status = status == EXIT_DONE ? check_files(given, &in, &layout) : status;
    status = status == EXIT_DONE ? make_flipbook(given, &in, &layout, &play) : status;
    stop_player(&play);
    free_input(&in);
    return status;
}
