/* Forces, pressure, advection and the growth of the tiles. */
#include "effect/effect.h"
#include "support.h"

#define PUFF "fire.sources.puff."
#define COARSE "fire.voxel_size=0.04"

static wk_task *bundle;
static double squared_errors[4096]; /* for each tile */

/* The projected faces last only until advection, so their divergence is measured on the way. */
static void measure_and_bundle(const void *args, int item, void *scratch)
{
    const wk_step *step = args;
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    squared_errors[item] = 0;
    for (int voxel = 0; voxel < WK_VOXELS; voxel++) {
        float error = -wk_channel(tile, WK_FLAME)[voxel] * step->expansion * step->voxel_size;
        for (int axis = 0; axis < 3; axis++) {
            int stride = 1 << 3 * axis;
            bool last = wk_coordinate(voxel, axis) == WK_SIDE - 1;
            const wk_tile *next = last ? wk_tile_beside(step->grid, tile, axis, 1) : tile;
            error += wk_channel(next, WK_VELOCITY + axis)[last ? voxel - 7 * stride : voxel + stride] -
                     wk_channel(tile, WK_VELOCITY + axis)[voxel];
        }
        squared_errors[item] += wk_channel(tile, WK_DIAGONAL)[voxel] > 0 ? (double)(error * error) : 0;
    }
    bundle(args, item, scratch);
}

/* In m/s. */
static double divergence_error(const wk_fire *fire)
{
    double squares = 0;
    for (int index = 0; index < fire->grid.count; index++) {
        squares += squared_errors[index];
    }
    return sqrt(squares);
}

TEST(the_bonfire_meets_its_divergence_in_every_frame_and_reports_it_truly)
{
    const char *const densities[] = {"fire.lightness=1", "fire.lightness=7"};
    for (int index = 0; index < COUNT(densities); index++) {
        show playing = START("bonfire.yaml", COARSE, densities[index]);
        wk_dispatch_table watched = *playing.effect->machine.table;
        bundle = watched.tasks[WK_KERNEL_bundle];
        watched.tasks[WK_KERNEL_bundle] = measure_and_bundle;
        playing.effect->machine.table = &watched;
        for (int frame = 0; frame < 48; frame++) {
            advance(&playing, 1);
            const wick_stats *stats = wick_effect_stats(playing.effect);
            assert_between(stats->divergence, 1e-5, 0.01);
            assert_between(stats->pressure_iterations, 2, 12);
            const wk_fire *fire = playing.effect->fire;
            assert_near(divergence_error(fire) / fire->error_before / stats->divergence, 1, 0.01);
        }
        end_show(&playing);
    }
}

TEST(a_light_ball_starts_to_rise_as_its_added_mass_allows)
{
    /* a = g (1 - r) / (r + 1/2), where r is its density over the air's; with uniform density, 2/3 of g (1 - r). */
    const double expected[] = {9.81 * 0.75 * 2 / 3, 9.81 * 0.75 / 0.75};
    const char *const densities[] = {"fire.lightness=1", "fire.lightness=7"};
    for (int index = 0; index < COUNT(densities); index++) {
        show playing = PLAY("calm.yaml", "fps=1000", "duration=0.001", "fire.buoyancy=1", "fire.margin=20",
                            PUFF "shape.radius=0.3", PUFF "temperature=1172", densities[index]);
        assert_near(value_at(volume_of(&playing), "vel", 0, 0, 0, 2) / 0.001 / expected[index], 1, 0.1);
        end_show(&playing);
    }
}

TEST(burning_gas_expands_at_the_stated_rate)
{
    show playing =
        PLAY("calm.yaml", "fps=1000", "duration=0.001", "fire.expansion=3", "fire.lightness=1", "fire.margin=12",
             "fire.fuels.gas={burn_rate: 10, oxygen: 0}", PUFF "fuel={gas: 0.5}", PUFF "temperature=1000");
    const wick_volume *volume = volume_of(&playing);
    assert_near(value_at(volume, "vel", 0.11, 0, 0, 0), 3 * value_at(volume, "flame", 0, 0, 0, 0) * 0.1125 / 3, 0.01);
    end_show(&playing);
}

TEST(wind_carries_a_puff_many_tiles_a_step_and_cubic_advection_keeps_it_sharper)
{
    const char *const schemes[] = {"fire.advection=cubic", "fire.advection=linear"};
    double widths[2];
    for (int index = 0; index < COUNT(schemes); index++) {
        show playing =
            PLAY("calm.yaml", "duration=0.8", "fire.substeps=1", "fire.wind=[16.5, -2.2, 0.3]", schemes[index]);
        moments puff = moments_of(volume_of(&playing), "soot");
        assert_near(wk_length(wk_minus(puff.mean, (wk_vector){{13.2, -1.76, 0.24}})), 0, 0.005);
        assert_near(puff.total / (4 * WK_PI * 0.008 / 3), 1, 0.02);
        assert_between(puff.peak, 0.9, 1 + 20 * 0.007); /* the mass fixer undoes some of each step's blur */
        widths[index] = puff.variance.v[0] - 0.04 / 5;
        end_show(&playing);
    }
    assert_between(widths[0], 0, widths[1] / 3);
}

TEST(gas_that_leaves_the_bounds_is_gone)
{
    show playing = PLAY("calm.yaml", "duration=0.2", "fire.wind=[2.5, 0, 0]",
                        "fire.bounds={min: [-1, -1, -1], max: [0.505, 1, 1]}");
    assert_near(moments_of(volume_of(&playing), "soot").total / (4 * WK_PI * 0.008 / 3), 0.5, 0.02);
    end_show(&playing);
}

TEST(viscosity_spreads_a_shear_as_the_error_function)
{
    show playing = PLAY("calm.yaml", "duration=0.2", "fire.viscosity=0.01",
                        PUFF "shape={type: box, size: [2, 0.2, 0.8]}", PUFF "velocity=[0.001, 0, 0]");
    double first = value_at(volume_of(&playing), "vel", 0, 0, 0, 0);
    double width = sqrt(4 * 0.01 * 0.2);
    assert_near(first / 0.001, (erf(0.0875 / width) + erf(0.1125 / width)) / 2, 0.04);
    end_show(&playing);
}

static double energy_of_swirl(const char *first, const char *second)
{
    show playing = PLAY("calm.yaml", "duration=0.2", PUFF "temperature=1000", first, second);
    const wick_volume *volume = volume_of(&playing);
    double sum = 0;
    EACH_VOXEL (voxel, volume) {
        sum += pow((double)values_of(volume, "vel")[3 * (ptrdiff_t)voxel], 2);
    }
    end_show(&playing);
    return sum;
}

TEST(turbulence_stirs_only_hot_gas_and_confinement_adds_to_it)
{
    double stirred = energy_of_swirl("fire.turbulence=5", "fire.vorticity=0");
    assert_true(stirred > 1);
    assert_true(energy_of_swirl("fire.turbulence=5", "fire.vorticity=10") > 1.2 * stirred);
    assert_true(energy_of_swirl("fire.turbulence=5", PUFF "temperature=0") == 0);
}

/* The greatest height at which the flame is above 1% of its peak for half of the time. */
static double flame_height(show playing)
{
    enum { LAYERS = 50, FRAMES = 96 };
    int burning[LAYERS] = {0};
    advance(&playing, 24);
    for (int frame = 0; frame < FRAMES; frame++) {
        advance(&playing, 1);
        const wick_volume *volume = volume_of(&playing);
        const float *flame = values_of(volume, "flame");
        double least = 0.01 * moments_of(volume, "flame").peak;
        bool reached[LAYERS] = {0};
        EACH_VOXEL (voxel, volume) {
            if ((double)flame[voxel] > least) {
                reached[(int)(centre_of(volume, voxel).v[2] / volume->voxel_size)] = true;
            }
        }
        for (int layer = 0; layer < LAYERS; layer++) {
            burning[layer] += reached[layer] ? 1 : 0;
        }
    }
    int top = LAYERS - 1;
    while (top > 0 && burning[top] < FRAMES / 2) {
        top--;
    }
    end_show(&playing);
    return (top + 0.5) * 0.04;
}

TEST(a_sparse_flame_is_as_tall_as_a_dense_one)
{
    double dense = flame_height(START("bonfire.yaml", COARSE, "fire.sparse=false"));
    assert_between(dense, 0.6, 1.8);
    assert_near(flame_height(START("bonfire.yaml", COARSE)) / dense, 1, 0.15);
}

TEST(a_fire_with_no_bounds_stops_growing)
{
    show playing =
        START("fire: {voxel_size: 0.06, fuels: {a: {}}, sources: {pool: {shape: {type: disc, radius: 0.3}}}}");
    double most[2] = {0};
    for (int frame = 0; frame < 60 * 24; frame++) {
        advance(&playing, 1);
        most[frame / 720] = fmax(most[frame / 720], (double)wick_effect_stats(playing.effect)->voxels);
    }
    assert_between(most[1], 10000, 1.25 * most[0]);
    end_show(&playing);
}

TEST(a_fire_four_times_larger_is_the_same_at_half_the_speed)
{
    const char *scene = "{duration: 0.5, export: {grids: [soot]}, fire: {voxel_size: 0.03, substeps: 2, fuels: {a: "
                        "{}}, sources: {a: {shape: {type: disc}}}}}";
    show small = PLAY(scene);
    show large = PLAY(scene, "time_scale=2", "fire.voxel_size=0.12", "fire.sources.a.scale=4");
    moments little = moments_of(volume_of(&small), "soot");
    moments big = moments_of(volume_of(&large), "soot");
    assert_near(big.total / little.total, 64, 0.5);
    assert_near(big.mean.v[2] / little.mean.v[2], 4, 0.04);
    end_show(&small);
    end_show(&large);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(the_bonfire_meets_its_divergence_in_every_frame_and_reports_it_truly),
        RUN(a_light_ball_starts_to_rise_as_its_added_mass_allows),
        RUN(burning_gas_expands_at_the_stated_rate),
        RUN(wind_carries_a_puff_many_tiles_a_step_and_cubic_advection_keeps_it_sharper),
        RUN(gas_that_leaves_the_bounds_is_gone),
        RUN(viscosity_spreads_a_shear_as_the_error_function),
        RUN(turbulence_stirs_only_hot_gas_and_confinement_adds_to_it),
        RUN(a_sparse_flame_is_as_tall_as_a_dense_one),
        RUN(a_fire_with_no_bounds_stops_growing),
        RUN(a_fire_four_times_larger_is_the_same_at_half_the_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
