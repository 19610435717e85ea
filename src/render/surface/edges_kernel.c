/* Lists the pixels that lie on the solids' edges. An item is a row. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "render/args.h"

/* Whether a neighbour shows another surface ID. */
WK_INLINE bool is_on_edge(const wk_film *film, int x, int y)
{
    GLOBAL const int32_t *own = film->surface_ids[0] + x + (ptrdiff_t)film->width * y;
    return x < film->width &&
           ((own[x > 0 ? -1 : 0] ^ *own) | (own[x + 1 < film->width ? 1 : 0] ^ *own) |
            (own[y > 0 ? -film->width : 0] ^ *own) | (own[y + 1 < film->height ? film->width : 0] ^ *own)) != 0;
}

WK_GROUP_KERNEL(count_edges, wk_film, film)
{
    int count = 0;
    EACH_STRIDED (x, 0, film->width) {
        count += is_on_edge(film, x, item) ? 1 : 0;
    }
    const int64_t all = group_count(work_group, count);
    if (IS_FIRST_IN_GROUP) {
        film->edge_starts[item] = all;
    }
}

WK_GROUP_KERNEL(list_edges, wk_film, film)
{
    int64_t count = film->edge_starts[item];
    EACH_IN_LOCKSTEP (x, 0, film->width) {
        const bool listed = is_on_edge(film, x, item);
        const int place = (int)group_scan(work_group, listed ? 1 : 0, &count);
        if (listed) {
            film->edge_pixels[place] = x + film->width * item;
        }
    }
}
