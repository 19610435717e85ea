#ifndef WK_EFFECT_EFFECT_H
#define WK_EFFECT_EFFECT_H

#include "effect/export.h"
#include "effect/volumes.h"
#include "render/raster/quads.h"
#include "render/renderer.h"

/* A key that was set on the effect. */
typedef struct wk_override {
    const char *key;
    double numbers[4];
    int count;
    bool restored; /* from a saved state, which gives way to what this effect's own host sets */
    struct wk_override *next;
} wk_override;

/* What most of a game's many effects never need, and so get only when they first do. */
typedef struct wk_extras {
    wk_exporter exporter;
    wk_frame_gases gases;
    wk_quads quads;
    wk_renderer *renderer;
    wick_particles attributes;
    wk_buffer attribute_systems, attribute_memory, state;
    wk_buffer whole_frame; /* under a speed ramp, the state of the simulation's last frame, while a later time shows */
    size_t whole_length;
    struct wick_effect *lead_in; /* a loop's warm-up, which runs again beside its end */
    wk_arena arena;
    wick_scene *own_scene; /* once a value has been set */
    wk_override *overrides;
    uint64_t digests[2]; /* of the simulation and of its layout, or 0 before they are needed */
} wk_extras;

#define WK_FARTHEST_POSE 1e6 /* metres */
#define WK_FARTHEST_ORIGIN 1e12

struct wick_effect {
    const wick_scene *scene; /* as it was read; the instance's has the values that were set */
    wk_instance instance;
    wk_machine machine;
    wk_particles particles;
    double time;
    uint32_t steps;      /* since time 0 */
    double planned_end;  /* of the frame of the simulation that a speed ramp breaks off; else 0 */
    bool between_frames; /* it has done so */
    bool begun;          /* the warm-up has run */
    bool by_frames;
    bool broken;  /* a step was left unfinished */
    bool draft;   /* the coarse run that finds the subject */
    bool stepped; /* by the first half of the present call of wick_effects_step */
    bool has_view, has_subject, display_only;
    wk_fire *fire; /* NULL if the scene has none */
    wick_stats stats;

    wick_view view;
    wk_camera camera;        /* that view, or the scene's camera at the step's end; from the instance's origin */
    wk_box subject, volumes; /* what an automatic camera shows; the first as if it had no pose */
    wk_vector root;          /* the middle of the emitters in that */
    const wick_loader *loader;
    wick_device *device;
    wick_pool *own_pool;
    wk_extras *extras;
};

/* effect.c; the fire starts with that size of voxel. */
wick_status wk_make_effect(const wick_scene *scene, const wick_effect_options *options, double voxel_size,
                           wick_effect **effect, wick_error *error);
wick_status wk_check_usable(const wick_effect *effect, wick_error *error);
wick_status wk_need_extras(wick_effect *effect, wick_error *error);

/* Whether its voxels include the scene's `volumes`. A host that has given no loader may still take the fire's. */
static inline bool wk_gives_volumes(const wick_effect *effect)
{
    return effect->instance.scene->volumes.count > 0 && (effect->loader != NULL || !effect->instance.scene->has_fire);
}

/* Waits for some work that gave `status`, adds the time since `*since` to an account, and starts the next. */
wick_status wk_finish(wick_effect *effect, wick_status status, double *account, double *since, wick_error *error);

/* auto_camera.c: the box around all that can be seen of the effect, from a quick coarse run of the whole duration, if
 * the camera needs it. */
wick_status wk_need_subject(wick_effect *effect, wick_error *error);

/* That box in the world, under the pose of that time. */
wk_box wk_subject_at(const wick_effect *effect, double time);

/* Sets `camera` for that time. */
wick_status wk_need_camera(wick_effect *effect, double time, wick_error *error);

/* game.c: puts the effect there at once, with the particles of its local spaces. */
void wk_jump_to(wick_effect *effect, wk_transform transform);

/* Before a step of so many seconds: a sweep so fast that the fire could not fill its trail in time becomes a jump. */
void wk_limit_sweep(wick_effect *effect, double seconds);

/* Checks a host's view, and gives it in the scene's axes. */
wick_status wk_read_view(const wick_view *view, unsigned axes, wick_view *read, wick_error *error);

/* Where an emitter is between two steps: a sweep that has been asked for has not begun. */
wk_frame wk_present_frame(const wick_effect *effect, wk_instance instance, int system);
bool wk_carries_particles(const wick_effect *effect, int system);

/* overrides.c: the effect has its extras. */
wick_status wk_override_key(wick_effect *effect, const wk_override *wanted, wick_error *error);

/* origin.c: before a step between those times, moves the instance's origin if its emitters have left it behind. */
wick_status wk_follow_emitters(wick_effect *effect, double from, double to, wick_error *error);

/* Of those that act between the two times, from the instance's origin. */
wk_box wk_box_of_emitters(const wick_effect *effect, double from, double to);

/* Changes what the places of its gas and particles count from, and leaves their numbers. False for want of memory. */
bool wk_set_origin(wick_effect *effect, wk_vector origin);

/* fire_step.c: through the particles' time step, once those that feed the fire have moved. */
wick_status wk_step_fire(wick_effect *effect, wick_error *error);

/* state.c: the fire alone, to and from its checkpoint. */
wick_status wk_save_checkpoint(wick_effect *effect, wick_error *error);
wick_status wk_restore_checkpoint(wick_effect *effect, wick_error *error);

/* Those calls, for the simulation's own frames. The first leaves its bytes in `memory`. */
wick_status wk_save_frame(wick_effect *effect, wk_buffer *memory, size_t *length, wick_error *error);
wick_status wk_restore_frame(wick_effect *effect, const void *bytes, size_t length, wick_error *error);

/* The same, within one effect, which keeps what its host has done since. */
wick_status wk_return_to_frame(wick_effect *effect, const void *bytes, size_t length, wick_error *error);

/* retime.c: under a speed ramp, takes the effect on to a frame of the film. */
wick_status wk_reach_film_frame(wick_effect *effect, int frame, wick_error *error);

/* loop.c: in place of wk_simulate_frame; and for its fire, the feeds of the warm-up's particles, or false for want of
 * memory. */
wick_status wk_simulate_loop_frame(wick_effect *effect, wick_error *error);
bool wk_add_lead_in_feeds(wick_effect *effect);

/* step.c. The first simulates the frame after that one, which in the warm-up is below 0. The second runs the warm-up
 * if it has not run, and the third the next frame, as far as a time. */
wick_status wk_run_frame(wick_effect *effect, int frame, wick_error *error);
wick_status wk_warm_up(wick_effect *effect, wick_error *error);
wick_status wk_simulate_frame(wick_effect *effect, double until, wick_error *error);
int wk_first_frame(const wick_scene *scene);
wk_air wk_air_of(const wick_effect *effect, double time);

#endif
