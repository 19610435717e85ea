/* Walks over a tile a vector at a time, and reads the voxels beside them straight from the neighbouring tiles. */
#ifndef WK_FLUID_STENCIL_H
#define WK_FLUID_STENCIL_H

#include "compute/work_group.h"
#include "fluid/args.h"
#include "fluid/combustion/real_gas.h"

#define EACH_VECTOR(i) EACH_VECTOR_IN (i, 0, WK_VOXELS)

/* For stencils: with a plane's rows unrolled, which tile each neighbouring row lies in is known when compiling. */
#if WK_ON_DEVICE
#define EACH_PLANE(plane, first, end) \
    for (int plane = (first) + LOCAL_ID / 64; (plane) < (end); (plane) += WK_GROUP_SIZE / 64)
#define EACH_VECTOR_OF_PLANE(i, plane) for (int i = (plane)*64 + LOCAL_ID % 64, once = 0; once < 1; once++)
#define EACH_VECTOR_BY_PLANE EACH_VECTOR
#else
#define EACH_PLANE(plane, first, end) for (int plane = first; (plane) < (end); (plane)++)
#define EACH_VECTOR_OF_PLANE(i, plane) \
    UNROLLED \
    for (int in_plane = 0, i = (plane)*64; in_plane < 64; in_plane += WK_LANES, (i) = (plane)*64 + in_plane)
#define EACH_VECTOR_BY_PLANE(i) \
    EACH_PLANE (plane, 0, WK_SIDE) \
        EACH_VECTOR_OF_PLANE (i, plane)
#endif

/* The tile that this thread is likely to reach after that many more. */
WK_INLINE const wk_tile *tile_ahead(const wk_grid *grid, int item, int ahead)
{
    return wk_tile_in_order(grid, wk_min(item + ahead, grid->count - 1));
}

/* The voxels of the next tile, and of the one above it, which no stencil of this kernel has reached before. */
typedef struct prefetch_targets {
    GLOBAL const float *own, *above;
} prefetch_targets;

WK_INLINE prefetch_targets upcoming_of(const wk_grid *level, int item)
{
    const wk_tile *next = tile_ahead(level, item, 1);
    return (prefetch_targets){wk_tile_data(next), wk_tile_data(wk_tile_beside(level, next, 2, 1))};
}

/* Called for each vector of one tile, it has `count` channels of another brought to the CPU's cache meanwhile. The
 * processor cannot guess where the next tile lies. */
WK_INLINE void prefetch_channels(GLOBAL const float *voxels, int first, int count, int i)
{
    UNROLLED
    for (int channel = first; channel < first + count; channel++) {
        if (i % (WK_CACHE_LINE / (int)sizeof(float)) == 0) {
            WK_PREFETCH_FAR(voxels + (wk_channel_offset(channel) + i));
        }
    }
}

/* The same for the scalars, whose number is not a constant. */
WK_INLINE void prefetch_scalars(const wk_step *step, GLOBAL const float *voxels, int i)
{
    prefetch_channels(voxels, WK_SOOT, WK_FUEL + 1 - WK_SOOT, i);
    if (step->layout.carried_end > WK_FUEL + 1) {
        prefetch_channels(voxels, WK_FUEL + 1, 1, i);
    }
}

/* A workspace of one value for each voxel. */
typedef SHARED struct spare_tile {
    float values[WK_VOXELS] __attribute__((aligned(16)));
} spare_tile;

WK_INLINE integer coordinates(int i, int axis)
{
    return (lane_numbers() + i) >> (3 * axis) & (WK_SIDE - 1);
}

WK_INLINE real3 voxel_centres(const wk_tile *tile, int i, float voxel_size)
{
    real along[3];
    EACH_AXIS (axis) {
        along[axis] = (to_real(coordinates(i, axis) + tile->at[axis] * WK_SIDE) + 0.5f) * voxel_size;
    }
    return make3(along[0], along[1], along[2]);
}

WK_INLINE real3 load3(const wk_tile *tile, int channel, int i)
{
    return make3(load(wk_channel(tile, channel) + i), load(wk_channel(tile, channel + 1) + i),
                 load(wk_channel(tile, channel + 2) + i));
}

WK_INLINE void store3(const wk_tile *tile, int channel, int i, real3 value)
{
    store(wk_channel(tile, channel) + i, value.x);
    store(wk_channel(tile, channel + 1) + i, value.y);
    store(wk_channel(tile, channel + 2) + i, value.z);
}

/* Each thread marks voxels of its own, and then they put their marks together. */
#if WK_ON_DEVICE
typedef struct marks {
    uint own;
} marks;

WK_INLINE void mark(marks *some, int i, integer condition)
{
    some->own |= (uint)condition << i / WK_GROUP_SIZE;
}

WK_INLINE wk_mask mask_of(wk_work_group *work_group, const marks *some)
{
    wk_mask mask;
    if (LOCAL_ID < 2 * WK_SIDE) {
        work_group->values[LOCAL_ID] = 0;
    }
    group_barrier();
    EACH_VECTOR (i) {
        if ((some->own >> i / WK_GROUP_SIZE & 1) != 0) {
            atomic_or(&work_group->values[i / 32], 1 << i % 32);
        }
    }
    group_barrier();
    for (int z = 0; z < WK_SIDE; z++) {
        mask.planes[z] = upsample((uint)work_group->values[2 * z + 1], (uint)work_group->values[2 * z]);
    }
    group_barrier();
    return mask;
}
#else
typedef wk_mask marks;

WK_INLINE void mark(marks *some, int i, integer condition)
{
    some->planes[i >> 6] |= (uint64_t)lane_bits(condition) << (i & 63);
}

#define mask_of(work_group, some) ((void)(work_group), *(some))
#endif

/* One channel of a tile and of the six that share a face with it. */
typedef struct neighborhood {
    GLOBAL const float *own;
    GLOBAL const float *sides[3][2];
} neighborhood;

WK_INLINE neighborhood around_of(const wk_grid *grid, const wk_tile *tile, int channel)
{
    neighborhood field = {.own = wk_channel(tile, channel)};
    EACH_AXIS (axis) {
        field.sides[axis][0] = wk_channel(wk_tile_beside(grid, tile, axis, -1), channel);
        field.sides[axis][1] = wk_channel(wk_tile_beside(grid, tile, axis, 1), channel);
    }
    return field;
}

/* The same, with the layer on the floor repeated below it. */
WK_INLINE neighborhood around_in_fire(const wk_step *step, const wk_tile *tile, int channel)
{
    neighborhood field = around_of(step->grid, tile, channel);
    if (step->floor && tile->at[2] == 0) {
        field.sides[2][0] = channel == WK_CELL ? step->tables->floor_cells : field.own - wk_voxel(0, 0, WK_SIDE - 1);
    }
    return field;
}

WK_INLINE GLOBAL const float *row_beside(const neighborhood *field, int i, int axis, int offset)
{
    int stride = 1 << (3 * axis);
    if ((unsigned)(wk_coordinate(i, axis) + offset) < WK_SIDE) {
        return field->own + (i + offset * stride);
    }
    return field->sides[axis][offset > 0] + (i + (offset > 0 ? offset - WK_SIDE : offset + WK_SIDE) * stride);
}

#define WK_FARTHEST_BESIDE 4 /* voxels */

/* A vector's rows, moved by some lanes. What comes in at the end is from the rows that lie on that side. */
#define ROW_LANES ((WK_LANES - 1) % WK_SIDE + 1) /* of a vector, that lie in one row */
#define SHIFTED_LANE(lane, by) \
    ((lane) / ROW_LANES * ROW_LANES + ((lane) + (by) + ROW_LANES) % ROW_LANES + \
     ((unsigned)((lane) % ROW_LANES + (by)) < ROW_LANES ? 0 : WK_LANES))
#define SHIFTED_FOUR(first, by) \
    SHIFTED_LANE(first, by), SHIFTED_LANE((first) + 1, by), SHIFTED_LANE((first) + 2, by), SHIFTED_LANE((first) + 3, by)
#if WK_LANES == 4
#define SHIFTED(own, next, by) __builtin_shufflevector(own, next, SHIFTED_FOUR(0, by))
#elif WK_LANES == 8
#define SHIFTED(own, next, by) __builtin_shufflevector(own, next, SHIFTED_FOUR(0, by), SHIFTED_FOUR(4, by))
#else
#define SHIFTED(own, next, by) \
    __builtin_shufflevector(own, next, SHIFTED_FOUR(0, by), SHIFTED_FOUR(4, by), SHIFTED_FOUR(8, by), \
                            SHIFTED_FOUR(12, by))
#endif

#if WK_LANES > 1
WK_INLINE real shifted(real own, real next, int by)
{
    switch (by) {
    case -3:
        return SHIFTED(own, next, -3);
    case -2:
        return SHIFTED(own, next, -2);
    case -1:
        return SHIFTED(own, next, -1);
    case 1:
        return SHIFTED(own, next, 1);
    case 2:
        return SHIFTED(own, next, 2);
    case 3:
        return SHIFTED(own, next, 3);
    case WK_FARTHEST_BESIDE:
        return SHIFTED(own, next, WK_FARTHEST_BESIDE);
    default:
        return SHIFTED(own, next, -WK_FARTHEST_BESIDE);
    }
}
#endif

/* The values `offset` voxels along an axis from those at i. Both are constants where this is
 * inlined. */
WK_INLINE real beside(const neighborhood *field, int i, int axis, int offset)
{
    if (offset == 0) {
        return load(field->own + i);
    }
#if WK_LANES > 1
    if (axis == 0) {
        return shifted(load(field->own + i), load(row_beside(field, i, 0, offset > 0 ? ROW_LANES : -ROW_LANES)),
                       offset);
    }
#endif
#if WK_LANES == 16
    if (axis == 1) {
        typedef float row __attribute__((vector_size(32), aligned(4), may_alias));
        return __builtin_shufflevector(*(const row *)row_beside(field, i, 1, offset),
                                       *(const row *)row_beside(field, i + WK_SIDE, 1, offset), 0, 1, 2, 3, 4, 5, 6, 7,
                                       8, 9, 10, 11, 12, 13, 14, 15);
    }
#endif
    return load(row_beside(field, i, axis, offset));
}

/* Per voxel. */
WK_INLINE real slope(const neighborhood *field, int i, int axis)
{
    return 0.5f * (beside(field, i, axis, 1) - beside(field, i, axis, -1));
}

WK_INLINE void add_to(GLOBAL float *values, real more)
{
    store(values, load(values) + more);
}

WK_INLINE void scale_by(GLOBAL float *values, real factor)
{
    store(values, load(values) * factor);
}

WK_INLINE void add_dye(const wk_step *step, const wk_tile *tile, int i, real3 color, real soot)
{
    add_to(wk_channel(tile, step->layout.dye) + i, soot);
    store3(tile, step->layout.dye + 1, i, along3(load3(tile, step->layout.dye + 1, i), color, soot));
}

WK_INLINE void scale_dye(const wk_step *step, const wk_tile *tile, int i, real factor)
{
    for (int part = 0; part < (step->layout.dye != 0 ? WK_DYE_CHANNELS : 0); part++) {
        scale_by(wk_channel(tile, step->layout.dye + part) + i, factor);
    }
}

/* Whether these are the flow's tiles, and finer ones lie over them. */
WK_INLINE bool is_refined(const wk_step *step)
{
    return step->refinement > 0 && step->level != WK_FINE_LEVEL;
}

WK_INLINE real all_fuel_at(const wk_step *step, const wk_tile *tile, int i)
{
    real sum = splat(0.0f);
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        sum += load(wk_channel(tile, WK_FUEL + fuel) + i);
    }
    return sum;
}

/* What real fuels' vapour adds to the heat capacity, as kg/m^3 more of air. */
WK_INLINE real fuel_capacity_at(const wk_step *step, const wk_tile *tile, int i)
{
    real sum = splat(0.0f);
    for (int fuel = 0; fuel < step->layout.fuels; fuel++) {
        sum += step->fuels[fuel].extra_capacity * load(wk_channel(tile, WK_FUEL + fuel) + i);
    }
    return sum;
}

/* The form of the heat that mixes linearly, which for the paper's fuels is the temperature itself. */
WK_INLINE real lightness_at(const wk_step *step, const wk_tile *tile, int i)
{
    const real excess = load(wk_channel(tile, WK_HEAT) + i);
    return step->layout.is_real ? lightness_of(excess, fuel_capacity_at(step, tile, i), step->air_k) : excess;
}

/* The flow's, on either level: how fast the eddies that only fine voxels hold move the gas, in m/s. The
 * paper's fuels need the strain for nothing else, so they find it once the swelling has been used. */
WK_INLINE int stirring_channel(const wk_step *step)
{
    return step->layout.is_real ? step->layout.kept_end : WK_SWELLING;
}

WK_INLINE void note_solids(const wk_tile *tile, wk_mask solid)
{
    uint64_t any_solid = 0;
    for (int z = 0; z < WK_SIDE; z++) {
        any_solid |= solid.planes[z];
    }
    if (IS_FIRST_IN_GROUP) {
        wk_tile_info_of(tile)->solid = solid;
        wk_tile_info_of(tile)->has_solid = any_solid != 0;
    }
}

WK_INLINE void put_out(const wk_step *step, const wk_tile *tile, int i)
{
    store(wk_channel(tile, WK_FLAME) + i, splat(0.0f));
    store(wk_channel(tile, WK_SWELLING) + i, splat(0.0f));
    if (step->layout.tint != 0) {
        store3(tile, step->layout.tint, i, zero3());
    }
}

#define signed_or_not(x, as_size) ((as_size) ? absolute(x) : (x))

#if WK_ON_DEVICE
#define PRODUCT_AT(a, b, turn, as_size) \
    signed_or_not((a)[LOCAL_ID + (turn)*WK_GROUP_SIZE] * (b)[LOCAL_ID + (turn)*WK_GROUP_SIZE], as_size)
#define FOUR_PRODUCTS(a, b, turn, as_size) \
    ((PRODUCT_AT(a, b, turn, as_size) + PRODUCT_AT(a, b, (turn) + 1, as_size)) + \
     (PRODUCT_AT(a, b, (turn) + 2, as_size) + PRODUCT_AT(a, b, (turn) + 3, as_size)))
#define sum_of_products(work_group, a, b, as_size) \
    group_sum(work_group, \
              FOUR_PRODUCTS(a, b, 0, as_size) + (4 * WK_GROUP_SIZE < WK_VOXELS ? FOUR_PRODUCTS(a, b, 4, as_size) : 0))
_Static_assert(4 * WK_MOST_THREADS_IN_GROUP == WK_VOXELS && 8 * WK_FEWEST_THREADS_IN_GROUP == WK_VOXELS,
               "four voxels each, or eight");
#else
/* Folded in sixteen lanes whatever the vectors' width, so that every instruction set rounds it alike. */
WK_INLINE float sum_of_products(UNUSED wk_work_group *work_group, const float *a, const float *b, bool as_size)
{
    enum { FOLD = 16 };
    real sums[FOLD / WK_LANES] = {0};
    for (int i = 0; i < WK_VOXELS; i += FOLD) {
        UNROLLED
        for (int part = 0; part < FOLD; part += WK_LANES) {
            sums[part / WK_LANES] += signed_or_not(load(a + i + part) * load(b + i + part), as_size);
        }
    }
    float lanes[FOLD];
    memcpy(lanes, sums, sizeof lanes);
    UNROLLED
    for (int half = FOLD / 2; half > 0; half /= 2) {
        for (int lane = 0; lane < half; lane++) {
            lanes[lane] += lanes[lane + half];
        }
    }
    return lanes[0];
}
#endif

#define tile_dot(work_group, a, b) sum_of_products(work_group, a, b, false)

/* With that of the gas which a moving solid has just covered, since advection gives that back. */
#define sum_of_flame(work_group, tile) \
    sum_of_products(work_group, wk_channel(tile, WK_FLAME), wk_channel(tile, WK_CELL), true)

WK_INLINE void note_sum(GLOBAL float *sums, int item, int which, float sum)
{
    if (IS_FIRST_IN_GROUP) {
        sums[2 * (ptrdiff_t)item + which] = sum;
    }
}

/* The part of a tile that lies inside the bounds: `low` up to, but not including, `high`. */
typedef struct extent {
    int low[3], high[3];
} extent;

WK_INLINE extent extent_in_bounds(const wk_step *step, const wk_tile *tile)
{
    extent part;
    EACH_AXIS (axis) {
        part.low[axis] = step->low[axis] - tile->at[axis] * WK_SIDE;
        part.high[axis] = step->high[axis] - tile->at[axis] * WK_SIDE;
    }
    return part;
}

/* A cell whose high face lies in an absent tile cannot be solved for, so it counts as open air. */
WK_INLINE extent solved_extent(const wk_step *step, const wk_tile *tile)
{
    extent solved = extent_in_bounds(step, tile);
    EACH_AXIS (axis) {
        if (wk_tile_beside(step->grid, tile, axis, 1) == wk_tile_at(step->grid, 0)) {
            solved.high[axis] = wk_min(solved.high[axis], WK_SIDE - 1);
        }
    }
    return solved;
}

WK_INLINE integer in_solid(const wk_tile *tile, int i)
{
    const int bits = (int)(wk_tile_info_of(tile)->solid.planes[i >> 6] >> (i & 63) & 0xffff);
    return (splat_integer(bits) & splat_integer(1) << lane_numbers()) != 0;
}

WK_INLINE integer within(const extent *part, int i)
{
    integer inside = EVERY_LANE;
    EACH_AXIS (axis) {
        inside &= (coordinates(i, axis) >= part->low[axis]) & (coordinates(i, axis) < part->high[axis]);
    }
    return inside;
}

#endif
