#include "compute/kernel_info.h"

#include "effect/kernels/kernel_list.h"
#include "fluid/tiling/args.h"
#include "light/photons/args.h"
#include "particles/birth/args.h"
#include "render/batches/args.h"
#include "render/raster/args.h"

#define INFO(name, args, file) {#name, file, args##_type},
const wk_kernel_info wk_kernel_infos[] = {WK_EACH_KERNEL(INFO, INFO, INFO)};
const int wk_kernel_count = WK_COUNT(wk_kernel_infos);

/* The general forms of births and of the particles' motion would spill. Each has a lean form for the usual cases. */
bool wk_has_few_registers(wk_kernel id)
{
    const char *file = wk_kernel_infos[id].file;
    return id < WK_KERNEL_evaluate_particles && strcmp(file, wk_kernel_infos[WK_KERNEL_spawn].file) != 0 &&
           strcmp(file, wk_kernel_infos[WK_KERNEL_integrate_particles].file) != 0;
}

/* The least that a streaming kernel must read and write: every channel that it uses, once. Tiles whose couplings are
 * all 1 read less than this in the solver, and tiles with no gas less in `curl`, `apply_forces` and the burning. */
static double channels_of_tile(wk_kernel id, const void *args)
{
    const bool of_step = wk_kernel_infos[id].args == wk_kernel_infos[WK_KERNEL_advect].args;
    const wk_step *step = args;
    const wk_multigrid_args *sweep = args;
    const int scalars = of_step ? wk_scalar_count(&step->layout) : 0;
    const int burning = 2 * scalars + 3 + (of_step && step->layout.tint != 0 ? 3 : 0);
    switch (id) {
    case WK_KERNEL_apply_sources:
        return 1 + (step->has_vents ? 0 : burning);
    case WK_KERNEL_burn_gas:
        return 1 + burning;
    case WK_KERNEL_bundle:
    case WK_KERNEL_advect:
        return 3 + scalars + WK_BUNDLE * step->layout.bundles;
    case WK_KERNEL_burn_mixed:
        return 4 + 2 * scalars;
    case WK_KERNEL_conserve:
        return 2 * scalars;
    case WK_KERNEL_match_flow:
        return scalars;
    case WK_KERNEL_restrict_gas:
    case WK_KERNEL_advect_fine:
        return scalars + step->layout.bundles * step->layout.packed_width / 2.0;
    case WK_KERNEL_start_from_flow:
        return 2;
    case WK_KERNEL_find_strain:
    case WK_KERNEL_find_eddies:
        return 5;
    case WK_KERNEL_diffuse:
        return 1 + 2 * ((const wk_diffusion_args *)args)->count;
    case WK_KERNEL_trace_flow:
    case WK_KERNEL_curl:
    case WK_KERNEL_clear_pressure:
    case WK_KERNEL_update_direction:
        return 7;
    case WK_KERNEL_apply_forces:
        return 13;
    case WK_KERNEL_assemble:
        return 14;
    case WK_KERNEL_find_faces:
        return 11;
    case WK_KERNEL_project:
    case WK_KERNEL_update_solution:
        return 10;
    case WK_KERNEL_relax:
        return sweep->surplus ? 0 : 7;
    case WK_KERNEL_restrict_residual:
        return sweep->surplus ? 0 : 6 + 3.0 / 8;
    case WK_KERNEL_prolong:
        return sweep->surplus ? 0 : 3 + 1.0 / 8;
    default:
        return 0;
    }
}

double wk_least_traffic(wk_kernel id, const void *args, int count)
{
    const wk_film *film = args;
    switch (id) {
    case WK_KERNEL_stream_particles:
        return (double)((const wk_motion_args *)args)->storage->count * (WK_ID + WK_BIRTH) * sizeof(float);
    case WK_KERNEL_copy_living:
        return (double)((const wk_compaction_args *)args)->storage->count * 2 *
               ((const wk_compaction_args *)args)->storage->channels.count * sizeof(float);
    case WK_KERNEL_fill_brick:
        return (double)count * (2 * WK_VOXELS + WK_TINT * WK_BRICK_PITCH) * sizeof(float);
    case WK_KERNEL_tone_map:
        return (double)count * film->width * (8 * sizeof(float) + 4);
    default:
        return (double)count * WK_VOXELS * sizeof(float) * channels_of_tile(id, args);
    }
}
