/* Photons binned by voxel, and Min's search for those within a cylinder about a ray: a stencil of voxels, picked once
 * and slid from plane to plane. */
#ifndef WK_LIGHT_PHOTONS_STENCIL_H
#define WK_LIGHT_PHOTONS_STENCIL_H

#include "base/maths.h"
#include "light/photons/maps.h"

#define WK_MOST_LIST_VOXELS 256 /* along a side */
#define WK_WIDEST_CYLINDER 16   /* voxels of radius */

/* Voxels run along axes[0] first and axes[2] last, so that a row of the stencil is one run of photons. */
typedef struct wk_voxel_lists {
    int axes[3];
    int counts[3]; /* these and `origin` are in the order of `axes` */
    double origin[3], voxel;
    int32_t *starts; /* of each voxel's photons, and the end of the last */
    wk_stored_photon *photons;
} wk_voxel_lists;

/* Sets out lists over a box, for rays that run most along `axis`. The voxel grows if the box or radius needs it to.
 * Returns the bytes that wk_bin_photons needs. */
size_t wk_plan_lists(wk_voxel_lists *lists, const wk_box *box, double voxel, double radius, int axis, int count);

/* Leaves out those beyond the box. */
void wk_bin_photons(wk_voxel_lists *lists, void *memory, const wk_stored_photon *photons, int count);

typedef struct wk_cylinder {
    float origin[3], direction[3];
    float length, radius;
} wk_cylinder;

/* Is given runs of photons, among which are all that are wanted, and none twice. */
typedef void wk_photon_visitor(void *context, const wk_stored_photon *begin, const wk_stored_photon *end);

void wk_slide_stencil(const wk_voxel_lists *lists, const wk_cylinder *cylinder, wk_photon_visitor *visit,
                      void *context);
void wk_visit_ball(const wk_voxel_lists *lists, const float centre[3], float radius, wk_photon_visitor *visit,
                   void *context);

/* Whether a point is inside, and then its distance along the axis and the square of that from it. */
static inline bool wk_in_cylinder(const wk_cylinder *cylinder, const float point[3], float *along, float *square)
{
    float offset[3];
    *along = *square = 0;
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = point[axis] - cylinder->origin[axis];
        *along += offset[axis] * cylinder->direction[axis];
    }
    for (int axis = 0; axis < 3; axis++) {
        const float aside = offset[axis] - *along * cylinder->direction[axis];
        *square += aside * aside;
    }
    return *square <= cylinder->radius * cylinder->radius && *along >= 0 && *along <= cylinder->length;
}

#endif
