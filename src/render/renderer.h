/* Turns one frame of a fire into a picture. Nothing that it keeps from one frame changes the next. */
#ifndef WK_RENDER_RENDERER_H
#define WK_RENDER_RENDERER_H

#include "fire/fire.h"
#include "render/camera.h"
#include "wick/effect.h"

typedef struct wk_renderer {
    const wick_scene *scene;
    wk_machine *machine;
    wk_box subject;
    float colors[WK_GLOW_ENTRIES + 1][3];
    wk_shot shot;
    wick_picture picture;
    wick_layer layers[WK_LAYER_KINDS];
    wk_buffer bricks, nodes, blocks, pages, lamps, surfaces;
    wk_buffer linear, display, faces, plate, halo, layer_values[WK_LAYER_KINDS];
} wk_renderer;

/* The renderer starts zeroed, and may be freed so. */
wick_status wk_renderer_start(wk_renderer *renderer, const wick_scene *scene, wk_machine *machine,
                              const wick_image *background, wick_error *error);
void wk_renderer_free(wk_renderer *renderer);

/* The two halves of making a picture: light in the voxels, then rays from the camera. */
wick_status wk_light_frame(wk_renderer *renderer, const wk_fire *fire, double time, wick_error *error);
void wk_draw_frame(wk_renderer *renderer);

/* medium.c */
void wk_tabulate_colors(wk_renderer *renderer);
wick_status wk_lay_out_medium(wk_renderer *renderer, const wk_fire *fire, const wk_moment *moment, wick_error *error);

/* bloom.c: the blurred picture that `develop` mixes in. */
size_t wk_halo_bytes(const wk_shot *shot);
void wk_make_halo(wk_shot *shot, float *memory);

/* plate.c: scales and crops an image to fill a picture, as linear RGB. */
void wk_fit_plate(const wick_image *image, int width, int height, float *plate);

#endif
