/* The sparse rays through thin smoke. */
#include "render/volume/thin_smoke.h"

/* From the first brick that holds some of the sheet to the last. */
WK_INLINE interval span_of_sheet(const wk_medium *medium, const ray *path)
{
    const interval box = span_at(medium, path, splat(NO_HIT), AT_FRAME_TIME);
    const real3 inverse = inverse3(path->direction);
    interval sheet = {splat(NO_HIT), splat(0.0f)};
    for (real distance = box.near; any_lane(distance < box.far);) {
        const real3 point = along3(path->origin, path->direction, distance);
        const brick_point here = locate(medium, point, inverse, distance < box.far);
        const real next = surely_past(
            distance,
            distance + 0.05f +
                at_least(choose(here.filled, to_cell_exit(point, splat_integer(WK_SIDE), inverse), here.clear), 0.0f));
        for (unsigned left = lane_bits(here.filled); left != 0; left &= left - 1) {
            __attribute__((unused)) const int lane = first_lane(left);
            if (medium->bricks[LANE(here.node, lane) / WK_BRICK_PITCH].tinted) {
                LANE(sheet.near, lane) = fminf(LANE(sheet.near, lane), LANE(distance, lane) - 1);
                LANE(sheet.far, lane) = LANE(next, lane) + 1;
            }
        }
        distance = choose(distance < box.far, next, distance);
    }
    return sheet;
}

/* An item is WK_BUCKET_HEIGHT rows of them. */
WK_KERNEL(trace_thin_smoke, wk_film, film)
{
    const wk_medium *medium = &film->world.medium;
    const int columns = wk_sparse_rays(film->width);
    const int end = wk_min((item + 1) * WK_BUCKET_HEIGHT, wk_sparse_rays(film->height));
    EACH_PACKET (column, row, 0, item * WK_BUCKET_HEIGHT, columns, end) {
        const integer x = column + lane_numbers() % PACKET_WIDTH;
        const integer y = row + lane_numbers() / PACKET_WIDTH;
        const ray eye = camera_ray(film, to_real(x * WK_SPARSE_RAYS) + 0.5f, to_real(y * WK_SPARSE_RAYS) + 0.5f);
        const ray path = into_medium(medium, &eye);
        const real far = distance_to_solid(film, x * WK_SPARSE_RAYS, y * WK_SPARSE_RAYS);
        marcher walk = start_march(film, &eye, far, splat(0.5f), AT_FRAME_TIME);
        march_to(film, &walk, splat(NO_HIT), AT_FRAME_TIME, false);
        const interval sheet = span_of_sheet(medium, &path);
        const integer meets = sheet.near < sheet.far;
        const real before = exponential(-dense_depth(
            &medium->coarse, &eye, only_if(meets, sheet.near + sheet.far) * (0.5f * medium->voxel_size), meets));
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
            get_lane(found->emission, walk.sum.emission, lane);
            get_lane(found->smoke, walk.sum.smoke, lane);
        }
    }
}
