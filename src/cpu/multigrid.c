/* The passes of conjugate gradients and of its V-cycle. A coarse cell is eight fine ones taken together. */
#include "cpu/rows.h"
#include "kernels/flow.h"

#define HALF (WK_SIDE / 2)

/* A coarse face joins four fine ones over twice the distance. The open air, at the rim, is not quite twice as far. */
#define COARSE_COUPLING 0.5f
#define COARSE_LEAK 0.6f

typedef struct stencil {
    around values, couplings[3];
    const float *diagonal;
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

/* Sums each 2x2x2 block, or only its low layer across `face_axis`, into an eighth of a coarse tile. */
WK_INLINE void sum_blocks(const float *restrict fine, float *restrict coarse, int face_axis, float factor)
{
    for (int z = 0; z < HALF; z++) {
        for (int y = 0; y < HALF; y++) {
            for (int x = 0; x < HALF; x++) {
                float sum = 0;
                UNROLLED
                for (int corner = 0; corner < 8; corner++) {
                    if (face_axis < 0 || (corner >> face_axis & 1) == 0) {
                        sum += fine[wk_voxel(2 * x + (corner & 1), 2 * y + (corner >> 1 & 1), 2 * z + (corner >> 2))];
                    }
                }
                coarse[wk_voxel(x, y, z)] = factor * sum;
            }
        }
    }
}

void WK_PASS(coarsen)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_sweep *sweep = job;
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    memset(tile->data, 0, sizeof(float) * WK_LEVEL_CHANNELS * WK_PITCH);
    for (int index = 0; index < 8; index++) {
        int slot = wk_gas_notes_of(tile)->children[index];
        if (slot == 0) {
            continue;
        }
        const wk_tile *child = &sweep->other->tiles[slot];
        int octant = wk_gas_notes_of(child)->octant;
        EACH_AXIS (axis) {
            sum_blocks(wk_channel(child, WK_COUPLING + axis), wk_channel(tile, WK_COUPLING + axis) + octant, axis,
                       COARSE_COUPLING);
        }
        sum_blocks(wk_channel(child, WK_LEAK), wk_channel(tile, WK_LEAK) + octant, -1, COARSE_LEAK);
    }
}

void WK_PASS(sum_diagonal)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_sweep *sweep = job;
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

void WK_PASS(relax)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_sweep *sweep = job;
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    const stencil in = stencil_of(sweep->level, tile, sweep->from);
    const float *residual = wk_channel(tile, WK_RESIDUAL);
    const float damping = sweep->factor;
    float *out = wk_channel(tile, sweep->to);
    WITH_IMAGE(
        in, tile,
        store(out + i, relaxed(load(in.values.own + i), load(residual + i) - image, load(in.diagonal + i), damping)));
    if (sweep->sums != NULL) {
        sweep->sums[2 * (ptrdiff_t)item] = tile_dot(out, residual);
    }
}

/* Also makes the coarse level's first sweep, which starts from zero and so needs no neighbours. */
void WK_PASS(restrict_residual)(const void *job, int item, void *scratch)
{
    const wk_sweep *sweep = job;
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    const stencil in = stencil_of(sweep->level, tile, WK_CORRECTION);
    const float *residual = wk_channel(tile, WK_RESIDUAL);
    float *left = scratch;
    WITH_IMAGE(in, tile, store(left + i, only_if(load(in.diagonal + i) > 0.0f, load(residual + i) - image)));

    const wk_gas_notes *notes = wk_gas_notes_of(tile);
    const wk_tile *parent = &sweep->other->tiles[notes->parent];
    float *restrict coarse = wk_channel(parent, WK_RESIDUAL) + notes->octant;
    float *restrict halfway = wk_channel(parent, WK_HALFWAY) + notes->octant;
    const float *diagonal = wk_channel(parent, WK_DIAGONAL) + notes->octant;
    sum_blocks(left, coarse, -1, 1.0f);
    float *packed_residual = left;
    float *packed_diagonal = left + WK_VOXELS / 8;
    for (int row = 0; row < HALF * HALF; row++) {
        int voxel = wk_voxel(0, row % HALF, row / HALF);
        memcpy(packed_residual + (ptrdiff_t)row * HALF, coarse + voxel, HALF * sizeof(float));
        memcpy(packed_diagonal + (ptrdiff_t)row * HALF, diagonal + voxel, HALF * sizeof(float));
    }
    for (int i = 0; i < WK_VOXELS / 8; i += WK_LANES) {
        store(left + i, relaxed(splat(0.0f), load(packed_residual + i), load(packed_diagonal + i), WK_OUTER_DAMPING));
    }
    for (int row = 0; row < HALF * HALF; row++) {
        memcpy(halfway + wk_voxel(0, row % HALF, row / HALF), left + (ptrdiff_t)row * HALF, HALF * sizeof(float));
    }
}

void WK_PASS(prolong)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_sweep *sweep = job;
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    const wk_gas_notes *notes = wk_gas_notes_of(tile);
    const float *coarse = wk_channel(&sweep->other->tiles[notes->parent], WK_CORRECTION) + notes->octant;
    const float *diagonal = wk_channel(tile, WK_DIAGONAL);
    float *correction = wk_channel(tile, WK_CORRECTION);
    EACH_VECTOR (i) {
        real row = load(coarse + wk_voxel(wk_coordinate(i, 0) / 2, wk_coordinate(i, 1) / 2, wk_coordinate(i, 2) / 2));
#if WK_LANES == 4
        real doubled = __builtin_shufflevector(row, row, 0, 0, 1, 1);
#elif WK_LANES == 8
        real doubled = __builtin_shufflevector(row, row, 0, 0, 1, 1, 2, 2, 3, 3);
#else
        real doubled = __builtin_shufflevector(row, row, 0, 0, 1, 1, 2, 2, 3, 3, 0, 0, 1, 1, 2, 2, 3, 3);
#endif
        store(correction + i, only_if(load(diagonal + i) > 0.0f, load(correction + i) + doubled));
    }
}

/* The image of the new direction follows from that of the old one, so no second pass over neighbours is needed. */
void WK_PASS(turn_search)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_sweep *sweep = job;
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    const stencil in = stencil_of(sweep->level, tile, WK_CORRECTION);
    const float memory = sweep->factor;
    const whole remembers = splat(memory) != 0.0f;
    float *search = wk_channel(tile, WK_SEARCH);
    float *search_image = wk_channel(tile, WK_SEARCH_IMAGE);
    WITH_IMAGE(in, tile, {
        store(search + i, load(in.values.own + i) + only_if(remembers, memory * load(search + i)));
        store(search_image + i,
              only_if(load(in.diagonal + i) > 0.0f, image) + only_if(remembers, memory * load(search_image + i)));
    });
    sweep->sums[2 * (ptrdiff_t)item] = tile_dot(search, search_image);
}

/* Also makes the next V-cycle's first sweep. With a step of 0, that is all. */
void WK_PASS(descend)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_sweep *sweep = job;
    const wk_tile *tile = wk_tile_in_order(sweep->level, item);
    const float step = sweep->factor;
    float *pressure = wk_channel(tile, WK_PRESSURE);
    float *residual = wk_channel(tile, WK_RESIDUAL);
    EACH_VECTOR (i) {
        if (step != 0) {
            store(pressure + i, load(pressure + i) + step * load(wk_channel(tile, WK_SEARCH) + i));
            store(residual + i, load(residual + i) - step * load(wk_channel(tile, WK_SEARCH_IMAGE) + i));
        }
        store(wk_channel(tile, WK_HALFWAY) + i,
              relaxed(splat(0.0f), load(residual + i), load(wk_channel(tile, WK_DIAGONAL) + i), WK_OUTER_DAMPING));
    }
    sweep->sums[2 * (ptrdiff_t)item] = tile_dot(residual, residual);
}
