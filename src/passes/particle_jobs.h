/* What the particles' passes are given. */
#ifndef WK_PASSES_PARTICLE_JOBS_H
#define WK_PASSES_PARTICLE_JOBS_H

#include "grid/air.h"
#include "grid/swarm.h"
#include "kernels/camera.h"
#include "shape/force.h"
#include "shape/trajectory.h"
#include "wick/effect.h"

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
typedef GLOBAL struct wk_emplacement {
    struct wk_shape shape;
    wk_frame frame;
} wk_emplacement;

/* A rigid map: the point p goes to origin + p.x axes[0] + p.y axes[1] + p.z axes[2]. */
typedef GLOBAL struct wk_rigid {
    float origin[3], axes[3][3];
} wk_rigid;

/* One step of one system. An item is a block; or, for several effects' swarms, the one item is all of them. */
typedef GLOBAL struct wk_stride {
    const wk_system *system;
    GLOBAL const struct wk_machine *machine;
    wk_swarm *GLOBAL const *swarms;
    int swarm_count;

    double from;
    float dt;
    int substeps;
    uint32_t number; /* of the step */

    bool ballistic;    /* all have one constant pull and drag, so only those with more to do leave the plain loop */
    bool only_newborn; /* those past `old_count` */
    bool buries;       /* nothing waits to hear of the dead */

    const wk_trajectory *solids;
    const wk_segment *segments; /* of the solids that move, and then of the emitter of a local space, if that does */
    int solid_count, segment_count;
    int busiest;                   /* the most segments that a solid has */
    int emitter_segments;          /* how many of them are the emitter's */
    const wk_placed_force *forces; /* a set for the middle of each substep */
    struct wk_air air;
    float origin[3]; /* the take's */

    struct wk_rigid to_bounds; /* from the world to the scene's own space */
    const wk_camera *camera;
    float background[3]; /* negative if it is no one colour */

    /* On a device */
    int first;           /* particle that moves */
    GLOBAL int32_t *odd; /* how many have more to do than stream, and then which; or NULL if all have */
} wk_stride;

/* The newborn of a system that trails its parents, each of which flies its step again up to the birth. Until then a
 * child's place and velocity lack its parent's, and its id is where its parent lies: see wk_slot_of. */
typedef GLOBAL struct wk_retracing {
    struct wk_stride stride; /* the parents' */
    const wk_system *system;
    const wk_swarm *swarm;
    int first_block;
    int64_t old_count; /* of the children that were there before */
    uint32_t first_id;
    float spell_age, spell_length; /* seconds from the system's start to the step's, and to its stop */
} wk_retracing;

static inline uint32_t wk_slot_of(int block, int index)
{
    return (uint32_t)block * WK_LARGEST_BLOCK + (uint32_t)index;
}

/* A local space that jumps. An item is a block. */
typedef GLOBAL struct wk_jump {
    const wk_swarm *swarm;
    struct wk_rigid map;
} wk_jump;

/* For the passes that keep a swarm in order. */
typedef GLOBAL struct wk_packing {
    const wk_swarm *swarm;
    float seconds;         /* by which its epoch moves */
    int old_count;         /* of the particles whose marks stay */
    GLOBAL double *before; /* the living before each block's */
    GLOBAL char *to;
} wk_packing;

/* What some styles need to know of a particle, besides a wick_particle. */
typedef GLOBAL struct wk_traits {
    float tail[3], tail_size;
    float tail_color[4]; /* straight alpha, with its brightness */
    float normal[3];
    uint32_t strand;
} wk_traits;

/* The particles of one swarm, worked out in full. */
typedef GLOBAL struct wk_sitting {
    const wk_system *system;
    const wk_swarm *swarm;
    double time;
    float tail_ages[2]; /* seconds since the older and the newer of the earlier states */
    float shift[3];     /* added to each place */
    bool streams;       /* a facet's normal is its velocity times its first tangent */
    wick_particle *particles;
    wk_traits *traits; /* or NULL */
} wk_sitting;

#endif
