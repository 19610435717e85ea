/* Each term and force against its closed form. */
#include "support.h"

#include <string.h>

#define FLY(fps, ...) PLAY(text("{duration: 1, fps: %d, particles: {p: {life: 2, %s}}}", fps, text(__VA_ARGS__)))

static void check_flight(const char *keys, wk_vector position, wk_vector velocity, double tolerance)
{
    EACH_FPS (fps) {
        show playing = FLY(fps, "count: 1, %s", keys);
        const wick_particle *particle = only_particle(&playing);
        assert_vector(particle->position, position.v[0], position.v[1], position.v[2], tolerance);
        assert_vector(particle->velocity, velocity.v[0], velocity.v[1], velocity.v[2], tolerance);
        end_show(&playing);
    }
}

#define V(x, y, z) ((wk_vector){{x, y, z}})

/* Where each particle dies, from the events of a scene that bears many. */
static spread deaths_of(const char *scene, const char *many, int fps, wk_vector centre, double *farthest)
{
    show playing = START(scene, many, text("fps=%d", fps));
    wick_effect *effect = NULL;
    wick_effect_options options = {.size = sizeof options, .events = true};
    SUCCEED(wick_effect_create(playing.scene, &options, &effect, &error));
    static wick_particle dead[20000];
    wick_system all = {.particles = dead};
    while (all.count < COUNT(dead)) {
        int64_t count = 0;
        SUCCEED(wick_effect_advance(effect, &error));
        const wick_event *events = wick_effect_events(effect, &count);
        for (int64_t index = 0; index < count && all.count < COUNT(dead); index++) {
            if (events[index].kind == WICK_DEATH) {
                memcpy(dead[all.count++].position, events[index].position, sizeof events->position);
                const double away = wk_length(wk_minus(wk_from_floats(events[index].position), centre));
                farthest[0] = fmin(farthest[0], away);
                farthest[1] = fmax(farthest[1], away);
            }
        }
    }
    wick_effect_destroy(effect);
    end_show(&playing);
    return spread_of(&all, false);
}

TEST(vegas_table_holds_at_any_frame_rate)
{
    EACH_FPS (fps) {
        double range[2] = {HUGE_VAL, 0};
        spread burn = deaths_of("vega-burn.yaml", "particles.burn.steady=20000", fps, V(0.0125, 0, 0.0625), range);
        assert_vector(burn.mean.v, 0.0125, 0, 0.0625, 3.5 * 0.056 / sqrt(20000));
        assert_near(range[1], 0.125, 1e-4);
        burn = deaths_of("vega-burn.yaml",
                         "particles.burn={steady: 20000, life: 0.5, gravity: [0, 0, 0.5], wind: [0.1, 0, 0]}", fps,
                         V(0, 0, 0), range);
        assert_vector(burn.mean.v, 0.0125, 0, 0.0625, 1e-6);
        range[0] = HUGE_VAL;
        const spread explosion =
            deaths_of("vega-explosion.yaml", "particles.explosion.count=20000", fps, V(1, 0, 1.6), range);
        assert_vector(explosion.mean.v, 1, 0, 1.6, 0.008);
        assert_near(range[0], 0.4515, 0.0016);
        assert_near(range[1], 0.5, 1e-4);
    }
}

TEST(drag_is_exact_and_stable)
{
    check_flight("speed: 10, drag: 2", V(0, 0, 5 * (1 - exp(-2))), V(0, 0, 10 * exp(-2)), 1e-4);
    check_flight("speed: 10, drag: {mean: 6, vary: 1e-9}, mass: 3", V(0, 0, 5 * (1 - exp(-2))), V(0, 0, 10 * exp(-2)),
                 1e-4);
    check_flight("gravity: [0, 0, -10], drag: 1, air_velocity: [3, 0, 0]", V(3 / exp(1), 0, -10 / exp(1)),
                 V(3 - 3 / exp(1), 0, 10 / exp(1) - 10), 1e-4);
    check_flight("speed: 10, drag: 1e6, mass: 1e-3, air_velocity: [3, 0, 0]", V(3, 0, 0), V(3, 0, 0), 1e-4);
}

TEST(keys_are_integrated_exactly_whatever_frames_they_fall_in)
{
    /* A triangle of area 1.5 with its centre at 0.3 s. */
    check_flight("gravity: {over_time: {0.1: [0, 0, 0], 0.11: [0, 0, 5.0847458], 0.69: [0, 0, 0]}}", V(0, 0, 1.05),
                 V(0, 0, 1.5), 1e-5);
    check_flight("wind: {over_life: {0: [0, 0, 0], 1: [12, 0, 0]}}", V(1, 0, 0), V(3, 0, 0), 1e-5);
    check_flight("velocity: {over_life: {0.013: [4, 0, 0], 0.113: [2, 0, 0]}}", V(2.252, 0, 0), V(2, 0, 0), 1e-5);
    check_flight("velocity: {over_time: {0: [0, 0, 0], 0.004: [0, 6, 0], 0.01: [0, 0, 0]}, loop: true}", V(0, 3, 0),
                 V(0, 0, 0), 1e-3);
    check_flight("velocity: {over_time: {0: [0, 0, 0], 0.5: [0, 6, 0]}, smooth: true}", V(0, 4.5, 0), V(0, 6, 0), 1e-4);
}

TEST(a_random_velocity_fills_the_unit_ball_and_a_spherical_one_its_surface)
{
    show ball = FLY(24, "count: 50000, random_velocity: 2");
    assert_vector(spread_of(system_of(&ball, 0), false).variance.v, 0.8, 0.8, 0.8, 0.015);
    end_show(&ball);
    show shell = FLY(24, "count: 50000, spherical_velocity: 3");
    assert_vector(spread_of(system_of(&shell, 0), true).variance.v, 3, 3, 3, 0.05);
    end_show(&shell);
}

TEST(attraction_holds_an_orbit_and_is_finite_at_its_centre)
{
    const char *launch = "position: [2, 0, 0], direction: [0, 1, 0], speed: 2, ";
    check_flight(text("%s forces: [{type: attract, strength: 8}]", launch), V(2 * cos(1), 2 * sin(1), 0),
                 V(-2 * sin(1), 2 * cos(1), 0), 2e-4);
    check_flight(
        text("%s forces: [{type: attract, strength: 4, falloff: 1, position: [0, 0, 7], axis: [0, 0, 3]}]", launch),
        V(2 * cos(1), 2 * sin(1), 0), V(-2 * sin(1), 2 * cos(1), 0), 2e-4);
    check_flight("position: [1, 0, 0], forces: [{type: attract, strength: 9, falloff: -1}]", V(cos(3), 0, 0),
                 V(-3 * sin(3), 0, 0), 1e-3);
    check_flight("forces: [{type: attract, strength: 1e9}]", V(0, 0, 0), V(0, 0, 0), 0);
}

TEST(a_vortex_turns_by_its_tightness_and_keeps_the_distance)
{
    const double turn = 40 / pow(2, 1.5);
    check_flight("position: [3, 0, 5], forces: [{type: vortex, position: [1, 0, 0], magnitude: 40, tightness: 1.5}]",
                 V(1 + 2 * cos(turn), 2 * sin(turn), 5), V(-2 * turn * sin(turn), 2 * turn * cos(turn), 0), 3e-3);
    check_flight("position: [0, 0.1, 0], forces: [{type: vortex, axis: [1, 0, 0], magnitude: 1, core: 0.5}]",
                 V(0, 0.1 * cos(2), 0.1 * sin(2)), V(0, -0.2 * sin(2), 0.2 * cos(2)), 1e-5);
}

TEST(a_charge_circles_a_magnetic_field_and_drifts_across_an_electric_one)
{
    const char *ion = "charge: 4, mass: 2, direction: [1, 0, 0], ";
    check_flight(text("%s speed: 3, forces: [{type: electromagnetic, magnetic: [0, 0, 50]}]", ion),
                 V(0.03 * sin(100), 0.03 * (cos(100) - 1), 0), V(3 * cos(100), -3 * sin(100), 0), 3e-4);
    check_flight(text("%s forces: [{type: electromagnetic, electric: [0, 3, 0]}]", ion), V(0, 3, 0), V(0, 6, 0), 1e-4);
    check_flight(text("%s speed: 3, forces: [{type: electromagnetic, electric: [0, 3, 0], magnetic: [0, 0, 1]}]", ion),
                 V(3, 0, 0), V(3, 0, 0), 1e-3);
}

TEST(a_flow_carries_and_the_wind_of_no_fire_drags)
{
    check_flight("speed: 1, forces: [{type: flow, velocity: [2, 0, 0]}]", V(2, 0, 1), V(2, 0, 1), 1e-4);
    show playing =
        PLAY("{duration: 1, fire: {wind: [3, 0, 0]}, particles: {p: {count: 1, life: 2, follow_fire: 1, mass: 50}}}");
    assert_vector(only_particle(&playing)->position, 3 / exp(1), 0, 0, 1e-4);
    end_show(&playing);
}

TEST(eddies_spread_by_twice_the_diffusivity)
{
    EACH_FPS (fps) {
        show playing = FLY(fps, "count: 20000, forces: [{type: eddy, diffusivity: 0.2}]");
        assert_vector(spread_of(system_of(&playing, 0), false).variance.v, 0.4, 0.4, 0.4, 0.014);
        end_show(&playing);
    }
}

/* Twenty draws in a ball of radius 10, each held for 0.05 s. */
TEST(a_random_force_scatters_alike_at_any_frame_rate)
{
    wick_particle first = {0};
    EACH_FPS (fps) {
        show playing = FLY(fps, "count: 20000, forces: [{type: random, strength: 10}]");
        const wick_system *system = system_of(&playing, 0);
        first = fps == 24 ? system->particles[0] : first;
        assert_vector(spread_of(system, true).variance.v, 1, 1, 1, 0.035);
        assert_vector(system->particles[0].velocity, first.velocity[0], first.velocity[1], first.velocity[2], 1e-4);
        end_show(&playing);
    }
}

TEST(curl_noise_has_its_strength_and_no_divergence)
{
    const char *noise = "forces: [{type: random, strength: 3, size: 0.5, pace: 0}], start: 0.99, ";
    show cloud = FLY(1, "%s count: 20000, shape: {type: box, size: 40}", noise);
    assert_near(wk_dot(spread_of(system_of(&cloud, 0), true).variance, V(1, 1, 1)), 0.03 * 0.03, 4e-5);
    end_show(&cloud);
    /* What goes into a ball comes out of it. */
    show shell = FLY(1, "%s count: 20000, shape: {type: sphere, radius: 0.3}, from: surface, spacing: regular", noise);
    double outflow = 0;
    double all = 0;
    EACH_PARTICLE (particle, system_of(&shell, 0)) {
        outflow += wk_dot(wk_from_floats(particle->position), wk_from_floats(particle->velocity));
        all += fabs(wk_dot(wk_from_floats(particle->position), wk_from_floats(particle->velocity)));
    }
    assert_near(outflow / all, 0, 0.003);
    end_show(&shell);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(vegas_table_holds_at_any_frame_rate),
        RUN(drag_is_exact_and_stable),
        RUN(keys_are_integrated_exactly_whatever_frames_they_fall_in),
        RUN(a_random_velocity_fills_the_unit_ball_and_a_spherical_one_its_surface),
        RUN(attraction_holds_an_orbit_and_is_finite_at_its_centre),
        RUN(a_vortex_turns_by_its_tightness_and_keeps_the_distance),
        RUN(a_charge_circles_a_magnetic_field_and_drifts_across_an_electric_one),
        RUN(a_flow_carries_and_the_wind_of_no_fire_drags),
        RUN(eddies_spread_by_twice_the_diffusivity),
        RUN(a_random_force_scatters_alike_at_any_frame_rate),
        RUN(curl_noise_has_its_strength_and_no_divergence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
