/* Turns one frame of an effect into a picture. Nothing that it keeps from one frame changes the next one's. */
#ifndef WK_RENDER_RENDERER_H
#define WK_RENDER_RENDERER_H

#include "light/transport.h"
#include "render/camera.h"
#include "render/kernel_list.h"
#include "render/raster/args.h"

typedef struct wk_renderer {
    const wick_scene *scene;
    wk_machine *machine;
    wk_box subject;
    wk_transport light;
    wk_film film;
    wick_picture picture;
    wick_layer layers[WK_LAYER_KINDS];
    wk_buffer linear, display, plate, halo, layer_values[WK_LAYER_KINDS];
    wk_buffer linear_sums, subframe_sums[WK_LAYER_KINDS], caches, shafts;
    wk_buffer viewed;  /* in place of `display`, under a view transform */
    double on_lens[2]; /* where this subframe's camera is, in the unit disc */
    bool display_only;
    bool has_plate;
    int plate_number;

    wk_buffer hits[2], surface_ids[2], edge_pixels, edge_starts, signature;
    bool has_hits, has_shafts;
    int hit_surfaces; /* how many there were */

    wk_fire *fire;      /* of this frame, or NULL */
    bool smears_flames; /* in the picture, in place of rays at several instants */
    wk_noise char_noises[3];
    wk_buffer burners, char_nodes, scorching, unwarped, warped_plate, air_nodes, air_rays;

    wk_buffer puffs; /* a wk_texture, made when first needed */
    wk_buffer distances, edges, received, primitives, bin_starts, binned, pairs, points;
    wk_composite_args compositing; /* as it was last done */
    int primitive_count;

    bool makes_deep; /* in this frame */
    wk_buffer slabs, solid_light, deep_starts, deep_samples;
    wick_deep_picture deep;
} wk_renderer;

/* The renderer starts zeroed, and may be freed so. */
wick_status wk_renderer_start(wk_renderer *renderer, const wick_scene *scene, wk_machine *machine, wick_error *error);
void wk_renderer_free(wk_renderer *renderer);

/* The two halves of making a picture: light in the voxels, then rays from the camera and the particles among them.
 * The gases are as many in every frame, and must last through both. */
wick_status wk_light_frame(wk_renderer *renderer, const wk_gas *gases, int gas_count, const wk_particles *particles,
                           double time, double frame_seconds, wick_error *error);
wick_status wk_draw_frame(wk_renderer *renderer, const wk_particles *particles, wick_error *error);

/* Puts the camera, the lamps and the solids where they are at that time. The lamps may keep their shadow maps.
 * False for want of memory. */
bool wk_pose_scene(wk_renderer *renderer, double time, bool keeps_maps);

/* At any time, from this subframe's place on the lens. */
wk_camera wk_camera_at(const wk_renderer *renderer, double time);

/* Gives the host the picture and its plate, before the tone map has joined them. */
void wk_fetch_unfinished(const wk_renderer *renderer);

/* depth_of_field.c. The count is odd, and the offsets lie about 0, which is the lens's middle. */
int wk_count_lens_samples(const wk_renderer *renderer);
void wk_sample_lens(int offset, int count, double place[2]);

/* deep.c: before a frame is drawn, and before its tone map. False for want of memory. */
bool wk_begin_deep(wk_renderer *renderer);
bool wk_make_deep(wk_renderer *renderer);

/* raster/draw.c: adds the frame's particles to the slabs of the film's deep band. */
void wk_composite_deep_band(wk_renderer *renderer);

void wk_paint_environment(wk_renderer *renderer); /* post/environment.c */
void wk_apply_view(wk_renderer *renderer);        /* post/view_transform.c */

/* motion_blur.c: whether real flames are all the gas, and move so plainly that their picture can be blurred. */
bool wk_can_smear_flames(const wk_renderer *renderer);

/* The first gives the number of subframes, and each is traced between the other two. */
int wk_plan_subframes(wk_renderer *renderer);
bool wk_open_subframe(wk_renderer *renderer, int subframe, int count);
bool wk_close_subframe(wk_renderer *renderer, int subframe, int count);

/* These too return false for want of memory. */
bool wk_need_hits(wk_renderer *renderer);
bool wk_find_charring(wk_renderer *renderer, wk_fire *fire);
bool wk_find_scorching(wk_renderer *renderer, const wk_particles *particles);
bool wk_begin_hot_air(wk_renderer *renderer); /* before the camera's rays */
bool wk_finish_hot_air(wk_renderer *renderer);
bool wk_gather_photons(wk_renderer *renderer);
bool wk_make_puffs(wk_machine *machine, wk_buffer *memory); /* a wk_texture, unless it is there */
bool wk_draw_particles(wk_renderer *renderer, const wk_particles *particles);

/* bloom.c: the blurred picture that `tone_map` mixes in. */
size_t wk_halo_bytes(const wk_film *film);
void wk_make_halo(const wk_machine *machine, wk_film *film, float *memory);

/* post/backdrop.c: readies the backdrop for a frame, as linear RGB. `loader` gives those of a sequence. */
wick_status wk_update_plate(wk_renderer *renderer, const wick_loader *loader, double frame, wick_error *error);

#endif
