/* The order of drawing particles: all systems' figures sorted together, filed by bin, and laid over the picture. */
#include "base/sort.h"
#include "render/renderer.h"

#include <string.h>

#define BLOCKS_AT_ONCE 128 /* of points; their dots then stay in the cache */

/* Whether anything but a solid can hide what is behind it. */
static bool has_veils(const wk_renderer *renderer, const wk_particles *particles)
{
    bool found = renderer->shot.medium.brick_count > 0;
    for (int index = 0; index < renderer->scene->particles.count; index++) {
        found |=
            wk_system_at(renderer->scene, index)->draw.blend == WK_ALPHA && particles->broods[index].swarm.count > 0;
    }
    return found;
}

static bool is_dotted(const wk_renderer *renderer, const wk_system *system, bool veils)
{
    return system->draw.style == WK_POINT_STYLE && !system->draw.lit && renderer->shutter == 0 && !veils &&
           renderer->shot.layers[WK_MOTION_LAYER] == NULL;
}

static bool draw_dots(wk_renderer *renderer, const wk_particles *particles, int system)
{
    const wk_swarm *swarm = &particles->broods[system].swarm;
    wk_dotting dotting = {.shot = &renderer->shot,
                          .system = wk_system_at(renderer->scene, system),
                          .swarm = swarm,
                          .time = particles->tick.to};
    if (renderer->machine->remote != NULL) {
        WK_RUN(renderer->machine, scatter_dots, &dotting, swarm->block_count);
        return true;
    }
    if (!wk_reserve(&renderer->machine->budget, &renderer->dots,
                    (size_t)wk_min(swarm->block_count, BLOCKS_AT_ONCE) * sizeof(wk_dotted_block))) {
        return false;
    }
    dotting.blocks = renderer->dots.data;
    for (; dotting.first_block < swarm->block_count; dotting.first_block += BLOCKS_AT_ONCE) {
        dotting.block_count = wk_min(swarm->block_count - dotting.first_block, BLOCKS_AT_ONCE);
        WK_RUN(renderer->machine, project_dots, &dotting, dotting.block_count);
        for (dotting.parity = 0; dotting.parity < 2; dotting.parity++) {
            WK_RUN(renderer->machine, draw_dots, &dotting, WK_BANDS / 2);
        }
    }
    return true;
}

static bool add_figures(wk_renderer *renderer, const wk_particles *particles, int system, wk_figure *figures)
{
    const wk_cast *cast = &renderer->cast;
    if (!wk_cast_system(&renderer->cast, particles, system, renderer->origin) ||
        (wk_is_puff(&cast->system->draw) && !wk_make_puffs(renderer))) {
        return false;
    }
    const bool lit = cast->system->draw.lit;
    if (lit &&
        !wk_reserve(&renderer->machine->budget, &renderer->received, (size_t)cast->count * sizeof(wk_received))) {
        return false;
    }
    const wk_lighting lighting = {&renderer->shot, cast->system, cast->particles,
                                  cast->traits,    cast->count,  lit ? renderer->received.data : NULL};
    const double time = particles->tick.to;
    const wk_outlining outlining = {
        .shot = &renderer->shot,
        .system = cast->system,
        .index = cast->index,
        .count = cast->count,
        .particles = cast->particles,
        .traits = cast->traits,
        .links = cast->links,
        .received = lighting.received,
        .puffs = &renderer->puffs,
        .shutter = (float)renderer->shutter,
        .opening = wk_aim_camera(renderer->scene, time - renderer->shutter / 2, &renderer->subject, renderer->origin),
        .closing = wk_aim_camera(renderer->scene, time + renderer->shutter / 2, &renderer->subject, renderer->origin),
        .figures = figures};
    WK_RUN(renderer->machine, simplify_ribbons, &outlining,
           cast->system->draw.style == WK_RIBBON_STYLE ? wk_batches(cast->count) : 0);
    WK_RUN(renderer->machine, light_particles, &lighting, lit ? wk_batches(cast->count) : 0);
    WK_RUN(renderer->machine, outline_particles, &outlining, wk_batches(cast->count));
    return true;
}

static bool file_here(wk_renderer *renderer, wk_filing *job)
{
    const wk_figure *figures = job->figures;
    int64_t *starts = memset(job->starts, 0, (size_t)(job->bins + 1) * sizeof(int64_t));
    int seen = 0;
    for (int index = job->count - 1; index >= 0; index--) {
        const wk_figure *figure = &figures[index];
        if (figure->box[0] < figure->box[2] && figure->box[1] < figure->box[3]) {
            job->entries[seen++] = wk_entry(wk_distance_key(wk_figure_distance(figure)), index);
        }
        EACH_BIN_OF (bin, figure, job->columns) {
            starts[bin]++;
        }
    }
    wk_sort(job->entries, seen);
    for (int bin = 1; bin <= job->bins; bin++) {
        starts[bin] += starts[bin - 1];
    }
    if (!wk_reserve(&renderer->machine->budget, &renderer->binned, (size_t)starts[job->bins] * sizeof(int32_t))) {
        return false;
    }
    job->lists = renderer->binned.data;
    for (int rank = seen - 1; rank >= 0; rank--) {
        const int index = wk_entry_index(job->entries[rank]);
        __builtin_prefetch(figures[wk_entry_index(job->entries[wk_max(rank - 16, 0)])].box);
        EACH_BIN_OF (bin, &figures[index], job->columns) {
            job->lists[--starts[bin]] = index;
        }
    }
    return true;
}

static bool file_on_device(wk_renderer *renderer, wk_filing *job)
{
    wk_machine *machine = renderer->machine;
    if (!wk_reserve(&machine->budget, &renderer->places, ((size_t)job->count + 1) * sizeof(double))) {
        return false;
    }
    job->places = renderer->places.data;
    WK_RUN(machine, key_figures, job, wk_batches(job->count));
    if (!wk_sort_entries(machine, job->entries, job->count, 32)) {
        return false;
    }
    WK_RUN(machine, count_bins, job, wk_batches(job->count));
    const double pairs =
        wk_add_up(machine, job->places, job->count) ? wk_fetched(machine, job->places + job->count) : HUGE_VAL;
    if (pairs > WK_MOST_PARTICLES ||
        !wk_reserve(&machine->budget, &renderer->pairs, 2 * (size_t)pairs * sizeof(uint64_t)) ||
        !wk_reserve(&machine->budget, &renderer->binned, (size_t)pairs * sizeof(int32_t))) {
        return false;
    }
    job->pair_count = (int)pairs;
    job->pairs = renderer->pairs.data;
    job->lists = renderer->binned.data;
    WK_RUN(machine, pair_bins, job, wk_batches(job->count));
    if (!wk_sort_entries(machine, job->pairs, job->pair_count, 32 - __builtin_clz((unsigned)job->bins))) {
        return false;
    }
    WK_RUN(machine, list_bins, job, wk_batches(wk_max(job->pair_count, job->bins + 1)));
    return true;
}

/* At equal distances, later systems and younger particles are in front. */
static bool lay_figures(wk_renderer *renderer, int count)
{
    wk_machine *machine = renderer->machine;
    wk_filing job = {.figures = renderer->figures.data, .count = count, .columns = wk_bins(renderer->shot.width)};
    job.bins = job.columns * wk_bins(renderer->shot.height);
    if (!wk_reserve(&machine->budget, &renderer->cast.entries, 2 * (size_t)count * sizeof(uint64_t)) ||
        !wk_reserve(&machine->budget, &renderer->bin_starts, (size_t)(job.bins + 1) * sizeof(int64_t))) {
        return false;
    }
    job.entries = renderer->cast.entries.data;
    job.starts = renderer->bin_starts.data;
    if (!(machine->remote != NULL ? file_on_device : file_here)(renderer, &job)) {
        return false;
    }
    const wk_list *systems = &renderer->scene->particles;
    const wk_drawing drawing = {&renderer->shot, systems->items, systems->count, &renderer->puffs,
                                job.figures,     job.starts,     job.lists};
    WK_RUN(machine, draw_figures, &drawing, job.bins * (machine->remote != NULL ? WK_BIN_PARTS : 1));
    return true;
}

bool wk_draw_particles(wk_renderer *renderer, const wk_particles *particles)
{
    const wick_scene *scene = renderer->scene;
    const bool veils = has_veils(renderer, particles);
    int64_t count = 0;
    for (int index = 0; index < scene->particles.count; index++) {
        count += is_dotted(renderer, wk_system_at(scene, index), veils) ? 0 : particles->broods[index].swarm.count;
    }
    bool drawn = (double)count <= WK_MOST_PARTICLES &&
                 wk_reserve(&renderer->machine->budget, &renderer->figures, (size_t)count * sizeof(wk_figure));
    wk_figure *next = renderer->figures.data;
    for (int index = 0; index < scene->particles.count && drawn; index++) {
        if (is_dotted(renderer, wk_system_at(scene, index), veils)) {
            drawn = draw_dots(renderer, particles, index);
        } else {
            drawn = add_figures(renderer, particles, index, next);
            next += particles->broods[index].swarm.count;
        }
    }
    return drawn && (count == 0 || lay_figures(renderer, (int)count));
}
