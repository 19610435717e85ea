#include "model/document.h"

#include <SDL.h>
#include <stdlib.h>
#include <string.h>

#define PATIENCE 12                     /* milliseconds, within which most scenes are read */
#define MOST_HISTORY_BYTES (512u << 20) /* past which the oldest revisions go */

typedef struct reading {
    char path[PATH_MAX];
    char *text;
    strings steps;
    bool from_file;
    SDL_Thread *thread;
    SDL_sem *done;
    wick_scene *scene;
    wick_error error;
} reading;

static bool lacks_memory(document *own)
{
    own->problem = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    return false;
}

static wick_scene_text source_of(const char *path, const char *text)
{
    return (wick_scene_text){.size = sizeof(wick_scene_text), .name = path, .text = text, .length = strlen(text)};
}

const char *text_of(const document *own)
{
    return own->history[own->at].text;
}

bool is_modified(const document *own)
{
    return strcmp(text_of(own), own->saved) != 0 || own->has_set_aside;
}

static char *value_in(const document *own, const char *text, const char *path)
{
    const wick_scene_text source = source_of(own->path, text);
    char *value = NULL;
    wick_text_at(&source, path, keep_text, &value, NULL);
    return value;
}

char *yaml_at(const document *own, const char *path)
{
    return value_in(own, text_of(own), path);
}

static void drop_revisions(document *own, int first, int end)
{
    for (int index = first; index < end; index++) {
        free(own->history[index].text);
        free_list(own->history[index].steps.list);
    }
    memmove(own->history + first, own->history + end, (size_t)(own->count - end) * sizeof *own->history);
    own->count -= end - first;
}

/* Takes both over, even if it fails. */
static bool add_revision(document *own, char *text, strings steps)
{
    revision *longer = text != NULL ? realloc(own->history, (size_t)(own->count + 1) * sizeof *longer) : NULL;
    if (longer == NULL) {
        free(text);
        free_list(steps.list);
        return lacks_memory(own);
    }
    own->history = longer;
    drop_revisions(own, own->at + 1, own->count);
    own->history[own->count++] = (revision){text, steps};
    if (own->count > 2 && (size_t)own->count * strlen(text) > MOST_HISTORY_BYTES) {
        drop_revisions(own, 0, 1);
    }
    own->at = own->count - 1;
    own->merged = 0;
    own->in_gesture = false;
    return true;
}

void replace_text(document *own, const char *text)
{
    add_revision(own, strdup(text), (strings){0});
}

static void path_of_step(const char *step, char path[WICK_LONGEST_PATH])
{
    step += *step == '=' ? 1 : 0;
    snprintf(path, WICK_LONGEST_PATH, "%.*s", (int)strcspn(step, "="), step);
}

/* NULL after a failure. */
static char *take_steps(const char *name, const char *text, const strings *steps, wick_error *error)
{
    char *latest = steps->failed ? NULL : strdup(text);
    *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    for (int index = 0; index < steps->count && latest != NULL; index++) {
        char *step = steps->list[index];
        char *next = NULL;
        if (*step == '=') {
            char path[WICK_LONGEST_PATH];
            const wick_scene_text source = source_of(name, latest);
            path_of_step(step, path);
            wick_rename_in_text(&source, path, step + strlen(path) + 2, keep_text, &next, error);
        } else {
            edit_text(name, latest, (char *[]){step, NULL}, &next, error);
        }
        free(latest);
        latest = next;
    }
    return latest;
}

static bool repeats(const strings *earlier, const strings *steps)
{
    bool same = earlier->count >= steps->count;
    for (int back = 1; same && back <= steps->count; back++) {
        const char *step = steps->list[steps->count - back];
        same = strncmp(step, earlier->list[earlier->count - back], strcspn(step, "=") + 1) == 0;
    }
    return same;
}

/* Naming any light removes the default one, which only an environment is meant to do. */
static strings keeping_the_sun(const document *own, strings steps)
{
    const char *first = steps.count > 0 ? steps.list[0] : "";
    wick_key sun = {.size = sizeof sun};
    if (strncmp(first + strspn(first, "="), "lights.", strlen("lights.")) != 0 ||
        strstr(first, "type: environment") != NULL || own->scene == NULL ||
        wick_scene_key(own->scene, "lights.sun.intensity", &sun, NULL) != WICK_OK) {
        return steps;
    }
    char *lights = yaml_at(own, "lights");
    strings all = {0};
    if (lights == NULL || strcmp(lights, "null") == 0) {
        add_string(&all, "lights.sun={type: sun, intensity: %g}", sun.numbers[0]);
    }
    free(lights);
    add_strings(&all, steps.list);
    free_list(steps.list);
    return all;
}

bool edit_document(document *own, strings steps)
{
    const bool goes_on = own->in_gesture && own->at > 0 && repeats(&own->history[own->at].steps, &steps);
    own->at -= goes_on ? 1 : 0;
    steps = keeping_the_sun(own, steps);
    wick_error error;
    char *text = take_steps(own->path, text_of(own), &steps, &error);
    if (text == NULL || (!goes_on && strcmp(text, text_of(own)) == 0)) {
        own->at += goes_on ? 1 : 0;
        own->problem = text == NULL ? error : own->problem;
        free_list(steps.list);
        const bool made = text != NULL;
        free(text);
        return made;
    }
    own->in_gesture = add_revision(own, text, steps);
    return own->in_gesture;
}

bool can_travel(const document *own, int direction)
{
    return own->at + direction >= 0 && own->at + direction < own->count;
}

void travel(document *own, int direction)
{
    own->at += can_travel(own, direction) ? direction : 0;
    own->in_gesture = own->has_set_aside = false;
}

static bool differs_at(const document *own, const char *theirs, const char *path)
{
    char *values[2] = {value_in(own, own->saved, path), value_in(own, theirs, path)};
    const bool different = strcmp(values[0] != NULL ? values[0] : "", values[1] != NULL ? values[1] : "") != 0;
    free(values[0]);
    free(values[1]);
    return different;
}

static bool has_path(const document *own, const char *text, const char *path)
{
    char *value = value_in(own, text, path);
    const bool found = value != NULL;
    free(value);
    return found;
}

/* Whether what a step was taken on, in the text `before`, is still there. An index counts only in a list that is as it
 * was. */
static bool still_fits(const document *own, const char *before, const char *theirs, const char *merged,
                       const char *path)
{
    bool fits = true;
    for (const char *dot = strchr(path, '.'); dot != NULL && fits; dot = strchr(dot + 1, '.')) {
        char outer[WICK_LONGEST_PATH];
        snprintf(outer, sizeof outer, "%.*s", (int)(dot - path), path);
        const bool indexes = ends_in(outer, ".forces") && dot[1] != '+';
        fits = (!has_path(own, before, outer) || has_path(own, merged, outer)) &&
               !(indexes && differs_at(own, theirs, outer));
    }
    return fits;
}

/* Takes the steps of the revisions from `first` again on the file's new text, and lists those that it could. Where both
 * changed the same key, the file wins. NULL for want of memory. */
static char *lay_over(document *own, int first, const char *theirs, strings *kept)
{
    char *merged = strdup(theirs);
    for (int index = first; index <= own->at && merged != NULL; index++) {
        for (char **step = own->history[index].steps.list; *step != NULL; step++) {
            char path[WICK_LONGEST_PATH];
            path_of_step(*step, path);
            if (**step != '=' && differs_at(own, theirs, path)) {
                continue;
            }
            char *next = still_fits(own, own->history[index - 1].text, theirs, merged, path)
                             ? take_steps(own->path, merged, &(strings){step, 1, false}, &(wick_error){0})
                             : NULL;
            own->has_set_aside |= next == NULL;
            if (next != NULL) {
                free(merged);
                merged = next;
                add_string(kept, "%s", *step);
            }
        }
    }
    return merged;
}

static void tell_of_edits_set_aside(document *own)
{
    own->has_set_aside = true;
    fail(&own->problem, "%.700s has changed, and not all of your edits fit it. Undo brings them back", own->path);
}

/* What was here before stays in the history. */
static void merge_file(document *own, const char *theirs)
{
    int first = own->at;
    while (first > 0 && strcmp(own->history[first].text, own->saved) != 0 && own->history[first].steps.count > 0) {
        first--;
    }
    strings kept = {0};
    char *merged = strcmp(own->history[first].text, own->saved) == 0 ? lay_over(own, first + 1, theirs, &kept) : NULL;
    if (merged == NULL || own->has_set_aside) {
        tell_of_edits_set_aside(own);
    }
    char *saved = strdup(theirs);
    if (saved != NULL) {
        free(own->saved);
        own->saved = saved;
    }
    replace_text(own, theirs);
    if (kept.count > 0) {
        own->merged = add_revision(own, merged, kept) ? own->at : 0;
    } else {
        free(merged);
        free_list(kept.list);
    }
}

static int read_scene(void *context)
{
    reading *job = context;
    const wick_loader loader = wick_file_loader(job->path);
    wick_scene_text source = source_of(job->path, job->text);
    source.loader = &loader;
    /* A preview's scene has other numbers than its text. */
    source.settings = (const char *const[]){"preview=false"};
    source.setting_count = strstr(job->text, "preview") != NULL ? 1 : 0;
    wick_scene_read(&source, &job->scene, &job->error);
    SDL_SemPost(job->done);
    return 0;
}

static void end_reading(reading *job)
{
    if (job != NULL) {
        SDL_WaitThread(job->thread, NULL);
        SDL_DestroySemaphore(job->done);
        wick_scene_destroy(job->scene);
        free_list(job->steps.list);
        free(job->text);
        free(job);
    }
}

static void start_reading(document *own, const char *text, bool from_file)
{
    reading *job = calloc(1, sizeof *job);
    if (job != NULL) {
        *job = (reading){.text = strdup(text), .from_file = from_file, .done = SDL_CreateSemaphore(0)};
        memcpy(job->path, own->path, sizeof job->path);
        add_strings(&job->steps, from_file ? NULL : own->history[own->at].steps.list);
        job->thread = job->text != NULL && job->done != NULL ? SDL_CreateThread(read_scene, "reading", job) : NULL;
    }
    if (job == NULL || job->thread == NULL) {
        end_reading(job);
        lacks_memory(own);
        return;
    }
    own->reading = job;
}

/* To the last scene's text. Only a last edit is dropped; other revisions stay, to be redone. A gesture keeps its
 * revision, as it last was good. */
static void take_back(document *own)
{
    const int bad = own->at;
    int good = -1;
    for (int index = 0; index < own->count; index++) {
        const bool nearer = good < 0 || abs(index - bad) < abs(good - bad);
        good = nearer && strcmp(own->history[index].text, own->scene_text) == 0 ? index : good;
    }
    if (bad > 0 && bad == own->merged) {
        tell_of_edits_set_aside(own);
    }
    own->at = good >= 0 ? good : bad > 0 && bad == own->count - 1 ? bad - 1 : own->count - 1;
    own->in_gesture = false;
    if (good < 0) {
        strings steps = {0};
        add_strings(&steps, own->at == bad - 1 ? own->scene_steps.list : NULL);
        add_revision(own, strdup(own->scene_text), steps);
    } else if (good == bad - 1 && bad == own->count - 1) {
        drop_revisions(own, bad, own->count);
    }
}

static void take_reading(document *own)
{
    reading *job = own->reading;
    own->reading = NULL;
    own->file_is_bad = job->from_file ? job->scene == NULL : own->file_is_bad;
    if (job->scene != NULL) {
        if (job->from_file) {
            merge_file(own, job->text);
        }
        wick_scene_destroy(own->scene);
        free(own->scene_text);
        free_list(own->scene_steps.list);
        own->scene_steps = job->steps;
        job->steps = (strings){0};
        own->scene = job->scene;
        own->scene_text = job->text;
        own->version++;
        job->scene = NULL;
        job->text = NULL;
    } else if (job->from_file || strcmp(job->text, text_of(own)) == 0) {
        own->problem = job->error;
        if (!job->from_file && own->scene != NULL) {
            take_back(own);
        }
    }
    end_reading(job);
}

/* Some editors remove a file before they write it, so one that is missing has not changed. */
static bool has_changed_on_disk(const document *own)
{
    const uint64_t now = own->has_file ? file_stamp(own->path, WITH_INODE) : 0;
    return now != 0 && now != own->stamp;
}

static void look_at_file(document *own)
{
    char *text = NULL;
    wick_error error;
    own->stamp = file_stamp(own->path, WITH_INODE);
    own->file_is_bad = !read_scene_file(own->path, &text, &error);
    if (own->file_is_bad) {
        own->problem = error;
    } else if (*text != '\0' && strcmp(text, own->saved) != 0) { /* others empty it first */
        start_reading(own, text, true);
    }
    free(text);
}

void follow_document(document *own)
{
    const bool was_idle = own->reading == NULL;
    if (was_idle && own->scene != NULL && strcmp(text_of(own), own->scene_text) != 0) {
        start_reading(own, text_of(own), false);
    } else if (was_idle && own->scene != NULL && has_changed_on_disk(own)) {
        look_at_file(own);
    }
    if (own->reading != NULL && SDL_SemWaitTimeout(own->reading->done, was_idle ? PATIENCE : 0) == 0) {
        take_reading(own);
    }
}

void finish_reading(document *own)
{
    for (int version = -1; version != own->version;) {
        version = own->version;
        follow_document(own);
        if (own->reading != NULL) {
            SDL_SemWait(own->reading->done);
            take_reading(own);
        }
    }
}

static bool write_to(document *own, const char *path, const char *text)
{
    char *saved = strdup(text);
    if (saved == NULL || !save_scene(path, saved, &own->problem)) {
        free(saved);
        return saved == NULL ? lacks_memory(own) : false;
    }
    free(own->saved);
    own->saved = saved;
    own->stamp = file_stamp(path, WITH_INODE);
    own->has_file = true;
    own->file_is_bad = own->in_gesture = own->has_set_aside = false;
    return true;
}

save_outcome save_document(document *own, bool forced)
{
    finish_reading(own);
    const bool unseen =
        own->has_file ? own->file_is_bad || has_changed_on_disk(own) : file_stamp(own->path, PLAIN_STAMP) != 0;
    if (unseen && !forced) {
        return CHANGED_OUTSIDE;
    }
    return write_to(own, own->path, text_of(own)) ? SAVED : NOT_SAVED;
}

bool save_document_as(document *own, const char *path, strings steps)
{
    finish_reading(own);
    wick_error error;
    char *text = take_steps(path, text_of(own), &steps, &error);
    own->problem = text == NULL ? error : own->problem;
    const bool saved = text != NULL && write_to(own, path, text);
    if (saved) {
        snprintf(own->path, sizeof own->path, "%s", path);
    }
    if (saved && steps.count > 0) {
        /* The older texts name their files from the other folder. */
        replace_text(own, text);
        drop_revisions(own, 0, own->at);
        own->at = 0;
    }
    free(text);
    free_list(steps.list);
    return saved;
}

document *open_document(const char *path, const char *text, wick_error *error)
{
    *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    document *own = calloc(1, sizeof *own);
    if (own == NULL) {
        return NULL;
    }
    snprintf(own->path, sizeof own->path, "%s", path);
    own->has_file = text == NULL;
    own->stamp = file_stamp(path, WITH_INODE);
    own->saved = text != NULL ? strdup(text) : NULL;
    own->at = -1;
    if ((text != NULL || read_scene_file(path, &own->saved, error)) && own->saved != NULL &&
        add_revision(own, strdup(own->saved), (strings){0})) {
        start_reading(own, own->saved, false);
        return own;
    }
    close_document(own);
    return NULL;
}

void close_document(document *own)
{
    if (own != NULL) {
        end_reading(own->reading);
        if (own->history != NULL) {
            drop_revisions(own, 0, own->count);
        }
        wick_scene_destroy(own->scene);
        free(own->history);
        free_list(own->scene_steps.list);
        free(own->scene_text);
        free(own->saved);
        free(own);
    }
}
