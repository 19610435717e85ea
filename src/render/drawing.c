/* The order of drawing particles: all systems' figures sorted together, filed by bin, and laid over the picture. */
#include "base/sort.h"
#include "render/renderer.h"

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
    if (!wk_reserve(&renderer->machine->budget, &renderer->dots,
                    (size_t)wk_min(swarm->block_count, BLOCKS_AT_ONCE) * sizeof(wk_dotted_block))) {
        return false;
    }
    wk_dotting dotting = {.shot = &renderer->shot,
                          .system = wk_system_at(renderer->scene, system),
                          .swarm = swarm,
                          .time = particles->tick.to,
                          .blocks = renderer->dots.data};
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
    if (!wk_cast_system(&renderer->cast, particles, system) ||
        (wk_is_puff(&cast->system->draw) && !wk_make_puffs(renderer))) {
        return false;
    }
    if (!cast->system->draw.lit) {
        wk_make_figures(renderer, NULL, figures);
        return true;
    }
    if (!wk_reserve(&renderer->machine->budget, &renderer->received, (size_t)cast->count * sizeof(wk_received))) {
        return false;
    }
    const wk_lighting lighting = {&renderer->shot, cast->system, cast->particles,
                                  cast->traits,    cast->count,  renderer->received.data};
    WK_RUN(renderer->machine, light_particles, &lighting, (cast->count + WK_LIT_AT_ONCE - 1) / WK_LIT_AT_ONCE);
    wk_make_figures(renderer, lighting.received, figures);
    return true;
}

/* With no lists, counts each bin's figures; with them, and `starts` at their ends, fills them from the back. */
static void file_figure(const wk_figure *figure, int index, int columns, int64_t *starts, int32_t *lists)
{
    for (int row = figure->box[1] / WK_BIN; row <= (figure->box[3] - 1) / WK_BIN; row++) {
        for (int column = figure->box[0] / WK_BIN; column <= (figure->box[2] - 1) / WK_BIN; column++) {
            if (lists == NULL) {
                starts[column + columns * row]++;
            } else {
                lists[--starts[column + columns * row]] = index;
            }
        }
    }
}

static bool lay_figures(wk_renderer *renderer, int count)
{
    wk_budget *budget = &renderer->machine->budget;
    const wk_figure *figures = renderer->figures.data;
    const int columns = wk_bins(renderer->shot.width);
    const int bins = columns * wk_bins(renderer->shot.height);
    if (!wk_reserve(budget, &renderer->cast.entries, 2 * (size_t)count * sizeof(uint64_t)) ||
        !wk_reserve(budget, &renderer->bin_starts, (size_t)(bins + 1) * sizeof(int64_t))) {
        return false;
    }
    uint64_t *entries = renderer->cast.entries.data;
    int64_t *starts = memset(renderer->bin_starts.data, 0, (size_t)(bins + 1) * sizeof(int64_t));
    int seen = 0;
    /* At equal distances, later systems and younger particles are in front. */
    for (int index = count - 1; index >= 0; index--) {
        const wk_figure *figure = &figures[index];
        if (figure->box[0] < figure->box[2] && figure->box[1] < figure->box[3]) {
            entries[seen++] = wk_entry(wk_distance_key(wk_figure_distance(figure)), index);
            file_figure(figure, index, columns, starts, NULL);
        }
    }
    wk_sort(entries, seen);
    for (int bin = 1; bin <= bins; bin++) {
        starts[bin] += starts[bin - 1];
    }
    if (!wk_reserve(budget, &renderer->binned, (size_t)starts[bins] * sizeof(int32_t))) {
        return false;
    }
    for (int rank = seen - 1; rank >= 0; rank--) {
        __builtin_prefetch(figures[wk_entry_index(entries[wk_max(rank - 16, 0)])].box);
        file_figure(&figures[wk_entry_index(entries[rank])], wk_entry_index(entries[rank]), columns, starts,
                    renderer->binned.data);
    }
    const wk_drawing drawing = {
        &renderer->shot, renderer->scene->particles.items, &renderer->puffs, figures, starts, renderer->binned.data};
    WK_RUN(renderer->machine, draw_figures, &drawing, bins);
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
