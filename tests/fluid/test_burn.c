/* Burning, cooling and mixing in still air, against their closed forms. */
#include "support.h"

static double middle(const show *playing, const char *grid)
{
    return value_at(volume_of(playing), grid, 0, 0, 0, 0);
}

TEST(fuel_with_enough_oxygen_burns_exponentially)
{
    show playing = PLAY("still-burn.yaml");
    assert_near(middle(&playing, "fuel"), 0.027067, 1e-6);
    assert_near(middle(&playing, "temperature"), 1345.87, 0.01);
    assert_near(middle(&playing, "soot"), 0.086466, 1e-6);
    end_show(&playing);
}

TEST(starved_fuel_burns_at_the_rate_of_its_oxygen)
{
    show playing = PLAY("still-burn.yaml", "fire.sources.cloud.fuel.gas=0.8", "fire.fuels.gas.oxygen=0.5");
    assert_near(middle(&playing, "fuel"), 0.632, 0.001);
    assert_near(middle(&playing, "temperature"), 1336, 1);
    end_show(&playing);
}

TEST(nothing_burns_without_air_or_below_ignition)
{
    const char *const settings[] = {"fire.sources.cloud.fuel.gas=1", "fire.fuels.gas.ignition=1001"};
    const double fuel[] = {1, 0.2};
    for (int index = 0; index < COUNT(settings); index++) {
        show playing = PLAY("still-burn.yaml", settings[index]);
        assert_near(middle(&playing, "fuel"), fuel[index], 1e-7);
        assert_near(middle(&playing, "temperature"), 1000, 0);
        end_show(&playing);
    }
}

TEST(cooling_is_the_same_at_any_step)
{
    const char *const steps[][2] = {{"fps=1", "fire.substeps=1"}, {"fps=25", "fire.substeps=8"}};
    for (int index = 0; index < COUNT(steps); index++) {
        show playing = PLAY("still-burn.yaml", steps[index][0], steps[index][1], "fire.cooling=3000",
                            "fire.sources.cloud.fuel={}", "fire.sources.cloud.temperature=2293");
        assert_near(middle(&playing, "temperature"), 1426.03, 0.02);
        end_show(&playing);
    }
}

TEST(fuels_share_the_oxygen_and_keep_their_own_laws)
{
    /* Three fuels spill into a second bundle. The starved one loses burn_rate O / oxygen times its share of F. */
    show playing =
        PLAY("still-burn.yaml", "duration=0.04", "fire.fuels.rich={burn_rate: 1, oxygen: 2, tint: [0, 3, 0]}",
             "fire.fuels.damp={ignition: 5000}", "fire.sources.cloud.fuel={gas: 0.1, rich: 0.2, damp: 0.1}",
             "export.grids=[fuel_gas, fuel_rich, fuel_damp, gas, flame, flame_color]");
    double starved_rate = 0.21 * 0.6 / 2 * 0.5;
    assert_near(middle(&playing, "fuel_gas"), 0.1 * exp(-0.08), 1e-6);
    assert_near(middle(&playing, "fuel_rich"), 0.2 - starved_rate * 0.04, 2e-5);
    assert_near(middle(&playing, "fuel_damp"), 0.1, 1e-7);
    assert_near(middle(&playing, "gas"), 0.4, 1e-6);
    assert_near(middle(&playing, "flame"), 0.2 * exp(-0.07) + starved_rate, 1e-3);
    assert_near(value_at(volume_of(&playing), "flame_color", 0, 0, 0, 1), 3 * starved_rate, 2e-3);
    end_show(&playing);
}

TEST(gas_fades_exponentially_and_then_gives_its_tiles_back)
{
    show playing = PLAY("calm.yaml", "duration=0.4", "fire.soot_decay=10", "fire.dissipation=12",
                        "fire.sources.puff.temperature=1293");
    assert_near(middle(&playing, "soot"), exp(-4), 1e-6);
    assert_near(middle(&playing, "temperature"), 293 + 1000 * exp(-4.8), 1e-3);
    advance(&playing, 30);
    assert_int_equal(wick_effect_stats(playing.effect)->voxels, 0);
    end_show(&playing);
}

TEST(diffusion_adds_2Dt_to_the_variance_at_any_voxel_size)
{
    const char *const sizes[] = {"fire.voxel_size=0.05", "fire.voxel_size=0.025"};
    for (int index = 0; index < COUNT(sizes); index++) {
        show playing = PLAY("calm.yaml", sizes[index], "fire.diffusion=0.03", "fire.fuels.gas={ignition: 5000}",
                            "fire.sources.puff.fuel={gas: 0.5}");
        moments before = moments_of(volume_of(&playing), "fuel");
        advance(&playing, 5);
        moments after = moments_of(volume_of(&playing), "fuel");
        assert_near(after.variance.v[0] - before.variance.v[0], 2 * 0.03 * 0.2, 1e-4);
        assert_near(after.total / before.total, 1, 0.002);
        end_show(&playing);
    }
}

TEST(warm_up_and_time_scale_count_in_simulated_seconds)
{
    show playing = PLAY("still-burn.yaml", "warm_up=0.3", "time_scale=0.5", "fire.sources.cloud.stop=-0.3");
    assert_near(middle(&playing, "fuel"), 0.2 * exp(-2 * 0.8), 1e-6);
    end_show(&playing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(fuel_with_enough_oxygen_burns_exponentially),
        RUN(starved_fuel_burns_at_the_rate_of_its_oxygen),
        RUN(nothing_burns_without_air_or_below_ignition),
        RUN(cooling_is_the_same_at_any_step),
        RUN(fuels_share_the_oxygen_and_keep_their_own_laws),
        RUN(gas_fades_exponentially_and_then_gives_its_tiles_back),
        RUN(diffusion_adds_2Dt_to_the_variance_at_any_voxel_size),
        RUN(warm_up_and_time_scale_count_in_simulated_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
