/* The cache on a file system that has no flock. This program's own takes the place of the C library's. */
#include "support.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int refusal;

int flock(int file, int operation);
int flock(int file, int operation)
{
    (void)file;
    (void)operation;
    errno = refusal;
    return -1;
}

static void remove_from(const char *folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    assert_int_equal(unlink(path), 0);
}

TEST(a_cache_is_written_without_a_lock_and_keeps_another_writers_part)
{
    static const int refusals[] = {ENOSYS, ENOLCK, EOPNOTSUPP};
    const wick_scene_text text = {.size = sizeof text, .name = "empty", .text = "{}", .length = 2};
    wick_scene *scene = NULL;
    SUCCEED(wick_scene_read(&text, &scene, &error));
    for (int index = 0; index < COUNT(refusals); index++) {
        char root[] = "/tmp/wick-locks-XXXXXX";
        char part[PATH_MAX];
        wick_cache *cache = NULL;
        wick_state read = {0};
        bool damaged = true;
        refusal = refusals[index];
        assert_non_null(mkdtemp(root));
        SUCCEED(wick_cache_open(root, scene, &cache, &error));
        snprintf(part, sizeof part, "%s/.wick-1-0.part", wick_cache_folder(cache));
        SUCCEED(wick_write_bytes(part, "half", 4, &error));
        SUCCEED(wick_cache_write(cache, &(wick_state){"whole", 5, 1}, &error));
        SUCCEED(wick_cache_read(cache, 1, &read, &damaged, &error));
        assert_int_equal(read.length, 5);
        assert_memory_equal(read.bytes, "whole", 5);
        assert_int_equal(unlink(part), 0);
        remove_from(wick_cache_folder(cache), "lock");
        remove_from(wick_cache_folder(cache), "000001.frame");
        assert_true(rmdir(wick_cache_folder(cache)) == 0 && rmdir(root) == 0);
        wick_cache_close(cache);
    }
    wick_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {RUN(a_cache_is_written_without_a_lock_and_keeps_another_writers_part)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
