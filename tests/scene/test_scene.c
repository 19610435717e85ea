#include "scene/scene.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

#define SOURCE "fire: {sources: {a: {shape: {type: disc}, "

static const wk_source *first_source(const show *playing)
{
    return playing->scene->fire.sources.items;
}

static double soot_at(const char *form, double time)
{
    show playing = START(text(SOURCE "start: 1, stop: 5, soot: %s}}}", form));
    wk_moment moment = wk_body_moment(&first_source(&playing)->body, time);
    double soot = wk_number(&first_source(&playing)->soot, &moment);
    end_show(&playing);
    return soot;
}

TEST(keys_are_joined_by_lines_and_held_past_their_ends)
{
    assert_near(soot_at("1e-3", 0), 0.001, 0);
    assert_near(soot_at("{over_time: {2: 8, 0: 4}}", 0.5), 5, 1e-12);
    assert_near(soot_at("{over_time: {0: 4, 2: 8}}", -1), 4, 0);
    assert_near(soot_at("{over_time: {0: 4, 2: 8}}", 9), 8, 0);
    assert_near(soot_at("{over_time: {0: 4, 2: 8}, loop: true}", 6.5), 5, 1e-12);
    assert_near(soot_at("{over_time: {0: 4, 2: 8}, loop: true}", -0.5), 7, 1e-12);
    assert_near(soot_at("{over_life: {0: 0, 0.5: 2, 1: 0}}", 2), 1, 1e-12);
}

TEST(a_spline_meets_its_keys_without_corners_and_stays_in_range)
{
    const char *form = "{over_time: {0: 0, 1: 0, 2: 6, 4: 2}, smooth: true}";
    assert_near(soot_at(form, 2), 6, 1e-12);
    assert_near(soot_at(form, 2.0001) - 6, 6 - soot_at(form, 1.9999), 1e-6);
    assert_near(soot_at(form, 0.7), 0, 0);
}

TEST(draws_are_uniform_and_apart_for_each_component)
{
    show playing = START(SOURCE "position: {mean: [1, 1, 0], vary: 0.5}, soot: {mean: 10, vary_ratio: 0.2}}}}");
    double sum = 0;
    double squares = 0;
    double products = 0;
    double most_soot = 0;
    const uint32_t draws = 20000;
    for (uint32_t seed = 0; seed < draws; seed++) {
        wk_vector position = wk_triple(&first_source(&playing)->body.position, &(wk_moment){.seed = seed});
        assert_between(position.v[0], 0.5, 1.5);
        sum += position.v[0] - 1;
        squares += pow(position.v[0] - 1, 2);
        products += (position.v[0] - 1) * (position.v[1] - 1);
        most_soot = fmax(most_soot, wk_number(&first_source(&playing)->soot, &(wk_moment){.seed = seed}));
    }
    assert_near(sum / draws, 0, 0.01);
    assert_near(squares / draws, 0.25 / 3, 0.002);
    assert_near(products / draws, 0, 0.002);
    assert_between(most_soot, 11.99, 12);
    end_show(&playing);
}

TEST(hex_colours_are_srgb_and_lists_are_linear)
{
    show playing = START("render: {ambient: '#ff800040', background: [0.5, 0.25, 2]}");
    const double *ambient = playing.scene->render.ambient.mean;
    assert_near(ambient[0], 1, 1e-12);
    assert_near(ambient[1], 0.215861, 1e-6);
    assert_near(ambient[3], 64.0 / 255, 1e-12);
    assert_near(playing.scene->render.background.color.mean[1], 0.25, 0);
    end_show(&playing);
}

TEST(a_setting_changes_one_use_of_an_anchor_and_one_item_of_a_list)
{
    show playing =
        START("fire: {sources: {a: &a {shape: {type: disc}, position: [1, 2, 3], soot: 1}, b: {soot: 2, <<: *a}}}",
              "fire.sources.b.position.2=7", "render.size=[64, 32]", "fire.sources.a.soot=");
    const wk_source *sources = first_source(&playing);
    assert_true(sources[0].body.position.mean[2] == 3 && sources[1].body.position.mean[2] == 7);
    assert_true(sources[1].body.position.mean[1] == 2 && sources[1].soot.mean[0] == 2 && sources[0].soot.mean[0] == 0);
    assert_int_equal(wick_scene_describe(playing.scene)->height, 32);
    end_show(&playing);
}

TEST(a_setting_may_change_one_item_of_a_default_or_remove_what_is_not_there)
{
    show playing = START("fire: {bounds: null}", "render.size.0=640", "fire.wind.1=2", "camera.position=");
    assert_true(playing.scene->facts.width == 640 && playing.scene->facts.height == 1080);
    assert_true(playing.scene->fire.wind.mean[1] == 2 && playing.scene->fire.bounds.item.node == NULL);
    end_show(&playing);
}

static wick_error error_of(const char *scene, size_t length)
{
    wick_error error = {0};
    wick_scene *read = NULL;
    wick_scene_text source = {.size = sizeof source, .name = "s.yaml", .text = scene, .length = length};
    wick_status status = wick_scene_read(&source, &read, &error);
    assert_true(status == error.status && (status == WICK_OK) == (read != NULL));
    wick_scene_destroy(read);
    return error;
}

TEST(errors_say_where_what_and_how_to_mend_it)
{
    static const char *const cases[][2] = {
        {"fire:\n  vortcity: 1", "s.yaml:2:3: fire.vortcity: unknown key; did you mean \"vorticity\"?"},
        {"fps: 1\nfps: 2", "s.yaml:2:1: fps: repeated key, first given on line 1"},
        {"fps: fast", "s.yaml:1:1: fps: expected a number from 0.01 to 10000"},
        {"fps: .nan", "found \".nan\""},
        {"fps: NaN", "found \"NaN\""},
        {"fps: 1e999", "found \"1e999\""},
        {"fps: '24'", "found the quoted text"},
        {"fps: 23,976", "found \"23,976\""},
        {"seed: 1.5", "expected a whole number"},
        {"# nothing\n", "s.yaml:1:1: the scene is empty"},
        {"fps: 1\n---\nfps: 2", "a second YAML document"},
        {"fire:\n\tfloor: no", "s.yaml:2:1: not YAML"},
        {"fps: 1\n# caf\xe9\n", "s.yaml:2:"},
        {"fps:\xc2\xa0 1\nseed: 2", "no-break spaces"},
        {"fire: {floor:no}", "put a space after the colon"},
        {"render:\n  ambient: #ff8800", "in quotes"},
        {"fire: {wind: [1, 2]}", "fire.wind: expected a list of 3 numbers"},
        {"fire: {cooling: {mean: 1, vary: 2}}", "outside its range"},
        {"fire: {cooling: {over_time: {1: 1, 1.0: 2}}}", "the time 1 is repeated"},
        {"fire: {cooling: {mean: 1, loop: true}}", "goes with over_time"},
        {"fire: {sparse: false}", "needs fire.bounds"},
        {"fire: {bounds: {min: [0, 0, 0], max: [1, 0, 1]}}", "its y must lie"},
        {"fire: {look: {colors: {red: [3, 2, 1, 0], green: [1, 2, 3, 0], blue: [1, 2, 3, 0]}}}", "must rise"},
        {"fire: {sources: {a: {}}}", "fire.sources.a: needs the key \"shape\""},
        {"fire: {sources: {a: {shape: {type: box, radius: 1}}}}", "unknown key for a box; expected one of: type, size"},
        {"fire: {sources: {a: {shape: {type: plane}}}}", "for solids only"},
        {SOURCE "fuel: {wod: 1}}}, fuels: {wood: {}}}", "did you mean \"wood\"?"},
        {SOURCE "start: 2, stop: 1}}}", "lies before the start"},
        {SOURCE "attach_to: cart}}}", "no solid is named \"cart\""},
        {"solids: {a: {shape: {type: box}, attach_to: b}, b: {shape: {type: box}, attach_to: a}}", "ride on itself"},
        {"export: {grids: [densty]}", "export.grids.0: expected a list of density"},
        {"camera: {fov: 30, height: 2}", "keep one of them"},
        {"duration: 0.001", "is 0 frames"},
        {"render: {size: [16384, 16384]}", "over the limit of 67108864 pixels"},
        {SOURCE "}}, voxel_size: 0.00001}", "fire.voxel_size: the box around source \"a\""},
        {"particles: {a: {parent: {system: shel}}, shell: {}}",
         "particles.a.parent.system: no particle system is named"},
        {"particles: {a: {parent: {system: b}}, b: {parent: {system: a}}}", ".parent.system: "},
        {"particles: {a: {parent: {system: a}}}", "particles.a.parent.system: "},
        {"particles: {a: {parent: {fire: flame}}}", "particles.a.parent: the scene has no fire"},
        {"particles: {a: {life: 0}}", "particles.a.life: expected a number from 0.0001"},
        {"particles: {a: {life: {mean: 1, vary: 1}}}", "particles.a.life"},
        {"particles: {a: {mass: 0}}", "particles.a.mass: expected a number from 1e-09"},
        {"particles: {a: {rate: 1e12}}", "particles.a.rate: expected"},
        {"particles: {a: {rate: 1e9, life: 10}}",
         "particles.a.rate: keeps up to 1e+10 particles alive, over the limit"},
        {"particles: {a: {count: 1e8, every: 0.01}}", "particles.a.count: keeps up to"},
        {"particles: {a: {count: 1e4}, b: {parent: {system: a}, count: 1e4}, c: {parent: {system: b}, count: 1e4}}",
         "particles.c.count: with its parents' births"},
        {"particles: {a: {die_when: [outside]}}", "particles.a.die_when: outside needs the system's bounds"},
        {"particles: {a: {forces: [{type: vortex, strength: 1}]}}", "particles.a.forces.0.strength: unknown key for"},
        {"fire: {forces: [{type: eddy}]}", "fire.forces.0.type: acts on particles only"},
        {"a: &a [*a]", "needs a finished anchor"},
    };
    for (int index = 0; index < COUNT(cases); index++) {
        wick_error error = error_of(cases[index][0], strlen(cases[index][0]));
        if (error.status != WICK_BAD_INPUT || strstr(error.message, cases[index][1]) == NULL) {
            fail_msg("%s\ngave: %s", cases[index][0], error.message);
        }
    }
}

TEST(size_nesting_and_aliases_have_limits)
{
    char *scene = malloc(WICK_MOST_SCENE_BYTES + 1);
    assert_non_null(scene);
    memset(scene, '[', WICK_MOST_SCENE_BYTES + 1);
    wick_error error = error_of(scene, WICK_MOST_SCENE_BYTES + 1);
    assert_non_null(strstr(error.message, "limit of 16777216 bytes"));
    error = error_of(scene, WICK_MOST_SCENE_BYTES);
    assert_non_null(strstr(error.message, "limit of 32 levels"));
    int length = snprintf(scene, 100, "a0: &a0 [1, 1]\n");
    for (int level = 1; level < 30; level++) {
        length += snprintf(scene + length, 100, "a%d: &a%d [*a%d, *a%d]\n", level, level, level - 1, level - 1);
    }
    error = error_of(scene, (size_t)length);
    assert_non_null(strstr(error.message, "with aliases expanded"));
    free(scene);
}

TEST(a_damaged_preset_is_read_or_refused_with_its_line)
{
    static const char marks[] = "{}[]:,&*-#'\"<\n 019e.";
    uint32_t seed = 4;
    char scene[8192];
    for (int index = 0; wick_preset_at(index) != NULL; index++) {
        size_t length = strlen(wick_preset_at(index)->text);
        assert_true(length < sizeof scene);
        assert_int_equal(error_of(wick_preset_at(index)->text, length).status, WICK_OK);
        for (int trial = 0; trial < 200; trial++) {
            memcpy(scene, wick_preset_at(index)->text, length);
            scene[(size_t)draw(&seed, 0, (double)length - 1)] = marks[(int)draw(&seed, 0, sizeof marks - 1)];
            wick_error error = error_of(scene, length);
            assert_true(error.status == WICK_OK ||
                        (error.status == WICK_BAD_INPUT && strncmp(error.message, "s.yaml:", 7) == 0));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(keys_are_joined_by_lines_and_held_past_their_ends),
        RUN(a_spline_meets_its_keys_without_corners_and_stays_in_range),
        RUN(draws_are_uniform_and_apart_for_each_component),
        RUN(hex_colours_are_srgb_and_lists_are_linear),
        RUN(a_setting_changes_one_use_of_an_anchor_and_one_item_of_a_list),
        RUN(a_setting_may_change_one_item_of_a_default_or_remove_what_is_not_there),
        RUN(errors_say_where_what_and_how_to_mend_it),
        RUN(size_nesting_and_aliases_have_limits),
        RUN(a_damaged_preset_is_read_or_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
