/* What the kernels that make the picture are given. */
#ifndef WK_RENDER_ARGS_H
#define WK_RENDER_ARGS_H

#include "light/world.h"

/* One item of work, in pixels. */
#define WK_BUCKET_WIDTH 64
#define WK_BUCKET_HEIGHT 8

WK_ARGUMENTS(wk_halo_level, BUFFER(GLOBAL float *, rgb), PLAIN(int width, height;));

/* One frame's picture in the making. */
WK_ARGUMENTS(wk_film,
    EMBEDDED(wk_world, world),
    /* For each pixel, or NULL if there is none: the photons' light on the solid that it shows, and in the haze. With the
     * cylinder, the second holds the flames. */
    BUFFER(wk_irradiance *, on_solids, in_haze),
    BUFFER(GLOBAL float *, linear), /* RGBA; `tone_map` adds the background to it */
    BUFFER_ARRAY(GLOBAL float *, layers, WK_LAYER_KINDS),
    BUFFER(GLOBAL int32_t *, surface_ids), /* which face of which solid each pixel shows */
    /* To the solid in each pixel, if particles are to be drawn among solids. On an edge it is the farthest, negated, and
     * `edges` holds the nearest and the share of the pixel that that covers. */
    BUFFER(GLOBAL float *, distances, edges),
    BUFFER(GLOBAL const float *, plate), /* RGB for each pixel, in place of `background` */
    EMBEDDED(wk_halo_level, halo),       /* at a lower resolution; its `rgb` may be NULL */
    BUFFER(GLOBAL uint8_t *, display),
    PLAIN(struct wk_camera earlier; /* by WK_VELOCITY_DT */
          float frame_seconds;
          float fading; /* the cylinder's k3 */
          float step;   /* voxels */
          int haze_samples;
          bool blurred; /* whether any medium moves across the picture while the shutter is open */
          int time_samples;  /* if so, rays for each pixel in a subframe */

          int width, height;
          bool layered; /* whether there are any layers */
          float gain, bloom;
          bool filmic, transparent;
          float background[3];
          int halo_shrink;));

/* Of the nearest pixel within the picture. */
static inline ptrdiff_t wk_pixel_index(int x, int y, int width, int height)
{
    return wk_nearest_index(x, width) + (ptrdiff_t)width * wk_nearest_index(y, height);
}

static inline int wk_buckets_across(const wk_film *film)
{
    return (film->width + WK_BUCKET_WIDTH - 1) / WK_BUCKET_WIDTH;
}

/* The side, in pixels, of the screen tiles that each have an irradiance cache. */
#define WK_CACHE_SIDE 64
#define WK_CACHE_RECORDS ((WK_CACHE_SIDE + 1) * (WK_CACHE_SIDE + 1))

static inline int wk_cache_tiles(int pixels)
{
    return (pixels + WK_CACHE_SIDE - 1) / WK_CACHE_SIDE;
}

typedef GLOBAL struct wk_cache_record {
    float point[3], normal[3];
    float distance;
    float extent; /* of the haze that it sees, from 0 to 2 */
    int16_t solid, convex;
} wk_cache_record;

typedef GLOBAL struct wk_irradiance_cache {
    struct wk_cache_record records[WK_CACHE_RECORDS];
    struct wk_irradiance irradiances[WK_CACHE_RECORDS];
    int32_t requests[WK_CACHE_RECORDS];
    int request_count;
} wk_irradiance_cache;

WK_ARGUMENTS(wk_gather_args,
    RECORD(wk_film, film),
    PLAIN(int first;),             /* the screen tile of item 0 */
    BUFFER(wk_irradiance_cache *, work)); /* on a device, for each item */

/* For Min's gather, which runs only on the CPU. */
WK_ARGUMENTS(wk_cylinder_args,
    RECORD(wk_film, film),
    HOST(GLOBAL const struct wk_voxel_lists *in_air, *on_solids;), /* of the first, one for each axis */
    PLAIN(float radius, nearest, k1, k2;));

/* Adds a subframe's values to the sums of those before. */
WK_ARGUMENTS(wk_accumulate_args,
    BUFFER(GLOBAL float *, values, sums),
    PLAIN(int row;   /* floats */
          int count; /* 0, but for the last, which becomes the mean of so many */
          bool is_depth;));

WK_ARGUMENTS(wk_bloom_args,
    EMBEDDED(wk_halo_level, from, to),
    PLAIN(int shrink; /* for the first level, which is made from the picture's RGBA */
          float weight;));

#endif
