/* Fills a scene's structs from its tree, row by row. */
#ifndef WK_SCENE_READER_H
#define WK_SCENE_READER_H

#include "scene/parameters.h"

/* A default that is still to be suited to the source's size and fuel. */
typedef struct wk_scalable {
    void *field;
    const wk_parameter *row;
    struct wk_scalable *next;
} wk_scalable;

typedef struct wk_reader {
    wk_arena *arena;
    wick_error *error;
    wk_scalable *scalables;
    const wk_color_space *space; /* NULL until it is known */
    double fps;                  /* 0 until then */
} wk_reader;

/* `node` is NULL for a section that is left out. */
wick_status wk_read_section(wk_reader *in, const wk_section *section, const wk_node *node, void *out);

/* Reads one row of a section from a text, as it would its default. */
wick_status wk_read_text(wk_reader *in, const wk_parameter *row, const char *text, void *section);

wick_status wk_read_number(wk_reader *in, const wk_parameter *row, const wk_node *node, double *out);
wick_status wk_read_numbers(wk_reader *in, const wk_parameter *row, const wk_node *node, double *out);
wick_status wk_read_flag(wk_reader *in, const wk_node *node, bool *out);
wick_status wk_read_value(wk_reader *in, const wk_parameter *row, const wk_node *node, wk_value *out);
wick_status wk_read_ramp(wk_reader *in, const wk_parameter *row, const wk_node *node, wk_value *out);

/* False unless the whole text is a decimal number. */
bool wk_parse_number(const char *text, double *out);

/* NULL if the node is none of the words. */
const wk_word *wk_find_word(const wk_word *words, const wk_node *node);

/* Finds the nearest to a misspelt name: start it with the name, show it each right one, then take its advice. */
typedef struct wk_speller {
    const char *written;
    const char *nearest;
    int distance;
    char known[320];
    char advice[360];
} wk_speller;

int wk_edit_distance(const char *a, const char *b);
void wk_consider(wk_speller *speller, const char *name);
const char *wk_advice(wk_speller *speller);

/* Says what the row takes and what was found. */
void wk_complain_of_type(wk_reader *in, const wk_parameter *row, const wk_node *node);

#define WK_REJECT_TYPE(in, row, node) (wk_complain_of_type(in, row, node), (wick_status)WICK_BAD_INPUT)

#endif
