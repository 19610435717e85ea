/* tests/command/test_courtyard.py draws them, beside Wick's own pictures. */
#include "support.h"

#include <stdio.h>
#include <string.h>

#define FIRE "fire: {voxel_size: 0.04, sources: {a: {shape: {type: disc, radius: 0.15}, fuel: propane, power: 40}}}"
#define SPARKS "sparks: {count: 50, shape: {type: box, size: 3}, life: 9, size: 0.1, draw: {style: streak}}"
#define ROCKS "rocks: {count: 1, life: 9, size: 2, draw: {style: mesh, shape: {type: %s}}}"

static const wick_view front = {sizeof front, {0, -9, 0}, {0, 1, 0}, {0, 0, 1}, .fov = 40, .pixels = {640, 480}};

static wick_batcher *batcher_of(const show *playing, const wick_allocator *allocator)
{
    wick_batcher *batcher = NULL;
    SUCCEED(wick_batcher_create(playing->scene,
                                &(wick_batcher_options){sizeof(wick_batcher_options), playing->pool, allocator, false},
                                &batcher, &error));
    return batcher;
}

static const wick_drawing *drawing_of(wick_batcher *batcher, wick_effect *const *effects, int count,
                                      const wick_view *view)
{
    const wick_drawing *drawing = NULL;
    SUCCEED(wick_batcher_fill(batcher, effects, count, view, &drawing, &error));
    int next = 0;
    for (const wick_batch *batch = drawing->batches; batch < drawing->batches + drawing->batch_count; batch++) {
        assert_true(batch->first_index == next && batch->index_count % 3 == 0 && batch->texture.texels != NULL);
        next += batch->index_count;
    }
    assert_int_equal(next, drawing->index_count);
    for (int index = 0; index < drawing->index_count; index++) {
        assert_true(drawing->indices[index] < (uint32_t)drawing->vertex_count);
    }
    return drawing;
}

static wk_vector corner_of(const wick_drawing *drawing, int index)
{
    return wk_from_floats(drawing->vertices[drawing->indices[index]].position);
}

static double from_half(uint16_t bits)
{
    return (bits & 0x7c00) == 0 ? 0
                                : ldexp(1 + (bits & 1023) / 1024.0, (bits >> 10 & 31) - 15) * (bits >= 0x8000 ? -1 : 1);
}

TEST(many_effects_and_systems_share_one_batch_from_far_to_near)
{
    show playing = START("particles: {" SPARKS ", discs: {count: 50, shape: {type: box, size: 3}, life: 9}}");
    wick_effect *effects[2] = {playing.effect};
    wick_batcher *batcher = batcher_of(&playing, NULL);
    SUCCEED(wick_effect_create(playing.scene, &(wick_effect_options){sizeof(wick_effect_options), .seed = 1},
                               &effects[1], &error));
    SUCCEED(wick_effects_step(effects, 1, 0.1, &error));
    SUCCEED(wick_effect_step(effects[1], 0.1, &error));
    const wick_drawing *drawing = drawing_of(batcher, effects, 2, &front);
    assert_true(drawing->batch_count == 1 && drawing->batches->blend == WICK_BLEND_ALPHA);
    assert_int_equal(drawing->index_count, 2 * 50 * (18 + 6));
    double last = HUGE_VAL;
    for (int index = 0; index < drawing->index_count; index += 6) {
        const wk_vector middle =
            wk_times(wk_along(corner_of(drawing, index + 1), corner_of(drawing, index + 2), 1), 0.5);
        const double distance = wk_length(wk_minus(middle, wk_from_floats(front.position)));
        assert_true(distance < last + 1e-3);
        last = distance;
    }
    wick_effect_destroy(effects[1]);
    wick_batcher_destroy(batcher);
    end_show(&playing);
}

TEST(a_meshs_triangles_face_outward_and_enclose_its_volume)
{
    static const struct {
        const char *shape;
        double volume;
    } cases[] = {{"box", 8},
                 {"sphere", 4.19},
                 {"cylinder, radius: 1, height: 2", 6.28},
                 {"cone, radius: 1, height: 2", 2.09},
                 {"torus, radius: 0.7, thickness: 0.6", 1.24}};
    for (int index = 0; index < COUNT(cases); index++) {
        show playing = PLAY(text("{duration: 0.1, particles: {" ROCKS "}}", cases[index].shape));
        wick_batcher *batcher = batcher_of(&playing, NULL);
        const wick_drawing *drawing = drawing_of(batcher, &playing.effect, 1, &front);
        double volume = 0;
        for (int first = 0; first < drawing->index_count; first += 3) {
            volume += wk_dot(corner_of(drawing, first),
                             wk_cross(corner_of(drawing, first + 1), corner_of(drawing, first + 2))) /
                      6;
        }
        assert_true(drawing->batch_count == 1 && drawing->batches->blend == WICK_BLEND_OPAQUE);
        assert_between(volume / cases[index].volume, 0.78, 1.001);
        wick_batcher_destroy(batcher);
        end_show(&playing);
    }
}

TEST(a_volume_lies_between_the_particles_and_holds_the_fires_smoke_in_any_axes)
{
    show playing = START("{" FIRE ", particles: {" SPARKS "}}");
    const wick_view upright = {sizeof front, {0, 0, -9}, {0, 0, 1}, {0, 1, 0}, .fov = 40, .pixels = {640, 480}};
    wick_batcher *batcher = batcher_of(&playing, NULL);
    wick_effect_destroy(playing.effect);
    SUCCEED(wick_effect_create(
        playing.scene, &(wick_effect_options){sizeof(wick_effect_options), .axes = WICK_Y_UP | WICK_LEFT_HANDED},
        &playing.effect, &error));
    SUCCEED(wick_effect_place(playing.effect, &(wick_pose){.position = {70, 0, 0.5f}}, &error));
    SUCCEED(wick_effect_step(playing.effect, 0.5, &error));
    const wick_drawing *drawing = drawing_of(batcher, &playing.effect, 1, &upright);
    const wick_batch *gas = &drawing->batches[1];
    assert_true(drawing->batch_count == 3 && gas->blend == WICK_BLEND_VOLUME && gas[-1].blend == WICK_BLEND_ADD);
    assert_true(gas[-1].distance > gas->distance && gas->distance > gas[1].distance && gas->light[0] > gas->light[2]);
    assert_vector(gas->light_position, 70, 0.25, 0.5, 0.2);

    const float point[4] = {70.02f, 0.22f, 0.5f, 1};
    int voxel[3];
    for (int row = 0; row < 3; row++) {
        voxel[row] = (int)(gas->to_voxels[row] * point[0] + gas->to_voxels[4 + row] * point[1] +
                           gas->to_voxels[8 + row] * point[2] + gas->to_voxels[12 + row]);
    }
    const int *sides = gas->texture.sides;
    const double depth =
        from_half(gas->texture.texels[4 * (voxel[0] + sides[0] * (voxel[1] + sides[1] * voxel[2])) + 3]);
    assert_true(depth > 0);
    assert_near(depth / (0.04 * value_at(volume_of(&playing), "density", 70.02, 0.5, 0.22, 0)), 1, 2e-3);

    float low[3];
    float high[3];
    assert_true(wick_effect_bounds(playing.effect, low, high));
    for (int index = 0; index < 3 * gas->index_count; index++) {
        assert_between(corner_of(drawing, gas->first_index + index / 3).v[index % 3], (double)low[index % 3] - 1e-4,
                       (double)high[index % 3] + 1e-4);
    }
    wick_batcher_destroy(batcher);
    end_show(&playing);
}

TEST(gas_that_a_jump_has_left_behind_gets_a_small_volume_of_its_own)
{
    show playing = START(FIRE);
    wick_batcher *batcher = batcher_of(&playing, NULL);
    SUCCEED(wick_effect_step(playing.effect, 0.2, &error));
    SUCCEED(wick_effect_place(playing.effect, &(wick_pose){.position = {600, 300, 0}}, &error));
    SUCCEED(wick_effect_step(playing.effect, 0.1, &error));
    const wick_drawing *drawing = drawing_of(batcher, &playing.effect, 1, &front);
    assert_int_equal(drawing->batch_count, 2);
    for (int index = 0; index < 6; index++) {
        assert_in_range(drawing->batches[index / 3].texture.sides[index % 3], 8, 64);
    }
    wick_batcher_destroy(batcher);
    end_show(&playing);
}

TEST(batches_change_no_result_and_allocate_nothing_once_warm)
{
    ledger account = {0};
    const wick_allocator allocator = allocator_of(&account);
    show drawn = START("every-real.yaml", "warm_up=0", "fire.voxel_size=0.07");
    show plain = START("every-real.yaml", "warm_up=0", "fire.voxel_size=0.07");
    wick_batcher *batcher = batcher_of(&drawn, &allocator);
    wick_state states[2];
    long long warm = 0;
    for (int round = 0; round < 2; round++) {
        warm = account.calls;
        SUCCEED(wick_effect_restart(drawn.effect, 0, &error));
        for (int frame = 0; frame < 4; frame++) {
            advance(&drawn, 1);
            assert_true(drawing_of(batcher, &drawn.effect, 1, &front)->batch_count > 0);
        }
    }
    assert_int_equal(account.calls, warm);
    advance(&plain, 4);
    SUCCEED(wick_effect_save(drawn.effect, &states[0], &error));
    SUCCEED(wick_effect_save(plain.effect, &states[1], &error));
    assert_memory_equal(states[0].bytes, states[1].bytes, states[1].length);
    const wick_drawing *drawing = NULL;
    assert_int_equal(wick_batcher_fill(batcher, &plain.effect, 1, &front, &drawing, NULL), WICK_BAD_INPUT);
    wick_batcher_destroy(batcher);
    assert_int_equal(account.bytes, 0);
    end_show(&drawn);
    end_show(&plain);
}

TEST(any_allocation_may_fail)
{
    show playing = PLAY(text("{duration: 0.2, " FIRE ", particles: {" SPARKS ", " ROCKS "}}", "box"));
    wick_status status = WICK_OUT_OF_MEMORY;
    for (int call = 1; status != WICK_OK; call += 1 + call / 12) {
        ledger account = {.failing_call = call};
        const wick_allocator allocator = allocator_of(&account);
        wick_batcher *batcher = NULL;
        const wick_drawing *drawing = NULL;
        status = wick_batcher_create(playing.scene,
                                     &(wick_batcher_options){sizeof(wick_batcher_options), .allocator = &allocator},
                                     &batcher, NULL);
        status = status == WICK_OK ? wick_batcher_fill(batcher, &playing.effect, 1, &front, &drawing, NULL) : status;
        assert_int_equal(status, account.calls >= call ? WICK_OUT_OF_MEMORY : WICK_OK);
        wick_batcher_destroy(batcher);
        assert_int_equal(account.bytes, 0);
    }
    end_show(&playing);
}

static double voxel_within(double milliseconds)
{
    static const char yaml[] = "{duration: 0.1, fire: {voxel_size: 0.02, sources: {a: {shape: {type: disc, radius: "
                               "0.2}, fuel: propane, power: 80}}}}";
    const wick_scene_text source = {sizeof source, .text = yaml, .length = strlen(yaml)};
    wick_scene *scene = NULL;
    wick_key key = {.size = sizeof key};
    if (wick_scene_read_live(&source, &(wick_fire_budget){sizeof(wick_fire_budget), .milliseconds = milliseconds},
                             &scene, NULL) == WICK_OK) {
        SUCCEED(wick_scene_key(scene, "fire.voxel_size", &key, &error));
    }
    wick_scene_destroy(scene);
    return key.numbers[0];
}

TEST(a_budget_gives_voxels_between_the_scenes_own_and_six_across_the_fire)
{
    assert_near(voxel_within(1e6), 0.02, 0);
    assert_near(voxel_within(1e-6), pow(80.0 / 1116, 0.4) / 6, 1e-6);
    assert_near(voxel_within(0), 0, 0);
}

TEST(the_257th_system_is_drawn_in_its_own_style)
{
    char yaml[8192] = "{render: {size: [32, 32]}, camera: {position: [0, -3, 0], look_at: [0, 0, 0]}, particles: {";
    for (int index = 0; index < 256; index++) {
        snprintf(yaml + strlen(yaml), sizeof yaml - strlen(yaml), "p%d: {count: 0}, ", index);
    }
    snprintf(yaml + strlen(yaml), sizeof yaml - strlen(yaml),
             "last: {count: 1, size: 2, draw: {style: polygon, sides: 32}}}}");
    show playing = START(yaml);
    advance(&playing, 1);
    assert_near(pixel_of(picture_of(&playing), 16, 25)[0], 1, 1e-3);
    end_show(&playing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(many_effects_and_systems_share_one_batch_from_far_to_near),
        RUN(a_meshs_triangles_face_outward_and_enclose_its_volume),
        RUN(a_volume_lies_between_the_particles_and_holds_the_fires_smoke_in_any_axes),
        RUN(gas_that_a_jump_has_left_behind_gets_a_small_volume_of_its_own),
        RUN(batches_change_no_result_and_allocate_nothing_once_warm),
        RUN(any_allocation_may_fail),
        RUN(a_budget_gives_voxels_between_the_scenes_own_and_six_across_the_fire),
        RUN(the_257th_system_is_drawn_in_its_own_style),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
