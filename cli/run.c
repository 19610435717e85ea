/* `wick run`: simulates frame after frame, and writes each while the next is computed. */
#include "outputs.h"

#include <stdlib.h>

typedef struct run {
    input in;
    outputs to;
    player play;
    wick_stats *frames;
    const char *stats; /* the file for them, unless there is none or it cannot be written */
} run;

static bool has_work(const run *job)
{
    return !job->to.all_stopped || job->stats != NULL;
}

static bool play_frames(run *job, const options *given)
{
    job->play.ignores_cache_failure = job->play.display_only = true;
    for (int index = 0; index < job->to.count; index++) {
        job->play.display_only &= !job->to.list[index].format->needs_linear;
    }
    bool going = start_player(&job->play, given, &job->in, job->in.last);
    for (int frame = job->in.first; frame <= job->in.last && going && has_work(job); frame += job->in.step) {
        if (wants_any(&job->to, frame) || job->stats != NULL) {
            going = seek_frame(&job->play, frame) &&
                    (!wants_any(&job->to, frame) || make_frame(&job->play, &job->to, frame));
            job->frames[frame - 1] = *wick_effect_stats(job->play.effect);
            note_frames_done(&job->play.bar, job->play.bar.done + 1);
        }
    }
    going &= finish_writing(&job->play);
    if (going) {
        finish_outputs(&job->to);
    }
    clear_progress(&job->play.bar);
    return going;
}

/* Lists the outputs that are whole, and says what there is of the others. True if any is whole. */
static bool report(const run *job, const options *given)
{
    bool any = false;
    for (const output *file = job->to.list; file < job->to.list + job->to.count; file++) {
        if (file->failures == 0 && file->last_good_frame == job->in.last && file->video == NULL) {
            any = true;
            if (given->quiet == 0) {
                puts(file->pattern);
            }
            warn_of_stale_frames(&job->to, file);
        } else if (file->numbered && !file->stopped && file->failures > 0) {
            complain(0, "%s: %d of the frames could not be written", file->pattern, file->failures);
        } else if (file->numbered && file->last_good_frame > 0) {
            complain(0, "%s: the files up to frame %d are whole", file->pattern, file->last_good_frame);
        } else {
            complain(0, "%s was not written", file->pattern);
        }
    }
    return any;
}

static int worse(int status, int other)
{
    return other > status ? other : status;
}

static int play(run *job, const options *given)
{
    const double began = seconds_now();
    wick_error error;
    int status = report_failures(&job->to, &job->play.bar);
    job->stats = given->stats;
    if (job->stats != NULL && wick_check_writable(job->stats, &error) != WICK_OK) {
        status = report_error(&error);
        job->stats = NULL;
    }
    if (!has_work(job)) {
        return status;
    }
    job->frames = calloc((size_t)job->in.last, sizeof *job->frames);
    if (job->frames == NULL) {
        return out_of_memory();
    }
    const bool ended = play_frames(job, given);
    status = worse(status, report_failures(&job->to, &job->play.bar));
    status = worse(status, report_cache_failure(&job->play));
    if (!ended) {
        status = report_run_error(&job->play.error);
    } else if (job->stats != NULL) {
        status =
            worse(status, write_stats(job->stats, &job->play, job->frames, job->to.seconds, seconds_now() - began));
    }
    return report(job, given) && status != EXIT_DONE ? EXIT_FAILED : status;
}

static int check_files(const run *job, const options *given)
{
    file_uses uses = {0};
    note_inputs(&uses, &job->in);
    note_outputs(&uses, &job->to);
    note_file(&uses, given->stats, OUTPUT);
    note_cache(&uses, given->cache, &job->in);
    return refuse_overwrites(&uses);
}

int run_command(const options *given)
{
    run job = {0};
    int status = read_input(given, &job.in);
    status = status == EXIT_DONE ? plan_outputs(given, &job.in, &job.to) : status;
    status = status == EXIT_DONE ? check_files(&job, given) : status;
    catch_signals();
    status = status == EXIT_DONE ? open_outputs(&job.to) : status;
    status = status == EXIT_DONE ? play(&job, given) : status;
    stop_player(&job.play);
    close_outputs(&job.to);
    free(job.frames);
    free_input(&job.in);
    return status;
}
