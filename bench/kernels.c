/* Each kernel's time on the CPU, and the least that it must move, beside the memory's bandwidth. */
#include "base/platform.h"
#include "compute/kernel_info.h"
#include "effect/effect.h"
#include "wick/io.h"

#include <stdlib.h>

#define STREAM_ITEMS 256
#define STREAM_ITEM_FLOATS ((size_t)1 << 18)
#define STREAM_FLOATS (STREAM_ITEMS * STREAM_ITEM_FLOATS)
#define LEAST_SHARE 0.005

static void triad(const void *args, int item, __attribute__((unused)) void *scratch)
{
    float *restrict sum = *(float *const *)args + (size_t)item * STREAM_ITEM_FLOATS;
    for (size_t index = 0; index < STREAM_ITEM_FLOATS; index++) {
        sum[index] = sum[index + STREAM_FLOATS] + 3 * sum[index + 2 * STREAM_FLOATS];
    }
}

/* Bytes a second, by the best of some runs of McCalpin's triad. */
static double bandwidth(wick_pool *pool)
{
    float *arrays = malloc(3 * STREAM_FLOATS * sizeof(float));
    double best = HUGE_VAL;
    for (size_t index = 0; index < 3 * STREAM_FLOATS && arrays != NULL; index++) {
        arrays[index] = 1;
    }
    for (int run = 0; run < 5 && arrays != NULL; run++) {
        const double began = wk_seconds();
        wk_parallel(pool, triad, &arrays, STREAM_ITEMS);
        best = fmin(best, wk_seconds() - began);
    }
    free(arrays);
    return 3.0 * STREAM_FLOATS * sizeof(float) / best;
}

static int slowest_first(const void *a, const void *b)
{
    return ((const wick_pass_stats *)a)->seconds < ((const wick_pass_stats *)b)->seconds ? 1 : -1;
}

static void report(const char *title, wick_pass_stats *passes, double seconds, int frames, double limit)
{
    double rest = seconds;
    for (int pass = 0; pass < wk_kernel_count; pass++) {
        passes[pass].name = wk_kernel_infos[pass].name;
    }
    qsort(passes, (size_t)wk_kernel_count, sizeof *passes, slowest_first);
    printf("| %s | ms a frame | Launches | MB | GB/s | Of the bandwidth |\n|---|---|---|---|---|---|\n", title);
    for (const wick_pass_stats *pass = passes; pass->seconds > LEAST_SHARE * seconds; pass++) {
        rest -= pass->seconds;
        printf("| %s | %.2f | %.0f |", pass->name, 1e3 * pass->seconds / frames, (double)pass->launches / frames);
        if (pass->bytes > 0) {
            printf(" %.0f | %.1f | %.0f%% |\n", pass->bytes / 1e6 / frames, pass->bytes / 1e9 / pass->seconds,
                   100 * pass->bytes / pass->seconds / limit);
        } else {
            printf(" | | |\n");
        }
    }
    printf("| all else | %.2f | | | | |\n| in all | %.2f | | | | |\n\n", 1e3 * rest / frames, 1e3 * seconds / frames);
}

static wick_status play(wick_effect *effect, int frames, double limit, wick_error *error)
{
    enum { PICTURES = 3 };
    wick_pass_stats steps[WK_MOST_KERNELS] = {0};
    wick_pass_stats pictures[WK_MOST_KERNELS] = {0};
    const wick_picture *picture = NULL;
    const wick_stats *stats = wick_effect_stats(effect);
    effect->machine.timings = steps;
    for (int frame = 0; frame < frames; frame++) {
        WK_TRY(wick_effect_advance(effect, error));
    }
    report("Simulating", steps, stats->simulate_seconds, frames, limit);
    effect->machine.timings = pictures;
    for (int turn = 0; turn < PICTURES; turn++) {
        WK_TRY(wick_effect_render(effect, &picture, error));
    }
    report("The last picture", pictures, stats->light_seconds + stats->render_seconds, PICTURES, limit);
    return WICK_OK;
}

int main(int count, char **words)
{
    wick_error error = {WICK_OK, "usage: bench-kernels SCENE THREADS [KEY=VALUE...]"};
    wick_scene *scene = NULL;
    wick_effect *effect = NULL;
    wick_effect_options options = {.size = sizeof options};
    bool done = count >= 3 && wick_pool_create((int)strtol(words[2], NULL, 10), &options.pool, &error) == WICK_OK &&
                wick_read_scene_file(words[1], (const char **)words + 3, count - 3, &scene, &error) == WICK_OK &&
                wick_effect_create(scene, &options, &effect, &error) == WICK_OK;
    if (done) {
        const double limit = bandwidth(options.pool);
        printf("The memory's bandwidth is %.1f GB/s.\n\n", limit / 1e9);
        done = play(effect, wick_scene_describe(scene)->frames, limit, &error) == WICK_OK;
    }
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    wick_effect_destroy(effect);
    wick_scene_destroy(scene);
    wick_pool_destroy(options.pool);
    return done ? 0 : 1;
}
