/* Builds the tree from libyaml's events, so that the limits act before the text has been read whole. */
#include "scene/document.h"
#include "wick/scene.h"

#include <string.h>
#include <yaml.h>

typedef struct anchor {
    const char *name;
    const wk_node *node;
} anchor;

typedef struct parser {
    yaml_parser_t yaml;
    yaml_event_t event;
    wk_arena *arena;
    const char *origin, *text;
    size_t length;
    bool numbered;
    wick_error *error;
    int nodes, anchor_count;
    anchor anchors[WK_MOST_ANCHORS];
} parser;

static wk_node position(const parser *in, yaml_mark_t mark)
{
    return (wk_node){
        .origin = in->origin, .line = in->numbered ? (int)mark.line + 1 : 0, .column = (int)mark.column + 1};
}

static wick_status syntax_error(const parser *in)
{
    const yaml_parser_t *yaml = &in->yaml;
    if (yaml->error == YAML_MEMORY_ERROR) {
        return WK_NO_MEMORY(in->error);
    }
    if (yaml->error == YAML_READER_ERROR) {
        yaml_mark_t mark = {0};
        for (size_t at = 0; at < yaml->problem_offset; at++) {
            mark.line += in->text[at] == '\n' ? 1 : 0;
            mark.column = in->text[at] == '\n' ? 0 : mark.column + 1;
        }
        wk_node place = position(in, mark);
        return WK_REJECT(in->error, &place, "%s; save the scene as UTF-8 text", yaml->problem);
    }
    wk_node place = position(in, yaml->problem_mark);
    for (size_t at = 0; at + 1 < in->length; at++) {
        if (memcmp(in->text + at, "\xc2\xa0", 2) == 0) {
            return WK_REJECT(in->error, &place, "not YAML: %s; replace the text's no-break spaces with plain ones",
                             yaml->problem);
        }
    }
    char context[160] = "";
    if (yaml->context != NULL) {
        snprintf(context, sizeof context, " %s from line %d", yaml->context, (int)yaml->context_mark.line + 1);
    }
    return WK_REJECT(in->error, &place,
                     "not YAML: %s%s; check the brackets and quotes, and indent with spaces, not tabs", yaml->problem,
                     context);
}

static wick_status next_event(parser *in)
{
    yaml_event_delete(&in->event);
    return yaml_parser_parse(&in->yaml, &in->event) != 0 ? WICK_OK : syntax_error(in);
}

static wick_status new_node(parser *in, int depth, wk_node **node)
{
    wk_node place = position(in, in->event.start_mark);
    if (depth > WK_MOST_DEPTH) {
        return WK_REJECT(in->error, &place, "nested deeper than the limit of %d levels", WK_MOST_DEPTH);
    }
    if (++in->nodes > WK_MOST_NODES) {
        return WK_REJECT(in->error, &place, "more than the limit of %d values, with aliases expanded", WK_MOST_NODES);
    }
    *node = wk_arena_take(in->arena, sizeof **node);
    if (*node == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    **node = place;
    return WICK_OK;
}

static wick_status copy_tree(parser *in, const wk_node *from, int depth, wk_node **copy)
{
    WK_TRY(new_node(in, depth, copy));
    **copy = *from;
    (*copy)->parent = (*copy)->first = (*copy)->last = (*copy)->next = NULL;
    (*copy)->count = 0;
    WK_EACH_CHILD (child, from) {
        wk_node *child_copy = NULL;
        WK_TRY(copy_tree(in, child, depth + 1, &child_copy));
        wk_append_child(*copy, child_copy);
    }
    return WICK_OK;
}

static wick_status expand_alias(parser *in, int depth, wk_node **node)
{
    const char *name = (const char *)in->event.data.alias.anchor;
    for (int index = in->anchor_count - 1; index >= 0; index--) {
        if (strcmp(in->anchors[index].name, name) == 0) {
            WK_TRY(copy_tree(in, in->anchors[index].node, depth, node));
            (*node)->key = NULL;
            return WICK_OK;
        }
    }
    wk_node place = position(in, in->event.start_mark);
    return WK_REJECT(in->error, &place, "*%.60s needs a finished anchor &%.60s before it", name, name);
}

static wick_status parse_scalar(parser *in, wk_node *node)
{
    const char *text = (const char *)in->event.data.scalar.value;
    size_t length = in->event.data.scalar.length;
    if (strlen(text) != length) {
        return WK_REJECT(in->error, node, "a text may not hold the character 0");
    }
    node->quoted = in->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    bool is_null = length == 0 || strcmp(text, "~") == 0 || strcmp(text, "null") == 0 || strcmp(text, "Null") == 0 ||
                   strcmp(text, "NULL") == 0;
    node->kind = is_null && !node->quoted ? WK_NOTHING : WK_SCALAR;
    node->text = wk_arena_text(in->arena, text, length);
    return node->text != NULL ? WICK_OK : WK_NO_MEMORY(in->error);
}

static wick_status add_entry(parser *in, wk_node *map, wk_node *entry)
{
    wk_append_child(map, entry);
    if (map->count > WK_MOST_KEYS) {
        return WK_REJECT(in->error, entry, "more than the limit of %d keys in one map", WK_MOST_KEYS);
    }
    return WICK_OK;
}

/* YAML's "<<": the entries of a map, or of a list of maps, that `map` does not have already. */
static wick_status merge(parser *in, wk_node *map, wk_node *from)
{
    if (from->kind != WK_MAP && from->kind != WK_LIST) {
        return WK_REJECT(in->error, from, "<< takes a map, such as *name");
    }
    for (wk_node *entry = from->first, *next = NULL; entry != NULL; entry = next) {
        next = entry->next;
        if (from->kind == WK_LIST) {
            WK_TRY(merge(in, map, entry));
        } else if (wk_child(map, entry->key) == NULL) {
            entry->spelling.merged = true;
            WK_TRY(add_entry(in, map, entry));
        }
    }
    return WICK_OK;
}

static wick_status parse_node(parser *in, wk_node *parent, const wk_node *key, int depth, wk_node **node);

static wick_status parse_entry(parser *in, wk_node *map, int depth, wk_node **to_merge)
{
    wk_node *key = NULL;
    map->spelling.indent = map->spelling.last == 0 ? (int)in->event.start_mark.column : map->spelling.indent;
    WK_TRY(parse_node(in, NULL, NULL, depth, &key));
    if (key->text == NULL) {
        return WK_REJECT(in->error, key, "a key must be a word or a number");
    }
    bool merges = !key->quoted && strcmp(key->text, "<<") == 0;
    const wk_node *earlier = merges ? *to_merge : wk_child(map, key->text);
    wk_node *value = NULL;
    WK_TRY(next_event(in));
    WK_TRY(parse_node(in, map, key, depth, &value));
    if (earlier != NULL) {
        return WK_REJECT(in->error, value, "repeated key, first given on line %d; keep one of them", earlier->line);
    }
    if (merges) {
        *to_merge = value;
        return WICK_OK;
    }
    return add_entry(in, map, value);
}

static wick_status parse_children(parser *in, wk_node *node, int depth)
{
    wk_node *to_merge = NULL;
    for (;;) {
        WK_TRY(next_event(in));
        if (in->event.type == YAML_SEQUENCE_END_EVENT || in->event.type == YAML_MAPPING_END_EVENT) {
            return to_merge != NULL ? merge(in, node, to_merge) : WICK_OK;
        }
        if (node->kind == WK_MAP) {
            WK_TRY(parse_entry(in, node, depth + 1, &to_merge));
        } else {
            wk_node *item = NULL;
            WK_TRY(parse_node(in, node, NULL, depth + 1, &item));
            wk_append_child(node, item);
        }
    }
}

static const char *anchor_of(const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return (const char *)event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT:
        return (const char *)event->data.sequence_start.anchor;
    default:
        return (const char *)event->data.mapping_start.anchor;
    }
}

static wick_status fill_node(parser *in, wk_node *node, int depth)
{
    const char *label = anchor_of(&in->event);
    const char *name = label != NULL ? wk_arena_text(in->arena, label, strlen(label)) : NULL;
    if (label != NULL && name == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    if (in->event.type == YAML_SCALAR_EVENT) {
        WK_TRY(parse_scalar(in, node));
    } else {
        node->kind = in->event.type == YAML_SEQUENCE_START_EVENT ? WK_LIST : WK_MAP;
        node->spelling.block = node->kind == WK_LIST ? in->event.data.sequence_start.style == YAML_BLOCK_SEQUENCE_STYLE
                                                     : in->event.data.mapping_start.style == YAML_BLOCK_MAPPING_STYLE;
        WK_TRY(parse_children(in, node, depth));
    }
    if (name != NULL) {
        node->spelling.anchor = name;
        if (in->anchor_count == WK_MOST_ANCHORS) {
            return WK_REJECT(in->error, node, "more than the limit of %d anchors", WK_MOST_ANCHORS);
        }
        /* A merge takes its entries apart, so the anchor keeps a copy. */
        wk_node *copy = NULL;
        WK_TRY(copy_tree(in, node, depth, &copy));
        in->anchors[in->anchor_count++] = (anchor){name, copy};
    }
    return WICK_OK;
}

/* Reads the node that the current event starts. It knows its parent at once, so that messages can give its path. */
static wick_status parse_node(parser *in, wk_node *parent, const wk_node *key, int depth, wk_node **node)
{
    bool is_alias = in->event.type == YAML_ALIAS_EVENT;
    WK_TRY(is_alias ? expand_alias(in, depth, node) : new_node(in, depth, node));
    (*node)->parent = parent;
    (*node)->index = parent != NULL ? parent->count : 0;
    wk_spelling *spelling = &(*node)->spelling;
    *spelling = (wk_spelling){.begin = (int)in->event.start_mark.index, .alias = is_alias};
    if (key != NULL) {
        spelling->key_begin = key->spelling.begin;
        spelling->key_end = key->spelling.end;
        (*node)->key = key->text;
        (*node)->line = key->line;
        (*node)->column = key->column;
    }
    WK_TRY(is_alias ? WICK_OK : fill_node(in, *node, depth));
    spelling->end = spelling->block ? spelling->last : (int)in->event.end_mark.index;
    if (parent != NULL) {
        parent->spelling.last = spelling->end;
    }
    return WICK_OK;
}

static wick_status parse_stream(parser *in, wk_node **root)
{
    WK_TRY(next_event(in));
    WK_TRY(new_node(in, 0, root));
    for (;;) {
        WK_TRY(next_event(in));
        if (in->event.type == YAML_STREAM_END_EVENT) {
            return WICK_OK;
        }
        wk_node *document = NULL;
        WK_TRY(next_event(in));
        WK_TRY(parse_node(in, NULL, NULL, 0, &document));
        WK_TRY(next_event(in));
        if (document->kind != WK_NOTHING) {
            if ((*root)->kind != WK_NOTHING) {
                return WK_REJECT(in->error, document, "a second YAML document; remove the --- before it");
            }
            *root = document;
        }
    }
}

/* With an `anchor_name`, the root is what that first names, or NULL. */
static wick_status parse_text(wk_arena *arena, const char *origin, bool numbered, const char *text, size_t length,
                              const char *anchor_name, wk_node **root, wick_error *error)
{
    if (length > WICK_MOST_SCENE_BYTES) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%s: larger than the limit of %d bytes for a scene", origin,
                       WICK_MOST_SCENE_BYTES);
    }
    parser in = {
        .arena = arena, .origin = origin, .text = text, .length = length, .numbered = numbered, .error = error};
    if (yaml_parser_initialize(&in.yaml) == 0) {
        return WK_NO_MEMORY(error);
    }
    yaml_parser_set_input_string(&in.yaml, (const unsigned char *)text, length);
    wick_status status = parse_stream(&in, root);
    *root = anchor_name != NULL ? NULL : *root;
    for (int index = in.anchor_count - 1; anchor_name != NULL && index >= 0; index--) {
        *root = strcmp(in.anchors[index].name, anchor_name) == 0 ? (wk_node *)in.anchors[index].node : *root;
    }
    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.yaml);
    return status;
}

wick_status wk_parse(wk_arena *arena, const char *origin, bool numbered, const char *text, size_t length,
                     wk_node **root, wick_error *error)
{
    return parse_text(arena, origin, numbered, text, length, NULL, root, error);
}

wick_status wk_parse_anchored(wk_arena *arena, const char *text, size_t length, const char *name, wk_node **node,
                              wick_error *error)
{
    return parse_text(arena, "scene", true, text, length, name, node, error);
}
