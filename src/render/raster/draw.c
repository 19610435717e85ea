/* The order of drawing particles: all systems' primitives sorted together, binned by screen tile, and composited over
 * the picture. */
#include "render/raster/rasterizer.h"

static const wk_rasterizer *rasterizer_of(const wk_renderer *renderer)
{
    return renderer->machine->backend->kind == WK_CPU ? &wk_cpu_rasterizer : &wk_device_rasterizer;
}

/* Whether anything but a solid can hide what is behind it. */
static bool has_occluders(const wk_renderer *renderer, const wk_particles *particles)
{
    bool found = renderer->film.world.medium.brick_count > 0;
    for (int index = 0; index < renderer->scene->particles.count; index++) {
        found |= wk_system_at(renderer->scene, index)->draw.blend == WK_ALPHA &&
                 particles->system_states[index].storage.count > 0;
    }
    return found;
}

static bool draws_as_points(const wk_renderer *renderer, const wk_system *system, bool occluded)
{
    return system->draw.style == WK_POINT_STYLE && !system->draw.lit && renderer->light.shutter == 0 && !occluded &&
           renderer->film.layers[WK_MOTION_LAYER] == NULL && renderer->film.world.camera.aperture == 0 &&
           !renderer->makes_deep;
}

static bool add_primitives(wk_renderer *renderer, const wk_particles *particles, int system, wk_primitive *primitives)
{
    const wk_draw_list *draw_list = &renderer->light.draw_list;
    if (!wk_fill_draw_list(&renderer->light.draw_list, particles, system, renderer->light.origin) ||
        (wk_is_puff(&draw_list->system->draw) && !wk_make_puffs(renderer->machine, &renderer->puffs))) {
        return false;
    }
    const bool lit = draw_list->system->draw.lit;
    if (lit && !wk_reserve(&renderer->machine->budget, &renderer->received,
                           (size_t)draw_list->count * sizeof(wk_incident_light))) {
        return false;
    }
    const double time = particles->time_step.to;
    const wk_setup_args setup = {.film = &renderer->film,
                                 .system = draw_list->system,
                                 .index = draw_list->index,
                                 .count = draw_list->count,
                                 .particles = draw_list->particles,
                                 .style_data = draw_list->style_data,
                                 .links = draw_list->links,
                                 .received = lit ? renderer->received.data : NULL,
                                 .puffs = renderer->puffs.data,
                                 .shutter = (float)renderer->light.shutter,
                                 .opening = wk_aim_camera(renderer->scene, time - renderer->light.shutter / 2,
                                                          &renderer->subject, renderer->light.origin),
                                 .closing = wk_aim_camera(renderer->scene, time + renderer->light.shutter / 2,
                                                          &renderer->subject, renderer->light.origin),
                                 .primitives = primitives};
    WK_RUN(renderer->machine, simplify_ribbons, &setup,
           draw_list->system->draw.style == WK_RIBBON_STYLE ? wk_batches(draw_list->count) : 0);
    WK_RUN(renderer->machine, light_particles, &setup, lit ? wk_batches(draw_list->count) : 0);
    WK_RUN(renderer->machine, set_up_primitives, &setup, wk_batches(draw_list->count));
    return true;
}

/* At equal distances, later systems and younger particles are in front. */
static bool composite_primitives(wk_renderer *renderer, int count)
{
    wk_machine *machine = renderer->machine;
    wk_binning_args args = {
        .primitives = renderer->primitives.data, .count = count, .columns = wk_bins(renderer->film.width)};
    args.bins = args.columns * wk_bins(renderer->film.height);
    if (!wk_reserve(&machine->budget, &renderer->light.draw_list.entries, 2 * (size_t)count * sizeof(uint64_t)) ||
        !wk_reserve(&machine->budget, &renderer->bin_starts, (size_t)(args.bins + 1) * sizeof(int64_t))) {
        return false;
    }
    args.entries = renderer->light.draw_list.entries.data;
    args.starts = renderer->bin_starts.data;
    if (!rasterizer_of(renderer)->bin(renderer, &args)) {
        return false;
    }
    const wk_list *systems = &renderer->scene->particles;
    renderer->compositing = (wk_composite_args){&renderer->film, systems->items, systems->count, renderer->puffs.data,
                                                args.primitives, args.starts,    args.lists};
    WK_RUN(machine, composite_bins, &renderer->compositing, args.bins * rasterizer_of(renderer)->items_per_bin);
    return true;
}

void wk_composite_deep_band(wk_renderer *renderer)
{
    const int bins = renderer->primitive_count > 0 ? wk_bins(renderer->film.width) : 0;
    WK_RUN(renderer->machine, composite_bins, &renderer->compositing, bins * rasterizer_of(renderer)->items_per_bin);
}

bool wk_draw_particles(wk_renderer *renderer, const wk_particles *particles)
{
    const wick_scene *scene = renderer->scene;
    const bool occluded = has_occluders(renderer, particles);
    int64_t count = 0;
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        count += draws_as_points(renderer, system, occluded) || wk_is_drawn_with_solids(&system->draw)
                     ? 0
                     : particles->system_states[index].storage.count;
    }
    bool drawn = (double)count <= WK_MOST_PARTICLES &&
                 wk_reserve(&renderer->machine->budget, &renderer->primitives, (size_t)count * sizeof(wk_primitive));
    wk_primitive *next = renderer->primitives.data;
    for (int index = 0; index < scene->particles.count && drawn; index++) {
        if (draws_as_points(renderer, wk_system_at(scene, index), occluded)) {
            wk_point_args args = {&renderer->film, wk_system_at(scene, index), &particles->system_states[index].storage,
                                  .time = particles->time_step.to};
            drawn = rasterizer_of(renderer)->draw_points(renderer, &args);
        } else if (!wk_is_drawn_with_solids(&wk_system_at(scene, index)->draw)) {
            drawn = add_primitives(renderer, particles, index, next);
            next += particles->system_states[index].storage.count;
        }
    }
    renderer->primitive_count = drawn ? (int)count : 0;
    return drawn && (count == 0 || composite_primitives(renderer, (int)count));
}
