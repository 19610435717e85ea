/* A scene's keys as they stand, and changes to its text. */
#include "support.h"

#include <stdio.h>
#include <string.h>

#define ROOM 8192

static void keep(void *context, const char *edited)
{
    snprintf(context, ROOM, "%s", edited);
}

static void edit(const char *name, const char *before, const char *setting, char after[ROOM])
{
    const wick_scene_text source = {sizeof source, name, before, strlen(before), &setting, 1, NULL, NULL};
    SUCCEED(wick_edit_text(&source, keep, after, &error));
}

static wick_scene *scene_of(const char *yaml, const char *setting)
{
    const wick_scene_text source = {sizeof source,           "a",  yaml, strlen(yaml), &setting,
                                    setting != NULL ? 1 : 0, NULL, NULL};
    wick_scene *scene = NULL;
    SUCCEED(wick_scene_read(&source, &scene, &error));
    return scene;
}

TEST(an_edit_changes_only_its_own_characters)
{
    static const char *const cases[][3] = {
        {"# top\nfps: 24  # film\nseed: 2\n", "fps=30", "# top\nfps: 30  # film\nseed: 2\n"},
        {"a: {b: [1,  2, 3]} # c\n", "a.b.1=5", "a: {b: [1,  5, 3]} # c\n"},
        {"a:\n    b: 1 # one\n# next\nd: 2\n", "a.c=3", "a:\n    b: 1 # one\n    c: 3\n# next\nd: 2\n"},
        {"a: {b: 1}\n", "a.c.d=3", "a: {b: 1, c: {d: 3}}\n"},
        {"a: wax # b\n", "a.wax=0.5", "a: {wax: 0.5} # b\n"},
        {"a: {}\n", "a.c=3", "a: {c: 3}\n"},
        {"a:\nb: 1\n", "a.c=3", "a: {c: 3}\nb: 1\n"},
        {"a: 1", "b=2", "a: 1\nb: 2"},
        {"a:\n  - 1\n  - 2 # two\n", "a.1=7", "a:\n  - 1\n  - 7 # two\n"},
        {"a: 1\nb: 2 # gone\nc: 3\n", "b=", "a: 1\nc: 3\n"},
        {"\xef\xbb\xbf# caf\xc3\xa9\r\na: 1\r\n", "b=2", "\xef\xbb\xbf# caf\xc3\xa9\r\na: 1\r\nb: 2\r\n"},
        {"\xef\xbb\xbf# \xe7\x81\xab\na: 1\n", "a=2", "\xef\xbb\xbf# \xe7\x81\xab\na: 2\n"},
        {"a: &x 1\nb: *x\n", "a=2", "a: &x 2\nb: *x\n"},
        {"a: &x {c: 1, d: 2}\nb: *x\n", "b.c=5", "a: &x {c: 1, d: 2}\nb: {c: 5, d: 2}\n"},
        {"a: &x {c: 1}\nb: {<<: *x}\n", "b.c=5", "a: &x {c: 1}\nb: {<<: *x, c: 5}\n"},
        {"fire: {}\n", "fire.wind.1=2", "fire: {wind: [0, 2, 0]}\n"},
        {"solids: {a: {}}\n", "solids.a.scale.2=3", "solids: {a: {scale: [1, 1, 3]}}\n"},
        {"a: 1\n", "b.c.d={e: 1}", "a: 1\nb:\n  c:\n    d: {e: 1}\n"},
        {"a: 1\n", "b.c.+={e: 1}", "a: 1\nb:\n  c:\n    - {e: 1}\n"},
        {"a: [1] # c\n", "a.+=2", "a: [1, 2] # c\n"},
        {"a:\n- b: 1 # one\n  c: 2\nd: 3\n", "a.+={b: 4}", "a:\n- b: 1 # one\n  c: 2\n- {b: 4}\nd: 3\n"},
        {"a:\n  - b: 1\n    c: 2\n  - 3 # kept\n", "a.0=", "a:\n  - 3 # kept\n"},
        {"a: 1 # gone\r\n# kept\r\nb: 2\r\n", "a=", "# kept\r\nb: 2\r\n"},
        {"# kept\na: 1\n", "a=", "# kept\n{}\n"},
        {"a: {b: 1, # one\n  c: 2, d: 3}\n", "a.d=", "a: {b: 1, # one\n  c: 2}\n"},
        {"a: &x {c: 1}\nb: {d: 2, <<: *x}\n", "b.d=", "a: &x {c: 1}\nb: {<<: *x}\n"},
        {"a: [1, 2, 3]\n", "a.1=", "a: [1, 3]\n"},
        {"z: 0\na: &x {c: 1}\nb: {<<: *x}\nd: *x\n", "a=", "z: 0\nb: {<<: &x {c: 1}}\nd: *x\n"},
        {"a: {b: &x 1}\nc: *x # *y\n", "a=2", "a: 2\nc: &x 1 # *y\n"},
        {"a: 1\n", "a=\"#ff8800\"", "a: \"#ff8800\"\n"}};
    char after[ROOM];
    for (int index = 0; index < COUNT(cases); index++) {
        edit("a.yaml", cases[index][0], cases[index][1], after);
        assert_string_equal(after, cases[index][2]);
    }
    edit("a.json", "{\"a\": {\"b\": 1}}", "a.c.d=word", after);
    assert_string_equal(after, "{\"a\": {\"b\": 1, \"c\": {\"d\": \"word\"}}}");
}

typedef struct lottery {
    uint32_t seed;
    int seen;
    wick_key drawn;
} lottery;

static void enter(void *context, const wick_key *key)
{
    lottery *own = context;
    if (key->kind == WICK_NUMBERS && key->given && !key->keyed && draw(&own->seed, 0, ++own->seen) < 1) {
        own->drawn = *key;
    }
}

static int comments_in(const char *yaml)
{
    int count = 0;
    for (; (yaml = strstr(yaml, "# ")) != NULL; yaml++) {
        count++;
    }
    return count;
}

TEST(an_edited_preset_holds_the_new_number_and_its_comments)
{
    lottery keys = {.seed = 7};
    char after[ROOM];
    for (int index = 0; wick_preset_at(index / 8) != NULL; index++) {
        const char *before = wick_preset_at(index / 8)->text;
        wick_scene *scene = scene_of(before, NULL);
        keys.seen = 0;
        wick_scene_visit_keys(scene, enter, &keys);
        wick_scene_destroy(scene);
        const wick_key *key = &keys.drawn;
        const double value = key->numbers[0] * 0.999;
        const char *setting = text("%s%s=%.17g", key->target, key->listed ? ".0" : "", value);
        edit("a.yaml", before, setting, after);
        assert_int_equal(comments_in(after), comments_in(before));

        wick_scene *edited = scene_of(after, NULL);
        wick_scene *set = scene_of(before, setting);
        wick_key found = {.size = sizeof found};
        SUCCEED(wick_scene_key(edited, key->path, &found, &error));
        assert_near(found.numbers[0], value, 1e-6 * fabs(value));
        if (strchr(before, '&') == NULL) {
            assert_int_equal(wick_scene_digest(edited, WICK_OF_SCENE), wick_scene_digest(set, WICK_OF_SCENE));
        }
        wick_scene_destroy(edited);
        wick_scene_destroy(set);
    }
}

TEST(a_key_tells_its_value_its_limits_and_what_it_outdates)
{
    wick_scene *scene = scene_of("fire: {fuels: {a: {}}, sources: {pool: {shape: {type: disc, radius: 0.6}}}}\n"
                                 "particles: {a: {life: {mean: 2, vary: 1}, size: {over_life: {0: 1, 1: 3}}}}",
                                 NULL);
    wick_key key = {.size = sizeof key};
    SUCCEED(wick_scene_key(scene, "fire.voxel_size", &key, &error));
    assert_near(key.numbers[0], 0.01 * sqrt(WK_PI) * 0.6 / 0.6, 0.003);
    assert_true(key.present && !key.given && key.outdates == WICK_SIMULATION);
    SUCCEED(wick_scene_key(scene, "particles.a.life", &key, &error));
    assert_string_equal(key.target, "particles.a.life.mean");
    assert_true(key.numbers[0] == 2 && key.low == 1e-4 && !key.keyed);
    SUCCEED(wick_scene_key(scene, "particles.a.size", &key, &error));
    assert_true(key.keyed);
    assert_near(key.numbers[0], 2, 1e-6);
    SUCCEED(wick_scene_key(scene, "particles.a.draw.blend", &key, &error));
    assert_true(key.kind == WICK_WORD && key.outdates == WICK_PICTURE && key.words[1] != NULL);

    wick_error error;
    assert_int_equal(wick_scene_key(scene, "fire.sources.pool.shape.raduis", &key, &error), WICK_BAD_INPUT);
    assert_non_null(strstr(error.message, "\"fire.sources.pool.shape.radius\""));
    wick_scene_destroy(scene);
}

TEST(a_key_is_renamed_in_its_place_and_a_value_is_given_as_a_line)
{
    static const char yaml[] = "a: # caf\xc3\xa9\n  'b': # one\n    c: [1, \"#fff\"]\n  d: 2\n";
    const wick_scene_text source = {sizeof source, "a.yaml", yaml, strlen(yaml), NULL, 0, NULL, NULL};
    char text[ROOM] = "untouched";
    SUCCEED(wick_text_at(&source, "a.e", keep, text, &error));
    assert_string_equal(text, "untouched");
    SUCCEED(wick_text_at(&source, "a.b", keep, text, &error));
    assert_string_equal(text, "{c: [1, \"#fff\"]}");
    SUCCEED(wick_rename_in_text(&source, "a.b", "x: #y", keep, text, &error));
    assert_string_equal(text, "a: # caf\xc3\xa9\n  \"x: #y\": # one\n    c: [1, \"#fff\"]\n  d: 2\n");
    static const char *const refused[][2] = {{"a.b", "d"}, {"a.b", ""}, {"a.b", "x.y"}, {"a.e", "f"}, {"a.b.c.0", "f"}};
    for (int index = 0; index < COUNT(refused); index++) {
        assert_int_equal(wick_rename_in_text(&source, refused[index][0], refused[index][1], keep, text, NULL),
                         WICK_BAD_INPUT);
    }
}

static void keep_key(void *wanted, const wick_key *key)
{
    if (strcmp(((wick_key *)wanted)->path, key->path) == 0) {
        *(wick_key *)wanted = *key;
    }
}

static wick_key key_at(const wick_scene *scene, int frame, const char *path)
{
    wick_key key = {0};
    snprintf(key.path, sizeof key.path, "%s", path);
    wick_scene_visit_every_key(scene, frame, keep_key, &key);
    assert_int_equal(key.size, sizeof key);
    return key;
}

static void keep_placement(void *wanted, const wick_placement *placement)
{
    if (strcmp(placement->path, "particles.a") == 0) {
        *(wick_placement *)wanted = *placement;
    }
}

TEST(an_editor_gets_every_key_and_where_things_are_at_a_frame)
{
    wick_scene *scene =
        scene_of("solids: {arm: {shape: {type: box}, rotation: [0, 0, 90], position: {over_time: {0: [0, 0, 0], 2: [0, "
                 "0, 4]}}}}\n"
                 "particles: {a: {attach_to: arm, position: [1, 0, 0], scale: 2, shape: {type: box, size: [1, 2, 3]}}}",
                 NULL);
    const wick_key position = key_at(scene, 12, "solids.arm.position");
    assert_true(position.keying == WICK_OVER_TIME && position.keyframe_count == 2 && position.keyframes[1].at == 2);
    assert_near(position.numbers[2], 2 * wick_scene_time(scene, 12), 1e-12);
    assert_string_equal(key_at(scene, 1, "particles.a.attach_to").name, "arm");
    assert_true(key_at(scene, 1, "particles.a").kind == WICK_ITEM && key_at(scene, 1, "particles.a").given);
    assert_false(key_at(scene, 1, "lights.sun").given);
    assert_true(key_at(scene, 1, "fire.bounds").kind == WICK_SECTION && !key_at(scene, 1, "fire.bounds").present);
    assert_int_equal(key_at(scene, 1, "render.layers").kind, WICK_YAML);

    wick_placement place = {0};
    wick_scene_visit_placements(scene, 12, keep_placement, &place);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(place.origin[axis], axis > 0 ? 1 : 0, 1e-9);
        assert_near(place.axes[0][axis], axis == 1 ? 1 : 0, 1e-9);
        assert_near(place.high[axis], axis + 1, 1e-6);
    }
    wick_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(an_edit_changes_only_its_own_characters),
        RUN(an_edited_preset_holds_the_new_number_and_its_comments),
        RUN(a_key_tells_its_value_its_limits_and_what_it_outdates),
        RUN(a_key_is_renamed_in_its_place_and_a_value_is_given_as_a_line),
        RUN(an_editor_gets_every_key_and_where_things_are_at_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
