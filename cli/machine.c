/* What this process may use of the machine. */
#include "cli.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int usable_cores(void)
{
    cpu_set_t allowed;
    long cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return cores > WICK_MOST_THREADS ? WICK_MOST_THREADS : (int)cores;
}

static bool read_line(const char *path, char *line, int size)
{
    FILE *file = fopen(path, "re");
    const bool read = file != NULL && fgets(line, size, file) != NULL;
    if (file != NULL) {
        fclose(file);
    }
    return read;
}

/* A container or a Slurm job may be allowed less than the machine has, by its own control group or any above it. */
size_t usable_memory(void)
{
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    char line[PATH_MAX];
    char nowhere[] = "";
    char *group =
        read_line("/proc/self/cgroup", line, sizeof line) && strncmp(line, "0::", 3) == 0 ? line + 3 : nowhere;
    for (char *end = group + strcspn(group, "\n"); end != NULL; end = strrchr(group, '/')) {
        char path[PATH_MAX + 32];
        char number[32];
        *end = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/memory.max", group);
        const size_t allowed = read_line(path, number, sizeof number) ? strtoull(number, NULL, 10) : 0;
        bytes = allowed > 0 && allowed < bytes ? allowed : bytes;
    }
    return bytes;
}
