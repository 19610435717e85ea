/* The least that each streaming pass must read and write: every channel that it uses, once. Tiles whose couplings are
 * all 1 read less than this in the solver, and tiles with no gas less in `curl`, `push` and the burning. */
#include "gpu/jobs.h"
#include "passes/birth_jobs.h"
#include "passes/figure_jobs.h"
#include "passes/tile_jobs.h"

static double channels_of_tile(wk_pass pass, const void *job)
{
    const bool of_step =
        pass == WK_PASS_hold_gas || pass == WK_PASS_burn_gas || pass == WK_PASS_bundle || pass == WK_PASS_advect;
    const wk_step *step = job;
    const int scalars = of_step ? WK_FUEL + step->layout.fuels - WK_SOOT : 0;
    const int burning = 2 * scalars + 3 + (of_step && step->layout.tint != 0 ? 3 : 0);
    switch (pass) {
    case WK_PASS_hold_gas:
        return 1 + (step->has_vents ? 0 : burning);
    case WK_PASS_burn_gas:
        return 1 + burning;
    case WK_PASS_bundle:
    case WK_PASS_advect:
        return 3 + scalars + WK_BUNDLE * step->layout.bundles;
    case WK_PASS_spread:
        return 1 + 2 * ((const wk_spread *)job)->count;
    case WK_PASS_curl:
    case WK_PASS_relax:
    case WK_PASS_forget_pressure:
    case WK_PASS_turn_search:
        return 7;
    case WK_PASS_push:
        return 13;
    case WK_PASS_assemble:
        return 14;
    case WK_PASS_find_faces:
        return 11;
    case WK_PASS_project:
    case WK_PASS_descend:
        return 10;
    case WK_PASS_restrict_residual:
        return 6 + 3.0 / 8;
    case WK_PASS_prolong:
        return 3 + 1.0 / 8;
    default:
        return 0;
    }
}

double wk_least_traffic(wk_pass pass, const void *job, int count)
{
    const wk_shot *shot = job;
    switch (pass) {
    case WK_PASS_stream_particles:
        return (double)(*((const wk_stride *)job)->swarms)->count * (WK_ID + WK_BIRTH) * sizeof(float);
    case WK_PASS_copy_living:
        return (double)((const wk_packing *)job)->swarm->count * 2 * ((const wk_packing *)job)->swarm->channels.count *
               sizeof(float);
    case WK_PASS_fill_brick:
        return (double)count * (2 * WK_VOXELS + WK_TINT * WK_BRICK_PITCH) * sizeof(float);
    case WK_PASS_develop:
        return (double)count * shot->width * (8 * sizeof(float) + 4);
    default:
        return (double)count * WK_VOXELS * sizeof(float) * channels_of_tile(pass, job);
    }
}
