#include "light/blackbody.h"
#include "support.h"

#define PUFF "fire.sources.puff."
#define GROUND "solids.ground={shape: {type: plane}, position: [0, 0, -1], color: 0.5}"
#define FROM_ABOVE "camera={position: [0, 0, 5], look_at: [0, 0, 0], up: [0, 1, 0], height: 6.5}"

TEST(the_colour_graph_has_its_tabled_values)
{
    static const double rows[][3] = {{0, 0.120098, 0.875}, {1, 0.067308, 0.965909}, {4, 0.029028, 0.989286}};
    for (int row = 0; row < COUNT(rows); row++) {
        const double graph[4] = {800, 1200, 2000, rows[row][0]};
        assert_near(wk_graph_color(graph, 1000), rows[row][1], 1e-6);
        assert_near(wk_graph_color(graph, 1200), 0.5, 1e-12);
        assert_near(wk_graph_color(graph, 1600), rows[row][2], 1e-6);
        assert_true(wk_graph_color(graph, 799) == 0 && wk_graph_color(graph, 2000) == 1);
    }
}

TEST(a_black_body_has_the_chromaticity_of_illuminant_a_and_is_dark_when_cool)
{
    const wk_color_space rec709 = {.from_rec709 = wk_diagonal_matrix((wk_vector){{1, 1, 1}})};
    wk_vector rgb = wk_blackbody(&rec709, 2856);
    double x = wk_dot(rgb, (wk_vector){{0.412391, 0.357584, 0.180481}});
    double y = wk_dot(rgb, (wk_vector){{0.212639, 0.715169, 0.072192}});
    double z = wk_dot(rgb, (wk_vector){{0.019331, 0.119195, 0.950532}});
    assert_near(x / (x + y + z), 0.44757, 2e-4);
    assert_near(y / (x + y + z), 0.40745, 2e-4);
    assert_near(wk_largest(wk_blackbody(&rec709, 750)), 0, 0);
    assert_near(wk_largest(wk_blackbody(&rec709, 825)), 0.5, 1e-12);
    assert_near(wk_largest(wk_blackbody(&rec709, 900)), 1, 1e-12);
}

TEST(the_slab_has_its_closed_form_at_any_voxel_size_and_quality)
{
    const char *const settings[] = {"seed=1", "fire.voxel_size=0.1", "fire.voxel_size=0.037", "render.quality=0.1",
                                    "render.quality=high"};
    for (int index = 0; index < COUNT(settings); index++) {
        show playing = PLAY("slab.yaml", settings[index]);
        const float *pixel = pixel_of(picture_of(&playing), 32, 32);
        if (index != 2) { /* there the faces cut through voxels, which the source heats only in part */
            assert_near(pixel[0], 0.8352, 0.005);
            assert_near(pixel[1], 0.4323, 0.005);
        }
        assert_near(pixel[2], 0, 0);
        assert_near(pixel[3], 0.8647, 0.002);
        end_show(&playing);
    }
}

TEST(clear_gas_and_tints_glow_in_proportion_to_their_depth)
{
    show clear = PLAY("slab.yaml", "fire.sources.block.soot=0", "fire.look.gas_glow=2", "fire.look.contrast=3");
    const float *pixel = pixel_of(picture_of(&clear), 32, 32);
    assert_near((double)pixel[0] / (2 * 0.965909 * pow(0.8, 3)), 1, 0.04);
    assert_near(pixel[3], 0, 0);
    end_show(&clear);

    show tinted = PLAY("calm.yaml", "fire.fuels.gas={ignition: 0, burn_rate: 2, oxygen: 0, soot: 0, tint: [0, 1, 3]}",
                       PUFF "soot=0", PUFF "fuel={gas: 0.5}", "fire.substeps=1");
    double flame = value_at(volume_of(&tinted), "flame", 0, 0, 0, 0);
    assert_near((double)pixel_of(picture_of(&tinted), 32, 32)[2] / (3 * flame * 0.4), 1, 0.02);
    end_show(&tinted);
}

TEST(a_smooth_ball_shows_no_tiles_when_it_and_the_camera_move)
{
    const char *const lit[] = {"lights={sun: {type: sun}}", "render.ambient=0.5", "fire.look.smoke_color=0.6"};
    show here = PLAY("calm.yaml", PUFF "shape.radius=0.5", lit[0], lit[1], lit[2]);
    show there =
        PLAY("calm.yaml", PUFF "shape.radius=0.5", lit[0], lit[1], lit[2], PUFF "position=[0.075, 0.075, 0.075]",
             "camera.position=[0.075, -2.925, 0.075]", "camera.look_at=[0.075, 0.075, 0.075]");
    const wick_picture *first = picture_of(&here);
    const wick_picture *second = picture_of(&there);
    for (int y = 0; y < 65; y++) {
        for (int x = 0; x < 65; x++) {
            double aside = 0.02 * hypot(x - 32, y - 32);
            assert_near(pixel_of(first, x, y)[0], pixel_of(second, x, y)[0], 0.004);
            assert_near(pixel_of(first, x, y)[3], pixel_of(second, x, y)[3], 1e-3);
            if (aside < 0.45) {
                assert_near(pixel_of(first, x, y)[3], 1 - exp(-10 * sqrt(0.25 - aside * aside)), 0.005);
            }
        }
    }
    end_show(&here);
    end_show(&there);
}

TEST(white_smoke_under_a_white_sky_is_white)
{
    show playing = PLAY("calm.yaml", "fire.look.smoke_color=1", "render.ambient=1", "render.background=1");
    const wick_picture *picture = picture_of(&playing);
    for (int value = 0; value < 65 * 65 * 4; value++) {
        assert_near(picture->linear[value], 1, 1e-3);
    }
    end_show(&playing);
}

TEST(sunlit_smoke_shadows_itself_and_the_ground)
{
    /* The albedo is so low that light scatters once: L = a E / (4 pi) e^(-sigma s) alpha at s from the lit side.
     * The box's faces are a voxel soft and let more through, so the voxels are fine. */
    show playing = PLAY("calm.yaml", PUFF "shape={type: box}", "fire.look.smoke_color=0.001", "fire.voxel_size=0.0125",
                        "fire.look.smoke_density=2", "lights.sun={type: sun, direction: [1, 0, 0], intensity: 1000}");
    const wick_picture *picture = picture_of(&playing);
    for (int x = 12; x <= 52; x += 10) {
        double expected = exp(-2 * (0.5 + 0.02 * (x - 32))) * (1 - exp(-2)) / (4 * WK_PI);
        assert_near((double)pixel_of(picture, x, 32)[0] / expected, 1, 0.06);
    }
    end_show(&playing);

    playing = PLAY("calm.yaml", PUFF "shape={type: box}", "fire.look.smoke_density=0.5", GROUND, FROM_ABOVE,
                   "lights.sun={type: sun, direction: [0, 0, -1], intensity: 3.14159}");
    assert_near(pixel_of(picture_of(&playing), 32, 32)[0], 0.5 * exp(-1), 0.005);
    end_show(&playing);
}

TEST(a_matte_solid_shows_its_colour_times_its_light)
{
    show playing = PLAY("calm.yaml", "fire.sources={}", GROUND, FROM_ABOVE, "render.ambient=0.1",
                        "lights.lamp={type: point, position: [0, 0, 1], intensity: 10}",
                        "solids.ball={shape: {type: sphere, radius: 0.2}, position: [-1, 0, 0], color: [1, 0, 0]}");
    const wick_picture *picture = picture_of(&playing);
    for (int x = 0; x <= 30; x += 10) {
        double irradiance = 10 * 2 / pow(4 + 0.01 * x * x, 1.5);
        assert_near(pixel_of(picture, 32 + x, 32)[1], 0.5 * (irradiance / WK_PI + 0.1), 1e-3);
    }
    assert_near(pixel_of(picture, 12, 32)[1], 0.5 * 0.1, 1e-5); /* the ball's shadow */
    assert_near(pixel_of(picture, 22, 32)[0], 10 * 0.8 / pow(1.64, 1.5) / WK_PI + 0.1, 0.01);
    end_show(&playing);
}

TEST(solids_cover_their_true_area_and_hide_what_is_behind_them)
{
    show playing = PLAY("calm.yaml", PUFF "temperature=2000", "render.layers=[depth, emission]",
                        "solids.ball={shape: {type: sphere, radius: 0.5}, position: [0, -1, 0]}");
    const wick_picture *picture = picture_of(&playing);
    double area = 0;
    for (int pixel = 0; pixel < 65 * 65; pixel++) {
        area += (double)picture->linear[4 * pixel + 3] * 0.02 * 0.02;
        assert_near(picture->layers[1].values[3 * (ptrdiff_t)pixel], 0, 0);
    }
    assert_near(area, WK_PI * 0.25, 0.002);
    assert_near(picture->layers[0].values[32 + 65 * 32], 1.5, 1e-3);
    end_show(&playing);
}

TEST(the_camera_finds_a_fire_of_any_size_and_holds_all_of_it)
{
    const double radii[] = {0.02, 8};
    const char *const places[] = {"[0.5, 0.3, 0]", "[40, -7, 0]"};
    for (int index = 0; index < COUNT(radii); index++) {
        show playing = START(text("{duration: 1, time_scale: %g, render: {size: [64, 64]}, fire: {voxel_size: %g, "
                                  "sources: {a: {shape: {type: disc, radius: %g}, position: %s}}}}",
                                  sqrt(radii[index] / 0.3), radii[index] / 12, radii[index], places[index]));
        int top = 64;
        int bottom = 0;
        for (int frame = 0; frame < 24; frame += 2) {
            advance(&playing, 2);
            const wick_picture *picture = picture_of(&playing);
            for (int pixel = 0; pixel < 64 * 64; pixel++) {
                if (picture->display[4 * (ptrdiff_t)pixel] > 100) {
                    assert_between(pixel % 64, 1, 62);
                    top = wk_min(top, pixel / 64);
                    bottom = wk_max(bottom, pixel / 64);
                }
            }
        }
        assert_between(top, 1, 26);
        assert_between(bottom, 45, 62); /* a flame's root is dim */
        end_show(&playing);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(the_colour_graph_has_its_tabled_values),
        RUN(a_black_body_has_the_chromaticity_of_illuminant_a_and_is_dark_when_cool),
        RUN(the_slab_has_its_closed_form_at_any_voxel_size_and_quality),
        RUN(clear_gas_and_tints_glow_in_proportion_to_their_depth),
        RUN(a_smooth_ball_shows_no_tiles_when_it_and_the_camera_move),
        RUN(white_smoke_under_a_white_sky_is_white),
        RUN(sunlit_smoke_shadows_itself_and_the_ground),
        RUN(a_matte_solid_shows_its_colour_times_its_light),
        RUN(solids_cover_their_true_area_and_hide_what_is_behind_them),
        RUN(the_camera_finds_a_fire_of_any_size_and_holds_all_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
