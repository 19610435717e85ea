/* Traces the sparse rays, and finds where they tell too little. */
#include "render/volume/sparse_rays.h"

/* For second differences, which are eight times the error of a straight line: a share of the value, and what is added
 * to that for the light on the film, for the opacity, and in voxels for the depth. */
#define BEND 0.08f
#define UNSEEN_LIGHT 2e-3f
#define UNSEEN_OPACITY 0.02f
#define DEPTH_BEND 2.0f

/* How far from the sheet's layer a ray may pass, and leave it to the pixels about it: voxels, and more in the folds;
 * and the richness of what a level patch may hide. */
#define SHEET_MARGIN 0.8f
#define FOLDED_MARGIN 0.5f
#define LEVEL_MARGIN 0.01f

/* Steps through thin smoke are longer by this share about a folded flame, whose voxels hardly glow. */
#define THIN_STEP 1.0f

#define MOST_STEPS 1.6e7f /* that a float can count */

/* Whether a step to a point, whose marks are `nearby`, passes by the sheet. */
WK_INLINE integer passes_sheet(const wk_medium *medium, const brick_point *here, integer nearby, real3 step,
                               folded_path *path)
{
    integer passes = NO_LANE;
    start_step(medium, here, nearby, step, path);
    EACH_PART (part, path) {
        const brick_point seen = end_of_part(medium, here, step, path, part, &nearby);
        const integer untold = ((nearby & WK_NEAR_SHEET) != 0) & inverted(passes);
        if (any_lane(untold)) {
            const spline at = spline_at(&seen);
            const sloped richness = smooth_slope(medium->channels[WK_BRICK_RICHNESS], &at);
            const real steepness = length3(richness.slope);
            const real margin = steepness * (SHEET_MARGIN + FOLDED_MARGIN * path->strength) + LEVEL_MARGIN;
            passes |= untold & (richness.value + margin > WK_BALANCED) &
                      (richness.value - margin < WK_BALANCED + wk_richness_of_layer(steepness));
        }
    }
    return passes;
}

/* Returns from where to where the steps that pass by the sheet lie, and marks them in `steps`. */
WK_INLINE interval find_sheet(const wk_film *film, const ray *path, integer steps[WK_SHEET_WORDS])
{
    const wk_medium *medium = &film->world.medium;
    const float step = LONGER_STEP * film->step;
    const interval box = span_at(medium, path, splat(NO_HIT), AT_FRAME_TIME);
    const real3 inverse = inverse3(path->direction);
    interval sheet = {splat(NO_HIT), splat(0.0f)};
    folded_path folded = {0};
    for (real count = to_real(truncated(at_most(box.near / step, MOST_STEPS))) + 1.0f;;) {
        const real distance = count * step;
        const integer going = (box.near < box.far) & (distance < box.far + step) & (count < MOST_STEPS);
        if (!any_lane(going)) {
            return sheet;
        }
        const brick_point here = locate(medium, along3(path->origin, path->direction, distance), inverse, going);
        const integer nearby = integer_if(here.filled, gather_bytes(medium->nearby, here.node));
        folded.known &= (nearby & BY_SHEET) != 0;
        if (any_lane((nearby & BY_SHEET) != 0)) {
            const integer passes = passes_sheet(medium, &here, nearby, times3(path->direction, splat(step)), &folded);
            const integer number = truncated(count);
            UNROLLED
            for (int index = 0; index < WK_SHEET_WORDS; index++) {
                steps[index] |= (integer)((word)splat_integer(1) << (word)(number & 31)) &
                                choose_integer(passes & ((number >> 5 & (WK_SHEET_WORDS - 1)) == index),
                                               splat_integer(-1), splat_integer(0));
            }
            sheet.near = choose(passes, minimum(sheet.near, distance - step), sheet.near);
            sheet.far = choose(passes, distance, sheet.far);
        }
        count += only_if(
            going, 1.0f + only_if(inverted(here.filled), to_real(truncated(clamped(here.clear / step, 0.0f, 1e6f)))));
    }
}

/* An item is WK_BUCKET_HEIGHT rows of them. */
WK_KERNEL(trace_sparse_rays, wk_film, film)
{
    const wk_medium *medium = &film->world.medium;
    const bool thin = medium->coarse.cells != NULL;
    const float step = film->step * (thin ? 1 + THIN_STEP * fminf(medium->folds.strength, 1) : 1);
    const int columns = film->ray_counts[0];
    const int end = wk_min((item + 1) * WK_BUCKET_HEIGHT, film->ray_counts[1]);
    EACH_PACKET (column, row, 0, item * WK_BUCKET_HEIGHT, columns, end) {
        const integer x = column + lane_numbers() % PACKET_WIDTH;
        const integer y = row + lane_numbers() / PACKET_WIDTH;
        const ray eye = camera_ray(film, to_real(x << film->ray_shift) + 0.5f, to_real(y << film->ray_shift) + 0.5f);
        const ray path = into_medium(medium, &eye);
        const real far = distance_to_solid(film, x << film->ray_shift, y << film->ray_shift);
        /* Where a step is too long for thick smoke, the jitter makes the rays differ, and so rough. */
        marcher walk = start_march_by(film, &eye, far, step, thin ? splat(0.5f) : pixel_jitter(x, y), AT_FRAME_TIME);
        march_to(film, &walk, splat(NO_HIT), AT_FRAME_TIME, false);
        integer steps[WK_SHEET_WORDS] = {0};
        const interval sheet =
            medium->has_sheet ? find_sheet(film, &path, steps) : (interval){splat(NO_HIT), splat(0.0f)};
        const integer meets = sheet.near < sheet.far;
        const real halfway = only_if(meets, sheet.near + sheet.far) * (0.5f * medium->voxel_size);
        const real before = thin ? exponential(-dense_depth(&medium->coarse, &eye, halfway, meets)) : splat(1.0f);
        const real last = end_in_medium(medium, &path, far);
        for (unsigned left = lane_bits((x < columns) & (y < end)); left != 0; left &= left - 1) {
            __attribute__((unused)) const int lane = first_lane(left);
            wk_smoke_ray *found = &film->smoke_rays[LANE(x, lane) + (ptrdiff_t)columns * LANE(y, lane)];
            *found = (struct wk_smoke_ray){.end = LANE(last, lane),
                                           .transmittance = LANE(walk.sum.transmittance, lane),
                                           .glow_moment = LANE(walk.sum.glow_moment, lane),
                                           .depth = LANE(walk.sum.depth, lane),
                                           .sheet_from = LANE(sheet.near, lane),
                                           .sheet_to = LANE(sheet.far, lane),
                                           .before_sheet = LANE(before, lane)};
            for (int index = 0; index < WK_SHEET_WORDS; index++) {
                found->sheet_steps[index] = (uint32_t)LANE(steps[index], lane);
            }
            get_lane(found->emission, walk.sum.emission, lane);
            get_lane(found->smoke, walk.sum.smoke, lane);
        }
    }
}

#define sum_of(channels) ((channels)[0] + (channels)[1] + (channels)[2])

WK_INLINE bool bends(float before, float middle, float after, float allowed)
{
    return fabsf(before + after - 2 * middle) > allowed;
}

static bool is_rough(const wk_film *film, const wk_smoke_ray *before, const wk_smoke_ray *middle,
                     const wk_smoke_ray *after)
{
    const float unseen = UNSEEN_LIGHT / film->gain;
    const float passed = middle->transmittance;
    bool rough = bends(before->transmittance, passed, after->transmittance,
                       BEND * (passed < 0.5f ? passed : 1 - passed) + UNSEEN_OPACITY);
    rough |= bends(sum_of(before->emission), sum_of(middle->emission), sum_of(after->emission),
                   BEND * sum_of(middle->emission) + unseen);
    return rough || bends(sum_of(before->smoke), sum_of(middle->smoke), sum_of(after->smoke),
                          BEND * sum_of(middle->smoke) + unseen);
}

/* An item is a row of the rays. At the picture's edge, any slope counts as a bend. */
WK_KERNEL(find_rough_rays, wk_film, film)
{
    const int columns = film->ray_counts[0];
    const int rows = film->ray_counts[1];
    EACH_STRIDED (x, 0, columns) {
        wk_smoke_ray *middle = &film->smoke_rays[x + (ptrdiff_t)columns * item];
        const bool clear = middle->transmittance == 1 && middle->glow_moment == 0 && sum_of(middle->smoke) == 0;
        int need = middle->sheet_to > 0 ? WK_NEEDS_RAYS : clear ? WK_NEEDS_NOTHING : WK_NEEDS_BLEND;
        for (int axis = 0; axis < 2 && need != WK_NEEDS_NOTHING && need != WK_NEEDS_RAYS; axis++) {
            const wk_smoke_ray *before = &film->smoke_rays[wk_pixel_index(x - 1 + axis, item - axis, columns, rows)];
            const wk_smoke_ray *after = &film->smoke_rays[wk_pixel_index(x + 1 - axis, item + axis, columns, rows)];
            if (is_rough(film, before, middle, after)) {
                need = WK_NEEDS_RAYS;
            } else if (film->layers[WK_DEPTH_LAYER] != NULL &&
                       bends(before->depth, middle->depth, after->depth, DEPTH_BEND * film->world.medium.voxel_size)) {
                need = WK_NEEDS_DEPTH;
            }
        }
        middle->need = (float)need;
    }
}
