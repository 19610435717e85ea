/* Times the sliding stencil beside two searches that use none, as the grid grows. Prints a Markdown table. */
#include "light/photons/stencil.h"
#include "base/platform.h"
#include "base/random.h"

#include <stdio.h>
#include <stdlib.h>

#define PHOTONS 200000
#define RADIUS 2 /* voxels */

typedef struct search {
    wk_cylinder cylinder;
    long found;
} search;

static float draw(uint32_t *state)
{
    *state = wk_hash(*state, 1);
    return (float)(*state / 2147483647.5 - 1);
}

static void count_inside(void *context, const wk_stored_photon *begin, const wk_stored_photon *end)
{
    search *own = context;
    for (const wk_stored_photon *photon = begin; photon < end; photon++) {
        float along = 0;
        float square = 0;
        own->found += wk_in_cylinder(&own->cylinder, photon->position, &along, &square) ? 1 : 0;
    }
}

static void by_stencil(const wk_voxel_lists lists[3], search *own)
{
    wk_slide_stencil(&lists[wk_dominant_axis(own->cylinder.direction)], &own->cylinder, count_inside, own);
}

static void by_every_voxel(const wk_voxel_lists lists[3], search *own)
{
    const wk_voxel_lists *grid = &lists[2];
    const int32_t *starts = grid->starts;
    wk_cylinder wider = own->cylinder;
    wider.radius += 0.87f * (float)grid->voxel;
    for (int z = 0; z < grid->counts[2]; z++) {
        for (int y = 0; y < grid->counts[1]; y++) {
            for (int x = 0; x < grid->counts[0]; x++, starts++) {
                float centre[3];
                float along = 0;
                float square = 0;
                wk_to_floats(wk_times((wk_vector){{x + 0.5, y + 0.5, z + 0.5}}, grid->voxel), centre);
                if (wk_in_cylinder(&wider, centre, &along, &square)) {
                    count_inside(own, grid->photons + starts[0], grid->photons + starts[1]);
                }
            }
        }
    }
}

static void by_every_photon(const wk_voxel_lists lists[3], search *own)
{
    count_inside(own, lists->photons, lists->photons + PHOTONS);
}

/* Microseconds for each ray, which comes from outside the unit cube and passes near its middle. */
static double time_rays(void (*method)(const wk_voxel_lists *, search *), const wk_voxel_lists lists[3], int rays,
                        long *found)
{
    uint32_t state = 7;
    search own = {.cylinder = {.length = 4, .radius = RADIUS * (float)lists->voxel}};
    const double start = wk_seconds();
    for (int ray = 0; ray < rays; ray++) {
        wk_vector way;
        for (int axis = 0; axis < 3; axis++) {
            way.v[axis] = (double)draw(&state);
        }
        wk_to_floats(wk_unit(way, (wk_vector){{0, 0, 1}}), own.cylinder.direction);
        for (int axis = 0; axis < 3; axis++) {
            own.cylinder.origin[axis] = 0.5f + 0.2f * draw(&state) - 2 * own.cylinder.direction[axis];
        }
        method(lists, &own);
    }
    *found = own.found;
    return 1e6 * (wk_seconds() - start) / rays;
}

static bool compare_at(int side, const wk_stored_photon *photons)
{
    const wk_box cube = {{{0, 0, 0}}, {{0.99999, 0.99999, 0.99999}}};
    wk_voxel_lists lists[3];
    size_t bytes = 0;
    for (int axis = 0; axis < 3; axis++) {
        bytes = wk_plan_lists(&lists[axis], &cube, 1.0 / side, 0, axis, PHOTONS);
    }
    char *memory = malloc(3 * bytes);
    if (memory == NULL) {
        return false;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        wk_bin_photons(&lists[axis], memory + axis * bytes, photons, PHOTONS);
    }
    long found[3];
    const double seconds[3] = {time_rays(by_stencil, lists, 200, &found[0]),
                               time_rays(by_every_voxel, lists, 200, &found[1]),
                               time_rays(by_every_photon, lists, 200, &found[2])};
    printf("| %d³ | %.1f | %.0f | %.0f | %s |\n", side, seconds[0], seconds[1], seconds[2],
           found[0] == found[1] && found[0] == found[2] ? "yes" : "no");
    free(memory);
    return true;
}

int main(void)
{
    static wk_stored_photon photons[PHOTONS];
    uint32_t state = 1;
    for (int index = 0; index < 3 * PHOTONS; index++) {
        photons[index / 3].position[index % 3] = 0.5f + 0.499f * draw(&state);
    }
    printf("| Grid | Stencil, µs a ray | Every voxel | Every photon | Same photons |\n|---|---|---|---|---|\n");
    for (int side = 25; side <= 200; side *= 2) {
        if (!compare_at(side, photons)) {
            return 1;
        }
    }
    return 0;
}
