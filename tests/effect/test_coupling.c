/* Between the particles and the fire, and placed forces on the gas. */
#include "support.h"

#define STILL \
    "combustion: paper, voxel_size: 0.05, floor: false, buoyancy: 0, turbulence: 0, vorticity: 0, soot_decay: 0, " \
    "dissipation: 0, " \
    "cooling: 0"
#define PUFF "shape: {type: sphere, radius: 0.2}, fuel: {}, noise: 0, temperature: 0"

TEST(embers_are_born_in_proportion_to_the_grid)
{
    show playing =
        PLAY("{duration: 0.25, fire: {" STILL ", sources: {a: {" PUFF ", soot: 1, position: [-1, 0, 0]}, b: {" PUFF
             ", soot: 3, position: [1, 0, 0]}}}, particles: {p: {parent: {fire: soot}, rate: 80000}}}");
    const wick_system *embers = system_of(&playing, 0);
    assert_int_equal(embers->count, 20000);
    assert_vector(spread_of(embers, false).mean.v, 0.5, 0, 0, 0.02);
    assert_near(spread_of(embers, false).variance.v[1], 0.04 / 5, 8e-4);
    end_show(&playing);
}

TEST(sparks_rise_with_the_flames_and_stop_with_them)
{
    show playing = START("fire-and-sparks.yaml", "fire.voxel_size=0.04", "fire.sources.logs.stop=1");
    advance(&playing, 24);
    assert_int_equal(system_of(&playing, 0)->count, 200);
    assert_between(spread_of(system_of(&playing, 0), true).mean.v[2], 0.5, 4);
    advance(&playing, 96);
    assert_int_equal(system_of(&playing, 0)->count, 0);
    end_show(&playing);
}

TEST(a_particle_that_follows_the_fire_takes_on_its_flow)
{
    show playing = PLAY("{duration: 0.25, fire: {" STILL
                        ", sources: {jet: {shape: {type: box, size: [2, 0.5, 0.5]}, fuel: {}, soot: 1, noise: 0,"
                        " temperature: 0, velocity: [1, 0, 0]}}}, particles: {p: {count: 1, follow_fire: 1000}}}");
    const wick_particle particle = *only_particle(&playing);
    const double flow = value_at(volume_of(&playing), "vel", (double)particle.position[0], 0.01, 0.01, 0);
    assert_between(flow, 0.7, 1.1);
    assert_vector(particle.velocity, flow, 0, 0, 0.02);
    end_show(&playing);
}

TEST(fast_debris_leaves_an_unbroken_trail_of_its_own_width)
{
    show playing = PLAY("{duration: 0.25, export: {grids: [soot, temperature]}, fire: {" STILL
                        "}, particles: {p: {count: 1, size: 0.4, speed: 40,"
                        " direction: [1, 0, 0], gravity: [0, 0, -80], feeds_fire: {soot: 2, heat: 207}}}}");
    const wick_volume *volume = volume_of(&playing);
    for (int step = 0; step < 250; step++) {
        const double time = step * 0.001;
        assert_near(value_at(volume, "soot", 40 * time, 0, -40 * time * time, 0), 2, 0.01);
        assert_near(value_at(volume, "temperature", 40 * time, 0, -40 * time * time, 0), 0.5, 0.005);
    }
    assert_near(moments_of(volume, "soot").total, 2 * WK_PI * 0.04 * (10.402 + 0.4 * 2 / 3), 0.05);
    end_show(&playing);
}

TEST(debris_with_fuel_is_a_whole_fire)
{
    show playing = PLAY("{duration: 0.25, particles: {p: {count: 1, position: [0, 0, 1], speed: 2, size: 0.1, "
                        "feeds_fire: {fuel: 1}}}}");
    assert_between(moments_of(volume_of(&playing), "temperature").peak, 1.1, 3);
    end_show(&playing);
}

static moments forced_smoke(const char *force, const char *source)
{
    show playing = PLAY(
        text("{duration: 0.5, export: {grids: [soot]}, fire: {" STILL
             ", margin: 8, forces: [%s], sources: {a: {fuel: {}, noise: 0, temperature: 0, soot: 1, stop: 0, %s}}}}",
             force, source));
    const moments found = moments_of(volume_of(&playing), "soot");
    end_show(&playing);
    return found;
}

/* A ball must push half its own mass of air aside, so it gains two thirds of what a force gives. */
TEST(placed_forces_move_the_gas)
{
    const char *ball = "shape: {type: sphere, radius: 0.3}";
    const moments drawn = forced_smoke("{type: attract, position: [100, 0, 0], falloff: 0, strength: 1}", ball);
    assert_vector(drawn.mean.v, 0.125 * 2 / 3, 0, 0, 0.012);
    const moments blown = forced_smoke("{type: flow, velocity: [0, 0.4, 0], coupling: 3}", ball);
    assert_vector(blown.mean.v, 0, 0.2 / exp(1), 0, 0.012);
    const moments turned = forced_smoke("{type: vortex, magnitude: 1, tightness: 0, coupling: 1000}",
                                        "shape: {type: sphere, radius: 0.3}, position: [1, 0, 0]");
    assert_near(atan2(turned.mean.v[1], turned.mean.v[0]), 0.45, 0.05);
    const moments stirred = forced_smoke("{type: random, strength: 10, size: 0.3}", ball);
    assert_true(wk_dot(stirred.variance, (wk_vector){{1, 1, 1}}) > 1.5 * 0.6 * 0.09);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(embers_are_born_in_proportion_to_the_grid),
        RUN(sparks_rise_with_the_flames_and_stop_with_them),
        RUN(a_particle_that_follows_the_fire_takes_on_its_flow),
        RUN(fast_debris_leaves_an_unbroken_trail_of_its_own_width),
        RUN(debris_with_fuel_is_a_whole_fire),
        RUN(placed_forces_move_the_gas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
