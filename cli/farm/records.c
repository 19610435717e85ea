/* A farm's records of what is done. They lie in a folder that is named by all that the results depend on. */
#include "farm.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

typedef struct frame_record {
    const variant *own;
    int frame;
} frame_record;

/* 0 if the file is missing. */
static uint64_t stamp_of(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return 0;
    }
    const int64_t numbers[] = {facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec};
    return XXH3_64bits(numbers, sizeof numbers) | 1;
}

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
    return read && recorded != 0 && recorded == stamp_of(path);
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

static void print_stamps(const void *context, FILE *record)
{
    const frame_record *of = context;
    const outputs *to = &of->own->to;
    for (const output *file = to->list; file < to->list + to->count; file++) {
        char path[PATH_MAX];
        path_of(to, file, of->frame, path);
        const uint64_t stamp = file->failures == 0 && takes_frame(to, file, of->frame) ? stamp_of(path) : 0;
        fwrite(&stamp, sizeof stamp, 1, record);
    }
}

bool record_frame(const variant *own, int frame, wick_error *error)
{
    char record[PATH_MAX];
    path_of_frame_record(own, frame, record);
    return write_text(record, print_stamps, &(frame_record){own, frame}, error) == WICK_OK;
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

static bool is_done(const variant *first, int count, const char *made)
{
    char record[PATH_MAX];
    path_of_record(first, count, made, record);
    return is_recorded(record, 0, made);
}

static bool record_made(const variant *first, int count, const char *made, wick_error *error)
{
    char record[PATH_MAX];
    const uint64_t stamp = stamp_of(made);
    path_of_record(first, count, made, record);
    return wick_write_bytes(record, &stamp, sizeof stamp, error) == WICK_OK;
}

bool film_is_done(const variant *own, const char *film)
{
    return is_done(own, 1, film);
}

bool record_film(const variant *own, const char *film, wick_error *error)
{
    return record_made(own, 1, film, error);
}

bool sheet_is_done(const farm *all)
{
    return all->count == 1 || is_done(all->variants, all->count, all->sheet);
}

bool record_sheet(const farm *all, wick_error *error)
{
    return record_made(all->variants, all->count, all->sheet, error);
}
