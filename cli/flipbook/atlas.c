/* A flipbook's files: its sheets, and the JSON that describes them. */
#include "flipbook.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[SHEET_KINDS] = {"color",  "motion", "six-way_positive", "six-way_negative", "emission",
                                               "normal", "depth"};

static void path_of_sheet(const flipbook *book, sheet_kind kind, char path[PATH_MAX])
{
    const char *dot = strrchr(book->path, '.');
    snprintf(path, PATH_MAX, "%.*s%s%s%s", (int)(dot - book->path), book->path, kind == COLOR ? "" : "_",
             kind == COLOR ? "" : names[kind], dot);
}

static void path_of_description(const flipbook *book, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%.*s.json", (int)(strrchr(book->path, '.') - book->path), book->path);
}

void note_atlases(file_uses *uses, const flipbook *book)
{
    char path[PATH_MAX];
    for (sheet_kind kind = COLOR; kind < SHEET_KINDS; kind++) {
        path_of_sheet(book, kind, path);
        note_output(uses, book->wanted[kind] ? path : NULL);
    }
    path_of_description(book, path);
    note_output(uses, path);
}

int check_atlases(const flipbook *book)
{
    wick_error error;
    for (sheet_kind kind = COLOR; kind < SHEET_KINDS; kind++) {
        char path[PATH_MAX];
        path_of_sheet(book, kind, path);
        if ((kind == COLOR || book->wanted[kind]) &&
            wick_check_writable(path, kind == COLOR ? &error : NULL) == WICK_OK) {
            return EXIT_DONE;
        }
    }
    return complain_of(&error);
}

static bool report(const flipbook *book, const char *path, wick_status status, const wick_error *error)
{
    if (status != WICK_OK) {
        complain_of(error);
    } else if (book->given->quiet == 0) {
        puts(path);
    }
    return status == WICK_OK;
}

static bool write_sheet(const flipbook *book, sheet_kind kind, void *memory)
{
    const wick_picture picture = {.size = sizeof picture,
                                  .width = book->columns * book->width,
                                  .height = book->rows * book->height,
                                  .transparent = kind == COLOR || kind == POSITIVE || kind == NEGATIVE,
                                  .linear = memory,
                                  .display = memory};
    for (size_t at = 0; at < (size_t)picture.width * (size_t)picture.height; at++) {
        const int x = (int)(at % (size_t)picture.width);
        const int y = (int)(at / (size_t)picture.width);
        const int cell = x / book->width + book->columns * (y / book->height);
        texel value = {kind == MOTION ? 0.5f : 0, kind == MOTION ? 0.5f : 0};
        if (cell < book->count) {
            memcpy(value, cell_of(book, kind, cell)[x % book->width + book->width * (y % book->height)], sizeof value);
        }
        value[3] = picture.transparent ? value[3] : 1;
        for (size_t channel = 0; channel < 4; channel++) {
            if (book->exr) {
                ((float *)memory)[4 * at + channel] = value[channel];
            } else {
                ((uint8_t *)memory)[4 * at + channel] = (uint8_t)lroundf(255 * fminf(fmaxf(value[channel], 0), 1));
            }
        }
    }
    char path[PATH_MAX];
    wick_error error;
    path_of_sheet(book, kind, path);
    return report(book, path, (book->exr ? wick_write_exr : wick_write_png)(path, &picture, &error), &error);
}

static void print_files(const flipbook *book, FILE *json)
{
    for (sheet_kind kind = COLOR; kind < SHEET_KINDS; kind++) {
        char path[PATH_MAX];
        if (!book->wanted[kind]) {
            continue;
        }
        path_of_sheet(book, kind, path);
        fprintf(json, "%s\"%s\": ", kind == COLOR ? "" : ", ", names[kind]);
        print_json_text(json, name_in(path));
    }
}

static void describe(const void *context, FILE *json)
{
    const flipbook *book = context;
    fprintf(json,
            "{\n  \"grid\": [%d, %d],\n  \"cell\": [%d, %d],\n  \"frames\": %d,\n  \"fps\": %.9g,\n  \"loop\": %s,\n",
            book->columns, book->rows, book->width, book->height, book->count,
            wick_scene_describe(book->in.scene)->fps / book->in.step, book->given->loop != 0 ? "true" : "false");
    fprintf(json, "  \"alpha\": \"%s\",\n  \"size\": [%.7g, %.7g],\n",
            book->premultiplied ? "premultiplied" : "straight", book->pixel_size * book->width,
            book->pixel_size * book->height);
    if (book->framed) {
        fprintf(json, "  \"origin\": [%.7g, %.7g],\n", 0.5 - book->look_at[0] / (book->pixel_size * book->width),
                0.5 - book->look_at[2] / book->metres);
    }
    if (book->wanted[MOTION]) {
        fprintf(json, "  \"motion_scale\": %.7g,\n  \"motion_v\": \"%s\",\n", book->motion_scale,
                book->given->v_down != 0 ? "down" : "up");
    }
    if (book->wanted[DEPTH]) {
        const double shift = book->framed ? book->position[1] : 0;
        fprintf(json, "  \"depth_range\": [%.7g, %.7g],\n", book->depths[0] + shift, book->depths[1] + shift);
    }
    fputs("  \"files\": {", json);
    print_files(book, json);
    fputs("}\n}\n", json);
}

int write_atlases(const flipbook *book)
{
    void *memory =
        malloc((size_t)book->columns * (size_t)book->rows * cell_pixels(book) * (book->exr ? sizeof(texel) : 4));
    if (memory == NULL) {
        return out_of_memory();
    }
    bool written = true;
    for (sheet_kind kind = COLOR; kind < SHEET_KINDS; kind++) {
        written &= !book->wanted[kind] || write_sheet(book, kind, memory);
    }
    free(memory);
    char path[PATH_MAX];
    wick_error error;
    path_of_description(book, path);
    written &= report(book, path, write_text(path, describe, book, &error), &error);
    return written ? EXIT_DONE : EXIT_FAILED;
}
