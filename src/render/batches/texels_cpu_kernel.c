/* A gas as a game's 3D texture: what each voxel emits, and what it scatters of the light from above. */
#define WK_MOST_LANES 8

#include "fluid/stencil.h"
#include "grid/dye.h"
#include "light/media/scattering.h"
#include "light/sheet/args.h"
#include "render/batches/args.h"
#include "render/batches/halves.h"

#define COOLEST_GLOW 100.0f /* kelvin above the air */
#define SKY_ABOVE 0.35f     /* the share of the ambient light that comes from there; the rest takes a shorter way */

WK_INLINE void store_texels(uint16_t *texels, real3 color, real alpha)
{
    const word front = half_of(color.x) | half_of(color.y) << 16;
    const word back = half_of(color.z) | half_of(alpha) << 16;
    uint32_t words[2 * WK_LANES];
    UNROLLED
    WK_EACH_LANE (lane) {
        words[(ptrdiff_t)2 * lane] = front[lane];
        words[2 * lane + 1] = back[lane];
    }
    memcpy(texels, words, sizeof words);
}

WK_INLINE real3 glow_of(const wk_gas_look *look, real extinction, real excess)
{
    const real kelvin = clamped(excess + look->air_k, 1.0f, WK_HOTTEST_GLOW - 1);
    const real place = square_root(kelvin * (1 / WK_HOTTEST_GLOW)) * (float)WK_GLOW_COLORS;
    const real sooty = glowing_soot(0.7f * extinction, 1.3f * extinction, look->edge, look->rim);
    const real strength = (look->emissivity * (look->edge > 0 ? sooty : extinction) + look->gas_glow) *
                          look->brightness * raised(kelvin * (1.0f / 2000), look->contrast);
    real color[3];
    EACH_AXIS (channel) {
        const real_pair pair = gather_pair(look->colors[channel], truncated(place));
        color[channel] = blend(pair.low, pair.high, fraction(place));
    }
    return times3(make3(color[0], color[1], color[2]), only_if(excess > COOLEST_GLOW, strength));
}

WK_INLINE real depth_behind_sheet(const neighborhood *richness, int i)
{
    const real steepness = length3(make3(slope(richness, i, 0), slope(richness, i, 1), slope(richness, i, 2)));
    return clamped((load(richness->own + i) - WK_BALANCED) / wk_richness_of_layer(steepness), -WK_FARTHEST_DEPTH,
                   WK_FARTHEST_DEPTH);
}

/* Each of a row's voxels has its own sums, so that the vectors' width does not show in them. */
typedef struct row_sums {
    float light[3][WK_SIDE], place[2][WK_SIDE], square[WK_SIDE];
} row_sums;

WK_INLINE void add_to_sums(row_sums *sums, int x, real3 light, float y, float z)
{
    const real weight = light.x + light.y + light.z;
    add_to(sums->light[0] + x, light.x);
    add_to(sums->light[1] + x, light.y);
    add_to(sums->light[2] + x, light.z);
    add_to(sums->place[0] + x, weight * y);
    add_to(sums->place[1] + x, weight * z);
    add_to(sums->square + x, weight * (y * y + z * z));
}

static wk_emission_moments moments_of(const row_sums *sums, int left)
{
    wk_emission_moments all = {0};
    for (int x = 0; x < WK_SIDE; x++) {
        const float weight = sums->light[0][x] + sums->light[1][x] + sums->light[2][x];
        const float place = (float)(left + x) + 0.5f;
        EACH_AXIS (axis) {
            all.light[axis] += sums->light[axis][x];
            all.place[axis] += axis == 0 ? weight * place : sums->place[axis - 1][x];
        }
        all.square += sums->square[x] + weight * place * place;
    }
    return all;
}

WK_KERNEL(spread_tile, wk_spread_args, args)
{
    const wk_gas_look *look = args->look;
    const ptrdiff_t pitch = (ptrdiff_t)args->sides[0] * args->sides[1] * args->sides[2];
    row_sums sums = {0};
    neighborhood richness = {0};
    if (args->sheet != NULL) {
        richness = around_of(args->grid, args->sheet, WK_RICHNESS);
        richness.sides[2][0] = args->floor ? richness.own - wk_voxel(0, 0, WK_SIDE - 1) : richness.sides[2][0];
    }
    EACH_VECTOR_BY_PLANE (i) {
        const int y = args->corner[1] + wk_coordinate(i, 1);
        const int z = args->corner[2] + wk_coordinate(i, 2);
        const ptrdiff_t place =
            args->corner[0] + wk_coordinate(i, 0) + args->sides[0] * (y + (ptrdiff_t)args->sides[1] * z);
        const real soot = args->soot != NULL ? at_least(load(args->soot + i), 0.0f) : splat(0.0f);
        real3 emission = zero3();
        if (args->heat != NULL && any_lane(load(args->heat + i) > COOLEST_GLOW)) {
            emission = glow_of(look, soot * look->per_soot, load(args->heat + i));
        }
        if (args->tint[0] != NULL) {
            const real3 tint = make3(load(args->tint[0] + i), load(args->tint[1] + i), load(args->tint[2] + i));
            emission = along3(emission, tint, splat(look->per_tint));
        }
        store(args->planes + place, soot * look->per_soot);
        store(args->planes + place + WK_EMISSION_PLANES * pitch, emission.x);
        store(args->planes + place + (WK_EMISSION_PLANES + 1) * pitch, emission.y);
        store(args->planes + place + (WK_EMISSION_PLANES + 2) * pitch, emission.z);
        for (int channel = 0; channel < 3 && args->dye[0] != NULL; channel++) {
            store(
                args->planes + place + (WK_ALBEDO_PLANES + channel) * pitch,
                wk_dyed_albedo(soot, load(args->dye[0] + i), load(args->dye[1 + channel] + i), look->albedo[channel]));
        }
        if (args->sheet != NULL) {
            const real3 light = times3(load3(args->sheet, WK_SHEET_LIGHT, i), splat(look->gain));
            store_texels(args->sheet_texels + 4 * place, light, depth_behind_sheet(&richness, i));
            emission = along3(emission, light, load(wk_channel(args->sheet, WK_SHEET_AREA) + i));
        } else {
            store_texels(args->sheet_texels + 4 * place, zero3(), splat(-WK_FARTHEST_DEPTH));
        }
        add_to_sums(&sums, wk_coordinate(i, 0), emission, (float)y + 0.5f, (float)z + 0.5f);
    }
    *args->moments = moments_of(&sums, args->corner[0]);
}

/* The optical depths from a voxel toward the brightest lamp, and straight up. */
typedef struct depths {
    real lamp, sky;
} depths;

WK_INLINE real3 incoming(const wk_texel_light_args *args, real3 albedo, real extinction, depths above, real3 place)
{
    const float across = 0.15f * (float)wk_min(args->sides[0], args->sides[1]);
    const real rate = square_root(at_least(1.0f - (albedo.x + albedo.y + albedo.z) * (1.0f / 3), 0.0f));
    const real sky = SKY_ABOVE * exponential(-rate * above.sky) +
                     (1 - SKY_ABOVE) * exponential(-rate * minimum(above.sky, extinction * across));
    const real3 offset = minus3(place, splat3(args->fire_place));
    const real square = dot3(offset, offset) + args->fire_spread;
    const real3 lamps = product3(splat3(args->lamps), lamp_transmittance(shadow_behind(above.lamp), albedo));
    return along3(along3(lamps, splat3(args->ambient), sky), splat3(args->fire),
                  exponential(-0.5f * rate * extinction * square_root(square)) / square);
}

/* From the top down, each layer takes its shadows from the one above, as in half-angle slicing (Kniss et al. 2002). */
WK_KERNEL(light_texels, wk_texel_light_args, args)
{
    const ptrdiff_t pitch = (ptrdiff_t)args->sides[0] * args->sides[1] * args->sides[2];
    const ptrdiff_t layer = wk_bordered_layer(args->sides);
    const ptrdiff_t row = args->sides[0] + 2 * WK_SIDE;
    const integer whole[2] = {floored(splat(args->slant[0])), floored(splat(args->slant[1]))};
    const real shares[2] = {args->slant[0] - to_real(whole[0]), args->slant[1] - to_real(whole[1])};
    float sums[2][WK_SIDE] = {{0}};
    memset(args->work, 0, 3 * (size_t)layer * sizeof(float));
    for (int z = args->sides[2] - 1; z >= 0; z--) {
        for (int y = 0; y < args->sides[1]; y++) {
            float *sky = args->work + 2 * layer + (y + WK_SIDE) * row + WK_SIDE;
            float *lamp = sky - (1 + z % 2) * layer;
            const float *upper = sky - (2 - z % 2) * layer + whole[0][0] + whole[1][0] * row;
            EACH_VECTOR_IN (x, 0, args->sides[0]) {
                const float *own = args->planes + x + args->sides[0] * (y + (ptrdiff_t)args->sides[1] * z);
                const real extinction = load(own);
                const real from_lamp =
                    blend(blend(load(upper + x), load(upper + x + 1), shares[0]),
                          blend(load(upper + row + x), load(upper + row + x + 1), shares[0]), shares[1]);
                const depths above = {from_lamp + 0.25f * args->path * extinction, load(sky + x) + 0.25f * extinction};
                real3 light = make3(load(own + pitch), load(own + 2 * pitch), load(own + 3 * pitch));
                store(lamp + x, from_lamp + args->path * extinction);
                add_to(sky + x, extinction);
                add_to(sums[0] + x % WK_SIDE, light.x);
                add_to(sums[1] + x % WK_SIDE, light.x / (1.0f + above.sky));
                if (any_lane(extinction > 0.0f)) {
                    const real3 albedo =
                        args->dyed ? make3(load(own + 4 * pitch), load(own + 5 * pitch), load(own + 6 * pitch))
                                   : splat3(args->look->albedo);
                    const real3 place =
                        make3(to_real(lane_numbers() + x) + 0.5f, splat((float)y + 0.5f), splat((float)z + 0.5f));
                    light =
                        along3(light, product3(albedo, incoming(args, albedo, extinction, above, place)), extinction);
                }
                store_texels(args->texels + 4 * (own - args->planes), light, extinction);
            }
        }
    }
    for (int x = 1; x < WK_SIDE; x++) {
        sums[0][0] += sums[0][x];
        sums[1][0] += sums[1][x];
    }
    *args->escaping = sums[0][0] > 0 ? sums[1][0] / sums[0][0] : 1;
}
