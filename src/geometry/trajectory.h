/* A body's motion through one step, as a piecewise quadratic that the kernels can evaluate at any time. */
#ifndef WK_GEOMETRY_TRAJECTORY_H
#define WK_GEOMETRY_TRAJECTORY_H

#include "data/system.h"
#include "geometry/pose.h"

#define WK_MOST_SEGMENTS 65536 /* of one body in one step */

/* No key and no pose of a mesh falls within one. Each pair is a first and a second derivative at its middle. */
WK_RECORD(wk_segment,
    EMBEDDED(wk_shape, shape),      /* at its middle */
    PLAIN(float start, middle, end; /* seconds into the step */
          float shift[2][3];
          float gibbs[2][3];  /* of its turn from the middle: the axis times the tangent of half the angle */
          float growth[2][3]; /* of the factors by which it has stretched along its own axes */
          float radius_rate, tube_rate; /* of a ring or a torus, which these do not merely stretch */));

WK_RECORD(wk_trajectory,
    EMBEDDED(wk_shape, shape), /* at some moment of the step */
    PLAIN(int first, count;    /* its segments; none if it stands still */
          float travel;        /* no point of it strays farther from that shape, */
          float tilt;          /* but for a plane's, by this much more for each metre from its centre */));

#if !WK_ON_DEVICE
#include "base/memory.h"

typedef struct wk_segments {
    wk_buffer buffer;
    int count;
} wk_segments;

/* A solid, or the emitter of `system`, from one time to another. */
typedef struct wk_moving_body {
    const wk_instance *instance;
    const wk_body *body;
    const wk_system *system;
    double from, to;
} wk_moving_body;

typedef enum wk_fit_outcome { WK_FITTED, WK_NO_ROOM_TO_FIT, WK_TOO_FAST_TO_FIT } wk_fit_outcome;

/* Adds its segments to the list. */
wk_fit_outcome wk_fit_trajectory(const wk_moving_body *moving_body, wk_budget *budget, wk_segments *list,
                                 wk_trajectory *out);
#endif

/* A pose is read this share of a step after its time, so that rounding cannot put it before a jump in the keys. */
#define WK_KEY_MARGIN 1e-7

/* The same for a birth in a local space, `born` seconds into a step, whose time is only a float. */
#define WK_POSED_BIRTH(born, dt) at_most((born) + 1e-6f + 1e-6f * (dt), dt)

#endif
