/* Sections, and the rows that hold something other than numbers. */
#include "base/platform.h"
#include "scene/reader.h"

#include <ctype.h>
#include <string.h>

static wick_status make_list(wk_reader *in, int count, size_t item_size, wk_list *list)
{
    list->items = wk_arena_take(in->arena, (size_t)count * item_size);
    list->count = count;
    return list->items != NULL ? WICK_OK : WK_NO_MEMORY(in->error);
}

static wick_status read_word(wk_reader *in, const wk_parameter *row, const wk_node *node, int *out)
{
    const wk_word *word = wk_find_word(row->words, node);
    if (word == NULL) {
        return WK_REJECT_TYPE(in, row, node);
    }
    *out = (int)word->meaning;
    return WICK_OK;
}

/* A word that the row does not list gets the meaning -1, if the row is open. */
static wick_status read_words(wk_reader *in, const wk_parameter *row, const wk_node *node, wk_list *out)
{
    if (node->kind != WK_LIST || node->count > WK_MOST_GRIDS) {
        return WK_REJECT_TYPE(in, row, node);
    }
    /* Two to spare, for the grids that the scene's contents add to the default. */
    WK_TRY(make_list(in, node->count + 2, sizeof(wk_choice), out));
    out->count = node->count;
    wk_choice *choices = out->items;
    WK_EACH_CHILD (item, node) {
        const wk_word *word = wk_find_word(row->words, item);
        if (word == NULL && ((row->flags & WK_OPEN) == 0 || item->kind != WK_SCALAR)) {
            return WK_REJECT_TYPE(in, row, item);
        }
        choices[item->index] = word != NULL ? (wk_choice){word->text, (int)word->meaning} : (wk_choice){item->text, -1};
        for (int earlier = 0; earlier < item->index; earlier++) {
            if (strcmp(choices[earlier].name, choices[item->index].name) == 0) {
                return WK_REJECT(in->error, item, "\"%.60s\" is repeated; keep one of them", item->text);
            }
        }
    }
    return WICK_OK;
}

/* A picture may have any name that is not a number, or a colour with its mark. */
static bool names_a_file(const char *text)
{
    return text[0] == '#' ? strchr(text, '.') != NULL : text[strspn(text, "0123456789+-.eE")] != '\0';
}

static wick_status read_background(wk_reader *in, const wk_parameter *row, const wk_node *node, wk_background *out)
{
    const char *text = node->kind == WK_SCALAR ? node->text : "";
    out->transparent = wk_same_word(text, "transparent");
    out->environment = wk_same_word(text, "environment");
    if (!out->transparent && !out->environment && names_a_file(text)) {
        out->file = text;
    }
    return out->transparent || out->environment || out->file != NULL ? WICK_OK
                                                                     : wk_read_value(in, row, node, &out->color);
}

static wick_status read_corners(wk_reader *in, const wk_parameter *row, const wk_node *node, wk_list *out)
{
    if (node->kind != WK_LIST || node->count < row->fewest || node->count > row->most) {
        return WK_REJECT_TYPE(in, row, node);
    }
    WK_TRY(make_list(in, node->count, (size_t)row->components * sizeof(float), out));
    float *next = out->items;
    WK_EACH_CHILD (item, node) {
        double corner[WK_MOST_COMPONENTS];
        WK_TRY(wk_read_numbers(in, row, item, corner));
        for (int component = 0; component < row->components; component++) {
            *next++ = (float)corner[component];
        }
    }
    return WICK_OK;
}

static wick_status read_amounts(wk_reader *in, const wk_parameter *row, const wk_node *node, wk_list *out)
{
    if (node->kind != WK_MAP && node->kind != WK_SCALAR) {
        return WK_REJECT_TYPE(in, row, node);
    }
    const wk_parameter share = {.type = WK_VALUE, .low = row->low, .high = row->high};
    bool alone = node->kind == WK_SCALAR || wk_child(node, "mean") != NULL || wk_child(node, "over_time") != NULL ||
                 wk_child(node, "over_life") != NULL;
    WK_TRY(make_list(in, alone ? 1 : node->count, sizeof(wk_amount), out));
    if (node->kind == WK_SCALAR && isalpha((unsigned char)node->text[0]) != 0) {
        wk_amount *amount = out->items;
        *amount = (wk_amount){.item = {node->text, node}, .share = {.low = row->low, .high = row->high}};
        wk_make_constant(&amount->share, &(double){1}, 1);
        return WICK_OK;
    }
    if (alone) {
        return wk_read_value(in, &share, node, &((wk_amount *)out->items)->share);
    }
    WK_EACH_CHILD (entry, node) {
        wk_amount *amount = (wk_amount *)out->items + entry->index;
        amount->item = (wk_item){entry->key, entry};
        WK_TRY(wk_read_value(in, &share, entry, &amount->share));
    }
    return WICK_OK;
}

static wick_status read_sections(wk_reader *in, const wk_parameter *row, const wk_node *node, wk_list *out)
{
    if (node->kind != (row->type == WK_NAMED ? WK_MAP : WK_LIST) && node->kind != WK_NOTHING) {
        return WK_REJECT_TYPE(in, row, node);
    }
    if (node->count > row->high) {
        return WK_REJECT(in->error, node, "%d of them is more than the limit of %.0f", node->count, row->high);
    }
    WK_TRY(make_list(in, node->count, row->section->size, out));
    WK_EACH_CHILD (entry, node) {
        WK_TRY(
            wk_read_section(in, row->section, entry, (char *)out->items + (size_t)entry->index * row->section->size));
    }
    return WICK_OK;
}

/* A setting such as render.size.0=640, on a list that the scene leaves to its default, arrives as a map of indices. */
static bool amends_default(const wk_parameter *row, const wk_node *node)
{
    return row->components > 1 && row->fallback != NULL && node->kind == WK_MAP && node->line == 0 &&
           node->first != NULL && isdigit((unsigned char)node->first->key[0]) != 0;
}

static wick_status amend_default(wk_reader *in, const wk_parameter *row, const wk_node *node, void *section)
{
    void *out = (char *)section + row->offset;
    double *numbers = row->type == WK_VALUE ? ((wk_value *)out)->mean : out;
    WK_TRY(wk_read_text(in, row, row->fallback, section));
    WK_EACH_CHILD (entry, node) {
        int index = entry->key[0] - '0';
        if (index < 0 || index >= row->components || entry->key[1] != '\0') {
            return WK_REJECT(in->error, entry, "is no index in a list of %d; the first is 0", row->components);
        }
        WK_TRY(wk_read_number(in, row, entry, &numbers[index]));
    }
    return WICK_OK;
}

static wick_status read_row(wk_reader *in, const wk_parameter *row, const wk_node *node, void *section)
{
    void *out = (char *)section + row->offset;
    double number = 0;
    if (amends_default(row, node)) {
        return amend_default(in, row, node, section);
    }
    switch (row->type) {
    case WK_NUMBER:
        return wk_read_numbers(in, row, node, out);
    case WK_INTEGER:
        WK_TRY(wk_read_number(in, row, node, &number));
        *(int *)out = (int)number;
        return WICK_OK;
    case WK_FLAG:
        return wk_read_flag(in, node, out);
    case WK_WORD:
        return read_word(in, row, node, out);
    case WK_WORDS:
        return read_words(in, row, node, out);
    case WK_NAME:
        *(const char **)out = node->text;
        return node->kind == WK_SCALAR ? WICK_OK : WK_REJECT_TYPE(in, row, node);
    case WK_BACKGROUND:
        return read_background(in, row, node, out);
    case WK_CORNERS:
        return read_corners(in, row, node, out);
    case WK_AMOUNTS:
        return read_amounts(in, row, node, out);
    case WK_SECTION:
        if (row->words != NULL && node->kind != WK_MAP) {
            return wk_find_word(row->words, node) != NULL ? WICK_OK : WK_REJECT_TYPE(in, row, node);
        }
        return wk_read_section(in, row->section, node, out);
    case WK_NAMED:
    case WK_LISTED:
        return read_sections(in, row, node, out);
    case WK_RAMP:
        return wk_read_ramp(in, row, node, out);
    case WK_SETTINGS:
        return WICK_OK;
    default:
        return wk_read_value(in, row, node, out);
    }
}

wick_status wk_read_text(wk_reader *in, const wk_parameter *row, const char *text, void *section)
{
    wk_node *node = NULL;
    WK_TRY(wk_parse(in->arena, "default", false, text, strlen(text), &node, in->error));
    return read_row(in, row, node, section);
}

static wick_status read_default(wk_reader *in, const wk_parameter *row, const wk_node *parent, void *section)
{
    void *out = (char *)section + row->offset;
    if ((row->flags & WK_REQUIRED) != 0) {
        char expected[256];
        wk_describe_row(row, expected, sizeof expected);
        return WK_REJECT(in->error, parent, "needs the key \"%s\": %s", row->name,
                         row->type == WK_SECTION ? "for example {type: sphere, radius: 0.2}" : expected);
    }
    if (row->fallback == NULL) {
        bool has_defaults = row->type == WK_SECTION && !wk_is_absent_unless_given(row);
        return has_defaults ? wk_read_section(in, row->section, NULL, out) : WICK_OK;
    }
    if (wk_follows_the_source(row)) {
        wk_scalable *scalable = wk_arena_take(in->arena, sizeof *scalable);
        if (scalable == NULL) {
            return WK_NO_MEMORY(in->error);
        }
        *scalable = (wk_scalable){out, row, in->scalables};
        in->scalables = scalable;
    }
    return wk_read_text(in, row, row->fallback, section);
}

/* `type` is NULL while it is unknown, and then every type's keys pass. */
static wick_status check_key(wk_reader *in, const wk_section *section, const wk_word *type, const wk_node *entry)
{
    wk_speller speller = {.written = entry->key};
    for (int index = 0; index < section->count; index++) {
        const wk_parameter *row = &section->rows[index];
        if (type == NULL || wk_row_applies(row, (int)type->meaning)) {
            if (strcmp(row->name, entry->key) == 0) {
                return WICK_OK;
            }
            wk_consider(&speller, row->name);
        }
    }
    return WK_REJECT(in->error, entry, "unknown key%s%s; %s", type != NULL ? " for a " : "",
                     type != NULL ? type->text : "", wk_advice(&speller));
}

wick_status wk_read_section(wk_reader *in, const wk_section *section, const wk_node *node, void *out)
{
    const wk_node *type_node = strcmp(section->rows[0].name, "type") == 0 ? wk_child(node, "type") : NULL;
    const wk_word *type = type_node != NULL ? wk_find_word(section->rows[0].words, type_node) : NULL;
    if (node != NULL) {
        if (node->kind != WK_MAP && node->kind != WK_NOTHING) {
            char found[80];
            wk_summarise(node, found, sizeof found);
            return WK_REJECT(in->error, node, "expected a map of keys, such as {%s: ...}, found %s",
                             section->rows[0].name, found);
        }
        if (type_node != NULL && type == NULL) {
            return WK_REJECT_TYPE(in, &section->rows[0], type_node);
        }
        *(wk_item *)out = (wk_item){node->key, node};
        WK_EACH_CHILD (entry, node) {
            WK_TRY(check_key(in, section, type, entry));
        }
    }
    for (int index = 0; index < section->count; index++) {
        const wk_parameter *row = &section->rows[index];
        if (type == NULL || wk_row_applies(row, (int)type->meaning)) {
            const wk_node *entry = wk_child(node, row->name);
            bool blank = entry == NULL || (entry->kind == WK_NOTHING && row->type == WK_SECTION);
            WK_TRY(!blank ? read_row(in, row, entry, out) : read_default(in, row, node, out));
        }
    }
    return WICK_OK;
}
