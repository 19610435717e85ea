/* What the kernels that make the picture are given. */
#ifndef WK_RENDER_ARGS_H
#define WK_RENDER_ARGS_H

#include "data/kinds.h"
#include "light/world.h"

/* One item of work, in pixels. */
#define WK_BUCKET_WIDTH 64
#define WK_BUCKET_HEIGHT 8

WK_ARGUMENTS(wk_halo_level, BUFFER(GLOBAL float *, rgb), PLAIN(int width, height;));

#define WK_EDGE_RAYS 16
#define WK_EDGES_AT_ONCE 128
#define WK_KEPT_LAMPS 2
#define WK_SOLID_BITS 16 /* of a surface ID; they hold the solid's number from 1, and the rest tell its sides apart */

/* Where a camera ray meets a solid: an entry of a G-buffer (Saito and Takahashi 1990). */
typedef GLOBAL struct wk_hit {
    float distance;
    float point[3], normal[3];  /* of the bare shape; other rays may start there */
    float bump[3];              /* what displacement and mottling add to that normal */
    float tone;                 /* mottling's factor on the colour */
    float lamps[WK_KEPT_LAMPS]; /* the irradiance from each of the first, for a unit intensity and clear air */
} wk_hit;

#define WK_BURNER_SIDE 16
enum { WK_CHARRED, WK_SMOULDERING, WK_BURNER_CHANNELS };
#define WK_BURNER_FLOATS (WK_BURNER_CHANNELS * WK_BURNER_SIDE * WK_BURNER_SIDE * WK_BURNER_SIDE)

/* A source that chars the solids within it. */
WK_RECORD(wk_burner,
    EMBEDDED(wk_shape, shape),
    PLAIN(float reach;      /* past its surface, in metres */
          float everywhere[WK_BURNER_CHANNELS];
          int grid; /* or where its nodes start, which span its box and that reach; else -1 */));

#define WK_BURNER_NODES (WK_BURNER_FLOATS / WK_BURNER_CHANNELS)

/* From one source's vents to its burner's nodes. */
WK_ARGUMENTS(wk_char_args,
    BUFFER(GLOBAL const struct wk_vent *, vents),
    BUFFER(GLOBAL float *, nodes, weights),
    PLAIN(int count, source;
          float to_box[3];                       /* from a vent's place to between -1 and 1 */
          float full[WK_MOST_FUELS];             /* what a voxel's worth started with */
          float until_charred[WK_MOST_FUELS];    /* what a voxel's face releases by then, if that is known; else 0 */));

WK_ARGUMENTS(wk_charring,
    RECORDS(wk_burner, burners, count),
    BUFFER(GLOBAL float *, nodes),
    BUFFER(GLOBAL float *, glows), /* each solid's `embers`, or 0 if no burner touches it */
    COPIED(wk_noise, noises, noise_count), /* the draught, the grain, and the draught of a loop's start */
    EMBEDDED(wk_opacity_grid, scorching), /* the optical depth of the soot that lies on the solids there */
    PLAIN(int count, noise_count;
          float mix[2];)); /* of the two draughts */

#define WK_SPARSE_RAYS \
    4 /* the most pixels between the rays through smoke, and those between the rays through hot air */

/* What the pixels about a sparse ray through thick smoke need. Each includes those before it. */
enum { WK_NEEDS_NOTHING, WK_NEEDS_BLEND, WK_NEEDS_DEPTH, WK_NEEDS_RAYS };

#define WK_SHEET_WORDS 4

/* What a sparse ray finds in the smoke. Its distances are in voxels, but for `depth`. */
typedef GLOBAL struct wk_smoke_ray {
    float need;
    float end; /* where it leaves the medium's box or meets a solid */
    float depth;
    float emission[3], smoke[3];
    float transmittance, glow_moment;
    float sheet_from, sheet_to;           /* its steps that pass by the sheet, hidden ones too */
    uint32_t sheet_steps[WK_SHEET_WORDS]; /* a bit for each of those, by its number modulo the number of bits */
    float before_sheet;                   /* the transmittance halfway through those */
} wk_smoke_ray;

#define WK_MOST_SLABS 64

/* What one pixel's ray meets between two distances. */
typedef GLOBAL struct wk_slab {
    float light[3], transmittance; /* of the gas, from the camera to the slab's end */
    float particles[4];            /* premultiplied, as if nothing else were there */
    float moment, weight;          /* their mean distance is the first over the second */
} wk_slab;

/* Some rows of a deep picture. */
WK_ARGUMENTS(wk_deep_band,
    BUFFER(wk_slab *, slabs), /* `count` for each pixel; NULL while the flat picture is drawn */
    PLAIN(int top, count;
          float ends[WK_MOST_SLABS];)); /* metres along the ray */

/* One frame's picture in the making. */
WK_ARGUMENTS(wk_film,
    EMBEDDED(wk_world, world),
    /* For each pixel, or NULL if there is none: the photons' light on the solid that it shows, and in the haze. With the
     * cylinder, the second holds the flames. */
    BUFFER(wk_irradiance *, on_solids, in_haze),
    /* RGBA. `tone_map` adds the background to the first. If there is a second, the flames' light goes there instead. */
    BUFFER(GLOBAL float *, linear, glow),
    BUFFER_ARRAY(GLOBAL float *, layers, WK_LAYER_KINDS),
    /* Two sets of hits, each with which face of which solid it is on: one for each pixel, and WK_EDGE_RAYS for each of
     * those on an edge. NULL if there are no solids. */
    BUFFER_ARRAY(wk_hit *, hits, 2),
    BUFFER_ARRAY(GLOBAL int32_t *, surface_ids, 2),
    BUFFER(GLOBAL int32_t *, edge_pixels),
    BUFFER(GLOBAL int64_t *, edge_starts), /* of each row, in that list */
    BUFFER(wk_smoke_ray *, smoke_rays), /* NULL if each pixel has a ray of its own */
    EMBEDDED(wk_charring, charring),
    /* To the solid in each pixel, if particles are to be drawn among solids. On an edge it is the farthest, negated, and
     * `edges` holds the nearest and the share of the pixel that that covers. */
    BUFFER(GLOBAL float *, distances, edges),
    BUFFER(GLOBAL const float *, plate), /* RGB for each pixel, in place of `background` */
    EMBEDDED(wk_halo_level, halo),       /* at a lower resolution; its `rgb` may be NULL */
    BUFFER(GLOBAL uint8_t *, display),
    EMBEDDED(wk_deep_band, deep),
    PLAIN(struct wk_camera earlier; /* by WK_VELOCITY_DT */
          float frame_seconds;
          float fading; /* the cylinder's k3 */
          float fog;    /* per metre */
          float step;   /* voxels */
          float cache_pixel; /* what a pixel counts for in the irradiance cache, which a large picture need not refine */
          int haze_samples, edge_count;
          int ray_shift, ray_counts[2]; /* from pixels to the smoke's sparse rays; and their columns and rows */
          bool blurred; /* whether any medium moves across the picture while the shutter is open */
          int time_samples;  /* if so, rays for each pixel in a subframe */

          int width, height;
          bool layered; /* whether there are any layers */
          int bands; /* of a cartoon, or 0 */
          float band_colors[WK_MOST_BANDS][3];
          float gain, bloom;
          bool filmic, transparent;
          bool lit_background; /* it is exposed and toned with the rest */
          bool wide_gamut;     /* the working space is not Rec. 709 */
          float from_rec709[3][3], to_rec709[3][3];
          float background[3];
          int halo_shrink;));

/* Of the nearest pixel within the picture. */
static inline ptrdiff_t wk_pixel_index(int x, int y, int width, int height)
{
    return wk_nearest_index(x, width) + (ptrdiff_t)width * wk_nearest_index(y, height);
}

static inline wk_slab *wk_slabs_of(const wk_film *film, int x, int y)
{
    return film->deep.slabs + (x + (ptrdiff_t)film->width * (y - film->deep.top)) * film->deep.count;
}

static inline int wk_sparse_rays(int pixels)
{
    return (pixels + WK_SPARSE_RAYS - 1) / WK_SPARSE_RAYS;
}

static inline int wk_buckets_across(const wk_film *film)
{
    return (film->width + WK_BUCKET_WIDTH - 1) / WK_BUCKET_WIDTH;
}

static inline int wk_bucket_count(const wk_film *film)
{
    return wk_buckets_across(film) * ((film->height + WK_BUCKET_HEIGHT - 1) / WK_BUCKET_HEIGHT);
}

/* The side, in pixels, of the screen tiles that each have an irradiance cache. */
#define WK_CACHE_SIDE 64
#define WK_CACHE_RECORDS ((WK_CACHE_SIDE + 1) * (WK_CACHE_SIDE + 1))

static inline int wk_cache_tiles(int pixels)
{
    return (pixels + WK_CACHE_SIDE - 1) / WK_CACHE_SIDE;
}

#define WK_CACHE_BLOCKS 4 /* along a side */

typedef GLOBAL struct wk_irradiance_cache {
    float extents[WK_CACHE_RECORDS];               /* of the haze that each record sees, from 0 to 2 */
    float nearness[WK_CACHE_RECORDS];              /* the mean of one over the squared distance to its light */
    bool rough[WK_CACHE_BLOCKS * WK_CACHE_BLOCKS]; /* whether a block needs more than its coarsest records */
    struct wk_irradiance irradiances[WK_CACHE_RECORDS];
    int32_t requests[WK_CACHE_RECORDS];
    int request_count;
} wk_irradiance_cache;

WK_ARGUMENTS(wk_gather_args,
    RECORD(wk_film, film),
    PLAIN(int first;),             /* the screen tile of item 0 */
    BUFFER(wk_irradiance_cache *, work), /* on a device, for each item */
    BUFFER(wk_shafts *, shafts)); /* for each screen tile, or NULL */

/* For Min's gather, which runs only on the CPU. */
WK_ARGUMENTS(wk_cylinder_args,
    RECORD(wk_film, film),
    HOST(GLOBAL const struct wk_voxel_lists *in_air, *on_solids;), /* of the first, one for each axis */
    PLAIN(float radius, nearest, k1, k2;));

/* In pixels: how far the hot air shifts what is behind it, and how far it goes while the shutter is open. */
enum { WK_BENT, WK_BLOWN = 2, WK_AIR_DEPTH = 4, WK_AIR_NUMBERS };

/* Shimmer, and the blur of flames. */
WK_ARGUMENTS(wk_hot_air_args,
    RECORD(wk_film, film),
    RECORD(wk_grid, grid),
    BUFFER(GLOBAL float *, nodes), /* a dense grid: 1 - density / air's, and the three of the velocity */
    BUFFER(GLOBAL float *, rays),  /* WK_AIR_NUMBERS for each */
    BUFFER(GLOBAL float *, picture, plate), /* what is made from the film's */
    PLAIN(int counts[3], first[3]; /* the second is the voxel of node 1 */
          int shift;               /* from voxels to nodes */
          int columns, rows;
          float origin[3], spacing; /* metres */
          float air_k, wind[3];
          float refractivity; /* of still air, times `shimmer` */
          float shutter;      /* seconds; 0 if the rays blur the flames themselves */));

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

WK_ARGUMENTS(wk_sky_args, RECORD(wk_film, film), BUFFER(GLOBAL float *, plate), PLAIN(float horizon[3];));

#endif
