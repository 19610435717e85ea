/* Gathers the photons' light for each pixel. */
#include "render/renderer.h"

#define CACHES_AT_ONCE 1024 /* where each needs working space of its own */

bool wk_gather_photons(wk_renderer *renderer)
{
    const wk_photon_settings *settings = &renderer->scene->render.photons;
    wk_photon_store *store = &renderer->light.photons;
    wk_buffer *const irradiances[2] = {&store->live, &store->next_live};
    wk_machine *machine = renderer->machine;
    wk_film *film = &renderer->film;
    const size_t bytes = ((size_t)film->width * (size_t)film->height + 1) * sizeof(wk_irradiance);
    const int from_fire = film->world.clusters[WK_FROM_FIRE].count;
    const bool wanted[2] = {film->world.surface_count > 0 &&
                                (film->world.cylinder || from_fire + film->world.clusters[WK_FROM_LAMPS].count > 0 ||
                                 film->world.lamp_count > film->world.sharp_count),
                            film->world.cylinder || (film->world.haze > 0 && from_fire > 0)};
    for (int which = 0; which < 2; which++) {
        if (wanted[which] && !wk_reserve(&machine->budget, irradiances[which], bytes)) {
            return false;
        }
    }
    film->on_solids = wanted[0] ? irradiances[0]->data : NULL;
    film->in_haze = wanted[1] ? irradiances[1]->data : NULL;
    if (film->world.cylinder) {
        const wk_cylinder_args args = {film,
                                       {store->in_air, &store->on_solids},
                                       (float)wk_photon_radius(renderer->scene),
                                       (float)renderer->scene->fire.voxel_size / 2,
                                       (float)settings->k1,
                                       (float)settings->k2};
        wk_note_host_work(machine, WICK_CYLINDER_GATHER);
        wk_run(machine, machine->table->tasks[WK_KERNEL_gather_cylinders], &args, film->height);
        for (int which = 0; which < 2; which++) {
            wk_send(machine, irradiances[which]->data, wanted[which] ? bytes : 0);
        }
        film->world.medium.brick_count = 0;
        return true;
    }
    const int count = wanted[0] || wanted[1] ? wk_cache_tiles(film->width) * wk_cache_tiles(film->height) : 0;
    const int at_once = machine->backend->has_scratch ? count : wk_min(count, CACHES_AT_ONCE);
    if (count > 0 && !machine->backend->has_scratch &&
        !wk_reserve(&machine->budget, &renderer->caches, (size_t)at_once * sizeof(wk_irradiance_cache))) {
        return false;
    }
    for (wk_gather_args args = {film, 0, renderer->caches.data}; args.first < count; args.first += at_once) {
        WK_RUN(machine, gather_irradiance, &args, wk_min(count - args.first, at_once));
    }
    return true;
}
