#include "io/atomic_file.h"

#include "base/error.h"

#include <errno.h>
#include <locale.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define SLASHES "/\\"
#else
#define SLASHES "/"
#endif
#define MOST_NAMES_TRIED 1000

bool wk_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcasecmp(dot, extension) == 0;
}

const char *wk_file_name(const char *path)
{
    for (const char *slash = NULL; (slash = strpbrk(path, SLASHES)) != NULL;) {
        path = slash + 1;
    }
    return path;
}

bool wk_is_absolute(const char *path)
{
#ifdef _WIN32
    return strspn(path, SLASHES) > 0 || (path[0] != '\0' && path[1] == ':');
#else
    return path[0] == '/';
#endif
}

static wick_status cannot_write(const char *path, const char *why, wick_error *error)
{
    return WK_FAIL(error, WICK_FAILED, "cannot write %.700s: %.280s", path, why);
}

bool wk_make_folders(char *path)
{
    int failure = 0; /* the first since a folder that exists, which the start of a network's path does not */
    for (char *slash = strpbrk(path + 1, SLASHES); slash != NULL; slash = strpbrk(slash + 1, SLASHES)) {
        const char mark = *slash;
        *slash = '\0';
        const bool there = access(path, F_OK) == 0 || mkdir(path, 0777) == 0 || errno == EEXIST;
        failure = there ? 0 : failure != 0 ? failure : errno;
        *slash = mark;
    }
    errno = failure;
    return failure == 0;
}

wick_status wk_atomic_open(wk_atomic_file *output, const char *path, wick_error *error)
{
    const char *name = wk_file_name(path);
    struct stat existing;
    if (strlen(path) + 64 > PATH_MAX || strlen(name) > NAME_MAX) {
        return cannot_write(path, strerror(ENAMETOOLONG), error);
    }
    if (*name == '\0' || (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode))) {
        return cannot_write(path, "that is not the name of an ordinary file", error);
    }
    snprintf(output->path, sizeof output->path, "%s", path);
    if (!wk_make_folders(output->path)) {
        return cannot_write(path, strerror(errno), error);
    }
    int attempt = 0;
    do {
        snprintf(output->temporary, sizeof output->temporary, "%.*s.wick-%d-%d.part", (int)(name - path), path,
                 (int)getpid(), attempt);
        output->file = fopen(output->temporary, "wbxe");
    } while (output->file == NULL && errno == EEXIST && ++attempt < MOST_NAMES_TRIED);
    return output->file != NULL ? WICK_OK : cannot_write(path, strerror(errno), error);
}

wick_status wk_atomic_close(wk_atomic_file *output, const char *cause, wick_error *error)
{
    if (ferror(output->file) != 0) {
        cause = strerror(errno);
    }
    if (fclose(output->file) != 0 && cause == NULL) {
        cause = strerror(errno);
    }
    if (cause == NULL && rename(output->temporary, output->path) != 0) {
        cause = strerror(errno);
    }
    if (cause != NULL) {
        unlink(output->temporary);
        return cannot_write(output->path, cause, error);
    }
    return WICK_OK;
}

wick_status wk_print_file(const char *path, wk_printer *print, const void *content, wick_error *error)
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", NULL);
    if (c_locale == NULL) {
        return WK_NO_MEMORY(error);
    }
    wk_atomic_file output;
    wick_status status = wk_atomic_open(&output, path, error);
    if (status == WICK_OK) {
        locale_t host_locale = uselocale(c_locale);
        print(output.file, content);
        uselocale(host_locale);
        status = wk_atomic_close(&output, NULL, error);
    }
    freelocale(c_locale);
    return status;
}

wick_status wick_write_bytes(const char *path, const void *bytes, size_t count, wick_error *error)
{
    wk_atomic_file output;
    WK_TRY(wk_atomic_open(&output, path, error));
    return wk_atomic_close(&output, fwrite(bytes, 1, count, output.file) == count ? NULL : strerror(errno), error);
}

wick_status wick_check_writable(const char *path, wick_error *error)
{
    wk_atomic_file output;
    WK_TRY(wk_atomic_open(&output, path, error));
    wk_atomic_close(&output, "only a trial", NULL);
    return WICK_OK;
}
