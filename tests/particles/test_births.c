#include "support.h"

#define SYSTEM(...) text("{duration: 1, particles: {p: {%s}}}", text(__VA_ARGS__))

static int64_t count_of(show playing, int system)
{
    int64_t count = system_of(&playing, system)->count;
    end_show(&playing);
    return count;
}

TEST(fractions_of_a_birth_carry_over)
{
    EACH_FPS (fps) {
        assert_int_equal(count_of(PLAY(SYSTEM("rate: 0.5, life: 99"), "duration=10", text("fps=%d", fps)), 0), 5);
        assert_int_equal(count_of(PLAY(SYSTEM("rate: 80, life: 99"), "duration=10", text("fps=%d", fps)), 0), 800);
        assert_int_equal(count_of(PLAY(SYSTEM("rate: 100, start: 0.21, stop: 0.73"), text("fps=%d", fps)), 0), 52);
    }
}

TEST(a_fast_emitter_leaves_an_even_trail)
{
    show playing = PLAY(SYSTEM("rate: 2000, life: 9, position: {over_time: {0: [0, 0, 0], 1: [200, 0, 0]}}"), "fps=30");
    const wick_system *trail = system_of(&playing, 0);
    assert_int_equal(trail->count, 2000);
    EACH_PARTICLE (particle, trail) {
        assert_near(particle->position[0], 0.1 * (double)(particle->id + 1), 1e-4);
    }
    end_show(&playing);
}

TEST(a_ramped_rate_bears_at_the_times_of_its_integral)
{
    show playing = PLAY(SYSTEM("rate: {over_time: {0: 0, 1: 200}}, life: 9"), "fps=5");
    const wick_system *system = system_of(&playing, 0);
    assert_int_equal(system->count, 100);
    EACH_PARTICLE (particle, system) {
        assert_near(1 - particle->age, sqrt((double)(particle->id + 1) / 100), 1e-5);
    }
    end_show(&playing);
    assert_int_equal(count_of(PLAY(SYSTEM("rate: {over_time: {0: 0, 0.05: 200, 0.1: 0}, loop: true}, life: 9")), 0),
                     100);
}

TEST(a_varying_rate_is_drawn_anew_each_frame)
{
    show playing = START(SYSTEM("rate: {mean: 2400, vary: 1200}, life: 99"));
    double squares = 0;
    int64_t before = 0;
    for (int frame = 0; frame < 600; frame++) {
        advance(&playing, 1);
        const int64_t born = wick_effect_stats(playing.effect)->particles - before;
        assert_in_range(born, 49, 151);
        squares += pow((double)born - 100, 2) / 600;
        before += born;
    }
    assert_near((double)before / 600, 100, 4);
    assert_near(squares, 2500 / 3.0, 100);
    end_show(&playing);
}

TEST(a_rate_per_pixel_follows_the_area_on_the_screen)
{
    const char *scene =
        "{duration: 1, render: {size: [200, 100]}, camera: {position: [0, -20, 0], look_at: [0, 0, 0], fov: 30},"
        " particles: {p: {shape: {type: sphere, radius: 1}, rate_per_pixel: 10, life: 9}}}";
    const double pixels_per_metre = 50 / (20 * tan(15 * WK_PI / 180));
    const double births = 10 * pixels_per_metre * pixels_per_metre;
    assert_near(count_of(PLAY(scene), 0), WK_PI * births, 0.01 * births);
    assert_near(count_of(PLAY(scene, "camera.position.1=-40"), 0), WK_PI * births / 4, 0.01 * births);
    assert_near(
        count_of(PLAY(scene, "particles.p.shape={type: rectangle, size: [2, 3]}", "particles.p.rotation=[30, 0, 0]"),
                 0),
        3 * births, 0.01 * births);
    assert_near(count_of(PLAY(scene, "particles.p.shape={type: cylinder, radius: 1, height: 2}"), 0), 4 * births,
                0.01 * births);
    assert_int_equal(count_of(PLAY(scene, "particles.p.position=[30, 0, 0]"), 0), 0);
}

TEST(bursts_come_at_their_own_times_and_in_their_own_numbers)
{
    show playing = PLAY(SYSTEM("count: 7, start: 0.11, every: 0.3, life: 9"));
    const wick_system *system = system_of(&playing, 0);
    assert_int_equal(system->count, 21);
    EACH_PARTICLE (particle, system) {
        assert_near(particle->age, 0.89 - 0.3 * floor((double)particle->id / 7), 1e-6);
    }
    end_show(&playing);
    assert_near(count_of(PLAY(SYSTEM("count: {mean: 10, vary: 5}, every: {mean: 0.001, vary: 0.0005}, life: 9")), 0),
                10000, 400);
}

TEST(a_steady_flow_keeps_its_number_with_new_ids)
{
    static const char *const lives[] = {
        "0.5", "{mean: 0.5, vary: 0.3}", "0.003",
        "5, die_when: [outside], speed: 4, bounds: {min: [-1, -1, -1], max: [1, 1, 1]}"};
    for (int index = 0; index < COUNT(lives); index++) {
        show playing = START(SYSTEM("steady: 100, life: %s", lives[index]));
        advance(&playing, 6);
        if (index == 0) {
            assert_int_equal(system_of(&playing, 0)->count, 51);
        }
        advance(&playing, 120);
        for (int frame = 0; frame < 48; frame++) {
            advance(&playing, 1);
            const wick_system *system = system_of(&playing, 0);
            assert_int_equal(system->count, 100);
            for (int rank = 1; rank < 100; rank++) {
                assert_true(system->particles[rank].id > system->particles[rank - 1].id);
            }
        }
        assert_true(system_of(&playing, 0)->particles[0].id > 500);
        end_show(&playing);
    }
}

TEST(a_life_in_frames_is_used_up_by_its_attenuation)
{
    show playing = START(SYSTEM("count: 1, life_frames: 30, attenuation: 3"));
    advance(&playing, 9);
    assert_int_equal(system_of(&playing, 0)->count, 1);
    advance(&playing, 1);
    assert_int_equal(count_of(playing, 0), 0);
}

TEST(ages_stay_exact_through_a_long_life)
{
    show playing = PLAY(SYSTEM("count: 1, start: 0.3, life: 9000"), "duration=1000", "fps=60");
    assert_near(only_particle(&playing)->age, 999.7, 1e-4);
    end_show(&playing);
}

TEST(a_burst_at_death_comes_once_where_the_parent_died)
{
    EACH_FPS (fps) {
        show playing =
            START("particles: {stars: {parent: {system: shell, at: death}, count: 100, life: 9, inherit: 0.5},"
                  " shell: {count: 1, life: 10, speed: 10, direction: [1, 0, 0]}}",
                  text("fps=%d", fps));
        advance(&playing, 10 * fps - 1);
        assert_int_equal(system_of(&playing, 0)->count, 0);
        advance(&playing, 1 + fps);
        assert_int_equal(system_of(&playing, 0)->count, 100);
        EACH_PARTICLE (star, system_of(&playing, 0)) {
            assert_near(star->age, 1, 1e-4);
            assert_vector(star->position, 105, 0, 0, 0.01);
        }
        end_show(&playing);
    }
}

TEST(a_trail_lies_on_its_parents_curve_at_any_frame_rate)
{
    for (int fps = 3; fps <= 300; fps *= 10) {
        show playing =
            PLAY("{duration: 2, particles: {smoke: {parent: {system: shell, at: trail}, rate: 50, life: 9},"
                 " shell: {count: 2, start: 0.1, life: 1.5, speed: 10, direction: [1, 0, 0], gravity: [0, 0, -8]}}}",
                 text("fps=%d", fps));
        assert_int_equal(system_of(&playing, 0)->count, 150);
        EACH_PARTICLE (puff, system_of(&playing, 0)) {
            const double flown = 1.9 - (double)puff->age;
            assert_near(remainder(flown, 0.02), 0, 1e-4);
            assert_vector(puff->position, 10 * flown, 0, -4 * flown * flown, 2e-3);
        }
        end_show(&playing);
    }
}

TEST(splashes_leave_along_the_normal_at_the_moment_of_the_hit)
{
    show playing = PLAY("{duration: 1, solids: {roof: {shape: {type: plane}, rotation: [0, 30, 0]}}, particles: {"
                        "splash: {parent: {system: rain, at: hit}, count: 3, life: 9, speed: 2, direction: outward},"
                        "rain: {count: 4, position: [0, 0, 3], speed: -10, die_when: [hit]}}}");
    assert_int_equal(system_of(&playing, 1)->count, 0);
    assert_int_equal(system_of(&playing, 0)->count, 12);
    EACH_PARTICLE (drop, system_of(&playing, 0)) {
        assert_vector(drop->position, 0.7, 0, 0.7 * sqrt(3), 1e-3);
    }
    end_show(&playing);
}

TEST(particles_inherit_their_emitters_motion_or_follow_it)
{
    const char *scene =
        "{duration: 1, particles: {p: {count: 1, life: 9, attach_to: arm, position: [2, 0, 0]}}, solids: "
        "{arm: {shape: {type: point}, rotation: {over_time: {0: [0, 0, 0], 1: [0, 0, 90]}}}}}";
    show thrown = PLAY(scene, "particles.p.inherit=0.5");
    assert_vector(only_particle(&thrown)->position, 2, WK_PI / 2, 0, 1e-4);
    end_show(&thrown);
    show held = PLAY(scene, "particles.p.space=local", "particles.p.speed=1", "particles.p.direction=[1, 0, 0]");
    assert_vector(only_particle(&held)->position, 0, 3, 0, 1e-4);
    assert_vector(only_particle(&held)->velocity, -1.5 * WK_PI, 1, 0, 0.16);
    end_show(&held);
}

TEST(each_way_of_death_takes_only_its_own)
{
    const char *scene =
        "{duration: 1, render: {size: [100, 100], background: 0.5}, camera: {position: [0, -9, 0], look_at: [0, 0, 0], "
        "height: 1},"
        " particles: {p: {rate: 100, life: 2, size: 0.01, speed: 1, bounds: {min: [-1, -1, -1], max: [1, 1, 0.295]}}}}";
    assert_int_equal(count_of(PLAY(scene, "particles.p.die_when=[outside]"), 0), 30);
    assert_int_equal(count_of(PLAY(scene, "particles.p.die_when=[off_screen]"), 0), 51);
    static const char *const colors[][3] = {{"[1, 1, 1, 0]", "alpha", "41"},
                                            {"0", "add", "41"},
                                            {"0.5", "alpha", "41"},
                                            {"0", "alpha", "100"},
                                            {"0.5", "add", "100"}};
    for (int index = 0; index < COUNT(colors); index++) {
        int64_t left = count_of(PLAY(scene, "particles.p.die_when=[invisible]",
                                     text("particles.p.draw.blend=%s", colors[index][1]),
                                     text("particles.p.color={over_life: {0: 1, 0.2025: %s}}", colors[index][0])),
                                0);
        assert_string_equal(text("%d", (int)left), colors[index][2]);
    }
}

TEST(attributes_are_drawn_for_each_particle_and_keyed_over_its_life)
{
    show playing =
        PLAY(SYSTEM("count: 20000, life: {mean: 3, vary: 1}, size: {over_life: {0: 0, 1: 8}}, angle: 10,"
                    "spin: {over_time: {0: 0, 2: 80}}, color: {mean: [0.5, 0.25, 1, 0.5], vary_ratio: 0.2}"));
    double lives = 0;
    double reds = 0;
    double products = 0;
    EACH_PARTICLE (particle, system_of(&playing, 0)) {
        assert_near(particle->size, 8 / particle->life, 1e-5);
        assert_near(particle->angle, 30, 1e-4);
        assert_between(particle->color[0], 0.4, 0.6);
        assert_near(particle->color[1], particle->color[0] / 2, 1e-6);
        lives += pow((double)particle->life - 3, 2) / 20000;
        reds += pow((double)particle->color[0] - 0.5, 2) / 20000;
        products += ((double)particle->life - 3) * ((double)particle->color[0] - 0.5) / 20000;
    }
    assert_near(lives, 1 / 3.0, 0.01);
    assert_near(reds, 0.01 / 3, 1e-4);
    assert_near(products, 0, 1e-3);
    end_show(&playing);
}

TEST(a_system_warms_up_by_itself)
{
    show playing = START("particles: {warm: {rate: 10, life: 9, warm_up: 2.03}, cold: {rate: 48, life: 9}}");
    advance(&playing, 1);
    assert_int_equal(system_of(&playing, 0)->count, 20);
    assert_int_equal(count_of(playing, 1), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(fractions_of_a_birth_carry_over),
        RUN(a_fast_emitter_leaves_an_even_trail),
        RUN(a_ramped_rate_bears_at_the_times_of_its_integral),
        RUN(a_varying_rate_is_drawn_anew_each_frame),
        RUN(a_rate_per_pixel_follows_the_area_on_the_screen),
        RUN(bursts_come_at_their_own_times_and_in_their_own_numbers),
        RUN(a_steady_flow_keeps_its_number_with_new_ids),
        RUN(a_life_in_frames_is_used_up_by_its_attenuation),
        RUN(ages_stay_exact_through_a_long_life),
        RUN(a_burst_at_death_comes_once_where_the_parent_died),
        RUN(a_trail_lies_on_its_parents_curve_at_any_frame_rate),
        RUN(splashes_leave_along_the_normal_at_the_moment_of_the_hit),
        RUN(particles_inherit_their_emitters_motion_or_follow_it),
        RUN(each_way_of_death_takes_only_its_own),
        RUN(attributes_are_drawn_for_each_particle_and_keyed_over_its_life),
        RUN(a_system_warms_up_by_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
