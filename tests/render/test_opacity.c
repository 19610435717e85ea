/* What speed and the shutter do to particles. The picture is 10 m wide, at ten pixels a metre, and lasts a second. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

#define SIDE 100
#define WALL "wall: {shape: {type: plane}, position: [-1, 0, 0], rotation: [0, 90, 0], role: holdout}"
#define CAMERA "{position: [0, -20, 0], look_at: [0, 0, 0], height: 10}"

/* Thin upright bars, which a few even taps would all hit or all miss. */
static wick_status load_bars(const void *context, wick_asset *asset, wick_error *error)
{
    (void)context;
    (void)error;
    static uint8_t texels[48][48][4];
    memset(texels, 255, sizeof texels);
    for (int index = 0; index < 48 * 48; index++) {
        texels[index / 48][index % 48][3] = index % 4 == 0 ? 255 : 0;
    }
    asset->image = (wick_image){.width = 48, .height = 48, .rgba = &texels[0][0][0]};
    return WICK_OK;
}

typedef struct film {
    double light, alpha, peak; /* two sums, and the greatest alpha */
    double x, xx;              /* the light's centre and variance, in metres */
    float alphas[SIDE][SIDE];
} film;

static const film *expose(double shutter, const char *camera, const char *system)
{
    static const wick_loader loader = {load_bars, NULL, NULL};
    static film made;
    const char *yaml =
        text("{fps: 1, duration: 1, solids: {%s}, lights: {}, camera: %s, particles: {p: {life: 9, %s}}, render: "
             "{size: [100, 100], background: transparent, lighting: none, shutter: %g}}",
             strstr(system, "bounce") != NULL ? WALL : "", camera, system, shutter);
    const wick_scene_text source = {.size = sizeof source, .text = yaml, .length = strlen(yaml), .loader = &loader};
    const wick_effect_options options = {.size = sizeof options,
                                         .device = getenv("WICK_TEST_ON_DEVICE") != NULL ? the_device() : NULL};
    show playing = {0};
    SUCCEED(wick_scene_read(&source, &playing.scene, &error));
    SUCCEED(wick_effect_create(playing.scene, &options, &playing.effect, &error));
    advance(&playing, 1);
    const wick_picture *picture = picture_of(&playing);
    made = (film){0};
    for (int index = 0; index < SIDE * SIDE; index++) {
        const float *pixel = pixel_of(picture, index % SIDE, index / SIDE);
        const double x = (index % SIDE + 0.5) / 10 - 5;
        made.alphas[index / SIDE][index % SIDE] = pixel[3];
        made.light += (double)pixel[0];
        made.alpha += (double)pixel[3];
        made.peak = fmax(made.peak, (double)pixel[3]);
        made.x += (double)pixel[0] * x;
        made.xx += (double)pixel[0] * x * x;
    }
    made.x /= made.light;
    made.xx = made.xx / made.light - made.x * made.x;
    end_show(&playing);
    return &made;
}

/* One particle that passes the picture's middle at the frame's time. */
static const char *passing(double speed, double degrees, const char *keys)
{
    const double x = cos(degrees * WK_PI / 180);
    const double z = sin(degrees * WK_PI / 180);
    return text("count: 1, position: [%.9g, 0, %.9g], speed: %.9g, direction: [%.9g, 0, %.9g], %s", 0.013 - speed * x,
                0.021 - speed * z, speed, x, z, keys);
}

TEST(blur_keeps_the_light_and_the_coverage_of_every_style)
{
    static const char *const styles[] = {
        "draw: {style: point}",
        "size: 0.1",
        "size: 3",
        "size: 3, draw: {blend: add}",
        "size: 4.8, draw: {texture: bars}",
        "size: 3, angle: 90, draw: {aspect: 0.1}",
        "size: 4, angle: 90, draw: {style: ellipse, aspect: 0.08}",
        "size: 4, angle: 80, draw: {style: polygon, sides: 4, aspect: 0.1}",
        "size: 2.2, draw: {style: sphere, lit: false}",
        "size: 0.4, draw: {style: streak, length: 0.3, blend: alpha}",
        "size: 1, draw: {style: line, length: 0.3}",
    };
    static const double speeds[] = {0.035, 0.11, 0.6, 2.3, 5};
    for (int index = 0; index < COUNT(styles) * COUNT(speeds) * 2; index++) {
        const double speed = speeds[index / 2 % COUNT(speeds)];
        const char *system = passing(speed, index % 2 * 37, styles[index / 2 / COUNT(speeds)]);
        const film sharp = *expose(0, CAMERA, system);
        const film *blurred = expose(1, CAMERA, system);
        if (!(fabs(blurred->light - sharp.light) <= 0.03 * sharp.light &&
              fabs(blurred->alpha - sharp.alpha) <= 0.03 * sharp.alpha)) {
            fail_msg("%s: the light %g became %g, and the alpha %g became %g", system, sharp.light, blurred->light,
                     sharp.alpha, blurred->alpha);
        }
        assert_near(blurred->xx - sharp.xx, pow(speed * (index % 2 == 0 ? 1 : 0.7986), 2) / 12, 0.02);
    }
}

/* Apart, since making the puffs takes long. */
TEST(blur_keeps_the_light_and_the_coverage_of_a_flame)
{
    const char *flame = "size: 3, color: [4, 2, 0], draw: {sprite: flame}";
    const film sharp = *expose(0, CAMERA, passing(5, 0, flame));
    const film *blurred = expose(1, CAMERA, passing(5, 0, flame));
    assert_near(blurred->light / sharp.light, 1, 0.03);
    assert_near(blurred->alpha / sharp.alpha, 1, 0.03);
}

/* The picture holds 10 m of its way. */
TEST(a_blur_of_any_length_leaves_its_share_in_the_picture)
{
    const double whole = expose(0, CAMERA, "count: 1, size: 2")->alpha;
    for (int speed = 64; speed < 1000000; speed *= 8) {
        assert_near(expose(1, CAMERA, passing(speed, 0, "size: 2"))->alpha * speed / 10 / whole, 1, 0.01);
    }
}

TEST(a_streak_has_its_alpha_at_any_speed)
{
    for (int power = 0; power < 7; power++) {
        const double speed = power > 0 ? pow(10, power - 5) : 0;
        const film *streak = expose(0, CAMERA,
                                    passing(speed, 180,
                                            "size: 2, color: [1, 1, 1, 0.5], draw: {style: streak, length: 0.3, taper: "
                                            "1, falloff: none, blend: alpha}"));
        assert_near(streak->peak, 0.5, 1e-5);
        /* Half a metre to each side of its head's centre. */
        assert_near(streak->alphas[50][45], 0.5, 1e-5);
        assert_between(streak->alphas[50][55], speed < 0.5 ? 0.49 : 0.25, 0.5);
    }
}

TEST(a_ribbon_has_its_alpha_at_any_speed_and_any_length_of_its_pieces)
{
    for (int index = 0; index < 2 * 2 * 6; index++) {
        const int power = index / 4;
        const double length = power > 0 ? 5 * pow(10, power - 5) : 0;
        const int rate = index % 2 == 0 ? 20 : 5000;
        const char *system = text("rate: %d, size: 2, color: [1, 1, 1, 0.5], position: {over_time: {0: [-1, 0, -1], 1: "
                                  "[%.9f, 0, %.9f]}}, draw: {style: ribbon}",
                                  rate, 0.8 * length - 1, 0.6 * length - 1);
        const film *ribbon = expose(index % 4 < 2 ? 0 : 1, CAMERA, system);
        assert_near(ribbon->peak, 0.5, 1e-5);
        assert_near(ribbon->alpha / 100, 0.5 * (WK_PI + 2 * length * (1 - 1.0 / rate)), 0.02);
    }
}

/* A still ribbon, 3 m long, that the camera passes along it, across it and at a slant. */
TEST(a_ribbon_blurs_as_far_as_it_moves_and_keeps_its_opacity)
{
    for (int index = 0; index < 3 * 2 * 2; index++) {
        const double x = 2 * cos(index % 3 * WK_PI / 4);
        const double z = 2 * sin(index % 3 * WK_PI / 4);
        const char *system =
            text("count: %d, spacing: regular, shape: {type: line, length: 3}, rotation: [0, 90, 0], size: "
                 "2.5, color: [1, 1, 1, 0.8], draw: {style: ribbon, blend: %s}",
                 index / 3 % 2 == 0 ? 5 : 500, index < 6 ? "alpha" : "add");
        const char *camera = text("{height: 10, position: {over_time: {0: [%g, -20, %g], 2: [%g, -20, %g]}}, look_at: "
                                  "{over_time: {0: [%g, 0, %g], 2: [%g, 0, %g]}}}",
                                  -x, -z, x, z, -x, -z, x, z);
        const film sharp = *expose(0, camera, system);
        const film *blurred = expose(1, camera, system);
        assert_near(blurred->light / sharp.light, 1, 0.01);
        assert_near(blurred->xx - sharp.xx, x * x / 12, 0.01);
        assert_near(blurred->alphas[50][50], sharp.alphas[50][50], 0.005);
        assert_near(blurred->peak, sharp.peak, 0.005);
    }
}

TEST(a_camera_that_turns_blurs_what_stands_still_and_not_what_it_follows)
{
    const char *panning =
        "{position: [0, -200, 0], fov: 2.864192, look_at: {over_time: {0: [-3, 0, 0], 2: [3, 0, 0]}}}";
    const double sharp = expose(0, panning, "count: 1, size: 1")->xx;
    assert_near(expose(1, panning, "count: 1, size: 1")->xx - sharp, 0.75, 0.01);
    assert_near(expose(1, panning, passing(3, 0, "size: 1"))->xx - sharp, 0, 0.002);
}

TEST(a_blur_starts_at_the_birth_and_follows_a_local_space)
{
    const film *young =
        expose(1, CAMERA, "count: 1, start: 0.75, speed: 4, direction: [1, 0, 0], draw: {style: point}");
    assert_near(young->x, 1.5, 0.01);
    assert_near(young->xx, 0.75, 0.01);
    const film *carried =
        expose(0.5, CAMERA,
               "count: 1, space: local, position: {over_time: {0: [-3, 0, 0], 0.5: [-3, 0, 0], 2: [6, 0, "
               "0]}}, draw: {style: point}");
    assert_near(carried->x, 0, 0.01);
    assert_near(carried->xx, 0.75, 0.01);
}

/* It meets the wall a quarter of the way through the shutter's time, and gets 3 m from it. */
TEST(the_blur_of_a_bounce_stays_on_its_own_side_of_the_wall)
{
    const film *ball = expose(1, CAMERA,
                              "count: 1, position: [2, 0, 0], speed: 4, direction: [-1, 0, 0], bounce: "
                              "{restitution: 1}, draw: {style: point}");
    assert_near(ball->light, 1, 0.02);
    assert_near(ball->x, 0.5, 0.03);
    assert_near(ball->xx, 0.75, 0.03);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(blur_keeps_the_light_and_the_coverage_of_every_style),
        RUN(blur_keeps_the_light_and_the_coverage_of_a_flame),
        RUN(a_blur_of_any_length_leaves_its_share_in_the_picture),
        RUN(a_streak_has_its_alpha_at_any_speed),
        RUN(a_ribbon_has_its_alpha_at_any_speed_and_any_length_of_its_pieces),
        RUN(a_ribbon_blurs_as_far_as_it_moves_and_keeps_its_opacity),
        RUN(a_camera_that_turns_blurs_what_stands_still_and_not_what_it_follows),
        RUN(a_blur_starts_at_the_birth_and_follows_a_local_space),
        RUN(the_blur_of_a_bounce_stays_on_its_own_side_of_the_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
