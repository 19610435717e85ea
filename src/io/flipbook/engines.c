/* The shaders, scenes and import settings that go beside a flipbook, from the templates in integrations/engines. There
 * {{name}} is a value or another template, {{#name}} a whole number, and {{?name}} drops the rest of its line unless
 * that value is other than 0. */
#include "io/flipbook/files.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <xxhash.h>

typedef struct named_text {
    const char *name, *text;
} named_text;

static const named_text templates[] = {
#include "engines.inc"
};

typedef struct engine_file {
    wick_engine engine;
    bool for_each_sheet; /* after that sheet's whole name; the others take the place of the colour's extension */
    const char *suffix, *template_name;
} engine_file;

static const engine_file engine_files[] = {
    {WICK_UNITY, false, ".shader", "unity.shader"},   {WICK_UNITY, true, ".meta", "unity.meta"},
    {WICK_UNREAL, false, ".hlsl", "unreal.hlsl"},     {WICK_UNREAL, false, "_import.py", "unreal_import.py"},
    {WICK_GODOT, false, ".gdshader", "godot.shader"}, {WICK_GODOT, false, ".tscn", "godot4.tscn"},
    {WICK_GODOT, true, ".import", "godot4.import"},   {WICK_GODOT_3, false, ".shader", "godot.shader"},
    {WICK_GODOT_3, false, ".tscn", "godot3.tscn"},    {WICK_GODOT_3, true, ".import", "godot3.import"}};

typedef struct filling {
    const wick_flipbook *book;
    unsigned maps;
    int kind; /* of the sheet that the file is for */
    const char *color, *template_name;
    char identity[96]; /* the line by which an engine's other files refer to that sheet */
} filling;

static bool is_named(const char *name, size_t length, const char *candidate)
{
    return strlen(candidate) == length && memcmp(name, candidate, length) == 0;
}

/* The cells stay apart down to this mipmap. */
static int last_level(const wick_flipbook *book)
{
    return __builtin_ctz((unsigned)(book->cell_width | book->cell_height));
}

/* NAN if there is none of that name. */
static double number_named(const filling *own, const char *name, size_t length)
{
    const wick_flipbook *book = own->book;
    const double centre[2] = {book->auto_framed ? (0.5 - book->origin[0]) * book->cell_size[0] : 0,
                              book->auto_framed ? (0.5 - book->origin[1]) * book->cell_size[1] : 0};
    const struct {
        const char *name;
        double value;
    } numbers[] = {{"columns", book->columns},
                   {"rows", book->rows},
                   {"cell_width", book->cell_width},
                   {"cell_height", book->cell_height},
                   {"last_level", last_level(book)},
                   {"frames", book->frames},
                   {"fps", book->fps},
                   {"loop", book->loop},
                   {"scale", book->scale},
                   {"width", book->cell_size[0]},
                   {"height", book->cell_size[1]},
                   {"centre_x", centre[0]},
                   {"centre_y", centre[1]},
                   {"reach", book->cell_size[0] / 2 + hypot(centre[0], centre[1])},
                   {"motion", has_sheet(own->maps, MOTION)},
                   {"motion_scale", book->motion_scale},
                   {"v_down", book->v_down},
                   {"srgb_color", !book->linear},
                   {"float_color", book->linear},
                   {"srgb", is_light(own->kind) && !book->linear},
                   {"normal", own->kind == NORMAL},
                   {"compressed", own->kind == MOTION || own->kind == DEPTH ? 0 : 2},
                   {"godot3", book->engine == WICK_GODOT_3},
                   {"godot4", book->engine == WICK_GODOT}};
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) {
        if (is_named(name, length, numbers[index].name)) {
            return numbers[index].value;
        }
    }
    return (double)NAN;
}

/* The colour's name with no extension, inside double quotes. Godot's strings have escapes, and Unity's have none. */
static void print_stem(FILE *file, const filling *own)
{
    const char *name = wk_file_name(own->color);
    for (const char *end = strrchr(name, '.'); name < end; name++) {
        const bool special = *name == '"' || *name == '\\' || (unsigned char)*name < ' ';
        if (special && own->book->engine != WICK_UNITY) {
            fprintf(file, "\\u%04x", (unsigned)*name);
        } else {
            fputc(special ? '_' : *name, file);
        }
    }
}

static void print_template(FILE *file, const filling *own, const char *name, size_t length);

static void print_value(FILE *file, const filling *own, const char *name, size_t length)
{
    const bool is_whole = *name == '#';
    const double number = number_named(own, name + is_whole, length - is_whole);
    if (!isnan(number)) {
        fprintf(file, is_whole ? "%.0f" : number == floor(number) ? "%.1f" : "%.9f", number);
    } else if (is_named(name, length, "stem")) {
        print_stem(file, own);
    } else if (is_named(name, length, "extension")) {
        fputs(strrchr(own->color, '.'), file);
    } else if (is_named(name, length, "identity")) {
        fputs(own->identity, file);
    } else {
        print_template(file, own, name, length);
    }
}

static void print_template(FILE *file, const filling *own, const char *name, size_t length)
{
    const char *text = "";
    for (size_t index = 0; index < sizeof templates / sizeof *templates; index++) {
        text = is_named(name, length, templates[index].name) ? templates[index].text : text;
    }
    for (const char *field = NULL; (field = strstr(text, "{{")) != NULL;) {
        fwrite(text, 1, (size_t)(field - text), file);
        field += 2;
        const size_t size = strcspn(field, "}");
        text = field + size + 2;
        if (*field != '?') {
            print_value(file, own, field, size);
        } else if (number_named(own, field + 1, size - 1) == 0) {
            text += strcspn(text, "\n") + 1;
        }
    }
    fputs(text, file);
}

static void print_file(FILE *file, const void *content)
{
    const filling *own = content;
    print_template(file, own, own->template_name, strlen(own->template_name));
}

/* A sheet that an engine has imported before keeps its identity, or the project's references to it would break. */
static void find_identity(filling *own, const char *path)
{
    const bool is_unity = own->book->engine == WICK_UNITY;
    const char *key = is_unity ? "guid: " : "uid=";
    char line[sizeof own->identity];
    if (is_unity) {
        const XXH128_hash_t hash = XXH3_128bits(path, strlen(path));
        snprintf(own->identity, sizeof own->identity, "guid: %016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    }
    FILE *old = fopen(path, "r");
    while (old != NULL && fgets(line, sizeof line, old) != NULL) {
        if (strncmp(line, key, strlen(key)) == 0) {
            snprintf(own->identity, sizeof own->identity, "%.*s", (int)strcspn(line, "\r\n"), line);
        }
    }
    if (old != NULL) {
        fclose(old);
    }
}

void wk_write_engine_files(const char *color, unsigned maps, wick_engine engine, const wick_flipbook *book,
                           wick_output_visitor *visit, void *context, wick_error *failure)
{
    for (size_t index = 0; index < SHEET_KINDS * sizeof engine_files / sizeof *engine_files; index++) {
        const engine_file *file = &engine_files[index / SHEET_KINDS];
        filling own = {book, maps, (int)(index % SHEET_KINDS), color, file->template_name, ""};
        if (file->engine != engine || !has_sheet(file->for_each_sheet ? maps : 0, own.kind)) {
            continue;
        }
        char path[PATH_MAX];
        wk_flipbook_path(color, own.kind, path);
        char *end = file->for_each_sheet || strrchr(path, '.') == NULL ? strchr(path, '\0') : strrchr(path, '.');
        snprintf(end, sizeof path - (size_t)(end - path), "%s", file->suffix);
        if (book != NULL && file->for_each_sheet) {
            find_identity(&own, path);
        }
        const bool failed = book != NULL && wk_print_file(path, print_file, &own, failure) != WICK_OK;
        if (visit != NULL) {
            visit(context, path, failed ? failure : NULL);
        }
    }
}
