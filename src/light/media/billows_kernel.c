/* Makes what billows.h reads. */
#include "compute/work_group.h"
#include "geometry/cellular_noise.h"
#include "light/world.h"

#define OCTAVES 3
#define WIDEST_CELLS 4 /* across the table */

/* Of the square of the distance to the nearest cell's point. */
#define MEAN_SQUARE 0.3f
#define SQUARE_SPREAD 0.18f

/* An item is a row. The table has a mean of 0 and a variance of about 1, with round tops and sharp creases. */
WK_KERNEL(tabulate_billows, wk_billows, billows)
{
    EACH_VECTOR_IN (first, 0, WK_BILLOW_SIDE) {
        const int plane = item / WK_BILLOW_SIDE;
        const real3 node =
            make3(to_real(lane_numbers() + first), splat((float)(item % WK_BILLOW_SIDE)), splat((float)plane));
        real sum = splat(0.0f);
        float weight = 0.75f / SQUARE_SPREAD;
        for (int cells = WIDEST_CELLS; cells < WIDEST_CELLS << OCTAVES; cells *= 2) {
            const real distance = cell_near(times3(node, splat((float)cells / WK_BILLOW_PERIOD)), cells).distance;
            sum += weight * (MEAN_SQUARE - distance * distance);
            weight *= 0.72f;
        }
        for (int lane = 0; lane < wk_min(WK_LANES, WK_BILLOW_SIDE - first); lane++) {
            billows->table[item * WK_BILLOW_SIDE + first + lane] = LANE(sum, lane);
        }
    }
}
