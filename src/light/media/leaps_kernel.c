/* Fills a medium's wk_leap_grid. An item is a plane of its entries. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "light/world.h"

static bool holds_anything(const wk_medium *medium, int brick, const int entry[3])
{
    GLOBAL const uint8_t *nearby =
        medium->nearby + (ptrdiff_t)brick * WK_BRICK_PITCH +
        wk_brick_node(entry[0] % 2 * WK_LEAP_SIDE, entry[1] % 2 * WK_LEAP_SIDE, entry[2] % 2 * WK_LEAP_SIDE);
    int marks = 0;
    for (int z = 0; z < WK_LEAP_SIDE && marks == 0; z++) {
        for (int y = 0; y < WK_LEAP_SIDE; y++) {
            for (int x = 0; x < WK_LEAP_SIDE; x++) {
                marks |= nearby[x + WK_BRICK_SIDE * (y + WK_BRICK_SIDE * z)];
            }
        }
    }
    return marks != 0;
}

WK_KERNEL(find_empty_space, wk_leap_args, args)
{
    const wk_medium *medium = &args->world->medium;
    const int plane = medium->leaps.counts[0] * medium->leaps.counts[1];
    EACH_STRIDED (index, 0, plane) {
        const int entry[3] = {index % medium->leaps.counts[0], index / medium->leaps.counts[0], item};
        const int at[3] = {entry[0] / 2, entry[1] / 2, entry[2] / 2};
        const int brick = medium->pages[wk_page_entry_at(medium, at)];
        args->to[index + plane * item] =
            brick != 0 && holds_anything(medium, brick, entry) ? brick * (WK_EVERY_OCTANT + 1) : WK_EVERY_OCTANT;
    }
}

/* The octants whose cubes of the last level are empty at an entry. */
WK_INLINE int empty_octants(int entry, int level)
{
    return (entry & 1) != 0 ? entry >> 8 * (level - 1) & WK_EVERY_OCTANT : 0;
}

/* A cube is empty if the eight of half its side are. */
WK_KERNEL(double_leaps, wk_leap_args, args)
{
    TABLE int octants[3][3] = {{0x55, 0xff, 0xaa}, {0x33, 0xff, 0xcc}, {0x0f, 0xff, 0xf0}}; /* that reach each way */
    SHARED const int *counts = args->world->medium.leaps.counts;
    const int level = args->level;
    const int gap = 1 << (level - 1);
    EACH_STRIDED (y, 0, counts[1]) {
        GLOBAL const int32_t *rows[9];
        for (int row = 0; row < 9; row++) {
            rows[row] = args->from +
                        (ptrdiff_t)counts[0] * (wk_nearest_index(y + (row % 3 - 1) * gap, counts[1]) +
                                                counts[1] * wk_nearest_index(item + (row / 3 - 1) * gap, counts[2]));
        }
        GLOBAL int32_t *restrict to = args->to + (rows[4] - args->from);
        const int count = counts[0];
        for (int x = 0; x < count; x++) {
            int empty = WK_EVERY_OCTANT;
            UNROLLED
            for (int row = 0; row < 9; row++) {
                empty &= empty_octants(rows[row][x], level) | ~(octants[1][row % 3] & octants[2][row / 3]);
            }
            to[x] = empty;
        }
        /* Along the row, in place: those ahead are untouched, and `behind` has those that have been replaced. */
        uint32_t behind = (uint32_t)to[0] * 0x01010101U;
        for (int x = 0; x < count; x++) {
            const uint32_t own = (uint32_t)to[x];
            const uint32_t empty = own & ((behind >> 8 * (gap - 1)) | (uint32_t)octants[0][2]) &
                                   ((uint32_t)to[wk_min(x + gap, count - 1)] | (uint32_t)octants[0][0]);
            behind = behind << 8 | own;
            to[x] = (int32_t)((uint32_t)rows[4][x] | empty << 8 * level);
        }
    }
}
