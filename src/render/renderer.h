/* Turns one frame of an effect into a picture. Nothing that it keeps from one frame changes the next. */
#ifndef WK_RENDER_RENDERER_H
#define WK_RENDER_RENDERER_H

#include "passes/figure_jobs.h"
#include "passes/photon_jobs.h"
#include "render/camera.h"
#include "render/cast.h"
#include "render/gas.h"
#include "render/photons.h"

#define WK_ANSWERS 8

/* What is kept for the medium of one gas. */
typedef struct wk_medium_store {
    wk_buffer glow, bricks, nodes, blocks, pages, sweep;
    double glow_of[2]; /* the brightness and contrast that `glow` holds */
    float glow_from_k;
    double power; /* of its glow, if there are several media */
} wk_medium_store;

typedef struct wk_renderer {
    const wick_scene *scene;
    wk_machine *machine;
    wk_box subject;
    wk_vector origin; /* in the world; all places in the shot count from here */
    double shutter;   /* seconds */
    double time;      /* the frame's */
    bool has_blackbody;
    float blackbody[WK_GLOW_ENTRIES + 1][3];

    const wk_gas *gases;
    int store_count;
    int medium_count;        /* those of the gases that have anything to show */
    wk_buffer stores, media; /* one for each gas, and one for each of those */
    wk_buffer subframe_sums[WK_DEPTH_LAYER + 2];

    wk_shot shot;
    wick_picture picture;
    wick_layer layers[WK_LAYER_KINDS];
    wk_buffer lamps, surfaces;
    wk_buffer bvh, bvh_work, shadow_maps;
    wk_buffer linear, display, faces, plate, halo, layer_values[WK_LAYER_KINDS];

    wk_buffer places, answers; /* for any stage: running sums, and the few doubles that the host reads */
    bool display_only;
    bool has_plate;
    int plate_number;

    wk_photon_store photons;

    wk_cast cast;
    wk_texture puffs; /* made when first needed */
    wk_buffer distances, edges, shade, received, figures, bin_starts, binned, pairs, dots, puff_memory;
} wk_renderer;

/* The renderer starts zeroed, and may be freed so. */
wick_status wk_renderer_start(wk_renderer *renderer, const wick_scene *scene, wk_machine *machine, wick_error *error);
void wk_renderer_free(wk_renderer *renderer);

/* The two halves of making a picture: light in the voxels, then rays from the camera and the particles among them.
 * The gases are as many in every frame, and must last through both. */
wick_status wk_light_frame(wk_renderer *renderer, const wk_gas *gases, int gas_count, const wk_particles *particles,
                           double time, wick_error *error);
wick_status wk_draw_frame(wk_renderer *renderer, const wk_particles *particles, wick_error *error);

/* Puts the camera, the lamps and the solids where they are at that time. The lamps may keep their shadow maps.
 * False for want of memory. */
bool wk_set_stage(wk_renderer *renderer, double time, bool keeps_maps);

/* medium.c */
wick_status wk_fill_media(wk_renderer *renderer, int gas_count, wick_error *error);
void wk_free_media(wk_renderer *renderer);
void wk_focus_on(wk_renderer *renderer, int index);
wk_box wk_box_of_medium(const wk_medium *medium);

static inline wk_medium *wk_medium_at(const wk_renderer *renderer, int index)
{
    return (wk_medium *)renderer->media.data + index;
}

/* shutter.c. The first is for the medium in focus, once its bricks are filled. The second gives the number of
 * subframes, and each is traced between the last two. False is for want of memory. */
bool wk_lay_out_sweep(wk_renderer *renderer, const wk_gas *gas, wk_buffer *memory);
int wk_plan_subframes(wk_renderer *renderer);
bool wk_open_subframe(wk_renderer *renderer, int turn, int count);
bool wk_close_subframe(wk_renderer *renderer, int turn, int count);

/* These return false for want of memory. */
bool wk_make_shade(wk_renderer *renderer, const wk_particles *particles);     /* shade.c */
bool wk_build_solid_bvh(wk_renderer *renderer);                               /* solid_bvh.c */
bool wk_map_shadows(wk_renderer *renderer);                                   /* shadow_maps.c */
bool wk_make_puffs(wk_renderer *renderer);                                    /* puffs.c */
bool wk_draw_particles(wk_renderer *renderer, const wk_particles *particles); /* drawing.c */

static inline bool wk_has_photons(const wick_scene *scene)
{
    return scene->render.lighting == WK_PHOTONS && scene->render.photons.count > 0;
}

/* photons.c: the side of the voxels that photons are stored by, and `photons.radius`. */
float wk_photon_voxel(const wick_scene *scene);
double wk_photon_radius(const wick_scene *scene);

/* These too return false for want of memory. */
bool wk_map_photons(wk_renderer *renderer, const wk_particles *particles); /* photons.c */
bool wk_gather_photons(wk_renderer *renderer);
bool wk_send_from_fire(wk_renderer *renderer, const wk_particles *particles); /* senders.c */
bool wk_send_from_lamps(wk_renderer *renderer);
bool wk_weigh_media(wk_renderer *renderer);             /* before the fire's photons are sent from several */
bool wk_make_clusters(wk_renderer *renderer, int kind); /* maps.c */
bool wk_file_for_cylinder(wk_renderer *renderer);       /* cylinder.c */

/* maps.c too: before the photons fly, and after. */
bool wk_lay_out_fluence(wk_renderer *renderer);
void wk_light_the_smoke(wk_renderer *renderer);

/* bloom.c: the blurred picture that `develop` mixes in. */
size_t wk_halo_bytes(const wk_shot *shot);
void wk_make_halo(const wk_machine *machine, wk_shot *shot, float *memory);

/* plate.c: readies the backdrop for a frame, as linear RGB. `loader` gives those of a sequence. */
wick_status wk_update_plate(wk_renderer *renderer, const wick_loader *loader, double time, wick_error *error);

#endif
