#include "base/random.h"
#include "base/sort.h"
#include "effect/effect.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

static uint32_t hash_words(uint32_t hash, const void *words, int count)
{
    for (int index = 0; index < count; index++) {
        uint32_t bits = 0;
        memcpy(&bits, (const uint32_t *)words + index, sizeof bits);
        hash = wk_hash(hash, bits);
    }
    return hash;
}

static uint32_t hash_system(uint32_t hash, const wick_system *system)
{
    assert_true(system->count > 0);
    EACH_PARTICLE (particle, system) {
        hash = hash_words(hash, particle, (offsetof(wick_particle, life) + sizeof particle->life) / sizeof hash);
    }
    return hash;
}

/* Of the last frame's voxels, particles and pixels. */
static uint32_t fingerprint(show playing)
{
    const wick_volume *volume = volume_of(&playing);
    const wick_picture *picture = picture_of(&playing);
    int pixels = picture->width * picture->height;
    assert_true(volume->block_count > 30);
    uint32_t hash = hash_words(0, volume->corners, 3 * volume->block_count);
    for (const wick_grid *grid = volume->grids; grid < volume->grids + volume->grid_count; grid++) {
        hash = hash_words(hash, grid->values, volume->block_count * WICK_BLOCK_VOXELS * grid->components);
    }
    for (const wick_layer *layer = picture->layers; layer < picture->layers + picture->layer_count; layer++) {
        hash = hash_words(hash, layer->values, pixels * layer->channels);
    }
    for (int system = 0; system < wick_scene_describe(playing.scene)->system_count; system++) {
        hash = hash_system(hash, system_of(&playing, system));
    }
    hash = hash_words(hash_words(hash, picture->linear, 4 * pixels), picture->display, pixels);
    end_show(&playing);
    return hash;
}

TEST(any_thread_count_and_instruction_set_give_the_same_bits)
{
    const char *const scenes[][5] = {
        {"everything.yaml"},
        {"everything.yaml", "render.gather=cylinder", "duration=0.1"},
        {"every-real.yaml"},
        {"thin-flame.yaml", "fire.voxel_size=0.007"},
        {"everything.yaml", "fire.velocity_voxel_scale=2", "duration=0.2"},
        {"every-real.yaml", "fire.velocity_voxel_scale=4"},
        {"every-particle.yaml", "render.photons.count=6000"},
        {"bonfire.yaml", "fire.voxel_size=0.04", "duration=0.6", "render={size: [40, 40], photons: {count: 20000}}"}};
    const int threads[] = {1, 7, 2};
    for (int scene = 0; scene < COUNT(scenes); scene++) {
        uint32_t expected = fingerprint(play_show(start_show(2, scenes[scene])));
        for (wick_isa isa = WICK_ISA_BASELINE; isa <= WICK_ISA_AVX512; isa++) {
            setenv("WICK_ISA", wick_isa_name(isa), 1);
            show playing = play_show(start_show(threads[isa], scenes[scene]));
            unsetenv("WICK_ISA");
            assert_true(wick_effect_stats(playing.effect)->isa <= isa);
            assert_int_equal(fingerprint(playing), expected);
        }
#ifdef PLAIN_WIDE_LOOPS
        extern const wk_dispatch_table wk_table_wide;
        show wide = start_show(2, scenes[scene]);
        wide.effect->machine.table = &wk_table_wide;
        assert_int_equal(fingerprint(play_show(wide)), expected);
#endif
    }
}

TEST(a_picture_does_not_depend_on_earlier_ones_but_does_on_the_seed)
{
    show watched = START("everything.yaml");
    for (int frame = 0; frame < wick_scene_describe(watched.scene)->frames; frame++) {
        advance(&watched, 1);
        picture_of(&watched);
    }
    uint32_t expected = fingerprint(watched);
    assert_int_equal(fingerprint(PLAY("everything.yaml")), expected);
    assert_int_not_equal(fingerprint(PLAY("everything.yaml", "seed=2")), expected);
}

TEST(an_effect_that_is_restored_at_every_frame_ends_with_the_same_bits)
{
    const char *const scenes[] = {"everything.yaml", "every-real.yaml", "every-particle.yaml"};
    for (int scene = 0; scene < COUNT(scenes); scene++) {
        show playing = START(scenes[scene], "render.photons.count=6000");
        for (int frame = 0; frame < wick_scene_describe(playing.scene)->frames; frame++) {
            wick_state saved;
            advance(&playing, 1);
            SUCCEED(wick_effect_save(playing.effect, &saved, &error));
            show next = START(scenes[scene], "render.photons.count=6000");
            advance(&next, frame % 3);
            SUCCEED(wick_effect_restore(next.effect, &saved, &error));
            saved.length--;
            show refusing = START(scenes[scene]);
            assert_int_equal(wick_effect_restore(refusing.effect, &saved, NULL), WICK_BAD_INPUT);
            end_show(&refusing);
            end_show(&playing);
            playing = next;
        }
        assert_int_equal(fingerprint(playing), fingerprint(PLAY(scenes[scene], "render.photons.count=6000")));
    }
}

TEST(adding_a_system_leaves_the_particles_of_the_others_as_they_were)
{
    show all = PLAY("every-particle.yaml");
    show fewer = PLAY("every-particle.yaml", "particles.stars=");
    for (int system = 0; system < wick_scene_describe(fewer.scene)->system_count; system++) {
        const uint32_t expected = hash_system(0, system_of(&fewer, system));
        assert_int_equal(hash_system(0, system_of(&all, system + (system > 0 ? 1 : 0))), expected);
    }
    end_show(&all);
    end_show(&fewer);
}

TEST(a_sort_on_several_threads_keeps_the_order_of_equal_keys)
{
    enum { ENTRIES = 70001 };
    static const uint32_t masks[] = {0, 1, 0x80000000U, 0x00ff0100U, 0x3c03ffc0U, UINT32_MAX};
    show playing = start_show_on(NULL, 3, (const char *[]){"duration: 1", NULL});
    uint64_t *entries = malloc(sizeof *entries * 2 * ENTRIES);
    uint32_t seed = 3;
    for (int which = 0; which < COUNT(masks); which++) {
        uint64_t sum = 0;
        for (int index = 0; index < ENTRIES; index++) {
            entries[index] = wk_entry((uint32_t)draw(&seed, 0, UINT32_MAX) & masks[which], index);
            sum += entries[index];
        }
        assert_true(wk_sort_entries(&playing.effect->machine, entries, ENTRIES, 32));
        for (int index = 0; index < ENTRIES; index++) {
            assert_true(index == 0 || entries[index - 1] < entries[index]);
            sum -= entries[index];
        }
        assert_int_equal(sum, 0);
    }
    free(entries);
    end_show(&playing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(any_thread_count_and_instruction_set_give_the_same_bits),
        RUN(a_picture_does_not_depend_on_earlier_ones_but_does_on_the_seed),
        RUN(an_effect_that_is_restored_at_every_frame_ends_with_the_same_bits),
        RUN(adding_a_system_leaves_the_particles_of_the_others_as_they_were),
        RUN(a_sort_on_several_threads_keeps_the_order_of_equal_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
