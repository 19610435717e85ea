/* Turns one frame of an effect into a picture. Nothing that it keeps from one frame changes the next. */
#ifndef WK_RENDER_RENDERER_H
#define WK_RENDER_RENDERER_H

#include "fire/fire.h"
#include "passes/figure_jobs.h"
#include "passes/photon_jobs.h"
#include "render/camera.h"
#include "render/cast.h"
#include "render/photons.h"

#define WK_ANSWERS 8

typedef struct wk_renderer {
    const wick_scene *scene;
    wk_machine *machine;
    const wk_look *look;
    wk_box subject;
    double shutter; /* seconds */
    float colors[WK_GLOW_ENTRIES + 1][3];
    double glow_of[2]; /* the brightness and contrast that `glow` holds */
    wk_shot shot;
    wick_picture picture;
    wick_layer layers[WK_LAYER_KINDS];
    wk_buffer glow, bricks, nodes, blocks, pages, lamps, surfaces;
    wk_buffer bvh, bvh_work;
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
 * `fire` may be NULL. */
wick_status wk_light_frame(wk_renderer *renderer, const wk_fire *fire, const wk_particles *particles, double time,
                           wick_error *error);
wick_status wk_draw_frame(wk_renderer *renderer, const wk_particles *particles, wick_error *error);

/* medium.c */
void wk_tabulate_colors(wk_renderer *renderer);
wick_status wk_lay_out_medium(wk_renderer *renderer, const wk_fire *fire, const wk_moment *moment, wick_error *error);

/* These return false for want of memory. */
bool wk_make_shade(wk_renderer *renderer, const wk_particles *particles);     /* shade.c */
bool wk_build_solid_bvh(wk_renderer *renderer);                               /* solid_bvh.c */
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
