/* The picture is 10 m wide, at ten pixels a metre, with x to the right and z up. */
#include "support.h"

#define STAGE \
    "fps: 10, duration: 1, lights: {}, camera: {position: [0, -20, 0], look_at: [0, 0, 0], height: 10}, " \
    "render: {size: [100, 100], background: transparent, ambient: 0, lighting: none}"
#define DRAW(...) PLAY(text("{" STAGE ", %s}", text(__VA_ARGS__)))
#define ONE "count: 1, life: 2, "

typedef struct blot {
    double sum[4];
    double x, z, xx, zz; /* the red's centre and variance, in metres */
} blot;

static blot blot_of(show playing)
{
    const wick_picture *picture = picture_of(&playing);
    blot found = {0};
    for (int pixel = 0; pixel < 100 * 100; pixel++) {
        const int row = pixel / 100;
        const double red = (double)pixel_of(picture, pixel % 100, row)[0];
        const double x = (pixel % 100 + 0.5) / 10 - 5;
        const double z = 5 - (row + 0.5) / 10;
        for (int channel = 0; channel < 4; channel++) {
            found.sum[channel] += (double)pixel_of(picture, pixel % 100, row)[channel];
        }
        found.x += red * x;
        found.z += red * z;
        found.xx += red * x * x;
        found.zz += red * z * z;
    }
    found.x /= found.sum[0];
    found.z /= found.sum[0];
    found.xx = found.xx / found.sum[0] - found.x * found.x;
    found.zz = found.zz / found.sum[0] - found.z * found.z;
    end_show(&playing);
    return found;
}

static const float *pixel_at(const show *playing, double x, double z)
{
    return pixel_of(picture_of(playing), (int)(50 + 10 * x), (int)(50 - 10 * z));
}

TEST(a_point_adds_its_light_wherever_it_falls)
{
    uint32_t seed = 1;
    for (int trial = 0; trial < 20; trial++) {
        const double x = draw(&seed, -4, 4);
        const double z = draw(&seed, -4, 4);
        /* Something with alpha in the scene sends points down the sorted path. */
        const blot point =
            blot_of(DRAW("particles: {p: {" ONE
                         "position: [%.6f, %g, %.6f], color: [1, 2, 3, 0.5], brightness: 4, draw: {style: point}},"
                         " veil: {count: %d, life: 2, position: [99, 0, 0]}}",
                         x, draw(&seed, -9, 99), z, trial % 2));
        assert_vector(point.sum, 2, 4, 6, 1e-4);
        assert_near(point.sum[3], 0, 0);
        assert_near(point.x, x, 1e-4);
        assert_near(point.z, z, 1e-4);
    }
}

TEST(a_crowd_of_points_gives_the_same_picture_sorted_or_not)
{
    const char *scene =
        "{" STAGE
        ", solids: {wall: {shape: {type: box, size: 3}}}, particles: {p: {count: 300000, life: 2, color: 0.01,"
        " shape: {type: box, size: 11}, draw: {style: point}}, veil: {count: 0, life: 2, position: [99, 0, 0]}}}";
    show unsorted = PLAY(scene);
    show sorted = PLAY(scene, "particles.veil.count=1");
    const float *one = picture_of(&unsorted)->linear;
    const float *other = picture_of(&sorted)->linear;
    for (int index = 0; index < 4 * 100 * 100; index++) {
        assert_near(one[index], other[index], 1e-4);
    }
    assert_near(blot_of(unsorted).sum[0], 3000 / 1.21 * (1 - 0.0841 * 7 / 11), 15);
    end_show(&sorted);
}

TEST(each_shape_covers_its_area)
{
    static const struct {
        const char *draw;
        double square_metres;
    } cases[] = {{"style: sprite", 4 * WK_PI / 3},
                 {"style: sphere", 4 * WK_PI},
                 {"style: ellipse", 2 * WK_PI},
                 {"style: ellipse, aspect: 0.25", WK_PI},
                 {"style: polygon", 5.196152},
                 {"style: polygon, sides: 4, aspect: 0.5", 4},
                 {"style: line, length: 0.5", 4 * WK_PI + 4},
                 {"style: streak, length: 0.5, blend: alpha", 4 * WK_PI / 3 + 2},
                 {"style: streak, length: 0.5, blend: alpha, falloff: gaussian", 2.6514 + 1.6402}};
    for (int index = 0; index < COUNT(cases); index++) {
        const blot shape =
            blot_of(DRAW("particles: {p: {" ONE "size: 4, angle: 17, speed: 2, position: [0, 0, -2], draw: {%s}}}",
                         cases[index].draw));
        assert_near(shape.sum[3] / 100, cases[index].square_metres, 0.01 * cases[index].square_metres);
    }
}

TEST(an_angle_turns_anticlockwise)
{
    show playing = DRAW("particles: {p: {" ONE "size: 8, angle: 15, spin: 30, draw: {style: ellipse, aspect: 0.1}}}");
    assert_near(pixel_at(&playing, 2, 2)[3], 1, 0);
    assert_near(pixel_at(&playing, 2, -2)[3], 0, 0);
    end_show(&playing);
}

TEST(what_is_smaller_than_a_pixel_fades_and_does_not_flicker)
{
    static const char *const styles[] = {"sprite", "sphere, lit: false", "polygon, sides: 4", "ellipse",
                                         "streak, blend: alpha"};
    static const double areas[] = {WK_PI / 3, WK_PI, 2, WK_PI / 2, WK_PI / 3};
    uint32_t seed = 2;
    for (int trial = 0; trial < 10 * COUNT(styles); trial++) {
        const double radius = draw(&seed, 0.02, 0.5);
        const blot speck = blot_of(DRAW("particles: {p: {" ONE "size: %g, position: [%g, 0, %g], draw: {style: %s}}}",
                                        radius / 5, draw(&seed, 0, 1), draw(&seed, 0, 1), styles[trial / 10]));
        assert_near(speck.sum[3] / (areas[trial / 10] * radius * radius), 1.03, 0.11);
    }
}

TEST(a_streaks_tail_is_where_the_particle_was)
{
    for (int fps = 2; fps <= 200; fps *= 10) {
        show playing = PLAY("{" STAGE ", particles: {p: {" ONE
                            "position: [-4, 0, 0], speed: 10, direction: [0.6, 0, 0.8], gravity: [0, 0, -20],"
                            " size: 0.6, color: {over_life: {0.15: [1, 0, 0], 0.5: [0, 0, 1]}}, draw: {style: streak, "
                            "length: 0.7, falloff: none}}}}",
                            text("fps=%d", fps));
        assert_vector(pixel_at(&playing, 2.05, -2.05), 0, 0, 1, 1e-5);
        assert_vector(pixel_at(&playing, -2.25, 1.55), 1, 0, 0, 1e-5);
        assert_vector(pixel_at(&playing, -0.05, -0.25), 0.5, 0, 0.5, 0.02);
        assert_vector(pixel_at(&playing, -2.55, 1.75), 0, 0, 0, 1e-5);
        end_show(&playing);
    }
    const blot young = blot_of(DRAW("particles: {p: {" ONE "speed: 2, size: 0.4, draw: {style: line, length: 9}}}"));
    assert_near(young.z, 1, 0.01);
}

TEST(a_ribbon_is_painted_once_and_each_parent_has_its_own)
{
    show playing = DRAW("particles: {tips: {count: 2, life: 2, shape: {type: line, length: 8}, spacing: regular, "
                        "position: [-4, 0, 0], speed: 8,"
                        " direction: [1, 0, 0], gravity: [0, 0, 2], size: 0}, band: {parent: {system: tips, at: "
                        "trail}, rate: 20, life: 2, size: 1,"
                        " color: [1, 1, 1, 0.5], draw: {style: ribbon}}}");
    for (int step = 10; step < 100; step++) {
        assert_near(pixel_at(&playing, -4 + 0.08 * step, 2 + step * step * 1e-4)[3], 0.5, 1e-5);
        assert_near(pixel_at(&playing, -4 + 0.08 * step, 0.6)[3], 0, 0);
    }
    assert_near(blot_of(playing).sum[3] / 100, 7.683 + WK_PI / 4, 0.05);
}

TEST(alpha_is_laid_in_order_of_depth_across_systems_and_solids)
{
    for (int side = -1; side <= 1; side += 2) {
        show playing =
            DRAW("solids: {post: {shape: {type: box, size: [1, 0.1, 9]}, position: [1, 0, 0]}}, particles: {"
                 "red: {" ONE "size: 6, position: [0, %d, 0], color: [1, 0, 0, 0.5], draw: {style: polygon, sides: 8}},"
                 "blue: {" ONE "size: 6, position: [0, %d, 0], color: [0, 0, 1, 0.5], draw: {style: ellipse}},"
                 "glow: {" ONE "size: 6, position: [0, 0.5, 0], color: [0, 1, 0], draw: {style: ellipse, blend: add}}}",
                 side, -side);
        assert_vector(pixel_at(&playing, 0, 0), 0.375 - side * 0.125, 0.5, 0.375 + side * 0.125, 1e-6);
        assert_vector(pixel_at(&playing, 1, 0), 0.25 - side * 0.25, 0, 0.25 + side * 0.25, 1e-6);
        end_show(&playing);
    }
}

TEST(a_particle_inside_smoke_is_dimmed_by_what_lies_before_it_and_hides_the_rest)
{
    const char *scene =
        "{" STAGE ", fire: {voxel_size: 0.1, floor: false, buoyancy: 0, turbulence: 0, vorticity: 0, soot_decay: 0, "
        "cooling: 0, dissipation: 0,"
        " look: {smoke_density: 1, smoke_color: 0, gas_glow: 0}, sources: {fog: {shape: {type: box, size: 2}, fuel: "
        "{}, soot: 1, temperature: 1500, noise: 0}}},"
        " particles: {p: {" ONE "size: 1, position: [0, 5, 0], color: [0, 0, 1], draw: {style: ellipse}}}}";
    show behind = PLAY(scene);
    const double glow = (double)pixel_at(&behind, 0, 0)[0] / (1 - exp(-2));
    end_show(&behind);
    for (int step = 0; step < 4; step++) {
        const double depth = step * 0.5;
        show playing = PLAY(scene, text("particles.p.position.1=%g", step > 0 ? depth - 1 : -3));
        assert_near(pixel_at(&playing, 0, 0)[0], glow * (1 - exp(-depth)), 0.03 * glow);
        assert_near(pixel_at(&playing, 0, 0)[2], exp(-depth), 0.03);
        assert_near(pixel_at(&playing, 0, 0)[3], 1, 1e-6);
        end_show(&playing);
    }
}

static blot puff_of(const char *sprite, const char *color)
{
    return blot_of(DRAW("particles: {p: {" ONE "size: 8, color: %s, draw: {sprite: %s}}}", color, sprite));
}

TEST(a_flame_sprite_reddens_as_it_dims_and_ends_as_a_puff_of_smoke)
{
    const blot bright = puff_of("flame", "[4, 4, 0]");
    const blot dim = puff_of("flame", "[1, 1, 0]");
    assert_between(bright.sum[1] / bright.sum[0], 1.5 * dim.sum[1] / dim.sum[0], 0.74);
    const blot smoke = puff_of("flame", "0.2");
    const blot puff = puff_of("puff", "0.2");
    assert_true(puff.sum[0] > 10);
    assert_vector(smoke.sum, puff.sum[0], puff.sum[1], puff.sum[2], 1e-3);
    assert_near(bright.sum[3], puff.sum[3], 0);
}

TEST(a_sprite_is_soft_where_it_meets_a_solid)
{
    static const double gaps[][2] = {{3, 1}, {1, 0.55}, {0, 0.02}, {-0.5, 0}};
    for (int index = 0; index < COUNT(gaps); index++) {
        show playing = DRAW("solids: {wall: {shape: {type: plane}, rotation: [90, 0, 0]}}, particles: {p: {" ONE
                            "size: 4, position: [0, %g, 0]}}",
                            -gaps[index][0]);
        assert_near(pixel_at(&playing, 0, 0)[0], gaps[index][1], 0.02);
        end_show(&playing);
    }
}

TEST(a_lit_sphere_follows_lamberts_law_and_a_solid_shades_it)
{
    const char *scene = "{" STAGE ", particles: {p: {" ONE "size: 8, color: 0.5, draw: {style: sphere}}}}";
    const char *sun = "lights={sun: {type: sun, direction: [-0.6, 0, -0.8], intensity: 6.2831853}}";
    show playing = PLAY(scene, sun, "render.ambient=0.2");
    assert_near(pixel_at(&playing, 2.05, 1.05)[0], 0.1 + (0.6 * 2.05 + 0.8 * 1.05) / 4, 1e-3);
    assert_near(pixel_at(&playing, -2, -1)[0], 0.1, 1e-5);
    end_show(&playing);
    show shaded = PLAY(scene, sun, "solids={roof: {shape: {type: disc, radius: 5}, position: [6, 0, 8]}}");
    assert_near(pixel_at(&shaded, 2, 1)[0], 0, 1e-6);
    end_show(&shaded);
}

TEST(a_flow_carries_the_normals_of_surface_particles)
{
    const char *scene = "{" STAGE ", particles: {p: {size: 1, life: 2, draw: {style: surface}}}}";
    const char *sun = "lights={sun: {type: sun, direction: [0, 1, 0], intensity: 3.14159265}}";
    /* A time surface that a wheel has turned 60 degrees from the eye. */
    const blot facet = blot_of(
        PLAY(scene, sun, "particles.p.shape={type: disc, radius: 0.01}", "particles.p.count=1", "particles.p.size=4",
             "particles.p.forces=[{type: vortex, axis: [1, 0, 0], tightness: 0, magnitude: 0.5235988}]"));
    assert_near(facet.sum[3] / 100, 2 * WK_PI, 0.05);
    assert_near(facet.sum[0] / facet.sum[3], 0.5, 2e-3);
    /* The stream surface of an upright line in a flow that leaves the picture at 60 degrees. */
    const blot sheet = blot_of(PLAY(scene, sun, "particles.p.shape={type: line, length: 4}",
                                    "particles.p.forces=[{type: flow, velocity: [1, 1.7320508, 0]}]"));
    assert_near(sheet.sum[0] / sheet.sum[3], 0.5, 2e-3);
}

/* Small opaque balls with a cross-section of 1 per square metre between them let exp(-2.3) through, as the shade takes
 * opaque for an alpha of 0.9. */
TEST(a_cloud_with_shadows_darkens_the_ground_and_its_own_far_side)
{
    const char *scene = "{" STAGE ", solids: {wall: {shape: {type: plane}, rotation: [90, 0, 0], position: [0, 3, 0], "
                        "color: 1}}, fire: {look: {smoke_color: 0}},"
                        " particles: {p: {count: 20372, life: 2, size: 0.05, shape: {type: box, size: [2, 5, 8]}, "
                        "position: [-2, -3, 0],"
                        " rotation: [0, 0, 45], draw: {style: sphere, shadows: true}}}}";
    const char *sun = "lights={sun: {type: sun, direction: [1, 1, 0], intensity: 4.4428829}}";
    show playing = PLAY(scene, sun);
    assert_near(pixel_at(&playing, 4, 0)[0], 0.1, 0.03);
    assert_near(pixel_at(&playing, 4, 4.8)[0], 1, 0.01);
    end_show(&playing);
    assert_true(blot_of(PLAY(scene, sun, "solids=")).sum[0] <
                0.9 * blot_of(PLAY(scene, sun, "solids=", "particles.p.draw.shadows=false")).sum[0]);
}

/* A sweep of length l adds l^2 / 12 to the variance. */
TEST(a_shutter_smears_particles_along_their_motion_and_keeps_their_light)
{
    static const char *const styles[] = {"point", "sprite", "sphere, lit: false", "streak"};
    for (int index = 0; index < COUNT(styles); index++) {
        const char *scene = text(
            "{" STAGE ", particles: {p: {" ONE
            "size: 0.8, position: [-60, 0, 0], speed: 60, direction: [1, 0, 0], draw: {length: 0.01, style: %s}}}}",
            styles[index]);
        const blot sharp = blot_of(PLAY(scene));
        const blot smeared = blot_of(PLAY(scene, "render.shutter=0.5"));
        assert_near(smeared.sum[0] / sharp.sum[0], 1, 0.03);
        assert_near(smeared.x, sharp.x, 0.02);
        assert_near(smeared.xx - sharp.xx, 0.75, 0.03);
        assert_near(smeared.zz, sharp.zz, 0.004);
    }
}

TEST(a_shutter_smears_a_flame_in_the_wind)
{
    const char *scene = "{" STAGE ", fire: {voxel_size: 0.1, margin: 10, floor: false, buoyancy: 0, turbulence: 0, "
                        "look: {gas_glow: 0.1}, vorticity: 0, cooling: 0, dissipation: 0, wind: [10, 0, 0],"
                        " sources: {puff: {shape: {type: sphere, radius: 0.5}, fuel: {}, temperature: 1500, noise: 0, "
                        "start: 0.9, stop: 0.9}}}}";
    const blot sharp = blot_of(PLAY(scene));
    const blot smeared = blot_of(PLAY(scene, "render.shutter=1"));
    assert_near(smeared.sum[0] / sharp.sum[0], 1, 0.02);
    assert_near(smeared.xx - sharp.xx, 1 / 12.0, 0.005);
    assert_near(smeared.zz, sharp.zz, 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(a_point_adds_its_light_wherever_it_falls),
        RUN(a_crowd_of_points_gives_the_same_picture_sorted_or_not),
        RUN(each_shape_covers_its_area),
        RUN(an_angle_turns_anticlockwise),
        RUN(what_is_smaller_than_a_pixel_fades_and_does_not_flicker),
        RUN(a_streaks_tail_is_where_the_particle_was),
        RUN(a_ribbon_is_painted_once_and_each_parent_has_its_own),
        RUN(alpha_is_laid_in_order_of_depth_across_systems_and_solids),
        RUN(a_particle_inside_smoke_is_dimmed_by_what_lies_before_it_and_hides_the_rest),
        RUN(a_flame_sprite_reddens_as_it_dims_and_ends_as_a_puff_of_smoke),
        RUN(a_sprite_is_soft_where_it_meets_a_solid),
        RUN(a_lit_sphere_follows_lamberts_law_and_a_solid_shades_it),
        RUN(a_flow_carries_the_normals_of_surface_particles),
        RUN(a_cloud_with_shadows_darkens_the_ground_and_its_own_far_side),
        RUN(a_shutter_smears_particles_along_their_motion_and_keeps_their_light),
        RUN(a_shutter_smears_a_flame_in_the_wind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
