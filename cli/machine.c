/* What this process may use of the machine. */
#include "cli.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

int usable_cores(void)
{
    cpu_set_t allowed;
    long cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return cores > WICK_MOST_THREADS ? WICK_MOST_THREADS : (int)cores;
}

/* A container may be allowed less than the machine has. */
size_t usable_memory(void)
{
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "re");
    if (file != NULL) {
        char text[32];
        size_t allowed = fgets(text, sizeof text, file) != NULL ? strtoull(text, NULL, 10) : 0;
        bytes = allowed > 0 && allowed < bytes ? allowed : bytes;
        fclose(file);
    }
    return bytes;
}
