/* `wick run`: simulates frame after frame, and writes each while the next is computed. */
#include "outputs.h"
#include "player.h"
#include "stats.h"

#include <stdlib.h>

typedef struct run {
    input in;
    outputs to;
    player play;
    wick_stats *frames;
} run;

static bool play_frames(run *job, const options *given)
{
    job->play.display_only = true;
    for (int index = 0; index < job->to.count; index++) {
        job->play.display_only &= job->to.list[index].kind != EXR_OUTPUT;
    }
    bool going = start_player(&job->play, given, &job->in, job->in.last);
    for (int frame = job->in.first; frame <= job->in.last && going; frame += job->in.step) {
        if (wants_any(&job->to, frame) || given->stats != NULL) {
            going = reach_frame(&job->play, frame) &&
                    (!wants_any(&job->to, frame) || make_frame(&job->play, &job->to, frame));
            job->frames[frame - 1] = *wick_effect_stats(job->play.effect);
            note_frame_done(&job->play.bar);
        }
    }
    going &= finish_writing(&job->play);
    if (going) {
        finish_outputs(&job->to);
    }
    clear_progress(&job->play.bar);
    return going && job->to.error.status == WICK_OK;
}

static int report_failure(const run *job)
{
    int status = job->to.error.status != WICK_OK ? complain_of(&job->to.error) : complain_of_player(&job->play);
    if (job->to.last_written > 0) {
        complain(status, "the files up to frame %d are whole", job->to.last_written);
    }
    for (int index = 0; index < job->to.count; index++) {
        if (job->to.list[index].video != NULL) {
            complain(status, "%s was not written", job->to.list[index].pattern);
        }
    }
    return status;
}

static int play(run *job, const options *given)
{
    const double began = seconds_now();
    wick_error *error = &job->play.error;
    if (given->stats != NULL && wick_check_writable(given->stats, error) != WICK_OK) {
        return complain_of(error);
    }
    job->frames = calloc((size_t)job->in.last, sizeof *job->frames);
    if (job->frames == NULL) {
        return out_of_memory();
    }
    if (!play_frames(job, given)) {
        return report_failure(job);
    }
    const run_stats stats = {&job->in,
                             job->frames,
                             wick_effect_stats(job->play.effect),
                             job->play.device,
                             job->to.seconds + job->play.cache_seconds,
                             seconds_now() - began};
    if (given->stats != NULL && write_text(given->stats, print_stats, &stats, error) != WICK_OK) {
        return report_failure(job);
    }
    for (int index = 0; index < job->to.count && given->quiet == 0; index++) {
        puts(job->to.list[index].pattern);
    }
    return EXIT_DONE;
}

int run_command(const options *given)
{
    run job = {0};
    int status = read_input(given, &job.in);
    catch_signals();
    status = status == EXIT_DONE ? open_outputs(given, &job.in, &job.to) : status;
    status = status == EXIT_DONE ? play(&job, given) : status;
    stop_player(&job.play);
    close_outputs(&job.to);
    free(job.frames);
    free_input(&job.in);
    return status;
}
