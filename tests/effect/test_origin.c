/* Far from the origin, and under it, an effect is what it is at the origin. */
#include "support.h"

#include <stdio.h>
#include <string.h>

static const double places[][3] = {{10000, 10000, 0}, {-900000, 400, 0}, {0, 4000, 8000}, {800, 0, -10000}};

#define EACH_PLACE(place) for (const double(*place)[3] = places; (place) < places + COUNT(places); (place)++)

static const char *at(const double place[3], double x, double y, double z)
{
    static char buffers[16][80];
    static int turn = 0;
    char *own = buffers[turn++ % COUNT(buffers)];
    snprintf(own, sizeof buffers[0], "[%.17g, %.17g, %.17g]", place[0] + x, place[1] + y, place[2] + z);
    return own;
}

static wick_pose pose_at(const double place[3])
{
    return (wick_pose){.position = {(float)place[0], (float)place[1], (float)place[2]}};
}

/* Both end. The root mean square of the difference, over that of the first. */
static double difference_of(show one, show other)
{
    const wick_picture *first = picture_of(&one);
    const wick_picture *second = picture_of(&other);
    double sums[2] = {0};
    for (int index = 0; index < 4 * first->width * first->height; index++) {
        sums[0] += index % 4 < 3 ? pow((double)(first->linear[index] - second->linear[index]), 2) : 0;
        sums[1] += index % 4 < 3 ? pow((double)first->linear[index], 2) : 0;
    }
    assert_true(sums[1] > 0);
    end_show(&one);
    end_show(&other);
    return sqrt(sums[0] / sums[1]);
}

/* The ground's own position stays at the origin. */
static show still_life(const double place[3])
{
    return PLAY("{duration: 0.04, particles: {none: {count: 0}}, render: {size: [96, 96], lighting: none}}",
                text("solids.ground={shape: {type: plane}, position: [0, 0, %g], color: 0.5}", place[2]),
                text("solids.ball={shape: {type: sphere, radius: 0.2}, position: %s}", at(place, 0, 0, 0.2)),
                text("solids.tent={shape: {type: mesh, vertices: [%s, %s, %s], triangles: [[0, 1, 2]]}}",
                     at(place, 0.25, 0, 0), at(place, 0.75, 0.25, 0), at(place, 0.5, 0.5, 0.5)),
                text("lights={sun: {type: sun}, lamp: {type: point, position: %s}}", at(place, -0.6, -0.3, 0.7)),
                text("camera={position: %s, look_at: %s}", at(place, 0, -3, 1.5), at(place, 0, 0, 0.2)));
}

TEST(solids_keep_their_shadows)
{
    EACH_PLACE (place) {
        assert_between(difference_of(still_life((double[3]){0}), still_life(*place)), 0, 0.01);
    }
}

#define TORCH \
    "{duration: 0.4, render: {size: [64, 64], shutter: 0.5, lighting: none}, fire: {voxel_size: 0.05, floor: false," \
    " sources: {a: {shape: {type: sphere, radius: 0.15}}}}, particles: {p: {rate: 100, speed: 1, spread: 60, size: " \
    "0.03, follow_fire: 3, draw: {style: streak}}, embers: {parent: {fire: flame}, rate: 50, size: 0.03}}}"

static show torch(const double place[3], bool posed)
{
    const char *middle = posed ? "[0, 0, 0]" : at(place, 0, 0, 0);
    const wick_pose pose = pose_at(posed ? place : (double[3]){0});
    show playing = START(TORCH, text("fire.sources.a.position=%s", middle), text("particles.p.position=%s", middle));
    SUCCEED(wick_effect_place(playing.effect, &pose, &error));
    return play_show(playing);
}

TEST(a_fire_and_its_sparks_look_the_same_to_the_automatic_camera)
{
    EACH_PLACE (place) {
        /* The camera is found from positions in floats. */
        const double rounding = 3e-7 * wk_length((wk_vector){{(*place)[0], (*place)[1], (*place)[2]}});
        assert_between(difference_of(torch((double[3]){0}, false), torch(*place, true)), 0, 0.01);
        assert_between(difference_of(torch((double[3]){0}, false), torch(*place, false)), 0, 0.01 + 10 * rounding);
    }
}

TEST(what_a_host_reads_lies_in_the_world)
{
    show near = torch((double[3]){0}, true);
    show far = torch(places[0], true);
    const moments gas = moments_of(volume_of(&near), "density");
    const moments far_gas = moments_of(volume_of(&far), "density");
    assert_near(far_gas.total / gas.total, 1, 1e-3);
    assert_vector(far_gas.mean.v, gas.mean.v[0] + 1e4, gas.mean.v[1] + 1e4, gas.mean.v[2], 1e-3);
    const wk_vector sparks = spread_of(system_of(&near, 0), false).mean;
    assert_vector(spread_of(system_of(&far, 0), false).mean.v, sparks.v[0] + 1e4, sparks.v[1] + 1e4, sparks.v[2], 1e-3);

    float boxes[2][2][3];
    const wick_quad *quads[2];
    float texels[2][4];
    for (int index = 0; index < 2; index++) {
        wick_effect *effect = index == 0 ? near.effect : far.effect;
        const float d = 1e4f * (float)index;
        const wick_view view = {sizeof view, {d, d - 3, 0}, {0, 1, 0}, {0, 0, 1}, .fov = 40, .pixels = {64, 64}};
        int64_t count = 0;
        assert_true(wick_effect_bounds(effect, boxes[index][0], boxes[index][1]));
        SUCCEED(wick_effect_set_view(effect, &view, &error));
        SUCCEED(wick_effect_quads(effect, &quads[index], &count, &error));
        assert_true(count > 0);
        SUCCEED(wick_effect_fill_texture(effect, (float[]){d, d, 0}, (float[]){d + 0.125f, d + 0.125f, 0.25f},
                                         (int[]){1, 1, 1}, texels[index], &error));
    }
    assert_vector(boxes[1][1], boxes[0][1][0] + 1e4f, boxes[0][1][1] + 1e4f, boxes[0][1][2], 1e-3);
    const float *corner = quads[0]->corners[2];
    assert_vector(quads[1]->corners[2], corner[0] + 1e4f, corner[1] + 1e4f, corner[2], 1e-3);
    assert_between(texels[0][1], 600, 3000);
    assert_near(texels[1][1], texels[0][1], 1);
    end_show(&near);
    end_show(&far);
}

TEST(a_slow_particle_moves_and_bounces)
{
    EACH_PLACE (place) {
        show playing = PLAY("{duration: 4, fps: 240, particles: {p: {count: 1, life: 9, speed: 0.25, direction: [1, 0, "
                            "0], bounce: {restitution: 1}}}, solids: {wall: {shape: {type: box}}}}",
                            text("particles.p.position=%s", at(*place, 0, 0, 0)),
                            text("solids.wall.position=%s", at(*place, 1.25, 0, 0)));
        assert_near(only_particle(&playing)->position[0], (*place)[0] + 0.5, 2e-3);
        assert_near(only_particle(&playing)->velocity[0], -0.25, 1e-5);
        end_show(&playing);
    }
}

TEST(what_an_emitter_leaves_behind_stays_where_it_is)
{
    show playing = START("{duration: 1, fps: 25, particles: {p: {rate: 25, life: 9}}, fire: {voxel_size: 0.25, floor: "
                         "false, buoyancy: 0, vorticity: 0, turbulence: 0, expansion: 0, soot_decay: 0, sources: {a: "
                         "{shape: {type: sphere, radius: 0.5}, fuel: {}, soot: 1, temperature: 0, noise: 0}}}}");
    for (int frame = 1; frame <= 25; frame++) {
        const wick_pose pose = {.position = {4 * (float)frame, 0, 0}};
        SUCCEED((frame == 1 ? wick_effect_place : wick_effect_move)(playing.effect, &pose, &error));
        advance(&playing, 1);
    }
    EACH_PARTICLE (particle, system_of(&playing, 0)) {
        assert_vector(particle->position, fmax(100 * (1 - (double)particle->age), 4), 0, 0, 1e-3);
    }
    const moments trail = moments_of(volume_of(&playing), "density");
    assert_vector(trail.mean.v, 52, 0, 0, 0.2);
    assert_near(trail.variance.v[0] / (96.0 * 96 / 12), 1, 0.03);
    end_show(&playing);
}

static void collide_with_far_wall(void *context, wick_ray *rays, int count)
{
    (void)context;
    for (wick_ray *ray = rays; ray < rays + count; ray++) {
        ray->hit = ray->from[0] <= 10001 && ray->to[0] > 10001;
        ray->share = ray->hit ? (10001 - ray->from[0]) / (ray->to[0] - ray->from[0]) : 0;
        ray->normal[0] = -1;
    }
}

TEST(the_hosts_surfaces_and_events_are_in_the_world)
{
    show playing = START("particles: {p: {count: 1, life: 9, position: [10000, 0, 0], speed: 0.9, direction: [1, 0, "
                         "0], bounce: {restitution: 1}}}");
    wick_effect_destroy(playing.effect);
    const wick_effect_options options = {.size = sizeof options, .collide = collide_with_far_wall, .events = true};
    SUCCEED(wick_effect_create(playing.scene, &options, &playing.effect, &error));
    int64_t count = 0;
    SUCCEED(wick_effect_step(playing.effect, 2, &error));
    const wick_event *events = wick_effect_events(playing.effect, &count);
    assert_int_equal(count, 2);
    assert_int_equal(events[1].kind, WICK_HIT);
    assert_vector(events[1].position, 10001, 0, 0, 2e-3);
    assert_near(only_particle(&playing)->position[0], 10000.2, 5e-3);
    end_show(&playing);
}

static double soot_of(show playing, double depth)
{
    const moments gas = moments_of(volume_of(&playing), "density");
    assert_between(gas.mean.v[2] + depth, -0.1, 1);
    end_show(&playing);
    return gas.total;
}

TEST(a_fire_under_the_ground_burns_unless_the_scene_asks_for_the_floor)
{
    const char *const scenes[] = {
        "{duration: 0.3, fire: {voxel_size: 0.05, sources: {a: {shape: {type: sphere, radius: 0.15}}}}}",
        "{duration: 0.3, fire: {voxel_size: 0.05}, particles: {a: {rate: 50, size: 0.3, feeds_fire: {soot: 1}}}}"};
    const char *const keys[] = {"fire.sources.a.position", "particles.a.position"};
    for (int kind = 0; kind < 2; kind++) {
        const double expected = soot_of(PLAY(scenes[kind], "fire.floor=false"), 0);
        for (int depth = 2; depth <= 20000; depth *= 100) {
            assert_near(soot_of(PLAY(scenes[kind], text("%s=[0, 0, %d]", keys[kind], -depth)), depth) / expected, 1,
                        0.15);
            show posed = START(scenes[kind]);
            SUCCEED(wick_effect_place(posed.effect, &(wick_pose){.position = {0, 0, (float)-depth}}, &error));
            assert_near(soot_of(play_show(posed), depth) / expected, 1, 0.15);
        }
    }
}

TEST(the_floor_holds_again_when_a_fire_comes_down_to_it)
{
    show playing = START("{fps: 25, fire: {voxel_size: 0.05, sources: {a: {shape: {type: sphere, radius: 0.2}}}}}");
    SUCCEED(wick_effect_place(playing.effect, &(wick_pose){.position = {0, 0, 5000}}, &error));
    advance(&playing, 2);
    SUCCEED(wick_effect_place(playing.effect, &(wick_pose){.position = {0}}, &error));
    advance(&playing, 2);
    assert_true(value_at(volume_of(&playing), "temperature", 0.025, 0.025, 0.025, 0) > 0.5);
    assert_near(value_at(volume_of(&playing), "temperature", 0.025, 0.025, -0.025, 0), 0, 0);
    end_show(&playing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(solids_keep_their_shadows),
        RUN(a_fire_and_its_sparks_look_the_same_to_the_automatic_camera),
        RUN(what_a_host_reads_lies_in_the_world),
        RUN(a_slow_particle_moves_and_bounces),
        RUN(what_an_emitter_leaves_behind_stays_where_it_is),
        RUN(the_hosts_surfaces_and_events_are_in_the_world),
        RUN(a_fire_under_the_ground_burns_unless_the_scene_asks_for_the_floor),
        RUN(the_floor_holds_again_when_a_fire_comes_down_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
