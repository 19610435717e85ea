/* Meshes as solids and sources. Each case is a cube of 0.4 m, as it should be or with one of the usual faults. */
#include "support.h"

#include "geometry/mesh.h"
#include "scene/scene.h"

#include <string.h>

#define CORNERS \
    "[-.2,-.2,-.2], [.2,-.2,-.2], [-.2,.2,-.2], [.2,.2,-.2], [-.2,-.2,.2], [.2,-.2,.2], [-.2,.2,.2], [.2,.2,.2]"
#define SIDES "[4,5,7], [4,7,6], [0,1,5], [0,5,4], [2,6,7], [2,7,3], [0,4,6], [0,6,2], [1,3,7], [1,7,5]"
#define BOTTOM "[0,2,3], [0,3,1]"
#define BOX "{type: box, size: 0.4}"

static const char *const cubes[] = {
    "{type: mesh, vertices: [" CORNERS "], triangles: [" SIDES ", " BOTTOM "]}",
    /* open */
    "{type: mesh, vertices: [" CORNERS "], triangles: [" SIDES "]}",
    /* inside out */
    "{type: mesh, vertices: [" CORNERS "], triangles: [[7,5,4], [6,7,4], [5,1,0], [4,5,0], [7,6,2], [3,7,2], [6,4,0], "
    "[2,6,0], [7,3,1], [5,7,1], [3,2,0], [1,3,0]]}",
    /* crossed by a tetrahedron of its own, and with a triangle of no area */
    "{type: mesh, vertices: [" CORNERS "], triangles: [" SIDES ", " BOTTOM
    ", [0,3,5], [0,5,6], [0,6,3], [3,6,5], [1,1,2]]}",
};

TEST(a_mesh_source_fills_what_it_encloses)
{
    for (int index = 0; index < COUNT(cubes); index++) {
        show playing = PLAY("calm.yaml", text("fire.sources.puff.shape=%s", cubes[index]),
                            "fire.sources.puff.rotation=[0, 0, 30]");
        const wick_volume *volume = volume_of(&playing);
        assert_near(moments_of(volume, "soot").total / 0.064, 1, 0.02);
        assert_near(value_at(volume, "soot", 0.03, 0.05, 0.01, 0), 1, 1e-3);
        assert_near(value_at(volume, "soot", 0, 0, -0.3, 0), 0, 0);
        end_show(&playing);
    }
}

TEST(a_mesh_solid_looks_like_the_same_box_and_casts_its_shadow)
{
    show shows[1 + COUNT(cubes)];
    const wick_picture *pictures[COUNT(shows)];
    for (int index = 0; index < COUNT(shows); index++) {
        shows[index] = PLAY("glow-ball.yaml", "fire.voxel_size=0.025", "render.photons.count=40000",
                            "render.layers=[solids, depth]", "lights.sun={type: sun, intensity: 0.5}",
                            "camera={position: [-1, -3, 2], look_at: [0.9, 0, 0.2], fov: 30}",
                            text("solids.cube={shape: %s, position: [0.8, 0, 0.3], rotation: [0, 0, 20], scale: [1, 2, "
                                 "1.5], color: 0.5}",
                                 index == 0 ? BOX : cubes[index - 1]));
        pictures[index] = picture_of(&shows[index]);
    }
    for (int index = 1; index < COUNT(shows); index++) {
        for (int layer = 0; layer < 2; layer++) {
            double sums[2] = {0};
            for (int at = 0; at < 101 * 101 * pictures[0]->layers[layer].channels; at++) {
                sums[0] += (double)pictures[0]->layers[layer].values[at];
                sums[1] +=
                    fabs((double)(pictures[index]->layers[layer].values[at] - pictures[0]->layers[layer].values[at]));
            }
            assert_between(sums[1] / sums[0], 0, layer == 0 ? 0.03 : 0.001);
        }
    }
    for (int index = 0; index < COUNT(shows); index++) {
        end_show(&shows[index]);
    }
}

TEST(a_mesh_holds_back_gas_and_particles)
{
    for (int index = 0; index < COUNT(cubes); index++) {
        show playing = PLAY("calm.yaml", "duration=0.8", "fire.buoyancy=1", "fire.sources.puff.temperature=900",
                            "fire.sources.puff.shape.radius=0.08", text("solids.jar={shape: %s}", cubes[index]),
                            "particles.beads={count: 200, speed: 3, spread: 80, direction: [0, 0, 1], life: 9, "
                            "gravity: [0, 0, 0], position: [0, 0, 0.1], bounce: {restitution: 0}}");
        const wick_volume *volume = volume_of(&playing);
        assert_true(moments_of(volume, "soot").total > 1e-3);
        assert_near(value_at(volume, "soot", 0, 0, 0.26, 0), 0, 0);
        const spread beads = spread_of(system_of(&playing, 0), false);
        assert_between(wk_largest(beads.box.high), 0.1, 0.2001);
        end_show(&playing);
    }
}

/* A triangle that rises at 1 m/s, jumps by 10 m at 0.5 s, and then rises at 2 m/s until 2 s. */
static wick_status load_jumping_triangle(const void *context, wick_asset *asset, wick_error *error)
{
    (void)error;
    static const int32_t corners[] = {0, 1, 2};
    static const float poses[4][9] = {{0, 0, 0, 1, 0, 0, 0, 1, 0},
                                      {0, 0, 0.5f, 1, 0, 0.5f, 0, 1, 0.5f},
                                      {0, 0, 10.5f, 1, 0, 10.5f, 0, 1, 10.5f},
                                      {0, 0, 13.5f, 1, 0, 13.5f, 0, 1, 13.5f}};
    asset->mesh = (wick_mesh){3, 1, (const float *)poses, .triangles = corners, .pose_count = 4};
    asset->pose_times = context;
    return WICK_OK;
}

static wick_status read_jumping_triangle(const double times[4], wick_scene **scene, wick_error *error)
{
    const wick_loader loader = {load_jumping_triangle, NULL, times};
    const char *yaml = "particles: {p: {count: 1, shape: {type: mesh, file: lift}}}";
    const wick_scene_text source = {.size = sizeof source, .text = yaml, .length = strlen(yaml), .loader = &loader};
    return wick_scene_read(&source, scene, error);
}

TEST(a_jump_between_poses_takes_no_time_and_is_no_speed)
{
    wick_scene *scene = NULL;
    SUCCEED(read_jumping_triangle((const double[]){0, 0.5, 0.5, 2}, &scene, &error));
    const double cases[][3] = {{-1, 0, 0},     {0.25, 0.25, 1}, {0.4999999, 0.5, 1},
                               {0.5, 10.5, 2}, {1, 11.5, 2},    {2, 13.5, 0}};
    for (int index = 0; index < COUNT(cases); index++) {
        const wk_posed_mesh posed = wk_mesh_at(wk_system_at(scene, 0)->body.shape.mesh, cases[index][0], false);
        assert_near(wk_box_of_pose(&posed).low.v[2], cases[index][1], 1e-4);
        assert_near((double)posed.speed, cases[index][2], 1e-5);
    }
    wick_scene_destroy(scene);
}

TEST(the_times_of_poses_must_be_in_order_and_count_in_the_digest)
{
    wick_scene *scenes[2] = {NULL};
    SUCCEED(read_jumping_triangle((const double[]){0, 0.5, 0.5, 2}, &scenes[0], &error));
    SUCCEED(read_jumping_triangle((const double[]){0, 0.6, 0.6, 2}, &scenes[1], &error));
    assert_true(wick_scene_digest(scenes[0], WICK_OF_SIMULATION) != wick_scene_digest(scenes[1], WICK_OF_SIMULATION));
    wick_scene_destroy(scenes[0]);
    wick_scene_destroy(scenes[1]);
    wick_error error;
    assert_int_equal(read_jumping_triangle((const double[]){0, 0.6, 0.5, 2}, &scenes[0], &error), WICK_BAD_INPUT);
    assert_non_null(strstr(error.message, "their times in order"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(a_mesh_source_fills_what_it_encloses),
        RUN(a_mesh_solid_looks_like_the_same_box_and_casts_its_shadow),
        RUN(a_mesh_holds_back_gas_and_particles),
        RUN(a_jump_between_poses_takes_no_time_and_is_no_speed),
        RUN(the_times_of_poses_must_be_in_order_and_count_in_the_digest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
