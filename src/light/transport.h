/* Light transport: what the lamps, the sky and the fire give to one frame's smoke, solids and particles. */
#ifndef WK_LIGHT_TRANSPORT_H
#define WK_LIGHT_TRANSPORT_H

#include "light/kernel_list.h"
#include "light/media/gas.h"
#include "light/photons/args.h"
#include "light/photons/photons.h"
#include "particles/draw_list.h"

#define WK_RESULTS 8

/* What is kept for the medium of one gas. */
typedef struct wk_medium_store {
    wk_buffer glow, bricks, nodes, blocks, pages, leaps, sweep, coarse, billows, drifts, folds, waves;
    double glow_of[2]; /* the brightness and contrast that `glow` holds */
    float glow_from_k;
    double power; /* of its glow, if there are several media */
} wk_medium_store;

/* A particle that is drawn as a solid. */
typedef struct wk_piece {
    const wk_system *system;
    wick_particle particle;
    uint32_t seed;
} wk_piece;

/* So many seconds after the frame's time. */
wk_surface wk_surface_of_piece(const wk_piece *piece, double time, double seconds);

/* Starts zeroed. Nothing that it keeps from one frame changes the next. */
typedef struct wk_transport {
    const wick_scene *scene;
    wk_machine *machine;
    wk_world *world;
    wk_vector origin;  /* in the world; all places in `world` count from here */
    double shutter;    /* seconds */
    double time;       /* the frame's */
    bool sweeps;       /* whether rays are to follow the media while the shutter is open */
    bool keeps_motion; /* of the media, for that layer */
    bool has_blackbody;
    float blackbody[WK_GLOW_ENTRIES + 1][3];

    const wk_gas *gases;
    int store_count;
    int medium_count;        /* those of the gases that have anything to show */
    wk_buffer stores, media; /* one for each gas, and one for each of those */
    wk_buffer lamps, surfaces, bvh, bvh_work, shadow_maps, opacity;
    wk_buffer offsets, results; /* for any kernel: prefix sums, and the few doubles that the host reads */
    wk_buffer debris;           /* wk_piece */
    int debris_count;
    wk_photon_store photons;
    wk_draw_list draw_list;
} wk_transport;

/* The functions here that return a bool give false for want of memory. */
bool wk_transport_start(wk_transport *light, const wick_scene *scene, wk_machine *machine, wk_world *world);
void wk_transport_free(wk_transport *light);

/* solids/debris.c. The first copies the frame's, once its time and origin are set. The second makes them surfaces,
 * which follow those of the scene's solids. */
bool wk_gather_debris(wk_transport *light, const wk_particles *particles);
void wk_pose_debris(const wk_transport *light, double time, wk_surface *surfaces);

/* Puts the lamps and the solids where they are at that time. The lamps may keep their shadow maps. */
bool wk_pose_world(wk_transport *light, double time, bool keeps_maps);

/* The world is posed, and has its camera. The gases are as many in every frame, and must last while it is drawn. */
wick_status wk_transport_light(wk_transport *light, const wk_gas *gases, int gas_count, const wk_particles *particles,
                               wick_error *error);

wick_status wk_too_many_to_draw(const wk_particles *particles, wick_error *error);
wick_status wk_too_many_photons(wick_error *error);

/* medium.c */
wick_status wk_fill_media(wk_transport *light, int gas_count, wick_error *error);
void wk_select_medium(wk_transport *light, int index);
wk_box wk_box_of_medium(const wk_medium *medium);

static inline wk_medium *wk_medium_at(const wk_transport *light, int index)
{
    return (wk_medium *)light->media.data + index;
}

/* For the current medium, once its bricks are filled. */
bool wk_lay_out_sweep(wk_transport *light, const wk_gas *gas, wk_buffer *memory);

bool wk_make_opacity_grid(wk_transport *light, const wk_particles *particles);
bool wk_build_solid_bvh(wk_transport *light);
bool wk_map_shadows(wk_transport *light);

static inline bool wk_has_photons(const wick_scene *scene)
{
    return scene->render.lighting == WK_PHOTONS && scene->render.photons.count > 0;
}

/* media/billows.c: gives the current medium its billows, if its gas has any. False for want of memory. */
bool wk_add_billows(wk_transport *light, const wk_gas *gas, wk_medium_store *store);

/* sheet/folds.c: the same for its sheet's folds. The first comes before its bricks are filled. */
void wk_choose_folds(wk_transport *light, const wk_gas *gas);
bool wk_add_folds(wk_transport *light, const wk_gas *gas, wk_medium_store *store);

#define WK_THIN_DEPTH 0.03 /* of a voxel */

/* Whether light may take it in long steps, and rays may be few. */
static inline bool wk_has_thin_smoke(const wick_scene *scene)
{
    return scene->voxel_depth * scene->render.quality < WK_THIN_DEPTH && scene->volumes.count == 0 &&
           scene->render.gather == WK_MARCH;
}

static inline double wk_photon_radius(const wick_scene *scene)
{
    return scene->render.photons.radius > 0 ? scene->render.photons.radius : 2 * scene->fire.voxel_size;
}

bool wk_map_photons(wk_transport *light, const wk_particles *particles);    /* photons.c */
bool wk_emit_from_fire(wk_transport *light, const wk_particles *particles); /* emission.c */
bool wk_emit_from_lamps(wk_transport *light);
bool wk_sum_media_power(wk_transport *light);         /* before the fire's photons are emitted from several */
bool wk_make_clusters(wk_transport *light, int kind); /* maps.c */
bool wk_bin_for_cylinder(wk_transport *light);        /* cylinder.c */

/* emission.c too: the `near` of wk_clusters, for some new photons. */
float wk_near_distance(const wk_transport *light, wk_photon *photons, int count, float voxel_size);

/* maps.c too: before the photons are traced, and after. */
bool wk_lay_out_fluence(wk_transport *light);
bool wk_estimate_fluence(wk_transport *light);

#endif
