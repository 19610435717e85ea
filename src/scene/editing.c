/* Writes settings into a scene's own text. Each replaces the deepest node on its path that is spelt out there, or adds
 * an entry to it; what an alias or a merge had supplied below that is spelt out too. */
#include "base/abi.h"
#include "base/text.h"
#include "scene/reader.h"
#include "scene/rows.h"
#include "wick/authoring.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct edit {
    const char *text;
    size_t length;
    bool json;
    wk_text *out;
} edit;

/* libyaml counts characters, from after a byte order mark. */
static size_t byte_at(const edit *own, int character)
{
    size_t at = own->length >= 3 && memcmp(own->text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    for (; at < own->length && (character > 0 || (own->text[at] & 0xc0) == 0x80); at++) {
        character -= (own->text[at] & 0xc0) != 0x80 ? 1 : 0;
    }
    return at;
}

static size_t end_of_line(const edit *own, size_t at)
{
    while (at < own->length && own->text[at] != '\n' && own->text[at] != '\r') {
        at++;
    }
    return at;
}

static void print_text(const edit *own, const char *text, bool quoted)
{
    const bool literal =
        strspn(text, "0123456789+-.e") == strlen(text) || strcmp(text, "true") == 0 || strcmp(text, "false") == 0;
    if (!quoted && strpbrk(text, ",[]{}\n") == NULL && (literal || !own->json)) {
        wk_write(own->out, "%s", text);
        return;
    }
    wk_write(own->out, "%c", '"');
    for (const unsigned char *letter = (const unsigned char *)text; *letter != '\0'; letter++) {
        wk_write(own->out, *letter < ' ' ? "\\u%04x" : *letter == '"' || *letter == '\\' ? "\\%c" : "%c", *letter);
    }
    wk_write(own->out, "%c", '"');
}

static void print_node(const edit *own, const wk_node *node, bool with_key)
{
    if (with_key) {
        print_text(own, node->key, own->json || strpbrk(node->key, ":#&*!|>'\"%@`") != NULL);
        wk_write(own->out, ": ");
    }
    if (node->kind == WK_SCALAR || node->kind == WK_NOTHING) {
        node->kind == WK_SCALAR ? print_text(own, node->text, node->quoted) : wk_write(own->out, "null");
        return;
    }
    wk_write(own->out, "%c", node->kind == WK_MAP ? '{' : '[');
    WK_EACH_CHILD (child, node) {
        wk_write(own->out, "%s", child != node->first ? ", " : "");
        print_node(own, child, node->kind == WK_MAP);
    }
    wk_write(own->out, "%c", node->kind == WK_MAP ? '}' : ']');
}

static void copy_text(const edit *own, size_t from, size_t to)
{
    wk_write(own->out, "%.*s", (int)(to - from), own->text + from);
}

/* A block, or nothing at all, may start on a later line or not at all, so its place is taken from its key's end. */
static void replace(const edit *own, const wk_spelling *old, const wk_node *with)
{
    const bool from_key = old->key_end > 0 && (old->block || old->begin == old->end);
    copy_text(own, 0, byte_at(own, from_key ? old->key_end : old->begin));
    wk_write(own->out, "%s", from_key ? ": " : "");
    if (old->anchor != NULL) {
        wk_write(own->out, "&%s ", old->anchor);
    }
    print_node(own, with, false);
    copy_text(own, byte_at(own, old->end), own->length);
}

static void add_entry(const edit *own, const wk_spelling *map, const wk_node *entry)
{
    const bool empty = map->last == 0;
    size_t at = byte_at(own, empty ? map->end - 1 : map->last);
    at = map->block ? end_of_line(own, own->text[at - 1] == '\n' ? at - 1 : at) : at;
    copy_text(own, 0, at);
    if (map->block) {
        wk_write(own->out, "%s%*s", memchr(own->text, '\r', own->length) != NULL ? "\r\n" : "\n", map->indent, "");
    } else {
        wk_write(own->out, "%s", empty ? "" : ", ");
    }
    print_node(own, entry, true);
    copy_text(own, at, own->length);
}

/* An entry of a block that has its lines to itself. False if it has not. */
static bool remove_lines(const edit *own, const wk_spelling *map, const wk_spelling *entry)
{
    size_t from = byte_at(own, entry->key_end);
    while (from > 0 && own->text[from - 1] != '\n') {
        from--;
    }
    if (!map->block || from == 0 || strspn(own->text + from, " ") != (size_t)map->indent) {
        return false;
    }
    copy_text(own, 0, from - (from > 1 && own->text[from - 2] == '\r' ? 2 : 1));
    copy_text(own, end_of_line(own, byte_at(own, entry->end)), own->length);
    return true;
}

static const wk_node *child_named(const wk_node *node, const char *name)
{
    if (node == NULL || node->kind != WK_LIST) {
        return wk_child(node, name);
    }
    const wk_node *item = node->first;
    for (long index = strtol(name, NULL, 10); index > 0 && item != NULL; index--) {
        item = item->next;
    }
    return item;
}

static const wk_parameter *row_named(const wk_section *section, const wk_node *node, const char *name)
{
    const wk_node *type_node = strcmp(section->rows->name, "type") == 0 ? wk_child(node, "type") : NULL;
    const wk_word *type = type_node != NULL ? wk_find_word(section->rows->words, type_node) : NULL;
    for (const wk_parameter *row = section->rows; row < section->rows + section->count; row++) {
        if (strcmp(row->name, name) == 0 && (type == NULL || wk_row_applies(row, (int)type->meaning))) {
            return row;
        }
    }
    return NULL;
}

/* A setting may change one number of a list that the scene leaves to its default. A text must spell the whole list. */
static wick_status spell_out_default(wk_arena *arena, wk_node *root, const char *setting, wick_error *error)
{
    char *const whole = wk_arena_text(arena, setting, strcspn(setting, "="));
    if (whole == NULL) {
        return WK_NO_MEMORY(error);
    }
    char *path = whole;
    const wk_node *node = root;
    const wk_parameter *row = NULL;
    for (const wk_section *section = &wk_scene_section; section != NULL && path != NULL;) {
        const char *name = wk_next_part(&path);
        row = row_named(section, node, name);
        node = child_named(node, name);
        section = row != NULL ? row->section : NULL;
        if (section != NULL && row->type != WK_SECTION && path != NULL) {
            node = child_named(node, wk_next_part(&path));
        }
    }
    if (row == NULL || node != NULL || path == NULL || row->components < 2 || row->fallback == NULL ||
        isdigit((unsigned char)*path) == 0) {
        return WICK_OK;
    }
    char list[2 * WICK_LONGEST_PATH] = "";
    const bool listed = *row->fallback == '[';
    wk_append(list, sizeof list, "%.*s=%s%s", (int)(path - whole - 1), setting, listed ? "" : "[", row->fallback);
    for (int index = 1; index < row->components && !listed; index++) {
        wk_append(list, sizeof list, ", %s%s", row->fallback, index + 1 == row->components ? "]" : "");
    }
    return wk_apply_setting(arena, root, list, error);
}

static wick_status write_setting(const edit *own, wk_arena *arena, const char *name, const char *setting,
                                 wick_error *error)
{
    wk_node *roots[2];
    WK_TRY(wk_parse(arena, name, true, own->text, own->length, &roots[0], error));
    WK_TRY(wk_parse(arena, name, true, own->text, own->length, &roots[1], error));
    if (roots[0]->kind != WK_MAP) {
        return WK_REJECT(error, roots[0], "expected a scene, which is a map of keys");
    }
    WK_TRY(spell_out_default(arena, roots[1], setting, error));
    WK_TRY(wk_apply_setting(arena, roots[1], setting, error));
    char *path = wk_arena_text(arena, setting, strcspn(setting, "="));
    if (path == NULL) {
        return WK_NO_MEMORY(error);
    }
    const wk_node *before = roots[0];
    const wk_node *after = roots[1];
    while (path != NULL && !before->spelling.alias && before->kind != WK_NOTHING && before->kind != WK_SCALAR) {
        const char *part = wk_next_part(&path);
        const wk_node *old = child_named(before, part);
        const wk_node *new = child_named(after, part);
        const bool spelt = old != NULL && !old->spelling.merged;
        if (new != NULL && !spelt) {
            add_entry(own, &before->spelling, new);
            return WICK_OK;
        }
        if (new == NULL && old == NULL) {
            copy_text(own, 0, own->length);
            return WICK_OK;
        }
        if (new == NULL && spelt &&remove_lines(own, &before->spelling, &old->spelling)) {
            return WICK_OK;
        }
        if (new == NULL) {
            break;
        }
        before = old;
        after = new;
    }
    replace(own, &before->spelling, after);
    return WICK_OK;
}

wick_status wick_edit_text(const wick_scene_text *text, wick_text_sink *sink, void *context, wick_error *error)
{
    if (text == NULL || !WK_HAS_FIELD(text, allocator) || text->text == NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "wick_edit_text needs its size and a text");
    }
    const char *name = text->name != NULL ? text->name : "scene";
    if (text->length > WICK_MOST_SCENE_BYTES) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%s: is over the limit of %d bytes", name, WICK_MOST_SCENE_BYTES);
    }
    if (memchr(text->text, 0, text->length) != NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%s: save the scene as UTF-8 text, so that it can be changed", name);
    }
    const char *extension = strrchr(name, '.');
    wk_text first = {0};
    wk_write(&first, "%.*s", (int)text->length, text->text);
    char *latest = wk_finished_text(&first);
    wick_status status = latest != NULL ? WICK_OK : WK_NO_MEMORY(error);
    for (int index = 0; index < text->setting_count && status == WICK_OK; index++) {
        wk_arena arena = {0};
        wk_text next = {0};
        const edit own = {latest, strlen(latest), extension != NULL && strcmp(extension, ".json") == 0, &next};
        status = write_setting(&own, &arena, name, text->settings[index], error);
        wk_arena_free(&arena);
        free(latest);
        latest = wk_finished_text(&next);
        status = status == WICK_OK && latest == NULL ? WK_NO_MEMORY(error) : status;
    }
    if (status == WICK_OK) {
        sink(context, latest);
    }
    free(latest);
    return status;
}
