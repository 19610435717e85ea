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
#include <yaml.h>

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

static void print_key(const edit *own, const char *key)
{
    print_text(own, key,
               own->json || strpbrk(key, ":#&*!|>'\"%@`?") != NULL || strcmp(key, "-") == 0 ||
                   strncmp(key, "- ", 2) == 0);
}

static void print_node(const edit *own, const wk_node *node, bool with_key)
{
    if (with_key) {
        print_key(own, node->key);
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

static size_t start_of_line(const edit *own, size_t at)
{
    while (at > 0 && own->text[at - 1] != '\n') {
        at--;
    }
    return at;
}

/* Of the line that an entry of a block starts on: that of its key, or of its dash. */
static size_t first_line_of(const edit *own, const wk_node *entry)
{
    size_t from =
        start_of_line(own, byte_at(own, entry->key != NULL ? entry->spelling.key_end : entry->spelling.begin));
    while (entry->key == NULL && from > 0 && own->text[from + strspn(own->text + from, " ")] != '-') {
        from = start_of_line(own, from - 1);
    }
    return from;
}

/* In a block, the sections that lead to a new thing get lines of their own, as a person would write them. */
static void print_in_block(const edit *own, const wk_node *entry, int indent)
{
    wk_write(own->out, "%s%*s", memchr(own->text, '\r', own->length) != NULL ? "\r\n" : "\n", indent, "");
    const wk_node *inner = entry->count == 1 && entry->key != NULL ? entry->first : NULL;
    const bool leads =
        inner != NULL && entry->spelling.end == 0 &&
        (inner->kind == WK_MAP ? inner->spelling.end > 0 || (inner->count == 1 && inner->first->kind == WK_MAP)
                               : inner->kind == WK_LIST && inner->spelling.end == 0);
    if (leads) {
        print_key(own, entry->key);
        wk_write(own->out, "%c", ':');
        print_in_block(own, inner, indent + 2);
    } else {
        wk_write(own->out, "%s", entry->key == NULL ? "- " : "");
        print_node(own, entry, entry->key != NULL);
    }
}

static void add_entry(const edit *own, const wk_node *to, const wk_node *entry)
{
    const wk_spelling *map = &to->spelling;
    const bool empty = map->last == 0;
    size_t at = byte_at(own, empty ? map->end - 1 : map->last);
    at = map->block ? end_of_line(own, own->text[at - 1] == '\n' ? at - 1 : at) : at;
    copy_text(own, 0, at);
    if (map->block) {
        print_in_block(own, entry,
                       to->kind == WK_MAP ? map->indent : (int)strspn(own->text + first_line_of(own, to->last), " "));
    } else {
        wk_write(own->out, "%s", empty ? "" : ", ");
        print_node(own, entry, entry->key != NULL);
    }
    copy_text(own, at, own->length);
}

/* An entry of a block that has its lines to itself. False if it has not. */
static bool remove_lines(const edit *own, const wk_node *map, const wk_node *entry)
{
    const size_t from = first_line_of(own, entry);
    const size_t to = end_of_line(own, byte_at(own, entry->spelling.end));
    if ((map->count == 1 && (map->kind == WK_LIST || map->parent == NULL)) ||
        (map->kind == WK_MAP ? strspn(own->text + from, " ") != (size_t)map->spelling.indent : map->key == NULL)) {
        return false;
    }
    copy_text(own, 0, from == 0 ? byte_at(own, 0) : from - (from > 1 && own->text[from - 2] == '\r' ? 2 : 1));
    copy_text(own, from == 0 ? to + strspn(own->text + to, "\r\n") : to, own->length);
    return true;
}

/* An entry between brackets, with the comma after it, or else the one before. */
static void remove_span(const edit *own, const wk_node *entry)
{
    static const char blanks[] = " \t\r\n";
    size_t from = byte_at(own, entry->key != NULL ? entry->spelling.key_begin : entry->spelling.begin);
    size_t to = byte_at(own, entry->spelling.end);
    const size_t next = to + strspn(own->text + to, blanks);
    size_t last = from;
    while (last > 0 && strchr(blanks, own->text[last - 1]) != NULL) {
        last--;
    }
    if (own->text[next] == ',') {
        to = next + 1 + strspn(own->text + next + 1, blanks);
        to = own->text[to] == '#' ? to - 1 : to;
    } else if (own->text[last - 1] == ',') {
        /* On an earlier line, a comment may end so. */
        const size_t line = start_of_line(own, last);
        from = line == start_of_line(own, from) || memchr(own->text + line, '#', last - line) == NULL ? last - 1 : from;
    }
    copy_text(own, 0, from);
    copy_text(own, to, own->length);
}

static const wk_node *child_named(const wk_node *node, const char *name)
{
    if (node == NULL || node->kind != WK_LIST) {
        return wk_child(node, name);
    }
    const wk_node *item = isdigit((unsigned char)*name) != 0 ? node->first : NULL;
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
        const bool shortened = before->kind == WK_LIST && after->count < before->count;
        const bool lengthened = before->kind == WK_LIST && after->count > before->count;
        const wk_node *new = shortened ? NULL : lengthened ? after->last : child_named(after, part);
        const bool spelt = old != NULL && !old->spelling.merged;
        if (new != NULL && !spelt) {
            add_entry(own, before, new);
            return WICK_OK;
        }
        if (new == NULL && old == NULL) {
            copy_text(own, 0, own->length);
            return WICK_OK;
        }
        if (new == NULL && spelt && !before->spelling.block) {
            remove_span(own, old);
            return WICK_OK;
        }
        if (new == NULL && spelt &&remove_lines(own, before, old)) {
            return WICK_OK;
        }
        if (new == NULL && !spelt && before->spelling.block) {
            return WK_REJECT(error, old,
                             "comes through <<; remove it where it is written, or give it another value here");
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

/* Finds the first alias that has no anchor before it. */
static bool find_orphan(const edit *own, wk_arena *arena, wk_spelling *orphan)
{
    const char *anchors[WK_MOST_ANCHORS];
    int count = 0;
    yaml_parser_t parser;
    yaml_token_t token;
    if (yaml_parser_initialize(&parser) == 0) {
        return false;
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)own->text, own->length);
    *orphan = (wk_spelling){0};
    while (orphan->anchor == NULL && yaml_parser_scan(&parser, &token) != 0 && token.type != YAML_NO_TOKEN) {
        if (token.type == YAML_ANCHOR_TOKEN || token.type == YAML_ALIAS_TOKEN) {
            const char *given =
                (const char *)(token.type == YAML_ALIAS_TOKEN ? token.data.alias.value : token.data.anchor.value);
            int index = 0;
            while (index < count && strcmp(anchors[index], given) != 0) {
                index++;
            }
            const char *name =
                index == count && count < WK_MOST_ANCHORS ? wk_arena_text(arena, given, strlen(given)) : NULL;
            if (name != NULL && token.type == YAML_ALIAS_TOKEN) {
                *orphan = (wk_spelling){(int)token.start_mark.index, (int)token.end_mark.index, .anchor = name};
            } else if (name != NULL) {
                anchors[count++] = name;
            }
        }
        yaml_token_delete(&token);
    }
    yaml_parser_delete(&parser);
    return orphan->anchor != NULL;
}

/* An anchor that has been removed moves, with what it named, to its first alias. */
static wick_status move_anchors(const edit *old, wk_arena *arena, char **text, wick_error *error)
{
    wk_spelling orphan;
    while (*text != NULL) {
        wk_text next = {0};
        const edit own = {*text, strlen(*text), old->json, &next};
        if (strchr(own.text, '*') == NULL || !find_orphan(&own, arena, &orphan)) {
            return WICK_OK;
        }
        wk_node *named = NULL;
        WK_TRY(wk_parse_anchored(arena, old->text, old->length, orphan.anchor, &named, error));
        if (named == NULL) {
            return WK_FAIL(error, WICK_BAD_INPUT, "the change would remove &%.200s, which is in use", orphan.anchor);
        }
        replace(&own, &orphan, named);
        free(*text);
        *text = wk_finished_text(&next);
    }
    return WK_NO_MEMORY(error);
}

static const char *name_of(const wick_scene_text *text)
{
    return text->name != NULL ? text->name : "scene";
}

static bool is_json(const wick_scene_text *text)
{
    const char *extension = strrchr(name_of(text), '.');
    return extension != NULL && strcmp(extension, ".json") == 0;
}

/* Gives a copy that ends with a 0. */
static wick_status take_text(const wick_scene_text *text, char **copy, wick_error *error)
{
    if (text == NULL || !WK_HAS_FIELD(text, allocator) || text->text == NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "a wick_scene_text needs its size and a text");
    }
    if (text->length > WICK_MOST_SCENE_BYTES) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%s: is over the limit of %d bytes", name_of(text),
                       WICK_MOST_SCENE_BYTES);
    }
    if (memchr(text->text, 0, text->length) != NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%s: save the scene as UTF-8 text, so that it can be changed",
                       name_of(text));
    }
    wk_text first = {0};
    wk_write(&first, "%.*s", (int)text->length, text->text);
    *copy = wk_finished_text(&first);
    return *copy != NULL ? WICK_OK : WK_NO_MEMORY(error);
}

wick_status wick_edit_text(const wick_scene_text *text, wick_text_sink *sink, void *context, wick_error *error)
{
    char *latest = NULL;
    WK_TRY(take_text(text, &latest, error));
    wick_status status = WICK_OK;
    for (int index = 0; index < text->setting_count && status == WICK_OK; index++) {
        wk_arena arena = {0};
        wk_text next = {0};
        const edit own = {latest, strlen(latest), is_json(text), &next};
        status = write_setting(&own, &arena, name_of(text), text->settings[index], error);
        char *written = wk_finished_text(&next);
        status = status == WICK_OK ? move_anchors(&own, &arena, &written, error) : status;
        wk_arena_free(&arena);
        free(latest);
        latest = written;
    }
    if (status == WICK_OK) {
        sink(context, latest);
    }
    free(latest);
    return status;
}

static wick_status write_renamed(const edit *own, const wk_node *node, const char *path, const char *name,
                                 wick_error *error)
{
    bool spelt = node != NULL && node->key != NULL;
    for (const wk_node *step = node; spelt && step->parent != NULL; step = step->parent) {
        spelt = !step->spelling.merged && !step->parent->spelling.alias;
    }
    if (!spelt) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%.500s: is not written there, so it cannot be renamed", path);
    }
    if (*name == '\0' || *name == ' ' || name[strlen(name) - 1] == ' ' || strpbrk(name, ".=") != NULL ||
        strcmp(name, "<<") == 0) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "\"%.200s\": a name is not empty, and has no dot, no = and no space at an end", name);
    }
    if (wk_child(node->parent, name) != NULL && strcmp(node->key, name) != 0) {
        return WK_FAIL(error, WICK_BAD_INPUT, "\"%.200s\": that name is taken", name);
    }
    copy_text(own, 0, byte_at(own, node->spelling.key_begin));
    print_key(own, name);
    copy_text(own, byte_at(own, node->spelling.key_end), own->length);
    return WICK_OK;
}

/* Renames what lies at the path, or with no name prints it. */
static wick_status work_at(const wick_scene_text *text, const char *path, const char *name, wick_text_sink *sink,
                           void *context, wick_error *error)
{
    char *copy = NULL;
    WK_TRY(take_text(text, &copy, error));
    wk_arena arena = {0};
    wk_text out = {0};
    wk_node *root = NULL;
    const edit own = {copy, text->length, name != NULL && is_json(text), &out};
    char *rest = wk_arena_text(&arena, path, strlen(path));
    wick_status status =
        rest != NULL ? wk_parse(&arena, name_of(text), true, copy, own.length, &root, error) : WK_NO_MEMORY(error);
    const wk_node *node = status == WICK_OK ? root : NULL;
    while (node != NULL && rest != NULL) {
        node = child_named(node, wk_next_part(&rest));
    }
    if (status == WICK_OK && name != NULL) {
        status = write_renamed(&own, node, path, name, error);
    } else if (node != NULL) {
        print_node(&own, node, false);
    }
    char *written = wk_finished_text(&out);
    if (status == WICK_OK && node != NULL && written == NULL) {
        status = WK_NO_MEMORY(error);
    } else if (status == WICK_OK && node != NULL) {
        sink(context, written);
    }
    free(written);
    free(copy);
    wk_arena_free(&arena);
    return status;
}

wick_status wick_rename_in_text(const wick_scene_text *text, const char *path, const char *name, wick_text_sink *sink,
                                void *context, wick_error *error)
{
    return work_at(text, path, name != NULL ? name : "", sink, context, error);
}

wick_status wick_text_at(const wick_scene_text *text, const char *path, wick_text_sink *sink, void *context,
                         wick_error *error)
{
    return work_at(text, path, NULL, sink, context, error);
}
