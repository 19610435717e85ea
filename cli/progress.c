#include "progress.h"

#include "cli.h"

#include <unistd.h>

#define SECONDS_BETWEEN_DRAWS 0.1
#define NEWEST_FRAME_WEIGHT 0.2 /* a growing fire slows down, so recent frames count most */

progress start_progress(int frames, bool quiet)
{
    return (progress){.shown = !quiet && isatty(STDERR_FILENO) != 0, .frames = frames, .frame_began = seconds_now()};
}

void draw_progress(progress *bar)
{
    static const char full[] = "==============================";
    const int width = (int)sizeof full - 1;
    double now = seconds_now();
    if (!bar->shown || now - bar->drawn < SECONDS_BETWEEN_DRAWS) {
        return;
    }
    bar->drawn = now;
    fprintf(stderr, "\r[%-*.*s] %d/%d  ", width, (int)((int64_t)width * bar->done / bar->frames), full, bar->done,
            bar->frames);
    if (bar->done < 2) {
        fprintf(stderr, "starting, %.0f s\033[K", now - bar->frame_began);
    } else {
        long left = (long)(bar->seconds_per_frame * (bar->frames - bar->done) + 0.5);
        fprintf(stderr, "%ld:%02ld left\033[K", left / 60, left % 60);
    }
}

/* The first frame holds the warm-up, so it says nothing about the others. */
void note_frames_done(progress *bar, int done)
{
    if (done > bar->done) {
        double now = seconds_now();
        double weight = bar->done < 2 ? 1 : NEWEST_FRAME_WEIGHT;
        bar->seconds_per_frame += ((now - bar->frame_began) / (done - bar->done) - bar->seconds_per_frame) * weight;
        bar->frame_began = now;
        bar->done = done;
    }
    draw_progress(bar);
}

void clear_progress(const progress *bar)
{
    if (bar->shown) {
        fputs("\r\033[K", stderr);
    }
}
