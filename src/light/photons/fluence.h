/* Reads the photons' light in the smoke. A cell that a solid may touch holds none, and a point near a solid is first
 * moved out to where no cell behind that solid can reach it. */
#ifndef WK_LIGHT_PHOTONS_FLUENCE_H
#define WK_LIGHT_PHOTONS_FLUENCE_H

#include "light/media/rays.h"
#include "light/photons/sampling.h"
#include "light/solids/walls.h"

WK_INLINE void read_cells(const wk_fluence *fluence, real3 at, int lane, quad sums[2])
{
    const float point[3] = {LANE(at.x, lane), LANE(at.y, lane), LANE(at.z, lane)};
    ptrdiff_t first = 0;
    ptrdiff_t pitches[3];
    float shares[3];
    for (ptrdiff_t axis = 0, pitch = 1; axis < 3; pitch *= fluence->counts[axis++]) {
        first += (int)point[axis] * pitch;
        pitches[axis] = pitch;
        shares[axis] = point[axis] - (float)(int)point[axis];
    }
    UNROLLED
    for (int corner = 0; corner < 8; corner++) {
        const wk_fluence_cell *cell = fluence->cells + first;
        float weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            cell += (corner >> axis & 1) * pitches[axis];
            weight *= (corner >> axis & 1) != 0 ? shares[axis] : 1 - shares[axis];
        }
        sums[0] += ((GLOBAL const quad *)cell)[0] * weight;
        sums[1] += ((GLOBAL const quad *)cell)[1] * weight;
    }
}

/* What a unit of scattering sends toward the camera. The light is taken as a Henyey-Greenstein lobe about its flux,
 * and two such lobes convolve into one whose mean cosine is the product of theirs. */
static inline real3 from_photons(const wk_world *world, real3 point, integer active)
{
    const wk_fluence *fluence = &world->fluence;
    const ray from = {.origin = point};
    const real3 voxel = into_medium(&world->medium, &from).origin;
    const float per_side = 1.0f / (float)fluence->side;
    const real3 at = make3(clamped((voxel.x - 0.5f) * per_side - 0.5f, 0.0f, (float)fluence->counts[0] - 1.001f),
                           clamped((voxel.y - 0.5f) * per_side - 0.5f, 0.0f, (float)fluence->counts[1] - 1.001f),
                           clamped((voxel.z - 0.5f) * per_side - 0.5f, 0.0f, (float)fluence->counts[2] - 1.001f));
    real3 light = zero3();
    real3 flux = zero3();
    real known = splat(0.0f);
    for (unsigned left = lane_bits(active); left != 0; left &= left - 1) {
        const int lane = first_lane(left);
        quad sums[2] = {{0, 0, 0, 0}, {0, 0, 0, 0}};
        read_cells(fluence, at, lane, sums);
        set_lane(&light, lane, sums[0]);
        set_lane(&flux, lane, sums[1]);
        LANE(known, lane) = sums[0][3];
    }
    const real directed = at_most(length3(flux) / at_least(sum3(light), 1e-30f), 1.0f);
    const real ahead = -dot3(sight_line(&world->camera, point), unit3(flux));
    return times3(light, henyey_greenstein_of(ahead, directed * world->medium.anisotropy) / at_least(known, 1e-6f));
}

static inline real3 from_photons_by_walls(const wk_world *world, real3 point, integer active)
{
    const float voxel = world->medium.voxel_size;
    const float wanted = 1.05f * WK_CELL_REACH * (float)world->fluence.side * voxel;
    const real gap = wall_distance(world, point, wanted);
    active &= gap > 0.499f * voxel;
    if (any_lane(active & (gap < wanted))) {
        real3 slope = zero3();
        for (int corner = 0; corner < 4; corner++) {
            const real3 direction = tetrahedron(corner);
            slope = along3(slope, direction,
                           wall_distance(world, along3(point, direction, splat(0.2f * voxel)), wanted + voxel));
        }
        point = along3(point, unit3(slope), wanted - gap);
    }
    return from_photons(world, point, active);
}

#endif
