/* A game in small: rockets that share one scene fly at a wall of the game's own, and each frame's quads are ready to
 * upload. It links with libwick alone. */
#include <stdio.h>
#include <string.h>
#include <wick/wick.h>

enum { ROCKETS = 8, LONGEST_GAME = 600 };
#define WALL 6.0f /* the plane x = WALL */

static const char yaml[] =
    "particles:\n"
    "  smoke: {rate: 80, life: 0.6, size: 0.3, color: [0.6, 0.6, 0.6, 0.3], draw: {sprite: puff}}\n"
    "  sparks: {rate: 200, life: 0.5, inherit: 0.8, speed: 3, spread: 180, size: 0.02,\n"
    "           bounce: {restitution: 0.4}, draw: {style: streak}}\n";

static void hit_the_wall(void *context, wick_ray *rays, int count)
{
    (void)context;
    for (wick_ray *ray = rays; ray < rays + count; ray++) {
        if (ray->from[0] <= WALL && ray->to[0] > WALL) {
            ray->hit = true;
            ray->share = (WALL - ray->from[0]) / (ray->to[0] - ray->from[0]);
            memcpy(ray->normal, (const float[3]){-1, 0, 0}, sizeof ray->normal);
        }
    }
}

static wick_status launch(const wick_scene *scene, wick_pool *pool, int index, wick_effect **rocket, wick_error *error)
{
    const wick_effect_options options = {.size = sizeof options,
                                         .pool = pool,
                                         .max_particles = 1000,
                                         .seed = (uint32_t)index,
                                         .events = true,
                                         .collide = hit_the_wall};
    const wick_view view = {sizeof view, {3, -12, 2}, {0, 1, 0}, {0, 0, 1}, .fov = 50, .pixels = {1920, 1080}};
    const double rate = 100.0 * (1 + index);
    if (wick_effect_create(scene, &options, rocket, error) != WICK_OK ||
        wick_effect_set_view(*rocket, &view, error) != WICK_OK) {
        return error->status;
    }
    return wick_effect_set(*rocket, "particles.sparks.rate", &rate, 1, error);
}

static wick_status steer(wick_effect *rocket, int index, double time, wick_error *error)
{
    const wick_pose pose = {.position = {(float)(time * (8 + index)), 0, 0.5f * (float)index}};
    if (pose.position[0] < WALL) {
        return wick_effect_move(rocket, &pose, error);
    }
    wick_effect_stop(rocket);
    return WICK_OK;
}

static long count_hits(const wick_effect *rocket)
{
    int64_t count = 0;
    const wick_event *events = wick_effect_events(rocket, &count);
    long hits = 0;
    for (int64_t index = 0; index < count; index++) {
        hits += events[index].kind == WICK_HIT ? 1 : 0; /* a game would play a sound at events[index].position */
    }
    return hits;
}

static wick_status play(wick_effect **rockets, wick_error *error)
{
    double time = 0;
    long hits = 0;
    long drawn = 0;
    int finished = 0;
    for (int frame = 0; frame < LONGEST_GAME && finished < ROCKETS; frame++) {
        const double seconds = frame % 3 == 0 ? 0.021 : 0.015;
        time += seconds;
        for (int index = 0; index < ROCKETS; index++) {
            if (steer(rockets[index], index, time, error) != WICK_OK) {
                return error->status;
            }
        }
        if (wick_effects_step(rockets, ROCKETS, seconds, error) != WICK_OK) {
            return error->status;
        }
        finished = 0;
        for (int index = 0; index < ROCKETS; index++) {
            const wick_quad *quads = NULL;
            int64_t count = 0;
            if (wick_effect_quads(rockets[index], &quads, &count, error) != WICK_OK) {
                return error->status;
            }
            drawn += count;
            hits += count_hits(rockets[index]);
            finished += wick_effect_finished(rockets[index]) ? 1 : 0;
        }
    }
    printf("%d rockets finished in %.1f s, with %ld hits and %ld quads\n", finished, time, hits, drawn);
    return WICK_OK;
}

int main(void)
{
    wick_scene_text text = {.size = sizeof text, .name = "rocket", .text = yaml, .length = strlen(yaml)};
    wick_error error = {WICK_OK, ""};
    wick_scene *scene = NULL;
    wick_pool *pool = NULL;
    wick_effect *rockets[ROCKETS] = {NULL};
    bool ready = wick_scene_read(&text, &scene, &error) == WICK_OK && wick_pool_create(2, &pool, &error) == WICK_OK;
    for (int index = 0; index < ROCKETS && ready; index++) {
        ready = launch(scene, pool, index, &rockets[index], &error) == WICK_OK;
    }
    if (!ready || play(rockets, &error) != WICK_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    for (int index = 0; index < ROCKETS; index++) {
        wick_effect_destroy(rockets[index]);
    }
    wick_pool_destroy(pool);
    wick_scene_destroy(scene);
    return error.status == WICK_OK ? 0 : 1;
}
