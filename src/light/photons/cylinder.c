/* Bins the photons for Min's gather, in grids that reach as far as their light matters. */
#include "light/transport.h"

#define AIR_REACH 6 /* standard deviations of the new photons' positions; farther photons are left out */
#define SOLID_REACH 24

static bool bin_photons(wk_transport *light, wk_voxel_lists *lists, wk_buffer *memory, const wk_box *limit, int axis,
                        const wk_stored_photon *photons, int count)
{
    wk_box box = wk_empty_box();
    for (int index = 0; index < count; index++) {
        wk_include_ball(&box, photons[index].position, 0);
    }
    for (int side = 0; side < 3; side++) {
        box.low.v[side] = wk_clamp(box.low.v[side], limit->low.v[side], limit->high.v[side]);
        box.high.v[side] = wk_clamp(box.high.v[side], box.low.v[side], limit->high.v[side]);
    }
    const wick_scene *scene = light->scene;
    const double voxel = fmax((double)(float)scene->fire.voxel_size, wk_largest(wk_minus(box.high, box.low)) / 160);
    if (!wk_reserve(&light->machine->budget, memory,
                    wk_plan_lists(lists, &box, voxel, wk_photon_radius(scene), axis, count))) {
        return false;
    }
    wk_bin_photons(lists, memory->data, photons, count);
    return true;
}

bool wk_bin_for_cylinder(wk_transport *light)
{
    wk_photon_store *store = &light->photons;
    wk_stored_photon *volume = store->volume.data;
    wk_vector mean = {{0}};
    double variance = 0;
    int born = 0;
    for (; born < store->volume_count && volume[born].start < WK_SCATTERED; born++) {
        const wk_vector offset = wk_minus(wk_from_floats(volume[born].position), mean);
        mean = wk_along(mean, offset, 1.0 / (born + 1));
        variance += wk_dot(offset, offset) * born / (born + 1);
    }
    const double spread = sqrt(variance / wk_max(born, 1)) + wk_photon_radius(light->scene);
    /* A mean knows nothing of how few photons there are, so those in the air around fade as the light itself does. */
    for (int index = born; index < store->volume_count; index++) {
        const wk_vector offset = wk_minus(wk_from_floats(volume[index].position), mean);
        const double share = 1 / (1 + wk_dot(offset, offset) / (spread * spread));
        wk_to_floats(wk_times(wk_from_floats(volume[index].power),
                              share * (volume[index].start == WK_SCATTERED_BY_HAZE ? share : 1)),
                     volume[index].power);
    }
    wk_box limit = wk_empty_box();
    wk_include(&limit, mean, wk_times((wk_vector){{1, 1, 1}}, AIR_REACH * spread));
    for (int axis = 0; axis < 3; axis++) {
        if (!bin_photons(light, &store->in_air[axis], &store->lists[axis], &limit, axis, volume, store->volume_count)) {
            return false;
        }
    }
    wk_include(&limit, mean, wk_times((wk_vector){{1, 1, 1}}, SOLID_REACH * spread));
    return bin_photons(light, &store->on_solids, &store->lists[3], &limit, 2, store->stored.data, store->stored_count);
}
