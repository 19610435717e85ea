/* Reads a picture through the module that holds OpenImageIO, which is linked when the first one is wanted. */
#include "base/error.h"
#include "io/image/raster.h"
#include "io/module.h"
#include "io/readers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static wick_status decode(const char *path, wk_raster *raster, wick_error *cause)
{
    wk_decoder *decoder = NULL;
    WK_TRY(wk_find_in_module("wk_decode_raster", (void **)&decoder, cause));
    return decoder(path, raster, cause);
}

static wick_status check_headers(const char *path, wk_headers *headers, wick_error *cause)
{
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) {
        return WK_FAIL(cause, WICK_BAD_INPUT, "it is not a file");
    }
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return WK_FAIL(cause, WICK_BAD_INPUT, "%s", strerror(errno));
    }
    *headers = wk_read_headers(file);
    fclose(file);
    if (headers->longest_side > WICK_MOST_PICTURE_SIDE) {
        return WK_FAIL(cause, WICK_BAD_INPUT, "it is over the limit of %d pixels a side; scale it down",
                       WICK_MOST_PICTURE_SIDE);
    }
    return headers->defect != NULL ? WK_FAIL(cause, WICK_BAD_INPUT, "%s", headers->defect) : WICK_OK;
}

static wick_status read_raster(const char *path, wk_raster *raster, wick_error *cause)
{
    wk_headers headers = {0};
    WK_TRY(check_headers(path, &headers, cause));
    WK_TRY(decode(path, raster, cause));
    const int orientation = headers.orientation != 0 ? headers.orientation : raster->orientation;
    raster->orientation = orientation >= 1 && orientation <= 8 ? orientation : 1;
    return WICK_OK;
}

wick_status wk_read_image(const char *path, wick_asset *asset, wick_error *error)
{
    wk_raster raster = {0};
    wick_error cause;
    wick_status status = read_raster(path, &raster, &cause);
    if (status == WICK_OK && !wk_convert_raster(&raster, asset)) {
        status = WK_NO_MEMORY(&cause);
    }
    free(raster.samples);
    return status == WICK_OK ? WICK_OK : WK_FAIL(error, status, "cannot read %.400s: %.500s", path, cause.message);
}
