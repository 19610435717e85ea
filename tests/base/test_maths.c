#include "base/binary64.h"
#include "fluid/advection/interpolation.h"
#include "grid/tiles.h"
#include "light/media/scattering.h"
#include "render/post/tone_curve.h"
#include "support.h"

TEST(own_functions_agree_with_the_c_library)
{
    uint32_t seed = 1;
    for (int trial = 0; trial < 10000; trial++) {
        double x = (double)(float)draw(&seed, -40, 40);
        double positive = (double)(float)exp(x);
        assert_near(wk_exp(x) / exp(x), 1, 1e-13);
        assert_near(wk_log(positive), log(positive), 1e-13);
        assert_near(wk_sine(50 * x), sin(50 * x * WK_PI / 180), 1e-13);
        assert_near((double)exponential((float)x) / exp(x), 1, 4e-7);
        assert_near(logarithm((float)positive), log(positive), 5e-6);
        assert_near((double)inverse_cube_root((float)positive) * cbrt(positive), 1, 4e-7);
        assert_int_equal(floored((float)x), (int)floor(x));
    }
    assert_true(wk_cosine(90) == 0 && wk_sine(-270) == 1 && exponential(0) == 1);
}

typedef union double_or_bits {
    double value;
    uint64_t bits;
} double_or_bits;

static uint64_t bits_of_double(double value)
{
    return (double_or_bits){.value = value}.bits;
}

static double double_of(uint64_t bits)
{
    return (double_or_bits){.bits = bits}.value;
}

TEST(a_devices_doubles_agree_with_the_processors)
{
    uint32_t seed = 7;
    for (int trial = 0; trial < 100000; trial++) {
        const double a = trial % 97 == 0 ? 0 : draw(&seed, -1, 1) * exp(draw(&seed, -60, 60));
        const double b =
            trial % 3 == 0 ? -a * (1 + exp(draw(&seed, -40, 0))) : draw(&seed, -1, 1) * exp(draw(&seed, -60, 60));
        const uint64_t x = bits_of_double(a);
        const uint64_t y = bits_of_double(b);
        assert_near(double_of(wk_binary64_sum(x, y)), a + b, 0x1p-52 * fabs(a + b));
        assert_near(double_of(wk_binary64_product(x, y)), a * b, 0x1p-52 * fabs(a * b));
        assert_near(from_bits((int)wk_binary64_narrow(x)), a, 0x1p-24 * fabs(a));
        assert_true(double_of(wk_binary64_widen((uint32_t)bits_of((float)a))) == (double)(float)a);
        assert_true((wk_binary64_order(x) < wk_binary64_order(y)) == (a < b));
    }
    assert_true(double_of(wk_binary64_sum(bits_of_double(-HUGE_VAL), bits_of_double(1e300))) == -HUGE_VAL);
    assert_true(double_of(wk_binary64_product(bits_of_double(1e300), bits_of_double(1e300))) == HUGE_VAL);
    assert_true(from_bits((int)wk_binary64_narrow(bits_of_double(1e39))) == HUGE_VALF);
    assert_true(wk_binary64_narrow(bits_of_double(1e-39)) == 0 && wk_binary64_order(bits_of_double(-0.0)) == 0);
}

static double polynomial(double x, double y, double z)
{
    return 1 + x * x * x - 2 * y * y * y * z + z * z * x * y + 3 * x * y * z;
}

TEST(advection_reads_cubics_exactly)
{
    uint32_t seed = 2;
    for (int trial = 0; trial < 1000; trial++) {
        const float at[3] = {(float)draw(&seed, 0, 1), (float)draw(&seed, 0, 1), (float)draw(&seed, 0, 1)};
        const axis_weights axes[3] = {weights_along(at[0]), weights_along(at[1]), weights_along(at[2])};
        double sum = 0;
        for (int tap = 0; tap < WK_CUBIC_TAPS; tap++) {
            sum += (double)cubic_weight(axes, tap) *
                   polynomial(tap_offset(tap, 0), tap_offset(tap, 1), tap_offset(tap, 2));
        }
        assert_near(sum, polynomial((double)at[0], (double)at[1], (double)at[2]), 1e-5);
    }
}

TEST(the_phase_function_integrates_to_one)
{
    const float anisotropies[] = {-0.5f, 0, 0.8f};
    for (int index = 0; index < COUNT(anisotropies); index++) {
        double sum = 0;
        for (int band = 0; band < 4000; band++) {
            sum += (double)henyey_greenstein(((float)band + 0.5f) / 2000 - 1, anisotropies[index]) * 4 * WK_PI / 4000;
        }
        assert_near(sum, 1, 1e-3);
    }
}

TEST(the_tone_curve_rises_from_black_and_never_clips)
{
    assert_true(filmic(zero3()).x == 0);
    real3 last = zero3();
    for (int step = 0; step < 200; step++) {
        real3 next = filmic(times3(make3(1, 0.25f, 0.01f), powf(10, (float)step / 40 - 3)));
        assert_true(next.x > last.x && next.y > last.y && next.z > last.z);
        assert_true(next.x < 1 && next.x > next.y && next.y > next.z);
        last = next;
    }
}

static bool is_kept(const wk_tile *tile)
{
    return tile->data[0] > 0;
}

TEST(tiles_keep_their_neighbours_and_order_as_they_come_and_go)
{
    uint32_t seed = 3;
    wk_budget budget = {0};
    wk_grid grid;
    assert_true(wk_grid_start(&grid, &budget, 0, 1));
    for (int round = 0; round < 30; round++) {
        for (int added = 0; added < 150; added++) {
            int32_t at[3] = {(int)draw(&seed, -5, 5), (int)draw(&seed, -5, 5), (int)draw(&seed, -5, 5)};
            int slot = wk_grid_touch(&grid, at);
            assert_memory_equal(grid.tiles[slot].at, at, sizeof at);
            grid.tiles[slot].data[0] = (float)draw(&seed, -1, 2);
        }
        wk_grid_settle(&grid, is_kept);
        int last_key = INT32_MIN;
        for (int index = 0; index < grid.count; index++) {
            const wk_tile *tile = wk_tile_in_order(&grid, index);
            int key = tile->at[0] + 100 * tile->at[1] + 10000 * tile->at[2];
            assert_true(is_kept(tile) && key > last_key);
            last_key = key;
            for (int way = 0; way < 27; way++) {
                int32_t at[3] = {tile->at[0] + way % 3 - 1, tile->at[1] + way / 3 % 3 - 1, tile->at[2] + way / 9 - 1};
                assert_int_equal(tile->near[way], wk_grid_find(&grid, at));
            }
        }
    }
    wk_grid_free(&grid);
    assert_int_equal(budget.used, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(own_functions_agree_with_the_c_library),
        RUN(a_devices_doubles_agree_with_the_processors),
        RUN(advection_reads_cubics_exactly),
        RUN(the_phase_function_integrates_to_one),
        RUN(the_tone_curve_rises_from_black_and_never_clips),
        RUN(tiles_keep_their_neighbours_and_order_as_they_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
