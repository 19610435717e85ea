/* Where a voxel covers several pixels, a ray at every second or fourth finds most of what there is.
 *
 * In thin smoke only the flame's sheet needs a ray for each pixel. The rest comes from the sparse rays, by joint
 * bilateral upsampling (Kopf, Cohen, Lischinski and Uyttendaele 2007). In thick smoke the sampling is adaptive (Levoy
 * 1990): a pixel gets its own ray unless the sparse ones about it change along straight lines. */
#ifndef WK_RENDER_VOLUME_SPARSE_RAYS_H
#define WK_RENDER_VOLUME_SPARSE_RAYS_H

#include "render/volume/marcher.h"

#define LONGER_STEP 1.15f /* than other rays' */
#define SAME_END 0.5f     /* voxels */
#define ALIKE_VOXELS 4.0f /* a ray that ends so much nearer or farther counts half */

/* `path` is in the medium's voxels. */
WK_INLINE real end_in_medium(const wk_medium *medium, const ray *path, real far)
{
    const interval span = span_at(medium, path, far * (1.0f / medium->voxel_size), AT_FRAME_TIME);
    return maximum(span.far, minimum(span.near, splat(1e9f)));
}

WK_INLINE int word_of_step(int count)
{
    return count >> 5 & (WK_SHEET_WORDS - 1);
}

/* Takes only the steps that overlap one of `near`, which are the sparse rays'. Those end at whole multiples of their
 * length. */
WK_INLINE void march_sheet(const wk_film *film, const ray *path, const struct wk_smoke_ray *near, interval span,
                           real jitter, march_result *sum)
{
    const wk_medium *medium = &film->world.medium;
    const float step = LONGER_STEP * film->step;
    const real3 along = times3(path->direction, splat(step));
    sheet_trail trail = {0};
    const int last = (int)(near->sheet_to / step + 0.5f);
    for (int count = (int)(near->sheet_from / step + 0.5f); count <= last; count++) {
        if (((near->sheet_steps[word_of_step(count)] >> (count & 31) |
              near->sheet_steps[word_of_step(count + 1)] >> ((count + 1) & 31)) &
             1) == 0) {
            lose_trail(&trail, EVERY_LANE);
            continue;
        }
        const real distance = ((float)count + jitter) * step;
        const real length = at_most(span.far - distance + 0.5f * step, step);
        const brick_point here = locate(medium, along3(path->origin, path->direction, distance), along,
                                        (length > 0.0f) & (distance > span.near));
        const integer nearby = integer_if(here.filled, gather_bytes(medium->nearby, here.node));
        const integer by_sheet = (nearby & BY_SHEET) != 0;
        lose_trail(&trail, inverted(by_sheet));
        if (any_lane(by_sheet)) {
            const real metres = distance * medium->voxel_size;
            add_emission(sum,
                         sheet_emission(medium, &here, nearby, along, sheet_width_at(film, medium, metres), &trail),
                         only_if(by_sheet, near->before_sheet * length), metres);
        }
    }
}

WK_INLINE real bilinear_weight(const wk_film *film, integer x, integer y, int corner)
{
    const int spacing = 1 << film->ray_shift;
    const real across = to_real(x & (spacing - 1)) * (1.0f / (float)spacing);
    const real down = to_real(y & (spacing - 1)) * (1.0f / (float)spacing);
    return (corner % 2 == 0 ? 1.0f - across : across) * (corner / 2 == 0 ? 1.0f - down : down);
}

/* Of each lane's sparse ray. */
WK_INLINE real3 three_floats(GLOBAL const float *first, integer rays)
{
    real parts[3];
    gather_three(first, rays * (int)(sizeof(wk_smoke_ray) / sizeof(float)), parts);
    return make3(parts[0], parts[1], parts[2]);
}

WK_INLINE integer nearest_within(integer index, int count)
{
    return choose_integer(index < count, index, splat_integer(count - 1));
}

/* In thick smoke. Returns what each lane needs. */
WK_SELDOM real interpolate_rays(const wk_film *film, const ray *eye, integer x, integer y, real far, march_result *sum)
{
    const wk_medium *medium = &film->world.medium;
    integer rays[4];
    real need = splat(0.0f);
    real end = splat(0.0f);
    *sum = (march_result){0};
    UNROLLED
    for (int corner = 0; corner < 4; corner++) {
        rays[corner] = nearest_within((x >> film->ray_shift) + corner % 2, film->ray_counts[0]) +
                       film->ray_counts[0] * nearest_within((y >> film->ray_shift) + corner / 2, film->ray_counts[1]);
        const real3 known = three_floats(&film->smoke_rays->need, rays[corner]);
        need = maximum(need, known.x);
        end += known.y * bilinear_weight(film, x, y, corner);
        sum->depth += known.z * bilinear_weight(film, x, y, corner);
    }
    for (int corner = 0; corner < 4 && any_lane(need > (float)WK_NEEDS_NOTHING); corner++) {
        const real weight = bilinear_weight(film, x, y, corner);
        const real3 rest = three_floats(&film->smoke_rays->transmittance, rays[corner]);
        sum->emission = along3(sum->emission, three_floats(film->smoke_rays->emission, rays[corner]), weight);
        sum->smoke = along3(sum->smoke, three_floats(film->smoke_rays->smoke, rays[corner]), weight);
        sum->transmittance += (rest.x - 1.0f) * weight;
        sum->glow_moment += rest.y * weight;
    }
    sum->transmittance = at_least(sum->transmittance + 1.0f, 0.0f);
    if (film->world.surface_count == 0) {
        return need;
    }
    /* A solid's edge, or a wire or a slit between the rays. */
    const ray path = into_medium(medium, eye);
    const interval span = span_at(medium, &path, splat(NO_HIT), AT_FRAME_TIME);
    const real own_end = maximum(minimum(span.far, far * (1.0f / medium->voxel_size)), at_most(span.near, 1e9f));
    return choose((span.near < span.far) & (absolute(own_end - end) > SAME_END), splat((float)WK_NEEDS_RAYS), need);
}

/* All the lanes' pixels lie among the same four sparse rays. */
WK_SELDOM march_result march_thin(const wk_film *film, const ray *eye, integer x, integer y, real far, real jitter)
{
    const wk_medium *medium = &film->world.medium;
    const wk_smoke_ray *around[4];
    bool clear = true;
    for (int corner = 0; corner < 4; corner++) {
        around[corner] = &film->smoke_rays[wk_pixel_index(LANE(x, 0) / WK_SPARSE_RAYS + corner % 2,
                                                          LANE(y, 0) / WK_SPARSE_RAYS + corner / 2, film->ray_counts[0],
                                                          film->ray_counts[1])];
        clear &=
            around[corner]->transmittance == 1 && around[corner]->glow_moment == 0 && around[corner]->sheet_to == 0;
    }
    if (clear) {
        return (march_result){zero3(), zero3(), splat(1.0f), splat(0.0f), splat(0.0f)};
    }
    const ray path = into_medium(medium, eye);
    const real end = end_in_medium(medium, &path, far);
    march_result sum = {0};
    real total = splat(0.0f);
    struct wk_smoke_ray all = {.sheet_from = NO_HIT};
    for (int corner = 0; corner < 4; corner++) {
        const wk_smoke_ray *known = around[corner];
        const real apart = at_most(absolute(end - known->end) * (1 / ALIKE_VOXELS), 1e3f);
        const real weight = (bilinear_weight(film, x, y, corner) + 1e-3f) / (1.0f + apart * apart);
        total += weight;
        sum.emission = along3(sum.emission, splat3(known->emission), weight);
        sum.smoke = along3(sum.smoke, splat3(known->smoke), weight);
        sum.transmittance += (known->transmittance - 1) * weight;
        sum.glow_moment += known->glow_moment * weight;
        sum.depth = at_least(sum.depth, known->depth);
        all.sheet_from = known->sheet_from < all.sheet_from ? known->sheet_from : all.sheet_from;
        all.sheet_to = known->sheet_to > all.sheet_to ? known->sheet_to : all.sheet_to;
        all.before_sheet += 0.25f * known->before_sheet;
        for (int index = 0; index < WK_SHEET_WORDS; index++) {
            all.sheet_steps[index] |= known->sheet_steps[index];
        }
    }
    const real share = 1.0f / total;
    sum = (march_result){times3(sum.emission, share), times3(sum.smoke, share), 1.0f + sum.transmittance * share,
                         sum.depth, sum.glow_moment * share};
    if (all.sheet_from < all.sheet_to) {
        const real entry = span_at(medium, &path, splat(NO_HIT), AT_FRAME_TIME).near;
        march_sheet(film, &path, &all, (interval){entry, only_if(entry < end, end)}, jitter, &sum);
    }
    return sum;
}

#endif
