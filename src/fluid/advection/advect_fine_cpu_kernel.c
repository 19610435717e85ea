/* Advection of a fine tile's scalars. Where there is no fine tile to read, the flow's voxels are repeated. */
#define WK_MOST_LANES 8

#include "fluid/advection/window.h"
#include "fluid/refinement/packing.h"
#include "fluid/refinement/traces.h"

/* The numbers from `from` on, one in each lane. */
WK_INLINE real widened(const void *from)
{
#if defined(WK_X86) && WK_LANES == 8
    return to_real((integer)_mm256_cvtepu16_epi32(_mm_loadu_si128(from)));
#else
    typedef uint16_t numbers __attribute__((vector_size(2 * WK_LANES), aligned(2), may_alias));
    return to_real(__builtin_convertvector(*(const numbers *)from, integer));
#endif
}

/* In a wide window, a narrow bundle leaves the next voxel's numbers in the lanes that it has no use for. In a narrow
 * one, a row may spill into the voxel after it, which the next part fills. */
WK_INLINE void unpack_part(const float *bundles, const float *units, int width, int pitch, int length, const box *part,
                           float *window)
{
    real unit[WK_BUNDLE / WK_LANES];
    memcpy(unit, units, sizeof unit);
    memcpy((float *)unit + WK_NARROW, units + (pitch - WK_NARROW), WK_NARROW * sizeof(float));
    const int rows = part->high[1] - part->low[1] + 1;
    for (int z = part->low[2]; z <= part->high[2]; z++, window += (ptrdiff_t)WINDOW_PLANE) {
        const float *from = bundles + (ptrdiff_t)(width / 2) * wk_voxel(part->low[0] & 7, part->low[1] & 7, z & 7);
        float *to = window;
        for (int y = 0; y < rows; y++, from += (ptrdiff_t)WK_SIDE * (width / 2), to += (ptrdiff_t)WINDOW_ROW) {
            UNROLLED
            for (int at = 0; at < length * pitch; at += WK_LANES) {
                const int lane = at % pitch;
                store(to + at, widened(from + (at / pitch * width + lane) / 2) * unit[lane / WK_LANES]);
            }
        }
    }
}

static void repeat_flow(const fetch *args, const int away[3], const box *part, float *window)
{
    const wk_step *step = args->step;
    const int shift = step->refinement;
    const wk_parent_tile parent = wk_parent_at(step->other, shift, args->tile->at[0] + away[0],
                                               args->tile->at[1] + away[1], args->tile->at[2] + away[2]);
    const int first = WK_SOOT + args->bundle * WK_BUNDLE;
    const int count = wk_min(step->layout.carried_end - first, WK_BUNDLE);
    const float *coarse = wk_channel(parent.tile, first) + wk_parent_voxel(&parent, 0);
    _Alignas(real) float cells[WK_VOXELS / 2][WK_BUNDLE];
    for (int z = (part->low[2] & 7) >> shift; z <= (part->high[2] & 7) >> shift; z++) {
        for (int y = (part->low[1] & 7) >> shift; y <= (part->high[1] & 7) >> shift; y++) {
            for (int x = (part->low[0] & 7) >> shift; x <= (part->high[0] & 7) >> shift; x++) {
                UNROLLED
                for (int index = 0; index < WK_BUNDLE; index++) {
                    cells[wk_voxel(x, y, z)][index] = index < count ? coarse[index * WK_VOXELS + wk_voxel(x, y, z)] : 0;
                }
            }
        }
    }
    for (int z = part->low[2]; z <= part->high[2]; z++, window += (ptrdiff_t)WINDOW_PLANE) {
        for (int y = part->low[1]; y <= part->high[1]; y++) {
            float *to = window + (ptrdiff_t)(y - part->low[1]) * (ptrdiff_t)WINDOW_ROW;
            for (int x = part->low[0]; x <= part->high[0]; x++, to += args->narrow ? WK_NARROW : WK_BUNDLE) {
                memcpy(to, cells[wk_voxel((x & 7) >> shift, (y & 7) >> shift, (z & 7) >> shift)], sizeof cells[0]);
            }
        }
    }
}

static void fill_part(const fetch *args, const int away[3], const box *part, float *window)
{
    const wk_step *step = args->step;
    const int slot = wk_slot_from(step->grid, args->tile, away[0], away[1], away[2]);
    const wk_tile *source = wk_tile_at(step->grid, slot);
    const float *bundles = packed_bundle(&step->layout, source, args->bundle);
    const float *units = wk_tile_info_of(source)->units + (ptrdiff_t)args->bundle * WK_BUNDLE;
    if (slot == 0) {
        repeat_flow(args, away, part, window);
    } else if (step->layout.packed_width == WK_BUNDLE) {
        WITH_LENGTH_OF(part, unpack_part(bundles, units, WK_BUNDLE, WK_BUNDLE, length, part, window));
    } else if (args->narrow) {
        WITH_LENGTH_OF(part, unpack_part(bundles, units, WK_NARROW, WK_NARROW, length, part, window));
    } else {
        WITH_LENGTH_OF(part, unpack_part(bundles, units, WK_NARROW, WK_BUNDLE, length, part, window));
    }
}

typedef struct fine_workspace {
    workspace reading;
    prolongation_space prolonging;
    float velocity[3][WK_VOXELS];
} fine_workspace;

WK_KERNEL_WITH(advect_fine, wk_step, step, fine_workspace)
{
    const wk_layout *layout = &step->layout;
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    const wk_tile *later = tile_ahead(step->grid, item, 2);
    fetch read = {.step = step,
                  .tile = tile,
                  .work = &work->reading,
                  .soon = {packed_bundle(layout, later, 0),
                           packed_bundle(layout, wk_tile_beside(step->grid, later, 2, -1), 0),
                           wk_channel(tile, WK_SOOT)},
                  .soon_channels = {layout->packed_width / 2, layout->packed_width / 2, wk_scalar_count(layout)}};
    follow_flow(step, tile, &work->prolonging, (float *)work->velocity);
    trace_whole_step(&read, (const float *const[3]){work->velocity[0], work->velocity[1], work->velocity[2]});
    read.narrow = layout->packed_width == WK_NARROW && read.cubic && !read.minds_solids;
    for (; read.bundle < layout->bundles; read.bundle++) {
        const int first = WK_SOOT + read.bundle * WK_BUNDLE;
        const int width = wk_min(layout->carried_end - first, WK_BUNDLE);
        float *channels[WK_BUNDLE] = {0};
        for (int part = 0; part < width; part++) {
            channels[part] = wk_channel(tile, first + part);
        }
        fetch_range(&read, 0, WK_VOXELS);
        unpack(work->reading.fetched, width, channels);
    }
    clear_closed_voxels(step, tile);
}
