#include "posix.h"

#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <windows.h>

#define SHORT_PATH 240
#define TICKS_PER_SECOND 10000000
#define EVERY_SHARING (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)
#define TRIES_TO_RENAME 10

int fail_as_windows_did(void)
{
    const DWORD code = GetLastError();
    errno = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND ? ENOENT
            : code == ERROR_FILE_EXISTS || code == ERROR_ALREADY_EXISTS  ? EEXIST
            : code == ERROR_ACCESS_DENIED                                ? EACCES
            : code == ERROR_SHARING_VIOLATION                            ? EBUSY
            : code == ERROR_DISK_FULL                                    ? ENOSPC
            : code == ERROR_FILENAME_EXCED_RANGE                         ? ENAMETOOLONG
                                                                         : EINVAL;
    return -1;
}

char *narrow_text(const wchar_t *wide, char *text, int size)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL) > 0 ? text : NULL;
}

static wchar_t *whole_path(const char *path, wchar_t *whole)
{
    wchar_t given[PATH_MAX];
    const bool rooted = path[0] == '/' && path[1] != '\0' && path[2] == ':';
    const int length =
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, rooted ? path + 1 : path, -1, given, PATH_MAX - 1);
    if (rooted && length == 3) {
        wcscat(given, L"\\");
    }
    const DWORD used = length > 1 ? GetFullPathNameW(given, PATH_MAX, whole, NULL) : 0;
    errno = used >= PATH_MAX ? ENAMETOOLONG : used == 0 ? ENOENT : errno;
    return used > 0 && used < PATH_MAX ? whole : NULL;
}

wchar_t *wide_path(const char *path, wchar_t wide[WIDE_PATH_MAX])
{
    wchar_t *whole = whole_path(path, wide + 8);
    if (whole == NULL || wcslen(whole) < SHORT_PATH || wcsncmp(whole, L"\\\\?\\", 4) == 0) {
        return whole;
    }
    return whole[0] == L'\\' ? memcpy(whole - 6, L"\\\\?\\UNC", 7 * sizeof *whole)
                             : memcpy(whole - 4, L"\\\\?\\", 4 * sizeof *whole);
}

/* Of a file that exists, past any links. */
static wchar_t *final_path(const char *path, wchar_t final[PATH_MAX])
{
    const wchar_t *wide = wide_path(path, (wchar_t[WIDE_PATH_MAX]){0});
    HANDLE file = wide != NULL
                      ? CreateFileW(wide, 0, EVERY_SHARING, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL)
                      : INVALID_HANDLE_VALUE;
    if (file == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    const DWORD length = GetFinalPathNameByHandleW(file, final, PATH_MAX, 0);
    CloseHandle(file);
    if (length <= 4 || length >= PATH_MAX) {
        return NULL;
    }
    const bool shared = wcsncmp(final + 4, L"UNC\\", 4) == 0;
    const DWORD prefix = shared ? 6 : 4;
    final[prefix] = shared ? L'\\' : final[prefix];
    return memmove(final, final + prefix, (length + 1 - prefix) * sizeof *final);
}

/* With forward slashes, whether or not it exists. */
char *realpath(const char *path, char *resolved)
{
    wchar_t whole[PATH_MAX];
    if ((final_path(path, whole) == NULL && whole_path(path, whole) == NULL) ||
        narrow_text(whole, resolved, PATH_MAX) == NULL) {
        return NULL;
    }
    for (char *slash = resolved; (slash = strchr(slash, '\\')) != NULL;) {
        *slash = '/';
    }
    return resolved;
}

static int describe(HANDLE file, struct posix_stat *facts)
{
    BY_HANDLE_FILE_INFORMATION found;
    *facts = (struct posix_stat){.st_mode = S_IFCHR};
    if (GetFileType(file) != FILE_TYPE_DISK) {
        return 0;
    }
    if (!GetFileInformationByHandle(file, &found)) {
        return fail_as_windows_did();
    }
    const int64_t ticks = (int64_t)found.ftLastWriteTime.dwHighDateTime << 32 | found.ftLastWriteTime.dwLowDateTime;
    const struct timespec written = {ticks / TICKS_PER_SECOND, (long)(ticks % TICKS_PER_SECOND * 100)};
    *facts = (struct posix_stat){found.dwVolumeSerialNumber,
                                 (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow,
                                 (int64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
                                 (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? S_IFDIR : S_IFREG,
                                 written,
                                 written};
    return 0;
}

int posix_stat(const char *path, struct posix_stat *facts)
{
    const wchar_t *wide = wide_path(path, (wchar_t[WIDE_PATH_MAX]){0});
    if (wide == NULL) {
        return -1;
    }
    HANDLE file = CreateFileW(wide, 0, EVERY_SHARING, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        return fail_as_windows_did();
    }
    const int result = describe(file, facts);
    CloseHandle(file);
    return result;
}

int posix_fstat(int file, struct posix_stat *facts)
{
    return describe((HANDLE)_get_osfhandle(file), facts);
}

int posix_access(const char *path, int mode)
{
    (void)mode;
    return posix_stat(path, &(struct posix_stat){0});
}

int posix_open(const char *path, int flags, int mode)
{
    const wchar_t *wide = wide_path(path, (wchar_t[WIDE_PATH_MAX]){0});
    return wide != NULL ? _wopen(wide, flags | _O_BINARY, mode & (_S_IREAD | _S_IWRITE)) : -1;
}

FILE *posix_fopen(const char *path, const char *mode)
{
    const bool both = strchr(mode, '+') != NULL;
    const bool writes = *mode == 'w';
    const int file =
        posix_open(path,
                   (both     ? _O_RDWR
                    : writes ? _O_WRONLY
                             : _O_RDONLY) |
                       (writes ? _O_CREAT | _O_TRUNC : 0) | (strchr(mode, 'x') != NULL ? _O_EXCL : 0) | _O_NOINHERIT,
                   0666);
    return file >= 0 ? _fdopen(file, both ? "r+b" : writes ? "wb" : "rb") : NULL;
}

/* The C library's lies in the drive's root, where a user may not write. */
FILE *posix_tmpfile(void)
{
    wchar_t folder[MAX_PATH + 1];
    wchar_t path[MAX_PATH];
    if (GetTempPathW(MAX_PATH + 1, folder) == 0 || GetTempFileNameW(folder, L"wk", 0, path) == 0) {
        fail_as_windows_did();
        return NULL;
    }
    return _wfopen(path, L"w+bDN");
}

int posix_mkdir(const char *path, int mode)
{
    const wchar_t *wide = wide_path(path, (wchar_t[WIDE_PATH_MAX]){0});
    (void)mode;
    return wide == NULL ? -1 : CreateDirectoryW(wide, NULL) ? 0 : fail_as_windows_did();
}

/* A virus scanner may hold a new file for a moment. */
int posix_rename(const char *from, const char *to)
{
    const wchar_t *source = wide_path(from, (wchar_t[WIDE_PATH_MAX]){0});
    const wchar_t *target = wide_path(to, (wchar_t[WIDE_PATH_MAX]){0});
    for (DWORD attempt = 0; source != NULL && target != NULL && attempt < TRIES_TO_RENAME; attempt++) {
        Sleep(10 * attempt);
        if (MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING)) {
            return 0;
        }
        fail_as_windows_did();
    }
    return -1;
}

int posix_unlink(const char *path)
{
    const wchar_t *wide = wide_path(path, (wchar_t[WIDE_PATH_MAX]){0});
    return wide == NULL ? -1 : DeleteFileW(wide) ? 0 : fail_as_windows_did();
}

/* Valid until this thread's next call. */
char *posix_getenv(const char *name)
{
    static _Thread_local char value[PATH_MAX];
    wchar_t wide[2][PATH_MAX];
    MultiByteToWideChar(CP_UTF8, 0, name, -1, wide[0], PATH_MAX);
    const DWORD length = GetEnvironmentVariableW(wide[0], wide[1], PATH_MAX);
    return length > 0 && length < PATH_MAX ? narrow_text(wide[1], value, sizeof value) : NULL;
}

struct posix_folder {
    HANDLE search;
    WIN32_FIND_DATAW found;
    bool started;
    struct posix_dirent entry;
};

posix_folder *posix_opendir(const char *path)
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*", path);
    const wchar_t *wide = wide_path(pattern, (wchar_t[WIDE_PATH_MAX]){0});
    posix_folder *folder = wide != NULL ? calloc(1, sizeof *folder) : NULL;
    if (folder != NULL && (folder->search = FindFirstFileW(wide, &folder->found)) == INVALID_HANDLE_VALUE) {
        fail_as_windows_did();
        free(folder);
        return NULL;
    }
    return folder;
}

struct posix_dirent *posix_readdir(posix_folder *folder)
{
    if (folder->started && !FindNextFileW(folder->search, &folder->found)) {
        return NULL;
    }
    folder->started = true;
    narrow_text(folder->found.cFileName, folder->entry.d_name, sizeof folder->entry.d_name);
    return &folder->entry;
}

int posix_closedir(posix_folder *folder)
{
    FindClose(folder->search);
    free(folder);
    return 0;
}

/* Always exclusive, and without waiting. */
int flock(int file, int operation)
{
    (void)operation;
    if (LockFileEx((HANDLE)_get_osfhandle(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                   &(OVERLAPPED){0})) {
        return 0;
    }
    errno = GetLastError() == ERROR_LOCK_VIOLATION ? EWOULDBLOCK : EINVAL;
    return -1;
}

/* These programs have MinGW's C library, whose locale neither they nor a host of Visual Studio's ever change. */
locale_t newlocale(int mask, const char *name, locale_t base)
{
    static char plain;
    (void)mask, (void)name, (void)base;
    return (locale_t)&plain;
}

locale_t uselocale(locale_t locale)
{
    return locale;
}

void freelocale(locale_t locale)
{
    (void)locale;
}

double strtod_l(const char *text, char **end, locale_t locale)
{
    (void)locale;
    return strtod(text, end);
}

void *memmem(const void *within, size_t size, const void *part, size_t length)
{
    for (size_t at = 0; at + length <= size; at++) {
        if (length == 0 || (((const char *)within)[at] == *(const char *)part &&
                            memcmp((const char *)within + at, part, length) == 0)) {
            return (char *)within + at;
        }
    }
    return NULL;
}

char *stpcpy(char *to, const char *from)
{
    const size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

char *strsep(char **rest, const char *marks)
{
    char *word = *rest;
    *rest = word != NULL ? strpbrk(word, marks) : NULL;
    if (*rest != NULL) {
        *(*rest)++ = '\0';
    }
    return word;
}

/* In place of MinGW's own, whose last bit is often wrong. NanoVDB calls it. */
double fma(double a, double b, double c)
{
    __extension__ const __float128 product = (__float128)a * b;
    return (double)(product + c);
}
