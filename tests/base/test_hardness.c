/* Memory that runs out at each point in turn, long runs, and what the fuzzers have found. */
#include "base/error.h"
#include "fuzz/targets.h"
#include "support.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t read_whole(const char *path, char bytes[WICK_MOST_SCENE_BYTES])
{
    FILE *file = fopen(path, "rbe");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, WICK_MOST_SCENE_BYTES, file);
    fclose(file);
    return size;
}

static char bytes[WICK_MOST_SCENE_BYTES];

static wick_status use_frame(wick_effect *effect, wick_effect *other, wick_error *error)
{
    const wick_picture *picture = NULL;
    const wick_volume *volume = NULL;
    const wick_particles *particles = NULL;
    const wick_quad *quads = NULL;
    int64_t count = 0;
    wick_state state;
    WK_TRY(wick_effect_set(effect, "fire.wind", (double[]){1, 0, 0}, 3, error));
    WK_TRY(wick_effect_advance(effect, error));
    WK_TRY(wick_effect_save(effect, &state, error));
    WK_TRY(wick_effect_restore(other, &state, error));
    WK_TRY(wick_effect_export(other, &volume, error));
    WK_TRY(wick_effect_particles(other, &particles, error));
    WK_TRY(wick_effect_quads(other, &quads, &count, error));
    return wick_effect_render(other, &picture, error);
}

static wick_status use_everything(wick_scene_text *text, ledger *account, wick_error *error)
{
    const wick_allocator allocator = allocator_of(account);
    wick_effect_options options = {.size = sizeof options, .allocator = &allocator, .events = true};
    wick_scene *scene = NULL;
    wick_effect *effects[2] = {0};
    text->allocator = &allocator;
    wick_status status = wick_scene_read(text, &scene, error);
    for (int index = 0; index < 2 && status == WICK_OK; index++) {
        status = wick_effect_create(scene, &options, &effects[index], error);
    }
    status = status == WICK_OK ? use_frame(effects[0], effects[1], error) : status;
    wick_effect_destroy(effects[0]);
    wick_effect_destroy(effects[1]);
    wick_scene_destroy(scene);
    text->allocator = NULL;
    return status;
}

TEST(each_allocation_may_fail_with_a_message_and_no_leak)
{
    const char *const cases[][2] = {{SCENES "/everything.yaml", "render.gather=cylinder"},
                                    {SCENES "/everything.yaml", "render.shutter=0.5"},
                                    {SCENES "/every-particle.yaml", "particles.rain.rate=500"}};
    for (int index = 0; index < COUNT(cases); index++) {
        const char *settings[] = {cases[index][1],        "warm_up=0",          "duration=0.05",
                                  "fire.voxel_size=0.15", "render.size=[6, 4]", "render.photons.count=40"};
        wick_scene_text text = {sizeof text, "scene",         bytes, read_whole(cases[index][0], bytes),
                                settings,    COUNT(settings), NULL,  NULL};
        ledger whole = {0};
        SUCCEED(use_everything(&text, &whole, &error));
        assert_true(whole.calls > 50);
        for (ledger account = {.failing_call = 1}; account.failing_call <= whole.calls; account.failing_call++) {
            wick_error error = {0};
            account.calls = 0;
            assert_int_equal(use_everything(&text, &account, &error), WICK_OUT_OF_MEMORY);
            assert_true(error.status == WICK_OUT_OF_MEMORY && *error.message != '\0');
            assert_int_equal(account.bytes, 0);
        }
    }
}

TEST(ten_thousand_frames_take_about_the_memory_of_the_first_thousand)
{
    show playing =
        START("{fire: {voxel_size: 0.15, margin: 2, substeps: 1, soot_decay: 10, dissipation: 5, floor: false,"
              "  sources: {a: {shape: {type: sphere, radius: 0.15}, position: {over_time: {0: [0, 0, 0], 500: [500, 0, "
              "0]}}}}},"
              " particles: {a: {parent: {fire: flame}, rate: 200, life: 0.5}, b: {parent: {system: a}, count: 2, life: "
              "0.2}}}");
    advance(&playing, 1000);
    const size_t early = wick_effect_stats(playing.effect)->peak_bytes;
    advance(&playing, 9000);
    assert_true(wick_effect_stats(playing.effect)->voxels > 0 && wick_effect_stats(playing.effect)->particles > 50);
    assert_between(wick_effect_stats(playing.effect)->peak_bytes, (double)early, 1.5 * (double)early);
    end_show(&playing);
}

TEST(the_fuzzers_targets_take_sound_input_and_survive_what_they_found)
{
    const wick_state frame = sound_frame();
    assert_true(fuzz_frame(frame.bytes, frame.length) && !fuzz_frame(frame.bytes, frame.length - 1));
    free((void *)frame.bytes);
    assert_true(fuzz_scene((const uint8_t *)bytes, read_whole(SCENES "/everything.yaml", bytes)));
    assert_true(fuzz_settings((const uint8_t *)"fps=30\nfire.wind.0=1", 20));
    glob_t finds = {0};
    glob(SCENES "/../fuzz/finds/*", 0, NULL, &finds);
    for (size_t index = 0; index < finds.gl_pathc; index++) {
        const char *name = strrchr(finds.gl_pathv[index], '/') + 1;
        fuzz_target *target = strncmp(name, "frame", 5) == 0   ? fuzz_frame
                              : strncmp(name, "scene", 5) == 0 ? fuzz_scene
                                                               : fuzz_settings;
        target((const uint8_t *)bytes, read_whole(finds.gl_pathv[index], bytes));
    }
    globfree(&finds);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(each_allocation_may_fail_with_a_message_and_no_leak),
        RUN(ten_thousand_frames_take_about_the_memory_of_the_first_thousand),
        RUN(the_fuzzers_targets_take_sound_input_and_survive_what_they_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
