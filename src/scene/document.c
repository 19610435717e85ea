#include "scene/document.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

void wk_append(char *text, size_t size, const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

/* The link that holds the map's entry of that key, or would. */
static wk_node *const *link_to(const wk_node *map, const char *key)
{
    wk_node *const *link = &map->first;
    for (uint32_t hash = wk_hash_text(0, key); *link != NULL && strcmp((*link)->key, key) != 0; hash >>= 1) {
        link = &(*link)->branches[hash & 1];
    }
    return link;
}

void wk_append_child(wk_node *parent, wk_node *child)
{
    child->branches[0] = child->branches[1] = NULL;
    if (parent->kind == WK_MAP) {
        *(wk_node **)link_to(parent, child->key) = child;
    }
    child->parent = parent;
    child->index = parent->count++;
    child->next = NULL;
    *(parent->last != NULL ? &parent->last->next : &parent->first) = child;
    parent->last = child;
}

wk_node *wk_child(const wk_node *map, const char *key)
{
    return map != NULL && map->kind == WK_MAP ? *link_to(map, key) : NULL;
}

static void append_path(const wk_node *node, char *text, size_t size)
{
    if (node->parent == NULL) {
        return;
    }
    append_path(node->parent, text, size);
    const char *separator = node->parent->parent == NULL ? ": " : ".";
    if (node->key != NULL) {
        wk_append(text, size, "%s%.60s", separator, node->key);
    } else {
        wk_append(text, size, "%s%d", separator, node->index);
    }
}

void wk_place(const wk_node *node, char *text, size_t size)
{
    snprintf(text, size, "%.300s", node->origin);
    if (node->line > 0) {
        wk_append(text, size, ":%d:%d", node->line, node->column);
    }
    append_path(node, text, size);
}

void wk_summarise(const wk_node *node, char *text, size_t size)
{
    if (node->kind == WK_SCALAR) {
        snprintf(text, size, node->quoted ? "the quoted text \"%.40s\"" : "\"%.40s\"", node->text);
    } else if (node->kind == WK_LIST) {
        snprintf(text, size, "a list of %d", node->count);
    } else {
        snprintf(text, size, "%s", node->kind == WK_MAP ? "a map" : "nothing");
    }
}

void wk_complain(wick_error *error, const wk_node *node, const char *format, ...)
{
    char place[480];
    char complaint[540];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    wk_place(node, place, sizeof place);
    wk_set_error(error, WICK_BAD_INPUT, "%s: %s", place, complaint);
}

void wk_remove_entry(wk_node *map, const wk_node *entry)
{
    wk_node *child = map->first;
    map->first = map->last = NULL;
    map->count = 0;
    for (wk_node *next = NULL; child != NULL; child = next) {
        next = child->next;
        if (child != entry) {
            wk_append_child(map, child);
        }
    }
}

static wk_node *list_item(const wk_node *list, const char *number)
{
    char *end = NULL;
    long index = strtol(number, &end, 10);
    wk_node *item = *end == '\0' ? list->first : NULL;
    while (item != NULL && item->index != index) {
        item = item->next;
    }
    return item;
}

/* Moves `node` on to its child of that name. */
static wick_status descend(wk_arena *arena, wk_node **node, const char *name, const char *origin, wick_error *error)
{
    wk_node *parent = *node;
    if (*name == '\0') {
        return WK_FAIL(error, WICK_BAD_INPUT, "%s: the key has an empty part", origin);
    }
    /* A bare name stands for a map with that key. */
    if (parent->kind == WK_SCALAR && strcmp(parent->text, name) != 0) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%s: \"%.60s\" is asked of a single value; set that value whole", origin,
                       name);
    }
    const bool appends = strcmp(name, "+") == 0 && (parent->kind == WK_LIST || parent->kind == WK_NOTHING);
    if (parent->kind == WK_LIST && !appends) {
        *node = list_item(parent, name);
        return *node != NULL
                   ? WICK_OK
                   : WK_FAIL(error, WICK_BAD_INPUT, "%s: \"%.60s\" is no index in a list of %d; the first is 0", origin,
                             name, parent->count);
    }
    parent->kind = appends ? WK_LIST : WK_MAP;
    *node = appends ? NULL : wk_child(parent, name);
    if (*node == NULL) {
        *node = wk_arena_take(arena, sizeof **node);
        if (*node == NULL) {
            return WK_NO_MEMORY(error);
        }
        **node = (wk_node){.key = appends ? NULL : name, .origin = origin};
        wk_append_child(parent, *node);
    }
    return WICK_OK;
}

char *wk_next_part(char **path)
{
    char *part = *path;
    *path = strchr(part, '.');
    if (*path != NULL) {
        *(*path)++ = '\0';
    }
    return part;
}

wick_status wk_apply_setting(wk_arena *arena, wk_node *root, const char *setting, wick_error *error)
{
    char label[200];
    snprintf(label, sizeof label, "--set %s", setting);
    const char *equals = strchr(setting, '=');
    if (equals == NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%s: expected KEY=VALUE, such as fire.voxel_size=0.02", label);
    }
    const char *origin = wk_arena_text(arena, label, strlen(label));
    if (origin == NULL) {
        return WK_NO_MEMORY(error);
    }
    wk_node *value = NULL;
    WK_TRY(wk_parse(arena, origin, false, equals + 1, strlen(equals + 1), &value, error));
    return wk_set_path(arena, root, setting, (size_t)(equals - setting), *value, error);
}

wick_status wk_set_path(wk_arena *arena, wk_node *root, const char *path, size_t length, wk_node value,
                        wick_error *error)
{
    char *rest = wk_arena_text(arena, path, length);
    if (rest == NULL) {
        return WK_NO_MEMORY(error);
    }
    wk_node *target = root;
    for (int depth = 0; rest != NULL; depth++) {
        if (depth == WK_MOST_DEPTH) {
            return WK_FAIL(error, WICK_BAD_INPUT, "%s: the key has more than %d parts", value.origin, WK_MOST_DEPTH);
        }
        WK_TRY(descend(arena, &target, wk_next_part(&rest), value.origin, error));
    }
    if (value.kind == WK_NOTHING && target->parent != NULL) {
        wk_remove_entry(target->parent, target);
        return WICK_OK;
    }
    value.key = target->key;
    value.index = target->index;
    value.parent = target->parent;
    value.next = target->next;
    memcpy(value.branches, target->branches, sizeof value.branches);
    *target = value;
    for (wk_node *child = target->first; child != NULL; child = child->next) {
        child->parent = target;
    }
    return WICK_OK;
}
