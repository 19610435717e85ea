/* The formats that a run writes. */
#include "outputs.h"

#include <string.h>

#define WRITER(name, call) \
    static wick_status name(const outputs *to, const output *file, const char *path, wick_error *error) \
    { \
        (void)file; \
        (void)path; \
        return call; \
    }

WRITER(write_video, wick_video_add(file->video, to->picture, error))
WRITER(write_png, wick_write_png(path, to->picture, error))
WRITER(write_deep_exr, wick_write_deep_exr(path, to->deep, &to->shot, error))
WRITER(write_exr, wick_write_exr_with(path, to->picture, &to->shot, error))
WRITER(write_vdb, wick_write_vdb_with(path, to->volume, to->metadata, error))
WRITER(write_nvdb, wick_write_nvdb(path, to->volume, to->metadata, error))
WRITER(write_usd_points, wick_write_usd_points(path, to->particles, error))
WRITER(write_ply, wick_write_ply_with(path, to->particles, wick_scene_describe(to->in->scene)->chromaticities, error))
WRITER(write_csv, wick_write_csv(path, to->particles, error))

static wick_status write_stage(const outputs *to, const output *file, const char *path, wick_error *error)
{
    const size_t folder = (size_t)(name_in(path) - path);
    const wick_usd_stage stage = {sizeof stage,
                                  number_of(to, to->in->first),
                                  to->in->step,
                                  (to->in->last - to->in->first) / to->in->step + 1,
                                  to->shots,
                                  sizeof *to->shots,
                                  file->volume_files != NULL ? file->volume_files + folder : NULL,
                                  file->point_files != NULL ? file->point_files + folder : NULL,
                                  to->volume,
                                  to->particles};
    return wick_write_usd_stage(path, &stage, error);
}

const output_format video_format = {.needs = PICTURE, .write = write_video};
static const output_format stage_format = {".usda", PARTICLES | EVERY_SHOT, write_stage, false};

static const output_format formats[] = {
    {".png", PICTURE, write_png, false},       {".deep.exr", DEEP_PICTURE | SHOT, write_deep_exr, true},
    {".exr", PICTURE | SHOT, write_exr, true}, {".vdb", VOLUME, write_vdb, false},
    {".nvdb", VOLUME, write_nvdb, false},      {".usda", PARTICLES, write_usd_points, false},
    {".ply", PARTICLES, write_ply, false},     {".csv", PARTICLES, write_csv, false}};
enum { FORMATS = sizeof formats / sizeof *formats };

const output_format *format_of(const char *pattern, bool numbered)
{
    if (!numbered && ends_in(pattern, stage_format.extension)) {
        return &stage_format;
    }
    for (const output_format *format = formats; format < formats + FORMATS; format++) {
        if (ends_in(pattern, format->extension)) {
            return format;
        }
    }
    return wick_is_video(pattern) ? &video_format : NULL;
}

const char *list_extensions(const char *separator, const char *after)
{
    static char text[256];
    snprintf(text, sizeof text, ".mp4%s.webm%s.mov%s.gif", separator, separator, separator);
    for (int index = 0; index < FORMATS; index++) {
        const bool last = index == FORMATS - 1;
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s%s", last ? " or " : separator,
                 formats[index].extension, last ? after : "");
    }
    return text;
}
