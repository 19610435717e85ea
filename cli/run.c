/* `wick run`: simulates frame after frame, and writes each while the next is computed. */
#include "outputs.h"
#include "progress.h"
#include "stats.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_bool interrupted;

typedef struct run {
    input in;
    outputs to;
    progress bar;
    wick_pool *pool;
    wick_effect *effect;
    wick_stats *frames;
    wick_error error;
} run;

static void note_interruption(int number)
{
    (void)number;
    interrupted = true;
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_interruption, .sa_flags = SA_RESTART};
    struct sigaction before;
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) {
        bool under_nohup =
            numbers[index] == SIGHUP && sigaction(SIGHUP, NULL, &before) == 0 && before.sa_handler == SIG_IGN;
        if (!under_nohup) {
            sigaction(numbers[index], &action, NULL);
        }
    }
}

static bool keep_going(void *context)
{
    draw_progress(context);
    return !interrupted;
}

static bool start(run *job)
{
    job->frames = calloc((size_t)job->in.last, sizeof *job->frames);
    if (job->frames == NULL) {
        job->error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
        return false;
    }
    if (wick_pool_create(job->in.threads, &job->pool, &job->error) != WICK_OK) {
        return false;
    }
    wick_effect_options settings = {.size = sizeof settings,
                                    .pool = job->pool,
                                    .max_memory = job->in.max_memory,
                                    .keep_going = keep_going,
                                    .context = &job->bar};
    return wick_effect_create(job->in.scene, &settings, &job->effect, &job->error) == WICK_OK;
}

static bool play_frame(run *job, int frame)
{
    outputs *to = &job->to;
    if (wick_effect_advance(job->effect, &job->error) != WICK_OK) {
        return false;
    }
    job->frames[frame - 1] = *wick_effect_stats(job->effect);
    bool picture = wants(to, frame, PICTURE);
    bool volume = wants(to, frame, VOLUME);
    bool particles = wants(to, frame, PARTICLES);
    if (picture || volume || particles) {
        wick_pool_finish_chore(job->pool);
        if (to->error.status != WICK_OK ||
            (picture && wick_effect_render(job->effect, &to->picture, &job->error) != WICK_OK) ||
            (volume && wick_effect_export(job->effect, &to->volume, &job->error) != WICK_OK) ||
            (particles && wick_effect_particles(job->effect, &to->particles, &job->error) != WICK_OK)) {
            return false;
        }
        to->frame = frame;
        wick_pool_start_chore(job->pool, write_frame, to);
    }
    note_frame_done(&job->bar);
    return true;
}

static int report_failure(const run *job)
{
    const wick_error *error = job->to.error.status != WICK_OK ? &job->to.error : &job->error;
    int status = complain_of(error);
    if (error->status == WICK_OUT_OF_MEMORY) {
        complain(status, "--max-memory sets the limit");
    }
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
    double began = seconds_now();
    if (given->stats != NULL && wick_check_writable(given->stats, &job->error) != WICK_OK) {
        return complain_of(&job->error);
    }
    job->bar = start_progress(job->in.last, given->quiet != 0);
    bool going = start(job);
    for (int frame = 1; frame <= job->in.last && going; frame++) {
        going = play_frame(job, frame);
    }
    if (job->pool != NULL) {
        wick_pool_finish_chore(job->pool);
    }
    if (going) {
        finish_outputs(&job->to);
    }
    clear_progress(&job->bar);
    if (!going || job->to.error.status != WICK_OK ||
        (given->stats != NULL && write_stats(given->stats, &job->in, job->frames, wick_effect_stats(job->effect),
                                             job->to.seconds, seconds_now() - began, &job->error) != WICK_OK)) {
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
    close_outputs(&job.to);
    wick_effect_destroy(job.effect);
    wick_pool_destroy(job.pool);
    free(job.frames);
    free_input(&job.in);
    return status;
}
