#include "io/module.h"

#include "base/error.h"
#include "io/image/exr_attributes.h"
#include "io/image/raster.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char here = 0;

#ifdef _WIN32

#include <windows.h>

void wk_find_own_folder(char folder[PATH_MAX])
{
    HMODULE module = NULL;
    wchar_t path[PATH_MAX] = L"";
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, &here,
                       &module);
    GetModuleFileNameW(module, path, PATH_MAX);
    *(narrow_text(path, folder, PATH_MAX) != NULL && *folder != '\0' ? strrchr(folder, '\\') : folder) = '\0';
}

void wk_find_beside_module(const char *name, char *path, size_t size)
{
    char folder[PATH_MAX];
    wk_find_own_folder(folder);
    snprintf(path, size, "%s\\" WK_MODULE_FOLDER "\\%s", folder, name);
}

/* What there is of the module is linked in. */
wick_status wk_find_in_module(const char *symbol, void **function, wick_error *error)
{
    *function = strcmp(symbol, "wk_decode_raster") == 0     ? (void *)(uintptr_t)wk_decode_raster
                : strcmp(symbol, "wk_encode_deep_exr") == 0 ? (void *)(uintptr_t)wk_encode_deep_exr
                                                            : NULL;
    return *function != NULL ? WICK_OK : WK_FAIL(error, WICK_BAD_INPUT, "Wick for Windows reads no OpenColorIO config");
}

#else

#include <dlfcn.h>

#ifdef __linux__

#include <link.h>

void wk_find_own_folder(char folder[PATH_MAX])
{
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

#else

void wk_find_own_folder(char folder[PATH_MAX])
{
    Dl_info facts;
    *(dladdr(&here, &facts) != 0 && realpath(facts.dli_fname, folder) != NULL ? strrchr(folder, '/') : folder) = '\0';
}

#endif

/* It lies beside the shared library, in the installed command's folder of libraries, or, for a program that links the
 * static library, where it was built, unless a stranger has since put something there. */
void wk_find_beside_module(const char *name, char *path, size_t size)
{
    char folder[PATH_MAX];
    char where_built[PATH_MAX];
    wk_find_own_folder(folder);
    snprintf(where_built, sizeof where_built, WK_BUILD_FOLDER "/" WK_MODULE_FOLDER "/%s", name);
    snprintf(path, size, "%s/" WK_MODULE_FOLDER "/%s", folder, name);
    if (access(path, F_OK) != 0) {
        snprintf(path, size, "%s/" WK_LIBRARIES_FROM_PROGRAMS "/" WK_MODULE_FOLDER "/%s", folder, name);
    }
    struct stat built;
    if (access(path, F_OK) != 0 && stat(where_built, &built) == 0 && (built.st_uid == geteuid() || built.st_uid == 0)) {
        snprintf(path, size, "%s", where_built);
    }
}

/* It is never closed, so the next call finds it linked. */
wick_status wk_find_in_module(const char *symbol, void **function, wick_error *error)
{
    char path[2 * PATH_MAX];
    wk_find_beside_module("images.so", path, sizeof path);
    void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    *function = module != NULL ? dlsym(module, symbol) : NULL;
    return *function != NULL ? WICK_OK
                             : WK_FAIL(error, WICK_FAILED, "Wick's module for pictures does not load: %s", dlerror());
}

#endif
