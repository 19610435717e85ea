/* A farm's records of what is done. They lie in a folder that is named by all that the results depend on. */
#include "farm.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static bool is_recorded(const char *record, int index, const char *path)
{
    uint64_t recorded = 0;
    FILE *file = fopen(record, "rbe");
    if (file == NULL) {
        return false;
    }
    const bool read =
        fseek(file, index * (long)sizeof recorded, SEEK_SET) == 0 && fread(&recorded, sizeof recorded, 1, file) == 1;
    fclose(file);
    return read && recorded != 0 && recorded == file_stamp(path, PLAIN_STAMP);
}

/* It has a stamp for each output. */
static void path_of_frame_record(const variant *own, int frame, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%06d.done", own->folder, frame);
}

static bool file_is_done(const variant *own, int index, int frame)
{
    char record[PATH_MAX];
    char path[PATH_MAX];
    path_of_frame_record(own, frame, record);
    path_of(&own->to, &own->to.list[index], frame, path);
    return !takes_frame(&own->to, &own->to.list[index], frame) || is_recorded(record, index, path);
}

bool frame_is_done(const variant *own, int frame)
{
    bool done = true;
    for (int index = 0; index < own->to.count && done; index++) {
        done = file_is_done(own, index, frame);
    }
    return done;
}

bool pictures_are_done(const variant *own)
{
    bool done = true;
    for (int frame = own->in.first; frame <= own->in.last && done; frame += own->in.step) {
        done = file_is_done(own, own->to.count - 1, frame);
    }
    return done;
}

int count_missing(const farm *all)
{
    int missing = 0;
    for (const variant *own = all->variants; own < all->variants + all->count; own++) {
        for (int frame = own->in.first; frame <= own->in.last; frame += own->in.step) {
            missing += frame_is_done(own, frame) ? 0 : 1;
        }
    }
    return missing;
}

bool record_frame(const variant *own, int frame, wick_error *error)
{
    char path[PATH_MAX];
    uint64_t *stamps = calloc((size_t)own->to.count, sizeof *stamps);
    if (stamps == NULL) {
        *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
        return false;
    }
    for (int index = 0; index < own->to.count; index++) {
        const output *file = &own->to.list[index];
        path_of(&own->to, file, frame, path);
        stamps[index] = file->failures == 0 && takes_frame(&own->to, file, frame) ? file_stamp(path, PLAIN_STAMP) : 0;
    }
    path_of_frame_record(own, frame, path);
    const wick_status status = wick_write_bytes(path, stamps, (size_t)own->to.count * sizeof *stamps, error);
    free(stamps);
    return status == WICK_OK;
}

/* Of a file that is made from the pictures of some variants. */
static void path_of_record(const variant *first, int count, const char *made, char path[PATH_MAX])
{
    uint64_t hash = XXH3_64bits(made, strlen(made));
    for (const variant *own = first; own < first + count; own++) {
        const int frames[] = {own->in.first, own->in.last, own->in.step};
        hash = XXH3_64bits_withSeed(frames, sizeof frames, hash);
        hash = XXH3_64bits_withSeed(name_in(own->folder), strlen(name_in(own->folder)), hash);
    }
    snprintf(path, PATH_MAX, "%s/%016" PRIx64 ".done", first->folder, hash);
}

bool output_is_done(const variant *first, int count, const char *made)
{
    char record[PATH_MAX];
    path_of_record(first, count, made, record);
    return is_recorded(record, 0, made);
}

bool record_output(const variant *first, int count, const char *made, wick_error *error)
{
    char record[PATH_MAX];
    const uint64_t stamp = file_stamp(made, PLAIN_STAMP);
    path_of_record(first, count, made, record);
    return wick_write_bytes(record, &stamp, sizeof stamp, error) == WICK_OK;
}

bool sheet_is_done(const farm *all)
{
    return all->count == 1 || output_is_done(all->variants, all->count, all->sheet);
}
