/* The limits that Linux's control groups, of version 1 or 2, set on this process. */
#ifndef WICK_CLI_CGROUPS_H
#define WICK_CLI_CGROUPS_H

/* Each is HUGE_VAL if there is none. */
typedef struct cgroup_limits {
    double bytes, cores;
} cgroup_limits;

/* The tightest of its own groups and all above them. `root` goes before /proc and /sys, and is "" but in tests. */
cgroup_limits read_cgroup_limits(const char *root);

#endif
