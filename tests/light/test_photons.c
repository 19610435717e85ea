#include "light/photons/stencil.h"
#include "support.h"

#define BALL_INTENSITY 3.3510 /* of glow-ball.yaml: its emission times its volume */
#define COARSE "fire.voxel_size=0.025"
#define FEW "render.photons.count=40000"
#define PUFF \
    "fire.sources.puff={shape: {type: sphere, radius: 0.3}, position: [1.5, 0, 1], fuel: {}, soot: 1, temperature: " \
    "0, noise: 0}"

/* What the floor shows at x metres from the foot of a source of that intensity, one metre up. */
static double floor_light(double intensity, double x)
{
    return 0.5 * intensity / pow(1 + x * x, 1.5) / WK_PI;
}

static const float *layer_at(const wick_picture *picture, int layer, int x, int y)
{
    return picture->layers[layer].values + (ptrdiff_t)picture->layers[layer].channels * (x + picture->width * y);
}

static double mean_of_columns(const wick_picture *picture, const float *values, int stride, int from, int to)
{
    double sum = 0;
    for (ptrdiff_t pixel = 0; pixel < (ptrdiff_t)picture->width * picture->height; pixel++) {
        sum += pixel % picture->width >= from && pixel % picture->width < to ? (double)values[pixel * stride] : 0;
    }
    return sum / (to - from) / picture->height;
}

TEST(a_glowing_ball_lights_the_floor_by_the_closed_form_with_many_photons_or_few)
{
    const char *const settings[] = {"seed=1", "render.photons.count=20000"};
    for (int index = 0; index < COUNT(settings); index++) {
        show playing = PLAY("glow-ball.yaml", settings[index]);
        const wick_picture *picture = picture_of(&playing);
        for (int pixels = 10; pixels <= 40; pixels *= 2) {
            assert_near((double)pixel_of(picture, 50 + pixels, 50)[0] / floor_light(BALL_INTENSITY, 0.05 * pixels), 1,
                        0.02);
        }
        end_show(&playing);
    }
}

/* At this slant a row of pixels spans 2.5 m of the floor. */
TEST(a_pool_of_light_one_pixel_high_is_not_lost_between_the_cached_records)
{
    for (int row = 0; row < 4; row++) {
        show playing = PLAY(
            "glow-ball.yaml", FEW, "render.size=[101, 101]",
            text("camera={position: [0, -100, %g], look_at: [0, 0, %g], height: 5.05}", 2 + 0.05 * row, 0.05 * row));
        const wick_picture *picture = picture_of(&playing);
        assert_near((double)pixel_of(picture, 71, 50 + row)[0] / floor_light(BALL_INTENSITY, 1.05), 1, 0.05);
        end_show(&playing);
    }
}

TEST(strength_scales_that_light_and_the_other_keys_can_put_it_out)
{
    const char *const settings[] = {"render.photons.strength=3", "render.photons.outward=true",
                                    "render.photons.count=0", "render.lighting=none",
                                    "render.photons.min_temperature=2100"};
    const double expected[] = {3, 1, 0, 0, 0};
    for (int index = 0; index < COUNT(settings); index++) {
        show playing = PLAY("glow-ball.yaml", COARSE, FEW, settings[index]);
        assert_near((double)pixel_of(picture_of(&playing), 70, 50)[0] / floor_light(BALL_INTENSITY, 1), expected[index],
                    0.04 * expected[index]);
        end_show(&playing);
    }
}

TEST(an_opaque_ball_shines_from_its_skin_and_the_outward_rule_overdoes_it)
{
    double found[2];
    for (int outward = 0; outward < 2; outward++) {
        show playing = PLAY("glow-ball.yaml", "fire.sources.ball.soot=1", "fire.look.smoke_density=60",
                            "fire.look.smoke_color=0", "fire.look.gas_glow=0", "fire.look.edge=0", "fire.soot_decay=0",
                            FEW, text("render.photons.outward=%s", outward != 0 ? "true" : "false"));
        found[outward] = (double)pixel_of(picture_of(&playing), 70, 50)[0];
        end_show(&playing);
    }
    assert_near(found[0] / floor_light(100 * WK_PI * 0.2 * 0.2, 1), 1, 0.1);
    assert_true(found[1] > 1.2 * found[0]);
}

TEST(light_bounces_in_a_closed_room_until_the_walls_have_taken_it_all)
{
    /* A room of 2 m, seen from within. Its walls take in 4 pi I / (1 - c) in all, and the floor a sixth of it. */
    show playing =
        PLAY("glow-ball.yaml", COARSE, "render.layers=[solids]", "fire.look.brightness=1", "render.photons.bounces=20",
             "solids.top={shape: {type: plane}, position: [0, 0, 2], rotation: [180, 0, 0], color: 0.5}",
             "solids.east={shape: {type: plane}, position: [1, 0, 0], rotation: [0, -90, 0], color: 0.5}",
             "solids.west={shape: {type: plane}, position: [-1, 0, 0], rotation: [0, 90, 0], color: 0.5}",
             "solids.north={shape: {type: plane}, position: [0, 1, 0], rotation: [90, 0, 0], color: 0.5}",
             "solids.south={shape: {type: plane}, position: [0, -1, 0], rotation: [-90, 0, 0], color: 0.5}",
             "camera.position=[0, 0, 1.9]", "camera.height=1.999");
    const wick_picture *picture = picture_of(&playing);
    const double irradiance = 4 * WK_PI * BALL_INTENSITY / 100 / (1 - 0.5) / 24;
    assert_near(mean_of_columns(picture, picture->layers->values, 3, 0, 101) / (0.5 * irradiance / WK_PI), 1, 0.06);
    end_show(&playing);
}

/* The wall is too dark to send anything back. The floor's light on it is summed by the midpoint rule. */
TEST(firelight_bounces_from_an_endless_floor_onto_a_wall)
{
    const char *const wall = "solids.wall={shape: {type: box, size: [0.1, 6, 4]}, position: [1.25, 0, 2], color: 0.01}";
    const char *const camera = "camera={position: [1, 0, 2], look_at: [2, 0, 2], height: 1}";
    show with = PLAY("glow-ball.yaml", COARSE, wall, camera);
    show without = PLAY("glow-ball.yaml", COARSE, wall, camera, "render.photons.bounces=0");
    double irradiance = 0;
    for (int column = 0; column < 200; column++) {
        for (int row = -200; row < 200; row++) {
            const double x = 0.1 * (column + 0.5);
            const double y = 0.1 * (row + 0.5);
            irradiance += 0.01 * floor_light(BALL_INTENSITY, hypot(x - 1.2, y)) * 2 * x / pow(x * x + y * y + 4, 2);
        }
    }
    const double bounced = (double)(pixel_of(picture_of(&with), 50, 50)[0] - pixel_of(picture_of(&without), 50, 50)[0]);
    assert_near(bounced / (0.01 * irradiance / WK_PI), 1, 0.2);
    end_show(&with);
    end_show(&without);
}

TEST(a_sun_bounces_from_the_floor_onto_a_wall)
{
    show playing = PLAY("glow-ball.yaml", "fire=", "lights.sun={type: sun, direction: [0, 0, -1], intensity: 2}",
                        "solids.wall={shape: {type: box, size: [2, 0.1, 1]}, position: [0, 0, 0.5], color: 0.1}",
                        "camera={position: [0, -3, 0.5], look_at: [0, 0, 0.5], height: 0.8}");
    const wick_picture *picture = picture_of(&playing);
    assert_near(mean_of_columns(picture, picture->linear, 4, 0, 101) / (0.1 * (0.5 * 2 / 2) / WK_PI), 1, 0.05);
    end_show(&playing);
}

TEST(thin_smoke_and_haze_scatter_by_the_inverse_square_law)
{
    show smoke = PLAY("glow-ball.yaml", COARSE, "solids={}", PUFF, "fire.look.smoke_density=0.05",
                      "fire.look.smoke_color=0.8", "fire.soot_decay=0");
    assert_near((double)pixel_of(picture_of(&smoke), 80, 50)[0] /
                    (0.8 * 0.05 * 0.6 * BALL_INTENSITY / (1.5 * 1.5) / (4 * WK_PI)),
                1, 0.08);
    end_show(&smoke);

    /* The ray passes the ball at 1 m, from 4 m before it. */
    show haze = PLAY("glow-ball.yaml", COARSE, FEW, "solids={}", "render.haze=0.001");
    const float *pixel = pixel_of(picture_of(&haze), 70, 50);
    assert_near((double)pixel[0] / (0.001 * BALL_INTENSITY * (WK_PI / 2 + atan(4)) / (4 * WK_PI)), 1, 0.05);
    end_show(&haze);
}

TEST(no_light_leaks_through_a_wall_one_voxel_thick)
{
    const char *const walls[] = {
        "{type: box, size: [0.025, 90, 90]}",
        "{type: mesh, vertices: [[0, -90, -40], [0, 90, -40], [0, 0, 90]], triangles: [[0, 1, 2]]}"};
    for (int index = 0; index < 2 * COUNT(walls); index++) {
        /* The smoke lies on both sides of the wall, which leans in the second round. The camera is behind it. */
        show playing =
            PLAY("glow-ball.yaml", COARSE, FEW, PUFF, "fire.sources.puff.position=[0.7, 0, 1]",
                 "fire.look.smoke_color=0.9", "fire.look.smoke_density=4", "render.haze=0.05", "render.size=[64, 64]",
                 text("solids.wall={shape: %s, position: [0.61, 0, 1], rotation: [0, %d, %d], color: 0.8}",
                      walls[index / 2], index % 2 * 12, index % 2 * 25),
                 "camera={position: [4, 0.5, 1.6], look_at: [0.6, 0, 0.6], fov: 35}");
        const wick_picture *picture = picture_of(&playing);
        double brightest = 0;
        for (ptrdiff_t pixel = 0; pixel < (ptrdiff_t)64 * 64; pixel++) {
            brightest = fmax(brightest, (double)picture->linear[4 * pixel]);
        }
        assert_between(brightest, 0, 1e-4); /* the lit side shows 2 */
        end_show(&playing);
    }
}

TEST(two_seeds_differ_by_under_two_per_cent)
{
    show shows[2];
    const wick_picture *pictures[2];
    for (int seed = 0; seed < 2; seed++) {
        shows[seed] = PLAY("smoke-and-wall.yaml", "fire.voxel_size=0.04", "duration=1", "render.size=[96, 96]",
                           "render.layers=[smoke, solids]", text("render.photons.seed=%d", seed));
        pictures[seed] = picture_of(&shows[seed]);
    }
    for (int layer = 0; layer < 2; layer++) {
        double sums[2] = {0};
        for (int index = 0; index < 3 * 96 * 96; index++) {
            const double value = (double)pictures[0]->layers[layer].values[index];
            sums[0] += value * value;
            sums[1] += pow(value - (double)pictures[1]->layers[layer].values[index], 2);
        }
        assert_between(sqrt(sums[1] / sums[0]), 1e-4, 0.02);
    }
    end_show(&shows[0]);
    end_show(&shows[1]);
}

TEST(glowing_particles_give_light_and_lit_ones_take_it)
{
    const char *const ember =
        "particles.ember={count: 1, speed: 0, gravity: [0, 0, 0], life: 9, position: [0, 0, 1], size: 0.1, color: 1, "
        "brightness: 50, draw: {style: ellipse, blend: add}}";
    show giving = PLAY("glow-ball.yaml", "fire=", FEW, ember);
    assert_near((double)pixel_of(picture_of(&giving), 70, 50)[0] / floor_light(50 * WK_PI * 0.05 * 0.05, 1), 1, 0.03);
    end_show(&giving);

    show taking = PLAY("glow-ball.yaml", COARSE, FEW, "solids={}", "render.layers=[particles]",
                       "particles.ball={count: 1, speed: 0, gravity: [0, 0, 0], life: 9, position: [0, 0, -1], size: "
                       "1.5, color: 0.5, draw: {style: sphere}}");
    assert_near((double)layer_at(picture_of(&taking), 0, 50, 50)[0] / (0.5 * BALL_INTENSITY / 4 / WK_PI), 1, 0.05);
    end_show(&taking);
}

TEST(layers_add_up_and_holdouts_and_catchers_show_the_background)
{
    const char *const roles[] = {"matte", "holdout", "catcher"};
    const double fire = floor_light(BALL_INTENSITY, 1);
    const double expected[] = {fire + 0.5 * 0.2, 0, fire};
    for (int role = 0; role < COUNT(roles); role++) {
        show playing =
            PLAY("glow-ball.yaml", COARSE, FEW, "render.background=transparent", "render.ambient=0.2",
                 "render.layers=[emission, smoke, solids, depth]", text("solids.ground.role=%s", roles[role]));
        const wick_picture *picture = picture_of(&playing);
        assert_near(layer_at(picture, 2, 70, 50)[0], expected[role], 0.005);
        assert_near(pixel_of(picture, 70, 50)[3], role == 0 ? 1 : 0, 0);
        assert_near(layer_at(picture, 3, 70, 50)[0], 5, 1e-4);
        assert_near(layer_at(picture, 0, 50, 50)[0] + layer_at(picture, 1, 50, 50)[0] + layer_at(picture, 2, 50, 50)[0],
                    pixel_of(picture, 50, 50)[0], 1e-4);
        end_show(&playing);
    }
}

TEST(the_motion_layer_is_in_pixels_a_frame_for_gas_solids_particles_and_the_camera)
{
    /* A pixel is 0.02 m and a frame 0.04 s. */
    show playing = PLAY(
        "calm.yaml", "render.layers=[motion]", "fire.wind=[1, 0, 0]",
        "camera.position={over_time: {0: [0, -3, 0], 1: [0, -3, 0.5]}}",
        "camera.look_at={over_time: {0: [0, 0, 0], 1: [0, 0, 0.5]}}",
        "solids.box={shape: {type: box, size: 0.1}, position: {over_time: {0: [-0.5, 1, 0.5], 1: [-1.5, 1, 0.5]}}}",
        "particles.dot={count: 1, position: [0.5, 0, -0.5], speed: 0, velocity: [0, 0, 2], gravity: [0, 0, 0], size: "
        "0.1, life: 9}");
    const wick_picture *picture = picture_of(&playing);
    assert_vector(layer_at(picture, 0, 34, 33), 2, -1, 0.86, 0.05);
    assert_vector(layer_at(picture, 0, 5, 8), -2, -1, 1, 0.02);
    assert_vector(layer_at(picture, 0, 57, 54), 0, 3, 1, 0.15);
    assert_vector(layer_at(picture, 0, 60, 5), 0, 0, 0, 0);
    end_show(&playing);
}

TEST(the_cylinder_gather_follows_the_formula_of_the_paper)
{
    show born = PLAY("glow-ball.yaml", COARSE, "render.gather=cylinder", "render.lighting=none", "render.ambient=0.2",
                     "render.photons={k1: 0.05, k2: 0, k3: 0.02}");
    const wick_picture *picture = picture_of(&born);
    const double solid = exp(-0.02 * 25) * 0.5 * 0.2;
    assert_near(pixel_of(picture, 70, 50)[0], solid, 1e-4);
    assert_near(pixel_of(picture, 50, 50)[0], exp(-0.05 * 16) + solid, 0.01);
    end_show(&born);

    /* The mean of 1 / d over a disc is 2 / r, less a little for the floor of half a voxel. */
    show weighted = PLAY("glow-ball.yaml", COARSE, "render.gather=cylinder", "render.photons={k2: 1, radius: 0.05}",
                         "solids={}", "fire.sources.ball.shape={type: box, size: 0.4}");
    assert_near((double)pixel_of(picture_of(&weighted), 50, 50)[0] / ((2 - 0.0125 / 0.05) / 0.05), 1, 0.03);
    end_show(&weighted);

    show lit = PLAY("glow-ball.yaml", COARSE, "render.gather=cylinder", "render.photons.radius=0.15");
    assert_near((double)pixel_of(picture_of(&lit), 70, 50)[0] / floor_light(BALL_INTENSITY, 1), 1, 0.1);
    end_show(&lit);
}

typedef struct search {
    wk_cylinder cylinder;
    double count, sum; /* of those inside, and of their numbers */
} search;

static void note_inside(void *context, const wk_stored_photon *begin, const wk_stored_photon *end)
{
    search *own = context;
    for (const wk_stored_photon *photon = begin; photon < end; photon++) {
        float along = 0;
        float square = 0;
        if (wk_in_cylinder(&own->cylinder, photon->position, &along, &square)) {
            own->count++;
            own->sum += (double)photon->power[0];
        }
    }
}

/* Every fourth runs along an axis or a diagonal, and some start or end inside the grid. */
static wk_cylinder any_cylinder(uint32_t *seed, int trial)
{
    wk_cylinder made = {.length = (float)draw(seed, 0.2, 4), .radius = (float)(0.3 * pow(draw(seed, 0.2, 1), 3))};
    wk_vector way;
    for (int axis = 0; axis < 3; axis++) {
        way.v[axis] = trial % 4 == 0 ? floor(draw(seed, -1, 2)) : draw(seed, -1, 1);
    }
    wk_to_floats(wk_unit(way, (wk_vector){{0, 0, -1}}), made.direction);
    const float back = (float)draw(seed, 0, 2);
    for (int axis = 0; axis < 3; axis++) {
        made.origin[axis] = (float)draw(seed, -0.1, 1.1) - back * made.direction[axis];
    }
    return made;
}

TEST(the_sliding_stencil_finds_what_a_search_of_every_photon_finds)
{
    enum { PHOTONS = 20000 };
    static wk_stored_photon photons[PHOTONS];
    uint32_t seed = 4;
    for (int index = 0; index < PHOTONS; index++) {
        photons[index] = (wk_stored_photon){.power = {(float)index}};
        for (int axis = 0; axis < 3; axis++) {
            photons[index].position[axis] = (float)draw(&seed, 0, 1 - 0.2 * axis);
        }
    }
    wk_voxel_lists lists[3];
    void *memory[3];
    for (int axis = 0; axis < 3; axis++) {
        memory[axis] =
            test_malloc(wk_plan_lists(&lists[axis], &(wk_box){{{0, 0, 0}}, {{1, 0.8, 0.6}}}, 0.03, 0.3, axis, PHOTONS));
        wk_bin_photons(&lists[axis], memory[axis], photons, PHOTONS);
    }
    double found = 0;
    for (int trial = 0; trial < 3000; trial++) {
        search slid = {.cylinder = any_cylinder(&seed, trial)};
        search all = slid;
        wk_slide_stencil(&lists[wk_dominant_axis(slid.cylinder.direction)], &slid.cylinder, note_inside, &slid);
        note_inside(&all, photons, photons + PHOTONS);
        assert_near(slid.count, all.count, 0);
        assert_near(slid.sum, all.sum, 0);
        found += all.count;
    }
    assert_true(found > 1e5);
    for (int axis = 0; axis < 3; axis++) {
        test_free(memory[axis]);
    }
}

TEST(a_scene_with_no_fire_no_solids_or_no_photons_renders)
{
    const char *const lacks[] = {"fire=", "solids={}", "render.photons.count=0", "render.photons.count=1",
                                 "fire.look.brightness=0"};
    for (int index = 0; index < 2 * COUNT(lacks); index++) {
        show playing = PLAY("glow-ball.yaml", COARSE, FEW, "render.haze=0.1", "render.ambient=0.1",
                            "render.size=[21, 21]", "lights.sun={type: sun}", lacks[index / 2],
                            index % 2 == 0 ? "render.gather=march" : "render.gather=cylinder");
        const wick_picture *picture = picture_of(&playing);
        assert_between(mean_of_columns(picture, picture->linear, 4, 0, 21), 1e-3, 10);
        end_show(&playing);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(a_glowing_ball_lights_the_floor_by_the_closed_form_with_many_photons_or_few),
        RUN(a_pool_of_light_one_pixel_high_is_not_lost_between_the_cached_records),
        RUN(strength_scales_that_light_and_the_other_keys_can_put_it_out),
        RUN(an_opaque_ball_shines_from_its_skin_and_the_outward_rule_overdoes_it),
        RUN(light_bounces_in_a_closed_room_until_the_walls_have_taken_it_all),
        RUN(firelight_bounces_from_an_endless_floor_onto_a_wall),
        RUN(a_sun_bounces_from_the_floor_onto_a_wall),
        RUN(thin_smoke_and_haze_scatter_by_the_inverse_square_law),
        RUN(no_light_leaks_through_a_wall_one_voxel_thick),
        RUN(two_seeds_differ_by_under_two_per_cent),
        RUN(glowing_particles_give_light_and_lit_ones_take_it),
        RUN(layers_add_up_and_holdouts_and_catchers_show_the_background),
        RUN(the_motion_layer_is_in_pixels_a_frame_for_gas_solids_particles_and_the_camera),
        RUN(the_cylinder_gather_follows_the_formula_of_the_paper),
        RUN(the_sliding_stencil_finds_what_a_search_of_every_photon_finds),
        RUN(a_scene_with_no_fire_no_solids_or_no_photons_renders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
