#include "outputs.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

void path_of(const outputs *to, const output *file, int frame, char path[PATH_MAX])
{
    wick_number_path(file->pattern, frame - 1 + wick_scene_describe(to->in->scene)->first_frame, path, PATH_MAX);
}

static int classify(const char *pattern, bool typed, output *file)
{
    static const char *const extensions[] = {[PNG_OUTPUT] = ".png",
                                             [EXR_OUTPUT] = ".exr",
                                             [VDB_OUTPUT] = ".vdb",
                                             [PLY_OUTPUT] = ".ply",
                                             [CSV_OUTPUT] = ".csv"};
    const char *dot = strrchr(pattern, '.');
    *file = (output){.pattern = pattern, .kind = VIDEO_OUTPUT, .numbered = typed && wick_is_numbered(pattern)};
    for (output_kind kind = PNG_OUTPUT; kind < VIDEO_OUTPUT; kind++) {
        if (dot != NULL && strcasecmp(dot, extensions[kind]) == 0) {
            file->kind = kind;
            return EXIT_DONE;
        }
    }
    if (!wick_is_video(pattern)) {
        return complain(EXIT_BAD_INPUT,
                        "-o %s: expected a name that ends in .mp4, .webm, .mov, .gif, .png, .exr, .vdb, .ply or .csv",
                        pattern);
    }
    return file->numbered ? complain(EXIT_BAD_INPUT, "-o %s: a film is one file; take out the #", pattern) : EXIT_DONE;
}

static wick_status open_output(outputs *to, output *file)
{
    const wick_scene_facts *facts = wick_scene_describe(to->in->scene);
    if (file->kind == VIDEO_OUTPUT) {
        return wick_video_open(file->pattern, facts, facts->fps / to->in->step, &file->video, &to->error);
    }
    char path[PATH_MAX];
    path_of(to, file, to->in->first, path);
    return wick_check_writable(path, &to->error);
}

int open_outputs(const options *given, const input *in, outputs *to)
{
    int typed = count_of(given->outputs);
    to->in = in;
    to->list = calloc((size_t)typed + 1, sizeof *to->list);
    if (to->list == NULL) {
        return out_of_memory();
    }
    to->count = typed == 0 && given->stats == NULL ? 1 : typed;
    snprintf(to->usual_name, sizeof to->usual_name, "%s.mp4", in->name);
    for (int index = 0; index < to->count; index++) {
        int status = classify(typed > 0 ? given->outputs[index] : to->usual_name, typed > 0, &to->list[index]);
        if (status != EXIT_DONE) {
            return status;
        }
    }
    for (int index = 0; index < to->count; index++) {
        if (open_output(to, &to->list[index]) != WICK_OK) {
            return complain_of(&to->error);
        }
    }
    return EXIT_DONE;
}

static bool takes_frame(const outputs *to, const output *file, int frame)
{
    const input *in = to->in;
    bool picked = frame >= in->first && (frame - in->first) % in->step == 0;
    return picked && (file->numbered || file->kind == VIDEO_OUTPUT || frame == in->last);
}

bool wants(const outputs *to, int frame, content what)
{
    static const content contents[VIDEO_OUTPUT + 1] = {
        [VDB_OUTPUT] = VOLUME, [PLY_OUTPUT] = PARTICLES, [CSV_OUTPUT] = PARTICLES};
    bool wanted = false;
    for (const output *file = to->list; file < to->list + to->count; file++) {
        wanted |= contents[file->kind] == what && takes_frame(to, file, frame);
    }
    return wanted;
}

static wick_status write_one(outputs *to, const output *file)
{
    char path[PATH_MAX];
    path_of(to, file, to->frame, path);
    switch (file->kind) {
    case PNG_OUTPUT:
        return wick_write_png(path, to->picture, &to->error);
    case EXR_OUTPUT:
        return wick_write_exr(path, to->picture, &to->error);
    case VDB_OUTPUT:
        return wick_write_vdb_with(path, to->volume, to->metadata, &to->error);
    case PLY_OUTPUT:
        return wick_write_ply(path, to->particles, &to->error);
    case CSV_OUTPUT:
        return wick_write_csv(path, to->particles, &to->error);
    default:
        return wick_video_add(file->video, to->picture, &to->error);
    }
}

void write_frame(void *context)
{
    outputs *to = context;
    double start = seconds_now();
    for (const output *file = to->list; file < to->list + to->count; file++) {
        if (takes_frame(to, file, to->frame) && write_one(to, file) != WICK_OK) {
            return;
        }
    }
    for (const output *file = to->list; file < to->list + to->count; file++) {
        to->last_written = file->numbered ? to->frame : to->last_written;
    }
    to->seconds += seconds_now() - start;
}

bool wants_any(const outputs *to, int frame)
{
    return wants(to, frame, PICTURE) || wants(to, frame, VOLUME) || wants(to, frame, PARTICLES);
}

bool make_frame(player *play, outputs *to, int frame)
{
    wick_pool_finish_chore(play->pool);
    if (to->error.status != WICK_OK ||
        (wants(to, frame, PICTURE) && wick_effect_render(play->effect, &to->picture, &play->error) != WICK_OK) ||
        (wants(to, frame, VOLUME) && wick_effect_export(play->effect, &to->volume, &play->error) != WICK_OK) ||
        (wants(to, frame, PARTICLES) && wick_effect_particles(play->effect, &to->particles, &play->error) != WICK_OK)) {
        return false;
    }
    to->metadata = wick_effect_export_metadata(play->effect);
    to->frame = frame;
    return hand_over(play, write_frame, to);
}

void finish_outputs(outputs *to)
{
    double start = seconds_now();
    for (output *file = to->list; file < to->list + to->count && to->error.status == WICK_OK; file++) {
        if (file->video != NULL) {
            wick_video_finish(file->video, &to->error);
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
}
