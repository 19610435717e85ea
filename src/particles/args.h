/* What the particles' kernels are given. */
#ifndef WK_PARTICLES_ARGS_H
#define WK_PARTICLES_ARGS_H

#include "geometry/forces/placement.h"
#include "geometry/projection.h"
#include "geometry/trajectory.h"
#include "grid/air.h"
#include "particles/storage.h"

#if !WK_ON_DEVICE
#include "wick/effect.h"
#endif

#define WK_MOST_SUBSTEPS 256

/* The step in hand. */
typedef GLOBAL struct wk_tick {
    double from, to;
    float dt;
    uint32_t number;
    struct wk_air air;
    const wk_camera *camera; /* NULL turns off what depends on the screen */
} wk_tick;

/* An emitter's only pose. */
typedef GLOBAL struct wk_fixed_pose {
    struct wk_shape shape;
    wk_frame frame;
} wk_fixed_pose;

/* A rigid map: the point p goes to origin + p.x axes[0] + p.y axes[1] + p.z axes[2]. */
typedef GLOBAL struct wk_rigid {
    float origin[3], axes[3][3];
} wk_rigid;

/* One step of one system. An item is a block; or, for several effects' particles, the one item is all of them. */
typedef GLOBAL struct wk_motion_args {
    const wk_system *system;
    GLOBAL const struct wk_machine *machine;
    wk_particle_storage *GLOBAL const *storages;
    int storage_count;

    double from;
    float dt;
    int substeps;
    uint32_t number; /* of the step */

    bool ballistic;    /* all have one constant pull and drag, so only those with more to do leave the plain loop */
    bool only_newborn; /* those past `old_count` */
    bool compacts;     /* nothing waits to hear of the dead */

    const wk_trajectory *solids;
    const wk_segment *segments; /* of the solids that move, and then of the emitter of a local space, if that does */
    int solid_count, segment_count;
    int busiest;                   /* the most segments that a solid has */
    int emitter_segments;          /* how many of them are the emitter's */
    const wk_placed_force *forces; /* a set for the middle of each substep */
    struct wk_air air;
    float origin[3]; /* the instance's */

    struct wk_rigid to_bounds; /* from the world to the scene's own space */
    const wk_camera *camera;
    float background[3]; /* negative if it is no one colour */

    /* On a device */
    int first;            /* particle that moves */
    GLOBAL int32_t *slow; /* how many have more to do than stream, and then which; or NULL if all have */
} wk_motion_args;

/* The newborn of a system that trails its parents, each of which flies its step again up to the birth. Until then a
 * child's place and velocity lack its parent's, and its id is where its parent lies: see wk_slot_of. */
typedef GLOBAL struct wk_retrace_args {
    struct wk_motion_args plan; /* the parents' */
    const wk_system *system;
    const wk_particle_storage *storage;
    int first_block;
    int64_t old_count; /* of the children that were there before */
    uint32_t first_id;
    float system_age, system_life; /* seconds from the system's start to the step's, and to its stop */
} wk_retrace_args;

static inline uint32_t wk_slot_of(int block, int index)
{
    return (uint32_t)block * WK_LARGEST_BLOCK + (uint32_t)index;
}

/* A local space that jumps. An item is a block. */
typedef GLOBAL struct wk_jump_args {
    const wk_particle_storage *storage;
    struct wk_rigid map;
} wk_jump_args;

/* For the kernels that keep the particles compact. */
typedef GLOBAL struct wk_compaction_args {
    const wk_particle_storage *storage;
    float seconds;         /* by which its epoch moves */
    int old_count;         /* of the particles whose marks stay */
    GLOBAL double *before; /* the living before each block's */
    GLOBAL char *to;
} wk_compaction_args;

/* What some styles need to know of a particle, besides a wick_particle. */
typedef GLOBAL struct wk_traits {
    float tail[3], tail_size;
    float tail_color[4]; /* straight alpha, with its brightness */
    float normal[3];
    uint32_t strand;
} wk_traits;

/* A ribbon's neighbours in order of birth, or -1. */
typedef struct wk_link {
    int32_t older, newer;
    bool is_head; /* it has no newer one; this stays the same while the ribbon is simplified */
} wk_link;

typedef GLOBAL struct wk_ribbon_args {
    const wk_traits *traits;
    int count;
    GLOBAL uint64_t *entries;
    GLOBAL wk_link *links;
} wk_ribbon_args;

/* One system's particles, worked out in full. */
typedef GLOBAL struct wk_attribute_args {
    const wk_system *system;
    const wk_particle_storage *storage;
    double time;
    float tail_ages[2]; /* seconds since the older and the newer of the earlier states */
    float shift[3];     /* added to each place */
    bool streams;       /* a facet's normal is its velocity times its first tangent */
    wick_particle *particles;
    wk_traits *traits; /* or NULL */
} wk_attribute_args;

#endif
