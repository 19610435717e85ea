/* Reads a picture through the module that holds OpenImageIO, which is linked when the first one is wanted. */
#include "base/error.h"
#include "io/image/raster.h"
#include "io/readers.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The folder of the library or the program that holds this code. */
static void find_own_folder(char folder[PATH_MAX])
{
    static const char here = 0;
    Dl_info facts;
    struct link_map *object = NULL;
    const bool in_library = dladdr1(&here, &facts, (void **)&object, RTLD_DL_LINKMAP) != 0 && object->l_name[0] != '\0';
    const bool in_program = !in_library && realpath("/proc/self/exe", folder) != NULL;
    /* Unlike its name, a library's origin still holds after a change of the working folder. */
    if (in_program) {
        *strrchr(folder, '/') = '\0';
    } else if (!in_library || dlinfo(object, RTLD_DI_ORIGIN, folder) != 0) {
        folder[0] = '\0';
    }
}

/* It lies beside the shared library, in the installed command's folder of libraries, or, for a program that links the
 * static library, where it was built, unless a stranger has since put something there. */
static void find_module(char *path, size_t size)
{
    char folder[PATH_MAX];
    find_own_folder(folder);
    snprintf(path, size, "%s/" WK_MODULE, folder);
    if (access(path, F_OK) != 0) {
        snprintf(path, size, "%s/" WK_LIBRARIES_FROM_PROGRAMS "/" WK_MODULE, folder);
    }
    struct stat built;
    if (access(path, F_OK) != 0 && stat(WK_BUILD_FOLDER "/" WK_MODULE, &built) == 0 &&
        (built.st_uid == geteuid() || built.st_uid == 0)) {
        snprintf(path, size, "%s", WK_BUILD_FOLDER "/" WK_MODULE);
    }
}

static wick_status decode(const char *path, wk_raster *raster, wick_error *cause)
{
    char module_path[2 * PATH_MAX];
    find_module(module_path, sizeof module_path);
    /* It is never closed, so the next picture finds it linked. */
    void *module = dlopen(module_path, RTLD_LAZY | RTLD_LOCAL);
    wk_decoder *decoder = NULL;
    *(void **)&decoder = module != NULL ? dlsym(module, "wk_decode_raster") : NULL;
    if (decoder == NULL) {
        return WK_FAIL(cause, WICK_FAILED, "Wick's reader of pictures does not load: %s", dlerror());
    }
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
