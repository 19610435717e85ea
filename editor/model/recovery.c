#include "model/recovery.h"

#include <SDL.h>
#include <cJSON.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifndef _WIN32
#include <sys/file.h>
#endif

#define SECONDS_BETWEEN_WRITES 0.5

/* -1 if another holds it. */
static int take_lock(const char *file)
{
    char path[PATH_MAX + 8];
    snprintf(path, sizeof path, "%s.lock", file);
    const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(lock);
        return -1;
    }
    return lock;
}

static void drop_lock(const char *file, int lock)
{
    char path[PATH_MAX + 8];
    snprintf(path, sizeof path, "%s.lock", file);
    if (lock >= 0) {
        close(lock);
        unlink(path);
    }
}

void drop_recovery(recovery *own)
{
    if (*own->file != '\0') {
        unlink(own->file);
        drop_lock(own->file, own->lock);
    }
    *own = (recovery){0};
}

static void write_copy(const recovery *own, document *of, const char *path)
{
    cJSON *json = cJSON_CreateObject();
    const bool whole = cJSON_AddStringToObject(json, "path", path) != NULL &&
                       cJSON_AddStringToObject(json, "text", of->scene_text) != NULL &&
                       (!of->has_file || cJSON_AddStringToObject(json, "saved", of->saved) != NULL);
    char *text = whole ? cJSON_Print(json) : NULL;
    if (text != NULL) {
        wick_write_bytes(own->file, text, strlen(text), &of->problem);
    }
    cJSON_free(text);
    cJSON_Delete(json);
}

void keep_recovery(recovery *own, document *of, const char *path, bool at_once)
{
    if (!is_modified(of)) {
        drop_recovery(own);
    } else if (own->version != of->version && strcmp(of->scene_text, of->saved) != 0 &&
               (at_once || seconds_now() > own->written + SECONDS_BETWEEN_WRITES)) {
        char *folder = *own->file == '\0' ? SDL_GetPrefPath(NULL, "wick") : NULL;
        if (folder != NULL) {
            snprintf(own->file, sizeof own->file, "%s%" PRId64 "-%d.recovery", folder, (int64_t)time(NULL),
                     (int)getpid());
            own->lock = take_lock(own->file);
            SDL_free(folder);
        }
        if (*own->file != '\0') {
            write_copy(own, of, path);
        }
        own->version = of->version;
        own->written = seconds_now();
    }
}

static void read_leftover(leftover *found, void (*visit)(void *context, const leftover *found), void *context)
{
    char *bytes = SDL_LoadFile(found->file, NULL);
    cJSON *json = cJSON_Parse(bytes);
    const char *path = cJSON_GetStringValue(cJSON_GetObjectItem(json, "path"));
    const char *saved = cJSON_GetStringValue(cJSON_GetObjectItem(json, "saved"));
    found->text = cJSON_GetStringValue(cJSON_GetObjectItem(json, "text"));
    if (path != NULL && found->text != NULL) {
        char *now = NULL;
        snprintf(found->path, sizeof found->path, "%s", path);
        found->had_file = saved != NULL && read_scene_file(path, &now, &(wick_error){0});
        found->file_changed = found->had_file && strcmp(now, saved) != 0;
        free(now);
        visit(context, found);
    }
    cJSON_Delete(json);
    SDL_free(bytes);
}

void visit_leftovers(void (*visit)(void *context, const leftover *found), void *context)
{
    char *name = SDL_GetPrefPath(NULL, "wick");
    DIR *folder = name != NULL ? opendir(name) : NULL;
    for (const struct dirent *entry = NULL; folder != NULL && (entry = readdir(folder)) != NULL;) {
        if (ends_in(entry->d_name, ".recovery")) {
            leftover found = {0};
            snprintf(found.file, sizeof found.file, "%s%s", name, entry->d_name);
            const int lock = take_lock(found.file);
            if (lock >= 0) {
                read_leftover(&found, visit, context);
            }
            drop_lock(found.file, lock);
        }
    }
    if (folder != NULL) {
        closedir(folder);
    }
    SDL_free(name);
}
