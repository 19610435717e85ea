/* Hashes of the program, and of the files that the variants read. */
#include "farm.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define CHUNK_BYTES 65536

static int hash_file(const char *path, uint64_t *hash)
{
    char chunk[CHUNK_BYTES];
    FILE *file = fopen(path, "rbe");
    for (size_t length = 1; file != NULL && length > 0;) {
        length = fread(chunk, 1, sizeof chunk, file);
        *hash = XXH3_64bits_withSeed(chunk, length, *hash);
    }
    const int failure = file == NULL || ferror(file) != 0 ? errno : 0;
    if (file != NULL) {
        fclose(file);
    }
    /* A model may name a side file that it has no need of. */
    return failure == 0 || failure == ENOENT ? EXIT_DONE
                                             : complain(EXIT_FAILED, "cannot read %s: %s", path, strerror(failure));
}

/* The names count too, since they hold a sequence's numbers. */
static int hash_contents(variant *own)
{
    int status = EXIT_DONE;
    for (int index = 0; index < own->inputs.paths.count && status == EXIT_DONE; index++) {
        const char *path = own->inputs.paths.list[index];
        own->input_hash = XXH3_64bits_withSeed(name_in(path), strlen(name_in(path)), own->input_hash);
        status = hash_file(path, &own->input_hash);
    }
    return status;
}

/* No program can set a file's time of change back. */
static uint64_t stamp_inputs(const variant *own)
{
    uint64_t stamp = 0;
    for (int index = 0; index < own->inputs.paths.count; index++) {
        const char *path = own->inputs.paths.list[index];
        stamp = XXH3_64bits_withSeed(path, strlen(path), stamp ^ file_stamp(path, WITH_CHANGE_TIME));
    }
    return stamp;
}

bool inputs_are_unchanged(const variant *own)
{
    return stamp_inputs(own) == own->input_stamp;
}

/* "PROGRAM,STAMP=HASH,..." */
void print_hashes(const farm *all, FILE *file)
{
    fprintf(file, "%016" PRIx64, all->program_hash);
    for (const variant *own = all->variants; own < all->variants + all->count; own++) {
        fprintf(file, ",%016" PRIx64 "=%016" PRIx64, own->input_stamp, own->input_hash);
    }
}

/* From an earlier variant with the same files, or from the command that started this job. */
static bool reuse_hash(const farm *all, variant *own)
{
    for (const variant *other = all->variants; other < own; other++) {
        if (other->input_stamp == own->input_stamp) {
            own->input_hash = other->input_hash;
            return true;
        }
    }
    char key[32];
    snprintf(key, sizeof key, ",%016" PRIx64 "=", own->input_stamp);
    const char *found = all->given->hashes != NULL ? strstr(all->given->hashes, key) : NULL;
    if (found != NULL) {
        own->input_hash = strtoull(found + strlen(key), NULL, 16);
    }
    return found != NULL;
}

int hash_inputs(farm *all)
{
    int status = EXIT_DONE;
    if (all->given->hashes != NULL) {
        all->program_hash = strtoull(all->given->hashes, NULL, 16);
    } else {
        status = hash_file("/proc/self/exe", &all->program_hash);
    }
    for (variant *own = all->variants; own < all->variants + all->count && status == EXIT_DONE; own++) {
        status = list_input_files(&own->in, &own->inputs);
        own->input_stamp = stamp_inputs(own);
        status = status == EXIT_DONE && !reuse_hash(all, own) ? hash_contents(own) : status;
    }
    return status;
}
