/* How many voxels of a tinted fire one thread steps and batches within a budget. Its box is half again as
 * tall as it is wide. */
#include "base/platform.h"
#include "wick/wick.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FRAMES 240
#define STEP (1.0 / 60)

#define BOX "voxel_size: 0.005, bounds: {min: [-0.4, -0.4, 0], max: [0.4, 0.4, 1.2]}"

static const char *const fires[][2] = {
    {"The paper's fuel", "fire: {" BOX ", fuels: {gas: {tint: [0, 1, 0.2]}},"
                         " sources: {a: {shape: {type: disc, radius: 0.2}, fuel: {gas: 1}}}}"},
    {"Propane", "fire: {" BOX ", fuels: {gas: {like: propane, tint: [0, 1, 0.2]}},"
                " sources: {a: {shape: {type: disc, radius: 0.2}, fuel: gas, power: 60}}}"}};

static void check(wick_status status, const wick_error *error)
{
    if (status != WICK_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

static int shorter(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_fire(const char *name, const char *yaml, double milliseconds)
{
    const wick_view view = {sizeof view, {0, -4, 1}, {0, 1, 0}, {0, 0, 1}, .fov = 40, .pixels = {1920, 1080}};
    const wick_scene_text text = {sizeof text, .text = yaml, .length = strlen(yaml)};
    wick_error error;
    wick_scene *scene = NULL;
    wick_effect *effect = NULL;
    wick_batcher *batcher = NULL;
    wick_key key = {.size = sizeof key};
    double times[FRAMES];
    double stepping = 0;
    double all = 0;
    const double began = wk_seconds();
    check(wick_scene_read_live(&text, &(wick_fire_budget){sizeof(wick_fire_budget), milliseconds, STEP, NULL}, &scene,
                               &error),
          &error);
    const double choosing = wk_seconds() - began;
    check(wick_scene_key(scene, "fire.voxel_size", &key, &error), &error);
    check(wick_effect_create(scene, NULL, &effect, &error), &error);
    check(wick_batcher_create(scene, NULL, &batcher, &error), &error);
    for (int frame = 0; frame < FRAMES; frame++) {
        const wick_drawing *drawing = NULL;
        const double start = wk_seconds();
        check(wick_effect_step(effect, STEP, &error), &error);
        stepping += wk_seconds() - start;
        check(wick_batcher_fill(batcher, &effect, 1, &view, &drawing, &error), &error);
        all += times[frame] = wk_seconds() - start;
    }
    qsort(times, FRAMES, sizeof *times, shorter);
    const double across = 2 * round(0.4 / key.numbers[0]);
    const double up = round(1.2 / key.numbers[0]);
    printf("| %s | %g | %.0f × %.0f × %.0f | %.1f | %.2f | %.2f | %.0f%% | %.1f |\n", name, milliseconds, across,
           across, up, across * across * up / (16 * 16 * 24), 1000 * times[FRAMES / 2], 1000 * times[FRAMES * 9 / 10],
           100 * (1 - stepping / all), choosing);
    wick_batcher_destroy(batcher);
    wick_effect_destroy(effect);
    wick_scene_destroy(scene);
}

int main(void)
{
    puts("| Fire | Budget, ms | Voxels | Times 16 × 16 × 24 | Median ms | 90th percentile | Batching | Seconds to "
         "choose |\n"
         "|---|---|---|---|---|---|---|---|");
    for (int index = 0; index < 4; index++) {
        time_fire(fires[index % 2][0], fires[index % 2][1], index < 2 ? 2 : 8);
    }
    return 0;
}
