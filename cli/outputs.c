#include "outputs.h"

#include <stdlib.h>
#include <string.h>

#define MOST_CONSECUTIVE_FAILURES 8 /* after which a sequence is given up, as on a full disk */

int number_of(const outputs *to, int frame)
{
    return frame - 1 + wick_scene_describe(to->in->scene)->first_frame;
}

void path_of(const outputs *to, const output *file, int frame, char path[PATH_MAX])
{
    if (file->numbered) {
        wick_number_path(file->pattern, number_of(to, frame), path, PATH_MAX);
    } else {
        snprintf(path, PATH_MAX, "%s", file->pattern);
    }
}

/* A stage's sequences lie in a folder beside it, and are outputs like any other. */
static const char *add_side_output(outputs *to, const char *stage, const char *name)
{
    const char *pattern =
        add_string(&to->side_patterns, "%.*s_usd/%s", (int)(strlen(stage) - strlen(".usda")), stage, name);
    if (pattern != NULL) {
        to->list[to->count++] = (output){.pattern = pattern, .format = format_of(pattern, true), .numbered = true};
    }
    return pattern;
}

static int add_output(outputs *to, const char *pattern, bool typed)
{
    const wick_scene_facts *facts = wick_scene_describe(to->in->scene);
    output file = {.pattern = pattern, .numbered = typed && wick_is_numbered(pattern)};
    file.format = format_of(pattern, file.numbered);
    if (file.format == NULL) {
        return complain(EXIT_BAD_INPUT, "-o %s: expected a name that ends in %s", pattern, list_extensions(", ", ""));
    }
    if (file.format == &video_format && file.numbered) {
        return complain(EXIT_BAD_INPUT, "-o %s: a film is one file; take out the frame's number", pattern);
    }
    if ((file.format->needs & EVERY_SHOT) != 0) {
        file.volume_files =
            facts->has_fire || facts->volume_count > 0 ? add_side_output(to, pattern, "volume.####.vdb") : NULL;
        file.point_files = facts->system_count > 0 ? add_side_output(to, pattern, "points.####.usda") : NULL;
    }
    to->list[to->count++] = file;
    return to->side_patterns.failed ? out_of_memory() : EXIT_DONE;
}

int plan_outputs(const options *given, const input *in, outputs *to)
{
    const int typed = count_of(given->outputs);
    to->in = in;
    to->list = calloc(3 * (size_t)typed + 1, sizeof *to->list);
    if (to->list == NULL) {
        return out_of_memory();
    }
    snprintf(to->default_name, sizeof to->default_name, "%s.mp4", in->name);
    int status = typed == 0 && given->stats == NULL ? add_output(to, to->default_name, false) : EXIT_DONE;
    for (int index = 0; index < typed && status == EXIT_DONE; index++) {
        status = add_output(to, given->outputs[index], true);
    }
    return status;
}

void note_outputs(file_uses *uses, const outputs *to)
{
    for (const output *file = to->list; file < to->list + to->count; file++) {
        if (file->numbered) {
            note_sequence(uses, file->pattern, number_of(to, to->in->first), number_of(to, to->in->last), to->in->step);
        } else {
            note_file(uses, file->pattern, OUTPUT);
        }
    }
}

static void note_failure(output *file, const wick_error *error, bool permanent)
{
    if (file->failures++ == 0) {
        file->error = *error;
    }
    file->stopped = permanent || !file->numbered || ++file->consecutive_failures == MOST_CONSECUTIVE_FAILURES;
}

static void count_stopped(outputs *to)
{
    to->all_stopped = true;
    for (const output *file = to->list; file < to->list + to->count; file++) {
        to->all_stopped &= file->stopped;
    }
}

bool is_writable(const outputs *to, const output *file, wick_error *error)
{
    char paths[2][PATH_MAX];
    path_of(to, file, to->in->first, paths[0]);
    path_of(to, file, to->in->last, paths[1]);
    return wick_check_writable(paths[0], error) == WICK_OK || wick_check_writable(paths[1], NULL) == WICK_OK;
}

int open_outputs(outputs *to)
{
    const wick_scene_facts *facts = wick_scene_describe(to->in->scene);
    for (output *file = to->list; file < to->list + to->count; file++) {
        wick_error error;
        if (!is_writable(to, file, &error)) {
            note_failure(file, &error, true);
        } else if (file->format == &video_format &&
                   wick_video_open(file->pattern, facts, facts->fps / to->in->step, &file->video, &error) != WICK_OK) {
            return report_error(&error);
        }
    }
    count_stopped(to);
    return EXIT_DONE;
}

int report_failures(outputs *to, const progress *bar)
{
    int status = EXIT_DONE;
    for (output *file = to->list; file < to->list + to->count; file++) {
        if (file->failures > 0 && !file->reported) {
            clear_progress(bar);
            report_run_error(&file->error);
            file->reported = true;
        }
        if (file->failures > 0 && status != EXIT_FAILED) {
            status = file->error.status == WICK_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILED;
        }
    }
    return status;
}

void forget_failures(outputs *to)
{
    for (output *file = to->list; file < to->list + to->count; file++) {
        *file = (output){.pattern = file->pattern,
                         .format = file->format,
                         .numbered = file->numbered,
                         .video = file->video,
                         .volume_files = file->volume_files,
                         .point_files = file->point_files};
    }
}

static bool is_picked(const input *in, int64_t frame)
{
    return frame >= in->first && frame <= in->last && (frame - in->first) % in->step == 0;
}

void warn_of_stale_frames(const outputs *to, const output *file)
{
    strings members = {0};
    const char *first = NULL;
    const char *last = NULL;
    int count = 0;
    if (file->numbered) {
        list_sequence(file->pattern, &members);
    }
    for (int index = 0; index < members.count; index++) {
        int number = 0;
        wick_match_number(file->pattern, members.list[index], &number);
        if (!is_picked(to->in, (int64_t)number - number_of(to, 0))) {
            last = members.list[index];
            first = count++ == 0 ? last : first;
        }
    }
    if (count == 1) {
        complain(0, "%s is left from an earlier run, and is kept among the frames of %s", first, file->pattern);
    } else if (count > 1) {
        complain(0, "%d files, from %s to %s, are left from an earlier run, and are kept among the frames of %s", count,
                 first, last, file->pattern);
    }
    free_list(members.list);
}

bool takes_frame(const outputs *to, const output *file, int frame)
{
    return is_picked(to->in, frame) && (file->numbered || file->format == &video_format || frame == to->in->last);
}

bool wants_any(const outputs *to, int frame)
{
    bool wanted = false;
    for (const output *file = to->list; file < to->list + to->count; file++) {
        wanted |= takes_frame(to, file, frame);
    }
    return wanted;
}

static wick_status write_one(const outputs *to, const output *file, wick_error *error)
{
    char path[PATH_MAX];
    path_of(to, file, to->frame, path);
    return file->format->write(to, file, path, error);
}

static void write_frame(void *context)
{
    outputs *to = context;
    double start = seconds_now();
    for (output *file = to->list; file < to->list + to->count; file++) {
        wick_error error;
        if (file->stopped || !takes_frame(to, file, to->frame)) {
            continue;
        }
        if (write_one(to, file, &error) != WICK_OK) {
            note_failure(file, &error, false);
        } else {
            file->consecutive_failures = 0;
            file->last_good_frame = file->failures == 0 ? to->frame : file->last_good_frame;
        }
    }
    to->seconds += seconds_now() - start;
}

static wick_status find_every_shot(wick_effect *effect, outputs *to, wick_error *error)
{
    const int count = (to->in->last - to->in->first) / to->in->step + 1;
    to->shots = to->shots != NULL ? to->shots : calloc((size_t)count, sizeof *to->shots);
    *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    wick_status status = to->shots != NULL ? WICK_OK : WICK_OUT_OF_MEMORY;
    for (int index = 0; index < count && status == WICK_OK; index++) {
        to->shots[index].size = sizeof *to->shots;
        status = wick_effect_shot(effect, to->in->first + index * to->in->step, &to->shots[index], error);
    }
    return status;
}

static wick_status make_content(wick_effect *effect, outputs *to, unsigned what, wick_error *error)
{
    switch (what) {
    case DEEP_PICTURE:
        return wick_effect_render_deep(effect, &to->picture, &to->deep, error);
    case PICTURE:
        return to->picture != NULL ? WICK_OK : wick_effect_render(effect, &to->picture, error);
    case VOLUME:
        return wick_effect_export(effect, &to->volume, error);
    case PARTICLES:
        return wick_effect_particles(effect, &to->particles, error);
    case SHOT:
        to->shot.size = sizeof to->shot;
        return wick_effect_shot(effect, 0, &to->shot, error);
    default:
        return find_every_shot(effect, to, error);
    }
}

/* Makes it if any output needs it. A failure stops only those that do; false means an interruption. */
static bool make_if_needed(player *play, outputs *to, unsigned what)
{
    wick_error error;
    wick_status status = WICK_OK;
    bool tried = false;
    for (output *file = to->list; file < to->list + to->count; file++) {
        const unsigned needs = file->format->needs | (file->volume_files != NULL ? VOLUME : 0);
        if ((needs & what) == 0 || file->stopped || !takes_frame(to, file, to->frame)) {
            continue;
        }
        status = tried ? status : make_content(play->effect, to, what, &error);
        if (status == WICK_INTERRUPTED) {
            play->error = error;
            return false;
        }
        if (status != WICK_OK) {
            file->reported |= tried && file->failures == 0;
            note_failure(file, &error, true);
        }
        tried = true;
    }
    return true;
}

bool make_frame(player *play, outputs *to, int frame)
{
    wick_pool_finish_chore(play->pool);
    to->frame = frame;
    to->picture = NULL;
    for (unsigned what = DEEP_PICTURE; what <= EVERY_SHOT; what *= 2) {
        if (!make_if_needed(play, to, what)) {
            return false;
        }
    }
    to->metadata = wick_effect_export_metadata(play->effect);
    report_failures(to, &play->bar);
    count_stopped(to);
    return write_in_background(play, write_frame, to);
}

void finish_outputs(outputs *to)
{
    double start = seconds_now();
    for (output *file = to->list; file < to->list + to->count; file++) {
        wick_error error;
        if (file->video != NULL && !file->stopped) {
            if (wick_video_finish(file->video, &error) != WICK_OK) {
                note_failure(file, &error, true);
            }
            file->video = NULL;
        }
    }
    to->seconds += seconds_now() - start;
}

void close_outputs(outputs *to)
{
    for (int index = 0; index < to->count; index++) {
        wick_video_abandon(to->list[index].video);
    }
    free(to->list);
    free(to->shots);
    free_list(to->side_patterns.list);
}
