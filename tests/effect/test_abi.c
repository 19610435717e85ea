/* A host's structs may be shorter or longer than the library's, and its arrays may have a stride. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MARK 0x5a

/* A struct as a later release may have it. */
#define LONGER(type) \
    struct { \
        type known; \
        unsigned char more[24]; \
    }

static void assert_marked(const void *object, size_t from, size_t to)
{
    for (size_t at = from; at < to; at++) {
        assert_int_equal(((const unsigned char *)object)[at], MARK);
    }
}

static void run_in_turn(void *context, void (*job)(void *argument, int index), void *argument, int count)
{
    (void)context;
    for (int index = 0; index < count; index++) {
        job(argument, index);
    }
}

static void count_text(void *context, const char *piece)
{
    *(size_t *)context += strlen(piece);
}

static const char yaml[] = "particles: {a: {count: 3}}";

TEST(longer_structs_are_read)
{
    LONGER(wick_scene_text) source = {.known = {.size = sizeof source, .text = yaml, .length = sizeof yaml - 1}};
    LONGER(wick_jobs) jobs = {.known = {.size = sizeof jobs, .threads = 2, .run = run_in_turn}};
    LONGER(wick_effect_options) options = {.known = {.size = sizeof options, .max_particles = 2}};
    LONGER(wick_view) view = {.known = {sizeof view, {0, -8, 0}, {0, 1, 0}, {0, 0, 1}, 40, 0, {64, 64}}};
    show playing = {0};
    size_t length = 0;
    SUCCEED(wick_edit_text(&source.known, count_text, &length, &error));
    assert_int_equal(length, source.known.length);
    SUCCEED(wick_scene_read(&source.known, &playing.scene, &error));
    SUCCEED(wick_pool_borrow(&jobs.known, &playing.pool, &error));
    options.known.pool = playing.pool;
    SUCCEED(wick_effect_create(playing.scene, &options.known, &playing.effect, &error));
    SUCCEED(wick_effect_set_view(playing.effect, &view.known, &error));
    advance(&playing, 1);
    assert_int_equal(wick_effect_stats(playing.effect)->dropped, 1);
    end_show(&playing);
}

TEST(structs_shorter_than_their_first_release_are_refused)
{
    const wick_scene_text source = {.size = offsetof(wick_scene_text, allocator), .text = yaml};
    const wick_jobs jobs = {.size = offsetof(wick_jobs, allocator), .threads = 1, .run = run_in_turn};
    const wick_effect_options options = {.size = offsetof(wick_effect_options, display_only)};
    const wick_device_options wanted = {.size = offsetof(wick_device_options, timed)};
    const wick_view view = {offsetof(wick_view, pixels), {0, -8, 0}, {0, 1, 0}, {0, 0, 1}, 40, 0, {64, 64}};
    wick_device_facts facts = {.size = offsetof(wick_device_facts, lacks)};
    wick_key key = {.size = offsetof(wick_key, words)};
    show playing = START(yaml);
    show refused = {0};
    wick_device *device = NULL;
    assert_int_equal(wick_scene_read(&source, &refused.scene, NULL), WICK_BAD_INPUT);
    assert_int_equal(wick_edit_text(&source, count_text, &(size_t){0}, NULL), WICK_BAD_INPUT);
    assert_int_equal(wick_pool_borrow(&jobs, &refused.pool, NULL), WICK_BAD_INPUT);
    assert_int_equal(wick_effect_create(playing.scene, &options, &refused.effect, NULL), WICK_BAD_INPUT);
    assert_int_equal(wick_effect_set_view(playing.effect, &view, NULL), WICK_BAD_INPUT);
    assert_int_equal(wick_scene_key(playing.scene, "fps", &key, NULL), WICK_BAD_INPUT);
    assert_int_equal(wick_device_open(&wanted, &device, NULL), WICK_BAD_INPUT);
    assert_int_equal(wick_device_describe(0, &facts, NULL), WICK_BAD_INPUT);
    end_show(&playing);
}

TEST(a_longer_struct_is_filled_as_far_as_the_library_knows_it)
{
    LONGER(wick_key) key;
    memset(&key, MARK, sizeof key);
    key.known.size = sizeof key;
    show playing = START(yaml, "fps=10");
    SUCCEED(wick_scene_key(playing.scene, "fps", &key.known, &error));
    assert_true(key.known.size == sizeof key && key.known.numbers[0] == 10);
    assert_marked(&key, sizeof key.known, sizeof key);
    end_show(&playing);
}

TEST(the_file_loader_stays_within_an_asset_of_version_0_1)
{
    char folder[] = "/tmp/wick-abi-XXXXXX";
    assert_non_null(mkdtemp(folder));
    static const char triangle[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    show playing = START("fire: {voxel_size: 0.1, sources: {a: {shape: {type: sphere, radius: 0.2}}}}");
    advance(&playing, 1);
    SUCCEED(wick_write_vdb(text("%s/a.vdb", folder), volume_of(&playing), &error));
    SUCCEED(wick_write_bytes(text("%s/a.obj", folder), triangle, sizeof triangle - 1, &error));
    end_show(&playing);
    const wick_loader loader = wick_file_loader("scene.yaml");
    for (int volume = 0; volume < 2; volume++) {
        wick_asset asset = {.size = offsetof(wick_asset, linear_rgba),
                            .kind = volume ? WICK_VOLUME : WICK_MESH,
                            .file = text("%s/a.%s", folder, volume ? "vdb" : "obj")};
        memset((char *)&asset + asset.size, MARK, sizeof asset - asset.size);
        SUCCEED(loader.load(loader.context, &asset, &error));
        assert_true(volume ? asset.survey.hottest > 0 : asset.mesh.triangle_count == 1);
        loader.unload(loader.context, &asset);
        assert_marked(&asset, asset.size, sizeof asset);
        assert_int_equal(remove(asset.file), 0);
    }
    assert_int_equal(rmdir(folder), 0);
}

TEST(strides_step_through_the_arrays)
{
    show playing = START(yaml, "particles.b={count: 2}");
    advance(&playing, 1);
    const wick_scene_facts *facts = wick_scene_describe(playing.scene);
    assert_string_equal(WICK_ELEMENT(const wick_system_facts, facts->systems, facts->system_stride, 1)->name, "b");
    const size_t stride = wick_effect_stride(playing.effect, WICK_PARTICLE_ARRAY);
    assert_int_equal(WICK_ELEMENT(const wick_particle, system_of(&playing, 0)->particles, stride, 2)->id, 2);
    assert_int_equal(wick_effect_stride(playing.effect, WICK_LAYER_ARRAY), sizeof(wick_layer));
    assert_int_equal(wick_effect_stride(playing.effect, WICK_GRID_ARRAY), sizeof(wick_grid));
    assert_int_equal(wick_effect_stride(playing.effect, WICK_SYSTEM_ARRAY), sizeof(wick_system));
    assert_int_equal(wick_effect_stride(playing.effect, WICK_EVENT_ARRAY), sizeof(wick_event));
    assert_int_equal(wick_effect_stride(playing.effect, WICK_QUAD_ARRAY), sizeof(wick_quad));
    assert_int_equal(wick_effect_stride(playing.effect, WICK_RAY_ARRAY), sizeof(wick_ray));
    assert_int_equal(wick_effect_stride(playing.effect, (wick_array)99), 0);
    end_show(&playing);
}

/* A camera with two poses, and a volume whose second grid is its density. */
static wick_status load_longer_elements(const void *context, wick_asset *asset, wick_error *error)
{
    static const LONGER(wick_camera_pose)
        poses[] = {{.known = {{0, -4, 0}, {0, 1, 0}, {0, 0, 1}}}, {.known = {{0, -7, 0}, {0, 1, 0}, {0, 0, 1}}}};
    static const float values[WICK_BLOCK_VOXELS] = {3};
    static const LONGER(wick_grid)
        grids[] = {{.known = {"other", 1, false, values}}, {.known = {"density", 1, false, values}}};
    static const int32_t corner[3] = {0};
    (void)context;
    (void)error;
    asset->camera = (wick_camera){&poses[0].known, 2, 1000, 30, 0};
    asset->pose_stride = sizeof *poses;
    asset->survey = (wick_volume_survey){.high = {1, 1, 1}, .voxel_size = 0.125, .densest = 3};
    asset->volume = (wick_volume){.block_count = 1, .corners = corner, .grid_count = 2, .grids = &grids[0].known};
    asset->grid_stride = sizeof *grids;
    return WICK_OK;
}

TEST(a_loader_gives_its_own_strides)
{
    static const char scene[] = "{camera: {file: a}, volumes: {a: {file: a}}, render: {size: [4, 4], lighting: none}}";
    const wick_loader loader = {.load = load_longer_elements};
    const wick_scene_text source = {.size = sizeof source, .text = scene, .length = strlen(scene), .loader = &loader};
    const wick_effect_options options = {.size = sizeof options, .loader = &loader};
    show playing = {0};
    SUCCEED(wick_scene_read(&source, &playing.scene, &error));
    SUCCEED(wick_effect_create(playing.scene, &options, &playing.effect, &error));
    advance(&playing, 1);
    assert_vector(picture_of(&playing)->position, 0, -7, 0, 1e-5);
    assert_near(moments_of(volume_of(&playing), "density").peak, 3, 1e-5);
    end_show(&playing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(longer_structs_are_read),
        RUN(structs_shorter_than_their_first_release_are_refused),
        RUN(a_longer_struct_is_filled_as_far_as_the_library_knows_it),
        RUN(the_file_loader_stays_within_an_asset_of_version_0_1),
        RUN(strides_step_through_the_arrays),
        RUN(a_loader_gives_its_own_strides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
