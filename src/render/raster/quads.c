#include "render/raster/quads.h"

#include "base/sort.h"
#include "geometry/axes.h"
#include "render/raster/billboards.h"
#include "render/raster/sprites.h"

typedef struct quad_args {
    const wk_draw_list *draw_list;
    const wk_camera *camera;
    wick_quad *quads;
    unsigned axes;
    float origin[3];
} quad_args;

#define QUADS_AT_ONCE 1024

/* Each edge is given by its middle and by the way to its right end. */
static void span(const quad_args *args, wick_quad *out, real3 bottom, real3 bottom_right, real3 top, real3 top_right)
{
    const real3 corners[4] = {minus3(bottom, bottom_right), plus3(bottom, bottom_right), plus3(top, top_right),
                              minus3(top, top_right)};
    for (int corner = 0; corner < 4; corner++) {
        const real3 point = plus3(corners[corner], splat3(args->origin));
        memcpy(out->corners[corner], &point, sizeof point);
        wk_to_game_axes(args->axes, out->corners[corner]);
    }
}

static void lay_out(const quad_args *args, int index, wick_quad *out)
{
    const wk_draw_list *draw_list = args->draw_list;
    const wick_particle *particle = &draw_list->particles[index];
    const real3 centre = splat3(particle->position);
    const float radius = particle->size / 2;
    if (draw_list->system->draw.style == WK_RIBBON_STYLE) {
        const int older = draw_list->links[index].older >= 0 ? draw_list->links[index].older : index;
        span(args, out, splat3(draw_list->particles[older].position),
             times3(ribbon_side(args->camera, draw_list, older), draw_list->particles[older].size / 2), centre,
             times3(ribbon_side(args->camera, draw_list, index), radius));
        return;
    }
    if (wk_has_tail(draw_list->system)) {
        const real3 tail = splat3(draw_list->style_data[index].tail);
        const float tail_radius = draw_list->style_data[index].tail_size / 2;
        const real3 side = side_of(args->camera, centre, minus3(centre, tail));
        const real3 ahead = unit3(cross3(side, sight_line(args->camera, centre)));
        span(args, out, along3(tail, ahead, -tail_radius), times3(side, tail_radius), along3(centre, ahead, radius),
             times3(side, radius));
        return;
    }
    const flat_axes flat = flat_axes_of(args->camera, draw_list, index);
    const real3 across = times3(flat.right, radius);
    const real3 upward = times3(flat.up, radius * (float)draw_list->system->draw.aspect);
    span(args, out, minus3(centre, upward), across, plus3(centre, upward), across);
}

static void make_quads(const void *argument, int item, void *scratch)
{
    (void)scratch;
    const quad_args *args = argument;
    const wk_system *system = args->draw_list->system;
    const int columns = (int)system->draw.cells[0];
    const float wide = 1 / (float)columns;
    const float tall = 1 / (float)system->draw.cells[1];
    for (int index = item * QUADS_AT_ONCE; index < wk_min((item + 1) * QUADS_AT_ONCE, args->draw_list->count);
         index++) {
        const wick_particle *particle = &args->draw_list->particles[index];
        const projection seen = projected(args->camera, splat3(particle->position));
        const int cell = wk_is_puff(&system->draw) ? 0 : wk_cell_of(system, particle);
        const int row = cell / columns;
        const float left = (float)(cell % columns) * wide;
        const float strength = particle->brightness * particle->color[3];
        wick_quad *out = &args->quads[index];
        *out =
            (wick_quad){.cell = {left, (float)row * tall, left + wide, (float)(row + 1) * tall},
                        .color = {particle->color[0] * strength, particle->color[1] * strength,
                                  particle->color[2] * strength, system->draw.blend == WK_ADD ? 0 : particle->color[3]},
                        .distance = seen.depth > 0 && !wk_is_drawn_with_solids(&system->draw) ? seen.distance : 0,
                        .system = args->draw_list->index};
        lay_out(args, index, out);
    }
}

bool wk_make_quads(wk_quads *quads, const wk_particles *particles, const wk_camera *camera)
{
    wk_budget *budget = &particles->machine->budget;
    const size_t all = wk_particle_room(particles);
    if ((double)all > WK_MOST_PARTICLES || !wk_reserve(budget, &quads->unsorted, all * sizeof(wick_quad)) ||
        !wk_reserve(budget, &quads->sorted, all * sizeof(wick_quad))) {
        return false;
    }
    wick_quad *unsorted = quads->unsorted.data;
    quad_args args = {&quads->draw_list, camera, unsorted, particles->machine->axes, {0}};
    wk_to_floats(particles->instance->origin, args.origin);
    for (int system = 0; system < particles->instance->scene->particles.count; system++) {
        if (!wk_fill_draw_list(&quads->draw_list, particles, system, particles->instance->origin)) {
            return false;
        }
        wk_fetch_draw_list(&quads->draw_list, particles->machine);
        wk_run(particles->machine, make_quads, &args, (quads->draw_list.count + QUADS_AT_ONCE - 1) / QUADS_AT_ONCE);
        args.quads += quads->draw_list.count;
    }
    if (!wk_reserve(budget, &quads->draw_list.entries, 2 * all * sizeof(uint64_t))) {
        return false;
    }
    uint64_t *entries = quads->draw_list.entries.data;
    quads->count = 0;
    for (int index = 0; index < (int)particles->alive; index++) {
        if (unsorted[index].distance > 0) {
            entries[quads->count++] = wk_entry(~wk_distance_key(unsorted[index].distance), index);
        }
    }
    wk_sort(entries, quads->count);
    for (int rank = 0; rank < quads->count; rank++) {
        ((wick_quad *)quads->sorted.data)[rank] = unsorted[wk_entry_index(entries[rank])];
    }
    return true;
}

void wk_quads_free(wk_quads *quads, wk_budget *budget)
{
    wk_draw_list_free(&quads->draw_list, budget);
    WK_RELEASE_ALL(budget, &quads->unsorted, &quads->sorted);
}
