/* What `wick flipbook`, `wick measure` and `wick fit` do, as calls (libwick-io). Each takes a scene as text, since it
 * plays variants of it, and keeps no pointer into its arguments. The text's loader and allocator serve the effects too.
 */
#ifndef WICK_TOOLS_H
#define WICK_TOOLS_H

#include "wick/effect.h"

/* How a tool plays its scene. NULL in its place is all 0. */
typedef struct wick_playback {
    size_t size;           /* sizeof(wick_playback) */
    int first, last, step; /* the frames to use, from 1. All 0 leaves them to the tool; a step of 0 is 1 */
    wick_pool *pool;       /* these four as in wick_effect_options */
    wick_device *device;
    size_t max_memory;
    bool (*keep_going)(void *context);
    /* After each frame. A tool may play the scene several times, and `frame` then starts again. */
    void (*progress)(void *context, int frame, int last);
    void *context; /* for the callbacks of a tool's options too */
} wick_playback;

/* Flipbooks. docs/flipbooks.md says what the maps hold. */

typedef enum wick_sheet {
    WICK_SHEET_COLOR,
    WICK_SHEET_MOTION,
    WICK_SHEET_SIX_WAY_POSITIVE, /* either of these two brings the other */
    WICK_SHEET_SIX_WAY_NEGATIVE,
    WICK_SHEET_EMISSION,
    WICK_SHEET_NORMAL,
    WICK_SHEET_DEPTH
} wick_sheet;

/* As in the files' names, such as "six-way_positive". NULL past the last. */
WICK_API const char *wick_sheet_name(wick_sheet sheet);

/* The default is premultiplied for linear light, and else straight. */
typedef enum wick_alpha { WICK_ALPHA_DEFAULT, WICK_ALPHA_STRAIGHT, WICK_ALPHA_PREMULTIPLIED } wick_alpha;

/* The default is the scene's camera if it has one. That of a preset, known by its name and text, counts only if a
 * setting changes it. */
typedef enum wick_framing { WICK_FRAMING_DEFAULT, WICK_FRAMING_SCENE, WICK_FRAMING_AUTO } wick_framing;

/* What the colour and emission sheets of bytes hold. Floats always hold the light before its exposure. */
typedef enum wick_encoding {
    WICK_ENCODING_DEFAULT,
    WICK_ENCODING_TONED,  /* the tone-mapped picture, for blending in linear light */
    WICK_ENCODING_SCALED, /* the exposed light over the flipbook's `scale`, for an engine that tone-maps it */
    WICK_ENCODING_DISPLAY /* the tone-mapped picture, for blending its bytes as they are */
} wick_encoding;

typedef enum wick_engine { WICK_NO_ENGINE, WICK_UNITY, WICK_UNREAL, WICK_GODOT, WICK_GODOT_3 } wick_engine;

typedef struct wick_flipbook_options {
    size_t size;                 /* sizeof(wick_flipbook_options) */
    int columns, rows;           /* both 0: 8 by 8, or what fits the playback's frames */
    int cell_width, cell_height; /* both 0: 256, with `fit` */
    unsigned maps;               /* 1 << sheet for each that is wanted beside the colour */
    bool linear;                 /* floats of linear light, for EXR, in place of display colours, for PNG */
    bool loop;
    bool v_down; /* in the motion map */
    wick_alpha alpha;
    wick_framing framing;
    /* Takes the effect on to a frame, such as through a cache. NULL simulates with wick_effect_advance. */
    wick_status (*seek)(void *context, wick_effect *effect, int frame, wick_error *error);
    /* Hears of the scene that `seek` will play, which for a loop is not the caller's own. It may be called twice. */
    wick_status (*begin)(void *context, const wick_scene *scene, wick_error *error);
    bool fit;               /* keeps the cell's area, and gives it the effect's shape, under the automatic camera */
    bool green_down;        /* in the normal map */
    wick_encoding encoding; /* the default is scaled for an engine, and else toned */
    wick_engine engine;     /* picks the alpha and both directions, and adds its own files */
} wick_flipbook_options;

typedef struct wick_flipbook {
    size_t size;
    int columns, rows, cell_width, cell_height;
    int frames; /* the cells that are filled */
    double fps;
    bool linear, loop, v_down, premultiplied, auto_framed;
    double cell_size[2];   /* metres */
    double origin[2];      /* if auto_framed: the scene's, in a cell's widths and heights from its bottom left */
    double motion_scale;   /* with that map */
    double depth_range[2]; /* with that map */
    bool green_down;
    wick_encoding encoding; /* the default for floats, and never for bytes */
    wick_engine engine;
    double scale;    /* what an engine is to multiply the colour and the emission by, in linear light */
    int cross_faded; /* how many of a loop's first cells mix two frames */
} wick_flipbook;

/* `options` may be NULL. */
WICK_API wick_status wick_make_flipbook(const wick_scene_text *text, const wick_playback *playback,
                                        const wick_flipbook_options *options, wick_flipbook **flipbook,
                                        wick_error *error);
WICK_API void wick_flipbook_destroy(wick_flipbook *flipbook);

/* NULL if it was not asked for. It has either `linear` or `display`, with the flipbook's kind of alpha, and is valid
 * until the next call of this function or of wick_write_flipbook. */
WICK_API const wick_picture *wick_flipbook_sheet(wick_flipbook *flipbook, wick_sheet sheet);

/* Hears of a file, and of why it could not be written, or NULL. */
typedef void wick_output_visitor(void *context, const char *path, const wick_error *failure);

/* Writes the colour to `path`, which ends in .exr if the flipbook is linear and else in .png, and the maps, the JSON
 * and an engine's files beside it. A file that fails does not stop the others; the error is the last one's. `visit` may
 * be NULL. */
WICK_API wick_status wick_write_flipbook(const char *path, wick_flipbook *flipbook, wick_output_visitor *visit,
                                         void *context, wick_error *error);

/* Names the files that it would write for these `maps` and this engine, the sheets first. */
WICK_API void wick_list_flipbook_files(const char *path, unsigned maps, wick_engine engine, wick_output_visitor *visit,
                                       void *context);

/* Measuring. docs/authoring.md defines the quantities. */

/* Its numbers are NAN where there is nothing to measure. */
typedef struct wick_quantity {
    size_t size;
    const char *path;   /* "particles.sparks.rise" */
    const char *system; /* "sparks"; NULL for the fire's */
    const char *name;   /* "rise" */
    const char *unit;   /* may be empty */
    double value;
    const double *series; /* at each of the measurement's frames; NULL for one that has no value at a frame */
} wick_quantity;

/* Means over the frames, on the vertical through the middle of the burning. */
typedef struct wick_centerline_point {
    double z;
    double temperature; /* K */
    double speed;       /* upward, in m/s */
} wick_centerline_point;

typedef struct wick_measurement {
    size_t size;
    int quantity_count;
    int frame_count, first_frame, frame_step;
    double frame_seconds; /* simulated: frame n is at n times this */
    int centerline_count; /* a point for each voxel that gas has reached, from the lowest */
    const wick_centerline_point *centerline;
    size_t centerline_stride;
} wick_measurement;

WICK_API wick_status wick_measure(const wick_scene_text *text, const wick_playback *playback,
                                  wick_measurement **measurement, wick_error *error);
WICK_API void wick_measurement_destroy(wick_measurement *measurement);

/* The fire's first, if there is one, and then each system's. NULL past the last. */
WICK_API const wick_quantity *wick_quantity_at(const wick_measurement *measurement, int index);

/* The series as columns, if the path ends in .csv, or as a plot, if in .svg. */
WICK_API wick_status wick_write_measurement(const char *path, const wick_measurement *measurement, wick_error *error);

/* Fitting. */

#define WICK_MOST_FIT_KEYS 16 /* and as many targets */

/* A number of the scene that is to be tuned. */
typedef struct wick_fit_key {
    const char *path; /* of a key, or of one of its numbers: "particles.sparks.gravity.2" */
    double low, high; /* both 0: up to 16 times above and below */

    /* The fit fills in the rest. */
    double initial, value;
    int bound;      /* at the end: -1 or 1 if the value is at the lower or upper end of the search, and else 0 */
    bool can_widen; /* the key itself allows more than that */
} wick_fit_key;

typedef struct wick_fit_target {
    const char *path; /* of a quantity */
    double wanted;

    /* The fit fills in the rest. */
    double measured;
    const char *unit; /* lives as long as the library */
    double tolerance; /* relative */
    bool met;
} wick_fit_target;

typedef struct wick_fit_options {
    size_t size; /* sizeof(wick_fit_options) */
    wick_fit_key *keys;
    int key_count;
    size_t key_stride; /* sizeof(wick_fit_key) */
    wick_fit_target *targets;
    int target_count;
    size_t target_stride; /* sizeof(wick_fit_target) */
    /* After each run, counted from 1, with its values in the keys and the targets. May be NULL. */
    void (*after_run)(void *context, int run, bool coarse);
} wick_fit_options;

/* Leaves the keys and the targets at the nearest full run; a target that is not met is no failure. `sink`, unless NULL,
 * then receives that run's settings, one at a call. Given to wick_edit_text after the text's own, they make the tuned
 * scene. */
WICK_API wick_status wick_fit(const wick_scene_text *text, const wick_playback *playback,
                              const wick_fit_options *options, wick_text_sink *sink, void *context, wick_error *error);

#endif
