/* The passes of conjugate gradients and of its V-cycle. A coarse cell is eight fine ones taken together. */
#include "kernels/flow.h"
#include "passes/rows.h"

#define HALF (WK_SIDE / 2)

/* A coarse face joins four fine ones over twice the distance. The open air, at the rim, is not quite twice as far. */
#define COARSE_COUPLING 0.5f
#define COARSE_LEAK 0.6f

typedef struct stencil {
    around values, couplings[3];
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
WK_INLINE real applied(const stencil *in, int i, bool plain)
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

/* Runs a statement over a tile with `image` as the operator's result, in a loop of its own for plain tiles. */
#define WITH_IMAGE(in, tile, statement) \
    do { \
        if (wk_gas_notes_of(tile)->plain) { \
            _Pragma("GCC unroll 8") EACH_VECTOR (i) \
            { \
                real image = applied(&(in), i, true); \
                statement; \
            } \
        } else { \
            _Pragma("GCC unroll 8") EACH_VECTOR (i) \
            { \
                real image = applied(&(in), i, false); \
                statement; \
            } \
        } \
    } while (0)

/* Over the cells of an eighth of a coarse tile. */
#if WK_ON_DEVICE
#define EACH_BLOCK(x, y, z) \
    for (int x = MEMBER % HALF, y = MEMBER / HALF % HALF, z = MEMBER / (HALF * HALF); z < HALF; z = HALF)
#else
#define EACH_BLOCK(x, y, z) \
    for (int z = 0; (z) < HALF; (z)++) \
        for (int y = 0; (y) < HALF; (y)++) \
            for (int x = 0; (x) < HALF; (x)++)
#endif

/* Sums each 2x2x2 block, or only its low layer across `face_axis`, into an eighth of a coarse tile. A macro, so that it
 * serves every address space. */
#define SUM_BLOCKS(space, values, sums, face_axis, factor) \
    do { \
        space const float *restrict from = (values); \
        GLOBAL float *restrict to = (sums); \
        EACH_BLOCK (x, y, z) { \
            float sum = 0; \
            UNROLLED \
            for (int corner = 0; corner < 8; corner++) { \
                if ((corner >> (face_axis)&1) == 0) { \
                    sum += from[wk_voxel(2 * x + (corner & 1), 2 * y + (corner >> 1 & 1), 2 * z + (corner >> 2))]; \
                } \
            } \
            to[wk_voxel(x, y, z)] = (factor)*sum; \
        } \
    } while (0)
#define NO_FACE 3

WK_PASS(coarsen, wk_sweep, sweep)
{
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    EACH_SHARE (index, 0, WK_LEVEL_CHANNELS * WK_PITCH) {
        tile->data[index] = 0;
    }
    together();
    for (int index = 0; index < 8; index++) {
        int slot = wk_gas_notes_of(tile)->children[index];
        if (slot == 0) {
            continue;
        }
        const wk_tile *child = &sweep->other->tiles[slot];
        int octant = wk_gas_notes_of(child)->octant;
        EACH_AXIS (axis) {
            SUM_BLOCKS(GLOBAL, wk_channel(child, WK_COUPLING + axis), wk_channel(tile, WK_COUPLING + axis) + octant,
                       axis, COARSE_COUPLING);
        }
        SUM_BLOCKS(GLOBAL, wk_channel(child, WK_LEAK), wk_channel(tile, WK_LEAK) + octant, NO_FACE, COARSE_LEAK);
    }
}

WK_PASS(sum_diagonal, wk_sweep, sweep)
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

static void relax_tile(const wk_grid *level, const wk_tile *tile, int from, int to, float damping)
{
    const stencil in = stencil_of(level, tile, from);
    GLOBAL const float *residual = wk_channel(tile, WK_RESIDUAL);
    GLOBAL float *out = wk_channel(tile, to);
    WITH_IMAGE(
        in, tile,
        store(out + i, relaxed(load(in.values.own + i), load(residual + i) - image, load(in.diagonal + i), damping)));
}

WK_PASS(relax, wk_sweep, sweep)
{
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    relax_tile(sweep->level, tile, sweep->from, sweep->to, sweep->damping);
    if (sweep->sums != NULL) {
        note_sum(sweep->sums, item, 0, tile_dot(crew, wk_channel(tile, sweep->to), wk_channel(tile, WK_RESIDUAL)));
    }
}

/* A level's first sweep starts from zero, and so needs no neighbours. */
WK_INLINE real first_sweep(real residual, real diagonal)
{
    return relaxed(splat(0.0f), residual, diagonal, WK_OUTER_DAMPING);
}

/* Also makes the coarse level's first sweep. */
static void restrict_tile(const wk_grid *level, const wk_tile *tile, const wk_grid *coarser, SHARED float *left)
{
    const stencil in = stencil_of(level, tile, WK_CORRECTION);
    GLOBAL const float *residual = wk_channel(tile, WK_RESIDUAL);
    WITH_IMAGE(in, tile, store(left + i, only_if(load(in.diagonal + i) > 0.0f, load(residual + i) - image)));
    together();

    const wk_gas_notes *notes = wk_gas_notes_of(tile);
    const wk_tile *parent = &coarser->tiles[notes->parent];
    GLOBAL float *coarse = wk_channel(parent, WK_RESIDUAL) + notes->octant;
    GLOBAL float *halfway = wk_channel(parent, WK_HALFWAY) + notes->octant;
    GLOBAL const float *diagonal = wk_channel(parent, WK_DIAGONAL) + notes->octant;
    SUM_BLOCKS(SHARED, left, coarse, NO_FACE, 1.0f);
#if WK_ON_DEVICE
    EACH_BLOCK (x, y, z) {
        halfway[wk_voxel(x, y, z)] = first_sweep(coarse[wk_voxel(x, y, z)], diagonal[wk_voxel(x, y, z)]);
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

WK_PASS_WITH(restrict_residual, wk_sweep, sweep, spare_tile)
{
    restrict_tile(sweep->level, wk_tile_in_order(sweep->level, item), sweep->other, work->values);
}

static void prolong_tile(const wk_tile *tile, const wk_grid *coarser)
{
    const wk_gas_notes *notes = wk_gas_notes_of(tile);
    GLOBAL const float *coarse = wk_channel(&coarser->tiles[notes->parent], WK_CORRECTION) + notes->octant;
    GLOBAL const float *diagonal = wk_channel(tile, WK_DIAGONAL);
    GLOBAL float *correction = wk_channel(tile, WK_CORRECTION);
    EACH_VECTOR (i) {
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

WK_PASS(prolong, wk_sweep, sweep)
{
    prolong_tile(wk_tile_in_order(sweep->level, item), sweep->other);
}

/* The bottom of the V-cycle, whose levels are one tile each, in one launch. */
WK_PASS_WITH(solve_coarsest, wk_sweep, sweep, spare_tile)
{
    const wk_grid *last = sweep->level + sweep->depth - 1;
    for (const wk_grid *level = sweep->level; level < last; level++) {
        relax_tile(level, wk_tile_in_order(level, 0), WK_HALFWAY, WK_CORRECTION, WK_INNER_DAMPING);
        together();
        restrict_tile(level, wk_tile_in_order(level, 0), level + 1, work->values);
        together();
    }
    for (int depth = sweep->depth; depth > 0; depth--) {
        const wk_grid *level = sweep->level + depth - 1;
        const wk_tile *tile = wk_tile_in_order(level, 0);
        if (level == last) {
            relax_tile(level, tile, WK_HALFWAY, WK_CORRECTION, WK_INNER_DAMPING);
        } else {
            prolong_tile(tile, level + 1);
        }
        together();
        relax_tile(level, tile, WK_CORRECTION, WK_HALFWAY, WK_INNER_DAMPING);
        together();
        relax_tile(level, tile, WK_HALFWAY, WK_CORRECTION, WK_OUTER_DAMPING);
        together();
    }
}

/* The image of the new direction follows from that of the old one, so no second pass over neighbours is needed. */
WK_PASS(turn_search, wk_sweep, sweep)
{
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    const stencil in = stencil_of(sweep->level, tile, WK_CORRECTION);
    const wk_progress *progress = sweep->progress;
    const float memory = progress->last_alignment > 0 ? (float)(progress->alignment / progress->last_alignment) : 0;
    const whole remembers = splat(memory) != 0.0f;
    GLOBAL float *search = wk_channel(tile, WK_SEARCH);
    GLOBAL float *search_image = wk_channel(tile, WK_SEARCH_IMAGE);
    WITH_IMAGE(in, tile, {
        store(search + i, load(in.values.own + i) + only_if(remembers, memory * load(search + i)));
        store(search_image + i,
              only_if(load(in.diagonal + i) > 0.0f, image) + only_if(remembers, memory * load(search_image + i)));
    });
    note_sum(sweep->sums, item, 0, tile_dot(crew, search, search_image));
}

/* Also makes the next V-cycle's first sweep. At the start, that is all. */
WK_PASS(descend, wk_sweep, sweep)
{
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    const wk_progress *progress = sweep->progress;
    const float step = wk_can_descend(progress) ? (float)(progress->alignment / progress->curvature) : 0;
    GLOBAL float *pressure = wk_channel(tile, WK_PRESSURE);
    GLOBAL float *residual = wk_channel(tile, WK_RESIDUAL);
    EACH_VECTOR (i) {
        if (step != 0) {
            store(pressure + i, load(pressure + i) + step * load(wk_channel(tile, WK_SEARCH) + i));
            store(residual + i, load(residual + i) - step * load(wk_channel(tile, WK_SEARCH_IMAGE) + i));
        }
        store(wk_channel(tile, WK_HALFWAY) + i,
              first_sweep(load(residual + i), load(wk_channel(tile, WK_DIAGONAL) + i)));
    }
    note_sum(sweep->sums, item, 0, tile_dot(crew, residual, residual));
}

/* In the tiles' order, so that the sum does not depend on who computed what. */
WK_PASS(total, wk_sweep, sweep)
{
    const bool assembled = sweep->to == WK_OF_ASSEMBLY;
    double sums[2] = {0, 0};
    bool has_solids = false;
    EACH_SHARE (index, 0, sweep->level->count) {
        sums[0] += sweep->sums[2 * (ptrdiff_t)index];
        sums[1] += assembled ? sweep->sums[2 * (ptrdiff_t)index + 1] : 0;
        has_solids |= assembled && wk_gas_notes_of(wk_tile_in_order(sweep->level, index))->has_solid;
    }
    sums[0] = crew_sum(crew, sums[0]);
    sums[1] = crew_sum(crew, sums[1]);
    has_solids = crew_any(crew, has_solids);
    wk_progress *progress = sweep->progress;
    if (!LEADS) {
        return;
    }
    if (assembled) {
        *progress = (struct wk_progress){.before = sums[0], .left = sums[1], .has_solids = has_solids};
    } else if (sweep->to == WK_OF_ALIGNMENT) {
        progress->last_alignment = progress->alignment;
        progress->alignment = sums[0];
    } else {
        *(sweep->to == WK_OF_CURVATURE ? &progress->curvature : &progress->left) = sums[0];
    }
}
