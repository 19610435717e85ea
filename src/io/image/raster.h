/* A picture's samples as its file holds them. */
#ifndef WK_IO_IMAGE_RASTER_H
#define WK_IO_IMAGE_RASTER_H

#include "base/abi.h"
#include "wick/assets.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WK_NO_CHANNEL = -1 };

typedef struct wk_raster {
    int width, height;            /* of the display window */
    int left, top, columns, rows; /* the data window, from the display window's corner */
    void *samples;                /* of the data window, top row first */
    int sample_bytes;             /* 1 or 2 for encoded whole numbers, 4 for linear floats */
    int stride;                   /* samples in a pixel */
    int channels[4];              /* where red, green, blue and alpha lie in a pixel */
    bool premultiplied;
    double gamma;            /* the power that makes whole numbers linear; 0 for sRGB's curve */
    int orientation;         /* EXIF's, from 1 to 8 */
    float chromaticities[8]; /* these two as in wick_asset */
    bool in_working_space;
} wk_raster;

/* headers.c */
typedef struct wk_headers {
    int orientation;    /* from 1 to 8, or 0 if no EXIF gives one */
    int longest_side;   /* of a JPEG; else 0 */
    const char *defect; /* or NULL */
} wk_headers;

wk_headers wk_read_headers(FILE *file);

/* In the module. The samples are the caller's to free(), even after a failure. */
typedef wick_status wk_decoder(const char *path, wk_raster *raster, wick_error *error);
__attribute__((visibility("default"))) wk_decoder wk_decode_raster;

/* Fills in the asset's `image`, and `linear_rgba` if 8 bits would lose something and the asset has room for it. Returns
 * false for want of memory. */
bool wk_convert_raster(const wk_raster *raster, wick_asset *asset);

#ifdef __cplusplus
}
#endif

#endif
