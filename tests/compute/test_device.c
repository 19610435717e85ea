/* The device beside the CPU. The closed forms of the other tests are run on it too; CMakeLists.txt says which. */
#include "base/sort.h"
#include "effect/effect.h"
#include "fluid/stages.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

#define AGREEMENT 1e-4 /* of a field's range */

typedef struct pair {
    show cpu, device;
} pair;

#define START_BOTH(...) start_both((const char *[]){__VA_ARGS__, NULL})

static pair start_both(const char *const *scene)
{
    return (pair){start_show_on(NULL, 2, scene), start_show_on(the_device(), 2, scene)};
}

static void end_both(pair *both)
{
    end_show(&both->cpu);
    end_show(&both->device);
}

static void copy_state(const show *from, const show *to)
{
    wick_state saved;
    SUCCEED(wick_effect_save(from->effect, &saved, &error));
    SUCCEED(wick_effect_restore(to->effect, &saved, &error));
}

typedef struct difference {
    double low, high, largest;
} difference;

static void add_values(difference *all, const float *expected, const float *found, size_t count, size_t stride)
{
    if (expected == NULL || found == NULL) {
        all->largest = count > 0 ? HUGE_VAL : all->largest;
        return;
    }
    for (size_t index = 0; index < count * stride; index += stride) {
        const double apart = fabs((double)expected[index] - (double)found[index]);
        all->low = fmin(all->low, (double)expected[index]);
        all->high = fmax(all->high, (double)expected[index]);
        all->largest = apart <= all->largest ? all->largest : isnan(apart) ? HUGE_VAL : apart;
    }
}

static void check_difference(const char *what, difference all)
{
    if (all.largest > AGREEMENT * (all.high - all.low)) {
        fail_msg("%s differs by %g in a range of %g", what, all.largest, all.high - all.low);
    }
}

static void compare(const char *what, const float *expected, const float *found, size_t count, size_t stride)
{
    difference all = {0};
    add_values(&all, expected, found, count, stride);
    assert_true(count > 0);
    check_difference(what, all);
}

/* Brings a device's grid to the host's side of its buffers. */
static void fetch_grid(const wk_machine *machine, const wk_grid *grid)
{
    wk_fetch(machine, grid->order, (size_t)grid->count * sizeof(int32_t));
    wk_fetch(machine, grid->packed, (size_t)grid->capacity * wk_packed_tile_bytes(grid));
}

static const wk_tile *fetched_tile(const wk_grid *grid, int index)
{
    return (const wk_tile *)(grid->packed + (size_t)grid->order[index] * wk_packed_tile_bytes(grid) +
                             wk_bytes_before_info(grid));
}

static float *fetched_channel(const wk_grid *grid, int index, int channel)
{
    const wk_tile *tile = fetched_tile(grid, index);
    return (float *)(channel < 0 ? (char *)tile : (char *)(tile + 1) + WK_TILE_INFO_BYTES) +
           (ptrdiff_t)channel * WK_VOXELS;
}

static const wk_tile *same_tile(const wk_grid *here, const wk_grid *far, int index)
{
    const int slot = wk_grid_find(here, fetched_tile(far, index)->at);
    assert_int_not_equal(slot, 0);
    return &here->tiles[slot];
}

/* Gives the device the CPU's voxels on every level, and the solver's sums. */
static void give_same_input(const wk_fire *cpu, const wk_fire *device)
{
    assert_int_equal(device->level_count, cpu->level_count);
    for (int level = 0; level < cpu->level_count; level++) {
        const wk_grid *far = wk_level_at(device, level);
        assert_int_equal(far->count, wk_level_at(cpu, level)->count);
        fetch_grid(device->machine, far);
        for (int index = 0; index < far->count; index++) {
            for (int channel = far->first_channel; channel < far->end_channel; channel++) {
                memcpy(fetched_channel(far, index, channel),
                       wk_channel(same_tile(wk_level_at(cpu, level), far, index), channel), sizeof(float[WK_VOXELS]));
            }
        }
        wk_send(device->machine, far->packed, (size_t)far->capacity * wk_packed_tile_bytes(far));
    }
    wk_send(device->machine, memcpy(device->progress.data, cpu->progress.data, sizeof(wk_cg_sums)), sizeof(wk_cg_sums));
}

static void compare_grids(const wk_fire *cpu, const wk_fire *device, int pass)
{
    for (int level = 0; level < cpu->level_count; level++) {
        const wk_grid *far = wk_level_at(device, level);
        fetch_grid(device->machine, far);
        for (int channel = far->first_channel; channel < far->end_channel; channel++) {
            difference all = {0};
            for (int index = 0; index < far->count; index++) {
                add_values(&all, wk_channel(same_tile(wk_level_at(cpu, level), far, index), channel),
                           fetched_channel(far, index, channel), WK_VOXELS, 1);
            }
            check_difference(text("after %s, channel %d of level %d",
                                  wick_device_report(the_device())->passes[pass].name, channel, level),
                             all);
        }
    }
}

typedef struct launch {
    wk_kernel pass;
    int level, other; /* for the solver's kernels */
    int from, to;
} launch;

static void launch_on(wk_fire *fire, const launch *what)
{
    const wk_grid *level = wk_level_at(fire, what->level);
    const wk_multigrid_args sweep = {.level = level,
                                     .other = wk_level_at(fire, what->other),
                                     .coarsest = level,
                                     .sums = fire->step.sums,
                                     .progress = fire->progress.data,
                                     .depth = what->pass == WK_KERNEL_solve_coarsest ? 3 : 0,
                                     .from = what->from,
                                     .to = what->to,
                                     .damping = WK_INNER_DAMPING};
    const wk_diffusion_args there = {&fire->step, what->from, what->to, 3, 0.1f, .no_slip = what->from == WK_VELOCITY};
    if (what->pass >= WK_KERNEL_coarsen && what->pass <= WK_KERNEL_sum_partials) {
        fire->machine->backend->run(fire->machine, what->pass, &sweep,
                                    what->pass == WK_KERNEL_sum_partials ? 1 : level->count);
    } else if (what->pass == WK_KERNEL_balance_pockets) {
        fire->machine->backend->run(fire->machine, what->pass,
                                    &(wk_flood_fill_args){level, fire->flood.data, .parity = 0}, 1);
    } else if (what->pass == WK_KERNEL_release_fuel) {
        wk_release_solid_fuel(fire, fire->step.time, (double)fire->step.dt);
    } else {
        fire->machine->backend->run_in_turn(fire->machine, what->pass,
                                            what->pass == WK_KERNEL_diffuse ? (const void *)&there : &fire->step,
                                            what->pass == WK_KERNEL_feed_gas ? fire->step.feed_count : level->count);
    }
}

TEST(each_pass_of_the_fire_agrees_with_the_cpu_on_the_same_input)
{
    pair both =
        START_BOTH("everything.yaml",
                   "particles.shells={position: [0.3, 0, 0.5], rate: 200, speed: 2, feeds_fire: {fuel: {wood: 0.7, "
                   "oil: 0.7}, heat: 900}}",
                   "fire.forces=[{type: vortex, magnitude: 2}, {type: random, size: 0.2}]",
                   "solids.shell={shape: {type: mesh, vertices: [[0, 0, 0], [0.5, 0, 0], [0, 0.5, 0], [0, 0, 0.5]], "
                   "triangles: [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]}, position: [0.05, 0.05, 0.02]}");
    advance(&both.cpu, 4);
    copy_state(&both.cpu, &both.device);
    advance(&both.cpu, 1);
    advance(&both.device, 1);
    wk_fire *cpu = both.cpu.effect->fire;
    wk_fire *device = both.device.effect->fire;
    const launch launches[] = {{.pass = WK_KERNEL_feed_gas},
                               {.pass = WK_KERNEL_apply_sources},
                               {.pass = WK_KERNEL_release_fuel},
                               {.pass = WK_KERNEL_burn_gas},
                               {WK_KERNEL_diffuse, 0, 0, WK_HEAT, WK_SPARE},
                               {WK_KERNEL_diffuse, 0, 0, WK_VELOCITY, WK_SPARE},
                               {.pass = WK_KERNEL_curl},
                               {.pass = WK_KERNEL_apply_forces},
                               {.pass = WK_KERNEL_find_faces},
                               {.pass = WK_KERNEL_assemble},
                               {.pass = WK_KERNEL_sum_partials, .to = WK_OF_ASSEMBLY},
                               {.pass = WK_KERNEL_clear_pressure},
                               {.pass = WK_KERNEL_balance_pockets},
                               {.pass = WK_KERNEL_coarsen, .level = 1},
                               {.pass = WK_KERNEL_sum_diagonal, .level = 1},
                               {.pass = WK_KERNEL_update_solution},
                               {WK_KERNEL_relax, 0, 0, WK_HALFWAY, WK_CORRECTION},
                               {.pass = WK_KERNEL_restrict_residual, .other = 1},
                               {WK_KERNEL_relax, 1, 0, WK_HALFWAY, WK_CORRECTION},
                               {.pass = WK_KERNEL_solve_coarsest, .level = cpu->level_count - 3},
                               {.pass = WK_KERNEL_prolong, .other = 1},
                               {WK_KERNEL_relax, 0, 0, WK_CORRECTION, WK_HALFWAY},
                               {WK_KERNEL_relax, 0, 0, WK_HALFWAY, WK_CORRECTION},
                               {.pass = WK_KERNEL_update_solution},
                               {.pass = WK_KERNEL_sum_partials, .to = WK_OF_ALIGNMENT},
                               {.pass = WK_KERNEL_update_direction},
                               {.pass = WK_KERNEL_sum_partials, .to = WK_OF_CURVATURE},
                               {.pass = WK_KERNEL_update_solution},
                               {.pass = WK_KERNEL_project},
                               {.pass = WK_KERNEL_bundle},
                               {.pass = WK_KERNEL_advect}};
    assert_true(cpu->step.feed_count > 0 && cpu->vent_count > 0);
    assert_true(wk_reserve(&device->machine->budget, &device->flood, cpu->flood.size));
    for (const launch *next = launches; next < launches + COUNT(launches); next++) {
        const wk_cg_sums *sums[2] = {cpu->progress.data, device->progress.data};
        give_same_input(cpu, device);
        launch_on(cpu, next);
        launch_on(device, next);
        compare_grids(cpu, device, (int)next->pass);
        wk_fetch(device->machine, device->progress.data, sizeof(wk_cg_sums));
        assert_near(sums[1]->before, sums[0]->before, AGREEMENT * (double)sums[0]->before);
        assert_near(sums[1]->alignment, sums[0]->alignment, AGREEMENT * (double)sums[0]->alignment);
        assert_near(sums[1]->curvature, sums[0]->curvature, AGREEMENT * (double)sums[0]->curvature);
    }
    assert_true(wk_can_descend(cpu->progress.data));
    SUCCEED(wk_outcome(device->machine, WICK_OK, true, &error));
    end_both(&both);
}

static void compare_particles(const pair *both)
{
    for (int index = 0; index < wick_scene_describe(both->cpu.scene)->system_count; index++) {
        const wick_system *expected = system_of(&both->cpu, index);
        const wick_system *found = system_of(&both->device, index);
        assert_int_equal(found->count, expected->count);
        for (size_t at = offsetof(wick_particle, position); at <= offsetof(wick_particle, life); at += sizeof(float)) {
            compare(text("byte %zu of %s", at, expected->name), (const float *)((const char *)expected->particles + at),
                    (const float *)((const char *)found->particles + at), (size_t)expected->count,
                    sizeof(wick_particle) / sizeof(float));
        }
        assert_int_equal(found->particles[found->count - 1].id, expected->particles[expected->count - 1].id);
    }
}

static void compare_fetched(const pair *both, const char *what, const void *expected, void *far, size_t floats)
{
    assert_true((expected == NULL) == (far == NULL));
    if (expected != NULL) {
        wk_fetch(&both->device.effect->machine, far, floats * sizeof(float));
        compare(what, expected, far, floats, 1);
    }
}

/* Each stage's result, in the order that they are made. */
static void compare_pictures(const pair *both)
{
    const wick_picture *expected = picture_of(&both->cpu);
    const wick_picture *found = picture_of(&both->device);
    const wk_film *cpu = &both->cpu.effect->extras->renderer->film;
    const wk_film *device = &both->device.effect->extras->renderer->film;
    const size_t pixels = (size_t)cpu->width * (size_t)cpu->height;
    compare_fetched(both, "the shade", cpu->world.opacity.cells, device->world.opacity.cells,
                    (size_t)cpu->world.opacity.counts[0] * (size_t)cpu->world.opacity.counts[1] *
                        (size_t)cpu->world.opacity.counts[2]);
    assert_int_equal(device->world.medium.brick_count, cpu->world.medium.brick_count);
    for (int channel = 0; channel < WK_BRICK_CHANNELS && cpu->world.medium.brick_count > 0; channel++) {
        /* Only the bricks that a sheet passes through hold its light. */
        if (cpu->world.medium.has_sheet && channel >= WK_TINT && channel < WK_BRICK_RICHNESS) {
            continue;
        }
        compare_fetched(both, text("the bricks' channel %d", channel), cpu->world.medium.channels[channel],
                        device->world.medium.channels[channel], (size_t)cpu->world.medium.brick_count * WK_BRICK_PITCH);
    }
    compare_fetched(both, "the fluence", cpu->world.fluence.cells, device->world.fluence.cells,
                    wk_cell_count(&cpu->world.fluence) * WK_TALLY_NUMBERS);
    assert_int_equal(device->world.clusters[WK_FROM_FIRE].count, cpu->world.clusters[WK_FROM_FIRE].count);
    compare_fetched(both, "the light on solids", cpu->on_solids, device->on_solids,
                    pixels * sizeof(wk_irradiance) / sizeof(float));
    compare_fetched(both, "the light in the haze", cpu->in_haze, device->in_haze,
                    pixels * sizeof(wk_irradiance) / sizeof(float));
    for (int index = 0; index < expected->layer_count; index++) {
        const wick_layer *layer = &expected->layers[index];
        compare(layer->name, layer->values, found->layers[index].values, pixels * (size_t)layer->channels, 1);
    }
    compare("the picture", expected->linear, found->linear, 4 * pixels, 1);
    for (size_t index = 0; index < 4 * pixels; index++) {
        assert_near(found->display[index], expected->display[index], 1);
    }
}

TEST(particles_and_each_stage_of_a_picture_agree_with_the_cpu_from_the_same_frame)
{
    const char *const scenes[][5] = {
        {"everything.yaml"},
        {"everything.yaml", "render.gather=cylinder", "render.background=transparent"},
        {"every-particle.yaml", "render.photons.count=6000", "particles.embers.draw.glow=1"},
        {"fountain.yaml",
         "particles.drops={rate: 100000, life: 0.1, speed: -9, spread: 30, gravity: [0, 0, -9], position: [0, 0, 0.5], "
         "bounce: {}, draw: {style: point}}",
         "render.size=[200, 100]"}};
    for (int scene = 0; scene < COUNT(scenes); scene++) {
        pair both = start_both(scenes[scene]);
        advance(&both.cpu, 8);
        copy_state(&both.cpu, &both.device);
        compare_pictures(&both);
        advance(&both.cpu, 1);
        advance(&both.device, 1);
        compare_particles(&both);
        end_both(&both);
    }
}

/* The means, over the second of two seconds, of the highest voxel at 1,000 K and of the picture's light. */
static void watch_flames(const show *playing, double *height, double *brightness)
{
    advance(playing, 24);
    for (int frame = 0; frame < 24; frame += 3) {
        advance(playing, 3);
        const wick_volume *volume = volume_of(playing);
        const wick_picture *picture = picture_of(playing);
        const float *temperature = values_of(volume, "temperature");
        double highest = 0;
        EACH_VOXEL (voxel, volume) {
            highest = (double)temperature[voxel] * volume->temperature_unit > 1000
                          ? fmax(highest, centre_of(volume, voxel).v[2])
                          : highest;
        }
        *height += highest / 8;
        for (int pixel = 0; pixel < picture->width * picture->height; pixel++) {
            *brightness += (double)picture->linear[4 * (ptrdiff_t)pixel];
        }
    }
}

TEST(the_bonfire_has_the_cpus_height_and_brightness)
{
    pair both = START_BOTH("bonfire.yaml", "fire.voxel_size=0.04", "render={size: [48, 48], photons: {count: 5000}}");
    double heights[2] = {0};
    double brightness[2] = {0};
    watch_flames(&both.cpu, &heights[0], &brightness[0]);
    watch_flames(&both.device, &heights[1], &brightness[1]);
    assert_between(heights[0], 0.8, 2);
    assert_near(heights[1] / heights[0], 1, 0.1);
    assert_near(brightness[1] / brightness[0], 1, 0.1);
    end_both(&both);
}

TEST(a_device_repeats_its_own_bits_even_through_saved_frames_and_beside_another_effect)
{
    const char *const scene[] = {"every-particle.yaml", NULL};
    show straight = start_show_on(the_device(), 1, scene);
    show restored = start_show_on(the_device(), 1, scene);
    wick_state states[2];
    advance(&straight, 3);
    advance(&restored, 5);
    copy_state(&straight, &restored);
    for (int frame = 0; frame < 4; frame++) {
        advance(&straight, 1);
        advance(&restored, 1);
    }
    SUCCEED(wick_effect_save(straight.effect, &states[0], &error));
    SUCCEED(wick_effect_save(restored.effect, &states[1], &error));
    assert_int_equal(states[1].length, states[0].length);
    assert_memory_equal(states[1].bytes, states[0].bytes, states[0].length);
    pair both = {start_show_on(NULL, 2, scene), straight};
    copy_state(&both.device, &both.cpu);
    compare_particles(&both);
    end_both(&both);
    end_show(&restored);
}

TEST(sums_and_sorts_match_the_cpus_at_every_size)
{
    show playing = start_show_on(the_device(), 1, (const char *[]){"duration: 1", NULL});
    wk_machine *machine = &playing.effect->machine;
    wk_buffer memory = {0};
    uint32_t seed = 5;
    for (int count = 1; count < 400000; count = 7 * count + (int)draw(&seed, 0, 9)) {
        uint64_t *expected = malloc(2 * (size_t)count * sizeof *expected);
        assert_true(wk_reserve(&machine->budget, &memory, 2 * (size_t)count * sizeof *expected));
        for (int index = 0; index < count; index++) {
            expected[index] = wk_entry((uint32_t)draw(&seed, 0, 4e9) & 0xf0c3030fU, index);
        }
        wk_send(machine, memcpy(memory.data, expected, (size_t)count * sizeof *expected),
                (size_t)count * sizeof *expected);
        wk_sort(expected, count);
        assert_true(wk_sort_entries(machine, memory.data, count, 32));
        wk_fetch(machine, memory.data, (size_t)count * sizeof *expected);
        assert_memory_equal(memory.data, expected, (size_t)count * sizeof *expected);
        free(expected);

        int64_t *amounts = memory.data;
        for (int index = 0; index < count; index++) {
            amounts[index] = 2 * index + 1;
        }
        wk_send(machine, amounts, (size_t)count * sizeof *amounts);
        assert_true(wk_prefix_sum(machine, amounts, count));
        wk_fetch(machine, amounts, (size_t)(count + 1) * sizeof *amounts);
        for (int index = 0; index <= count; index++) {
            assert_int_equal(amounts[index], (int64_t)index * index);
        }
    }
    wk_release(&machine->budget, &memory);
    end_show(&playing);
}

TEST(a_cdf_of_any_scale_keeps_its_weights_and_long_work_is_cut_into_launches)
{
    show playing = start_show_on(the_device(), 1, (const char *[]){"duration: 1", NULL});
    wk_machine *machine = &playing.effect->machine;
    const wick_device_stats *report = wick_device_report(the_device());
    const int items = 257 * wk_min(report->facts.compute_units, 8);
    const int counts[] = {1, 1000, items * WK_WEIGHTS_AT_ONCE};
    wk_buffer memory = {0};
    for (const int *count = counts; count < counts + COUNT(counts); count++) {
        assert_true(wk_reserve(&machine->budget, &memory, ((size_t)*count + 2) * sizeof(wk_cdf_entry)));
        wk_cdf_entry *cdf = memory.data;
        const float scale = *count == 1 ? 1e-25f : 1e25f;
        for (int index = 0; index < *count; index++) {
            cdf[index].weight = scale * (float)((index + 1) % 4);
        }
        wk_distribution made;
        const int64_t launches = report->passes[WK_KERNEL_quantise_weights].launches;
        wk_send(machine, cdf, (size_t)*count * sizeof *cdf);
        assert_true(wk_make_cdf(machine, cdf, *count, &made));
        wk_fetch(machine, cdf, (size_t)*count * sizeof *cdf);
        for (int index = 0; index < *count; index++) {
            assert_near((double)(cdf[index + 1].quanta - cdf[index].quanta) * made.quantum / (double)scale,
                        (index + 1) % 4, 1e-6);
        }
        assert_int_equal(report->passes[WK_KERNEL_quantise_weights].launches - launches,
                         *count > 1000 && report->facts.compute_units <= 8 ? 2 : 1);
    }
    wk_release(&machine->budget, &memory);
    end_show(&playing);
}

/* Two for the tiles, which a step's gas decides and the next step's launches need; and one at the frame's end. */
TEST(a_device_stands_idle_only_between_steps)
{
    show playing = start_show_on(the_device(), 1,
                                 (const char *[]){"bonfire.yaml", "fire.voxel_size=0.05", "fire.substeps=3", NULL});
    const wick_device_stats *report = wick_device_report(the_device());
    advance(&playing, 3);
    const int64_t before = report->waits;
    advance(&playing, 1);
    assert_true(playing.effect->fire->iterations > 3);
    assert_between(report->waits - before, 1, 2 * 3 + 1);
    end_show(&playing);
}

/* In floats alone, these places would be 6 cm apart, and these times a quarter of a millisecond. */
TEST(births_far_away_and_late_on_a_swept_effect_agree_with_the_cpu)
{
    pair both = START_BOTH(
        "solids: {arm: {position: {over_time: {0: [899000, 0, 0], 4000: [900000, 7, 3]}, smooth: true}, rotation: "
        "{over_time: {0: [0, 10, 0], 0.7: [30, 50, 360]}, loop: true}, shape: {type: box}}}",
        "particles.p={attach_to: arm, start: 3000, rate: 2000, life: 9, inherit: 1, speed: 1, spread: 30, position: "
        "{mean: [1, 0, 2], vary: 0.2}, rotation: {mean: [0, 0, 0], vary: 40}, scale: {over_time: {3000: 1, 3001: [2, "
        "1, 3]}}, "
        "shape: {type: torus, radius: {over_time: {0: 0.1, 0.05: 0.4, 0.11: 0.1}, loop: true, smooth: true}}}",
        "particles.q={start: 3000, stop: 3001, rate: 2000, life: 9, inherit: 1, position: {over_life: {0: [899840, 0, "
        "0], "
        "0.1: [899841, 1, 0], 1: [899840, 9, 9]}, smooth: true}, shape: {type: sphere, radius: {mean: 0.2, vary: "
        "0.1}}}");
    for (int side = 0; side < 2; side++) {
        const show *own = side == 0 ? &both.cpu : &both.device;
        for (int step = 0; step < 3000; step++) {
            SUCCEED(wick_effect_step(own->effect, 1, &error));
        }
        for (int step = 1; step <= 4; step++) {
            SUCCEED(wick_effect_move(own->effect, &(wick_pose){{0, (float)step, 0}, {0.1f * (float)step, 0, 0, 1}},
                                     &error));
            SUCCEED(wick_effect_step(own->effect, 0.04, &error));
        }
    }
    for (int index = 0; index < 2; index++) {
        const wick_system *expected = system_of(&both.cpu, index);
        const wick_system *found = system_of(&both.device, index);
        assert_true(found->count == expected->count && found->count > 300);
        for (int which = 0; which < found->count; which++) {
            const wick_particle *one = &expected->particles[which];
            assert_vector(found->particles[which].velocity, one->velocity[0], one->velocity[1], one->velocity[2], 2e-3);
            assert_near(found->particles[which].position[1], one->position[1], 3e-4);
            assert_near(found->particles[which].position[2], one->position[2], 3e-4);
        }
    }
    end_both(&both);
}

TEST(only_counts_and_the_picture_come_back_from_a_frame)
{
    show playing =
        start_show_on(the_device(), 1, (const char *[]){"every-particle.yaml", "render.photons.count=6000", NULL});
    const wick_device_stats *report = wick_device_report(the_device());
    playing.effect->display_only = true;
    advance(&playing, 5);
    picture_of(&playing);
    const wick_device_stats before = *report;
    advance(&playing, 1);
    assert_between(report->bytes_fetched - before.bytes_fetched, 1, 3000);
    const wick_picture *picture = picture_of(&playing);
    assert_null(picture->linear);
    assert_between(report->bytes_fetched - before.bytes_fetched - 4.0 * picture->width * picture->height, 1, 16000);
    assert_int_equal(wick_effect_stats(playing.effect)->on_host, 0);
    end_show(&playing);
}

TEST(frames_within_a_step_stay_on_the_device_and_resume_to_the_same_bits)
{
    const char *const scene[] = {
        "thin-flame.yaml", "time_scale=0.1", "render.size=[32, 32]",
        "particles.heaters={position: [0, 0, 0.2], rate: 2000, speed: 1, feeds_fire: {heat: 300}}", NULL};
    pair both = start_both(scene);
    show resumed = start_show_on(the_device(), 1, scene);
    const wick_device_stats *report = wick_device_report(the_device());
    both.device.effect->display_only = true;
    int within = 0;
    for (int frame = 0; frame < 8; frame++) {
        const double before = report->bytes_fetched;
        advance(&both.device, 1);
        picture_of(&both.device);
        assert_between(report->bytes_fetched - before - 4 * 32 * 32, 1, 16000);
        within += both.device.effect->fire->checkpoint.open ? 1 : 0;
    }
    assert_true(within >= 4 && both.device.effect->fire->checkpoint.open && both.device.effect->fire->vent_count > 0);
    advance(&both.cpu, 8);
    const double released = wick_effect_stats(both.cpu.effect)->heat_release;
    assert_near(wick_effect_stats(both.device.effect)->heat_release / released, 1, 0.01);

    wick_state states[2];
    copy_state(&both.device, &resumed);
    advance(&both.device, 4);
    advance(&resumed, 4);
    SUCCEED(wick_effect_save(both.device.effect, &states[0], &error));
    SUCCEED(wick_effect_save(resumed.effect, &states[1], &error));
    assert_int_equal(states[1].length, states[0].length);
    assert_memory_equal(states[1].bytes, states[0].bytes, states[0].length);
    end_both(&both);
    end_show(&resumed);
}

static void ignore_rays(void *context, wick_ray *rays, int count)
{
    (void)context;
    (void)rays;
    (void)count;
}

TEST(what_a_device_cannot_do_is_refused)
{
    show playing = START("duration: 1");
    const wick_effect_options options = {.size = sizeof options, .collide = ignore_rays, .device = the_device()};
    wick_effect *effect = NULL;
    wick_device *device = NULL;
    wick_error error;
    assert_int_equal(wick_effect_create(playing.scene, &options, &effect, &error), WICK_BAD_INPUT);
    assert_non_null(strstr(error.message, "collide"));
    assert_int_equal(
        wick_device_open(&(wick_device_options){.size = sizeof(wick_device_options), .index = -1}, &device, NULL),
        WICK_BAD_INPUT);
    assert_int_equal(wick_device_open(NULL, &device, NULL), WICK_BAD_INPUT);
    assert_null(device);
    end_show(&playing);

    playing = start_show_on(the_device(), 1,
                            (const char *[]){"fire: {voxel_size: 0.05, sources: {a: {shape: {type: disc}}, b: {shape: "
                                             "{type: disc}, position: [400, 400, 400]}}}",
                                             NULL});
    assert_int_equal(wick_effect_advance(playing.effect, &error), WICK_OUT_OF_MEMORY);
    assert_non_null(strstr(error.message, "the box that a device can map"));
    end_show(&playing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(each_pass_of_the_fire_agrees_with_the_cpu_on_the_same_input),
        RUN(particles_and_each_stage_of_a_picture_agree_with_the_cpu_from_the_same_frame),
        RUN(the_bonfire_has_the_cpus_height_and_brightness),
        RUN(a_device_repeats_its_own_bits_even_through_saved_frames_and_beside_another_effect),
        RUN(sums_and_sorts_match_the_cpus_at_every_size),
        RUN(a_cdf_of_any_scale_keeps_its_weights_and_long_work_is_cut_into_launches),
        RUN(a_device_stands_idle_only_between_steps),
        RUN(births_far_away_and_late_on_a_swept_effect_agree_with_the_cpu),
        RUN(only_counts_and_the_picture_come_back_from_a_frame),
        RUN(frames_within_a_step_stay_on_the_device_and_resume_to_the_same_bits),
        RUN(what_a_device_cannot_do_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
