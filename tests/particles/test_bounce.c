#include "geometry/pose.h"
#include "scene/scene.h"
#include "support.h"

#define DROP(fps, solids, ...) \
    START(text("{fps: %d, solids: {%s}, particles: {p: {life: 99, gravity: [0, 0, -9.81], %s}}}", fps, solids, \
               text(__VA_ARGS__)))
#define GROUND "ground: {shape: {type: plane}}"

TEST(a_drop_bounces_to_the_square_of_its_restitution)
{
    static const char *const floors[] = {GROUND, "slab: {shape: {type: box, size: [9, 9, 2]}, position: [0, 0, -1]}",
                                         "sheet: {shape: {type: disc, radius: 9}}"};
    for (int index = 0; index < COUNT(floors); index++) {
        EACH_FPS (fps) {
            show playing = DROP(fps, floors[index],
                                "count: 1, position: [0, 0, 2], speed: 1, direction: [1, 0, 0], bounce: {restitution: "
                                "0.5, friction: 0.25}");
            advance(&playing, fps);
            const wick_particle *drop = only_particle(&playing);
            const double fall = sqrt(4 / 9.81);
            assert_near((double)drop->position[2] + pow((double)drop->velocity[2], 2) / (2 * 9.81), 0.5, 5e-4);
            assert_near(drop->velocity[2], 9.81 * (1.5 * fall - 1), 2e-3);
            assert_near(drop->position[0], fall + 0.75 * (1 - fall), 1e-3);
            end_show(&playing);
        }
    }
}

TEST(no_drop_passes_a_thin_slab)
{
    static const char *const slabs[] = {
        "{type: box, size: [400, 400, 0.01]}", "{type: rectangle, size: 400}",
        "{type: polygon, points: [[-200, -200], [200, -200], [200, 200], [0, 100], [-200, 200]]}"};
    for (int index = 0; index < COUNT(slabs); index++) {
        show playing = DROP(24, text("slab: {shape: %s}", slabs[index]),
                            "count: 10000, shape: {type: box, size: 2}, position: [0, 0, 3], speed: -50, spread: 20, "
                            "bounce: {restitution: 0.1}");
        for (int frame = 0; frame < 48; frame++) {
            advance(&playing, 1);
            assert_between(spread_of(system_of(&playing, 0), false).box.low.v[2], index == 0 ? 0.005 : 1e-9, 9);
        }
        end_show(&playing);
    }
}

TEST(slow_particles_come_to_rest_and_stay)
{
    static const char *const beds[] = {
        GROUND, "ground: {shape: {type: plane}, rotation: [10, 0, 0]}",
        "a: {shape: {type: plane}, rotation: [50, 0, 0]}, b: {shape: {type: plane}, rotation: [-50, 0, 0]}",
        "slab: {shape: {type: cylinder, radius: 30, height: 1}, position: [0, 0, -1]}"};
    for (int index = 0; index < COUNT(beds); index++) {
        EACH_FPS (fps) {
            show playing = DROP(fps, beds[index],
                                "count: 50, position: [0, 0, 1], speed: 1, spread: 180, drag: 0.1, bounce: "
                                "{restitution: 0.6, friction: 0.4}");
            advance(&playing, 5 * fps);
            const spread before = spread_of(system_of(&playing, 0), false);
            advance(&playing, fps + 1);
            const wk_box speeds = spread_of(system_of(&playing, 0), true).box;
            assert_vector(spread_of(system_of(&playing, 0), false).mean.v, before.mean.v[0], before.mean.v[1],
                          before.mean.v[2], 1e-6);
            assert_near(wk_length(speeds.low) + wk_length(speeds.high), 0, 0);
            end_show(&playing);
        }
    }
}

TEST(a_particle_slides_down_a_slope_by_coulombs_law)
{
    EACH_FPS (fps) {
        show playing =
            DROP(fps, "slope: {shape: {type: plane}, rotation: [0, 30, 0]}", "count: 1, bounce: {friction: 0.2}");
        advance(&playing, fps);
        const double slid = 9.81 / 2 * (0.5 - 0.2 * sqrt(0.75));
        assert_vector(only_particle(&playing)->position, slid * sqrt(0.75), 0, -slid / 2, 2e-3);
        end_show(&playing);
    }
}

TEST(a_moving_solid_strikes_with_its_own_velocity)
{
    EACH_FPS (fps) {
        show playing = DROP(fps,
                            "bat: {shape: {type: box, size: [0.01, 1, 1]}, position: {over_time: {0: [-5.005, 0, 0], "
                            "1: [14.995, 0, 0]}}}",
                            "count: 1, bounce: {restitution: 0.5}, wind: [0, 0, 9.81]");
        advance(&playing, fps / 2);
        assert_vector(only_particle(&playing)->position, 7.5, 0, 0, 2e-3);
        assert_vector(only_particle(&playing)->velocity, 30, 0, 0, 2e-3);
        end_show(&playing);
    }
}

TEST(a_perfect_bounce_keeps_its_energy_and_never_enters_any_shape)
{
    static const char *const shapes[] = {
        "{type: sphere, radius: 1}", "{type: box, size: 1.5}", "{type: cylinder, radius: 0.7, height: 2}",
        "{type: cone, radius: 1, height: 2}", "{type: torus, radius: 1, thickness: 0.4}"};
    uint32_t seed = 7;
    for (int index = 0; index < COUNT(shapes); index++) {
        const char *solid =
            text("s: {shape: %s, rotation: [%g, %g, 0]}", shapes[index], draw(&seed, 0, 180), draw(&seed, 0, 180));
        show playing =
            DROP(24, solid, "count: 2000, position: [0, 0, 4], speed: -20, spread: 25, bounce: {restitution: 1}");
        const wk_moment moment = {0};
        const wk_shape shape = wk_pose(playing.scene->solids.items, &moment, (wk_vector){{0}});
        int turned = 0;
        for (int frame = 0; frame < 12; frame++) {
            advance(&playing, 1);
            turned = 0;
            EACH_PARTICLE (particle, system_of(&playing, 0)) {
                assert_between(shape_distance(&shape, splat3(particle->position)), 0, 99);
                assert_near(pow(wk_length(wk_from_floats(particle->velocity)), 2) / 2 +
                                9.81 * (double)particle->position[2],
                            200 + 9.81 * 4, 0.02);
                turned += particle->velocity[2] > -20 ? 1 : 0;
            }
        }
        assert_in_range(turned, 150, 1500);
        end_show(&playing);
    }
}

TEST(a_ring_lets_through_only_what_falls_in_its_hole)
{
    show playing = DROP(24, "ring: {shape: {type: ring, radius: 1, thickness: 1}}",
                        "count: 5000, shape: {type: disc, radius: 1}, position: [-3, 0, 3], speed: 70, direction: [1, "
                        "0, -1], wind: [0, 0, 9.81], die_when: [hit]");
    advance(&playing, 6);
    assert_near(system_of(&playing, 0)->count, 1250, 100);
    end_show(&playing);
}

TEST(a_flow_or_an_eddy_carries_nothing_through_a_wall)
{
    show playing = DROP(24, GROUND,
                        "count: 2000, position: [0, 0, 0.1], bounce: {}, velocity: [0, 0, -1], forces: [{type: flow, "
                        "velocity: [0, 0, -1]}, {type: eddy, diffusivity: 1}]");
    advance(&playing, 24);
    assert_between(spread_of(system_of(&playing, 0), false).box.low.v[2], 0, 0.01);
    end_show(&playing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(a_drop_bounces_to_the_square_of_its_restitution),
        RUN(no_drop_passes_a_thin_slab),
        RUN(slow_particles_come_to_rest_and_stay),
        RUN(a_particle_slides_down_a_slope_by_coulombs_law),
        RUN(a_moving_solid_strikes_with_its_own_velocity),
        RUN(a_perfect_bounce_keeps_its_energy_and_never_enters_any_shape),
        RUN(a_ring_lets_through_only_what_falls_in_its_hole),
        RUN(a_flow_or_an_eddy_carries_nothing_through_a_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
