#include "io/part.h"

#include "base/error.h"

#include <errno.h>
#include <locale.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_NAMES_TRIED 1000

bool wk_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcasecmp(dot, extension) == 0;
}

const char *wk_file_name(const char *path)
{
    return strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
}

static wick_status cannot_write(const char *path, const char *why, wick_error *error)
{
    return WK_FAIL(error, WICK_FAILED, "cannot write %.700s: %.280s", path, why);
}

bool wk_make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool there = access(path, F_OK) == 0 || mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!there) {
            return false;
        }
    }
    return true;
}

wick_status wk_part_open(wk_part *part, const char *path, wick_error *error)
{
    const char *name = wk_file_name(path);
    struct stat existing;
    if (strlen(path) + 64 > PATH_MAX || strlen(name) > NAME_MAX) {
        return cannot_write(path, strerror(ENAMETOOLONG), error);
    }
    if (*name == '\0' || (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode))) {
        return cannot_write(path, "that is not the name of an ordinary file", error);
    }
    snprintf(part->path, sizeof part->path, "%s", path);
    if (!wk_make_folders(part->path)) {
        return cannot_write(path, strerror(errno), error);
    }
    int attempt = 0;
    do {
        snprintf(part->hidden, sizeof part->hidden, "%.*s.wick-%d-%d.part", (int)(name - path), path, (int)getpid(),
                 attempt);
        part->file = fopen(part->hidden, "wbxe");
    } while (part->file == NULL && errno == EEXIST && ++attempt < MOST_NAMES_TRIED);
    return part->file != NULL ? WICK_OK : cannot_write(path, strerror(errno), error);
}

wick_status wk_part_close(wk_part *part, const char *complaint, wick_error *error)
{
    if (ferror(part->file) != 0) {
        complaint = strerror(errno);
    }
    if (fclose(part->file) != 0 && complaint == NULL) {
        complaint = strerror(errno);
    }
    if (complaint == NULL && rename(part->hidden, part->path) != 0) {
        complaint = strerror(errno);
    }
    if (complaint != NULL) {
        unlink(part->hidden);
        return cannot_write(part->path, complaint, error);
    }
    return WICK_OK;
}

wick_status wk_print_file(const char *path, wk_printer *print, const void *content, wick_error *error)
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", NULL);
    if (c_locale == NULL) {
        return WK_NO_MEMORY(error);
    }
    wk_part part;
    wick_status status = wk_part_open(&part, path, error);
    if (status == WICK_OK) {
        locale_t host_locale = uselocale(c_locale);
        print(part.file, content);
        uselocale(host_locale);
        status = wk_part_close(&part, NULL, error);
    }
    freelocale(c_locale);
    return status;
}

wick_status wick_write_bytes(const char *path, const void *bytes, size_t count, wick_error *error)
{
    wk_part part;
    WK_TRY(wk_part_open(&part, path, error));
    return wk_part_close(&part, fwrite(bytes, 1, count, part.file) == count ? NULL : strerror(errno), error);
}

wick_status wick_check_writable(const char *path, wick_error *error)
{
    wk_part part;
    WK_TRY(wk_part_open(&part, path, error));
    wk_part_close(&part, "only a trial", NULL);
    return WICK_OK;
}
