/* The parts of a step. Those that return false have run out of memory. */
#ifndef WK_FLUID_STAGES_H
#define WK_FLUID_STAGES_H

#include "fluid/fire.h"

/* How far the scene's largest flame is one that does not puff. One candle burns steadily, and three that are tied
 * together do not (Kitahata and others 2009); these characteristic diameters lie between the two. */
static inline double wk_steady_share(const wick_scene *scene)
{
    const double steady = 0.026;
    const double puffing = 0.033;
    return wk_has_real_flames(scene) ? wk_clamp((puffing - scene->flame_diameter) / (puffing - steady), 0, 1) : 0;
}

typedef struct wk_resolution {
    double voxel_size;
    int level;
    int scale; /* from the fine voxels to the flow's; 1 if there are no two */
    bool is_passive;
} wk_resolution;

/* conditions.c: the scene's values for the step from `time`, into fire->step. */
void wk_set_constants(wk_fire *fire, const wk_resolution *resolution);
void wk_set_conditions(wk_fire *fire, double time, double dt);

/* Confinement is explicit: a step that adds much more than this share of a swirl outruns advection's damping. */
#define WK_MOST_CONFINEMENT 0.6

static inline double wk_voxel_volume(const wk_fire *fire)
{
    return fire->voxel_size * fire->voxel_size * fire->voxel_size;
}

/* refinement/tables.c: for the fine voxels' kernels. */
void wk_weigh_prolongation(wk_step_tables *tables, int scale);
void wk_choose_eddies(wk_step_tables *tables, int scale, uint32_t seed);

/* fire.c: set `summary`. */
void wk_summarize_tiles(wk_fire *fire);
void wk_summarize_levels(wk_fire *fire); /* its own tiles and its flow's, with one wait */

/* time_step.c: the next steps from `time`, all of one length, on the way to `to`. */
typedef struct wk_steps {
    double end;
    int count;
} wk_steps;

wk_steps wk_plan_steps(const wk_fire *fire, double time, double to);

/* floor.c: takes away a floor that the scene does not ask for, once something that feeds the fire lies under it. */
void wk_open_floor(wk_fire *fire, double time, double dt);

/* sources.c: the sources that act in the step, with their poses along the paths that they sweep. */
wick_status wk_place_sources(wk_fire *fire, double time, double dt, wick_error *error);

bool wk_source_acts(const wk_fire *fire, const wk_source *source, double time, double seconds);
wk_shape wk_source_pose(const wk_fire *fire, const wk_source *source, double time);
wk_emitter wk_emitter_of(const wk_fire *fire, const wk_source *source, double time); /* with no poses */

/* How many steps keep jets from leaving their source in slices, and sweeps within their limit; and how many keep the
 * wind from taking it in beads. */
double wk_steps_for_sources(const wk_fire *fire, double time, double seconds);
double wk_steps_for_wind(const wk_fire *fire, double time, double seconds);

/* real_fuel.c: how far a burst's spray has come; how fast a source's fuel leaves it; and what it gives in a step. */
double wk_spray_radius(const wk_source *source, double time);
double wk_exit_speed(const wk_fire *fire, const wk_source *source, const wk_shape *pose, double time);
void wk_set_real_fuels(const wk_fire *fire, const wk_source *source, const wk_shape *pose, double from, double to,
                       wk_emitter *emitter);

/* plume.c: sets the step's box, beyond which faint gas is let go. */
void wk_bound_plume(wk_fire *fire, double time, double dt);

/* Whether nothing ever gives that real fuel off unlit. Then its flame cannot be left behind, however fast it comes. */
bool wk_always_lit(const wick_scene *scene, int fuel);

/* bodies.c: solids and placed forces; and how many steps keep solids from jumping over gas. */
bool wk_place_bodies(wk_fire *fire, double time, double dt);
double wk_steps_for_solids(const wk_fire *fire, double time, double seconds);

/* directed.c. The first tells whether a key of the fire's has a mask, and so is left to the next two. */
bool wk_is_masked(const wk_fire *fire, int kind);
void wk_apply_directed_forces(wk_fire *flow);
void wk_fade_under_masks(wk_fire *fire);

/* What sources and particles do that most fires have no need of. The first comes before the gas burns, and the others
 * after. */
void wk_boil_water(wk_fire *fire);
void wk_blow_gas(wk_fire *fire);
void wk_push_gas(wk_fire *flow);

/* spatial_hash.c: after both. */
bool wk_hash_bodies(wk_fire *fire);

/* pyrolysis.c: gives the sources that start in this step their solid fuel; turns what is hot into gas; and sets
 * `solid_fuel`. */
bool wk_stock_solid_fuel(wk_fire *fire, double time, double dt);
void wk_release_solid_fuel(wk_fire *fire, double time, double dt);
void wk_weigh_solid_fuel(wk_fire *fire);

/* tiling/requests.c: adds the tiles that the step needs, and retires those that have long been needless. */
bool wk_retile(wk_fire *fire);

/* Adds the host's tiles that a request needs within a box. Given a tally, it only counts them. */
bool wk_grow_near_shape(wk_fire *fire, const wk_tile_request *request, wk_tile_box tiles, double *tally);

/* What the CPU and a device each do their own way. */
typedef struct wk_tiling {
    bool (*retile)(wk_fire *fire, int request_count);
    bool (*tile_levels)(wk_fire *fire);
    bool (*fetch)(wk_fire *fire); /* into `grid` */
    bool (*send)(wk_fire *fire);
    int vent_items;        /* among which the vents' voxels are shared out */
    bool floods_in_rounds; /* over all tiles at once, before one item ends the flood fill */
} wk_tiling;

extern const wk_tiling wk_cpu_tiling, wk_device_tiling;

/* tiling/transfer_device.c */
bool wk_fetch_tiles(wk_fire *fire);
bool wk_send_tiles(wk_fire *fire);

/* tiling/tiling_device.c: replaces the device's tiles with packets that it has, which lie within a box. */
struct wk_tile_transfer_args;
bool wk_unpack_tiles(wk_fire *fire, const struct wk_tile_transfer_args *args, wk_tile_box box);

static inline const wk_tiling *wk_tiling_of(const wk_fire *fire)
{
    return fire->machine->backend->kind == WK_CPU ? &wk_cpu_tiling : &wk_device_tiling;
}

#define WK_LEVELS_WITHIN_A_TILE 2 /* 8^3 to 2^3 */

static inline const wk_grid *wk_level_at(const wk_fire *fire, int level)
{
    return level == 0 ? fire->step.grid : &fire->levels[level - 1];
}

/* pressure/solver.c */
bool wk_solve_pressure(wk_fire *fire);

#endif
