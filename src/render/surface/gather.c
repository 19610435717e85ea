/* Gathers the photons' light for each pixel. */
#include "render/renderer.h"

#define SQUARES_AT_ONCE 1024 /* where each needs working space of its own */

bool wk_gather_photons(wk_renderer *renderer)
{
    const wk_photon_settings *settings = &renderer->scene->render.photons;
    const wk_photon_store *store = &renderer->light.photons;
    wk_machine *machine = renderer->machine;
    wk_shot *shot = &renderer->shot;
    const size_t bytes = (size_t)shot->width * (size_t)shot->height * sizeof(wk_irradiance);
    const int from_fire = shot->stage.clusters[WK_FROM_FIRE].count;
    const bool wanted[2] = {shot->stage.surface_count > 0 &&
                                (shot->stage.cylinder || from_fire + shot->stage.clusters[WK_FROM_LAMPS].count > 0),
                            shot->stage.cylinder || (shot->stage.haze > 0 && from_fire > 0)};
    for (int which = 0; which < 2; which++) {
        if (wanted[which] && !wk_reserve(&machine->budget, &renderer->irradiances[which], bytes)) {
            return false;
        }
    }
    shot->on_solids = wanted[0] ? renderer->irradiances[0].data : NULL;
    shot->in_haze = wanted[1] ? renderer->irradiances[1].data : NULL;
    if (shot->stage.cylinder) {
        const wk_cylinder_args args = {shot,
                                       {store->in_air, &store->on_solids},
                                       (float)wk_photon_radius(renderer->scene),
                                       (float)renderer->scene->fire.voxel_size / 2,
                                       (float)settings->k1,
                                       (float)settings->k2};
        wk_note_host_work(machine, WICK_CYLINDER_GATHER);
        wk_run(machine, machine->table->tasks[WK_KERNEL_gather_cylinders], &args, shot->height);
        for (int which = 0; which < 2; which++) {
            wk_send(machine, renderer->irradiances[which].data, wanted[which] ? bytes : 0);
        }
        shot->stage.medium.brick_count = 0;
        return true;
    }
    const int count = wanted[0] || wanted[1] ? wk_squares(shot->width) * wk_squares(shot->height) : 0;
    const int at_once = machine->backend->has_scratch ? count : wk_min(count, SQUARES_AT_ONCE);
    if (count > 0 && !machine->backend->has_scratch &&
        !wk_reserve(&machine->budget, &renderer->squares, (size_t)at_once * sizeof(wk_square_work))) {
        return false;
    }
    for (wk_gather_args args = {shot, 0, renderer->squares.data}; args.first < count; args.first += at_once) {
        WK_RUN(machine, gather_square, &args, wk_min(count - args.first, at_once));
    }
    return true;
}
