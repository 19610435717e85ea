/* Spreads the particles that cast shadows over a grid, as a fog that stops as much light as they do. */
#include "light/transport.h"

#define MOST_CELLS 2000000
#define MOST_TOUCHES 30000000 /* of a cell by a particle */
#define CELLS_PER_RADIUS 2.5

typedef struct casters {
    wk_box box;
    double count, radii, cubes; /* sums */
} casters;

/* Sizes go in steps, and cells lie on multiples of theirs, so that the shadows stand still while the crowd grows. */
static void lay_out(const casters *all, wk_opacity_grid *opacity)
{
    const wk_vector sides = wk_minus(all->box.high, all->box.low);
    const double least = fmax(all->radii / all->count / CELLS_PER_RADIUS, wk_power(all->cubes / MOST_TOUCHES, 1.0 / 3));
    double size = wk_power(2, ceil(2 * wk_log(fmax(least, 1e-5)) / wk_log(2)) / 2);
    while ((sides.v[0] / size + 6) * (sides.v[1] / size + 6) * (sides.v[2] / size + 6) > MOST_CELLS) {
        size *= sqrt(2);
    }
    opacity->cell_size = (float)size;
    for (int axis = 0; axis < 3; axis++) {
        opacity->origin[axis] = (float)((floor(all->box.low.v[axis] / size) - 2) * size);
        opacity->counts[axis] = (int)(sides.v[axis] / size) + 6;
    }
}

/* Measures the casters; or, once the grid has cells, spreads them. */
static bool visit_casters(wk_transport *light, const wk_particles *particles, casters *all)
{
    const wk_draw_list *draw_list = &light->draw_list;
    for (int system = 0; system < light->scene->particles.count; system++) {
        const wk_draw_settings *draw = &wk_system_at(light->scene, system)->draw;
        if (!draw->shadows) {
            continue;
        }
        if (!wk_fill_draw_list(&light->draw_list, particles, system, light->origin) ||
            !wk_reserve(&light->machine->budget, &light->offsets, WK_CASTER_GROUPS * sizeof(wk_caster_bounds))) {
            return false;
        }
        const wk_splat_args args = {draw_list->particles, draw_list->count, wk_solidity(draw), light->offsets.data,
                                    light->world->opacity};
        if (args.opacity.cells != NULL) {
            WK_RUN_IN_TURN(light->machine, splat_opacity, &args, wk_batches(args.count));
            continue;
        }
        WK_RUN(light->machine, measure_casters, &args, WK_CASTER_GROUPS);
        wk_fetch(light->machine, args.bounds, WK_CASTER_GROUPS * sizeof *args.bounds);
        for (const wk_caster_bounds *some = args.bounds; some < args.bounds + WK_CASTER_GROUPS; some++) {
            wk_include_box(&all->box, (wk_box){wk_from_floats(some->low), wk_from_floats(some->high)});
            all->count += (double)some->count;
            all->radii += (double)some->radii;
            all->cubes += (double)some->cubes;
        }
    }
    return true;
}

bool wk_make_opacity_grid(wk_transport *light, const wk_particles *particles)
{
    wk_opacity_grid *opacity = &light->world->opacity;
    casters all = {.box = wk_empty_box()};
    *opacity = (wk_opacity_grid){0};
    if (!visit_casters(light, particles, &all)) {
        return false;
    }
    if (all.count == 0 || !isfinite(wk_length(wk_minus(all.box.high, all.box.low)))) {
        return true;
    }
    lay_out(&all, opacity);
    const size_t bytes =
        (size_t)opacity->counts[0] * (size_t)opacity->counts[1] * (size_t)opacity->counts[2] * sizeof(float);
    if (!wk_reserve(&light->machine->budget, &light->opacity, bytes)) {
        return false;
    }
    opacity->cells = wk_zero(light->machine, light->opacity.data, bytes);
    return visit_casters(light, particles, &all);
}
