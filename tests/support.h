#ifndef WICK_TESTS_SUPPORT_H
#define WICK_TESTS_SUPPORT_H

#include "base/maths.h"
#include "wick/io.h"
#include "wick/wick.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>

#include <cmocka.h>

#define EACH_FPS(fps) for (int fps = 24; (fps) <= 240; (fps) = (fps) == 24 ? 60 : 4 * (fps))
#define TEST(name) static void name(__attribute__((unused)) void **state)
#define RUN(name) cmocka_unit_test(name)
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define SUCCEED(call) \
    do { \
        wick_error error; \
        if ((call) != WICK_OK) { \
            fail_msg("%s", error.message); \
        } \
    } while (0)

#define assert_near(found, expected, tolerance) \
    check_range((double)(found), (double)(expected) - (tolerance), (double)(expected) + (tolerance), #found, __FILE__, \
                __LINE__)
#define assert_vector(found, x, y, z, tolerance) \
    do { \
        assert_near((found)[0], x, tolerance); \
        assert_near((found)[1], y, tolerance); \
        assert_near((found)[2], z, tolerance); \
    } while (0)
#define assert_between(found, low, high) check_range((double)(found), low, high, #found, __FILE__, __LINE__)
void check_range(double found, double low, double high, const char *what, const char *file, int line);

/* Seeded; uniform from low to high. */
double draw(uint32_t *seed, double low, double high);

/* Formats into one of a few buffers, which later calls use again. */
__attribute__((format(printf, 1, 2))) const char *text(const char *format, ...);

/* Counts what an allocator gives. It refuses the one call, and all past the limit, that are not 0. */
typedef struct ledger {
    atomic_llong calls, bytes;
    long long failing_call, calls_allowed;
} ledger;

wick_allocator allocator_of(ledger *account);

typedef struct show {
    wick_scene *scene;
    wick_pool *pool;
    wick_effect *effect;
} show;

/* `scene` is YAML, or the name of a file in scenes/. The settings follow it. The first stands before frame 1, and the
 * second has played the whole duration. */
#define START(...) start_show(2, (const char *[]){__VA_ARGS__, NULL})
#define PLAY(...) play_show(START(__VA_ARGS__))
show start_show(int threads, const char *const *scene_and_settings);
show play_show(show playing);

/* The first OpenCL device. With WICK_TEST_ON_DEVICE in the environment, the shows above play on it too. */
wick_device *the_device(void);
show start_show_on(wick_device *on, int threads, const char *const *scene_and_settings);

void advance(const show *playing, int frames);
void end_show(show *playing);

/* Both stay valid until either is called again. */
const wick_system *system_of(const show *playing, int index);
const wick_particle *only_particle(const show *playing);

#define EACH_PARTICLE(particle, system) \
    for (const wick_particle *particle = (system)->particles, *particle##_end = particle + (system)->count; \
         (particle) < particle##_end; (particle)++)

/* Of the positions, or of the velocities. */
typedef struct spread {
    wk_vector mean, variance;
    wk_box box;
} spread;

spread spread_of(const wick_system *system, bool velocities);

const wick_volume *volume_of(const show *playing);
const wick_picture *picture_of(const show *playing);
const float *pixel_of(const wick_picture *picture, int x, int y);

/* Voxels are counted through all blocks. */
#define EACH_VOXEL(voxel, volume) for (int voxel = 0; (voxel) < (volume)->block_count * WICK_BLOCK_VOXELS; (voxel)++)
wk_vector centre_of(const wick_volume *volume, int voxel);
const float *values_of(const wick_volume *volume, const char *grid);
double value_at(const wick_volume *volume, const char *grid, double x, double y, double z, int component);

typedef struct moments {
    double total; /* the grid's integral, in cubic metres */
    double peak;
    wk_vector mean, variance;
} moments;

moments moments_of(const wick_volume *volume, const char *grid);

#endif
