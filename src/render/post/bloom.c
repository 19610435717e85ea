/* A lens's halo: the mean of the picture blurred at several widths, each twice the last. */
#include "render/renderer.h"

#define LEVELS 6
#define FINEST_ROWS 270 /* the halo has about this many, so it looks the same at any picture size */

static int shrink_of(const wk_film *film)
{
    return wk_max((film->height + FINEST_ROWS / 2) / FINEST_ROWS, 1);
}

static wk_halo_level level_of(const wk_film *film, int level)
{
    int shrink = shrink_of(film) << level;
    return (wk_halo_level){NULL, (film->width + shrink - 1) / shrink, (film->height + shrink - 1) / shrink};
}

static size_t floats_in(wk_halo_level level)
{
    return 3 * (size_t)level.width * (size_t)level.height;
}

size_t wk_halo_bytes(const wk_film *film)
{
    size_t floats = 0;
    for (int level = 0; level < LEVELS; level++) {
        floats += floats_in(level_of(film, level));
    }
    return floats * sizeof(float);
}

void wk_make_halo(const wk_machine *machine, wk_film *film, float *memory)
{
    const int shrink = shrink_of(film);
    wk_halo_level levels[LEVELS];
    for (int level = 0; level < LEVELS; level++) {
        levels[level] = level_of(film, level);
        levels[level].rgb = memory;
        memory += floats_in(levels[level]);
    }
    wk_bloom_args args = {
        {film->linear, film->width, film->height}, levels[0], shrink, 1.0f / (float)(shrink * shrink * LEVELS)};
    WK_RUN(machine, shrink_picture, &args, args.to.height);
    for (int level = 1; level < LEVELS; level++) {
        args = (wk_bloom_args){.from = levels[level - 1], .to = levels[level]};
        WK_RUN(machine, downsample_bloom, &args, args.to.height);
    }
    for (int level = LEVELS - 1; level > 0; level--) {
        args = (wk_bloom_args){.from = levels[level], .to = levels[level - 1]};
        WK_RUN(machine, upsample_bloom, &args, args.to.height);
    }
    film->halo = levels[0];
    film->halo_shrink = shrink;
}
