/* What OpenImageIO 2.4 gets wrong or finds out too late, from a walk over a file's headers. It lets XMP overrule EXIF,
 * misses the EXIF of a WebP or at the end of a PNG, decodes all of a progressive JPEG before it tells its size, reports
 * only a JPEG's first flaw, and reads a TIFF that leaves out its depth as 8-bit. */
#ifndef WK_IO_IMAGE_HEADERS_H
#define WK_IO_IMAGE_HEADERS_H

#include <stdio.h>

typedef struct wk_headers {
    int orientation;  /* from 1 to 8, or 0 if no EXIF gives one */
    int longest_side; /* of a JPEG; else 0 */
    const char *flaw; /* or NULL */
} wk_headers;

wk_headers wk_read_headers(FILE *file);

#endif
