/* `wick flipbook`: its options, and the order of its work. */
#include "flipbook.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define USUAL_SIDE 8 /* cells */
#define USUAL_CELL 256
#define SMALLEST_CELL 8
#define MOST_PIXELS (8192.0 * 8192)

/* "N" or "NxM". */
static bool read_pair(const char *text, int least, int *first, int *second)
{
    *first = take_number(&text);
    *second = take_mark(&text, 'x') || take_mark(&text, 'X') ? take_number(&text) : *first;
    return *text == '\0' && *first >= least && *second >= least;
}

static int read_maps(flipbook *book)
{
    static const char *const names[] = {
        [MOTION] = "motion", [POSITIVE] = "six-way", [EMISSION] = "emission", [NORMAL] = "normal", [DEPTH] = "depth"};
    book->wanted[COLOR] = true;
    for (const char *rest = book->given->maps; rest != NULL && *(rest += strspn(rest, ", ")) != '\0';) {
        const size_t length = strcspn(rest, ", ");
        sheet_kind kind = MOTION;
        while (kind < SHEET_KINDS &&
               (names[kind] == NULL || strlen(names[kind]) != length || strncmp(names[kind], rest, length) != 0)) {
            kind++;
        }
        if (kind == SHEET_KINDS) {
            return complain(EXIT_BAD_INPUT, "--maps %.*s: expected motion, six-way, emission, normal or depth",
                            (int)length, rest);
        }
        book->wanted[kind] = true;
        rest += length;
    }
    book->wanted[NEGATIVE] = book->wanted[POSITIVE];
    return EXIT_DONE;
}

static int read_grid(flipbook *book)
{
    const options *given = book->given;
    input *in = &book->in;
    book->count = (in->last - in->first) / in->step + 1;
    book->columns = book->rows = USUAL_SIDE;
    book->width = book->height = USUAL_CELL;
    if (given->grid != NULL && !read_pair(given->grid, 1, &book->columns, &book->rows)) {
        return complain(EXIT_BAD_INPUT, "--grid %s: expected columns and rows, as in 8x8", given->grid);
    }
    if (given->cell != NULL && !read_pair(given->cell, SMALLEST_CELL, &book->width, &book->height)) {
        return complain(EXIT_BAD_INPUT, "--cell %s: expected %d pixels or more, as in 256 or 128x256", given->cell,
                        SMALLEST_CELL);
    }
    if (given->grid == NULL && given->frames != NULL) {
        const int least = (int)ceil(sqrt(book->count));
        book->columns = least;
        while (book->count % book->columns != 0 && book->columns < 2 * least) {
            book->columns++;
        }
        book->columns = book->count % book->columns == 0 ? book->columns : least;
        book->rows = (book->count + book->columns - 1) / book->columns;
    }
    const double sides[2] = {(double)book->columns * book->width, (double)book->rows * book->height};
    if (fmax(sides[0], sides[1]) > WICK_MOST_PICTURE_SIDE || sides[0] * sides[1] > MOST_PIXELS) {
        return complain(
            EXIT_BAD_INPUT,
            "a sheet of %.0f by %.0f is over the limit of %d pixels a side and 8192^2 in all; lower --cell or --grid",
            sides[0], sides[1], WICK_MOST_PICTURE_SIDE);
    }
    const int cells = book->columns * book->rows;
    if (given->frames == NULL) {
        in->step = given->loop != 0 ? 1 : (int)fmax(round((double)book->count / cells), 1);
        book->count = cells;
    } else if (book->count > cells) {
        return complain(EXIT_BAD_INPUT,
                        "--frames %s picks %d frames, but the grid has %d cells; add a step, as in A-B:2",
                        given->frames, book->count, cells);
    }
    book->overlap = given->loop != 0 ? (book->count + 1) / 3 : 0;
    return EXIT_DONE;
}

static int read_choice(const char *option, const char *text, const char *no, const char *yes, bool *choice)
{
    if (text != NULL && strcmp(text, no) != 0 && strcmp(text, yes) != 0) {
        return complain(EXIT_BAD_INPUT, "%s %s: expected %s or %s", option, text, no, yes);
    }
    *choice = text != NULL ? strcmp(text, yes) == 0 : *choice;
    return EXIT_DONE;
}

static int read_flipbook(flipbook *book)
{
    const options *given = book->given;
    const char *dot = count_of(given->outputs) == 1 ? strrchr(given->outputs[0], '.') : NULL;
    if (dot == NULL || (strcasecmp(dot, ".png") != 0 && strcasecmp(dot, ".exr") != 0)) {
        return complain(EXIT_BAD_INPUT, "flipbook needs one -o, with a name that ends in .png or .exr");
    }
    book->path = given->outputs[0];
    book->premultiplied = book->exr = strcasecmp(dot, ".exr") == 0;
    book->framed = book->in.is_preset || !wick_scene_describe(book->in.scene)->has_camera;
    for (int index = 0; index < count_of(given->settings); index++) {
        const char *setting = given->settings[index];
        book->framed &= strncmp(setting, "camera", 6) != 0 || !wick_scene_describe(book->in.scene)->has_camera;
    }
    int status = read_choice("--alpha", given->alpha, "straight", "premultiplied", &book->premultiplied);
    status = status == EXIT_DONE ? read_choice("--camera", given->camera, "scene", "auto", &book->framed) : status;
    status = status == EXIT_DONE ? read_maps(book) : status;
    return status == EXIT_DONE ? read_grid(book) : status;
}

static bool make_room(flipbook *book)
{
    const bool sides = book->wanted[POSITIVE] || book->wanted[NORMAL];
    const size_t frames = (size_t)book->count + (size_t)book->overlap;
    bool made = (book->kept = calloc(frames, sizeof *book->kept)) != NULL;
    for (sheet_kind kind = COLOR; kind < SHEET_KINDS && made; kind++) {
        if (book->wanted[kind] || (sides && (kind == POSITIVE || kind == NEGATIVE))) {
            made = (book->sheets[kind] = calloc(frames * cell_pixels(book), sizeof(texel))) != NULL;
        }
    }
    return made;
}

static int make_flipbook(flipbook *book)
{
    int status = EXIT_DONE;
    book->play.outlasts_cache = true;
    if (!make_room(book)) {
        return complain(EXIT_FAILED, "no memory is left for the sheets; lower --cell or --grid");
    }
    const bool shot = start_player(&book->play, book->given, &book->in,
                                   book->in.first + (book->count + book->overlap - 1) * book->in.step) &&
                      (!book->framed || frame_flipbook(book, &status)) && shoot_flipbook(book, &status) &&
                      finish_writing(&book->play);
    clear_progress(&book->play.bar);
    if (!shot) {
        return status != EXIT_DONE ? status : complain_of_player(&book->play);
    }
    if (!finish_cells(book)) {
        return complain(EXIT_FAILED, "no memory is left for the sheets; lower --cell or --grid");
    }
    status = write_atlases(book);
    return tell_of_cache(&book->play) == EXIT_DONE ? status : EXIT_FAILED;
}

static int check_files(const flipbook *book)
{
    file_uses uses = {0};
    note_inputs(&uses, &book->in);
    note_atlases(&uses, book);
    note_cache(&uses, book->given->cache, &book->in);
    const int status = refuse_overwrites(&uses);
    return status == EXIT_DONE ? check_atlases(book) : status;
}

int flipbook_command(const options *given)
{
    flipbook book = {.given = given};
    int status = read_input(given, &book.in);
    catch_signals();
    status = status == EXIT_DONE ? read_flipbook(&book) : status;
    status = status == EXIT_DONE ? check_files(&book) : status;
    status = status == EXIT_DONE ? make_flipbook(&book) : status;
    stop_player(&book.play);
    for (int index = 0; index < book.count + book.overlap && book.kept != NULL; index++) {
        free((void *)book.kept[index].bytes);
    }
    for (sheet_kind kind = COLOR; kind < SHEET_KINDS; kind++) {
        free(book.sheets[kind]);
    }
    free(book.kept);
    free_input(&book.in);
    return status;
}
