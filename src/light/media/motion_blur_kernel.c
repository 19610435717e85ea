/* Where each medium's gas goes while the shutter is open. */
#define WK_ONE_LANE

#include "light/rays.h"

#define DENSEST 4.0f
#define FAINTEST 1e-9f /* the mass of a voxel that holds anything at all */

typedef struct parcel {
    real3 sweep; /* voxels, while the shutter is open */
    float mass;
} parcel;

/* How much of a voxel is seen. */
static float mass_of(const wk_medium *medium, int brick, int at)
{
    const ptrdiff_t node = (ptrdiff_t)brick * WK_BRICK_PITCH + at;
    const float extinction = medium->channels[WK_EXTINCTION][node];
    const float emissivity = glow_weight(medium, extinction);
    const float kelvin = medium->channels[WK_KELVIN][node] / emissivity;
    const bool hot = kelvin > medium->glow_from_k + 1;
    float glow = 0;
    for (int channel = 0; channel < 3; channel++) {
        const int entry = (int)clamped(square_root(kelvin) * WK_GLOW_SPACING, 0, WK_GLOW_ENTRIES - 1);
        glow += (hot ? emissivity * medium->glow[channel][entry] : 0) +
                (medium->bricks[brick].tinted ? medium->channels[WK_TINT + channel][node] : 0);
    }
    return extinction + glow > 0 || hot ? clamped(extinction, 0, 1) + clamped(glow, 0, 1) + FAINTEST : 0;
}

/* Of the cube of a tile's voxels that starts at `first`. */
static parcel weigh_cube(const wk_medium *medium, int brick, const int first[3])
{
    const wk_tile *tile = wk_tile_at(medium->grid, medium->bricks[brick].slot);
    const wk_parent_tile parent = wk_parent_of(medium->flow.grid, medium->refinement, tile);
    parcel sum = {zero3(), 0};
    for (int index = 0; index < WK_SWEEP_SIDE * WK_SWEEP_SIDE * WK_SWEEP_SIDE; index++) {
        const int x = first[0] + index % WK_SWEEP_SIDE;
        const int y = first[1] + index / WK_SWEEP_SIDE % WK_SWEEP_SIDE;
        const int z = first[2] + index / (WK_SWEEP_SIDE * WK_SWEEP_SIDE);
        const float mass = mass_of(medium, brick, wk_brick_node(x + 1, y + 1, z + 1));
        GLOBAL const float *speed = wk_channel(parent.tile, WK_VELOCITY) + wk_parent_voxel(&parent, wk_voxel(x, y, z));
        sum.sweep = along3(sum.sweep, make3(speed[0], speed[WK_VOXELS], speed[WK_VOXELS + WK_VOXELS]), mass);
        sum.mass += mass;
    }
    const real3 sweep = times3(sum.sweep, medium->sweep.per_speed / at_least(sum.mass, 1e-30f));
    const real3 most = times3(splat3(medium->sweep.reach), 2);
    sum.sweep =
        make3(clamped(sweep.x, -most.x, most.x), clamped(sweep.y, -most.y, most.y), clamped(sweep.z, -most.z, most.z));
    return sum;
}

/* Cloud-in-cell. */
static void deposit(const wk_sweep_grid *grid, int slice, real3 point, real3 sweep, float mass)
{
    const real3 scaled = times3(minus3(point, splat3(grid->low)), 1 / grid->side);
    const float amounts[WK_SWEPT_DENSITY] = {sweep.x * mass, sweep.y * mass, sweep.z * mass, mass};
    float at[3] = {scaled.x, scaled.y, scaled.z};
    EACH_AXIS (axis) {
        at[axis] = clamped(at[axis], 0, (float)grid->counts[axis] - 1.01f);
    }
    for (int corner = 0; corner < 8; corner++) {
        ptrdiff_t cell = slice;
        float weight = 1;
        for (int axis = 2; axis >= 0; axis--) {
            const float share = fraction(at[axis]);
            cell = cell * grid->counts[axis] + (int)at[axis] + (corner >> axis & 1);
            weight *= (corner >> axis & 1) != 0 ? share : 1 - share;
        }
        for (int channel = 0; channel < WK_SWEPT_DENSITY; channel++) {
            atomic_add_to(grid->cells + cell + (ptrdiff_t)channel * grid->slices * wk_sweep_cells(grid),
                          weight * amounts[channel]);
        }
    }
}

/* An item is a brick. Its gas goes on in straight lines, and leaves its velocity wherever it comes. */
WK_KERNEL(sweep_brick, wk_world, world)
{
    enum { ACROSS = WK_SIDE / WK_SWEEP_SIDE };
    const wk_medium *medium = &world->medium;
    const wk_sweep_grid *grid = &medium->sweep;
    int tile[3];
    wk_brick_coordinates(medium, item + 1, tile);
    EACH_STRIDED (cube, 0, ACROSS * ACROSS * ACROSS) {
        const int first[3] = {cube % ACROSS * WK_SWEEP_SIDE, cube / ACROSS % ACROSS * WK_SWEEP_SIDE,
                              cube / (ACROSS * ACROSS) * WK_SWEEP_SIDE};
        const parcel gas = weigh_cube(medium, item + 1, first);
        float centre[3];
        EACH_AXIS (axis) {
            centre[axis] = (float)(tile[axis] * WK_SIDE + first[axis]) + 0.5f * (WK_SWEEP_SIDE + 1);
        }
        /* Half a cell apart at most, so that no part of the gas is left without a velocity. */
        const int each = 1 + (int)(2 * length3(gas.sweep) / (grid->side * (float)grid->slices));
        for (int step = 0; step < each * grid->slices && gas.mass > 0; step++) {
            const float time = ((float)step + 0.5f) / (float)(each * grid->slices) - 0.5f;
            deposit(grid, step / each, along3(splat3(centre), gas.sweep, time), gas.sweep, gas.mass / (float)each);
        }
    }
}

static real3 sweep_at(GLOBAL const float *node, ptrdiff_t pitch)
{
    return times3(make3(node[0], node[pitch], node[2 * pitch]), 1 / at_least(node[WK_SWEPT_MASS * pitch], 1e-30f));
}

/* The slope of the sweep as rays interpolate it: the mean of those halfway to the two neighbours, `apart` floats away.
 */
static real3 slope_at(GLOBAL const float *node, ptrdiff_t pitch, ptrdiff_t apart)
{
    real3 sum = zero3();
    for (int side = -1; side <= 1; side += 2) {
        GLOBAL const float *other = node + side * apart;
        const float share = other[WK_SWEPT_MASS * pitch] / (other[WK_SWEPT_MASS * pitch] + node[WK_SWEPT_MASS * pitch]);
        sum = along3(sum, minus3(sweep_at(other, pitch), sweep_at(node, pitch)), (float)side * 2 * share * (1 - share));
    }
    return sum;
}

/* Gas that spreads out must grow thinner, by the Jacobian of the step back. An item is a plane of a slice. */
WK_KERNEL(find_swept_density, wk_world, world)
{
    const wk_sweep_grid *grid = &world->medium.sweep;
    const int plane = grid->counts[0] * grid->counts[1];
    const int slice = item / grid->counts[2];
    const ptrdiff_t pitch = (ptrdiff_t)grid->slices * wk_sweep_cells(grid);
    const float back = (0.5f - ((float)slice + 0.5f) / (float)grid->slices) / grid->side;
    EACH_STRIDED (index, 0, plane) {
        GLOBAL float *node = grid->cells + (ptrdiff_t)item * plane + index;
        const int at[3] = {index % grid->counts[0], index / grid->counts[0], item % grid->counts[2]};
        bool inner = node[WK_SWEPT_MASS * pitch] > 0;
        EACH_AXIS (axis) {
            inner &= at[axis] > 0 && at[axis] < grid->counts[axis] - 1;
        }
        float jacobian = 1;
        if (inner) {
            jacobian = dot3(along3(make3(1, 0, 0), slope_at(node, pitch, 1), back),
                            cross3(along3(make3(0, 1, 0), slope_at(node, pitch, grid->counts[0]), back),
                                   along3(make3(0, 0, 1), slope_at(node, pitch, plane), back)));
        }
        node[WK_SWEPT_DENSITY * pitch] = node[WK_SWEPT_MASS * pitch] * clamped(jacobian, 0, DENSEST);
    }
}
