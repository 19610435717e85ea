/* Each thread counts the digits in its own part of the entries, and then scatters that part (Zagha and Blelloch 1991).
 */
#include "compute/cpu/radix_sort.h"

#include "base/maths.h"
#include "base/sort.h"

#include <string.h>

enum { VALUES = 256, MOST_PARTS = 16, SMALLEST_PART = 16384 };

typedef struct pass {
    uint64_t *from, *to;
    int count, parts, shift;
    int (*places)[VALUES];
    uint64_t *differing; /* the bits in which any of a part's entries differs from the very first */
} pass;

static int start_of(const pass *all, int part)
{
    return (int)((int64_t)all->count * part / all->parts);
}

static void count_digits(const void *job, int part, __attribute__((unused)) void *scratch)
{
    const pass all = *(const pass *)job;
    int counts[2][VALUES] = {0}; /* in turn, so that a run of one digit does not wait on one counter */
    uint64_t differing = 0;
    for (int index = start_of(&all, part), end = start_of(&all, part + 1); index < end; index++) {
        counts[index & 1][(all.from[index] >> all.shift) % VALUES]++;
        differing |= all.from[index] ^ *all.from;
    }
    for (int value = 0; value < VALUES; value++) {
        all.places[part][value] = counts[0][value] + counts[1][value];
    }
    all.differing[part] = differing;
}

static void scatter(const void *job, int part, __attribute__((unused)) void *scratch)
{
    const pass all = *(const pass *)job;
    int places[VALUES];
    memcpy(places, all.places[part], sizeof places);
    for (int index = start_of(&all, part), end = start_of(&all, part + 1); index < end; index++) {
        all.to[places[(all.from[index] >> all.shift) % VALUES]++] = all.from[index];
    }
}

/* Turns the counts into places, and returns the bits in which the entries differ. */
static uint64_t find_places(const pass *all)
{
    uint64_t differing = 0;
    for (int index = 0, before = 0; index < VALUES * all->parts; index++) {
        int *place = &all->places[index % all->parts][index / all->parts];
        const int count = *place;
        *place = before;
        before += count;
        differing |= all->differing[index % all->parts];
    }
    return differing;
}

void wk_sort_in_parallel(const wk_machine *machine, uint64_t *entries, int count)
{
    const int threads = machine->scratch == NULL ? wk_thread_count(machine->pool) : 1;
    int places[MOST_PARTS][VALUES];
    uint64_t differences[MOST_PARTS];
    pass all = {entries, entries + count, count,      wk_min(wk_min(threads, MOST_PARTS), count / SMALLEST_PART),
                32,      places,          differences};
    if (all.parts < 2) {
        wk_sort(entries, count);
        return;
    }
    for (uint64_t differing = UINT64_MAX; all.shift < 64 && differing >> all.shift != 0; all.shift += 8) {
        all.shift += __builtin_ctzll(differing >> all.shift);
        wk_run(machine, count_digits, &all, all.parts);
        differing = find_places(&all);
        if ((differing >> all.shift) % VALUES != 0) {
            wk_run(machine, scatter, &all, all.parts);
            all.to = all.from;
            all.from = all.to == entries ? entries + count : entries;
        }
    }
    if (all.from != entries) {
        memcpy(entries, all.from, (size_t)count * sizeof *entries);
    }
}
