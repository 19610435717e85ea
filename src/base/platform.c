#include "base/platform.h"

#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>

#ifdef _WIN32
#include <io.h>
#include <string.h>
#include <windows.h>

void *wk_aligned_alloc(size_t alignment, size_t size)
{
    return _aligned_malloc(size, alignment);
}

void wk_aligned_free(void *memory)
{
    _aligned_free(memory);
}

bool wk_in_plain_locale(void (*work)(void *context), void *context)
{
    const int sharing = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    char *hosts = _strdup(setlocale(LC_ALL, NULL));
    if (hosts != NULL) {
        setlocale(LC_ALL, "C");
        work(context);
        setlocale(LC_ALL, hosts);
    }
    if (sharing != -1) {
        _configthreadlocale(sharing);
    }
    const bool ran = hosts != NULL;
    free(hosts);
    return ran;
}

void *wk_open_opencl(void)
{
    return LoadLibraryA("OpenCL.dll");
}

void *wk_find_symbol(void *library, const char *name)
{
    return (void *)(uintptr_t)GetProcAddress(library, name);
}

FILE *wk_open_to_read(const char *path)
{
    return fopen(path, "rbN");
}

FILE *wk_open_new(char *path)
{
    const int file =
        _mktemp(path) != NULL ? _open(path, _O_CREAT | _O_EXCL | _O_WRONLY | _O_BINARY | _O_NOINHERIT, 0600) : -1;
    return file >= 0 ? _fdopen(file, "wb") : NULL;
}
#else
#include <dlfcn.h>

void *wk_aligned_alloc(size_t alignment, size_t size)
{
    return aligned_alloc(alignment, size);
}

void wk_aligned_free(void *memory)
{
    free(memory);
}

bool wk_in_plain_locale(void (*work)(void *context), void *context)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (plain == NULL) {
        return false;
    }
    locale_t hosts = uselocale(plain);
    work(context);
    uselocale(hosts);
    freelocale(plain);
    return true;
}

void *wk_open_opencl(void)
{
    return dlopen("libOpenCL.so.1", RTLD_NOW);
}

void *wk_find_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

FILE *wk_open_to_read(const char *path)
{
    return fopen(path, "rbe");
}

FILE *wk_open_new(char *path)
{
    const int file = mkostemp(path, O_CLOEXEC);
    return file >= 0 ? fdopen(file, "wb") : NULL;
}
#endif
