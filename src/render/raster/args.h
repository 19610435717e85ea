/* What the kernels that draw particles are given. */
#ifndef WK_RENDER_RASTER_ARGS_H
#define WK_RENDER_RASTER_ARGS_H

#include "particles/args.h"
#include "render/args.h"
#include "render/raster/coverage.h"

#define WK_BIN 32                                                 /* pixels along the side of one item of work */
#define WK_PUFF_COLUMNS 4                                         /* and as many rows */
#define WK_BIN_PARTS (WK_BIN * WK_BIN / WK_MOST_THREADS_IN_GROUP) /* items for each bin, on a device */

/* A puff's texel is its normal's x and y, each from -1 to 1, how open it is to the light, and its alpha. */
enum {
    WK_POINT_PRIMITIVE,
    WK_SOFT_DISC,
    WK_PUFF,
    WK_TEXTURED,
    WK_OVAL,
    WK_POLYGON_PRIMITIVE,
    WK_BALL,
    WK_CAPSULE,
    WK_RIBBON_PIECE
};

/* A particle as it lies in the picture, in pixels. */
typedef GLOBAL struct wk_primitive {
    float x, y, radius, distance;
    float color[4];   /* straight alpha */
    float blur[2];    /* its motion while the shutter is open */
    float motion[2];  /* for that layer */
    float depth;      /* metres: a ball's radius, or that over which a sprite fades in front of a solid */
    float depth_bias; /* metres by which it may lie behind a solid; 0 if it is known to show */
    union {
        struct {
            float to_unit[2][2]; /* from an offset to where its outline is the unit circle or square, with y down */
            float direct[3];     /* the light that it gives back where it faces `toward` */
            float toward[3];     /* right, down, and to the eye; shorter if the light comes from many sides */
        } flat;
        struct {
            float x, y, radius, distance;
            float color[4];
            float cuts[2][2]; /* a band lies behind the first at its head and before the second at its tail */
        } tail;
    };
    int16_t box[4]; /* left, top, right and bottom, without the last two; empty if it is not seen */
    uint16_t cell, system;
    uint8_t kind, level;
} wk_primitive;

/* What it is sorted by. */
static inline float wk_primitive_distance(const wk_primitive *primitive)
{
    return primitive->kind >= WK_CAPSULE ? 0.5f * (primitive->distance + primitive->tail.distance)
                                         : primitive->distance;
}

/* The primitives, front to back, that reach into each bin. */
WK_ARGUMENTS(wk_composite_args,
    RECORD(wk_film, film),
    RECORDS(wk_system, systems, system_count),
    PLAIN(int system_count;),
    BUFFER(const wk_texture *, puffs),
    BUFFER(const wk_primitive *, primitives),
    BUFFER(GLOBAL const int64_t *, starts), /* of each bin's list, and the end of the last */
    BUFFER(GLOBAL const int32_t *, lists));

static inline int wk_bins(int pixels)
{
    return (pixels + WK_BIN - 1) / WK_BIN;
}

/* The bin of a launch's first item. A deep band is one row of them. */
static inline int wk_first_bin(const wk_film *film)
{
    return film->deep.slabs != NULL ? film->deep.top / WK_BIN * wk_bins(film->width) : 0;
}

/* Over the bins that a primitive's box reaches. */
#define EACH_BIN_OF(bin, primitive, columns) \
    for (int bin##_top = (primitive)->box[0] < (primitive)->box[2] && (primitive)->box[1] < (primitive)->box[3] \
                             ? (primitive)->box[1] / WK_BIN * WK_BIN \
                             : INT32_MAX; \
         bin##_top < (primitive)->box[3]; bin##_top += WK_BIN) \
        for (int bin = bin##_top / WK_BIN * (columns) + (primitive)->box[0] / WK_BIN; \
             (bin) <= bin##_top / WK_BIN * (columns) + ((primitive)->box[2] - 1) / WK_BIN; (bin)++)

/* How a device makes those lists. */
WK_ARGUMENTS(wk_binning_args,
    BUFFER(const wk_primitive *, primitives),
    PLAIN(int count, pair_count, columns, bins;),
    BUFFER(GLOBAL uint64_t *, entries), /* by distance */
    BUFFER(GLOBAL int64_t *, offsets),    /* of each one's pairs */
    BUFFER(GLOBAL uint64_t *, pairs),   /* of a bin and a primitive */
    BUFFER(GLOBAL int64_t *, starts),
    BUFFER(GLOBAL int32_t *, lists));

/* What a white matte particle would give back. */
typedef GLOBAL struct wk_incident_light {
    float even[3], direct[3];
    float toward[3]; /* the mean direction to the lights, in the world */
} wk_incident_light;

/* One system's particles, and the primitives to be made of them. An item is a batch. */
WK_ARGUMENTS(wk_setup_args,
    RECORD(wk_film, film),
    RECORD(wk_system, system),
    PLAIN(int index, count;),
    BUFFER(const wick_particle *, particles),
    BUFFER(const wk_style_data *, style_data),
    BUFFER(GLOBAL wk_link *, links),
    BUFFER(wk_incident_light *, received), /* NULL if the system is not lit */
    BUFFER(const wk_texture *, puffs),
    PLAIN(float shutter;                       /* seconds */
          struct wk_camera opening, closing;), /* the camera as the shutter does */
    BUFFER(wk_primitive *, primitives));

/* Points that only add need no order. Each block sorts its own into bands of rows, and then each band is drawn by one
 * thread: the even ones and then the odd, since a point spills into the row below. */
#define WK_BANDS 64

typedef struct wk_light_point {
    float light[3], distance;
    float x, y; /* from the centre of the pixel before the first */
} wk_light_point;

typedef struct wk_point_block {
    uint16_t starts[WK_BANDS + 1];
    wk_light_point points[WK_LARGEST_BLOCK];
} wk_point_block;

WK_ARGUMENTS(wk_point_args,
    RECORD(wk_film, film),
    RECORD(wk_system, system),
    RECORD(wk_particle_storage, storage),
    PLAIN(double time;
          int first_block, block_count, parity;),
    HOST(GLOBAL wk_point_block *blocks;));

/* Whether a point shows, whose four pixels start at (x, y). The farthest of them decides, or one that rests on a floor
 * would lose half its light to it. */
static inline bool wk_point_shows(const wk_film *film, int x, int y, float distance)
{
    if (film->distances == NULL) {
        return true;
    }
    distance *= 1 - 1e-4f;
    for (int corner = 0; corner < 4; corner++) {
        const ptrdiff_t pixel = wk_pixel_index(x + (corner & 1), y + (corner >> 1), film->width, film->height);
        if (fabsf(film->distances[pixel]) >= distance) {
            return true;
        }
    }
    return false;
}

#endif
