/* Times steps or pictures of a scene's effects as osg_particles.cpp times its own: it warms up for 3 s at 60 steps a
 * second, and takes the median of the next 2 s. Prints one line of JSON.
 *
 *     bench-particles SCENE step|step-set|step-each|draw THREADS EFFECTS [KEY=VALUE]... */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <wick/io.h>
#include <wick/wick.h>

enum { FPS = 60, WARM_UP_FRAMES = 3 * FPS, TIMED_FRAMES = 2 * FPS, MOST_EFFECTS = 10000 };

static void check(wick_status status, const wick_error *error)
{
    if (status != WICK_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static double resident_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024 * (double)usage.ru_maxrss;
}

static int shorter(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double time_frame(wick_effect **effects, int count, const char *mode, bool timed)
{
    wick_error error;
    const bool each = strcmp(mode, "step-each") == 0;
    double start = milliseconds();
    for (int index = 0; index < (each ? count : 1); index++) {
        check(each ? wick_effect_step(effects[index], 1.0 / FPS, &error)
                   : wick_effects_step(effects, count, 1.0 / FPS, &error),
              &error);
    }
    if (timed && strcmp(mode, "draw") == 0) {
        const wick_picture *picture = NULL;
        start = milliseconds();
        check(wick_effect_render(effects[0], &picture, &error), &error);
    }
    return milliseconds() - start;
}

/* With the count under the ground, it shows whether two engines did the same work. */
static void print_heights(wick_effect *effect)
{
    wick_error error;
    const wick_particles *all = NULL;
    check(wick_effect_particles(effect, &all, &error), &error);
    double sum = 0;
    long below = 0;
    for (int64_t index = 0; index < all->systems->count; index++) {
        sum += (double)all->systems->particles[index].position[2];
        below += all->systems->particles[index].position[2] < 0 ? 1 : 0;
    }
    printf("\"mean_height\": %.4f, \"below_ground\": %ld}\n", sum / (double)all->systems->count, below);
}

int main(int count, char **arguments)
{
    static wick_effect *effects[MOST_EFFECTS];
    const long effect_count = count >= 5 ? strtol(arguments[4], NULL, 10) : 0;
    if (effect_count < 1 || effect_count > MOST_EFFECTS) {
        fputs("usage: bench-particles SCENE step|step-set|step-each|draw THREADS EFFECTS [KEY=VALUE]...\n", stderr);
        return 2;
    }
    wick_error error;
    wick_scene *scene = NULL;
    wick_pool *pool = NULL;
    const double bytes_before = resident_bytes();
    check(wick_read_scene_file(arguments[1], (const char *const *)arguments + 5, count - 5, &scene, &error), &error);
    check(wick_pool_create((int)strtol(arguments[3], NULL, 10), &pool, &error), &error);
    for (int index = 0; index < effect_count; index++) {
        /* Each has its own seed, place and phase. */
        const wick_effect_options options = {.size = sizeof options, .pool = pool, .seed = (uint32_t)index};
        check(wick_effect_create(scene, &options, &effects[index], &error), &error);
        check(wick_effect_place(effects[index], &(wick_pose){.position = {0.1f * (float)index}}, &error), &error);
        if (strcmp(arguments[2], "step-set") == 0) {
            check(wick_effect_set(effects[index], "particles.drops.brightness", &(double){1 + index * 1e-3}, 1, &error),
                  &error);
        }
        check(wick_effect_step(effects[index], index * 1e-4, &error), &error);
    }
    double times[TIMED_FRAMES];
    double total = 0;
    for (int frame = -WARM_UP_FRAMES; frame < TIMED_FRAMES; frame++) {
        const double time = time_frame(effects, (int)effect_count, arguments[2], frame >= 0);
        times[frame >= 0 ? frame : 0] = time;
        total += frame >= 0 ? time : 0;
    }
    qsort(times, TIMED_FRAMES, sizeof *times, shorter);
    long long alive = 0;
    for (int index = 0; index < effect_count; index++) {
        alive += wick_effect_stats(effects[index])->particles;
    }
    printf("{\"alive\": %lld, \"ms_per_frame\": %.4f, \"mean_ms\": %.4f, \"peak_bytes_per_particle\": %.1f, ", alive,
           times[TIMED_FRAMES / 2], total / TIMED_FRAMES, (resident_bytes() - bytes_before) / (double)alive);
    print_heights(effects[0]);
    for (int index = 0; index < effect_count; index++) {
        wick_effect_destroy(effects[index]);
    }
    wick_pool_destroy(pool);
    wick_scene_destroy(scene);
    return 0;
}
