/* Pictures of the simulation's own state: maximum intensity projections of temperature or speed, and the tiles. */
#include "view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ARROW_SPACING 4 /* voxels */

typedef struct canvas {
    const image *to;
    const viewpoint *from;
    double axes[3][3];
    double distance, voxel_size;
} canvas;

static double length_of(const double vector[3])
{
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

double find_axes(const viewpoint *from, double axes[3][3])
{
    const double forward[3] = {from->look_at[0] - from->position[0], from->look_at[1] - from->position[1],
                               from->look_at[2] - from->position[2]};
    const double heading = atan2(forward[1], forward[0]);
    const double pitch = atan2(forward[2], hypot(forward[0], forward[1]));
    const double found[3][3] = {{sin(heading), -cos(heading), 0},
                                {-sin(pitch) * cos(heading), -sin(pitch) * sin(heading), cos(pitch)},
                                {cos(pitch) * cos(heading), cos(pitch) * sin(heading), sin(pitch)}};
    memcpy(axes, found, sizeof found);
    return length_of(forward);
}

/* Of a point in voxels. Gives the pixels in a voxel there, or 0 if it is too near or behind. */
static double project(const canvas *own, const double point[3], double pixel[2])
{
    double seen[3] = {0, 0, 0};
    for (int axis = 0; axis < 9; axis++) {
        seen[axis / 3] +=
            own->axes[axis / 3][axis % 3] * (point[axis % 3] * own->voxel_size - own->from->position[axis % 3]);
    }
    const double perspective = own->from->orthographic ? 1 : seen[2] > own->distance / 16 ? own->distance / seen[2] : 0;
    const double scale = own->to->height / own->from->height * perspective;
    pixel[0] = own->to->width / 2.0 + seen[0] * scale;
    pixel[1] = own->to->height / 2.0 - seen[1] * scale;
    return scale * own->voxel_size;
}

static void draw_line(const canvas *own, const double from[3], const double to[3], const uint8_t color[3])
{
    double ends[2][2];
    if (project(own, from, ends[0]) * project(own, to, ends[1]) == 0) {
        return;
    }
    const int steps = (int)fmin(hypot(ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]) + 1, 4096);
    for (int step = 0; step <= steps; step++) {
        const double x = ends[0][0] + (ends[1][0] - ends[0][0]) * step / steps;
        const double y = ends[0][1] + (ends[1][1] - ends[0][1]) * step / steps;
        if (x >= 0 && y >= 0 && x < own->to->width && y < own->to->height) {
            uint8_t *pixel = own->to->pixels + 4 * ((size_t)y * (size_t)own->to->width + (size_t)x);
            for (int channel = 0; channel < 3; channel++) {
                pixel[channel] = (uint8_t)((3 * pixel[channel] + color[channel]) / 4);
            }
        }
    }
}

static void find_centre(const wick_volume *volume, size_t voxel, double centre[3])
{
    const int32_t *corner = volume->corners + 3 * (voxel / WICK_BLOCK_VOXELS);
    for (int axis = 2; axis >= 0; axis--, voxel /= WICK_BLOCK_SIDE) {
        centre[axis] = corner[axis] + (double)(voxel % WICK_BLOCK_SIDE) + 0.5;
    }
}

static double amount_at(const wick_volume *volume, view_mode kind, size_t voxel)
{
    const float *velocity = volume->grids[1].values + 3 * voxel;
    return kind == VELOCITY ? length_of((const double[]){(double)velocity[0], (double)velocity[1], (double)velocity[2]})
                            : (double)volume->grids[0].values[voxel] - volume->look.air_temperature;
}

static void splat(const canvas *own, const double centre[3], float amount, float *maxima)
{
    double at[2];
    const double half = 0.6 * project(own, centre, at);
    const int ends[2][2] = {
        {(int)fmin(fmax(at[0] - half, 0), own->to->width), (int)fmax(fmin(at[0] + half + 1, own->to->width), 0)},
        {(int)fmin(fmax(at[1] - half, 0), own->to->height), (int)fmax(fmin(at[1] + half + 1, own->to->height), 0)}};
    for (int y = ends[1][0]; y < ends[1][1] && half > 0; y++) {
        float *row = maxima + (ptrdiff_t)y * own->to->width;
        for (int x = ends[0][0]; x < ends[0][1]; x++) {
            row[x] = amount > row[x] ? amount : row[x];
        }
    }
}

static void apply_color_map(const image *to, const float *maxima, double top, view_mode kind)
{
    static const double ramps[2][5][3] = {{{0, 0, 0}, {70, 15, 110}, {190, 50, 80}, {250, 145, 20}, {255, 250, 190}},
                                          {{0, 0, 0}, {25, 45, 110}, {25, 115, 140}, {70, 175, 110}, {230, 225, 60}}};
    for (size_t pixel = 0; pixel < (size_t)to->width * (size_t)to->height; pixel++) {
        const double place = fmin((double)maxima[pixel] / top, 0.9999) * (kind == TILES ? 2 : 4);
        const double(*stop)[3] = &ramps[kind == VELOCITY ? 1 : 0][(int)place];
        for (int channel = 0; channel < 3; channel++) {
            to->pixels[4 * pixel + (size_t)channel] =
                (uint8_t)(stop[0][channel] + (place - (int)place) * (stop[1][channel] - stop[0][channel]));
        }
        to->pixels[4 * pixel + 3] = 255;
    }
}

static void draw_tile(const canvas *own, const int32_t *corner)
{
    for (int edge = 0; edge < 12; edge++) {
        double from[3] = {corner[0], corner[1], corner[2]};
        from[(edge + 1) % 3] += (edge / 3 & 1) * WICK_BLOCK_SIDE;
        from[(edge + 2) % 3] += (edge / 3 >> 1) * WICK_BLOCK_SIDE;
        double to[3] = {from[0], from[1], from[2]};
        to[edge % 3] += WICK_BLOCK_SIDE;
        draw_line(own, from, to, (const uint8_t[]){110, 220, 255});
    }
}

static void draw_vector(const canvas *own, const wick_volume *volume, size_t voxel, double top)
{
    double from[3];
    double to[3];
    bool on_lattice = true;
    find_centre(volume, voxel, from);
    for (int axis = 0; axis < 3; axis++) {
        on_lattice &= (int)floor(from[axis]) % ARROW_SPACING == 0;
        to[axis] = from[axis] + 1.5 * ARROW_SPACING * (double)volume->grids[1].values[3 * voxel + (size_t)axis] / top;
    }
    for (int pass = 0; pass < 3 && on_lattice; pass++) {
        draw_line(own, from, to, (const uint8_t[]){255, 255, 255});
    }
}

bool draw_field_view(const wick_volume *volume, view_mode kind, const viewpoint *from, const image *to, char *legend,
                     size_t room)
{
    float *maxima = calloc((size_t)to->width * (size_t)to->height, sizeof *maxima);
    if (maxima == NULL) {
        return false;
    }
    canvas own = {to, from, .voxel_size = volume->voxel_size};
    own.distance = find_axes(from, own.axes);
    const size_t voxels = (size_t)volume->block_count * WICK_BLOCK_VOXELS;
    double top = 1e-6;
    for (size_t voxel = 0; voxel < voxels; voxel++) {
        const double amount = amount_at(volume, kind, voxel);
        if (amount > 0) {
            double centre[3];
            find_centre(volume, voxel, centre);
            splat(&own, centre, (float)amount, maxima);
            top = fmax(top, amount);
        }
    }
    apply_color_map(to, maxima, top, kind);
    free(maxima);
    for (size_t voxel = 0; voxel < voxels && kind == VELOCITY; voxel++) {
        if (amount_at(volume, kind, voxel) > 0) {
            draw_vector(&own, volume, voxel, top);
        }
    }
    for (int block = 0; block < volume->block_count && kind == TILES; block++) {
        draw_tile(&own, volume->corners + 3 * (ptrdiff_t)block);
    }
    if (kind == TILES) {
        snprintf(legend, room, "%d tiles of %.3g m", volume->block_count, WICK_BLOCK_SIDE * volume->voxel_size);
    } else {
        snprintf(legend, room, kind == VELOCITY ? "brightest: %.2f m/s" : "brightest: %.0f K",
                 kind == VELOCITY ? top : top + volume->look.air_temperature);
    }
    return true;
}
