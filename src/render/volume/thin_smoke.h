/* Where a voxel covers several pixels and its smoke is thin, only the flame's sheet needs a ray for each pixel. The
 * rest comes from sparser rays, by joint bilateral upsampling (Kopf, Cohen, Lischinski and Uyttendaele 2007). */
#ifndef WK_RENDER_VOLUME_THIN_SMOKE_H
#define WK_RENDER_VOLUME_THIN_SMOKE_H

#include "render/volume/marcher.h"

#define LONGER_STEP 1.15f /* than other rays' */
#define ALIKE_VOXELS 4.0f /* a ray that ends so much nearer or farther counts half */

/* `path` is in the medium's voxels. */
WK_INLINE real end_in_medium(const wk_medium *medium, const ray *path, real far)
{
    const interval span = span_at(medium, path, far * (1.0f / medium->voxel_size), AT_FRAME_TIME);
    return maximum(span.far, minimum(span.near, splat(1e9f)));
}

WK_INLINE void march_sheet(const wk_film *film, const ray *path, real from, real to, real jitter, real weight,
                           march_result *sum)
{
    const wk_medium *medium = &film->world.medium;
    const float step = LONGER_STEP * film->step;
    const real3 inverse = inverse3(path->direction);
    real last = splat(NO_RICHNESS);
    for (real count = to_real(floored(from / step - jitter)) + 1.0f + jitter;;) {
        const real distance = count * step;
        const real length = at_most(to - distance + 0.5f * step, step);
        if (!any_lane(length > 0.0f)) {
            return;
        }
        const brick_point here =
            locate(medium, along3(path->origin, path->direction, distance), inverse, length > 0.0f);
        count += 1.0f + only_if((length > 0.0f) & inverted(here.filled),
                                to_real(truncated(clamped(here.clear / step, 0.0f, 1e6f))));
        const integer by_sheet = here.filled & ((gather_bytes(medium->nearby, here.node) & WK_NEAR_SHEET) != 0);
        last = choose(by_sheet, last, splat(NO_RICHNESS));
        if (any_lane(by_sheet)) {
            const spline at = spline_at(&here);
            const real metres = distance * medium->voxel_size;
            add_emission(sum,
                         sheet_emission(medium, &here, &at, path->direction, step, sheet_width_at(film, medium, metres),
                                        by_sheet, &last),
                         only_if(by_sheet, weight * length), metres);
        }
    }
}

/* All the lanes' pixels lie among the same four sparse rays. */
WK_SELDOM march_result march_thin(const wk_film *film, const ray *eye, integer x, integer y, real far, real jitter)
{
    const wk_medium *medium = &film->world.medium;
    const wk_smoke_ray *around[4];
    bool clear = true;
    for (int corner = 0; corner < 4; corner++) {
        around[corner] = &film->smoke_rays[wk_pixel_index(LANE(x, 0) / WK_SPARSE_RAYS + corner % 2,
                                                          LANE(y, 0) / WK_SPARSE_RAYS + corner / 2,
                                                          wk_sparse_rays(film->width), wk_sparse_rays(film->height))];
        clear &=
            around[corner]->transmittance == 1 && around[corner]->glow_moment == 0 && around[corner]->sheet_to == 0;
    }
    if (clear) {
        return (march_result){zero3(), zero3(), splat(1.0f), splat(0.0f), splat(0.0f)};
    }
    const ray path = into_medium(medium, eye);
    const real end = end_in_medium(medium, &path, far);
    const real across = to_real(x % WK_SPARSE_RAYS) * (1.0f / WK_SPARSE_RAYS);
    const real down = to_real(y % WK_SPARSE_RAYS) * (1.0f / WK_SPARSE_RAYS);
    march_result sum = {0};
    real total = splat(0.0f);
    float sheet[3] = {NO_HIT, 0, 0}; /* from, to, and the transmittance before it */
    for (int corner = 0; corner < 4; corner++) {
        const wk_smoke_ray *known = around[corner];
        const real apart = at_most(absolute(end - known->end) * (1 / ALIKE_VOXELS), 1e3f);
        const real weight =
            ((corner % 2 == 0 ? 1.0f - across : across) * (corner / 2 == 0 ? 1.0f - down : down) + 1e-3f) /
            (1.0f + apart * apart);
        total += weight;
        sum.emission = along3(sum.emission, splat3(known->emission), weight);
        sum.smoke = along3(sum.smoke, splat3(known->smoke), weight);
        sum.transmittance += (known->transmittance - 1) * weight;
        sum.glow_moment += known->glow_moment * weight;
        sum.depth = at_least(sum.depth, known->depth);
        sheet[0] = known->sheet_from < sheet[0] ? known->sheet_from : sheet[0];
        sheet[1] = known->sheet_to > sheet[1] ? known->sheet_to : sheet[1];
        sheet[2] += 0.25f * known->before_sheet;
    }
    const real share = 1.0f / total;
    sum = (march_result){times3(sum.emission, share), times3(sum.smoke, share), 1.0f + sum.transmittance * share,
                         sum.depth, sum.glow_moment * share};
    if (sheet[0] < sheet[1]) {
        const real entry = span_at(medium, &path, splat(NO_HIT), AT_FRAME_TIME).near;
        march_sheet(film, &path, clamped(entry, sheet[0], sheet[1]), only_if(entry < end, at_most(end, sheet[1])),
                    jitter, splat(sheet[2]), &sum);
    }
    return sum;
}

#endif
