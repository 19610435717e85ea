#include "model/slices.h"

#include <stdlib.h>
#include <string.h>

#define ARROW_SPACING 18 /* pixels */

typedef struct block {
    int32_t corner[2];
    int index;
} block;

/* The blocks that the plane cuts, sorted. */
typedef struct section {
    const wick_volume *volume;
    view_mode mode;
    slice plane;
    int axes[2], layer;
    block *blocks;
    size_t count;
    double still; /* the value in still air */
} section;

const char *export_for(view_mode mode)
{
    return mode == VELOCITY ? "export={grids: [temperature, vel], temperature_unit: 1}"
           : mode == FUEL   ? "export={grids: [temperature, fuel], temperature_unit: 1}"
           : mode == OXYGEN ? "export={grids: [temperature, oxygen], temperature_unit: 1}"
                            : "export={grids: [temperature], temperature_unit: 1}";
}

void color_in_legend(view_mode mode, double share, uint8_t color[3])
{
    static const double ramps[4][5][3] = {
        {{0, 0, 0}, {70, 15, 110}, {190, 50, 80}, {250, 145, 20}, {255, 250, 190}},
        {{0, 0, 0}, {25, 45, 110}, {25, 115, 140}, {70, 175, 110}, {230, 225, 60}},
        {{0, 0, 0}, {30, 80, 30}, {70, 150, 50}, {160, 210, 80}, {245, 255, 200}},
        {{255, 245, 225}, {255, 160, 90}, {170, 90, 130}, {50, 70, 150}, {10, 25, 60}}};
    const double place = fmin(fmax(share, 0), 0.9999) * (mode == TILES ? 2 : 4);
    const double(*stop)[3] = &ramps[mode == VELOCITY ? 1 : mode == FUEL ? 2 : mode == OXYGEN ? 3 : 0][(int)place];
    for (int channel = 0; channel < 3; channel++) {
        color[channel] = (uint8_t)(stop[0][channel] + (place - (int)place) * (stop[1][channel] - stop[0][channel]));
    }
}

static int compare_blocks(const void *first, const void *second)
{
    const int32_t *a = ((const block *)first)->corner;
    const int32_t *b = ((const block *)second)->corner;
    const int along = a[0] != b[0] ? 0 : 1;
    return a[along] < b[along] ? -1 : a[along] > b[along] ? 1 : 0;
}

/* Among the volume's, or -1. */
static ptrdiff_t voxel_at(const section *own, int u, int v)
{
    const block wanted = {{u & -WICK_BLOCK_SIDE, v & -WICK_BLOCK_SIDE}, 0};
    const block *found = bsearch(&wanted, own->blocks, own->count, sizeof wanted, compare_blocks);
    int at[3];
    at[own->axes[0]] = u - wanted.corner[0];
    at[own->axes[1]] = v - wanted.corner[1];
    at[own->plane.axis] = own->layer & (WICK_BLOCK_SIDE - 1);
    return found != NULL ? (ptrdiff_t)found->index * WICK_BLOCK_VOXELS +
                               (ptrdiff_t)(at[0] * WICK_BLOCK_SIDE + at[1]) * WICK_BLOCK_SIDE + at[2]
                         : -1;
}

static vector velocity_in(const section *own, ptrdiff_t voxel)
{
    const float *velocity = own->volume->grids[1].values + 3 * voxel;
    return (vector){{(double)velocity[0], (double)velocity[1], (double)velocity[2]}};
}

static double value_in(const section *own, ptrdiff_t voxel)
{
    if (voxel < 0 || own->volume->grids[0].values[voxel] == 0) {
        return own->still;
    }
    return own->mode == VELOCITY ? sqrt(dot(velocity_in(own, voxel), velocity_in(own, voxel)))
                                 : (double)own->volume->grids[own->volume->grid_count - 1].values[voxel];
}

/* Where a pixel's ray meets the plane: in the world, and in voxels along the plane. */
static bool locate(const section *own, const wick_shot *shot, const image *to, int x, int y, vector *hit, int cell[2])
{
    const vector normal = world_axis(own->plane.axis);
    bool met = meet_plane(ray_through(shot, (x + 0.5) / to->width, (y + 0.5) / to->height),
                          moved((vector){{0}}, own->plane.at, normal), normal, hit);
    for (int along = 0; along < 2 && met; along++) {
        const double voxels = floor(hit->v[own->axes[along]] / own->volume->voxel_size);
        met = fabs(voxels) < 2e9;
        cell[along] = met ? (int)voxels : 0;
    }
    return met;
}

static uint8_t *pixel_of(const image *to, int x, int y)
{
    return to->pixels + 4 * ((ptrdiff_t)y * to->width + x);
}

static void paint(const section *own, const wick_shot *shot, const image *to, const double range[2], ptrdiff_t *above)
{
    for (int y = 0; y < to->height; y++) {
        for (int x = 0; x < to->width; x++) {
            vector hit;
            int cell[2];
            const ptrdiff_t voxel = locate(own, shot, to, x, y, &hit, cell) ? voxel_at(own, cell[0], cell[1]) : -1;
            const ptrdiff_t tile = voxel < 0 ? -1 : voxel / WICK_BLOCK_VOXELS;
            color_in_legend(own->mode, (value_in(own, voxel) - range[0]) / (range[1] - range[0]), pixel_of(to, x, y));
            if (own->mode == TILES && x > 0 && y > 0 && (tile != above[x] || tile != above[x - 1])) {
                memcpy(pixel_of(to, x, y), (const uint8_t[]){110, 220, 255}, 3);
            }
            above[x] = tile;
            pixel_of(to, x, y)[3] = 255;
        }
    }
}

/* Each brightens toward its tip. */
static void draw_arrows(const section *own, const wick_shot *shot, const image *to, double fastest)
{
    for (int index = 0; index < (to->width / ARROW_SPACING) * (to->height / ARROW_SPACING); index++) {
        const int x = index % (to->width / ARROW_SPACING) * ARROW_SPACING + ARROW_SPACING / 2;
        const int y = index / (to->width / ARROW_SPACING) * ARROW_SPACING + ARROW_SPACING / 2;
        vector hit;
        int cell[2];
        const ptrdiff_t voxel = locate(own, shot, to, x, y, &hit, cell) ? voxel_at(own, cell[0], cell[1]) : -1;
        const double length = voxel >= 0 ? 1.5 * ARROW_SPACING * height_at(shot, hit) / to->height / fastest : 0;
        for (int step = 0; step <= 2 * ARROW_SPACING && voxel >= 0 && value_in(own, voxel) > fastest / 50; step++) {
            double place[2];
            project(shot, moved(hit, length * step / (2 * ARROW_SPACING), velocity_in(own, voxel)), place);
            if (place[0] >= 0 && place[0] < 1 && place[1] >= 0 && place[1] < 1) {
                memset(pixel_of(to, (int)(place[0] * to->width), (int)(place[1] * to->height)), 110 + 4 * step, 3);
            }
        }
    }
}

/* The top is rounded up, so that the colours do not flicker from frame to frame. */
static void find_range(const section *own, double range[2])
{
    double top = own->mode == TEMPERATURE || own->mode == TILES ? own->still + 50 : fmax(own->still, 1e-6);
    for (ptrdiff_t voxel = 0; voxel < (ptrdiff_t)own->volume->block_count * WICK_BLOCK_VOXELS; voxel++) {
        top = fmax(top, value_in(own, voxel));
    }
    const double decade = pow(10, floor(log10(top)));
    const double step = top > 3 * decade ? 2 * decade : decade / 2;
    range[0] = own->mode == OXYGEN ? 0 : own->still;
    range[1] = own->mode == OXYGEN ? fmax(own->still, 0.01) : ceil(top / step) * step;
}

bool draw_slice(const wick_volume *volume, view_mode mode, slice plane, double air_oxygen, const wick_shot *shot,
                const image *to, double range[2])
{
    section own = {volume,
                   mode,
                   plane,
                   {(plane.axis + 1) % 3, (plane.axis + 2) % 3},
                   (int)fmin(fmax(floor(plane.at / volume->voxel_size), -2e9), 2e9),
                   malloc((size_t)(volume->block_count + 1) * sizeof(block)),
                   0,
                   mode == OXYGEN                         ? air_oxygen
                   : mode == TEMPERATURE || mode == TILES ? volume->look.air_temperature
                                                          : 0};
    ptrdiff_t *above = calloc((size_t)to->width, sizeof *above);
    const bool drawn = own.blocks != NULL && above != NULL;
    for (int index = 0; index < volume->block_count && drawn; index++) {
        const int32_t *corner = volume->corners + 3 * (ptrdiff_t)index;
        if (corner[plane.axis] == (own.layer & -WICK_BLOCK_SIDE)) {
            own.blocks[own.count++] = (block){{corner[own.axes[0]], corner[own.axes[1]]}, index};
        }
    }
    if (drawn) {
        qsort(own.blocks, own.count, sizeof *own.blocks, compare_blocks);
        find_range(&own, range);
        paint(&own, shot, to, range, above);
    }
    if (drawn && mode == VELOCITY) {
        draw_arrows(&own, shot, to, range[1]);
    }
    free(own.blocks);
    free(above);
    return drawn;
}
