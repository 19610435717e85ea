/* Advection of a fine tile's scalars. Where there is no fine tile to read, the flow's voxels are repeated. */
#include "fluid/advection/taps.h"
#include "fluid/refinement/packing.h"
#include "fluid/refinement/traces.h"

/* At a fine voxel. */
WK_INLINE float4 read_flow(const wk_step *step, int first, int x, int y, int z)
{
    const wk_parent_tile parent = wk_parent_at(step->other, step->refinement, x >> 3, y >> 3, z >> 3);
    const int voxel = wk_parent_voxel(&parent, wk_voxel(x & 7, y & 7, z & 7));
    float4 values = 0;
    UNROLLED
    for (int part = 0; part < 4; part++) {
        values[part] = wk_channel(parent.tile, min(WK_SOOT + first + part, step->layout.carried_end - 1))[voxel];
    }
    return values;
}

WK_INLINE float4 read_voxel(const wk_step *step, int first, int slot, int x, int y, int z)
{
    if (slot == 0) {
        return read_flow(step, first, x, y, z);
    }
    const wk_tile *source = wk_tile_at(step->grid, slot);
    GLOBAL const ushort4 *numbers = (GLOBAL const ushort4 *)packed_bundle(&step->layout, source, first / WK_BUNDLE);
    return convert_float4(
               numbers[(wk_voxel(x & 7, y & 7, z & 7) * step->layout.packed_width + first % WK_BUNDLE) / 4]) *
           vload4(0, wk_tile_info_of(source)->units + first);
}

typedef SHARED struct fine_workspace {
    struct prolongation_space prolonging;
    float velocity[3 * WK_VOXELS];
} fine_workspace;

WK_KERNEL_WITH(advect_fine, wk_step, step, fine_workspace)
{
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    follow_flow(step, tile, &work->prolonging, work->velocity);
    ROLLED
    EACH_VECTOR (i) {
        float ends[3];
        advect_voxel(step, tile, i,
                     make3(work->velocity[i], work->velocity[WK_VOXELS + i], work->velocity[2 * WK_VOXELS + i]), 3,
                     ends);
    }
    clear_closed_voxels(step, tile);
}
