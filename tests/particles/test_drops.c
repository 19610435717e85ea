/* Particles that cling, and those that are led by a curve, drag or a mask. */
#include "support.h"

#define WALL "solids: {wall: {shape: {type: box, size: [1, 9, 4]}, position: [1.5, 0, 0]}}"

TEST(a_drop_stays_where_it_hits_or_runs_down_at_its_speed)
{
    for (int runs = 0; runs < 2; runs++) {
        show playing = PLAY(text("{duration: 1, " WALL ", particles: {p: {count: 1, life: 9, speed: 1000, direction: "
                                 "[1, 0, 0], size: 0, gravity: [0, 0, -9.81], bounce: {stick: true, run: %g}}}}",
                                 0.25 * runs));
        assert_vector(only_particle(&playing)->position, 1, 0, -0.25 * runs, 0.015);
        end_show(&playing);
    }
}

TEST(a_drop_hangs_from_a_ceiling_and_rides_on_what_it_clings_to)
{
    show playing = PLAY("{duration: 1, solids: {lid: {shape: {type: box, size: [9, 9, 1]}, position: {over_time: {0: "
                        "[0, 0, 1.5], 1: [2, 0, 1.5]}}}}, particles: {p: {count: 1, life: 9, speed: 1000, size: 0, "
                        "gravity: [0, 0, -9.81], bounce: {stick: true}}}}");
    assert_vector(only_particle(&playing)->position, 2, 0, 1, 0.03);
    end_show(&playing);
}

TEST(a_curve_draws_a_particle_in_and_leads_it_along)
{
    show playing =
        PLAY("{duration: 1, particles: {p: {count: 1, life: 9, position: [0, 0.1, 0], forces: [{type: curve, "
             "points: [[-1, 0, 0], [9, 0, 0]], speed: 2, suction: 1, coupling: 1000}]}}}");
    assert_vector(only_particle(&playing)->position, 2, 0.1 / exp(1), 0, 0.01);
    end_show(&playing);
}

TEST(particles_are_born_evenly_along_a_curve)
{
    show playing = PLAY("{duration: 0.04, particles: {p: {count: 20000, shape: {type: curve, thickness: 0.001, points: "
                        "[[0, 0, 0], [0.5, 0, 0], [3, 0, 0]]}}}}");
    const spread found = spread_of(system_of(&playing, 0), false);
    assert_vector(found.mean.v, 1.5, 0, 0, 0.02);
    assert_near(found.variance.v[0], 0.75, 0.02);
    end_show(&playing);
}

TEST(drag_acts_only_within_its_mask)
{
    for (int inside = 0; inside < 2; inside++) {
        show playing = PLAY(text("{duration: 1, particles: {p: {count: 1, life: 9, speed: 1, forces: [{type: drag, "
                                 "coupling: 2, mask: {shape: {type: sphere, radius: 2}, position: [%d, 0, 0]}}]}}}",
                                 inside ? 0 : 3));
        assert_near(only_particle(&playing)->velocity[2], inside ? exp(-2) : 1, 1e-3);
        end_show(&playing);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(a_drop_stays_where_it_hits_or_runs_down_at_its_speed),
        RUN(a_drop_hangs_from_a_ceiling_and_rides_on_what_it_clings_to),
        RUN(a_curve_draws_a_particle_in_and_leads_it_along),
        RUN(particles_are_born_evenly_along_a_curve),
        RUN(drag_acts_only_within_its_mask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
