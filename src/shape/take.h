/* One playing of a scene: its seed, where its host has put it, and when it was stopped. */
#ifndef WK_SHAPE_TAKE_H
#define WK_SHAPE_TAKE_H

#include "scene/scene.h"

/* A rigid placement: its origin and its own x, y and z in the world. */
typedef struct wk_frame {
    wk_vector origin, axes[3];
} wk_frame;

static inline wk_frame wk_world_frame(void)
{
    return (wk_frame){.axes = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};
}

static inline wk_vector wk_turned_by(const wk_frame *frame, wk_vector own)
{
    return wk_along(wk_along(wk_times(frame->axes[0], own.v[0]), frame->axes[1], own.v[1]), frame->axes[2], own.v[2]);
}

static inline wk_vector wk_point_in(const wk_frame *frame, wk_vector own)
{
    return wk_along(frame->origin, wk_turned_by(frame, own), 1);
}

/* `inner` is given in `outer`'s own space. */
wk_frame wk_frame_in(const wk_frame *outer, const wk_frame *inner);
wk_frame wk_inverse_frame(const wk_frame *frame);

typedef struct wk_stance {
    wk_vector position;
    double turn[4]; /* a unit quaternion, its real part last */
} wk_stance;

typedef GLOBAL struct wk_take {
    const wick_scene *scene;
    uint32_t seed;
    bool placed;   /* false while it stands at the world's origin */
    bool sweeping; /* from `from` to `to`, over the step's times; else it stands at `to` */
    double stop;   /* infinite until the host stops it */
    double from_time, to_time;
    wk_stance from, to;
} wk_take;

wk_frame wk_placement(const wk_take *take, double time);

/* A frame of the scene's, in the world. */
wk_frame wk_placed(const wk_take *take, double time, wk_frame own);

#endif
