/* Playing effects in a game: stepping, steering, and what there is to draw. Once an effect has been as large as it
 * gets, none of these calls allocates. Places and directions are in the axes of its options. */
#ifndef WICK_GAME_H
#define WICK_GAME_H

#include "wick/effect.h"

#define WICK_LONGEST_STEP 3600 /* seconds */

/* Simulates `seconds` more, from 0 on; the first call runs the warm-up too. An effect that has been stepped cannot
 * advance by frames. After a failure it can only be destroyed. */
WICK_API wick_status wick_effect_step(wick_effect *effect, double seconds, wick_error *error);

/* The same bits as stepping each, but small effects share the pool's threads, and neighbours in the list that play one
 * scene share their loops. All must have the same pool, and none may be listed twice. If one fails, the others are
 * still stepped. */
WICK_API wick_status wick_effects_step(wick_effect *const *effects, int count, double seconds, wick_error *error);

typedef struct wick_pose {
    float position[3];
    float rotation[4]; /* a quaternion: x, y, z, w; all 0 is no rotation */
} wick_pose;

/* Both carry the emitters, the fire's sources, placed forces and bounds to a pose. Solids, the fire's floor, lights and
 * the camera are the world's, and stay. The first sweeps there during the next step, leaving an even trail; the second
 * jumps and breaks ribbons, as the first does before any step, or if a fire would cross over 256 voxels in each
 * sixtieth of a second. */
WICK_API wick_status wick_effect_move(wick_effect *effect, const wick_pose *pose, wick_error *error);
WICK_API wick_status wick_effect_place(wick_effect *effect, const wick_pose *pose, wick_error *error);

/* Makes it as a new effect with that seed would be. It keeps its memory, its pose, its view and the keys that were set.
 */
WICK_API wick_status wick_effect_restart(wick_effect *effect, uint32_t seed, wick_error *error);

/* Ends the emitters and the fire's sources. What is alive lives on, and still has its children. */
WICK_API void wick_effect_stop(wick_effect *effect);

/* Whether nothing is left, and nothing more will come. */
WICK_API bool wick_effect_finished(const wick_effect *effect);

/* Makes a key constant for this effect alone, such as "particles.sparks.rate" or "fire.wind". It takes the keys that
 * the reference marks ~, with `count` numbers; one that has no default must be in the scene. The first call for each
 * key allocates. */
WICK_API wick_status wick_effect_set(wick_effect *effect, const char *key, const double *numbers, int count,
                                     wick_error *error);

typedef struct wick_view {
    size_t size; /* sizeof(wick_view) */
    float position[3], forward[3], up[3];
    float fov;    /* vertical, in degrees */
    float height; /* in metres, for an orthographic camera; else 0 */
    int pixels[2];
} wick_view;

/* Takes the place of the scene's camera for quads, `rate_per_pixel` and `off_screen`. */
WICK_API wick_status wick_effect_set_view(wick_effect *effect, const wick_view *view, wick_error *error);

/* The box around all that is drawn of the particles, the gas and the `volumes`. False if there are none. */
WICK_API bool wick_effect_bounds(wick_effect *effect, float low[3], float high[3]);

typedef enum wick_event_kind { WICK_BIRTH, WICK_HIT, WICK_DEATH } wick_event_kind;

typedef struct wick_event {
    wick_event_kind kind;
    int system; /* its index in the scene */
    uint64_t id;
    double time; /* on the effect's clock */
    float position[3];
    float velocity[3]; /* for a hit, that with which it arrived */
    float normal[3];   /* of what it hit */
} wick_event;

/* Those of the last step, valid until the next, if the options ask for them. Each particle's are in order of time, with
 * at most one hit in each quarter of a second of the step. */
WICK_API const wick_event *wick_effect_events(const wick_effect *effect, int64_t *count);

typedef struct wick_quad {
    float corners[4][3]; /* bottom left, bottom right, top right, top left */
    float cell[4];       /* the left, top, right and bottom of its texture's cell, from 0 to 1 */
    float color[4];      /* linear and premultiplied, with alpha 0 if additive: blend all with ONE, 1 - SRC_ALPHA */
    float distance;      /* from the camera, for merging the quads of many effects */
    int system;
} wick_quad;

/* One for each particle in front of the camera, the farthest first. Streaks, lines and ribbons are stretched along
 * their path, and `surface` facets keep their own normal. With no view, an automatic camera looks at the present
 * bounds. Valid until the next call. */
WICK_API wick_status wick_effect_quads(wick_effect *effect, const wick_quad **quads, int64_t *count, wick_error *error);

/* Resamples the fire, and with a loader the scene's `volumes`, at the centres of `counts` texels that fill a box.
 * `texels` is [z][y][x] of four floats: extinction per metre, temperature in kelvin, fuel burnt per second, and fuel.
 */
WICK_API wick_status wick_effect_fill_texture(wick_effect *effect, const float low[3], const float high[3],
                                              const int counts[3], float *texels, wick_error *error);

#endif
