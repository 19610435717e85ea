#include "support.h"

#include <stdlib.h>
#include <string.h>

#define SPRAY \
    "{solids: {ground: {shape: {type: plane}}}, particles: {p: {rate: 100, life: {mean: 1.5, vary: 0.5}, position: " \
    "[0, 0, 1], speed: 3," \
    " spread: 40, gravity: [0, 0, -9.81], bounce: {restitution: {mean: 0.5, vary: 0.2}, friction: 0.1}, draw: " \
    "{style: streak}}," \
    " dust: {parent: {system: p, at: hit}, count: 2, life: 0.2, spherical_velocity: 1}}}"

/* A show whose effect has options of its own. */
static show start_with(const char *scene, wick_effect_options options)
{
    show playing = START(scene);
    wick_effect_destroy(playing.effect);
    options.size = sizeof options;
    options.pool = options.pool != NULL ? options.pool : playing.pool;
    SUCCEED(wick_effect_create(playing.scene, &options, &playing.effect, &error));
    return playing;
}

static void step(const show *playing, int steps, double seconds)
{
    for (int index = 0; index < steps; index++) {
        SUCCEED(wick_effect_step(playing->effect, seconds, &error));
    }
}

static void assert_same_particles(wick_effect *one, wick_effect *other)
{
    const wick_particles *first = NULL;
    const wick_particles *second = NULL;
    SUCCEED(wick_effect_particles(one, &first, &error));
    SUCCEED(wick_effect_particles(other, &second, &error));
    assert_true(first->systems->count > 0);
    for (int index = 0; index < first->system_count; index++) {
        assert_int_equal(first->systems[index].count, second->systems[index].count);
        for (int64_t rank = 0; rank < first->systems[index].count; rank++) {
            assert_memory_equal(&first->systems[index].particles[rank], &second->systems[index].particles[rank],
                                offsetof(wick_particle, life) + sizeof(float));
        }
    }
}

TEST(steps_of_any_length_lead_to_the_same_place)
{
    show playing = START("particles: {p: {count: 1, life: 99, speed: 10, drag: 2}}");
    uint32_t seed = 3;
    double time = 0;
    for (int index = 0; index < 30; index++) {
        const double seconds = index % 10 == 0 ? 0 : pow(draw(&seed, 0, 0.9), 4);
        step(&playing, 1, seconds);
        time += seconds;
        assert_near(time > 0 ? only_particle(&playing)->position[2] : 0, 5 * (1 - exp(-2 * time)), 1e-5);
    }
    assert_int_equal(wick_effect_step(playing.effect, -1, NULL), WICK_BAD_INPUT);
    assert_int_equal(wick_effect_step(playing.effect, (double)NAN, NULL), WICK_BAD_INPUT);
    assert_int_equal(wick_effect_advance(playing.effect, NULL), WICK_BAD_INPUT);
    end_show(&playing);
}

TEST(effects_stepped_together_are_those_stepped_alone)
{
    enum { EFFECTS = 150 };
    show spray = START(SPRAY);
    show other = START("vega-burn.yaml", "particles.burn.steady=9000");
    wick_effect *effects[2][EFFECTS];
    for (int index = 0; index < 2 * EFFECTS; index++) {
        const int which = index / 2;
        wick_effect **effect = &effects[index % 2][which];
        wick_effect_options options = {
            .size = sizeof options, .pool = spray.pool, .seed = (uint32_t)which, .events = which % 20 == 7};
        SUCCEED(wick_effect_create(which % 70 == 5 ? other.scene : spray.scene, &options, effect, &error));
        SUCCEED(
            wick_effect_place(*effect, &(wick_pose){{(float)which, 0, (float)which / 100}, {0.1f, 0, 0, 1}}, &error));
        SUCCEED(wick_effect_step(*effect, which * 0.013, &error));
        if (which == 9) {
            SUCCEED(wick_effect_set(*effect, "particles.p.drag", (double[]){2}, 1, &error));
        }
    }
    for (int frame = 0; frame < 40; frame++) {
        SUCCEED(wick_effects_step(effects[0], EFFECTS, 1.0 / 30, &error));
        for (int which = 0; which < EFFECTS; which++) {
            SUCCEED(wick_effect_step(effects[1][which], 1.0 / 30, &error));
        }
    }
    for (int which = 0; which < EFFECTS; which++) {
        assert_same_particles(effects[0][which], effects[1][which]);
        wick_effect_destroy(effects[0][which]);
        wick_effect_destroy(effects[1][which]);
    }
    end_show(&spray);
    end_show(&other);
}

TEST(a_move_leaves_an_even_trail_and_a_jump_leaves_none)
{
    show playing = START("particles: {p: {rate: 100, life: 9, position: [0, 1, 0], inherit: 0.001}}");
    SUCCEED(wick_effect_move(playing.effect, &(wick_pose){{5, 0, 0}, {0, 0, 1, 1}}, &error));
    step(&playing, 1, 0.1);
    SUCCEED(wick_effect_move(playing.effect, &(wick_pose){{5, 0, 10}, {0, 0, 1, 1}}, &error));
    step(&playing, 1, 0.1);
    SUCCEED(wick_effect_place(playing.effect, &(wick_pose){{5, 0, 50}, {0, 0, 1, 1}}, &error));
    step(&playing, 1, 0.1);
    EACH_PARTICLE (particle, system_of(&playing, 0)) {
        const bool swept = particle->id / 10 == 1;
        assert_vector(particle->position, 4, 0, particle->id < 20 ? fmax((double)particle->id - 9, 0) : 50, 0.021);
        assert_near(particle->velocity[2], swept ? 0.1 : 0, 1e-4);
    }
    assert_int_equal(wick_effect_move(playing.effect, &(wick_pose){.position = {NAN}}, NULL), WICK_BAD_INPUT);
    end_show(&playing);
}

TEST(a_fire_goes_where_its_effect_is_put_and_dies_when_stopped)
{
    show playing = START("fire: {voxel_size: 0.05, bounds: {min: [-1, -1, 0], max: [1, 1, 2]}, sources: {a: {shape: "
                         "{type: sphere, radius: 0.2}, position: [0, 0, 0.3]}}}");
    float low[3] = {0};
    float high[3] = {0};
    assert_false(wick_effect_bounds(playing.effect, low, high) || wick_effect_finished(playing.effect));
    SUCCEED(wick_effect_place(playing.effect, &(wick_pose){.position = {30, 0, 4}}, &error));
    step(&playing, 10, 0.03);
    assert_true(wick_effect_bounds(playing.effect, low, high));
    assert_true(low[0] > 29 && low[0] < 29.8f && high[0] > 30.2f && high[0] < 31 && low[2] >= 4 && high[2] > 4.5f);

    const int counts[3] = {40, 40, 40};
    static float texels[40][40][40][4];
    SUCCEED(wick_effect_fill_texture(playing.effect, (float[]){29, -1, 4}, (float[]){31, 1, 6}, counts,
                                     &texels[0][0][0][0], &error));
    const wick_volume *volume = volume_of(&playing);
    assert_near(texels[11][20][21][0], value_at(volume, "density", 30.075, 0.025, 4.575, 0), 0.01);
    assert_near(texels[11][20][21][1], 1000 * value_at(volume, "temperature", 30.075, 0.025, 4.575, 0), 1);
    assert_true(texels[11][20][21][1] > 600 && texels[6][20][20][3] > 0);
    assert_vector(texels[0][0][0], 0, 293, 0, 0);

    wick_effect_stop(playing.effect);
    assert_false(wick_effect_finished(playing.effect));
    step(&playing, 12, 0.25);
    assert_true(wick_effect_finished(playing.effect));
    end_show(&playing);
}

TEST(an_effect_finishes_when_its_last_child_has_died)
{
    show playing = START("particles: {p: {count: 1, start: 1, life: 1}, q: {parent: {system: p}, life: 1}}");
    for (int tenth = 1; tenth <= 31; tenth++) {
        step(&playing, 1, 0.1);
        assert_int_equal(wick_effect_finished(playing.effect), tenth >= 30);
    }
    end_show(&playing);
    show endless = START("vega-burn.yaml");
    step(&endless, 50, 0.1);
    wick_effect_stop(endless.effect);
    step(&endless, 4, 0.1);
    assert_false(wick_effect_finished(endless.effect));
    step(&endless, 1, 0.11);
    assert_true(wick_effect_finished(endless.effect));
    end_show(&endless);
}

TEST(a_key_set_by_name_changes_that_effect_alone)
{
    show playing = START("particles: {a.b: {rate: 10, life: 9, forces: [{type: flow}]}}");
    wick_effect *twin = NULL;
    SUCCEED(wick_effect_create(playing.scene, NULL, &twin, &error));
    SUCCEED(wick_effect_set(playing.effect, "particles.a.b.rate", (double[]){50}, 1, &error));
    SUCCEED(wick_effect_set(playing.effect, "particles.a.b.color", (double[]){1, 0, 0}, 3, &error));
    SUCCEED(wick_effect_set(playing.effect, "particles.a.b.forces.0.velocity", (double[]){0, 2, 0}, 3, &error));
    static const char *const refused[][2] = {{"particles.a.b.rat", "did you mean \"rate\"?"},
                                             {"particles.ab.rate", "did you mean \"a.b\"?"},
                                             {"particles.a.b.mass", "from 1e-09"},
                                             {"particles.a.b.gravity", "3 numbers"},
                                             {"particles.a.b.velocity", "first value"},
                                             {"fire.voxel_size", "cannot change"}};
    for (int index = 0; index < COUNT(refused); index++) {
        wick_error error;
        assert_int_equal(wick_effect_set(playing.effect, refused[index][0], (double[]){0}, 1, &error), WICK_BAD_INPUT);
        assert_non_null(strstr(error.message, refused[index][1]));
    }
    assert_int_equal(wick_effect_set(playing.effect, "particles.a.b.rate", (double[]){1e9}, 1, NULL), WICK_BAD_INPUT);
    step(&playing, 1, 1);
    SUCCEED(wick_effect_step(twin, 1, &error));
    assert_int_equal(wick_effect_stats(twin)->particles, 10);
    assert_int_equal(system_of(&playing, 0)->count, 50);
    assert_vector(system_of(&playing, 0)->particles->velocity, 0, 2, 0, 1e-6);
    assert_vector(system_of(&playing, 0)->particles->color, 1, 0, 0, 0);
    wick_effect_destroy(twin);
    end_show(&playing);
}

/* The inside of a box, 2 m wide about the origin. */
static void collide_with_room(void *context, wick_ray *rays, int count)
{
    (void)context;
    for (wick_ray *ray = rays; ray < rays + count; ray++) {
        for (int axis = 0; axis < 3; axis++) {
            const float side = ray->to[axis] < 0 ? -1 : 1;
            const float share = (side - ray->from[axis]) / (ray->to[axis] - ray->from[axis]);
            if (fabsf(ray->to[axis]) > 1 && (!ray->hit || share < ray->share)) {
                ray->hit = true;
                ray->share = share;
                memset(ray->normal, 0, sizeof ray->normal);
                ray->normal[axis] = -side;
            }
        }
    }
}

TEST(the_hosts_world_holds_particles_in_and_lets_them_rest)
{
    show playing = start_with("particles: {p: {count: 500, life: 99, speed: 150, spread: 180, gravity: [0, 0, -9.81], "
                              "bounce: {restitution: 0.6, friction: 0.2}}}",
                              (wick_effect_options){.collide = collide_with_room});
    for (int frame = 0; frame < 150; frame++) {
        step(&playing, 1, 1.0 / 30);
        const wk_box box = spread_of(system_of(&playing, 0), false).box;
        assert_true(wk_largest(box.high) < 1 && wk_largest(wk_times(box.low, -1)) < 1);
    }
    assert_near(spread_of(system_of(&playing, 0), false).box.high.v[2], -1, 1e-4);
    assert_vector(spread_of(system_of(&playing, 0), true).variance.v, 0, 0, 0, 0);
    end_show(&playing);
}

TEST(events_tell_when_and_where_each_thing_happened)
{
    show playing = start_with("particles: {p: {count: 1, start: 0.05, life: 0.4, speed: 4, direction: [1, 0, 0], "
                              "bounce: {restitution: 0.5}}}",
                              (wick_effect_options){.collide = collide_with_room, .events = true});
    int64_t count = 0;
    step(&playing, 1, 0.5);
    const wick_event *events = wick_effect_events(playing.effect, &count);
    assert_int_equal(count, 3);
    static const double expected[3][3] = {{0.05, 0, 4}, {0.3, 1, 4}, {0.45, 0.7, -2}};
    for (int index = 0; index < 3; index++) {
        assert_true(events[index].kind == (wick_event_kind)index && events[index].id == 0 && events[index].system == 0);
        assert_near(events[index].time, expected[index][0], 1e-5);
        assert_vector(events[index].position, expected[index][1], 0, 0, 1e-4);
        assert_vector(events[index].velocity, expected[index][2], 0, 0, 1e-4);
    }
    assert_vector(events[1].normal, -1, 0, 0, 0);
    step(&playing, 1, 0.5);
    wick_effect_events(playing.effect, &count);
    assert_int_equal(count, 0);
    end_show(&playing);
}

TEST(quads_face_the_camera_farthest_first_inside_the_bounds)
{
    show playing = START(
        "particles: {a: {count: 300, shape: {type: box, size: 9}, size: 2, color: [1, 0, 0, 0.5]},"
        " b: {count: 200, shape: {type: box, size: 9}, size: 2, brightness: 3, draw: {blend: add, cells: [4, 2]}}}");
    const wick_view view = {sizeof view, .position = {20, 0, 0}, .forward = {-1, 0, 0}, .up = {0, 0, 1},
                            .fov = 40,   .pixels = {640, 480}};
    SUCCEED(wick_effect_set_view(playing.effect, &view, &error));
    step(&playing, 1, 0.7);
    const wick_quad *quads = NULL;
    int64_t count = 0;
    float low[3] = {0};
    float high[3] = {0};
    SUCCEED(wick_effect_quads(playing.effect, &quads, &count, &error));
    assert_true(count == 500 && wick_effect_bounds(playing.effect, low, high));
    for (const wick_quad *quad = quads; quad < quads + count; quad++) {
        const bool adds = quad->system == 1;
        assert_true(quad == quads || quad->distance <= quad[-1].distance);
        assert_vector(wk_minus(wk_from_floats(quad->corners[2]), wk_from_floats(quad->corners[0])).v, 0, 2, 2, 1e-5);
        assert_true(quad->corners[0][1] >= low[1] && quad->corners[2][2] <= high[2] && high[2] <= 4.5f + sqrtf(2));
        assert_true(quad->color[0] == (adds ? 3 : 0.5f) && quad->color[3] == (adds ? 0 : 0.5f));
        assert_vector(quad->cell, adds ? 0.25 : 0, adds ? 0.5 : 0, adds ? 0.5 : 1, 0);
    }
    end_show(&playing);
}

static void run_backwards(void *context, void (*job)(void *argument, int index), void *argument, int count)
{
    ++*(int *)context;
    while (count > 0) {
        job(argument, --count);
    }
}

TEST(a_warm_effect_allocates_nothing_on_the_hosts_jobs_and_memory)
{
    ledger account = {0};
    const wick_allocator allocator = allocator_of(&account);
    int runs = 0;
    wick_pool *pool = NULL;
    SUCCEED(wick_pool_borrow(&(wick_jobs){sizeof(wick_jobs), 3, run_backwards, &runs, &allocator}, &pool, &error));
    const char *scene = "{camera: {position: [0, -9, 0], look_at: [0, 0, 0]}, solids: {ground: {shape: {type: plane}}},"
                        " fire: {voxel_size: 0.1, sparse: false, bounds: {min: [-0.7, -0.7, 0], max: [0.7, 0.7, 1]}, "
                        "sources: {a: {shape: {type: disc}}}},"
                        " particles: {p: {parent: {fire: flame}, rate: 20000, life: {mean: 0.5, vary: 0.2}, "
                        "follow_fire: 3, bounce: {}, draw: {style: streak}},"
                        " q: {parent: {system: p}, count: 1, life: 0.1}}}";
    show hosted = start_with(scene, (wick_effect_options){.pool = pool, .allocator = &allocator, .events = true});
    show plain = START(scene);
    long long warm = 0;
    for (int frame = 0; frame < 90; frame++) {
        const wick_quad *quads = NULL;
        int64_t count = 0;
        warm = frame == 45 ? account.calls : warm;
        SUCCEED(wick_effect_set(hosted.effect, "particles.q.speed", (double[]){0}, 1, &error));
        step(&hosted, 1, 1.0 / 30);
        step(&plain, 1, 1.0 / 30);
        SUCCEED(wick_effect_quads(hosted.effect, &quads, &count, &error));
    }
    assert_true(runs > 90 && warm > 0);
    assert_int_equal(account.calls, warm);
    assert_same_particles(hosted.effect, plain.effect);
    end_show(&hosted);
    end_show(&plain);
    wick_pool_destroy(pool);
    assert_int_equal(account.bytes, 0);
}

TEST(a_budget_drops_births_and_no_step_fails)
{
    show playing = start_with("particles: {p: {rate: 1000, life: 9}, q: {count: 1e8, start: 0.5}}",
                              (wick_effect_options){.max_particles = 300});
    step(&playing, 10, 0.1);
    assert_int_equal(wick_effect_stats(playing.effect)->particles, 300);
    assert_int_equal(wick_effect_stats(playing.effect)->dropped, 100000700);
    end_show(&playing);
    for (int more = 0; more < 12; more++) {
        ledger account = {0};
        const wick_allocator allocator = allocator_of(&account);
        show starved =
            start_with(SPRAY, (wick_effect_options){.allocator = &allocator, .max_particles = 1000, .events = true});
        account.calls_allowed = account.calls + more;
        step(&starved, 60, 0.05);
        assert_true(more > 2 || wick_effect_stats(starved.effect)->dropped > 0);
        end_show(&starved);
        assert_int_equal(account.bytes, 0);
    }
}

TEST(with_no_budget_the_memory_limit_is_an_error_that_names_the_system)
{
    show playing = start_with("particles: {hail: {count: 1e8}}", (wick_effect_options){.max_memory = 1 << 30});
    wick_error error;
    assert_int_equal(wick_effect_step(playing.effect, 0.1, &error), WICK_OUT_OF_MEMORY);
    assert_non_null(strstr(error.message, "particles.hail outgrew the memory limit of 1024 MiB"));
    assert_true(wick_effect_stats(playing.effect)->peak_bytes < 1 << 20);
    end_show(&playing);
}

static wick_status load_triangle(const void *context, wick_asset *asset, wick_error *error)
{
    (void)error;
    static const int32_t corners[] = {0, 1, 2};
    asset->mesh = (wick_mesh){3, 1, context, .triangles = corners};
    return asset->kind == WICK_MESH && strcmp(asset->file, "wing") == 0 ? WICK_OK : WICK_BAD_INPUT;
}

TEST(a_host_gives_a_mesh_as_arrays)
{
    float vertices[] = {0, 0, 5, 3, 0, 5, 0, 6, 5};
    const wick_loader loader = {load_triangle, NULL, vertices};
    const char *yaml = "particles: {p: {count: 20000, shape: {type: mesh, file: wing}}}";
    const wick_scene_text source = {.size = sizeof source, .text = yaml, .length = strlen(yaml), .loader = &loader};
    show playing = {0};
    SUCCEED(wick_scene_read(&source, &playing.scene, &error));
    vertices[4] = NAN;
    SUCCEED(wick_effect_create(playing.scene, NULL, &playing.effect, &error));
    step(&playing, 1, 0.1);
    assert_vector(spread_of(system_of(&playing, 0), false).mean.v, 1, 2, 5, 0.03);
    end_show(&playing);
    wick_error error;
    assert_int_equal(wick_scene_read(&source, &playing.scene, &error), WICK_BAD_INPUT);
    assert_non_null(strstr(error.message, "particles.p.shape.file: vertex 1 of wing is not a number"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(steps_of_any_length_lead_to_the_same_place),
        RUN(effects_stepped_together_are_those_stepped_alone),
        RUN(a_move_leaves_an_even_trail_and_a_jump_leaves_none),
        RUN(a_fire_goes_where_its_effect_is_put_and_dies_when_stopped),
        RUN(an_effect_finishes_when_its_last_child_has_died),
        RUN(a_key_set_by_name_changes_that_effect_alone),
        RUN(the_hosts_world_holds_particles_in_and_lets_them_rest),
        RUN(events_tell_when_and_where_each_thing_happened),
        RUN(quads_face_the_camera_farthest_first_inside_the_bounds),
        RUN(a_warm_effect_allocates_nothing_on_the_hosts_jobs_and_memory),
        RUN(a_budget_drops_births_and_no_step_fails),
        RUN(with_no_budget_the_memory_limit_is_an_error_that_names_the_system),
        RUN(a_host_gives_a_mesh_as_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
