/* Two ways to the same effect give the same bits: a key set or written, and effects stepped together or alone. */
#include "support.h"
#include "wick/authoring.h"

#include <stdio.h>
#include <string.h>

static void add_bytes(uint64_t *sum, const void *bytes, size_t size)
{
    for (size_t index = 0; index < size; index++) {
        *sum = (*sum ^ ((const uint8_t *)bytes)[index]) * 0x100000001b3U;
    }
}

static void add_particles(uint64_t *sum, wick_effect *effect)
{
    const wick_particles *all = NULL;
    SUCCEED(wick_effect_particles(effect, &all, &error));
    for (int index = 0; index < all->system_count; index++) {
        EACH_PARTICLE (particle, &all->systems[index]) {
            add_bytes(sum, particle, offsetof(wick_particle, life) + sizeof(float));
        }
    }
}

/* The defaults follow the largest source as the scene is read, so its own keys are passed over. */
#define EVERY_KEY \
    "{duration: 0.1, fps: 20, render: {size: [12, 8], photons: {count: 100}, background: 0.1}," \
    " camera: {position: [0, -3, 1], look_at: [0, 0, 0.3]}," \
    " lights: {sun: {type: sun}, lamp: {type: point}}," \
    " solids: {s: {shape: {type: cone}, position: {over_time: {0: [0, 0, -0.4], 1: [1, 0, 0]}}}}," \
    " fire: {voxel_size: 0.1, substeps: 1, bounds: {min: [-0.4, -0.4, 0], max: [0.4, 0.4, 0.8]}, fuels: {gas: {}}," \
    "  look: {colors: {red: [500, 900, 2000, 1], green: [900, 1500, 2500, 1], blue: [1200, 2000, 3000, 1]}}," \
    "  forces: [{type: vortex, mask: {shape: {type: box, size: 0.3}}}, {type: disturbance}," \
    "   {type: curve, points: [[0, 0, 0], [0, 0, 1]]}], sources: {largest: {shape: {type: line, length: 4}, " \
    "position: [0.3, 0, 0]}," \
    "   a: {shape: {type: torus, radius: 0.15}, position: [0, 0, 0.2], fuel: {gas: 0.5}, velocity: [0, 0, 1]," \
    "    speed: 0.2, inherit: 1, divergence: 1, smoke_color: 0.5}," \
    "   log: {shape: {type: box, size: 0.2}, position: [-0.2, 0, 0.4], solid_fuel: 1}}}," \
    " particles: {p: {count: 4, every: 0.06, rate: 40, rate_per_pixel: 9, shape: {type: rectangle, size: 0.2}," \
    "   position: [0, 0, 0.3], direction: outward, speed: -3, velocity: [0, 0, 0.1], spherical_velocity: 1," \
    "   random_velocity: 1, follow_fire: 1, feeds_fire: {fuel: 0.1, size: 0.1}, forces: [{type: random}," \
    "   {type: attract, axis: [0, 0, 1]}, {type: electromagnetic}, {type: flow}, {type: eddy, diffusivity: 0.01}]}," \
    "  q: {parent: {system: p, at: trail}, life_frames: 9, draw: {style: streak}}}}"

static uint64_t outcome_of(show playing)
{
    uint64_t sum = 1;
    playing = play_show(playing);
    add_particles(&sum, playing.effect);
    const wick_volume *volume = volume_of(&playing);
    for (const wick_grid *grid = volume->grids; grid < volume->grids + volume->grid_count; grid++) {
        add_bytes(&sum, grid->values,
                  (size_t)(volume->block_count * grid->components) * WICK_BLOCK_VOXELS * sizeof(float));
    }
    const wick_picture *picture = picture_of(&playing);
    add_bytes(&sum, picture->linear, sizeof(float[8][12][4]));
    add_bytes(&sum, picture->display, sizeof(uint8_t[8][12][4]));
    end_show(&playing);
    return sum;
}

typedef struct tally {
    uint64_t unchanged;
    int keys, telling, refused;
} tally;

static void compare_setting(tally *seen, const char *path, const double *numbers, int count)
{
    char setting[WICK_LONGEST_PATH + 100];
    if (count == 1) {
        snprintf(setting, sizeof setting, "%s=%.17g", path, numbers[0]);
    } else {
        snprintf(setting, sizeof setting, "%s=[%.17g, %.17g%s]", path, numbers[0], numbers[1],
                 count > 2 ? text(", %.17g", numbers[2]) : "");
    }
    show set = start_show(1, (const char *[]){EVERY_KEY, NULL});
    wick_error error;
    if (wick_effect_set(set.effect, path, numbers, count, &error) != WICK_OK) {
        assert_non_null(strstr(error.message, strstr(error.message, "life_frames") != NULL ? path : ": needs "));
        seen->refused++;
        end_show(&set);
        return;
    }
    const uint64_t outcome = outcome_of(set);
    if (outcome != outcome_of(start_show(1, (const char *[]){EVERY_KEY, setting, NULL}))) {
        fail_msg("%s differs when it is set", setting);
    }
    seen->keys++;
    seen->telling += outcome != seen->unchanged ? 1 : 0;
}

static void compare_key(void *context, const wick_key *key)
{
    if (!key->may_change || !key->present || strstr(key->path, ".largest.") != NULL) {
        return;
    }
    double numbers[4] = {0};
    for (int index = 0; index < key->count; index++) {
        const double step = key->numbers[index] != 0 ? 0.25 * key->numbers[index] : 0.0625 * (index + 1);
        numbers[index] = key->numbers[index] + (key->numbers[index] + step <= key->high ? step : -step);
    }
    compare_setting(context, key->path, numbers, wk_min(key->count, 3));
}

TEST(every_key_that_is_set_gives_what_a_scene_written_so_gives)
{
    tally seen = {.unchanged = outcome_of(START(EVERY_KEY))};
    show plain = START(EVERY_KEY);
    wick_scene_visit_keys(plain.scene, compare_key, &seen);
    end_show(&plain);
    assert_in_range(seen.telling, 110, seen.keys);
    assert_int_equal(seen.refused, 7);
    const int telling = seen.telling;
    compare_setting(&seen, "particles.p.direction", (double[]){1, 0, 0}, 3);
    compare_setting(&seen, "fire.sources.log.temperature", (double[]){1500}, 1);
    assert_int_equal(seen.telling, telling + 2);
}

TEST(a_key_that_could_not_take_effect_is_refused_and_changes_nothing)
{
    show playing = START(EVERY_KEY, "camera.height=2");
    advance(&playing, 1);
    static const char *const refused[][2] = {{"fire.fuels.gas.tint", "before the first step"},
                                             {"particles.p.bounce.friction", "before the first step"},
                                             {"camera.fov", "orthographic"}};
    for (int index = 0; index < COUNT(refused); index++) {
        wick_error error;
        assert_int_equal(wick_effect_set(playing.effect, refused[index][0], (double[]){1}, 1, &error), WICK_BAD_INPUT);
        assert_non_null(strstr(error.message, refused[index][1]));
    }
    show other = START(EVERY_KEY, "camera.height=2");
    advance(&other, 1);
    assert_int_equal(outcome_of(playing), outcome_of(other));
}

typedef struct host {
    int polls, patience;
} host;

static bool keeps_going(void *context)
{
    host *own = context;
    return ++own->polls < own->patience;
}

static void collide_with_ceiling(void *context, wick_ray *rays, int count)
{
    (void)context;
    for (wick_ray *ray = rays; ray < rays + count; ray++) {
        ray->hit = ray->from[2] < 1.2f && ray->to[2] >= 1.2f;
        ray->share = ray->hit ? (1.2f - ray->from[2]) / (ray->to[2] - ray->from[2]) : 0;
        ray->normal[2] = -1;
    }
}

static uint64_t state_of(wick_effect *effect, bool failed)
{
    const wick_stats *stats = wick_effect_stats(effect);
    const int64_t counts[] = {stats->frame,   stats->particles,           stats->dropped,
                              failed ? 1 : 0, (int64_t)stats->peak_bytes, wick_effect_finished(effect) ? 1 : 0};
    uint64_t sum = 1;
    int64_t count = 0;
    for (int index = 0; index < COUNT(counts); index++) {
        sum = (sum ^ (uint64_t)counts[index]) * 0x100000001b3U;
    }
    const wick_event *events = wick_effect_events(effect, &count);
    for (int64_t index = 0; index < count; index++) {
        add_bytes(&sum, &events[index], offsetof(wick_event, normal) + sizeof events->normal);
    }
    return sum;
}

static bool has_failed(wick_effect *effect)
{
    return wick_effect_set(effect, "", (double[]){0}, 1, NULL) == WICK_FAILED;
}

static void steer(wick_effect *effect, uint32_t seed)
{
    const int action = (int)draw(&seed, 0, 30);
    const float x = (float)draw(&seed, 0, 1);
    const wick_view view = {sizeof view, .position = {x, -3, 1}, .forward = {0, 1, 0}, .up = {0, 0, 1},
                            .fov = 20,   .pixels = {40, 30}};
    if (action < 4) {
        (action < 3 ? wick_effect_move : wick_effect_place)(effect, &(wick_pose){{x, 0, 0}, {0, x, 0, 2}}, NULL);
    } else if (action == 4) {
        wick_effect_set_view(effect, &view, NULL);
    } else if (action == 5 && x < 0.3f) {
        wick_effect_set(effect, "particles.p.drag", (double[]){2}, 1, NULL);
    } else if (action == 6 && x < 0.3f) {
        wick_effect_stop(effect);
    }
}

#define SPRAY(keys) \
    "{solids: {ground: {shape: {type: plane}}}, camera: {position: [0, -3, 1], look_at: [0, 0, 1]}, particles: {" \
    "p: {life: {mean: 0.4, vary: 0.2}, position: [0, 0, 0.3], speed: 5, spread: 180, gravity: [0, 0, -9.81], " keys \
    "}," \
    " dust: {parent: {system: p, at: hit}, count: 2, life: 0.2}, smoke: {parent: {system: p, at: trail}, rate: 5}}}"

TEST(effects_stepped_together_are_those_stepped_alone_with_any_options)
{
    enum { EFFECTS = 80 };
    show scenes[] = {START(SPRAY("rate: 300, bounce: {}")), START(SPRAY("steady: 90, space: local")),
                     START(SPRAY("count: 60, every: 0.2, rate_per_pixel: 90, die_when: [off_screen]"))};
    wick_effect *effects[2][EFFECTS];
    host hosts[2][EFFECTS];
    uint32_t seed = 5;
    for (int which = 0; which < EFFECTS; which++) {
        wick_effect_options options = {.size = sizeof options, .pool = scenes->pool, .seed = (uint32_t)which};
        options.max_particles = draw(&seed, 0, 1) < 0.5 ? (int64_t)draw(&seed, 1, 200) : 0;
        options.max_memory = draw(&seed, 0, 1) < 0.3 ? (size_t)draw(&seed, 1e4, 2e5) : 0;
        options.events = which / 6 % 3 == 0;
        options.collide = draw(&seed, 0, 1) < 0.1 ? collide_with_ceiling : NULL;
        options.keep_going = draw(&seed, 0, 1) < 0.3 ? keeps_going : NULL;
        const int patience = (int)draw(&seed, 3, 50);
        for (int way = 0; way < 2; way++) {
            hosts[way][which] = (host){0, patience};
            options.context = &hosts[way][which];
            SUCCEED(wick_effect_create(scenes[which / 14 % 3].scene, &options, &effects[way][which], &error));
        }
    }
    for (int frame = 0; frame < 25; frame++) {
        const double seconds = frame % 9 == 8 ? 0.3 * (frame % 2) : draw(&seed, 0.005, 0.06);
        wick_error first = {.status = WICK_OK};
        for (int which = 0; which < EFFECTS; which++) {
            const uint32_t action = (uint32_t)draw(&seed, 0, 4e9);
            steer(effects[0][which], action);
            steer(effects[1][which], action);
            wick_effect_step(effects[1][which], seconds, first.status == WICK_OK ? &first : NULL);
        }
        wick_error together = {.status = WICK_OK};
        assert_int_equal(wick_effects_step(effects[0], EFFECTS, seconds, &together), first.status);
        assert_string_equal(together.message, first.message);
        for (int which = 0; which < EFFECTS; which++) {
            assert_int_equal(state_of(effects[0][which], has_failed(effects[0][which])),
                             state_of(effects[1][which], has_failed(effects[1][which])));
            assert_int_equal(hosts[0][which].polls, hosts[1][which].polls);
        }
    }
    int compared = 0;
    for (int which = 0; which < EFFECTS; which++) {
        uint64_t sums[2] = {1, 1};
        const wick_particles *all = NULL;
        for (int way = 0; way < 2; way++) {
            if (wick_effect_particles(effects[way][which], &all, NULL) == WICK_OK) {
                add_particles(&sums[way], effects[way][which]);
                compared++;
            }
            wick_effect_destroy(effects[way][which]);
        }
        assert_int_equal(sums[0], sums[1]);
    }
    assert_in_range(compared, EFFECTS, 2 * EFFECTS - 10);
    for (int index = 0; index < COUNT(scenes); index++) {
        end_show(&scenes[index]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(every_key_that_is_set_gives_what_a_scene_written_so_gives),
        RUN(a_key_that_could_not_take_effect_is_refused_and_changes_nothing),
        RUN(effects_stepped_together_are_those_stepped_alone_with_any_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
