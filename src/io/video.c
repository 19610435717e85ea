/* Films, through the ffmpeg program. */
#include "base/error.h"
#include "io/atomic_file.h"
#include "io/process.h"
#include "io/timing.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ARGUMENTS 64

/* Players need even sides and assume the Rec. 709 matrix. Up to version 6, ffmpeg takes the colour tags from its
 * options, and since then from the frames. */
#define EVEN "pad=ceil(iw/2)*2:ceil(ih/2)*2,"
#define REC_709(pixels) \
    "scale=out_color_matrix=bt709:out_range=tv,format=" pixels \
    ",setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv " \
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv "
#define OVER_BLACK "format=gbrap,premultiply=inplace=1,"
#define H264 EVEN REC_709("yuv420p") "-c:v libx264 -preset veryfast -crf 16 -movflags +faststart "
#define VP9 "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm"
#define PALETTE "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1 -f gif"

typedef struct format {
    const char *extension;
    const char *opaque, *transparent; /* a filter, then further options */
} format;

static const format formats[] = {
    {".mp4", H264 "-f mp4", OVER_BLACK H264 "-f mp4"},
    {".mov", H264 "-f mov", REC_709("yuva444p10le") "-c:v prores_ks -profile:v 4444 -f mov"},
    {".webm", EVEN REC_709("yuv420p") VP9,
     "format=rgba,pad=ceil(iw/2)*2:ceil(ih/2)*2:color=black@0," REC_709("yuva420p") VP9},
    {".gif", PALETTE, OVER_BLACK "format=rgb24," PALETTE},
};

struct wick_video {
    wk_atomic_file output;
    wk_process encoder;
    FILE *log; /* what ffmpeg prints */
    int width, height;
    bool is_gif;
    double fps, rate; /* of the frames that are added, and of the pictures that are sent; a GIF's may differ */
    int64_t added, sent;
};

static const format *format_of(const char *path)
{
    for (int index = 0; index < WK_COUNT(formats); index++) {
        if (wk_has_extension(path, formats[index].extension)) {
            return &formats[index];
        }
    }
    return NULL;
}

bool wick_is_video(const char *path)
{
    return format_of(path) != NULL;
}

/* Returns 0 or an errno. On Linux ffmpeg is handed the open file rather than its name. */
static int start_encoder(wick_video *video, const char *options, wk_ratio rate)
{
    char command[1024];
    char target[PATH_MAX + 8] = "file:/dev/stdout";
#ifndef __linux__
    snprintf(target, sizeof target, "file:%s", video->output.temporary);
#endif
    snprintf(command, sizeof command,
             "ffmpeg -loglevel error -xerror -y -f rawvideo -pixel_format rgba -video_size %dx%d -framerate %" PRId64
             "/%" PRId64 " -i pipe:0 -vf %s",
             video->width, video->height, rate.numerator, rate.denominator, options);
    char *arguments[MOST_ARGUMENTS + 2] = {0};
    int count = 0;
    for (char *rest = command; rest != NULL && count < MOST_ARGUMENTS; count++) {
        arguments[count] = strsep(&rest, " ");
    }
    arguments[count] = target;
    video->log = tmpfile();
    return video->log != NULL ? wk_start_process(&video->encoder, arguments, true, video->output.file, video->log)
                              : errno;
}

/* Waits for ffmpeg to end. Returns NULL if it did well, or else the reason, which may lie in `text`. */
static const char *stop_encoder(wick_video *video, char *text, int size)
{
    if (video->encoder.id == 0) {
        return "ffmpeg has stopped";
    }
    const int status = wk_wait_for(&video->encoder);
    /* It logs only errors, but does not fail on all of them. */
    int prefix = snprintf(text, (size_t)size, "ffmpeg says: ");
    if (fseek(video->log, 0, SEEK_SET) == 0 && fgets(text + prefix, size - prefix, video->log) != NULL) {
        text[strcspn(text, "\r\n")] = '\0';
        return text;
    }
#ifndef _WIN32
    if (status < 0) {
        snprintf(text, (size_t)size, "ffmpeg was ended: %s", strsignal(-status));
        return text;
    }
#endif
    return status == 0 ? NULL : "ffmpeg failed and gave no reason";
}

static wick_status finish(wick_video *video, const char *cause, wick_error *error)
{
    char text[256];
    const char *encoder_cause = stop_encoder(video, text, sizeof text);
    if (cause == NULL && encoder_cause == NULL && video->is_gif &&
        !wk_set_gif_delays(video->output.temporary, video->rate, (double)video->added / video->fps)) {
        cause = "its delays could not be set";
    }
    wick_status status = wk_atomic_close(&video->output, cause != NULL ? cause : encoder_cause, error);
    if (video->log != NULL) {
        fclose(video->log);
    }
    free(video);
    return status;
}

wick_status wick_video_open(const char *path, const wick_scene_facts *facts, double fps, wick_video **video,
                            wick_error *error)
{
    *video = NULL;
    const format *kind = format_of(path);
    if (kind == NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%.700s: a film's name ends in .mp4, .webm, .mov or .gif", path);
    }
    if (!(fps >= 1e-6 && fps <= 1e6)) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%.700s: a film cannot have %g frames a second", path, fps);
    }
    wick_video *made = malloc(sizeof *made);
    if (made == NULL) {
        return WK_NO_MEMORY(error);
    }
    const wk_ratio rate = wk_frame_rate(fps);
    const wk_ratio gif_rate = {25, 1}; /* any will do, since the delays are set at the end */
    *made = (wick_video){
        .width = facts->width, .height = facts->height, .is_gif = wk_has_extension(path, ".gif"), .fps = fps};
    made->rate = made->is_gif ? wk_gif_rate(fps) : fps;
    wick_status status = wk_atomic_open(&made->output, path, error);
    if (status != WICK_OK) {
        free(made);
        return status;
    }
    int failure =
        start_encoder(made, facts->transparent ? kind->transparent : kind->opaque, made->is_gif ? gif_rate : rate);
    if (failure != 0) {
        char cause[200];
        snprintf(cause, sizeof cause,
                 "the ffmpeg program would not start (%s); install it, or write frames with -o frame.####.png",
                 strerror(failure));
        return finish(made, cause, error);
    }
    *video = made;
    return WICK_OK;
}

static wick_status send_picture(wick_video *video, const wick_picture *picture, wick_error *error)
{
    if (!wk_feed(&video->encoder, picture->display, 4 * (size_t)picture->width * (size_t)picture->height)) {
        char text[256];
        const char *why = stop_encoder(video, text, sizeof text);
        return WK_FAIL(error, WICK_FAILED, "cannot write %.700s: %s", video->output.path,
                       why != NULL ? why : "ffmpeg stopped early");
    }
    return WICK_OK;
}

wick_status wick_video_add(wick_video *video, const wick_picture *picture, wick_error *error)
{
    if (picture->width != video->width || picture->height != video->height) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%.700s: the picture's size is not the film's", video->output.path);
    }
    /* A frame is sent for each of the film's intervals that ends within its own, and the first frame in any case. */
    video->added++;
    const int64_t due = (int64_t)fmax((double)video->added * (video->rate / video->fps) + 1e-6, 1);
    for (; video->sent < due; video->sent++) {
        WK_TRY(send_picture(video, picture, error));
    }
    return WICK_OK;
}

wick_status wick_video_finish(wick_video *video, wick_error *error)
{
    return finish(video, NULL, error);
}

void wick_video_abandon(wick_video *video)
{
    if (video != NULL) {
        wk_kill(&video->encoder);
        finish(video, "abandoned", NULL);
    }
}
