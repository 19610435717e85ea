/* A cache is found by the simulation's digest, and a farm's files by the scene's. So after any edit, a digest must
 * change or what it stands for must not. */
#include "support.h"

#include "scene/parameters.h"

#include <stdlib.h>
#include <string.h>

#define MOST_ROWS 1024
#define FRAMES 4

/* The file of this name has other contents than at first. */
static const char *rewritten = "";

static void darken(const void *transform, float *rgb, int count)
{
    (void)transform;
    memset(rgb, 0, 3 * (size_t)count * sizeof *rgb);
}

static wick_status load(const void *context, wick_asset *asset, wick_error *error)
{
    (void)context;
    (void)error;
    static uint8_t pixels[4 * 4 * 4];
    static float vertices[9];
    static float samples[3];
    static wick_camera_pose pose;
    static const int32_t triangle[] = {0, 1, 2};
    const bool other = strcmp(asset->file, rewritten) == 0 || strncmp(asset->file, "other", 5) == 0;
    const float size = other ? 0.3f : 0.2f;
    memset(pixels, other ? 200 : 120, sizeof pixels);
    memset(pixels, 0, sizeof pixels / 2);
    vertices[3] = vertices[7] = samples[0] = size;
    pose = (wick_camera_pose){{size, -4, 1}, {0, 1, 0}, {0, 0, 1}};
    asset->image = (wick_image){4, 4, pixels};
    asset->mesh = (wick_mesh){3, 1, vertices, .triangles = triangle};
    asset->field = (wick_field){{1, 1, 1}, .values = samples};
    asset->camera = (wick_camera){&pose, 1, .fov = 30};
    asset->survey = (wick_volume_survey){.high = {1, 1, (double)size}, .voxel_size = 0.2, .densest = 1};
    static const float paint[12] = {1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 1};
    static const float uvs[6] = {0, 0, 1, 0, 0, 1};
    asset->paint.weights = asset->paint.colors = paint;
    asset->paint.uvs = uvs;
    asset->view.apply = asset->view.view != NULL ? darken : NULL;
    asset->text = other ? "particles: {p: {rate: 9}}" : "particles: {p: {rate: 20}}";
    asset->text_length = strlen(asset->text);
    return WICK_OK;
}

/* NULL if the second setting is refused. */
static wick_scene *read_with(const char *first, const char *second)
{
    static const wick_loader loader = {.load = load};
    static char yaml[4096];
    if (*yaml == '\0') {
        FILE *file = fopen(SCENES "/every-key.yaml", "r");
        assert_non_null(file);
        assert_in_range(fread(yaml, 1, sizeof yaml, file), 1, sizeof yaml - 1);
        fclose(file);
    }
    const char *const settings[] = {first, second};
    const wick_scene_text given = {sizeof given,           "scene",          yaml, strlen(yaml), settings,
                                   second != NULL ? 2 : 1, .loader = &loader};
    wick_scene *scene = NULL;
    if (second == NULL) {
        SUCCEED(wick_scene_read(&given, &scene, &error));
        return scene;
    }
    return wick_scene_read(&given, &scene, NULL) == WICK_OK ? scene : NULL;
}

static wick_effect *played(const wick_scene *scene, wick_state *state)
{
    wick_effect *effect = NULL;
    SUCCEED(wick_effect_create(scene, NULL, &effect, &error));
    for (int frame = 0; frame < FRAMES; frame++) {
        SUCCEED(wick_effect_advance(effect, &error));
    }
    SUCCEED(wick_effect_save(effect, state, &error));
    return effect;
}

typedef struct walk {
    const char *variant; /* a setting that both the first scene and the edited ones have */
    wick_scene *scene;
    wick_effect *effect;
    wick_state state;
    const wk_parameter *edited[MOST_ROWS];
    int edited_count, kept;
} walk;

static walk start_walk(const char *variant)
{
    walk own = {.variant = variant, .scene = read_with(variant, NULL)};
    own.effect = played(own.scene, &own.state);
    return own;
}

static void end_walk(walk *own)
{
    wick_effect_destroy(own->effect);
    wick_scene_destroy(own->scene);
}

static bool same_digest(const wick_scene *a, const wick_scene *b, wick_digest_kind kind)
{
    return wick_scene_digest(a, kind) == wick_scene_digest(b, kind);
}

static bool was_edited(const walk *own, const wk_parameter *row)
{
    bool found = false;
    for (int index = 0; index < own->edited_count; index++) {
        found |= own->edited[index] == row;
    }
    return found;
}

static void join_walk(walk *own, walk *other)
{
    for (int row = 0; row < other->edited_count; row++) {
        if (!was_edited(own, other->edited[row])) {
            own->edited[own->edited_count++] = other->edited[row];
        }
    }
    end_walk(other);
}

/* Whether the scene's digest noticed. */
static bool try_edit(walk *own, const wk_parameter *row, const char *path, const char *value)
{
    char setting[400];
    snprintf(setting, sizeof setting, "%s=%s", path, value);
    wick_scene *scene = read_with(own->variant, setting);
    if (scene == NULL) {
        return false;
    }
    const bool noticed = !same_digest(scene, own->scene, WICK_OF_SCENE);
    if (noticed && !was_edited(own, row)) {
        assert_true(own->edited_count < MOST_ROWS);
        own->edited[own->edited_count++] = row;
    }
    if (same_digest(scene, own->scene, WICK_OF_SIMULATION)) {
        const size_t heading = 20; /* the version and the digests */
        wick_state fresh;
        wick_effect *effect = played(scene, &fresh);
        if (fresh.length != own->state.length ||
            memcmp((const char *)fresh.bytes + heading, (const char *)own->state.bytes + heading,
                   fresh.length - heading) != 0) {
            fail_msg("%s changes the simulation and keeps its digest", setting);
        }
        SUCCEED(wick_effect_restore(effect, &own->state, &error));
        wick_effect_destroy(effect);
        own->kept++;
    }
    wick_scene_destroy(scene);
    return noticed;
}

static bool try_numbers(walk *own, const wk_parameter *row, const char *path)
{
    static const double numbers[] = {0.4, 3, 700, 5000, 2};
    bool noticed = false;
    for (int index = 0; index < COUNT(numbers) && !noticed; index++) {
        const double at = numbers[index];
        const char *const forms[] = {text("%g", at), text("[%g, %g]", at, at), text("[%g, %g, %g]", at, at, at),
                                     "[400, 1000, 1800, 2]"};
        noticed = try_edit(own, row, path, forms[wk_components(row) - 1]);
    }
    return noticed;
}

static void try_row(walk *own, const wk_parameter *row, const char *path)
{
    static const char *const texts[] = {"true",        "false",       "other.png",           "crate",
                                        "smoke",       "{oil: 0.25}", "{800: 1, 1200: 0.5}", "{particles.p.rate: 3}",
                                        "[400, 1000]", "ACEScg"};
    static const char *const corners[] = {"[[0, 0], [0.3, 0], [0, 0.3]]", "[[0, 0, 0], [0.3, 0, 0], [0, 0.3, 0]]",
                                          "[[0, 2, 1]]"};
    for (const wk_word *word = row->words; word != NULL && word->text != NULL; word++) {
        try_edit(own, row, path, row->type == WK_WORDS ? text("[%s]", word->text) : word->text);
    }
    for (int index = 0; index < COUNT(corners) && row->type == WK_CORNERS; index++) {
        try_edit(own, row, path, corners[index]);
    }
    bool noticed = try_numbers(own, row, path);
    for (int index = 0; index < COUNT(texts) && !noticed; index++) {
        noticed = try_edit(own, row, path, texts[index]);
    }
}

/* A curve has become a mesh by now, so only what was given tells its keys. */
static bool may_apply(const wk_section *section, const wk_parameter *row, const char *item)
{
    return row->only_for == 0 || wk_row_applies(row, *(const int *)(item + section->rows->offset)) ||
           wk_given((const wk_item *)item, row->name);
}

static void try_section(walk *own, const wk_section *section, const char *item, const char *path);

static void try_list(walk *own, const wk_parameter *row, const wk_list *list, const char *path)
{
    for (int index = 0; index < list->count; index++) {
        const char *item = (const char *)list->items + (size_t)index * row->section->size;
        char prefix[300];
        snprintf(prefix, sizeof prefix, "%s.%s.", path,
                 row->type == WK_NAMED ? ((const wk_item *)item)->name : text("%d", index));
        try_section(own, row->section, item, prefix);
    }
}

static void try_section(walk *own, const wk_section *section, const char *item, const char *path)
{
    for (const wk_parameter *row = section->rows; row < section->rows + section->count; row++) {
        char key[200];
        snprintf(key, sizeof key, "%s%s%s", path, row->name, row->type == WK_SECTION ? "." : "");
        if (row->type == WK_SECTION) {
            try_section(own, row->section, item + row->offset, key);
        } else if (row->section != NULL) {
            try_list(own, row, (const wk_list *)(item + row->offset), key);
        } else if (may_apply(section, row, item) && (!was_edited(own, row) || strstr(key, ".draw.") != NULL)) {
            /* What the keys of `draw` do to a simulation depends on the system's other keys, so each system tries them.
             */
            try_row(own, row, key);
        }
    }
}

static void expect_all_edited(const walk *own, const wk_section *section)
{
    for (const wk_parameter *row = section->rows; row < section->rows + section->count; row++) {
        if (row->section != NULL) {
            expect_all_edited(own, row->section);
        } else if (!was_edited(own, row)) {
            fail_msg("no edit of \"%s\" (%s) changed the scene's digest", row->name, row->help);
        }
    }
}

TEST(an_edit_of_any_key_changes_the_digest_or_leaves_the_simulation_alone)
{
    walk own = start_walk("seed=1");
    try_section(&own, &wk_scene_section, (const char *)own.scene, "");
    static const char *const of_real_fuels[] = {
        "fire={voxel_size: 0.2, fuels: {oil: {like: propane}}, sources: {a: {shape: {type: disc}, stop: 1}}}",
        "fire={voxel_size: 0.2, sources: {a: {shape: {type: disc}}}}"};
    for (int index = 0; index < COUNT(of_real_fuels); index++) {
        walk real = start_walk(of_real_fuels[index]);
        try_section(&real, wk_row_named(&wk_scene_section, "fire")->section, (const char *)&real.scene->fire, "fire.");
        const wk_section *system = wk_row_named(&wk_scene_section, "particles")->section;
        try_section(&real, wk_row_named(system, "feeds_fire")->section,
                    (const char *)&wk_system_at(real.scene, 0)->feeds_fire, "particles.sparks.feeds_fire.");
        join_walk(&own, &real);
    }
    /* Apart, since an environment takes long to read. */
    walk sky = start_walk("lights={sky: {type: environment, file: puff}}");
    try_list(&sky, wk_row_named(&wk_scene_section, "lights"), &sky.scene->lights, "lights");
    join_walk(&own, &sky);
    expect_all_edited(&own, &wk_scene_section);
    assert_true(own.kept > 100);
    end_walk(&own);
}

TEST(a_key_that_is_given_at_its_default_counts_where_that_matters)
{
    static const char *const edits[][3] = {
        {"fire.sources.pool.position=[0, 0, -0.5]", "fire.floor", "true"},
        {"seed=1", "fire.sources.log.soot", "0"},
        {"particles.sparks.die_when=[off_screen]", "camera.fov", "5"},
        {"fire.sources.pool={shape: {type: disc, radius: {over_time: {0: 0.2, 9: 2}}}}", "duration", "9"},
    };
    for (int index = 0; index < COUNT(edits); index++) {
        wick_scene *before = read_with(edits[index][0], NULL);
        wick_scene *after = read_with(edits[index][0], text("%s=%s", edits[index][1], edits[index][2]));
        assert_false(same_digest(before, after, WICK_OF_SIMULATION));
        wick_scene_destroy(before);
        wick_scene_destroy(after);
    }
}

TEST(new_contents_in_a_file_change_the_digests_that_they_bear_on)
{
    static const struct {
        const char *file;
        bool simulated;
    } files[] = {{"rock", true},       {"flow", true},    {"mask", true},  {"puff", false},
                 {"plate.png", false}, {"camera", false}, {"cloud", false}};
    wick_scene *before = read_with("seed=1", NULL);
    for (int index = 0; index < COUNT(files); index++) {
        rewritten = files[index].file;
        wick_scene *after = read_with("seed=1", NULL);
        rewritten = "";
        assert_false(same_digest(before, after, WICK_OF_SCENE));
        assert_int_equal(same_digest(before, after, WICK_OF_SIMULATION), !files[index].simulated);
        wick_scene_destroy(after);
    }
    wick_scene_destroy(before);
}

TEST(a_state_suits_only_scenes_that_differ_in_what_may_change_while_they_play)
{
    static const struct {
        const char *setting;
        wick_status expected;
    } cases[] = {
        {"particles.sparks.rate=1", WICK_OK},
        {"fire.sources.pool.shape.radius=0.4", WICK_OK},
        {"render.exposure=2", WICK_OK},
        {"duration=3", WICK_OK},
        {"seed=2", WICK_BAD_INPUT},
        {"fps=30", WICK_BAD_INPUT},
        {"fire.voxel_size=0.21", WICK_BAD_INPUT},
        {"fire.cutoff=0.1", WICK_BAD_INPUT},
        {"solids.crate=", WICK_BAD_INPUT},
        {"solids.rock.shape.file=other", WICK_BAD_INPUT},
        {"particles.sparks.shape.type=sphere", WICK_BAD_INPUT},
        {"particles.sparks.draw.length=0.2", WICK_BAD_INPUT},
    };
    walk own = start_walk("seed=1");
    for (int index = 0; index < COUNT(cases); index++) {
        wick_scene *scene = read_with(cases[index].setting, NULL);
        wick_effect *effect = NULL;
        SUCCEED(wick_effect_create(scene, NULL, &effect, &error));
        if (wick_effect_restore(effect, &own.state, NULL) != cases[index].expected) {
            fail_msg("%s", cases[index].setting);
        }
        wick_effect_destroy(effect);
        wick_scene_destroy(scene);
    }
    end_walk(&own);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(an_edit_of_any_key_changes_the_digest_or_leaves_the_simulation_alone),
        RUN(a_key_that_is_given_at_its_default_counts_where_that_matters),
        RUN(new_contents_in_a_file_change_the_digests_that_they_bear_on),
        RUN(a_state_suits_only_scenes_that_differ_in_what_may_change_while_they_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
