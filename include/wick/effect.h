/* An effect plays a scene frame by frame, and gives each frame as a picture, as grids of voxels or as particles.
 * <wick/game.h> has what a game needs besides. */
#ifndef WICK_EFFECT_H
#define WICK_EFFECT_H

#include "wick/device.h"
#include "wick/scene.h"

typedef struct wick_effect wick_effect;

/* A piece of a particle's path, for the host to test against its own world. */
typedef struct wick_ray {
    float from[3], to[3];
    /* If it meets a surface, the host sets `hit`, the share of the way at which it first does, and that surface's unit
     * normal. `velocity` is the surface's, and starts as 0. */
    bool hit;
    float share, normal[3], velocity[3];
} wick_ray;

/* A game's axes. A scene's x, y, z are x, z, -y with the first; x, -y, z with the second; and x, z, y with both. */
enum { WICK_Y_UP = 1, WICK_LEFT_HANDED = 2 };

/* Whatever these point to must outlive the effect, as must the scene. */
typedef struct wick_effect_options {
    size_t size;     /* sizeof(wick_effect_options) */
    wick_pool *pool; /* NULL: the calling thread alone, with 640 KiB of working space for this effect */
    const wick_allocator *allocator;
    size_t max_memory; /* bytes; 0: no limit */
    /* With a budget of particles, births past it or past the memory are dropped and counted in the stats, and no
     * step fails for them. With 0, running out of memory is an error. */
    int64_t max_particles;
    uint32_t seed; /* makes this effect differ from others of its scene */
    bool events;   /* keeps them for wick_effect_events */
    /* Called between steps. Returning false ends the call with WICK_INTERRUPTED. */
    bool (*keep_going)(void *context);
    /* Called for the particles that meet solids, by several of the pool's threads at once. */
    void (*collide)(void *context, wick_ray *rays, int count);
    void *context;
    const wick_loader *loader; /* gives each frame of the scene's `volumes` and backdrop as it is rendered */
    wick_device *device;       /* computes in place of the pool, unless NULL. It cannot call `collide` */
    bool display_only;         /* pictures come with no `linear` and no layers, which a device then need not send */
    uint64_t axes; /* of `collide`, <wick/game.h> and <wick/batches.h>; 0 for the scene's own, right-handed with z up */
} wick_effect_options;

/* `options` may be NULL. The new effect is empty and stands before frame 1. */
WICK_API wick_status wick_effect_create(const wick_scene *scene, const wick_effect_options *options,
                                        wick_effect **effect, wick_error *error);
WICK_API void wick_effect_destroy(wick_effect *effect);

/* The arrays of structs that an effect gives, or hands to `collide`. */
typedef enum wick_array {
    WICK_LAYER_ARRAY,
    WICK_GRID_ARRAY,
    WICK_SYSTEM_ARRAY,
    WICK_PARTICLE_ARRAY,
    WICK_EVENT_ARRAY,
    WICK_QUAD_ARRAY,
    WICK_RAY_ARRAY
} wick_array;

/* The bytes from one element to the next, for WICK_ELEMENT, or 0 for an unknown array. Elements keep their size of
 * version 0.1 unless the effect's options ask for more, so a program that does not ask may index them too. */
WICK_API size_t wick_effect_stride(const wick_effect *effect, wick_array array);

/* Simulates up to the next frame; the first call runs the warm-up too. It may go on past the scene's duration, and a
 * loop then starts again. After a failure the effect can only be destroyed. */
WICK_API wick_status wick_effect_advance(wick_effect *effect, wick_error *error);

/* All that an effect needs in order to go on from a frame, or to render it. Under a speed ramp the bytes are those of
 * the simulation's last whole frame, from which any ramp's `frame` can be reached. */
typedef struct wick_state {
    const void *bytes;
    size_t length;
    int frame;
} wick_state;

/* The state stays valid, even while the effect advances, until the next call of this function. */
WICK_API wick_status wick_effect_save(wick_effect *effect, wick_state *state, wick_error *error);

/* Takes an effect to any frame of one whose scene has the same digest WICK_OF_SIMULATION, with that one's seed, pose
 * and stop, and with the keys that were set on that one and not on this. It then gives the same bits as that one would.
 * If the scenes differ only in the numbers of keys that the reference marks ~, it goes on from the frame under its own.
 * Any other scene's state is refused. After a failure the effect can only be destroyed. */
WICK_API wick_status wick_effect_restore(wick_effect *effect, const wick_state *state, wick_error *error);

/* What an effect on a device leaves to the host. */
typedef enum wick_host_work {
    WICK_FINDING_THE_CAMERA = 1,  /* the coarse run that an automatic camera needs, once */
    WICK_STOCKING_SOLID_FUEL = 2, /* once for each source */
    WICK_LOADING_VOLUMES = 4,
    WICK_CYLINDER_GATHER = 8,
    WICK_LISTING_EVENTS = 16,
    WICK_WETTING_SOURCES = 32,
    WICK_PLACING_DEBRIS = 64, /* and scorch marks */
    WICK_CLOSING_A_LOOP = 128,
    WICK_RETIMING = 256,
    WICK_PAINTING_THE_ENVIRONMENT = 512,
    WICK_APPLYING_THE_VIEW = 1024,
    WICK_LISTING_DEEP_SAMPLES = 2048
} wick_host_work;

typedef struct wick_stats {
    size_t size;
    int frame;
    int64_t particles; /* alive */
    int64_t dropped;   /* births that the budget has refused since the effect was made */
    int substeps;
    int pressure_iterations; /* over the frame's steps */
    int64_t voxels;          /* held in memory */
    double divergence;       /* RMS error in div u after the frame's last pressure solve, over that before it */
    double solid_fuel;       /* what is left: kg of real fuels, or cubic metres of the paper's */
    size_t peak_bytes;
    wick_isa isa;
    double simulate_seconds, light_seconds, render_seconds, export_seconds; /* since the effect was made */
    unsigned on_host;                                                       /* the wick_host_work that there has been */
    double heat_release; /* of real fuels, in kW: the mean over the last frame or step */
} wick_stats;

WICK_API const wick_stats *wick_effect_stats(const wick_effect *effect);

typedef struct wick_layer {
    const char *name;
    int channels; /* 3 for a colour or the motion, 1 for a distance */
    const float *values;
} wick_layer;

/* Rows run from the top. */
typedef struct wick_picture {
    size_t size;
    int width, height;
    bool transparent;
    const float *linear;    /* RGBA, premultiplied, before exposure and the tone curve */
    const uint8_t *display; /* RGBA, sRGB, straight alpha */
    int layer_count;        /* those of `render.layers` */
    const wick_layer *layers;
    float right[3], up[3], forward[3]; /* the camera's axes */
    float pixel_size;                  /* metres, at the point that the camera looks at */
    float position[3], focus;          /* the camera's, and how far ahead that point is */
    bool orthographic;
    double gain; /* what `render.exposure` multiplies `linear` by */
} wick_picture;

/* The picture stays valid, even while the effect advances, until the next call of this function. */
WICK_API wick_status wick_effect_render(wick_effect *effect, const wick_picture **picture, wick_error *error);

/* A stretch of a pixel's ray that holds gas; or, where its two depths are equal, a surface or a particle. */
typedef struct wick_deep_sample {
    float rgba[4];     /* linear, premultiplied */
    float front, back; /* metres along the camera's axis */
} wick_deep_sample;

/* A pixel's samples run from front to back and do not overlap. Composited, they give that pixel of `linear`. */
typedef struct wick_deep_picture {
    size_t size;
    int width, height;
    const int64_t *starts; /* of each pixel's samples, and the end of the last */
    const wick_deep_sample *samples;
} wick_deep_picture;

/* As wick_effect_render, with the same picture in depth too. Both last until the next call of either function. */
WICK_API wick_status wick_effect_render_deep(wick_effect *effect, const wick_picture **picture,
                                             const wick_deep_picture **deep, wick_error *error);

/* What other programs need in order to line up with a frame: its rate, its colours and its camera. */
typedef struct wick_shot {
    size_t size;
    double fps;
    float chromaticities[8]; /* of `render.color_space`, as in wick_asset */
    double position[3], right[3], up[3], forward[3];
    bool orthographic;
    double span[2];              /* the picture's width and height: in metres if orthographic, else one metre ahead */
    double shift[2];             /* of its middle, to the right and upward, in the same measure */
    double focal_length, sensor; /* millimetres */
    double f_stop, focus;        /* the first is 0 for a pinhole */
} wick_shot;

/* Of any frame from 1, or for 0 of the effect's present time. The caller sets the size. */
WICK_API wick_status wick_effect_shot(wick_effect *effect, int frame, wick_shot *shot, wick_error *error);

/* The grids of `export.grids`, in the axes and units of `export`: the fire's, and with a loader those of the scene's
 * `volumes`. The volume stays valid, even while the effect advances, until the next call of this function. */
WICK_API wick_status wick_effect_export(wick_effect *effect, const wick_volume **volume, wick_error *error);

/* Of the last export, and valid as long; NULL before the first. */
WICK_API const wick_volume_metadata *wick_effect_export_metadata(const wick_effect *effect);

typedef struct wick_particle {
    uint64_t id; /* counts its system's births */
    float position[3];
    float velocity[3]; /* with the keyed terms and the flows that carry it */
    float color[4];    /* linear, straight alpha, before `brightness` */
    float brightness;
    float size;  /* its diameter */
    float angle; /* degrees, anticlockwise */
    float age, life;
} wick_particle;

typedef struct wick_system {
    const char *name;
    int64_t count;
    const wick_particle *particles; /* by rising id */
} wick_system;

/* In the scene's own axes and units. The file writers apply `y_up` and `scale`, which come from `export`. */
typedef struct wick_particles {
    size_t size;
    int system_count;
    const wick_system *systems; /* in the scene's order */
    bool y_up;
    double scale;
} wick_particles;

/* The particles stay valid, even while the effect advances, until the next call of this function. */
WICK_API wick_status wick_effect_particles(wick_effect *effect, const wick_particles **particles, wick_error *error);

#endif
