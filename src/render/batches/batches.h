/* A game's draw calls. Its GPU does what the renderer's kernels do, with lights that cast no shadows on solids. */
#ifndef WK_RENDER_BATCHES_BATCHES_H
#define WK_RENDER_BATCHES_BATCHES_H

#include "light/transport.h"
#include "render/batches/args.h"
#include "render/kernel_list.h"
#include "render/raster/args.h"
#include "wick/batches.h"

#define WK_ATLAS_CELL 128  /* texels */
#define WK_ATLAS_SHAPE 112 /* of those, that any shape but a puff fills, so that its mipmaps keep to its cell */
#define WK_ATLAS_COLUMNS 8
#define WK_MOST_FIRE_LAMPS 8

/* The textures' ids. Those of the systems' own pictures follow. */
enum { WK_ATLAS_TEXTURE, WK_MOTTLE_TEXTURE, WK_SYSTEM_TEXTURES };

/* Quads in a row that share their corners, and are sorted as one. */
typedef struct wk_strip {
    int first_vertex, quads, texture;
    float distance;
    bool adds;
} wk_strip;

/* A box of gas. Its texture's memory may yet move. */
typedef struct wk_gas_box {
    wick_batch batch;
    int first_vertex;
    size_t first_half;
    unsigned far_sides; /* a bit for the low and the high one along each axis */
} wk_gas_box;

/* An array that grows. */
typedef struct wk_array_list {
    wk_buffer memory;
    int count;
} wk_array_list;

/* Starts zeroed, but for its scene and its budget's allocator. */
struct wick_batcher {
    const wick_scene *scene;
    wk_budget budget;
    bool solids;

    wk_buffer textures, texels; /* a wick_texture for each id */
    wk_buffer cells;            /* for each system, its first cell in the atlas, or its own picture's id */
    int texture_count;
    wk_buffer glow_colors; /* for each gas */
    int colored_gases;     /* how many have them so far */

    /* Of the present drawing */
    bool full; /* memory has run out */
    unsigned axes;
    wk_array_list vertices, indices, strips, boxes, batches;
    wk_buffer entries, halves, planes, layers, moments, lamps;
    size_t half_count;
    wick_drawing drawing;

    /* Of the effect in hand. Places count from `origin`, and light is times `gain`, but for the ambient and the lamps
     */
    wk_vector origin;
    wk_camera camera;
    double time;
    float gain, ambient[3];
    int lamp_count;
};

static inline bool wk_has_picture(const wk_draw_settings *draw)
{
    return draw->style == WK_SPRITE_STYLE && draw->textured;
}

/* Room for so many more at the end of a list. NULL, and `full`, for want of memory. */
void *wk_extend(wick_batcher *batcher, wk_array_list *list, size_t size, int count);
#define WK_EXTEND(batcher, list, type, count) ((type *)wk_extend(batcher, &(batcher)->list, sizeof(type), count))

/* drawing.c */
void wk_begin_drawing(wick_batcher *batcher);
void wk_set_position(const wick_batcher *batcher, real3 point, float position[3]);
void wk_end_drawing(wick_batcher *batcher); /* puts the strips and boxes in order, after the opaque triangles */
void wk_batcher_free(wick_batcher *batcher);

/* atlas.c. The first leaves them blank, and the second gives false for want of memory. */
wick_status wk_lay_out_textures(wick_batcher *batcher, wick_error *error);
bool wk_paint_textures(wick_batcher *batcher, wk_machine *machine);

/* lighting.c. The first takes a scene's lights at the batcher's time, and the second adds the flames of the boxes from
 * `first` on. */
void wk_take_lights(wick_batcher *batcher, const wick_scene *scene);
void wk_take_firelight(wick_batcher *batcher, int first);
wk_incident_light wk_light_at(const wick_batcher *batcher, real3 point);
real3 wk_light_on_surface(const wick_batcher *batcher, real3 point, real3 normal);

/* sprites.c, meshes.c and gas.c. The first takes all the styles but `mesh`. The last must come first. */
void wk_batch_particles(wick_batcher *batcher, const wk_draw_list *list);
void wk_batch_debris(wick_batcher *batcher, const wk_draw_list *list, uint32_t key);
void wk_batch_solids(wick_batcher *batcher, const wick_scene *scene);
void wk_batch_gas(wick_batcher *batcher, const wk_gas *gas, int index);

#endif
