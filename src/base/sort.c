#include "base/sort.h"

void wk_sort(uint64_t *entries, int count)
{
    uint64_t *from = entries;
    uint64_t *to = entries + count;
    for (int shift = 32; shift < 64; shift += 8) {
        int starts[257] = {0};
        for (int index = 0; index < count; index++) {
            starts[(from[index] >> shift & 255) + 1]++;
        }
        for (int digit = 1; digit < 256; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (int index = 0; index < count; index++) {
            to[starts[from[index] >> shift & 255]++] = from[index];
        }
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
}
