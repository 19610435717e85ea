/* One playing of a scene: its seed, where its host has put it, and when it was stopped. */
#ifndef WK_GEOMETRY_INSTANCE_H
#define WK_GEOMETRY_INSTANCE_H

#include "data/body.h"

/* A rigid placement: its origin and its own x, y and z in the world. */
typedef struct wk_frame {
    wk_vector origin, axes[3];
} wk_frame;

static inline wk_frame wk_world_frame(void)
{
    return (wk_frame){.axes = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};
}

static inline wk_vector wk_turned_by(const wk_frame *frame, wk_vector local)
{
    return wk_along(wk_along(wk_times(frame->axes[0], local.v[0]), frame->axes[1], local.v[1]), frame->axes[2],
                    local.v[2]);
}

static inline wk_vector wk_point_in(const wk_frame *frame, wk_vector local)
{
    return wk_along(frame->origin, wk_turned_by(frame, local), 1);
}

/* `inner` is given in `outer`'s own space. */
wk_frame wk_frame_in(const wk_frame *outer, const wk_frame *inner);
wk_frame wk_inverse_frame(const wk_frame *frame);

typedef struct wk_transform {
    wk_vector position;
    double rotation[4]; /* a unit quaternion, its real part last */
} wk_transform;

typedef struct wk_instance {
    GLOBAL const struct wick_scene *scene;
    uint32_t seed;
    bool placed;   /* false while it stands at the world's origin */
    bool sweeping; /* from `from` to `to`, over the step's times; else it stands at `to` */
    double stop;   /* infinite until the host stops it */
    double from_time, to_time;
    wk_transform from, to;
    wk_vector origin; /* in the world; the places of its gas and its particles count from here */
} wk_instance;

#define WK_NEAR_ORIGIN 16.0 /* metres; floats are finer than 2 micrometres within this */

/* `present` if the point lies within `reach` of it along each axis; else a round number near the point. */
wk_vector wk_origin_near(wk_vector point, wk_vector present, double reach);

/* The scene's own frame in the world, and the same from the instance's origin. */
wk_frame wk_world_placement(const wk_instance *instance, double time);
wk_frame wk_placement(const wk_instance *instance, double time);

/* A frame of the scene's, from the instance's origin. */
wk_frame wk_placed(const wk_instance *instance, double time, wk_frame local);

#endif
