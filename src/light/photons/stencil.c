#include "light/photons/stencil.h"

/* The ellipse is grown by this many voxels. A photon and the ray each lie up to half a voxel from their voxel's centre
 * along each axis of the plane, and the ray drifts up to half a voxel more within the plane's thickness. */
#define GROWTH 2
#define MOST_ROWS (2 * (2 * WK_WIDEST_CYLINDER + GROWTH) + 1)
#define FRACTION_BITS 32

static ptrdiff_t voxel_count(const wk_voxel_lists *lists)
{
    return (ptrdiff_t)lists->counts[0] * lists->counts[1] * lists->counts[2];
}

size_t wk_plan_lists(wk_voxel_lists *lists, const wk_box *box, double voxel, double radius, int axis, int count)
{
    const wk_vector sides = wk_minus(box->high, box->low);
    lists->voxel = fmax(voxel, fmax(radius / WK_WIDEST_CYLINDER, wk_largest(sides) / (WK_MOST_LIST_VOXELS - 1)));
    for (int dim = 0; dim < 3; dim++) {
        lists->axes[dim] = (axis + 1 + dim) % 3;
        lists->origin[dim] = box->low.v[lists->axes[dim]];
        lists->counts[dim] = (int)(sides.v[lists->axes[dim]] / lists->voxel) + 1;
    }
    return (size_t)count * sizeof(wk_stored_photon) + (size_t)(voxel_count(lists) + 1) * sizeof(int32_t);
}

static double in_voxels(const wk_voxel_lists *lists, const float point[3], int dim)
{
    return ((double)point[lists->axes[dim]] - lists->origin[dim]) / lists->voxel;
}

/* Or -1. */
static ptrdiff_t voxel_of(const wk_voxel_lists *lists, const float point[3])
{
    ptrdiff_t index = 0;
    for (int dim = 2; dim >= 0; dim--) {
        const double at = in_voxels(lists, point, dim);
        if (!(at >= 0 && at < lists->counts[dim])) {
            return -1;
        }
        index = index * lists->counts[dim] + (int)at;
    }
    return index;
}

void wk_bin_photons(wk_voxel_lists *lists, void *memory, const wk_stored_photon *photons, int count)
{
    const ptrdiff_t voxels = voxel_count(lists);
    lists->photons = memory;
    lists->starts = memset(lists->photons + count, 0, (size_t)(voxels + 1) * sizeof(int32_t));
    for (int index = 0; index < count; index++) {
        const ptrdiff_t voxel = voxel_of(lists, photons[index].position);
        if (voxel >= 0) {
            lists->starts[voxel]++;
        }
    }
    for (ptrdiff_t voxel = 1; voxel <= voxels; voxel++) {
        lists->starts[voxel] += lists->starts[voxel - 1];
    }
    for (int index = count - 1; index >= 0; index--) {
        const ptrdiff_t voxel = voxel_of(lists, photons[index].position);
        if (voxel >= 0) {
            lists->photons[--lists->starts[voxel]] = photons[index];
        }
    }
}

static inline void visit_row(const wk_voxel_lists *lists, int from, int to, int row, int plane,
                             wk_photon_visitor *visit, void *context)
{
    from = wk_max(from, 0);
    to = wk_min(to + 1, lists->counts[0]);
    const int32_t *starts = lists->starts + lists->counts[0] * (row + (ptrdiff_t)lists->counts[1] * plane);
    if (from < to && starts[from] < starts[to]) {
        visit(context, lists->photons + starts[from], lists->photons + starts[to]);
    }
}

/* Each row's first and last voxel, from the one that the ray passes. */
typedef struct stencil {
    int reach[2];
    int from[MOST_ROWS], to[MOST_ROWS];
} stencil;

/* In a plane, the cylinder is the ellipse x^2 + y^2 - (a x + b y)^2 <= r^2, where (a, b, c) is the ray's direction. Its
 * half-axes are r and r / c. */
static void pick_stencil(const double direction[3], double radius, stencil *picked)
{
    const double upright = 1 - direction[0] * direction[0];
    const double flat = direction[2] * direction[2];
    const double half[2] = {radius * sqrt((1 - direction[1] * direction[1]) / flat), radius * sqrt(upright / flat)};
    /* The height of the ellipse's rightmost point. */
    const double rightmost = half[0] * direction[0] * direction[1] / (1 - direction[1] * direction[1]);
    picked->reach[0] = (int)half[0] + GROWTH;
    picked->reach[1] = (int)half[1] + GROWTH;
    for (int row = -picked->reach[1]; row <= picked->reach[1]; row++) {
        const double y = wk_clamp(wk_clamp(rightmost, row - GROWTH, row + GROWTH), -half[1], half[1]);
        const double right =
            (direction[0] * direction[1] * y + sqrt(fmax(upright * radius * radius - flat * y * y, 0))) / upright;
        picked->to[picked->reach[1] + row] = (int)floor(right) + GROWTH;
        picked->from[picked->reach[1] - row] = -picked->to[picked->reach[1] + row];
    }
}

void wk_slide_stencil(const wk_voxel_lists *lists, const wk_cylinder *cylinder, wk_photon_visitor *visit, void *context)
{
    const double radius = (double)cylinder->radius / lists->voxel;
    double eye[3];
    double direction[3];
    for (int dim = 0; dim < 3; dim++) {
        eye[dim] = in_voxels(lists, cylinder->origin, dim);
        direction[dim] = (double)cylinder->direction[lists->axes[dim]];
    }
    const double far = eye[2] + direction[2] * (double)cylinder->length / lists->voxel;
    double low = fmax(fmin(eye[2], far) - radius - 1, 0);
    double high = fmin(fmax(eye[2], far) + radius + 1, lists->counts[2] - 1);
    /* Only the planes in which the stencil overlaps the grid. */
    const double margin = 2 * radius + 2 * GROWTH;
    for (int dim = 0; dim < 2; dim++) {
        const double run = direction[2] / (fabs(direction[dim]) > 1e-12 ? direction[dim] : 1e-12);
        const double ends[2] = {eye[2] + (-margin - eye[dim]) * run,
                                eye[2] + (lists->counts[dim] + margin - eye[dim]) * run};
        low = fmax(low, fmin(ends[0], ends[1]) - 1);
        high = fmin(high, fmax(ends[0], ends[1]) + 1);
    }
    if (!(low <= high)) {
        return;
    }
    stencil picked = {0};
    pick_stencil(direction, radius, &picked);
    /* Bresenham's line (1965), with the voxel in the high bits of each number and its error term in the low ones. */
    int64_t walk[2];
    int64_t steps[2];
    for (int dim = 0; dim < 2; dim++) {
        const double slope = direction[dim] / direction[2];
        walk[dim] = (int64_t)ldexp(eye[dim] + ((int)low + 0.5 - eye[2]) * slope, FRACTION_BITS);
        steps[dim] = (int64_t)ldexp(slope, FRACTION_BITS);
    }
    for (int plane = (int)low; plane <= (int)high; plane++, walk[0] += steps[0], walk[1] += steps[1]) {
        const int x = (int)(walk[0] >> FRACTION_BITS);
        const int top = (int)(walk[1] >> FRACTION_BITS) - picked.reach[1];
        for (int row = wk_max(top, 0); row < wk_min(top + 2 * picked.reach[1] + 1, lists->counts[1]); row++) {
            visit_row(lists, x + picked.from[row - top], x + picked.to[row - top], row, plane, visit, context);
        }
    }
}

void wk_visit_ball(const wk_voxel_lists *lists, const float centre[3], float radius, wk_photon_visitor *visit,
                   void *context)
{
    int low[3];
    int high[3];
    for (int dim = 0; dim < 3; dim++) {
        const double at = in_voxels(lists, centre, dim);
        low[dim] = (int)wk_clamp(at - (double)radius / lists->voxel, 0, lists->counts[dim]);
        high[dim] = (int)floor(wk_clamp(at + (double)radius / lists->voxel, -1, lists->counts[dim] - 1));
    }
    for (int plane = low[2]; plane <= high[2]; plane++) {
        for (int row = low[1]; row <= high[1]; row++) {
            visit_row(lists, low[0], high[0], row, plane, visit, context);
        }
    }
}
