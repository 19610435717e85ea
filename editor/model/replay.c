#include "model/replay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define MOST_KEPT_BYTES 2e9
#define SAMPLES_IN_A_MEAN 8

bool start_replay(replay *own, const options *given, const input *machine)
{
    own->in = (input){.threads = machine->threads, .device = machine->device, .max_memory = machine->max_memory};
    own->play.display_only = own->play.opens_cache_later = true;
    own->stride = 1;
    const bool opened = open_player(&own->play, given, &own->in, 1);
    own->play.bar.shown = false;
    return opened;
}

static void drop_checkpoint(replay *own, int index)
{
    own->bytes -= own->checkpoints[index].length;
    free((void *)own->checkpoints[index].bytes);
    own->checkpoints[index] = (wick_state){0};
}

static void drop_checkpoints(replay *own)
{
    for (int index = 0; index < MOST_CHECKPOINTS; index++) {
        drop_checkpoint(own, index);
    }
}

static void drop_effect(replay *own)
{
    wick_effect_destroy(own->play.effect);
    own->play.effect = NULL;
    own->edited_midway = false;
}

void stop_replay(replay *own)
{
    stop_player(&own->play);
    drop_checkpoints(own);
    wick_scene_destroy(own->in.scene);
}

bool read_with_settings(replay *own, const char *path, const char *text, const strings *settings, wick_scene **scene)
{
    snprintf(own->path, sizeof own->path, "%s", path);
    own->in.loader = wick_file_loader(own->path);
    const wick_scene_text source = {
        sizeof source,   own->path,       text, strlen(text), (const char *const *)settings->list,
        settings->count, &own->in.loader, NULL};
    own->play.error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    return !settings->failed && wick_scene_read(&source, scene, &own->play.error) == WICK_OK;
}

static void hash_structure(void *context, const wick_key *key)
{
    uint64_t *hash = context;
    if (key->outdates == WICK_SIMULATION) {
        *hash = XXH3_64bits_withSeed(key->path, strlen(key->path), *hash + (key->present ? 1 : 0));
    }
    if (key->outdates == WICK_SIMULATION && !key->may_change) {
        *hash = XXH3_64bits_withSeed(key->numbers, sizeof key->numbers, *hash);
        *hash = XXH3_64bits_withSeed(key->keyframes, (size_t)key->keyframe_count * sizeof *key->keyframes, *hash);
    }
}

int frame_of(const replay *own)
{
    return own->play.effect != NULL ? wick_effect_stats(own->play.effect)->frame : 0;
}

takeover play_scene(replay *own, wick_scene *scene, bool may_go_on)
{
    wick_scene *old = own->in.scene;
    uint64_t structure = 0;
    wick_scene_visit_keys(scene, hash_structure, &structure);
    const bool alike = old != NULL && structure == own->structure;
    const bool same =
        alike && wick_scene_digest(old, WICK_OF_SIMULATION) == wick_scene_digest(scene, WICK_OF_SIMULATION);
    own->structure = structure;
    own->in.scene = scene;
    own->in.last = (int)fmax(wick_scene_describe(scene)->frames, 1);

    wick_state state;
    wick_effect *effect = NULL;
    const bool goes_on = frame_of(own) > 0 && (same || (alike && may_go_on)) &&
                         wick_effect_save(own->play.effect, &state, NULL) == WICK_OK &&
                         make_effect(&own->play, &own->in, &effect) &&
                         wick_effect_restore(effect, &state, NULL) == WICK_OK;
    const bool edited_midway = goes_on && (own->edited_midway || !same);
    drop_effect(own);
    wick_effect_destroy(goes_on ? NULL : effect);
    own->play.effect = goes_on ? effect : NULL;
    own->edited_midway = edited_midway;
    wick_scene_destroy(old);
    if (!same) {
        drop_checkpoints(own);
        own->stride = (own->in.last + MOST_CHECKPOINTS - 1) / MOST_CHECKPOINTS;
        own->steps_timed = goes_on ? own->steps_timed : 0;
    }
    return same ? SAME_SIMULATION : goes_on ? GOES_ON : STARTS_AGAIN;
}

static void thin_checkpoints(replay *own)
{
    for (int index = 1; index < MOST_CHECKPOINTS; index++) {
        if (index % 2 == 0) {
            own->checkpoints[index / 2] = own->checkpoints[index];
            own->checkpoints[index] = (wick_state){0};
        } else {
            drop_checkpoint(own, index);
        }
    }
    own->stride *= 2;
}

static void keep_checkpoint(replay *own)
{
    const double most = fmin((double)own->in.max_memory / 8, MOST_KEPT_BYTES);
    wick_state *kept = &own->checkpoints[(frame_of(own) - 1) / own->stride];
    wick_state state;
    if (!own->edited_midway && kept->bytes == NULL && wick_effect_save(own->play.effect, &state, NULL) == WICK_OK &&
        (double)state.length <= most) {
        void *copy = malloc(state.length);
        if (copy != NULL) {
            *kept = (wick_state){memcpy(copy, state.bytes, state.length), state.length, state.frame};
            own->bytes += state.length;
        }
    }
    while ((double)own->bytes > most) {
        thin_checkpoints(own);
    }
}

/* The latest up to a frame, or NULL. */
static const wick_state *checkpoint_before(const replay *own, int frame)
{
    for (int index = (frame - 1) / own->stride; index >= 0; index--) {
        if (own->checkpoints[index].bytes != NULL && own->checkpoints[index].frame <= frame) {
            return &own->checkpoints[index];
        }
    }
    return NULL;
}

int kept_until(const replay *own)
{
    const wick_state *last = own->in.scene != NULL ? checkpoint_before(own, own->in.last) : NULL;
    return last != NULL ? (int)fmin(last->frame + own->stride - 1, own->in.last) : 0;
}

int distance_to(const replay *own, int frame)
{
    const wick_state *kept = checkpoint_before(own, frame);
    return frame - (int)fmax(kept != NULL ? kept->frame : 0, frame_of(own) <= frame ? frame_of(own) : 0);
}

double working_seconds(const replay *own)
{
    return seconds_now() - (own->play.device != NULL ? wick_device_report(own->play.device)->compile_seconds : 0);
}

void note_time(double *mean, int *samples, double seconds)
{
    *samples += 1;
    *mean = *samples <= 1 ? seconds : *mean + (seconds - *mean) / fmin(*samples, SAMPLES_IN_A_MEAN);
}

static bool advance(replay *own)
{
    const double since = working_seconds(own);
    if (wick_effect_advance(own->play.effect, &own->play.error) != WICK_OK) {
        return false;
    }
    if (frame_of(own) > 1) {
        note_time(&own->step_seconds, &own->steps_timed, working_seconds(own) - since);
    }
    keep_checkpoint(own);
    return true;
}

bool step_toward(replay *own, int frame)
{
    const wick_state *kept = checkpoint_before(own, frame);
    const bool back = frame < frame_of(own);
    const bool restores = kept != NULL && (back || kept->frame > frame_of(own));
    if (back && !restores) {
        drop_effect(own);
    }
    own->edited_midway &= !restores;
    const bool stepped =
        (own->play.effect != NULL || make_effect(&own->play, &own->in, &own->play.effect)) &&
        (restores ? wick_effect_restore(own->play.effect, kept, &own->play.error) == WICK_OK : advance(own));
    if (!stepped) {
        drop_effect(own);
    }
    return stepped;
}
