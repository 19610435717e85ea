/* Where particles are born, and which way they leave. */
#include "support.h"

#define MANY 100000
#define BURST(...) PLAY(text("{duration: 1, fps: 1, particles: {p: {life: 9, %s}}}", text(__VA_ARGS__)))

/* The corner of a unit cube, and an L of three unit squares. */
#define TETRAHEDRON \
    "{type: mesh, vertices: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], triangles: [[0, 2, 1], [0, 1, 3], [0, 3, " \
    "2], [1, 2, 3]]}"
#define ELL "{type: polygon, points: [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]}"

/* The mean z, and the means of x^2 and z^2. */
static const struct {
    const char *shape, *from;
    double z, xx, zz;
} moments_of_shapes[] = {
    {"{type: line, length: 2}", "volume", 0, 0, 1 / 3.0},
    {"{type: disc, radius: 2}", "volume", 0, 1, 0},
    {"{type: ring, radius: 1.5, thickness: 1}", "surface", 0, 1.25, 0},
    {"{type: rectangle, size: [6, 1]}", "volume", 0, 3, 0},
    {ELL, "volume", 0, 1, 0},
    {"{type: sphere, radius: 1}", "volume", 0, 0.2, 0.2},
    {"{type: sphere, radius: 1}", "surface", 0, 1 / 3.0, 1 / 3.0},
    {"{type: box, size: [2, 4, 6]}", "volume", 0, 1 / 3.0, 3},
    {"{type: box, size: [2, 4, 6]}", "surface", 0, 92 / 132.0, 45 / 11.0},
    {"{type: torus, radius: 2, thickness: 2}", "volume", 0, 2.375, 0.25},
    {"{type: torus, radius: 2, thickness: 2}", "surface", 0, 2.75, 0.5},
    {"{type: cylinder, radius: 1, height: 2}", "volume", 0, 0.25, 1 / 3.0},
    {"{type: cylinder, radius: 1, height: 2}", "surface", 0, 5 / 12.0, 5 / 9.0},
    {"{type: cone, radius: 3, height: 4}", "volume", -1, 1.35, 1.6},
    {"{type: cone, radius: 3, height: 4}", "surface", -7 / 6.0, 2.25, 7 / 3.0},
    {TETRAHEDRON, "volume", 0.25, 0.1, 0.1},
    {TETRAHEDRON, "surface", 0.26289, 0.13145, 0.13145},
    {"{type: mesh, vertices: [[0, 0, 0], [1, 0, 0], [0, 0, 1]], triangles: [[0, 1, 2]]}", "volume", 1 / 3.0, 1 / 6.0,
     1 / 6.0},
    {"{type: box, size: 2}, scale: [1, 2, 3]", "surface", 0, 92 / 132.0, 45 / 11.0},
};

TEST(each_shape_is_filled_evenly_at_random_and_by_a_lattice)
{
    for (int index = 0; index < 2 * COUNT(moments_of_shapes); index++) {
        const bool regular = index % 2 == 1;
        if (regular && index / 2 == COUNT(moments_of_shapes) - 1) {
            continue;
        }
        show playing = BURST("count: %d, shape: %s, from: %s, spacing: %s", MANY, moments_of_shapes[index / 2].shape,
                             moments_of_shapes[index / 2].from, regular ? "regular" : "random");
        const spread found = spread_of(system_of(&playing, 0), false);
        const double xx = moments_of_shapes[index / 2].xx;
        const double zz = moments_of_shapes[index / 2].zz;
        assert_near(found.mean.v[2], moments_of_shapes[index / 2].z, 0.01 * sqrt(zz) + 1e-6);
        assert_near(found.variance.v[0] + pow(found.mean.v[0], 2), xx, 0.015 * xx + 1e-6);
        assert_near(found.variance.v[2] + pow(found.mean.v[2], 2), zz, 0.015 * zz + 1e-6);
        end_show(&playing);
    }
}

TEST(a_ball_crowds_neither_its_centre_nor_its_poles)
{
    show playing = BURST("count: %d, shape: {type: sphere, radius: 1}", MANY);
    int inner = 0;
    int bins[3][10] = {0};
    EACH_PARTICLE (particle, system_of(&playing, 0)) {
        const double radius = wk_length(wk_from_floats(particle->position));
        inner += radius < 0.5 ? 1 : 0;
        for (int axis = 0; axis < 3; axis++) {
            bins[axis][(int)wk_clamp(5 + 5 * (double)particle->position[axis] / radius, 0, 9)]++;
        }
    }
    assert_near(inner, MANY / 8.0, 400);
    for (int bin = 0; bin < 30; bin++) {
        const int found = bins[bin / 10][bin % 10];
        assert_near(found, MANY / 10.0, 350);
    }
    end_show(&playing);
}

TEST(regular_places_keep_their_distance)
{
    static const struct {
        const char *shape;
        double least;
    } cases[] = {{"{type: line, length: 216}", 0.999}, {"{type: rectangle, size: [18, 12]}", 0.999},
                 {"{type: box, size: 6}", 0.999},      {"{type: ring, radius: 34.4, thickness: 0}", 0.999},
                 {"{type: disc, radius: 8.3}", 0.7},   {"{type: sphere, radius: 4.15}, from: surface", 0.7}};
    for (int index = 0; index < COUNT(cases); index++) {
        show playing = BURST("count: 216, spacing: regular, shape: %s", cases[index].shape);
        const wick_system *system = system_of(&playing, 0);
        EACH_PARTICLE (one, system) {
            for (const wick_particle *other = system->particles; other < one; other++) {
                assert_between(wk_length(wk_minus(wk_from_floats(one->position), wk_from_floats(other->position))),
                               cases[index].least, 300);
            }
        }
        end_show(&playing);
    }
}

TEST(births_take_turns_among_their_sites)
{
    show playing = BURST("rate: 40, sites: 4, spacing: regular, shape: {type: line, length: 4}");
    EACH_PARTICLE (particle, system_of(&playing, 0)) {
        assert_near(particle->position[2], (double)(particle->id % 4) - 1.5, 1e-6);
    }
    end_show(&playing);
}

/* The variances are those of a normal distribution that is cut off at three deviations. */
TEST(gaussian_spacing_has_the_rim_at_three_deviations)
{
    show box = BURST("count: %d, spacing: gaussian, shape: {type: box, size: [6, 12, 6]}", MANY);
    assert_vector(spread_of(system_of(&box, 0), false).variance.v, 0.9733, 4 * 0.9733, 0.9733, 0.05);
    assert_between(spread_of(system_of(&box, 0), false).box.high.v[0], 2.9, 3);
    end_show(&box);
    show disc = BURST("count: %d, spacing: gaussian, shape: {type: disc, radius: 3}", MANY);
    assert_vector(spread_of(system_of(&disc, 0), false).variance.v, 0.9494, 0.9494, 0, 0.015);
    end_show(&disc);
}

TEST(a_spread_is_even_over_its_cap_about_the_turned_direction)
{
    static const double angles[] = {5, 60, 180};
    for (int index = 0; index < COUNT(angles); index++) {
        show playing =
            BURST("count: %d, speed: 1, spread: %g, direction: [0, 5, 0], rotation: [0, 0, -90]", MANY, angles[index]);
        const spread found = spread_of(system_of(&playing, 0), true);
        const double drop = 1 - cos(angles[index] * WK_PI / 180);
        assert_near(found.box.low.v[0], 1 - drop, 1e-3 * drop);
        assert_near(found.mean.v[0], 1 - drop / 2, 0.004 * drop);
        assert_near(found.variance.v[0], drop * drop / 12, 0.002 * drop * drop);
        assert_near(found.variance.v[1] / found.variance.v[2], 1, 0.02);
        end_show(&playing);
    }
}

/* By Gauss's theorem, the mean of position times normal over a surface is three volumes over the area. */
TEST(outward_is_the_normal_of_the_surface)
{
    static const struct {
        const char *shape;
        double mean;
    } cases[] = {{"{type: sphere, radius: 2}", 2},
                 {"{type: box, size: [2, 4, 6]}", 144 / 88.0},
                 {"{type: torus, radius: 2, thickness: 2}", 1.5},
                 {"{type: cylinder, radius: 1, height: 2}", 1},
                 {"{type: cone, radius: 3, height: 4}", 1.5},
                 {"{type: sphere, radius: 1}, scale: [1, 1, 2]", 1.17014},
                 {TETRAHEDRON, 0.21132}};
    for (int index = 0; index < COUNT(cases); index++) {
        show playing =
            BURST("count: %d, from: surface, direction: outward, speed: 1, shape: %s", MANY, cases[index].shape);
        double mean = -1;
        EACH_PARTICLE (particle, system_of(&playing, 0)) {
            mean += wk_dot(wk_from_floats(particle->position), wk_from_floats(particle->velocity)) / MANY;
        }
        assert_near(mean, cases[index].mean, 0.015 * cases[index].mean);
        end_show(&playing);
    }
}

TEST(a_velocity_profile_scales_the_rise_by_the_place_of_birth)
{
    for (int gaussian = 0; gaussian < 2; gaussian++) {
        show playing =
            BURST("count: 500, shape: {type: disc, radius: 2}, speed: 1, velocity: [0, 0, 2], velocity_profile: %s",
                  gaussian != 0 ? "gaussian" : "spherical");
        EACH_PARTICLE (particle, system_of(&playing, 0)) {
            const double out = (pow((double)particle->position[0], 2) + pow((double)particle->position[1], 2)) / 4;
            assert_near(particle->position[2], 3 * (gaussian != 0 ? exp(-4.5 * out) : sqrt(1 - out)), 1e-3);
        }
        end_show(&playing);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(each_shape_is_filled_evenly_at_random_and_by_a_lattice),
        RUN(a_ball_crowds_neither_its_centre_nor_its_poles),
        RUN(regular_places_keep_their_distance),
        RUN(births_take_turns_among_their_sites),
        RUN(gaussian_spacing_has_the_rim_at_three_deviations),
        RUN(a_spread_is_even_over_its_cap_about_the_turned_direction),
        RUN(outward_is_the_normal_of_the_surface),
        RUN(a_velocity_profile_scales_the_rise_by_the_place_of_birth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
