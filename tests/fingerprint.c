/* Plays scene files on several threads, and prints a hash of all that each gives. Builds for other processors and
 * systems must print the same. It uses the threads in every way that a host may, for TSan to watch. */
#include "base/threads.h"

#include <stdio.h>
#include <wick/wick.h>

#ifdef __EMSCRIPTEN__
#define THREADS 1
#else
#define THREADS 4
#endif
#define FRAMES 3
#define CROWD 4

typedef struct player {
    const wick_scene *scene;
    const wick_picture *picture;
    uint32_t hash, picture_hash;
    wick_error error;
} player;

static void add(uint32_t *hash, const void *bytes, size_t size)
{
    for (size_t index = 0; index < size; index++) {
        *hash = (*hash ^ ((const uint8_t *)bytes)[index]) * 16777619U;
    }
}

static void add_picture(void *context)
{
    player *own = context;
    add(&own->picture_hash, own->picture->linear,
        4 * sizeof(float) * (size_t)own->picture->width * (size_t)own->picture->height);
}

/* Each picture is hashed by a chore, while the next frame is simulated. */
static bool play_frames(player *own, wick_pool *pool, wick_effect *effect)
{
    bool going = true;
    for (int frame = 0; frame < FRAMES && going; frame++) {
        wick_state state = {0};
        going = wick_effect_advance(effect, &own->error) == WICK_OK &&
                wick_effect_save(effect, &state, &own->error) == WICK_OK;
        add(&own->hash, state.bytes, state.length);
        wick_pool_finish_chore(pool);
        going = going && wick_effect_render(effect, &own->picture, &own->error) == WICK_OK;
        if (going) {
            wick_pool_start_chore(pool, add_picture, own);
        }
    }
    wick_pool_finish_chore(pool);
    return going;
}

static void step_crowd(player *own, wick_effect **effects)
{
    const wick_quad *quads = NULL;
    int64_t count = 0;
    if (wick_effects_step(effects, CROWD, 0.02, &own->error) == WICK_OK &&
        wick_effect_quads(effects[CROWD - 1], &quads, &count, &own->error) == WICK_OK) {
        add(&own->hash, quads, (size_t)count * sizeof *quads);
    }
}

static void play(void *context)
{
    player *own = context;
    wick_effect *effects[1 + CROWD] = {0};
    wick_effect_options options = {.size = sizeof options};
    bool going = wick_pool_create(THREADS, &options.pool, &own->error) == WICK_OK;
    for (; options.seed <= CROWD && going; options.seed++) {
        going = wick_effect_create(own->scene, &options, &effects[options.seed], &own->error) == WICK_OK;
    }
    if (going && play_frames(own, options.pool, effects[0])) {
        step_crowd(own, effects + 1);
    }
    for (int index = 0; index <= CROWD; index++) {
        wick_effect_destroy(effects[index]);
    }
    wick_pool_destroy(options.pool);
}

/* Two pools play the one scene at once. */
static bool print_hashes(const char *path)
{
    static char yaml[WICK_MOST_SCENE_BYTES];
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        perror(path);
        return false;
    }
    const char *quick[] = {"warm_up=0", "render.size=[40, 30]", "render.photons.count=1500", "fire.voxel_size=0.07"};
    const wick_scene_text text = {sizeof text, path, yaml, fread(yaml, 1, sizeof yaml, file), quick, 4, NULL, NULL};
    fclose(file);
    wick_scene *scene = NULL;
    player players[2] = {0};
    wk_thread other;
    if (wick_scene_read(&text, &scene, &players[0].error) == WICK_OK) {
        players[0].scene = players[1].scene = scene;
        const bool started = wk_start_thread(&other, play, &players[1]) == 0;
        play(&players[0]);
        if (started) {
            wk_join_thread(&other);
        } else {
            play(&players[1]);
        }
        printf("%016llx %08x %08x\n", (unsigned long long)wick_scene_digest(scene, WICK_OF_SCENE), players[0].hash,
               players[0].picture_hash);
    }
    wick_scene_destroy(scene);
    fputs(players[0].error.message, stderr);
    return players[0].error.status == WICK_OK && players[0].hash == players[1].hash &&
           players[0].picture_hash == players[1].picture_hash;
}

int main(int count, char **paths)
{
    bool alike = count > 1;
    for (int index = 1; index < count && alike; index++) {
        alike = print_hashes(paths[index]);
    }
    return alike ? 0 : 1;
}
