/* YAML text as a tree that remembers where each node was written. Aliases and merge keys are expanded. */
#ifndef WK_SCENE_DOCUMENT_H
#define WK_SCENE_DOCUMENT_H

#include "base/error.h"
#include "base/memory.h"

#define WK_MOST_DEPTH 32
#define WK_MOST_NODES 2000000
#define WK_MOST_KEYS 16384
#define WK_MOST_ANCHORS 1024

typedef enum wk_node_kind { WK_NOTHING, WK_SCALAR, WK_LIST, WK_MAP } wk_node_kind;

/* How a node is written, with places counted in characters. */
typedef struct wk_spelling {
    int begin, end;         /* a block ends with its last value */
    int key_begin, key_end; /* or 0 */
    int last;               /* the end of its last child, or 0 */
    int indent;             /* of its keys */
    const char *anchor;
    bool block;
    bool alias;  /* its children are written elsewhere */
    bool merged; /* so is itself */
} wk_spelling;

typedef struct wk_node {
    wk_node_kind kind;
    const char *text; /* a scalar's */
    bool quoted;
    const char *key; /* in its parent, if that is a map */
    int index;       /* in its parent */
    int count;
    struct wk_node *parent, *first, *last, *next;
    struct wk_node *branches[2]; /* a map's entries form a digital search tree by their keys' hashes, from its first */
    const char *origin;          /* a file's name, or a setting */
    int line, column;            /* of its key, if it has one; 0 in a setting */
    wk_spelling spelling;
} wk_node;

#define WK_EACH_CHILD(child, node) for (const wk_node *child = (node)->first; (child) != NULL; (child) = (child)->next)

/* `origin` must outlive the tree. An empty text gives a node of WK_NOTHING. */
wick_status wk_parse(wk_arena *arena, const char *origin, bool numbered, const char *text, size_t length,
                     wk_node **root, wick_error *error);

/* Gives what the text's first anchor of that name stands for, or NULL. */
wick_status wk_parse_anchored(wk_arena *arena, const char *text, size_t length, const char *name, wk_node **node,
                              wick_error *error);

/* Applies "PATH=VALUE", making the maps on the way. An empty value removes the key or the item, and the index + adds
 * one. */
wick_status wk_apply_setting(wk_arena *arena, wk_node *root, const char *setting, wick_error *error);

/* The same with a value that has been parsed, whose children it takes. */
wick_status wk_set_path(wk_arena *arena, wk_node *root, const char *path, size_t length, wk_node value,
                        wick_error *error);

/* Takes an entry out of a map. With NULL it takes none, but lets the entries be found after their keys have changed. */
void wk_remove_entry(wk_node *map, const wk_node *entry);

void wk_append_child(wk_node *parent, wk_node *child);

/* NULL if the map is NULL or has no such key. */
wk_node *wk_child(const wk_node *map, const char *key);

/* Cuts the first part off a dotted path, which becomes NULL after its last. */
char *wk_next_part(char **path);

/* "FILE:LINE:COLUMN: dotted.path" */
void wk_place(const wk_node *node, char *text, size_t size);

/* What the node holds, for the end of "expected ..., found ...". */
void wk_summarise(const wk_node *node, char *text, size_t size);

WK_PRINTF(3) void wk_complain(wick_error *error, const wk_node *node, const char *format, ...);

#define WK_REJECT(error, node, ...) (wk_complain(error, node, __VA_ARGS__), (wick_status)WICK_BAD_INPUT)

/* Adds to a text, cutting it short when it is full. */
WK_PRINTF(3) void wk_append(char *text, size_t size, const char *format, ...);

#endif
