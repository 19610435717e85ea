/* What this process may use of the machine: a container or a Slurm job may be allowed less than it has. */
#include "cgroups.h"
#include "cli.h"

#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Not every cluster confines a job to what it was given. */
static double cores_from_slurm(void)
{
    const char *text = getenv("SLURM_CPUS_PER_TASK");
    text = text != NULL ? text : getenv("SLURM_CPUS_ON_NODE");
    const int cores = text != NULL ? parse_number(&text) : 0;
    return cores > 0 ? cores : HUGE_VAL;
}

/* The answer is kept, since a command may read its scene hundreds of times. */
static const cgroup_limits *limits(void)
{
    static cgroup_limits found;
    if (found.cores == 0) {
        found = read_cgroup_limits("");
    }
    return &found;
}

int usable_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed[8];
    cores = sched_getaffinity(0, sizeof allowed, allowed) == 0 ? CPU_COUNT_S(sizeof allowed, allowed) : cores;
#endif
    return (int)fmin(fmin((double)cores, WICK_MOST_THREADS), fmin(ceil(limits()->cores), cores_from_slurm()));
}

size_t usable_memory(void)
{
    return (size_t)fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), limits()->bytes);
}

void on_interruption(void (*note)(int signal))
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESTART};
    struct sigaction before;
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) {
        bool under_nohup =
            numbers[index] == SIGHUP && sigaction(SIGHUP, NULL, &before) == 0 && before.sa_handler == SIG_IGN;
        if (!under_nohup) {
            sigaction(numbers[index], &action, NULL);
        }
    }
}

bool find_cache_folder(char folder[PATH_MAX])
{
    const char *cache = getenv("XDG_CACHE_HOME");
    const bool own_cache = cache != NULL && *cache == '/';
    if (!own_cache && getenv("HOME") == NULL) {
        return false;
    }
    snprintf(folder, PATH_MAX, own_cache ? "%s" : "%s/.cache", own_cache ? cache : getenv("HOME"));
    mkdir(folder, 0700);
    return true;
}
