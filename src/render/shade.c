/* Spreads the particles that cast shadows over a grid, as a fog that stops as much light as they do. */
#include "render/renderer.h"

#define MOST_CELLS 2000000
#define MOST_TOUCHES 30000000 /* of a cell by a particle */
#define CELLS_PER_RADIUS 2.5

/* Sizes go in steps, and cells lie on multiples of theirs, so that the shadows stand still while the crowd grows. */
static void lay_out(const wk_crowd *all, wk_shade *shade)
{
    const wk_vector sides = wk_minus(all->box.high, all->box.low);
    const double least = fmax(all->radii / all->count / CELLS_PER_RADIUS, wk_power(all->cubes / MOST_TOUCHES, 1.0 / 3));
    double size = wk_power(2, ceil(2 * wk_log(fmax(least, 1e-5)) / wk_log(2)) / 2);
    while ((sides.v[0] / size + 6) * (sides.v[1] / size + 6) * (sides.v[2] / size + 6) > MOST_CELLS) {
        size *= sqrt(2);
    }
    shade->cell_size = (float)size;
    for (int axis = 0; axis < 3; axis++) {
        shade->origin[axis] = (float)((floor(all->box.low.v[axis] / size) - 2) * size);
        shade->counts[axis] = (int)(sides.v[axis] / size) + 6;
    }
}

/* Measures the casters; or, once the shade has cells, spreads them. */
static bool visit_casters(wk_renderer *renderer, const wk_particles *particles, wk_crowd *all)
{
    const wk_cast *cast = &renderer->cast;
    for (int system = 0; system < renderer->scene->particles.count; system++) {
        const wk_draw_settings *draw = &wk_system_at(renderer->scene, system)->draw;
        if (!draw->shadows) {
            continue;
        }
        if (!wk_cast_system(&renderer->cast, particles, system, renderer->origin) ||
            !wk_reserve(&renderer->machine->budget, &renderer->places, WK_CROWDS * sizeof(wk_crowd))) {
            return false;
        }
        const wk_shading job = {cast->particles, cast->count, wk_solidity(draw), renderer->places.data,
                                renderer->shot.shade};
        if (job.shade.cells != NULL) {
            WK_RUN_IN_TURN(renderer->machine, spread_shade, &job, wk_batches(job.count));
            continue;
        }
        WK_RUN(renderer->machine, measure_casters, &job, WK_CROWDS);
        wk_fetch(renderer->machine, job.crowds, WK_CROWDS * sizeof *job.crowds);
        for (const wk_crowd *some = job.crowds; some < job.crowds + WK_CROWDS; some++) {
            wk_include_box(&all->box, some->box);
            all->count += some->count;
            all->radii += some->radii;
            all->cubes += some->cubes;
        }
    }
    return true;
}

bool wk_make_shade(wk_renderer *renderer, const wk_particles *particles)
{
    wk_shade *shade = &renderer->shot.shade;
    wk_crowd all = {.box = wk_empty_box()};
    *shade = (wk_shade){0};
    if (!visit_casters(renderer, particles, &all)) {
        return false;
    }
    if (all.count == 0 || !isfinite(wk_length(wk_minus(all.box.high, all.box.low)))) {
        return true;
    }
    lay_out(&all, shade);
    const size_t bytes = (size_t)shade->counts[0] * (size_t)shade->counts[1] * (size_t)shade->counts[2] * sizeof(float);
    if (!wk_reserve(&renderer->machine->budget, &renderer->shade, bytes)) {
        return false;
    }
    shade->cells = wk_zero(renderer->machine, renderer->shade.data, bytes);
    return visit_casters(renderer, particles, &all);
}
