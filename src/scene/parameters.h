/* One row for each scene key. The reader, the schema and the reference page know keys only through these rows. */
#ifndef WK_SCENE_PARAMETERS_H
#define WK_SCENE_PARAMETERS_H

#include "scene/scene.h"

#include <string.h>

/* The size of source, in metres, for which the table's defaults are written. */
#define WK_REFERENCE_SIZE 0.6

/* What a row holds, and so the type of its field. */
typedef enum wk_type {
    WK_NUMBER,     /* double, or an array of `components` of them */
    WK_INTEGER,    /* int */
    WK_FLAG,       /* bool */
    WK_WORD,       /* int: the meaning of one of `words` */
    WK_WORDS,      /* wk_list of wk_choice */
    WK_NAME,       /* const char * */
    WK_VALUE,      /* wk_value of `components` numbers */
    WK_COLOR,      /* wk_value */
    WK_BACKGROUND, /* wk_background */
    WK_CORNERS,    /* wk_list of `fewest` to `most` groups of `components` floats */
    WK_AMOUNTS,    /* wk_list of wk_amount; one value alone is of the first fuel */
    WK_SECTION,    /* the struct that `section` describes; a word of `words` leaves it out */
    WK_NAMED,      /* wk_list of those structs, at most `high` of them */
    WK_LISTED,     /* the same, without names */
    WK_RAMP,       /* wk_value of a colour, keyed by temperature */
    WK_SETTINGS    /* a map from dotted paths to values, which has no field */
} wk_type;

/* What a change to the key outdates, along with all that comes after it. */
typedef enum wk_outdated { WK_SIMULATION, WK_LIGHT, WK_PICTURE, WK_EXPORT } wk_outdated;

enum {
    WK_REQUIRED = 1,
    WK_ONE_FOR_ALL = 2,  /* a single number may stand for every component */
    WK_WHOLE = 4,        /* a WK_NUMBER with no fraction */
    WK_OPEN = 8,         /* WK_WORDS that the scene's own names add to */
    WK_WHERE_GIVEN = 16, /* it enters a digest only if the scene gives it, so that it orphans no cache */
    WK_WHERE_REAL = 32,  /* the same, only if real fuels burn or it is a count over 1 */
    WK_FIXED = 64        /* a WK_VALUE that cannot change while an effect plays */
};

typedef struct wk_word {
    const char *text;
    double meaning;
} wk_word;

typedef struct wk_parameter {
    const char *name;
    size_t offset;
    wk_type type;
    const char *fallback; /* the default, as YAML; NULL if `help` tells what its absence means */
    const char *unit;
    double low, high;
    const char *help;
    wk_outdated outdates;
    int components;    /* 0 is 1 */
    double size_power; /* the default is multiplied by (source size / WK_REFERENCE_SIZE) to this power */
    double bulk_power; /* and by its bulk, from 1 for a flat source to 2 for a ball, to this one */
    bool has_real_default;
    double real_default; /* with real fuels, in place of all that */
    int fewest, most;
    unsigned flags;
    unsigned only_for; /* a bit for each `type` of the section that has this key; 0: all */
    const wk_word
        *words; /* ends with NULL; on a number, names for special values; a value that is one of them reads as 0 */
    const struct wk_section *section;
} wk_parameter;

typedef struct wk_section {
    const wk_parameter *rows; /* if the first is "type", it decides which others there are */
    int count;
    size_t size;
} wk_section;

extern const wk_section wk_scene_section;
extern const wk_word wk_style_words[], wk_real_fuel_words[];

static inline int wk_components(const wk_parameter *row)
{
    return row->components > 0 ? row->components : 1;
}

static inline bool wk_follows_the_source(const wk_parameter *row)
{
    return row->size_power != 0 || row->bulk_power != 0 || row->has_real_default;
}

static inline bool wk_row_applies(const wk_parameter *row, int type)
{
    return row->only_for == 0 || (row->only_for >> type & 1) != 0;
}

static inline bool wk_takes_value_forms(const wk_parameter *row)
{
    return row->type == WK_VALUE || row->type == WK_COLOR || row->type == WK_AMOUNTS || row->type == WK_BACKGROUND;
}

/* Of a WK_SECTION. Any other that is left out has its keys at their defaults. */
static inline bool wk_is_absent_unless_given(const wk_parameter *row)
{
    bool absent = (row->flags & WK_WHERE_GIVEN) != 0 || row->words != NULL;
    for (int index = 0; index < row->section->count; index++) {
        absent |= (row->section->rows[index].flags & WK_REQUIRED) != 0;
    }
    return absent;
}

/* It must have one. */
static inline const wk_parameter *wk_row_named(const wk_section *section, const char *name)
{
    const wk_parameter *row = section->rows;
    while (strcmp(row->name, name) != 0) {
        row++;
    }
    return row;
}

/* Such as "a number from 0 to 1, or auto". */
void wk_describe_row(const wk_parameter *row, char *text, size_t size);

#endif
