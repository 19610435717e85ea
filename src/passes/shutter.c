/* What motion blur needs besides the rays: where each medium's gas goes, and the mean of the subframes. */
#define WK_ONE_LANE

#include "kernels/light.h"
#include "passes/crew.h"
#include "passes/render_jobs.h"

#define FAINTEST 1e-9f /* the mass of a voxel that holds anything at all */

typedef struct parcel_of_gas {
    real3 sweep; /* voxels, while the shutter is open */
    float mass;
} parcel_of_gas;

/* How much of a voxel is seen. */
static float mass_of(const wk_medium *medium, ptrdiff_t node)
{
    const float extinction = medium->channels[WK_EXTINCTION][node];
    const float emissivity = extinction + (medium->gas_glow + 1e-12f);
    const float kelvin = medium->channels[WK_KELVIN][node] / emissivity;
    const bool hot = kelvin > medium->glow_from_k + 1;
    float glow = 0;
    for (int channel = 0; channel < 3; channel++) {
        const int entry = (int)clamped(square_root(kelvin) * WK_GLOW_SPACING, 0, WK_GLOW_ENTRIES - 1);
        glow += (hot ? emissivity * medium->glow[channel][entry] : 0) +
                (medium->tint != 0 ? medium->channels[WK_TINT + channel][node] : 0);
    }
    return extinction + glow > 0 || hot ? clamped(extinction, 0, 1) + clamped(glow, 0, 1) + FAINTEST : 0;
}

/* Of the cube of a tile's voxels that starts at `first`. */
static parcel_of_gas weigh_cube(const wk_medium *medium, int brick, const int first[3])
{
    const wk_tile *tile = &medium->grid->tiles[medium->bricks[brick].slot];
    parcel_of_gas sum = {zero3(), 0};
    for (int index = 0; index < WK_SWEEP_SIDE * WK_SWEEP_SIDE * WK_SWEEP_SIDE; index++) {
        const int x = first[0] + index % WK_SWEEP_SIDE;
        const int y = first[1] + index / WK_SWEEP_SIDE % WK_SWEEP_SIDE;
        const int z = first[2] + index / (WK_SWEEP_SIDE * WK_SWEEP_SIDE);
        const float mass = mass_of(medium, (ptrdiff_t)brick * WK_BRICK_PITCH + wk_brick_node(x + 1, y + 1, z + 1));
        GLOBAL const float *speed = wk_channel(tile, WK_VELOCITY) + wk_voxel(x, y, z);
        sum.sweep = along3(sum.sweep, make3(speed[0], speed[WK_PITCH], speed[WK_PITCH + WK_PITCH]), mass);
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
    const real3 spot = times3(minus3(point, splat3(grid->low)), 1 / grid->side);
    const float amounts[WK_SWEPT_CHANNELS] = {sweep.x * mass, sweep.y * mass, sweep.z * mass, mass};
    float at[3] = {spot.x, spot.y, spot.z};
    EACH_AXIS (axis) {
        at[axis] = clamped(at[axis], 0, (float)grid->counts[axis] - 1.01f);
    }
    for (int corner = 0; corner < 8; corner++) {
        ptrdiff_t cell = slice;
        float weight = 1;
        for (int axis = 2; axis >= 0; axis--) {
            const float share = at[axis] - (float)(int)at[axis];
            cell = cell * grid->counts[axis] + (int)at[axis] + (corner >> axis & 1);
            weight *= (corner >> axis & 1) != 0 ? share : 1 - share;
        }
        for (int channel = 0; channel < WK_SWEPT_CHANNELS; channel++) {
            add_to(grid->cells + cell + (ptrdiff_t)channel * grid->slices * wk_sweep_cells(grid),
                   weight * amounts[channel]);
        }
    }
}

/* An item is a brick. Its gas goes on in straight lines, and leaves its velocity wherever it comes. */
WK_PASS(sweep_brick, wk_shot, shot)
{
    enum { ACROSS = WK_SIDE / WK_SWEEP_SIDE };
    const wk_medium *medium = &shot->medium;
    const wk_sweep_grid *grid = &medium->sweep;
    int place[3];
    wk_place_of_brick(medium, item + 1, place);
    EACH_SHARE (cube, 0, ACROSS * ACROSS * ACROSS) {
        const int first[3] = {cube % ACROSS * WK_SWEEP_SIDE, cube / ACROSS % ACROSS * WK_SWEEP_SIDE,
                              cube / (ACROSS * ACROSS) * WK_SWEEP_SIDE};
        const parcel_of_gas gas = weigh_cube(medium, item + 1, first);
        float centre[3];
        EACH_AXIS (axis) {
            centre[axis] = (float)(place[axis] * WK_SIDE + first[axis]) + 0.5f * (WK_SWEEP_SIDE + 1);
        }
        /* Half a cell apart at most, so that no part of the gas is left without a velocity. */
        const int each = 1 + (int)(2 * length3(gas.sweep) / (grid->side * (float)grid->slices));
        for (int step = 0; step < each * grid->slices && gas.mass > 0; step++) {
            const float time = ((float)step + 0.5f) / (float)(each * grid->slices) - 0.5f;
            deposit(grid, step / each, along3(splat3(centre), gas.sweep, time), gas.sweep, gas.mass / (float)each);
        }
    }
}

/* An item is a row. Where the last subframe has no depth, it takes the nearest of the others'. */
WK_PASS(add_subframe, wk_averaging, job)
{
    GLOBAL float *values = job->values + (ptrdiff_t)item * job->row;
    GLOBAL float *sums = job->sums + (ptrdiff_t)item * job->row;
    EACH_SHARE (index, 0, job->row) {
        const float value = values[index];
        const float sum = sums[index];
        if (job->count > 0) {
            values[index] = !job->is_depth ? (sum + value) / (float)job->count : value > 0 ? value : sum;
        } else {
            sums[index] = !job->is_depth || sum == 0 || value == 0 ? sum + value : minimum(sum, value);
        }
    }
}
