#include "model/request.h"

#include <SDL.h>
#include <stdlib.h>
#include <string.h>

#define PICTURE_SECONDS 0.024
#define SIMULATION_SHARE 0.45 /* of real time */
#define WARM_UP_SECONDS 0.5
#define MOST_COARSENESS 8
#define COST_POWER 3.5         /* a step costs about the voxel's side to minus this */
#define SAMPLES 4              /* timed before the level or the voxels change */
#define SECONDS_TO_REST 0.3    /* before a paused frame is refined */
#define SECONDS_TO_GLIMPSE 0.2 /* between pictures on the way to a frame */
#define SECONDS_TO_GIVE_UP 1.5 /* on a step of a draft, which is then made coarser */
#define BEARABLE_SLOWNESS 2.5  /* since the frames that it keeps play at full speed */
#define FIRST_LEVEL 4

typedef struct worker {
    SDL_Thread *thread;
    replay frames;
    request asked;
    int frame; /* that it works toward */
    double began;
} worker;

struct preview {
    options given;
    input machine;
    worker draft, fine;

    /* The draft's own. */
    double coarseness, most_coarseness, picture_seconds, due, last_picture;
    int level, pictures_timed, drawn_frame, failed_frame;
    bool outdated, stuck;

    SDL_mutex *lock; /* of all below */
    SDL_cond *changed;
    bool quitting;
    request asked;
    preview_state state;
    double last_change;
    image picture;
    picture_facts facts;

    /* The paused frame as the draft has it, for the other thread to take. */
    wick_state still;
    double still_coarseness;
};

/* With the lock. */
static void publish(preview *own, image picture, const picture_facts *facts)
{
    free(own->picture.pixels);
    own->picture = picture;
    own->facts = *facts;
}

static void drop_still(preview *own)
{
    free((void *)own->still.bytes);
    own->still = (wick_state){0};
}

static void note_change(preview *own)
{
    drop_still(own);
    own->last_change = seconds_now();
    SDL_CondBroadcast(own->changed);
}

/* The draft */

static double coarseness_of(const preview *own)
{
    return own->draft.asked.view.exact || own->draft.asked.voxel_size == 0 ? 1 : own->coarseness;
}

static bool can_coarsen(const preview *own)
{
    return own->draft.asked.voxel_size > 0 && !own->draft.asked.view.exact && own->coarseness < own->most_coarseness;
}

static bool draft_goes_on(void *context, int done, int frames)
{
    preview *own = context;
    (void)done, (void)frames;
    const bool slow = working_seconds(&own->draft.frames) > own->draft.began + SECONDS_TO_GIVE_UP;
    SDL_LockMutex(own->lock);
    const bool stops = own->quitting || (slow && own->asked.version != own->draft.asked.version);
    SDL_UnlockMutex(own->lock);
    if (slow && !stops && can_coarsen(own) && frame_of(&own->draft.frames) == 0) {
        own->coarseness = fmin(1.5 * own->coarseness, own->most_coarseness);
        own->outdated = true;
    }
    return !stops && !own->outdated;
}

/* How many times too slow its steps are, for real time and for a quick start; or 1 if that is not known yet. */
static double slowness_of(const preview *own)
{
    const replay *frames = &own->draft.frames;
    if (frames->steps_timed < SAMPLES) {
        return 1;
    }
    return frames->step_seconds * wick_scene_describe(frames->in.scene)->fps *
           fmax(1 / SIMULATION_SHARE, own->draft.asked.warm_up / WARM_UP_SECONDS);
}

static void rescale_voxels(preview *own, double slowness)
{
    own->coarseness =
        fmin(fmax(own->coarseness * fmax(pow(slowness / 0.8, 1 / COST_POWER), 0.6), 1), own->most_coarseness);
    own->draft.frames.steps_timed = 0;
    own->outdated = true;
}

static void take_request(preview *own)
{
    request *asked = &own->draft.asked;
    own->most_coarseness = MOST_COARSENESS;
    if (asked->document != own->asked.document) {
        own->coarseness = 2;
        own->level = FIRST_LEVEL;
        own->draft.frames.steps_timed = 0;
    } else if (asked->gives_voxel_size && own->asked.gives_voxel_size && asked->voxel_size > 0 &&
               own->asked.voxel_size > 0) {
        own->coarseness =
            fmin(fmax(own->coarseness * asked->voxel_size / own->asked.voxel_size, 1), own->most_coarseness);
    }
    copy_request(asked, &own->asked);
    own->outdated = true;
    own->stuck = false;
}

static bool load_draft(preview *own, bool playing)
{
    worker *draft = &own->draft;
    const double slowness = slowness_of(own);
    wick_scene *scene = NULL;
    own->outdated = false;
    own->drawn_frame = 0;
    own->pictures_timed = -1; /* the first makes tables that the others use */
    /* Thin bounds, say, may have no room for larger voxels. */
    while (!read_request(&draft->asked, own->level, coarseness_of(own), &draft->frames, &scene)) {
        if (coarseness_of(own) <= 1) {
            draft->frame = 0;
            return false;
        }
        own->coarseness = own->most_coarseness = fmax(own->coarseness / 1.5, 1);
    }
    if (play_scene(&draft->frames, scene, playing) != STARTS_AGAIN) {
        return true;
    }
    /* Other voxels cost a new start, so a small change waits for one. */
    if ((slowness < 0.5 && coarseness_of(own) > 1) || (slowness > 1.2 && can_coarsen(own))) {
        rescale_voxels(own, slowness);
    }
    own->last_picture = 0;
    SDL_LockMutex(own->lock);
    own->state.frame = own->state.playing ? 1 : own->state.frame;
    SDL_UnlockMutex(own->lock);
    return true;
}

static void adapt(preview *own)
{
    if (can_coarsen(own) && slowness_of(own) > BEARABLE_SLOWNESS) {
        rescale_voxels(own, slowness_of(own));
    }
    const double load = own->picture_seconds / PICTURE_SECONDS;
    const int change = load > 1.15 && own->level < DRAFT_LEVELS ? 1 : load < 0.3 && own->level > 1 ? -1 : 0;
    const int needed = load > 2 ? 1 : change > 0 ? SAMPLES : 6 * SAMPLES;
    if (own->draft.asked.view.mode == PICTURE && change != 0 && own->pictures_timed >= needed) {
        own->level += change;
        own->outdated = true;
    }
}

static bool draw_draft(preview *own)
{
    worker *draft = &own->draft;
    image picture;
    picture_facts facts;
    draft->began = working_seconds(&draft->frames);
    if (!draw_request(&draft->asked, own->level, draft->frames.play.effect, &picture, &facts,
                      &draft->frames.play.error)) {
        return false;
    }
    note_time(&own->picture_seconds, &own->pictures_timed, working_seconds(&draft->frames) - draft->began);
    facts.voxel_size = coarseness_of(own) * draft->asked.voxel_size;
    own->drawn_frame = facts.frame;
    own->last_picture = seconds_now();
    SDL_LockMutex(own->lock);
    if (draft->asked.document == own->asked.document) {
        publish(own, picture, &facts);
    } else {
        free(picture.pixels);
    }
    SDL_UnlockMutex(own->lock);
    adapt(own);
    return true;
}

static bool work_on_draft(preview *own, bool playing)
{
    replay *frames = &own->draft.frames;
    if (own->outdated) {
        return load_draft(own, playing);
    }
    own->draft.began = working_seconds(frames);
    if (frame_of(frames) != own->draft.frame && !step_toward(frames, own->draft.frame)) {
        return false;
    }
    const bool due = frame_of(frames) == own->draft.frame || (seconds_now() > own->last_picture + SECONDS_TO_GLIMPSE &&
                                                              distance_to(frames, own->draft.frame) > 2);
    return !due || draw_draft(own);
}

/* With the lock. A scene of more than 30 frames a second shows only some of them. */
static void keep_time(preview *own)
{
    const replay *frames = &own->draft.frames;
    const double fps = wick_scene_describe(frames->in.scene)->fps;
    const double now = seconds_now();
    preview_state *state = &own->state;
    state->frame = SDL_min(state->frame, frames->in.last);
    if (state->playing && own->drawn_frame == state->frame && now >= own->due) {
        const int passed = (int)fmin(1 + (now - own->due) * fps, ceil(fps / 30));
        state->frame = state->frame >= frames->in.last ? 1 : SDL_min(state->frame + passed, frames->in.last);
        own->due = fmax(own->due + passed / fps, now - 1 / fps);
    }
}

/* With the lock, which it lets go meanwhile. */
static void offer_still(preview *own)
{
    const double last_change = own->last_change;
    wick_state state = {0};
    SDL_UnlockMutex(own->lock);
    void *copy = wick_effect_save(own->draft.frames.play.effect, &state, NULL) == WICK_OK ? malloc(state.length) : NULL;
    if (copy != NULL) {
        memcpy(copy, state.bytes, state.length);
    }
    SDL_LockMutex(own->lock);
    const bool unchanged = last_change == own->last_change;
    if (unchanged) {
        note_change(own);
        own->still = (wick_state){copy, state.length, state.frame};
        own->still_coarseness = coarseness_of(own);
        own->last_change = INFINITY; /* until the next */
    } else {
        free(copy);
    }
}

static int run_draft(void *context)
{
    preview *own = context;
    worker *draft = &own->draft;
    SDL_LockMutex(own->lock);
    while (!own->quitting) {
        if (draft->asked.version != own->asked.version) {
            take_request(own);
        }
        own->stuck &= own->state.frame >= own->failed_frame;
        const bool loaded = draft->frames.in.scene != NULL && !own->outdated && !own->stuck;
        if (loaded) {
            keep_time(own);
        }
        const bool playing = own->state.playing;
        draft->frame = own->state.frame;
        own->state.kept_until = kept_until(&draft->frames);
        own->state.busy = (own->outdated && !own->stuck) || (loaded && own->drawn_frame != draft->frame);
        if (own->state.busy) {
            SDL_UnlockMutex(own->lock);
            const bool worked = work_on_draft(own, playing);
            SDL_LockMutex(own->lock);
            own->stuck = !worked && (draft->frames.play.error.status != WICK_INTERRUPTED || is_interrupted());
            own->failed_frame = draft->frame;
            own->state.problem = own->stuck && !is_interrupted() ? draft->frames.play.error : own->state.problem;
        } else if (loaded && !playing && seconds_now() > own->last_change + SECONDS_TO_REST) {
            offer_still(own);
        } else {
            SDL_CondWaitTimeout(own->changed, own->lock, playing ? 2 : 50);
        }
    }
    SDL_UnlockMutex(own->lock);
    return 0;
}

/* The refinement */

/* With the lock. */
static bool is_wanted(const preview *own)
{
    return !own->quitting && !own->state.playing && own->asked.version == own->fine.asked.version &&
           own->state.frame == own->fine.frame;
}

static bool refinement_goes_on(void *context, int done, int frames)
{
    preview *own = context;
    (void)done, (void)frames;
    SDL_LockMutex(own->lock);
    const bool wanted = is_wanted(own);
    SDL_UnlockMutex(own->lock);
    return wanted;
}

static void draw_refined(preview *own, wick_effect *effect, double coarseness)
{
    image picture;
    picture_facts facts;
    if (draw_request(&own->fine.asked, 0, effect, &picture, &facts, &own->fine.frames.play.error)) {
        facts.stage = coarseness > 1 ? SHARP : FINAL;
        facts.voxel_size = coarseness * own->fine.asked.voxel_size;
        SDL_LockMutex(own->lock);
        if (is_wanted(own)) {
            publish(own, picture, &facts);
        } else {
            free(picture.pixels);
        }
        SDL_UnlockMutex(own->lock);
    }
}

static void sharpen(preview *own, const wick_state *still, double coarseness)
{
    replay *frames = &own->fine.frames;
    wick_scene *scene = NULL;
    wick_effect *effect = NULL;
    if (read_request(&own->fine.asked, 0, coarseness, frames, &scene)) {
        input in = frames->in;
        in.scene = scene;
        if (make_effect(&frames->play, &in, &effect) && wick_effect_restore(effect, still, NULL) == WICK_OK) {
            draw_refined(own, effect, coarseness);
        }
        wick_effect_destroy(effect);
        wick_scene_destroy(scene);
    }
}

/* The draft's frame may come from before an edit, so even at the scene's own voxels it is simulated again. */
static void refine(preview *own, const wick_state *still, double coarseness)
{
    replay *frames = &own->fine.frames;
    wick_scene *scene = NULL;
    bool going = read_request(&own->fine.asked, 0, 1, frames, &scene);
    if (going) {
        play_scene(frames, scene, false);
    }
    if (going && distance_to(frames, still->frame) > 1) {
        sharpen(own, still, coarseness);
    }
    while (going && frame_of(frames) != still->frame && refinement_goes_on(own, 0, 0)) {
        SDL_LockMutex(own->lock);
        own->state.refined_frames = still->frame - distance_to(frames, still->frame);
        SDL_UnlockMutex(own->lock);
        going = step_toward(frames, still->frame);
    }
    if (going && refinement_goes_on(own, 0, 0)) {
        draw_refined(own, frames->play.effect, 1);
    }
    SDL_LockMutex(own->lock);
    own->state.refined_frames = -1;
    own->state.problem = !going && is_wanted(own) && !is_interrupted() ? frames->play.error : own->state.problem;
    SDL_UnlockMutex(own->lock);
}

static int run_refinement(void *context)
{
    preview *own = context;
    options given = own->given;
    given.quiet = 1;
    given.watcher = (listener){refinement_goes_on, own};
    bool tried = false;
    bool started = false;
    SDL_SetThreadPriority(SDL_THREAD_PRIORITY_LOW); /* on Linux its pool's threads inherit that */
    SDL_LockMutex(own->lock);
    while (!own->quitting) {
        if (own->still.bytes == NULL) {
            SDL_CondWait(own->changed, own->lock);
            continue;
        }
        const wick_state still = own->still;
        const double coarseness = own->still_coarseness;
        own->still = (wick_state){0};
        own->fine.frame = still.frame;
        copy_request(&own->fine.asked, &own->asked);
        SDL_UnlockMutex(own->lock);
        started = tried ? started : start_replay(&own->fine.frames, &given, &own->machine);
        tried = true;
        if (started) {
            refine(own, &still, coarseness);
        }
        free((void *)still.bytes);
        SDL_LockMutex(own->lock);
    }
    SDL_UnlockMutex(own->lock);
    return 0;
}

/* What the window calls */

preview *start_preview(const options *given, const input *machine, wick_error *error)
{
    *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    preview *own = calloc(1, sizeof *own);
    if (own == NULL) {
        return NULL;
    }
    own->given = *given;
    own->given.watcher = (listener){draft_goes_on, own};
    own->machine = *machine;
    own->state = (preview_state){.frame = 1, .refined_frames = -1};
    own->lock = SDL_CreateMutex();
    own->changed = SDL_CreateCond();
    if (!start_replay(&own->draft.frames, &own->given, machine)) {
        *error = own->draft.frames.play.error;
    } else if (own->lock != NULL && own->changed != NULL) {
        own->draft.thread = SDL_CreateThread(run_draft, "draft", own);
        own->fine.thread = SDL_CreateThread(run_refinement, "refinement", own);
    }
    if (own->draft.thread == NULL || own->fine.thread == NULL) {
        stop_preview(own);
        return NULL;
    }
    return own;
}

void stop_preview(preview *own)
{
    SDL_LockMutex(own->lock);
    own->quitting = true;
    note_change(own);
    SDL_UnlockMutex(own->lock);
    worker *const workers[] = {&own->draft, &own->fine};
    for (int index = 0; index < 2; index++) {
        SDL_WaitThread(workers[index]->thread, NULL);
        stop_replay(&workers[index]->frames);
        free(workers[index]->asked.text);
    }
    drop_still(own);
    SDL_DestroyCond(own->changed);
    SDL_DestroyMutex(own->lock);
    free(own->asked.text);
    free(own->picture.pixels);
    free(own);
}

int show_scene(preview *own, const document *source, const view_settings *view, bool anew)
{
    SDL_LockMutex(own->lock);
    fill_request(&own->asked, source, view);
    const int version = ++own->asked.version;
    own->asked.document += anew ? 1 : 0;
    if (anew) {
        publish(own, (image){0}, &(picture_facts){0});
    }
    note_change(own);
    SDL_UnlockMutex(own->lock);
    return version;
}

void set_playhead(preview *own, int frame, bool playing)
{
    SDL_LockMutex(own->lock);
    if (frame != own->state.frame || playing != own->state.playing) {
        own->state.frame = frame;
        own->state.playing = playing;
        note_change(own);
    }
    SDL_UnlockMutex(own->lock);
}

preview_state state_of(preview *own)
{
    SDL_LockMutex(own->lock);
    const preview_state state = own->state;
    own->state.problem.status = WICK_OK;
    SDL_UnlockMutex(own->lock);
    return state;
}

bool take_picture(preview *own, image *picture, picture_facts *facts)
{
    SDL_LockMutex(own->lock);
    *picture = own->picture;
    *facts = picture->pixels != NULL ? own->facts : *facts;
    own->picture.pixels = NULL;
    SDL_UnlockMutex(own->lock);
    return picture->pixels != NULL;
}
