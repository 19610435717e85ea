#include "overwrites.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#define NO_NUMBER (-1)
#define MOST_LINKS 40 /* Linux's own limit */

typedef struct file_use {
    uint64_t id;
    role kind;
    int name;   /* its index */
    int number; /* in a sequence of outputs */
} file_use;

static void follow(char resolved[PATH_MAX], const char *path, int *links_left);

static void enter(char resolved[PATH_MAX], const char *name, size_t length, int *links_left)
{
    const size_t end = strlen(resolved);
    char target[PATH_MAX];
    snprintf(resolved + end, PATH_MAX - end, "/%.*s", (int)length, name);
    const ssize_t size = *links_left > 0 ? readlink(resolved, target, sizeof target - 1) : 0;
    if (size > 0) {
        --*links_left;
        target[size] = '\0';
        resolved[end] = '\0';
        follow(resolved, target, links_left);
    }
}

static void follow(char resolved[PATH_MAX], const char *path, int *links_left)
{
    if (*path == '/') {
        *resolved = '\0';
    }
    while (*(path += strspn(path, "/")) != '\0') {
        const size_t length = strcspn(path, "/");
        char *slash = strrchr(resolved, '/');
        if (length > 2 || strspn(path, ".") < length) {
            enter(resolved, path, length, links_left);
        } else if (length == 2 && slash != NULL) {
            *slash = '\0';
        }
        path += length;
    }
}

/* The same for two paths that mean one file, however they are spelt and whether or not it exists yet: a hash of the
 * inode of as much of a resolved path as exists, and of the rest of its text. */
static uint64_t file_id(const char *resolved)
{
    char existing[PATH_MAX];
    struct stat facts = {0};
    snprintf(existing, sizeof existing, "%s", resolved);
    while (*existing != '\0' && stat(existing, &facts) != 0) {
        *strrchr(existing, '/') = '\0';
    }
    const char *rest = resolved + strlen(existing);
    const uint64_t inode[] = {facts.st_dev, facts.st_ino};
    return XXH3_64bits_withSeed(rest, strlen(rest), XXH3_64bits(inode, sizeof inode));
}

static int add_name(file_uses *uses, const char *name)
{
    add_string(&uses->names, "%s", name);
    uses->status = uses->status == EXIT_DONE && uses->names.failed ? out_of_memory() : uses->status;
    return uses->names.count - 1;
}

static void add_use(file_uses *uses, const char *resolved, file_use use)
{
    if (uses->status != EXIT_DONE) {
        return;
    }
    if (uses->count == uses->capacity) {
        file_use *longer = realloc(uses->list, (2 * uses->capacity + 64) * sizeof *longer);
        if (longer == NULL) {
            uses->status = out_of_memory();
            return;
        }
        uses->list = longer;
        uses->capacity = 2 * uses->capacity + 64;
    }
    use.id = file_id(resolved);
    uses->list[uses->count++] = use;
}

/* As realpath of the file's folder, but what does not exist is taken as the folders that would be made. The root is "".
 */
static void resolve_folder(const char *path, char resolved[PATH_MAX])
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(name_in(path) - path), path);
#ifdef _WIN32
    char whole[PATH_MAX] = "";
    realpath(*folder != '\0' ? folder : ".", whole);
    snprintf(resolved, PATH_MAX, "%s", *whole == '/' ? "/" : ""); /* a network's path starts with two */
    follow(resolved, whole + strspn(whole, "/"), &(int){0});
#else
    if (getcwd(resolved, PATH_MAX) == NULL || strcmp(resolved, "/") == 0) {
        *resolved = '\0';
    }
    follow(resolved, folder, &(int){MOST_LINKS});
#endif
}

/* Notes every folder above the file, and gives the nearest. */
static void note_folders(file_uses *uses, const char *path, int name, char folder[PATH_MAX])
{
    char above[PATH_MAX];
    resolve_folder(path, folder);
    for (snprintf(above, sizeof above, "%s", folder); *above != '\0'; *strrchr(above, '/') = '\0') {
        add_use(uses, above, (file_use){.kind = FOLDER, .name = name, .number = NO_NUMBER});
    }
}

static bool is_in_sequence(const char *pattern, const char *path)
{
    char folders[2][PATH_MAX];
    int number = 0;
    if (!wick_match_number(pattern, path, &number)) {
        return false;
    }
    resolve_folder(pattern, folders[0]);
    resolve_folder(path, folders[1]);
    return file_id(folders[0]) == file_id(folders[1]);
}

/* A new member would change an input as much as a replaced one. */
static void refuse_sequence_frame(file_uses *uses, const char *path, const char *resolved)
{
    for (int index = 0; index < uses->sequences.count && uses->status == EXIT_DONE; index++) {
        const char *pattern = uses->sequences.list[index];
        if (is_in_sequence(pattern, path) || is_in_sequence(pattern, resolved)) {
            uses->status = complain(
                EXIT_BAD_INPUT, "the output %s would be a frame of the input %s; choose another name", path, pattern);
        }
    }
}

static void note_in_folder(file_uses *uses, const char *folder, const char *path, file_use use)
{
    char resolved[PATH_MAX];
    snprintf(resolved, sizeof resolved, "%s", folder);
    follow(resolved, name_in(path), &(int){MOST_LINKS});
    add_use(uses, resolved, use);
    if (use.kind == OUTPUT) {
        refuse_sequence_frame(uses, path, resolved);
    }
}

void note_file(file_uses *uses, const char *path, role kind)
{
    if (path == NULL) {
        return;
    }
    char folder[PATH_MAX];
    const int name = add_name(uses, path);
    note_folders(uses, path, name, folder);
    note_in_folder(uses, folder, path, (file_use){.kind = kind, .name = name, .number = NO_NUMBER});
}

void note_assets(file_uses *uses, const input *in)
{
    input_files files = {0};
    uses->status = uses->status == EXIT_DONE ? list_input_files(in, &files) : uses->status;
    for (int index = 0; index < files.paths.count; index++) {
        note_file(uses, files.paths.list[index], INPUT);
    }
    for (int index = 0; index < files.sequences.count; index++) {
        add_string(&uses->sequences, "%s", files.sequences.list[index]);
        /* A file under the pattern's own name would be read in place of the sequence. */
        note_file(uses, files.sequences.list[index], INPUT);
    }
    uses->status = uses->status == EXIT_DONE && uses->sequences.failed ? out_of_memory() : uses->status;
    free_input_files(&files);
}

void note_inputs(file_uses *uses, const input *in)
{
    if (!in->is_preset) {
        note_file(uses, in->scene_name, INPUT);
    }
    note_assets(uses, in);
}

void note_cache(file_uses *uses, const char *folder, const input *in)
{
    wick_cache *cache = NULL;
    wick_error error;
    if (folder == NULL || uses->status != EXIT_DONE) {
        return;
    }
    if (wick_cache_open(folder, in->scene, &cache, &error) != WICK_OK) {
        uses->status = report_error(&error);
        return;
    }
    note_file(uses, wick_cache_folder(cache), CACHE);
    wick_cache_close(cache);
}

void note_sequence(file_uses *uses, const char *pattern, int first, int last, int step)
{
    char folder[PATH_MAX];
    const int name = add_name(uses, pattern);
    note_folders(uses, pattern, name, folder);
    for (int64_t number = first; number <= last && uses->status == EXIT_DONE; number += step) {
        char path[PATH_MAX];
        wick_number_path(pattern, (int)number, path, sizeof path);
        note_in_folder(uses, folder, path, (file_use){.kind = OUTPUT, .name = name, .number = (int)number});
    }
}

static int by_file(const void *left, const void *right)
{
    const file_use *a = left;
    const file_use *b = right;
    if (a->id != b->id) {
        return a->id < b->id ? -1 : 1;
    }
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : a->name - b->name;
}

static void describe(const file_uses *uses, const file_use *use, char *text, size_t size)
{
    static const char *const roles[] = {
        [OUTPUT] = "the output", [CACHE] = "the cache", [FOLDER] = "a folder of", [INPUT] = "the input"};
    const char *name = uses->names.list[use->name];
    char path[PATH_MAX];
    if (use->number == NO_NUMBER) {
        snprintf(text, size, "%s %s", roles[use->kind], name);
    } else {
        wick_number_path(name, use->number, path, sizeof path);
        snprintf(text, size, "%s %s (of %s)", roles[use->kind], path, name);
    }
}

int refuse_overwrites(file_uses *uses)
{
    int status = uses->status;
    if (uses->list != NULL) {
        qsort(uses->list, uses->count, sizeof *uses->list, by_file);
    }
    for (size_t index = 1; uses->list != NULL && index < uses->count && status == EXIT_DONE; index++) {
        const file_use *pair = &uses->list[index - 1];
        if (pair[0].id == pair[1].id &&
            (pair[0].kind != pair[1].kind || (pair[0].kind == OUTPUT && pair[0].name != pair[1].name))) {
            char texts[2][2 * PATH_MAX];
            describe(uses, &pair[0], texts[0], sizeof texts[0]);
            describe(uses, &pair[1], texts[1], sizeof texts[1]);
            status = complain(EXIT_BAD_INPUT, "%s is also %s; choose another name", texts[0], texts[1]);
        }
    }
    free(uses->list);
    free_list(uses->names.list);
    free_list(uses->sequences.list);
    return status;
}

int check_outputs(const input *in, char *const *paths, int needed, const char *cache)
{
    file_uses uses = {0};
    note_inputs(&uses, in);
    for (int index = 0; index < count_of(paths); index++) {
        note_file(&uses, paths[index], OUTPUT);
    }
    note_cache(&uses, cache, in);
    const int status = refuse_overwrites(&uses);
    wick_error error;
    for (int index = 0; index < needed && status == EXIT_DONE; index++) {
        if (wick_check_writable(paths[index], index == 0 ? &error : NULL) == WICK_OK) {
            return EXIT_DONE;
        }
    }
    return status == EXIT_DONE && needed > 0 ? report_error(&error) : status;
}
