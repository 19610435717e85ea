#include "player.h"

#include <dirent.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_bool interrupted;

static void note_interruption(int number)
{
    (void)number;
    interrupted = true;
}

void catch_signals(void)
{
    on_interruption(note_interruption);
}

bool is_interrupted(void)
{
    return interrupted;
}

static bool keep_going(void *context)
{
    player *own = context;
    const listener *watcher = &own->watcher;
    draw_progress(&own->bar);
    return !interrupted &&
           (watcher->keep_going == NULL || watcher->keep_going(watcher->context, own->bar.done, own->bar.frames));
}

bool make_effect(player *own, const input *in, wick_effect **effect)
{
    const wick_effect_options settings = {.size = sizeof settings,
                                          .pool = own->pool,
                                          .max_memory = in->max_memory,
                                          .keep_going = keep_going,
                                          .context = own,
                                          .loader = &in->loader,
                                          .device = own->device,
                                          .display_only = own->display_only};
    return wick_effect_create(in->scene, &settings, effect, &own->error) == WICK_OK;
}

static void warn_of_changed_simulation(const char *path, const wick_cache *cache)
{
    DIR *folder = access(wick_cache_folder(cache), F_OK) != 0 ? opendir(path) : NULL;
    bool others = false;
    for (const struct dirent *entry = NULL; folder != NULL && (entry = readdir(folder)) != NULL;) {
        others |= strlen(entry->d_name) == 16 && strspn(entry->d_name, "0123456789abcdef") == 16;
    }
    if (folder != NULL) {
        closedir(folder);
    }
    if (others) {
        complain(0, "the simulation differs from those in %s, which are kept; its frames go in %s", path,
                 wick_cache_folder(cache));
    }
}

/* Compiled programs go in the user's own cache. */
static bool open_device(player *own, const options *given)
{
    char folder[PATH_MAX] = "";
    bool first_use = false;
    if (find_cache_folder(folder)) {
        strncat(folder, "/wick", sizeof folder - strlen(folder) - 1);
        first_use = mkdir(folder, 0700) == 0;
    }
    const wick_device_options settings = {sizeof settings, own->in->device, *folder != '\0' ? folder : NULL,
                                          given->stats != NULL};
    if (wick_device_open(&settings, &own->device, &own->error) != WICK_OK) {
        return false;
    }
    const wick_device_facts *facts = &wick_device_report(own->device)->facts;
    if (!facts->is_gpu && !own->quiet) {
        complain(0, "gpu:%d is %s, which is not a GPU; --device cpu is likely faster", settings.index, facts->name);
    }
    if (first_use && !own->quiet) {
        complain(0, "the first run on a device compiles for a minute or two; the programs are kept in %s", folder);
    }
    return true;
}

static void show_progress(void *context, int frame, int last)
{
    progress *bar = &((player *)context)->bar;
    bar->frames = last;
    bar->done = frame - 1;
    note_frames_done(bar, frame);
}

bool open_cache(player *own, const wick_scene *scene)
{
    wick_cache_close(own->cache);
    own->cache = NULL;
    if (own->cache_folder != NULL && wick_cache_open(own->cache_folder, scene, &own->cache, &own->error) != WICK_OK) {
        return false;
    }
    if (own->cache_folder != NULL && !own->quiet) {
        warn_of_changed_simulation(own->cache_folder, own->cache);
    }
    return true;
}

bool open_player(player *own, const options *given, const input *in, int frames)
{
    own->in = in;
    own->quiet = given->quiet != 0;
    own->watcher = given->watcher;
    own->bar = start_progress(frames > 0 ? frames : 1, own->quiet);
    if (in->device >= 0 && !open_device(own, given)) {
        return false;
    }
    own->cache_folder = given->cache;
    if (!own->opens_cache_later && !open_cache(own, in->scene)) {
        return false;
    }
    const wick_status status = wick_pool_create(in->threads, &own->pool, &own->error);
    const bool picked = given->frames != NULL;
    own->playback = (wick_playback){.size = sizeof own->playback,
                                    .first = picked ? in->first : 0,
                                    .last = picked ? in->last : 0,
                                    .step = picked ? in->step : 0,
                                    .pool = own->pool,
                                    .device = own->device,
                                    .max_memory = in->max_memory,
                                    .keep_going = keep_going,
                                    .progress = show_progress,
                                    .context = own};
    return status == WICK_OK;
}

bool start_player(player *own, const options *given, const input *in, int frames)
{
    return open_player(own, given, in, frames) && make_effect(own, in, &own->effect);
}

static void write_pending(void *context)
{
    player *own = context;
    if (own->writing.bytes != NULL) {
        const double start = seconds_now();
        wick_cache_write(own->cache, &own->writing, &own->write_error);
        own->cache_seconds += seconds_now() - start;
    }
    if (own->write_outputs != NULL) {
        own->write_outputs(own->outputs);
    }
}

static bool wait_for_write(player *own)
{
    wick_pool_finish_chore(own->pool);
    const bool fatal = own->write_error.status != WICK_OK && !own->ignores_cache_failure;
    own->error = fatal ? own->write_error : own->error;
    return !fatal;
}

bool write_in_background(player *own, void (*more)(void *context), void *context)
{
    if (!wait_for_write(own)) {
        return false;
    }
    own->writing = own->unwritten;
    own->write_outputs = more;
    own->outputs = context;
    own->unwritten = (wick_state){0};
    wick_pool_start_chore(own->pool, write_pending, own);
    return true;
}

bool finish_writing(player *own)
{
    return own->pool == NULL || (write_in_background(own, NULL, NULL) && wait_for_write(own));
}

/* The latest whole one up to `frame`, if that is later than the effect's own. */
static bool restore_latest(player *own, int frame)
{
    for (; frame > wick_effect_stats(own->effect)->frame; frame--) {
        wick_state state;
        bool damaged = false;
        if (wick_cache_read(own->cache, frame, &state, &damaged, &own->error) != WICK_OK) {
            return false;
        }
        if (!damaged && state.bytes != NULL) {
            return wick_effect_restore(own->effect, &state, &own->error) == WICK_OK;
        }
        if (damaged && !own->quiet) {
            clear_progress(&own->bar);
            complain(0, "frame %d in %s is damaged, and is made again", frame, wick_cache_folder(own->cache));
        }
    }
    return true;
}

static bool simulate_frame(player *own)
{
    if (own->cache == NULL) {
        return wick_effect_advance(own->effect, &own->error) == WICK_OK;
    }
    return wick_cache_lock(own->cache, &own->error) == WICK_OK &&
           (own->unwritten.bytes == NULL || write_in_background(own, NULL, NULL)) &&
           wick_effect_advance(own->effect, &own->error) == WICK_OK && wait_for_write(own) &&
           (own->write_error.status != WICK_OK ||
            wick_effect_save(own->effect, &own->unwritten, &own->error) == WICK_OK);
}

bool seek_frame(player *own, int frame)
{
    const wick_stats *stats = wick_effect_stats(own->effect);
    if (interrupted) {
        own->error = (wick_error){WICK_INTERRUPTED, "interrupted"};
        return false;
    }
    if (own->cache != NULL && !restore_latest(own, frame)) {
        return false;
    }
    if (own->only_replays && stats->frame < frame) {
        own->error = (wick_error){WICK_FAILED, "the simulation did not get so far"};
        return false;
    }
    while (stats->frame < frame) {
        own->bar.done = stats->frame;
        if (!simulate_frame(own)) {
            return false;
        }
        if (stats->frame < frame) {
            note_frames_done(&own->bar, stats->frame);
        }
    }
    own->bar.done = frame - 1;
    return true;
}

int report_run_error(const wick_error *error)
{
    const int status = report_error(error);
    return error->status == WICK_OUT_OF_MEMORY ? complain(status, "--max-memory sets the limit") : status;
}

int report_cache_failure(const player *own)
{
    return own->write_error.status == WICK_OK
               ? EXIT_DONE
               : complain(EXIT_FAILED, "%s; the run went on without storing more", own->write_error.message);
}

void stop_player(player *own)
{
    if (own->pool != NULL) {
        wick_pool_finish_chore(own->pool);
    }
    wick_effect_destroy(own->effect);
    wick_device_close(own->device);
    wick_pool_destroy(own->pool);
    wick_cache_close(own->cache);
}
