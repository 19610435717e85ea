/* The calls of <wick/tools.h>. tests/command checks their results at length. */
#include "support.h"
#include "wick/tools.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Its count is keyed, which spares it a second run with many particles. */
static const char thrown[] = "duration: 1.25\n"
                             "particles:\n"
                             "  a: {count: {over_time: {0: 1, 1: 1}}, life: 1, speed: 2, size: 0.5}\n";

static wick_scene_text text_of(const char *yaml)
{
    return (wick_scene_text){.size = sizeof(wick_scene_text), .text = yaml, .length = strlen(yaml)};
}

static const wick_flipbook_options small = {
    .size = sizeof small, .cell_width = 16, .cell_height = 8, .maps = 1u << WICK_SHEET_SIX_WAY_NEGATIVE};
static const wick_playback three_frames = {.size = sizeof three_frames, .first = 2, .last = 6, .step = 2};

static void append(void *list, const char *item)
{
    snprintf((char *)list + strlen(list), 256 - strlen(list), "%s;", item);
}

static void append_path(void *list, const char *path, const wick_error *failure)
{
    assert_null(failure);
    append(list, path);
}

TEST(a_flipbook_has_the_frames_and_the_sheets_that_were_asked_for)
{
    const wick_scene_text scene = text_of(thrown);
    wick_flipbook *book = NULL;
    SUCCEED(wick_make_flipbook(&scene, &three_frames, &small, &book, &error));
    assert_true(book->frames == 3 && book->columns == 3 && book->rows == 1 && book->auto_framed);
    assert_near(book->fps, 12, 0);
    assert_null(wick_flipbook_sheet(book, WICK_SHEET_MOTION));
    assert_non_null(wick_flipbook_sheet(book, WICK_SHEET_SIX_WAY_POSITIVE));
    const wick_picture *color = wick_flipbook_sheet(book, WICK_SHEET_COLOR);
    assert_true(color->width == 48 && color->height == 8 && color->linear == NULL);
    assert_int_equal(color->display[3], 0);
    assert_true(color->display[4 * (4 * 48 + 24) + 3] > 0);

    char listed[256] = "";
    char written[256] = "";
    wick_list_flipbook_files("t.png", small.maps, WICK_NO_ENGINE, append_path, listed);
    SUCCEED(wick_write_flipbook("t.png", book, append_path, written, &error));
    assert_string_equal(listed, "t.png;t_six-way_positive.png;t_six-way_negative.png;t.json;");
    assert_string_equal(written, listed);
    for (const char *path = strtok(written, ";"); path != NULL; path = strtok(NULL, ";")) {
        assert_int_equal(unlink(path), 0);
    }
    assert_int_equal(wick_write_flipbook("t.exr", book, NULL, NULL, NULL), WICK_BAD_INPUT);
    wick_flipbook_destroy(book);
}

TEST(a_throw_measures_its_speed_times_its_time)
{
    const wick_scene_text scene = text_of(thrown);
    wick_measurement *result = NULL;
    SUCCEED(wick_measure(&scene, &three_frames, &result, &error));
    assert_true(result->frame_count == 3 && result->first_frame == 2 && result->frame_step == 2);
    const wick_quantity *rise = wick_quantity_at(result, 1);
    assert_string_equal(rise->path, "particles.a.rise");
    assert_string_equal(rise->system, "a");
    assert_near(rise->series[1], 2 * 4 * result->frame_seconds, 1e-5);
    assert_near(rise->value, 0.5, 1e-5);
    assert_null(wick_quantity_at(result, result->quantity_count - 1)->series);
    assert_null(wick_quantity_at(result, result->quantity_count));
    assert_int_equal(wick_write_measurement("t.png", result, NULL), WICK_BAD_INPUT);
    wick_measurement_destroy(result);
}

TEST(a_fit_takes_larger_structs_and_gives_the_settings_that_meet_its_targets)
{
    struct {
        wick_fit_key key;
        double later;
    } keys[2] = {{{.path = "particles.a.speed"}, 7}, {{.path = "particles.a.velocity.0", .low = -1, .high = 1}, 7}};
    wick_fit_target targets[2] = {{.path = "particles.a.rise", .wanted = 3},
                                  {.path = "particles.a.drift", .wanted = 0.5}};
    const struct {
        wick_fit_options known;
        double later;
    } options = {{sizeof options, &keys[0].key, 2, sizeof *keys, targets, 2, sizeof *targets, NULL}, 7};
    const wick_scene_text scene = text_of(thrown);
    char settings[256] = "";
    SUCCEED(wick_fit(&scene, NULL, &options.known, append, settings, &error));
    assert_true(targets[0].met && targets[1].met && keys[0].later == 7 && keys[0].key.bound == 0);
    assert_near(keys[0].key.initial, 2, 0);
    assert_near(targets[1].measured, 0.5, 1e-4);
    assert_string_equal(settings, "particles.a.velocity=[0, 0, 0];particles.a.speed=3;particles.a.velocity.0=0.5;");
}

static void note_frame(void *context, int frame, int last)
{
    assert_in_range(frame, 1, last);
    *(int *)context = frame;
}

static bool is_before_frame_4(void *context)
{
    return *(int *)context < 4;
}

TEST(each_tool_reports_its_progress_and_can_be_interrupted)
{
    const wick_scene_text scene = text_of(thrown);
    wick_fit_key key = {.path = "particles.a.speed"};
    wick_fit_target target = {.path = "particles.a.rise", .wanted = 3};
    const wick_fit_options fit = {sizeof fit, &key, 1, sizeof key, &target, 1, sizeof target, NULL};
    for (int tool = 0; tool < 3; tool++) {
        int frame = 0;
        const wick_playback playback = {
            .size = sizeof playback, .keep_going = is_before_frame_4, .progress = note_frame, .context = &frame};
        wick_flipbook *book = NULL;
        wick_measurement *result = NULL;
        assert_int_equal(tool == 0   ? wick_make_flipbook(&scene, &playback, &small, &book, NULL)
                         : tool == 1 ? wick_measure(&scene, &playback, &result, NULL)
                                     : wick_fit(&scene, &playback, &fit, NULL, NULL, NULL),
                         WICK_INTERRUPTED);
        assert_true(frame == 4 && book == NULL && result == NULL);
    }
}

#define assert_refused(call, words) \
    do { \
        wick_error error; \
        assert_int_equal(call, WICK_BAD_INPUT); \
        assert_non_null(strstr(error.message, words)); \
    } while (0)

TEST(bad_arguments_are_refused_with_the_cause)
{
    const wick_scene_text scene = text_of(thrown);
    const wick_playback too_far = {.size = sizeof too_far, .first = 1, .last = 31};
    const wick_flipbook_options no_rows = {.size = sizeof no_rows, .columns = 2};
    const wick_flipbook_options unknown_map = {.size = sizeof unknown_map, .maps = 1u << 20};
    wick_fit_key key = {.path = "particles.a.speed", .low = 2, .high = 1};
    wick_fit_target target = {.path = "particles.a.rise", .wanted = NAN};
    wick_fit_options fit = {sizeof fit, &key, 1, 0, &target, 1, sizeof target, NULL};
    wick_flipbook *book = NULL;
    wick_measurement *result = NULL;
    assert_refused(wick_measure(NULL, NULL, &result, &error), "a text");
    assert_refused(wick_measure(&scene, &(wick_playback){0}, &result, &error), "wick_playback needs its size");
    assert_refused(wick_measure(&scene, &too_far, &result, &error), "1 to 30");
    assert_refused(wick_make_flipbook(&scene, NULL, &no_rows, &book, &error), "rows");
    assert_refused(wick_make_flipbook(&scene, NULL, &unknown_map, &book, &error), "unknown map");
    assert_refused(wick_fit(&scene, NULL, &fit, NULL, NULL, &error), "strides");
    fit.key_stride = sizeof key;
    assert_refused(wick_fit(&scene, NULL, &fit, NULL, NULL, &error), "must rise");
    key.high = 3;
    assert_refused(wick_fit(&scene, NULL, &fit, NULL, NULL, &error), "finite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(a_flipbook_has_the_frames_and_the_sheets_that_were_asked_for),
        RUN(a_throw_measures_its_speed_times_its_time),
        RUN(a_fit_takes_larger_structs_and_gives_the_settings_that_meet_its_targets),
        RUN(each_tool_reports_its_progress_and_can_be_interrupted),
        RUN(bad_arguments_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
