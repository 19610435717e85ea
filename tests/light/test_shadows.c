/* The smoke's shadows from lamps: right against brute force, and free of hatching and bands. */
#include "support.h"

#include <string.h>

#define SIDE 96 /* pixels */
#define GRID 64 /* voxels, about the origin */

typedef struct cloud {
    float extinction[GRID][GRID][GRID];
    double voxel;
} cloud;

/* Black smoke over a white floor that is seen from above, from under the smoke if that floats. */
static show play(const char *puff, double density, double voxel, const char *lamp, double x, double height,
                 const char *setting)
{
    return PLAY(
        "calm.yaml", text("fire.voxel_size=%g", voxel), text("fire.look.smoke_density=%g", density),
        text("fire.sources.puff={%s, fuel: {}, soot: 1, temperature: 0, noise: 0, stop: 0}", puff),
        text("lights.lamp={%s}", lamp), "solids.ground={shape: {type: plane}, position: [0, 0, -1.5], color: 1}",
        text("camera={position: [%g, 0, -1.49], look_at: [%g, 0, -2], up: [0, 1, 0], height: %g}", x, x, height),
        "render.size=[96, 96]", "render.lighting=none", setting);
}

static const cloud *cloud_of(const show *playing, double density, double voxel_size)
{
    static cloud made;
    const wick_volume *volume = volume_of(playing);
    const float *soot = values_of(volume, "soot");
    memset(&made, 0, sizeof made);
    made.voxel = voxel_size;
    EACH_VOXEL (voxel, volume) {
        const wk_vector at = wk_along((wk_vector){{32, 32, 32}}, centre_of(volume, voxel), 1 / voxel_size);
        if (soot[voxel] > 0) {
            assert_between(wk_largest(at), 1, GRID - 1);
            assert_between(wk_largest(wk_times(at, -1)), 1 - GRID, -1);
            made.extinction[(int)at.v[0]][(int)at.v[1]][(int)at.v[2]] = (float)density * soot[voxel];
        }
    }
    return &made;
}

static double extinction_at(const cloud *smoke, wk_vector point)
{
    const wk_vector at = wk_along((wk_vector){{31.5, 31.5, 31.5}}, point, 1 / smoke->voxel);
    if (wk_largest(at) >= GRID - 1 || wk_largest(wk_times(at, -1)) > 0) {
        return 0;
    }
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int node[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            node[axis] = (int)at.v[axis] + (corner >> axis & 1);
            weight *= 1 - fabs(at.v[axis] - node[axis]);
        }
        sum += weight * (double)smoke->extinction[node[0]][node[1]][node[2]];
    }
    return sum;
}

/* All the smoke is within `reach` of `from`. */
static double transmittance(const cloud *smoke, wk_vector from, wk_vector to, double reach)
{
    const wk_vector run = wk_minus(to, from);
    const double length = fmin(wk_length(run), reach);
    const int steps = (int)(3 * length / smoke->voxel) + 1;
    double depth = 0;
    for (int step = 0; step < steps && depth < 12; step++) {
        depth +=
            extinction_at(smoke, wk_along(from, run, (step + 0.5) / steps * length / wk_length(run))) * length / steps;
    }
    return exp(-depth);
}

/* The mean over a lattice in the lamp's ball, each point by the inverse square law. */
static double transmittance_of_ball(const cloud *smoke, wk_vector centre, double radius, wk_vector to)
{
    double sums[2] = {0};
    for (int index = 0; index < 1000; index++) {
        const wk_vector within = {{2 * fmod(0.5 + index * 0.819172513, 1) - 1,
                                   2 * fmod(0.5 + index * 0.671043607, 1) - 1,
                                   2 * fmod(0.5 + index * 0.549700478, 1) - 1}};
        const wk_vector from = wk_along(centre, within, radius);
        if (wk_length(within) < 1) {
            const double weight = pow(wk_length(wk_minus(to, from)), -2);
            sums[0] += weight * transmittance(smoke, from, to, 2.8);
            sums[1] += weight;
        }
    }
    return sums[0] / sums[1];
}

static wk_vector floor_at(int x, int y, double height)
{
    return (wk_vector){{(x + 0.5 - SIDE / 2.0) * height / SIDE, (SIDE / 2.0 - 0.5 - y) * height / SIDE, -1.5}};
}

/* What the floor shows under a point lamp of intensity 1 with no smoke. */
static double unshadowed(wk_vector lamp, wk_vector point)
{
    return (lamp.v[2] - point.v[2]) / pow(wk_length(wk_minus(lamp, point)), 3) / WK_PI;
}

/* The root mean square of what a blur over 3 by 3 pixels takes away, over that of the picture. */
static double residue_of(const wick_picture *picture)
{
    double sums[2] = {0};
    for (int y = 1; y < picture->height - 1; y++) {
        for (int x = 1; x < picture->width - 1; x++) {
            double blurred = 0;
            for (int near = 0; near < 9; near++) {
                blurred += (double)pixel_of(picture, x + near % 3 - 1, y + near / 3 - 1)[0] / 9;
            }
            sums[0] += pow((double)pixel_of(picture, x, y)[0] - blurred, 2);
            sums[1] += blurred * blurred;
        }
    }
    return sqrt(sums[0] / sums[1]);
}

#define BALL "shape: {type: sphere, radius: 1}"

TEST(a_lamp_at_the_edge_of_dense_smoke_prints_no_hatch)
{
    const char *const lamps[] = {"position: [0, 0, 1.03], radius: 0.5", "position: [0, 0, 1.03], radius: 0.0001",
                                 "position: [0.95, 0, 0]"};
    const char *const qualities[] = {"render.quality=normal", "render.quality=high", "render.quality=draft"};
    for (int index = 0; index < COUNT(lamps); index++) {
        show playing = play(BALL, 30, 0.12, text("type: point, %s", lamps[index]), 9, 4, qualities[index]);
        assert_between(residue_of(picture_of(&playing)), 0, 0.002);
        end_show(&playing);
    }
}

TEST(smoke_hides_as_much_of_a_lamp_as_it_does_of_its_ball)
{
    /* At the edge, buried, clear of the smoke, and in thin smoke: its place and radius, and the smoke's density. */
    static const double cases[][5] = {
        {0, 0, 1.03, 0.5, 30}, {0.9, 0, 0, 0.3, 30}, {0, 0, 1.6, 0.4, 30}, {0.3, 0, 0.2, 0.2, 1.5}};
    for (int index = 0; index < COUNT(cases); index++) {
        const double *own = cases[index];
        const wk_vector lamp = {{own[0], own[1], own[2]}};
        show playing =
            play(BALL, own[4], 0.12,
                 text("type: point, intensity: 1, position: [%g, %g, %g], radius: %g", own[0], own[1], own[2], own[3]),
                 0, 16, "seed=1");
        const cloud *smoke = cloud_of(&playing, own[4], 0.12);
        const wick_picture *picture = picture_of(&playing);
        double sums[2] = {0};
        for (int x = SIDE / 2; x < SIDE; x += 3) {
            const wk_vector point = floor_at(x, 44, 16);
            const double expected = transmittance_of_ball(smoke, lamp, own[3], point);
            assert_near((double)pixel_of(picture, x, 44)[0] / unshadowed(lamp, point), expected, 0.08);
            sums[0] += (double)pixel_of(picture, x, 44)[0];
            sums[1] += expected * unshadowed(lamp, point);
        }
        assert_near(sums[0] / sums[1], 1, 0.05);
        end_show(&playing);
    }
}

TEST(a_thin_dense_sheet_of_smoke_casts_an_even_shadow)
{
    const char *const suns[] = {"[0.1, 0.05, -1]", "[0.4, 0.1, -1]", "[0.3, -0.3, -1]"};
    const double slants[] = {sqrt(1.0125), sqrt(1.17), sqrt(1.18)};
    for (int index = 0; index < COUNT(suns); index++) {
        show playing = play("shape: {type: box, size: [3, 3, 0.12]}, position: [0, 0, 0]", 15, 0.06,
                            text("type: sun, intensity: 1, direction: %s", suns[index]), 0, 1, "seed=1");
        const double depth =
            -log(transmittance(cloud_of(&playing, 15, 0.06), (wk_vector){{0, 0, 0.5}}, (wk_vector){{0, 0, -0.5}}, 1));
        const wick_picture *picture = picture_of(&playing);
        for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
            assert_near((double)pixel_of(picture, pixel, 0)[0] * WK_PI * slants[index] / exp(-depth * slants[index]), 1,
                        0.01);
        }
        end_show(&playing);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(a_lamp_at_the_edge_of_dense_smoke_prints_no_hatch),
        RUN(smoke_hides_as_much_of_a_lamp_as_it_does_of_its_ball),
        RUN(a_thin_dense_sheet_of_smoke_casts_an_even_shadow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
