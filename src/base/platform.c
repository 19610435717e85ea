#include "base/platform.h"

#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>

#ifdef __x86_64__

#include <cpuid.h>

/* The first is of CPUID's leaf 7, and the second of the registers that the system saves. __builtin_cpu_supports would
 * need a library that Visual Studio does not link. */
static bool has_features(unsigned wanted, unsigned saved)
{
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    if (__get_cpuid(1, &a, &b, &c, &d) == 0 || (c & bit_OSXSAVE) == 0) {
        return false;
    }
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & saved) == saved && __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && (b & wanted) == wanted;
}

bool wk_has_avx2(void)
{
    return has_features(bit_AVX2, 0x06);
}

bool wk_has_avx512(void)
{
    return has_features(bit_AVX512F | bit_AVX512DQ | bit_AVX512VL, 0xe6);
}

#endif

#ifdef _WIN32
#include <io.h>
#include <stdint.h>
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

double wk_seconds(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

bool wk_same_word(const char *a, const char *b)
{
    return _stricmp(a, b) == 0;
}

void *wk_open_opencl(void)
{
    return LoadLibraryExA("OpenCL.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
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
#include <strings.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <xlocale.h>
#define OPENCL "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#else
#define OPENCL "libOpenCL.so.1"
#endif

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

double wk_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool wk_same_word(const char *a, const char *b)
{
    return strcasecmp(a, b) == 0;
}

void *wk_open_opencl(void)
{
    return dlopen(OPENCL, RTLD_NOW);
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
