/* A host's program, which is never changed. It is built against the headers of version 0.1 beside it, and against
 * today's, and runs with today's shared libraries. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <wick/io.h>
#include <wick/wick.h>

#define EXPECT(condition) \
    if (!(condition)) { \
        fprintf(stderr, "line %d: %s\n%s\n", __LINE__, #condition, error.message); \
        return false; \
    }

static const char yaml[] = "fire: {voxel_size: 0.05, sources: {a: {shape: {type: sphere, radius: 0.2}}}}\n"
                           "particles: {ball: {count: 1, life: 9, velocity: [2, 0, 0], size: 0.25, color: [1, 0, 0]}}\n"
                           "camera: {position: [0, -4, 0], look_at: [0, 0, 0]}\n"
                           "render: {size: [32, 24], layers: [depth], lighting: none}\n";
static wick_error error;

static bool describes(const wick_scene *scene)
{
    const wick_scene_facts *facts = wick_scene_describe(scene);
    wick_key key = {.size = sizeof key};
    EXPECT(facts->fps == 10 && facts->height == 24 && facts->has_fire && strcmp(facts->systems[0].name, "ball") == 0)
    EXPECT(wick_scene_key(scene, "fire.voxel_size", &key, &error) == WICK_OK)
    EXPECT(key.given && key.numbers[0] == 0.05 && key.outdates == WICK_SIMULATION)
    return true;
}

static bool films(wick_effect *effect)
{
    const wick_picture *picture = NULL;
    const wick_volume *volume = NULL;
    const wick_particles *particles = NULL;
    wick_state state;
    EXPECT(wick_effect_advance(effect, &error) == WICK_OK && wick_effect_save(effect, &state, &error) == WICK_OK)
    EXPECT(state.frame == 1 && wick_effect_stats(effect)->particles == 1 && wick_effect_stats(effect)->voxels > 0)
    EXPECT(wick_effect_render(effect, &picture, &error) == WICK_OK && picture->width == 32 && picture->focus == 4)
    EXPECT(picture->display[(size_t)4 * (16 + 32 * 11)] > 0 && strcmp(picture->layers[0].name, "depth") == 0)
    EXPECT(wick_effect_export(effect, &volume, &error) == WICK_OK && volume->voxel_size == 0.05 && volume->scale == 1)
    EXPECT(volume->block_count > 0 && strcmp(volume->grids[1].name, "temperature") == 0)
    EXPECT(wick_effect_particles(effect, &particles, &error) == WICK_OK)
    const wick_particle *ball = particles->systems[0].particles;
    EXPECT(fabsf(ball->position[0] - 0.2f) < 1e-5f && ball->size == 0.25f && ball->life == 9)
    EXPECT(wick_write_csv("promised.csv", particles, &error) == WICK_OK && remove("promised.csv") == 0)
    return true;
}

static bool plays(wick_effect *effect)
{
    const wick_view view = {sizeof view, {0, -8, 0}, {0, 1, 0}, {0, 0, 1}, 40, 0, {64, 64}};
    const wick_quad *quads = NULL;
    int64_t count = 0;
    EXPECT(wick_effect_place(effect, &(wick_pose){.position = {0, 0, 1}}, &error) == WICK_OK)
    EXPECT(wick_effect_set(effect, "particles.ball.velocity", (double[]){0, 0, 0}, 3, &error) == WICK_OK)
    EXPECT(wick_effect_set_view(effect, &view, &error) == WICK_OK && wick_effect_step(effect, 0.1, &error) == WICK_OK)
    const wick_event *events = wick_effect_events(effect, &count);
    EXPECT(count == 1 && events->kind == WICK_BIRTH && events->position[2] == 1)
    EXPECT(wick_effect_quads(effect, &quads, &count, &error) == WICK_OK && count == 1 && quads->system == 0)
    EXPECT(fabsf(quads->distance - 8) < 0.1f && quads->color[0] == 1)
    EXPECT(wick_effect_step(effect, -1, &error) == WICK_BAD_INPUT && error.status == WICK_BAD_INPUT)
    return true;
}

int main(void)
{
    const wick_loader loader = wick_file_loader("scene.yaml");
    const wick_scene_text text = {sizeof text, "scene", yaml, sizeof yaml - 1, (const char *[]){"fps=10"},
                                  1,           &loader, NULL};
    wick_effect_options options = {.size = sizeof options, .max_memory = 1 << 28, .events = true};
    wick_scene *scene = NULL;
    wick_effect *effects[2] = {0};
    const bool kept = wick_scene_read(&text, &scene, &error) == WICK_OK && describes(scene) &&
                      wick_pool_create(2, &options.pool, &error) == WICK_OK &&
                      wick_effect_create(scene, &options, &effects[0], &error) == WICK_OK && films(effects[0]) &&
                      wick_effect_create(scene, &options, &effects[1], &error) == WICK_OK && plays(effects[1]);
    puts(kept ? "kept" : error.message);
    wick_effect_destroy(effects[0]);
    wick_effect_destroy(effects[1]);
    wick_pool_destroy(options.pool);
    wick_scene_destroy(scene);
    return kept ? 0 : 1;
}
