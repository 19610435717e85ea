#ifndef WK_IO_IMAGE_WRITING_H
#define WK_IO_IMAGE_WRITING_H

#include "wick/io.h"

/* What is not sRGB is data, and gets no chunk that would have a reader convert it. */
wick_status wk_write_png(const char *path, const wick_picture *picture, bool is_srgb, wick_error *error);

#endif
