/* What rays and pixels leave out must not show. */
#include "effect/effect.h"
#include "support.h"

#define PUFF "fire.sources.puff."
#define PUFFS 5

static const wk_medium *medium_of(const show *playing)
{
    picture_of(playing);
    return &playing->effect->extras->renderer->film.world.medium;
}

static int entry_at(const wk_leap_grid *leaps, const int at[3])
{
    return leaps->entries[at[0] + leaps->counts[0] * (at[1] + leaps->counts[1] * at[2])];
}

static bool is_empty_cube(const wk_leap_grid *leaps, const int corner[3], int octant, int side)
{
    bool empty = true;
    for (int index = 0; index < side * side * side && empty; index++) {
        const int offsets[3] = {index % side, index / side % side, index / side / side};
        int at[3];
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = wk_nearest_index(corner[axis] + ((octant >> axis & 1) != 0 ? 1 : -1) * offsets[axis],
                                        leaps->counts[axis]);
        }
        empty = (entry_at(leaps, at) & 1) != 0;
    }
    return empty;
}

static void check_cubes(const wk_leap_grid *leaps, const int at[3])
{
    for (int bit = 0; bit < 8 * WK_LEAP_LEVELS; bit++) {
        assert_int_equal((uint32_t)entry_at(leaps, at) >> bit & 1, is_empty_cube(leaps, at, bit % 8, 1 << bit / 8));
    }
}

TEST(the_leap_grid_marks_the_empty_cubes_and_no_others)
{
    for (uint32_t seed = 1; seed < 4; seed++) {
        char puffs[PUFFS][200];
        uint32_t draws = seed;
        for (int index = 0; index < PUFFS; index++) {
            double at[3];
            for (int axis = 0; axis < 3; axis++) {
                at[axis] = draw(&draws, -0.6, 0.6);
            }
            snprintf(puffs[index], sizeof puffs[index],
                     "fire.sources.more%d={shape: {type: sphere, radius: 0.1}, position: [%g, %g, %g], fuel: {}, "
                     "soot: 1, temperature: 0}",
                     index, at[0], at[1], at[2]);
        }
        show playing = PLAY("calm.yaml", puffs[0], puffs[1], puffs[2], puffs[3], puffs[4]);
        const wk_leap_grid *leaps = &medium_of(&playing)->leaps;
        const int count = leaps->counts[0] * leaps->counts[1] * leaps->counts[2];
        int empty = 0;
        for (int index = 0; index < count; index++) {
            const int at[3] = {index % leaps->counts[0], index / leaps->counts[0] % leaps->counts[1],
                               index / leaps->counts[0] / leaps->counts[1]};
            if ((entry_at(leaps, at) & 1) != 0) {
                check_cubes(leaps, at);
                empty++;
            }
        }
        assert_between(empty, count / 2.0, count - 100);
        end_show(&playing);
    }
}

TEST(a_puff_looks_the_same_when_a_far_one_leaves_rays_no_leap_grid)
{
    show alone = PLAY("calm.yaml");
    show apart = PLAY("calm.yaml", "fire.sources.far={shape: {type: sphere, radius: 0.1}, position: [9, 9, 9], "
                                   "fuel: {}, soot: 1, temperature: 0}");
    assert_non_null(medium_of(&alone)->leaps.entries);
    assert_null(medium_of(&apart)->leaps.entries);
    const wick_picture *pictures[2] = {picture_of(&alone), picture_of(&apart)};
    assert_near(pixel_of(pictures[0], 32, 32)[3], 1 - exp(-2), 0.01);
    for (int value = 0; value < 65 * 65 * 4; value++) {
        assert_near(pictures[0]->linear[value], pictures[1]->linear[value], 1e-5);
    }
    end_show(&alone);
    end_show(&apart);
}

/* A pixel is 4 mm. The wire and the slit each take one column, which no sparse ray is in. */
TEST(pixels_between_sparse_rays_have_the_closed_form_and_see_wires_and_slits)
{
    show playing = PLAY(
        "calm.yaml", PUFF "shape.radius=0.5", "camera.height=1.284", "render.size=[321, 321]", "render.role=holdout",
        "solids.wire={shape: {type: box, size: [0.004, 0.004, 2]}, position: [-0.164, -1, 0]}",
        "solids.left={shape: {type: box, size: [0.04, 0.004, 2]}, position: [0.142, -1, 0]}",
        "solids.right={shape: {type: box, size: [0.04, 0.004, 2]}, position: [0.186, -1, 0]}", "render.layers=[depth]");
    const wick_picture *picture = picture_of(&playing);
    assert_non_null(playing.effect->extras->renderer->film.smoke_rays);
    assert_int_equal(playing.effect->extras->renderer->film.ray_shift, 2);
    for (int y = 0; y < 321; y++) {
        for (int x = 0; x < 321; x++) {
            const double aside = 0.004 * hypot(x - 160, y - 160);
            const bool hidden = x == 119 || (x > 190 && x < 212 && x != 201);
            if (aside < 0.43) {
                const double half_chord = sqrt(0.25 - aside * aside);
                assert_near(pixel_of(picture, x, y)[3], hidden ? 0 : 1 - exp(-10 * half_chord), 0.005);
                if (!hidden) {
                    assert_near(picture->layers[0].values[x + 321 * y], 3 - half_chord + log(2) / 5, 0.03);
                }
            }
        }
    }
    end_show(&playing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(the_leap_grid_marks_the_empty_cubes_and_no_others),
        RUN(a_puff_looks_the_same_when_a_far_one_leaves_rays_no_leap_grid),
        RUN(pixels_between_sparse_rays_have_the_closed_form_and_see_wires_and_slits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
