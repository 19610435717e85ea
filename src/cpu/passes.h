/* The loops around the kernels. Every other file in this folder is compiled once for each instruction set, and an
 * effect picks one table of them. */
#ifndef WK_CPU_PASSES_H
#define WK_CPU_PASSES_H

#include "base/pool.h"

/* clang-format off */
#define WK_EACH_PASS(PASS) \
    /* These take a wk_step. */ \
    PASS(hold_gas)       /* solids and sources */ \
    PASS(burn_gas)       /* burning, cooling and fading */ \
    PASS(react)          /* both at once */ \
    PASS(curl) \
    PASS(push)           /* buoyancy, vorticity confinement, turbulence and placed forces */ \
    PASS(assemble)       /* the pressure equation; sums the squares of its right-hand side and of its residual */ \
    PASS(project)        /* the velocity through each face, less the pressure's gradient */ \
    PASS(bundle)         /* velocity back to the centres, and the carried channels packed for advection */ \
    PASS(advect) \
    /* This takes a wk_spread. */ \
    PASS(spread) \
    /* These take a wk_sweep. */ \
    PASS(coarsen)        /* a level's couplings and leaks from those of the finer one */ \
    PASS(sum_diagonal) \
    PASS(relax)          /* one sweep; sums the result times the residual */ \
    PASS(restrict_residual) \
    PASS(prolong) \
    PASS(turn_search)    /* sums the new search direction times its image */ \
    PASS(descend)        /* sums the new residual's square */ \
    /* This takes a wk_stride, and the next a wk_sitting. An item is a block of particles. */ \
    PASS(move_particles) \
    PASS(portray) \
    /* These take a wk_dotting. */ \
    PASS(project_dots)   /* an item is a block of particles */ \
    PASS(draw_dots)      /* an item is a band of rows */ \
    /* This takes a wk_lighting. */ \
    PASS(light_particles) \
    /* This takes a wk_drawing. */ \
    PASS(draw_figures)   /* an item is a bin of pixels */ \
    /* This takes a wk_volley, and the next a wk_cylinders. */ \
    PASS(fly_photons) \
    PASS(gather_cylinders) /* an item is a row of pixels */ \
    /* These take a wk_shot. */ \
    PASS(fill_brick)     /* an item is a brick */ \
    PASS(light_brick) \
    PASS(add_fluence) \
    PASS(find_walls)     /* an item is a layer of the fluence's cells */ \
    PASS(gather_square)  /* an item is a square of pixels */ \
    PASS(trace_patch)    /* an item is a patch of pixels */ \
    PASS(smooth_patch)   /* traces the pixels on solids' edges again, with more rays */ \
    PASS(trace_motion)   /* an item is a row of pixels */ \
    PASS(develop)        /* an item is a row of pixels */
/* clang-format on */

typedef struct wk_passes {
#define WK_MEMBER(name) wk_task *name;
    WK_EACH_PASS(WK_MEMBER)
#undef WK_MEMBER
} wk_passes;

const wk_passes *wk_passes_for(wick_isa isa);

#ifdef WK_ISA
#define WK_JOINED(name, isa) wk_##name##_##isa
#define WK_WITH_ISA(name, isa) WK_JOINED(name, isa)
#define WK_PASS(name) WK_WITH_ISA(name, WK_ISA)
#define WK_DECLARE(name) wk_task WK_PASS(name);
WK_EACH_PASS(WK_DECLARE)
#undef WK_DECLARE
#endif

#endif
