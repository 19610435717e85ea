/* Particles that meet, leave or ride on what moves, against closed forms. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

#define EACH_STEP_RATE(fps) for (int fps = 2; (fps) <= 200; (fps) *= 10)
#define SPIN(degrees) "rotation: {over_time: {0: [0, 0, 0], 1: [0, 0, " #degrees "]}}"
#define BLADE "{type: box, size: [2, 0.01, 0.4]}"
#define SHEET "{type: mesh, vertices: [[-1,0,-.2], [1,0,-.2], [1,0,.2], [-1,0,.2]], triangles: [[0,1,2], [0,2,3]]}"

#define POSES 33

/* A cube of 2 m in 33 poses over a second. By its name it slides along x, turns a quarter about z, or doubles; or only
 * its top rises, and more at one side. */
static wick_status load_cube(const void *context, wick_asset *asset, wick_error *error)
{
    (void)context;
    (void)error;
    static const int32_t triangles[] = {4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3,
                                        0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 2, 3, 0, 3, 1};
    static float vertices[POSES][8][3];
    for (int index = 0; index < 8 * POSES; index++) {
        const int pose = index / 8;
        const double time = pose / (POSES - 1.0);
        const double x = (index & 1) != 0 ? 1 : -1;
        const double y = (index & 2) != 0 ? 1 : -1;
        const double z = (index & 4) != 0 ? 1 : -1;
        const double turn = strcmp(asset->file, "turns") == 0 ? time * WK_PI / 2 : 0;
        wk_vector point = {{x * cos(turn) - y * sin(turn), x * sin(turn) + y * cos(turn), z}};
        point = wk_times(point, strcmp(asset->file, "grows") == 0 ? 1 + time : 1);
        point.v[0] += strcmp(asset->file, "slides") == 0 ? 4 * time : 0;
        point.v[2] += strcmp(asset->file, "tilts") == 0 && z > 0 ? (2 + x) * time : 0;
        wk_to_floats(point, vertices[pose][index % 8]);
    }
    asset->mesh = (wick_mesh){.vertex_count = 8,
                              .triangle_count = 12,
                              .vertices = &vertices[0][0][0],
                              .triangles = triangles,
                              .pose_count = POSES,
                              .poses_per_second = POSES - 1};
    return WICK_OK;
}

static show start_with_cubes(int fps, const char *keys, bool events)
{
    static const wick_loader loader = {load_cube, NULL, NULL};
    const char *yaml = text("{fps: %d, duration: 1, %s}", fps, keys);
    const wick_scene_text source = {.size = sizeof source, .text = yaml, .length = strlen(yaml), .loader = &loader};
    const wick_effect_options options = {.size = sizeof options,
                                         .events = events,
                                         .device = getenv("WICK_TEST_ON_DEVICE") != NULL ? the_device() : NULL};
    show made = {0};
    SUCCEED(wick_scene_read(&source, &made.scene, &error));
    SUCCEED(wick_effect_create(made.scene, &options, &made.effect, &error));
    return made;
}

#define SECOND(fps, ...) play_show(start_with_cubes(fps, text(__VA_ARGS__), false))

static wk_vector at_birth(const wick_particle *particle)
{
    return wk_along(wk_from_floats(particle->position), wk_from_floats(particle->velocity), -(double)particle->age);
}

TEST(a_solid_hits_all_that_it_sweeps_over_however_it_moves)
{
    static const char *const solids[] = {
        "shape: " BLADE ", " SPIN(200),
        "shape: " BLADE ", " SPIN(7200),
        "shape: " BLADE ", " SPIN(72000),
        "shape: " SHEET ", " SPIN(7200),
        "shape: {type: disc, radius: 2}, rotation: {over_time: {0: [90, 0, 0], 1: [90, 0, 1440]}}",
        "shape: {type: ring, radius: 0.6, thickness: 1.1}, rotation: {over_time: {0: [90, 0, 0], 1: [90, 0, 1440]}}",
        "shape: {type: polygon, points: [[-1, -1], [1, -1], [1, 1], [0, 0.3], [-1, 1]]}, rotation: {over_time: {0: "
        "[90, 0, 0], 1: [90, 0, 1440]}}",
        "shape: " BLADE ", rotation: {over_time: {0: [0, 0, 0], 0.0025: [0, 0, 360]}, loop: true}",
        "shape: " BLADE
        ", rotation: {over_time: {0.301: [0, 0, 0], 0.302: [0, 0, 200], 0.303: [0, 0, 0]}, smooth: true}",
        "shape: " BLADE ", position: {over_time: {0.301: [0, -2, 0], 0.302: [0, 2, 0], 0.303: [0, -2, 0]}}",
        "shape: {type: box, size: [1, 0.01, 0.4]}, position: [0.6, 0, 0], attach_to: hub",
        "shape: {type: sphere, radius: {over_time: {0.301: 1e-6, 0.302: 1, 0.303: 1e-6}}}",
        "shape: {type: box, size: 0.1}, scale: {over_life: {0.301: 1, 0.302: [20, 20, 1], 0.303: 1}}",
        "shape: {type: torus, thickness: 0.05, radius: {over_time: {0.301: 0.1, 0.302: 2}}}",
        "shape: {type: mesh, file: slides}, position: [-2, 0, 0]",
        "shape: {type: mesh, file: grows}, scale: 0.5, position: [0, 0, -0.7]",
    };
    for (int index = 0; index < COUNT(solids); index++) {
        EACH_STEP_RATE (fps) {
            show playing =
                SECOND(fps,
                       "solids: {s: {%s}, hub: {shape: {type: point}, " SPIN(
                           3600) "}}, particles: {dust: "
                                 "{shape: {type: ring, radius: 0.6, thickness: 0.6}, count: 100, life: 9, die_when: "
                                 "[hit]}, puff: {parent: {system: dust, at: hit}, count: 1, life: 9}}",
                       solids[index]);
            if (system_of(&playing, 0)->count != 0 || system_of(&playing, 1)->count != 100) {
                fail_msg("%d are left by %s at %d fps", (int)system_of(&playing, 0)->count, solids[index], fps);
            }
            end_show(&playing);
        }
    }
}

TEST(a_solid_hits_nothing_beside_its_way_or_where_its_loop_jumps)
{
    static const char *const solids[] = {
        "shape: {type: box, size: [0.59, 0.01, 0.4]}, " SPIN(7200),
        "shape: " SHEET ", position: [0, 0, 0.201], " SPIN(7200),
        "shape: {type: plane}, position: [0, 0, -0.001], " SPIN(7200),
        "shape: " BLADE ", position: {over_time: {0: [0, -2, 0], 0.03: [0, -2, 3], 0.06: [0, 2, 3], 0.1: [0, 2, 0]}, "
        "loop: true}",
    };
    for (int index = 0; index < COUNT(solids); index++) {
        EACH_STEP_RATE (fps) {
            show playing = SECOND(fps,
                                  "solids: {s: {%s}}, particles: {dust: {shape: {type: ring, radius: 0.6, thickness: "
                                  "0.6}, count: 100, life: 9, die_when: [hit]}}",
                                  solids[index]);
            assert_int_equal(system_of(&playing, 0)->count, 100);
            end_show(&playing);
        }
    }
}

/* A perfect bounce leaves at twice the surface's velocity along its normal. */
TEST(a_bounce_leaves_at_the_true_moment_with_the_surfaces_velocity)
{
    static const struct {
        const char *solid;
        double place[3], time, velocity[3];
    } cases[] = {
        {"shape: " SHEET ", " SPIN(3600), {0, 0.9, 0}, 0.025, {-36 * WK_PI, 0, 0}},
        {"shape: " SHEET ", scale: 0.1, position: [3, 0, 0], attach_to: hub", {0, 3, 0}, 0.25, {-12 * WK_PI, 0, 0}},
        {"shape: {type: sphere, radius: {over_time: {0: 0.1, 1: 3.1}}}", {0.6, 0, 0.8}, 0.3, {3.6, 0, 4.8}},
        {"shape: {type: box}, scale: {over_time: {0: 1, 1: [1, 5, 1]}, smooth: true}", {0, 1.5, 0}, 0.5, {0, 6, 0}},
        {"shape: {type: torus, thickness: 1, radius: {over_time: {0: 5, 1: 3}}}", {4, 0, 0}, 0.25, {-4, 0, 0}},
        {"shape: {type: torus, radius: 2, thickness: {over_time: {0: 1, 1: 3}}}", {2, 0, 1}, 0.5, {0, 0, 2}},
        {"shape: {type: mesh, file: slides}", {2, 0.3, 0.1}, 0.25, {8, 0, 0}},
        {"shape: {type: mesh, file: tilts}", {0, 0.3, 2}, 0.5, {-1.6, 0, 3.2}},
    };
    for (int index = 0; index < COUNT(cases); index++) {
        const double *place = cases[index].place;
        const double *velocity = cases[index].velocity;
        const double speed = wk_length(wk_from_floats(velocity));
        const double flown = 1 - cases[index].time;
        EACH_STEP_RATE (fps) {
            show playing = SECOND(fps,
                                  "solids: {s: {%s}, hub: {shape: {type: point}, " SPIN(
                                      360) "}}, particles: {p: {count: "
                                           "1, life: 9, position: [%g, %g, %g], bounce: {restitution: 1}}}",
                                  cases[index].solid, place[0], place[1], place[2]);
            const wick_particle *ball = only_particle(&playing);
            assert_vector(ball->velocity, velocity[0], velocity[1], velocity[2], 4e-3 * speed);
            assert_vector(ball->position, place[0] + velocity[0] * flown, place[1] + velocity[1] * flown,
                          place[2] + velocity[2] * flown, 4e-3 * speed);
            end_show(&playing);
        }
    }
}

/* With no friction, r = r0 cosh(wt) from the moment that the blade reaches it. */
TEST(a_blade_pushes_a_bead_along_itself_and_a_turntable_takes_one_round)
{
    EACH_STEP_RATE (fps) {
        show pushed =
            SECOND(fps, "solids: {floor: {shape: {type: plane}}, s: {shape: " SHEET ", scale: 9, " SPIN(
                            180) "}},"
                                 " particles: {p: {count: 1, life: 9, position: [0, 1, 0], gravity: [0, 0, -9.81],"
                                 " bounce: {restitution: 0}}}");
        assert_vector(only_particle(&pushed)->position, -cosh(WK_PI / 2), 0, 0, 0.02);
        end_show(&pushed);
        show turned =
            SECOND(fps, "solids: {s: {shape: {type: cylinder, radius: 2, height: 2}, " SPIN(
                            90) "}}, particles: "
                                "{p: {count: 1, life: 9, position: [1, 0, 1], gravity: [0, 0, -9.81], speed: 1.5708,"
                                " direction: [0, 1, 0], bounce: {friction: 0.5}}}");
        assert_vector(only_particle(&turned)->position, 0, 1, 1, 0.01);
        end_show(&turned);
    }
}

TEST(a_tumbling_or_deforming_box_keeps_all_its_beads)
{
    static const char *const boxes[] = {
        "shape: {type: mesh, file: still}, rotation: {over_time: {0: [0, 0, 0], 1: [500, 300, 720]}}",
        "shape: {type: mesh, file: turns, loop: true}", "shape: {type: mesh, file: tilts}, rotation: [180, 0, 0]"};
    for (int index = 0; index < 2 * COUNT(boxes); index++) {
        show playing =
            SECOND(24,
                   "solids: {s: {%s}}, particles: {p: {count: 100, life: 9, speed: 30, spread: 180, gravity: "
                   "[0, 0, -9.81], bounce: {restitution: %g, friction: 0.3}}}",
                   boxes[index / 2], index % 2 * 0.6);
        EACH_PARTICLE (bead, system_of(&playing, 0)) {
            assert_between(wk_length(wk_from_floats(bead->position)), 0, index / 2 < 2 ? 1.733 : 4.25);
        }
        end_show(&playing);
    }
}

TEST(motion_too_fast_to_follow_is_an_error_that_names_the_solid)
{
    show playing = START("{solids: {fan: {shape: " BLADE ", " SPIN(1e9) "}}, particles: {p: {bounce: {}}}}");
    wick_error error;
    assert_int_equal(wick_effect_advance(playing.effect, &error), WICK_BAD_INPUT);
    assert_non_null(strstr(error.message, "\"fan\" turns"));
    end_show(&playing);
}

/* Each is born at the time 0.5, with the velocity `shift + gradient * place`, and `spin` about z. */
TEST(a_birth_inherits_the_velocity_of_its_own_point)
{
    static const struct {
        const char *keys;
        double shift, gradient[3], spin;
    } cases[] = {
        {"position: {over_time: {0: [0, 0, 0], 1: [2, 0, 0]}, smooth: true}", .shift = 3},
        {"position: {over_time: {0: [0, 0, 0], 0.1666668: [0.5, 0, 0]}, loop: true}", .shift = 3},
        {"shape: {type: box}, " SPIN(720), .spin = 4 * WK_PI},
        {"shape: {type: box}, scale: {over_time: {0: 1, 1: [3, 1, 1]}}", .gradient = {1, 0, 0}},
        {"shape: {type: sphere, radius: {over_time: {0: 1, 1: 3}}}", .gradient = {1, 1, 1}},
        {"shape: {type: cone, height: {over_time: {0: 1, 1: 3}}}", .gradient = {0, 0, 1}},
        {"shape: {type: ring, thickness: 0, radius: {over_time: {0: 1, 1: 3}}}", .gradient = {1, 1, 0}},
        {"shape: {type: mesh, file: slides}", .shift = 4},
        {"shape: {type: mesh, file: grows}", .gradient = {2 / 3.0, 2 / 3.0, 2 / 3.0}},
        {"shape: {type: mesh, file: grows}, from: surface", .gradient = {2 / 3.0, 2 / 3.0, 2 / 3.0}},
        {"shape: {type: mesh, file: turns}, start: 0.515625", .spin = WK_PI / 2},
    };
    for (int index = 0; index < COUNT(cases); index++) {
        const double *gradient = cases[index].gradient;
        show playing = SECOND(7, "particles: {p: {count: 50, life: 9, inherit: 1, %s%s}}", cases[index].keys,
                              strstr(cases[index].keys, "start") != NULL ? "" : ", start: 0.5");
        assert_int_equal(system_of(&playing, 0)->count, 50);
        EACH_PARTICLE (particle, system_of(&playing, 0)) {
            const wk_vector at = at_birth(particle);
            assert_vector(particle->velocity, cases[index].shift + gradient[0] * at.v[0] - cases[index].spin * at.v[1],
                          gradient[1] * at.v[1] + cases[index].spin * at.v[0], gradient[2] * at.v[2], 2e-3);
        }
        end_show(&playing);
    }
}

typedef struct flight {
    wk_vector position, velocity;
} flight;

static flight circling(double time)
{
    const double turn = 4 * WK_PI * time;
    return (flight){{{cos(turn), sin(turn), 0}}, {{-4 * WK_PI * sin(turn), 4 * WK_PI * cos(turn), 0}}};
}

static flight spiralling(double time)
{
    const flight unit = circling(time);
    return (flight){wk_times(unit.position, 1 + time), wk_along(unit.position, unit.velocity, 1 + time)};
}

static flight dragged(double time)
{
    return (flight){{{1 - exp(-9 * time), 0, 0}}, {{9 * exp(-9 * time), 0, 0}}};
}

static flight bouncing(double time)
{
    return (flight){{{0, 0, fabs(1.115 - 5 * time)}}, {{0, 0, time < 0.223 ? -5 : 5}}};
}

static flight speeding_up(double time)
{
    const double since = fmin(time, 0.3);
    return (flight){{{5 * since * since + 3 * (time - since), 0, 0}}, {{10 * since, 0, 0}}};
}

static flight looping(double time)
{
    return (flight){{{4 * fmod(time, 0.255), 0, 0}}, {{4, 0, 0}}};
}

static const struct {
    const char *keys;
    flight (*path)(double time);
} parents[] = {
    {"space: local, attach_to: hub, position: [1, 0, 0]", circling},
    {"space: local, attach_to: hub, position: [1, 0, 0], speed: 1, direction: [1, 0, 0]", spiralling},
    {"space: local, position: {over_time: {0: [0, 0, 0], 0.255: [1.02, 0, 0]}, loop: true}", looping},
    {"position: [1, 0, 0], forces: [{type: vortex, magnitude: 12.566371}]", circling},
    {"speed: 9, direction: [1, 0, 0], drag: 9", dragged},
    {"position: [0, 0, 1.115], speed: -5, bounce: {restitution: 1}", bouncing},
    {"velocity: {over_time: {0: [0, 0, 0], 0.3: [3, 0, 0]}}", speeding_up},
};

#define FLOOR_AND_HUB "solids: {floor: {shape: {type: plane}}, hub: {shape: {type: point}, " SPIN(720) "}}"

static void assert_on_path(wk_vector position, const float velocity[3], flight wanted)
{
    assert_vector(position.v, wanted.position.v[0], wanted.position.v[1], wanted.position.v[2], 2e-3);
    assert_vector(velocity, wanted.velocity.v[0], wanted.velocity.v[1], wanted.velocity.v[2], 0.01);
}

TEST(children_start_from_where_their_parent_was_and_at_its_speed)
{
    for (int index = 0; index < COUNT(parents); index++) {
        EACH_STEP_RATE (fps) {
            show playing =
                SECOND(fps,
                       FLOOR_AND_HUB ", particles: {p: {count: 1, life: 0.91, %s},"
                                     " trail: {parent: {system: p, at: trail}, rate: 50, life: 9, inherit: 1},"
                                     " last: {parent: {system: p}, count: 1, life: 9, inherit: 1}}",
                       parents[index].keys);
            for (int system = 1; system < 3; system++) {
                uint64_t id = 0;
                EACH_PARTICLE (child, system_of(&playing, system)) {
                    assert_int_equal(child->id, id++);
                    assert_on_path(at_birth(child), child->velocity, parents[index].path(1 - (double)child->age));
                }
                assert_int_equal(id, system == 1 ? 45 : 1);
            }
            end_show(&playing);
        }
    }
}

TEST(particles_and_their_events_report_their_true_place_and_speed)
{
    for (int index = 0; index < COUNT(parents); index++) {
        show playing = start_with_cubes(
            7, text(FLOOR_AND_HUB ", particles: {p: {count: 1, life: 0.91, %s}}", parents[index].keys), true);
        int heard = 0;
        for (int frame = 1; frame <= 7; frame++) {
            int64_t count = 0;
            advance(&playing, 1);
            EACH_PARTICLE (particle, system_of(&playing, 0)) {
                assert_on_path(wk_from_floats(particle->position), particle->velocity,
                               parents[index].path(frame / 7.0));
            }
            const wick_event *events = wick_effect_events(playing.effect, &count);
            for (const wick_event *event = events; event < events + count; event++) {
                const bool swirls = strstr(parents[index].keys, "vortex") != NULL && event->kind == WICK_BIRTH;
                if (event->kind != WICK_HIT && !swirls) {
                    assert_on_path(wk_from_floats(event->position), event->velocity, parents[index].path(event->time));
                }
                heard += event->kind != WICK_HIT ? 1 : 0;
            }
        }
        assert_int_equal(heard, 2);
        end_show(&playing);
    }
}

TEST(a_local_space_keeps_its_births_through_loops_and_meets_solids_on_its_way)
{
    EACH_STEP_RATE (fps) {
        show looped =
            SECOND(fps, "particles: {p: {rate: 100, life: 9, space: local, position: {over_time: {0.05: [0, 0, "
                        "0], 0.25: [5, 0, 0]}, loop: true}}}");
        const wk_box box = spread_of(system_of(&looped, 0), false).box;
        assert_true(box.low.v[0] > 3.749 && box.high.v[0] < 3.751);
        end_show(&looped);
        show swung =
            SECOND(fps, "solids: {wall: {shape: " SHEET ", rotation: [0, 0, 90], scale: 2}}, particles: {p: "
                        "{shape: {type: sphere, radius: 0.01}, count: 1, life: 9, space: local, die_when: [hit],"
                        " position: {over_time: {0: [1, 1, 0], 0.2: [-3, 1, 0], 0.4: [1, 1, 0]}}},"
                        " q: {parent: {system: p, at: hit}, count: 1, life: 9, inherit: 1}}");
        assert_int_equal(system_of(&swung, 1)->count, 1);
        assert_vector(at_birth(system_of(&swung, 1)->particles).v, 0, 1, 0, 0.011);
        assert_vector(system_of(&swung, 1)->particles->velocity, -20, 0, 0, 1e-2);
        end_show(&swung);
    }
}

#define RIDER "particles: {p: {count: 1, life: 9, space: local, shape: {type: mesh, file: %s}}}"

TEST(a_local_space_goes_with_an_animated_mesh)
{
    EACH_STEP_RATE (fps) {
        show slid = SECOND(fps, "particles: {p: {rate: 50, life: 9, space: local, shape: {type: mesh, file: slides}}}");
        EACH_PARTICLE (particle, system_of(&slid, 0)) {
            assert_vector(particle->position, 4, 0, 0, 1.0001);
            assert_vector(particle->velocity, 4, 0, 0, 1e-3);
        }
        end_show(&slid);
        show still = SECOND(fps, RIDER, "still");
        show turned = SECOND(fps, RIDER, "turns");
        const wk_vector born = wk_from_floats(only_particle(&still)->position);
        assert_vector(only_particle(&turned)->position, -born.v[1], born.v[0], born.v[2], 1e-4);
        end_show(&still);
        end_show(&turned);
    }
}

TEST(a_host_turns_an_effect_evenly_and_its_local_particles_go_with_every_jump)
{
    show playing = START("particles: {p: {rate: 100, life: 9, position: [1, 0, 0], inherit: 1},"
                         " held: {count: 1, life: 9, position: [1, 0, 0], space: local}}");
    SUCCEED(wick_effect_step(playing.effect, 0.105, &error));
    SUCCEED(wick_effect_move(playing.effect, &(wick_pose){.rotation = {0, 0, 0.8660254f, 0.5f}}, &error));
    SUCCEED(wick_effect_step(playing.effect, 1 / 6.0, &error));
    EACH_PARTICLE (particle, system_of(&playing, 0)) {
        if (particle->id >= 10) {
            assert_on_path(at_birth(particle), particle->velocity, circling(1 / 6.0 - (double)particle->age));
        }
    }
    const wick_particle *held = system_of(&playing, 1)->particles;
    assert_on_path(wk_from_floats(held->position), held->velocity, circling(1 / 6.0));
    SUCCEED(wick_effect_place(playing.effect, &(wick_pose){.position = {0, 0, 7}}, &error));
    assert_vector(system_of(&playing, 1)->particles->position, 1, 0, 7, 1e-4);
    SUCCEED(wick_effect_set(playing.effect, "particles.held.position", (double[]){0, 3, 0}, 3, &error));
    SUCCEED(wick_effect_step(playing.effect, 0.1, &error));
    assert_vector(system_of(&playing, 1)->particles->position, 0, 3, 7, 1e-4);
    end_show(&playing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(a_solid_hits_all_that_it_sweeps_over_however_it_moves),
        RUN(a_solid_hits_nothing_beside_its_way_or_where_its_loop_jumps),
        RUN(a_bounce_leaves_at_the_true_moment_with_the_surfaces_velocity),
        RUN(a_blade_pushes_a_bead_along_itself_and_a_turntable_takes_one_round),
        RUN(a_tumbling_or_deforming_box_keeps_all_its_beads),
        RUN(motion_too_fast_to_follow_is_an_error_that_names_the_solid),
        RUN(a_birth_inherits_the_velocity_of_its_own_point),
        RUN(children_start_from_where_their_parent_was_and_at_its_speed),
        RUN(particles_and_their_events_report_their_true_place_and_speed),
        RUN(a_local_space_keeps_its_births_through_loops_and_meets_solids_on_its_way),
        RUN(a_local_space_goes_with_an_animated_mesh),
        RUN(a_host_turns_an_effect_evenly_and_its_local_particles_go_with_every_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
