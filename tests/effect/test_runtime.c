/* Restarts, jumps, bounds, a game's axes, and effects that are stepped together after keys were set. */
#include "support.h"

#include <string.h>

#define FIRE "fire: {voxel_size: 0.04, sources: {a: {shape: {type: disc, radius: 0.15}, fuel: propane, power: 40}}}"
#define RIBBON "particles: {p: {rate: 100, life: 9, speed: 1, size: 0.01, draw: {style: ribbon}}}"

static wick_effect *effect_of(const show *playing, wick_effect_options options)
{
    wick_effect *effect = NULL;
    options.size = sizeof options;
    SUCCEED(wick_effect_create(playing->scene, &options, &effect, &error));
    return effect;
}

static void step(wick_effect *effect, int steps)
{
    for (int index = 0; index < steps; index++) {
        SUCCEED(wick_effect_step(effect, 1.0 / 30, &error));
    }
}

static wick_state state_after(wick_effect *effect, int frames)
{
    wick_state saved;
    for (int frame = 0; frame < frames; frame++) {
        SUCCEED(wick_effect_advance(effect, &error));
    }
    SUCCEED(wick_effect_save(effect, &saved, &error));
    return saved;
}

TEST(a_restarted_effect_has_the_bits_of_a_new_one_with_that_seed)
{
    static const char *const scenes[] = {"everything.yaml", "every-real.yaml", "every-particle.yaml",
                                         "every-direction.yaml"};
    const wick_pose pose = {{40, 0, 0}, {0, 0, 0.6f, 0.8f}};
    for (int index = 0; index < COUNT(scenes); index++) {
        show playing = START(scenes[index], "warm_up=0.1", "fire.voxel_size=0.07");
        wick_effect *fresh = effect_of(&playing, (wick_effect_options){.pool = playing.pool, .seed = 7});
        advance(&playing, 3);
        SUCCEED(wick_effect_place(playing.effect, &pose, &error));
        step(playing.effect, 2);
        wick_effect_stop(playing.effect);
        SUCCEED(wick_effect_restart(playing.effect, 7, &error));
        SUCCEED(wick_effect_place(fresh, &pose, &error));
        assert_int_equal(wick_effect_stats(playing.effect)->particles + wick_effect_stats(playing.effect)->frame, 0);
        const wick_state expected = state_after(fresh, 4);
        const wick_state found = state_after(playing.effect, 4);
        assert_int_equal(found.length, expected.length);
        assert_memory_equal(found.bytes, expected.bytes, found.length);
        wick_effect_destroy(fresh);
        end_show(&playing);
    }
}

TEST(a_restart_allocates_nothing_and_keeps_the_keys_that_were_set)
{
    ledger account = {0};
    const wick_allocator allocator = allocator_of(&account);
    show playing = START("{" FIRE ", " RIBBON "}");
    wick_effect *effect = effect_of(&playing, (wick_effect_options){.allocator = &allocator, .events = true});
    SUCCEED(wick_effect_set(effect, "particles.p.rate", (double[]){30}, 1, &error));
    step(effect, 30);
    const long long calls = account.calls;
    for (uint32_t seed = 1; seed < 4; seed++) {
        SUCCEED(wick_effect_restart(effect, seed, &error));
        step(effect, 10);
        assert_int_equal(wick_effect_stats(effect)->particles, 10);
    }
    assert_int_equal(account.calls, calls);
    wick_effect_destroy(effect);
    assert_int_equal(account.bytes, 0);
    end_show(&playing);
}

static double longest_quad(wick_effect *effect)
{
    const wick_quad *quads = NULL;
    int64_t count = 0;
    double longest = 0;
    SUCCEED(wick_effect_quads(effect, &quads, &count, &error));
    for (const wick_quad *own = quads; own < quads + count; own++) {
        longest = fmax(longest, wk_length(wk_minus(wk_from_floats(own->corners[3]), wk_from_floats(own->corners[0]))));
    }
    return longest;
}

TEST(a_jump_breaks_a_ribbon_and_a_move_or_standing_still_does_not)
{
    show playing = START(RIBBON);
    step(playing.effect, 3);
    SUCCEED(wick_effect_place(playing.effect, &(wick_pose){.position = {5, 0, 0}}, &error));
    step(playing.effect, 3);
    assert_between(longest_quad(playing.effect), 0.009, 0.011);
    SUCCEED(wick_effect_place(playing.effect, &(wick_pose){.position = {5, 0, 0}}, &error));
    SUCCEED(wick_effect_move(playing.effect, &(wick_pose){.position = {6, 0, 0}}, &error));
    SUCCEED(wick_effect_step(playing.effect, 0.01, &error));
    assert_near(longest_quad(playing.effect), 1, 0.01);
    end_show(&playing);
}

TEST(a_fire_that_is_moved_600_m_jumps_and_one_that_is_moved_3_m_leaves_a_trail)
{
    show playing = START(FIRE);
    step(playing.effect, 5);
    const int64_t before = wick_effect_stats(playing.effect)->voxels;
    SUCCEED(wick_effect_move(playing.effect, &(wick_pose){.position = {600, 0, 0}}, &error));
    step(playing.effect, 1);
    assert_between(wick_effect_stats(playing.effect)->voxels, 1, 3 * (double)before);
    assert_true(value_at(volume_of(&playing), "temperature", 600.02, 0.02, 0.06, 0) > 0.3);
    SUCCEED(wick_effect_set(playing.effect, "fire.sources.a.power", (double[]){900}, 1, &error));
    SUCCEED(wick_effect_move(playing.effect, &(wick_pose){.position = {603, 0, 0}}, &error));
    step(playing.effect, 1);
    assert_true(value_at(volume_of(&playing), "temperature", 601.5, 0.02, 0.06, 0) > 0.3);
    end_show(&playing);
}

TEST(the_bounds_hold_every_quad_of_every_style_from_any_side)
{
    static const char *const styles[] = {"{style: streak, length: 0.4}", "{style: line, length: 0.01}",
                                         "{style: ribbon}", "{style: sprite, aspect: 5}", "{style: surface}"};
    uint32_t seed = 5;
    for (int round = 0; round < 20; round++) {
        show playing = START(
            text("particles: {p: {rate: 20, speed: 9, spread: 90, gravity: [0, 0, -30], spin: 200, position: [2, 0, 0],"
                 " size: {over_life: {0: 0.1, 0.2: 0.6, 0.3: 0.6, 1: 0.1}, smooth: true}, draw: %s, stop: 0.1}}",
                 styles[round % COUNT(styles)]));
        const wk_vector eye = {{draw(&seed, -30, 30), draw(&seed, -30, 30), 30}};
        wick_view view = {sizeof view, .up = {0, 0, 1}, .fov = 40, .pixels = {640, 480}};
        wk_to_floats(eye, view.position);
        wk_to_floats(wk_times(eye, -1), view.forward);
        SUCCEED(wick_effect_set_view(playing.effect, &view, &error));
        step(playing.effect, 5 + round);
        const wick_quad *quads = NULL;
        int64_t count = 0;
        float low[3];
        float high[3];
        SUCCEED(wick_effect_quads(playing.effect, &quads, &count, &error));
        assert_true(wick_effect_bounds(playing.effect, low, high) && count > 0);
        for (int index = 0; index < 12 * count; index++) {
            assert_between(quads[index / 12].corners[index / 3 % 4][index % 3], (double)low[index % 3],
                           (double)high[index % 3]);
        }
        end_show(&playing);
    }
}

static bool count_step(void *context)
{
    return ++*(int *)context > 0;
}

TEST(quads_with_no_view_simulate_nothing)
{
    int steps = 0;
    show playing = START("{duration: 100, " RIBBON "}");
    wick_effect *effect = effect_of(&playing, (wick_effect_options){.keep_going = count_step, .context = &steps});
    step(effect, 3);
    assert_between(longest_quad(effect), 0.009, 0.011);
    assert_int_equal(steps, 3);
    wick_effect_destroy(effect);
    end_show(&playing);
}

static void count_jobs(void *context, void (*job)(void *argument, int index), void *argument, int count)
{
    ++*(int *)context;
    for (int index = 0; index < count; index++) {
        job(argument, index);
    }
}

TEST(effects_with_keys_set_share_one_loop_and_keep_their_own_bits)
{
    enum { EFFECTS = 128 };
    static const char *const keys[] = {"particles.p.rate", "particles.p.drag", "particles.p.mass",
                                       "particles.p.bounce.restitution", "solids.ball.shape.radius"};
    int loops = 0;
    uint32_t seed = 2;
    wick_pool *pool = NULL;
    wick_effect *effects[2][EFFECTS];
    show playing =
        START("{solids: {ball: {shape: {type: sphere}}}, particles: {p: {rate: 40, position: [0, 0, 1], spread: 30, "
              "speed: 1, wind: [1, 0, 0], gravity: [0, 0, -20], bounce: {restitution: 0.5}}}}");
    SUCCEED(wick_pool_borrow(&(wick_jobs){sizeof(wick_jobs), 2, count_jobs, &loops, NULL}, &pool, &error));
    for (int which = 0; which < EFFECTS; which++) {
        const int key = (int)draw(&seed, 0, 5);
        const double value = key == 0 ? 50 : floor(draw(&seed, 1, 3)) / 4;
        for (int twin = 0; twin < 2; twin++) {
            effects[twin][which] = effect_of(&playing, (wick_effect_options){.pool = pool, .seed = (uint32_t)which});
            SUCCEED(wick_effect_set(effects[twin][which], keys[key], &value, 1, &error));
            step(effects[twin][which], twin == 0 ? 1 : 21);
        }
    }
    loops = 0;
    for (int frame = 0; frame < 20; frame++) {
        SUCCEED(wick_effects_step(effects[0], EFFECTS, 1.0 / 30, &error));
    }
    assert_int_equal(loops, 20);
    for (int which = 0; which < EFFECTS; which++) {
        const wick_particles *all[2];
        SUCCEED(wick_effect_particles(effects[0][which], &all[0], &error));
        SUCCEED(wick_effect_particles(effects[1][which], &all[1], &error));
        assert_true(all[0]->systems->count > 20 && all[0]->systems->count == all[1]->systems->count);
        for (int64_t index = 0; index < all[0]->systems->count; index++) {
            assert_memory_equal(all[0]->systems->particles[index].position, all[1]->systems->particles[index].position,
                                sizeof(float[3]));
        }
        wick_effect_destroy(effects[0][which]);
        wick_effect_destroy(effects[1][which]);
    }
    wick_pool_destroy(pool);
    end_show(&playing);
}

/* The rows of each matrix give a game's x, y and z from a scene's. */
static const float to_game[4][3][3] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                       {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                                       {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},
                                       {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}};

static void convert(int axes, float x, float y, float z, float out[3])
{
    for (int row = 0; row < 3; row++) {
        out[row] = to_game[axes][row][0] * x + to_game[axes][row][1] * y + to_game[axes][row][2] * z;
    }
}

/* The scene's plane y = 3. */
static void collide_with_wall(void *context, wick_ray *rays, int count)
{
    float normal[3];
    convert(*(const int *)context, 0, -1, 0, normal);
    for (wick_ray *ray = rays; ray < rays + count; ray++) {
        const double from = -wk_dot(wk_from_floats(ray->from), wk_from_floats(normal));
        const double to = -wk_dot(wk_from_floats(ray->to), wk_from_floats(normal));
        ray->hit = from <= 3 && to > 3;
        ray->share = (float)((3 - from) / (to - from));
        memcpy(ray->normal, normal, sizeof normal);
    }
}

TEST(poses_rays_events_and_bounds_are_in_the_games_axes)
{
    show playing = START(
        "particles: {p: {count: 1, life: 9, size: 0, speed: 10, direction: [1, 0, 0], bounce: {restitution: 1}}}");
    for (int axes = 0; axes < 4; axes++) {
        wick_effect *effect = effect_of(
            &playing, (wick_effect_options){
                          .events = true, .collide = collide_with_wall, .context = &axes, .axes = (uint64_t)axes});
        wick_pose pose = {.rotation[3] = 1};
        float expected[3];
        float low[3] = {0};
        float high[3];
        int64_t count = 0;
        convert(axes, 5, 1, 2, pose.position);
        convert(axes, 0, 0, axes >= WICK_LEFT_HANDED ? -1 : 1, pose.rotation); /* from x toward the scene's y */
        SUCCEED(wick_effect_place(effect, &pose, &error));
        SUCCEED(wick_effect_step(effect, 0.25, &error));
        const wick_event *hit = &wick_effect_events(effect, &count)[1];
        assert_true(count == 2 && wick_effect_bounds(effect, low, high));
        convert(axes, 5, 3, 2, expected);
        assert_vector(hit->position, (double)expected[0], (double)expected[1], (double)expected[2], 1e-3);
        convert(axes, 0, -1, 0, expected);
        assert_vector(hit->normal, (double)expected[0], (double)expected[1], (double)expected[2], 1e-5);
        convert(axes, 5, 2.5f, 2, expected);
        assert_vector(low, (double)expected[0], (double)expected[1], (double)expected[2], 1e-3);
        wick_effect_destroy(effect);
    }
    wick_effect *refused = NULL;
    assert_int_equal(wick_effect_create(playing.scene, &(wick_effect_options){sizeof(wick_effect_options), .axes = 4},
                                        &refused, NULL),
                     WICK_BAD_INPUT);
    end_show(&playing);
}

TEST(a_texture_is_filled_along_the_games_axes)
{
    show playing = START(FIRE);
    wick_effect *upright = effect_of(&playing, (wick_effect_options){.axes = WICK_Y_UP});
    float texels[2][6][4];
    step(playing.effect, 6);
    step(upright, 6);
    SUCCEED(wick_effect_fill_texture(playing.effect, (float[]){0, 0.05f, 0}, (float[]){0, 0.05f, 0.3f},
                                     (int[]){1, 1, 6}, texels[0][0], &error));
    SUCCEED(wick_effect_fill_texture(upright, (float[]){0, 0, -0.05f}, (float[]){0, 0.3f, -0.05f}, (int[]){1, 6, 1},
                                     texels[1][0], &error));
    assert_true(texels[0][1][1] > 400);
    assert_memory_equal(texels[0], texels[1], sizeof texels[0]);
    wick_effect_destroy(upright);
    end_show(&playing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(a_restarted_effect_has_the_bits_of_a_new_one_with_that_seed),
        RUN(a_restart_allocates_nothing_and_keeps_the_keys_that_were_set),
        RUN(a_jump_breaks_a_ribbon_and_a_move_or_standing_still_does_not),
        RUN(a_fire_that_is_moved_600_m_jumps_and_one_that_is_moved_3_m_leaves_a_trail),
        RUN(the_bounds_hold_every_quad_of_every_style_from_any_side),
        RUN(quads_with_no_view_simulate_nothing),
        RUN(effects_with_keys_set_share_one_loop_and_keep_their_own_bits),
        RUN(poses_rays_events_and_bounds_are_in_the_games_axes),
        RUN(a_texture_is_filled_along_the_games_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
