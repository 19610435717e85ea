/* Places in and on a shape, for particles to be born at. */
#ifndef WK_GEOMETRY_SAMPLING_H
#define WK_GEOMETRY_SAMPLING_H

#include "data/system.h"
#include "geometry/pose.h"

/* Which place is wanted. */
typedef struct wk_sample_request {
    int from, spacing;
    uint32_t seed;
    uint64_t rank, total; /* for regular spacing; with a total of 0, any run of ranks is evenly spread */
} wk_sample_request;

/* Along the shape's own axes, in metres. */
typedef struct wk_shape_sample {
    real3 point;
    real3 normal; /* 0 for a point, which has none */
    int triangle; /* of a mesh, if it lies on one; else -1 */
} wk_shape_sample;

wk_shape_sample wk_sample_shape(const wk_shape *shape, const wk_mesh *mesh, const wk_sample_request *request);

/* The velocity that a change of the shape gives to one of its points, along its own axes: by its sizes from one moment
 * to a later one, and by a mesh's poses. */
wk_vector wk_deformation_velocity(const wk_body *body, const wk_shape *shape, const wk_shape_sample *sampled,
                                  const wk_moment *from, const wk_moment *to);

/* The shape's projected area along a unit vector: exact for convex shapes that are not stretched, and close else.
 */
double wk_projected_area(const wk_shape *shape, const wk_mesh *mesh, wk_vector view);

#endif
