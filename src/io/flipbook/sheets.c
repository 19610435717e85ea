/* A flipbook's files: its sheets, and the JSON that describes them. */
#include "io/flipbook/files.h"
#include "io/image/writing.h"

#include <cJSON.h>
#include <string.h>

void wk_flipbook_path(const char *color, int kind, char path[PATH_MAX])
{
    const char *dot = strrchr(color, '.') != NULL ? strrchr(color, '.') : strchr(color, '\0');
    const bool is_map = kind != COLOR && kind != SHEET_KINDS;
    snprintf(path, PATH_MAX, "%.*s%s%s%s", (int)(dot - color), color, is_map ? "_" : "",
             is_map ? wick_sheet_name((wick_sheet)kind) : "", kind == SHEET_KINDS ? ".json" : dot);
}

void wick_list_flipbook_files(const char *path, unsigned maps, wick_engine engine, wick_output_visitor *visit,
                              void *context)
{
    for (int kind = COLOR; kind <= SHEET_KINDS; kind++) {
        char file[PATH_MAX];
        wk_flipbook_path(path, kind, file);
        if (kind == SHEET_KINDS || has_sheet(maps, kind)) {
            visit(context, file, NULL);
        }
    }
    wk_write_engine_files(path, maps, engine, NULL, visit, context, NULL);
}

static bool add_pair(cJSON *json, const char *name, const double pair[2])
{
    const double rounded[2] = {wk_round_to_digits(pair[0], 7), wk_round_to_digits(pair[1], 7)};
    return cJSON_AddItemToObjectCS(json, name, cJSON_CreateDoubleArray(rounded, 2)) != 0;
}

/* False for want of memory. */
static bool describe(const char *path, const wick_flipbook *book, unsigned maps, cJSON *json)
{
    bool whole = add_pair(json, "grid", (double[]){book->columns, book->rows});
    whole &= add_pair(json, "cell", (double[]){book->cell_width, book->cell_height});
    whole &= cJSON_AddNumberToObject(json, "frames", book->frames) != NULL;
    whole &= cJSON_AddNumberToObject(json, "fps", wk_round_to_digits(book->fps, 9)) != NULL;
    whole &= cJSON_AddBoolToObject(json, "loop", book->loop) != NULL;
    whole &= cJSON_AddStringToObject(json, "alpha", book->premultiplied ? "premultiplied" : "straight") != NULL;
    const char *const encodings[] = {"linear", "toned", "scaled", "display"};
    whole &= cJSON_AddStringToObject(json, "encoding", encodings[book->encoding]) != NULL;
    whole &= cJSON_AddNumberToObject(json, "scale", wk_round_to_digits(book->scale, 7)) != NULL;
    whole &= !book->loop || cJSON_AddNumberToObject(json, "cross_faded", book->cross_faded) != NULL;
    whole &= add_pair(json, "size", book->cell_size);
    whole &= !book->auto_framed || add_pair(json, "origin", book->origin);
    if (has_sheet(maps, MOTION)) {
        whole &= cJSON_AddNumberToObject(json, "motion_scale", wk_round_to_digits(book->motion_scale, 7)) != NULL;
        whole &= cJSON_AddStringToObject(json, "motion_v", book->v_down ? "down" : "up") != NULL;
    }
    whole &= !has_sheet(maps, NORMAL) ||
             cJSON_AddStringToObject(json, "normal_green", book->green_down ? "down" : "up") != NULL;
    whole &= !has_sheet(maps, DEPTH) || add_pair(json, "depth_range", book->depth_range);
    cJSON *files = cJSON_AddObjectToObject(json, "files");
    for (int kind = COLOR; kind < SHEET_KINDS; kind++) {
        char name[PATH_MAX];
        wk_flipbook_path(wk_file_name(path), kind, name);
        whole &=
            !has_sheet(maps, kind) || cJSON_AddStringToObject(files, wick_sheet_name((wick_sheet)kind), name) != NULL;
    }
    return whole;
}

static wick_status write_description(const char *file, const char *path, const wk_flipbook *book, wick_error *error)
{
    cJSON *json = cJSON_CreateObject();
    char *text = json != NULL && describe(path, &book->facts, book->maps, json) ? cJSON_Print(json) : NULL;
    cJSON_Delete(json);
    if (text == NULL) {
        return WK_NO_MEMORY(error);
    }
    const size_t length = strlen(text);
    text[length] = '\n';
    const wick_status status = wick_write_bytes(file, text, length + 1, error);
    cJSON_free(text);
    return status;
}

wick_status wick_write_flipbook(const char *path, wick_flipbook *flipbook, wick_output_visitor *visit, void *context,
                                wick_error *error)
{
    const char *extension = flipbook->linear ? ".exr" : ".png";
    if (!wk_has_extension(path, extension)) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%.700s: a flipbook that is%s linear needs a name that ends in %s", path,
                       flipbook->linear ? "" : " not", extension);
    }
    wick_error failure = {WICK_OK, ""};
    for (int kind = COLOR; kind <= SHEET_KINDS; kind++) {
        const wick_picture *sheet = wick_flipbook_sheet(flipbook, (wick_sheet)kind);
        if (sheet == NULL && kind != SHEET_KINDS) {
            continue;
        }
        char file[PATH_MAX];
        wk_flipbook_path(path, kind, file);
        const wick_status status = sheet == NULL
                                       ? write_description(file, path, (const wk_flipbook *)flipbook, &failure)
                                   : flipbook->linear ? wick_write_exr(file, sheet, &failure)
                                                      : wk_write_png(file, sheet, is_light(kind), &failure);
        if (visit != NULL) {
            visit(context, file, status == WICK_OK ? NULL : &failure);
        }
    }
    wk_write_engine_files(path, ((const wk_flipbook *)flipbook)->maps, flipbook->engine, flipbook, visit, context,
                          &failure);
    return failure.status == WICK_OK ? WICK_OK : WK_FAIL(error, failure.status, "%s", failure.message);
}
