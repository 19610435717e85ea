/* The handles on the gas: sprays, sources' velocities, masks, curves, colour, water and finer scalars. */
#include "support.h"

#include "data/real_fuels.h"

#define STILL \
    "voxel_size: 0.05, floor: false, buoyancy: 0, turbulence: 0, vorticity: 0, soot_decay: 0, dissipation: 0, " \
    "cooling: 0, cutoff: 0.00001"
#define COLD "fuel: {}, noise: 0, temperature: 0"
#define BALL(radius) "shape: {type: sphere, radius: " #radius "}"
#define ROOM \
    "bounds: {min: [-1.2, -1.2, -1.2], max: [1.2, 1.2, 1.2]}, sources: {room: {shape: {type: box, size: 3}, " COLD \
    ", soot: 1, stop: 0}"
#define AIR_DENSITY (353.0 / 293)

static double sum_of(const wick_volume *volume, const char *grid, int component)
{
    const float *values = values_of(volume, grid);
    double sum = 0;
    EACH_VOXEL (voxel, volume) {
        sum += (double)values[3 * voxel + component];
    }
    return sum * pow(volume->voxel_size, 3);
}

static double soot_of(const show *playing)
{
    return moments_of(volume_of(playing), "soot").total;
}

/* The pressure is 0 all round the room, so it adds no momentum. */
TEST(particles_and_gas_keep_their_momentum)
{
    for (int scale = 1; scale <= 2; scale++) {
        show playing = PLAY("{duration: 0.25, fire: {" STILL ", " ROOM "}}, particles: {p: {count: 400, " BALL(
                                0.3) ", speed: 1, direction: [1, 0, 0], mass: 0.0001, follow_fire: 6, life: 9, "
                                     "feeds_fire: {momentum: 1}}}}",
                            text("fire.velocity_voxel_scale=%d", scale));
        const double in_particles = 0.04 * spread_of(system_of(&playing, 0), true).mean.v[0];
        const double in_gas = AIR_DENSITY * sum_of(volume_of(&playing), "vel", 0);
        assert_between(in_gas / 0.04, 0.6, 0.8);
        assert_near((in_particles + in_gas) / 0.04, 1, 0.02);
        assert_near(sum_of(volume_of(&playing), "vel", 1) / 0.04, 0, 0.01);
        end_show(&playing);
    }
}

TEST(a_heavy_spray_throws_the_gas_no_faster_than_itself)
{
    show playing = PLAY("{duration: 0.125, fire: {" STILL ", " ROOM "}}, particles: {p: {count: 2000, " BALL(
        0.2) ", speed: 2, direction: [1, 0, 0], mass: 1, follow_fire: 1, life: 9, feeds_fire: {momentum: 1}}}}");
    assert_between(value_at(volume_of(&playing), "vel", 0.24, 0.01, 0.01, 0), 1.4, 2.1);
    end_show(&playing);
}

static wk_vector blown_by(const char *keys)
{
    show playing = PLAY(text("{duration: 0.25, fire: {" STILL ", sources: {a: {" COLD ", soot: 1, %s}}}}", keys));
    wk_vector found;
    for (int axis = 0; axis < 3; axis++) {
        found.v[axis] = value_at(volume_of(&playing), "vel", 0.01, 0.01, 0.01, axis);
    }
    end_show(&playing);
    return found;
}

TEST(a_source_blows_along_its_own_axes_or_with_its_own_motion)
{
    assert_vector(blown_by("shape: {type: box, size: [0.5, 0.5, 2]}, rotation: [0, 90, 0], speed: 1").v, 1, 0, 0, 0.1);
    assert_vector(blown_by("shape: {type: box, size: [0.5, 2, 0.5]}, position: {over_time: {0: [0, -0.5, 0], "
                           "1: [0, 1.5, 0]}}, inherit: 0.5")
                      .v,
                  0, 1, 0, 0.1);
}

/* Outside a ball that gives off Q, the speed is Q / (4 pi r^2). */
TEST(a_source_swells_sucks_and_blows_outward)
{
    static const struct {
        const char *keys;
        double flow;
    } cases[] = {{"divergence: 4", 4 * 4 * WK_PI / 3 * 0.027},
                 {"divergence: -4", -4 * 4 * WK_PI / 3 * 0.027},
                 {"direction: outward, speed: 0.5", 0.5 * 4 * WK_PI * 0.09}};
    for (int index = 0; index < COUNT(cases); index++) {
        show playing =
            PLAY(text("{duration: 0.125, fire: {" STILL ", " ROOM ", a: {" BALL(0.3) ", " COLD ", soot: 1, %s}}}}",
                      cases[index].keys));
        const wk_vector at = {{0.525, 0.025, 0.025}};
        const double speed = value_at(volume_of(&playing), "vel", at.v[0], at.v[1], at.v[2], 0);
        assert_near(speed * 4 * WK_PI * wk_dot(at, at) / cases[index].flow, 1, 0.1);
        end_show(&playing);
    }
}

#define TWO_PUFFS \
    "{duration: 0.5, export: {grids: [soot, vel]}, fire: {" STILL ", sources: {a: &puff {" BALL( \
        0.2) ", " COLD ", soot: 1, stop: 0, position: [-2, 0, 0]}, b: {<<: *puff, position: [2, 0, 0]}}}}"
#define ABOUT_A "shape: {type: box, size: 2}, position: [-2, 0, 0]"

TEST(a_mask_leaves_the_outside_untouched)
{
    static const char *const edits[][2] = {
        {"fire.soot_decay=3", "fire.masks.soot_decay={" ABOUT_A "}"},
        {"fire.forces=[{type: flow, velocity: [0, 0, 2]}]", "fire.forces.0.mask={" ABOUT_A "}"},
        {"fire.forces=[{type: random, strength: 30, size: 0.3}]", "fire.forces.0.mask={" ABOUT_A "}"},
        {"fire.forces=[{type: disturbance, strength: 200}]", "fire.forces.0.mask={" ABOUT_A "}"},
        {"fire.forces=[{type: attract, strength: 30}]",
         "fire.forces.0.mask={shape: {type: box, size: 2}, position: [2, 0, 0], invert: true}"},
    };
    show plain = PLAY(TWO_PUFFS);
    const wick_volume *before = volume_of(&plain);
    for (int index = 0; index < COUNT(edits); index++) {
        show playing = PLAY(TWO_PUFFS, edits[index][0], edits[index][1]);
        const wick_volume *after = volume_of(&playing);
        double changed[2] = {0, 0};
        EACH_VOXEL (voxel, before) {
            const wk_vector at = centre_of(before, voxel);
            changed[at.v[0] > 0] +=
                fabs(value_at(after, "soot", at.v[0], at.v[1], at.v[2], 0) - (double)values_of(before, "soot")[voxel]);
        }
        assert_between(changed[0], 20, 600);
        assert_near(changed[1], 0, 1e-3);
        end_show(&playing);
    }
    end_show(&plain);
}

/* Each is a smoothstep. */
TEST(a_masks_ramps_and_its_soft_edge_give_shares_of_a_rate)
{
    static const struct {
        const char *mask;
        double share;
    } cases[] = {{"height: [-0.975, 3.025]", 5 / 32.0},
                 {"height: [3.025, -0.975]", 27 / 32.0},
                 {"temperature: [93, 493]", 0.5},
                 {"temperature: [93, 493], height: [-0.975, 3.025], invert: true", 59 / 64.0},
                 {"speed: [1, 2]", 0},
                 {"soot: [0, 0.01]", 1},
                 {"shape: {type: box, size: 2}, position: [2.025, 0, 1.525], scale: [9, 9, 1], softness: 1", 0.5}};
    for (int index = 0; index < COUNT(cases); index++) {
        show playing = PLAY(TWO_PUFFS, "fire.soot_decay=2", text("fire.masks.soot_decay={%s}", cases[index].mask));
        assert_near(value_at(volume_of(&playing), "soot", 2.025, 0.025, 0.025, 0), exp(-cases[index].share), 0.002);
        end_show(&playing);
    }
}

TEST(heat_is_lost_only_within_its_masks)
{
    static const char *const edits[][2] = {{"cooling", "100000"}, {"dissipation", "3"}};
    for (int index = 0; index < COUNT(edits); index++) {
        show playing = PLAY(TWO_PUFFS, "fire.sources.a.temperature=600", "fire.sources.b.temperature=600",
                            "export={grids: [temperature], temperature_unit: 1}",
                            text("fire.%s=%s", edits[index][0], edits[index][1]),
                            text("fire.masks.%s={" ABOUT_A "}", edits[index][0]), "fire.sources.b.soot=0");
        assert_between(value_at(volume_of(&playing), "temperature", -2, 0, 0, 0), 0, 590);
        assert_near(value_at(volume_of(&playing), "temperature", 2, 0, 0, 0), 600, 0.01);
        end_show(&playing);
    }
}

/* Outside it, hot gas still mixes a little with the air above. */
TEST(hot_gas_rises_only_within_buoyancys_mask)
{
    for (int inside = 0; inside < 2; inside++) {
        show playing = PLAY(TWO_PUFFS, inside ? "fire.sources.b.soot=0" : "fire.sources.a.soot=0",
                            "fire.sources.a.temperature=600", "fire.sources.b.temperature=600", "fire.buoyancy=1",
                            "fire.masks.buoyancy={" ABOUT_A "}");
        assert_near(moments_of(volume_of(&playing), "soot").mean.v[2], inside ? 0.4 : 0, inside ? 0.2 : 0.04);
        end_show(&playing);
    }
}

TEST(drag_slows_all_the_gas_by_its_rate)
{
    double momenta[2];
    for (int drags = 0; drags < 2; drags++) {
        show playing = PLAY("{duration: 0.5, fire: {" STILL ", " ROOM
                            ", a: {" BALL(0.3) ", " COLD ", soot: 1, velocity: [0.1, 0, 0], stop: 0}}}}",
                            text("fire.forces=[{type: drag, coupling: %d}]", 2 * drags));
        momenta[drags] = sum_of(volume_of(&playing), "vel", 0);
        end_show(&playing);
    }
    assert_near(momenta[1] / momenta[0], exp(-1), 0.035);
}

#define SQUARE "closed: true, points: [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]]"

TEST(a_curve_gives_off_smoke_along_it_and_leads_smoke_along_it)
{
    show line = PLAY("{duration: 0.04, export: {grids: [soot]}, fire: {" STILL ", sources: {a: {" COLD
                     ", soot: 1, shape: {type: curve, thickness: 0.4, points: [[0, 0, 0], [1, 1, 0], [2, 2, 0]]}}}}}");
    const moments tube = moments_of(volume_of(&line), "soot");
    assert_near(tube.total / (WK_PI * 0.04 * sqrt(8)), 1, 0.03);
    assert_vector(tube.mean.v, 1, 1, 0, 0.005);
    end_show(&line);

    show led = PLAY("{duration: 1.5, export: {grids: [soot]}, fire: {" STILL ", forces: [{type: curve, " SQUARE
                    ", speed: 1, radius: 0.8, suction: 1, coupling: 200}], sources: {a: {" BALL(
                        0.12) ", " COLD ", soot: 1, stop: 0, position: [1, 0, 0]}}}}");
    assert_vector(moments_of(volume_of(&led), "soot").mean.v, 0, 1, 0, 0.2);
    end_show(&led);
}

TEST(red_and_blue_smoke_mix_and_keep_their_totals)
{
    for (int scale = 1; scale <= 2; scale++) {
        show playing =
            START("{export: {grids: [soot, smoke_color]}, fire: {" STILL
                  ", forces: [{type: random, strength: 10, size: 0.4}],"
                  " sources: {red: &puff {" BALL(
                      0.2) ", " COLD ", soot: 1, stop: 0, position: [-0.25, 0, 0], smoke_color: "
                           "[1, 0, 0]}, blue: {<<: *puff, soot: 2, position: [0.25, 0, 0], smoke_color: [0, 0, 1]}}}}",
                  text("fire.velocity_voxel_scale=%d", scale));
        advance(&playing, 1);
        const double each = soot_of(&playing) / 3;
        advance(&playing, 23);
        const wick_volume *volume = volume_of(&playing);
        const float *soot = values_of(volume, "soot");
        const float(*colors)[3] = (const float(*)[3])values_of(volume, "smoke_color");
        wk_vector totals = {{0}};
        double mixed = 0;
        EACH_VOXEL (voxel, volume) {
            const double balls = (double)soot[voxel] * pow(0.05, 3) / each;
            for (int channel = 0; channel < 3; channel++) {
                totals.v[channel] += balls * (double)colors[voxel][channel];
            }
            mixed += colors[voxel][0] > 0.1f && colors[voxel][2] > 0.1f ? balls : 0;
        }
        assert_vector(totals.v, 1, 0, 2, 0.03);
        assert_between(mixed, 0.1, 3);
        end_show(&playing);
    }
}

/* In kJ. */
static double heat_left_by(double water, double *steam)
{
    show playing = PLAY(text(
        "{duration: 0.5, export: {grids: [temperature, soot], temperature_unit: 1}, fire: {" STILL
        ", sources: {a: {" BALL(0.5) ", fuel: {}, noise: 0, temperature: 450, stop: 0}}}, particles: {p: {count: "
                                     "20, " BALL(0.15) ", start: 0.1, life: 0.3, size: 0.2, feeds_fire: {water: %g}}}}",
        water / 20));
    const wick_volume *volume = volume_of(&playing);
    const float *kelvin = values_of(volume, "temperature");
    double held = 0;
    EACH_VOXEL (voxel, volume) {
        const double excess = fmax((double)kelvin[voxel] - 293, 0);
        const double per_kg = excess * (1.01 + (double)WK_CAPACITY_RISE / 2 * excess);
        held += 353 / (293 + per_kg / 1.01) * per_kg * pow(0.05, 3);
    }
    *steam = soot_of(&playing);
    end_show(&playing);
    return held;
}

/* 335 kJ bring a kilogram to the boil, and 2257 boil it. */
TEST(water_takes_its_heat_from_the_gas_and_turns_to_steam)
{
    double steam[3];
    const double held[3] = {heat_left_by(0, steam), heat_left_by(0.0001, steam + 1), heat_left_by(0.0002, steam + 2)};
    assert_near((held[0] - held[1]) / (0.0001 * (335 + 2257)), 1, 0.03);
    assert_near((held[0] - held[2]) / (0.0002 * (335 + 2257)), 1, 0.03);
    assert_true(steam[0] == 0);
    assert_near(steam[2], 10 * 0.0002, 1e-5);
}

TEST(water_lowers_a_source_by_its_share_of_the_dousing_and_all_of_that_puts_it_out)
{
    for (int halves = 1; halves <= 2; halves++) {
        show playing = START(text(
            "{fire: {voxel_size: 0.04, sources: {a: {shape: {type: disc, radius: 0.15}, fuel: propane, power: 20, "
            "dousing: 2}}}, particles: {p: {count: %d, position: [0, 0, 0.5], speed: 5, direction: [0, 0, -1], life: "
            "0.15, feeds_fire: {water: 0.1}}}}",
            10 * halves));
        advance(&playing, 24);
        double mean = 0;
        for (int frame = 0; frame < 48; frame++) {
            advance(&playing, 1);
            mean += wick_effect_stats(playing.effect)->heat_release / 48;
        }
        assert_near(mean, 20 - 10 * halves, 0.7);
        end_show(&playing);
    }
}

TEST(finer_scalars_leave_the_flow_and_the_fire_as_they_were)
{
    wk_vector sparks[2];
    moments heat[2];
    for (int upres = 1; upres <= 2; upres++) {
        show playing =
            PLAY("{duration: 1, export: {grids: [temperature]}, fire: {voxel_size: 0.04, sources: {a: {shape: "
                 "{type: disc, radius: 0.2}, fuel: propane, power: 50}}}, particles: {p: {count: 1, "
                 "position: [0, 0, 0.1], follow_fire: 5, life: 9}}}",
                 text("fire.upres=%d", upres));
        sparks[upres - 1] = spread_of(system_of(&playing, 0), false).mean;
        assert_near(volume_of(&playing)->voxel_size, 0.04 / upres, 1e-9);
        heat[upres - 1] = moments_of(volume_of(&playing), "temperature");
        end_show(&playing);
    }
    assert_between(sparks[0].v[2], 0.3, 4);
    assert_vector(sparks[1].v, sparks[0].v[0], sparks[0].v[1], sparks[0].v[2], 0);
    assert_near(heat[1].total / heat[0].total, 1, 0.15);
    assert_vector(heat[1].mean.v, heat[0].mean.v[0], heat[0].mean.v[1], heat[0].mean.v[2], 0.06);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(particles_and_gas_keep_their_momentum),
        RUN(a_heavy_spray_throws_the_gas_no_faster_than_itself),
        RUN(a_source_blows_along_its_own_axes_or_with_its_own_motion),
        RUN(a_source_swells_sucks_and_blows_outward),
        RUN(a_mask_leaves_the_outside_untouched),
        RUN(a_masks_ramps_and_its_soft_edge_give_shares_of_a_rate),
        RUN(heat_is_lost_only_within_its_masks),
        RUN(hot_gas_rises_only_within_buoyancys_mask),
        RUN(drag_slows_all_the_gas_by_its_rate),
        RUN(a_curve_gives_off_smoke_along_it_and_leads_smoke_along_it),
        RUN(red_and_blue_smoke_mix_and_keep_their_totals),
        RUN(water_takes_its_heat_from_the_gas_and_turns_to_steam),
        RUN(water_lowers_a_source_by_its_share_of_the_dousing_and_all_of_that_puts_it_out),
        RUN(finer_scalars_leave_the_flow_and_the_fire_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
