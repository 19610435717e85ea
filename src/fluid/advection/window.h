/* How the CPU reads at the ends of a tile's traces. All carried channels of a voxel are packed side by side, so one
 * vector load reads a tap for all of them and one trace serves them all. The voxels that the traces end among are first
 * copied into a dense window, however many tiles away they lie. */
#ifndef WK_FLUID_ADVECTION_WINDOW_H
#define WK_FLUID_ADVECTION_WINDOW_H

#include "fluid/advection/bundles.h"
#include "fluid/advection/limiter.h"
#include "fluid/advection/pairs.h"

/* Odd sides spread the window's rows over the cache's sets. */
#define WINDOW_SIDE 23
#define WINDOW_HEIGHT 31
#define WINDOW_ROW (WINDOW_SIDE * WK_BUNDLE)
#define WINDOW_PLANE (WINDOW_SIDE * WINDOW_ROW)

typedef struct workspace {
    float window[WINDOW_HEIGHT * WINDOW_PLANE];
    float fetched[WK_VOXELS * WK_BUNDLE];
    float ends[3][WK_VOXELS];    /* in voxels from the centre of the tile's first */
    int32_t cells[3][WK_VOXELS]; /* the low corner of the cell that each end lies in */
} workspace;

/* In voxels from the tile's first, ends included. */
typedef struct box {
    int low[3], high[3];
} box;

static box box_of_cells(const workspace *work, int begin, int end, int before, int after)
{
    box cells;
    EACH_AXIS (axis) {
        int low = INT32_MAX;
        int high = INT32_MIN;
        for (int voxel = begin; voxel < end; voxel++) {
            low = wk_min(low, work->cells[axis][voxel]);
            high = wk_max(high, work->cells[axis][voxel]);
        }
        cells.low[axis] = low - before;
        cells.high[axis] = high + after;
    }
    return cells;
}

typedef struct fetch {
    const wk_step *step;
    const wk_tile *tile;
    workspace *work;
    int bundle;
    bool cubic, minds_solids;
    bool narrow;          /* the window has half a bundle for each voxel */
    const float *soon[3]; /* memory to be brought to the cache meanwhile */
    int soon_channels[3];
} fetch;

/* The kernel's own: fills the part of the window that lies in the tile so far `away`. */
static void fill_part(const fetch *args, const int away[3], const box *part, float *window);

/* Runs a statement with the `length` of a part's rows as a constant. */
#define OF_LENGTH(voxels, statement) \
    case voxels: { \
        enum { length = (voxels) }; \
        statement; \
    } break;
#define WITH_LENGTH_OF(part, statement) \
    switch ((part)->high[0] - (part)->low[0] + 1) { \
        OF_LENGTH(1, statement) \
        OF_LENGTH(2, statement) \
        OF_LENGTH(3, statement) \
        OF_LENGTH(4, statement) \
        OF_LENGTH(5, statement) \
        OF_LENGTH(6, statement) \
        OF_LENGTH(7, statement) \
    default: \
        OF_LENGTH(8, statement) \
    }

static void fill_window(const fetch *args, const box *all, float *window)
{
    for (int z = all->low[2] >> 3; z <= all->high[2] >> 3; z++) {
        for (int y = all->low[1] >> 3; y <= all->high[1] >> 3; y++) {
            for (int x = all->low[0] >> 3; x <= all->high[0] >> 3; x++) {
                const int away[3] = {x, y, z};
                box part;
                EACH_AXIS (axis) {
                    part.low[axis] = wk_max(all->low[axis], away[axis] * WK_SIDE);
                    part.high[axis] = wk_min(all->high[axis], away[axis] * WK_SIDE + WK_SIDE - 1);
                }
                fill_part(args, away, &part,
                          window +
                              ((part.low[2] - all->low[2]) * WINDOW_PLANE + (part.low[1] - all->low[1]) * WINDOW_ROW +
                               (part.low[0] - all->low[0]) * (args->narrow ? WK_NARROW : WK_BUNDLE)));
            }
        }
    }
    if (args->step->floor && all->low[2] + args->tile->at[2] * WK_SIDE < 0) {
        size_t rows = (size_t)(all->high[1] - all->low[1]) + 1;
        memcpy(window, window + (ptrdiff_t)WINDOW_PLANE, rows * (size_t)WINDOW_ROW * sizeof(float));
    }
}

static void weigh_open_corners(const wk_grid *grid, const wk_tile *tile, const workspace *work, int voxel,
                               float weights[WK_CUBIC_TAPS][WK_LANES], const axis_weights axes[3])
{
    const int cell[3] = {work->cells[0][voxel], work->cells[1][voxel], work->cells[2][voxel]};
    float open[WK_CORNER_TAPS];
    if (leave_out_solids(grid, tile, cell, axes, voxel % WK_LANES, open)) {
        for (int tap = 0; tap < WK_CUBIC_TAPS; tap++) {
            weights[tap][voxel % WK_LANES] = tap < WK_CORNER_TAPS ? open[tap] : 0;
        }
    }
}

/* The cubic is held between the least and greatest corner, so it makes no new extremes. */
WK_INLINE void fetch_voxel(const float *corner, const float *weights, int taps, float *out)
{
    UNROLLED
    for (int part = 0; part < WK_BUNDLE; part += WK_LANES) {
        real sums[4] = {0};
        real least = load(corner + part);
        real greatest = least;
        UNROLLED
        for (int tap = 0; tap < taps; tap++) {
            int offset =
                tap_offset(tap, 0) * WK_BUNDLE + tap_offset(tap, 1) * WINDOW_ROW + tap_offset(tap, 2) * WINDOW_PLANE;
            real value = load(corner + offset + part);
            real term = value * weights[(ptrdiff_t)tap * WK_LANES];
            sums[tap % 4] = tap < 4 ? term : sums[tap % 4] + term;
            if (tap > 0 && tap < WK_CORNER_TAPS) {
                least = minimum(least, value);
                greatest = maximum(greatest, value);
            }
        }
        real sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        store(out + part, taps == WK_CUBIC_TAPS ? apply_limiter(sum, least, greatest) : sum);
    }
}

WK_INLINE void fetch_from_window(const fetch *args, const box *window, int begin, int end, int taps, bool narrow)
{
    workspace *work = args->work;
    for (int i = begin / WK_LANES * WK_LANES; i < end; i += WK_LANES) {
        const int strides[3] = {narrow ? WK_NARROW : WK_BUNDLE, WINDOW_ROW, WINDOW_PLANE};
        for (int which = 0; which < (taps == WK_CUBIC_TAPS ? 3 : 0); which++) {
            prefetch_channels(args->soon[which], 0, args->soon_channels[which], i + which % 2 * WK_LANES);
        }
        axis_weights axes[3];
        integer corners = splat_integer(0);
        EACH_AXIS (axis) {
            integer cell = load_integer(work->cells[axis] + i);
            axes[axis] = weights_along(load(work->ends[axis] + i) - to_real(cell));
            corners += (cell - window->low[axis]) * strides[axis];
        }
        _Alignas(real) float weights[WK_CUBIC_TAPS][WK_LANES];
        if (narrow) {
            weigh_pairs(axes, weights);
            for (int voxel = wk_max(i, begin); voxel < wk_min(i + WK_LANES, end); voxel++) {
                store(work->fetched + (ptrdiff_t)voxel * WK_BUNDLE,
                      fetch_pairs(work->window + corners[voxel - i], (ptrdiff_t)WINDOW_ROW, (ptrdiff_t)WINDOW_PLANE,
                                  &weights[0][voxel - i]));
            }
            continue;
        }
        UNROLLED
        for (int tap = 0; tap < taps; tap++) {
            store(weights[tap], taps == WK_CUBIC_TAPS ? cubic_weight(axes, tap) : linear_weight(axes, tap));
        }
        for (int voxel = wk_max(i, begin); voxel < wk_min(i + WK_LANES, end); voxel++) {
            if (args->minds_solids) {
                weigh_open_corners(args->step->grid, args->tile, work, voxel, weights, axes);
            }
            fetch_voxel(work->window + corners[voxel - i], &weights[0][voxel - i], taps,
                        work->fetched + (ptrdiff_t)voxel * WK_BUNDLE);
        }
    }
}

/* Traces that spread wider than the window are taken in halves. */
static void fetch_range(const fetch *args, int begin, int end)
{
    box window = box_of_cells(args->work, begin, end, args->cubic ? 1 : 0, args->cubic ? 2 : 1);
    if (window.high[0] - window.low[0] >= WINDOW_SIDE || window.high[1] - window.low[1] >= WINDOW_SIDE ||
        window.high[2] - window.low[2] >= WINDOW_HEIGHT) {
        fetch_range(args, begin, (begin + end) / 2);
        fetch_range(args, (begin + end) / 2, end);
        return;
    }
    fill_window(args, &window, args->work->window);
    if (args->narrow) {
        fetch_from_window(args, &window, begin, end, WK_CUBIC_TAPS, true);
    } else if (args->cubic) {
        fetch_from_window(args, &window, begin, end, WK_CUBIC_TAPS, false);
    } else {
        fetch_from_window(args, &window, begin, end, WK_CORNER_TAPS, false);
    }
}

static void trace_back(const wk_step *step, const wk_tile *tile, const float *const velocity[3], float seconds,
                       workspace *work)
{
    EACH_AXIS (axis) {
        const tracing back = tracing_of(step, tile, axis, seconds);
        EACH_VECTOR (i) {
            real end = trace_end(back, i, axis, load(velocity[axis] + i));
            store(work->ends[axis] + i, end);
            store_integer(work->cells[axis] + i, floored(end));
        }
    }
}

static bool passes_solids(const wk_grid *grid, const wk_tile *tile, const workspace *work)
{
    enum { MOST_TILES_SEARCHED = 512 };
    box tiles = box_of_cells(work, 0, WK_VOXELS, 0, 1);
    int count = 1;
    EACH_AXIS (axis) {
        tiles.low[axis] = wk_min(tiles.low[axis] >> 3, 0);
        tiles.high[axis] = wk_max(tiles.high[axis] >> 3, 0);
        count *= tiles.high[axis] - tiles.low[axis] + 1;
    }
    bool found = count > MOST_TILES_SEARCHED;
    for (int z = tiles.low[2]; z <= tiles.high[2] && !found; z++) {
        for (int y = tiles.low[1]; y <= tiles.high[1]; y++) {
            for (int x = tiles.low[0]; x <= tiles.high[0]; x++) {
                found |= wk_tile_info_of(wk_tile_at(grid, wk_slot_from(grid, tile, x, y, z)))->has_solid;
            }
        }
    }
    return found;
}

static void stop_all_at_solids(const wk_grid *grid, const wk_tile *tile, workspace *work)
{
    EACH_VECTOR (i) {
        real ends[3] = {load(work->ends[0] + i), load(work->ends[1] + i), load(work->ends[2] + i)};
        stop_at_solids(grid, tile, i, ends);
        EACH_AXIS (axis) {
            store(work->ends[axis] + i, ends[axis]);
            store_integer(work->cells[axis] + i, floored(ends[axis]));
        }
    }
}

/* Readies the reading of all the bundles. */
static void trace_whole_step(fetch *read, const float *const velocity[3])
{
    const wk_step *step = read->step;
    trace_back(step, read->tile, velocity, step->dt, read->work);
    read->cubic = step->cubic;
    read->minds_solids = step->obstacle_count > 0 && passes_solids(step->grid, read->tile, read->work);
    if (read->minds_solids) {
        stop_all_at_solids(step->grid, read->tile, read->work);
    }
}

#endif
