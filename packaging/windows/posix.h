/* Included first on Windows: the POSIX that libwick-io and the command use, with paths in UTF-8 whatever the code page.
 * A path may start with a slash before its drive. */
#ifndef WICK_WINDOWS_POSIX_H
#define WICK_WINDOWS_POSIX_H

#define _USE_MATH_DEFINES
#include <limits.h>
#include <stdlib.h>

#undef PATH_MAX
#define PATH_MAX 4096
#define NAME_MAX 765 /* 255 of UTF-16's units */

#ifndef __cplusplus

#include <direct.h>
#include <dirent.h>
#include <fcntl.h>
#include <io.h>
#include <locale.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define WIDE_PATH_MAX (PATH_MAX + 8)

/* NULL, with errno, if it is not UTF-8 or is too long. A long path gets the prefix that lifts Windows' limit. */
wchar_t *wide_path(const char *path, wchar_t wide[WIDE_PATH_MAX]);
char *narrow_text(const wchar_t *wide, char *text, int size);
/* Gives -1. */
int fail_as_windows_did(void);

struct posix_stat {
    uint64_t st_dev, st_ino;
    int64_t st_size;
    unsigned st_mode;
    struct timespec st_mtim, st_ctim;
};

struct posix_dirent {
    char d_name[NAME_MAX + 1];
};

typedef struct posix_folder posix_folder;
typedef struct posix_locale *locale_t;

int posix_stat(const char *path, struct posix_stat *facts);
int posix_fstat(int file, struct posix_stat *facts);
FILE *posix_fopen(const char *path, const char *mode);
int posix_open(const char *path, int flags, int mode);
FILE *posix_tmpfile(void);
int posix_access(const char *path, int mode);
int posix_mkdir(const char *path, int mode);
int posix_rename(const char *from, const char *to);
int posix_unlink(const char *path);
char *posix_getenv(const char *name);
posix_folder *posix_opendir(const char *path);
struct posix_dirent *posix_readdir(posix_folder *folder);
int posix_closedir(posix_folder *folder);
char *realpath(const char *path, char *resolved);
int flock(int file, int operation);

/* Only the C locale can be made. */
locale_t newlocale(int mask, const char *name, locale_t base);
locale_t uselocale(locale_t locale);
void freelocale(locale_t locale);
double strtod_l(const char *text, char **end, locale_t locale);

void *memmem(const void *within, size_t size, const void *part, size_t length);
char *stpcpy(char *to, const char *from);
char *strsep(char **rest, const char *marks);

enum { LOCK_EX = 1, LOCK_NB = 2, LC_ALL_MASK = 1, LC_NUMERIC_MASK = 1, O_CLOEXEC = _O_NOINHERIT, ACCESSPERMS = 0777 };

#ifndef WICK_DEFINING_POSIX
#undef stat
#undef fstat
#undef access
#define stat posix_stat
#define lstat posix_stat
#define fstat posix_fstat
#define fopen posix_fopen
#define open(path, flags, mode) posix_open(path, flags, mode)
#define tmpfile posix_tmpfile
#define access posix_access
#define mkdir posix_mkdir
#define rename posix_rename
#define unlink posix_unlink
#define getenv posix_getenv
#define getc_unlocked getc
#define DIR posix_folder
#define dirent posix_dirent
#define opendir posix_opendir
#define readdir posix_readdir
#define closedir posix_closedir
/* A new file takes its folder's rights, and stat and realpath follow links by themselves. */
#define chmod(path, mode) ((void)(path), (void)(mode))
#define readlink(path, target, size) ((void)(path), (void)(target), -1)
#endif

#endif
#endif
