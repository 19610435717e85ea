/* When a film's frames are shown. */
#ifndef WK_IO_TIMING_H
#define WK_IO_TIMING_H

#include <stdbool.h>
#include <stdint.h>

typedef struct wk_ratio {
    int64_t numerator, denominator;
} wk_ratio;

/* The fraction that a rate stands for: 23.976 is NTSC's 24000/1001. */
wk_ratio wk_frame_rate(double fps);

/* The rate, near `fps`, at which a GIF can show pictures. */
double wk_gif_rate(double fps);

/* Rewrites a GIF's delays, so that its pictures come at `rate` and the last ends after `seconds`. False if the file
 * cannot be changed, or is no GIF. */
bool wk_set_gif_delays(const char *path, double rate, double seconds);

#endif
