/* For tools that help to make a scene: its keys as they stand, and changes to its text. */
#ifndef WICK_AUTHORING_H
#define WICK_AUTHORING_H

#include "wick/scene.h"

typedef enum wick_key_kind {
    WICK_NUMBERS,
    WICK_WHOLE_NUMBERS,
    WICK_COLOR,
    WICK_FLAG,
    WICK_WORD,
    /* Only wick_scene_visit_every_key gives these. */
    WICK_NAME,    /* of a file, or of something in the scene or in a file */
    WICK_YAML,    /* any other value; wick_text_at gives it, and `words` may offer some */
    WICK_SECTION, /* a map of keys that is absent unless it is given */
    WICK_ITEM     /* a source, a force or the like. Its keys follow. It is not `given` if another scene brought it */
} wick_key_kind;

typedef enum wick_keying { WICK_CONSTANT, WICK_OVER_TIME, WICK_OVER_LIFE, WICK_OVER_TEMPERATURE } wick_keying;

typedef struct wick_keyframe {
    double at, numbers[4];
} wick_keyframe;

/* What a change to a key outdates, along with all that comes after it. */
typedef enum wick_stage { WICK_SIMULATION, WICK_LIGHT, WICK_PICTURE, WICK_EXPORT } wick_stage;

#define WICK_MOST_KEY_WORDS 16
#define WICK_LONGEST_PATH 512

/* A key that holds numbers, a flag or a word. */
typedef struct wick_key {
    size_t size; /* sizeof(wick_key) */
    char path[WICK_LONGEST_PATH];
    char target[WICK_LONGEST_PATH]; /* what a setting names to change its numbers and keep their `vary` */
    const char *help, *unit;        /* the second may be NULL */
    wick_key_kind kind;
    wick_stage outdates;
    bool present;    /* given, or with a default */
    bool given;      /* by the scene itself */
    bool listed;     /* as a list, so that a setting may name one of its numbers by index */
    bool keyed;      /* over time or over a life; the numbers are then its mean over its keys */
    bool may_change; /* the reference marks it ~ */
    int count;
    double numbers[4]; /* with the defaults suited to the source; for a word, its index */
    double low, high;
    const char *words[WICK_MOST_KEY_WORDS + 1]; /* ends with NULL. A number that stands for a word has that alone */

    /* What these point to lives as long as the scene. */
    const char *name; /* a WICK_NAME's value or a WICK_ITEM's own, or NULL */
    const wick_keyframe *keyframes;
    int keyframe_count;
    wick_keying keying;
    bool smooth, loop;
    double vary[4], vary_ratio;
} wick_key;

/* In the order of the reference page. Sections that the scene leaves out, and which have no defaults, are passed over,
 * as is `direction: outward`.
 */
WICK_API void wick_scene_visit_keys(const wick_scene *scene, void (*visit)(void *context, const wick_key *key),
                                    void *context);

/* For an editor: keys of every kind, with those that are keyed over time as they are at a frame. */
WICK_API void wick_scene_visit_every_key(const wick_scene *scene, int frame,
                                         void (*visit)(void *context, const wick_key *key), void *context);

/* The simulated seconds that a frame shows, in which keyframes are timed. */
WICK_API double wick_scene_time(const wick_scene *scene, int frame);

/* Where a source, a solid, an emitter or a volume is. */
typedef struct wick_placement {
    size_t size;
    char path[WICK_LONGEST_PATH];
    double origin[3], axes[3][3]; /* its own x, y and z, in the world */
    double parent_axes[3][3];     /* those in which its `position` and `rotation` are given */
    double low[3], high[3];       /* a box around it along its own axes, from its origin; for a plane, 0 */
} wick_placement;

WICK_API void wick_scene_visit_placements(const wick_scene *scene, int frame,
                                          void (*visit)(void *context, const wick_placement *placement), void *context);

/* The error offers the nearest name. */
WICK_API wick_status wick_scene_key(const wick_scene *scene, const char *path, wick_key *key, wick_error *error);

/* The linear colour of glowing matter, by `fire.look.colors` and before its brightness. */
WICK_API void wick_scene_flame_color(const wick_scene *scene, double kelvin, double color[3]);

/* Which of some names is nearest to a misspelt one. */
WICK_API int wick_nearest_name(const char *written, const char *const *names, int count);

/* Gives the scene's UTF-8 text with its settings written into it, and its comments, order and layout kept. A change to
 * what an anchor names changes its aliases too. Only the name, the text and the settings are used. */
WICK_API wick_status wick_edit_text(const wick_scene_text *text, wick_text_sink *sink, void *context,
                                    wick_error *error);

/* The same with another last part for a dotted path, and no settings. */
WICK_API wick_status wick_rename_in_text(const wick_scene_text *text, const char *path, const char *name,
                                         wick_text_sink *sink, void *context, wick_error *error);

/* Gives the value at a dotted path as one line that a setting would take, or nothing if the text has none there. */
WICK_API wick_status wick_text_at(const wick_scene_text *text, const char *path, wick_text_sink *sink, void *context,
                                  wick_error *error);

#endif
