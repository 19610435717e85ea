#include "support.h"

#define EACH_SCALE(scale) for (int scale = 1; (scale) <= 4; (scale) *= 2)
#define SCALE(scale) text("fire.velocity_voxel_scale=%d", scale)
#define POOL \
    "{fire: {voxel_size: 0.03, sources: {pool: {shape: {type: disc, radius: 0.15}, fuel: propane, power: 30}}}}"

/* In kJ, over so many frames at 24 fps. */
static double released_in(const show *playing, int frames)
{
    double sum = 0;
    for (int frame = 0; frame < frames; frame++) {
        advance(playing, 1);
        sum += wick_effect_stats(playing->effect)->heat_release / 24;
    }
    return sum;
}

static double total_of(const show *playing, const char *grid)
{
    return moments_of(volume_of(playing), grid).total;
}

TEST(a_pool_in_mid_air_holds_as_much_vapour_as_one_on_the_floor)
{
    double unburnt[2] = {0};
    for (int raised = 0; raised < 2; raised++) {
        show playing =
            START(POOL, text("fire.sources.pool.position=[0, 0, %d]", raised), "warm_up=0.5", "export.grids=[fuel]");
        for (int frame = 0; frame < 24; frame++) {
            advance(&playing, 1);
            unburnt[raised] += total_of(&playing, "fuel");
        }
        end_show(&playing);
    }
    assert_between(unburnt[1] / unburnt[0], 0.6, 1.6);
}

TEST(all_the_fuel_that_a_power_stands_for_burns_or_is_still_there)
{
    EACH_SCALE(scale)
    {
        show playing = START(POOL, SCALE(scale), scale == 4 ? "fire.voxel_size=0.02" : "seed=1",
                             "export.grids=[fuel, heat_release]");
        const double burnt = released_in(&playing, 18);
        assert_near((burnt + 46300 * total_of(&playing, "fuel")) / (30 * 0.75), 1, 0.02);
        assert_between(burnt / (30 * 0.75), 0.5, 1);
        assert_near(total_of(&playing, "heat_release") / wick_effect_stats(playing.effect)->heat_release, 1, 0.2);
        end_show(&playing);
    }
}

TEST(the_gas_holds_the_heat_that_is_not_radiated)
{
    EACH_SCALE(scale)
    {
        show playing =
            START(POOL, SCALE(scale), "fire.sources.pool={shape: {type: disc, radius: 0.15}, fuel: propane, power: 3}",
                  "fire.cutoff=0.0002", "export={grids: [temperature], temperature_unit: 1}");
        const double burnt = released_in(&playing, 18);
        const wick_volume *volume = volume_of(&playing);
        const float *kelvin = values_of(volume, "temperature");
        double held = 0;
        EACH_VOXEL (voxel, volume) {
            held += kelvin[voxel] > 0 ? 353 * 1.005 * (1 - 293 / (double)kelvin[voxel]) * pow(0.03, 3) : 0;
        }
        assert_near(held / ((1 - 0.28) * burnt), 1, 0.07);
        end_show(&playing);
    }
}

TEST(a_mass_is_all_given_off_as_a_leak_or_as_a_burst)
{
    for (int bursts = 0; bursts < 2; bursts++) {
        show playing = START(
            "{fire: {voxel_size: 0.12, sources: {tank: {shape: {type: sphere, radius: 0.2}, position: [0, 0, 0.3],"
            " fuel: petrol, mass: 0.05, start: 0}}}, export: {grids: [fuel]}}",
            text("fire.sources.tank.stop=%g", bursts != 0 ? 0 : 0.4));
        const double burnt = released_in(&playing, 12) / 43700;
        assert_near((burnt + total_of(&playing, "fuel")) / 0.05, 1, 0.03);
        assert_true(burnt / 0.05 > (bursts != 0 ? 0.9 : 0.05));
        end_show(&playing);
    }
}

#define WALL(size, position) "{shape: {type: box, size: " size "}, position: " position "}"
#define SEALED \
    "solids={a: " WALL("[0.2, 1, 1]", "[-0.4, 0, 0.3]") ", b: " WALL("[0.2, 1, 1]", "[0.4, 0, 0.3]") ", c: " WALL( \
        "[1, 0.2, 1]", "[0, -0.4, 0.3]") ", d: " WALL("[1, 0.2, 1]", "[0, 0.4, 0.3]") ", e: " WALL("[1, 1, 0.2]", \
                                                                                                   "[0, 0, 0.7]") "}"

TEST(a_burner_in_a_sealed_box_goes_out_within_its_oxygen)
{
    const double most = 0.6 * 0.6 * 0.6 * 1.2 * 0.232 * 13100;
    for (int scale = 1; scale <= 2; scale++) {
        show playing = START(POOL, SCALE(scale), SEALED, "fire.voxel_size=0.05", "fire.sources.pool.power=80");
        assert_between(released_in(&playing, 7 * 24) / most, 0.15, 1);
        assert_between(released_in(&playing, 24), 0, 0.02 * 80);
        end_show(&playing);
    }
}

TEST(a_burst_does_not_pass_through_walls)
{
    show playing = START(
        POOL, SEALED, "fire.voxel_size=0.05", "export.grids=[temperature]",
        "fire.sources.pool={shape: {type: point}, position: [0, 0, 0.2], fuel: petrol, mass: 0.02, start: 0, stop: 0}");
    assert_true(released_in(&playing, 4) > 10);
    const wick_volume *volume = volume_of(&playing);
    const float *kelvin = values_of(volume, "temperature");
    EACH_VOXEL (voxel, volume) {
        assert_true(kelvin[voxel] == 0 || fabs(centre_of(volume, voxel).v[0]) < 0.35);
    }
    end_show(&playing);
}

TEST(unlit_gas_drifts_to_a_pilot_and_flashes_back)
{
    for (int scale = 1; scale <= 2; scale++) {
        show playing =
            START("{fire: {voxel_size: 0.03, wind: [0.5, 0, 0], bounds: {min: [-0.3, -0.4, 0], max: [1, 0.4, 0.8]}, "
                  "sources: {"
                  "leak: {shape: {type: disc, radius: 0.12}, fuel: propane, power: 60, temperature: 293},"
                  "pilot: {shape: {type: sphere, radius: 0.03}, position: [0.6, 0, 0.03], fuel: methane, power: 1}}},"
                  "export: {grids: [heat_release]}}",
                  SCALE(scale));
        assert_near(released_in(&playing, 12) / 0.5, 1, 0.3);
        released_in(&playing, 72);
        assert_between(released_in(&playing, 24), 35, 90);
        assert_between(moments_of(volume_of(&playing), "heat_release").mean.v[0], 0, 0.35);
        end_show(&playing);
    }
}

TEST(a_source_on_a_solids_skin_burns_at_its_power)
{
    for (int scale = 1; scale <= 2; scale++) {
        show playing =
            START(POOL, SCALE(scale), "solids.ball={shape: {type: sphere, radius: 0.15}, position: [0, 0, 0.5]}",
                  "fire.sources.pool.shape={type: sphere, radius: 0.15}", "fire.sources.pool.position=[0, 0, 0.5]",
                  "export.grids=[fuel]");
        const double burnt = released_in(&playing, 18);
        assert_near((burnt + 46300 * total_of(&playing, "fuel")) / (30 * 0.75), 1, 0.05);
        assert_true(burnt > 10);
        end_show(&playing);
    }
}

TEST(a_log_loses_the_kilograms_that_burn)
{
    for (int scale = 1; scale <= 2; scale++) {
        show playing = START(
            POOL, SCALE(scale), "fire.sources.pool.stop=1", "export.grids=[fuel]",
            "solids.log={shape: {type: cylinder, radius: 0.07, height: 0.4}, position: [0, 0, 0.2], rotation: [0, 90, "
            "0]}",
            "fire.sources.wood={shape: {type: cylinder, radius: 0.07, height: 0.4}, attach_to: log, solid_fuel: 2}");
        const double burnt = released_in(&playing, 48);
        const double lost = 2 - wick_effect_stats(playing.effect)->solid_fuel;
        assert_between(lost, 0.0005, 0.01);
        assert_near((burnt - 30) / 15000 + total_of(&playing, "fuel"), lost, 0.1 * lost);
        assert_true(wick_effect_stats(playing.effect)->heat_release > 3);
        end_show(&playing);
    }
}

TEST(particles_give_their_mass_or_their_power)
{
    for (int by_mass = 0; by_mass < 2; by_mass++) {
        show playing =
            START("{fire: {voxel_size: 0.04}, export: {grids: [fuel]}, particles: {drops: {position: [0, 0, 0.5],"
                  " count: 5, life: 0.25, speed: 1, spread: 90, size: 0.05, feeds_fire: {fuel: heptane}}}}",
                  by_mass != 0 ? "particles.drops.feeds_fire.mass=0.0001" : "particles.drops.feeds_fire.power=17.84");
        assert_near((released_in(&playing, 10) / 44600 + total_of(&playing, "fuel")) / 0.0005, 1, 0.03);
        end_show(&playing);
    }
}

TEST(a_larger_source_far_away_changes_nothing)
{
    show alone = START(POOL);
    show beside = START(
        POOL,
        "fire.sources.far={shape: {type: sphere, radius: 1.5}, position: [20, 0, 2], fuel: {}, soot: 1, start: 9}");
    const double expected = released_in(&alone, 12);
    assert_near(released_in(&beside, 12), expected, 0);
    end_show(&alone);
    end_show(&beside);
}

TEST(a_match_beside_a_bonfire_is_still_a_match)
{
    show playing = START("{fire: {sources: {bonfire: {shape: {type: disc, radius: 0.5}, power: 500},"
                         " match: {shape: {type: point}, position: [3, 0, 1], fuel: wood, power: 0.08}}},"
                         " export: {grids: [heat_release]}}");
    advance(&playing, 12);
    const wick_volume *volume = volume_of(&playing);
    const float *heat = values_of(volume, "heat_release");
    double near = 0;
    EACH_VOXEL (voxel, volume) {
        near += wk_length(wk_minus(centre_of(volume, voxel), (wk_vector){{3, 0, 1}})) < 0.15 ? (double)heat[voxel] : 0;
    }
    assert_near(near * pow(volume->voxel_size, 3) / 0.08, 1, 0.15);
    end_show(&playing);
}

TEST(the_smoke_nears_the_fuels_yield)
{
    show playing =
        START(POOL, "fire.sources.pool={shape: {type: disc, radius: 0.15}, fuel: diesel, power: 40, stop: 0.5}",
              "fire.cutoff=0.002", "export.grids=[soot]");
    const double kilograms = released_in(&playing, 36) / 43000;
    assert_near(total_of(&playing, "soot") / 1000 / kilograms, 0.1, 0.03);
    end_show(&playing);
}

TEST(a_plume_with_no_bounds_stops_growing)
{
    show playing = START(POOL);
    advance(&playing, 72);
    const double voxels = (double)wick_effect_stats(playing.effect)->voxels;
    advance(&playing, 120);
    assert_between((double)wick_effect_stats(playing.effect)->voxels / voxels, 0.4, 1.3);
    end_show(&playing);
}

TEST(no_resolution_is_hotter_than_the_fuel_can_make_it)
{
    EACH_SCALE(scale)
    {
        show playing =
            START(POOL, SCALE(scale), "fire.voxel_size=0.02", "export={grids: [temperature], temperature_unit: 1}");
        advance(&playing, 18);
        const wick_volume *volume = volume_of(&playing);
        const float *kelvin = values_of(volume, "temperature");
        double peak = 0;
        EACH_VOXEL (voxel, volume) {
            peak = fmax(peak, (double)kelvin[voxel]);
        }
        assert_between(peak, 1500, 1950);
        end_show(&playing);
    }
}

TEST(a_polygon_burns_as_a_rectangle_of_its_area)
{
    const char *const shapes[] = {"{type: rectangle, size: [0.4, 0.2]}",
                                  "{type: polygon, points: [[0, 0], [0, 0.4], [0.4, 0]]}"};
    double given[2];
    for (int index = 0; index < 2; index++) {
        show playing = START(POOL, "fire.sources.pool.power=", text("fire.sources.pool.shape=%s", shapes[index]),
                             "export.grids=[fuel]");
        given[index] = released_in(&playing, 6);
        given[index] += 46300 * total_of(&playing, "fuel");
        end_show(&playing);
    }
    assert_near(given[1] / given[0], 1, 0.02);
}

TEST(frames_within_a_step_leave_the_fire_as_it_would_be_without_them)
{
    for (int real = 0; real < 2; real++) {
        double totals[2];
        for (int slow = 0; slow < 2; slow++) {
            show playing = START("{fire: {voxel_size: 0.1, sources: {pool: {shape: {type: disc, radius: 0.3}}}}}",
                                 real != 0 ? "fire.fuels.a={like: propane}" : "fire.fuels.a={}",
                                 text("time_scale=%g", slow != 0 ? 0.2 : 1));
            advance(&playing, slow != 0 ? 30 : 6);
            totals[slow] = total_of(&playing, "temperature");
            end_show(&playing);
        }
        assert_near(totals[1] / totals[0], 1, 0.002);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(a_pool_in_mid_air_holds_as_much_vapour_as_one_on_the_floor),
        RUN(all_the_fuel_that_a_power_stands_for_burns_or_is_still_there),
        RUN(the_gas_holds_the_heat_that_is_not_radiated),
        RUN(a_mass_is_all_given_off_as_a_leak_or_as_a_burst),
        RUN(a_burner_in_a_sealed_box_goes_out_within_its_oxygen),
        RUN(a_burst_does_not_pass_through_walls),
        RUN(unlit_gas_drifts_to_a_pilot_and_flashes_back),
        RUN(a_source_on_a_solids_skin_burns_at_its_power),
        RUN(a_log_loses_the_kilograms_that_burn),
        RUN(particles_give_their_mass_or_their_power),
        RUN(a_larger_source_far_away_changes_nothing),
        RUN(a_match_beside_a_bonfire_is_still_a_match),
        RUN(the_smoke_nears_the_fuels_yield),
        RUN(a_plume_with_no_bounds_stops_growing),
        RUN(no_resolution_is_hotter_than_the_fuel_can_make_it),
        RUN(a_polygon_burns_as_a_rectangle_of_its_area),
        RUN(frames_within_a_step_leave_the_fire_as_it_would_be_without_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
