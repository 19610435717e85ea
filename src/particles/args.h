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
WK_ARGUMENTS(wk_time_step,
    PLAIN(double from, to;
          float dt;
          uint32_t number;),
    EMBEDDED(wk_air, air),
    HOST(GLOBAL const struct wk_camera *camera; /* NULL turns off what depends on the screen */));

/* An emitter's only pose. */
typedef struct wk_fixed_pose {
    struct wk_shape shape;
    wk_frame frame;
} wk_fixed_pose;

/* A rigid map: the point p goes to origin + p.x axes[0] + p.y axes[1] + p.z axes[2]. */
typedef SHARED struct wk_rigid {
    float origin[3], axes[3][3];
} wk_rigid;

/* One step of one system. An item is a block; or, for several effects' particles, the one item is all of them. */
WK_ARGUMENTS(wk_motion_args,
    RECORD(wk_system, system),
    RECORD(wk_particle_storage, storage), /* the first of `storages` */
    RECORDS(wk_trajectory, solids, solid_count),
    /* Of the solids that move, and then of the emitter of a local space, if that does. */
    RECORDS(wk_segment, segments, segment_count),
    RECORDS(wk_placed_force, forces, placed_count), /* a set for the middle of each substep */
    RECORD(wk_camera, camera),
    EMBEDDED(wk_air, air),
    BUFFER(GLOBAL int32_t *, slow), /* on a device, how many have more to do than stream, and then which; or NULL if all have */
    HOST(GLOBAL const struct wk_machine *machine;
         GLOBAL struct wk_particle_storage *GLOBAL const *storages;
         int storage_count;),
    PLAIN(double from;
          float dt;
          int substeps;
          uint32_t number; /* of the step */

          bool ballistic;    /* all have one constant pull and drag, so only those with more to do leave the plain loop */
          bool only_newborn; /* those past `old_count` */

          int solid_count, segment_count, force_count, placed_count;
          int most_segments;          /* the most segments that a solid has */
          int emitter_segments; /* how many of them are the emitter's */
          float origin[3];      /* the instance's */

          struct wk_rigid to_bounds; /* from the world to the scene's own space */
          float background[3];       /* negative if it is no one colour */
          int first, items;          /* on a device, the first particle that moves, and the items that share them */));

/* The newborn of a system that trails its parents, each of which flies its step again up to the birth. Until then a
 * child's place and velocity lack its parent's, and its id is where its parent lies: see wk_slot_of. */
WK_ARGUMENTS(wk_retrace_args,
    EMBEDDED(wk_motion_args, plan), /* the parents' */
    RECORD(wk_system, system),
    RECORD(wk_particle_storage, storage),
    PLAIN(int first_block;
          int64_t old_count; /* of the children that were there before */
          uint32_t first_id;
          float system_age, system_life; /* seconds from the system's start to the step's, and to its stop */));

static inline uint32_t wk_slot_of(int block, int index)
{
    return (uint32_t)block * WK_LARGEST_BLOCK + (uint32_t)index;
}

/* A local space that jumps. An item is a block. */
WK_ARGUMENTS(wk_jump_args, RECORD(wk_particle_storage, storage), PLAIN(struct wk_rigid map;));

/* For the kernels that keep the particles compact. */
WK_ARGUMENTS(wk_compaction_args,
    RECORD(wk_particle_storage, storage),
    PLAIN(float seconds;    /* by which its epoch moves */
          int old_count;),  /* of the particles whose marks stay */
    BUFFER(GLOBAL int64_t *, before), /* the living before each block's */
    BUFFER(GLOBAL char *, to));

/* What some styles need to know of a particle, besides a wick_particle. */
typedef GLOBAL struct wk_style_data {
    float tail[3], tail_size;
    float tail_color[4]; /* straight alpha, with its brightness */
    float normal[3];
    uint32_t strand;
} wk_style_data;

/* A ribbon's neighbours in order of birth, or -1. */
typedef struct wk_link {
    int32_t older, newer;
    bool is_head; /* it has no newer one; this stays the same while the ribbon is simplified */
} wk_link;

WK_ARGUMENTS(wk_ribbon_args,
    BUFFER(const wk_style_data *, style_data),
    PLAIN(int count;),
    BUFFER(GLOBAL uint64_t *, entries),
    BUFFER(GLOBAL wk_link *, links));

/* One system's particles, worked out in full. */
WK_ARGUMENTS(wk_attribute_args,
    RECORD(wk_system, system),
    RECORD(wk_particle_storage, storage),
    PLAIN(double time;
          float tail_ages[2]; /* seconds since the older and the newer of the earlier states */
          float shift[3];     /* added to each place */
          bool normal_follows_flow;),     /* a surface particle's normal is its velocity times its first tangent */
    BUFFER(wick_particle *, particles),
    BUFFER(wk_style_data *, style_data)); /* or NULL */

#endif
