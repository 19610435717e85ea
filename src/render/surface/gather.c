/* Gathers the photons' light for each pixel. */
#include "render/renderer.h"

#define CACHES_AT_ONCE 1024 /* where each needs working space of its own */

#define SHAFT_MARGIN 1.25 /* the side of the shafts' grid, over that of the solids' box */

/* A cube about the solids, with its room to spare above them. False if shafts would not help. */
static bool place_shaft_grid(wk_world *world)
{
    wk_box box = wk_empty_box();
    for (int index = 0; index < world->surface_count; index++) {
        if (world->surfaces[index].shape.type != WK_PLANE) {
            wk_include_box(&box, wk_box_of(&world->surfaces[index].shape));
        }
    }
    const double side = SHAFT_MARGIN * wk_largest(wk_minus(box.high, box.low));
    if (!(side > 0) || world->surface_count > WK_MOST_SHAFT_SOLIDS) {
        return false;
    }
    wk_vector low = wk_along(wk_middle(&box), (wk_vector){{1, 1, 1}}, -side / 2);
    low.v[2] = box.low.v[2] - side / WK_SHAFT_SIDE;
    wk_to_floats(low, world->shaft_grid.low);
    world->shaft_grid.cell_size = (float)(side / WK_SHAFT_SIDE);
    return true;
}

/* They are kept for as long as the G-buffer is. */
static bool need_shafts(wk_renderer *renderer, int tiles, wk_gather_args *args)
{
    if (renderer->film.on_solids == NULL || !place_shaft_grid(&renderer->film.world)) {
        return true;
    }
    const size_t bytes = (size_t)tiles * sizeof(wk_shafts);
    if (!wk_reserve(&renderer->machine->budget, &renderer->shafts, bytes)) {
        return false;
    }
    args->shafts = renderer->shafts.data;
    if (!renderer->has_shafts) {
        wk_zero(renderer->machine, args->shafts, bytes);
        WK_RUN(renderer->machine, bound_screen_tiles, args, wk_batches(tiles));
        renderer->has_shafts = true;
    }
    return true;
}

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
    wk_gather_args args = {.film = film, .work = renderer->caches.data};
    if (!need_shafts(renderer, count, &args)) {
        return false;
    }
    for (; args.first < count; args.first += at_once) {
        WK_RUN(machine, gather_irradiance, &args, wk_min(count - args.first, at_once));
    }
    return true;
}
