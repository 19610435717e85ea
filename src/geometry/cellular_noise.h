/* Worley's (1996) cells: one random point in each cube of a lattice. */
#ifndef WK_GEOMETRY_CELLULAR_NOISE_H
#define WK_GEOMETRY_CELLULAR_NOISE_H

#include "geometry/noise.h"

typedef struct nearest_cell {
    real distance, to_border; /* in cells; the second only roughly */
    real3 offset;             /* of its point */
    real3 drawn;              /* its own three numbers, from 0 to 1 */
} nearest_cell;

/* They repeat after `period` cells, a power of two. */
WK_INLINE nearest_cell cell_near(real3 at, int period)
{
    const integer cell[3] = {floored(at.x), floored(at.y), floored(at.z)};
    const real3 within = minus3(at, make3(to_real(cell[0]), to_real(cell[1]), to_real(cell[2])));
    real second = splat(9.0f);
    nearest_cell found = {second, second, zero3(), zero3()};
    for (int way = 0; way < 27; way++) {
        const int away[3] = {way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1};
        const real3 own = times3(corner_values(lattice_key((cell[0] + away[0]) & (period - 1), 0x8da6b343U) +
                                               lattice_key((cell[1] + away[1]) & (period - 1), 0xd8163841U) +
                                               lattice_key((cell[2] + away[2]) & (period - 1), 0xcb1ab31fU)),
                                 splat(1.0f / 1024));
        const real3 offset =
            minus3(make3(own.x + (float)away[0], own.y + (float)away[1], own.z + (float)away[2]), within);
        const real square = dot3(offset, offset);
        found.drawn = choose3(square < found.distance, own, found.drawn);
        found.offset = choose3(square < found.distance, offset, found.offset);
        second = minimum(second, maximum(square, found.distance));
        found.distance = minimum(found.distance, square);
    }
    found.distance = square_root(found.distance);
    found.to_border = square_root(second) - found.distance;
    return found;
}

#endif
