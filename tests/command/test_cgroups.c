/* The command's reading of control groups, on made-up trees. */
#include "../../cli/cgroups.h"
#include "support.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define V2_MOUNT "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts;
    (void)kind;
    (void)walk;
    return remove(path);
}

/* Takes paths and their texts in turn. */
static cgroup_limits limits_of(const char *const *files)
{
    char root[] = "/tmp/wick-cgroups-XXXXXX";
    assert_non_null(mkdtemp(root));
    for (; *files != NULL; files += 2) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s", root, files[0]);
        SUCCEED(wick_write_bytes(path, files[1], strlen(files[1]), &error));
    }
    const cgroup_limits limits = read_cgroup_limits(root);
    assert_int_equal(nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
    return limits;
}

TEST(version_2_gives_the_tightest_limits_of_a_group_and_its_ancestors)
{
    /* clang-format off */
    const cgroup_limits limits = limits_of((const char *[]){
        "/proc/self/cgroup", "0::/slurm/job_7/step_batch\n",
        "/proc/self/mountinfo", V2_MOUNT,
        "/sys/fs/cgroup/slurm/cpu.max", "250000 100000\n",
        "/sys/fs/cgroup/slurm/memory.max", "9000\n",
        "/sys/fs/cgroup/slurm/job_7/memory.max", "5000\n",
        "/sys/fs/cgroup/slurm/job_7/step_batch/memory.max", "max\n",
        "/sys/fs/cgroup/slurm/job_7/step_batch/cpu.max", "max 100000\n",
        "/sys/fs/cgroup/slurm/job_8/memory.max", "1000\n",
        NULL});
    /* clang-format on */
    assert_near(limits.bytes, 5000, 0);
    assert_near(limits.cores, 2.5, 0);
}

TEST(version_1_has_a_hierarchy_for_each_controller)
{
    /* clang-format off */
    const cgroup_limits limits = limits_of((const char *[]){
        "/proc/self/cgroup", "5:cpuset:/other\n4:memory:/slurm/job\n3:cpu,cpuacct:/user\n0::/\n",
        "/proc/self/mountinfo", "36 27 0:32 / /cgroup/mem rw - cgroup cgroup rw,memory\n"
                                "37 27 0:33 / /cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
                                "38 27 0:34 / /cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n",
        "/cgroup/mem/memory.limit_in_bytes", "9223372036854771712\n",
        "/cgroup/mem/slurm/memory.limit_in_bytes", "7000\n",
        "/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n",
        "/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n",
        "/cgroup/cpu,cpuacct/user/cpu.cfs_quota_us", "150000\n",
        "/cgroup/cpu,cpuacct/user/cpu.cfs_period_us", "50000\n",
        "/cgroup/cpu,cpuacct/other/cpu.cfs_quota_us", "1000\n",
        "/cgroup/cpu,cpuacct/other/cpu.cfs_period_us", "50000\n",
        NULL});
    /* clang-format on */
    assert_near(limits.bytes, 7000, 0);
    assert_near(limits.cores, 3, 0);
}

TEST(a_container_sees_its_own_group_at_the_top_of_the_mount)
{
    /* clang-format off */
    const cgroup_limits limits = limits_of((const char *[]){
        "/proc/self/cgroup", "4:memory:/docker/ab/inner\n",
        "/proc/self/mountinfo", "36 27 0:32 /docker/ab /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n",
        "/sys/fs/cgroup/memory/memory.limit_in_bytes", "8000\n",
        "/sys/fs/cgroup/memory/inner/memory.limit_in_bytes", "6000\n",
        NULL});
    /* clang-format on */
    assert_near(limits.bytes, 6000, 0);
    assert_true(isinf(limits.cores));
}

TEST(without_groups_there_is_no_limit)
{
    const cgroup_limits limits = limits_of((const char *[]){"/proc/self/cgroup", "nonsense\n", NULL});
    assert_true(isinf(limits.bytes) && isinf(limits.cores));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(version_2_gives_the_tightest_limits_of_a_group_and_its_ancestors),
        RUN(version_1_has_a_hierarchy_for_each_controller),
        RUN(a_container_sees_its_own_group_at_the_top_of_the_mount),
        RUN(without_groups_there_is_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
