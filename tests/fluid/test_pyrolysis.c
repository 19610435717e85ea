#include "support.h"

#define BLOCK "fire.sources.puff={shape: {type: box, size: 0.2}, solid_fuel: 0.5, noise: 0}"
#define LOG_SHAPE "shape: {type: cylinder, radius: 0.1, height: 0.6}"

static double solid_fuel(const show *playing)
{
    return wick_effect_stats(playing->effect)->solid_fuel;
}

TEST(solid_fuel_turns_into_gas_at_its_rate_only_where_it_is_hot_enough)
{
    EACH_FPS (fps) {
        for (int hot = 0; hot < 2; hot++) {
            show playing =
                START("calm.yaml", text("fps=%d", fps), BLOCK,
                      "fire.fuels.wood={ignition: 5000, pyrolysis: 600, release: 0.8}",
                      text("fire.sources.oven={shape: {type: box, size: 0.3}, fuel: {}, noise: 0, temperature: %d}",
                           599 + 2 * hot));
            advance(&playing, fps / 4);
            assert_near(solid_fuel(&playing) / 0.008, 0.5 - hot * 0.8 / 4, 0.002);
            advance(&playing, fps / 2);
            assert_near(solid_fuel(&playing) / 0.008, hot != 0 ? 0 : 0.5, 0.002);
            assert_near(moments_of(volume_of(&playing), "fuel").total + solid_fuel(&playing), 0.004, 2e-5);
            end_show(&playing);
        }
    }
}

TEST(a_log_keeps_its_fuel_until_a_flame_reaches_it_and_then_burns_out)
{
    /* The match burns far away at first, and passes under the log at 0.5 s. The log is turning all the while. */
    show playing = START("{fire: {combustion: paper, voxel_size: 0.025, sources: {"
                         "wood: {attach_to: log, " LOG_SHAPE ", solid_fuel: 2},"
                         "match: {shape: {type: sphere, radius: 0.1}, stop: 1,"
                         " position: {over_time: {0.4: [0, 1.5, 0.2], 0.5: [0, 0, 0.2]}}}}},"
                         "solids: {log: {" LOG_SHAPE
                         ", position: [0, 0, 0.45], rotation: {over_time: {0: [0, 90, 0], 4: [0, 90, 40]}}}}}");
    advance(&playing, 1);
    const double stock = solid_fuel(&playing);
    assert_near(stock / (2 * WK_PI * 0.1 * 0.1 * 0.6), 1, 0.03);
    advance(&playing, 8);
    assert_near(solid_fuel(&playing), stock, 0);
    assert_near(value_at(volume_of(&playing), "flame", 0, 0, 0.6, 0), 0, 0);
    advance(&playing, 18);
    assert_between(solid_fuel(&playing) / stock, 0, 0.9);
    assert_true(moments_of(volume_of(&playing), "flame").total > 1e-4);
    advance(&playing, 110);
    assert_between(solid_fuel(&playing) / stock, 0, 0.5);
    assert_near(moments_of(volume_of(&playing), "flame").total, 0, 1e-9);
    end_show(&playing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(solid_fuel_turns_into_gas_at_its_rate_only_where_it_is_hot_enough),
        RUN(a_log_keeps_its_fuel_until_a_flame_reaches_it_and_then_burns_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
