/* Every pass: its name, the type of its job, and the file that a device compiles it from. */
#ifndef WK_PASSES_PASSES_H
#define WK_PASSES_PASSES_H

#define WK_DEVICE_CREW 128 /* threads in a work-group */

/* For passes over many small things, an item is a batch of them. */
#define WK_BATCH 256

static inline int wk_batches(int count)
{
    return (count + WK_BATCH - 1) / WK_BATCH;
}

/* clang-format off */
#define WK_EACH_PASS(BOTH, CPU, DEVICE) \
    DEVICE(locate_pools,      wk_copying,   "gpu/memory.cl") \
    DEVICE(copy_words,        wk_copying,   "gpu/memory.cl") \
    BOTH(sum_spans,           wk_adding,    "passes/adding.c") \
    BOTH(add_up,              wk_adding,    "passes/adding.c") \
    DEVICE(count_digits,      wk_sorting,   "gpu/sorting.cl") \
    DEVICE(place_digits,      wk_sorting,   "gpu/sorting.cl") \
    /* The fire's tiles */ \
    DEVICE(bound_feeds,       wk_retiling,  "gpu/tiles.cl") \
    DEVICE(want_around_gas,   wk_retiling,  "gpu/tiles.cl") \
    DEVICE(want_claimed,      wk_retiling,  "gpu/tiles.cl") \
    DEVICE(age_tiles,         wk_retiling,  "gpu/tiles.cl") \
    DEVICE(count_tiles,       wk_retiling,  "gpu/tiles.cl") \
    DEVICE(list_free_slots,   wk_retiling,  "gpu/tiles.cl") \
    DEVICE(place_tiles,       wk_retiling,  "gpu/tiles.cl") \
    DEVICE(link_tiles,        wk_retiling,  "gpu/tiles.cl") \
    DEVICE(mark_level,        wk_retiling,  "gpu/tiles.cl") \
    DEVICE(link_level,        wk_retiling,  "gpu/tiles.cl") \
    DEVICE(want_parcels,      wk_shipment,  "gpu/tiles.cl") \
    DEVICE(pack_parcel,       wk_shipment,  "gpu/tiles.cl") \
    DEVICE(unpack_parcel,     wk_shipment,  "gpu/tiles.cl") \
    BOTH(take_census,         wk_step,      "passes/census.c") \
    /* The gas */ \
    BOTH(feed_gas,            wk_step,      "passes/feeding.c") \
    BOTH(hold_gas,            wk_step,      "passes/burn.c")      /* solids and sources */ \
    BOTH(burn_gas,            wk_step,      "passes/burn.c")      /* burning, cooling and fading */ \
    BOTH(release_fuel,        wk_venting,   "passes/vents.c") \
    BOTH(sum_fuel,            wk_venting,   "passes/vents.c") \
    BOTH(spread,              wk_spread,    "passes/flow.c") \
    BOTH(curl,                wk_step,      "passes/flow.c") \
    BOTH(push,                wk_step,      "passes/flow.c")      /* buoyancy, confinement, turbulence, placed forces */ \
    BOTH(find_faces,          wk_step,      "passes/pressure.c")  /* their velocity and weight */ \
    BOTH(assemble,            wk_step,      "passes/pressure.c")  /* sums the squares of right side and residual */ \
    BOTH(forget_pressure,     wk_step,      "passes/pressure.c")  /* when the last is a worse guess than none */ \
    BOTH(project,             wk_step,      "passes/pressure.c")  /* each face's velocity, less the pressure's slope */ \
    BOTH(flood_tiles,         wk_flooding,  "passes/pockets.c") \
    BOTH(balance_pockets,     wk_flooding,  "passes/pockets.c") \
    BOTH(coarsen,             wk_sweep,     "passes/multigrid.c") /* a level's couplings and leaks from the finer */ \
    BOTH(sum_diagonal,        wk_sweep,     "passes/multigrid.c") \
    BOTH(relax,               wk_sweep,     "passes/multigrid.c") /* one sweep; sums the result times the residual */ \
    BOTH(restrict_residual,   wk_sweep,     "passes/multigrid.c") \
    BOTH(solve_coarsest,      wk_sweep,     "passes/multigrid.c") \
    BOTH(prolong,             wk_sweep,     "passes/multigrid.c") \
    BOTH(turn_search,         wk_sweep,     "passes/multigrid.c") /* sums what it adds to the curvature */ \
    BOTH(descend,             wk_sweep,     "passes/multigrid.c") /* sums the new residual's square */ \
    BOTH(total,               wk_sweep,     "passes/multigrid.c") \
    BOTH(bundle,              wk_step,      "gpu/advect.cl")      /* centres the velocity, and packs what is carried */ \
    BOTH(advect,              wk_step,      "gpu/advect.cl") \
    /* Particles */ \
    BOTH(shift_births,        wk_packing,   "passes/history.c") \
    BOTH(weigh_tiles,         wk_weighing,  "passes/history.c") \
    BOTH(count_feeds,         wk_tracing,   "passes/history.c") \
    BOTH(list_feeds,          wk_tracing,   "passes/history.c") \
    DEVICE(count_litters,     wk_delivery,  "gpu/births.cl") \
    DEVICE(deliver,           wk_delivery,  "gpu/births.cl") \
    BOTH(jump_particles,      wk_jump,      "passes/history.c") \
    CPU(retrace_blocks,       wk_retracing, "") \
    DEVICE(retrace_parents,   wk_retracing, "gpu/move.cl") \
    CPU(move_particles,       wk_stride,    "") \
    DEVICE(stream_particles,  wk_stride,    "gpu/move.cl") \
    DEVICE(travel_particles,  wk_stride,    "gpu/move.cl") \
    DEVICE(head_blocks,       wk_packing,   "gpu/swarm.cl") \
    DEVICE(count_living,      wk_packing,   "gpu/swarm.cl") \
    DEVICE(copy_living,       wk_packing,   "gpu/swarm.cl") \
    BOTH(portray,             wk_sitting,   "passes/portray.c") \
    /* Light */ \
    BOTH(measure_casters,     wk_shading,   "passes/casting.c") \
    BOTH(spread_shade,        wk_shading,   "passes/casting.c") \
    BOTH(key_strands,         wk_linking,   "passes/casting.c") \
    BOTH(link_strands,        wk_linking,   "passes/casting.c") \
    BOTH(choose_bricks,       wk_bricking,  "passes/layout.c") \
    BOTH(list_bricks,         wk_bricking,  "passes/layout.c") \
    BOTH(index_bricks,        wk_bricking,  "passes/layout.c") \
    BOTH(fill_brick,          wk_shot,      "passes/bricks.c") \
    BOTH(sweep_brick,         wk_shot,      "passes/shutter.c") \
    BOTH(find_swept_density,  wk_shot,      "passes/shutter.c") \
    BOTH(map_shadows,         wk_shadowing, "passes/shadow_maps.c") \
    BOTH(light_by_lamps,      wk_shot,      "passes/bricks.c") \
    BOTH(light_by_sky,        wk_shot,      "passes/bricks.c") \
    BOTH(find_walls,          wk_shot,      "passes/bricks.c") \
    BOTH(add_fluence,         wk_shot,      "passes/bricks.c") \
    BOTH(survey_brick,        wk_sending,   "passes/senders.c") \
    BOTH(send_from_brick,     wk_sending,   "passes/senders.c") \
    BOTH(weigh_glow,          wk_sending,   "passes/senders.c") \
    BOTH(send_glow,           wk_sending,   "passes/senders.c") \
    BOTH(send_from_lamps,     wk_sending,   "passes/senders.c") \
    BOTH(fly_photons,         wk_volley,    "passes/fly.c") \
    BOTH(measure_spread,      wk_volley,    "passes/ranks.c") \
    BOTH(count_legs,          wk_volley,    "passes/ranks.c") \
    BOTH(close_ranks,         wk_volley,    "passes/ranks.c") \
    BOTH(weigh_cells,         wk_smoothing, "passes/smoothing.c") \
    BOTH(blur_lines,          wk_smoothing, "passes/smoothing.c") \
    BOTH(settle_cells,        wk_smoothing, "passes/smoothing.c") \
    BOTH(key_photons,         wk_building,  "passes/clustering.c") \
    BOTH(key_photons_again,   wk_building,  "passes/clustering.c") \
    BOTH(branch_out,          wk_building,  "passes/clustering.c") \
    BOTH(sum_leaves,          wk_building,  "passes/clustering.c") \
    BOTH(join_leaves,         wk_building,  "passes/clustering.c") \
    BOTH(set_reaches,         wk_building,  "passes/clustering.c") \
    /* The picture */ \
    CPU(gather_cylinders,     wk_cylinders, "") \
    BOTH(gather_square,       wk_gathering, "passes/gather.c") \
    BOTH(trace_patch,         wk_shot,      "passes/march.c") \
    BOTH(smooth_patch,        wk_shot,      "passes/march.c")     /* more rays for the pixels on solids' edges */ \
    BOTH(add_subframe,        wk_averaging, "passes/shutter.c") \
    BOTH(trace_motion,        wk_shot,      "passes/motion.c") \
    BOTH(light_particles,     wk_lighting,  "passes/particle_light.c") \
    BOTH(simplify_ribbons,    wk_outlining, "passes/outlines.c") \
    BOTH(outline_particles,   wk_outlining, "passes/outlines.c") \
    DEVICE(key_figures,       wk_filing,    "gpu/filing.cl") \
    DEVICE(count_bins,        wk_filing,    "gpu/filing.cl") \
    DEVICE(pair_bins,         wk_filing,    "gpu/filing.cl") \
    DEVICE(list_bins,         wk_filing,    "gpu/filing.cl") \
    BOTH(draw_figures,        wk_drawing,   "gpu/figures.cl") \
    DEVICE(scatter_dots,      wk_dotting,   "gpu/figures.cl") \
    CPU(project_dots,         wk_dotting,   "") \
    CPU(draw_dots,            wk_dotting,   "") \
    BOTH(shrink_picture,      wk_blooming,  "passes/bloom.c") \
    BOTH(halve_halo,          wk_blooming,  "passes/bloom.c") \
    BOTH(add_doubled_halo,    wk_blooming,  "passes/bloom.c") \
    BOTH(develop,             wk_shot,      "gpu/develop.cl")
/* clang-format on */

#define WK_NO_PASS(name, job, file)
#define WK_NUMBERED(name, job, file) WK_PASS_##name,
typedef enum wk_pass { WK_EACH_PASS(WK_NUMBERED, WK_NUMBERED, WK_NUMBERED) WK_PASS_COUNT } wk_pass;
#undef WK_NUMBERED

#endif
