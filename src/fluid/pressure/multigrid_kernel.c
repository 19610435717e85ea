/* The kernels of conjugate gradients and of its V-cycle. A coarse cell is eight fine ones taken together. */
#include "fluid/flow.h"
#include "fluid/stencil.h"

#define HALF (WK_SIDE / 2)

/* A coarse face joins four fine ones over twice the distance. The open air, at the rim, is not quite twice as far. */
#define COARSE_COUPLING 0.5f
#define COARSE_LEAK 0.6f

typedef struct stencil {
    neighborhood values, couplings[3];
    GLOBAL const float *diagonal;
} stencil;

WK_INLINE stencil stencil_of(const wk_grid *level, const wk_tile *tile, int channel)
{
    return (stencil){around_of(level, tile, channel),
                     {around_of(level, tile, WK_COUPLING), around_of(level, tile, WK_COUPLING + 1),
                      around_of(level, tile, WK_COUPLING + 2)},
                     wk_channel(tile, WK_DIAGONAL)};
}

/* The operator applied to the values; meaningless in cells that are not solved for. */
WK_INLINE real apply_laplacian(const stencil *in, int i, bool plain)
{
    real sums[3];
    EACH_AXIS (axis) {
        real low = beside(&in->values, i, axis, -1);
        real high = beside(&in->values, i, axis, 1);
        sums[axis] = plain ? low + high
                           : low * load(in->couplings[axis].own + i) + high * beside(&in->couplings[axis], i, axis, 1);
    }
    return load(in->diagonal + i) * load(in->values.own + i) - (sums[0] + sums[1] + sums[2]);
}

WK_INLINE void ask_for_stencil(prefetch_targets next, int channel, int other, int i)
{
    prefetch_channels(next.above, channel, 1, i);
    prefetch_channels(next.own, WK_DIAGONAL, 1, i);
    prefetch_channels(next.own, other, 1, i);
}

/* Runs a statement over a tile with `image` as the operator's result, in a loop of its own for plain tiles. */
#define WITH_IMAGE(in, tile, statement) \
    do { \
        if (wk_tile_info_of(tile)->plain) { \
            _Pragma("GCC unroll 8") EACH_VECTOR (i) \
            { \
                real image = apply_laplacian(&(in), i, true); \
                statement; \
            } \
        } else { \
            _Pragma("GCC unroll 8") EACH_VECTOR (i) \
            { \
                real image = apply_laplacian(&(in), i, false); \
                statement; \
            } \
        } \
    } while (0)

/* Sums each 2x2x2 block, or only its low layer across `face_axis`, into an eighth of a coarse tile. */
WK_INLINE void sum_blocks(SHARED const float *from, GLOBAL float *to, int face_axis, float factor)
{
    EACH_STRIDED (row, 0, HALF * HALF) {
        quad sums[2] = {{0, 0, 0, 0}, {0, 0, 0, 0}};
        UNROLLED
        for (int corner = 0; corner < 8; corner += 2) {
            if ((corner >> face_axis & 1) == 0) {
                SHARED const float *fine =
                    from + wk_voxel(0, row % HALF * 2 + (corner >> 1 & 1), row / HALF * 2 + (corner >> 2));
                sums[0] += *(SHARED const quad *)fine;
                sums[1] += *(SHARED const quad *)(fine + HALF);
            }
        }
        const quad low = {sums[0][0], sums[0][2], sums[1][0], sums[1][2]};
        const quad high = {sums[0][1], sums[0][3], sums[1][1], sums[1][3]};
        *(GLOBAL quad *)(to + wk_voxel(0, row % HALF, row / HALF)) =
            (low + high * (face_axis == 0 ? 0.0f : 1.0f)) * factor;
    }
}
#define NO_FACE 3

/* On the fire's own level, the faces that lead to open air are among the couplings. */
WK_INLINE void sort_out_leaks(const wk_grid *level, const wk_tile *tile, SHARED float *weights)
{
    const stencil in = stencil_of(level, tile, WK_DIAGONAL);
    EACH_VECTOR_BY_PLANE (i) {
        real leak = splat(0.0f);
        EACH_AXIS (axis) {
            const real low = load(in.couplings[axis].own + i);
            leak -= at_most(low, 0.0f) + at_most(beside(&in.couplings[axis], i, axis, 1), 0.0f);
            store(weights + (axis * WK_VOXELS + i), at_least(low, 0.0f));
        }
        store(weights + (3 * WK_VOXELS + i), only_if(load(in.diagonal + i) > 0.0f, leak));
    }
}

typedef SHARED struct face_weights {
    float values[4 * WK_VOXELS] __attribute__((aligned(16))); /* the couplings, and then the leak */
} face_weights;

WK_KERNEL_WITH(coarsen, wk_multigrid_args, sweep, face_weights)
{
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    EACH_STRIDED (index, 0, (WK_RESIDUAL + 1 - WK_CORRECTION) * WK_VOXELS) {
        wk_channel(tile, WK_CORRECTION)[index] = 0;
    }
    for (int index = 0; index < 8; index++) {
        int slot = wk_tile_info_of(tile)->children[index];
        if (slot == 0) {
            continue;
        }
        const wk_tile *child = wk_tile_at(sweep->other, slot);
        int octant = wk_tile_info_of(child)->octant;
        if (sweep->other->first_channel == WK_VELOCITY) {
            sort_out_leaks(sweep->other, child, work->values);
        } else {
            for (int part = 0; part < 4; part++) {
                GLOBAL const float *weights = wk_channel(child, part < 3 ? WK_COUPLING + part : WK_LEAK);
                EACH_VECTOR (i) {
                    store(work->values + (part * WK_VOXELS + i), load(weights + i));
                }
            }
        }
        group_barrier();
        EACH_AXIS (axis) {
            sum_blocks(work->values + (ptrdiff_t)axis * WK_VOXELS, wk_channel(tile, WK_COUPLING + axis) + octant, axis,
                       COARSE_COUPLING);
        }
        sum_blocks(work->values + (ptrdiff_t)3 * WK_VOXELS, wk_channel(tile, WK_LEAK) + octant, NO_FACE, COARSE_LEAK);
        group_barrier();
    }
}

WK_KERNEL(sum_diagonal, wk_multigrid_args, sweep)
{
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    const stencil in = stencil_of(sweep->level, tile, WK_LEAK);
    EACH_VECTOR (i) {
        real sum = load(in.values.own + i);
        EACH_AXIS (axis) {
            sum += load(in.couplings[axis].own + i) + beside(&in.couplings[axis], i, axis, 1);
        }
        store(wk_channel(tile, WK_DIAGONAL) + i, sum);
    }
}

static void relax_tile(const wk_grid *level, int item, int from, int to, float damping)
{
    const wk_tile *tile = wk_tile_in_order(level, item);
    const prefetch_targets next = upcoming_of(level, item);
    const stencil in = stencil_of(level, tile, from);
    GLOBAL const float *residual = wk_channel(tile, WK_RESIDUAL);
    GLOBAL float *out = wk_channel(tile, to);
    WITH_IMAGE(in, tile, {
        ask_for_stencil(next, from, WK_RESIDUAL, i);
        prefetch_channels(next.own, to, 1, i);
        store(out + i, relaxed(load(in.values.own + i), load(residual + i) - image, load(in.diagonal + i), damping));
    });
}

WK_GROUP_KERNEL(relax, wk_multigrid_args, sweep)
{
    if (sweep->progress->solved) {
        return;
    }
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    relax_tile(sweep->level, item, sweep->from, sweep->to, sweep->damping);
    if (sweep->sums != NULL) {
        note_sum(sweep->sums, item, 0,
                 tile_dot(work_group, wk_channel(tile, sweep->to), wk_channel(tile, WK_RESIDUAL)));
    }
}

/* A level's first sweep starts from zero, and so needs no neighbours. */
WK_INLINE real first_sweep(real residual, real diagonal)
{
    return relaxed(splat(0.0f), residual, diagonal, WK_OUTER_DAMPING);
}

/* Also makes the coarse level's first sweep. */
static void restrict_tile(const wk_grid *level, int item, const wk_grid *coarser, SHARED float *left)
{
    const wk_tile *tile = wk_tile_in_order(level, item);
    const prefetch_targets next = upcoming_of(level, item);
    const stencil in = stencil_of(level, tile, WK_CORRECTION);
    GLOBAL const float *residual = wk_channel(tile, WK_RESIDUAL);
    WITH_IMAGE(in, tile, {
        ask_for_stencil(next, WK_CORRECTION, WK_RESIDUAL, i);
        store(left + i, only_if(load(in.diagonal + i) > 0.0f, load(residual + i) - image));
    });
    group_barrier();

    const wk_tile_info *info = wk_tile_info_of(tile);
    const wk_tile *parent = wk_tile_at(coarser, info->parent);
    GLOBAL float *coarse = wk_channel(parent, WK_RESIDUAL) + info->octant;
    GLOBAL float *halfway = wk_channel(parent, WK_HALFWAY) + info->octant;
    GLOBAL const float *diagonal = wk_channel(parent, WK_DIAGONAL) + info->octant;
    sum_blocks(left, coarse, NO_FACE, 1.0f);
#if WK_ON_DEVICE
    EACH_STRIDED (row, 0, HALF * HALF) {
        for (int voxel = wk_voxel(0, row % HALF, row / HALF), x = 0; x < HALF; x++) {
            halfway[voxel + x] = first_sweep(coarse[voxel + x], diagonal[voxel + x]);
        }
    }
#else
    float *packed_diagonal = left + WK_VOXELS / 8;
    for (int row = 0; row < HALF * HALF; row++) {
        int voxel = wk_voxel(0, row % HALF, row / HALF);
        memcpy(left + (ptrdiff_t)row * HALF, coarse + voxel, HALF * sizeof(float));
        memcpy(packed_diagonal + (ptrdiff_t)row * HALF, diagonal + voxel, HALF * sizeof(float));
    }
    for (int i = 0; i < WK_VOXELS / 8; i += WK_LANES) {
        store(left + i, first_sweep(load(left + i), load(packed_diagonal + i)));
    }
    for (int row = 0; row < HALF * HALF; row++) {
        memcpy(halfway + wk_voxel(0, row % HALF, row / HALF), left + (ptrdiff_t)row * HALF, HALF * sizeof(float));
    }
#endif
}

WK_KERNEL_WITH(restrict_residual, wk_multigrid_args, sweep, spare_tile)
{
    if (sweep->progress->solved) {
        return;
    }
    restrict_tile(sweep->level, item, sweep->other, work->values);
}

static void prolong_tile(const wk_grid *level, int item, const wk_grid *coarser)
{
    const wk_tile *tile = wk_tile_in_order(level, item);
    GLOBAL const float *next = wk_tile_data(tile_ahead(level, item, 1));
    const wk_tile_info *info = wk_tile_info_of(tile);
    GLOBAL const float *coarse = wk_channel(wk_tile_at(coarser, info->parent), WK_CORRECTION) + info->octant;
    GLOBAL const float *diagonal = wk_channel(tile, WK_DIAGONAL);
    GLOBAL float *correction = wk_channel(tile, WK_CORRECTION);
    EACH_VECTOR (i) {
        prefetch_channels(next, WK_DIAGONAL, 1, i);
        prefetch_channels(next, WK_CORRECTION, 1, i);
        real row = load(coarse + wk_voxel(wk_coordinate(i, 0) / 2, wk_coordinate(i, 1) / 2, wk_coordinate(i, 2) / 2));
#if WK_LANES == 4
        row = __builtin_shufflevector(row, row, 0, 0, 1, 1);
#elif WK_LANES == 8
        row = __builtin_shufflevector(row, row, 0, 0, 1, 1, 2, 2, 3, 3);
#elif WK_LANES == 16
        row = __builtin_shufflevector(row, row, 0, 0, 1, 1, 2, 2, 3, 3, 0, 0, 1, 1, 2, 2, 3, 3);
#endif
        store(correction + i, only_if(load(diagonal + i) > 0.0f, load(correction + i) + row));
    }
}

WK_KERNEL(prolong, wk_multigrid_args, sweep)
{
    if (sweep->progress->solved) {
        return;
    }
    prolong_tile(sweep->level, item, sweep->other);
}

/* The bottom of the V-cycle, whose levels are one tile each, in one launch. */
WK_KERNEL_WITH(solve_coarsest, wk_multigrid_args, sweep, spare_tile)
{
    if (sweep->progress->solved) {
        return;
    }
    const wk_grid *last = sweep->coarsest + sweep->depth - 1;
    for (const wk_grid *level = sweep->coarsest; level < last; level++) {
        relax_tile(level, 0, WK_HALFWAY, WK_CORRECTION, WK_INNER_DAMPING);
        group_barrier();
        restrict_tile(level, 0, level + 1, work->values);
        group_barrier();
    }
    for (int depth = sweep->depth; depth > 0; depth--) {
        const wk_grid *level = sweep->coarsest + depth - 1;
        if (level == last) {
            relax_tile(level, 0, WK_HALFWAY, WK_CORRECTION, WK_INNER_DAMPING);
        } else {
            prolong_tile(level, 0, level + 1);
        }
        group_barrier();
        relax_tile(level, 0, WK_CORRECTION, WK_HALFWAY, WK_INNER_DAMPING);
        group_barrier();
        relax_tile(level, 0, WK_HALFWAY, WK_CORRECTION, WK_OUTER_DAMPING);
        group_barrier();
    }
}

typedef SHARED struct two_tiles {
    float first[WK_VOXELS], second[WK_VOXELS];
} two_tiles;

/* For the new direction s = z + m t, the curvature s.As is (s + m t).Az + m^2 t.At. So it needs neither a second pass
 * over neighbours nor a channel for As. */
WK_KERNEL_WITH(update_direction, wk_multigrid_args, sweep, two_tiles)
{
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    const stencil in = stencil_of(sweep->level, tile, WK_CORRECTION);
    const float memory = wk_search_memory(sweep->progress);
    const integer remembers = splat(memory) != 0.0f;
    GLOBAL float *search = wk_channel(tile, WK_SEARCH);
    const prefetch_targets next = upcoming_of(sweep->level, item);
    WITH_IMAGE(in, tile, {
        ask_for_stencil(next, WK_CORRECTION, WK_SEARCH, i);
        const real kept = only_if(remembers, memory * load(search + i));
        store(search + i, load(in.values.own + i) + kept);
        store(work->first + i, load(search + i) + kept);
        store(work->second + i, image);
    });
    note_sum(sweep->sums, item, 0, tile_dot(work_group, work->first, work->second));
}

/* Also makes the next V-cycle's first sweep. At the start, that is all. */
WK_GROUP_KERNEL(update_solution, wk_multigrid_args, sweep)
{
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    const wk_cg_sums *progress = sweep->progress;
    const stencil in = stencil_of(sweep->level, tile, WK_SEARCH);
    GLOBAL float *pressure = wk_channel(tile, WK_PRESSURE);
    GLOBAL float *residual = wk_channel(tile, WK_RESIDUAL);
    GLOBAL float *halfway = wk_channel(tile, WK_HALFWAY);
    if (wk_can_descend(progress)) {
        const float step = progress->alignment / progress->curvature;
        const prefetch_targets next = upcoming_of(sweep->level, item);
        WITH_IMAGE(in, tile, {
            ask_for_stencil(next, WK_SEARCH, WK_RESIDUAL, i);
            prefetch_channels(next.own, WK_PRESSURE, 1, i);
            prefetch_channels(next.own, WK_HALFWAY, 1, i);
            store(pressure + i, load(pressure + i) + step * load(in.values.own + i));
            store(residual + i, only_if(load(in.diagonal + i) > 0.0f, load(residual + i) - step * image));
        });
    }
    EACH_VECTOR (i) {
        store(halfway + i, first_sweep(load(residual + i), load(in.diagonal + i)));
    }
    note_sum(sweep->sums, item, 0, tile_dot(work_group, residual, residual));
}

/* In the tiles' order, so that the sum does not depend on who computed what. */
WK_GROUP_KERNEL(sum_partials, wk_multigrid_args, sweep)
{
    const bool assembled = sweep->to == WK_OF_ASSEMBLY;
    wk_wide sums[2] = {0, 0};
    bool has_solids = false;
    EACH_STRIDED (index, 0, sweep->level->count) {
        sums[0] += (wk_wide)sweep->sums[2 * (ptrdiff_t)index];
        sums[1] += assembled ? (wk_wide)sweep->sums[2 * (ptrdiff_t)index + 1] : 0;
        has_solids |= assembled && wk_tile_info_of(wk_tile_in_order(sweep->level, index))->has_solid;
    }
    sums[0] = group_sum(work_group, sums[0]);
    sums[1] = group_sum(work_group, sums[1]);
    has_solids = group_any(work_group, has_solids);
    wk_cg_sums *progress = sweep->progress;
    if (!IS_FIRST_IN_GROUP) {
        return;
    }
    if (assembled) {
        *progress = (struct wk_cg_sums){.before = (float)sums[0], .left = (float)sums[1], .has_solids = has_solids};
    } else if (sweep->to == WK_OF_ALIGNMENT) {
        progress->last_alignment = progress->alignment;
        progress->alignment = (float)sums[0];
    } else if (sweep->to == WK_OF_CURVATURE) {
        const float memory = wk_search_memory(progress);
        progress->curvature = (float)sums[0] + memory * memory * progress->curvature;
    } else {
        progress->left = (float)sums[0];
        progress->solved = !(progress->left > sweep->enough * progress->before);
    }
}
