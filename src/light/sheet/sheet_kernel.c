/* Finds the flame's sheet in the tiles, wrinkles it, and gives it its light. */
#define WK_MOST_LANES 8

#include "fluid/refinement/prolongation.h"
#include "light/media/scattering.h"
#include "light/sheet/args.h"

/* A window is a tile and so many voxels around it. */
#define REACH 3
#define WINDOW_ROWS (WK_SIDE + 2 * REACH)
#define WINDOW_ROW 16
#define WINDOW_PLANE (WINDOW_ROW * WINDOW_ROWS)

#define STRETCH 5.0f /* of the wrinkles' cells, upward */
#define WAVES_IN_CELL 1.3f
#define SKEW 0.07f            /* of a wave's direction, at random */
#define RIB_HEIGHT 1.3f       /* of the wrinkles' */
#define LEVEL_SMOOTHING 0.85f /* a level sheet cuts the cells short, which would make lumps of its ribs */
#define CREST_SOOT 1.0f       /* soot gathers where the sheet juts into the air: the logarithm of its gain there */
#define DENSER_IF_COOL 0.9f   /* cool soot is denser, so its hue changes by this share more than its light does */
#define RIDGE_VOXELS 1.3f
#define USUAL_BEND 0.45f
#define RIDGE_RIBS 0.55f /* what a ridge counts as */
#define PATCH_K 190.0f   /* the spread of the temperature along the sheet */

/* The eddies leave the fuel uneven by this share, which tears a flame where little of it is left. */
#define TEARING 0.5f
#define RICHEST_TORN 0.2f

/* Gas that has mixed, and so is level, is uneven by this share too. Some of it is then still rich, as flamelets. */
#define FLAMELETS 0.55f
#define STEEPEST_MIXED 0.15f
#define RICHEST_MIXED 0.9f
#define LEAST_FUEL 0.002f /* of the richness; with five times as much, flamelets show in full */

/* A voxel's mean is cooler than the sheet in it, so the sheet follows it only in part. Where the richness is nearly
 * level, the fuel is running out and the soot cools. */
#define SHEET_BASE_K 950.0f
#define SHEET_SHARE 0.52f
#define BURNT_OUT_K 260.0f
#define FULL_SLOPE 0.11f
#define THIN_CORE_K 170.0f /* so does a tongue that is this little richer, two voxels in */
#define FULL_CORE 0.3f

/* Soot takes time to form, so there is little of it where the gas so many voxels upstream was lean. */
#define ROOT_VOXELS 2.5f
#define ROOT_LEAN 0.45f
#define ROOT_RICH 0.72f
#define ROOT_SOOT 2.0f /* the logarithm of its loss */

/* Nor has it time where the flow strains the sheet, as in a flame's neck, but on the crests. There the gas two voxels
 * out is nearly fresh. */
#define UNSTRAINED_RICHNESS 0.36f
#define STRAINED_RICHNESS 0.16f
#define STRAINED_SOOT 2.5f
#define STRAINED_CREST_SOOT 1.5f
#define THIN_FLAME_K 290.0f /* in both places the voxels' means miss more of its heat */

/* Where the voxels' soot has this optical depth, it has taken half the radicals' place. Some are always left. */
#define HALF_RADICALS 0.001f
#define LEAST_RADICALS 0.06f
#define CREST_RADICALS 0.35f /* of the soot's logarithm */

/* In a large fire, a voxel that burns shows the flames in it and not its mean temperature. */
#define FOLDED_K 1600.0f
#define FOLDED_SPREAD 130.0f

/* The reaction spreads over so many voxels. */
#define REACTION_VOXELS 2.5f

typedef SHARED struct window {
    union {
        float values[WINDOW_PLANE * WINDOW_ROWS];
        struct prolongation_space prolonging;
    };
    float streaks[3][WK_VOXELS]; /* in voxels, along the flow */
    float nearest[3][WK_VOXELS]; /* the point on the sheet */
} window;

#define vector_at(parts, i) make3(load((parts)[0] + (i)), load((parts)[1] + (i)), load((parts)[2] + (i)))

WK_INLINE void set_vector(SHARED float (*parts)[WK_VOXELS], int i, real3 value)
{
    store(parts[0] + i, value.x);
    store(parts[1] + i, value.y);
    store(parts[2] + i, value.z);
}

/* Adds a channel times a factor, or with `first` starts afresh. The layer on the floor is repeated below it. */
WK_INLINE void read_window(const wk_sheet_args *args, const wk_tile *tile, int channel, float factor, bool first,
                           window *work)
{
    const int lowest = args->floor && tile->at[2] == 0 ? 0 : -REACH;
    group_barrier();
    EACH_STRIDED (row, 0, WINDOW_ROWS * WINDOW_ROWS) {
        const int y = row % WINDOW_ROWS - REACH;
        const int z = wk_max(row / WINDOW_ROWS - REACH, lowest);
        SHARED float *to = work->values + (ptrdiff_t)row * WINDOW_ROW;
        UNROLLED
        for (int quarter = 0; quarter < 4; quarter++) {
            const int x = 4 * quarter - 4;
            GLOBAL const float *from =
                wk_channel(wk_tile_at(args->grid, tile->near[wk_near(x >> 3, y >> 3, z >> 3)]), channel) +
                wk_voxel(x & 7, y & 7, z & 7);
            for (int index = 0; index < 4; index++) {
                to[4 * quarter + index] = (first ? 0 : to[4 * quarter + index]) + factor * from[index];
            }
        }
    }
    group_barrier();
}

WK_INLINE real in_row(const window *work, integer node, real share)
{
#if WK_ON_DEVICE
    return blend(work->values[node], work->values[node + 1], share);
#else
    const real_pair pair = gather_pair(work->values, node);
    return blend(pair.low, pair.high, share);
#endif
}

/* In voxels from the centre of the tile's first. */
WK_INLINE real in_window(const window *work, real3 point)
{
    const float last = WK_SIDE + REACH - 1.001f;
    const real3 at = make3(clamped(point.x, -REACH, last) + 4.0f, clamped(point.y, -REACH, last) + (float)REACH,
                           clamped(point.z, -REACH, last) + (float)REACH);
    const integer node = truncated(at.x) + WINDOW_ROW * truncated(at.y) + WINDOW_PLANE * truncated(at.z);
    const real3 share = fraction3(at);
    return blend(blend(in_row(work, node, share.x), in_row(work, node + WINDOW_ROW, share.x), share.y),
                 blend(in_row(work, node + WINDOW_PLANE, share.x),
                       in_row(work, node + (WINDOW_PLANE + WINDOW_ROW), share.x), share.y),
                 share.z);
}

WK_INLINE real3 place_of(int i)
{
    return make3(to_real(coordinates(i, 0)), to_real(coordinates(i, 1)), to_real(coordinates(i, 2)));
}

WK_INLINE real3 slope_in_window(const window *work, int i)
{
    const int node = wk_coordinate(i, 0) + 4 + WINDOW_ROW * (wk_coordinate(i, 1) + REACH) +
                     WINDOW_PLANE * (wk_coordinate(i, 2) + REACH);
    SHARED const float *own = work->values + node;
    const int plane = WINDOW_PLANE;
    return times3(make3(load(own + 1) - load(own - 1), load(own + WINDOW_ROW) - load(own - WINDOW_ROW),
                        load(own + plane) - load(own - plane)),
                  splat(0.5f));
}

/* Eddies too small for the voxels fold the sheet into ribs that lie along the flow. This is Gabor noise (Lagae,
 * Lefebvre, Drettakis and Dutre 2009) with one wave at each node of a lattice, and an RMS of about a half. */
WK_INLINE real ribs_at(const wk_sheet_args *args, real3 at, real3 across)
{
    const integer x = floored(at.x);
    const integer y = floored(at.y);
    const integer z = floored(at.z);
    real sum = splat(0.0f);
    real squares = splat(0.0f);
    UNROLLED_ON_CPU
    for (int corner = 0; corner < 8; corner++) {
        const integer node[3] = {x + (corner & 1), y + (corner >> 1 & 1), z + (corner >> 2)};
        const real3 offset = minus3(at, make3(to_real(node[0]), to_real(node[1]), to_real(node[2])));
        const real weight =
            eased(1.0f - absolute(offset.x)) * eased(1.0f - absolute(offset.y)) * eased(1.0f - absolute(offset.z));
        const real3 drawn = times3(corner_values(lattice_key(node[0], 0x8da6b343U) + lattice_key(node[1], 0xd8163841U) +
                                                 lattice_key(node[2], 0xcb1ab31fU) + args->seed),
                                   splat(1.0f / 512));
        const real3 way = along3(across, make3(drawn.x - 1.0f, drawn.y - 1.0f, drawn.z - 1.0f), splat(SKEW));
        const real waves = WAVES_IN_CELL * (0.65f + 0.8f * fraction(23.0f * drawn.y));
        const real phase =
            64.0f + 29.0f * drawn.x + waves * (way.x * offset.x + way.y * offset.y + STRETCH * way.z * offset.z);
        const real turn = 2.0f * fraction(phase) - 1.0f; /* a parabola for each half of a sine */
        sum += weight * 4.0f * turn * (1.0f - absolute(turn));
        squares += weight * weight;
    }
    return 0.7f * sum / square_root(squares);
}

WK_INLINE void find_streaks(const wk_sheet_args *args, const wk_tile *tile, window *work)
{
    const wk_step *step = args->refinement;
    const wk_parent_tile parent = parent_of(step, tile);
    for (int axis = 0; axis < (step->refinement > 0 ? 3 : 0); axis++) {
        PROLONG_CHANNEL(step, &parent, WK_VELOCITY + axis, WK_LINEAR_SPLINE, &work->prolonging, work->streaks[axis]);
    }
    EACH_VECTOR (i) {
        real3 flow =
            plus3(step->refinement > 0 ? vector_at(work->streaks, i) : load3(tile, WK_VELOCITY, i), splat3(args->wind));
        flow.z += args->updraught;
        set_vector(work->streaks, i,
                   times3(flow, args->streak / square_root(dot3(flow, flow) + args->updraught * args->updraught)));
    }
}

WK_INLINE real along_streak(const wk_sheet_args *args, const window *work, real3 point, real3 streak)
{
    if (!args->smooths) {
        return in_window(work, point);
    }
    return (in_window(work, minus3(point, streak)) + in_window(work, point) + in_window(work, plus3(point, streak))) *
           (1.0f / 3);
}

WK_INLINE real eased_between(real value, float from, float to)
{
    return eased(clamped((value - from) * (1 / (to - from)), 0.0f, 1.0f));
}

/* The noise at a voxel. */
typedef struct unevenness {
    real ribs, warmth, richness;
} unevenness;

WK_INLINE unevenness unevenness_at(const wk_sheet_args *args, real3 voxel, real3 across)
{
    unevenness sum = {splat(0.0f), splat(0.0f), splat(0.0f)};
    ROLLED
    for (int copy = 0; copy < (args->wrinkles == 0 ? 0 : args->mix[1] > 0 ? 2 : 1); copy++) {
        const real3 at = make3(voxel.x * args->per_cell, voxel.y * args->per_cell,
                               voxel.z * (args->per_cell / STRETCH) - args->risen[copy]);
        const real3 patches = layer_noise(args->patches, at);
        sum.ribs +=
            args->mix[copy] * ribs_at(args, at, times3(across, 1.0f / square_root(dot3(across, across) + 0.05f)));
        sum.warmth += args->mix[copy] * patches.y;
        sum.richness += args->mix[copy] * patches.z;
    }
    return sum;
}

/* What the eddies add to the `mean` richness. */
WK_INLINE real tearing_at(const wk_tile *tile, int i, real mean, real steepness, const unevenness *noise)
{
    const real burnt = WK_BALANCED * load(wk_channel(tile, WK_GAS) + i);
    const real mixed = clamped(minimum(mean, 2.0f * (RICHEST_MIXED - mean)), 0.0f, 1.0f) *
                       eased_between(steepness, STEEPEST_MIXED, 0) *
                       eased_between(load(wk_channel(tile, WK_RICHNESS) + i) - burnt, LEAST_FUEL, 5 * LEAST_FUEL);
    return TEARING * clamped(mean - burnt, 0.0f, RICHEST_TORN) * (noise->ribs + 0.6f * noise->richness) +
           FLAMELETS * mixed * (noise->ribs + noise->richness);
}

/* From -1 in a furrow of the flow's own to 1 on a ridge, by the sheet's curvature across the flow. */
WK_INLINE real ridge_at(const wk_sheet_args *args, const window *work, real3 point, real3 inward, real3 streak,
                        real fall)
{
    real3 across = cross3(inward, unit3(streak));
    across = times3(across, RIDGE_VOXELS / square_root(dot3(across, across) + 0.05f));
    const real bend = 2.0f * along_streak(args, work, point, streak) -
                      along_streak(args, work, plus3(point, across), streak) -
                      along_streak(args, work, minus3(point, across), streak);
    return clamped(bend / at_least(fall, FULL_SLOPE) - USUAL_BEND, -1.0f, 1.0f);
}

/* Leaves the logarithm of the soot's gain, the change of temperature, and the logarithm of the radicals' gain in the
 * channels of the light. */
WK_INLINE void vary_light(const wk_sheet_args *args, const wk_tile *tile, int i, const window *work, real3 inward,
                          real3 onward, const unevenness *noise)
{
    const float strength = fminf(args->wrinkles, 1);
    const real3 streak = vector_at(work->streaks, i);
    const real3 nearest = vector_at(work->nearest, i);
    const real fall = 0.5f * (along_streak(args, work, plus3(nearest, inward), streak) -
                              along_streak(args, work, minus3(nearest, inward), streak));
    const real core = along_streak(args, work, along3(nearest, inward, splat(2.0f)), streak) - WK_BALANCED;
    const real full = eased_between(core, 0, FULL_CORE);
    const real strained = eased_between(along_streak(args, work, along3(nearest, inward, splat(-2.0f)), streak),
                                        UNSTRAINED_RICHNESS, STRAINED_RICHNESS);
    const real young = eased_between(in_window(work, along3(plus3(nearest, inward), onward, splat(-ROOT_VOXELS))),
                                     ROOT_RICH, ROOT_LEAN);
    const real crest = strength * (CREST_SOOT + STRAINED_CREST_SOOT * strained) *
                       (0.3f * noise->ribs + RIDGE_RIBS * ridge_at(args, work, nearest, inward, streak, fall) - 0.1f);
    store(wk_channel(tile, WK_SHEET_LIGHT) + i,
          crest - strength * args->sootless * (ROOT_SOOT * young + STRAINED_SOOT * strained));
    store(wk_channel(tile, WK_SHEET_LIGHT + 2) + i, CREST_RADICALS * crest);
    store(wk_channel(tile, WK_SHEET_LIGHT + 1) + i,
          strength * (PATCH_K * noise->warmth + THIN_FLAME_K * (full * maximum(strained, young) - 0.07f) -
                      BURNT_OUT_K * eased_between(fall, FULL_SLOPE, 0) - THIN_CORE_K * (0.55f - full)));
}

WK_INLINE void wrinkle(const wk_sheet_args *args, const wk_tile *tile, int i, window *work)
{
    const real3 slope = slope_in_window(work, i);
    const real steepness = at_least(length3(slope), 1e-5f);
    const real3 inward = times3(slope, 1.0f / steepness);
    const real3 onward = unit3(vector_at(work->streaks, i));
    const real3 streak = across3(vector_at(work->streaks, i), inward); /* or it would blur the sheet's ridges */
    set_vector(work->streaks, i, streak);
    unevenness noise = unevenness_at(args, voxel_centres(tile, i, 1), cross3(inward, onward));
    noise.ribs *= args->unresolved * (1.0f - LEVEL_SMOOTHING * inward.z * inward.z);
    noise.richness *= args->unresolved;
    const real3 point = along3(place_of(i), inward, clamped(RIB_HEIGHT * args->wrinkles * noise.ribs, -1.5f, 1.5f));
    const real mean = along_streak(args, work, point, streak);
    const real richness = mean + fminf(args->wrinkles, 1) * tearing_at(tile, i, mean, steepness, &noise);
    GLOBAL float *heat = wk_channel(tile, WK_SEEN_HEAT) + i;
    const real flame_k = FOLDED_K + FOLDED_SPREAD * noise.ribs + PATCH_K * noise.warmth;
    const real aflame =
        args->folded * eased(clamped(load(wk_channel(tile, WK_FLAME) + i) * args->per_flame, 0.0f, 1.0f));
    store(heat, load(heat) + aflame * at_least(flame_k - args->air_k - load(heat), 0.0f));
    store(wk_channel(tile, WK_RICHNESS) + i, richness);
    set_vector(work->nearest, i, along3(point, inward, clamped((WK_BALANCED - richness) / steepness, -1.0f, 1.0f)));
    vary_light(args, tile, i, work, inward, onward, &noise);
}

WK_INLINE real3 glow_of_sheet(const wk_sheet_args *args, real kelvin, real color_k)
{
    real3 color = splat3(args->colors[0]);
    for (int knot = 1; knot < args->knots; knot++) {
        const real share = clamped((color_k - args->coolest_knot) * args->per_knot - (float)(knot - 1), 0.0f, 1.0f);
        color = along3(color, minus3(splat3(args->colors[knot]), splat3(args->colors[knot - 1])), share);
    }
    return times3(color, args->brightness * raised(at_least(kelvin, 1.0f) * (1.0f / 2000), args->contrast));
}

WK_INLINE real on_sheet(const wk_sheet_args *args, const window *work, int i)
{
    return at_least(along_streak(args, work, vector_at(work->nearest, i), vector_at(work->streaks, i)), 0.0f);
}

WK_INLINE void light_sheet(const wk_sheet_args *args, const wk_tile *tile, window *work)
{
    read_window(args, tile, WK_SOOT, args->depth_per_soot, true, work);
    EACH_VECTOR (i) {
        GLOBAL float *gain = wk_channel(tile, WK_SHEET_LIGHT) + i;
        const real soot = on_sheet(args, work, i);
        const real radicals = LEAST_RADICALS + (1 - LEAST_RADICALS) * HALF_RADICALS / (HALF_RADICALS + soot);
        store(wk_channel(tile, WK_SHEET_AREA) + i,
              radicals * exponential(load(wk_channel(tile, WK_SHEET_LIGHT + 2) + i))); /* until that is measured */
        store(gain,
              only_if(soot > 1e-8f, args->thin * exponential(load(gain)) * WK_SHEET_DEPTH(at_least(soot, 1e-8f))));
    }
    read_window(args, tile, WK_HEAT, args->peak_gain, true, work);
    EACH_VECTOR (i) {
        const real3 known = load3(tile, WK_SHEET_LIGHT, i);
        const real gas_k = on_sheet(args, work, i) + args->air_k;
        const real kelvin = minimum(SHEET_BASE_K + args->unresolved_k + SHEET_SHARE * gas_k, 2.0f * gas_k) + known.y;
        store3(tile, WK_SHEET_LIGHT, i,
               times3(glow_of_sheet(args, kelvin, args->ramped ? gas_k + known.y : kelvin + DENSER_IF_COOL * known.y),
                      known.x));
    }
    const float metres = REACTION_VOXELS * args->voxel_size;
    read_window(args, tile, WK_FLAME, args->ramped ? 0 : metres, true, work);
    EACH_VECTOR (i) {
        const real left = load(wk_channel(tile, WK_SHEET_AREA) + i);
        store3(tile, WK_SHEET_LIGHT, i,
               along3(load3(tile, WK_SHEET_LIGHT, i), splat3(args->radicals), left * on_sheet(args, work, i)));
    }
    for (int channel = 0; channel < (args->layout.tint != 0 ? 3 : 0); channel++) {
        read_window(args, tile, args->layout.tint + channel, metres, true, work);
        EACH_VECTOR (i) {
            add_to(wk_channel(tile, WK_SHEET_LIGHT + channel) + i, on_sheet(args, work, i));
        }
    }
}

/* Returns whether a voxel's fuel needs a fair part of what would put the sheet there. */
WK_INLINE bool find_richness(const wk_sheet_args *args, const wk_tile *tile)
{
    integer near = NO_LANE;
    EACH_VECTOR (i) {
        real needed = splat(0.0f);
        for (int fuel = 0; fuel < args->layout.fuels; fuel++) {
            needed += args->needs[fuel] * load(wk_channel(tile, WK_FUEL + fuel) + i);
        }
        near |= needed > LEAST_FUEL;
        store(wk_channel(tile, WK_RICHNESS) + i, needed + WK_BALANCED * load(wk_channel(tile, WK_GAS) + i));
        store3(tile, WK_SHEET_LIGHT, i, zero3());
        store(wk_channel(tile, WK_SEEN_HEAT) + i, args->peak_gain * load(wk_channel(tile, WK_HEAT) + i));
    }
    return any_lane(near);
}

WK_KERNEL_WITH(shape_sheet, wk_sheet_args, args, window)
{
    const wk_tile *tile = wk_tile_in_order(args->grid, item);
    if (!group_any(work_group, find_richness(args, tile))) {
        return;
    }
    find_streaks(args, tile, work);
    read_window(args, tile, WK_GAS, WK_BALANCED, true, work);
    for (int fuel = 0; fuel < args->layout.fuels; fuel++) {
        read_window(args, tile, WK_FUEL + fuel, args->needs[fuel], false, work);
    }
    EACH_VECTOR (i) {
        wrinkle(args, tile, i, work);
    }
    light_sheet(args, tile, work);
}

WK_INLINE void export_light(const wk_sheet_args *args, const wk_tile *tile, int i, real excess)
{
    const real kelvin = excess + args->air_k;
    const real emissivity =
        only_if(kelvin > args->coolest_knot, args->absorption * load(wk_channel(tile, WK_SOOT) + i) + args->gas_glow);
    const real area = load(wk_channel(tile, WK_SHEET_AREA) + i) * (1 / args->voxel_size);
    store3(tile, WK_SHEET_LIGHT, i,
           along3(times3(load3(tile, WK_SHEET_LIGHT, i), area), glow_of_sheet(args, kelvin, kelvin), emissivity));
}

/* By the coarea formula, from the richness as the camera's spline smooths it. */
WK_KERNEL(measure_sheet, wk_sheet_args, args)
{
    const wk_tile *tile = wk_tile_in_order(args->grid, item);
    const neighborhood heat = around_of(args->grid, tile, WK_SEEN_HEAT);
    neighborhood richness = around_of(args->grid, tile, WK_RICHNESS);
    if (args->floor && tile->at[2] == 0) {
        richness.sides[2][0] = richness.own - wk_voxel(0, 0, WK_SIDE - 1);
    }
    EACH_VECTOR_BY_PLANE (i) {
        const real own = load(richness.own + i);
        real smooth = 0.25f * own;
        real most = own;
        EACH_AXIS (axis) {
            const real before = beside(&richness, i, axis, -1);
            const real after = beside(&richness, i, axis, 1);
            smooth += 0.125f * (before + after);
            most = maximum(most, maximum(before, after));
        }
        const real steepness = length3(make3(slope(&richness, i, 0), slope(&richness, i, 1), slope(&richness, i, 2)));
        const real layer = wk_richness_of_layer(steepness);
        const real per_width = 1.0f / maximum(steepness, 0.5f * layer);
        const real away = absolute(smooth - WK_BALANCED - WK_MIDDLE_OF_LAYER * layer) * per_width;
        store(wk_channel(tile, WK_SHEET_AREA) + i,
              only_if(most > WK_BALANCED, at_least(1.0f - away, 0.0f) * layer * per_width));
        if (args->exports) {
            real excess = 0.25f * load(heat.own + i);
            EACH_AXIS (axis) {
                excess += 0.125f * (beside(&heat, i, axis, -1) + beside(&heat, i, axis, 1));
            }
            export_light(args, tile, i, excess);
        }
    }
}
