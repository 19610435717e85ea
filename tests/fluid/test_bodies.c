/* Sources and solids. */
#include "support.h"

#include <stdio.h>
#include <string.h>

#define PUFF "fire.sources.puff."

TEST(sources_fill_the_volume_of_their_shape_however_they_are_turned_and_stretched)
{
    static const struct {
        const char *shape;
        double volume;
    } cases[] = {
        {"{type: sphere, radius: 0.3}", 4 * WK_PI * 0.027 / 3},
        {"{type: box, size: [0.4, 0.5, 0.6]}", 0.12},
        {"{type: cylinder, radius: 0.25, height: 0.5}", WK_PI * 0.0625 * 0.5},
        {"{type: cone, radius: 0.35, height: 0.6}", WK_PI * 0.1225 * 0.2},
        {"{type: torus, radius: 0.3, thickness: 0.24}", 2 * WK_PI * WK_PI * 0.3 * 0.0144},
    };
    uint32_t seed = 5;
    for (int index = 0; index < 3 * COUNT(cases); index++) {
        double scale[3];
        double turn[3];
        for (int axis = 0; axis < 3; axis++) {
            scale[axis] = draw(&seed, 0.7, 1.6);
            turn[axis] = draw(&seed, -180, 180);
        }
        show playing = PLAY("calm.yaml", text(PUFF "shape=%s", cases[index / 3].shape),
                            text(PUFF "scale=[%g, %g, %g]", scale[0], scale[1], scale[2]),
                            text(PUFF "rotation=[%g, %g, %g]", turn[0], turn[1], turn[2]));
        double expected = cases[index / 3].volume * scale[0] * scale[1] * scale[2];
        assert_near(moments_of(volume_of(&playing), "soot").total / expected, 1, 0.015);
        end_show(&playing);
    }
}

TEST(flat_sources_cover_their_area_two_voxels_deep)
{
    static const struct {
        const char *shape;
        double area, outline;
    } cases[] = {
        {"{type: disc, radius: 0.6}", WK_PI * 0.36, WK_PI * 1.2},
        {"{type: ring, radius: 0.6, thickness: 0.3}", WK_PI * 0.36, WK_PI * 2.4},
        {"{type: rectangle, size: [1, 0.5]}", 0.5, 3},
        {"{type: polygon, points: [[0, 0], [1, 0], [1, 0.5], [0.5, 0.5], [0.5, 1], [0, 1]]}", 0.75, 4},
        {"{type: line, length: 2}", 0, 4},
    };
    for (int index = 0; index < COUNT(cases); index++) {
        show playing = PLAY("calm.yaml", text(PUFF "shape=%s", cases[index].shape), PUFF "rotation=[20, 30, 40]");
        double expected = cases[index].area * 0.05 + cases[index].outline * WK_PI * 0.025 * 0.025 / 2;
        assert_near(moments_of(volume_of(&playing), "soot").total / expected, 1, index < 4 ? 0.02 : 0.12);
        end_show(&playing);
    }
    show point = PLAY("calm.yaml", PUFF "shape={type: point}");
    assert_between(moments_of(volume_of(&point), "soot").peak, 0.5, 1);
    end_show(&point);
}

TEST(rotation_is_about_x_then_y_then_z_and_passes_to_what_rides_on_a_solid)
{
    show playing = PLAY("calm.yaml", "solids.cart={shape: {type: point}, position: [5, 0, 0], rotation: [90, 90, 90]}",
                        PUFF "attach_to=cart", PUFF "position=[1, 2, 3]");
    assert_near(wk_length(wk_minus(moments_of(volume_of(&playing), "soot").mean, (wk_vector){{8, 2, -1}})), 0, 1e-3);
    end_show(&playing);
}

TEST(noise_eats_a_source_down_to_its_depth)
{
    show playing = PLAY("calm.yaml", PUFF "shape={type: box}", PUFF "noise=0.6", PUFF "noise_size=0.1");
    const wick_volume *volume = volume_of(&playing);
    double least = 1;
    EACH_VOXEL (voxel, volume) {
        double soot = (double)values_of(volume, "soot")[voxel];
        least = wk_length(centre_of(volume, voxel)) < 0.45 ? fmin(least, soot) : least;
    }
    assert_near(least, 0.4, 1e-3);
    assert_near(moments_of(volume, "soot").peak, 1, 1e-3);
    assert_near(moments_of(volume, "soot").total, 0.7, 0.03);
    end_show(&playing);
}

TEST(a_fast_source_leaves_an_unbroken_trail)
{
    show playing = PLAY("calm.yaml", "duration=0.12", "fire.substeps=1", PUFF "shape.radius=0.05", PUFF "stop=9",
                        PUFF "position={over_time: {0: [0, 0, 0], 0.12: [3, 0, 0]}}");
    const wick_volume *volume = volume_of(&playing);
    for (int voxel = 0; voxel < 120; voxel++) {
        assert_between(value_at(volume, "soot", 0.025 * (voxel + 0.5), 0, 0, 0), 0.99, 1);
    }
    end_show(&playing);
}

static const char *wall(int axis, int side, double thickness)
{
    double size[3] = {0.6, 0.6, 0.6};
    double at[3] = {0};
    size[axis] = thickness;
    at[axis] = 0.29 * side;
    return text("{shape: {type: box, size: [%g, %g, %g]}, position: [%g, %g, %g], attach_to: frame}", size[0], size[1],
                size[2], at[0], at[1], at[2]);
}

/* A burning, expanding, stirred gas inside six walls. Returns the share of the soot that is outside them. */
static double share_that_escapes(double thickness, const char *rotation)
{
    const char *solids =
        text("solids={frame: {shape: {type: point}, rotation: %s}, a: %s, b: %s, c: %s, d: %s, e: %s, f: %s}", rotation,
             wall(0, -1, thickness), wall(0, 1, thickness), wall(1, -1, thickness), wall(1, 1, thickness),
             wall(2, -1, thickness), wall(2, 1, thickness));
    show playing =
        PLAY("calm.yaml", solids, "duration=1", "fire.substeps=2", "fire.buoyancy=1", "fire.turbulence=40",
             "fire.vorticity=4", "fire.diffusion=0.001", "fire.expansion=1", "fire.cooling=50000", "fire.fuels.gas={}",
             PUFF "fuel={gas: 0.3}", PUFF "temperature=1200", PUFF "stop=9", PUFF "shape.radius=0.1",
             "fire.sparse=false", "fire.bounds={min: [-0.6, -0.6, -0.6], max: [0.6, 0.6, 0.6]}");
    assert_between(wick_effect_stats(playing.effect)->divergence, 0, 0.01);
    const wick_volume *volume = volume_of(&playing);
    double tilt = rotation[1] == '0' ? 0 : 30 * WK_PI / 180;
    double outside = 0;
    EACH_VOXEL (voxel, volume) {
        wk_vector at = centre_of(volume, voxel);
        for (int axis = 1; axis >= 0; axis--) {
            int a = (axis + 1) % 3;
            int b = (axis + 2) % 3;
            wk_vector from = at;
            at.v[a] = from.v[a] * cos(tilt) + from.v[b] * sin(tilt);
            at.v[b] = from.v[b] * cos(tilt) - from.v[a] * sin(tilt);
        }
        bool out = fmax(fabs(at.v[0]), fmax(fabs(at.v[1]), fabs(at.v[2]))) > 0.29;
        outside += out ? (double)values_of(volume, "soot")[voxel] * pow(0.025, 3) : 0;
    }
    double total = moments_of(volume, "soot").total;
    assert_between(total, 0.02, 10);
    end_show(&playing);
    return outside / total;
}

TEST(gas_does_not_pass_through_thin_walls)
{
    assert_between(share_that_escapes(0.025, "[0, 0, 0]"), 0, 1e-6);
    assert_between(share_that_escapes(0.0125, "[0, 0, 0]"), 0, 1e-6);
    assert_between(share_that_escapes(0.0125, "[30, 30, 0]"), 0, 1e-6);
}

TEST(a_moving_ball_pushes_the_gas_as_potential_flow_does)
{
    show playing =
        PLAY("calm.yaml", "fire.substeps=1", "fire.pressure_tolerance=0.001", PUFF "shape.radius=0.9",
             "solids.ball={shape: {type: sphere, radius: 0.2}, position: {over_time: {0: [0, 0, 0], 1: [0.1, 0, 0]}}}");
    const wick_volume *volume = volume_of(&playing);
    double falloff = pow(0.2 / 0.3125, 3);
    assert_near(value_at(volume, "vel", 0.31, 0, 0, 0), 0.1 * falloff, 0.005); /* the stepped ball is a little larger */
    assert_near(value_at(volume, "vel", 0, 0.31, 0, 0), -0.05 * falloff, 0.002);
    assert_near(value_at(volume, "soot", 0, 0, 0, 0), 0, 0);
    end_show(&playing);
}

TEST(moving_solids_of_every_shape_push_the_gas_ahead_of_them)
{
    const char *const shapes[] = {"point",    "line",  "disc",      "sphere",
                                  "ring",     "torus", "rectangle", "box",
                                  "cylinder", "cone",  "plane",     "polygon, points: [[-1, -1], [1, -1], [0, 1]]"};
    for (int index = 0; index < COUNT(shapes); index++) {
        show playing = PLAY(
            "calm.yaml", PUFF "shape.radius=0.4",
            text("solids.pusher={shape: {type: %s}, scale: 0.3, position: {over_time: {0: [0, 0, 0], 1: [0, 0, 1]}}}",
                 shapes[index]));
        const wick_volume *volume = volume_of(&playing);
        double fastest = 0;
        EACH_VOXEL (voxel, volume) {
            fastest = fmax(fastest, (double)values_of(volume, "vel")[3 * voxel + 2]);
        }
        assert_between(fastest, 0.2, 1.5);
        end_show(&playing);
    }
}

#define SOOT "shape: {type: sphere, radius: 0.15}, fuel: {}, soot: 1, temperature: 0, noise: 0"

TEST(a_source_that_sweeps_kilometres_leaves_its_trail_in_the_bounds)
{
    show playing = PLAY("calm.yaml", "fire.voxel_size=0.05", "fire.bounds={min: [-1, -1, -1], max: [1, 1, 1]}",
                        "fire.sources={a: {" SOOT ", position: {over_time: {0: [-2500, 0, 0], 0.04: [2500, 0, 0]}}}}");
    assert_near(moments_of(volume_of(&playing), "soot").total / (2 * WK_PI * 0.15 * 0.15), 1, 0.1);
    end_show(&playing);
}

TEST(each_of_many_sources_gives_what_it_gives_alone)
{
    enum { SIDE = 18 };
    static char sources[SIDE * SIDE * 160] = "fire.sources={";
    for (int index = 0; index < SIDE * SIDE; index++) {
        const size_t length = strlen(sources);
        snprintf(sources + length, sizeof sources - length, "a%d: {" SOOT ", position: [%d, %d, 0]}%s", index,
                 index % SIDE, index / SIDE, index + 1 < SIDE * SIDE ? ", " : "}");
    }
    show one = PLAY("calm.yaml", "fire.voxel_size=0.125", "fire.sources={a: {" SOOT "}}");
    show many = PLAY("calm.yaml", "fire.voxel_size=0.125", sources);
    const double alone = moments_of(volume_of(&one), "soot").total;
    assert_near(moments_of(volume_of(&many), "soot").total / alone, SIDE * SIDE, 0.01);
    end_show(&one);
    end_show(&many);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(sources_fill_the_volume_of_their_shape_however_they_are_turned_and_stretched),
        RUN(flat_sources_cover_their_area_two_voxels_deep),
        RUN(rotation_is_about_x_then_y_then_z_and_passes_to_what_rides_on_a_solid),
        RUN(noise_eats_a_source_down_to_its_depth),
        RUN(a_fast_source_leaves_an_unbroken_trail),
        RUN(gas_does_not_pass_through_thin_walls),
        RUN(a_moving_ball_pushes_the_gas_as_potential_flow_does),
        RUN(moving_solids_of_every_shape_push_the_gas_ahead_of_them),
        RUN(a_source_that_sweeps_kilometres_leaves_its_trail_in_the_bounds),
        RUN(each_of_many_sources_gives_what_it_gives_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
