#include "file_id.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#define MOST_LINKS 40 /* Linux's own limit */

static void follow(char resolved[PATH_MAX], const char *path, int *links_left);

static void enter(char resolved[PATH_MAX], const char *name, size_t length, int *links_left)
{
    const size_t end = strlen(resolved);
    char target[PATH_MAX];
    snprintf(resolved + end, PATH_MAX - end, "/%.*s", (int)length, name);
    const ssize_t size = *links_left > 0 ? readlink(resolved, target, sizeof target - 1) : 0;
    if (size > 0) {
        --*links_left;
        target[size] = '\0';
        resolved[end] = '\0';
        follow(resolved, target, links_left);
    }
}

static void follow(char resolved[PATH_MAX], const char *path, int *links_left)
{
    if (*path == '/') {
        *resolved = '\0';
    }
    while (*(path += strspn(path, "/")) != '\0') {
        const size_t length = strcspn(path, "/");
        char *slash = strrchr(resolved, '/');
        if (length > 2 || strspn(path, ".") < length) {
            enter(resolved, path, length, links_left);
        } else if (length == 2 && slash != NULL) {
            *slash = '\0';
        }
        path += length;
    }
}

void resolve_within(char resolved[PATH_MAX], const char *path)
{
    follow(resolved, path, &(int){MOST_LINKS});
}

void resolve_path(const char *path, char resolved[PATH_MAX])
{
    if (getcwd(resolved, PATH_MAX) == NULL || strcmp(resolved, "/") == 0) {
        *resolved = '\0';
    }
    resolve_within(resolved, path);
}

uint64_t file_id(const char *resolved)
{
    char existing[PATH_MAX];
    struct stat facts = {0};
    snprintf(existing, sizeof existing, "%s", resolved);
    while (*existing != '\0' && stat(existing, &facts) != 0) {
        *strrchr(existing, '/') = '\0';
    }
    const char *rest = resolved + strlen(existing);
    const uint64_t inode[] = {facts.st_dev, facts.st_ino};
    return XXH3_64bits_withSeed(rest, strlen(rest), XXH3_64bits(inode, sizeof inode));
}
