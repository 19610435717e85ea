/* Which pixels a kernel's threads and lanes take, and their rays. */
#ifndef WK_RENDER_PACKETS_H
#define WK_RENDER_PACKETS_H

#include "light/rays.h"
#include "render/args.h"

/* A vector's pixels lie in a block, and so do a work-group's, in blocks of 32 threads. */
#define PACKET_WIDTH (WK_LANES == 1 ? 1 : WK_LANES == 4 ? 2 : 4)
#define PACKET_HEIGHT (WK_LANES / PACKET_WIDTH)
#define GROUP_WIDTH (WK_ON_DEVICE ? 16 : PACKET_WIDTH)
#define GROUP_HEIGHT (WK_GROUP_SIZE * WK_LANES / GROUP_WIDTH)
#define MEMBER_X ((LOCAL_ID & 7) | (LOCAL_ID >> 2 & 8))
#define MEMBER_Y ((LOCAL_ID >> 3 & 3) | (LOCAL_ID >> 4 & 4))
#define EACH_PACKET(column, row, left, top, right, bottom) \
    for (int row = (top) + MEMBER_Y; (row) < (bottom); (row) += GROUP_HEIGHT) \
        for (int column = (left) + MEMBER_X; (column) < (right); (column) += GROUP_WIDTH)

/* In pixels, without the right and the bottom. */
typedef struct bucket {
    int left, top, right, bottom;
} bucket;

WK_INLINE bucket bucket_of(const wk_film *film, int item)
{
    const int left = item % wk_buckets_across(film) * WK_BUCKET_WIDTH;
    const int top = item / wk_buckets_across(film) * WK_BUCKET_HEIGHT;
    return (bucket){left, top, wk_min(left + WK_BUCKET_WIDTH, film->width),
                    wk_min(top + WK_BUCKET_HEIGHT, film->height)};
}

WK_INLINE ray camera_ray(const wk_film *film, real x, real y)
{
    const wk_camera *camera = &film->world.camera;
    real3 aside = along3(times3(splat3(camera->right), x - (0.5f * (float)film->width + camera->shift[0])),
                         splat3(camera->down), y - (0.5f * (float)film->height + camera->shift[1]));
    if (camera->orthographic) {
        return (ray){plus3(splat3(camera->position), aside), splat3(camera->forward)};
    }
    return (ray){splat3(camera->position), unit3(plus3(splat3(camera->forward), aside))};
}

/* A pixel on an edge has a lattice of rays, with one in each of its rows and columns. */
WK_INLINE ray edge_ray(const wk_film *film, int pixel, integer number)
{
    const int row = pixel / film->width;
    return camera_ray(film, (float)(pixel % film->width) + (to_real(number) + 0.5f) / WK_EDGE_RAYS,
                      (float)row + (to_real(number * 7 % WK_EDGE_RAYS) + 0.5f) / WK_EDGE_RAYS);
}

/* Of the nearest within the picture. */
WK_INLINE integer pixel_numbers(const wk_film *film, integer x, integer y)
{
    return choose_integer(x < film->width, x, splat_integer(film->width - 1)) +
           film->width * choose_integer(y < film->height, y, splat_integer(film->height - 1));
}

WK_INLINE real distance_to_solid(const wk_film *film, integer x, integer y)
{
    return film->world.surface_count == 0
               ? splat(NO_HIT)
               : gather_pair(&film->hits[0]->distance,
                             pixel_numbers(film, x, y) * (int)(sizeof(wk_hit) / sizeof(float)))
                     .low;
}

/* -1 for none. */
#define solid_of(surface_id) (((surface_id) & ((1 << WK_SOLID_BITS) - 1)) - 1)

#endif
