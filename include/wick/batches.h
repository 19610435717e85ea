/* All that a game's effects show, as indexed triangles that are ready for any graphics API. Colours are linear and
 * premultiplied, with the scene's exposure and before a tone curve. */
#ifndef WICK_BATCHES_H
#define WICK_BATCHES_H

#include "wick/game.h"

typedef struct wick_vertex {
    float position[3];
    float uv[2];    /* from the start of the texture's first row */
    float color[4]; /* multiplies the texture */
    float softness; /* metres over which it fades in front of a solid */
} wick_vertex;

/* RGBA in half floats, as [z][y][x]. Its coordinates repeat. */
typedef struct wick_texture {
    int id; /* the same while its batcher lives, and below WICK_MOST_TEXTURES; -1 for a volume, which is new each time
             */
    int sides[3];
    int levels; /* of the mipmap that suits it. Only the first is given */
    const uint16_t *texels;
} wick_texture;

#define WICK_MOST_TEXTURES 258

typedef enum wick_blend {
    WICK_BLEND_OPAQUE, /* writes depth, which the others only test. Its front faces are anticlockwise on the screen */
    WICK_BLEND_ALPHA,  /* ONE, 1 - SRC_ALPHA. What adds has alpha 0, so this serves for all */
    WICK_BLEND_ADD,    /* ONE, ONE */
    WICK_BLEND_VOLUME  /* as the second, with no depth test: the far sides of a box of gas, for "volume.frag" */
} wick_blend;

/* One draw call. */
typedef struct wick_batch {
    wick_blend blend;
    int first_index, index_count;
    wick_texture texture;
    float distance; /* from the camera, for merging with the game's other draw calls */

    /* Of a volume. The first is a matrix by columns, from the world to its voxels. Its texture has twice their number
     * along z: first the light and the optical depth over a voxel's side, and then the light of a real flame's sheet
     * and the depth behind that. */
    float to_voxels[16];
    float light[3], light_position[3], light_radius; /* its flames as a lamp, whose irradiance is light / distance^2 */
} wick_batch;

/* The batches are in the order in which to draw them, with the opaque ones first. */
typedef struct wick_drawing {
    size_t size;
    int vertex_count, index_count, batch_count;
    const wick_vertex *vertices;
    const uint32_t *indices;
    const wick_batch *batches;
    size_t batch_stride;
} wick_drawing;

/* The textures and buffers for any number of effects of one scene. */
typedef struct wick_batcher wick_batcher;

typedef struct wick_batcher_options {
    size_t size;     /* sizeof(wick_batcher_options) */
    wick_pool *pool; /* makes the textures; NULL for the calling thread */
    const wick_allocator *allocator;
    bool solids; /* the scene's own are drawn too, as the first effect has them. A game usually draws its own */
} wick_batcher_options;

/* `options` may be NULL. The scene and the allocator must outlive the batcher. */
WICK_API wick_status wick_batcher_create(const wick_scene *scene, const wick_batcher_options *options,
                                         wick_batcher **batcher, wick_error *error);
WICK_API void wick_batcher_destroy(wick_batcher *batcher);

/* The effects play the batcher's scene, with the same axes. The drawing is valid until the next call, which allocates
 * only if it is larger than any before. */
WICK_API wick_status wick_batcher_fill(wick_batcher *batcher, wick_effect *const *effects, int count,
                                       const wick_view *view, const wick_drawing **drawing, wick_error *error);

/* The text of a reference shader, or NULL: "batch.vert" with "batch.frag" or "volume.frag", and "screen.vert" with
 * "tone_map.frag". Each needs a first line of "#version 330" or "#version 300 es". */
WICK_API const char *wick_shader(const char *name);

typedef struct wick_fire_budget {
    size_t size;         /* sizeof(wick_fire_budget) */
    double milliseconds; /* for one effect's step and its batches; infinite keeps the scene as it is */
    double step;         /* the game's, in seconds; 0 for a sixtieth */
    wick_pool *pool;     /* as the effects will have it */
} wick_fire_budget;

/* As wick_scene_read, with the finest voxels that this machine can play within the budget, and none finer than the
 * scene's. It times trial runs for about 400 frames of the budget. A fire keeps enough voxels to show, whatever they
 * cost.
 */
WICK_API wick_status wick_scene_read_live(const wick_scene_text *text, const wick_fire_budget *budget,
                                          wick_scene **scene, wick_error *error);

#endif
