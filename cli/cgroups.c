/* The files are those of the kernel's cgroup-v1 and cgroup-v2 guides. A cpuset shows in the affinity, and is not read.
 */
#include "cgroups.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_MOUNT "/sys/fs/cgroup"

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, "re");
}

/* A word of the file's first line. It is NAN for "max", for -1 and for a missing file, which all mean no limit. */
static double read_number(const char *folder, const char *name, int word)
{
    char line[64] = "";
    FILE *file = open_in(folder, name);
    char *rest = file != NULL ? fgets(line, sizeof line, file) : NULL;
    if (file != NULL) {
        fclose(file);
    }
    for (; word > 0; word--) {
        strsep(&rest, " ");
    }
    const double number = rest != NULL ? strtod(rest, NULL) : 0;
    return number > 0 ? number : (double)NAN;
}

/* fmin passes over a NAN. */
static void read_group(const char *folder, cgroup_limits *limits)
{
    limits->bytes = fmin(limits->bytes, read_number(folder, "memory.max", 0));
    limits->bytes = fmin(limits->bytes, read_number(folder, "memory.high", 0));
    limits->bytes = fmin(limits->bytes, read_number(folder, "memory.limit_in_bytes", 0));
    limits->cores = fmin(limits->cores, read_number(folder, "cpu.max", 0) / read_number(folder, "cpu.max", 1));
    limits->cores =
        fmin(limits->cores, read_number(folder, "cpu.cfs_quota_us", 0) / read_number(folder, "cpu.cfs_period_us", 0));
}

/* From the group up to the top of what is mounted. */
static void read_ancestry(const char *root, const char *mount, const char *group, cgroup_limits *limits)
{
    char folder[PATH_MAX];
    const size_t top = strlen(root) + strlen(mount);
    snprintf(folder, sizeof folder, "%s%s%s", root, mount, strcmp(group, "/") != 0 ? group : "");
    for (char *end = folder + strlen(folder); end != NULL && (size_t)(end - folder) >= top;
         end = strrchr(folder, '/')) {
        *end = '\0';
        read_group(folder, limits);
    }
}

static bool lists(const char *list, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = strstr(list, word); at != NULL; at = strstr(at + 1, word)) {
        if ((at == list || at[-1] == ',') && (at[length] == ',' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

/* A line of mountinfo is "ID PARENT DEVICE TOP POINT OPTIONS... - TYPE SOURCE OPTIONS". In a container, TOP may be a
 * group far down the hierarchy. */
static void read_mount(const char *root, const char *line, const char *controller, const char *group,
                       cgroup_limits *limits)
{
    char top[1024];
    char point[1024];
    char type[16];
    char options[256];
    const char *dash = strstr(line, " - ");
    if (dash == NULL || sscanf(line, "%*s %*s %*s %1023s %1023s", top, point) != 2 ||
        sscanf(dash, " - %15s %*s %255s", type, options) != 2 ||
        (*controller == '\0' ? strcmp(type, "cgroup2") != 0
                             : strcmp(type, "cgroup") != 0 || !lists(options, controller))) {
        return;
    }
    const size_t length = strcmp(top, "/") != 0 ? strlen(top) : 0;
    const bool within = strncmp(group, top, length) == 0 && (group[length] == '/' || group[length] == '\0');
    read_ancestry(root, point, within ? group + length : "", limits);
}

/* Version 2's one hierarchy has "" for its controller. A sandbox may show the files and hide their mount. */
static void read_hierarchy(const char *root, const char *controller, const char *group, cgroup_limits *limits)
{
    char line[2 * PATH_MAX];
    FILE *mounts = open_in(root, "proc/self/mountinfo");
    while (mounts != NULL && fgets(line, sizeof line, mounts) != NULL) {
        read_mount(root, line, controller, group, limits);
    }
    if (mounts != NULL) {
        fclose(mounts);
    }
    snprintf(line, sizeof line, DEFAULT_MOUNT "%s%s", *controller != '\0' ? "/" : "", controller);
    read_ancestry(root, line, group, limits);
}

cgroup_limits read_cgroup_limits(const char *root)
{
    static const char *const wanted[] = {"memory", "cpu"};
    cgroup_limits limits = {HUGE_VAL, HUGE_VAL};
    char line[PATH_MAX];
    FILE *groups = open_in(root, "proc/self/cgroup");
    while (groups != NULL && fgets(line, sizeof line, groups) != NULL) {
        char *rest = line; /* "ID:CONTROLLERS:GROUP" */
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (group != NULL && *controllers == '\0') {
            read_hierarchy(root, "", group, &limits);
        }
        for (size_t index = 0; group != NULL && index < sizeof wanted / sizeof *wanted; index++) {
            if (lists(controllers, wanted[index])) {
                read_hierarchy(root, wanted[index], group, &limits);
            }
        }
    }
    if (groups != NULL) {
        fclose(groups);
    }
    return limits;
}
