#include "base/sort.h"

#include <string.h>

enum { DIGITS = 4, VALUES = 256 };

static unsigned digit_of(uint64_t entry, int digit)
{
    return (unsigned)(entry >> (32 + 8 * digit)) % VALUES;
}

void wk_sort(uint64_t *entries, int count)
{
    uint64_t *from = entries;
    uint64_t *to = entries + count;
    int places[DIGITS][VALUES] = {0};
    for (int index = 0; index < count; index++) {
        for (int digit = 0; digit < DIGITS; digit++) {
            places[digit][digit_of(from[index], digit)]++;
        }
    }
    for (int digit = 0; digit < DIGITS && count > 0; digit++) {
        if (places[digit][digit_of(*from, digit)] == count) {
            continue;
        }
        for (int value = 0, before = 0; value < VALUES; value++) {
            const int bucket_size = places[digit][value];
            places[digit][value] = before;
            before += bucket_size;
        }
        for (int index = 0; index < count; index++) {
            to[places[digit][digit_of(from[index], digit)]++] = from[index];
        }
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != entries) {
        memcpy(entries, from, (size_t)count * sizeof *entries);
    }
}
