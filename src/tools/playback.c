#include "tools/playback.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

wick_status wk_start_playback(wk_playback *play, const wick_scene_text *text, const wick_playback *options,
                              wick_error *error)
{
    WK_TRY(WK_COPY_OPTIONS(wick_scene_text, allocator, &play->text, text, error));
    return WK_COPY_OPTIONS(wick_playback, context, &play->options, options, error);
}

void wk_add_setting(wk_settings *settings, const char *format, ...)
{
    const char **longer = realloc(settings->list, ((size_t)settings->count + 1) * sizeof *longer);
    locale_t plain = longer != NULL ? newlocale(LC_ALL_MASK, "C", NULL) : NULL;
    char *setting = NULL;
    int length = -1;
    settings->list = longer != NULL ? longer : settings->list;
    if (plain != NULL) {
        va_list arguments;
        va_start(arguments, format);
        locale_t hosts = uselocale(plain);
        length = vasprintf(&setting, format, arguments);
        uselocale(hosts);
        freelocale(plain);
        va_end(arguments);
    }
    if (length >= 0) {
        settings->list[settings->count++] = setting;
    }
    settings->failed |= length < 0;
}

void wk_free_settings(wk_settings *settings)
{
    for (int index = 0; index < settings->count; index++) {
        free((void *)settings->list[index]);
    }
    free(settings->list);
    *settings = (wk_settings){0};
}

wick_status wk_read_variant(const wk_playback *play, wk_settings *more, wick_scene **scene, wick_error *error)
{
    wick_scene_text text = play->text;
    const int given = text.setting_count > 0 ? text.setting_count : 0;
    const char **all = calloc((size_t)given + (size_t)more->count + 1, sizeof *all);
    for (int index = 0; index < given + more->count && all != NULL; index++) {
        all[index] = index < given ? text.settings[index] : more->list[index - given];
    }
    text.settings = all;
    text.setting_count = given + more->count;
    const wick_status status = all == NULL || more->failed ? WK_NO_MEMORY(error) : wick_scene_read(&text, scene, error);
    free(all);
    wk_free_settings(more);
    return status;
}

wick_status wk_pick_frames(const wk_playback *play, const wick_scene *scene, wk_frame_range *range, wick_error *error)
{
    const wick_playback *asked = &play->options;
    const int frames = wick_scene_describe(scene)->frames;
    *range = (wk_frame_range){1, 1, frames};
    if (asked->first == 0 && asked->last == 0 && asked->step == 0) {
        return WICK_OK;
    }
    if (asked->first < 1 || asked->last < asked->first || asked->last > frames || asked->step < 0) {
        return WK_FAIL(error, WICK_BAD_INPUT, "frames %d-%d:%d: expected a range within the scene's frames, 1 to %d",
                       asked->first, asked->last, asked->step, frames);
    }
    const int step = asked->step > 0 ? asked->step : 1;
    *range = (wk_frame_range){asked->first, step, (asked->last - asked->first) / step + 1};
    return WICK_OK;
}

wick_status wk_create_effect(const wk_playback *play, const wick_scene *scene, bool events, wick_effect **effect,
                             wick_error *error)
{
    const wick_effect_options options = {.size = sizeof options,
                                         .pool = play->options.pool,
                                         .allocator = play->text.allocator,
                                         .max_memory = play->options.max_memory,
                                         .events = events,
                                         .keep_going = play->options.keep_going,
                                         .context = play->options.context,
                                         .loader = play->text.loader,
                                         .device = play->options.device};
    return wick_effect_create(scene, &options, effect, error);
}

wick_status wk_report_frame(const wk_playback *play, int frame, int last, wick_error *error)
{
    if (play->options.progress != NULL) {
        play->options.progress(play->options.context, frame, last);
    }
    const bool going = play->options.keep_going == NULL || play->options.keep_going(play->options.context);
    return going ? WICK_OK : WK_FAIL(error, WICK_INTERRUPTED, "interrupted");
}

double wk_key_number(const wick_scene *scene, const char *path)
{
    wick_key key = {.size = sizeof key};
    return wick_scene_key(scene, path, &key, NULL) == WICK_OK ? key.numbers[0] : (double)NAN;
}

double wk_round_to_digits(double value, int digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, value);
    return strtod(text, NULL);
}
