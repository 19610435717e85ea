/* Where a source or a solid is at one moment, and how it moves between two. */
#ifndef WK_GEOMETRY_POSE_H
#define WK_GEOMETRY_POSE_H

#include "geometry/instance.h"
#include "geometry/mesh.h"
#include "geometry/sdf.h"

/* `moment` is the body's own; the solids that carry it have theirs. */
wk_frame wk_body_frame(const wk_body *body, const wk_moment *moment);
struct wk_shape wk_shape_in(const wk_frame *place, const wk_body *body, const wk_moment *moment);

/* Both at once, counted from `origin`. The centre of a plane that stands still slides along it to lie near there. */
struct wk_shape wk_pose(const wk_body *body, const wk_moment *moment, wk_vector origin);

/* mesh_frame.c: a frame that moves and turns with an animated mesh as a whole, in the space of the mesh's body. */
wk_frame wk_mesh_frame(const wk_mesh *mesh, const wk_posed_mesh *posed, wk_vector scale);

/* Whether its pose depends on the time, and on the seed. */
bool wk_body_changes(const wk_body *body);
bool wk_body_varies(const wk_body *body);

/* A mesh is only its surface, until this adds what it encloses. */
void wk_fill(wk_shape *shape, const wk_geometry *geometry);

/* Pads a shape that is thinner than twice `half_thickness`. */
void wk_thicken(wk_shape *shape, double half_thickness);

/* The radius of a ball about its centre that holds the shape; infinite for a plane. */
double wk_reach(const wk_shape *shape);

/* Along the world's axes. A plane's means nothing. */
wk_box wk_box_of(const wk_shape *shape);

/* At least as far as any point of the shape moves between two poses. For a plane, points near its centre. */
double wk_travel(const wk_shape *from, const wk_shape *to);

/* The velocity of the point at `offset` from a shape's centre is `centre + gradient * offset`. */
typedef struct wk_motion {
    float centre[3];
    float gradient[3][3];
} wk_motion;

wk_motion wk_motion_between(const wk_shape *from, const wk_shape *middle, const wk_shape *to, double seconds);

/* A solid during one step. */
WK_POSED(wk_obstacle, EMBEDDED(wk_shape, shape), PLAIN(wk_motion motion;));

#endif
