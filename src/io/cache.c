/* A folder of saved frames for each simulation. docs/pipeline.md has the format. */
#include "base/error.h"
#include "io/atomic_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#ifndef _WIN32
#include <sys/file.h>
#endif

#define FORMAT_VERSION 3
#define NAME_LENGTH 16

struct wick_cache {
    char folder[PATH_MAX - 128];
    uint64_t simulation, simulation_in_format_1;
    const wick_scene *ramped; /* if it has a speed ramp, whose frames are not the simulation's; else NULL */
    int lock;                 /* -1 until it is held */
    void *bytes;
    size_t capacity;
};

typedef struct header {
    char magic[8];
    uint32_t version;
    int32_t frame;
    uint64_t simulation, length, checksum;
} header;

static header header_of(uint32_t version, uint64_t simulation, const wick_state *state)
{
    return (header){{'W', 'I', 'C', 'K', 'F', 'R', 'M', 0},  version, state->frame, simulation, state->length,
                    XXH3_64bits(state->bytes, state->length)};
}

static void path_of(const wick_cache *cache, int frame, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%06d.frame", cache->folder, frame);
}

static int last_frame_before(const wick_cache *cache, int limit)
{
    DIR *folder = opendir(cache->folder);
    long last = 0;
    for (const struct dirent *entry = NULL; folder != NULL && (entry = readdir(folder)) != NULL;) {
        char *end = NULL;
        const long frame = strtol(entry->d_name, &end, 10);
        last = strcmp(end, ".frame") == 0 && frame < limit && frame > last ? frame : last;
    }
    if (folder != NULL) {
        closedir(folder);
    }
    return (int)last;
}

static wick_status read_file(wick_cache *cache, FILE *file, int frame, header *found, wick_state *state,
                             wick_error *error)
{
    struct stat facts;
    if (fstat(fileno(file), &facts) != 0 || fread(found, sizeof *found, 1, file) != 1 ||
        found->length != (uint64_t)facts.st_size - sizeof *found || found->version < 1 ||
        found->version > FORMAT_VERSION) {
        return WICK_OK;
    }
    if (found->length > cache->capacity) {
        free(cache->bytes);
        cache->bytes = malloc(found->length + found->length / 4);
        cache->capacity = cache->bytes != NULL ? found->length + found->length / 4 : 0;
        if (cache->bytes == NULL) {
            return WK_NO_MEMORY(error);
        }
    }
    const wick_state read = {cache->bytes, found->length > 0 ? fread(cache->bytes, 1, found->length, file) : 0, frame};
    const header expected = header_of(found->version, found->simulation, &read);
    if (memcmp(found, &expected, sizeof expected) == 0) {
        *state = read;
    }
    return WICK_OK;
}

/* Sets the state only if the frame is whole, of whichever simulation. */
static wick_status read_frame(wick_cache *cache, int frame, header *found, wick_state *state, bool *exists,
                              wick_error *error)
{
    char path[PATH_MAX];
    path_of(cache, frame, path);
    FILE *file = fopen(path, "rbe");
    *exists = file != NULL;
    if (file == NULL) {
        return errno == ENOENT ? WICK_OK : WK_FAIL(error, WICK_FAILED, "cannot read %.700s: %s", path, strerror(errno));
    }
    const wick_status status = read_file(cache, file, frame, found, state, error);
    fclose(file);
    return status;
}

typedef enum owner { NOBODY, THIS_SCENE, ANOTHER_SCENE } owner;

/* By the folder's last whole frame. One of format 1 does not say whose it is, so an effect has to try it. */
static owner owner_of(wick_cache *cache, const wick_scene *scene)
{
    for (int frame = last_frame_before(cache, INT_MAX); frame > 0; frame = last_frame_before(cache, frame)) {
        header found = {0};
        wick_state state = {0};
        if (read_frame(cache, frame, &found, &state, &(bool){false}, NULL) != WICK_OK || state.bytes == NULL) {
            continue;
        }
        if (found.version != 1) {
            return found.simulation == cache->simulation ? THIS_SCENE : ANOTHER_SCENE;
        }
        wick_effect *effect = NULL;
        const bool refused = wick_effect_create(scene, NULL, &effect, NULL) == WICK_OK &&
                             wick_effect_restore(effect, &state, NULL) == WICK_BAD_INPUT;
        wick_effect_destroy(effect);
        return refused ? ANOTHER_SCENE : THIS_SCENE;
    }
    return NOBODY;
}

static void name_folder(wick_cache *cache, const char *parent, uint64_t name)
{
    snprintf(cache->folder, sizeof cache->folder, "%s/%016" PRIx64, parent, name);
}

/* Format 1 gave one name to simulations that differ, such as by `draw.style`. Its folder stays with the one that made
 * it, and each other gets its own. */
static void choose_folder(wick_cache *cache, const char *parent, const wick_scene *scene)
{
    const bool same_name = cache->simulation == cache->simulation_in_format_1;
    const uint64_t own = same_name ? ~cache->simulation : cache->simulation;
    name_folder(cache, parent, own);
    if (access(cache->folder, F_OK) != 0) {
        name_folder(cache, parent, cache->simulation_in_format_1);
        const owner found = owner_of(cache, scene);
        if (found == ANOTHER_SCENE || (found == NOBODY && !same_name)) {
            name_folder(cache, parent, own);
        }
    }
}

wick_status wick_cache_open(const char *folder, const wick_scene *scene, wick_cache **cache, wick_error *error)
{
    *cache = NULL;
    if (*folder == '\0' || strlen(folder) + NAME_LENGTH + 2 > sizeof(*cache)->folder) {
        return WK_FAIL(error, WICK_BAD_INPUT, "the name of the cache's folder is empty or too long");
    }
    *cache = calloc(1, sizeof **cache);
    if (*cache == NULL) {
        return WK_NO_MEMORY(error);
    }
    (*cache)->simulation = wick_scene_digest(scene, WICK_OF_SIMULATION);
    (*cache)->lock = -1;
    (*cache)->ramped = wick_scene_describe(scene)->has_speed_ramp ? scene : NULL;
    (*cache)->simulation_in_format_1 = wick_scene_digest(scene, WICK_OF_CACHE_FORMAT_1);
    choose_folder(*cache, folder, scene);
    return WICK_OK;
}

void wick_cache_close(wick_cache *cache)
{
    if (cache != NULL) {
        if (cache->lock >= 0) {
            close(cache->lock);
        }
        free(cache->bytes);
        free(cache);
    }
}

const char *wick_cache_folder(const wick_cache *cache)
{
    return cache->folder;
}

static int stored_frame(const wick_cache *cache, int frame)
{
    return cache->ramped != NULL ? wick_scene_simulated_frame(cache->ramped, frame) : frame;
}

wick_status wick_cache_read(wick_cache *cache, int frame, wick_state *state, bool *damaged, wick_error *error)
{
    header found = {0};
    *state = (wick_state){0};
    WK_TRY(read_frame(cache, stored_frame(cache, frame), &found, state, damaged, error));
    state->frame = state->bytes != NULL ? frame : 0;
    if (found.simulation != (found.version == 1 ? cache->simulation_in_format_1 : cache->simulation)) {
        *state = (wick_state){0};
    }
    *damaged = *damaged && state->bytes == NULL;
    return WICK_OK;
}

/* Those that a killed run was writing. */
static void remove_temporaries(const wick_cache *cache)
{
    DIR *folder = opendir(cache->folder);
    for (const struct dirent *entry = NULL; folder != NULL && (entry = readdir(folder)) != NULL;) {
        if (strncmp(entry->d_name, ".wick-", 6) == 0 && wk_has_extension(entry->d_name, ".part")) {
            char path[2 * PATH_MAX];
            snprintf(path, sizeof path, "%s/%s", cache->folder, entry->d_name);
            unlink(path);
        }
    }
    if (folder != NULL) {
        closedir(folder);
    }
}

wick_status wick_cache_lock(wick_cache *cache, wick_error *error)
{
    char path[PATH_MAX];
    if (cache->lock >= 0) {
        return WICK_OK;
    }
    snprintf(path, sizeof path, "%s/lock", cache->folder);
    const int lock = wk_make_folders(path) ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (lock < 0) {
        return WK_FAIL(error, WICK_FAILED, "cannot write the cache %.700s: %s", cache->folder, strerror(errno));
    }
    const bool alone = flock(lock, LOCK_EX | LOCK_NB) == 0;
    if (!alone && errno == EWOULDBLOCK) {
        close(lock);
        return WK_FAIL(error, WICK_FAILED,
                       "cannot write the cache %.700s: another run is writing it; wait for that to end", cache->folder);
    }
    /* Lustre and NFS may be mounted without locks. Two writers then repeat each other's work and do no harm, since a
     * frame appears only when it is whole; but a temporary file may be the other's. */
    cache->lock = lock;
    if (alone) {
        remove_temporaries(cache);
    }
    return WICK_OK;
}

wick_status wick_cache_write(wick_cache *cache, const wick_state *state, wick_error *error)
{
    char path[PATH_MAX];
    wk_atomic_file output;
    const wick_state stored = {state->bytes, state->length, stored_frame(cache, state->frame)};
    path_of(cache, stored.frame, path);
    WK_TRY(wick_cache_lock(cache, error));
    WK_TRY(wk_atomic_open(&output, path, error));
    const header head = header_of(FORMAT_VERSION, cache->simulation, &stored);
    const bool written =
        fwrite(&head, sizeof head, 1, output.file) == 1 && fwrite(state->bytes, state->length, 1, output.file) == 1;
    return wk_atomic_close(&output, written ? NULL : strerror(errno), error);
}
