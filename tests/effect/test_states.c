/* A saved state carries all that the host has done to its effect. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

#define SCENE \
    "{fire: {voxel_size: 0.1, sources: {a: {shape: {type: sphere, radius: 0.2}, position: [0, 0, 0.3]}}}, solids: " \
    "{ground: {shape: {type: plane}}}, particles: {p: {rate: 200, position: [0, 0, 0.5], speed: 2, spread: 90, " \
    "gravity: [0, 0, -9.81], bounce: {}}, riders: {rate: 50, space: local, position: [1, 0, 0]}}, render: {size: " \
    "[24, 24], lighting: none}, duration: 0.3}"

static wick_effect *effect_of(const show *playing, uint32_t seed)
{
    const wick_effect_options options = {.size = sizeof options, .pool = playing->pool, .seed = seed};
    wick_effect *effect = NULL;
    SUCCEED(wick_effect_create(playing->scene, &options, &effect, &error));
    return effect;
}

static void steer(wick_effect *effect, uint32_t *seed)
{
    const int action = (int)draw(seed, 0, 8);
    const float x = (float)draw(seed, 0, 1);
    if (action == 0) {
        SUCCEED(wick_effect_place(effect, &(wick_pose){{5000 * x, 0, x < 0.3f ? -50 : 0}, {0, x, 0, 1}}, &error));
    } else if (action == 1) {
        float low[3];
        float high[3];
        wick_effect_bounds(effect, low, high);
        SUCCEED(wick_effect_place(effect, &(wick_pose){{high[0], 0, 0}, {0}}, &error));
        SUCCEED(wick_effect_move(effect, &(wick_pose){{high[0] + x, 0, 0}, {x, 0, 0, 2}}, &error));
    } else if (action == 2) {
        wick_effect_stop(effect);
    } else if (action < 5) {
        SUCCEED(wick_effect_set(effect, "particles.p.rate", (double[]){900 * (double)x}, 1, &error));
    } else {
        SUCCEED(wick_effect_set(effect, "fire.wind", (double[]){(double)x, 1, 0}, 3, &error));
    }
}

static void assert_same_from_here(wick_effect *const effects[2])
{
    wick_state states[2];
    const wick_picture *pictures[2];
    for (int index = 0; index < 2; index++) {
        SUCCEED(wick_effect_advance(effects[index], &error));
        SUCCEED(wick_effect_advance(effects[index], &error));
        SUCCEED(wick_effect_save(effects[index], &states[index], &error));
        SUCCEED(wick_effect_render(effects[index], &pictures[index], &error));
    }
    assert_int_equal(states[0].length, states[1].length);
    assert_memory_equal(states[0].bytes, states[1].bytes, states[0].length);
    assert_memory_equal(pictures[0]->linear, pictures[1]->linear, sizeof(float[24][24][4]));
}

TEST(a_restored_effect_goes_on_as_the_saved_one_does)
{
    show playing = START(SCENE);
    for (uint32_t trial = 1; trial <= 16; trial++) {
        uint32_t seed = trial;
        wick_effect *const effects[2] = {effect_of(&playing, trial), effect_of(&playing, 0)};
        for (int turn = 0; turn < 3; turn++) {
            SUCCEED(wick_effect_advance(effects[0], &error));
            steer(effects[0], &seed);
        }
        if (trial % 2 == 0) {
            SUCCEED(wick_effect_advance(effects[1], &error));
            SUCCEED(wick_effect_render(effects[1], &(const wick_picture *){NULL}, &error));
        }
        wick_state frame;
        SUCCEED(wick_effect_save(effects[0], &frame, &error));
        SUCCEED(wick_effect_restore(effects[1], &frame, &error));
        assert_same_from_here(effects);
        wick_effect_destroy(effects[0]);
        wick_effect_destroy(effects[1]);
    }
    end_show(&playing);
}

TEST(a_key_that_the_restorer_has_set_keeps_its_value)
{
    show saved = START("{fps: 10, particles: {p: {rate: 100, life: 9}}}");
    show restored = START("{fps: 10, particles: {p: {rate: 100, life: 9}}}");
    SUCCEED(wick_effect_set(saved.effect, "particles.p.rate", (double[]){300}, 1, &error));
    SUCCEED(wick_effect_set(restored.effect, "particles.p.rate", (double[]){50}, 1, &error));
    advance(&saved, 1);
    wick_state frame;
    SUCCEED(wick_effect_save(saved.effect, &frame, &error));
    SUCCEED(wick_effect_restore(restored.effect, &frame, &error));
    advance(&restored, 1);
    assert_near(system_of(&restored, 0)->count, 35, 1);
    end_show(&saved);
    end_show(&restored);
}

TEST(a_state_of_particles_suits_their_scene_with_a_look_for_smoke)
{
    show saved = PLAY("{duration: 0.1, particles: {p: {count: 7}}}");
    show restored = START("{duration: 0.1, particles: {p: {count: 7}}, fire: {look: {brightness: 0}}}");
    wick_state frame;
    SUCCEED(wick_effect_save(saved.effect, &frame, &error));
    SUCCEED(wick_effect_restore(restored.effect, &frame, &error));
    assert_int_equal(system_of(&restored, 0)->count, 7);
    end_show(&saved);
    end_show(&restored);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(a_restored_effect_goes_on_as_the_saved_one_does),
        RUN(a_key_that_the_restorer_has_set_keeps_its_value),
        RUN(a_state_of_particles_suits_their_scene_with_a_look_for_smoke),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
